//! The only sequence of stages: input, parse, resolve, select, plan, emit, verify.
//!
//! Every subcommand and the build-script API call these functions. They return files in memory;
//! the caller passes them to `output`.

#[cfg(feature = "crates")]
mod outputs;

#[cfg(feature = "crates")]
pub use outputs::*;

use crate::config::{Linkage, Selection, TypeAttributes};
use crate::diagnostics::{Diagnostics, Result, Severity};
use crate::input::Sources;
use crate::model::{Annotations, Api, Registry, Set};
use crate::{emit, parse, plan, resolve, select};

/// Parses and resolves `sources`. `before_resolve` can read or edit the parsed files.
pub fn resolve_sources(
    sources: &Sources,
    diagnostics: &mut Diagnostics,
    before_resolve: impl FnOnce(&mut Registry, &mut Annotations),
) -> Result<Api> {
    let (mut registry, mut annotations) = parse::parse_sources(sources, diagnostics)?;
    before_resolve(&mut registry, &mut annotations);
    resolve::resolve(registry, annotations, diagnostics)
}

/// Like [`resolve_sources`], but an error is a warning if it is confined to extensions that none of
/// `selections` includes. Those extensions are incomplete in the result.
pub fn resolve_for_selections(
    sources: &Sources,
    selections: &[&Selection],
    diagnostics: &mut Diagnostics,
    mut before_resolve: impl FnMut(&mut Registry, &mut Annotations),
) -> Result<Api> {
    /// An error can hide another, which only the next attempt finds.
    const MAX_ATTEMPTS: usize = 8;
    let mut reported = match resolve_sources(sources, diagnostics, &mut before_resolve) {
        Ok(api) => return Ok(api),
        Err(reported) => reported,
    };
    for _ in 0..MAX_ATTEMPTS {
        // `reported` already has the diagnostics of parsing.
        let parsed = parse::parse_sources(sources, &mut Diagnostics::default());
        let Ok((mut registry, mut annotations)) = parsed else { break };
        before_resolve(&mut registry, &mut annotations);
        let Some(confined) = resolve::remove_confined_errors(&mut registry, &reported) else {
            break;
        };
        let (mut latest, previous_count) = (Diagnostics::default(), reported.len());
        match resolve::resolve(registry, annotations, &mut latest) {
            Ok(api) => {
                let Some(selected) = collect_selected_features(&api, selections) else { break };
                diagnostics.extend(confined.downgrade_errors(reported, &selected));
                diagnostics.extend(latest);
                return diagnostics.stop_on_error().map(|()| api);
            }
            Err(errors) => reported.extend(errors),
        }
        if reported.len() == previous_count {
            break;
        }
    }
    Err(reported)
}

/// Returns the versions and extensions that any of `selections` includes; `None` if one is invalid.
fn collect_selected_features(api: &Api, selections: &[&Selection]) -> Option<Set<String>> {
    let mut features = Set::default();
    for &selection in selections {
        // `only` could match an item that an error has removed.
        let selection = Selection { only: Vec::new(), ..selection.clone() };
        let selected = select::select(api, &selection, &mut Diagnostics::default()).ok()?;
        features.extend(selected.features.into_keys());
    }
    Some(features)
}

/// Parses and resolves `sources` for inspection. Discards warnings, notes and built-in descriptions.
pub fn resolve_quietly(sources: &Sources) -> Result<Api> {
    resolve_sources(&sources.without_descriptions(), &mut Diagnostics::default(), |_, _| {})
        .map_err(|mut diagnostics| {
            diagnostics.retain(|diagnostic| diagnostic.severity == Severity::Error);
            diagnostics
        })
}

/// Generates the raw layer as one module, for a build script.
pub fn generate_module(
    api: &Api,
    selection: &Selection,
    linkage: Linkage,
    type_attributes: &TypeAttributes,
    diagnostics: &mut Diagnostics,
) -> Result<String> {
    let selected = select::select(api, selection, diagnostics)?;
    let mut plan = plan_checked_module(&selected, linkage, diagnostics)?;
    plan::raw::add_type_attributes(&mut plan, type_attributes, diagnostics);
    diagnostics.stop_on_error()?;
    Ok(emit::emit_module(&plan))
}

/// Plans the raw layer as one module, unless it would not compile.
fn plan_checked_module<'a>(
    selected: &'a Api,
    linkage: Linkage,
    diagnostics: &mut Diagnostics,
) -> Result<plan::RawCrate<'a>> {
    plan::check_type_collisions(selected, diagnostics);
    diagnostics.stop_on_error()?;
    let plan = plan::plan_raw_module(selected, linkage);
    plan.check_requirements()?;
    Ok(plan)
}
