//! Rejects user annotations that would override the built-in ones that the runtime depends on.

use super::commands::{affects_wrapper, hash_signature};
use super::make_annotation_error;
use crate::c::Primitive;
use crate::diagnostics::{Diagnostics, FileRole, Name};
use crate::model::{
    Allowed, Annotations, Api, CommandAnnotation, Item, QueryAnnotation, Set, Type, TypeAnnotation,
    TypeKind,
};

const TEMPLATE_ERROR: &str = "only built-in annotations can name a template";
const HOOK_ERROR: &str =
    "only built-in annotations can use `redirect`, `skip_if_zero` or `promoted_from`";

pub fn check_overrides(annotations: &Annotations, api: &Api, diagnostics: &mut Diagnostics) {
    let mut reject = |key: &Name, reason: Option<&str>| {
        if let Some(reason) = reason {
            diagnostics.push(make_annotation_error(key, format!("`{key}`: {reason}")));
        }
    };
    for (key, annotation) in iter_user_entries(&annotations.commands) {
        let is_fixed = api.commands.get(key.as_str()).is_some_and(|item| is_core(item, api))
            && has_built_in(key, &annotations.commands);
        let changes = is_fixed && changes_safety(key, annotation, annotations, api);
        reject(
            key,
            changes.then_some("the runtime relies on the safety classifications of core commands"),
        );
        reject(
            key,
            (annotation.template.is_some() || annotation.handwritten).then_some(TEMPLATE_ERROR),
        );
        reject(key, annotation.has_built_in_hooks().then_some(HOOK_ERROR));
        reject(key, check_method_name(annotation.rename.as_deref(), is_fixed));
    }
    for (key, annotation) in iter_user_entries(&annotations.queries) {
        let is_fixed = api.constants.get(key.as_str()).is_some_and(|item| is_core(item, api))
            && has_built_in(key, &annotations.queries);
        let changes = is_fixed && changes_query_result(key, annotation, annotations);
        reject(key, changes.then_some("the runtime relies on the result types of core queries"));
        reject(key, annotation.template.is_some().then_some(TEMPLATE_ERROR));
        reject(key, check_method_name(annotation.rename.as_deref(), is_fixed));
    }
    for (key, annotation) in iter_user_entries(&annotations.types) {
        let Some(item) = api.types.get(key.as_str()) else { continue };
        let changes_definition = annotation.rename.is_some()
            || annotation.unique
            || annotation.locked
            || has_built_in(key, &annotations.types);
        let is_fixed = changes_definition && is_core(item, api);
        reject(key, is_fixed.then_some("the runtime relies on this type's built-in annotation"));
        reject(key, check_type_annotation(annotation, item, api));
    }
    for (key, allowed) in iter_user_entries(&annotations.allowed) {
        let is_unrestricted = api.types.get(key.as_str()).is_some_and(|item| is_core(item, api))
            && matches!(allowed, Allowed::Flags(_))
            && !has_built_in(key, &annotations.allowed);
        reject(
            key,
            is_unrestricted.then_some("safe code may pass every bit of these core flags already"),
        );
    }
}

/// The commands and types of extensions whose built-in annotation a user's replaces or renames.
pub fn collect_customized_names(annotations: &Annotations, api: &Api) -> Set<String> {
    let commands = iter_user_entries(&annotations.commands).filter(|(key, annotation)| {
        (annotation.has_safety() || annotation.rename.is_some())
            && api.commands.get(key.as_str()).is_some_and(|item| !is_core(item, api))
    });
    let types = iter_user_entries(&annotations.types)
        .filter(|(key, _)| api.types.get(key.as_str()).is_some_and(|item| !is_core(item, api)));
    commands
        .map(|(key, _)| key)
        .chain(types.map(|(key, _)| key))
        .map(|key| key.value.clone())
        .collect()
}

fn is_built_in(key: &Name) -> bool {
    key.span.file.role == FileRole::BuiltIn
}

fn iter_user_entries<T>(entries: &[(Name, T)]) -> impl Iterator<Item = &(Name, T)> {
    entries.iter().filter(|(key, _)| !is_built_in(key))
}

fn has_built_in<T>(key: &Name, entries: &[(Name, T)]) -> bool {
    entries.iter().any(|(other, _)| other == key && is_built_in(other))
}

fn is_core<T>(item: &Item<T>, api: &Api) -> bool {
    item.get_first_provider().is_some_and(|provider| api.features[provider].version.is_some())
}

/// Whether `annotation` differs from a built-in classification that matches the signature.
fn changes_safety(
    key: &Name,
    annotation: &CommandAnnotation,
    annotations: &Annotations,
    api: &Api,
) -> bool {
    let is_plain_safe = |annotation: &CommandAnnotation| {
        annotation.safety.is_some() && annotation.template.is_none() && !affects_wrapper(annotation)
    };
    let matches_signature = |original: &CommandAnnotation| {
        original.signature.contains(&hash_signature(&api.commands[key.as_str()].signature))
    };
    let mut built_in =
        annotations.commands.iter().filter(|(other, _)| other == key && is_built_in(other));
    annotation.has_safety()
        && built_in.any(|(_, original)| {
            matches_signature(original) && !(is_plain_safe(original) && is_plain_safe(annotation))
        })
}

/// Whether `annotation` differs from the built-in one in the result type.
fn changes_query_result(
    key: &Name,
    annotation: &QueryAnnotation,
    annotations: &Annotations,
) -> bool {
    let strip_naming_keys = |annotation: &QueryAnnotation| QueryAnnotation {
        rename: None,
        multipart: false,
        ..annotation.clone()
    };
    let mut built_in =
        annotations.queries.iter().filter(|(other, _)| other == key && is_built_in(other));
    built_in.any(|(_, original)| strip_naming_keys(original) != strip_naming_keys(annotation))
}

fn check_method_name(rename: Option<&str>, is_fixed: bool) -> Option<&'static str> {
    match rename? {
        _ if is_fixed => Some("the runtime relies on the names of core methods"),
        name if name.contains(char::is_uppercase) => {
            Some("a method's name must be in `snake_case`")
        }
        _ => None,
    }
}

fn check_type_annotation(
    annotation: &TypeAnnotation,
    item: &Item<Type>,
    api: &Api,
) -> Option<&'static str> {
    let is_camel = |name: &String| name.starts_with(char::is_uppercase) && !name.contains('_');
    let number =
        api.get_primitive(&item.name).filter(|primitive| primitive.is_integer() && !item.synthetic);
    let copy_flag = annotation.copy_flag.as_ref().and_then(|flag| api.constants.get(flag));
    let rules = [
        (annotation.template || annotation.state.is_some(), TEMPLATE_ERROR),
        (
            !annotation.rename.iter().chain(&annotation.restricted).all(is_camel),
            "a type's name must be in `CamelCase`",
        ),
        (
            annotation.unique && !item.is_object,
            "`unique` requires a handle that is retained and released",
        ),
        (
            copy_flag.is_some_and(|flag| api.get_primitive(flag.get_declared_type()) != number),
            "`copy_flag` requires one of these flags",
        ),
        match annotation.kind {
            None => (false, ""),
            Some(TypeKind::Flags | TypeKind::Properties) => {
                (number.is_none(), "this `kind` requires an integer type")
            }
            Some(TypeKind::Bool) => (
                number != Primitive::from_name("uint32_t"),
                "this `kind` requires a 32-bit unsigned type",
            ),
            Some(_) => (true, "only the core type can have this `kind`"),
        },
    ];
    rules.into_iter().find_map(|(is_violated, reason)| is_violated.then_some(reason))
}
