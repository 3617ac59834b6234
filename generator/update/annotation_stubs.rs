//! Annotation stubs for new commands and queries. They are valid unedited, and mark nothing as safe.

use crate::diagnostics::{FileRole, Name};
use crate::model::{Annotations, Api, Command, Constant, Item, Safety, Set, Specification};
use crate::resolve::{hash_signature, list_accepting_commands};

/// Returns the commands and queries that have an entry which a stub would duplicate or override.
pub fn list_annotated_items(annotations: &Annotations) -> Vec<Name> {
    let commands = annotations.commands.iter().filter(|(key, annotation)| {
        key.span.file.role == FileRole::User || annotation.has_safety()
    });
    let queries = annotations.queries.iter().map(|(key, _)| key);
    commands.map(|(key, _)| key).chain(queries).cloned().collect()
}

/// Returns a stub for each of the `selected` commands and queries that is unannotated in `new`,
/// unless it was in `old`. For an `annotated` one, the stub is a comment.
pub fn format_stubs(
    old: &Api,
    new: &Api,
    selected: &Set<String>,
    annotated: &[Name],
    specification: Option<&Specification>,
) -> String {
    let find_entry = |name: &Name| annotated.iter().rfind(|key| *key == name);
    let is_unreviewed = |item: &&Item<Command>| item.wrapper.safety == Safety::Unreviewed;
    let commands = new.commands.values().filter(is_unreviewed).filter(|item| {
        let old_item = old.commands.get(item.name.as_str()).filter(is_unreviewed);
        selected.contains(item.name.as_str())
            && old_item.is_none_or(|old_item| old_item.signature != item.signature)
    });
    let commands = commands.map(|item| format_command_stub(item, find_entry(&item.name)));

    let queries = new.constants.values().filter(|key| {
        let old_key = old.constants.get(key.name.as_str());
        selected.contains(key.name.as_str())
            && is_untyped_query(key, new)
            && find_entry(&key.name).is_none()
            && !new.applied_facts.queries.iter().any(|(name, _)| *name == key.name)
            && !old_key.is_some_and(|old_key| is_untyped_query(old_key, old))
    });
    let queries = queries.map(|key| format_query_stub(key, new, specification));
    Vec::from_iter(commands.chain(queries)).join("\n")
}

fn is_untyped_query(key: &Constant, api: &Api) -> bool {
    key.query.is_none() && !list_accepting_commands(key, api).is_empty()
}

fn format_command_stub(item: &Item<Command>, entry: Option<&Name>) -> String {
    let (name, hash) = (&item.name, hash_signature(&item.signature));
    let prototype = item.signature.to_c_prototype(name);
    match entry {
        Some(entry) if entry.span.file.role == FileRole::BuiltIn => format!(
            "# {prototype}\n\
             # Its built-in annotation is for another prototype, so the wrapper is unsafe. To override\n\
             # that, review it, then set `safety` or `unsafe`, and `signature = \"{hash}\"`.\n"
        ),
        Some(entry) => format!(
            "# {prototype}\n\
             # Review the entry in {:?}, then set `safety` or `unsafe`, and `signature = \"{hash}\"`.\n",
            entry.span.file.name
        ),
        None => format!(
            "# {prototype}\n\
             [command.{name}]\n\
             signature = \"{hash}\"\n\
             unsafe = \"The arguments must meet every requirement that the specification has for `{name}`.\"\n"
        ),
    }
}

fn format_query_stub(
    key: &Item<Constant>,
    api: &Api,
    specification: Option<&Specification>,
) -> String {
    let commands = list_accepting_commands(key, api);
    let commands = Vec::from_iter(commands.iter().map(|command| command.name.as_str()));
    let name = key.name.as_str();
    match specification.and_then(|specification| specification.queries.get(name)) {
        // The driver can read pointers from the result, so not even raw bytes are safe.
        Some(row) => format!(
            "# The specification's type needs a review: the driver must only write the result.\n\
             # [query.{name}]\n\
             # command = {commands:?}\n\
             # type = {:?}\n",
            row.facts.ty
        ),
        None => format!(
            "[query.{name}]\n\
             command = {commands:?}\n\
             type = \"uint8_t[]\" # Raw bytes. Replace this with the type in the specification.\n"
        ),
    }
}
