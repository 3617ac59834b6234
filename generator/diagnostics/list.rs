//! The diagnostics of a run.

use std::fmt;
use std::ops::Deref;

use super::diagnostic::{Diagnostic, Severity};

/// The errors, warnings and notes of a run, in the order in which they were reported.
#[derive(Clone, Default)]
pub struct Diagnostics(Vec<Diagnostic>);

/// The error variant has all diagnostics so far, of which at least one is an error.
pub type Result<T, E = Diagnostics> = std::result::Result<T, E>;

impl Diagnostics {
    /// The maximum number of diagnostics of each severity.
    pub const LIMIT: usize = 200;

    /// Appends `diagnostic`, unless it is a duplicate or its severity has reached [`Self::LIMIT`].
    pub(crate) fn push(&mut self, diagnostic: Diagnostic) {
        let is_duplicate = |old: &Diagnostic| {
            old.get_primary_span() == diagnostic.get_primary_span()
                && old.message == diagnostic.message
        };
        if self.is_below_limit(diagnostic.severity) && !self.iter().any(is_duplicate) {
            self.0.push(diagnostic);
        }
    }

    /// Whether another diagnostic of `severity` would be kept. Call it before an expensive search.
    pub(crate) fn is_below_limit(&self, severity: Severity) -> bool {
        self.count(severity) < Self::LIMIT
    }

    /// Returns the value of `result`, or appends its error and returns `None`.
    pub(crate) fn check<T>(&mut self, result: Result<T, Diagnostic>) -> Option<T> {
        result.map_err(|error| self.push(error)).ok()
    }

    /// Returns the number of diagnostics that have `severity`.
    pub(crate) fn count(&self, severity: Severity) -> usize {
        self.0.iter().filter(|diagnostic| diagnostic.severity == severity).count()
    }

    /// Whether any diagnostic is an error.
    pub fn has_errors(&self) -> bool {
        self.count(Severity::Error) > 0
    }

    /// If any diagnostic is an error, moves all of them into the returned error.
    pub(crate) fn stop_on_error(&mut self) -> Result<()> {
        if self.has_errors() { Err(std::mem::take(self)) } else { Ok(()) }
    }

    /// Converts the errors of an optional step to warnings whose messages start with `context`.
    /// Discards the other diagnostics.
    pub(crate) fn into_warnings(self, context: &str) -> Self {
        (self.into_iter().filter(|diagnostic| diagnostic.severity == Severity::Error))
            .map(|error| Diagnostic {
                severity: Severity::Warning,
                message: format!("{context}: {}", error.message),
                ..error
            })
            .collect()
    }

    /// Keeps only the diagnostics for which `keep` returns true.
    pub(crate) fn retain(&mut self, keep: impl FnMut(&Diagnostic) -> bool) {
        self.0.retain(keep);
    }
}

impl Deref for Diagnostics {
    type Target = [Diagnostic];

    fn deref(&self) -> &[Diagnostic] {
        &self.0
    }
}

impl From<Diagnostic> for Diagnostics {
    fn from(diagnostic: Diagnostic) -> Self {
        Self(vec![diagnostic])
    }
}

impl Extend<Diagnostic> for Diagnostics {
    fn extend<I: IntoIterator<Item = Diagnostic>>(&mut self, diagnostics: I) {
        diagnostics.into_iter().for_each(|diagnostic| self.push(diagnostic));
    }
}

impl FromIterator<Diagnostic> for Diagnostics {
    fn from_iter<I: IntoIterator<Item = Diagnostic>>(diagnostics: I) -> Self {
        let mut list = Self::default();
        list.extend(diagnostics);
        list
    }
}

impl IntoIterator for Diagnostics {
    type Item = Diagnostic;
    type IntoIter = std::vec::IntoIter<Diagnostic>;

    fn into_iter(self) -> Self::IntoIter {
        self.0.into_iter()
    }
}

impl fmt::Display for Diagnostics {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.iter().try_for_each(|diagnostic| writeln!(f, "{}\n", diagnostic.render(false)))
    }
}

/// Formats as `Display` does, so that `?` in a build script's `main` shows the diagnostics.
impl fmt::Debug for Diagnostics {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "\n{self}")
    }
}

impl std::error::Error for Diagnostics {}
