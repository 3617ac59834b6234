//! Interprets a reference page: its commands, their parameters and their description.

use std::sync::Arc;

use super::errors::extract_errors;
use super::inline::{append_phrase, is_command_name, push_text};
use crate::diagnostics::Name;
use crate::model::{CommandText, Inline, ParamText, Phrase, Prose, ProseBlock, list_paragraphs};

/// Returns the commands whose prototypes are in `prose`.
pub fn list_commands(prose: &Prose) -> Vec<String> {
    prose.iter().filter_map(get_prototype).map(str::to_owned).collect()
}

/// Splits the contents of the reference page `name`.
pub fn read_page(name: &Name, mut prose: Prose) -> CommandText {
    let mut command = CommandText::new(name.span.clone());
    command.page = Some(name.value.clone());
    command.params = extract_params(&mut prose);
    command.description = Arc::new(merge_prototypes(extract_errors(prose, &mut command)));
    command
}

fn get_prototype(block: &ProseBlock) -> Option<&str> {
    let ProseBlock::Paragraph(phrase) = block else { return None };
    let [Inline::Anchor(name)] = &phrase[..] else { return None };
    is_command_name(name).then_some(name)
}

/// Removes the lists after the first prototype in which every item starts with a parameter.
/// A later list of that form counts only if its parameters have no description yet.
fn extract_params(prose: &mut Prose) -> Vec<ParamText> {
    let start = prose.iter().position(|block| get_prototype(block).is_some()).unwrap_or(0);
    let (mut params, mut described) = (Vec::new(), crate::model::Set::default());
    let is_param_list = |block: &mut ProseBlock| {
        let ProseBlock::List { items, .. } = block else { return false };
        let names: Vec<_> = items.iter().map(list_param_names).collect();
        let is_new = |names: &&Vec<String>| names.iter().any(|name| !described.contains(name));
        if names.iter().filter(is_new).count() * 2 <= names.len() {
            return false;
        }
        described.extend(names.iter().flatten().cloned());
        let descriptions = items.drain(..).map(Arc::new);
        let entries = names.into_iter().zip(descriptions);
        params.extend(entries.map(|(names, description)| ParamText { names, description }));
        true
    };
    prose.extract_if(start.., is_param_list).for_each(drop);
    params
}

/// Returns the names at the start of `item`, as in "_a_, _b_ and _c_ specify".
fn list_param_names(item: &Prose) -> Vec<String> {
    let is_separator = |text: &str| matches!(text.trim_matches([' ', ',']), "" | "and" | "or");
    let inlines = list_paragraphs(item).first().copied().into_iter().flatten();
    let names = inlines.filter(|inline| !is_separator(inline.as_str()));
    let names = names.map_while(|inline| match inline {
        Inline::Emphasis(name) => Some(name.clone()),
        _ => None,
    });
    names.collect()
}

/// Replaces each prototype with the command's name, inside the sentence that surrounds it.
fn merge_prototypes(prose: Prose) -> Prose {
    let mut merged = Prose::new();
    // The paragraph that ends with a command's name.
    let mut sentence: Option<Phrase> = None;
    for block in prose {
        if let Some(name) = get_prototype(&block) {
            let mut phrase = match sentence.take() {
                Some(mut phrase) => {
                    push_text(&mut phrase, " or");
                    phrase
                }
                None => pop_unfinished_sentence(&mut merged),
            };
            if !phrase.is_empty() {
                push_text(&mut phrase, " ");
            }
            phrase.push(Inline::Reference(name.to_owned()));
            sentence = Some(phrase);
            continue;
        }
        match (sentence.take(), block) {
            (Some(mut phrase), ProseBlock::Paragraph(rest)) if is_sentence_tail(&rest) => {
                push_text(&mut phrase, " ");
                append_phrase(&mut phrase, rest);
                merged.push(ProseBlock::Paragraph(phrase));
            }
            (phrase, block) => {
                merged.extend(phrase.map(finish_sentence).into_iter().chain([block]))
            }
        }
    }
    merged.extend(sentence.map(finish_sentence));
    merged
}

/// Removes the last paragraph of `prose` if it has no final period, and drops its final colon.
fn pop_unfinished_sentence(prose: &mut Prose) -> Phrase {
    let is_unfinished = |block: &mut ProseBlock| {
        matches!(block, ProseBlock::Paragraph(phrase)
            if phrase.last().is_some_and(|last| !last.as_str().ends_with('.')))
    };
    let Some(ProseBlock::Paragraph(mut phrase)) = prose.pop_if(is_unfinished) else {
        return Phrase::new();
    };
    if let Some(Inline::Text(text)) = phrase.last_mut() {
        text.truncate(text.trim_end_matches(':').len());
    }
    phrase
}

fn is_sentence_tail(phrase: &Phrase) -> bool {
    matches!(phrase.first(), Some(Inline::Text(text)) if text.starts_with(char::is_lowercase))
}

fn finish_sentence(mut phrase: Phrase) -> ProseBlock {
    push_text(&mut phrase, ".");
    ProseBlock::Paragraph(phrase)
}
