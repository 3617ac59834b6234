//! A difference between the disk and the files in memory.

use std::fmt;
use std::path::PathBuf;

/// The suffix of temporary files. A later run removes those that a killed run left.
pub const TEMP_FILE_SUFFIX: &str = ".opencl-bindgen-draft";

/// How a file on disk differs from the output.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum FileState {
    /// The file does not exist.
    Missing,
    /// The file has different contents.
    Stale,
    /// The file is generated, but is no longer part of the output.
    Obsolete,
    /// A file without a `@generated` header, a directory or a symbolic link is at the path.
    Unmanaged,
    /// The file must be newly created, but its path exists.
    AlreadyExists,
}

/// A file that differs from the output. It displays as `STATE: PATH`.
#[derive(Debug)]
pub struct Change {
    /// The path of the file.
    pub path: PathBuf,
    /// How the file differs.
    pub state: FileState,
    /// The contents to restore on rollback; `None` if the file does not exist.
    pub(super) old: Option<Vec<u8>>,
    /// The contents to write; `None` to remove the file.
    pub(super) new: Option<Vec<u8>>,
    /// Whether `old` is verified again immediately before the file is replaced.
    pub(crate) is_user_owned: bool,
}

impl Change {
    pub(super) fn for_write(path: PathBuf, old: Option<Vec<u8>>, new: Vec<u8>) -> Self {
        let state = if old.is_some() { FileState::Stale } else { FileState::Missing };
        Self { path, state, old, new: Some(new), is_user_owned: false }
    }

    pub(super) fn for_removal(path: PathBuf, old: Vec<u8>) -> Self {
        Self { path, state: FileState::Obsolete, old: Some(old), new: None, is_user_owned: false }
    }

    /// Creates a change that cannot be applied, for the reason `state`.
    pub(super) fn for_conflict(path: PathBuf, state: FileState) -> Self {
        Self { path, state, old: None, new: None, is_user_owned: false }
    }
}

impl fmt::Display for Change {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let state = match self.state {
            FileState::Missing => "missing",
            FileState::Stale => "stale",
            FileState::Obsolete => "obsolete",
            FileState::Unmanaged => "unmanaged",
            FileState::AlreadyExists => "already exists",
        };
        write!(f, "{state}: {}", self.path.display())
    }
}
