//! Finds the extensions that each error affects, and removes its cause from the registry.

use std::sync::Arc;

use super::uses::collect_uses;
use crate::diagnostics::{Diagnostic, Diagnostics, Severity};
use crate::model::{Gate, Map, Registry, Set};
use crate::parse::{Outline, Subject};

/// For each error, in order, the extensions that it affects.
pub struct ConfinedErrors(Vec<Set<String>>);

impl ConfinedErrors {
    /// Converts each error of `reported` to a warning, unless it affects a feature in `selected`.
    pub fn downgrade_errors(
        self,
        reported: Diagnostics,
        selected: &Set<String>,
    ) -> Vec<Diagnostic> {
        let mut affected = self.0.into_iter();
        let mut reported: Vec<_> = reported.into_iter().collect();
        for error in reported.iter_mut().filter(|it| it.severity == Severity::Error) {
            if let Some(extensions) = affected.next().filter(|it| it.is_disjoint(selected)) {
                let names = Vec::from_iter(extensions).join("`, `");
                error.severity = Severity::Warning;
                error.message += &format!(" (affects only `{names}`, which no output selects)");
            }
        }
        reported
    }
}

/// Removes from `registry` the definitions and dependencies that cause the errors in `reported`.
/// Returns `None` if an error affects a version, or no extension.
pub fn remove_confined_errors(
    registry: &mut Registry,
    reported: &Diagnostics,
) -> Option<ConfinedErrors> {
    // At the limit, further errors have been discarded.
    if !reported.is_below_limit(Severity::Error) {
        return None;
    }
    let mut dependents: Map<&str, Vec<&str>> = Map::default();
    for definition in &registry.definitions {
        for used in collect_uses(definition) {
            dependents.entry(used.name).or_default().push(&definition.name);
        }
    }
    let (mut outlines, mut error_spans) = (Map::default(), Vec::new());
    let (mut removed, mut affected) = (Set::default(), Vec::new());
    for error in reported.iter().filter(|it| it.severity == Severity::Error) {
        let span = error.get_primary_span()?;
        let outline = outlines.entry(Arc::as_ptr(&span.file));
        let extensions = match outline
            .or_insert_with(|| Outline::new(&span.file))
            .find_subject(span.range.start)?
        {
            Subject::Extension(name) => Set::from_iter([name.clone()]),
            Subject::Definition(name) => {
                let names = collect_dependents(name, &dependents);
                let providers = collect_requiring_extensions(registry, &names)?;
                removed.extend(names.into_iter().map(str::to_owned));
                providers
            }
        };
        affected.push(extensions);
        error_spans.push(span);
    }

    registry.definitions.retain(|definition| !removed.contains(definition.name.as_str()));
    registry.invalid_names.extend(removed);
    for feature in &mut registry.features {
        if error_spans.contains(&&feature.depends.span) {
            feature.depends.value = Gate::always();
        }
        for list in &mut feature.requires {
            list.names.retain(|name| !error_spans.contains(&&name.span));
            if error_spans.contains(&&list.span) {
                list.depends = Gate::always();
            }
        }
    }
    Some(ConfinedErrors(affected))
}

/// `name` and every definition that uses it, transitively.
fn collect_dependents<'a>(name: &'a str, dependents: &Map<&str, Vec<&'a str>>) -> Set<&'a str> {
    let (mut names, mut next) = (Set::from_iter([name]), 0);
    while let Some(&name) = names.get_index(next) {
        names.extend(dependents.get(name).into_iter().flatten());
        next += 1;
    }
    names
}

/// The extensions that require any of `names`; `None` if there are none, or if a version does.
fn collect_requiring_extensions(registry: &Registry, names: &Set<&str>) -> Option<Set<String>> {
    let mut extensions = Set::default();
    for feature in &registry.features {
        let mut required = feature.requires.iter().flat_map(|list| &list.names);
        if required.any(|name| names.contains(name.as_str())) {
            if feature.version.is_some() {
                return None;
            }
            extensions.insert(feature.name.value.clone());
        }
    }
    (!extensions.is_empty()).then_some(extensions)
}
