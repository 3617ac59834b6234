//! The diagnostics of the output stage.

use std::io;
use std::path::Path;

use super::change::{Change, FileState};
use crate::diagnostics::{Code, Diagnostic};

/// Returns the error for a failed `action`, such as `write`, on the file at `path`.
pub fn make_io_error(action: &str, path: &Path, error: io::Error) -> Diagnostic {
    Diagnostic::error(Code::OutputError, format!("cannot {action} `{}`: {error}", path.display()))
}

/// Returns the error for a file at `path` that another process changed after this run read it.
pub fn make_concurrent_edit_error(path: &Path) -> Diagnostic {
    let message = format!("`{}` was modified during this run", path.display());
    Diagnostic::error(Code::OutputError, message).help("run the command again; no file was written")
}

/// Returns an error if applying `change` would overwrite a file that is not generated.
pub fn make_conflict_error(change: &Change) -> Option<Diagnostic> {
    let path = change.path.display();
    let (code, message, help) = match change.state {
        FileState::Missing | FileState::Stale | FileState::Obsolete => return None,
        FileState::Unmanaged => {
            let reason = match change.path.symlink_metadata() {
                Ok(metadata) if metadata.is_symlink() => "it is a symbolic link",
                Ok(metadata) if metadata.is_dir() => "it is a directory",
                _ => "it has no `@generated` header for this path",
            };
            let message = format!("refusing to overwrite `{path}`: {reason}");
            (Code::UnmanagedFile, message, "move it, or use another `--out` or `--name`")
        }
        FileState::AlreadyExists => {
            let message = format!("`{path}` already exists");
            (Code::OutputError, message, "move it, or run the command in an empty directory")
        }
    };
    Some(Diagnostic::error(code, message).help(format!("{help}; no file was written")))
}
