//! Fits the specification to the registry: each command keeps its own parameters and errors.

use std::sync::Arc;

use super::facts::is_error_code;
use crate::model::{
    Annotations, Api, CommandFacts, Inline, Map, Prose, Set, Specification, list_paragraphs,
};

/// Moves the specification, if there is one, into `api`, and adds its facts to `annotations`.
pub fn attach_specification(annotations: &mut Annotations, api: &mut Api) {
    let Some(mut specification) = annotations.specification.take() else { return };
    specification.commands.retain(|name, _| api.commands.contains_key(name));
    specification.queries.retain(|name, _| api.constants.contains_key(name));
    remove_sibling_text(&mut specification, api);
    inherit_errors(&mut specification);
    let facts = &mut annotations.facts;
    for (name, text) in &mut specification.commands {
        text.errors.retain(|code, _| is_error_code(code, api));
        let errors = text.errors.keys().cloned().collect();
        let command_facts = CommandFacts { page: text.page.clone(), errors };
        facts.commands.push((text.span.wrap(name.clone()), command_facts));
    }
    let rows = specification.queries.values();
    facts.queries.extend(rows.map(|row| (row.key.clone(), row.facts.clone())));
    api.specification = Some(Arc::new(specification));
}

/// Where a command shares its page with one that has more parameters, removes the text about those.
fn remove_sibling_text(specification: &mut Specification, api: &Api) {
    let list_params = |command: &str| -> Set<&str> {
        api.commands[command].signature.params.iter().map(|param| param.name.as_str()).collect()
    };
    let mut params_by_page: Map<Option<String>, Set<&str>> = Map::default();
    for (name, text) in specification.commands.iter().filter(|(_, text)| text.page.is_some()) {
        let longest = params_by_page.entry(text.page.clone()).or_default();
        *longest = std::cmp::max_by_key(std::mem::take(longest), list_params(name), Set::len);
    }
    for (name, text) in &mut specification.commands {
        let own = list_params(name);
        let Some(all) = params_by_page.get(&text.page).filter(|all| all.len() > own.len()) else {
            continue;
        };
        let is_foreign = |name: &str| all.contains(name) && !own.contains(name);
        text.params.retain(|param| {
            param.names.is_empty() || !param.names.iter().all(|name| is_foreign(name))
        });
        text.errors.retain(|_, conditions| {
            let has_conditions = !conditions.is_empty();
            conditions.retain(|condition| !find_subject(condition, all).is_some_and(is_foreign));
            !has_conditions || !conditions.is_empty()
        });
    }
}

/// Returns the first of `params` that `condition` mentions. The word "property" counts as the
/// parameter `properties`.
fn find_subject<'a>(condition: &'a Prose, params: &Set<&str>) -> Option<&'a str> {
    let mentions = list_paragraphs(condition).into_iter().flatten().map(|inline| match inline {
        Inline::Emphasis(name) => name,
        Inline::Text(text) if text.contains("property") => "properties",
        _ => "",
    });
    mentions.into_iter().find(|name| params.contains(name))
}

/// Adds the errors of "the errors defined by X except". They are not inherited transitively.
fn inherit_errors(specification: &mut Specification) {
    let mut inherited = Vec::new();
    for (index, text) in specification.commands.values().enumerate() {
        let parents = Set::from_iter(&text.inherits_from);
        let parents = parents.into_iter().filter_map(|name| specification.commands.get(name));
        let errors = parents.flat_map(|parent| &parent.errors);
        let errors = errors.filter(|(code, _)| !text.replaced_errors.contains(code));
        inherited
            .extend(errors.map(|(code, conditions)| (index, code.clone(), conditions.clone())));
    }
    for (index, code, mut conditions) in inherited {
        let own = specification.commands[index].errors.entry(code).or_default();
        // Parents repeat each other's conditions. The bound keeps the search linear.
        conditions.retain(|condition| !own.iter().take(64).any(|other| other == condition));
        own.extend(conditions);
    }
}
