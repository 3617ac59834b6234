//! A file that the user owns, as it was when `update` read it.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::diagnostics::{Diagnostic, FileRole, SourceFile};
use crate::input;
use crate::output::{ExpectedContents, FileEdit};

pub struct UserFile {
    path: PathBuf,
    /// `None` if the file does not exist.
    pub source: Option<Arc<SourceFile>>,
    expected: ExpectedContents,
}

impl UserFile {
    /// Reads the file at `path`, which need not exist.
    pub fn read(path: &Path) -> Result<Self, Diagnostic> {
        let (source, expected) = if path.exists() {
            let bytes = input::read_bytes(path, input::SIZE_LIMIT)?;
            let source = input::decode_text(path.display().to_string(), &bytes, FileRole::User)?;
            (Some(source), ExpectedContents::Bytes(bytes))
        } else {
            (None, ExpectedContents::Missing)
        };
        Ok(Self { path: path.to_owned(), source, expected })
    }

    pub fn get_text(&self) -> Option<&str> {
        self.source.as_ref().map(|source| &*source.text)
    }

    /// Returns `text` with CRLF line endings if the file has any.
    pub fn convert_line_endings(&self, text: &str) -> String {
        match self.get_text().is_some_and(|old| old.contains("\r\n")) {
            true => text.replace("\r\n", "\n").replace('\n', "\r\n"),
            false => text.to_owned(),
        }
    }

    /// Returns an edit that keeps the file's encoding, and fails if the file has changed.
    pub fn replace_text(&self, text: String) -> FileEdit {
        FileEdit { path: self.path.clone(), text, expected: self.expected.clone() }
    }
}
