//! AsciiDoc's block structure: paragraphs, lists, tables and delimited blocks.

use std::sync::Arc;

use super::inline::{parse_phrase, prepend_phrase, to_plain_text};
use super::preprocess::{Attributes, locate, make_syntax_error};
use super::table::{Cell, MAX_COLUMN_COUNT, split_rows};
use crate::diagnostics::{
    Diagnostic, MAX_DEPTH, SourceFile, make_count_limit_error, make_depth_limit_error,
};
use crate::model::{Inline, Phrase, Prose, ProseBlock, ProseTable};

const ADMONITIONS: [(&str, &str); 5] = [
    ("NOTE", "Note:"),
    ("TIP", "Tip:"),
    ("IMPORTANT", "Important:"),
    ("CAUTION", "Caution:"),
    ("WARNING", "Warning:"),
];

/// Parses `lines` of `file`. The `include::` of a prototype becomes a paragraph with one anchor.
pub fn parse_blocks<'a>(
    file: &'a Arc<SourceFile>,
    lines: &'a [&'a str],
    attributes: &'a Attributes,
) -> Result<Prose, Diagnostic> {
    Parser { file, attributes, lines, depth: 0 }.parse_all()
}

struct Parser<'a> {
    file: &'a Arc<SourceFile>,
    attributes: &'a Attributes<'a>,
    /// The lines that are not consumed yet.
    lines: &'a [&'a str],
    depth: usize,
}

impl<'a> Parser<'a> {
    fn parse_all(mut self) -> Result<Prose, Diagnostic> {
        let mut prose = Prose::new();
        while !self.lines.is_empty() {
            self.parse_block(&mut prose, &[])?;
        }
        Ok(prose)
    }

    fn parse_nested(&self, lines: &[&str]) -> Result<Prose, Diagnostic> {
        Parser { lines, depth: self.depth + 1, file: self.file, attributes: self.attributes }
            .parse_all()
    }

