//! C text with source positions, its tokens, and a cursor over them.

use super::ast::{Expr, TagDefinition, is_keyword};
use crate::diagnostics::{
    Code, Diagnostic, MAX_DEPTH, Name, Span, make_count_limit_error, make_depth_limit_error,
};

/// Replaces an XML tag. It separates two tokens without being whitespace. XML cannot contain it.
const TOKEN_SEPARATOR: char = '\0';

/// The maximum number of tokens in one fragment; the registry's longest has about 60.
pub const MAX_TOKENS: usize = 10_000;

/// C text, concatenated from one or more segments of a file.
pub struct Fragment {
    text: String,
    /// The offset of each segment in `text` and in the file.
    segments: Vec<(usize, usize)>,
    /// The position of the whole fragment.
    span: Span,
}

impl Fragment {
    /// An empty fragment at `span`.
    pub fn new(span: Span) -> Self {
        Self { text: String::with_capacity(64), segments: Vec::new(), span }
    }

    /// A fragment whose every token is reported at `span`.
    pub fn from_text(text: &str, span: &Span) -> Self {
        Self { text: text.to_owned(), segments: Vec::new(), span: span.clone() }
    }

    /// Appends a segment that starts at `offset` in the file.
    pub fn push(&mut self, segment: &str, offset: usize) {
        self.segments.push((self.text.len(), offset));
        self.text.push_str(segment);
    }

    /// Ends the current token.
    pub fn end_token(&mut self) {
        self.text.push(TOKEN_SEPARATOR);
    }

    /// Whether it contains only whitespace.
    pub fn is_blank(&self) -> bool {
        self.text.trim().is_empty()
    }

    /// Whether its text contains `character`.
    pub fn contains(&self, character: char) -> bool {
        self.text.contains(character)
    }

    /// Whether it is an `#include` line.
    pub fn is_include(&self) -> bool {
        self.text.trim_start().starts_with("#include")
    }

    /// The text of each token.
    pub fn split_tokens(&self) -> Result<Vec<&str>, Diagnostic> {
        Ok(self.tokenize()?.iter().map(|token| token.text).collect())
    }

    /// Runs `parser`, which must consume every token.
    pub fn parse<T>(
        &self,
        parser: impl FnOnce(&mut Cursor) -> Result<T, Diagnostic>,
    ) -> Result<T, Diagnostic> {
        let mut cursor = Cursor {
            fragment: self,
            tokens: self.tokenize()?,
            next: 0,
            depth: 0,
            state: ParserState::default(),
        };
        let parsed = parser(&mut cursor)?;
        if cursor.peek().is_empty() {
            Ok(parsed)
        } else {
            Err(cursor.make_unexpected_error("the end"))
        }
    }

    fn make_span(&self, offset: usize, len: usize) -> Span {
        match self.segments[..self.segments.partition_point(|&(start, _)| start <= offset)].last() {
            Some(&(start, file_offset)) => self
                .span
                .file
                .create_span(file_offset + offset - start..file_offset + offset - start + len),
            None => self.span.clone(),
        }
    }

    fn tokenize(&self) -> Result<Vec<Token<'_>>, Diagnostic> {
        let mut tokens = Vec::with_capacity(8);
        let (mut offset, mut follows_whitespace) = (0, false);
        while offset < self.text.len() {
            let rest = &self.text[offset..];
            let (len, is_token) = match *rest.as_bytes() {
                [0, ..] => {
                    offset += 1;
                    continue;
                }
                [b'\\', ..]
                    if rest[1..].trim_start_matches([' ', '\t', '\r']).starts_with('\n') =>
                {
                    (1, false)
                }
                [first, ..] if first.is_ascii_whitespace() => {
                    (rest.len() - rest.trim_ascii_start().len(), false)
                }
                [b'/', b'/', ..] => (rest.find('\n').unwrap_or(rest.len()), false),
                [b'/', b'*', ..] if rest[2..].contains("*/") => {
                    (rest[2..].find("*/").unwrap_or(0) + 4, false)
                }
                _ => (measure_token(rest), true),
            };
            if is_token {
                tokens.push(Token { text: &rest[..len], offset, follows_whitespace });
            }
            if tokens.len() > MAX_TOKENS {
                return Err(make_count_limit_error(MAX_TOKENS, "tokens of C", &self.span));
            }
            (offset, follows_whitespace) = (offset + len, !is_token);
        }
        Ok(tokens)
    }
}

/// Whether a token is an identifier or a keyword. The lexer has checked all but its first byte.
pub fn is_identifier_token(token: &str) -> bool {
    matches!(token.as_bytes(), [b'a'..=b'z' | b'A'..=b'Z' | b'_', ..])
}

/// The length of the identifier, number or punctuator that `text` starts with.
pub fn measure_token(text: &str) -> usize {
    let is_word = |b: u8| b.is_ascii_alphanumeric() || b == b'_';
    match *text.as_bytes() {
        [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..] => measure_number(text.as_bytes()),
        [first, ..] if is_word(first) => text.bytes().take_while(|&b| is_word(b)).count(),
        [b'<', b'<' | b'=', ..] | [b'>', b'>' | b'=', ..] | [b'=' | b'!', b'=', ..] => 2,
        [b'&', b'&', ..] | [b'|', b'|', ..] => 2,
        [b'.', b'.', b'.', ..] => 3,
        _ => text.chars().next().map_or(1, char::len_utf8),
    }
}

