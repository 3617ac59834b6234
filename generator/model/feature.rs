//! A resolved version or extension.

use std::ops::Deref;
use std::sync::Arc;

use super::FeatureDecl;

/// A version or an extension, with its resolved properties.
#[derive(Clone, Debug)]
pub struct Feature {
    /// Its declaration in the registry, which selections share.
    pub decl: Arc<FeatureDecl>,
    /// The versions and extensions that it enables: one alternative of its dependencies.
    pub enables: Vec<String>,
    /// The name that drivers report, or `None` if only addresses show support.
    pub advertised_as: Option<String>,
    /// Other reported names that also indicate support.
    pub aliases: Vec<String>,
    /// Whether the ICD loader implements it, and not a driver.
    pub is_loader_extension: bool,
    /// The revisions that the safe crate accepts from a driver.
    pub revision_rules: super::RevisionRules,
    /// In a selection for an extension-only crate: whether the base crate defines it.
    pub inherited: bool,
}

impl Deref for Feature {
    type Target = FeatureDecl;

    fn deref(&self) -> &FeatureDecl {
        &self.decl
    }
}
