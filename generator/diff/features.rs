//! Changes to versions and extensions.

use super::change::{Change, ChangeKind, ItemKind, Recorder, SemverBump};
use super::gates::format_canonical_gate;
use super::pair::Pair;
use crate::model::{Api, Feature, Set};

pub fn compare_features(apis: Pair<&Api>) -> Vec<Change> {
    let mut changes = Vec::new();
    for (name, sides) in apis.map(|api| &api.features).join_by_name() {
        let Some(feature) = sides.old.or(sides.new) else { continue };
        let kind = if feature.version.is_some() { ItemKind::Version } else { ItemKind::Extension };
        let mut recorder = Recorder::new(kind, name);
        match (sides.old, sides.new) {
            (Some(old), Some(new)) => compare_feature(&mut recorder, apis, Pair { old, new }),
            (old, _) => recorder.record_presence(old.is_none()),
        }
        changes.extend(recorder.changes.into_iter().map(|mut change| {
            // Stabilizing an extension adds to the stable API.
            change.impact.is_experimental =
                feature.experimental && change.change_kind != ChangeKind::Stability;
            change
        }));
    }
    changes
}

fn compare_feature(recorder: &mut Recorder, apis: Pair<&Api>, features: Pair<&Feature>) {
    let number = features.map(|feature| feature.version.map(|version| version.to_string()));
    recorder.compare(ChangeKind::Number, SemverBump::Major, number);

    // A new revision is breaking if the safe crate then rejects drivers of the old one.
    let is_rejected = match (features.old.revision, &features.new.revision_rules.extension) {
        (Some(revision), Some(rule)) => !rule.accepted.contains(revision),
        _ => features.old.experimental,
    };
    let bump = if is_rejected { SemverBump::Major } else { SemverBump::Patch };
    recorder.compare(ChangeKind::Revision, bump, features.map(|feature| feature.format_revision()));

    // An extension that becomes experimental is removed from the `all-extensions` feature.
    let bump = if features.new.experimental { SemverBump::Major } else { SemverBump::Minor };
    let stability =
        features.map(|feature| if feature.experimental { "experimental" } else { "stable" });
    recorder.compare(ChangeKind::Stability, bump, stability.map(str::to_owned));

    if features.new.version.is_none() {
        compare_dependencies(recorder, apis, features);
    }
    let ratified = features.map(|feature| feature.ratified.then(|| "Khronos".to_owned()));
    recorder.compare(ChangeKind::Ratification, SemverBump::Patch, ratified);
    recorder.compare(
        ChangeKind::Promotion,
        SemverBump::Patch,
        features.map(|feature| feature.promoted_to.clone()),
    );
    recorder.compare(
        ChangeKind::Successor,
        SemverBump::Patch,
        features.map(|feature| feature.superseded_by.clone()),
    );
}

/// An added dependency requires more of a driver. A removed one enables fewer Cargo features.
fn compare_dependencies(recorder: &mut Recorder, apis: Pair<&Api>, features: Pair<&Feature>) {
    let sides = apis.zip(features);
    let enabled: Pair<Set<&str>> = sides.map(|(api, feature)| {
        let oldest = api.iter_versions().next().map(|(oldest, _)| oldest);
        api.collect_enabled_features(
            oldest.into_iter().chain([feature]).map(|feature| feature.name.as_str()),
        )
    });
    let list_dependencies_not_in = |feature: &Feature, other: &Set<&str>| {
        let mut names = feature.enables.clone();
        names.retain(|name| !other.contains(name.as_str()));
        names.sort();
        names
    };
    let names = Pair {
        old: list_dependencies_not_in(features.old, &enabled.new),
        new: list_dependencies_not_in(features.new, &enabled.old),
    };
    recorder.compare_sets(
        ChangeKind::Dependency,
        Pair { old: SemverBump::Major, new: SemverBump::Major },
        names,
    );

    let alternatives = features.map(|feature| {
        (feature.depends.0.len() > 1).then(|| format_canonical_gate(&feature.depends))
    });
    recorder.compare(
        ChangeKind::Alternatives,
        SemverBump::Patch,
        alternatives.map(Option::flatten),
    );
}
