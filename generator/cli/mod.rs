//! The command line. Each subcommand has one file, which parses arguments and prints results.

mod args;
mod completions;
mod diff;
mod generate;
mod header;
mod import;
mod lint;
mod list;
mod loader_layer;
mod new;
mod outcome;
mod show;
mod stub_driver;
mod terminal;
mod update;
mod write;

use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};
use outcome::Outcome;

use crate::diagnostics::{Diagnostics, Result};
use crate::parallel;

const AFTER_HELP: &str = "\
Examples:
  opencl-bindgen generate                                      Write the crates for the pinned release
  opencl-bindgen generate --release sample --out target/demo   Try it without network access
  opencl-bindgen help generate                                 Show a command's flags and examples

Exit status: 0 for success, 1 for a failed check, 2 for any other error.";

/// Generates raw and safe Rust bindings from the Khronos OpenCL registry
#[derive(Parser)]
#[command(version, after_help = AFTER_HELP)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    global: args::GlobalArgs,
}

#[derive(Subcommand)]
enum Command {
    Generate(Box<generate::GenerateArgs>),
    Diff(diff::DiffArgs),
    Update(update::UpdateArgs),
    List(list::ListArgs),
    Show(show::ShowArgs),
    Lint(lint::LintArgs),
    New(new::NewArgs),
    Import(import::ImportArgs),
    Header(header::HeaderArgs),
    StubDriver(stub_driver::StubDriverArgs),
    LoaderLayer(loader_layer::LoaderLayerArgs),
    Completions(completions::CompletionsArgs),
}

/// The entry point of the `opencl-bindgen` executable. It is not part of the public API.
pub fn run_command_line() -> ExitCode {
    // With the main thread in the pool, a parallel job starts without a context switch. If this
    // fails, rayon creates its default pool.
    rayon::ThreadPoolBuilder::new().use_current_thread().build_global().ok();
    parallel::declare_single_run();
    let mut diagnostics = Diagnostics::default();
    let exit_code = match run_subcommand(Cli::parse(), &mut diagnostics) {
        Ok(outcome) => outcome as u8,
        Err(errors) => {
            diagnostics.extend(errors);
            2
        }
    };
    terminal::print_diagnostics(&diagnostics);
    ExitCode::from(exit_code)
}

fn run_subcommand(Cli { command, global }: Cli, diagnostics: &mut Diagnostics) -> Result<Outcome> {
    match command {
        Command::Generate(args) => args.run(&global, diagnostics),
        Command::Diff(args) => args.run(&global, diagnostics),
        Command::Update(args) => args.run(&global, diagnostics),
        Command::List(args) => args.run(&global),
        Command::Show(args) => args.run(&global, diagnostics),
        Command::Lint(args) => args.run(&global),
        Command::New(args) => args.run(),
        Command::Import(args) => args.run(&global, diagnostics),
        Command::Header(args) => args.run(&global, diagnostics),
        Command::StubDriver(args) => args.run(&global, diagnostics),
        Command::LoaderLayer(args) => args.run(&global, diagnostics),
        Command::Completions(args) => args.run(Cli::command()),
    }
}
