//! `opencl-bindgen show`

use clap::Args;

use super::args::{GlobalArgs, InputArgs};
use super::outcome::Outcome;
use super::terminal;
use crate::diagnostics::{Diagnostics, Result};
use crate::{input, inspect, pipeline};

const AFTER_HELP: &str = "\
Examples:
  opencl-bindgen show clCreateBuffer
  opencl-bindgen show cl_khr_fp16
  opencl-bindgen show 1.2
  opencl-bindgen show -38
  opencl-bindgen show 0x102B";

/// Show a name's C declaration and its items in both crates, or the constants with a value
#[derive(Args)]
#[command(after_help = AFTER_HELP)]
pub struct ShowArgs {
    /// A C name, a version, an extension or an integer
    #[arg(allow_hyphen_values = true)]
    name: String,
    #[command(flatten)]
    input: InputArgs,
}

impl ShowArgs {
    pub fn run(self, global: &GlobalArgs, diagnostics: &mut Diagnostics) -> Result<Outcome> {
        let input = global.load_config(self.input)?.input;
        let api =
            pipeline::resolve_quietly(&input::load_sources(&input, &global.create_store()?)?)?;
        terminal::print_result(inspect::describe_subject(&api, &self.name, diagnostics)?)?;
        Ok(Outcome::Success)
    }
}
