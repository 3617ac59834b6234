//! C types as the stub's `Layout`s.

use crate::c::{CType, Primitive};
use crate::emit::rust::standalone::format_primitive;
use crate::model::Api;
use crate::plan::names;

/// The `Layout` expression for `ty`.
pub fn format_layout(api: &Api, ty: &CType) -> String {
    if let Some(object) = api.get_object_type(ty) {
        return format!("Handle(\"{}\")", object.name);
    }
    match api.get_underlying_type(ty) {
        CType::Named(name) => {
            Primitive::from_name(name).map_or("Pointer".to_owned(), format_primitive)
        }
        pointer if pointer.is_c_string() => "CString".to_owned(),
        CType::Array { of, len } => {
            format!("Array(&{}, {})", format_layout(api, of), len.get_resolved_length())
        }
        CType::Record(record) => {
            let name = names::to_item_name(api.get_definition(ty).map_or("", |item| &item.name));
            let format_member = |(field, ty): (&String, _)| {
                format!(
                    "(std::mem::offset_of!(crate::sys::{name}, {field}), {})",
                    format_layout(api, ty)
                )
            };
            let fields = names::to_field_names(record);
            let members = fields.iter().zip(record.members.iter().map(|member| &member.ty));
            let members: Vec<_> = members
                .take(if record.is_union { 1 } else { usize::MAX })
                .map(format_member)
                .collect();
            format!("Struct(size_of::<crate::sys::{name}>(), &[{}])", members.join(", "))
        }
        CType::Pointer { .. } | CType::Function(_) | CType::Tag(_) => "Pointer".to_owned(),
    }
}