/// The length of a preprocessing number, which includes a sign after an exponent's letter.
fn measure_number(text: &[u8]) -> usize {
    let continues = |offset: usize| match text[offset] {
        b'+' | b'-' => matches!(text[offset - 1], b'e' | b'E' | b'p' | b'P'),
        other => other.is_ascii_alphanumeric() || other == b'.',
    };
    (1..text.len()).find(|&offset| !continues(offset)).unwrap_or(text.len())
}

struct Token<'a> {
    text: &'a str,
    offset: usize,
    follows_whitespace: bool,
}

/// A position in the tokens of a fragment.
pub struct Cursor<'a> {
    fragment: &'a Fragment,
    tokens: Vec<Token<'a>>,
    next: usize,
    depth: usize,
    pub(super) state: ParserState,
}

/// What the declaration parser collects beside its result.
#[derive(Default)]
pub(super) struct ParserState {
    /// Whether a record with a tag, and any enum, is added to `tags` and replaced by its tag.
    pub is_header: bool,
    pub tags: Vec<TagDefinition>,
    pub previous_tag_count: usize,
    pub array_params: Vec<(Span, Expr)>,
    /// The number of type nodes that several declarators have copied.
    pub copied_type_count: usize,
}

impl<'a> Cursor<'a> {
    /// The next token; empty at the end.
    pub fn peek(&self) -> &'a str {
        self.peek_at(0)
    }

    /// The token `distance` after the next; empty past the end.
    pub fn peek_at(&self, distance: usize) -> &'a str {
        self.tokens.get(self.next + distance).map_or("", |token| token.text)
    }

    /// Whether whitespace precedes the next token.
    pub fn is_after_whitespace(&self) -> bool {
        self.tokens.get(self.next).is_some_and(|token| token.follows_whitespace)
    }

    /// The position of the next token, or of the last token at the end.
    pub fn get_span(&self) -> Span {
        match self.tokens.get(self.next).or(self.tokens.last()) {
            Some(token) => self.fragment.make_span(token.offset, token.text.len()),
            None => self.fragment.span.clone(),
        }
    }

    /// Consumes the next token.
    pub fn take_token(&mut self) -> Name {
        let token = self.get_span().wrap(self.peek().to_owned());
        self.next += 1;
        token
    }

    /// Consumes the next token if it is `text`.
    pub fn eat(&mut self, text: &str) -> bool {
        self.eat_all(&[text])
    }

    /// Consumes the next tokens if they are `texts`.
    pub fn eat_all(&mut self, texts: &[&str]) -> bool {
        let is_match =
            texts.iter().enumerate().all(|(distance, text)| self.peek_at(distance) == *text);
        self.next += if is_match { texts.len() } else { 0 };
        is_match
    }

    /// Consumes the next token, which must be `text`.
    pub fn expect(&mut self, text: &str) -> Result<(), Diagnostic> {
        if self.eat(text) { Ok(()) } else { Err(self.make_unexpected_error(&format!("`{text}`"))) }
    }

    /// Consumes the next token, which must be an identifier that is not a keyword.
    pub fn expect_identifier(&mut self) -> Result<Name, Diagnostic> {
        let is_name = is_identifier_token(self.peek()) && !is_keyword(self.peek());
        if is_name { Ok(self.take_token()) } else { Err(self.make_unexpected_error("a name")) }
    }

    /// Parses items between commas, up to and including `)`.
    pub fn parse_list<T>(
        &mut self,
        mut parse_item: impl FnMut(&mut Self) -> Result<T, Diagnostic>,
    ) -> Result<Vec<T>, Diagnostic> {
        let mut items = Vec::new();
        while !self.eat(")") {
            if !items.is_empty() && !self.eat(",") {
                return Err(self.make_unexpected_error("`,` or `)`"));
            }
            items.push(self.parse_nested(&mut parse_item)?);
        }
        Ok(items)
    }

    /// Increases the nesting depth until the enclosing [`Self::parse_nested`] returns.
    pub fn increase_depth(&mut self) -> Result<(), Diagnostic> {
        self.depth += 1;
        if self.depth > MAX_DEPTH { Err(make_depth_limit_error(&self.get_span())) } else { Ok(()) }
    }

    /// Runs a parser one level deeper.
    pub fn parse_nested<T>(
        &mut self,
        parser: impl FnOnce(&mut Self) -> Result<T, Diagnostic>,
    ) -> Result<T, Diagnostic> {
        let depth = self.depth;
        let parsed = self.increase_depth().and_then(|()| parser(self));
        self.depth = depth;
        parsed
    }

    /// The error for a token that is not the one expected.
    pub fn make_unexpected_error(&self, expected: &str) -> Diagnostic {
        let actual = match self.peek().chars().next() {
            None => "the end".to_owned(),
            Some(first) if first.is_ascii_graphic() => format!("`{}`", self.peek()),
            // The character may be invisible, or resemble another.
            Some(first) => format!("`{}` (U+{:04X})", self.peek(), u32::from(first)),
        };
        Diagnostic::error(Code::CSyntax, format!("expected {expected}, found {actual}"))
            .at(&self.get_span())
    }
}
