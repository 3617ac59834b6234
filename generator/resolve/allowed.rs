//! Attaches to flags and property lists the values that safe code may pass.

use super::queries::resolve_query_type;
use super::{make_annotation_error, report_unmatched_annotation};
use crate::c::{CType, DataModel, Primitive};
use crate::diagnostics::{Diagnostics, Name};
use crate::model::{Allowed, Annotations, Api, OneOrMany, Property, TypeKind};

pub fn attach_allowed_values(
    annotations: &Annotations,
    api: &mut Api,
    diagnostics: &mut Diagnostics,
) {
    for (name, allowed) in &annotations.allowed {
        let Some(kind) = api.types.get(name.as_str()).map(|item| item.annotation.kind) else {
            report_unmatched_annotation(name, "type", name, api.types.keys(), api, diagnostics);
            continue;
        };
        match (allowed, kind) {
            (Allowed::Flags(flags), Some(TypeKind::Flags)) => {
                let known: Vec<_> = flags
                    .iter()
                    .filter(|flag| check_integer_constant(name, flag, api, diagnostics))
                    .cloned()
                    .collect();
                api.types[name.as_str()].allowed_flags.get_or_insert_default().extend(known);
            }
            (Allowed::Properties(keys), Some(TypeKind::Properties)) => {
                let known = keys.iter().filter_map(|(key, value)| {
                    resolve_property(name, key, value, api, diagnostics)
                });
                let known: Vec<_> = known.collect();
                let properties = &mut api.types[name.as_str()].properties;
                properties.retain(|old| known.iter().all(|new| new.key != old.key));
                properties.extend(known);
            }
            (Allowed::Flags(_), _) => diagnostics
                .push(make_annotation_error(name, format!("`{name}` is not a flags type"))),
            (Allowed::Properties(_), _) => diagnostics.push(
                make_annotation_error(name, format!("`{name}` is not a property list")).help(
                    format!(
                        "if it is one, add `{name} = {{ kind = \"properties\" }}` under `[type]`"
                    ),
                ),
            ),
        }
    }
}

fn check_integer_constant(
    key: &Name,
    constant: &str,
    api: &Api,
    diagnostics: &mut Diagnostics,
) -> bool {
    let is_integer =
        api.constants.get(constant).is_some_and(|constant| constant.value.as_int().is_some());
    if !is_integer {
        report_unmatched_annotation(
            key,
            "integer constant",
            constant,
            api.constants.keys(),
            api,
            diagnostics,
        );
    }
    is_integer
}

fn resolve_property(
    list: &Name,
    key: &str,
    value: &OneOrMany<String>,
    api: &Api,
    diagnostics: &mut Diagnostics,
) -> Option<Property> {
    if !value
        .iter()
        .skip(1)
        .map(String::as_str)
        .chain([key])
        .all(|name| check_integer_constant(list, name, api, diagnostics))
    {
        return None;
    }
    let value_type =
        resolve_query_type(list, value.first().map_or("", String::as_str), api, diagnostics)?;
    let is_number = value_type
        .ty
        .as_name()
        .and_then(|name| api.get_primitive(name))
        .is_some_and(|primitive| primitive.is_integer());
    let pointee = value_type.ty.get_pointee().map(|(pointee, _)| pointee);
    let is_struct_pointer = !value_type.is_array
        && pointee.is_some_and(|ty| {
            api.is_pod(ty) && matches!(api.get_underlying_type(ty), CType::Record(_))
        });
    let holds_address = |word: Primitive| word.get_size(DataModel::Pointer64) == 8;
    if is_struct_pointer && !api.get_primitive(list).is_some_and(holds_address) {
        let message = format!("`{key}` is a pointer, which does not fit in a `{list}`");
        diagnostics.push(make_annotation_error(list, message));
        return None;
    }
    if !is_number && !is_struct_pointer && api.get_object_type(&value_type.ty).is_none()
        || value_type.is_array != (value.len() == 2)
    {
        let message = format!(
            "`{key}` requires an integer or object type, a pointer to a struct of numbers, or `[\"TYPE[]\", \"TERMINATOR\"]` for a list"
        );
        diagnostics.push(make_annotation_error(list, message));
        return None;
    }
    Some(Property { key: key.to_owned(), ty: value_type.ty, end: value.get(1).cloned() })
}
