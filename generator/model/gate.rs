//! Conditions on versions and extensions.

use std::fmt;

/// A condition in disjunctive normal form: alternatives that each list the features they require.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Gate(pub Vec<Vec<String>>);

impl Gate {
    /// The condition that always holds.
    pub fn always() -> Self {
        Self(vec![Vec::new()])
    }

    /// The condition that never holds.
    pub fn never() -> Self {
        Self(Vec::new())
    }

    /// The condition that one version or extension is enabled.
    pub fn from_feature(name: &str) -> Self {
        Self(vec![vec![name.to_owned()]])
    }

    /// Whether the condition always holds.
    pub fn is_always(&self) -> bool {
        self.0.iter().any(Vec::is_empty)
    }

    /// Whether the condition never holds.
    pub fn is_never(&self) -> bool {
        self.0.is_empty()
    }

    /// The disjunction.
    pub fn or(mut self, other: &Self) -> Self {
        for alternative in &other.0 {
            if !self.0.contains(alternative) {
                self.0.push(alternative.clone());
            }
        }
        self
    }

    /// The conjunction.
    pub fn and(&self, other: &Self) -> Self {
        let concatenate = |left: &Vec<String>, right: &Vec<String>| {
            left.iter()
                .chain(right.iter().filter(|feature| !left.contains(feature)))
                .cloned()
                .collect()
        };
        Self(
            self.0
                .iter()
                .flat_map(|left| other.0.iter().map(move |right| concatenate(left, right)))
                .collect(),
        )
    }

    /// Like [`Self::and`], but without allocating if `other` always holds.
    pub fn into_conjunction(self, other: &Self) -> Self {
        if matches!(&other.0[..], [all] if all.is_empty()) { self } else { self.and(other) }
    }

    /// The alternatives in which `provider` is the version or extension that requires the item.
    pub fn restrict_to_provider(&self, provider: &str) -> Self {
        let starts_with_provider =
            |all: &&Vec<String>| all.first().is_some_and(|it| it == provider);
        Self(self.0.iter().filter(starts_with_provider).cloned().collect())
    }

    /// Every version and extension that the condition mentions.
    pub fn iter_features(&self) -> impl Iterator<Item = &str> {
        self.0.iter().flatten().map(String::as_str)
    }
}

/// Prints as the registry's `depends` attribute.
impl fmt::Display for Gate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let alternatives: Vec<_> = self.0.iter().map(|all| all.join("+")).collect();
        f.write_str(&alternatives.join(","))
    }
}
