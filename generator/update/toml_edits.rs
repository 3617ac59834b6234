//! Edits the user's TOML files, and preserves their comments and formatting.

use std::path::Path;

use toml_edit::{Array, ArrayOfTables, DocumentMut, Item, Key, Table, TableLike, Value};

use super::signature_pins::SignaturePin;
use super::user_file::UserFile;
use super::versions::{OutputUpdate, RequirementUpdate};
use crate::config::make_toml_error;
use crate::diagnostics::Diagnostic;
use crate::output::FileEdit;

/// The keys that select the registry.
pub enum RegistryKeys {
    Release {
        name: String,
        sha256: String,
    },
    /// The path is relative to the configuration.
    File(String),
    Unchanged,
}

/// Sets the registry and the versions of `outputs` in the configuration `file`. `annotation_file`
/// is appended to `annotations`.
pub fn edit_configuration(
    file: &UserFile,
    registry: RegistryKeys,
    outputs: &[OutputUpdate],
    annotation_file: Option<&str>,
) -> Result<FileEdit, Diagnostic> {
    edit_document(file, |document| {
        match registry {
            RegistryKeys::Release { name, sha256 } => {
                rename_key(document, "registry", "release");
                set_string(document.as_table_mut(), "release", name);
                set_string(document.as_table_mut(), "sha256", sha256);
            }
            RegistryKeys::File(path) => {
                rename_key(document, "release", "registry");
                set_string(document.as_table_mut(), "registry", path);
                remove_key(document, "sha256", "registry");
            }
            RegistryKeys::Unchanged => {}
        }
        set_versions(document, outputs);
        if let Some(file) = annotation_file {
            let item = document.entry("annotations").or_insert(toml_edit::value(Array::new()));
            match item.as_array_mut() {
                Some(files) => files.push(file),
                None => {
                    *item =
                        toml_edit::value(Array::from_iter(item.as_str().into_iter().chain([file])))
                }
            }
        }
    })
}

/// Renames a key, and preserves its position and its comments.
fn rename_key(table: &mut Table, old: &str, new: &str) {
    let keys: Vec<String> = table.iter().map(|(key, _)| key.to_owned()).collect();
    for name in keys.iter().skip_while(|name| *name != old) {
        let Some((mut key, item)) = table.remove_entry(name) else { continue };
        if name == old {
            key = Key::new(new).with_leaf_decor(key.leaf_decor().clone());
        }
        table.insert_formatted(&key, item);
    }
}

/// Removes the key `name`, and moves its comments before the key `neighbor`.
fn remove_key(table: &mut Table, name: &str, neighbor: &str) {
    let get_text = |raw: Option<&toml_edit::RawString>| {
        raw.and_then(|raw| raw.as_str()).unwrap_or_default().to_owned()
    };
    let Some((key, item)) = table.remove_entry(name) else { return };
    let suffix = get_text(item.as_value().and_then(|value| value.decor().suffix()));
    let decoration = get_text(key.leaf_decor().prefix()) + "\n" + &suffix;
    let comments = decoration.lines().map(str::trim).filter(|line| !line.is_empty());
    if let Some(mut key) = table.key_mut(neighbor) {
        let mut prefix = get_text(key.leaf_decor().prefix());
        prefix.extend(comments.map(|comment| format!("{comment}\n")));
        key.leaf_decor_mut().set_prefix(prefix);
    }
}

fn set_versions(document: &mut DocumentMut, outputs: &[OutputUpdate]) {
    for (index, output) in outputs.iter().enumerate() {
        let Some(version) = &output.new_version else { continue };
        // A configuration without a table has one default output.
        let tables = document.entry("output").or_insert(Item::None);
        if tables.get(0).is_none() {
            *tables = Item::ArrayOfTables(ArrayOfTables::from_iter([Table::new()]));
        }
        let Some(table) = tables.get_mut(index).and_then(Item::as_table_like_mut) else { continue };
        set_string(table, "version", version.to_string());
        for RequirementUpdate { key, old, new, .. } in &output.requirements {
            if let Some(text) = table.get(key).and_then(Item::as_str) {
                let text = text.replacen(&format!("@{old}"), &format!("@{new}"), 1);
                set_string(table, key, text);
            }
        }
    }
}

/// Writes those `pins` that belong to the annotation file at `path`. Returns `None` if none do.
pub fn set_signatures(path: &Path, pins: &[SignaturePin]) -> Result<Option<FileEdit>, Diagnostic> {
    let name = path.display().to_string();
    let pins: Vec<_> = pins.iter().filter(|pin| pin.command.span.file.name == name).collect();
    let add_signatures = |document: &mut DocumentMut| {
        for SignaturePin { command, signature } in &pins {
            let annotation =
                document.get_mut("command").and_then(|commands| commands.get_mut(command.as_str()));
            if let Some(annotation) = annotation.and_then(Item::as_table_like_mut) {
                set_string(annotation, "signature", signature.clone());
            }
        }
    };
    (!pins.is_empty()).then(|| edit_document(&UserFile::read(path)?, add_signatures)).transpose()
}

/// Sets `key` to `text`, and preserves the comments around it.
fn set_string(table: &mut dyn TableLike, key: &str, text: String) {
    match table.get_mut(key).and_then(Item::as_value_mut) {
        Some(value) if value.as_str() == Some(&text) => {}
        Some(value) => {
            let comments = value.decor().clone();
            *value = Value::from(text);
            *value.decor_mut() = comments;
        }
        None => drop(table.insert(key, toml_edit::value(text))),
    }
}

/// Edits `file`. A missing file is an empty document.
pub fn edit_document(
    file: &UserFile,
    apply_edit: impl FnOnce(&mut DocumentMut),
) -> Result<FileEdit, Diagnostic> {
    let mut document = match &file.source {
        Some(source) => source.text.parse().map_err(|error: toml_edit::TomlError| {
            make_toml_error(source, error.message(), error.span())
        })?,
        None => DocumentMut::new(),
    };
    apply_edit(&mut document);
    Ok(file.replace_text(file.convert_line_endings(&document.to_string())))
}
