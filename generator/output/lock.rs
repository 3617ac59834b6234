//! Serializes runs that write to the same directory.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::path::Path;

use super::errors::make_io_error;
use crate::diagnostics::Diagnostic;

/// Creates `directories`, and locks them until the result is dropped or the process exits.
///
/// On a system that cannot lock a directory, runs may overlap. Each file is still replaced
/// atomically.
pub fn lock_directories(directories: &[&Path]) -> Result<Vec<File>, Diagnostic> {
    let create_directory = |directory: &&Path| {
        // `canonicalize` rejects the empty path, which stands for the current directory.
        fs::create_dir_all(directory)
            .and_then(|()| fs::canonicalize(Path::new(".").join(directory)))
            .map_err(|error| make_io_error("create the directory", directory, error))
    };
    // Locking each directory once, in sorted order, prevents deadlocks.
    let directories: BTreeSet<_> =
        directories.iter().map(create_directory).collect::<Result<_, _>>()?;
    Ok(directories.iter().flat_map(File::open).filter(|handle| handle.lock().is_ok()).collect())
}
