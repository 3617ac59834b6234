//! Finds the versions and extensions that provide each item, and since when it is deprecated.

use super::merge::Merged;
use super::report_unmatched_annotation;
use crate::diagnostics::Diagnostics;
use crate::model::{Annotations, Api, Deprecation, Gate, Item, Map, Safety, Version, glob_matches};

#[derive(Default)]
struct Providers {
    alternatives: Vec<Vec<String>>,
    deprecated: Option<Deprecation>,
}

pub fn assign_providers(
    merged: &Merged,
    annotations: &Annotations,
    api: &mut Api,
    diagnostics: &mut Diagnostics,
) {
    let mut providers_by_name: Map<&str, Providers> =
        merged.definitions.keys().map(|name| (name.as_str(), Providers::default())).collect();
    for (name, feature) in &api.features {
        for list in &feature.requires {
            let gate = Gate::from_feature(name).and(&list.depends);
            let since =
                list.comment.as_ref().and_then(|comment| parse_deprecation_comment(comment));
            for item in &list.names {
                let Some(providers) = providers_by_name.get_mut(item.as_str()) else { continue };
                let new: Vec<_> = gate
                    .0
                    .iter()
                    .filter(|all| !providers.alternatives.contains(all))
                    .cloned()
                    .collect();
                providers.alternatives.extend(new);
                providers.deprecated = providers.deprecated.or(since.map(Deprecation::Since));
            }
        }
    }
    for (key, provider) in annotations
        .constants
        .iter()
        .filter_map(|(key, annotation)| Some((key, annotation.provider.as_ref()?)))
    {
        if !api.features.contains_key(provider) {
            report_unmatched_annotation(
                key,
                "version or extension",
                provider,
                api.features.keys(),
                api,
                diagnostics,
            );
            continue;
        }
        let unprovided = providers_by_name.iter_mut().filter(|(name, providers)| {
            providers.alternatives.is_empty() && glob_matches(key, name)
        });
        unprovided.for_each(|(_, providers)| providers.alternatives.push(vec![provider.clone()]));
    }

    let versions: Vec<Version> = api.iter_versions().map(|(_, version)| version).collect();
    apply_providers(&mut api.types, &mut providers_by_name, &versions);
    apply_providers(&mut api.constants, &mut providers_by_name, &versions);
    apply_providers(&mut api.macros, &mut providers_by_name, &versions);
    apply_providers(&mut api.commands, &mut providers_by_name, &versions);
    add_object_dependencies(api);
}

/// Reads a comment such as "... that were deprecated in OpenCL 2.0".
fn parse_deprecation_comment(comment: &str) -> Option<Version> {
    comment.split_once("deprecated in OpenCL ")?.1.split_whitespace().next()?.parse().ok()
}

fn apply_providers<T>(
    items: &mut Map<String, Item<T>>,
    providers_by_name: &mut Map<&str, Providers>,
    versions: &[Version],
) {
    for (name, item) in items {
        let providers =
            providers_by_name.get_mut(name.as_str()).map(std::mem::take).unwrap_or_default();
        item.gate = Gate(providers.alternatives);
        item.deprecated = match item.deprecated.or(providers.deprecated) {
            Some(Deprecation::After(last)) => {
                versions.iter().find(|next| **next > last).copied().map(Deprecation::Since)
            }
            Some(Deprecation::Since(first)) => {
                versions.iter().find(|next| **next >= first).copied().map(Deprecation::Since)
            }
            other => other,
        };
    }
}

/// An extension that uses another extension's objects depends on their retain and release
/// commands, even if it does not declare that.
fn add_object_dependencies(api: &mut Api) {
    let releases =
        api.commands.values().filter(|command| command.wrapper.safety == Safety::Release);
    let defining_features: Map<&str, &str> = releases
        .filter_map(|command| {
            Some((
                api.get_object_type(&command.signature.params[0].ty)?,
                command.get_first_provider()?,
            ))
        })
        .filter(|(object, _)| object.annotation.kind.is_none())
        .map(|(object, dependency)| (object.name.as_str(), dependency))
        .collect();
    let mut dependencies = Vec::new();
    for command in api.commands.values() {
        let used = command
            .signature
            .iter_types()
            .flat_map(|ty| ty.collect_type_names())
            .filter_map(|name| defining_features.get(name.as_str()));
        for (dependency, dependent) in used.flat_map(|dependency| {
            command.iter_providers().map(move |dependent| (*dependency, dependent))
        }) {
            if api.features[dependent].version.is_none()
                && !api.implies(dependent, dependency)
                && !api.implies(dependency, dependent)
            {
                dependencies.push((dependent.to_owned(), dependency.to_owned()));
            }
        }
    }
    for (dependent, dependency) in dependencies {
        if !api.implies(&dependent, &dependency) {
            api.features[&dependent].enables.push(dependency);
        }
    }
}
