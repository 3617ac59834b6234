//! Compares the whole API, or the part of it that one output contains.

use super::aliases::Aliases;
use super::change::{Change, ChangeKind, Impact, ItemKind, SemverBump};
use super::items::ItemComparer;
use super::pair::Pair;
use super::rust_items::{self, RustChange};
use super::{commands, definitions, features, stability};
use crate::config::Layer;
use crate::model::{Api, Item, Map, Set, Type};
use crate::plan::PublicItem;

/// The properties of two whole APIs that apply to each of their selections.
pub struct Comparer<'a> {
    apis: Pair<&'a Api>,
    experimental_names: Pair<Set<&'a str>>,
    aliases: Pair<Aliases>,
    /// The C items whose raw declarations differ only in aliases and parameter names.
    equivalent_names: Set<String>,
    /// The changes to the items that [`Self::new`] received.
    pub rust_changes: Vec<RustChange>,
}

impl<'a> Comparer<'a> {
    /// `items` are the public items of the crates for all of `apis`.
    pub fn new(apis: Pair<&'a Api>, items: Pair<&[PublicItem]>) -> Self {
        let mut comparer = Self {
            apis,
            experimental_names: apis.map(stability::collect_experimental_names),
            aliases: items.map(Aliases::collect),
            equivalent_names: Set::default(),
            rust_changes: Vec::new(),
        };
        let changes = comparer.compare_rust_items(items);
        let collect_names = |is_breaking: bool| -> Set<String> {
            (changes.iter())
                .filter(|it| it.layer == Layer::Sys && it.impact.is_breaking == is_breaking)
                .filter(|it| matches!(it.change_kind, ChangeKind::Signature | ChangeKind::Removed))
                .map(|it| it.c_name.clone())
                .collect()
        };
        comparer.equivalent_names = &collect_names(false) - &collect_names(true);
        Self { rust_changes: changes, ..comparer }
    }

    pub fn compare_rust_items(&self, items: Pair<&[PublicItem]>) -> Vec<RustChange> {
        let (aliases, experimental_names) =
            (self.aliases.as_ref(), self.experimental_names.as_ref());
        rust_items::compare_rust_items(self.apis, items, aliases, experimental_names)
    }

    /// Compares `selected`, whose types are `types`. The result is sorted by kind and name.
    pub fn compare_c_items(
        &self,
        selected: Pair<&Api>,
        types: Pair<&Map<String, Item<Type>>>,
        rust_changes: &[RustChange],
    ) -> Vec<Change> {
        let changed_wrappers: Set<&str> = (rust_changes.iter())
            .filter(|change| change.layer == Layer::Safe && change.impact.is_breaking)
            .filter(|change| change.change_kind == ChangeKind::Signature)
            .map(|change| change.c_name.as_str())
            .collect();
        let experimental_names = self.experimental_names.as_ref();
        let items = ItemComparer { apis: self.apis, experimental_names };
        let mut changes = [
            features::compare_features(selected),
            items.compare(
                ItemKind::Command,
                selected.map(|api| &api.commands),
                |recorder, pair| {
                    let has_wrapper_change = changed_wrappers.contains(recorder.name);
                    commands::compare_commands(recorder, pair, has_wrapper_change);
                },
            ),
            items.compare(ItemKind::Type, types, definitions::compare_types),
            items.compare(
                ItemKind::Constant,
                selected.map(|api| &api.constants),
                definitions::compare_constants,
            ),
            items.compare(
                ItemKind::Macro,
                selected.map(|api| &api.macros),
                definitions::compare_macros,
            ),
        ]
        .concat();
        for change in &mut changes {
            if change.is_type_substitution() && self.equivalent_names.contains(&change.name) {
                change.impact = Impact::new(SemverBump::Patch, change.impact.is_experimental);
            }
        }
        changes.sort_by(|a, b| (a.item_kind, &a.name).cmp(&(b.item_kind, &b.name)));
        changes
    }
}
