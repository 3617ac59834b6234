//! Names of releases: tags, commits, branches and the sample.

use std::fmt;
use std::str::FromStr;
use std::sync::LazyLock;

use serde::Deserialize;

use super::builtin;
use super::checksum::Checksum;

/// `registry/releases.toml`
#[derive(Deserialize)]
struct Catalog {
    pinned: String,
    releases: Vec<KnownRelease>,
}

static CATALOG: LazyLock<Catalog> =
    LazyLock::new(|| toml::from_str(builtin::RELEASES).expect("releases.toml is valid"));

/// A release whose checksum is embedded.
#[derive(Debug, Deserialize)]
pub struct KnownRelease {
    /// Its tag.
    pub tag: String,
    /// The checksum of its `cl.xml`.
    pub sha256: Checksum,
}

/// A tag, commit or branch of Khronos's repository, or `sample`. It is safe in a path or a URL.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Release(String);

impl Release {
    /// Returns the default release.
    pub fn get_pinned() -> Self {
        Self(CATALOG.pinned.clone())
    }

    /// Returns the releases whose checksums are embedded, oldest first.
    pub fn list_known() -> &'static [KnownRelease] {
        &CATALOG.releases
    }

    /// Returns its checksum, if it is a known release.
    pub fn get_checksum(&self) -> Option<&'static Checksum> {
        Self::list_known().iter().find(|known| known.tag == self.0).map(|known| &known.sha256)
    }

    /// Returns the tags of the known releases, oldest first.
    pub fn iter_known_tags() -> impl Iterator<Item = &'static str> {
        Self::list_known().iter().map(|release| release.tag.as_str())
    }

    /// Whether it is the embedded sample.
    pub fn is_sample(&self) -> bool {
        self.0 == "sample"
    }

    /// Whether its contents can change, so that it must be neither cached nor pinned.
    pub fn is_branch(&self) -> bool {
        let is_commit = self.0.len() == 40 && self.0.bytes().all(|byte| byte.is_ascii_hexdigit());
        !(is_commit
            || self.is_sample()
            || self.parse_version().is_some()
            || self.get_checksum().is_some())
    }

    /// Returns the version in a tag such as `v3.1.1` or `v3.0.3-rc`.
    pub fn parse_version(&self) -> Option<semver::Version> {
        self.0.strip_prefix('v')?.parse().ok()
    }

    /// Returns the path of its `cl.xml`, relative to a mirror, the cache or the download URL.
    pub(super) fn get_registry_path(&self) -> String {
        format!("{self}/xml/cl.xml")
    }
}

impl FromStr for Release {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let is_valid_component = |component: &str| {
            component.starts_with(|first: char| first.is_ascii_alphanumeric())
                && component.chars().all(|c| c.is_ascii_alphanumeric() || "._-".contains(c))
        };
        if text.split('/').all(is_valid_component) {
            Ok(Self(text.to_owned()))
        } else {
            Err(format!(
                "{text:?} is not a tag such as {}, a commit or a branch",
                Self::get_pinned()
            ))
        }
    }
}

impl fmt::Display for Release {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}
