//! The groups of flags that subcommands share.

use std::ffi::OsString;
use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use clap::{Args, ValueHint};

use crate::config::{Config, Pattern, Selection};
use crate::diagnostics::Result;
use crate::input::{Input, Mirror, Origin, Overlay, Release, SpecificationOrigin, Store};
use crate::model::Version;

#[derive(Args)]
#[command(next_help_heading = "Global options")]
pub struct GlobalArgs {
    /// Read this configuration [default: opencl-bindgen.toml, if it exists]
    #[arg(long, global = true, value_name = "FILE", conflicts_with = "no_config")]
    config: Option<PathBuf>,
    /// Do not read a configuration
    #[arg(long, global = true)]
    no_config: bool,
    /// A directory or base URL that contains TAG/xml/cl.xml [env: OPENCL_BINDGEN_MIRROR]
    #[arg(long, global = true, value_name = "DIR|URL", value_hint = ValueHint::DirPath)]
    mirror: Option<OsString>,
    /// Do not use the network
    #[arg(long, global = true)]
    offline: bool,
}

impl GlobalArgs {
    /// Returns the configuration file to read, if any.
    pub fn get_config_path(&self) -> Option<&Path> {
        let default = Some(Path::new(Config::FILE_NAME)).filter(|path| path.exists());
        self.config.as_deref().or(default).filter(|_| !self.no_config)
    }

    /// Reads the configuration. If any flag of `input_args` is set, they replace its whole input,
    /// except that `--spec` alone only replaces `spec`.
    pub fn load_config(&self, mut input_args: InputArgs) -> Result<Config> {
        let config = self.get_config_path().map(Config::read).transpose()?.unwrap_or_default();
        let specification = input_args.spec.take();
        let mut input = input_args.into_input().unwrap_or(config.input);
        input.specification = specification.or(input.specification);
        Ok(Config { input, ..config })
    }

    pub fn create_store(&self) -> Result<Store> {
        let store = Store::from_env()?;
        let mirror = self.mirror.clone().map(Mirror::from).or(store.mirror);
        let shows_progress = io::stderr().is_terminal();
        Ok(Store { mirror, offline: self.offline, shows_progress, ..store })
    }
}

#[derive(Args, Default)]
#[command(next_help_heading = "Input")]
pub struct InputArgs {
    /// Read this cl.xml
    #[arg(long, value_name = "FILE", conflicts_with = "release")]
    registry: Option<PathBuf>,
    /// Read a tag, commit or branch of Khronos's OpenCL-Docs, or `sample` [default: the pinned release]
    #[arg(long, value_name = "TAG")]
    release: Option<Release>,
    /// Add a partial registry, and the .toml file with the same stem; can be repeated
    #[arg(long, value_name = "FILE|builtin:NAME", value_hint = ValueHint::FilePath)]
    overlay: Vec<Overlay>,
    /// Add an annotation file; can be repeated
    #[arg(long, value_name = "FILE")]
    annotations: Vec<PathBuf>,
    /// Also read the specification: from a checkout of OpenCL-Docs, or that of the release
    #[arg(long, value_name = "DIR|release", value_hint = ValueHint::DirPath)]
    spec: Option<SpecificationOrigin>,
}

impl InputArgs {
    /// Whether `--registry` or `--release` is set.
    pub fn has_registry(&self) -> bool {
        self.registry.is_some() || self.release.is_some()
    }

    /// Whether `--spec` is set.
    pub fn has_specification(&self) -> bool {
        self.spec.is_some()
    }

    /// Returns the input that the flags describe, or `None` if no flag is set.
    pub fn into_input(self) -> Option<Input> {
        let is_set =
            self.has_registry() || !self.overlay.is_empty() || !self.annotations.is_empty();
        let registry = self.registry.map(Origin::File).or(self.release.map(Origin::Release));
        is_set.then(|| Input {
            registry: registry.unwrap_or_default(),
            sha256: None,
            overlays: self.overlay,
            annotations: self.annotations,
            specification: self.spec,
        })
    }
}

#[derive(Args, Default, PartialEq)]
#[command(next_help_heading = "Selection")]
pub struct SelectionArgs {
    /// The newest OpenCL version to include, such as 1.2 [default: the newest]
    #[arg(long, value_name = "VERSION")]
    api: Option<Version>,
    /// The extensions to include, with their dependencies; !GLOB excludes [default: all]
    #[arg(long, value_name = "all|none|GLOB,...", value_delimiter = ',')]
    extensions: Option<Vec<String>>,
    /// Include only these items of the raw layer, and the types that they use; !GLOB excludes
    #[arg(long, value_name = "GLOB,...", value_delimiter = ',')]
    only: Vec<String>,
}

impl SelectionArgs {
    pub fn to_selection(&self) -> Selection {
        let to_patterns =
            |texts: &[String]| texts.iter().map(|text| Pattern::from(text.trim())).collect();
        Selection {
            api: self.api,
            extensions: self.extensions.as_deref().map(to_patterns),
            only: to_patterns(&self.only),
            ..Selection::default()
        }
    }
}
