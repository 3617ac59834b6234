//! Resolves the entries with the registry, and skips each one that an overlay cannot contain.

use super::entry::{Entry, Report, TypeScope};
use super::extensions::{Extension, build_extensions};
use super::headers::Headers;
use super::values::{create_literal, create_per_target_expr};
use crate::c::{self, CType, Expr, Fragment, Primitive, PrimitiveKind};
use crate::diagnostics::{
    Code, Diagnostic, Diagnostics, Name, Result, Severity, Span, make_count_limit_error,
};
use crate::model::{
    Annotations, Api, Definition, DefinitionKind, FeatureDecl, Gate, Map, Registry, Require, Set,
    Value,
};
use crate::parallel;
use crate::parse::MAX_PARAMS;
use crate::{plan, resolve};

/// The maximum number of times that the entries are resolved. Each reports up to 200 errors.
const MAX_ROUNDS: usize = 50;

/// The registry and annotations that the overlay extends.
pub struct Base {
    pub registry: Registry,
    pub annotations: Annotations,
    pub api: Api,
}

/// The contents of a valid overlay.
pub struct Overlay {
    pub entries: Vec<Entry>,
    pub extensions: Vec<Extension>,
    /// The types that the headers use but do not define.
    pub foreign_types: Vec<Name>,
    /// The registry with the overlay.
    pub api: Api,
}

pub fn build_overlay(
    mut headers: Headers,
    default_name: &Name,
    base: &Base,
    report: &mut Report,
) -> Result<Overlay> {
    prepare_entries(&mut headers.entries, &base.api, report);
    for _ in 0..MAX_ROUNDS {
        report.remove_dependents(&mut headers.entries);
        replace_unresolvable_values(&mut headers.entries, &base.api);
        let extensions = build_extensions(&headers, default_name, &base.api);
        let entries = &mut headers.entries;
        let foreign_types = list_foreign_types(entries, &base.api);
        match resolve_overlay(entries, &extensions, &foreign_types, base) {
            Err(errors) => remove_invalid_entries(entries, errors, report)?,
            Ok(api) if correct_values(entries, &api, report) => {}
            Ok(api) => {
                return Ok(Overlay { entries: headers.entries, extensions, foreign_types, api });
            }
        }
    }
    Err(make_count_limit_error(
        MAX_ROUNDS,
        "rounds of skipping invalid declarations",
        &default_name.span,
    )
    .into())
}

/// Chooses the spelling of each constant, and skips what the XML parser would reject.
fn prepare_entries(entries: &mut Vec<Entry>, api: &Api, report: &mut Report) {
    let scope = TypeScope::new(api, entries);
    entries.retain_mut(|entry| {
        let name = entry.get_name().clone();
        let primitive = entry.types.first().and_then(|ty| scope.get_primitive(ty));
        let is_unsigned = primitive.is_none_or(|primitive| primitive.kind == PrimitiveKind::Unsigned);
        if let Some(constant) = entry.constant.as_mut().filter(|_| is_unsigned)
            && let Some(Value::Int(value)) = &mut constant.value
        {
            *value += i128::from(constant.is_sign_bit) << 32;
            let is_shift = matches!(&entry.definition.kind, DefinitionKind::Constant(Expr::Binary("<<", operands))
                if operands.iter().all(|operand| operand.as_integer_literal().is_some()));
            if is_shift && *value > 0 && value.count_ones() == 1 {
                entry.definition.kind = DefinitionKind::Constant(Expr::Bit(value.trailing_zeros()));
            } else if constant.is_sign_bit {
                replace_by_literal(entry);
            }
        }
        if let DefinitionKind::Command(signature) = &mut entry.definition.kind {
            signature.cdecl = false;
        }
        entry.definition.ty = entry.types.first().map(|ty| name.span.wrap(ty.clone()));
        match check_syntax_limits(&entry.definition) {
            Ok(()) => true,
            Err(_) if replace_by_literal(entry) => true,
            Err(error) => {
                report.skip_for_error(&name, error);
                false
            }
        }
    });
}

