//! Renders prose as Markdown in which text stays text: it starts no doc test, tag or link.

use super::code_writer::find_line_end;
use super::docs::is_hidden;
use crate::config::Layer;
use crate::model::{Inline, Map, ProseBlock, ProseTable, list_paragraphs};
use crate::plan::{Cfg, DocLink, DocLinks};

/// The column at which text is wrapped. It reserves columns for the marker of a method's docs.
const MAX_WIDTH: usize = 92;

/// The Markdown of one part of an item's docs.
pub struct Markdown<'a> {
    links: &'a DocLinks,
    layer: Layer,
    /// The names that are set as code instead of in italics.
    params: Vec<&'a str>,
    text: String,
    /// The indentation of the current list item.
    indent: usize,
    /// Whether the current line has a list marker and no text yet.
    is_after_marker: bool,
    used_links: Map<&'a str, &'a DocLink>,
}

impl<'a> Markdown<'a> {
    /// Starts docs in the crate of `layer`, for a command that has `params`.
    pub fn new(links: &'a DocLinks, layer: Layer, params: Vec<&'a str>) -> Self {
        let (text, used_links) = Default::default();
        Self { links, layer, params, text, indent: 0, is_after_marker: false, used_links }
    }

    /// Returns the lines of Rust that continue an item's doc comment with this text.
    pub fn into_doc_comment(self) -> String {
        let mut source = String::with_capacity(self.text.len() * 2);
        let separator = (!self.used_links.is_empty()).then_some("");
        for line in [""].into_iter().chain(self.text.lines()).chain(separator) {
            source.extend([if line.is_empty() { "///" } else { "/// " }, line, "\n"]);
        }
        for (name, link) in self.used_links {
            let label = format_label(name, link);
            // The first definition takes precedence: a disabled item links to the crate's root.
            if let Cfg::If(predicate) = &link.cfg {
                source.extend([
                    "#[cfg_attr(not(",
                    predicate,
                    "), doc = \"",
                    &label,
                    ": crate\")]\n",
                ]);
            }
            source.extend(["/// ", &label, ": ", &link.target, "\n"]);
        }
        source
    }

    pub fn write_heading(&mut self, heading: &str) {
        self.start_block();
        self.write_line(heading);
    }

    pub fn write_prose(&mut self, prose: &[ProseBlock]) {
        for block in prose {
            match block {
                ProseBlock::Paragraph(phrase) => self.write_paragraph(phrase),
                ProseBlock::List { is_ordered, items } => {
                    let marker = if *is_ordered { "1. " } else { "- " };
                    let items = items.iter().filter(|item| !item.is_empty());
                    self.write_list(marker, items, |out, item| out.write_prose(item));
                }
                ProseBlock::Listing(code) => self.write_listing(code),
                ProseBlock::Table(table) => self.write_table(table),
            }
        }
    }

    pub fn write_paragraph(&mut self, phrase: &[Inline]) {
        let markdown = self.format_phrase(phrase);
        let mut rest = markdown.trim();
        if !rest.is_empty() {
            self.start_block();
        }
        while !rest.is_empty() {
            let width = MAX_WIDTH.saturating_sub(self.indent);
            let (line, remainder) = rest.split_at(find_line_end(rest, width));
            self.write_line(line.trim_end());
            rest = remainder.trim_start();
        }
    }

    pub fn write_list<T>(
        &mut self,
        marker: &str,
        items: impl IntoIterator<Item = T>,
        write_item: impl Fn(&mut Self, T),
    ) {
        for (index, item) in items.into_iter().enumerate() {
            if index == 0 && self.indent == 0 {
                self.start_block();
            }
            self.start_line();
            self.text.push_str(marker);
            self.indent += marker.len();
            self.is_after_marker = true;
            write_item(self, item);
            self.indent -= marker.len();
            if std::mem::take(&mut self.is_after_marker) {
                self.text.push_str("…\n");
            }
        }
    }

    fn write_listing(&mut self, code: &str) {
        // The fence is longer than any run of backticks in the code.
        let longest_run = code.split(|c| c != '`').map(str::len).max().unwrap_or_default();
        let fence = "`".repeat(longest_run.max(2) + 1);
        self.write_heading(&format!("{fence}c"));
        code.lines().for_each(|line| self.write_line(replace_hidden(line).trim_end()));
        self.write_line(&fence);
    }

    fn write_table(&mut self, table: &ProseTable) {
        let Some(first_row) = table.rows.first() else { return };
        self.write_paragraph(&table.title);
        self.start_block();
        let column_count = first_row.len();
        for (index, row) in
            [&table.header].into_iter().chain(table.rows.iter().map(|it| &**it)).enumerate()
        {
            let mut line = "|".to_owned();
            for column in 0..column_count {
                for phrase in row.get(column).map_or_default(|cell| list_paragraphs(cell)) {
                    line.extend([" ", &self.format_phrase(phrase).replace('|', "\\|")]);
                }
                line.push_str(" |");
            }
            self.write_line(&line);
            if index == 0 {
                self.write_line(&format!("|{}", "---|".repeat(column_count)));
            }
        }
    }

