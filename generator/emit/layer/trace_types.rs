//! C types as the tracer's `Type`s, and `trace/names.rs`: the named values of each type.

use crate::c::{CType, Primitive};
use crate::diagnostics::FileRole;
use crate::emit::rust::code_writer::CodeWriter;
use crate::emit::rust::standalone::{format_primitive, write_table};
use crate::model::{Api, Constant, Item, Map, Type, TypeKind};
use crate::plan::names;

/// The integer constants of each enumeration, flag set and property list type, core ones first.
pub struct TypeFormatter<'a> {
    api: &'a Api,
    constants: Map<&'a str, Vec<&'a Item<Constant>>>,
}

impl<'a> TypeFormatter<'a> {
    pub fn new(api: &'a Api) -> Self {
        // The constants of a scalar type such as `cl_uint` are limits, not names of its values.
        let is_scalar = |item: &Item<Type>| {
            item.name.span.file.role == FileRole::Registry
                && api.get_named_type(&item.ty).is_none()
                && item.annotation.kind != Some(TypeKind::Properties)
        };
        let mut constants: Map<_, Vec<_>> = Map::default();
        for constant in api.sort_by_provider(&api.constants) {
            let types = constant.types.iter().filter_map(|name| api.types.get(name));
            for item in types.filter(|item| !item.synthetic && !is_scalar(item)) {
                constants.entry(item.name.as_str()).or_default().push(constant);
            }
        }
        Self { api, constants }
    }

    /// The constants of the first type in the alias chain of `ty` that has any, and its name.
    pub fn find_constants(&self, ty: &CType) -> Option<(&str, &[&'a Item<Constant>])> {
        let mut aliases = self.api.iter_aliases(ty.as_name()?);
        let (name, constants) =
            aliases.find_map(|item| self.constants.get_key_value(item.name.as_str()))?;
        Some((name, constants))
    }

    /// The `Type` expression for `ty`.
    pub fn format_type(&self, ty: &CType) -> String {
        let api = self.api;
        match api.get_underlying_type(ty) {
            CType::Named(name) => {
                let scalar = Primitive::from_name(name).map_or("Opaque".into(), format_primitive);
                let is_flags = api.get_type_kind(ty) == Some(TypeKind::Flags);
                let variant = if is_flags { "Flags" } else { "Enumeration" };
                match self.find_constants(ty) {
                    Some((name, _)) => {
                        format!("{variant}(&{scalar}, names::{})", names::to_item_name(name))
                    }
                    None if is_flags => format!("Flags(&{scalar}, &[])"),
                    None => scalar,
                }
            }
            CType::Array { of, len } => {
                format!("Array(&{}, {})", self.format_type(of), len.get_resolved_length())
            }
            CType::Record(record) => {
                let name = names::to_item_name(api.get_definition(ty).map_or("", |it| &it.name));
                let fields = names::to_field_names(record);
                let members: Vec<_> = (fields.iter().zip(&record.members))
                    .take(if record.is_union { 1 } else { usize::MAX })
                    .map(|(field, member)| {
                        let offset = format!("std::mem::offset_of!(crate::sys::{name}, {field})");
                        format!("({field:?}, {offset}, {})", self.format_type(&member.ty))
                    })
                    .collect();
                format!("Struct(size_of::<crate::sys::{name}>(), &[{}])", members.join(", "))
            }
            CType::Pointer { .. } | CType::Function(_) => "Pointer".to_owned(),
            CType::Tag(_) => "Opaque".to_owned(),
        }
    }
}

pub fn render_names(api: &Api) -> String {
    let format_rows = |constants: &[&Item<Constant>]| {
        let format_row = |constant: &&Item<Constant>| {
            Some(format!("({}, \"{}\")", constant.value.as_int()?, constant.name))
        };
        constants.iter().filter_map(format_row).collect()
    };
    let mut out = CodeWriter::new("The named values of each type.");
    out.write_lines("#![allow(dead_code)]\n\nuse super::value::Names;");
    let mut errors = api.sort_by_provider(&api.constants);
    errors.retain(|constant| constant.is_error);
    write_table(&mut out, "The status codes.", "STATUS_CODES: Names", format_rows(&errors));
    for (name, constants) in &TypeFormatter::new(api).constants {
        let declaration = format!("{}: Names", names::to_item_name(name));
        write_table(&mut out, &format!("`{name}`"), &declaration, format_rows(constants));
    }
    out.finish()
}
