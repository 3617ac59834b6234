//! Allocates unique names within one scope.

use crate::model::Map;
use crate::plan::names;

/// The names in one scope. `H` identifies the item that a name was allocated to.
pub struct Namespace<H = ()> {
    /// The names that hand-written or fixed code uses.
    reserved: &'static [&'static str],
    /// Every other name in use. Its holder is `None` if it was reserved.
    holders: Map<String, Option<H>>,
}

impl<H: Copy> Namespace<H> {
    pub fn new(reserved: &'static [&'static str]) -> Self {
        Self { reserved, holders: Map::default() }
    }

    pub fn reserve_name(&mut self, name: &str) {
        self.holders.insert(name.to_owned(), None);
    }

    pub fn contains(&self, name: &str) -> bool {
        self.holders.contains_key(name) || self.reserved.contains(&name)
    }

    /// The holder of `name` with any of `suffixes`.
    pub fn find_holder(&self, name: &str, suffixes: &[&str]) -> Option<H> {
        suffixes.iter().find_map(|suffix| *self.holders.get(&[name, suffix].concat())?)
    }

    /// Allocates to `holder` the first of `candidates` that is a valid identifier and is unused
    /// with each of `suffixes`. If none is, the last candidate gets a number.
    pub fn allocate_name(&mut self, candidates: &[String], suffixes: &[&str], holder: H) -> String {
        let is_available = |name: &str| {
            name.starts_with(char::is_alphabetic)
                && !names::is_keyword(name)
                && suffixes.iter().all(|suffix| !self.contains(&[name, suffix].concat()))
        };
        let make_fallback = || {
            let last = candidates.last().map_or("", |last| last.trim_start_matches('_'));
            let prefix = if last.starts_with(char::is_alphabetic) { "" } else { "cl_" };
            let numbered = (2..).map(|number| format!("{prefix}{last}{number}"));
            let mut names = std::iter::once([prefix, last].concat()).chain(numbered);
            names.find(|name| is_available(name)).expect("the numbers are unbounded")
        };
        let name = candidates.iter().find(|name| is_available(name)).cloned();
        let name = name.unwrap_or_else(make_fallback);
        self.holders
            .extend(suffixes.iter().map(|suffix| ([&name, *suffix].concat(), Some(holder))));
        name
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn allocation_skips_unusable_candidates() {
        let mut namespace = Namespace::new(&["new", "read_owned"]);
        let mut allocate = |candidates: [&str; 2], holder| {
            namespace.allocate_name(&candidates.map(str::to_owned), &["", "_owned"], holder)
        };
        assert_eq!(allocate(["new", "create"], 0), "create");
        assert_eq!(allocate(["read", "fetch"], 1), "fetch");
        assert_eq!(allocate(["type", "2d"], 2), "cl_2d");
        assert_eq!(allocate(["create_owned", "fetch"], 3), "fetch2");
        assert_eq!(namespace.find_holder("create_owned", &[""]), Some(0));
        assert_eq!(namespace.find_holder("new", &[""]), None);
    }
}
