//! Sorts versions and extensions, and resolves the features that each one enables.

use std::sync::Arc;

use indexmap::map::Entry;

use super::merge::check_name;
use super::{check_identifier, report_undefined_name, report_unmatched_annotation};
use crate::diagnostics::{Code, Diagnostic, Diagnostics, make_count_limit_error};
use crate::model::{Annotations, Api, Feature, FeatureDecl, RevisionRules, Set, get_vendor_tag};

/// The maximum number of features; the registry has about 150. Each may depend on all others.
const MAX_FEATURES: usize = 2_000;

pub fn resolve_features(
    mut features: Vec<FeatureDecl>,
    annotations: &Annotations,
    api: &mut Api,
    diagnostics: &mut Diagnostics,
) {
    features.sort_by_key(|feature| (feature.version.is_none(), feature.version));
    if let Some(feature) = features.get(MAX_FEATURES) {
        diagnostics.push(make_count_limit_error(
            MAX_FEATURES,
            "versions and extensions",
            &feature.name.span,
        ));
        api.invalid_names.extend(features.drain(MAX_FEATURES..).map(|feature| feature.name.value));
    }
    for feature in features {
        let name = feature.name.value.clone();
        if diagnostics
            .check(check_name(&feature.name).and_then(|()| add_feature(feature, api)))
            .is_none()
        {
            api.invalid_names.insert(name);
        }
    }
    api.vendors = api
        .iter_extensions()
        .filter_map(|feature| Some(get_vendor_tag(&feature.name)?.to_ascii_lowercase()))
        .collect();
    for (name, annotation) in &annotations.extensions {
        for reported_name in annotation.advertised_as.iter().chain(&annotation.aliases) {
            check_identifier(name, Some(reported_name), diagnostics);
        }
        match api.features.get_mut(name.as_str()) {
            Some(feature) => {
                let is_experimental = annotation.experimental && feature.revision.is_none();
                Arc::make_mut(&mut feature.decl).experimental |= is_experimental;
                let advertised = annotation.advertised_as.clone().or(feature.advertised_as.take());
                feature.advertised_as = advertised.filter(|_| !annotation.by_address);
                feature.aliases.extend_from_slice(&annotation.aliases);
                feature.is_loader_extension |= annotation.loader;
            }
            None => report_unmatched_annotation(
                name,
                "extension",
                name,
                api.features.keys(),
                api,
                diagnostics,
            ),
        }
    }
    for index in 0..api.features.len() {
        check_dependencies(&api.features[index], api, diagnostics);
        api.features[index].enables = get_enabled_features(index, api);
    }
    for feature in api.iter_extensions() {
        if api
            .collect_enabled_features(feature.enables.iter().map(String::as_str))
            .contains(feature.name.as_str())
        {
            let message = format!("cycle: `{}` depends on itself", feature.name);
            diagnostics.push(Diagnostic::error(Code::Cycle, message).at(&feature.depends.span));
        }
    }
}

fn add_feature(feature: FeatureDecl, api: &mut Api) -> Result<(), Diagnostic> {
    let duplicate = api
        .iter_versions()
        .find(|(other, version)| Some(*version) == feature.version && other.name != feature.name);
    if let Some((duplicate, version)) = duplicate {
        let error = Diagnostic::error(
            Code::DuplicateDefinition,
            format!("two versions have the number {version}"),
        );
        return Err(error.at(&feature.name.span).at(&duplicate.name.span));
    }
    match api.features.entry(feature.name.value.clone()) {
        Entry::Vacant(vacant) => {
            let advertised_as = Some(feature.name.value.clone());
            vacant.insert(Feature {
                decl: Arc::new(feature),
                enables: Vec::new(),
                advertised_as,
                aliases: Vec::new(),
                is_loader_extension: false,
                revision_rules: RevisionRules::default(),
                inherited: false,
            });
        }
        Entry::Occupied(mut first) if feature.version.is_some() => {
            Arc::make_mut(&mut first.get_mut().decl).requires.extend(feature.requires)
        }
        Entry::Occupied(first) => {
            if let Some((difference, [original, repeated])) = find_difference(first.get(), &feature)
            {
                let message =
                    format!("`{}` is defined twice, with different {difference}", feature.name);
                return Err(Diagnostic::error(Code::DuplicateDefinition, message)
                    .label(&feature.name.span, repeated)
                    .label(&first.get().name.span, original)
                    .help("remove one definition, or make them the same"));
            }
        }
    }
    Ok(())
}

/// The first property in which two extensions differ, and its value in each.
fn find_difference(
    first: &FeatureDecl,
    second: &FeatureDecl,
) -> Option<(&'static str, [String; 2])> {
    fn collect_required_names(feature: &FeatureDecl) -> Set<&str> {
        let names = feature.requires.iter().flat_map(|list| &list.names);
        names.map(|name| name.as_str()).filter(|name| !name.ends_with(".h")).collect()
    }
    let describe_revision =
        |feature: &FeatureDecl| feature.format_revision().unwrap_or("no revision".to_owned());
    let describe_dependencies = |feature: &FeatureDecl| {
        let mut gate = feature.depends.value.clone();
        gate.0.iter_mut().for_each(|all| all.sort());
        gate.0.sort();
        if gate.is_always() {
            "depends on nothing".to_owned()
        } else {
            format!("depends on `{gate}`")
        }
    };
    let describe_extra_name = |feature, other| match collect_required_names(feature)
        .difference(&collect_required_names(other))
        .next()
    {
        Some(name) => format!("only this one requires `{name}`"),
        None => String::new(),
    };
    let properties = [
        ("revisions", [first, second].map(describe_revision)),
        ("dependencies", [first, second].map(describe_dependencies)),
        ("contents", [describe_extra_name(first, second), describe_extra_name(second, first)]),
    ];
    properties.into_iter().find(|(_, [original, repeated])| original != repeated)
}

fn check_dependencies(feature: &FeatureDecl, api: &Api, diagnostics: &mut Diagnostics) {
    let gates = feature.requires.iter().map(|list| (&list.depends, &list.span));
    for (gate, span) in gates.chain([(&feature.depends.value, &feature.depends.span)]) {
        for name in gate
            .iter_features()
            .filter(|name| !api.features.contains_key(*name) && !api.invalid_names.contains(*name))
        {
            report_undefined_name(
                "version or extension",
                &span.wrap(name.to_owned()),
                api.features.keys().map(String::as_str),
                diagnostics,
            );
        }
    }
}

/// A version enables the previous one. Cargo features have no "or", so an extension enables the
/// alternative that needs the oldest version.
fn get_enabled_features(index: usize, api: &Api) -> Vec<String> {
    let feature = &api.features[index];
    if feature.version.is_some() {
        return api.features.keys().take(index).next_back().cloned().into_iter().collect();
    }
    let get_sort_key = |all: &&Vec<String>| {
        (all.iter().filter_map(|name| api.features.get(name)?.version).max(), all.len())
    };
    feature.depends.0.iter().min_by_key(get_sort_key).cloned().unwrap_or_default()
}
