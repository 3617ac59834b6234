//! Assigns each entry to the extensions whose section of the header contains it.

use super::headers::{Headers, Outline};
use crate::c::is_identifier;
use crate::model::{Api, Set, get_vendor_tag};

/// The maximum number of extensions that can share one section.
const MAX_SHARING_EXTENSIONS: usize = 16;

pub fn split_words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_ascii_alphanumeric() && c != '_').filter(|word| is_identifier(word))
}

/// Whether `comment` is a title in a box of several lines.
pub fn is_banner(comment: &str) -> bool {
    let rule = &comment.as_bytes()[2..];
    let rule = rule.trim_ascii_start();
    rule.len() > 5
        && rule[..5].iter().all(|byte| b"*=-#".contains(byte))
        && comment.contains(['\n', '\r'])
        && split_words(comment).next().is_some()
}

enum Event<'a> {
    /// A comment that starts a section of these extensions. With none, it only ends a section.
    Title(Vec<&'a str>),
    ExtensionMacro(&'a str),
    /// The end of the conditional group that starts at this offset.
    GroupEnd(usize),
    Entry(usize),
}

/// Sets the `extensions` of each entry. An extension that `api` has cannot get new definitions,
/// so they belong to `default_extension`, as do those outside any section.
pub fn assign_extensions(headers: &mut Headers, default_extension: &str, api: &Api) {
    let Headers { outlines, entries, extensions, .. } = headers;
    let macro_names: Set<_> = extensions.iter().map(|extension| extension.name.as_str()).collect();
    for (file_index, outline) in outlines.iter().enumerate() {
        let mut events = list_titles(outline, &macro_names, api);
        let macros = extensions.iter().filter(|extension| extension.position.0 == file_index);
        events.extend(macros.map(|it| (it.position.1, Event::ExtensionMacro(&it.name))));
        events.extend(outline.groups.iter().map(|group| (group.end, Event::GroupEnd(group.start))));
        let local_entries =
            entries.iter().enumerate().filter(|(_, it)| it.position.0 == file_index);
        events.extend(local_entries.map(|(index, entry)| (entry.position.1, Event::Entry(index))));
        events.sort_by_key(|(offset, _)| *offset);

        let (mut current, mut macro_offset, mut has_entries) = (Vec::new(), None, false);
        for (offset, event) in events {
            match event {
                Event::Title(names) => (current, macro_offset, has_entries) = (names, None, false),
                Event::ExtensionMacro(name) => {
                    if !current.contains(&name) {
                        // Consecutive macros share the definitions that follow them.
                        if has_entries
                            || macro_offset.is_none()
                            || current.len() == MAX_SHARING_EXTENSIONS
                        {
                            current.clear();
                        }
                        current.push(name);
                    }
                    (macro_offset, has_entries) = (Some(offset), false);
                }
                Event::GroupEnd(start) if macro_offset > Some(start) => {
                    // A group that has only the macro, as `#ifndef cl_x` can, does not end it.
                    if has_entries || current.iter().all(|name| api.features.contains_key(*name)) {
                        current.clear();
                    }
                    macro_offset = macro_offset.map(|_| start).filter(|_| !current.is_empty());
                    has_entries = false;
                }
                Event::GroupEnd(_) => {}
                Event::Entry(index) => {
                    has_entries = true;
                    let names = current.iter().filter(|name| !api.features.contains_key(**name));
                    let extensions = &mut entries[index].extensions;
                    extensions.extend(names.map(|name| name.to_string()));
                    if extensions.is_empty() {
                        extensions.push(default_extension.to_owned());
                    }
                }
            }
        }
    }
}

fn list_titles<'a>(
    outline: &Outline,
    macro_names: &Set<&'a str>,
    api: &Api,
) -> Vec<(usize, Event<'a>)> {
    let titles = outline.comments.iter().filter_map(|range| {
        let comment = &outline.file.text[range.clone()];
        let find_macro = |word: &str| macro_names.get(word).copied();
        let names: Set<_> = if is_banner(comment) {
            let lines = comment.split(['\n', '\r']);
            lines
                .filter_map(|line| find_macro(split_words(line).next()?))
                .take(MAX_SHARING_EXTENSIONS)
                .collect()
        } else {
            let mut words = split_words(comment);
            let first = words.next()?;
            let is_extension = macro_names.contains(first)
                || api.iter_extensions().any(|extension| *extension.name == first)
                || (get_vendor_tag(first).is_some() && words.next() == Some("extension"));
            is_extension.then(|| find_macro(first))?.into_iter().collect()
        };
        Some((range.start, Event::Title(names.into_iter().collect())))
    });
    titles.collect()
}
