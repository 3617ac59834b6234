//! Validates compiler options and header names. Drivers parse both with few checks of their own.

use super::constants::CL_INVALID_VALUE;
use super::{Call, Quirks};
use crate::Result;

/// The longest header name. Drivers append it to a directory, in a path buffer of fixed size.
#[cfg(has = "clCompileProgram")]
const MAX_HEADER_NAME_LEN: usize = 255;

/// The total length of the `-cl` options that fits in the buffer of [`Quirks::REPEATED_OPTIONS_OVERFLOW`].
const MAX_FLAGS_LEN: usize = 500;

/// Vendors' options whose operand reaches the compiler unfiltered, where it could be any option.
const FORWARDING_OPTIONS: &[&str] = &["-s", "-x", "-W", "-Xclang", "-triple", "-target-triple"];

/// Splits `options` at whitespace outside double quotes. If `has_escapes`, a backslash escapes the
/// next character. Returns `None` for an open quote, or for whitespace other than a space in a word.
#[inline]
fn split_words(options: &str, has_escapes: bool) -> Option<Vec<&str>> {
    let (mut words, mut start, mut is_quoted, mut is_escaped) = (Vec::new(), 0, false, false);
    for (index, byte) in options.bytes().enumerate() {
        match byte {
            b'\t'..=b'\r' if is_quoted || is_escaped => return None,
            _ if is_escaped => is_escaped = false,
            b'\\' => is_escaped = has_escapes,
            b'"' => is_quoted = !is_quoted,
            b' ' | b'\t'..=b'\r' if !is_quoted => {
                words.extend((start < index).then_some(&options[start..index]));
                start = index + 1;
            }
            _ => {}
        }
    }
    words.extend((start < options.len()).then_some(&options[start..]));
    (!is_quoted && !is_escaped).then_some(words)
}

/// Whether `option` is one that the specification defines, or an optimization level.
#[inline]
fn is_standard_option(option: &str) -> bool {
    ["-D", "-I", "-cl-", "-O", "-W"].iter().any(|prefix| option.starts_with(prefix))
        || ["-w", "-g", "-create-library", "-enable-link-options"].contains(&option)
}

impl Call {
    /// Returns `options` with one space between its words. It fails with `status` if they are invalid.
    #[inline]
    pub(crate) fn normalize_options(self, options: &str, status: i32) -> Result<String> {
        self.ensure(!options.contains('\0'), super::arguments::INTERIOR_NUL)?;
        let is_unfiltered = self.has_quirk(Quirks::OPTIONS_NOT_FILTERED);
        let Some(words) = split_words(options, is_unfiltered) else {
            let detail =
                format_args!("a quote in the options is not closed, or spans a line or a tab");
            return self.reject(status, detail);
        };
        let (mut normalized, mut words, mut flags_len) = (String::new(), &words[..], 0);
        while let [option, rest @ ..] = words {
            let needs_operand = ["-D", "-I"].contains(option)
                || !is_unfiltered && FORWARDING_OPTIONS.contains(option);
            // A vendor's option may take an operand too.
            let has_operand = match rest.first() {
                Some(next) => needs_operand || !is_unfiltered && !next.starts_with(['-', '@']),
                None => false,
            };
            // Drivers drop empty words and some options, so the word after those would be the operand.
            let is_operand = |word: &&str| {
                word.bytes().find(|byte| !b"\"\\ ".contains(byte)).is_some_and(|byte| byte != b'-')
            };
            if needs_operand && !rest.first().is_some_and(is_operand) {
                return self.reject(status, format_args!("option `{option}` needs an argument"));
            }
            let is_option = option.len() > 1 && option.starts_with('-');
            if !is_option || is_unfiltered && !is_standard_option(option) {
                return self.reject(status, format_args!("`{option}` is not a valid option"));
            }
            let (current, remaining) = words.split_at(1 + usize::from(has_operand));
            words = remaining;
            if !has_operand && self.is_redundant(option, remaining) {
                continue;
            }
            flags_len += if option.starts_with("-cl") { option.len() } else { 0 };
            if flags_len > MAX_FLAGS_LEN && self.has_quirk(Quirks::REPEATED_OPTIONS_OVERFLOW) {
                let detail = format_args!(
                    "the `-cl` options exceed this driver's limit of {MAX_FLAGS_LEN} bytes"
                );
                return self.reject(status, detail);
            }
            for word in current {
                normalized.push_str(if normalized.is_empty() { "" } else { " " });
                normalized.push_str(word);
            }
        }
        Ok(normalized)
    }

    /// Whether `option` must be dropped, because one of `later_words` repeats it.
    #[inline]
    fn is_redundant(self, option: &str, later_words: &[&str]) -> bool {
        let repeats =
            |other: &&str| *other == option || other.starts_with("-g") && option.starts_with("-g");
        self.has_quirk(Quirks::REPEATED_OPTIONS_OVERFLOW)
            && (option.starts_with("-cl-") || option.starts_with("-g"))
            && later_words.iter().any(repeats)
    }

    /// Checks that `name` is a relative path inside the directory that a driver writes headers to.
    #[cfg(has = "clCompileProgram")]
    #[inline]
    pub(crate) fn check_header_name(self, name: &str) -> Result<()> {
        let is_valid = name.len() <= MAX_HEADER_NAME_LEN
            && !name.contains(':')
            && name.rsplit(['/', '\\']).next() != Some(".")
            && name.split(['/', '\\']).all(|component| !["", ".."].contains(&component));
        if is_valid {
            return Ok(());
        }
        self.reject(
            CL_INVALID_VALUE,
            format_args!(
                "header name {name:?} must be a relative file path of at most {MAX_HEADER_NAME_LEN} bytes, without `..`"
            ),
        )
    }
}
