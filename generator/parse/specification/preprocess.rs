//! AsciiDoc's line-level pass: comments, conditional directives and attribute definitions.

use std::sync::Arc;

use crate::diagnostics::{
    Code, Diagnostic, MAX_DEPTH, SourceFile, Span, make_count_limit_error, make_depth_limit_error,
};
use crate::model::Map;

/// The maximum length of a line or of an attribute's value, in bytes.
const MAX_LINE_LENGTH: usize = 4096;

/// The maximum number of footnotes in a file. Each one copies the value of an attribute.
const MAX_FOOTNOTE_COUNT: usize = 1024;

/// The values of a document's attributes, by name.
pub type Attributes<'a> = Map<&'a str, String>;

/// A file without its comments and directives.
pub struct Document<'a> {
    /// Substrings of the file's text, without trailing whitespace.
    pub lines: Vec<&'a str>,
    pub attributes: Attributes<'a>,
}

/// Returns the position of `text`, which is a substring of `file`.
pub fn locate(file: &Arc<SourceFile>, text: &str) -> Span {
    file.create_span(file.text.substr_range(text).map_or(0..0, |range| range.start..range.end))
}

/// Returns the error for a syntax error at `text`, which is a substring of `file`.
pub fn make_syntax_error(file: &Arc<SourceFile>, text: &str, message: String) -> Diagnostic {
    Diagnostic::error(Code::MalformedAsciiDoc, message).at(&locate(file, text))
}

/// Evaluates the directives of `file` as a build of the specification with all extensions does.
pub fn preprocess(file: &Arc<SourceFile>) -> Result<Document<'_>, Diagnostic> {
    // It would otherwise parse as a chapter without content.
    if file.text.trim().is_empty() {
        return Err(make_syntax_error(file, &file.text[..0], "the file is empty".to_owned()));
    }
    check_limits(file)?;
    let mut document = Document { lines: Vec::new(), attributes: Attributes::default() };
    // The directive of each open conditional, and whether its lines are included.
    let mut conditionals: Vec<(&str, bool)> = Vec::new();
    let mut lines = file.text.lines().map(str::trim_end);
    while let Some(line) = lines.next() {
        let is_active = conditionals.last().is_none_or(|&(_, is_active)| is_active);
        match parse_directive(line) {
            Some(("endif", ..)) => {
                let message = || "`endif` has no matching `ifdef` or `ifndef`".to_owned();
                conditionals.pop().ok_or_else(|| make_syntax_error(file, line, message()))?;
            }
            Some((name, target, content)) => {
                let is_included = is_active && evaluate_condition(name, target);
                if name != "ifeval" && !content.is_empty() {
                    document.lines.extend(is_included.then_some(content));
                } else if conditionals.len() < MAX_DEPTH {
                    conditionals.push((line, is_included));
                } else {
                    return Err(make_depth_limit_error(&locate(file, line)));
                }
            }
            None if !is_active => {}
            None if line.len() >= 4 && line.bytes().all(|byte| byte == b'/') => {
                let message = || "the comment block is not closed".to_owned();
                let end = lines.find(|other| *other == line);
                end.ok_or_else(|| make_syntax_error(file, line, message()))?;
            }
            None if line.starts_with("//") => {}
            None if let Some((name, value)) = parse_attribute_entry(line) => {
                let mut value = value.to_owned();
                while value.ends_with('\\') && value.len() <= MAX_LINE_LENGTH {
                    value.pop();
                    value.push_str(lines.next().unwrap_or_default());
                }
                if value.len() > MAX_LINE_LENGTH {
                    let (subject, span) = ("bytes in an attribute", locate(file, line));
                    return Err(make_count_limit_error(MAX_LINE_LENGTH, subject, &span));
                }
                document.attributes.insert(name, value);
            }
            None => document.lines.push(line),
        }
    }
    match conditionals.pop() {
        Some((line, _)) => {
            Err(make_syntax_error(file, line, "the conditional has no `endif`".to_owned()))
        }
        None => Ok(document),
    }
}

fn check_limits(file: &Arc<SourceFile>) -> Result<(), Diagnostic> {
    if let Some(line) = file.text.lines().find(|line| line.len() > MAX_LINE_LENGTH) {
        let span = locate(file, &line[..0]);
        return Err(make_count_limit_error(MAX_LINE_LENGTH, "bytes in a line", &span));
    }
    let mut footnotes = memchr::memmem::find_iter(file.text.as_bytes(), "footnote:");
    footnotes.nth(MAX_FOOTNOTE_COUNT).map_or(Ok(()), |offset| {
        Err(make_count_limit_error(
            MAX_FOOTNOTE_COUNT,
            "footnotes",
            &file.create_span(offset..offset),
        ))
    })
}

/// Splits a conditional directive, `NAME::TARGET[CONTENT]`.
fn parse_directive(line: &str) -> Option<(&str, &str, &str)> {
    let (name, rest) = line.strip_suffix(']')?.split_once("::")?;
    let (target, content) = rest.split_once('[')?;
    matches!(name, "ifdef" | "ifndef" | "ifeval" | "endif").then_some((name, target, content))
}

/// The attribute of every extension is set. The others select a format or a partial build.
fn evaluate_condition(directive: &str, target: &str) -> bool {
    let is_set = |attribute: &str| attribute.starts_with("cl_");
    let is_defined = target.split(',').any(|conjunction| conjunction.split('+').all(is_set));
    directive != "ifeval" && is_defined == (directive == "ifdef")
}

/// Splits `:NAME: VALUE`.
fn parse_attribute_entry(line: &str) -> Option<(&str, &str)> {
    let (name, value) = line.strip_prefix(':')?.split_once(':')?;
    is_attribute_name(name.trim_matches('!')).then_some((name, value.trim_start()))
}

pub fn is_attribute_name(text: &str) -> bool {
    text.starts_with(|first: char| first.is_ascii_alphabetic())
        && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_-".contains(&byte))
}
