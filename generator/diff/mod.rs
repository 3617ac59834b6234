//! Compares two APIs and their binding plans, and classifies each change by its semver bump.
//!
//! Items are matched by name and compared after resolution, so order and notation are ignored.

mod aliases;
mod change;
mod commands;
mod comparer;
mod declarations;
mod definitions;
mod features;
mod gates;
mod items;
mod outputs;
mod pair;
mod report;
mod rust_items;
mod stability;

use change::Change;
pub use change::SemverBump;
use comparer::Comparer;
pub use outputs::compare_outputs;
pub use pair::Pair;
pub use report::{MARKDOWN, Style, TEXT};
use rust_items::RustChange;
use serde::Serialize;

use crate::config::Layer;
use crate::diagnostics::Diagnostics;
use crate::model::Api;
use crate::parallel;
use crate::pipeline;
use crate::plan::PublicItem;
use crate::select::select_all_types;

/// The differences between two APIs. It serializes to the output of `--format json`.
#[derive(Clone, Debug, Serialize)]
pub struct Diff {
    /// The label of the old API.
    pub old: String,
    /// The label of the new API.
    pub new: String,
    /// The version bump that the changes require.
    #[serde(rename = "step")]
    pub bump: SemverBump,
    /// The changes to the C API, sorted by kind and name.
    pub changes: Vec<Change>,
    pub rust_changes: Vec<RustChange>,
}

impl Diff {
    /// Compares `apis`. If a side has no binding plan, appends the reason to `diagnostics`.
    pub fn compute(labels: Pair<String>, apis: Pair<&Api>, diagnostics: &mut Diagnostics) -> Self {
        let items = list_rust_items(apis, &[Layer::Safe, Layer::Sys], diagnostics);
        let comparer = Comparer::new(apis, items.as_ref().map(Vec::as_slice));
        let types = apis.map(select_all_types);
        let changes = comparer.compare_c_items(apis, types.as_ref(), &comparer.rust_changes);
        Self::new(labels, changes, comparer.rust_changes)
    }

    fn new(labels: Pair<String>, changes: Vec<Change>, rust_changes: Vec<RustChange>) -> Self {
        let impacts = (changes.iter().map(|change| change.impact))
            .chain(rust_changes.iter().map(|change| change.impact));
        let bump = impacts.map(|impact| impact.get_required_bump()).max();
        let bump = bump.unwrap_or(SemverBump::None);
        Self { old: labels.old, new: labels.new, bump, changes, rust_changes }
    }

    /// Returns the report. `output_name` is part of its title.
    pub fn format_report(&self, style: &Style, output_name: Option<&str>) -> String {
        let lines = style.list_lines(&self.changes, &self.rust_changes);
        let prefix = output_name.map_or_default(|name| (style.format_code)(name) + ": ");
        let summary = match self.bump {
            SemverBump::None => "No changes".to_owned(),
            _ => format!("Changes: {}", report::format_counts(&lines)),
        };
        let (title, sections) = (self.format_title(style), style.format_sections(&lines));
        let marker = style.title_prefix;
        format!("{marker}{prefix}{title}\n{sections}\n{summary}. Semver step: {}.\n", self.bump)
    }

    /// Returns the number of breaking, compatible and experimental changes in the report.
    pub fn format_counts(&self) -> String {
        report::format_counts(&TEXT.list_lines(&self.changes, &self.rust_changes))
    }

    /// Returns the changelog entry for `version` of the crate of `layer`.
    pub fn to_changelog_entry(&self, version: &str, layer: Layer) -> String {
        let (mut changes, mut rust_changes) = (self.changes.clone(), self.rust_changes.clone());
        if layer == Layer::Sys {
            changes.retain(|change| !change.is_safe_layer_only());
            rust_changes.retain(|change| change.layer == layer);
        }
        let sections = MARKDOWN.format_sections(&MARKDOWN.list_lines(&changes, &rust_changes));
        format!("## {version}\n\n{}.\n{sections}", self.format_title(&MARKDOWN))
    }

    fn format_title(&self, style: &Style) -> String {
        let [old, new] = [&self.old, &self.new].map(|label| (style.format_code)(label));
        format!("OpenCL registry {old} to {new}")
    }
}

/// Returns the public items of the first of `layers` that both sides can plan. A planning error becomes
/// a warning, so that a diff can still show the change that causes or fixes it.
fn list_rust_items(
    apis: Pair<&Api>,
    layers: &[Layer],
    diagnostics: &mut Diagnostics,
) -> Pair<Vec<PublicItem>> {
    for &layer in layers {
        let subject = if layer == Layer::Safe { "the safe crates" } else { "the raw crates" };
        let (old, new) = parallel::join(
            || pipeline::list_public_items(apis.old, layer),
            || pipeline::list_public_items(apis.new, layer),
        );
        match (old, new) {
            (Ok(old), Ok(new)) => return Pair { old, new },
            (old, new) => {
                let context = format!("cannot compare {subject}");
                let errors = [old.err(), new.err()].into_iter().flatten();
                diagnostics.extend(errors.flat_map(|errors| errors.into_warnings(&context)));
            }
        }
    }
    Pair { old: Vec::new(), new: Vec::new() }
}
