//! Writes a loader layer: a runtime from `templates/layer/`, and the functions of each command.

mod functions;
mod tables;
mod trace_commands;
mod trace_types;

use super::file::{File, FileTree};
use super::rust::module_tree::{Job, run_jobs};
use super::rust::standalone::{assemble_crate, make_module_file};
use crate::plan::{RawCrate, Template, include_templates};

const RUNTIME: &[Template] = &include_templates!("layer":
    "lib", "dispatch", "exports", "extensions", "panics", "revisions", "targets",
);
const TRACE_RUNTIME: &[Template] = &include_templates!("layer":
    "trace/mod", "trace/arguments", "trace/call", "trace/command", "trace/settings",
    "trace/summary", "trace/value",
);
const DISABLED_TRACE: &str = include_str!("../../../templates/layer/disabled_trace.rs");

/// The files of the crate `name`, relative to its directory. `emit_sys` renders its `sys` module.
pub fn emit_crate(
    plan: &RawCrate,
    name: &str,
    is_tracing: bool,
    emit_sys: fn(&RawCrate) -> String,
) -> FileTree {
    let api = plan.gates.api;
    let mut jobs: Vec<Job> = vec![
        Box::new(|| make_module_file("sys", emit_sys(plan))),
        Box::new(|| make_module_file("layer", functions::render_layer_trait(plan))),
        Box::new(|| make_module_file("calls", functions::render_calls(plan, is_tracing))),
        Box::new(|| make_module_file("entry", functions::render_entry_points(plan))),
        Box::new(|| make_module_file("next", functions::render_next_getters(plan))),
        Box::new(|| make_module_file("tables", tables::render_tables(plan))),
    ];
    if is_tracing {
        jobs.push(Box::new(|| make_module_file("trace/names", trace_types::render_names(api))));
        jobs.push(Box::new(|| {
            make_module_file("trace/commands", trace_commands::render_commands(api))
        }));
    } else {
        jobs.push(Box::new(|| make_module_file("trace/mod", DISABLED_TRACE)));
    }
    let mut sources = run_jobs(jobs);
    let templates = RUNTIME.iter().chain(if is_tracing { TRACE_RUNTIME } else { &[] });
    sources.extend(templates.map(|template| make_module_file(template.name, template.text)));
    let user_file = File::new("src/user.rs", include_str!("../../../templates/layer/user.rs"));
    assemble_crate(name, include_str!("../../../templates/layer/manifest.toml"), user_file, sources)
}
