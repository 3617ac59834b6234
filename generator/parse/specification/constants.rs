//! Extracts the meanings of constants, and the rows of query tables.

use std::ops::Range;
use std::sync::Arc;

use super::inline::{is_command_name, is_constant_name, prepend_phrase, push_text, to_plain_text};
use crate::model::{
    Inline, OneOrMany, Phrase, Prose, ProseBlock, ProseTable, QueryFacts, QueryRow, Specification,
    list_paragraphs,
};

/// The maximum number of adjacent paragraphs of bare names that share a definition.
const MAX_NAME_COUNT: usize = 16;

/// Adds the constants that `prose` defines to `specification`. `commands` are those of its page.
/// A table of constants is replaced with a list of their names, because each has its own docs.
pub fn extract_constants(
    prose: &mut Prose,
    commands: &[String],
    specification: &mut Specification,
) {
    for index in 0..prose.len() {
        match &mut prose[index] {
            ProseBlock::Paragraph(phrase) => {
                let names = list_anchors(phrase);
                if names.is_empty() {
                    continue;
                }
                let meaning = prose[find_definition(prose, index)].to_vec();
                if !list_paragraphs(&meaning).into_iter().all(is_name_list) {
                    add_meaning(names, Arc::new(meaning), specification);
                }
            }
            ProseBlock::List { items, .. } => {
                items.iter_mut().for_each(|item| extract_constants(item, commands, specification));
            }
            ProseBlock::Table(table) => {
                if let Some(summary) = read_table(table, commands, specification) {
                    prose[index] = ProseBlock::Paragraph(summary);
                }
            }
            ProseBlock::Listing(_) => {}
        }
    }
}

/// Returns the blocks that define the anchors of the paragraph at `index`. A list of bare names
/// belongs to the sentence that introduces it, or else to the text that follows it.
fn find_definition(prose: &Prose, index: usize) -> Range<usize> {
    let get_paragraph = |index: usize| match prose.get(index) {
        Some(ProseBlock::Paragraph(phrase)) => Some(phrase),
        _ => None,
    };
    let has_only_names = |index: &usize| get_paragraph(*index).is_some_and(is_name_list);
    let ends_with_colon =
        |index| get_paragraph(index).is_some_and(|it| to_plain_text(it).ends_with(':'));
    let is_plain_text = |index: usize| {
        prose.get(index).is_some_and(|block| !matches!(block, ProseBlock::Table(_)))
            && list_paragraphs(&prose[index..=index]).iter().all(|it| list_anchors(it).is_empty())
    };
    if !has_only_names(&index) {
        return index..index + 1 + usize::from(ends_with_colon(index) && is_plain_text(index + 1));
    }
    let start = index - (0..index).rev().take(MAX_NAME_COUNT).take_while(has_only_names).count();
    let end = index + (index..).take(MAX_NAME_COUNT).take_while(has_only_names).count();
    match start.checked_sub(1).filter(|&previous| ends_with_colon(previous)) {
        Some(previous) => previous..end,
        None => start..end + usize::from(is_plain_text(end)),
    }
}

fn add_meaning(names: Vec<String>, meaning: Arc<Prose>, specification: &mut Specification) {
    for name in names.into_iter().filter(|_| !meaning.is_empty()) {
        specification.constants.entry(name).or_insert_with(|| Arc::clone(&meaning));
    }
}

fn list_anchors(phrase: &Phrase) -> Vec<String> {
    let anchors = phrase.iter().filter(|inline| matches!(inline, Inline::Anchor(_)));
    anchors.map(Inline::as_str).filter(|name| is_constant_name(name)).map(str::to_owned).collect()
}

/// Whether `phrase` has only names and conjunctions, optionally followed by a footnote.
fn is_name_list(phrase: &Phrase) -> bool {
    let mut text = remove_footnote(phrase).iter().filter(|inline| inline.as_name().is_none());
    text.all(|inline| matches!(inline.as_str().trim_matches([' ', ',', '.']), "" | "or" | "and"))
}

/// Returns `phrase` without a final parenthesis.
fn remove_footnote(phrase: &Phrase) -> &[Inline] {
    let has_footnote = phrase.last().is_some_and(|last| last.as_str().ends_with(')'));
    let start = phrase.iter().position(|inline| has_footnote && inline.as_str().starts_with(" ("));
    &phrase[..start.unwrap_or(phrase.len())]
}

