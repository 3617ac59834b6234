//! Formats the result of `update` as text, Markdown or JSON.

use serde_json::{Value, json};

use super::signature_pins::SignaturePin;
use super::versions::OutputUpdate;
use super::{Update, changelog};
use crate::diff::{MARKDOWN, Style, TEXT};
use crate::output::Change;

const STUBS_COMMENT: &str =
    "# These items have no annotations. Add them to a file that `annotations` lists.";

impl Update {
    /// `file_summary` lists the directories that changed. The stubs are last, so that the end of the
    /// report is valid TOML.
    pub fn to_text(&self, file_summary: &str) -> String {
        let mut report = self.format_summary(&TEXT) + &self.format_diffs(&TEXT) + "\n";
        report.extend(self.list_edit_notes(&TEXT).into_iter().map(|note| note + "\n"));
        report += file_summary;
        if self.options.is_dry_run {
            report += "Dry run: no file was written.\n";
        }
        if !self.annotation_stubs.is_empty() {
            report += &format!("\n{STUBS_COMMENT}\n\n{}", self.annotation_stubs);
        }
        report
    }

    /// Returns the description of a pull request. The diffs are last, because they can be long.
    pub fn to_markdown(&self) -> String {
        let mut report: String =
            self.format_summary(&MARKDOWN).lines().map(|line| format!("- {line}\n")).collect();
        report.extend(self.list_edit_notes(&MARKDOWN).iter().map(|note| format!("\n{note}\n")));
        if !self.annotation_stubs.is_empty() {
            // An indented code block has no delimiter that the stubs could contain.
            let stubs = format!("{STUBS_COMMENT}\n\n{}", self.annotation_stubs);
            report += "\n## Annotations to review\n\n";
            report.extend(
                stubs.lines().map(|line| format!("    {line}").trim_end().to_owned() + "\n"),
            );
        }
        report + &self.format_diffs(&MARKDOWN)
    }

    pub fn to_json(&self, file_changes: &[Change]) -> Value {
        let format_output = |output: &OutputUpdate| {
            json!({
                "name": output.name,
                "step": output.diff.bump,
                "old_version": output.package.as_ref().map(|package| &package.version),
                "new_version": output.new_version.as_ref().map(ToString::to_string),
                "changes": output.diff.changes,
                "rust_changes": output.diff.rust_changes,
            })
        };
        let format_pin = |SignaturePin { command, signature }: &SignaturePin| json!({"command": command.as_str(), "file": command.span.file.name, "signature": signature});
        json!({
            "old": self.labels.old,
            "new": self.labels.new,
            "dry_run": self.options.is_dry_run,
            "outputs": Vec::from_iter(self.outputs.iter().map(format_output)),
            "files": Vec::from_iter(file_changes.iter().map(|it| it.path.display().to_string())),
            "pinned_signatures": Vec::from_iter(self.pins.iter().map(format_pin)),
            "annotation_stubs": self.annotation_stubs,
        })
    }

    /// Returns a line such as `opencl: minor, 0.1.0 -> 0.1.1 (0 breaking, ...)` for each output.
    fn format_summary(&self, style: &Style) -> String {
        let format_line = |OutputUpdate { name, diff, package, new_version, .. }: &OutputUpdate| {
            let versions = (package.as_ref().zip(new_version.as_ref()))
                .map_or_default(|(package, new)| format!(", {} -> {new}", package.version));
            let name = (style.format_code)(name);
            format!("{name}: {}{versions} ({})\n", diff.bump, diff.format_counts())
        };
        self.outputs.iter().map(format_line).collect()
    }

    fn format_diffs(&self, style: &Style) -> String {
        let format_diff = |output: &OutputUpdate| {
            format!("\n{}", output.diff.format_report(style, Some(&output.name)))
        };
        self.outputs.iter().map(format_diff).collect()
    }

    /// Returns one sentence for each edit of the configuration, an annotation file or a changelog.
    fn list_edit_notes(&self, style: &Style) -> Vec<String> {
        let format_code = style.format_code;
        let path = format_code(&self.config_path.display().to_string());
        let mut notes = vec![format!("{path}: pinned {}", format_code(&self.labels.new))];
        for SignaturePin { command, signature } in &self.pins {
            notes.push(format!(
                "{}: `{command}` has a new prototype, so its safety annotation is pinned to the \
                 old one with `signature = \"{signature}\"`",
                format_code(&command.span.file.name)
            ));
        }
        if let Some(edit) = &self.facts.edit {
            let (path, count) =
                (format_code(&edit.path.display().to_string()), self.facts.item_count);
            let noun = if count == 1 { "item" } else { "items" };
            notes.push(format!("{path}: saved the specification's facts about {count} new {noun}"));
        }
        for edit in self.edits.iter().filter(|edit| edit.path.ends_with(changelog::FILE_NAME)) {
            notes
                .push(format!("{}: added an entry", format_code(&edit.path.display().to_string())));
        }
        notes
    }
}
