//! `opencl-bindgen list`

use clap::{Args, ValueEnum};

use super::args::{GlobalArgs, InputArgs};
use super::outcome::Outcome;
use super::terminal;
use crate::diagnostics::Result;
use crate::{input, inspect, pipeline};

const AFTER_HELP: &str = "\
Examples:
  opencl-bindgen list versions
  opencl-bindgen list extensions --release v3.0.19 | grep experimental
  opencl-bindgen list releases";

/// List the input's versions or extensions, or the known releases
#[derive(Args)]
#[command(after_help = AFTER_HELP)]
pub struct ListArgs {
    /// What to list
    subject: Subject,
    #[command(flatten)]
    input: InputArgs,
}

#[derive(Clone, ValueEnum)]
enum Subject {
    Versions,
    Extensions,
    Releases,
}

impl ListArgs {
    pub fn run(self, global: &GlobalArgs) -> Result<Outcome> {
        let input = global.load_config(self.input)?.input;
        let load_api =
            || pipeline::resolve_quietly(&input::load_sources(&input, &global.create_store()?)?);
        terminal::print_result(match self.subject {
            Subject::Versions => inspect::list_versions(&load_api()?),
            Subject::Extensions => inspect::list_extensions(&load_api()?),
            Subject::Releases => inspect::list_releases(&input.registry),
        })?;
        Ok(Outcome::Success)
    }
}
