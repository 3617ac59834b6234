//! Compares file trees with the disk. It changes nothing and follows no symbolic link.

use std::collections::BTreeSet;
use std::fs;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::banner::{format_banner, has_banner};
use super::change::{Change, FileState, TEMP_FILE_SUFFIX};
use super::destination::Destination;
use super::errors::make_io_error;
use crate::diagnostics::{Code, Diagnostic, Result};
use crate::emit::{File, ManagedDirectory, WritePolicy};
use crate::model::Set;
use crate::parallel;

/// Returns the differences. Within each destination, obsolete files come first.
pub fn find_changes(destinations: &[Destination]) -> Result<Vec<Change>> {
    let mut changes = Vec::new();
    for Destination { directory: root, tree } in destinations {
        tree.files.iter().try_for_each(|file| validate_relative_path(&file.path))?;
        if let Some(path) = find_non_directory(root, &tree.files) {
            changes.push(Change::for_conflict(path, FileState::Unmanaged));
            continue;
        }
        let expected_paths: Set<&str> = tree.files.iter().map(|file| file.path.as_str()).collect();
        for directory in &tree.managed_directories {
            changes.extend(find_obsolete_files(root, directory, &expected_paths));
        }
        let results = parallel::map(&tree.files, |file| compare_file(root, file));
        for (file, result) in tree.files.iter().zip(results) {
            changes.extend(
                result.map_err(|error| make_io_error("read", &root.join(&file.path), error))?,
            );
        }
    }
    Ok(changes)
}

/// Rejects a `path` that could escape the output directory. Earlier stages validate names too.
fn validate_relative_path(path: &str) -> Result<(), Diagnostic> {
    if path.contains(['\\', ':']) || path.split('/').any(|part| matches!(part, "" | "." | "..")) {
        let message = format!("{path:?} is not a relative path inside the output directory");
        return Err(Diagnostic::error(Code::OutputError, message));
    }
    Ok(())
}

/// Returns a symbolic link or a file at a path where `files` require a directory.
fn find_non_directory(root: &Path, files: &[File]) -> Option<PathBuf> {
    let parents: BTreeSet<&str> = (files.iter())
        .flat_map(|File { path, .. }| path.match_indices('/').map(|(offset, _)| &path[..offset]))
        .collect();
    (parents.into_iter().map(|parent| root.join(parent)))
        .find(|path| path.symlink_metadata().is_ok_and(|metadata| !metadata.is_dir()))
}

fn compare_file(root: &Path, file: &File) -> io::Result<Option<Change>> {
    let path = root.join(&file.path);
    let new = match file.policy {
        WritePolicy::Generated | WritePolicy::Fallback => format_banner(&file.path) + &file.text,
        WritePolicy::IfMissing | WritePolicy::CreateNew => file.text.clone(),
    };
    let metadata = match path.symlink_metadata() {
        Err(error) if error.kind() == io::ErrorKind::NotFound => {
            return Ok(Some(Change::for_write(path, None, new.into())));
        }
        result => result?,
    };
    Ok(match file.policy {
        WritePolicy::IfMissing => None,
        WritePolicy::CreateNew => Some(Change::for_conflict(path, FileState::AlreadyExists)),
        WritePolicy::Fallback if !metadata.is_file() => None,
        WritePolicy::Generated if !metadata.is_file() => {
            Some(Change::for_conflict(path, FileState::Unmanaged))
        }
        WritePolicy::Generated | WritePolicy::Fallback => match fs::read(&path)? {
            old if is_same_text(&old, new.as_bytes()) => None,
            // An empty file has no user data, and a power failure can truncate a generated file.
            old if old.is_empty() || has_banner(&old, &file.path) => {
                Some(Change::for_write(path, Some(old), new.into()))
            }
            _ if file.policy == WritePolicy::Fallback => None,
            _ => Some(Change::for_conflict(path, FileState::Unmanaged)),
        },
    })
}

/// Whether `old` and `new` are equal, ignoring the conversion of LF to CRLF by a checkout.
fn is_same_text(old: &[u8], new: &[u8]) -> bool {
    let is_not_cr = |byte: &&u8| **byte != b'\r';
    old == new || old.iter().filter(is_not_cr).eq(new.iter().filter(is_not_cr))
}

/// Returns the generated and temporary files in `directory` that are not in `expected_paths`.
fn find_obsolete_files(
    root: &Path,
    directory: &ManagedDirectory,
    expected_paths: &Set<&str>,
) -> Vec<Change> {
    // The output directory itself may be a symbolic link.
    WalkDir::new(root.join(&directory.path))
        .follow_root_links(directory.path.is_empty())
        .max_depth(if directory.is_recursive { usize::MAX } else { 1 })
        .sort_by_file_name()
        .into_iter()
        .filter_entry(|entry| entry.depth() != 1 || entry.file_name() != "target")
        .flatten()
        .filter(|entry| entry.file_type().is_file())
        .filter_map(|entry| {
            let relative_path = entry.path().strip_prefix(root).ok()?.to_str()?;
            let relative_path = relative_path.replace(std::path::MAIN_SEPARATOR, "/");
            let is_obsolete = !expected_paths.contains(&*relative_path)
                && is_generated_file(entry.path(), &relative_path);
            let old = is_obsolete.then(|| fs::read(entry.path()).ok())??;
            Some(Change::for_removal(entry.into_path(), old))
        })
        .collect()
}

/// Reads at most the length of a banner from the file at `path`.
fn is_generated_file(path: &Path, relative_path: &str) -> bool {
    let mut prefix = vec![0; format_banner(relative_path).len()];
    let result = fs::File::open(path).and_then(|mut file| file.read_exact(&mut prefix));
    relative_path.ends_with(TEMP_FILE_SUFFIX)
        || result.is_ok() && has_banner(&prefix, relative_path)
}