/// The printed form has more parentheses than the source, and function typedefs are inlined.
fn check_syntax_limits(definition: &Definition) -> Result<(), Diagnostic> {
    let span = &definition.name.span;
    match &definition.kind {
        DefinitionKind::Command(signature) if signature.params.len() > MAX_PARAMS => {
            Err(make_count_limit_error(MAX_PARAMS, "parameters", span))
        }
        DefinitionKind::Constant(Expr::Literal(_) | Expr::Bit(_)) => Ok(()),
        _ => c::parse_definition(&Fragment::from_text(&definition.to_c_string(), span)).map(drop),
    }
}

/// Replaces the expression of a constant by its value. Returns false if that changes nothing.
fn replace_by_literal(entry: &mut Entry) -> bool {
    let span = &entry.definition.name.span;
    let literal = match entry.get_value() {
        Some(Value::Int(value)) => create_literal(value, span),
        Some(Value::PerTarget { wide, narrow }) => {
            create_per_target_expr(create_literal(wide, span), create_literal(narrow, span), span)
        }
        Some(Value::Float(value)) if value.is_finite() => {
            let magnitude = Expr::Literal(span.wrap(format!("{:?}", value.abs())));
            if value.is_sign_negative() { Expr::Unary("-", Box::new(magnitude)) } else { magnitude }
        }
        Some(Value::Float(_)) | None => return false,
    };
    let kind = DefinitionKind::Constant(literal);
    std::mem::replace(&mut entry.definition.kind, kind.clone()) != kind
}

/// Removes from each constant the references to names that are not imported.
fn replace_unresolvable_values(entries: &mut [Entry], api: &Api) {
    let names: Set<_> = entries.iter().map(|entry| entry.get_name().value.clone()).collect();
    let is_defined = |name: &str| {
        names.contains(name)
            || api.get_item(name).is_some()
            || Primitive::from_name(name).is_some()
            || resolve::is_stdint_constant(name)
    };
    for entry in entries.iter_mut().filter(|entry| entry.constant.is_some()) {
        if !entry.types.iter().all(|ty| is_defined(ty)) {
            (entry.types, entry.definition.ty) = Default::default();
        }
        if !entry.list_used_names().iter().all(|name| is_defined(name)) {
            replace_by_literal(entry);
        }
    }
}

fn list_foreign_types(entries: &[Entry], api: &Api) -> Vec<Name> {
    let mut known: Set<_> =
        entries.iter().map(|entry| entry.get_name().as_str()).chain(["bool"]).collect();
    let used = entries.iter().flat_map(Entry::list_types).flat_map(CType::collect_type_names);
    let is_new = |name: &str| api.get_item(name).is_none() && Primitive::from_name(name).is_none();
    used.filter(|name| is_new(name) && known.insert(name.as_str())).cloned().collect()
}

fn resolve_overlay(
    entries: &[Entry],
    extensions: &[Extension],
    foreign_types: &[Name],
    base: &Base,
) -> Result<Api> {
    let (mut registry, annotations) =
        parallel::join(|| base.registry.clone(), || base.annotations.clone());
    let defined = entries.iter().filter(|entry| !entry.is_restated);
    registry.definitions.extend(defined.map(|entry| entry.definition.clone()));
    registry.definitions.extend(
        foreign_types.iter().map(|it| Definition::new(it.clone(), DefinitionKind::Foreign)),
    );
    registry.features.extend(extensions.iter().map(|extension| {
        let span = &extension.name.span;
        let requires =
            extension.group_entries(entries, &base.api).into_iter().map(|(key, entries)| Require {
                groups: Vec::new(),
                comment: None,
                depends: Gate(key.depends),
                names: entries.iter().map(|entry| entry.get_name().clone()).collect(),
                span: span.clone(),
            });
        FeatureDecl {
            name: extension.name.clone(),
            version: None,
            revision: extension.revision,
            depends: span.wrap(extension.depends.clone()),
            experimental: extension.is_experimental,
            ratified: false,
            promoted_to: None,
            superseded_by: None,
            requires: requires.collect(),
        }
    }));
    let mut diagnostics = Diagnostics::default();
    let api = resolve::resolve(registry, annotations, &mut diagnostics)?;
    plan::check_name_collisions(&api, &mut diagnostics);
    diagnostics.stop_on_error().map(|()| api)
}

