//! The tracer's environment variables, and its output.

use std::fs::File;
use std::io::{self, Write};
use std::sync::LazyLock;
use std::{env, fmt};

use super::command::Command;
use super::commands::COMMANDS;

pub static SETTINGS: LazyLock<Settings> = LazyLock::new(read_settings);

pub struct Settings {
    /// `None` for standard error.
    file: Option<File>,
    /// Whether each of `COMMANDS` passes the filter.
    printed_commands: Vec<bool>,
    pub has_summary: bool,
}

impl Settings {
    pub fn is_printed(&self, command: &Command) -> bool {
        self.printed_commands[command.index]
    }

    /// Writes `text` at once, so that threads do not interleave. An error must not affect the program.
    pub fn print_text(&self, text: &str) {
        let _ = match self.file.as_ref() {
            Some(mut file) => file.write_all(text.as_bytes()),
            None => io::stderr().write_all(text.as_bytes()),
        };
    }
}

fn format_note(message: fmt::Arguments) -> String {
    format!("{}: {message}\n", env!("CARGO_PKG_NAME"))
}

/// Prints a line that is not a call to the trace.
pub fn print_note(message: fmt::Arguments) {
    SETTINGS.print_text(&format_note(message));
}

fn print_warning(message: fmt::Arguments) {
    let _ = io::stderr().write_all(format_note(message).as_bytes());
}

fn read_settings() -> Settings {
    let read_variable = |name| env::var_os(name).filter(|value| !value.is_empty());
    let file = read_variable("OPENCL_TRACE_FILE").and_then(|path| {
        let report_error = |error| {
            print_warning(format_args!("cannot open OPENCL_TRACE_FILE={path:?}: {error}"));
        };
        File::options().create(true).append(true).open(&path).map_err(report_error).ok()
    });
    let filter = read_variable("OPENCL_TRACE_FILTER").unwrap_or_default();
    Settings {
        file,
        printed_commands: apply_filter(&filter.to_string_lossy()),
        has_summary: read_variable("OPENCL_TRACE_SUMMARY").is_some_and(|value| value != "0"),
    }
}

/// Applies comma-separated patterns in order. A pattern that starts with `-` excludes its commands.
fn apply_filter(filter: &str) -> Vec<bool> {
    let patterns: Vec<_> = filter.split(',').map(str::trim).filter(|it| !it.is_empty()).collect();
    let starts_with_all = patterns.first().is_none_or(|pattern| pattern.starts_with('-'));
    let mut printed_commands = vec![starts_with_all; COMMANDS.len()];
    for pattern in patterns {
        let mut has_match = false;
        for command in COMMANDS.iter().filter(|it| matches_glob(pattern.trim_prefix('-'), it.name))
        {
            (printed_commands[command.index], has_match) = (!pattern.starts_with('-'), true);
        }
        if !has_match {
            print_warning(format_args!("{pattern:?} in OPENCL_TRACE_FILTER matches no command"));
        }
    }
    printed_commands
}

/// Whether `name` matches `pattern`, in which `*` matches any text.
fn matches_glob(pattern: &str, name: &str) -> bool {
    let mut parts = pattern.split('*');
    let Some(rest) = name.strip_prefix(parts.next().unwrap_or_default()) else { return false };
    let Some(suffix) = parts.next_back() else { return rest.is_empty() };
    let rest = parts.try_fold(rest, |rest, part| Some(rest.split_once(part)?.1));
    rest.is_some_and(|rest| rest.ends_with(suffix))
}
