//! AsciiDoc's inline markup: attribute references, formatting, cross-references and macros.

use super::preprocess::{Attributes, is_attribute_name};
use crate::c::is_identifier;
use crate::model::{Inline, Phrase, ProseBlock};

/// The maximum distance to a closing delimiter, in bytes. It keeps the parser linear.
const MAX_SPAN_LENGTH: usize = 1024;

/// The depth beyond which markup is literal text.
const MAX_NESTING: usize = 4;

/// The attributes that AsciiDoc or the specification's build defines as characters.
#[rustfmt::skip]
const CHARACTERS: [(&str, &str); 26] = [
    ("empty", ""), ("blank", ""), ("zwsp", ""), ("wj", ""), ("sp", " "), ("nbsp", " "),
    ("times", "×"), ("cdot", "⋅"), ("plus", "+"), ("plusmn", "±"), ("geq", "≥"), ("leq", "≤"),
    ("neq", "≠"), ("gt", ">"), ("lt", "<"), ("amp", "&"), ("vert", "|"), ("vbar", "|"),
    ("cpp", "C++"), ("pp", "++"), ("reg", "®"), ("trade", "™"), ("ldots", "…"), ("inf", "∞"),
    ("rightarrow", "→"), ("leftarrow", "←"),
];

/// Parses the `lines` of a paragraph. Each run of whitespace becomes one space.
pub fn parse_phrase(lines: &[&str], attributes: &Attributes) -> Phrase {
    let mut text = String::with_capacity(lines.iter().map(|line| line.len() + 1).sum());
    for line in lines {
        // A trailing ` +` is a line break.
        text.extend([line.strip_suffix(" +").unwrap_or(line).trim(), " "]);
    }
    let mut phrase = Parser { attributes, depth: 0, in_footnote: false }.parse(&text);
    trim_phrase(&mut phrase);
    phrase
}

/// Removes leading and trailing whitespace.
pub fn trim_phrase(phrase: &mut Phrase) {
    if let Some(Inline::Text(text)) = phrase.first_mut() {
        text.drain(..text.len() - text.trim_start().len());
    }
    if let Some(Inline::Text(text)) = phrase.last_mut() {
        text.truncate(text.trim_end().len());
    }
    phrase.retain(|inline| !inline.as_str().is_empty());
}

/// Appends `text` to `phrase`, and collapses consecutive spaces.
pub fn push_text(phrase: &mut Phrase, text: &str) {
    if text.is_empty() {
        return;
    }
    let Some(Inline::Text(last)) = phrase.last_mut() else {
        phrase.push(Inline::Text(String::with_capacity(text.len())));
        return push_text(phrase, text);
    };
    let mut rest = if last.ends_with(' ') { text.trim_start_matches(' ') } else { text };
    while let Some(index) = rest.as_bytes().array_windows().position(|pair| pair == b"  ") {
        last.push_str(&rest[..=index]);
        rest = rest[index..].trim_start_matches(' ');
    }
    last.push_str(rest);
}

/// Appends `other` to `phrase`.
pub fn append_phrase(phrase: &mut Phrase, other: Phrase) {
    for inline in other {
        match inline {
            Inline::Text(text) => push_text(phrase, &text),
            inline => phrase.push(inline),
        }
    }
}

/// Inserts `prefix` at the start of `blocks`, if they start with a paragraph.
pub fn prepend_phrase(blocks: &mut [ProseBlock], prefix: Phrase) {
    if let Some(ProseBlock::Paragraph(phrase)) = blocks.first_mut() {
        let rest = std::mem::replace(phrase, prefix);
        append_phrase(phrase, rest);
    }
}

/// Returns the text of `phrase` without its styles.
pub fn to_plain_text(phrase: &[Inline]) -> String {
    phrase.iter().map(Inline::as_str).collect()
}

pub fn is_command_name(name: &str) -> bool {
    name.strip_prefix("cl").is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_uppercase()))
}

pub fn is_constant_name(name: &str) -> bool {
    name.starts_with("CL_")
}

fn is_api_name(text: &str) -> bool {
    (is_command_name(text) || is_constant_name(text) || text.starts_with("cl_"))
        && is_identifier(text)
}

fn is_word_character(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

#[derive(Clone, Copy)]
struct Parser<'a> {
    attributes: &'a Attributes<'a>,
    depth: usize,
    in_footnote: bool,
}

