//! Plain data with source positions. It knows neither XML nor Rust.

mod annotations;
mod api;
mod feature;
mod gate;
mod implication;
mod item;
mod item_ref;
mod prose;
mod quirk;
mod registry;
mod revision;
mod specification;
mod version;
mod wrapper;

pub(crate) use annotations::*;
pub(crate) use api::*;
pub(crate) use feature::*;
pub(crate) use gate::*;
pub(crate) use item::*;
pub(crate) use prose::*;
pub(crate) use quirk::*;
pub(crate) use registry::*;
pub(crate) use revision::*;
pub(crate) use specification::*;
pub(crate) use version::*;
pub(crate) use wrapper::*;

// The manual shows this path to build scripts.
pub use crate::diagnostics::Diagnostics;

/// A map that keeps insertion order, so that output never depends on hashing.
pub(crate) type Map<K, V> = indexmap::IndexMap<K, V, rustc_hash::FxBuildHasher>;
/// A set that keeps insertion order.
pub(crate) type Set<T> = indexmap::IndexSet<T, rustc_hash::FxBuildHasher>;

/// Whether `name` matches `pattern`, in which `*` is any run of characters and `?` any one.
pub(crate) fn glob_matches(pattern: &str, name: &str) -> bool {
    make_glob_matcher(pattern)(name)
}

/// [`glob_matches`] for one pattern and many names. Most names fail at its literal parts.
pub(crate) fn make_glob_matcher(pattern: &str) -> impl Fn(&str) -> bool {
    let literals = || pattern.split(['*', '?']);
    let (start, end) =
        (literals().next().unwrap_or_default(), literals().next_back().unwrap_or_default());
    let longest = literals().max_by_key(|literal| literal.len()).unwrap_or_default();
    let glob = std::sync::LazyLock::new(|| wildmatch::WildMatch::new(pattern));
    move |name| {
        name.starts_with(start)
            && name.ends_with(end)
            && name.contains(longest)
            && glob.matches(name)
    }
}

/// Whether `pattern` holds a wildcard.
pub(crate) fn is_glob(pattern: &str) -> bool {
    pattern.contains(['*', '?'])
}
