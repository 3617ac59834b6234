//! Reads files up to a size limit, and decodes them.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;
use std::sync::Arc;

use crate::diagnostics::{Code, Diagnostic, FileRole, SourceFile};

/// The maximum size of an XML file or an HTTP response, in bytes.
pub const SIZE_LIMIT: u64 = 64 << 20;

/// The maximum size of a TOML file. Its parser needs about 50 times as much memory.
const TOML_SIZE_LIMIT: u64 = 4 << 20;

/// The maximum size of a C header.
const HEADER_SIZE_LIMIT: u64 = 4 << 20;

/// Reads a C header. Its comments can have any encoding, so invalid bytes become U+FFFD.
pub fn read_header(path: &Path) -> Result<Arc<SourceFile>, Diagnostic> {
    let bytes = read_bytes(path, HEADER_SIZE_LIMIT)?;
    let (text, _, _) = encoding_rs::UTF_8.decode(&bytes);
    decode_text(path.display().to_string(), text.as_bytes(), FileRole::Overlay)
}

/// Reads and decodes a file.
pub fn read_text(path: &Path, role: FileRole) -> Result<Arc<SourceFile>, Diagnostic> {
    let limit = if role == FileRole::User { TOML_SIZE_LIMIT } else { SIZE_LIMIT };
    decode_text(path.display().to_string(), &read_bytes(path, limit)?, role)
}

pub fn read_bytes(path: &Path, limit: u64) -> Result<Vec<u8>, Diagnostic> {
    File::open(path).and_then(|file| read_bounded(&file, file.metadata()?.len(), limit)).map_err(
        |error| {
            Diagnostic::error(
                Code::UnreadableFile,
                format!("cannot read `{}`: {error}", path.display()),
            )
        },
    )
}

/// Reads at most `limit` bytes. A pipe or a server can send more than `declared_size`.
pub fn read_bounded(reader: impl Read, declared_size: u64, limit: u64) -> io::Result<Vec<u8>> {
    let check_size = |size: u64| match size {
        _ if size <= limit => Ok(size as usize),
        _ => Err(io::Error::other(format!("its size exceeds the limit of {} MiB", limit >> 20))),
    };
    let mut bytes = Vec::with_capacity(check_size(declared_size)?);
    check_size(reader.take(limit + 1).read_to_end(&mut bytes)? as u64)?;
    Ok(bytes)
}

/// Decodes `bytes` as UTF-8, unless a byte-order mark specifies UTF-16.
pub fn decode_text(
    name: String,
    bytes: &[u8],
    role: FileRole,
) -> Result<Arc<SourceFile>, Diagnostic> {
    let (text, encoding, is_malformed) = encoding_rs::UTF_8.decode(bytes);
    let file = SourceFile::new(name, replace_carriage_returns(text.into_owned(), role), role);
    let make_error = |reason: &str| {
        Diagnostic::error(Code::InvalidEncoding, format!("`{}` {reason}", file.name))
            .help("save it as UTF-8, or as UTF-16 with a byte-order mark")
    };
    if file.text.contains('\0') {
        Err(make_error("contains NUL bytes: it is binary, or UTF-16 without a byte-order mark"))
    } else if is_malformed {
        let offset = file.text.find(char::REPLACEMENT_CHARACTER).unwrap_or_default();
        Err(make_error(&format!("is not valid {}", encoding.name()))
            .at(&file.create_span(offset..offset)))
    } else {
        Ok(file)
    }
}

/// Replaces each carriage return that ends a line by itself, because positions count line feeds.
/// TOML, the format of [`FileRole::User`], does not allow such a line ending.
fn replace_carriage_returns(mut text: String, role: FileRole) -> String {
    let is_line_ending =
        |offset: &usize| role != FileRole::User && !text[*offset..].starts_with("\r\n");
    let offsets = memchr::memchr_iter(b'\r', text.as_bytes()).filter(is_line_ending);
    for offset in Vec::from_iter(offsets) {
        text.replace_range(offset..=offset, "\n");
    }
    text
}
