//! `opencl-bindgen diff`

use std::path::{Path, PathBuf};
use std::sync::Arc;

use clap::{Args, ValueEnum};

use super::args::{GlobalArgs, InputArgs};
use super::outcome::Outcome;
use super::terminal;
use crate::diagnostics::{Code, Diagnostic, Diagnostics, FileRole, Result, SourceFile};
use crate::diff::{Diff, MARKDOWN, Pair, SemverBump, TEXT};
use crate::input::{self, Input, Origin, Overlay, Sources, Store};
use crate::{parallel, pipeline};

const AFTER_HELP: &str = "\
An overlay is added to a base registry: that of --release or --registry, or else the other operand,
the configuration's registry or the pinned release. --overlay and --annotations apply to both sides.

Examples:
  opencl-bindgen diff v3.0.19 v3.1.1
  opencl-bindgen diff v3.1.1 main --format markdown
  opencl-bindgen diff v3.1.1 drafts/cl.xml --deny-breaking
  opencl-bindgen diff released/cl_acme_tiles.xml cl_acme_tiles.xml";

/// Compare two registries or two overlays, and report what breaks users of the generated crates
#[derive(Args)]
#[command(after_help = AFTER_HELP, mut_arg("spec", |arg| arg.hide(true)))]
pub struct DiffArgs {
    /// The old registry (a file, tag, commit or branch) or the old overlay (a file)
    old: PathBuf,
    /// The new registry or overlay
    new: PathBuf,
    /// Markdown is for a changelog, JSON for scripts
    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,
    /// Exit with 1 if a change outside experimental extensions is breaking
    #[arg(long)]
    deny_breaking: bool,
    #[command(flatten)]
    input: InputArgs,
}

#[derive(Clone, ValueEnum)]
pub enum Format {
    Text,
    Markdown,
    Json,
}

impl DiffArgs {
    pub fn run(self, global: &GlobalArgs, diagnostics: &mut Diagnostics) -> Result<Outcome> {
        let paths = Pair { old: self.old.as_path(), new: self.new.as_path() };
        let store = global.create_store()?;
        let (old, new) =
            parallel::join(|| load_operand(paths.old, &store), || load_operand(paths.new, &store));

        let has_base_flag = self.input.has_registry();
        if self.input.has_specification() {
            let message = "`diff` does not accept `--spec`: a specification belongs to one release";
            return Err(Diagnostic::error(Code::ConflictingOptions, message).into());
        }
        let shared_input = self.input.into_input().unwrap_or_default();
        let base = match [&old, &new] {
            [Operand::Registry(Ok(_)), Operand::Registry(Ok(_))] if has_base_flag => {
                return Err(make_unused_base_error().into());
            }
            _ if has_base_flag => input::load_registry(&shared_input, &store),
            [Operand::Registry(file), _] | [_, Operand::Registry(file)] => file.clone(),
            _ => input::load_registry(&global.load_config(InputArgs::default())?.input, &store),
        };
        let operands = [(paths.old, old), (paths.new, new)];
        let apis = parallel::try_map(&operands, diagnostics, |(path, operand), _| {
            pipeline::resolve_quietly(&match operand {
                Operand::Registry(file) => Sources::from_registry(file.clone(), &shared_input)?,
                Operand::Overlay(file) => {
                    add_overlay(Sources::from_registry(base.clone(), &shared_input)?, path, file)?
                }
            })
        })?;

        let labels = paths.map(|path| path.display().to_string());
        let diff = Diff::compute(labels, Pair { old: &apis[0], new: &apis[1] }, diagnostics);
        terminal::print_result(match self.format {
            Format::Text => diff.format_report(&TEXT, None),
            Format::Markdown => diff.format_report(&MARKDOWN, None),
            Format::Json => {
                serde_json::to_string_pretty(&diff).expect("a diff is serializable") + "\n"
            }
        })?;
        if self.deny_breaking && diff.bump == SemverBump::Major {
            let message = format!("{} has breaking changes from {}", diff.new, diff.old);
            diagnostics.push(Diagnostic::error(Code::BreakingChange, message));
            return Ok(Outcome::CheckFailed);
        }
        Ok(Outcome::Success)
    }
}

/// The contents of `OLD` or `NEW`. Each is read once, because it can be a pipe.
enum Operand {
    /// A registry, or an operand that cannot be read.
    Registry(Result<Arc<SourceFile>, Diagnostic>),
    Overlay(Arc<SourceFile>),
}

fn load_operand(path: &Path, store: &Store) -> Operand {
    let registry = Origin::from_operand(path);
    let is_file = matches!(registry, Origin::File(_));
    match input::load_registry(&Input { registry, ..Input::default() }, store) {
        Ok(file) if is_file && input::is_overlay(&file.text) => {
            Operand::Overlay(SourceFile::new(&file.name, file.text.clone(), FileRole::Overlay))
        }
        result => Operand::Registry(result),
    }
}

/// Adds the overlay `file`, which was read from `path`, and its annotation file to `sources`.
fn add_overlay(mut sources: Sources, path: &Path, file: &Arc<SourceFile>) -> Result<Sources> {
    sources.overlays.push(Arc::clone(file));
    if let Some(path) = Overlay::File(path.to_owned()).find_annotation_file() {
        sources.annotations.push(input::read_text(&path, FileRole::User)?);
    }
    Ok(sources)
}

fn make_unused_base_error() -> Diagnostic {
    let message = "`--release` and `--registry` set the base of an overlay, but no operand is one";
    Diagnostic::error(Code::ConflictingOptions, message)
        .help("remove the flag; an overlay has an `<extension>` and no `<feature>`")
}