/// Returns the constants that the first `cell` of a row defines or lists.
fn list_keys(cell: &Prose) -> Vec<String> {
    let list_paragraph_keys = |phrase: &Phrase| {
        if !is_name_list(phrase) {
            return list_anchors(phrase);
        }
        let names = remove_footnote(phrase).iter().map(|inline| inline.as_str().trim());
        names.filter(|name| is_constant_name(name)).map(str::to_owned).collect()
    };
    list_paragraphs(cell).into_iter().flat_map(list_paragraph_keys).collect()
}

fn get_cell_text(cell: &Prose) -> String {
    let paragraphs = list_paragraphs(cell).into_iter().map(|phrase| to_plain_text(phrase));
    paragraphs.collect::<Vec<_>>().join(" ")
}

/// Reads the rows of `table`. If they describe constants, returns a paragraph that lists them.
fn read_table(
    table: &mut ProseTable,
    page_commands: &[String],
    specification: &mut Specification,
) -> Option<Phrase> {
    let headings: Vec<_> = table.header.iter().map(get_cell_text).collect();
    let find_column = |name: &str| headings.iter().position(|it| it.eq_ignore_ascii_case(name));
    let (result_column, input_column) = (find_column("return type"), find_column("input type"));
    let mut commands = page_commands.to_vec();
    if commands.is_empty() {
        let names = table.title.iter().filter_map(Inline::as_name);
        commands.extend(names.filter(|name| is_command_name(name)).take(1).map(str::to_owned));
    }
    let mut listed_keys = Vec::new();
    for row in &mut table.rows {
        let cells = &mut row.value;
        let get_anchors = |cell: &Prose| -> Vec<_> {
            list_paragraphs(cell).into_iter().flat_map(list_anchors).collect()
        };
        let is_key_cell = |cell: &Prose| {
            list_paragraphs(cell).first().is_some_and(|first| is_name_list(first))
                && !get_anchors(cell).is_empty()
        };
        let key_column = cells.iter().position(is_key_cell).filter(|_| result_column.is_none());
        let key_column = key_column.unwrap_or(0);
        let (keys, anchors) = (list_keys(&cells[key_column]), get_anchors(&cells[key_column]));
        let mut description = Prose::new();
        // The last column comes first. Each except the description is labeled with its heading.
        for (column, cell) in cells.iter_mut().enumerate().rev() {
            if column == key_column || [result_column, input_column].contains(&Some(column)) {
                continue;
            }
            extract_constants(cell, &[], specification);
            let start = description.len();
            description.extend(cell.iter().cloned());
            if let Some(heading) = headings.get(column).filter(|it| !is_description_heading(it)) {
                prepend_phrase(
                    &mut description[start..],
                    vec![Inline::Text(format!("{heading}: "))],
                );
            }
        }
        let description = Arc::new(description);
        if let Some(result_column) = result_column {
            let types = list_types(&cells[result_column]);
            let inputs = input_column.map_or_default(|column| list_types(&cells[column]));
            let input = inputs
                .into_iter()
                .next()
                .filter(|input| !matches!(input.as_str(), "ignored" | "-"));
            for (index, key) in keys.iter().enumerate() {
                // "A or B" has a type for each key.
                let index = if types.len() == keys.len() { index } else { 0 };
                let Some(ty) = types.get(index).cloned() else { continue };
                let input = input.as_ref().map(|input| input.replace('*', "[]"));
                let facts = QueryFacts { command: OneOrMany::Many(commands.clone()), ty, input };
                let (key, description) = (row.span.wrap(key.clone()), Arc::clone(&description));
                specification.add_query(QueryRow { key, facts, description });
            }
        }
        if key_column == 0 && (result_column.is_some() || !anchors.is_empty()) {
            listed_keys.extend(keys);
        }
        add_meaning(anchors, description, specification);
    }
    let mut summary = table.title.clone();
    for (index, key) in listed_keys.iter().enumerate() {
        let first_separator = if table.title.is_empty() { "" } else { ": " };
        push_text(&mut summary, if index == 0 { first_separator } else { ", " });
        summary.push(Inline::Reference(key.clone()));
    }
    push_text(&mut summary, ".");
    (!listed_keys.is_empty()).then_some(summary)
}

fn is_description_heading(heading: &str) -> bool {
    heading.is_empty() || heading.contains("Description") || heading.starts_with("Info")
}

/// Returns the alternative C types in `cell`, without footnotes.
fn list_types(cell: &Prose) -> Vec<String> {
    let get_type_text =
        |phrase: &Phrase| to_plain_text(phrase).split(" (").next().unwrap_or_default().to_owned();
    let text = list_paragraphs(cell).into_iter().map(get_type_text).collect::<Vec<_>>().join(" ");
    let types = text.split(" or ").map(|ty| ty.trim().replace(" [", "["));
    types.filter(|ty| !ty.is_empty()).collect()
}