    fn take_lines(&mut self, count: usize) -> &'a [&'a str] {
        let (taken, rest) = self.lines.split_at(count.min(self.lines.len()));
        self.lines = rest;
        taken
    }

    /// Parses the next block into `prose`. `markers` has the marker of each enclosing list.
    fn parse_block(&mut self, prose: &mut Prose, markers: &[&str]) -> Result<(), Diagnostic> {
        let (mut block_attributes, mut title) = (String::new(), Phrase::new());
        let line = loop {
            let Some(&line) = self.lines.first() else { return Ok(()) };
            if is_block_attribute(line) {
                block_attributes.push_str(line);
            } else if let Some(text) = parse_block_title(line) {
                title = parse_phrase(&[text], self.attributes);
            } else if !matches!(line.trim_start(), "" | "+") {
                break line;
            }
            self.take_lines(1);
        };
        if self.depth >= MAX_DEPTH {
            return Err(make_depth_limit_error(&locate(self.file, line)));
        }
        let start = prose.len();
        let mut admonition = ADMONITIONS.iter().find(|(name, _)| {
            block_attributes.strip_prefix('[').is_some_and(|style| style.starts_with(name))
        });
        if is_delimiter(line) {
            let lines = self.take_delimited_lines(line)?;
            match line.as_bytes()[0] {
                b'|' => prose.push(self.parse_table(line, lines, &block_attributes, title)?),
                b'-' | b'.' | b'+' | b'`' if line != "--" => {
                    prose.push(ProseBlock::Listing(lines.join("\n")));
                }
                _ => prose.extend(self.parse_nested(lines)?),
            }
        } else if is_block_macro(line) {
            self.take_lines(1);
            let anchor = parse_prototype_include(line).map(|name| Inline::Anchor(name.to_owned()));
            prose.extend(anchor.map(|anchor| ProseBlock::Paragraph(vec![anchor])));
        } else if let Some((heading, line_count)) = parse_heading(self.lines) {
            self.take_lines(line_count);
            let heading = to_plain_text(&parse_phrase(&[heading], self.attributes));
            prose.push(ProseBlock::Paragraph(vec![Inline::Strong(heading)]));
        } else if let Some((marker, _)) = parse_list_marker(line) {
            prose.push(self.parse_list(marker, markers)?);
        } else {
            let labeled = ADMONITIONS.iter().find_map(|entry| {
                Some((entry, line.trim_start().strip_prefix(entry.0)?.strip_prefix(": ")?))
            });
            admonition = admonition.or(labeled.map(|(entry, _)| entry));
            let first_line = labeled.map_or(line, |(_, text)| text);
            prose.extend(self.parse_paragraph(first_line, !markers.is_empty()));
        }
        if let Some((_, label)) = admonition {
            let label = vec![Inline::Strong((*label).to_owned()), Inline::Text(" ".to_owned())];
            prepend_phrase(&mut prose[start..], label);
        }
        Ok(())
    }

    fn take_delimited_lines(&mut self, opening: &str) -> Result<&'a [&'a str], Diagnostic> {
        self.take_lines(1);
        let closing = if opening.starts_with('`') { "```" } else { opening };
        let Some(count) = self.lines.iter().position(|line| *line == closing) else {
            let message = format!("the block has no closing `{closing}`");
            return Err(make_syntax_error(self.file, opening, message));
        };
        Ok(&self.take_lines(count + 1)[..count])
    }

    /// Consumes a paragraph, and splits it at each line break. `first_line` is the next line
    /// without its marker.
    fn parse_paragraph(&mut self, first_line: &str, in_list: bool) -> Prose {
        let is_continuation = |[previous, line]: &&[&str; 2]| {
            let can_start_list = in_list || previous.ends_with([':', '+']);
            !(matches!(line.trim_start(), "" | "+")
                || is_delimiter(line)
                || is_block_attribute(line)
                || is_block_macro(line)
                || can_start_list && parse_list_marker(line).is_some())
        };
        let count = 1 + self.lines.array_windows().take_while(is_continuation).count();
        let mut lines = self.take_lines(count).to_vec();
        // The term of a description list ends with two colons.
        lines[0] = first_line.strip_suffix("::").unwrap_or(first_line);
        let parts = lines.split_inclusive(|line| line.ends_with(" +"));
        let phrases = parts.map(|lines| parse_phrase(lines, self.attributes));
        phrases.filter(|phrase| !phrase.is_empty()).map(ProseBlock::Paragraph).collect()
    }

    fn parse_list(&mut self, marker: &str, outer: &[&str]) -> Result<ProseBlock, Diagnostic> {
        let markers = [outer, &[marker]].concat();
        let mut items = Vec::new();
        self.depth += 1;
        while let Some(&line) = self.lines.first()
            && let Some((_, text)) = parse_list_marker(line).filter(|(other, _)| *other == marker)
        {
            let mut item = self.parse_paragraph(text, true);
            while self.skip_to_attached_block(line, &markers) {
                self.parse_block(&mut item, &markers)?;
            }
            items.push(item);
        }
        self.depth -= 1;
        Ok(ProseBlock::List { is_ordered: marker.ends_with('.'), items })
    }

    /// Skips blank lines. Returns whether the next block belongs to the list item at `item_line`.
    fn skip_to_attached_block(&mut self, item_line: &str, markers: &[&str]) -> bool {
        let is_skipped = |line: &&&str| {
            matches!(line.trim_start(), "" | "+")
                || is_block_macro(line) && parse_prototype_include(line).is_none()
        };
        let skipped = self.take_lines(self.lines.iter().take_while(is_skipped).count());
        let Some(line) = self.lines.first() else { return false };
        let get_indent = |line: &str| line.len() - line.trim_start().len();
        match parse_list_marker(line) {
            Some((marker, _)) => !markers.contains(&marker),
            None => {
                skipped.iter().any(|line| line.trim_start() == "+")
                    || get_indent(line) > get_indent(item_line)
            }
        }
    }

    fn parse_table(
        &self,
        opening: &str,
        lines: &[&str],
        attributes: &str,
        title: Phrase,
    ) -> Result<ProseBlock, Diagnostic> {
        let rows = split_rows(lines, attributes).ok_or_else(|| {
            make_count_limit_error(MAX_COLUMN_COUNT, "columns", &locate(self.file, opening))
        })?;
        let parse_row = |cells: &Vec<Cell>| {
            let first_line = cells.iter().flat_map(|cell| &cell.lines).next().unwrap_or(&opening);
            let cells = cells.iter().map(|cell| self.parse_nested(&cell.lines));
            Ok(locate(self.file, first_line.trim()).wrap(cells.collect::<Result<Vec<_>, _>>()?))
        };
        let mut rows = rows.iter().map(parse_row).collect::<Result<Vec<_>, Diagnostic>>()?;
        // A row on the first line, followed by a blank line, is an implicit header.
        let is_row =
            |line: &str| rows.first().is_some_and(|row| row.len() == line.matches('|').count());
        let has_header =
            attributes.contains("header") || matches!(lines, [first, "", ..] if is_row(first));
        let header = if has_header && !rows.is_empty() { rows.remove(0).value } else { Vec::new() };
        Ok(ProseBlock::Table(ProseTable { title, header, rows }))
    }
}

