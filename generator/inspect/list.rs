//! The versions and extensions of an API, and the known releases, one per line.

use super::table::format_table;
use crate::input::{Origin, Release};
use crate::model::{Api, Feature, Item, Map};

/// Lists the number, the name and the item counts of each version.
pub fn list_versions(api: &Api) -> String {
    format_table(api.iter_versions().map(|(feature, version)| {
        let counts = list_provided_names(api, feature)
            .map(|(kind, names)| format!("{kind}: {}", names.len()));
        let [commands, types, constants, _] = counts;
        [version.to_string(), feature.name.to_string(), commands, types, constants]
    }))
}

/// Lists the name, the revision and the status of each extension, sorted by name.
pub fn list_extensions(api: &Api) -> String {
    let mut features: Vec<_> = api.iter_extensions().collect();
    features.sort_by_key(|feature| &feature.name.value);
    format_table(features.into_iter().map(|feature| {
        let revision = feature.format_revision().unwrap_or("-".to_owned());
        [feature.name.to_string(), revision, format_status(feature)]
    }))
}

/// Lists the releases with an embedded checksum, oldest first, and marks `input`.
pub fn list_releases(input: &Origin) -> String {
    format_table(Release::list_known().iter().map(|known| {
        let is_in_use =
            matches!(input, Origin::Release(release) if release.to_string() == known.tag);
        [
            known.tag.clone(),
            known.sha256.to_string(),
            if is_in_use { "in use" } else { "" }.to_owned(),
        ]
    }))
}

/// Returns the stability, ratification, dependencies and successors of `feature`.
pub(super) fn format_status(feature: &Feature) -> String {
    let properties = [
        feature.experimental.then(|| "experimental".to_owned()),
        feature.ratified.then(|| "ratified".to_owned()),
        (!feature.depends.is_always()).then(|| format!("requires {}", feature.depends)),
        feature.promoted_to.as_ref().map(|to| format!("promoted to {to}")),
        feature.superseded_by.as_ref().map(|by| format!("superseded by {by}")),
    ];
    Vec::from_iter(properties.into_iter().flatten()).join("; ")
}

/// Returns the names that `feature` provides, by kind of item.
pub(super) fn list_provided_names<'a>(
    api: &'a Api,
    feature: &Feature,
) -> [(&'static str, Vec<&'a str>); 4] {
    fn filter_provided<'a, T>(items: &'a Map<String, Item<T>>, feature: &Feature) -> Vec<&'a str> {
        let is_provided =
            |item: &&Item<T>| item.iter_providers().any(|provider| provider == *feature.name);
        items.values().filter(is_provided).map(|item| item.name.as_str()).collect()
    }
    [
        ("commands", filter_provided(&api.commands, feature)),
        ("types", filter_provided(&api.types, feature)),
        ("constants", filter_provided(&api.constants, feature)),
        ("macros", filter_provided(&api.macros, feature)),
    ]
}