impl Parser<'_> {
    fn parse(self, text: &str) -> Phrase {
        let (mut phrase, mut literal_start, mut index) = (Phrase::new(), 0, 0);
        let is_special = |byte: &u8| {
            matches!(byte, b'{' | b'`' | b'_' | b'*' | b'<' | b'\\' | b'^' | b'~' | b':' | b'+')
        };
        while self.depth <= MAX_NESTING
            && let Some(distance) = text.as_bytes()[index..].iter().position(is_special)
        {
            index += distance;
            let (before, rest) = (&text[literal_start..index], &text[index..]);
            // A macro's name precedes its colon.
            let name = if rest.starts_with(':') { get_last_word(before) } else { "" };
            let window = &rest[..rest.floor_char_boundary(MAX_SPAN_LENGTH)];
            let Some((inlines, length)) = self.parse_markup(&text[..index], name, window) else {
                index += 1;
                continue;
            };
            push_text(&mut phrase, &before[..before.len() - name.len()]);
            append_phrase(&mut phrase, inlines);
            index += length;
            literal_start = index;
        }
        push_text(&mut phrase, &text[literal_start..]);
        phrase
    }

    fn parse_nested(self, text: &str) -> Phrase {
        let mut phrase = Self { depth: self.depth + 1, ..self }.parse(text);
        trim_phrase(&mut phrase);
        phrase
    }

    /// Parses the markup at the start of `text`, and returns its length.
    fn parse_markup(self, before: &str, name: &str, text: &str) -> Option<(Phrase, usize)> {
        let enclosed = |open: &str, close: &str| {
            let (content, _) = text.strip_prefix(open)?.split_once(close)?;
            (!content.is_empty()).then_some((content, open.len() + content.len() + close.len()))
        };
        let make_text = |text: &str| vec![Inline::Text(text.to_owned())];
        match text.as_bytes()[0] {
            b'{' => {
                let (name, length) = enclosed("{", "}")?;
                is_attribute_name(name).then(|| (self.expand_attribute(name), length))
            }
            b'\\' => {
                let escaped = text.get(1..2).filter(|next| "{`_*<^~|'+[]".contains(next))?;
                Some((make_text(escaped), 2))
            }
            b'`' if let Some((code, length)) = enclosed("`+", "+`") => {
                Some((vec![Inline::Code(code.to_owned())], length))
            }
            b'`' => {
                let (code, length) = enclosed("``", "``").or_else(|| enclosed("`", "`"))?;
                // An attribute is expanded, but `*` and `_` in C code are not formatting.
                let code = match code.contains('{') {
                    true => to_plain_text(&self.parse_nested(code)),
                    false => code.trim().replace("\\|", "|"),
                };
                Some((apply_style(make_text(&code), Inline::Code), length))
            }
            b'+' => {
                let (content, length) = enclosed("+++", "+++")?;
                Some((make_text(content), length))
            }
            b'<' => {
                let (content, length) = enclosed("<<", ">>")?;
                let (id, label) = content.split_once(',').unwrap_or((content, ""));
                let phrase = match label.trim() {
                    _ if id.contains(' ') => return None,
                    "" => apply_style(make_text(&id.replace('-', " ")), Inline::Text),
                    label => self.parse_nested(label),
                };
                Some((phrase, length))
            }
            mark @ (b'^' | b'~') => {
                let (content, length) = enclosed(&text[..1], &text[..1])?;
                let prefix = match mark {
                    _ if content.contains(' ') => return None,
                    b'^' if matches!(content, "st" | "nd" | "rd" | "th") => "",
                    b'^' => "^",
                    _ => "_",
                };
                let content = to_plain_text(&self.parse_nested(content));
                Some((make_text(&[prefix, &content].concat()), length))
            }
            b':' => self.parse_macro(name, text),
            mark => {
                let doubled = if mark == b'_' { "__" } else { "**" };
                let (content, length) = enclosed(doubled, doubled)
                    .filter(|(content, _)| !content.starts_with(' ') && !content.ends_with(' '))
                    .or_else(|| find_constrained_span(before, text))
                    .or_else(|| find_unclosed_param(before, text))?;
                if let Some(rest) = text[length..].strip_prefix('[').filter(|_| mark == b'_')
                    && let Some(end) = find_closing_bracket(rest)
                {
                    let [array, index] =
                        [content, &rest[..end]].map(|it| to_plain_text(&self.parse_nested(it)));
                    return Some((
                        vec![Inline::Code(format!("{array}[{index}]"))],
                        length + end + 2,
                    ));
                }
                let style = if mark == b'_' { Inline::Emphasis } else { Inline::Strong };
                Some((apply_style(self.parse_nested(content), style), length))
            }
        }
    }

    /// Parses `:TARGET[CONTENT]`, which follows the macro's `name`.
    fn parse_macro(self, name: &str, text: &str) -> Option<(Phrase, usize)> {
        let is_link = matches!(name, "link" | "xref" | "http" | "https");
        let is_formula = matches!(name, "latexmath" | "asciimath" | "stem");
        if !(is_link || is_formula || matches!(name, "footnote" | "pass" | "image")) {
            return None;
        }
        let (target, rest) = text.split_once('[').filter(|(target, _)| !target.contains(' '))?;
        let content = &rest[..find_closing_bracket(rest)?];
        let phrase = match name {
            "footnote" if !self.in_footnote && !content.is_empty() => {
                let mut phrase = vec![Inline::Text(" (".to_owned())];
                append_phrase(
                    &mut phrase,
                    Self { in_footnote: true, ..self }.parse_nested(content),
                );
                push_text(&mut phrase, ")");
                phrase
            }
            "footnote" | "image" => Phrase::new(),
            _ if is_formula => vec![Inline::Code(content.to_owned())],
            "http" | "https" if content.is_empty() => vec![Inline::Code([name, target].concat())],
            _ => self.parse_nested(content),
        };
        Some((phrase, target.len() + content.len() + "[]".len()))
    }

    fn expand_attribute(self, name: &str) -> Phrase {
        // Only the first level of a footnote expands a definition, so expansion is not exponential.
        if let Some(value) = self.attributes.get(name).filter(|_| self.in_footnote) {
            let value = value.strip_circumfix("pass:n[", "]").unwrap_or(value);
            return Parser { attributes: &Attributes::default(), ..self }.parse_nested(value);
        }
        // `CL_INVALID_DEVICE_TYPE` is a constant, and `CLeglImageKHR_TYPE` is a type.
        let type_name = name.strip_suffix("_TYPE").filter(|_| !is_constant_name(name));
        vec![match CHARACTERS.iter().find(|(known, _)| *known == name) {
            Some((_, text)) => Inline::Text((*text).to_owned()),
            None if let Some(name) = name.strip_suffix("_anchor") => {
                Inline::Anchor(name.to_owned())
            }
            None if let Some(name) = type_name => match name.strip_prefix("unsigned_") {
                Some(name) => Inline::Code(format!("unsigned {name}")),
                None => Inline::Reference(name.to_owned()),
            },
            None if name.starts_with("cl_") => {
                Inline::Reference(name.trim_suffix("_EXT").to_owned())
            }
            None if is_api_name(name) => Inline::Reference(name.to_owned()),
            None if name.starts_with("opencl_c_") => Inline::Code(format!("__{name}")),
            None => Inline::Code(name.to_owned()),
        }]
    }
}

