//! Writes the stub driver: a runtime from `templates/stub/`, and the registry as data for it.

mod commands;
mod functions;
mod layouts;
mod registry;

use super::file::{File, FileTree};
use super::rust::module_tree::run_jobs;
use super::rust::package_files::emit_rustfmt_config;
use super::rust::standalone::{assemble_crate, make_module_file};
use crate::plan::{RawCrate, Template, include_templates};

const RUNTIME: &[Template] = &include_templates!("stub":
    "lib", "args", "block", "builtin_queries", "call", "codes", "command", "defaults", "dispatch",
    "enter", "events", "fallback", "image", "invocation", "layout", "linkage", "lookup", "memory",
    "object", "platform", "query", "schedule", "script", "scripting", "setup", "slots", "stub",
    "support", "svm", "transfer", "value",
);

/// The files of the crate `name`, relative to its directory. `emit_sys` renders its `sys` module.
pub fn emit_crate(plan: &RawCrate, name: &str, emit_sys: fn(&RawCrate) -> String) -> FileTree {
    let api = plan.gates.api;
    let mut sources = run_jobs(vec![
        Box::new(|| make_module_file("sys", emit_sys(plan))),
        Box::new(|| make_module_file("driver", functions::render_driver_trait(plan))),
        Box::new(|| make_module_file("entry", functions::render_entry_points(plan))),
        Box::new(|| make_module_file("exports", functions::render_exports(plan))),
        Box::new(|| make_module_file("commands", commands::render_commands(api))),
        Box::new(|| make_module_file("registry", registry::render_registry(api))),
    ]);
    sources.extend(RUNTIME.iter().map(|it| make_module_file(it.name, it.text)));
    sources.push(emit_rustfmt_config());
    let manifest = include_str!("../../../templates/stub/manifest.toml");
    let user_file = File::new("src/vendor.rs", include_str!("../../../templates/stub/vendor.rs"));
    assemble_crate(name, manifest, user_file, sources)
}
