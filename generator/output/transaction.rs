//! Applies all changes or none.
//!
//! New contents are first written to temporary files, so a full disk or a missing permission is
//! detected before any file changes. Each temporary file is then renamed over its target, so a
//! reader never sees a partially written file.

use std::fs;
use std::io::{self, Write};
use std::mem::DropGuard;
use std::path::Path;

use tempfile::TempPath;

use super::change::{Change, TEMP_FILE_SUFFIX};
use super::errors::{make_concurrent_edit_error, make_io_error};
use super::file_edit::read_if_exists;
use super::new_directory::{self, Draft};
use crate::diagnostics::Diagnostic;
use crate::parallel;

/// Applies `changes`. `roots` are the output directories.
pub fn commit_changes(changes: &[Change], roots: &[&Path]) -> Result<(), Diagnostic> {
    let (directories, changes) = new_directory::split_changes(changes, roots);
    let drafts: Vec<_> =
        parallel::map(&directories, Draft::write).into_iter().collect::<Result<_, _>>()?;
    let prepare_change = |Change { path, new, .. }: &Change| {
        write_temp_file(path, new.as_deref()).map_err(|error| make_io_error("write", path, error))
    };
    let temp_files: Vec<_> = parallel::map(changes.iter().copied(), prepare_change)
        .into_iter()
        .collect::<Result<_, _>>()?;

    let mut applied_changes = DropGuard::new(Vec::new(), |changes| roll_back(&changes));
    for (directory, draft) in directories.iter().zip(drafts) {
        draft.persist(&directory.path)?;
        applied_changes.extend(directory.files.iter().map(|(change, _)| *change));
    }
    for (change, temp_file) in changes.into_iter().zip(temp_files) {
        if change.is_user_owned && !read_if_exists(&change.path).is_ok_and(|old| old == change.old)
        {
            return Err(make_concurrent_edit_error(&change.path));
        }
        persist_or_remove(&change.path, temp_file)
            .map_err(|error| make_io_error("replace or remove", &change.path, error))?;
        applied_changes.push(change);
    }
    applied_changes.clear();
    Ok(())
}

/// Removes the temporary files that a killed run left in `directory`, which must be locked.
pub fn remove_temp_files(directory: &Path) {
    for entry in fs::read_dir(directory).into_iter().flatten().flatten() {
        if entry.file_name().as_encoded_bytes().ends_with(TEMP_FILE_SUFFIX.as_bytes()) {
            fs::remove_file(entry.path()).ok();
        }
    }
}

/// Restores the old contents. Errors are ignored, because the caller reports the original one.
fn roll_back(changes: &[&Change]) {
    for Change { path, old, .. } in changes {
        write_temp_file(path, old.as_deref())
            .and_then(|temp_file| persist_or_remove(path, temp_file))
            .ok();
    }
}

/// Writes `contents`, if any, to a file in the directory of `path`. Dropping the result removes it.
fn write_temp_file(path: &Path, contents: Option<&[u8]>) -> io::Result<Option<TempPath>> {
    let (Some(contents), Some(directory)) = (contents, path.parent()) else { return Ok(None) };
    fs::create_dir_all(directory)?;
    let mut temp_file = (tempfile::Builder::new().suffix(TEMP_FILE_SUFFIX))
        .make_in(directory, |path| fs::File::create_new(path))?;
    temp_file.write_all(contents)?;
    if let Ok(metadata) = path.metadata() {
        temp_file.as_file().set_permissions(metadata.permissions()).ok();
    }
    Ok(Some(temp_file.into_temp_path()))
}

/// Renames `temp_file` to `path`, or removes `path` if `temp_file` is `None`.
fn persist_or_remove(path: &Path, temp_file: Option<TempPath>) -> io::Result<()> {
    match temp_file {
        Some(temp_file) => Ok(temp_file.persist(path)?),
        None => fs::remove_file(path),
    }
}
