//! `opencl-bindgen generate`

use std::path::PathBuf;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, ValueHint};

use super::args::{GlobalArgs, InputArgs, SelectionArgs};
use super::outcome::Outcome;
use super::write::{check_outputs, write_outputs};
use crate::config::{
    BaseCrate, BindingsOptions, CrateName, Layer, License, Output, OutputKind, Profile, Repository,
};
use crate::diagnostics::{Diagnostics, Result};
use crate::pipeline;

const AFTER_HELP: &str = "\
An input flag replaces the configuration's whole input; a selection or output flag replaces its outputs.

Examples:
  opencl-bindgen generate --release sample --out target/demo
  opencl-bindgen generate --api 1.2 --extensions 'cl_khr_*' --name opencl12
  opencl-bindgen generate --registry cl.xml --only 'clCreateKernel*,CL_KERNEL_*'
  opencl-bindgen generate --overlay cl_acme_tiles.xml --base opencl-bindings@0.1 --name acme-opencl
  opencl-bindgen generate --profile opencl-sys --out patches
  opencl-bindgen generate --spec release
  opencl-bindgen generate --check";

/// Write the raw crate and the safe crate, or every output of the configuration
#[derive(Args)]
#[command(after_help = AFTER_HELP)]
pub struct GenerateArgs {
    /// Write nothing; exit with 1 if the files on disk are not up to date
    #[arg(long)]
    check: bool,
    #[command(flatten)]
    input: InputArgs,
    #[command(flatten)]
    output: OutputArgs,
}

#[derive(Args, Default, PartialEq)]
#[command(next_help_heading = "Output")]
struct OutputArgs {
    /// Generate only the raw crate (sys), or both crates (safe) [default: safe]
    #[arg(long, value_name = "sys|safe", hide_possible_values = true)]
    #[arg(value_parser = PossibleValuesParser::new(["sys", "safe"]).try_map(|name| name.parse::<Layer>()))]
    layer: Option<Layer>,
    /// The safe crate's name; the raw crate's name appends -sys [default: opencl-bindings]
    #[arg(long)]
    name: Option<CrateName>,
    /// The directory to write the crates to [default: generated]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Generate only the selected extensions, and depend on this crate for the other items
    #[arg(long, value_name = "CRATE[@VERSION|=PATH]")]
    base: Option<BaseCrate>,
    /// Generate only the safe crate, on this existing raw crate
    #[arg(long, value_name = "CRATE[@VERSION|=PATH]", value_parser = BaseCrate::parse_sys_crate)]
    sys_crate: Option<BaseCrate>,
    /// The crates' version [default: 0.1.0]
    #[arg(long, value_name = "VERSION")]
    crate_version: Option<semver::Version>,
    /// The crates' license [default: MIT OR Apache-2.0]
    #[arg(long, value_name = "SPDX")]
    license: Option<License>,
    /// The crates' repository
    #[arg(long, value_name = "URL")]
    repository: Option<Repository>,
    /// Generate a replacement for an existing raw crate: `opencl-sys`, or a profile of your own
    #[arg(long, value_name = "NAME|FILE.toml", value_hint = ValueHint::FilePath)]
    profile: Option<String>,
    #[command(flatten)]
    selection: SelectionArgs,
}

impl GenerateArgs {
    pub fn run(self, global: &GlobalArgs, diagnostics: &mut Diagnostics) -> Result<Outcome> {
        let mut config = global.load_config(self.input)?;
        if self.output != OutputArgs::default() {
            config.outputs = vec![self.output.into_output()?];
        }
        let destinations = pipeline::generate(&config, &global.create_store()?, diagnostics)?;
        if self.check {
            check_outputs(&destinations, diagnostics)
        } else {
            write_outputs(&destinations)
        }
    }
}

impl OutputArgs {
    fn into_output(self) -> Result<Output> {
        let profile = self.profile.map(|it| Profile::load(&it, "".as_ref())).transpose()?;
        let kind = OutputKind::Bindings(Box::new(BindingsOptions {
            layer: self.layer,
            name: Profile::select_name(self.name, profile.as_deref()),
            base: self.base,
            version: self.crate_version,
            license: self.license,
            repository: self.repository,
            profile,
            sys_crate: self.sys_crate,
            ..BindingsOptions::default()
        }));
        let directory = self.out.unwrap_or_else(|| kind.get_default_directory().to_owned());
        Ok(Output::new(kind, self.selection.to_selection(), directory)?)
    }
}
