//! Changes to the public items of the generated crates, from the binding plans of both sides.

use serde::Serialize;

use super::aliases::Aliases;
use super::change::{ChangeKind, Impact, SemverBump};
use super::gates::compare_cfgs;
use super::pair::Pair;
use crate::config::Layer;
use crate::model::{Api, Map, Set};
use crate::plan::{Cfg, PublicItem};

/// One change to a public item of the raw or the safe crate.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct RustChange {
    pub layer: Layer,
    #[serde(rename = "kind")]
    pub item_kind: &'static str,
    /// The path of the item, without the crate's name.
    pub path: String,
    /// The C item that it binds. For a removed item, the one that it bound.
    pub c_name: String,
    #[serde(rename = "aspect")]
    pub change_kind: ChangeKind,
    pub old: Option<String>,
    pub new: Option<String>,
    #[serde(flatten)]
    pub impact: Impact,
}

/// Matches `items` by layer and path. The result is sorted the same way.
pub fn compare_rust_items(
    apis: Pair<&Api>,
    items: Pair<&[PublicItem]>,
    aliases: Pair<&Aliases>,
    experimental_names: Pair<&Set<&str>>,
) -> Vec<RustChange> {
    let mut changes = Vec::new();
    for layer in [Layer::Sys, Layer::Safe] {
        let items_by_path = items.map(|items| {
            let mut groups: Map<String, Vec<&PublicItem>> = Map::default();
            for item in items.iter().filter(|item| item.layer == layer) {
                groups.entry(item.path.clone()).or_default().push(item);
            }
            groups
        });
        let start = changes.len();
        let groups = items_by_path.as_ref().join_by_name();
        for sides in
            groups.flat_map(|(_, it)| match_variants(it.map(|it| it.cloned().unwrap_or_default())))
        {
            let Some(item) = sides.new.or(sides.old) else { continue };
            // The old stability applies, because existing code relies on it.
            let is_experimental = match sides.old {
                Some(old) => experimental_names.old.contains(old.c_name.as_str()),
                None => experimental_names.new.contains(item.c_name.as_str()),
            };
            changes.extend(list_differences(apis, aliases, sides).into_iter().map(
                |(change_kind, bump, values)| RustChange {
                    layer,
                    item_kind: item.kind.as_str(),
                    path: item.path.clone(),
                    c_name: item.c_name.clone(),
                    change_kind,
                    old: values.old,
                    new: values.new,
                    impact: Impact::new(bump, is_experimental),
                },
            ));
        }
        changes[start..].sort_by(|a, b| a.path.cmp(&b.path));
    }
    // The variants of an item can have the same change.
    changes.dedup();
    changes
}

/// Pairs the items that have one path under different `cfg`s: by `cfg`, and the others in order.
fn match_variants(variants: Pair<Vec<&PublicItem>>) -> Vec<Pair<Option<&PublicItem>>> {
    let Pair { mut old, mut new } = variants;
    let mut pairs = Vec::new();
    old.retain(|&item| {
        let same = new.extract_if(.., |other| other.cfg == item.cfg).next();
        pairs.extend(same.map(|same| Pair { old: Some(item), new: Some(same) }));
        same.is_none()
    });
    let get_pair = |index| Pair { old: &old, new: &new }.map(|items| items.get(index).copied());
    pairs.extend((0..old.len().max(new.len())).map(get_pair));
    pairs
}

/// Returns the kind, the bump and the values of each difference between the items at one path.
fn list_differences(
    apis: Pair<&Api>,
    aliases: Pair<&Aliases>,
    sides: Pair<Option<&PublicItem>>,
) -> Vec<(ChangeKind, SemverBump, Pair<Option<String>>)> {
    let no_values = Pair { old: None, new: None };
    let items = match (sides.old, sides.new) {
        (None, _) => return vec![(ChangeKind::Added, SemverBump::Minor, no_values)],
        (_, None) => return vec![(ChangeKind::Removed, SemverBump::Major, no_values)],
        (Some(old), Some(new)) => Pair { old, new },
    };
    if items.old.c_name != items.new.c_name {
        let c_names = items.map(|item| Some(item.c_name.clone()));
        return vec![(ChangeKind::Target, SemverBump::Major, c_names)];
    }
    let signature_change = compare_signatures(items, aliases)
        .map(|bump| (ChangeKind::Signature, bump, items.map(|item| Some(item.signature.clone()))));
    let cfg_change = compare_cfgs(apis, items.map(|item| &item.cfg)).map(|bump| {
        let predicates = items.map(|item| match &item.cfg {
            Cfg::If(predicate) => Some(predicate.clone()),
            Cfg::Always | Cfg::Never => None,
        });
        (ChangeKind::Cfg, bump, predicates)
    });
    signature_change.into_iter().chain(cfg_change).collect()
}

fn compare_signatures(items: Pair<&PublicItem>, aliases: Pair<&Aliases>) -> Option<SemverBump> {
    if items.old.signature == items.new.signature {
        return None;
    }
    let Pair { old, new } = aliases.zip(items).map(|(aliases, item)| aliases.expand(&item.shape));
    Some(if old == new {
        SemverBump::Patch
    } else if old.replacen("pub unsafe fn ", "pub fn ", 1) == new {
        SemverBump::Minor
    } else {
        SemverBump::Major
    })
}
