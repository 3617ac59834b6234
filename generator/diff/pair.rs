//! The two sides of a comparison.

use crate::model::Map;

/// An old and a new value.
#[derive(Clone, Copy, Debug)]
pub struct Pair<T> {
    pub old: T,
    pub new: T,
}

impl<T> Pair<T> {
    pub fn map<U>(self, convert: impl Fn(T) -> U) -> Pair<U> {
        Pair { old: convert(self.old), new: convert(self.new) }
    }

    pub fn as_ref(&self) -> Pair<&T> {
        Pair { old: &self.old, new: &self.new }
    }

    pub fn zip<U>(self, other: Pair<U>) -> Pair<(T, U)> {
        Pair { old: (self.old, other.old), new: (self.new, other.new) }
    }

    pub fn differs(&self) -> bool
    where
        T: PartialEq,
    {
        self.old != self.new
    }
}

impl<'a, T> Pair<&'a Map<String, T>> {
    /// Returns each key of either map, with its value in each map.
    pub fn join_by_name(self) -> impl Iterator<Item = (&'a str, Pair<Option<&'a T>>)> {
        let added = self.new.keys().filter(move |name| !self.old.contains_key(*name));
        self.old.keys().chain(added).map(move |name| (&**name, self.map(|map| map.get(name))))
    }
}
