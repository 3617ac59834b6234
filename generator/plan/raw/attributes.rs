//! Plans the derives and attributes of structs, unions and vectors.

use super::items::{RawCrate, RawFile, RawItem, Record, Vector};
use crate::c::{CType, Primitive};
use crate::config::{Pattern, TypeAttributes};
use crate::diagnostics::{Code, Diagnostic, Diagnostics};
use crate::model::{Api, Set, glob_matches};
use crate::plan::module::ModuleContent;

/// The traits that every record and vector implements, with or without a derive.
const COMMON_TRAITS: [&str; 4] = ["Clone", "Copy", "Debug", "Default"];

/// The comparison traits that the fields of a type support.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Equality {
    /// A union has no active field to compare, and a function has no unique address.
    None,
    /// A floating-point number has only `PartialEq`.
    Partial,
    Total,
}

/// Returns those of `PartialEq`, `Eq` and `Hash` that the struct `ty` can derive.
pub fn list_comparison_derives(api: &Api, ty: &CType) -> &'static [&'static str] {
    match get_equality(api, ty) {
        Equality::None => &[],
        Equality::Partial => &["PartialEq"],
        Equality::Total => &["PartialEq", "Eq", "Hash"],
    }
}

fn get_equality(api: &Api, ty: &CType) -> Equality {
    match api.get_underlying_type(ty) {
        CType::Named(name) => match Primitive::from_name(name) {
            Some(primitive) if primitive.is_number() && !primitive.is_integer() => {
                Equality::Partial
            }
            _ => Equality::Total,
        },
        CType::Pointer { .. } => Equality::Total,
        CType::Array { of, .. } => get_equality(api, of),
        CType::Record(record) if !record.is_union => (record.members.iter())
            .map(|member| get_equality(api, &member.ty))
            .fold(Equality::Total, Ord::min),
        CType::Record(_) | CType::Function(_) | CType::Tag(_) => Equality::None,
    }
}

/// Adds the user's `rules` to the types of `plan`. A pattern that matches no type is an error.
pub fn add_type_attributes(
    plan: &mut RawCrate,
    rules: &TypeAttributes,
    diagnostics: &mut Diagnostics,
) {
    let items = plan.modules.iter_mut().flat_map(|module| match &mut module.content {
        ModuleContent::File(RawFile::Items(_, items)) => &mut items[..],
        _ => &mut [],
    });
    let mut type_names = Set::default();
    for item in items {
        let (RawItem::Record(Record { binding, derives, attributes, .. })
        | RawItem::Vector(Vector { binding, derives, attributes, alias_of: None, .. })) = item
        else {
            continue;
        };
        let name = binding.source.name.as_str();
        type_names.insert(name);
        for (_, derive) in rules.derives.iter().filter(|(it, _)| glob_matches(&it.text, name)) {
            if !COMMON_TRAITS.contains(&derive.0.as_str()) && !derives.contains(&derive.0) {
                derives.push(derive.0.clone());
            }
        }
        let matching = rules.attributes.iter().filter(|(it, _)| glob_matches(&it.text, name));
        attributes.extend(matching.map(|(_, attribute)| attribute.0.clone()));
    }
    let derive_patterns = rules.derives.iter().map(|(pattern, _)| pattern);
    let is_unmatched = |it: &&Pattern| !type_names.iter().any(|name| glob_matches(&it.text, name));
    for pattern in
        derive_patterns.chain(rules.attributes.iter().map(|(it, _)| it)).filter(is_unmatched)
    {
        let message = format!("`{}` matches no struct or union of the output", pattern.text);
        let error = pattern.add_position(Diagnostic::error(Code::NoMatch, message));
        diagnostics.push(error.suggest(&pattern.text, type_names.iter().copied()));
    }
}
