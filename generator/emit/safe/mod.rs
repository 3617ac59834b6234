//! Writes the safe crate: generated wrappers around a runtime that is copied from templates.

mod accessors;
mod extensions;
mod members;
mod objects;
mod param_docs;
mod quirk_table;
mod safety_docs;
mod value_types;
mod wrapper;

use super::file::File;
use super::rust::code_writer::{CodeWriter, SpecificationDocs, add_specification, render_template};
use super::rust::manifest;
use super::rust::module_tree::{self, Job};
use super::rust::package_files::{DOCS_RS_ATTRIBUTE, declare_user_modules};
use crate::config::Layer;
use crate::plan::safe::{RUNTIME_IMPORTS, SafeFile};
use crate::plan::{BindingPlan, SafeCrate};

/// The lints that OpenCL's signatures, or code that is the same for every selection, would trigger.
const ALLOWED_LINTS: &str =
    "#![allow(deprecated, unused_imports, clippy::too_many_arguments, clippy::type_complexity)]";

/// The files of the safe crate, relative to its directory.
pub fn emit_crate(
    plan: &BindingPlan,
    safe: &SafeCrate,
    specification: &SpecificationDocs,
) -> Vec<File> {
    let mut jobs: Vec<Job> = Vec::new();
    let render = |file: &SafeFile| render_file(safe, file, specification);
    let mut root = CodeWriter::default();
    root.write_lines(&format!(
        "#![doc = include_str!(\"../README.md\")]\n{DOCS_RS_ATTRIBUTE}\n{ALLOWED_LINTS}\n\n"
    ));
    write_prelude(&mut root, safe);
    module_tree::declare_modules(&mut root, "src", &safe.modules, render, &mut jobs);
    let docs = "Extensions. The commands of each are methods of a type that `load` creates for one platform.";
    module_tree::add_directory("src/ext", docs, &safe.extension_modules, render, &mut jobs);
    for template in safe.runtime {
        let path = format!("src/{}.rs", template.name);
        jobs.push(Box::new(|| File::new(path, render_template(template, safe.gates))));
    }
    if let Some(table) = &safe.quirk_table {
        let render = || quirk_table::render_file(safe.gates.api, table);
        jobs.push(Box::new(move || File::new("src/runtime/quirk_table.rs", render())));
    }
    let readme = if safe.base_crate.is_some() {
        root.write_line("pub use self::ext::*;");
        include_str!("../../../templates/safe/extension.md")
    } else {
        include_str!("../../../templates/safe/README.md")
    };
    for module in &safe.extension_modules {
        module_tree::write_named_reexports(&mut root, "ext", module);
    }
    declare_user_modules(&mut root, plan.package, Layer::Safe);
    jobs.push(Box::new(|| File::new("src/lib.rs", root.finish())));
    jobs.push(Box::new(|| manifest::emit_manifest(plan, Layer::Safe, &safe.cargo_features)));
    jobs.push(Box::new(|| manifest::emit_readme(plan, Layer::Safe, readme)));
    module_tree::run_jobs(jobs)
}

/// Imports the names that every generated file uses. All are public, so that an extension-only
/// crate can use them too.
fn write_prelude(out: &mut CodeWriter, safe: &SafeCrate) {
    out.write_line("pub mod ext;");
    match &safe.base_crate {
        Some(base) => out.write_line(format_args!("use {base}::{{ext::*, *}};")),
        None => {
            out.write_lines("pub mod runtime;\n\nuse self::ext::*;\npub use bytemuck::{self, Pod};")
        }
    }
    out.write_line(format_args!("pub use {} as sys;", safe.sys_crate));
    out.write_lines("\nuse core::ffi::*;\nuse core::ptr::{NonNull, null_mut};\n\n");
    out.write_line(format_args!("use runtime::{{{}}};", RUNTIME_IMPORTS.join(", ")));
    out.write_blank_line();
}

fn render_file(safe: &SafeCrate, file: &SafeFile, specification: &SpecificationDocs) -> String {
    let api = safe.gates.api;
    match file {
        SafeFile::Object(object, block) => {
            let docs = format!("`{}`, its commands and its queries.", object.source.name);
            let mut out = CodeWriter::new_child_module(&docs).with_specification(specification);
            objects::write_object(&mut out, object);
            block.iter().for_each(|block| members::write_impl_block(&mut out, api, block));
            out.finish()
        }
        SafeFile::Members(block) => {
            let docs = format!("The commands and queries of [`{}`].", block.target.name);
            let mut out = CodeWriter::new_child_module(&docs).with_specification(specification);
            members::write_impl_block(&mut out, api, block);
            out.finish()
        }
        SafeFile::ValueTypes(kind, types) => {
            value_types::render_file(api, *kind, types, specification)
        }
        SafeFile::Extension(file) => extensions::render_file(api, file, specification),
        SafeFile::Template(template) => {
            let text = render_template(template, safe.gates).replace("@@crate@@", &safe.crate_name);
            add_specification(text, specification)
        }
    }
}
