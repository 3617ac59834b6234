//! Applies facts from the specification to the commands and queries that annotations leave open.

use std::collections::BTreeSet;

use super::queries::resolve_query_type;
use crate::c::Primitive;
use crate::diagnostics::{Diagnostics, Name};
use crate::model::{
    Annotations, Api, Command, CommandFacts, Constant, InfoPart, Item, Map, OneOrMany, Query,
    QueryFacts, Role,
};

/// Applies the facts of `annotations`, the last first,
/// and records those that take effect in `api.applied_facts`.
/// A fact that does not fit the registry is ignored, because it can be of another release.
pub fn apply_facts(annotations: &mut Annotations, api: &mut Api) {
    let (facts, reference_pages) =
        (std::mem::take(&mut annotations.facts), &annotations.reference_pages);
    for (name, facts) in facts.commands.iter().rev() {
        let errors = facts.errors.iter().filter(|code| is_error_code(code, api));
        let errors: Vec<_> = errors.cloned().collect();
        let Some(command) = api.commands.get_mut(name.as_str()) else { continue };
        let mut applied = CommandFacts::default();
        if let (None, Some(page), Some(base)) = (&command.page, &facts.page, reference_pages) {
            command.page = Some(format!("{base}{page}.html"));
            applied.page = Some(page.clone());
        }
        if command.errors.is_empty() {
            command.errors.clone_from(&errors);
            applied.errors = errors;
        }
        if applied.page.is_some() || !applied.errors.is_empty() {
            api.applied_facts.commands.push((name.clone(), applied));
        }
    }
    for (key, facts) in facts.queries.iter().rev() {
        if api.constants.get(key.as_str()).is_some_and(|item| item.query.is_none())
            && let Some(query) = resolve_facts(key, facts, api)
            && let Some(query) = find_annotated_alias(key, &query, api)
                .or_else(|| is_sound(&query, api).then_some(query))
        {
            let command = OneOrMany::Many(query.commands.clone());
            api.applied_facts.queries.push((key.clone(), QueryFacts { command, ..facts.clone() }));
            // A getter with an input has to wait for the review of its command.
            let takes_input =
                |name: &String| api.commands[name].wrapper.roles.contains(&Role::Bytes);
            if query.input.is_none() || query.commands.iter().all(takes_input) {
                api.constants[key.as_str()].query = Some(query);
            }
        }
    }
}

/// Whether `name` is a status code other than success.
pub fn is_error_code(name: &str, api: &Api) -> bool {
    api.constants.get(name).is_some_and(|item| item.is_error && item.value.as_int() != Some(0))
}

/// Returns the query that `facts` describe, if `api` has its key, its types and a command.
pub fn resolve_facts(key: &Name, facts: &QueryFacts, api: &Api) -> Option<Query> {
    let resolve_type = |text: &str| resolve_query_type(key, text, api, &mut Diagnostics::default());
    let commands = choose_commands(api.constants.get(key.as_str())?, &facts.command, api);
    let input = match &facts.input {
        Some(text) => Some(resolve_type(text)?),
        None => None,
    };
    (!commands.is_empty()).then_some(Query {
        commands,
        result: resolve_type(&facts.ty)?,
        input,
        parent: false,
        optional: false,
        rust: None,
        rename: None,
        multipart: false,
        template: false,
    })
}

/// Returns the reviewed query of another key with the same value, commands and types. This is how
/// a query that is promoted from an extension keeps a result with pointers or handles.
fn find_annotated_alias(key: &Name, query: &Query, api: &Api) -> Option<Query> {
    let value = api.constants[key.as_str()].value;
    let aliases = api.constants.values().filter(|other| other.value == value);
    let alias = aliases.filter_map(|other| other.query.as_ref()).find(|other| {
        (&other.commands, &other.result, &other.input)
            == (&query.commands, &query.result, &query.input)
            && !other.template
    })?;
    Some(Query { rename: None, ..alias.clone() })
}

/// Whether a getter needs no review. The driver can read a result that contains pointers, and
/// nothing states the lifetime of a handle, so the result must consist of numbers.
fn is_sound(query: &Query, api: &Api) -> bool {
    api.is_pod(&query.result.ty)
        && query.input.as_ref().is_none_or(|input| {
            input.ty.as_name().and_then(|name| api.get_primitive(name)).is_some()
        })
}

/// Returns the query commands among `stated` or, if none is stated, those that accept `key`.
/// Of a core command and its extension form, only those that come with `key` are returned.
fn choose_commands(key: &Item<Constant>, stated: &[String], api: &Api) -> Vec<String> {
    let mut commands: Vec<_> = match stated {
        [] => list_accepting_commands(key, api),
        _ => stated.iter().filter_map(|name| api.commands.get(name)).collect(),
    };
    commands.retain(|command| command.wrapper.is_query());
    let get_rank = |command: &Item<Command>| match api.get_extension(command) {
        Some(extension) if key.iter_providers().any(|name| name == *extension.name) => 0,
        None => 1,
        Some(_) => 2,
    };
    let best_rank = commands.iter().map(|command| get_rank(command)).min();
    commands.retain(|command| Some(get_rank(command)) == best_rank);
    commands.iter().map(|command| command.name.to_string()).collect()
}

/// Returns the query commands whose `param_name` has a type of `key`, other than a plain integer.
pub fn list_accepting_commands<'a>(key: &Constant, api: &'a Api) -> Vec<&'a Item<Command>> {
    QueryCommands::new(api).list_accepting(key)
}

/// An index for [`list_accepting_commands`] on many keys.
pub struct QueryCommands<'a> {
    api: &'a Api,
    /// The indices of the query commands, by the type of their `param_name`.
    indices_by_type: Map<&'a str, Vec<usize>>,
}

impl<'a> QueryCommands<'a> {
    pub fn new(api: &'a Api) -> Self {
        let get_key_type = |command: &Command| {
            let index = command.wrapper.find_role(|role| *role == Role::Info(InfoPart::Key))?;
            let ty = api.get_named_type(&command.signature.params[index].ty)?;
            Primitive::from_name(ty.ty.as_name()?).is_none().then_some(ty.name.as_str())
        };
        let mut indices_by_type = Map::<_, Vec<_>>::default();
        for (index, command) in api.commands.values().enumerate() {
            if let Some(ty) = get_key_type(command) {
                indices_by_type.entry(ty).or_default().push(index);
            }
        }
        Self { api, indices_by_type }
    }

    /// Returns the commands that accept `key`, in the registry's order.
    pub fn list_accepting(&self, key: &Constant) -> Vec<&'a Item<Command>> {
        let indices = key.types.iter().filter_map(|ty| self.indices_by_type.get(ty.as_str()));
        let indices = BTreeSet::from_iter(indices.flatten());
        indices.into_iter().map(|&index| &self.api.commands[index]).collect()
    }
}
