//! Attaches preconditions, locks and the workarounds of quirks to the wrappers.

use super::commands::{affects_wrapper, hash_signature};
use super::make_annotation_error;
use crate::diagnostics::{Diagnostic, Diagnostics, FileRole, Name};
use crate::model::{
    Annotations, Api, Command, CommandAnnotation, Hook, HookKind, Role, RuleParam, Safety, TypeKind,
};

pub fn attach_hooks(annotations: &Annotations, api: &mut Api, diagnostics: &mut Diagnostics) {
    for (key, annotation) in &annotations.commands {
        if annotation.has_hooks() && accepts_hooks(key, key, annotations, api) {
            diagnostics.check(attach_command_hooks(key, annotation, annotations, api));
        }
    }
    for (name, quirk) in &annotations.quirks {
        let calls = quirk.preconditions.iter().map(|(command, call)| (command, call, false));
        let redirects = quirk.redirects.iter().map(|(command, method)| (command, method, true));
        for (command, text, is_redirect) in calls.chain(redirects) {
            if accepts_hooks(name, command, annotations, api) {
                let item = &mut api.commands[command.as_str()];
                let hook = match is_redirect {
                    true => Some(make_redirect(text)),
                    false => diagnostics.check(parse_rule_call(name, text, item)),
                };
                let quirk = Some(name.value.clone());
                item.wrapper.hooks.extend(hook.map(|hook| Hook { quirk, ..hook }));
            }
        }
        api.quirks.push((name.value.clone(), quirk.clone()));
    }
    for index in 0..api.commands.len() {
        api.commands[index].wrapper.locked_params = find_locked_params(&api.commands[index], api);
    }
}

/// Whether the annotation at `key` applies to `command`. A built-in hook is written for the roles
/// that the built-in annotation gives to the reviewed signature.
fn accepts_hooks(key: &Name, command: &str, annotations: &Annotations, api: &Api) -> bool {
    let Some(item) = api.commands.get(command) else { return false };
    let is_built_in = |key: &Name| key.span.file.role == FileRole::BuiltIn;
    if !is_built_in(key) {
        return true;
    }
    let (hash, mut is_reviewed) = (hash_signature(&item.signature), false);
    for (other, annotation) in annotations.commands.iter().filter(|(other, _)| **other == command) {
        if !is_built_in(other) && affects_wrapper(annotation) {
            return false;
        }
        is_reviewed |= is_built_in(other) && annotation.signature.contains(&hash);
    }
    is_reviewed && item.wrapper.safety != Safety::Unreviewed
}

fn attach_command_hooks(
    key: &Name,
    annotation: &CommandAnnotation,
    annotations: &Annotations,
    api: &mut Api,
) -> Result<(), Diagnostic> {
    let command = &api.commands[key.as_str()];
    let mut wrapper = command.wrapper.clone();
    for text in &annotation.preconditions {
        let hook = parse_rule_call(key, text, command)?;
        if key.span.file.role != FileRole::BuiltIn {
            check_rule_call(key, &hook, command, annotations, api)?;
        }
        wrapper.hooks.push(hook);
    }
    wrapper.hooks.extend(annotation.redirect.as_deref().map(make_redirect));
    if let Some(size) = &annotation.skip_if_zero {
        wrapper.skip_if_zero = Some(find_param(key, size, command)?);
    }
    let result = api.get_underlying_type(&command.signature.returns);
    if annotation.null_is_error && !matches!(result.get_pointee(), Some((_, false))) {
        return Err(make_annotation_error(
            key,
            "`null_is_error` requires a command that returns a pointer",
        ));
    }
    wrapper.null_is_error |= annotation.null_is_error;
    wrapper.promoted_from = annotation.promoted_from.clone().or(wrapper.promoted_from);
    api.commands[key.as_str()].wrapper = wrapper;
    Ok(())
}

fn make_redirect(method: &str) -> Hook {
    Hook { kind: HookKind::Redirect, function: method.to_owned(), params: Vec::new(), quirk: None }
}

/// Parses `rule(first, second)`. The first word of the rule's name selects its kind.
fn parse_rule_call(key: &Name, text: &str, command: &Command) -> Result<Hook, Diagnostic> {
    let Some((function, params)) =
        text.trim().strip_suffix(')').and_then(|call| call.split_once('('))
    else {
        let message = format!("precondition `{text}` must have the form `rule(parameter, ...)`");
        return Err(make_annotation_error(key, message));
    };
    let params = params.split(',').map(str::trim).filter(|param| !param.is_empty());
    Ok(Hook {
        kind: match function.split('_').next() {
            Some("lock") => HookKind::Guard,
            Some("explain") => HookKind::Explanation,
            _ => HookKind::Check,
        },
        function: function.trim().to_owned(),
        params: params.map(|param| find_param(key, param, command)).collect::<Result<_, _>>()?,
        quirk: None,
    })
}

fn find_param(key: &Name, name: &str, command: &Command) -> Result<usize, Diagnostic> {
    command.signature.find_param_index(name).ok_or_else(|| {
        make_annotation_error(key, format!("`{key}` has no parameter `{name}`"))
            .suggest(name, command.signature.params.iter().map(|param| param.name.as_str()))
    })
}

/// Checks a user's precondition against `[rule]`, so that the generated call compiles.
fn check_rule_call(
    key: &Name,
    hook: &Hook,
    command: &Command,
    annotations: &Annotations,
    api: &Api,
) -> Result<(), Diagnostic> {
    let rule = &hook.function;
    let Some((_, expected)) = annotations.rules.iter().find(|(name, _)| **name == *rule) else {
        let error = make_annotation_error(key, format!("`{rule}` is not a precondition rule"));
        return Err(error.suggest(rule, annotations.rules.iter().map(|(name, _)| name.as_str())));
    };
    let is_match = |(expected, &index): (&RuleParam, &usize)| {
        let (ty, role) = (&command.signature.params[index].ty, &command.wrapper.roles[index]);
        let primitive = ty.as_name().and_then(|name| api.get_primitive(name));
        match expected {
            RuleParam::Number => {
                matches!(
                    role,
                    Role::Scalar { .. } | Role::Elements | Role::SizeOf(_) | Role::Count(_)
                ) && primitive.is_some_and(|primitive| primitive.is_integer())
                    && api.get_type_kind(ty) != Some(TypeKind::Bool)
            }
            RuleParam::Value => *role == Role::Value,
            RuleParam::Memory => {
                matches!(role, Role::Handle { optional: false, .. })
                    && api.get_type_kind(ty) == Some(TypeKind::Memory)
            }
        }
    };
    if expected.len() == hook.params.len() && expected.iter().zip(&hook.params).all(is_match) {
        return Ok(());
    }
    let expected: Vec<_> = expected.iter().map(|param| param.describe()).collect();
    Err(make_annotation_error(key, format!("`{rule}` takes {}", expected.join(" and "))))
}

/// The objects, and the lists of objects, of a type that is `locked`.
fn find_locked_params(command: &Command, api: &Api) -> Vec<usize> {
    let is_locked = |&index: &usize| {
        let (ty, role) = (&command.signature.params[index].ty, &command.wrapper.roles[index]);
        let object = match ty.get_pointee() {
            Some((element, _)) if matches!(role, Role::Slice { .. }) => element,
            _ if matches!(role, Role::Handle { optional: false, .. }) => ty,
            _ => return false,
        };
        api.get_object_type(object).is_some_and(|object| object.annotation.locked)
    };
    (0..command.wrapper.roles.len()).filter(is_locked).collect()
}
