//! Filters and sorts the diagnostics of `lint`.

use crate::diagnostics::{Code, Diagnostic, Diagnostics, FileRole, Name, Severity, Span};
use crate::input::Sources;
use crate::model::{Map, glob_matches};

/// The warnings that an `[accept]` table can suppress.
const SUPPRESSIBLE_CODES: [Code; 9] = [
    Code::ValueCollision,
    Code::OutsideBlock,
    Code::ReservedRange,
    Code::UnusedDefinition,
    Code::UnknownType,
    Code::UntypedConstant,
    Code::UndeclaredDependency,
    Code::InvalidSuffix,
    Code::SpecificationMismatch,
];

pub struct Report<'a> {
    sources: &'a Sources,
    accept_entries: Map<Code, Vec<AcceptEntry>>,
    diagnostics: Diagnostics,
}

/// A name or glob in an `[accept]` table.
struct AcceptEntry {
    pattern: Name,
    is_used: bool,
}

impl<'a> Report<'a> {
    pub fn new(sources: &'a Sources) -> Self {
        Self { sources, accept_entries: Map::default(), diagnostics: Diagnostics::default() }
    }

    /// Adds the `(code, patterns)` pairs of the `[accept]` tables.
    pub fn add_accept_entries(&mut self, entries: Vec<(Name, Vec<Name>)>) {
        for (key, patterns) in entries {
            if let Some(code) = SUPPRESSIBLE_CODES.into_iter().find(|code| code.as_str() == *key) {
                let entries =
                    patterns.into_iter().map(|pattern| AcceptEntry { pattern, is_used: false });
                self.accept_entries.entry(code).or_default().extend(entries);
            } else {
                let valid_keys = SUPPRESSIBLE_CODES.map(Code::as_str);
                let message = format!("`{key}` is not a warning that `[accept]` can suppress");
                let error = Diagnostic::error(Code::InvalidAnnotation, message)
                    .at(&key.span)
                    .help(format!("the valid keys are: {}", valid_keys.join(", ")));
                self.diagnostics.push(error.suggest(&key, valid_keys));
            }
        }
    }

    /// Adds a warning at `name`, unless it is suppressed. `add_details` runs only if it is added.
    pub fn add_warning(
        &mut self,
        code: Code,
        name: &Name,
        message: String,
        add_details: impl FnOnce(Diagnostic) -> Diagnostic,
    ) {
        let mut entries = self.accept_entries.get_mut(&code).into_iter().flatten();
        if let Some(entry) = entries.find(|entry| glob_matches(&entry.pattern, name)) {
            entry.is_used = true;
        } else if self.is_in_scope(&name.span) && self.diagnostics.is_below_limit(Severity::Warning)
        {
            self.diagnostics.push(add_details(Diagnostic::warning(code, message).at(&name.span)));
        }
    }

    /// Adds the diagnostics of a pipeline stage.
    pub fn extend(&mut self, diagnostics: impl IntoIterator<Item = Diagnostic>) {
        for diagnostic in diagnostics {
            if diagnostic.severity == Severity::Error
                || diagnostic.get_primary_span().is_none_or(|span| self.is_in_scope(span))
            {
                self.diagnostics.push(diagnostic);
            }
        }
    }

    /// Adds a warning for each `[accept]` entry in a user's file that suppressed nothing.
    pub fn check_unused_accept_entries(&mut self) {
        for (code, entries) in &self.accept_entries {
            if *code == Code::SpecificationMismatch && self.sources.specification.is_none() {
                continue;
            }
            for AcceptEntry { pattern, is_used } in entries {
                if !is_used && pattern.span.file.role == FileRole::User {
                    let message = format!("`{pattern}` matches no `{code}` warning");
                    let warning = Diagnostic::warning(Code::UnusedAccept, message);
                    self.diagnostics.push(warning.at(&pattern.span).help("remove the entry"));
                }
            }
        }
    }

    pub fn into_sorted_diagnostics(self) -> Diagnostics {
        let Sources { registry, overlays, annotations, .. } = self.sources;
        let get_sort_key = |span: &Span| {
            let mut files = [registry].into_iter().chain(overlays).chain(annotations);
            (files.position(|file| file.name == span.file.name), span.range.start)
        };
        let mut diagnostics: Vec<_> = self.diagnostics.into_iter().collect();
        diagnostics.sort_by_key(|diagnostic| diagnostic.get_primary_span().map(get_sort_key));
        diagnostics.into_iter().collect()
    }

    /// With an overlay, the registry is out of scope: the overlay's author cannot edit it.
    fn is_in_scope(&self, span: &Span) -> bool {
        self.sources.overlays.is_empty() || span.file.role != FileRole::Registry
    }
}
