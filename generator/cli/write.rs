//! Writes or checks outputs, and prints a summary.

use super::args::{GlobalArgs, InputArgs};
use super::outcome::Outcome;
use super::terminal;
use crate::config::{Config, Output};
use crate::diagnostics::{Code, Diagnostic, Diagnostics, Result};
use crate::emit::WritePolicy;
use crate::output::{self, Change, Destination};
use crate::pipeline;

/// Generates `output` instead of the configured outputs, and writes it or, with `check`, checks it.
pub fn write_or_check_output(
    output: Output,
    input: InputArgs,
    check: bool,
    global: &GlobalArgs,
    diagnostics: &mut Diagnostics,
) -> Result<Outcome> {
    let config = Config { outputs: vec![output], ..global.load_config(input)? };
    let destinations = pipeline::generate(&config, &global.create_store()?, diagnostics)?;
    if check { check_outputs(&destinations, diagnostics) } else { write_outputs(&destinations) }
}

pub fn write_outputs(destinations: &[Destination]) -> Result<Outcome> {
    terminal::print_result(format_summary(destinations, &output::write(destinations)?))?;
    Ok(Outcome::Success)
}

/// Lists the files that are not up to date, and fails the check if there are any.
pub fn check_outputs(
    destinations: &[Destination],
    diagnostics: &mut Diagnostics,
) -> Result<Outcome> {
    let changes = output::check(destinations)?;
    let [first, rest @ ..] = &changes[..] else { return Ok(Outcome::Success) };
    terminal::print_result(changes.iter().map(|change| format!("{change}\n")).collect::<String>())?;
    let suffix = if rest.is_empty() { String::new() } else { format!(" and {} more", rest.len()) };
    let message = format!("the output is stale: `{}`{suffix}", first.path.display());
    let error = Diagnostic::error(Code::StaleOutput, message);
    diagnostics.push(error.help("run the command again without `--check`"));
    Ok(Outcome::CheckFailed)
}

/// Returns one line for each managed directory, and one for each user-owned file that was created.
pub fn format_summary(destinations: &[Destination], changes: &[Change]) -> String {
    let mut summary = String::new();
    for Destination { directory: root, tree } in destinations {
        let changed_paths = || {
            changes
                .iter()
                .filter(|it| !it.is_user_owned)
                .filter_map(|change| change.path.strip_prefix(root).ok())
        };
        for directory in &tree.managed_directories {
            let file_count =
                tree.files.iter().filter(|file| directory.contains(file.path.as_ref())).count();
            let change_count = changed_paths().filter(|path| directory.contains(path)).count();
            let noun = if file_count == 1 { "file" } else { "files" };
            let state = match (file_count, change_count) {
                (0, 0) => continue,
                (0, _) => "removed".to_owned(),
                (_, 0) => format!("{file_count} {noun}, up to date"),
                _ => format!("{file_count} {noun}, {change_count} changed"),
            };
            summary += &format!(
                "{}: {state}\n",
                root.join(&directory.path).components().as_path().display()
            );
        }
        let is_user_owned = |it| matches!(it, WritePolicy::IfMissing | WritePolicy::CreateNew);
        for file in tree.files.iter().filter(|file| is_user_owned(file.policy)) {
            if changed_paths().any(|path| path == &file.path) {
                let path = root.join(&file.path);
                summary += &format!("{}: created for you to edit\n", path.display());
            }
        }
    }
    summary
}
