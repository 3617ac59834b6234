//! Changes that any item can have: it is added, removed, moved or deprecated.

use super::change::{Change, ChangeKind, ItemKind, Recorder, SemverBump};
use super::gates::{format_canonical_gate, is_still_enabled};
use super::pair::Pair;
use crate::model::{Api, Item, Map, Set};

pub struct ItemComparer<'a> {
    pub apis: Pair<&'a Api>,
    pub experimental_names: Pair<&'a Set<&'a str>>,
}

impl ItemComparer<'_> {
    /// Compares the items of one `kind`. `compare_data` compares the properties of that kind.
    pub fn compare<T>(
        &self,
        kind: ItemKind,
        items: Pair<&Map<String, Item<T>>>,
        compare_data: impl Fn(&mut Recorder, Pair<&T>),
    ) -> Vec<Change> {
        let mut changes = Vec::new();
        for (name, sides) in items.join_by_name() {
            let mut recorder = Recorder::new(kind, name);
            match (sides.old, sides.new) {
                (Some(old), Some(new)) => {
                    let both = Pair { old, new };
                    compare_data(&mut recorder, both.map(|item| &item.data));
                    compare_origins(&mut recorder, self.apis, both);
                    let since = both.map(|item| item.deprecated.map(|since| since.to_string()));
                    recorder.compare(ChangeKind::Deprecation, SemverBump::Minor, since);
                }
                (old, _) => recorder.record_presence(old.is_none()),
            }
            changes.extend(recorder.changes.into_iter().map(|mut change| {
                let providers = sides.new.or(sides.old).into_iter().flat_map(Item::iter_providers);
                change.providers = providers.map(str::to_owned).collect();
                change.providers.sort();
                change.providers.dedup();
                // The old stability applies, because existing code relies on it.
                let names = if sides.old.is_some() {
                    self.experimental_names.old
                } else {
                    self.experimental_names.new
                };
                change.impact.is_experimental = names.contains(name);
                change
            }));
        }
        changes
    }
}

fn compare_origins<T>(recorder: &mut Recorder, apis: Pair<&Api>, items: Pair<&Item<T>>) {
    let gates = items.map(|item| &item.gate);
    if !gates.differs() {
        return;
    }
    let is_removed_from_table = |provider: &str| {
        apis.old.features.get(provider).is_none_or(|feature| feature.version.is_none())
            && items.new.iter_providers().all(|new_provider| new_provider != provider)
    };
    let bump = match recorder.kind {
        // Types are not feature-gated.
        ItemKind::Type => SemverBump::Patch,
        ItemKind::Command if items.old.iter_providers().any(is_removed_from_table) => {
            SemverBump::Major
        }
        _ if is_still_enabled(apis.new, gates) => SemverBump::Minor,
        _ => SemverBump::Major,
    };
    recorder.compare(ChangeKind::Origin, bump, gates.map(format_canonical_gate));
}
