//! The facts and the prose of the OpenCL specification.

use std::sync::Arc;

use serde::Deserialize;

use super::prose::Prose;
use super::{Map, OneOrMany, Set};
use crate::diagnostics::{Name, Span};

/// The contents of the specification's sources. Names are not checked against a registry.
#[derive(Clone, Debug, Default)]
pub struct Specification {
    /// The copyright notice of the prose.
    pub copyright: Option<String>,
    pub commands: Map<String, CommandText>,
    /// The meaning of each constant.
    pub constants: Map<String, Arc<Prose>>,
    /// The rows of the query tables, by key.
    pub queries: Map<String, QueryRow>,
}

impl Specification {
    /// Adds the entries of `other`. For a name that both have, the existing entry is kept.
    pub fn append(&mut self, other: Self) {
        self.copyright = self.copyright.take().or(other.copyright);
        for (name, command) in other.commands {
            self.commands.entry(name).or_insert(command);
        }
        for (name, meaning) in other.constants {
            self.constants.entry(name).or_insert(meaning);
        }
        other.queries.into_values().for_each(|row| self.add_query(row));
    }

    /// Adds `row`. If its key has a row with the same type, only adds its commands to that row.
    pub fn add_query(&mut self, row: QueryRow) {
        match self.queries.get_mut(row.key.as_str()) {
            Some(QueryRow { facts, .. }) if facts.ty == row.facts.ty => {
                let commands = facts.command.iter().chain(row.facts.command.iter()).cloned();
                facts.command = OneOrMany::Many(Vec::from_iter(Set::from_iter(commands)));
            }
            Some(_) => {}
            None => drop(self.queries.insert(row.key.value.clone(), row)),
        }
    }

    /// Whether it has prose for the command or constant `name`.
    pub fn has_prose(&self, name: &str) -> bool {
        self.commands.get(name).is_some_and(|command| !command.description.is_empty())
            || self.queries.get(name).is_some_and(|row| !row.description.is_empty())
            || self.constants.contains_key(name)
    }

    /// Removes all prose, and keeps the facts.
    pub fn remove_prose(&mut self) {
        self.copyright = None;
        self.constants.clear();
        self.queries.values_mut().for_each(|row| row.description = Arc::default());
        for command in self.commands.values_mut() {
            command.description = Arc::default();
            command.params.clear();
            command.errors.values_mut().for_each(Vec::clear);
        }
    }
}

/// The description of a command. Commands that share a reference page have the same text.
#[derive(Clone, Debug)]
pub struct CommandText {
    pub span: Span,
    /// The name of the reference page.
    pub page: Option<String>,
    pub description: Arc<Prose>,
    pub params: Vec<ParamText>,
    /// The error codes, each with its conditions.
    pub errors: Map<String, Vec<Arc<Prose>>>,
    /// The commands whose errors it also returns, except for `replaced_errors`.
    pub inherits_from: Vec<String>,
    pub replaced_errors: Vec<String>,
}

impl CommandText {
    /// Creates an empty description at `span`.
    pub fn new(span: Span) -> Self {
        let (page, description, params, errors, inherits_from, replaced_errors) =
            Default::default();
        Self { span, page, description, params, errors, inherits_from, replaced_errors }
    }
}

/// The description of one or more parameters. It starts with their names.
#[derive(Clone, Debug)]
pub struct ParamText {
    pub names: Vec<String>,
    pub description: Arc<Prose>,
}

/// A row of a table of queries.
#[derive(Clone, Debug)]
pub struct QueryRow {
    /// The key, at the position of the row.
    pub key: Name,
    /// The types, and the commands that the table belongs to, if the document states them.
    pub facts: QueryFacts,
    pub description: Arc<Prose>,
}

/// Facts from the specification, or from the `[specification]` table of an annotation file.
/// They apply only where no annotation does.
#[derive(Clone, Debug, Default)]
pub struct Facts {
    pub commands: Vec<(Name, CommandFacts)>,
    pub queries: Vec<(Name, QueryFacts)>,
}

impl Facts {
    /// Adds the facts of `other`, which take precedence.
    pub fn append(&mut self, other: Self) {
        self.commands.extend(other.commands);
        self.queries.extend(other.queries);
    }
}

/// The reference page and the error codes of a command.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct CommandFacts {
    pub page: Option<String>,
    pub errors: Vec<String>,
}

/// The commands and the C types of a query.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct QueryFacts {
    pub command: OneOrMany<String>,
    #[serde(rename = "type")]
    pub ty: String,
    pub input: Option<String>,
}
