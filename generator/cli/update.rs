//! `opencl-bindgen update`

use std::path::PathBuf;

use clap::Args;

use super::args::GlobalArgs;
use super::diff::Format;
use super::outcome::Outcome;
use super::terminal;
use super::write::format_summary;
use crate::config::Config;
use crate::diagnostics::{Code, Diagnostic, Diagnostics, Result};
use crate::input::{Origin, Release};
use crate::update::{Update, UpdateOptions};

const AFTER_HELP: &str = "\
If any step fails, no file has changed.

Examples:
  opencl-bindgen update
  opencl-bindgen update v3.1.1 --bump
  opencl-bindgen update pull-request/cl.xml --dry-run --format markdown";

/// Move the configuration to another release, and regenerate every output
#[derive(Args)]
#[command(after_help = AFTER_HELP)]
pub struct UpdateArgs {
    /// The release to pin, or a cl.xml [default: the newest vX.Y.Z tag, unless it is older]
    #[arg(value_name = "TAG|COMMIT|FILE")]
    target: Option<PathBuf>,
    /// Increment each output's version by its semver step, and add to its changelogs
    #[arg(long)]
    bump: bool,
    /// Print the report, and change no file of the project
    #[arg(long)]
    dry_run: bool,
    /// Markdown is for a pull request, JSON for scripts
    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,
}

impl UpdateArgs {
    pub fn run(self, global: &GlobalArgs, diagnostics: &mut Diagnostics) -> Result<Outcome> {
        let path = global.get_config_path().ok_or_else(make_no_configuration_error)?;
        let target = self.target.as_deref().map(Origin::from_operand);
        let options = UpdateOptions { bumps_versions: self.bump, is_dry_run: self.dry_run };
        let update = Update::prepare(path, target, options, &global.create_store()?, diagnostics)?;
        let changes = update.apply()?;
        terminal::print_result(match self.format {
            Format::Text => update.to_text(&format_summary(&update.destinations, &changes)),
            Format::Markdown => update.to_markdown(),
            Format::Json => format!("{:#}\n", update.to_json(&changes)),
        })?;
        Ok(Outcome::Success)
    }
}

fn make_no_configuration_error() -> Diagnostic {
    let help = format!(
        "create {} with the release that you use now, as in `release = \"{}\"`, or specify a file \
         with `--config`; `generate --release TAG` needs none",
        Config::FILE_NAME,
        Release::get_pinned(),
    );
    Diagnostic::error(Code::NoConfiguration, "there is no configuration to update").help(help)
}
