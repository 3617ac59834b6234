//! Converts gates on versions and extensions to `cfg` predicates on Cargo features.

use super::names;
use crate::config::Linkage;
use crate::model::{Api, Deprecation, Gate, Item, Version};

/// The condition under which generated code is compiled.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Cfg {
    /// Unconditionally.
    Always,
    /// Under no configuration, so the code is not generated.
    Never,
    /// When this `cfg` predicate holds.
    If(String),
}

impl Cfg {
    /// [`Self::Always`] or [`Self::Never`].
    pub fn from_bool(is_compiled: bool) -> Self {
        if is_compiled { Self::Always } else { Self::Never }
    }

    /// The conjunction.
    pub fn and(self, other: Self) -> Self {
        match (self, other) {
            (Self::Never, _) | (_, Self::Never) => Self::Never,
            (Self::Always, other) | (other, Self::Always) => other,
            (Self::If(first), Self::If(second)) => Self::If(format!("all({first}, {second})")),
        }
    }

    /// The negation.
    pub fn negate(self) -> Self {
        match self {
            Self::Always => Self::Never,
            Self::Never => Self::Always,
            Self::If(predicate) => Self::If(format!("not({predicate})")),
        }
    }
}

/// A `deprecated` attribute.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct DeprecatedAttribute {
    /// The version that deprecates the item; `None` if every version does.
    pub since: Option<Version>,
    /// When the attribute applies: once that version's Cargo feature is enabled.
    pub cfg: Cfg,
}

/// Computes the [`Cfg`]s of one output.
#[derive(Clone, Copy)]
pub struct GateResolver<'a> {
    /// The selected API.
    pub api: &'a Api,
    /// `Some` for a module of the user's crate, which has no Cargo features of its own.
    pub linkage: Option<Linkage>,
}

impl GateResolver<'_> {
    /// The `cfg` for `gate` inside code that is already gated on the features `assumed`.
    pub fn resolve_gate(&self, gate: &Gate, assumed: &[&str]) -> Cfg {
        if gate.is_never() {
            return Cfg::Never;
        }
        let is_assumed = |feature: &String| assumed.contains(&feature.as_str());
        if self.linkage.is_some() || matches!(&gate.0[..], [all] if all.iter().all(is_assumed)) {
            return Cfg::Always;
        }
        // Most gates are one extension, which cannot be simplified.
        if let ([all], []) = (&gate.0[..], assumed)
            && let [feature] = &all[..]
            && self.api.features[feature].version.is_none()
        {
            return Cfg::If(self.format_feature(feature));
        }
        let gate = self.api.simplify_gate(gate, assumed);
        if gate.is_always() {
            return Cfg::Always;
        }
        let join = |operator: &str, mut operands: Vec<String>| match operands.len() {
            1 => operands.remove(0),
            _ => format!("{operator}({})", operands.join(", ")),
        };

        let alternatives = gate
            .0
            .iter()
            .map(|all| join("all", all.iter().map(|it| self.format_feature(it)).collect()));
        Cfg::If(join("any", alternatives.collect()))
    }

    fn format_feature(&self, name: &str) -> String {
        ["feature = \"", &names::to_cargo_feature(&self.api.features[name]), "\""].concat()
    }

    /// The `cfg` of a raw item. An item that no version or extension requires is always compiled.
    pub fn resolve_item_gate(&self, gate: &Gate, assumed: &[&str]) -> Cfg {
        if gate.is_never() { Cfg::Always } else { self.resolve_gate(gate, assumed) }
    }

    /// The `cfg` for one version or extension.
    pub fn resolve_feature(&self, name: &str) -> Cfg {
        self.resolve_gate(&Gate::from_feature(name), &[])
    }

    /// The `cfg` for one of the raw crate's own Cargo features, such as `load`.
    pub fn resolve_cargo_feature(&self, name: &str) -> Cfg {
        match (self.linkage, name) {
            (None, _) => Cfg::If(format!("feature = \"{name}\"")),
            (Some(linkage), "link") => Cfg::from_bool(linkage.link),
            (Some(linkage), "load") => Cfg::from_bool(linkage.load),
            (Some(_), _) => Cfg::Never,
        }
    }

    /// The attribute of a deprecated item.
    pub fn resolve_deprecation<T>(&self, item: &Item<T>) -> Option<DeprecatedAttribute> {
        let deprecation = item.deprecated?;
        let mut versions = self.api.iter_versions();
        Some(match versions.find(|(_, version)| deprecation == Deprecation::Since(*version)) {
            Some((feature, version)) => DeprecatedAttribute {
                since: Some(version),
                cfg: self.resolve_feature(&feature.name),
            },
            None => DeprecatedAttribute { since: None, cfg: Cfg::Always },
        })
    }
}
