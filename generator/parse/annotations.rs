//! Parses annotation files entry by entry, so that every invalid entry is reported.

use std::sync::Arc;

use serde::de::DeserializeOwned;
use toml::de::{DeTable, DeValue, ValueDeserializer};

use crate::diagnostics::{Code, Diagnostic, Diagnostics, FileRole, Name, SourceFile, Spanned};
use crate::model::{Annotations, Description, Facts};

type Value<'a> = toml::Spanned<DeValue<'a>>;

#[rustfmt::skip]
const TOP_LEVEL_KEYS: [&str; 15] = [
    "command", "constant", "type", "extension", "query", "allow", "callback", "accept", "range",
    "description", "parameter", "correction", "words", "reference_pages", "specification",
];

/// Parses an annotation file. Each invalid entry is reported and skipped.
pub fn parse_annotations(file: &Arc<SourceFile>, diagnostics: &mut Diagnostics) -> Annotations {
    let mut reader = Reader { file, diagnostics };
    let mut annotations = Annotations::default();
    let is_built_in = file.role == FileRole::BuiltIn;
    let document = DeTable::parse(&file.text).map_err(|error| {
        reader
            .make_error(error.message(), error.span().unwrap_or_default())
            .explain_invisible_character()
    });
    let document = reader.diagnostics.check(document);
    for (key, value) in document.into_iter().flat_map(toml::Spanned::into_inner) {
        match &**key.get_ref() {
            "command" => annotations.commands = reader.read_table(value, Reader::read_value),
            "constant" => annotations.constants = reader.read_table(value, Reader::read_value),
            "type" => annotations.types = reader.read_table(value, Reader::read_value),
            "extension" => annotations.extensions = reader.read_table(value, Reader::read_value),
            "query" => annotations.queries = reader.read_table(value, Reader::read_value),
            "allow" => annotations.allowed = reader.read_table(value, Reader::read_value),
            "callback" => annotations.callbacks = reader.read_table(value, Reader::read_value),
            "accept" => annotations.accepted = reader.read_table(value, Reader::read_list),
            "range" => annotations.ranges = reader.read_table(value, Reader::read_range),
            "description" => {
                annotations.descriptions = reader.read_table(value, Reader::read_description)
            }
            "parameter" => {
                annotations.param_descriptions = reader.read_table(value, Reader::read_value)
            }
            "rule" if is_built_in => {
                annotations.rules = reader.read_table(value, Reader::read_value)
            }
            "quirk" if is_built_in => {
                annotations.quirks = reader.read_table(value, Reader::read_value)
            }
            "correction" => annotations.corrections = reader.read_list(value).unwrap_or_default(),
            "words" => annotations.words = reader.read_value(value).unwrap_or_default(),
            "reference_pages" => annotations.reference_pages = reader.read_value(value),
            "specification" => annotations.facts = reader.read_facts(value),
            unknown => {
                let error = reader.make_error(format!("unknown key `{unknown}`"), key.span());
                let error =
                    error.help(format!("the valid keys are: {}", TOP_LEVEL_KEYS.join(", ")));
                reader.diagnostics.push(error.suggest(unknown, TOP_LEVEL_KEYS));
            }
        }
    }
    annotations
}

struct Reader<'a> {
    file: &'a Arc<SourceFile>,
    diagnostics: &'a mut Diagnostics,
}

impl Reader<'_> {
    /// The entries of a table in the order written, which the TOML parser does not keep.
    fn read_table<'v, T>(
        &mut self,
        table: Value<'v>,
        read: fn(&mut Self, Value<'v>) -> Option<T>,
    ) -> Vec<(Name, T)> {
        let range = table.span();
        let DeValue::Table(table) = table.into_inner() else {
            self.diagnostics.push(self.make_error("expected a table", range));
            return Vec::new();
        };
        let mut entries: Vec<_> = table.into_iter().collect();
        entries.sort_unstable_by_key(|(key, _)| key.span().start);
        let entries = entries.into_iter().filter_map(|(key, value)| {
            let name = self.file.create_span(key.span()).wrap(key.into_inner().into_owned());
            Some((name, read(self, value)?))
        });
        entries.collect()
    }

    fn read_facts(&mut self, table: Value) -> Facts {
        let mut facts = Facts::default();
        for (key, value) in self.read_table(table, |_, value| Some(value)) {
            match key.as_str() {
                "command" => facts.commands = self.read_table(value, Self::read_value),
                "query" => facts.queries = self.read_table(value, Self::read_value),
                _ => {
                    let error = self.make_error(format!("unknown key `{key}`"), key.span.range);
                    self.diagnostics.push(error.help("valid keys: command, query"));
                }
            }
        }
        facts
    }

    fn read_value<T: DeserializeOwned>(&mut self, value: Value) -> Option<T> {
        self.check_result(T::deserialize(ValueDeserializer::from(value)))
    }

    fn read_list<T: DeserializeOwned>(&mut self, value: Value) -> Option<Vec<Spanned<T>>> {
        let items: Vec<toml::Spanned<T>> = self.read_value(value)?;
        Some(
            items
                .into_iter()
                .map(|item| self.file.create_span(item.span()).wrap(item.into_inner()))
                .collect(),
        )
    }

    /// A string is short for `{ text = "..." }`.
    fn read_description(&mut self, value: Value) -> Option<Description> {
        match value.get_ref() {
            DeValue::String(text) => Some(Description { text: text.to_string(), unit: None }),
            _ => self.read_value(value),
        }
    }

    fn read_range(&mut self, value: Value) -> Option<Option<(i128, i128)>> {
        let error = self.make_error("expected `[first, last]`, or `[]` for no range", value.span());
        let range = match self.read_value::<Vec<i64>>(value)?[..] {
            [] => Ok(None),
            [first, last] => Ok(Some((first.min(last).into(), first.max(last).into()))),
            _ => Err(error),
        };
        self.diagnostics.check(range)
    }

    fn check_result<T>(&mut self, result: Result<T, toml::de::Error>) -> Option<T> {
        let result = result
            .map_err(|error| self.make_error(error.message(), error.span().unwrap_or_default()));
        self.diagnostics.check(result)
    }

    fn make_error(&self, message: impl Into<String>, range: std::ops::Range<usize>) -> Diagnostic {
        Diagnostic::error(Code::InvalidAnnotation, message).at(&self.file.create_span(range))
    }
}
