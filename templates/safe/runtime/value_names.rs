//! The names that the loaded extensions of other crates give to status codes, flags and enumerators.

use super::{Global, lock_mutex};

/// The name of a type of this crate, a value of that type, and the value's name.
pub type ValueNames = &'static [(&'static str, u64, &'static str)];

static REGISTERED_NAMES: Global<Vec<ValueNames>> = Global::new(Vec::new());

/// Makes errors and values print with `names` where this crate has no name for them.
#[inline]
pub fn register_value_names(names: ValueNames) {
    let mut registered = lock_mutex(&REGISTERED_NAMES);
    if !registered.contains(&names) {
        registered.push(names);
    }
}

/// The first name that was registered for `value` of the type `type_name`.
pub(crate) fn find_value_name(type_name: &str, value: u64) -> Option<&'static str> {
    let registered = lock_mutex(&REGISTERED_NAMES);
    let mut tables = registered.as_slice();
    // Slice patterns compile faster than iterators.
    while let &[mut names, ref other_tables @ ..] = tables {
        while let [entry, other_names @ ..] = names {
            if entry.1 == value && entry.0 == type_name {
                return Some(entry.2);
            }
            names = other_names;
        }
        tables = other_tables;
    }
    None
}
