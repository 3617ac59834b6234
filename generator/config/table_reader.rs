//! Reads a TOML table key by key, so that every invalid value and unknown key is reported.

use std::fmt::Display;
use std::ops::Range;
use std::str::FromStr;
use std::sync::Arc;

use serde::de::DeserializeOwned;
use toml::de::{DeTable, DeValue, ValueDeserializer};

use super::paths::PATH_KEYS;
use crate::diagnostics::{Code, Diagnostic, Diagnostics, SourceFile, Span, Spanned};

type Value<'a> = toml::Spanned<DeValue<'a>>;

/// A table, and the errors found in it so far.
pub struct TableReader<'a> {
    /// The start of the table.
    pub span: Span,
    pub errors: Diagnostics,
    unread_entries: DeTable<'a>,
    known_keys: Vec<&'static str>,
}

impl<'a> TableReader<'a> {
    /// Parses `file`, and returns a reader for its top-level table.
    pub fn from_file(file: &'a Arc<SourceFile>) -> Result<Self, Diagnostic> {
        let table = DeTable::parse(&file.text)
            .map_err(|error| make_toml_error(file, error.message(), error.span()))?;
        Ok(Self::new(file.create_span(0..0), table.into_inner()))
    }

    fn new(span: Span, unread_entries: DeTable<'a>) -> Self {
        Self { span, errors: Diagnostics::default(), unread_entries, known_keys: Vec::new() }
    }

    /// Parses the string at `key`.
    pub fn read_value<T: FromStr<Err: Display>>(&mut self, key: &'static str) -> Option<T> {
        self.read_spanned(key).map(|spanned| spanned.value)
    }

    /// Reads the Boolean at `key`.
    pub fn read_bool(&mut self, key: &'static str) -> Option<bool> {
        let value = self.take_entry(key)?;
        let (flag, span) = (value.get_ref().as_bool(), self.span.file.create_span(value.span()));
        self.errors
            .check(flag.ok_or_else(|| make_value_error(key, "expected `true` or `false`", &span)))
    }

    /// Parses the string at `key`, and keeps its position.
    pub fn read_spanned<T: FromStr<Err: Display>>(
        &mut self,
        key: &'static str,
    ) -> Option<Spanned<T>> {
        self.take_entry(key).and_then(|value| self.parse_string(key, &value))
    }

    /// Parses the array of strings, or the single string, at `key`.
    pub fn read_list<T: FromStr<Err: Display>>(
        &mut self,
        key: &'static str,
    ) -> Option<Vec<Spanned<T>>> {
        let value = self.take_entry(key)?;
        self.parse_strings(key, &value)
    }

    /// Parses `value`, which is an array of strings or a single string.
    pub fn parse_strings<T: FromStr<Err: Display>>(
        &mut self,
        key: &str,
        value: &Value,
    ) -> Option<Vec<Spanned<T>>> {
        Some(as_slice(value).iter().filter_map(|item| self.parse_string(key, item)).collect())
    }

