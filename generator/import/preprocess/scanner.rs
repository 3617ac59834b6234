//! Splits a header into logical lines of preprocessing tokens, and collects its comments.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::Arc;

use crate::c::{Fragment, measure_token};
use crate::diagnostics::{Code, Diagnostic, SourceFile, Span};

/// A preprocessing token.
#[derive(Clone, Debug)]
pub struct Token<'a> {
    pub text: Cow<'a, str>,
    /// Its offset in the file. A token from a macro's body has the offset of the invocation.
    pub offset: usize,
    pub follows_whitespace: bool,
    /// False for a macro's name in its own expansion.
    pub is_expandable: bool,
}

impl<'a> Token<'a> {
    pub fn new(text: impl Into<Cow<'a, str>>, offset: usize) -> Self {
        Self { text: text.into(), offset, follows_whitespace: true, is_expandable: true }
    }

    pub fn get_span(&self, file: &Arc<SourceFile>) -> Span {
        file.create_span(self.offset..self.offset + self.text.len())
    }
}

/// Returns the text of the token at `index`, or an empty string past the end.
pub fn get_text<'t>(tokens: &'t [Token], index: usize) -> &'t str {
    tokens.get(index).map_or("", |token| &token.text)
}

/// Returns the index of the `)` that closes the `(` at `open_index`.
pub fn find_closing_parenthesis(tokens: &[Token], open_index: usize) -> Option<usize> {
    if get_text(tokens, open_index) != "(" {
        return None;
    }
    let mut depth = 0;
    (open_index..tokens.len()).find(|&index| {
        depth += i32::from(tokens[index].text == "(") - i32::from(tokens[index].text == ")");
        depth == 0
    })
}

/// Joins `tokens` for the C parser. `span` is the position of an error if there are no tokens.
pub fn create_fragment(tokens: &[Token], span: &Span) -> Fragment {
    let mut fragment = Fragment::new(span.clone());
    for token in tokens {
        fragment.push(&token.text, token.offset);
        fragment.end_token();
    }
    fragment
}

/// The result of scanning one file.
#[derive(Default)]
pub struct ScannedFile<'a> {
    /// The lines that have tokens. A backslash or a block comment continues a line.
    pub lines: Vec<Vec<Token<'a>>>,
    /// The byte ranges of the comments that no token precedes on their line.
    pub comments: Vec<Range<usize>>,
}

pub fn scan_file(file: &Arc<SourceFile>) -> Result<ScannedFile<'_>, Diagnostic> {
    let text: &str = &file.text;
    let (mut scanned, mut line) = (ScannedFile::default(), Vec::new());
    let (mut offset, mut follows_whitespace) = (0, true);
    while offset < text.len() {
        let rest = &text[offset..];
        let (length, is_token) = match *rest.as_bytes() {
            [b'\n' | b'\r', ..] => {
                scanned.lines.extend((!line.is_empty()).then(|| std::mem::take(&mut line)));
                (1, false)
            }
            // An editor for MS-DOS ends a file with 0x1A.
            [b' ' | b'\t' | 0x0B | 0x0C | 0x1A, ..] => (1, false),
            [b'\\', ..] if let Some(length) = measure_line_splice(rest) => (length, false),
            [b'/', second @ (b'/' | b'*'), ..] => {
                let length = match second {
                    b'/' => Some(measure_line(rest)),
                    _ => rest[2..].find("*/").map(|end| end + 4),
                };
                let length = length.ok_or_else(|| {
                    Diagnostic::error(Code::CSyntax, "this comment has no closing `*/`")
                        .at(&file.create_span(offset..offset + 2))
                })?;
                scanned.comments.extend(line.is_empty().then_some(offset..offset + length));
                (length, false)
            }
            [b'"' | b'\'', ..] => (measure_quoted(rest.as_bytes()), true),
            [b'#', b'#', ..] => (2, true),
            _ => (measure_token(rest), true),
        };
        if is_token {
            line.push(Token { follows_whitespace, ..Token::new(&rest[..length], offset) });
        }
        (offset, follows_whitespace) = (offset + length, !is_token);
    }
    scanned.lines.extend((!line.is_empty()).then_some(line));
    Ok(scanned)
}

/// Returns the length of the backslash and line break that `text` starts with, if it does.
fn measure_line_splice(text: &str) -> Option<usize> {
    let rest = text.strip_prefix('\\')?.trim_start_matches([' ', '\t']);
    let next_line = ["\r\n", "\n", "\r"].into_iter().find_map(|end| rest.strip_prefix(end))?;
    Some(text.len() - next_line.len())
}

/// Returns the offset of the first line break that no backslash escapes.
fn measure_line(text: &str) -> usize {
    let mut offset = 0;
    while let Some(distance) = text[offset..].find(['\\', '\n', '\r']) {
        offset += distance;
        if !text[offset..].starts_with('\\') {
            return offset;
        }
        offset += measure_line_splice(&text[offset..]).unwrap_or(1);
    }
    text.len()
}

/// Returns the length of a string or character literal. An unterminated one ends with its line.
fn measure_quoted(text: &[u8]) -> usize {
    let mut offset = 1;
    while let Some(&byte) = text.get(offset).filter(|byte| !matches!(byte, b'\n' | b'\r')) {
        if byte == text[0] {
            return offset + 1;
        }
        offset += match text[offset..] {
            [b'\\', b'\r', b'\n', ..] => 3,
            [b'\\', _, ..] => 2,
            _ => 1,
        };
    }
    offset
}
