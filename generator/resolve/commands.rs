//! Defines the commands, and decides which wrappers are safe.

use std::borrow::Cow;

use super::merge::Merged;
use super::roles::names::{REFCOUNT_PREFIXES, is_getter_name};
use super::{check_identifier, make_annotation_error, report_unmatched_annotation, roles};
use crate::c::{CType, Signature};
use crate::diagnostics::{Code, Diagnostic, Diagnostics, FileRole, Name};
use crate::model::{
    Annotations, Api, Command, CommandAnnotation, Definition, DefinitionKind, Item, Map, Role,
    Safety, Set, Type, TypeKind, Wrapper,
};
use crate::parallel;

/// A short hash of a prototype's types and parameter names, which pins a safety classification to it.
pub fn hash_signature(signature: &Signature) -> String {
    // The names of a callback's parameters are excluded.
    let mut signature = Cow::Borrowed(signature);
    if signature.iter_types().any(|ty| matches!(ty, CType::Function(_))) {
        for ty in signature.to_mut().iter_types_mut() {
            if let CType::Function(callback) = ty {
                callback.params.iter_mut().for_each(|param| param.name.value.clear());
            }
        }
    }
    let digest = crate::input::compute_sha256(signature.to_c_prototype("").as_bytes());
    format!("{:08x}", u32::from_be_bytes([digest[0], digest[1], digest[2], digest[3]]))
}

/// Sets `is_object` on handle types that have a retain/release pair, a `release` or a `kind`.
pub fn mark_objects(
    merged: &Merged,
    annotations: &Annotations,
    api: &mut Api,
    diagnostics: &mut Diagnostics,
) {
    for (key, annotation) in &annotations.types {
        if let Some(release) = &annotation.release
            && api.types.contains_key(key.as_str())
        {
            check_release_annotation(key, release, merged, api, diagnostics);
        }
    }
    let refcounted =
        merged.definitions.keys().filter_map(|name| classify_refcount_command(name, merged, api));
    let refcounted: Set<_> = refcounted.map(|(_, handle)| handle.to_owned()).collect();
    // An invalid retain or release command may belong to any handle. Avoid follow-up errors.
    let has_invalid_refcount_command =
        api.invalid_names.iter().any(|name| split_refcount_verb(name).is_some());
    for (name, item) in &mut api.types {
        item.is_object = item.is_handle()
            && (has_invalid_refcount_command
                || item.annotation.kind.is_some()
                || refcounted.contains(name));
        item.annotation.unique |= item.is_object && item.annotation.release.is_some();
    }
}

fn check_release_annotation(
    key: &Name,
    release: &str,
    merged: &Merged,
    api: &Api,
    diagnostics: &mut Diagnostics,
) {
    let is_paired = |name: &String| {
        classify_refcount_pair(name, merged, api).is_some_and(|(_, handle)| handle == key.as_str())
    };
    if !merged.definitions.contains_key(release) {
        let known = merged.definitions.keys();
        report_unmatched_annotation(key, "command", release, known, api, diagnostics);
    } else if find_counted_handle(release, merged, api).is_none_or(|it| it.name != *key) {
        let message = format!(
            "`release` requires the prototype `cl_int {release}({key})`, where `{key}` points to an opaque struct"
        );
        diagnostics.push(make_annotation_error(key, message));
    } else if api.types[key.as_str()].annotation.kind.is_some()
        || merged.definitions.keys().any(is_paired)
    {
        let message =
            format!("`release` requires a handle without a retain command, but `{key}` has one");
        diagnostics.push(make_annotation_error(key, message));
    }
}

pub fn define_commands(
    merged: &Merged,
    annotations: &Annotations,
    api: &mut Api,
    diagnostics: &mut Diagnostics,
) {
    let mut by_command: Map<&str, Vec<&(Name, CommandAnnotation)>> = Map::default();
    for entry @ (key, annotation) in &annotations.commands {
        check_identifier(key, annotation.rename.as_ref(), diagnostics);
        for code in annotation
            .errors
            .iter()
            .chain(&annotation.empty_error_code)
            .filter(|code| !api.constants.contains_key(*code))
        {
            report_unmatched_annotation(
                key,
                "error code",
                code,
                api.constants.keys(),
                api,
                diagnostics,
            );
        }
        match merged
            .definitions
            .get(key.as_str())
            .and_then(|definition| get_signature(definition, merged))
        {
            Some(_) => by_command.entry(key).or_default().push(entry),
            None => report_unmatched_annotation(
                key,
                "command",
                key,
                merged.definitions.keys(),
                api,
                diagnostics,
            ),
        }
    }
    let definitions: Vec<_> = (merged.definitions.iter())
        .filter_map(|(name, definition)| {
            Some((name, definition, get_signature(definition, merged)?))
        })
        .collect();
    let commands = parallel::map_in_batches(&definitions, diagnostics, |entry, diagnostics| {
        let &(name, definition, signature) = entry;
        let signature = diagnostics.check(name_params(signature))?;
        let entries = by_command.get(name.as_str()).map_or(&[][..], Vec::as_slice);
        let iter_newest_first = || entries.iter().rev().map(|(_, annotation)| annotation);
        let safety_annotation =
            find_safety_annotation(entries, annotations, &signature, diagnostics);
        let mut wrapper = resolve_wrapper(
            definition,
            &signature,
            classify_refcount_command(name, merged, api).map(|(safety, _)| safety),
            safety_annotation.as_ref(),
            !entries.iter().any(|(_, annotation)| annotation.has_safety()),
            api,
            diagnostics,
        );
        wrapper.rename = iter_newest_first().find_map(|annotation| annotation.rename.clone());
        let errors = iter_newest_first()
            .map(|annotation| &annotation.errors)
            .find(|errors| !errors.is_empty())
            .unwrap_or(&definition.errors);
        let page = iter_newest_first()
            .find_map(|annotation| annotation.page.as_ref())
            .zip(annotations.reference_pages.as_ref());
        let command = Command {
            signature,
            summary: iter_newest_first().find_map(|annotation| annotation.summary.clone()),
            page: page.map(|(page, base)| format!("{base}{page}.html")),
            errors: errors
                .iter()
                .filter(|code| api.constants.contains_key(*code))
                .cloned()
                .collect(),
            exported: iter_newest_first().any(|annotation| annotation.exported),
            removed: iter_newest_first().find_map(|annotation| annotation.removed),
            wrapper,
        };
        let item = Item {
            deprecated: definition.deprecated,
            ..Item::new(definition.name.clone(), command)
        };
        Some((name.clone(), item))
    });
    api.commands = commands.into_iter().flatten().collect();
}

