//! `opencl-bindgen lint`

use clap::{Args, ValueEnum};
use serde_json::{Value, json};

use super::args::{GlobalArgs, InputArgs};
use super::outcome::Outcome;
use super::terminal;
use crate::diagnostics::{Diagnostic, Diagnostics, Result, Severity, Span};
use crate::{input, lint};

const AFTER_HELP: &str = "\
With an overlay, warnings about the registry itself are not reported.

Examples:
  opencl-bindgen lint --overlay cl_acme_tiles.xml
  opencl-bindgen lint --registry xml/cl.xml --format json";

/// Check an overlay, or a whole edited registry
#[derive(Args)]
#[command(after_help = AFTER_HELP)]
pub struct LintArgs {
    /// Text on standard error, or JSON on standard output
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    /// Exit with 1 for a warning too
    #[arg(long)]
    deny_warnings: bool,
    #[command(flatten)]
    input: InputArgs,
}

#[derive(Clone, Copy, Default, ValueEnum)]
enum Format {
    #[default]
    Text,
    Json,
}

impl LintArgs {
    pub fn run(self, global: &GlobalArgs) -> Result<Outcome> {
        let config = global.load_config(self.input)?;
        let sources = input::load_sources(&config.input, &global.create_store()?)?;
        let diagnostics = lint::lint_sources(&sources, config.get_highest_layer());
        match self.format {
            Format::Text => {
                terminal::print_diagnostics(&diagnostics);
                terminal::print_result(format_summary(&diagnostics))?;
            }
            Format::Json => terminal::print_result(format!(
                "{:#}\n",
                Value::from_iter(diagnostics.iter().map(to_json))
            ))?,
        }
        let failure_threshold =
            if self.deny_warnings { Severity::Warning } else { Severity::Error };
        let has_failed =
            diagnostics.iter().any(|diagnostic| diagnostic.severity >= failure_threshold);
        Ok(if has_failed { Outcome::CheckFailed } else { Outcome::Success })
    }
}

fn format_summary(diagnostics: &Diagnostics) -> String {
    let format_count = |severity| match diagnostics.count(severity) {
        1 => format!("1 {severity}"),
        Diagnostics::LIMIT => format!("{} or more {severity}s", Diagnostics::LIMIT),
        count => format!("{count} {severity}s"),
    };
    if diagnostics.is_empty() {
        return "no errors or warnings\n".to_owned();
    }
    format!("{}, {}\n", format_count(Severity::Error), format_count(Severity::Warning))
}

fn to_json(diagnostic: &Diagnostic) -> Value {
    let convert_span = |span: &Span| {
        let (line, column) = span.get_line_and_column();
        json!({ "file": span.file.name, "line": line, "column": column })
    };
    let labels = diagnostic.labels.iter().map(|(span, label_text)| {
        let mut label = convert_span(span);
        label["label"] = json!(label_text);
        label
    });
    let mut object = diagnostic.get_primary_span().map_or(json!({}), convert_span);
    object["severity"] = json!(diagnostic.severity.to_string());
    object["code"] = json!(diagnostic.code.as_str());
    object["message"] = json!(diagnostic.message);
    object["help"] = json!(diagnostic.help);
    object["labels"] = labels.collect();
    object
}
