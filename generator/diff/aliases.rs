//! Expands the type aliases of the raw crate, so that two names of one type compare equal.

use crate::model::Map;
use crate::plan::PublicItem;

/// The aliases of `core::ffi` that have the same type on every supported target.
const FFI_ALIASES: [(&str, &str); 10] = [
    ("c_schar", "i8"),
    ("c_uchar", "u8"),
    ("c_short", "i16"),
    ("c_ushort", "u16"),
    ("c_int", "i32"),
    ("c_uint", "u32"),
    ("c_longlong", "i64"),
    ("c_ulonglong", "u64"),
    ("c_float", "f32"),
    ("c_double", "f64"),
];

/// The maximum number of substitutions in one declaration. Nested callbacks grow exponentially.
const SUBSTITUTION_LIMIT: usize = 4096;

/// The target of each alias, by name.
pub struct Aliases(Map<String, String>);

impl Aliases {
    pub fn collect(items: &[PublicItem]) -> Self {
        let declared =
            items.iter().filter_map(|item| item.shape.strip_prefix("pub type ")?.split_once(" = "));
        let aliases = declared.chain(FFI_ALIASES);
        Self(aliases.map(|(name, target)| (name.to_owned(), target.to_owned())).collect())
    }

    /// Returns `declaration` with each alias replaced by its target, recursively.
    pub fn expand(&self, declaration: &str) -> String {
        let mut expanded = String::new();
        let (mut pending, mut substitution_count) = (vec![declaration], 0);
        while let Some(text) = pending.pop() {
            let text = text.trim_prefix("sys::");
            let Some(first) = text.chars().next() else { continue };
            let name_length = text.find(|c: char| !c.is_alphanumeric() && c != '_');
            let (token, rest) =
                text.split_at(name_length.unwrap_or(text.len()).max(first.len_utf8()));
            pending.push(rest);
            match self.0.get(token) {
                Some(_) if substitution_count == SUBSTITUTION_LIMIT => return declaration.into(),
                Some(target) => {
                    substitution_count += 1;
                    pending.push(target);
                }
                None => expanded += token,
            }
        }
        expanded
    }
}