    fn start_block(&mut self) {
        if !self.is_after_marker && !self.text.is_empty() {
            self.text.push('\n');
        }
    }

    fn start_line(&mut self) {
        if !std::mem::take(&mut self.is_after_marker) {
            self.text.extend(std::iter::repeat_n(' ', self.indent));
        }
    }

    fn write_line(&mut self, line: &str) {
        if !line.is_empty() {
            self.start_line();
        }
        self.text.extend([line, "\n"]);
    }

    /// Formats `phrase` as one line.
    fn format_phrase(&mut self, phrase: &[Inline]) -> String {
        let length: usize = phrase.iter().map(|inline| inline.as_str().len() + 4).sum();
        let mut line = String::with_capacity(length);
        for (index, inline) in phrase.iter().enumerate() {
            let next = phrase.get(index + 1);
            match inline {
                Inline::Text(text) => push_escaped(&mut line, text),
                Inline::Code(code) => push_code(&mut line, code),
                Inline::Emphasis(text) if self.is_code(text) => push_code(&mut line, text),
                Inline::Emphasis(text) => push_styled(&mut line, "*", text, next),
                Inline::Strong(text) => push_styled(&mut line, "**", text, next),
                Inline::Reference(name) | Inline::Anchor(name) => {
                    self.push_link(&mut line, name, next)
                }
            }
        }
        line
    }

    fn is_code(&self, text: &str) -> bool {
        self.params.contains(&text) || text.contains(['_', '[']) && !text.contains(' ')
    }

    fn push_link(&mut self, line: &mut String, name: &str, next: Option<&Inline>) {
        let Some((name, link)) = self.links.find(self.layer, name) else {
            return push_code(line, name);
        };
        self.used_links.insert(name, link);
        if line.ends_with(['!', ']']) {
            line.push(' ');
        }
        line.extend(["[`", name, "`]"]);
        // A parenthesis or a colon would continue the link.
        if link.is_type || next.is_some_and(|next| next.as_str().starts_with(['(', ':'])) {
            line.push_str(&format_label(name, link));
        }
    }
}

/// Labels ignore case, and `cl_device_type` must differ from `CL_DEVICE_TYPE`.
fn format_label(name: &str, link: &DocLink) -> String {
    if link.is_type { format!("[type-{name}]") } else { format!("[`{name}`]") }
}

fn replace_hidden(text: &str) -> std::borrow::Cow<'_, str> {
    match text.bytes().all(|byte| matches!(byte, b' '..=b'~')) {
        true => text.into(),
        false => text.replace(|c: char| is_hidden(c) || c.is_whitespace(), " ").into(),
    }
}

fn push_escaped(line: &mut String, text: &str) {
    let text = replace_hidden(text);
    let bytes = text.as_bytes();
    let is_word = |index: usize| bytes.get(index).is_some_and(u8::is_ascii_alphanumeric);
    // The first punctuation of a line could start a list, a heading or a quotation.
    // A list number has at most 9 digits, so the end of `line` suffices.
    let is_line_start =
        line.bytes().rev().take(10).all(|byte| byte.is_ascii_digit() || byte == b' ');
    let block_marker = is_line_start
        .then(|| bytes.iter().position(|byte| !byte.is_ascii_digit() && *byte != b' '))
        .flatten();
    let mut start = 0;
    for (index, byte) in bytes.iter().enumerate() {
        let is_special = match byte {
            b'\\' | b'`' | b'*' | b'[' | b']' | b'<' | b'~' | b'&' => true,
            b'_' => !(is_word(index.wrapping_sub(1)) && is_word(index + 1)),
            b'/' => text[..index].ends_with(':'),
            b'-' | b'+' | b'=' | b'#' | b'>' | b'.' | b')' => block_marker == Some(index),
            _ => false,
        };
        if is_special {
            line.extend([&text[start..index], "\\"]);
            start = index;
        }
    }
    line.push_str(&text[start..]);
}

fn push_code(line: &mut String, code: &str) {
    let code = replace_hidden(code);
    if code.trim().is_empty() {
        return;
    }
    // Two adjacent code spans would parse as one with a double backtick.
    if line.ends_with('`') {
        line.push(' ');
    }
    line.push('`');
    line.extend(code.trim().chars().map(|c| if c == '`' { '\'' } else { c }));
    line.push('`');
}

/// Adds `text` between two `mark`s, if Markdown recognizes them at this position.
fn push_styled(line: &mut String, mark: &str, text: &str, next: Option<&Inline>) {
    let ends_word = next.is_none_or(|next| matches!(next, Inline::Text(it) if it.starts_with(' ')));
    let is_recognized = text.starts_with(char::is_alphanumeric)
        && text.ends_with(|c: char| c.is_alphanumeric() || ends_word && c.is_ascii_punctuation())
        && !line.ends_with('*');
    let mark = if is_recognized { mark } else { "" };
    line.push_str(mark);
    push_escaped(line, text);
    line.push_str(mark);
}