fn get_signature<'a>(definition: &'a Definition, merged: &'a Merged) -> Option<&'a Signature> {
    match &definition.kind {
        DefinitionKind::Command(signature) => Some(signature),
        DefinitionKind::CommandAlias(target) => {
            get_signature(merged.definitions.get(target.as_str())?, merged)
        }
        _ => None,
    }
}

/// The signature with a unique name for every parameter.
fn name_params(signature: &Signature) -> Result<Signature, Diagnostic> {
    let mut named = signature.clone();
    for (index, param) in named.params.iter_mut().enumerate() {
        if param.name.is_empty() {
            param.name.value = format!("arg{index}");
        }
        if signature.find_param_index(&param.name).is_some_and(|first| first != index) {
            let message = format!("two parameters are named `{}`", param.name);
            return Err(Diagnostic::error(Code::DuplicateDefinition, message).at(&param.name.span));
        }
    }
    Ok(named)
}

/// The classification that the prefix of `name` implies, and the rest of `name`.
fn split_refcount_verb(name: &str) -> Option<(Safety, &str)> {
    REFCOUNT_PREFIXES
        .into_iter()
        .find_map(|(verb, safety)| Some((safety, name.strip_prefix(verb)?)))
}

/// The handle that is the only parameter of the command `name`, if that returns a status.
fn find_counted_handle<'a>(name: &str, merged: &Merged, api: &'a Api) -> Option<&'a Item<Type>> {
    let signature = get_signature(merged.definitions.get(name)?, merged)?;
    let [only] = signature.params.as_slice() else { return None };
    let handle = api.get_definition(&only.ty).filter(|item| item.is_handle())?;
    (api.get_type_kind(&signature.returns) == Some(TypeKind::Status)).then_some(handle)
}

/// Whether a command is half of a pair that retains and releases a handle, and of which type.
fn classify_refcount_pair<'a>(
    name: &str,
    merged: &Merged,
    api: &'a Api,
) -> Option<(Safety, &'a str)> {
    let (safety, noun) = split_refcount_verb(name)?;
    let [retained, released] = REFCOUNT_PREFIXES.map(|(verb, _)| {
        Some(find_counted_handle(&format!("{verb}{noun}"), merged, api)?.name.as_str())
    });
    Some((safety, retained.filter(|_| retained == released)?))
}

/// Whether a command retains or releases a handle, and of which type.
fn classify_refcount_command<'a>(
    name: &str,
    merged: &Merged,
    api: &'a Api,
) -> Option<(Safety, &'a str)> {
    classify_refcount_pair(name, merged, api).or_else(|| {
        let handle = find_counted_handle(name, merged, api)?;
        (handle.annotation.release.as_deref() == Some(name))
            .then_some((Safety::Release, handle.name.as_str()))
    })
}

pub fn affects_wrapper(annotation: &CommandAnnotation) -> bool {
    let refers_to_name = annotation.receiver.is_some() || annotation.empty_error_code.is_some();
    !annotation.params.is_empty()
        || refers_to_name
        || annotation.mutates
        || annotation.returns.is_some()
        || annotation.ownership.is_some()
}

fn make_signature_warning(key: &Name, signature: &Signature) -> Diagnostic {
    let message = format!(
        "`{key}` was annotated with another signature, so its wrapper is unsafe and unreviewed"
    );
    let help =
        format!("review the annotation, then set `signature = \"{}\"`", hash_signature(signature));
    Diagnostic::warning(Code::SignatureChanged, message).at(&key.span).help(help)
}

