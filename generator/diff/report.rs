//! Formats a diff as text or Markdown.

use std::fmt::Debug;

use super::change::{Change, ChangeKind, Impact};
use super::rust_items::RustChange;
use crate::config::Layer;
use crate::diagnostics::make_printable;
use crate::model::Set;

/// The markup of one output format.
pub struct Style {
    pub title_prefix: &'static str,
    format_heading: fn(&str) -> String,
    bullet: &'static str,
    /// Escapes text that comes from the input.
    pub format_code: fn(&str) -> String,
}

pub const TEXT: Style = Style {
    title_prefix: "",
    format_heading: |heading| format!("{heading}:"),
    bullet: "  ",
    format_code: make_printable,
};

pub const MARKDOWN: Style = Style {
    title_prefix: "## ",
    format_heading: |heading| format!("### {heading}\n"),
    bullet: "- ",
    format_code: format_code_span,
};

/// The sections of a report, in order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Section {
    Breaking,
    Added,
    Compatible,
    ExperimentalBreaking,
    ExperimentalCompatible,
}

impl Section {
    fn from_change(change_kind: ChangeKind, impact: Impact) -> Self {
        match (impact.is_experimental, impact.is_breaking) {
            (false, true) => Self::Breaking,
            (false, false) if change_kind == ChangeKind::Added => Self::Added,
            (false, false) => Self::Compatible,
            (true, true) => Self::ExperimentalBreaking,
            (true, false) => Self::ExperimentalCompatible,
        }
    }

    fn get_heading(self) -> &'static str {
        match self {
            Self::Breaking => "Breaking",
            Self::Added => "Added",
            Self::Compatible => "Compatible",
            Self::ExperimentalBreaking => "Experimental, breaking",
            Self::ExperimentalCompatible => "Experimental, compatible",
        }
    }
}

impl Style {
    /// Returns one line for each change, sorted by section. C items precede Rust items.
    pub(super) fn list_lines(
        &self,
        changes: &[Change],
        rust_changes: &[RustChange],
    ) -> Vec<(Section, String)> {
        let mut lines: Vec<_> = changes.iter().map(|change| self.format_c_change(change)).collect();
        // The names of the raw crate repeat the C names. A breaking change is never hidden behind a
        // compatible one.
        let listed: Set<_> = changes.iter().map(|it| (&it.name, it.impact.is_breaking)).collect();
        let rust_changes = (rust_changes.iter()).filter(|change| {
            change.layer == Layer::Safe
                || ![true, change.impact.is_breaking]
                    .iter()
                    .any(|&it| listed.contains(&(&change.c_name, it)))
        });
        lines.extend(rust_changes.map(|change| self.format_rust_change(change)));
        lines.sort_by_key(|(section, _)| *section);
        lines
    }

    pub(super) fn format_sections(&self, lines: &[(Section, String)]) -> String {
        let mut report = String::new();
        for group in lines.chunk_by(|a, b| a.0 == b.0) {
            report += &format!("\n{}\n", (self.format_heading)(group[0].0.get_heading()));
            report.extend(group.iter().map(|(_, line)| format!("{}{line}\n", self.bullet)));
        }
        report
    }

    /// Returns a line such as `constant X (cl_khr_y): value 1 -> 0`.
    fn format_c_change(&self, change: &Change) -> (Section, String) {
        let subject = self.format_name(&change.name, &change.providers);
        let description = self.describe_change(change.change_kind, &change.old, &change.new);
        let line = format!("{} {subject}: {description}", format_variant(change.item_kind));
        (Section::from_change(change.change_kind, change.impact), line)
    }

    /// Returns a line such as `Rust method Queue::flush (clFlush): removed`.
    fn format_rust_change(&self, change: &RustChange) -> (Section, String) {
        let prefix = if change.layer == Layer::Sys { "sys::" } else { "" };
        let c_name = Some(&change.c_name).filter(|name| !name.is_empty());
        let subject = self.format_name(&format!("{prefix}{}", change.path), c_name);
        let description = self.describe_change(change.change_kind, &change.old, &change.new);
        let line = format!("Rust {} {subject}: {description}", change.item_kind);
        (Section::from_change(change.change_kind, change.impact), line)
    }

    /// Formats `name`, followed by `related_names` in parentheses if there are any.
    fn format_name<'a>(
        &self,
        name: &str,
        related_names: impl IntoIterator<Item = &'a String>,
    ) -> String {
        let name = (self.format_code)(name);
        let related_names: Vec<_> =
            related_names.into_iter().map(|name| (self.format_code)(name)).collect();
        if related_names.is_empty() {
            name
        } else {
            format!("{name} ({})", related_names.join(", "))
        }
    }

    fn describe_change(
        &self,
        change_kind: ChangeKind,
        old: &Option<String>,
        new: &Option<String>,
    ) -> String {
        let property = format_variant(change_kind);
        match (old.as_deref().map(self.format_code), new.as_deref().map(self.format_code)) {
            (Some(old), Some(new)) => format!("{property} {old} -> {new}"),
            (Some(old), None) => format!("{property} removed: {old}"),
            (None, Some(new)) => format!("{property} added: {new}"),
            (None, None) if change_kind == ChangeKind::Wrapper => "wrapper changed".to_owned(),
            (None, None) => property,
        }
    }
}

pub fn format_counts(lines: &[(Section, String)]) -> String {
    let count_lines = |sections: &[Section]| {
        lines.iter().filter(|(section, _)| sections.contains(section)).count()
    };
    format!(
        "{} breaking, {} compatible, {} experimental",
        count_lines(&[Section::Breaking]),
        count_lines(&[Section::Added, Section::Compatible]),
        count_lines(&[Section::ExperimentalBreaking, Section::ExperimentalCompatible]),
    )
}

/// Returns the name of an enum variant in lower case, as JSON has it.
fn format_variant(variant: impl Debug) -> String {
    format!("{variant:?}").to_lowercase()
}

/// Returns a Markdown code span whose delimiter is longer than any run of backticks in `text`.
fn format_code_span(text: &str) -> String {
    let longest_run = text.split(|c| c != '`').map(str::len).max().unwrap_or_default();
    let delimiter = "`".repeat(longest_run + 1);
    let padding = if longest_run > 0 || text.is_empty() { " " } else { "" };
    format!("{delimiter}{padding}{}{padding}{delimiter}", make_printable(text))
}
