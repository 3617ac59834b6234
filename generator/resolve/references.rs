//! Checks that every name in use is defined.

use super::merge::Merged;
use super::types::LANE_COUNTS;
use super::uses::{Use, UseKind, collect_uses};
use super::{cycles, report_undefined_name, values};
use crate::c::{CType, Primitive, is_identifier};
use crate::diagnostics::{Code, Diagnostic, Diagnostics};
use crate::model::{Annotations, Api, Definition, DefinitionKind, Map, Set};

/// Removes each invalid definition, and every definition that depends on it.
pub fn check_references(
    merged: &mut Merged,
    unbound: &Set<String>,
    annotations: &Annotations,
    api: &mut Api,
    diagnostics: &mut Diagnostics,
) {
    resolve_tags(merged);
    check_requires(merged, unbound, api, diagnostics);
    let mut invalid_names = Vec::new();
    for definition in merged.definitions.values().chain(&merged.restated) {
        if !check_uses(definition, merged, annotations, api, diagnostics) {
            invalid_names.push(definition.name.value.clone());
        }
        check_lengths(definition, merged, api, diagnostics);
    }
    invalid_names.extend(cycles::find_cycles(merged, diagnostics));
    remove_with_dependents(invalid_names, merged, api);
}

/// Returns whether every name that `definition` uses is defined and of the expected kind.
fn check_uses(
    definition: &Definition,
    merged: &Merged,
    annotations: &Annotations,
    api: &Api,
    diagnostics: &mut Diagnostics,
) -> bool {
    let mut missing = collect_uses(definition);
    missing.retain(|&Use { name, kind, is_pointee, .. }| {
        let provided = match kind {
            UseKind::Type => {
                Primitive::from_name(name).is_some()
                    || (is_pointee
                        && merged.get_kind(name).is_none()
                        && is_vector(name, merged, annotations))
            }
            UseKind::Constant => values::is_stdint_constant(name),
            UseKind::Macro | UseKind::Command => false,
        };
        !provided && merged.get_kind(name).map(UseKind::from_kind) != Some(kind)
    });
    for &Use { name, kind, .. } in
        missing.iter().filter(|used| !api.invalid_names.contains(used.name.as_str()))
    {
        if is_vector(name, merged, annotations) {
            let error = Diagnostic::error(
                Code::Unsupported,
                format!("the vector type `{name}` is supported only behind a pointer"),
            );
            diagnostics.push(
                error
                    .at(&name.span)
                    .help("compilers align vectors differently; use a pointer or an array"),
            );
            continue;
        }
        let known =
            merged.definitions.values().filter(|other| UseKind::from_kind(&other.kind) == kind);
        report_undefined_name(
            kind.as_str(),
            name,
            known.map(|other| other.name.as_str()),
            diagnostics,
        );
    }
    missing.is_empty()
}

fn is_vector(name: &str, merged: &Merged, annotations: &Annotations) -> bool {
    let is_element = |name| matches!(merged.get_kind(name), Some(DefinitionKind::Type(ty)) if ty.as_name().and_then(Primitive::from_name).is_some());
    let has_vectors = |name: &str| {
        let annotation = annotations.types.iter().rfind(|(key, _)| **key == name);
        annotation.is_some_and(|(_, annotation)| annotation.vectors)
    };
    LANE_COUNTS
        .iter()
        .filter_map(|lane_count| name.strip_suffix(&lane_count.to_string()))
        .any(|name| is_element(name) && has_vectors(name))
}

/// A `len` that is an identifier must name a parameter or a constant.
fn check_lengths(
    definition: &Definition,
    merged: &Merged,
    api: &Api,
    diagnostics: &mut Diagnostics,
) {
    let DefinitionKind::Command(signature) = &definition.kind else { return };
    for len in definition.hints.iter().filter_map(|hint| hint.len.as_ref()) {
        if is_identifier(len)
            && signature.find_param_index(len).is_none()
            && !is_known(len, merged, api)
        {
            let params = signature.params.iter().map(|param| param.name.as_str());
            report_undefined_name("parameter", len, params, diagnostics);
        }
    }
}

fn check_requires(
    merged: &Merged,
    unbound: &Set<String>,
    api: &Api,
    diagnostics: &mut Diagnostics,
) {
    for feature in api.features.values() {
        for name in feature.requires.iter().flat_map(|list| &list.names) {
            let needs_no_binding = || {
                unbound.contains(name.as_str())
                    || name.ends_with(".h")
                    || Primitive::from_name(name).is_some()
            };
            if !is_known(name, merged, api) && !needs_no_binding() {
                report_undefined_name(
                    "name",
                    name,
                    merged.definitions.keys().map(String::as_str),
                    diagnostics,
                );
            }
        }
        if let Some(definition) = merged.definitions.get(feature.name.as_str()) {
            let message =
                format!("`{}` names both a definition and a version or extension", feature.name);
            let error = Diagnostic::error(Code::DuplicateDefinition, message);
            diagnostics.push(error.at(&feature.name.span).at(&definition.name.span));
        }
    }
}

fn is_known(name: &str, merged: &Merged, api: &Api) -> bool {
    merged.definitions.contains_key(name) || api.invalid_names.contains(name)
}

fn remove_with_dependents(mut invalid_names: Vec<String>, merged: &mut Merged, api: &mut Api) {
    if invalid_names.is_empty() {
        return;
    }
    let mut dependents: Map<&str, Vec<String>> = Map::default();
    for dependent in merged.definitions.values().chain(&merged.restated) {
        for used in collect_uses(dependent) {
            dependents.entry(used.name).or_default().push(dependent.name.value.clone());
        }
    }
    let mut removed = Set::default();
    while let Some(name) = invalid_names.pop() {
        invalid_names.extend(dependents.swap_remove(name.as_str()).into_iter().flatten());
        removed.insert(name);
    }
    merged.definitions.retain(|name, _| !removed.contains(name));
    api.invalid_names.extend(removed);
}

/// Resolves `struct _x` to the typedef `x` if the registry defines its members, and `bool` to `_Bool`
/// if the registry does not define it.
fn resolve_tags(merged: &mut Merged) {
    fn resolve_tag(ty: &mut CType, records: &Set<String>, has_bool: bool) {
        match ty {
            CType::Named(name) if !has_bool && **name == "bool" => {
                name.value = Primitive::BOOL.to_owned()
            }
            CType::Tag(tag) => {
                if let Some(name) =
                    records.get(tag.as_str()).or(records.get(tag.strip_prefix('_').unwrap_or(tag)))
                {
                    *ty = CType::Named(tag.span.wrap(name.clone()));
                }
            }
            other => {
                other.iter_children_mut().for_each(|part| resolve_tag(part, records, has_bool))
            }
        }
    }
    let is_record = |definition: &&Definition| {
        matches!(definition.kind, DefinitionKind::Type(CType::Record(_)))
    };
    let records = merged
        .definitions
        .values()
        .filter(is_record)
        .map(|other| other.name.value.clone())
        .collect();
    let has_bool = merged.definitions.contains_key("bool");
    for definition in merged.definitions.values_mut() {
        match &mut definition.kind {
            DefinitionKind::Type(ty) => resolve_tag(ty, &records, has_bool),
            DefinitionKind::Command(signature) => {
                signature.iter_types_mut().for_each(|ty| resolve_tag(ty, &records, has_bool))
            }
            _ => {}
        }
    }
}
