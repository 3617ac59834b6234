//! `opencl-bindgen stub-driver`

use std::path::PathBuf;

use clap::Args;

use super::args::{GlobalArgs, InputArgs, SelectionArgs};
use super::outcome::Outcome;
use super::write::write_or_check_output;
use crate::config::{CrateName, Output, OutputKind};
use crate::diagnostics::{Diagnostics, Result};

const AFTER_HELP: &str = "\
Cargo.toml and src/vendor.rs are user-owned: they are written only if they are missing.
To regenerate the driver with `generate` and `update`, add an output with `kind = \"stub-driver\"`
to the configuration.

Examples:
  opencl-bindgen stub-driver --release sample
  opencl-bindgen stub-driver --overlay cl_acme_tiles.xml --extensions cl_acme_tiles --out driver";

/// Write a crate that builds into an OpenCL driver, for tests
#[derive(Args)]
#[command(after_help = AFTER_HELP, mut_arg("only", |arg| arg.hide(true)))]
pub struct StubDriverArgs {
    /// Write nothing; exit with 1 if the files on disk are not up to date
    #[arg(long)]
    check: bool,
    /// The crate's directory
    #[arg(long, value_name = "DIR", default_value = OutputKind::DEFAULT_STUB_NAME)]
    out: PathBuf,
    /// The crate's name
    #[arg(long, default_value = OutputKind::DEFAULT_STUB_NAME)]
    name: CrateName,
    #[command(flatten)]
    input: InputArgs,
    #[command(flatten)]
    selection: SelectionArgs,
}

impl StubDriverArgs {
    pub fn run(self, global: &GlobalArgs, diagnostics: &mut Diagnostics) -> Result<Outcome> {
        let kind = OutputKind::StubDriver { name: self.name };
        let output = Output::new(kind, self.selection.to_selection(), self.out)?;
        write_or_check_output(output, self.input, self.check, global, diagnostics)
    }
}
