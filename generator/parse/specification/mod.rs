//! The AsciiDoc sources of the OpenCL specification to a [`Specification`].
//!
//! `preprocess`, `blocks`, `table` and `inline` parse the subset of AsciiDoc that Khronos uses.
//! `page`, `errors` and `constants` interpret the result by the specification's conventions.

mod blocks;
mod constants;
mod errors;
mod inline;
mod page;
mod preprocess;
mod table;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use preprocess::{Attributes, locate, make_syntax_error, preprocess};

use crate::diagnostics::{
    Code, Diagnostic, Diagnostics, Name, Severity, SourceFile, make_count_limit_error,
};
use crate::input::SpecificationFiles;
use crate::model::{CommandText, Inline, ProseBlock, Specification};
use crate::parallel;

/// The maximum number of commands that share a reference page or an error list.
const MAX_SHARING_COMMAND_COUNT: usize = 16;

/// Parses `files`. A chapter that cannot be parsed is an error; a vendor's document is skipped
/// with a warning.
pub fn parse_specification(files: &SpecificationFiles) -> (Specification, Diagnostics) {
    let mut diagnostics = Diagnostics::from_iter(files.warning.clone());
    let footnotes = diagnostics.check(preprocess(&files.footnotes));
    let attributes = footnotes.map_or_default(|document| document.attributes);
    let parse_chapter = |file: &Arc<SourceFile>, diagnostics: &mut Diagnostics| {
        let mut chapter = diagnostics.check(parse_chapter(file, &attributes)).unwrap_or_default();
        chapter.copyright = find_copyright(file);
        if !has_open_license(file) {
            let message =
                "the file does not declare the license CC-BY-4.0, so its prose is omitted";
            diagnostics.push(
                Diagnostic::warning(Code::UnlicensedProse, message).at(&file.create_span(0..0)),
            );
            chapter.remove_prose();
        }
        chapter
    };
    let parse_extension = |file: &Arc<SourceFile>, diagnostics: &mut Diagnostics| {
        parse_extension(file).unwrap_or_else(|error| {
            let warning = Diagnostic { severity: Severity::Warning, ..error };
            diagnostics.push(warning.help("the document is skipped"));
            Specification::default()
        })
    };
    let ((mut specification, in_chapters), (extensions, in_extensions)) = parallel::join(
        || parallel::map_and_merge(&files.chapters, parse_chapter, Specification::append),
        || parallel::map_and_merge(&files.extensions, parse_extension, Specification::append),
    );
    specification.append(extensions);
    diagnostics.extend(in_chapters.into_iter().chain(in_extensions));
    (specification, diagnostics)
}

fn iter_header_comments(file: &SourceFile) -> impl Iterator<Item = &str> {
    file.text.lines().map_while(|line| line.strip_prefix("//")).map(str::trim)
}

fn has_open_license(file: &SourceFile) -> bool {
    let names = ["CC-BY-4.0", "Creative Commons Attribution 4.0"];
    iter_header_comments(file).any(|line| names.iter().any(|name| line.contains(name)))
}

fn find_copyright(file: &SourceFile) -> Option<String> {
    let notice = iter_header_comments(file).find(|line| line.starts_with("Copyright"))?;
    Some(notice.split(" This work").next().unwrap_or(notice).to_owned())
}

/// A reference page, or the lines between two.
struct Section<'a> {
    page: Option<Name>,
    lines: &'a [&'a str],
}

fn parse_chapter(
    file: &Arc<SourceFile>,
    attributes: &Attributes,
) -> Result<Specification, Diagnostic> {
    let document = preprocess(file)?;
    let sections = split_sections(file, &document.lines)?;
    let parts = parallel::map(&sections, |section| parse_section(file, section, attributes));
    let mut specification = Specification::default();
    for part in parts {
        specification.append(part?);
    }
    Ok(specification)
}

