//! Derives idiomatic Rust names from C names. Each rule depends on one name and its type alone.

use heck::{ToSnakeCase, ToUpperCamelCase};

use crate::model::Api;
use crate::plan::names;

/// The words of a command's or type's name, in lowercase and without the prefix `cl`.
pub fn split_words(api: &Api, name: &str) -> Vec<String> {
    let unprefixed = name.strip_prefix("cl").or(name.strip_prefix("CL_"));
    let name = unprefixed.filter(|rest| !rest.is_empty()).unwrap_or(name);
    if name.bytes().all(|byte| !byte.is_ascii_uppercase()) {
        return split_constant_words(name);
    }
    let mut separated = String::with_capacity(name.len() + 8);
    let mut rest = name;
    while let Some(first) = rest.chars().next() {
        // The leftmost match wins, so `EGL` is not split at `GL`.
        let is_prefix = |word: &&String| word.starts_with(first) && rest.starts_with(word.as_str());
        let word = api.words.iter().find(is_prefix);
        match word {
            Some(word) => separated.extend(["_", &word.to_ascii_lowercase(), "_"]),
            None => separated.push(first),
        }
        rest = &rest[word.map_or(first.len_utf8(), String::len)..];
    }
    let snake_case = separated.to_snake_case();
    snake_case.split('_').filter(|word| !word.is_empty()).map(str::to_owned).collect()
}

/// The words of a constant's name, in lowercase and without the prefix `CL_`.
pub fn split_constant_words(name: &str) -> Vec<String> {
    let words = name.trim_prefix("CL_").split('_').filter(|word| !word.is_empty());
    words.map(str::to_ascii_lowercase).collect()
}

/// The name of a safe type: `cl_mem_flags` is `MemFlags`.
pub fn to_type_name(name: &str) -> String {
    names::make_valid_type_name(name.trim_prefix("cl_").to_upper_camel_case())
}

/// A constant's name relative to its type, in `snake_case`: `CL_MEM_READ_ONLY` of `cl_mem_flags` is
/// `read_only`. It loses `prefix`, or else its leading words that are among `type_words`. It also
/// loses a vendor suffix that the type has too.
pub fn strip_type_prefix(
    api: &Api,
    name: &str,
    prefix: Option<&str>,
    type_words: &[String],
) -> String {
    let is_vendor = |word: Option<&String>| word.is_some_and(|word| api.vendors.contains(word));
    let unprefixed = prefix.and_then(|prefix| name.strip_prefix(prefix));
    let unprefixed = unprefixed.filter(|rest| rest.starts_with(char::is_alphabetic));
    let mut words = split_constant_words(unprefixed.unwrap_or(name));
    let shares_suffix =
        words.len() > 1 && type_words.len() > 1 && words.last() == type_words.last();
    if shares_suffix && is_vendor(words.last()) {
        words.pop();
    }
    let mut unmatched: Vec<_> = type_words.iter().filter(|_| unprefixed.is_none()).collect();
    let min_word_count = 1 + usize::from(is_vendor(words.last()));
    while words.len() > min_word_count && words[1].starts_with(char::is_alphabetic) {
        // An abbreviation of at least four letters matches too: `ADDRESS` for `addressing`.
        let matches_first = |word: &&String| {
            **word == words[0] || words[0].len() >= 4 && word.starts_with(&words[0])
        };
        let Some(index) = unmatched.iter().position(matches_first) else { break };
        unmatched.remove(index);
        words.remove(0);
    }
    words.join("_")
}

/// Removes the first occurrence of `sequence` from `words`, unless no word would remain.
/// Returns whether it removed one.
pub fn remove_word_sequence(words: &mut Vec<String>, sequence: &[String]) -> bool {
    if sequence.is_empty() || sequence.len() >= words.len() {
        return false;
    }
    let start = words.windows(sequence.len()).position(|window| window == sequence);
    start.map(|start| words.drain(start..start + sequence.len())).is_some()
}

/// A C parameter's name in `snake_case`.
pub fn to_param_name(name: &str) -> String {
    let is_snake_case = !name.contains(char::is_uppercase) && !name.contains("__");
    if is_snake_case { name.trim_matches('_').to_owned() } else { name.to_snake_case() }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn make_api() -> Api {
        let words = ["EGL", "GL", "2D", "SVM"].map(str::to_owned).into();
        Api { words, vendors: ["khr".to_owned()].into_iter().collect(), ..Api::default() }
    }

    #[test]
    fn names_split_at_case_changes_and_listed_words() {
        for (name, expected) in [
            ("clCreateFromGLTexture2D", "create from gl texture 2d"),
            ("clCreateFromEGLImageKHR", "create from egl image khr"),
            ("clSVMAlloc", "svm alloc"),
            ("cl_mem_flags", "mem flags"),
            ("cl", "cl"),
        ] {
            assert_eq!(split_words(&make_api(), name).join(" "), expected);
        }
    }

    #[test]
    fn constants_lose_the_words_of_their_type() {
        let api = make_api();
        for (name, ty, prefix, expected) in [
            ("CL_MEM_READ_ONLY", "cl_mem_flags", None, "read_only"),
            ("CL_ADDRESS_CLAMP", "cl_addressing_mode", None, "clamp"),
            ("CL_MEM_OBJECT_2D", "cl_mem_object_type", None, "object_2d"),
            ("CL_QUEUE_PRIORITY_LOW_KHR", "cl_queue_priority_khr", None, "low"),
            ("CL_MEM_KHR", "cl_mem_flags", None, "mem_khr"),
            ("CL_FP_FMA", "cl_device_fp_config", Some("CL_FP_"), "fma"),
        ] {
            assert_eq!(strip_type_prefix(&api, name, prefix, &split_words(&api, ty)), expected);
        }
    }

    #[test]
    fn removing_words_leaves_at_least_one() {
        let mut words = ["build", "program"].map(str::to_owned).to_vec();
        assert!(remove_word_sequence(&mut words, &["program".to_owned()]));
        assert!(!remove_word_sequence(&mut words, &["build".to_owned()]));
        assert_eq!(words, ["build"]);
    }

    #[test]
    fn type_and_param_names_are_valid() {
        assert_eq!(
            ["cl_mem_flags", "cl_3d", "cl_self"].map(to_type_name),
            ["MemFlags", "Cl3d", "ClSelf"]
        );
        assert_eq!(["pBuffer", "_size_", "a__b"].map(to_param_name), ["p_buffer", "size", "a_b"]);
    }
}
