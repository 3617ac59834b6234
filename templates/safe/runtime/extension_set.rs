//! The set of extensions that a platform, device or context reports.

use crate::Version;

/// The lowest and highest revision among the devices of an object; `None` if one reports none.
pub(crate) type RevisionSpan = Option<[Version; 2]>;

/// Extension names with their revisions, sorted by name. A `BTreeMap` is slower to compile.
#[derive(Default, PartialEq)]
pub(super) struct ExtensionSet(Vec<(String, RevisionSpan)>);

impl ExtensionSet {
    /// Parses a space-separated list of names. Their revisions are unknown.
    pub fn from_names(names: &str) -> Self {
        let mut set = Self::default();
        for name in names.split_ascii_whitespace() {
            set.insert_if_absent(name, None);
        }
        set
    }

    /// Returns the revisions of `name`, or `None` if it is not in the set.
    pub fn get(&self, name: &str) -> Option<RevisionSpan> {
        Some(self.0[self.find_index(name.as_bytes()).ok()?].1)
    }

    /// Sets the revision of `name`, if it is in the set. As in the registry, 0.0.0 means unknown.
    pub fn set_revision(&mut self, name: &[u8], revision: Version) {
        if let Ok(index) = self.find_index(name) {
            self.0[index].1 = (revision.raw() != 0).then_some([revision; 2]);
        }
    }

    /// Removes `name`, if it is in the set.
    pub fn remove(&mut self, name: &str) {
        if let Ok(index) = self.find_index(name.as_bytes()) {
            self.0.remove(index);
        }
    }

    /// Adds the extensions that only `other` has.
    pub fn add_all(&mut self, other: &Self) {
        for (name, span) in &other.0 {
            self.insert_if_absent(name, *span);
        }
    }

    /// Returns the extensions that both sets have, with the span of both revisions.
    #[inline]
    pub fn intersect(&self, other: &Self) -> Self {
        let mut intersection = Self::default();
        for (name, span) in &self.0 {
            if let Some(other_span) = other.get(name) {
                let span = span.zip(other_span).map(|(a, b)| [a[0].min(b[0]), a[1].max(b[1])]);
                intersection.insert_if_absent(name, span);
            }
        }
        intersection
    }

    fn insert_if_absent(&mut self, name: &str, span: RevisionSpan) {
        if let Err(index) = self.find_index(name.as_bytes()) {
            self.0.insert(index, (name.to_owned(), span));
        }
    }

    fn find_index(&self, name: &[u8]) -> Result<usize, usize> {
        self.0.binary_search_by(|(candidate, _)| candidate.as_bytes().cmp(name))
    }
}