fn is_delimiter(line: &str) -> bool {
    let is_run = |text: &str, mark: u8| text.len() >= 3 && text.bytes().all(|byte| byte == mark);
    match line.as_bytes() {
        b"--" | [b'`', b'`', b'`', ..] => true,
        [b'|', ..] => is_run(&line[1..], b'='),
        [mark @ (b'-' | b'.' | b'+' | b'=' | b'*' | b'_'), ..] => is_run(&line[1..], *mark),
        _ => false,
    }
}

/// Whether `line` is an attribute list or a block anchor.
fn is_block_attribute(line: &str) -> bool {
    line.starts_with('[') && line.ends_with(']')
}

fn is_block_macro(line: &str) -> bool {
    let line = line.trim_start();
    line.ends_with(']') && (line.starts_with("include::") || line.starts_with("image::"))
        || matches!(line, "<<<" | "'''")
}

fn parse_block_title(line: &str) -> Option<&str> {
    line.strip_prefix('.').filter(|title| !title.is_empty() && !title.starts_with([' ', '.']))
}

/// Returns the text and the line count of `== Title`, or of a title that is underlined.
fn parse_heading<'a>(lines: &[&'a str]) -> Option<(&'a str, usize)> {
    let is_underline = |line: &str, title: &str| {
        line.len() > 2
            && line.len().abs_diff(title.len()) <= 1
            && ['=', '-', '~', '^'].iter().any(|mark| line.chars().all(|c| c == *mark))
    };
    match lines {
        [title, next, ..]
            if title.starts_with(char::is_alphanumeric) && is_underline(next, title) =>
        {
            Some((title, 2))
        }
        _ => {
            Some((lines.first()?.strip_prefix('=')?.trim_start_matches('=').strip_prefix(' ')?, 1))
        }
    }
}

/// Returns the command of `include::{generated}/api/protos/COMMAND.txt[]`.
fn parse_prototype_include(line: &str) -> Option<&str> {
    let (name, _) = line.split_once("/protos/")?.1.split_once('.')?;
    crate::c::is_identifier(name).then_some(name)
}

/// Splits a list item into its marker and its text. All numbers count as the marker `1.`.
fn parse_list_marker(line: &str) -> Option<(&str, &str)> {
    let line = line.trim_start();
    if !line.starts_with(|first: char| matches!(first, '*' | '-' | '.' | '0'..='9')) {
        return None;
    }
    let (marker, text) = line.split_once([' ', '\t'])?;
    let is_run = |mark: char| marker.len() <= 5 && marker.chars().all(|c| c == mark);
    match marker.strip_suffix('.').map(str::parse::<u8>) {
        Some(Ok(_)) => Some(("1.", text)),
        _ => (marker == "-" || is_run('*') || is_run('.')).then_some((marker, text)),
    }
}
