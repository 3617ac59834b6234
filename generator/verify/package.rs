//! A Cargo package in an output or on disk.

use std::borrow::Cow;
use std::fs;
use std::path::{Path, PathBuf};

use path_clean::PathClean;
use toml::{Table, Value};
use walkdir::WalkDir;

use crate::config::{make_toml_error, resolve_links};
use crate::diagnostics::{Code, Diagnostic, FileRole};
use crate::emit::{File, WritePolicy};
use crate::input;
use crate::output::Destination;

#[derive(Clone)]
pub struct CargoPackage<'a> {
    pub directory: PathBuf,
    pub manifest: Table,
    /// The index of the output that generates it; `None` for a package on disk.
    pub output_index: Option<usize>,
    /// Its generated files, each with its path in the package.
    pub files: Vec<(&'a str, &'a File)>,
}

impl CargoPackage<'_> {
    /// Returns the value of `key` in `[package]`.
    pub fn get_value(&self, key: &str) -> Option<&Value> {
        self.manifest.get("package")?.get(key)
    }

    pub fn get_string(&self, key: &str) -> Option<&str> {
        self.get_value(key)?.as_str()
    }

    pub fn get_name(&self) -> &str {
        self.get_string("name").unwrap_or_default()
    }

    /// Returns the entries of the top-level table `name`.
    pub fn iter_entries(&self, name: &str) -> impl Iterator<Item = (&String, &Value)> {
        self.manifest.get(name).and_then(Value::as_table).into_iter().flatten()
    }

    pub fn get_dependency(&self, name: &str) -> Option<&Value> {
        self.manifest.get("dependencies")?.get(name)
    }

    pub fn has_optional_dependency(&self, name: &str) -> bool {
        self.get_dependency(name).and_then(|it| it.get("optional")) == Some(&Value::Boolean(true))
    }

    /// Whether `name` is a Cargo feature, or an optional dependency that can be an implicit one.
    pub fn has_feature(&self, name: &str) -> bool {
        self.manifest.get("features").is_some_and(|features| features.get(name).is_some())
            || self.has_optional_dependency(name)
    }

    /// Returns the text of each Rust file.
    pub fn read_sources(&self) -> Vec<Cow<'_, str>> {
        if self.output_index.is_some() {
            let sources = self.files.iter().filter(|(path, _)| path.ends_with(".rs"));
            return sources.map(|(_, file)| file.text.as_str().into()).collect();
        }
        (WalkDir::new(self.directory.join("src")).into_iter().flatten())
            .filter(|entry| entry.path().extension().is_some_and(|it| it == "rs"))
            .filter_map(|entry| fs::read_to_string(entry.path()).ok().map(Cow::Owned))
            .collect()
    }
}

/// Returns the strings of `value` if it is an array.
pub fn iter_strings(value: Option<&Value>) -> impl Iterator<Item = &str> {
    value.and_then(Value::as_array).into_iter().flatten().filter_map(Value::as_str)
}

/// Returns the version requirement of a `dependency`, which is a string or a table.
pub fn get_requirement(dependency: &Value) -> Option<&str> {
    dependency.get("version").unwrap_or(dependency).as_str()
}

/// The packages that exist after the outputs are written.
pub struct PackageSet<'a> {
    pub generated: Vec<CargoPackage<'a>>,
    /// The directories of the crates that the outputs no longer contain.
    removed_directories: Vec<PathBuf>,
}

impl<'a> PackageSet<'a> {
    pub fn new(destinations: impl Iterator<Item = &'a Destination>) -> Result<Self, Diagnostic> {
        let (mut generated, mut removed_directories) = (Vec::new(), Vec::new());
        for (index, Destination { directory: root, tree }) in destinations.enumerate() {
            for subdirectory in tree.managed_directories.iter().filter(|it| it.is_recursive) {
                let directory = root.join(&subdirectory.path);
                let prefix = format!("{}/", subdirectory.path);
                let files: Vec<_> = (tree.files.iter())
                    .filter_map(|file| Some((file.path.strip_prefix(&prefix)?, file)))
                    .collect();
                let manifest = (files.iter()).find(|(path, it)| {
                    *path == "Cargo.toml" && it.policy == WritePolicy::Generated
                });
                if let Some((_, file)) = manifest {
                    let manifest = file.text.parse().map_err(|error: toml::de::Error| {
                        let message = format!("`{}` is invalid: {}", file.path, error.message());
                        Diagnostic::error(Code::UnresolvedDependency, message)
                    })?;
                    let output_index = Some(index);
                    generated.push(CargoPackage { directory, manifest, output_index, files });
                } else if files.is_empty() && has_generated_manifest(&directory) {
                    removed_directories.push(resolve_links(&directory));
                }
            }
        }
        Ok(Self { generated, removed_directories })
    }

    /// Returns the package that a manifest in `origin` refers to with `path`, if there is one.
    pub fn find_by_path(
        &self,
        origin: &Path,
        path: &str,
    ) -> Result<Option<Cow<'_, CargoPackage<'a>>>, Diagnostic> {
        let directory = resolve_links(&resolve_links(origin).join(path).clean());
        let is_at_directory = |it: &&CargoPackage| resolve_links(&it.directory) == directory;
        if let Some(package) = self.generated.iter().find(is_at_directory) {
            return Ok(Some(Cow::Borrowed(package)));
        }
        let manifest_path = directory.join("Cargo.toml");
        if self.removed_directories.contains(&directory) || !manifest_path.is_file() {
            return Ok(None);
        }
        let file = input::read_text(&manifest_path, FileRole::User)?;
        let manifest = (file.text.parse())
            .map_err(|it: toml::de::Error| make_toml_error(&file, it.message(), it.span()))?;
        let (output_index, files) = Default::default();
        Ok(Some(Cow::Owned(CargoPackage { directory, manifest, output_index, files })))
    }
}

fn has_generated_manifest(directory: &Path) -> bool {
    fs::read(directory.join("Cargo.toml")).is_ok_and(|bytes| bytes.starts_with(b"# @generated"))
}
