//! Chooses the Rust item that a C name links to in the docs of each crate.

use super::BindingPlan;
use super::cfg::Cfg;
use super::listing::{PublicItem, PublicItemKind};
use crate::config::Layer;
use crate::model::Map;

/// The target of an intra-doc link.
pub struct DocLink {
    /// The path with its disambiguator, such as `fn@crate::Device::name`.
    pub target: String,
    /// When the target is compiled.
    pub cfg: Cfg,
    /// Whether the C name is a type's.
    pub is_type: bool,
}

/// The links of both crates, by C name.
#[derive(Default)]
pub struct DocLinks {
    sys: Map<String, DocLink>,
    safe: Map<String, DocLink>,
}

impl DocLinks {
    /// In the safe crate, a name links to its wrapper or, if it has none, to the raw crate.
    pub fn new(plan: &BindingPlan) -> Self {
        let mut items = plan.list_items();
        items.retain(|item| item.kind != PublicItemKind::Field && item.cfg != Cfg::Never);
        // The first item of a name is its target: a safe variant, or the ungated type of a command.
        items.sort_by_key(|item| {
            (item.layer == Layer::Sys, item.signature.starts_with("pub unsafe"))
        });
        let make_link = |item: &PublicItem, module: &str| {
            let namespace = match item.kind {
                PublicItemKind::Type | PublicItemKind::Field => "type",
                PublicItemKind::Constant => "const",
                PublicItemKind::Function | PublicItemKind::Method => "fn",
            };
            DocLink {
                target: format!("{namespace}@{module}::{}", item.path.replace("r#", "")),
                cfg: item.cfg.clone(),
                is_type: plan.raw.gates.api.types.contains_key(&item.c_name),
            }
        };
        let mut links = Self::default();
        for item in &items {
            let module = if item.layer == Layer::Sys { "crate::sys" } else { "crate" };
            links.safe.entry(item.c_name.clone()).or_insert_with(|| make_link(item, module));
            if item.layer == Layer::Sys {
                links.sys.entry(item.c_name.clone()).or_insert_with(|| make_link(item, "crate"));
            }
        }
        links
    }

    /// Returns `name` and its link in the crate of `layer`, if that binds it.
    pub fn find(&self, layer: Layer, name: &str) -> Option<(&str, &DocLink)> {
        let links = if layer == Layer::Sys { &self.sys } else { &self.safe };
        links.get_key_value(name).map(|(name, link)| (name.as_str(), link))
    }
}
