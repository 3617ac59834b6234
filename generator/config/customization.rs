//! The user's additions to a generated crate: manifest entries, modules and files.

use std::path::{Path, PathBuf};

use semver::VersionReq;
use toml::{Table, Value};

use super::paths::make_dependency_path;
use super::table_reader::{TableReader, make_value_error};
use crate::diagnostics::{Code, Diagnostic, FileRole, Spanned};
use crate::input;
use crate::model::Map;

/// The keys of `[package]` that take a string.
const STRING_KEYS: &[&str] = &[
    "description",
    "documentation",
    "homepage",
    "links",
    "repository",
    "rust-version",
    "workspace",
];

/// The keys of `[package]` that take an array of strings.
const ARRAY_KEYS: &[&str] = &["authors", "categories", "exclude", "include", "keywords"];

/// The dependencies that the generator writes, other than generated crates.
const BUILT_IN_DEPENDENCIES: &[&str] = &["bytemuck", "libloading"];

/// The additions to one crate. `F` is a file: its path, and after [`Self::load`] its contents.
#[derive(Clone, Debug, Default)]
pub struct Customization<F = PathBuf> {
    /// The entries that extend or replace those of `[package]`.
    pub package: Table,
    /// Additional dependencies. After [`Self::load`], each `path` is relative to the crate.
    pub dependencies: Table,
    /// Additional Cargo features, or additional entries of generated ones.
    pub features: Map<String, Vec<String>>,
    /// The names of the user's modules, which are in `src/NAME.rs`.
    pub modules: Vec<Spanned<String>>,
    pub readme: Option<F>,
    /// The files that replace the standard license texts.
    pub license_files: Vec<F>,
}

/// A user's file to copy into a crate.
#[derive(Clone, Debug, Default)]
pub struct CopiedFile {
    pub name: String,
    pub text: String,
}

impl Customization {
    /// Returns `self` with the keys of `table` added. Paths are relative to `config_directory`.
    pub(super) fn read(mut self, table: &mut TableReader, config_directory: &Path) -> Self {
        for (key, value) in table.deserialize_entries::<Value>("package") {
            match validate_package_entry(&key, &value) {
                Ok(()) => merge_entry(&mut self.package, key.value, value),
                Err(error) => table.errors.push(error),
            }
        }
        for (name, value) in table.deserialize_entries::<Value>("dependencies") {
            match parse_dependency(&name, value, config_directory) {
                Ok(dependency) => _ = self.dependencies.insert(name.value, dependency),
                Err(reason) => table.errors.push(make_value_error(&name, reason, &name.span)),
            }
        }
        for (name, enables) in table.deserialize_entries::<Vec<String>>("features") {
            if !is_cargo_name(&name, "-_+") {
                let reason = "a feature name has only letters, digits, `-`, `_` and `+`";
                table.errors.push(make_value_error(&name, reason, &name.span));
            }
            self.features.entry(name.value).or_default().extend(enables);
        }
        for name in table.read_list::<String>("modules").into_iter().flatten() {
            if !crate::c::is_identifier(&name) || syn::parse_str::<syn::Ident>(&name).is_err() {
                let reason = "expected the name of a module, such as `helpers`";
                table.errors.push(make_value_error("modules", reason, &name.span));
            } else if self.modules.iter().all(|module| module.value != name.value) {
                self.modules.push(name);
            }
        }
        if let Some(path) = table.read_value::<PathBuf>("readme") {
            self.readme = Some(config_directory.join(path));
        }
        if let Some(paths) = table.read_list::<PathBuf>("license-files") {
            self.license_files = paths.iter().map(|it| config_directory.join(&it.value)).collect();
        }
        self
    }

    pub(super) fn is_empty(&self) -> bool {
        let Self { package, dependencies, features, modules, readme, license_files } = self;
        package.len() + dependencies.len() + features.len() + modules.len() + license_files.len()
            == 0
            && readme.is_none()
    }

