//! Manifest strings that are validated when they are parsed.

use std::fmt;
use std::str::FromStr;

/// Defines a string type that parses only if `$validate` passes.
macro_rules! define_validated_string {
    ($(#[$doc:meta])* $name:ident, $validate:ident) => {
        $(#[$doc])*
        #[derive(Clone, Debug, PartialEq, Eq)]
        pub struct $name(String);

        impl FromStr for $name {
            type Err = &'static str;

            fn from_str(text: &str) -> Result<Self, Self::Err> {
                $validate(text).map(|()| Self(text.to_owned()))
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                self.0.fmt(f)
            }
        }
    };
}

define_validated_string! {
    /// The name of a generated crate. For bindings, it is the name of the safe crate.
    CrateName, validate_name
}

define_validated_string! {
    /// A license that contains only the characters of an SPDX expression.
    License, validate_license
}

define_validated_string! {
    /// The URL of a repository.
    Repository, validate_repository
}

impl CrateName {
    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl Default for CrateName {
    fn default() -> Self {
        Self("opencl-bindings".to_owned())
    }
}

fn validate_name(name: &str) -> Result<(), &'static str> {
    const RESERVED_NAMES: &[&str] = &["alloc", "core", "proc_macro", "std", "test"];
    let identifier = name.replace('-', "_");
    if !name.starts_with(|first: char| first.is_ascii_alphabetic())
        || !is_alphanumeric_or(name, "-_")
    {
        Err("a crate name starts with a letter, and has only letters, digits, `-` and `_`")
    } else if name.len() > 60 {
        Err("a crate name has at most 64 characters, `-sys` included")
    } else if name.ends_with("-sys") {
        Err("omit `-sys`, which is appended to the raw crate's name")
    } else if RESERVED_NAMES.contains(&&*identifier)
        || syn::parse_str::<syn::Ident>(&identifier).is_err()
    {
        Err("Rust reserves this name")
    } else {
        Ok(())
    }
}

fn validate_license(license: &str) -> Result<(), &'static str> {
    let is_valid = is_alphanumeric_or(license.trim_matches(' '), " .+-:()/");
    is_valid.ok_or("expected an SPDX expression such as `MIT OR Apache-2.0`")
}

fn validate_repository(url: &str) -> Result<(), &'static str> {
    let rest = url.strip_prefix("https://").or(url.strip_prefix("http://"));
    let is_valid = rest.is_some_and(|rest| is_alphanumeric_or(rest, "-._~:/?#@&+,;=%"));
    is_valid.ok_or("expected a URL that starts with `https://` or `http://`")
}

/// Whether `text` is not empty, and contains only ASCII letters, digits and `punctuation`.
pub fn is_alphanumeric_or(text: &str, punctuation: &str) -> bool {
    !text.is_empty() && text.chars().all(|c| c.is_ascii_alphanumeric() || punctuation.contains(c))
}
