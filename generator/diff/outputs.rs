//! The changes to each output of a configuration.

use super::change::{Change, ChangeKind, Impact, ItemKind, SemverBump};
use super::comparer::Comparer;
use super::pair::Pair;
use super::{Diff, list_rust_items};
use crate::config::{Config, Layer, Output, Selection};
use crate::diagnostics::{Diagnostics, Result};
use crate::input::Sources;
use crate::model::Api;
use crate::{parallel, pipeline};

/// Returns one diff for each output of `config`. If the old side of an output cannot be planned,
/// appends a warning to `diagnostics`, and assumes a major bump.
pub fn compare_outputs(
    labels: &Pair<String>,
    apis: Pair<&Api>,
    sources: Pair<&Sources>,
    config: &Config,
    diagnostics: &mut Diagnostics,
) -> Result<Vec<Diff>> {
    let raw_items = list_rust_items(apis, &[Layer::Sys], &mut Diagnostics::default());
    let comparer = Comparer::new(apis, raw_items.as_ref().map(Vec::as_slice));
    parallel::try_map(&config.outputs, diagnostics, |output, diagnostics| {
        let plan_side = |api: &Api, sources: &Sources, output: &Output| -> Result<_> {
            let selected =
                pipeline::select_output(api, sources, output, &mut Diagnostics::default())?;
            let items = pipeline::list_output_items(&selected, &config.input, output)?;
            Ok((selected, items))
        };
        let selection = restrict_selection(apis.old, &output.selection);
        let old_output = Output { selection, ..output.clone() };
        let (old, new) = parallel::join(
            || plan_side(apis.old, sources.old, &old_output),
            || plan_side(apis.new, sources.new, output),
        );
        let sides = match (old, new?) {
            (Ok(old), new) => Pair { old, new },
            (Err(errors), _) => {
                let context = format!("cannot compare `{}`", output.get_name());
                diagnostics.extend(errors.into_warnings(&context));
                let diff = Diff::new(labels.clone(), Vec::new(), Vec::new());
                return Ok(Diff { bump: SemverBump::Major, ..diff });
            }
        };
        let selected = sides.as_ref().map(|(selected, _)| selected);
        let rust_changes = comparer.compare_rust_items(sides.as_ref().map(|(_, items)| &items[..]));
        let mut changes =
            comparer.compare_c_items(selected, selected.map(|api| &api.types), &rust_changes);
        changes.retain(|change| affects_output(change, selected, output));
        for change in changes.iter_mut().filter(|_| output.get_layer().is_some()) {
            // The extension's Cargo feature enables one more feature.
            if change.change_kind == ChangeKind::Dependency && change.old.is_none() {
                change.impact = Impact::new(SemverBump::Minor, change.impact.is_experimental);
            }
        }
        Ok(Diff::new(labels.clone(), changes, rust_changes))
    })
}

/// Returns `selection` without the version and the extensions that `api` does not have yet.
fn restrict_selection(api: &Api, selection: &Selection) -> Selection {
    let has_inclusions = selection.has_extension_inclusions();
    let mut selection = selection.clone();
    let newest = api.iter_versions().last().map(|(_, version)| version);
    selection.api = selection.api.min(newest);
    if let Some(patterns) = &mut selection.extensions {
        patterns.retain(|pattern| {
            let glob = wildmatch::WildMatch::new(pattern.get_glob());
            ["all", "none"].contains(&pattern.text.as_str())
                || api.iter_extensions().any(|extension| glob.matches(&extension.name))
        });
        patterns.extend(has_inclusions.then(|| "none".into()));
    }
    // An empty list selects no extension, but exclusions alone restrict the default.
    selection.extensions.take_if(|patterns| patterns.is_empty());
    selection
}

/// Whether `change` concerns a layer that `output` has, and an item that it defines.
fn affects_output(change: &Change, selected: Pair<&Api>, output: &Output) -> bool {
    let is_local = |api: &Api| {
        let name = change.name.as_str();
        let is_inherited = match change.item_kind {
            ItemKind::Version | ItemKind::Extension => {
                api.features.get(name).map(|it| it.inherited)
            }
            ItemKind::Command => api.commands.get(name).map(|it| it.inherited),
            ItemKind::Type => api.types.get(name).map(|it| it.inherited),
            ItemKind::Constant => api.constants.get(name).map(|it| it.inherited),
            ItemKind::Macro => api.macros.get(name).map(|it| it.inherited),
        };
        is_inherited == Some(false)
    };
    // An extension-only crate forwards a Cargo feature for each feature of its base.
    let removes_cargo_feature = output.get_layer().is_some()
        && change.item_kind <= ItemKind::Extension
        && change.change_kind == ChangeKind::Removed;
    (is_local(selected.old) || is_local(selected.new) || removes_cargo_feature)
        && (output.get_layer() == Some(Layer::Safe) || !change.is_safe_layer_only())
}
