//! `opencl-bindgen import`

use std::path::PathBuf;

use clap::Args;

use super::args::{GlobalArgs, InputArgs};
use super::outcome::Outcome;
use super::terminal;
use super::write::write_outputs;
use crate::diagnostics::{Diagnostics, Result};
use crate::import::{self, ImportRequest};
use crate::input::{self, Overlay};
use crate::model::Set;
use crate::output::Destination;

const AFTER_HELP: &str = "\
Examples:
  opencl-bindgen import cl_ext_acme.h --name cl_acme_tiles
  opencl-bindgen import types.h functions.h --name cl_acme_tiles -D ACME_EXPORT=";

/// Convert C headers to an overlay and its annotations, in the current directory
#[derive(Args)]
#[command(after_help = AFTER_HELP)]
pub struct ImportArgs {
    /// The headers to read; the files that they include are not opened
    #[arg(required = true, value_name = "HEADER")]
    headers: Vec<PathBuf>,
    /// The stem of the output files, and the extension for definitions outside any other
    #[arg(long, value_name = "cl_VENDOR_NAME")]
    name: String,
    /// Define a macro before the first header; can be repeated
    #[arg(long, short = 'D', value_name = "NAME[=VALUE]")]
    define: Vec<String>,
    #[command(flatten)]
    input: InputArgs,
}

impl ImportArgs {
    pub fn run(self, global: &GlobalArgs, diagnostics: &mut Diagnostics) -> Result<Outcome> {
        let paths: Set<_> = self.headers.iter().collect();
        let headers =
            paths.iter().map(|path| input::read_header(path)).collect::<Result<_, _>>()?;
        let mut input = global.load_config(self.input)?.input;
        // The configuration can already list the overlay that this command writes.
        let overlay_name = format!("{}.xml", self.name);
        input
            .overlays
            .retain(|it| !matches!(it, Overlay::File(path) if path.ends_with(&overlay_name)));
        let base = import::load_base(&input::load_sources(&input, &global.create_store()?)?)?;
        let request = ImportRequest { headers, extension: self.name, macros: self.define };
        let result = import::import_headers(&request, &base)?;
        write_outputs(&[Destination { directory: PathBuf::new(), tree: result.tree }])?;

        let format_count = |count: usize, noun: &str| {
            format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
        };
        let mut summary = String::new();
        for (name, count) in &result.extensions {
            summary += &format!("{name}: {}\n", format_count(*count, "definition"));
        }
        if result.extensions.is_empty() {
            summary += "no definitions were imported\n";
        }
        if !result.warnings.is_empty() {
            let count = format_count(result.warnings.len(), "warning");
            summary += &format!("{count}; see the comments at the top of {overlay_name}\n");
        }
        diagnostics.extend(result.warnings);
        terminal::print_result(summary)?;
        Ok(Outcome::Success)
    }
}
