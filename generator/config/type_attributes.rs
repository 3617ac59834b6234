//! The user's derives and attributes for raw structs and unions.

use std::str::FromStr;

use syn::parse::Parser;

use super::selection::Pattern;
#[cfg(feature = "crates")]
use super::table_reader::{TableReader, make_value_error};

/// Each derive and attribute, with the pattern of the C types that get it.
#[derive(Clone, Debug, Default)]
pub struct TypeAttributes {
    pub derives: Vec<(Pattern, Derive)>,
    pub attributes: Vec<(Pattern, Attribute)>,
}

/// The path of a derive macro.
#[derive(Clone, Debug)]
pub struct Derive(pub String);

/// One outer attribute, including its `#[` and `]`.
#[derive(Clone, Debug)]
pub struct Attribute(pub String);

impl TypeAttributes {
    #[cfg(feature = "crates")]
    pub(super) fn read(table: &mut TableReader) -> Self {
        Self { derives: read_rules(table, "derives"), attributes: read_rules(table, "attributes") }
    }

    pub fn is_empty(&self) -> bool {
        self.derives.is_empty() && self.attributes.is_empty()
    }
}

/// Reads the table at `key`, which maps patterns to arrays of `T`.
#[cfg(feature = "crates")]
fn read_rules<T: FromStr<Err = String>>(
    table: &mut TableReader,
    key: &'static str,
) -> Vec<(Pattern, T)> {
    let mut rules = Vec::new();
    for (glob, texts) in table.deserialize_entries::<Vec<String>>(key) {
        for text in texts {
            let result = text.parse().map_err(|reason| make_value_error(key, reason, &glob.span));
            let pattern = Pattern { text: glob.value.clone(), span: Some(glob.span.clone()) };
            rules.extend(table.errors.check(result).map(|value| (pattern, value)));
        }
    }
    rules
}

impl FromStr for Derive {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let is_path = text.trim_prefix("::").split("::").all(crate::c::is_identifier);
        is_path
            .then(|| Self(text.to_owned()))
            .ok_or_else(|| format!("{text:?} is not the path of a derive macro"))
    }
}

impl FromStr for Attribute {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        // The parser recurses for each level of nesting.
        const MAX_LENGTH: usize = 500;
        if text.len() > MAX_LENGTH {
            return Err(format!("an attribute has at most {MAX_LENGTH} bytes"));
        }
        match syn::Attribute::parse_outer.parse_str(text).as_deref() {
            Ok([_]) => Ok(Self(text.trim().to_owned())),
            _ => Err(format!("{text:?} is not one attribute of the form `#[...]`")),
        }
    }
}
