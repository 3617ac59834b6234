//! `opencl-bindgen loader-layer`

use std::path::PathBuf;

use clap::Args;

use super::args::{GlobalArgs, InputArgs, SelectionArgs};
use super::outcome::Outcome;
use super::write::write_or_check_output;
use crate::config::{CrateName, Output, OutputKind};
use crate::diagnostics::{Diagnostics, Result};

const AFTER_HELP: &str = "\
Build the crate, and set OPENCL_LAYERS to the path of its shared library.
Cargo.toml and src/user.rs are user-owned: they are written only if they are missing.
To regenerate the layer with `generate` and `update`, add an output with `kind = \"loader-layer\"`
to the configuration.

A tracing layer reads OPENCL_TRACE_FILE, OPENCL_TRACE_FILTER and OPENCL_TRACE_SUMMARY.

Examples:
  opencl-bindgen loader-layer --trace
  opencl-bindgen loader-layer --overlay cl_acme_tiles.xml --name acme-layer --out acme-layer";

/// Write a crate that builds into a layer for the ICD loader, to intercept or trace calls
#[derive(Args)]
#[command(after_help = AFTER_HELP, mut_arg("only", |arg| arg.hide(true)))]
pub struct LoaderLayerArgs {
    /// Print each call with its arguments and its status
    #[arg(long)]
    trace: bool,
    /// Write nothing; exit with 1 if the files on disk are not up to date
    #[arg(long)]
    check: bool,
    /// The crate's directory
    #[arg(long, value_name = "DIR", default_value = OutputKind::DEFAULT_LAYER_NAME)]
    out: PathBuf,
    /// The crate's name
    #[arg(long, default_value = OutputKind::DEFAULT_LAYER_NAME)]
    name: CrateName,
    #[command(flatten)]
    input: InputArgs,
    #[command(flatten)]
    selection: SelectionArgs,
}

impl LoaderLayerArgs {
    pub fn run(self, global: &GlobalArgs, diagnostics: &mut Diagnostics) -> Result<Outcome> {
        let kind = OutputKind::LoaderLayer { name: self.name, trace: self.trace };
        let output = Output::new(kind, self.selection.to_selection(), self.out)?;
        write_or_check_output(output, self.input, self.check, global, diagnostics)
    }
}
