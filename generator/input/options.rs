//! The description of an input: a registry, overlays and annotations.

use std::fmt;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use super::builtin::{BuiltInOverlay, OVERLAYS};
use super::checksum::Checksum;
use super::release::Release;
use crate::model::Set;

/// The files to read. The default is the pinned release alone.
#[derive(Clone, Debug, Default)]
pub struct Input {
    /// The registry.
    pub registry: Origin,
    /// The checksum that the registry must have.
    pub sha256: Option<Checksum>,
    /// Partial registries that add to it.
    pub overlays: Vec<Overlay>,
    /// Annotation files, in addition to those next to an overlay.
    pub annotations: Vec<PathBuf>,
    /// The sources of the specification.
    pub specification: Option<SpecificationOrigin>,
}

impl Input {
    /// Returns the user's annotation files: those next to an overlay, then `annotations`.
    pub fn list_annotation_files(&self) -> Set<PathBuf> {
        let implicit_files = self.overlays.iter().filter_map(Overlay::find_annotation_file);
        implicit_files.chain(self.annotations.iter().cloned()).collect()
    }

    /// Returns every local file that is read.
    pub fn list_user_files(&self) -> Vec<PathBuf> {
        let registry = match &self.registry {
            Origin::File(path) => Some(path.as_path()),
            Origin::Release(_) => None,
        };
        let xml = registry.into_iter().chain(self.iter_overlay_files());
        xml.map(Path::to_owned).chain(self.list_annotation_files()).collect()
    }

    fn iter_overlay_files(&self) -> impl Iterator<Item = &Path> {
        self.overlays.iter().filter_map(|overlay| match overlay {
            Overlay::File(path) => Some(path.as_path()),
            Overlay::BuiltIn(_) => None,
        })
    }
}

/// The location of a registry.
#[derive(Clone, Debug)]
pub enum Origin {
    /// A release, looked up in a [`Store`](super::Store).
    Release(Release),
    /// A file.
    File(PathBuf),
}

impl Default for Origin {
    fn default() -> Self {
        Self::Release(Release::get_pinned())
    }
}

impl Origin {
    /// Interprets a command-line operand: a file if it exists or ends with `.xml`, else a release.
    #[cfg(feature = "cli")]
    pub fn from_operand(path: &Path) -> Self {
        let is_file = path.exists() && !path.is_dir()
            || path.extension().is_some_and(|extension| extension == "xml");
        let release = path.to_str().and_then(|name| name.parse().ok()).filter(|_| !is_file);
        release.map_or(Self::File(path.to_owned()), Self::Release)
    }
}

impl fmt::Display for Origin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Release(release) => release.fmt(f),
            Self::File(path) => path.display().fmt(f),
        }
    }
}

/// The location of the specification's sources. It parses from `DIR` or `release`.
#[derive(Clone, Debug)]
pub enum SpecificationOrigin {
    /// The registry's release, looked up in a [`Store`](super::Store).
    Release,
    /// The root of a checkout of OpenCL-Docs.
    Checkout(PathBuf),
}

impl SpecificationOrigin {
    /// Resolves a relative path against `directory`.
    pub fn relative_to(self, directory: &Path) -> Self {
        match self {
            Self::Checkout(path) => Self::Checkout(directory.join(path)),
            Self::Release => Self::Release,
        }
    }
}

impl FromStr for SpecificationOrigin {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        match text {
            _ if cfg!(not(feature = "spec")) => {
                Err("opencl-bindgen was built without its Cargo feature `spec`".to_owned())
            }
            "" => Err("expected a directory or `release`".to_owned()),
            "release" => Ok(Self::Release),
            _ => Ok(Self::Checkout(text.into())),
        }
    }
}

/// The location of an overlay. It parses from `FILE` or `builtin:NAME`.
#[derive(Clone, Debug)]
pub enum Overlay {
    /// A file. A `.toml` file with the same stem contains its annotations.
    File(PathBuf),
    /// An overlay that is embedded in the tool.
    BuiltIn(&'static BuiltInOverlay),
}

impl Overlay {
    /// Returns the annotation file next to an overlay file, if it exists.
    pub fn find_annotation_file(&self) -> Option<PathBuf> {
        let Self::File(path) = self else { return None };
        Some(path.with_extension("toml")).filter(|path| path.exists())
    }

    /// Resolves a relative path against `directory`.
    pub fn relative_to(self, directory: &Path) -> Self {
        match self {
            Self::File(path) => Self::File(directory.join(path)),
            built_in => built_in,
        }
    }
}

impl fmt::Display for Overlay {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::File(path) => path.display().fmt(f),
            Self::BuiltIn(overlay) => write!(f, "builtin:{}", overlay.name),
        }
    }
}

impl FromStr for Overlay {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let Some(name) = text.strip_prefix("builtin:") else { return Ok(Self::File(text.into())) };
        OVERLAYS.iter().find(|overlay| overlay.name == name).map(Self::BuiltIn).ok_or_else(|| {
            let names: Vec<_> = OVERLAYS.iter().map(|overlay| overlay.name).collect();
            format!("unknown built-in overlay `{name}`; expected one of: {}", names.join(", "))
        })
    }
}