    /// Reads the files, and makes the dependencies' paths relative to `crate_directory`.
    pub(super) fn load(
        &self,
        crate_directory: &Path,
    ) -> Result<Customization<CopiedFile>, Diagnostic> {
        let read_file = |path: &PathBuf| -> Result<_, Diagnostic> {
            let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
            let text = input::read_text(path, FileRole::User)?.text.replace("\r\n", "\n");
            Ok(CopiedFile { name, text })
        };
        let mut dependencies = self.dependencies.clone();
        for (_, dependency) in &mut dependencies {
            if let Some(Value::String(path)) = dependency.get_mut("path") {
                *path = make_dependency_path(Path::new(path), crate_directory)?;
            }
        }
        Ok(Customization {
            package: self.package.clone(),
            dependencies,
            features: self.features.clone(),
            modules: self.modules.clone(),
            readme: self.readme.as_ref().map(read_file).transpose()?,
            license_files: self.license_files.iter().map(read_file).collect::<Result<_, _>>()?,
        })
    }
}

/// Sets `key` in `table`. If both the old value and `value` are tables, merges them recursively.
pub fn merge_entry(table: &mut Table, key: String, value: Value) {
    match (table.get_mut(&key), value) {
        (Some(Value::Table(old)), Value::Table(new)) => {
            new.into_iter().for_each(|(key, value)| merge_entry(old, key, value));
        }
        (_, value) => _ = table.insert(key, value),
    }
}

fn is_cargo_name(name: &str, punctuation: &str) -> bool {
    super::values::is_alphanumeric_or(name, punctuation) && !name.starts_with(['-', '+'])
}

fn is_string_array(value: &Value) -> bool {
    value.as_array().is_some_and(|items| items.iter().all(Value::is_str))
}

fn validate_package_entry(key: &Spanned<String>, value: &Value) -> Result<(), Diagnostic> {
    let (is_valid, expected_type) = match key.as_str() {
        key if STRING_KEYS.contains(&key) => (value.is_str(), "a string"),
        key if ARRAY_KEYS.contains(&key) => (is_string_array(value), "an array of strings"),
        "publish" => (value.is_bool() || is_string_array(value), "a boolean or registry names"),
        "metadata" => (value.is_table(), "a table"),
        "name" | "version" | "license" | "readme" => {
            return Err(make_value_error(key, "it is not valid under `package`", &key.span)
                .help(format!("set `{}` directly in the `[[output]]` table", key.value)));
        }
        _ => {
            let keys = [STRING_KEYS, ARRAY_KEYS, &["metadata", "publish"]].concat();
            return Err(Diagnostic::error(
                Code::UnknownKey,
                format!("unknown key `{}`", key.value),
            )
            .at(&key.span)
            .help(format!("the valid keys are: {}", keys.join(", ")))
            .suggest(key, keys));
        }
    };
    let is_inherited = value.get("workspace") == Some(&Value::Boolean(true));
    (is_valid || is_inherited)
        .ok_or_else(|| make_value_error(key, format!("expected {expected_type}"), &key.span))
}

/// Validates the dependency `name`, and resolves its `path` against `config_directory`.
fn parse_dependency(
    name: &str,
    mut value: Value,
    config_directory: &Path,
) -> Result<Value, String> {
    if !is_cargo_name(name, "-_") {
        return Err("a dependency name has only letters, digits, `-` and `_`".to_owned());
    }
    if BUILT_IN_DEPENDENCIES.contains(&name) {
        return Err("the generator writes this dependency; use `features` to extend it".to_owned());
    }
    let has_source =
        ["version", "path", "git", "workspace"].iter().any(|it| value.get(it).is_some());
    if !value.is_str() && !has_source {
        return Err("expected a version, or a table with `version`, `path` or `git`".to_owned());
    }
    if let Some(version) = if value.is_str() { Some(&value) } else { value.get("version") } {
        VersionReq::parse(version.as_str().unwrap_or_default())
            .map_err(|error| format!("expected a version requirement: {error}"))?;
    }
    if let Some(path) = value.get_mut("path") {
        let text = path.as_str().ok_or("expected a string for `path`")?.replace('\\', "/");
        *path = config_directory.join(text).to_string_lossy().into_owned().into();
    }
    Ok(value)
}
