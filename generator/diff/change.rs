//! The kinds of change, their version bumps, and the changes to the C API.

use serde::Serialize;

use super::pair::Pair;

/// One change to a version, an extension or an item.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Change {
    #[serde(rename = "kind")]
    pub item_kind: ItemKind,
    /// The C name.
    pub name: String,
    /// The versions and extensions that provide it. For a removed item, those that provided it.
    #[serde(rename = "owners")]
    pub providers: Vec<String>,
    #[serde(rename = "aspect")]
    pub change_kind: ChangeKind,
    /// The old value of the property that changed, if it had one.
    pub old: Option<String>,
    /// The new value, if it has one.
    pub new: Option<String>,
    #[serde(flatten)]
    pub impact: Impact,
}

impl Change {
    /// Whether a declaration remains, and has another type.
    pub fn is_type_substitution(&self) -> bool {
        match self.change_kind {
            ChangeKind::Result | ChangeKind::Parameter | ChangeKind::Member | ChangeKind::Type => {
                self.old.is_some() && self.new.is_some()
            }
            ChangeKind::Definition => self.item_kind == ItemKind::Type,
            _ => false,
        }
    }

    /// Whether the raw crate is unaffected.
    pub fn is_safe_layer_only(&self) -> bool {
        use ChangeKind::{Query, Revision, Use, Wrapper};
        matches!(self.change_kind, Query | Revision | Use | Wrapper)
    }
}

/// The effect of a change on users of the generated crates.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Impact {
    /// Whether their code can fail to compile or change its behavior.
    #[serde(rename = "breaking")]
    pub is_breaking: bool,
    /// Whether only experimental extensions are affected.
    #[serde(rename = "experimental")]
    pub is_experimental: bool,
    #[serde(skip)]
    bump: SemverBump,
}

impl Impact {
    /// `bump` is the version bump that the change would require in a stable extension.
    pub fn new(bump: SemverBump, is_experimental: bool) -> Self {
        Self { is_breaking: bump == SemverBump::Major, is_experimental, bump }
    }

    /// Returns the required version bump. Experimental extensions have no stability guarantee.
    pub fn get_required_bump(self) -> SemverBump {
        if self.is_experimental { SemverBump::Patch } else { self.bump }
    }
}

/// The component of a semantic version to increment.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum SemverBump {
    /// Nothing changed.
    None,
    /// Nothing changed that affects code on stable features.
    Patch,
    /// Something was added or deprecated.
    Minor,
    /// A change is breaking.
    Major,
}

impl std::fmt::Display for SemverBump {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&format!("{self:?}").to_lowercase())
    }
}

/// The kinds of item, in report order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum ItemKind {
    Version,
    Extension,
    Command,
    Type,
    Constant,
    Macro,
}

/// The property of an item that changed. `docs/updating.md` lists the bump for each.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum ChangeKind {
    Added,
    Removed,
    // Of versions and extensions
    Number,
    Revision,
    Stability,
    Dependency,
    Alternatives,
    Ratification,
    Promotion,
    Successor,
    // Of any item
    Origin,
    Deprecation,
    // Of commands and structs
    Result,
    Parameter,
    Member,
    Order,
    Layout,
    Wrapper,
    // Of types, constants and macros
    Definition,
    Value,
    Type,
    Use,
    Query,
    // Of Rust items
    Target,
    Signature,
    Cfg,
}

/// Collects the changes to one item.
pub struct Recorder<'a> {
    pub kind: ItemKind,
    pub name: &'a str,
    pub changes: Vec<Change>,
}

impl<'a> Recorder<'a> {
    pub fn new(kind: ItemKind, name: &'a str) -> Self {
        Self { kind, name, changes: Vec::new() }
    }

    /// Records that the item was added, if `is_new`, or else removed.
    pub fn record_presence(&mut self, is_new: bool) {
        let (change_kind, bump) = if is_new {
            (ChangeKind::Added, SemverBump::Minor)
        } else {
            (ChangeKind::Removed, SemverBump::Major)
        };
        self.record(change_kind, bump, Pair { old: None, new: None });
    }

    /// Records a change if the two sides differ.
    pub fn compare<T>(&mut self, change_kind: ChangeKind, bump: SemverBump, sides: Pair<T>)
    where
        T: PartialEq + Into<Option<String>>,
    {
        if sides.differs() {
            self.record(change_kind, bump, sides.map(Into::into));
        }
    }

    /// Records each element that only one set has. `bumps.old` is for a removal.
    pub fn compare_sets(
        &mut self,
        change_kind: ChangeKind,
        bumps: Pair<SemverBump>,
        sets: Pair<Vec<String>>,
    ) {
        for removed in sets.old.iter().filter(|text| !sets.new.contains(text)) {
            self.record(change_kind, bumps.old, Pair { old: Some(removed.clone()), new: None });
        }
        for added in sets.new.iter().filter(|text| !sets.old.contains(text)) {
            self.record(change_kind, bumps.new, Pair { old: None, new: Some(added.clone()) });
        }
    }

    pub fn record(
        &mut self,
        change_kind: ChangeKind,
        bump: SemverBump,
        Pair { old, new }: Pair<Option<String>>,
    ) {
        self.changes.push(Change {
            item_kind: self.kind,
            name: self.name.to_owned(),
            providers: Vec::new(),
            change_kind,
            old,
            new,
            impact: Impact::new(bump, false),
        });
    }
}
