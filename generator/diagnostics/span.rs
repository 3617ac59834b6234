//! Input files and positions in them.

use std::borrow::Cow;
use std::fmt;
use std::ops::{Deref, Range};
use std::sync::Arc;

/// The role of an input file, which determines how strictly it is checked.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileRole {
    /// The registry: a release, a fork or a draft.
    Registry,
    /// A user's overlay, or a built-in overlay that the user selected.
    Overlay,
    /// A user's annotations or configuration.
    User,
    /// Embedded annotations. They apply to every release, so an entry without a match is ignored.
    BuiltIn,
}

/// The decoded text of an input file.
pub struct SourceFile {
    /// The name that messages show.
    pub name: String,
    /// The text, without a byte-order mark.
    pub text: Cow<'static, str>,
    /// The role of the file.
    pub role: FileRole,
}

impl SourceFile {
    /// Creates a file that spans can share.
    pub fn new(
        name: impl Into<String>,
        text: impl Into<Cow<'static, str>>,
        role: FileRole,
    ) -> Arc<Self> {
        Arc::new(Self { name: name.into(), text: text.into(), role })
    }

    /// Returns the span of the byte `range`, clamped to the text and to character boundaries.
    pub fn create_span(self: &Arc<Self>, range: Range<usize>) -> Span {
        let clamp = |offset: usize| {
            (0..=offset.min(self.text.len()))
                .rfind(|&offset| self.text.is_char_boundary(offset))
                .unwrap_or(0)
        };
        Span {
            file: Arc::clone(self),
            range: clamp(range.start)..clamp(range.end.max(range.start)),
        }
    }
}

impl fmt::Debug for SourceFile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.name)
    }
}

/// A range of bytes in a file. It prints as `FILE:LINE:COLUMN`.
#[derive(Clone, Debug)]
pub struct Span {
    /// The file.
    pub file: Arc<SourceFile>,
    /// The bytes of its text.
    pub range: Range<usize>,
}

impl Span {
    /// Returns the line and column of the start, counted from 1.
    pub fn get_line_and_column(&self) -> (usize, usize) {
        let before = &self.file.text[..self.range.start];
        let line = before.rsplit('\n').next().unwrap_or_default();
        (memchr::memchr_iter(b'\n', before.as_bytes()).count() + 1, line.chars().count() + 1)
    }

    /// Attaches this position to a value.
    pub fn wrap<T>(&self, value: T) -> Spanned<T> {
        Spanned { value, span: self.clone() }
    }
}

impl PartialEq for Span {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.file, &other.file) && self.range == other.range
    }
}

impl Eq for Span {}

impl std::hash::Hash for Span {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        self.range.hash(state);
    }
}

impl fmt::Display for Span {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (line, column) = self.get_line_and_column();
        write!(f, "{}:{line}:{column}", self.file.name)
    }
}

/// A value and its position. Comparisons ignore the position.
#[derive(Clone, Debug)]
pub struct Spanned<T> {
    /// The value.
    pub value: T,
    /// Its position.
    pub span: Span,
}

/// A name as written in an input file.
pub type Name = Spanned<String>;

impl<T> Deref for Spanned<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.value
    }
}

impl<T: PartialEq> PartialEq for Spanned<T> {
    fn eq(&self, other: &Self) -> bool {
        self.value == other.value
    }
}

impl<T: fmt::Display> fmt::Display for Spanned<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.value.fmt(f)
    }
}
