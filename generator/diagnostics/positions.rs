//! Renders a diagnostic with its positions only, so that a build script compiles no renderer.

use super::diagnostic::{Diagnostic, Severity};
use super::text::{make_printable, truncate_text};

impl Diagnostic {
    /// Returns the diagnostic as text. Colors require the Cargo feature `excerpts`.
    pub fn render(&self, _use_color: bool) -> String {
        let level = match self.severity {
            Severity::Note => "note",
            Severity::Warning => "warning",
            Severity::Error => "error",
        };
        let mut lines = vec![format!("{level}[{}]: {}", self.code, self.message)];
        for (span, label_text) in &self.labels {
            let (line, column) = span.get_line_and_column();
            lines.push(format!(" --> {}:{line}:{column} {label_text}", span.file.name));
        }
        lines.extend(self.help.as_ref().map(|help| format!("  = help: {help}")));
        for line in &mut lines {
            *line = make_printable(&truncate_text(line.trim_end()));
        }
        lines.join("\n")
    }
}
