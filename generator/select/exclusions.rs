//! The patterns that start with `!`.

use crate::config::Pattern;
use crate::diagnostics::{Code, Diagnostic, Diagnostics};
use crate::model::{Api, Set, glob_matches};

/// Returns the first of `patterns` that excludes `name`.
pub fn find_exclusion<'a>(patterns: &'a [Pattern], name: &str) -> Option<&'a Pattern> {
    patterns.iter().find(|it| it.is_exclusion() && glob_matches(it.get_glob(), name))
}

/// Whether `patterns` select `name`. If all of them are exclusions, they select every other name.
pub fn is_name_selected(patterns: &[Pattern], name: &str) -> bool {
    let mut inclusions = patterns.iter().filter(|it| !it.is_exclusion()).peekable();
    (inclusions.peek().is_none() || inclusions.any(|it| glob_matches(&it.text, name)))
        && find_exclusion(patterns, name).is_none()
}

/// Reports each of `features` that directly depends on an extension that `patterns` exclude.
pub fn check_extension_dependencies(
    api: &Api,
    features: &Set<&str>,
    patterns: &[Pattern],
    diagnostics: &mut Diagnostics,
) {
    for name in features.iter().filter(|name| find_exclusion(patterns, name).is_none()) {
        let dependencies = api.features[*name].enables.iter();
        for dependency in dependencies.filter(|it| api.features[*it].version.is_none()) {
            diagnostics.extend(make_exclusion_error(patterns, name, dependency));
        }
    }
}

/// Reports each item of `selected` that directly depends on an item that `patterns` exclude.
pub fn check_item_dependencies(
    selected: &Api,
    patterns: &[Pattern],
    diagnostics: &mut Diagnostics,
) {
    if !patterns.iter().any(Pattern::is_exclusion) {
        return;
    }
    // One dependent for each excluded item is enough: a common type has hundreds.
    let mut reported = Set::default();
    for name in selected.iter_names().filter(|name| find_exclusion(patterns, name).is_none()) {
        selected.visit_emitted_dependencies(name, &mut |dependency| {
            if selected.has_item(dependency) && reported.insert(dependency) {
                diagnostics.extend(make_exclusion_error(patterns, name, dependency));
            }
        });
    }
}

fn make_exclusion_error(patterns: &[Pattern], name: &str, dependency: &str) -> Option<Diagnostic> {
    let pattern = find_exclusion(patterns, dependency)?;
    let message = format!("`{name}` requires `{dependency}`, which `{}` excludes", pattern.text);
    let error = pattern.add_position(Diagnostic::error(Code::ConflictingOptions, message));
    Some(error.help(format!("add `!{name}`, or do not exclude `{dependency}`")))
}
