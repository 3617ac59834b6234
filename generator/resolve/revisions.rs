//! Derives the revisions of each extension that the bindings accept from a driver.

use super::report_unmatched_annotation;
use crate::diagnostics::{Code, Diagnostic, Diagnostics, Name};
use crate::model::{
    Annotations, Api, Feature, MAX_REVISION, Map, Revision, RevisionRule, RevisionSet,
};

/// Sets [`Feature::revision_rules`]. A later annotation replaces an earlier one's groups.
pub fn attach_revision_rules(
    annotations: &Annotations,
    api: &mut Api,
    diagnostics: &mut Diagnostics,
) {
    let mut groups_by_extension: Map<&str, &[RevisionSet]> = Map::default();
    for (name, annotation) in &annotations.extensions {
        let Some(index) = api.features.get_index_of(name.as_str()) else { continue };
        if let Some(groups) = &annotation.compatible {
            check_disjoint(name, groups, diagnostics);
            groups_by_extension.insert(name, groups);
        }
        for (item, groups) in &annotation.items {
            check_disjoint(name, groups, diagnostics);
            let known_items = list_checkable_items(&api.features[index], api);
            if !known_items.contains(&item) {
                let kind = format!("command or query of `{name}`");
                report_unmatched_annotation(name, &kind, item, known_items, api, diagnostics);
            } else if let Some(rule) = make_group_rule(api.features[index].revision, groups) {
                api.features[index].revision_rules.items.insert(item.clone(), rule);
            }
        }
    }
    for (name, feature) in &mut api.features {
        let groups = groups_by_extension.get(name.as_str()).copied().unwrap_or_default();
        feature.revision_rules.extension = make_extension_rule(feature, groups);
    }
    for index in 0..api.features.len() {
        let dependencies = api.features[index].enables.iter().filter_map(|name| {
            let dependency = api.features.get(name)?;
            dependency.advertised_as.clone().zip(dependency.revision_rules.extension.clone())
        });
        api.features[index].revision_rules.dependencies = dependencies.collect();
    }
}

fn check_disjoint(name: &Name, groups: &[RevisionSet], diagnostics: &mut Diagnostics) {
    let overlap = groups.iter().enumerate().find_map(|(index, group)| {
        Some((groups[..index].iter().find(|earlier| earlier.overlaps(group))?, group))
    });
    if let Some((first, second)) = overlap {
        let message = format!("the revision groups `{first}` and `{second}` of `{name}` overlap");
        diagnostics.push(Diagnostic::error(Code::InvalidAnnotation, message).at(&name.span));
    }
}

/// The commands and query keys that `feature` requires.
fn list_checkable_items<'a>(feature: &'a Feature, api: &Api) -> Vec<&'a String> {
    let is_query = |name: &str| api.constants.get(name).is_some_and(|key| key.query.is_some());
    let names = feature.requires.iter().flat_map(|list| &list.names).map(|name| &name.value);
    names.filter(|name| api.commands.contains_key(*name) || is_query(name)).collect()
}

/// The rule that accepts the group of `target`, or `None` if `groups` say nothing about it.
fn make_group_rule(target: Option<Revision>, groups: &[RevisionSet]) -> Option<RevisionRule> {
    let accepted = match (target, groups) {
        (Some(target), _) => groups.iter().find(|group| group.contains(target))?.clone(),
        (None, []) => return None,
        (None, [only]) => only.clone(),
        // The bindings may belong to any of the groups.
        (None, _) => RevisionSet::default(),
    };
    Some(RevisionRule { target, accepted, accepts_unknown: groups.len() == 1 })
}

fn make_extension_rule(feature: &Feature, groups: &[RevisionSet]) -> Option<RevisionRule> {
    let (target, [_, max_minor, max_patch]) = (feature.revision, MAX_REVISION);
    if feature.version.is_some() || feature.advertised_as.is_none() {
        return None;
    }
    let make_default_rule = || {
        let range = match target {
            None if !feature.experimental => return None,
            None => None,
            Some(target) if feature.experimental => Some(target..=target),
            Some(target @ [0, minor, _]) => Some(target..=[0, minor, max_patch]),
            Some([major, ..]) => Some([major, 0, 0]..=[major, max_minor, max_patch]),
        };
        let accepted = RevisionSet(range.into_iter().collect());
        Some(RevisionRule { target, accepted, accepts_unknown: groups.is_empty() })
    };
    let rule = make_group_rule(target, groups).or_else(make_default_rule)?;
    Some(RevisionRule { accepts_unknown: rule.accepts_unknown && !feature.experimental, ..rule })
}
