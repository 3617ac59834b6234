//! `opencl-bindgen new`

use std::path::PathBuf;

use clap::Args;

use super::outcome::Outcome;
use super::terminal;
use super::write::write_outputs;
use crate::diagnostics::Result;
use crate::emit;
use crate::output::Destination;

const AFTER_HELP: &str = "\
Examples:
  opencl-bindgen new cl_acme_tiles && opencl-bindgen lint && opencl-bindgen generate";

/// Start an extension: write an overlay, its annotations and a configuration to the current directory
#[derive(Args)]
#[command(after_help = AFTER_HELP)]
pub struct NewArgs {
    /// The name of the extension, in the form cl_VENDOR_NAME
    extension: String,
}

impl NewArgs {
    pub fn run(self) -> Result<Outcome> {
        let tree = emit::emit_scaffold(&self.extension)?;
        write_outputs(&[Destination { directory: PathBuf::new(), tree }])?;
        terminal::print_result(
            "next: edit these files, then run `opencl-bindgen lint` and `opencl-bindgen generate`\n",
        )?;
        Ok(Outcome::Success)
    }
}
