//! Prints a plan as files in memory. No back end imports another; `rust` is what they share.

#[cfg(feature = "crates")]
mod c_header;
mod file;
#[cfg(feature = "crates")]
mod layer;
mod rust;
#[cfg(feature = "crates")]
mod safe;
#[cfg(feature = "cli")]
mod scaffold;
#[cfg(feature = "crates")]
mod stub;
mod sys;

#[cfg(feature = "crates")]
pub use c_header::{
    DEPENDS_COMMENT, emit_c_header, emit_c_headers, is_cpp_keyword, is_include_path,
};
pub use file::{File, FileTree, ManagedDirectory, WritePolicy};
#[cfg(feature = "crates")]
pub use rust::package_files::{STANDARD_LICENSES, list_license_identifiers};
#[cfg(feature = "cli")]
pub use scaffold::{check_extension_name, emit_scaffold};
pub use sys::{emit_declaration, emit_module};

#[cfg(feature = "crates")]
use crate::{config::Layer, diagnostics::Diagnostic, parallel, plan::BindingPlan, plan::RawCrate};

/// The raw crate and the safe crate, each in a directory of its name.
#[cfg(feature = "crates")]
pub fn emit_crates(plan: &BindingPlan) -> Result<FileTree, Diagnostic> {
    let [sys_docs, safe_docs]: [_; 2] = cfg_select! {
        feature = "spec" => rust::specification_docs::render_specification(plan),
        _ => Default::default(),
    };
    let emit_safe =
        || plan.safe.as_ref().map_or_default(|safe| safe::emit_crate(plan, safe, &safe_docs));
    let has_sys_crate = plan.package.sys_crate.is_none();
    let emit_sys = || if has_sys_crate { sys::emit_crate(plan, &sys_docs) } else { Vec::new() };
    let (safe_files, sys_files) = parallel::join(emit_safe, emit_sys);
    let mut tree = FileTree::default();
    for (layer, suffix, mut files) in
        [(Layer::Sys, "-sys", sys_files), (Layer::Safe, "", safe_files)]
    {
        if !files.is_empty() {
            rust::package_files::add_package_files(&mut files, plan.package, layer)?;
        }
        tree.add_directory(&format!("{}{suffix}", plan.package.name), files);
    }
    Ok(tree)
}

/// The loader layer's crate `name`, which intercepts the commands of the raw module `plan`.
#[cfg(feature = "crates")]
pub fn emit_loader_layer(plan: &RawCrate, name: &str, is_tracing: bool) -> FileTree {
    layer::emit_crate(plan, name, is_tracing, sys::emit_module)
}

/// The stub driver's crate `name`, which implements the commands of the raw module `plan`.
#[cfg(feature = "crates")]
pub fn emit_stub_driver(plan: &RawCrate, name: &str) -> FileTree {
    stub::emit_crate(plan, name, sys::emit_module)
}