    /// Calls [`Self::parse_entries`] on the table at `key`, if there is one.
    pub fn read_entries<T>(
        &mut self,
        key: &'static str,
        parse_value: impl Fn(&mut Self, &str, &Value<'a>) -> Option<T>,
    ) -> Vec<(Spanned<String>, T)> {
        self.take_entry(key).map_or_default(|value| self.parse_entries(key, &value, parse_value))
    }

    /// Parses each entry of `value`, a table whose keys the user chooses, in file order.
    pub fn parse_entries<T>(
        &mut self,
        key: &str,
        value: &Value<'a>,
        parse_value: impl Fn(&mut Self, &str, &Value<'a>) -> Option<T>,
    ) -> Vec<(Spanned<String>, T)> {
        let file = self.span.file.clone();
        let Some(table) = value.get_ref().as_table() else {
            let span = file.create_span(value.span());
            self.errors.push(make_value_error(key, "expected a table", &span));
            return Vec::new();
        };
        let mut entries: Vec<_> = table.iter().collect();
        entries.sort_by_key(|(key, _)| key.span().start);
        let entries = entries.into_iter().filter_map(|(key, value)| {
            let name = file.create_span(key.span()).wrap(key.get_ref().to_string());
            parse_value(self, &name, value).map(|value| (name, value))
        });
        entries.collect()
    }

    /// Calls `read_table` on each `[[key]]` table.
    pub fn read_tables<T>(
        &mut self,
        key: &'static str,
        read_table: impl Fn(&mut Self) -> Option<T>,
    ) -> Vec<T> {
        let Some(value) = self.take_entry(key) else { return Vec::new() };
        let read_item = |item: &Value<'a>| {
            let span = self.span.file.create_span(item.span());
            let Some(table) = item.get_ref().as_table() else {
                let reason = format!("expected `[[{key}]]` tables");
                self.errors.push(make_value_error(key, reason, &span));
                return None;
            };
            let mut reader = Self::new(span, table.clone());
            let result = read_table(&mut reader);
            self.errors.extend(reader.into_errors());
            result
        };
        as_slice(&value).iter().filter_map(read_item).collect()
    }

    /// Calls `read_table` on the table at `key`.
    pub fn read_table<T>(
        &mut self,
        key: &'static str,
        read_table: impl FnOnce(&mut Self) -> T,
    ) -> Option<T> {
        let value = self.take_entry(key)?;
        let span = self.span.file.create_span(value.span());
        let table = value.get_ref().as_table();
        let table = table.ok_or_else(|| make_value_error(key, "expected a table", &span));
        let mut reader = Self::new(span, self.errors.check(table)?.clone());
        let result = read_table(&mut reader);
        self.errors.extend(reader.into_errors());
        Some(result)
    }

    /// Deserializes each entry of the table at `key`, whose keys are arbitrary, in file order.
    pub fn deserialize_entries<T: DeserializeOwned>(
        &mut self,
        key: &'static str,
    ) -> Vec<(Spanned<String>, T)> {
        self.read_entries(key, |table, name, value| {
            let span = table.span.file.create_span(value.span());
            let result = T::deserialize(ValueDeserializer::from(value.clone()));
            table.errors.check(result.map_err(|it| make_value_error(name, it.message(), &span)))
        })
    }

    /// Suppresses the errors for unread keys, after an error that makes the valid keys unknown.
    pub fn ignore_remaining_keys(&mut self) {
        self.unread_entries.clear();
    }

    /// Returns all errors in file order, including one for each key that was not read.
    pub fn into_errors(self) -> Diagnostics {
        let unknown_key_errors = self.unread_entries.keys().take(Diagnostics::LIMIT).map(|key| {
            Diagnostic::error(Code::UnknownKey, format!("unknown key `{}`", key.get_ref()))
                .at(&self.span.file.create_span(key.span()))
                .help(format!("the valid keys are: {}", self.known_keys.join(", ")))
                .suggest(key.get_ref(), self.known_keys.iter().copied())
        });
        let mut errors: Vec<_> = self.errors.into_iter().chain(unknown_key_errors).collect();
        errors.sort_by_key(|error| error.get_primary_span().map(|span| span.range.start));
        errors.into_iter().collect()
    }

    fn take_entry(&mut self, key: &'static str) -> Option<Value<'a>> {
        self.known_keys.push(key);
        self.unread_entries.remove(key)
    }

    /// Parses `value`, which is a string.
    pub fn parse_string<T: FromStr<Err: Display>>(
        &mut self,
        key: &str,
        value: &Value,
    ) -> Option<Spanned<T>> {
        let span = self.span.file.create_span(value.span());
        let result = match value.get_ref().as_str() {
            Some(text) => match PATH_KEYS.contains(&key) {
                true => text.replace('\\', "/").parse(),
                false => text.parse(),
            }
            .map_err(|error| make_value_error(key, error, &span)),
            None => Err(make_value_error(key, "expected a string in quotes", &span)),
        };
        self.errors.check(result).map(|value| span.wrap(value))
    }
}

/// Returns the elements of an array, or any other `value` as a slice of one element.
fn as_slice<'v, 'a>(value: &'v Value<'a>) -> &'v [Value<'a>] {
    value.get_ref().as_array().map_or(std::slice::from_ref(value), |array| array)
}

pub fn make_value_error(key: &str, reason: impl Display, span: &Span) -> Diagnostic {
    Diagnostic::error(Code::InvalidValue, format!("invalid `{key}`: {reason}")).at(span)
}

/// Returns the error for a TOML syntax error at the byte `range` of `file`.
pub fn make_toml_error(
    file: &Arc<SourceFile>,
    message: &str,
    range: Option<Range<usize>>,
) -> Diagnostic {
    Diagnostic::error(Code::MalformedToml, message)
        .at(&file.create_span(range.unwrap_or_default()))
        .explain_invisible_character()
}
