//! Extracts error codes and their conditions from the lists that follow a sentence about errors.

use std::sync::Arc;

use super::inline::{
    is_command_name, is_constant_name, prepend_phrase, to_plain_text, trim_phrase,
};
use crate::model::{CommandText, Inline, Phrase, Prose, ProseBlock};

/// Moves the error lists of `prose` into `command`, and returns the other blocks.
pub fn extract_errors(prose: Prose, command: &mut CommandText) -> Prose {
    let mut remaining = Prose::new();
    let mut blocks = prose.into_iter().peekable();
    while let Some(block) = blocks.next() {
        let ProseBlock::Paragraph(mut phrase) = block else {
            remaining.push(block);
            continue;
        };
        // "If the extension X is supported:" can follow the main list.
        let extension = get_required_extension(&phrase);
        let is_introduction =
            is_error_introduction(&phrase) || extension.is_some() && !command.errors.is_empty();
        let parents = if is_introduction { list_parents(&phrase) } else { Vec::new() };
        let list = blocks.next_if(|next| is_introduction && is_error_list(next));
        if let Some(ProseBlock::List { items, .. }) = &list {
            command.replaced_errors.extend(get_replaced_code(&phrase).map(str::to_owned));
            add_errors(items, extension, command);
        }
        if list.is_some() || !parents.is_empty() {
            remove_last_sentence(&mut phrase);
        }
        command.inherits_from.extend(parents);
        remaining.extend((!phrase.is_empty()).then_some(ProseBlock::Paragraph(phrase)));
    }
    remaining
}

pub fn is_error_introduction(phrase: &Phrase) -> bool {
    phrase.iter().any(|inline| matches!(inline, Inline::Text(text) if text.contains("error")))
        || get_replaced_code(phrase).is_some()
}

/// Whether `block` is a list in which most items start with a constant.
pub fn is_error_list(block: &ProseBlock) -> bool {
    let ProseBlock::List { items, .. } = block else { return false };
    items.iter().filter_map(get_code).count() * 2 > items.len()
}

/// Adds an error for each item that starts with a code. Its conditions are the rest of the item
/// or, if the code stands alone, the items of its nested list. All of them require `extension`.
pub fn add_errors(items: &[Prose], extension: Option<&str>, command: &mut CommandText) {
    for item in items {
        let Some(code) = get_code(item) else { continue };
        let mut rest = item.clone();
        if let Some(ProseBlock::Paragraph(phrase)) = rest.first_mut() {
            phrase.remove(0);
            trim_phrase(phrase);
        }
        rest.retain(|block| *block != ProseBlock::Paragraph(Phrase::new()));
        let mut conditions = Vec::new();
        if let Some(ProseBlock::List { items, .. }) = rest.first_mut() {
            conditions.append(items);
            rest.remove(0);
        }
        conditions.extend((!rest.is_empty()).then_some(rest));
        let conditions = conditions.into_iter().map(|mut condition| {
            if let Some(extension) = extension {
                let [open, close] = ["with ", ", "].map(|text| Inline::Text(text.to_owned()));
                prepend_phrase(
                    &mut condition,
                    vec![open, Inline::Reference(extension.into()), close],
                );
            }
            Arc::new(condition)
        });
        command.errors.entry(code.to_owned()).or_default().extend(conditions);
    }
}

/// Returns the extension of a paragraph that ends with "the X extension is supported:".
fn get_required_extension(phrase: &Phrase) -> Option<&str> {
    let [.., extension, Inline::Text(text)] = &phrase[..] else { return None };
    extension.as_name().filter(|_| text == " extension is supported:")
}

fn get_code(item: &Prose) -> Option<&str> {
    let ProseBlock::Paragraph(phrase) = item.first()? else { return None };
    phrase.first()?.as_name().filter(|name| is_constant_name(name))
}

/// Returns the code of the sentence "CODE is replaced with:".
fn get_replaced_code(phrase: &Phrase) -> Option<&str> {
    let [code, Inline::Text(text)] = &phrase[..] else { return None };
    code.as_name().filter(|_| text.starts_with(" is replaced"))
}

/// Returns the commands of the clause "errors defined by A, B and C".
fn list_parents(phrase: &Phrase) -> Vec<String> {
    let starts_clause = |inline: &Inline| inline.as_str().ends_with("errors defined by ");
    let is_separator = |inline: &Inline| matches!(inline.as_str(), ", " | " and " | ", and ");
    let clause = phrase.iter().skip_while(|inline| !starts_clause(inline)).skip(1);
    let names = clause.filter(|inline| !is_separator(inline)).map_while(Inline::as_name);
    names.filter(|name| is_command_name(name)).map(str::to_owned).collect()
}

/// Removes the last sentence, if it introduces a list.
fn remove_last_sentence(phrase: &mut Phrase) {
    let text = to_plain_text(phrase);
    if !text.ends_with(':') && !text.ends_with("errors.") {
        return;
    }
    while let Some(last) = phrase.last_mut() {
        if let Inline::Text(text) = last
            && let Some(index) = text.rfind(". ")
        {
            return text.truncate(index + 1);
        }
        phrase.pop();
    }
}
