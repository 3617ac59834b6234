//! Adds an entry to the changelog of each crate whose version changes.

use std::path::Path;

use super::user_file::UserFile;
use super::versions::{OutputUpdate, RequirementUpdate};
use crate::config::Layer;
use crate::diagnostics::Diagnostic;
use crate::output::FileEdit;

pub const FILE_NAME: &str = "CHANGELOG.md";

/// Returns the edits for the crates of `update`, which are in `output_directory`.
pub fn add_entries(
    output_directory: &Path,
    update: &OutputUpdate,
) -> Result<Vec<FileEdit>, Diagnostic> {
    let (Some(package), Some(version)) = (&update.package, &update.new_version) else {
        return Ok(Vec::new());
    };
    let sys_crate = (format!("{}-sys", package.name), Layer::Sys);
    let mut crates = Vec::from_iter(package.sys_crate.is_none().then_some(sys_crate));
    crates.extend((package.layer == Layer::Safe).then(|| (package.name.clone(), Layer::Safe)));
    let edit_changelog = |(name, layer): (String, Layer)| {
        let file = UserFile::read(&output_directory.join(name).join(FILE_NAME))?;
        let mut entry = update.diff.to_changelog_entry(&version.to_string(), layer);
        for RequirementUpdate { name, new, .. } in &update.requirements {
            entry += &format!("\nRequires `{name}` {new}.\n");
        }
        let text = file.get_text().unwrap_or("# Changelog\n");
        Ok(file.replace_text(insert_entry(text, &file.convert_line_endings(&entry))))
    };
    crates.into_iter().map(edit_changelog).collect()
}

/// Inserts `entry` before the first second-level heading other than "Unreleased", or at the end.
fn insert_entry(text: &str, entry: &str) -> String {
    // An interrupted run can have written the entry already.
    if text.contains(entry) {
        return text.to_owned();
    }
    let newline = if entry.ends_with("\r\n") { "\r\n" } else { "\n" };
    let (mut offset, mut is_in_code_block) = (0, false);
    for line in text.split_inclusive('\n') {
        is_in_code_block ^= line.starts_with("```") || line.starts_with("~~~");
        if !is_in_code_block
            && line.starts_with("## ")
            && !line.to_lowercase().contains("unreleased")
        {
            return format!("{}{entry}{newline}{}", &text[..offset], &text[offset..]);
        }
        offset += line.len();
    }
    let terminator = if text.ends_with('\n') { "" } else { newline };
    format!("{text}{terminator}{newline}{entry}")
}
