//! Builds doc comments from the registry and its annotations.

use std::fmt::Write;

use super::code_writer::CodeWriter;
use crate::c::Signature;
use crate::model::{Api, Command, Description, Feature, Item};

/// Text from an input file as one paragraph of Markdown. Only code spans stay markup, so it
/// can start no doc test, link or tag.
pub fn escape_markdown(text: &str) -> String {
    // Most text needs no change.
    let is_plain = |byte: u8| matches!(byte, b' '..=b'~') & !is_markdown_syntax(byte.into());
    // A fold does not short-circuit, so it is vectorized.
    if text.bytes().fold(true, |all, byte| all & is_plain(byte))
        && !text.starts_with([' ', '-', '+', '='])
        && !text.ends_with(' ')
        && !text.contains("  ")
        && has_code_spans(text)
    {
        return text.to_owned();
    }
    let words: Vec<_> = text
        .split(|c: char| c.is_whitespace() || is_hidden(c))
        .filter(|word| !word.is_empty())
        .collect();
    let line = words.join(" ");
    let has_spans = has_code_spans(&line);
    let mut markdown = String::with_capacity(line.len());
    let mut in_code = false;
    for (offset, c) in line.char_indices() {
        in_code ^= has_spans && c == '`';
        let is_special = is_markdown_syntax(c) && (c != '/' || line[..offset].ends_with(':'))
            || c == '`' && !has_spans;
        if !in_code && (is_special || offset == 0 && "-+=".contains(c)) {
            markdown.push('\\');
        }
        markdown.push(c);
    }
    markdown
}

fn is_markdown_syntax(c: char) -> bool {
    matches!(c, '\\' | '[' | ']' | '<' | '>' | '~' | '#' | '*' | '|' | '/')
}

/// Whether every backtick in `text` opens or closes a simple code span.
fn has_code_spans(text: &str) -> bool {
    let backtick_count = text.bytes().filter(|&byte| byte == b'`').count();
    backtick_count == 0 || backtick_count.is_multiple_of(2) && !text.contains("``")
}

/// Whether `c` is a control character or changes the direction of text.
pub fn is_hidden(c: char) -> bool {
    c.is_control() || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// The name of a version or an extension in a sentence.
pub fn format_feature(feature: &Feature) -> String {
    let mut text = String::new();
    append_feature(&mut text, feature);
    text
}

fn append_feature(text: &mut String, feature: &Feature) {
    match feature.version {
        Some(version) => {
            write!(text, "OpenCL {version}").expect("writing to a `String` cannot fail")
        }
        None => text.extend(["`", &feature.name, "`"]),
    }
}

/// The sentence that lists the providers of `item`.
pub fn format_providers<T>(api: &Api, item: &Item<T>) -> String {
    if item.gate.is_never() {
        return "No version or extension requires it.".to_owned();
    }
    let mut sentence = String::with_capacity(96);
    for (index, alternative) in item.gate.0.iter().enumerate() {
        sentence.push_str(if index == 0 { "From " } else { " or " });
        for (index, name) in alternative.iter().enumerate() {
            sentence.push_str(if index == 0 { "" } else { " with " });
            append_feature(&mut sentence, &api.features[name]);
        }
    }
    sentence + "."
}

/// The revision, dependencies and status of `extension`.
pub fn describe_extension(api: &Api, extension: &Feature) -> String {
    let mut docs = format!("`{}`", extension.name);
    if let Some([major, minor, patch]) = extension.revision {
        docs += &format!(", revision {major}.{minor}.{patch}");
    }
    docs.push('.');
    if !extension.enables.is_empty() {
        let dependencies: Vec<_> =
            extension.enables.iter().map(|name| format_feature(&api.features[name])).collect();
        docs += &format!(" It requires {}.", dependencies.join(" and "));
    }
    for (verb, other) in [
        ("was promoted to", &extension.promoted_to),
        ("is superseded by", &extension.superseded_by),
    ] {
        if let Some(other) = other.as_ref().and_then(|other| api.features.get(other)) {
            docs += &format!(" It {verb} {}.", format_feature(other));
        }
    }
    if extension.experimental {
        docs += "\n\nIt is experimental: another revision may use the same names with different signatures.";
    }
    docs
}

/// A prototype, with a line for each parameter if it is long.
pub fn format_prototype(name: &str, signature: &Signature) -> String {
    let params: Vec<_> =
        signature.params.iter().map(|param| param.ty.to_c_declaration(&param.name)).collect();
    let start = signature.returns.to_c_declaration(name);
    match start.len() + params.iter().map(|param| param.len() + 2).sum::<usize>() {
        _ if params.is_empty() || matches!(signature.returns, crate::c::CType::Function(_)) => {
            format!("{};", signature.to_c_prototype(name))
        }
        ..=90 => format!("{start}({});", params.join(", ")),
        _ => format!("{start}(\n    {});", params.join(",\n    ")),
    }
}

/// Writes the annotated description of `constant`, if it has one.
pub fn write_description(out: &mut CodeWriter, api: &Api, constant: &str) {
    let Some(Description { text, unit }) = api.descriptions.constants.get(constant) else { return };
    match unit {
        Some(unit) => out.write_doc(escape_markdown(&format!("{text} Unit: {unit}."))),
        None => out.write_doc(escape_markdown(text)),
    }
}

/// The first paragraph of a command's docs.
pub fn format_summary(command: &Item<Command>) -> String {
    command.summary.as_deref().map_or_else(|| format!("Calls `{}`.", command.name), escape_markdown)
}

/// A command's name, as a link to its reference page if it has one.
pub fn format_reference(command: &Item<Command>) -> String {
    let is_url = |page: &&String| {
        page.starts_with("http")
            && page.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'A'..=b'Z' | b'0'..=b'9' | b'-' | b'.' | b'_' | b'~' | b':' | b'/' | b'#' | b'%' | b'?' | b'=' | b'&'))
    };
    match command.page.as_ref().filter(is_url) {
        Some(page) => format!("[`{}`]({page})", command.name),
        None => format!("`{}`", command.name),
    }
}

/// Writes the section that lists the error codes of `command`, if it has any.
pub fn write_errors(out: &mut CodeWriter, command: &Command) {
    if !command.errors.is_empty() {
        out.write_doc("# Errors");
        out.write_doc(["`", &command.errors.join("`, `"), "`."].concat());
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_code_spans_stay_markup() {
        assert_eq!(super::escape_markdown("Reads `a[0]`\n  of <b>."), r"Reads `a[0]` of \<b\>.");
        assert_eq!(super::escape_markdown("```\nboom()\n```"), r"\`\`\` boom() \`\`\`");
        assert_eq!(super::escape_markdown("- [x](http://y) \u{202e}z"), r"\- \[x\](http:\//y) z");
    }
}
