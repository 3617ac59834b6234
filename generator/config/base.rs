//! The generated crates that an output depends on: a base, or a shared raw crate.

use std::path::{Path, PathBuf};
use std::str::FromStr;

use semver::VersionReq;

use super::options::Base;
use super::paths::{make_dependency_path, make_dependency_path_error};
use super::values::CrateName;
use crate::diagnostics::Diagnostic;

/// The value of `base`: `CRATE`, `CRATE@VERSION`, `CRATE=PATH` or `CRATE@VERSION=PATH`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct BaseCrate {
    pub name: CrateName,
    /// The version requirement.
    pub version: Option<String>,
    path: Option<PathBuf>,
}

impl BaseCrate {
    /// Resolves a relative path against `directory`.
    pub(super) fn relative_to(self, directory: &Path) -> Self {
        Self { path: self.path.map(|path| directory.join(path)), ..self }
    }

    /// Parses the name of a raw crate, whose name and path both end in `-sys`.
    pub fn parse_sys_crate(text: &str) -> Result<Self, String> {
        let error = "expected a crate name, and optionally a path, that end in `-sys`";
        let (name, rest) = text.split_at(text.find(['@', '=']).unwrap_or(text.len()));
        let mut base: Self = [name.strip_suffix("-sys").ok_or(error)?, rest].concat().parse()?;
        if let Some(path) = &mut base.path {
            let stem = path.file_name().and_then(|name| name.to_str()?.strip_suffix("-sys"));
            *path = path.with_file_name(stem.filter(|stem| !stem.is_empty()).ok_or(error)?);
        }
        Ok(base)
    }

    /// If `self` is only the name `name`, adds the `version` and the `directory` of that crate.
    pub(super) fn complete(&mut self, name: &CrateName, version: &str, directory: &Path) {
        if self.name == *name && self.version.is_none() && self.path.is_none() {
            (self.version, self.path) = (Some(version.to_owned()), Some(directory.to_owned()));
        }
    }

    /// Returns the dependency for a manifest in `crate_directory`.
    pub(super) fn to_dependency(&self, crate_directory: &Path) -> Result<Base, Diagnostic> {
        // The raw crate's path appends `-sys`, so the last component must be a name.
        let make_relative = |path: &PathBuf| match make_dependency_path(path, crate_directory)? {
            relative if Path::new(&relative).file_name().is_some() => Ok(relative),
            _ => Err(make_dependency_path_error(path)),
        };
        Ok(Base {
            name: self.name.to_string(),
            version: self.version.clone(),
            path: self.path.as_ref().map(make_relative).transpose()?,
        })
    }
}

impl FromStr for BaseCrate {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        // The `=` in a requirement such as `@=1.2` or `@>=1.2` does not start a path.
        let separator = (text.match_indices('=').map(|(offset, _)| offset))
            .find(|&offset| !text[..offset].ends_with(['@', '<', '>', ',', ' ']));
        let (package, path) = match separator {
            Some(offset) => (&text[..offset], Some(&text[offset + 1..])),
            None => (text, None),
        };
        let (name, version) = package
            .split_once('@')
            .map_or((package, None), |(name, version)| (name, Some(version)));
        if let Some(Err(error)) = version.map(VersionReq::parse) {
            return Err(format!("expected a version requirement after `@`: {error}"));
        }
        if path == Some("") {
            return Err("expected a directory after `=`".to_owned());
        }
        Ok(Self {
            name: name.parse()?,
            version: version.map(str::to_owned),
            path: path.map(PathBuf::from),
        })
    }
}
