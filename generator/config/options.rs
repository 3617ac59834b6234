//! The options of whole crates, which the `plan` and `emit` stages read.

use std::str::FromStr;
use std::sync::Arc;

use super::customization::{CopiedFile, Customization};
use super::profile::Profile;
use super::values::CrateName;

/// The metadata of the `-sys` crate and the safe crate.
#[derive(Clone, Debug)]
pub struct Package {
    /// The safe crate's name; the raw crate's name appends `-sys`.
    pub name: String,
    /// The version of both crates.
    pub version: String,
    /// Their license, as an SPDX expression.
    pub license: String,
    /// The URL of their repository.
    pub repository: Option<String>,
    /// The highest layer to generate.
    pub layer: Layer,
    /// The crates that extension-only crates depend on.
    pub base: Option<Base>,
    /// The registry, for the crates' documentation: `release v3.1.1`, or a file name.
    pub origin: String,
    /// The command line that reproduces the crates. It contains no absolute path.
    pub command: String,
    /// The options that make the raw crate a replacement for an existing one.
    pub profile: Option<Arc<Profile>>,
    /// The raw crate that the safe crate uses, if the output has none of its own.
    pub sys_crate: Option<Base>,
    /// The user's additions to the raw crate.
    pub sys: Customization<CopiedFile>,
    /// The user's additions to the safe crate.
    pub safe: Customization<CopiedFile>,
}

impl Package {
    pub fn get_customization(&self, layer: Layer) -> &Customization<CopiedFile> {
        if layer == Layer::Sys { &self.sys } else { &self.safe }
    }

    /// Returns the name, without `-sys`, of the raw crate that the safe crate uses.
    pub fn get_sys_stem(&self) -> &str {
        self.sys_crate.as_ref().map_or(&self.name, |shared| &shared.name)
    }
}

impl Default for Package {
    fn default() -> Self {
        Self {
            name: CrateName::default().to_string(),
            version: "0.1.0".to_owned(),
            license: "MIT OR Apache-2.0".to_owned(),
            repository: None,
            layer: Layer::Safe,
            base: None,
            origin: "the OpenCL registry".to_owned(),
            command: "opencl-bindgen generate".to_owned(),
            profile: None,
            sys_crate: None,
            sys: Customization::default(),
            safe: Customization::default(),
        }
    }
}

/// The layers of bindings.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Layer {
    /// The raw crate alone.
    Sys,
    /// The raw crate and the safe one.
    Safe,
}

impl FromStr for Layer {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match text {
            "sys" => Ok(Self::Sys),
            "safe" => Ok(Self::Safe),
            _ => Err("expected `sys` or `safe`"),
        }
    }
}

/// The dependency of extension-only crates on a `-sys` crate and a safe crate.
#[derive(Clone, Debug)]
pub struct Base {
    /// The safe crate's name; the raw crate's name appends `-sys`.
    pub name: String,
    /// The version requirement.
    pub version: Option<String>,
    /// The safe crate's directory, relative to a generated crate's, with `/` as the separator.
    /// The raw crate's directory appends `-sys`.
    pub path: Option<String>,
}
