//! Writes a directory that does not exist yet under a temporary name.
//!
//! One rename then replaces one for each file, which halves the system calls of a first run.

use std::fs;
use std::path::{Path, PathBuf};

use tempfile::TempDir;

use super::change::{Change, TEMP_FILE_SUFFIX};
use super::errors::make_io_error;
use crate::diagnostics::Diagnostic;
use crate::model::Map;
use crate::parallel;

/// A missing child of an output directory, with the files to create in it.
pub struct NewDirectory<'a> {
    pub path: PathBuf,
    /// Each change, with its path relative to `path`.
    pub files: Vec<(&'a Change, &'a Path)>,
}

/// Splits `changes` into the missing children of the output directories `roots`, and the rest.
pub fn split_changes<'a>(
    changes: &'a [Change],
    roots: &[&Path],
) -> (Vec<NewDirectory<'a>>, Vec<&'a Change>) {
    // Windows cannot rename a directory while a virus scanner reads one of its files. The path of
    // a user's file can be in a new directory without starting with its root.
    if cfg!(windows) || changes.iter().any(|change| change.is_user_owned) {
        return (Vec::new(), changes.iter().collect());
    }
    let (mut directories, mut rest) = (Map::<_, NewDirectory>::default(), Vec::new());
    // For each child of a root, its canonical path if it is missing.
    let mut missing_paths = Map::default();
    for change in changes {
        let mut find_in_root = |root: &&Path| {
            let mut components = change.path.strip_prefix(root).ok()?.components();
            let (name, relative_path) = (components.next()?, components.as_path());
            relative_path.file_name()?;
            let path = root.join(name);
            let canonical_path =
                missing_paths.entry(path.clone().into_os_string()).or_insert_with(|| {
                    let canonical_path =
                        fs::canonicalize(Path::new(".").join(root)).ok()?.join(name);
                    canonical_path
                        .symlink_metadata()
                        .is_err()
                        .then(|| canonical_path.into_os_string())
                });
            Some((canonical_path.clone()?, path, relative_path))
        };
        match roots.iter().find_map(&mut find_in_root) {
            Some((key, path, relative_path)) => {
                let directory =
                    directories.entry(key).or_insert(NewDirectory { path, files: Vec::new() });
                directory.files.push((change, relative_path));
            }
            None => rest.push(change),
        }
    }
    (directories.into_values().collect(), rest)
}

/// The complete contents of a [`NewDirectory`]. Dropping it removes them.
pub struct Draft(TempDir);

impl Draft {
    /// Writes the files of `directory` into a temporary sibling.
    pub fn write(directory: &NewDirectory) -> Result<Self, Diagnostic> {
        let make_error = |error| make_io_error("create the directory", &directory.path, error);
        let root = directory.path.parent().unwrap_or(&directory.path);
        let draft = tempfile::Builder::new().suffix(TEMP_FILE_SUFFIX).tempdir_in(root);
        let draft = Self(draft.map_err(make_error)?);
        let draft_path = draft.get_path();
        let mut files_by_parent = Map::<_, Vec<_>>::default();
        for &(change, path) in &directory.files {
            let parent = path.parent().unwrap_or(path).as_os_str();
            files_by_parent.entry(parent).or_default().push((change, path));
        }
        let write_file = |(change, path): (&Change, &Path)| {
            fs::write(draft_path.join(path), change.new.as_deref().unwrap_or_default())
                .map_err(|error| make_io_error("write", &change.path, error))
        };
        let results = parallel::map(files_by_parent, |(parent, files)| {
            fs::create_dir_all(draft_path.join(parent)).map_err(make_error)?;
            parallel::map(files, write_file).into_iter().collect()
        });
        results.into_iter().collect::<Result<(), _>>()?;
        Ok(draft)
    }

    /// The contents are in a child, which has the default permissions of a directory.
    fn get_path(&self) -> PathBuf {
        self.0.path().join("contents")
    }

    /// Renames the contents to `path`.
    pub fn persist(self, path: &Path) -> Result<(), Diagnostic> {
        fs::rename(self.get_path(), path)
            .map_err(|error| make_io_error("create the directory", path, error))
    }
}

/// Removes the drafts that a killed run left in `root`, which must be locked.
pub fn remove_drafts(root: &Path) {
    for entry in fs::read_dir(Path::new(".").join(root)).into_iter().flatten().flatten() {
        if entry.file_name().as_encoded_bytes().ends_with(TEMP_FILE_SUFFIX.as_bytes())
            && entry.file_type().is_ok_and(|file_type| file_type.is_dir())
        {
            fs::remove_dir_all(entry.path()).ok();
        }
    }
}
