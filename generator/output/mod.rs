//! Writes generated files to disk, or checks that they are up to date.

mod banner;
mod change;
mod compare;
mod destination;
mod errors;
mod file_edit;
mod lock;
mod new_directory;
mod transaction;

use std::fs;
use std::path::Path;

pub use change::{Change, FileState};
pub use destination::Destination;
pub(crate) use file_edit::{ExpectedContents, FileEdit};

use crate::diagnostics::{Diagnostics, Result};

/// Returns every file that differs from `destinations`. Writes nothing.
pub fn check(destinations: &[Destination]) -> Result<Vec<Change>> {
    compare::find_changes(destinations)
}

/// Writes `destinations`, and returns the files that changed. On an error, no file has changed.
pub fn write(destinations: &[Destination]) -> Result<Vec<Change>> {
    write_with_edits(destinations, &[])
}

/// Writes `destinations` and applies `edits` in one transaction.
pub(crate) fn write_with_edits(
    destinations: &[Destination],
    edits: &[FileEdit],
) -> Result<Vec<Change>> {
    let directories: Vec<&Path> =
        destinations.iter().map(|destination| destination.directory.as_path()).collect();
    let edit_directories: Vec<_> = edits.iter().filter_map(FileEdit::find_directory).collect();
    let edit_directories: Vec<&Path> = edit_directories.iter().map(AsRef::as_ref).collect();
    let _locks = lock::lock_directories(&[&directories[..], &edit_directories].concat())?;
    edit_directories.into_iter().for_each(transaction::remove_temp_files);
    directories.iter().copied().for_each(new_directory::remove_drafts);
    let changes = prepare_changes(destinations, edits)?;

    let result = transaction::commit_changes(&changes, &directories);
    let removals = changes.iter().filter(|change| result.is_err() || change.new.is_none());
    for change in removals.filter(|it| directories.iter().any(|root| it.path.starts_with(root))) {
        remove_empty_parents(&change.path, &directories);
    }
    result?;
    Ok(changes)
}

/// Returns the changes that [`write_with_edits`] would make, or its error. Writes nothing.
pub(crate) fn prepare_changes(
    destinations: &[Destination],
    edits: &[FileEdit],
) -> Result<Vec<Change>> {
    let mut changes = compare::find_changes(destinations)?;
    for edit in edits {
        changes.extend(edit.to_change()?);
    }
    Diagnostics::from_iter(changes.iter().filter_map(errors::make_conflict_error))
        .stop_on_error()?;
    Ok(changes)
}

/// Removes the empty ancestors of `path`, up to but excluding one of `roots`.
fn remove_empty_parents(path: &Path, roots: &[&Path]) {
    let mut parents = path.ancestors().skip(1).take_while(|parent| !roots.contains(parent));
    parents.try_for_each(fs::remove_dir).ok();
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::emit::{File, FileTree};

    #[test]
    fn a_path_outside_the_output_directory_is_rejected() {
        for path in ["../b.rs", "a/../../b.rs", "/b.rs", "a\\b.rs", "c:b.rs", "a//b.rs", ""] {
            let root = tempfile::tempdir().unwrap();
            let tree = FileTree { files: vec![File::new(path, "")], ..FileTree::default() };
            let directory = root.path().join("out");
            let errors = write(&[Destination { directory, tree }]).unwrap_err();
            assert!(errors.to_string().contains("not a relative path"), "{errors}");
            let mut entries = walkdir::WalkDir::new(root.path()).into_iter().flatten();
            assert!(entries.all(|entry| entry.file_type().is_dir()));
        }
    }
}
