//! Writes the raw bindings, as a crate or as one module.

mod constants;
mod functions;
mod macros;
mod tables;
mod types;

use super::file::File;
use super::rust::code_writer::{CodeWriter, SpecificationDocs, render_template};
use super::rust::docs;
#[cfg(feature = "crates")]
use super::rust::manifest;
use super::rust::module_tree::{self, Job};
#[cfg(feature = "crates")]
use super::rust::package_files::{DOCS_RS_ATTRIBUTE, declare_user_modules};
#[cfg(feature = "crates")]
use crate::config::Layer;
use crate::model::Api;
#[cfg(feature = "crates")]
use crate::plan::BindingPlan;
use crate::plan::raw::{RawFile, RawFileKind, RawItem};
use crate::plan::{GateResolver, RawCrate};

/// The lints that C's names and types would trigger.
const ALLOWED_LINTS: &str = "allow(
    deprecated,
    non_camel_case_types,
    non_snake_case,
    non_upper_case_globals,
    unused_imports,
    clippy::approx_constant,
    clippy::missing_safety_doc,
    clippy::missing_transmute_annotations,
    clippy::type_complexity,
    clippy::upper_case_acronyms
)";

/// The files of the raw crate, relative to its directory.
#[cfg(feature = "crates")]
pub fn emit_crate(plan: &BindingPlan, specification: &SpecificationDocs) -> Vec<File> {
    let raw = &plan.raw;
    let mut root = CodeWriter::default();
    root.write_lines(&format!(
        "#![doc = include_str!(\"../README.md\")]\n{DOCS_RS_ATTRIBUTE}\n#![no_std]\n#![{ALLOWED_LINTS}]\n\n"
    ));
    let readme = match &raw.base_crate {
        Some(base) => {
            root.write_line(format_args!("pub use {base}::*;"));
            include_str!("../../../templates/sys/extension.md")
        }
        None if plan.package.profile.is_some() => include_str!("../../../templates/sys/profile.md"),
        None => {
            root.write_line("#[cfg(feature = \"load\")]\nextern crate std;");
            include_str!("../../../templates/sys/README.md")
        }
    };
    root.write_lines("\nuse core::ffi::*;\n\n");
    let mut jobs: Vec<Job> = Vec::new();
    let render = |file: &RawFile| render_file(raw.gates, file, specification);
    module_tree::declare_modules(&mut root, "src", &raw.modules, render, &mut jobs);
    declare_user_modules(&mut root, plan.package, Layer::Sys);
    jobs.push(Box::new(|| File::new("src/lib.rs", root.finish())));
    jobs.push(Box::new(|| manifest::emit_manifest(plan, Layer::Sys, &raw.cargo_features)));
    jobs.push(Box::new(|| manifest::emit_readme(plan, Layer::Sys, readme)));
    module_tree::run_jobs(jobs)
}

/// The raw bindings as one file for `include!`.
pub fn emit_module(plan: &RawCrate) -> String {
    let mut out = CodeWriter::default();
    out.write_line(format_args!("#[{ALLOWED_LINTS}]\n#[allow(dead_code)]"));
    out.write_block("mod opencl", |out| {
        out.write_line("use core::ffi::*;");
        module_tree::write_inline_modules(out, &plan.modules, |file| {
            render_file(plan.gates, file, &SpecificationDocs::default())
        });
    });
    out.write_line("#[allow(unused_imports)]\npub use self::opencl::*;");
    out.finish()
}

/// The raw declaration of the C definition `name`, without docs or trait implementations.
pub fn emit_declaration(api: &Api, name: &str) -> Option<String> {
    let mut out = CodeWriter::default();
    match crate::plan::raw::plan_raw_item(api, name)? {
        RawItem::Record(record) => types::write_record(&mut out, api, &record),
        item => write_item(&mut out, GateResolver { api, linkage: None }, &item),
    }
    let text = out.finish();
    let code: Vec<_> = text.lines().filter(|line| !line.trim_start().starts_with("///")).collect();
    Some(code.join("\n"))
}

fn render_file(gates: GateResolver, file: &RawFile, specification: &SpecificationDocs) -> String {
    let (kind, items) = match file {
        RawFile::Template(template) => return render_template(template, gates),
        RawFile::Items(kind, items) => (kind, items),
    };
    let description;
    let mut out = CodeWriter::new_child_module(match kind {
        RawFileKind::Feature(feature) => {
            description = match feature.version {
                Some(version) => format!("The items that OpenCL {version} adds."),
                None => docs::describe_extension(gates.api, feature),
            };
            &description
        }
        RawFileKind::FunctionTypes => {
            "The function-pointer type of each command. No Cargo feature gates them."
        }
        RawFileKind::Shared => {
            "The items that belong to several versions or extensions, or to none."
        }
        RawFileKind::Types => "Type aliases and handles. No Cargo feature gates them.",
        RawFileKind::Structs => {
            "Structs and unions, with their layouts checked at compile time. No Cargo feature gates them."
        }
        RawFileKind::Vectors => "The host types for the vector types of OpenCL C.",
        RawFileKind::Errors => "The names of status codes.",
        RawFileKind::CoreTable => "The table of core functions.",
        RawFileKind::Other(docs) => docs,
    }).with_specification(specification);
    items.iter().for_each(|item| write_item(&mut out, gates, item));
    out.finish()
}

fn write_item(out: &mut CodeWriter, gates: GateResolver, item: &RawItem) {
    let api = gates.api;
    match item {
        RawItem::Template(template) => {
            out.write_lines(&render_template(template, gates));
            out.write_blank_line();
        }
        RawItem::ExtensionName { extension, name, value } => {
            constants::write_extension_name(out, extension, name, value);
        }
        RawItem::Constant(binding, ty) => constants::write_constant(out, api, binding, ty),
        RawItem::ErrorNames(function) => constants::write_error_names(out, function),
        RawItem::Macro(function) => macros::write_macro(out, api, function),
        RawItem::FunctionType(function) => {
            functions::write_function_type(out, api, function, "system", false)
        }
        RawItem::FunctionPointer { function, abi, is_nullable } => {
            functions::write_function_type(out, api, function, abi, *is_nullable)
        }
        RawItem::Reexport { name, target, cfg } => {
            out.write_cfg(cfg);
            out.write_line(format_args!("pub use super::{target} as {name};"));
            out.write_blank_line();
        }
        RawItem::RootModule(name) => {
            out.write_doc("Every item of the crate root.");
            out.write_block(format_args!("pub mod {name}"), |out| {
                out.write_lines("#[doc(no_inline)]\npub use crate::*;");
            });
        }
        RawItem::ExternBlock(cfg, block) => functions::write_extern_block(out, api, cfg, block),
        RawItem::FunctionTable(table) => tables::write_table(out, table),
        RawItem::Alias(binding, target) => types::write_alias(out, api, binding, target),
        RawItem::OpaqueStruct { tag, name } => types::write_opaque_struct(out, tag, name),
        RawItem::Record(record) => {
            types::write_record(out, api, record);
            types::write_record_impls(out, record);
        }
        RawItem::Vector(vector) => types::write_vector(out, vector),
    }
}
