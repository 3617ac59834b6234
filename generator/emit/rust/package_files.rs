//! The files of a crate other than its code, manifest and README.

use super::code_writer::CodeWriter;
use crate::config::{Layer, Package};
use crate::diagnostics::{Code, Diagnostic};
use crate::emit::file::{File, WritePolicy};

/// The SPDX identifier, file name and text of each license that the generator has a text for.
pub const STANDARD_LICENSES: [(&str, &str, &str); 2] = [
    ("MIT", "LICENSE-MIT", include_str!("../../../LICENSE-MIT")),
    ("Apache-2.0", "LICENSE-APACHE", include_str!("../../../LICENSE-APACHE")),
];

/// The names that the root of a generated crate uses, other than those of its source files.
const RESERVED_MODULE_NAMES: &[&str] = &["bytemuck", "core", "libloading", "main", "std", "sys"];

/// The crate attribute with which docs.rs shows each item's Cargo feature.
pub const DOCS_RS_ATTRIBUTE: &str = "#![cfg_attr(docsrs, feature(doc_cfg))]";

/// Returns the configuration that makes rustfmt skip the crate, whatever the workspace's style is.
pub fn emit_rustfmt_config() -> File {
    File::new("rustfmt.toml", "disable_all_formatting = true\n").with_policy(WritePolicy::Fallback)
}

/// Declares the user's modules in the crate's `root`, and re-exports their items.
pub fn declare_user_modules(root: &mut CodeWriter, package: &Package, layer: Layer) {
    for name in &package.get_customization(layer).modules {
        root.write_line(format_args!("mod {0};\npub use self::{0}::*;", name.value));
    }
}

/// Adds the license files, `rustfmt.toml` and the initial user modules to the crate's `files`.
pub fn add_package_files(
    files: &mut Vec<File>,
    package: &Package,
    layer: Layer,
) -> Result<(), Diagnostic> {
    // Some file systems ignore case.
    let is_used = |files: &[File], stem: &str| {
        let stem = stem.to_lowercase();
        files.iter().any(|file| {
            let path = file.path.to_lowercase();
            path.strip_prefix(&stem)
                .is_some_and(|it| matches!(it, "" | ".rs") || it.starts_with('/'))
        })
    };
    let customization = package.get_customization(layer);
    files.push(emit_rustfmt_config());
    if customization.license_files.is_empty() {
        files.extend(emit_standard_licenses(package, layer));
    }
    for file in &customization.license_files {
        if is_used(files, &file.name) {
            let message = format!("the crate already has a file with the name `{}`", file.name);
            return Err(Diagnostic::error(Code::NameCollision, message)
                .help("rename the file in `license-files`"));
        }
        files.push(File::new(&file.name, &file.text));
    }
    for name in &customization.modules {
        let stem = format!("src/{}", name.value);
        if RESERVED_MODULE_NAMES.contains(&name.as_str()) || is_used(files, &stem) {
            let message = format!("the generated crate already uses the name `{}`", name.value);
            return Err(Diagnostic::error(Code::NameCollision, message)
                .at(&name.span)
                .help("rename the module"));
        }
        let text = "//! Additions to the generated crate. `opencl-bindgen` never changes this file.\n\
                    \nuse super::*;\n";
        files.push(File::new(stem + ".rs", text).with_policy(WritePolicy::IfMissing));
    }
    Ok(())
}

/// Splits the SPDX `expression` into its license and exception identifiers.
pub fn list_license_identifiers(expression: &str) -> impl Iterator<Item = &str> {
    let words = expression.split([' ', '(', ')', '/', '+']);
    words.filter(|word| !matches!(*word, "" | "OR" | "AND" | "WITH"))
}

fn emit_standard_licenses(package: &Package, layer: Layer) -> impl Iterator<Item = File> {
    let authors = package.get_customization(layer).package.get("authors");
    let authors = authors.and_then(toml::Value::as_array).into_iter().flatten();
    let notices: String =
        authors.filter_map(|it| Some(format!("\nCopyright (c) {}", it.as_str()?))).collect();
    let is_named = |id: &str| list_license_identifiers(&package.license).any(|word| word == id);
    STANDARD_LICENSES.into_iter().filter(move |(id, ..)| is_named(id)).map(
        move |(_, name, text)| {
            // The notice of the templates stays, because the crates contain their code.
            let text = text.replacen("\nCopyright (c) ", &format!("{notices}\nCopyright (c) "), 1);
            File::new(name, text).with_policy(WritePolicy::Fallback)
        },
    )
}
