//! Reports input that is valid but probably incorrect. Each file has one pass.

mod constant_types;
mod dependencies;
mod range_overlaps;
mod ranges;
mod report;
mod specification;
mod suffixes;
mod unused_definitions;
mod value_collisions;
mod values;

use std::mem;

use report::Report;

use crate::config::Layer;
use crate::diagnostics::Diagnostics;
use crate::input::Sources;
use crate::pipeline;

/// Returns all diagnostics of `sources`, ordered by file and position. The passes of this module
/// run only if the input resolves without errors. The crates are planned up to `layer`.
pub fn lint_sources(sources: &Sources, layer: Layer) -> Diagnostics {
    let mut report = Report::new(sources);
    let (mut diagnostics, mut range_annotations) = (Diagnostics::default(), Vec::new());
    let mut annotated_facts = specification::AnnotatedFacts::default();
    let result = pipeline::resolve_sources(sources, &mut diagnostics, |registry, annotations| {
        report.extend(mem::take(&mut registry.style_warnings));
        report.add_accept_entries(mem::take(&mut annotations.accepted));
        annotated_facts = specification::AnnotatedFacts::new(annotations);
        range_annotations = mem::take(&mut annotations.ranges);
    });
    match result {
        Ok(api) => {
            let ranges = ranges::Ranges::new(&api, &range_annotations, &mut report);
            ranges.check_block_membership(&mut report);
            range_overlaps::check_range_overlaps(&api, &ranges, &mut report);
            value_collisions::check_value_collisions(&api, &ranges, &mut report);
            unused_definitions::check_unused_definitions(&api, &mut report);
            constant_types::check_constant_types(&api, &mut report);
            dependencies::check_dependencies(&api, &mut report);
            suffixes::check_suffixes(&api, &mut report);
            specification::check_specification(&api, &annotated_facts, &mut report);
            report.check_unused_accept_entries();
            let result = pipeline::plan_whole_api(&api, layer, &mut diagnostics, |_| ());
            diagnostics.extend(result.err().into_iter().flatten());
        }
        Err(errors) => diagnostics.extend(errors),
    }
    report.extend(diagnostics);
    report.into_sorted_diagnostics()
}
