//! New contents for a single file that has no `@generated` header.

use std::path::{Path, PathBuf};
use std::{fs, io};

use encoding_rs::{Encoding, UTF_16BE, UTF_16LE};

use super::change::Change;
use super::errors::{make_concurrent_edit_error, make_io_error};
use crate::diagnostics::Diagnostic;

/// Replaces or creates one file, such as a configuration.
#[derive(Clone, Debug)]
pub struct FileEdit {
    /// A symbolic link is followed.
    pub path: PathBuf,
    /// The complete new contents.
    pub text: String,
    pub expected: ExpectedContents,
}

/// The contents that a file must have for an edit to apply.
#[derive(Clone, Debug)]
#[cfg_attr(not(feature = "cli"), expect(dead_code))]
pub enum ExpectedContents {
    Missing,
    /// The new contents get the encoding and the byte-order mark of these bytes.
    Bytes(Vec<u8>),
}

impl FileEdit {
    /// Returns the directory that gets the edit's temporary file, if it exists.
    pub(super) fn find_directory(&self) -> Option<PathBuf> {
        let path = fs::canonicalize(&self.path).unwrap_or_else(|_| Path::new(".").join(&self.path));
        path.parent().filter(|directory| directory.is_dir()).map(Path::to_owned)
    }

    /// Returns the change to apply, or `None` if the file already has the contents.
    pub(super) fn to_change(&self) -> Result<Option<Change>, Diagnostic> {
        let make_error = |error| make_io_error("edit", &self.path, error);
        let old = read_if_exists(&self.path).map_err(make_error)?;
        let new = match (&self.expected, &old) {
            (ExpectedContents::Missing, None) => self.text.clone().into(),
            (ExpectedContents::Bytes(expected), Some(old)) if expected == old => {
                encode_like(&self.text, old)
            }
            _ => return Err(make_concurrent_edit_error(&self.path)),
        };
        let path = match &old {
            None => self.path.clone(),
            Some(old) if *old == new => return Ok(None),
            Some(_) => resolve_writable_path(&self.path).map_err(make_error)?,
        };
        Ok(Some(Change { is_user_owned: true, ..Change::for_write(path, old, new) }))
    }
}

pub(super) fn read_if_exists(path: &Path) -> io::Result<Option<Vec<u8>>> {
    fs::exists(path)?.then(|| fs::read(path)).transpose()
}

fn resolve_writable_path(path: &Path) -> io::Result<PathBuf> {
    // Renaming over the file would bypass its read-only permission.
    if path.metadata()?.permissions().readonly() {
        return Err(io::ErrorKind::PermissionDenied.into());
    }
    if path.is_symlink() { fs::canonicalize(path) } else { Ok(path.to_owned()) }
}

/// Encodes `text` with the byte-order mark of `original`, if it has one.
fn encode_like(text: &str, original: &[u8]) -> Vec<u8> {
    let Some((encoding, mark_length)) = Encoding::for_bom(original) else { return text.into() };
    let mut bytes = original[..mark_length].to_vec();
    // `encoding_rs` has no encoder for UTF-16.
    match encoding {
        _ if encoding == UTF_16LE => bytes.extend(text.encode_utf16().flat_map(u16::to_le_bytes)),
        _ if encoding == UTF_16BE => bytes.extend(text.encode_utf16().flat_map(u16::to_be_bytes)),
        _ => bytes.extend(text.as_bytes()),
    }
    bytes
}
