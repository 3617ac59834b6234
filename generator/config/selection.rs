//! The part of an API to generate, and the linkage of a raw module.

use crate::diagnostics::{Diagnostic, Span};
use crate::model::Version;

/// A name or a glob, from a flag or from a file.
#[derive(Clone, Debug)]
pub struct Pattern {
    /// The name or glob. With a leading `!`, it excludes what it matches.
    pub text: String,
    /// Its position, if it comes from a file.
    pub span: Option<Span>,
}

impl Pattern {
    pub fn is_exclusion(&self) -> bool {
        self.text.starts_with('!')
    }

    /// Returns the name or glob without a leading `!`.
    pub fn get_glob(&self) -> &str {
        self.text.trim_prefix('!')
    }

    /// Adds this pattern's position, if it has one, to `diagnostic`.
    pub fn add_position(&self, diagnostic: Diagnostic) -> Diagnostic {
        self.span.iter().fold(diagnostic, Diagnostic::at)
    }
}

impl From<&str> for Pattern {
    fn from(text: &str) -> Self {
        Self { text: text.to_owned(), span: None }
    }
}

/// The part of an API to generate. The default is all of it.
#[derive(Clone, Debug, Default)]
pub struct Selection {
    /// The newest version to include.
    pub api: Option<Version>,
    /// The extensions, by name or glob; `all` and `none` are patterns too. `None` means all,
    /// or for an extension-only crate those of the overlays.
    pub extensions: Option<Vec<Pattern>>,
    /// If not empty, only these items of the raw layer and the types that they need.
    pub only: Vec<Pattern>,
    /// Whether everything except the selected extensions is inherited from a base.
    pub extension_only: bool,
}

impl Selection {
    /// Whether `extensions` replaces the default selection. Exclusions alone only restrict it.
    pub fn has_extension_inclusions(&self) -> bool {
        let patterns = self.extensions.as_ref();
        patterns.is_some_and(|it| it.is_empty() || !it.iter().all(Pattern::is_exclusion))
    }
}

/// How a raw module calls OpenCL. A crate uses Cargo features for this instead.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Linkage {
    /// `extern` declarations, linked against the system's OpenCL.
    pub link: bool,
    /// Function tables filled at run time. The crate must depend on libloading.
    pub load: bool,
}