/// Splits `lines` at each `[open,refpage='NAME']` block, so that they can be parsed in parallel.
fn split_sections<'a>(
    file: &Arc<SourceFile>,
    mut lines: &'a [&'a str],
) -> Result<Vec<Section<'a>>, Diagnostic> {
    let find_page = |(index, [line, next]): (usize, &[&'a str; 2])| {
        let (name, _) = line.strip_prefix("[open,refpage='")?.split_once('\'')?;
        (*next == "--").then_some((index, name))
    };
    let mut sections = Vec::new();
    while let Some((index, name)) = lines.array_windows().enumerate().find_map(find_page) {
        let (before, rest) = (&lines[..index], &lines[index + 2..]);
        let Some(length) = rest.iter().position(|line| *line == "--") else {
            let message = "the reference page has no closing `--`".to_owned();
            return Err(make_syntax_error(file, name, message));
        };
        let page = Some(locate(file, name).wrap(name.to_owned()));
        sections.push(Section { page: None, lines: before });
        sections.push(Section { page, lines: &rest[..length] });
        lines = &rest[length + 1..];
    }
    sections.push(Section { page: None, lines });
    Ok(sections)
}

fn parse_section(
    file: &Arc<SourceFile>,
    section: &Section,
    attributes: &Attributes,
) -> Result<Specification, Diagnostic> {
    let mut specification = Specification::default();
    let mut prose = blocks::parse_blocks(file, section.lines, attributes)?;
    let commands = section.page.as_ref().map_or_default(|_| page::list_commands(&prose));
    let page = section.page.as_ref().filter(|_| !commands.is_empty());
    if let Some(name) = page.filter(|_| commands.len() > MAX_SHARING_COMMAND_COUNT) {
        let subject = "prototypes in a reference page";
        return Err(make_count_limit_error(MAX_SHARING_COMMAND_COUNT, subject, &name.span));
    }
    constants::extract_constants(&mut prose, &commands, &mut specification);
    if let Some(name) = page {
        let text = page::read_page(name, prose);
        let texts = std::iter::repeat_n(text, commands.len());
        specification.commands.extend(commands.into_iter().zip(texts));
    }
    Ok(specification)
}

/// Reads the query types and error codes of a vendor's document. Most of these documents reserve
/// all rights, so no prose is kept.
fn parse_extension(file: &Arc<SourceFile>) -> Result<Specification, Diagnostic> {
    let mut specification = Specification::default();
    let (document, attributes) = (preprocess(file)?, Attributes::default());
    let mut prose = blocks::parse_blocks(file, &document.lines, &attributes)?;
    constants::extract_constants(&mut prose, &[], &mut specification);
    // These documents have no reference pages. An error list belongs to the commands of the last
    // paragraph that starts with "A and B return".
    let mut subjects = Vec::new();
    for [block, next] in prose.array_windows() {
        let ProseBlock::Paragraph(phrase) = block else { continue };
        subjects = Some(list_subjects(phrase)).filter(|it| !it.is_empty()).unwrap_or(subjects);
        if let ProseBlock::List { items, .. } = next
            && errors::is_error_introduction(phrase)
            && errors::is_error_list(next)
        {
            for name in subjects.drain(..).take(MAX_SHARING_COMMAND_COUNT) {
                let entry = specification.commands.entry(name.to_owned());
                errors::add_errors(
                    items,
                    None,
                    entry.or_insert_with(|| CommandText::new(file.create_span(0..0))),
                );
            }
        }
    }
    specification.remove_prose();
    Ok(specification)
}

/// Returns the commands that precede the verb "return" in the first sentence of `phrase`.
fn list_subjects(phrase: &[Inline]) -> Vec<&str> {
    let is_verb =
        |inline: &Inline| inline.as_str().trim_start().trim_prefix("will ").starts_with("return");
    let subject = &phrase[..phrase.iter().position(is_verb).unwrap_or(0)];
    let is_sentence_end = |inline: &Inline| inline.as_str().contains(". ");
    let subject = subject.rsplit(is_sentence_end).next().unwrap_or_default();
    subject
        .iter()
        .filter_map(Inline::as_name)
        .filter(|name| inline::is_command_name(name))
        .collect()
}