/// The annotation with a command's safety classification, unless it was written for another signature.
fn find_safety_annotation<'a>(
    entries: &[&'a (Name, CommandAnnotation)],
    annotations: &Annotations,
    signature: &Signature,
    diagnostics: &mut Diagnostics,
) -> Option<(&'a Name, CommandAnnotation)> {
    let Some((key, annotation)) = entries.iter().rfind(|(_, annotation)| annotation.has_safety())
    else {
        if let Some((key, _)) = entries.iter().find(|(_, annotation)| affects_wrapper(annotation)) {
            let error = make_annotation_error(
                key,
                "annotations of parameters and results require a safety classification",
            );
            diagnostics.push(error.help(
                "add `safety = \"safe\"`, or `unsafe = \"...\"` with the caller's requirements",
            ));
        }
        return None;
    };
    if !annotation.signature.is_empty()
        && !annotation.signature.contains(&hash_signature(signature))
    {
        // The user cannot edit a built-in annotation, and a note lists the unreviewed commands.
        if key.span.file.role != FileRole::BuiltIn {
            diagnostics.push(make_signature_warning(key, signature));
        }
        return None;
    }
    let mut annotation = annotation.clone();
    if let Some(original_name) = annotation.same_as.take() {
        let is_original = |(name, original): &&(Name, CommandAnnotation)| {
            **name == original_name && original.has_safety() && original.same_as.is_none()
        };
        let Some((_, original)) = annotations.commands.iter().rfind(is_original) else {
            diagnostics.push(make_annotation_error(
                key,
                format!("`like` names `{original_name}`, which has neither `safety` nor `unsafe`"),
            ));
            return None;
        };
        let shared =
            original.params.iter().filter(|(param, _)| signature.find_param_index(param).is_some());
        annotation.params = shared
            .map(|(param, annotation)| (param.clone(), annotation.clone()))
            .chain(annotation.params)
            .collect();
        (annotation.safety, annotation.safety_requirements) =
            (original.safety, original.safety_requirements.clone());
        annotation.mutates |= original.mutates;
        annotation.ownership = annotation.ownership.or(original.ownership);
        annotation.returns = annotation.returns.or(original.returns);
        annotation.empty_error_code =
            annotation.empty_error_code.or(original.empty_error_code.clone());
    }
    Some((key, annotation))
}

fn resolve_wrapper(
    definition: &Definition,
    signature: &Signature,
    refcount_safety: Option<Safety>,
    safety_annotation: Option<&(&Name, CommandAnnotation)>,
    was_never_classified: bool,
    api: &Api,
    diagnostics: &mut Diagnostics,
) -> Wrapper {
    let name = &definition.name;
    let Some((key, annotation)) = safety_annotation else {
        let wrapper = roles::infer_roles(definition, signature, None, api, diagnostics);
        let mut wrapper = diagnostics.check(wrapper).unwrap_or_default();
        let is_sound = || roles::check_soundness(name, &wrapper, signature, api).is_none();
        if let Some(safety) = refcount_safety {
            wrapper.safety = safety;
        } else if was_never_classified
            && is_getter_name(name)
            && is_read_only_query(&wrapper)
            && is_sound()
        {
            wrapper.safety = Safety::Safe;
            wrapper.roles.iter_mut().for_each(|role| {
                if let Role::Handle { optional, .. } = role {
                    *optional = false
                }
            });
        }
        return wrapper;
    };
    if let Some(refcount_safety) = refcount_safety {
        let message = format!(
            "`{name}` becomes `{}`, so it takes no safety classification",
            refcount_safety.as_str()
        );
        diagnostics.push(make_annotation_error(key, message));
    }
    let wrapper =
        roles::infer_roles(definition, signature, Some((key, annotation)), api, diagnostics);
    let Some(wrapper) = diagnostics.check(wrapper) else {
        return Wrapper::default();
    };
    let safety = match (annotation.safety, &annotation.safety_requirements) {
        (Some(_), None) => Safety::Safe,
        (None, Some(safety_requirements)) => Safety::Unsafe(safety_requirements.clone()),
        _ => {
            diagnostics.push(make_annotation_error(
                key,
                "`safety = \"safe\"` and `unsafe` are mutually exclusive",
            ));
            Safety::Unreviewed
        }
    };
    if safety == Safety::Safe
        && let Some(error) = roles::check_soundness(key, &wrapper, signature, api)
    {
        diagnostics.push(error);
    }
    Wrapper {
        safety,
        returns: annotation.returns.unwrap_or_default(),
        empty_error_code: annotation
            .empty_error_code
            .clone()
            .filter(|code| api.constants.contains_key(code)),
        template: annotation.template.is_some(),
        handwritten: annotation.handwritten,
        ..wrapper
    }
}

/// Whether a command takes only objects and numbers, and is a query or returns a list.
fn is_read_only_query(wrapper: &Wrapper) -> bool {
    let is_query_or_list = |role: &Role| matches!(role, Role::Info(_) | Role::List(_));
    wrapper.receiver.is_some()
        && wrapper.roles.iter().any(is_query_or_list)
        && wrapper.roles.iter().all(|role| {
            is_query_or_list(role) || matches!(role, Role::Handle { .. } | Role::Scalar { .. })
        })
}
