//! Defines the types, with their annotations and the synthetic types that those add.

mod layout;
mod scalars;

pub use layout::compute_layouts;
pub use scalars::check_scalar_type;

use super::merge::{Merged, check_name};
use super::{check_identifier, report_unmatched_annotation};
use crate::c::{self, CType, Expr, Fragment, Primitive};
use crate::diagnostics::{Diagnostic, Diagnostics, Name};
use crate::model::{Annotations, Api, DefinitionKind, Item, Set, Type, TypeKind};

pub const LANE_COUNTS: [u64; 5] = [2, 3, 4, 8, 16];

pub fn define_types(
    merged: &Merged,
    annotations: &Annotations,
    api: &mut Api,
    diagnostics: &mut Diagnostics,
) {
    for (name, definition) in &merged.definitions {
        if let DefinitionKind::Type(ty) = &definition.kind {
            let mut ty = ty.clone();
            name_nested_records(&mut ty, &definition.name, merged, api);
            let data = Type { synthetic: merged.supplied.contains(name), ..Type::new(ty) };
            let item = Item {
                deprecated: definition.deprecated,
                ..Item::new(definition.name.clone(), data)
            };
            api.types.insert(name.clone(), item);
        }
    }
    for (name, annotation) in &annotations.types {
        for text in [&annotation.rename, &annotation.restricted, &annotation.copy_flag]
            .into_iter()
            .flatten()
            .chain(&annotation.slots)
        {
            check_identifier(name, Some(text), diagnostics);
        }
        match api.types.get_mut(name.as_str()) {
            Some(item) => item.annotation = annotation.clone(),
            None => {
                report_unmatched_annotation(name, "type", name, api.types.keys(), api, diagnostics)
            }
        }
        for used in annotation
            .slots
            .iter()
            .chain(&annotation.copy_flag)
            .filter(|used| merged.get_kind(used).is_none())
        {
            report_unmatched_annotation(
                name,
                "command or flag",
                used,
                merged.definitions.keys(),
                api,
                diagnostics,
            );
        }
        if annotation.vectors && api.get_primitive(name).is_some() {
            LANE_COUNTS
                .into_iter()
                .for_each(|lane_count| add_vector(name, lane_count, merged, api));
        }
    }
    for (name, text) in &annotations.callbacks {
        let Some(ty) = diagnostics.check(parse_callback_type(name, text)) else { continue };
        match find_unknown_type(&ty, api) {
            Some(unknown) => report_unmatched_annotation(
                name,
                "type",
                unknown,
                api.types.keys(),
                api,
                diagnostics,
            ),
            None => add_synthetic(name.clone(), Type::new(ty), merged, api),
        }
    }
    for index in 0..api.types.len() {
        // An alias of the status type is not a status code.
        let kinds =
            api.iter_aliases(&api.types[index].name).map(|alias| alias.annotation.kind).enumerate();
        let kind = kinds
            .filter(|&(depth, kind)| depth == 0 || kind != Some(TypeKind::Status))
            .find_map(|(_, kind)| kind);
        api.types[index].annotation.kind = kind;
    }
}

fn add_synthetic(name: Name, data: Type, merged: &Merged, api: &mut Api) {
    if !merged.definitions.contains_key(name.as_str()) {
        api.types.insert(name.value.clone(), Item::new(name, Type { synthetic: true, ..data }));
    }
}

/// Replaces each record inside `ty` by a synthetic type named after the type and the member.
fn name_nested_records(ty: &mut CType, name: &Name, merged: &Merged, api: &mut Api) {
    let members: Vec<String> = match ty {
        CType::Record(record) => {
            record.members.iter().map(|member| member.name.value.clone()).collect()
        }
        _ => Vec::new(),
    };
    for (index, part) in ty.iter_children_mut().enumerate() {
        let member =
            members.get(index).map(|member| if member.is_empty() { "anonymous" } else { member });
        let mut inner =
            name.span.wrap(member.map_or(name.value.clone(), |member| format!("{name}_{member}")));
        while matches!(part, CType::Record(_))
            && (merged.get_kind(&inner).is_some() || api.types.contains_key(&*inner))
        {
            inner.value.push('_');
        }
        name_nested_records(part, &inner, merged, api);
        if matches!(part, CType::Record(_)) {
            let record = std::mem::replace(part, CType::Named(inner.clone()));
            add_synthetic(inner, Type::new(record), merged, api);
        }
    }
}

/// A three-lane vector is an alias of the four-lane vector.
fn add_vector(element: &Name, lane_count: u64, merged: &Merged, api: &mut Api) {
    let name = |text: String| element.span.wrap(text);
    let ty = match lane_count {
        3 => CType::Named(name(format!("{element}4"))),
        _ => CType::Array {
            of: Box::new(CType::Named(element.clone())),
            len: Box::new(Expr::Literal(name(lane_count.to_string()))),
        },
    };
    let data = Type { vector: Some((element.value.clone(), lane_count)), ..Type::new(ty) };
    add_synthetic(name(format!("{element}{lane_count}")), data, merged, api);
}

/// The function-pointer type that an annotation names.
fn parse_callback_type(name: &Name, text: &str) -> Result<CType, Diagnostic> {
    check_name(name)?;
    match c::parse_abstract_type(&Fragment::from_text(text, &name.span))?.0 {
        ty @ CType::Function(_) => Ok(ty),
        _ => Err(super::make_annotation_error(
            name,
            format!("`{text}` is not a pointer to a function"),
        )),
    }
}

/// The first name in a type that `api` does not define.
pub fn find_unknown_type<'a>(ty: &'a CType, api: &Api) -> Option<&'a Name> {
    ty.collect_type_names()
        .into_iter()
        .find(|name| !api.types.contains_key(name.as_str()) && Primitive::from_name(name).is_none())
}

/// Makes each integer typedef among `groups` a flags type, unless it has a `kind` annotation.
pub fn mark_bitfields(groups: &Set<String>, api: &mut Api) {
    for name in groups {
        let is_integer = api.get_primitive(name).is_some_and(|it| it.is_integer());
        // An alias of a primitive, such as `cl_uint`, is a plain number.
        if is_integer && api.iter_aliases(name).count() > 1 {
            api.types[name].annotation.kind.get_or_insert(TypeKind::Flags);
        }
    }
}
