//! `opencl-bindgen header`

use clap::Args;

use super::args::{GlobalArgs, InputArgs};
use super::outcome::Outcome;
use super::terminal;
use crate::config::Selection;
use crate::diagnostics::{Diagnostics, Result};
use crate::{emit, input, pipeline};

const AFTER_HELP: &str = "\
To keep header files up to date, add an output with `kind = \"header\"` to the configuration.

Examples:
  opencl-bindgen header cl_acme_tiles --overlay cl_acme_tiles.xml > cl_acme_tiles.h
  opencl-bindgen header cl_nv_create_buffer --overlay builtin:nvidia";

/// Print an extension's C header
#[derive(Args)]
#[command(after_help = AFTER_HELP)]
pub struct HeaderArgs {
    /// The name of the extension
    extension: String,
    #[command(flatten)]
    input: InputArgs,
}

impl HeaderArgs {
    pub fn run(self, global: &GlobalArgs, diagnostics: &mut Diagnostics) -> Result<Outcome> {
        let input = global.load_config(self.input)?.input;
        let sources = input::load_sources(&input, &global.create_store()?)?;
        let extensions = Some(vec![self.extension.as_str().into()]);
        let selection = Selection { extensions, ..Selection::default() };
        let api =
            pipeline::resolve_for_selections(&sources, &[&selection], diagnostics, |_, _| {})?;
        terminal::print_result(emit::emit_c_header(&api, &self.extension)?)?;
        Ok(Outcome::Success)
    }
}
