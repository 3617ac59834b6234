//! Bugs in specific drivers, with their workarounds. `registry/quirks.toml` describes the format.

use serde::Deserialize;

use super::{Map, Version};

/// A bug in some versions of some drivers.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Quirk {
    /// The platforms that have it.
    pub platforms: Vec<AffectedPlatform>,
    /// The bug, in one or two sentences.
    pub reason: String,
    /// The core commands that such a platform is treated as not having.
    #[serde(default)]
    pub disabled_commands: Vec<String>,
    /// The extensions that such a platform is treated as not reporting.
    #[serde(default)]
    pub disabled_extensions: Vec<String>,
    /// For a command, a rule of the runtime to call first.
    #[serde(default)]
    pub preconditions: Map<String, String>,
    /// For a command, a template's method that may handle the call instead.
    #[serde(default)]
    pub redirects: Map<String, String>,
}

/// A range of versions of one driver.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct AffectedPlatform {
    /// Its `CL_PLATFORM_NAME`.
    pub name: String,
    /// The first affected version of the driver.
    pub since: Option<Version>,
    /// The first version that is known not to be affected.
    pub before: Option<Version>,
}
