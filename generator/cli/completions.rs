//! `opencl-bindgen completions`

use clap::{Args, Command};
use clap_complete::Shell;

use super::outcome::Outcome;
use super::terminal;
use crate::diagnostics::Result;

const AFTER_HELP: &str = "\
Examples:
  source <(opencl-bindgen completions bash)
  opencl-bindgen completions fish > ~/.config/fish/completions/opencl-bindgen.fish";

/// Print a shell's completion script
#[derive(Args)]
#[command(after_help = AFTER_HELP)]
pub struct CompletionsArgs {
    /// The shell
    shell: Shell,
}

impl CompletionsArgs {
    pub fn run(self, mut command: Command) -> Result<Outcome> {
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut command, "opencl-bindgen", &mut script);
        // For bash, clap_complete escapes the name's hyphen inconsistently, so no case matches.
        let script = String::from_utf8_lossy_owned(script)
            .replace("opencl__subcmd__bindgen", "opencl__bindgen");
        terminal::print_result(script)?;
        Ok(Outcome::Success)
    }
}