/// Applies `style` to `phrase` if that is plain text. A C name becomes a reference instead.
fn apply_style(mut phrase: Phrase, style: fn(String) -> Inline) -> Phrase {
    if let [Inline::Text(text)] = &mut phrase[..] {
        let text = std::mem::take(text);
        phrase[0] = if is_api_name(&text) { Inline::Reference(text) } else { style(text) };
    }
    phrase
}

fn get_last_word(text: &str) -> &str {
    let word = &text[text.trim_end_matches(|c: char| c.is_ascii_lowercase()).len()..];
    // A footnote can be attached to the preceding word.
    if word.ends_with("footnote") { &word[word.len() - "footnote".len()..] } else { word }
}

/// Finds `_text_` or `*text*` at the start of `text`. Both marks must be at word boundaries.
fn find_constrained_span<'a>(before: &str, text: &'a str) -> Option<(&'a str, usize)> {
    let (mark, rest) = text.split_at(1);
    if before.ends_with(is_word_character) || rest.starts_with(' ') || rest.starts_with(mark) {
        return None;
    }
    let (end, _) = rest.match_indices(mark).find(|&(index, _)| {
        !rest[..index].ends_with(' ') && !rest[index + 1..].starts_with(is_word_character)
    })?;
    Some((&rest[..end], end + 2))
}

/// Finds `_name` at the start of `text`: a parameter whose closing mark is missing.
fn find_unclosed_param<'a>(before: &str, text: &'a str) -> Option<(&'a str, usize)> {
    let rest = text.strip_prefix('_').filter(|_| before.ends_with(' '))?;
    let (name, _) = rest.split_once(|c| !is_word_character(c))?;
    name.starts_with(|first: char| first.is_ascii_lowercase()).then_some((name, name.len() + 1))
}

/// Returns the index of the `]` that closes a bracket which precedes `text`.
fn find_closing_bracket(text: &str) -> Option<usize> {
    let mut depth = 1;
    text.bytes().position(|byte| {
        depth += i32::from(byte == b'[') - i32::from(byte == b']');
        depth == 0
    })
}
