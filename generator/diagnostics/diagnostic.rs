//! One error, warning or note.

use std::fmt;

use super::code::Code;
use super::span::Span;
use super::suggestion::find_nearest;

/// The severity of a diagnostic.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Severity {
    /// Information about a successful step.
    Note,
    /// The input is unambiguous, but probably incorrect.
    Warning,
    /// The operation failed.
    Error,
}

impl fmt::Display for Severity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(["note", "warning", "error"][*self as usize])
    }
}

/// One error, warning or note.
#[derive(Clone, Debug)]
pub struct Diagnostic {
    /// The severity.
    pub severity: Severity,
    /// The kind of diagnostic, such as `undefined-name`.
    pub code: Code,
    /// A description of the problem.
    pub message: String,
    /// Positions in the input, each with a label text. The first is the primary position.
    pub(crate) labels: Vec<(Span, String)>,
    /// How to fix the problem.
    pub help: Option<String>,
}

impl Diagnostic {
    /// Creates a diagnostic without a position.
    pub(crate) fn new(severity: Severity, code: Code, message: impl Into<String>) -> Self {
        Self { severity, code, message: message.into(), labels: Vec::new(), help: None }
    }

    /// Creates an error.
    pub(crate) fn error(code: Code, message: impl Into<String>) -> Self {
        Self::new(Severity::Error, code, message)
    }

    /// Creates a warning.
    pub(crate) fn warning(code: Code, message: impl Into<String>) -> Self {
        Self::new(Severity::Warning, code, message)
    }

    /// Creates a note.
    pub(crate) fn note(code: Code, message: impl Into<String>) -> Self {
        Self::new(Severity::Note, code, message)
    }

    /// Adds a position.
    pub(crate) fn at(self, span: &Span) -> Self {
        self.label(span, "")
    }

    /// Adds a position with a label text.
    pub(crate) fn label(mut self, span: &Span, label_text: impl Into<String>) -> Self {
        self.labels.push((span.clone(), label_text.into()));
        self
    }

    /// Sets the help text.
    pub(crate) fn help(mut self, help: impl Into<String>) -> Self {
        self.help = Some(help.into());
        self
    }

    /// Sets the help text to the candidate that is most similar to `name`, if one is similar.
    pub(crate) fn suggest<'a>(
        self,
        name: &str,
        candidates: impl IntoIterator<Item = &'a str>,
    ) -> Self {
        match find_nearest(name, candidates) {
            Some(suggestion) => self.help(format!("did you mean `{suggestion}`?")),
            None => self,
        }
    }

    /// Sets the help text of a syntax error whose line has a non-ASCII space or a zero-width
    /// character, as text that is copied from a web page can.
    pub(crate) fn explain_invisible_character(self) -> Self {
        let is_invisible = |c: &char| {
            !c.is_ascii() && c.is_whitespace() || matches!(c, '\u{200b}' | '\u{2060}' | '\u{feff}')
        };
        let character = self.get_primary_span().and_then(|Span { file, range }| {
            let line_start = file.text[..range.start].rfind('\n').map_or(0, |offset| offset + 1);
            file.text[line_start..].lines().next()?.chars().find(is_invisible)
        });
        match character.map(u32::from) {
            Some(code) => self.help(format!(
                "this line has the invisible character U+{code:04X}; replace it with a space"
            )),
            None => self,
        }
    }

    /// Returns the primary position.
    pub(crate) fn get_primary_span(&self) -> Option<&Span> {
        self.labels.first().map(|(span, _)| span)
    }
}