/// Skips the entries that cause `errors`. A constant is first retried as a literal.
fn remove_invalid_entries(
    entries: &mut Vec<Entry>,
    mut errors: Diagnostics,
    report: &mut Report,
) -> Result<()> {
    errors.retain(|error| error.severity == Severity::Error);
    let mut causes: Map<usize, &Diagnostic> = Map::default();
    let mut indices: Map<&Span, Vec<usize>> = Map::default();
    for (index, entry) in entries.iter().enumerate() {
        list_spans(entry).into_iter().for_each(|span| indices.entry(span).or_default().push(index));
    }
    for error in errors.iter() {
        let by_span = error.labels.iter().find_map(|(span, _)| indices.get(span)).cloned();
        // An error in a built-in annotation has no position in the header, but names the entry.
        let by_name = || {
            let mut names = error.message.split('`').skip(1).step_by(2);
            Some(vec![
                names
                    .find_map(|name| entries.iter().position(|entry| **entry.get_name() == name))?,
            ])
        };
        for index in by_span.or_else(by_name).unwrap_or_default() {
            causes.entry(index).or_insert(error);
        }
    }
    if causes.is_empty() {
        return Err(errors);
    }
    let mut next_index = 0..;
    entries.retain_mut(|entry| {
        let Some(&error) = next_index.next().and_then(|index| causes.get(&index)) else {
            return true;
        };
        if replace_by_literal(entry) {
            return true;
        }
        let (name, mut error) = (entry.get_name(), error.clone());
        error.labels.retain(|(span, _)| std::sync::Arc::ptr_eq(&span.file, &name.span.file));
        if error.labels.is_empty() {
            error = error.at(&name.span);
        }
        if error.message.contains("used by value") {
            error = error.help("if another header defines the type, pass that header too");
        }
        report.skip_for_error(name, error);
        false
    });
    Ok(())
}

/// Returns the position of every name in the definition of `entry`.
fn list_spans(entry: &Entry) -> Vec<&Span> {
    let mut names = entry.list_used_names();
    names.push(entry.get_name());
    if let DefinitionKind::Command(signature) = &entry.definition.kind {
        names.extend(signature.params.iter().map(|param| &param.name));
    }
    for ty in entry.list_types() {
        ty.walk(&mut |part| match part {
            CType::Record(record) => names.extend(record.members.iter().map(|member| &member.name)),
            CType::Function(signature) => {
                names.extend(signature.params.iter().map(|param| &param.name))
            }
            _ => {}
        });
    }
    names.into_iter().map(|name| &name.span).collect()
}

/// Replaces each expression whose value in `api` is not its value in C, where macros expand as
/// text. Returns whether an entry changed.
fn correct_values(entries: &mut Vec<Entry>, api: &Api, report: &mut Report) -> bool {
    let mut has_changed = false;
    entries.retain_mut(|entry| {
        let actual = api.constants.get(entry.get_name().as_str()).map(|constant| constant.value);
        if entry.is_restated || actual == entry.get_value() {
            return true;
        }
        has_changed = true;
        let is_replaced = replace_by_literal(entry);
        if !is_replaced {
            let error =
                Diagnostic::error(Code::InvalidValue, "an overlay cannot represent its value");
            report.skip_for_error(entry.get_name(), error.at(&entry.get_name().span));
        }
        is_replaced
    });
    has_changed
}
