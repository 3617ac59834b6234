//! Restricts an [`Api`] to a [`Selection`] and its transitive dependencies.

mod exclusions;

use crate::config::{Pattern, Selection};
use crate::diagnostics::{Code, Diagnostic, Diagnostics, FileRole, Result};
use crate::model::{
    Api, Deprecation, Feature, Gate, Item, Map, Set, Type, Version, glob_matches, is_glob,
};
use crate::parallel;
use exclusions::{find_exclusion, is_name_selected};

/// The selected part of `api`.
pub fn select(api: &Api, selection: &Selection, diagnostics: &mut Diagnostics) -> Result<Api> {
    let newest = diagnostics.check(get_newest_version(api, selection));
    diagnostics.stop_on_error()?;
    let newest = newest.flatten();
    let extensions = select_extensions(api, selection, newest, diagnostics);
    let versions = api
        .iter_versions()
        .filter(|(_, version)| Some(*version) <= newest)
        .map(|(feature, _)| feature.name.as_str());
    let features = api.collect_enabled_features(versions.chain(extensions.iter().copied()));
    let extension_patterns = selection.extensions.as_deref().unwrap_or_default();
    exclusions::check_extension_dependencies(api, &features, extension_patterns, diagnostics);
    let filter = Filter {
        local_features: if selection.extension_only { &extensions } else { &features },
        features: &features,
        newest,
        is_complete: features.len() == api.features.len(),
        selection,
    };
    let select_features = || {
        api.features
            .iter()
            .filter(|(name, _)| features.contains(name.as_str()))
            .map(|(name, feature)| {
                (
                    name.clone(),
                    Feature {
                        inherited: !filter.local_features.contains(name.as_str()),
                        ..feature.clone()
                    },
                )
            })
            .collect()
    };
    let ((constants, selected_features), commands) = parallel::join(
        || parallel::join(|| filter.select_items(&api.constants), select_features),
        || filter.select_items(&api.commands),
    );
    let mut selected = Api {
        features: selected_features,
        types: Map::default(),
        constants,
        macros: filter.select_items(&api.macros),
        commands,
        customized_names: api.customized_names.clone(),
        quirks: api.quirks.clone(),
        descriptions: api.descriptions.clone(),
        words: api.words.clone(),
        icd_slots: api.icd_slots.clone(),
        vendors: api.vendors.clone(),
        specification: api.specification.clone(),
        ..Api::default()
    };
    add_macro_dependencies(api, &filter, &mut selected);
    selected.types = filter.select_types(api, &selected);
    if selection.extension_only {
        mark_inherited_types(api, &mut selected);
        // A redirect is a private method of a template, which only the base crate has.
        for command in selected.commands.values_mut() {
            command.wrapper.hooks.retain(|hook| hook.kind != crate::model::HookKind::Redirect);
        }
    }
    for pattern in &selection.only {
        let candidates = if pattern.is_exclusion() { api } else { &selected };
        if !candidates.iter_names().any(|name| glob_matches(pattern.get_glob(), name)) {
            let error = make_no_match_error(pattern, "item of the selection", api.iter_names());
            let excluded = api.iter_names().filter(|name| glob_matches(&pattern.text, name));
            let exclusion =
                excluded.filter_map(|name| find_exclusion(&selection.only, name)).next();
            diagnostics.push(match exclusion {
                Some(exclusion) => error.help(format!("`{}` excludes it", exclusion.text)),
                None => error,
            });
        }
    }
    exclusions::check_item_dependencies(&selected, &selection.only, diagnostics);
    if !selection.only.is_empty() {
        drop_unused_extensions(&mut selected);
    }
    diagnostics.stop_on_error()?;
    Ok(selected)
}

/// The types of a selection of everything: without the synthetic ones that nothing uses.
pub fn select_all_types(api: &Api) -> Map<String, Item<Type>> {
    let features = api.features.keys().map(String::as_str).collect();
    let newest = api.iter_versions().last().map(|(_, version)| version);
    Filter {
        selection: &Selection::default(),
        features: &features,
        local_features: &features,
        newest,
        is_complete: true,
    }
    .select_types(api, api)
}

fn get_newest_version(api: &Api, selection: &Selection) -> Result<Option<Version>, Diagnostic> {
    let versions: Vec<_> = api.iter_versions().map(|(_, version)| version).collect();
    match selection.api {
        Some(requested) if !versions.contains(&requested) => {
            let known: Vec<_> = versions.iter().map(Version::to_string).collect();
            Err(Diagnostic::error(Code::NoMatch, format!("the registry has no OpenCL {requested}"))
                .help(format!("its versions are {}", known.join(", "))))
        }
        requested => Ok(requested.or(versions.last().copied())),
    }
}

fn select_extensions<'a>(
    api: &'a Api,
    selection: &Selection,
    newest: Option<Version>,
    diagnostics: &mut Diagnostics,
) -> Set<&'a str> {
    let is_default = |feature: &&Feature| {
        !selection.extension_only || feature.name.span.file.role == FileRole::Overlay
    };
    let patterns = selection.extensions.as_deref().unwrap_or_default();
    let has_inclusion = selection.has_extension_inclusions();
    let default_pattern = (!has_inclusion).then(|| Pattern::from("all"));
    let (mut extensions, mut excluded) = (Set::default(), Set::default());
    for pattern in default_pattern.iter().chain(patterns).filter(|pattern| pattern.text != "none") {
        let glob = if pattern.text == "all" { "*" } else { pattern.get_glob() };
        let matching = api.iter_extensions().filter(|feature| glob_matches(glob, &feature.name));
        let matching: Vec<_> = matching
            .filter(|feature| has_inclusion || pattern.is_exclusion() || is_default(feature))
            .collect();
        if matching.is_empty() && pattern.text != "all" {
            diagnostics.push(make_no_match_error(
                pattern,
                "extension",
                api.iter_extensions().map(|feature| feature.name.as_str()),
            ));
        }
        let names = matching.into_iter().map(|feature| feature.name.as_str());
        for name in names.filter(|name| find_exclusion(patterns, name).is_none()) {
            match api.get_minimum_version(name).filter(|minimum| Some(*minimum) > newest) {
                None => extensions.extend([name]),
                Some(_) if is_glob(glob) => excluded.extend([name]),
                Some(minimum) => {
                    let error = Diagnostic::error(
                        Code::NeedsNewerVersion,
                        format!("`{name}` requires OpenCL {minimum}"),
                    );
                    diagnostics.push(pattern.add_position(error).help(format!(
                        "select version {minimum} or later, or exclude the extension"
                    )));
                }
            }
        }
    }
    if let Some(newest) = newest.filter(|_| !excluded.is_empty()) {
        let names: Vec<_> = excluded.into_iter().collect();
        let message = format!(
            "excluded, because they require a version after OpenCL {newest}: {}",
            names.join(", ")
        );
        diagnostics.push(Diagnostic::note(Code::ExcludedExtension, message));
    }
    if selection.extension_only && extensions.is_empty() && !diagnostics.has_errors() {
        let error = Diagnostic::error(Code::NoMatch, "the output selects no extension");
        diagnostics
            .push(error.help("specify an overlay, or select extensions with `--extensions`"));
    }
    extensions
}

fn make_no_match_error<'a>(
    pattern: &Pattern,
    expected_kind: &str,
    names: impl Iterator<Item = &'a str>,
) -> Diagnostic {
    let error = pattern.add_position(Diagnostic::error(
        Code::NoMatch,
        format!("`{}` matches no {expected_kind}", pattern.text),
    ));
    let names: Vec<_> = names.collect();
    if let Some(unselected) = names.iter().find(|name| glob_matches(pattern.get_glob(), name)) {
        return error.help(format!(
            "`{unselected}` belongs to a version or extension that is not selected"
        ));
    }
    // A glob is compared with a prefix or suffix of each name of the same length.
    let stem = pattern.get_glob().replace(['*', '?'], "");
    let get_compared_part =
        |name: &'a str| match (pattern.get_glob().starts_with('*'), pattern.text.ends_with('*')) {
            (false, true) => &name[..stem.len().min(name.len())],
            (true, false) => &name[name.len().saturating_sub(stem.len())..],
            _ => name,
        };
    match names
        .into_iter()
        .min_by_key(|name| (strsim::osa_distance(&stem, get_compared_part(name)), name.len()))
    {
        Some(nearest) => error.help(format!("the nearest name is `{nearest}`")),
        None => error,
    }
}

struct Filter<'a> {
    selection: &'a Selection,
    /// The selected versions and extensions.
    features: &'a Set<&'a str>,
    /// The subset of `features` that is generated, and not inherited from the base crate.
    local_features: &'a Set<&'a str>,
    newest: Option<Version>,
    /// Whether every feature is selected, which also selects the items without a provider.
    is_complete: bool,
}

impl Filter<'_> {
    fn is_enabled(&self, alternative: &[String]) -> bool {
        alternative.iter().all(|feature| self.features.contains(feature.as_str()))
    }

    fn is_selected<T>(&self, item: &Item<T>) -> bool {
        let only = &self.selection.only;
        let includes_unprovided = || {
            self.is_complete
                || self.selection.extension_only && item.name.span.file.role == FileRole::Overlay
        };
        (item.gate.0.iter().any(|all| self.is_enabled(all))
            || item.gate.is_never() && includes_unprovided())
            && is_name_selected(only, &item.name)
    }

    /// A copy of `item` whose gate and deprecation refer only to selected features.
    fn restrict_item<T: Clone>(&self, item: &Item<T>) -> (String, Item<T>) {
        let mut restricted = item.clone();
        restricted.gate.0.retain(|all| self.is_enabled(all));
        restricted.deprecated.take_if(
            |since| matches!(*since, Deprecation::Since(version) if Some(version) > self.newest),
        );
        let is_from_overlay = item.name.span.file.role == FileRole::Overlay;
        let is_local = if item.gate.is_never() {
            is_from_overlay
        } else {
            item.iter_providers().all(|provider| self.local_features.contains(provider))
        };
        restricted.inherited = self.selection.extension_only && !is_local;
        (item.name.value.clone(), restricted)
    }

    fn select_items<T: Clone>(&self, items: &Map<String, Item<T>>) -> Map<String, Item<T>> {
        // Collecting the references first gives the map its exact capacity.
        let selected: Vec<_> = items.values().filter(|item| self.is_selected(item)).collect();
        selected.into_iter().map(|item| self.restrict_item(item)).collect()
    }

    /// The types that are selected directly, and those that the selected items depend on.
    fn select_types(&self, api: &Api, selected: &Api) -> Map<String, Item<Type>> {
        let only = &self.selection.only;
        let is_root = |item: &&Item<Type>| match (
            item.vector.is_some() || item.annotation.vectors || !item.annotation.slots.is_empty(),
            only.is_empty(),
        ) {
            (true, true) => true,
            (true, false) => is_name_selected(only, &item.name),
            (false, is_unfiltered) => self.is_selected(item) && !(item.synthetic && is_unfiltered),
        };
        let mut required: Set<&str> =
            api.types.values().filter(is_root).map(|item| item.name.as_str()).collect();
        let mut require = |name| _ = required.insert(name);
        // A constant is emitted as its value, so it does not depend on the names in its expression.
        for constant in selected.constants.values() {
            require(constant.get_declared_type());
            let query = constant.query.iter().filter(|_| only.is_empty());
            query.for_each(|query| api.visit_type_dependencies(&query.result.ty, &mut require));
        }
        selected.macros.values().for_each(|function| require(&function.ty));
        for name in selected.macros.keys().chain(selected.commands.keys()) {
            api.visit_dependencies(name, &mut require);
        }
        let mut next = 0;
        while let Some(&name) = required.get_index(next) {
            next += 1;
            let Some(item) = api.types.get(name) else { continue };
            let properties = item.properties.iter().filter(|property| {
                only.is_empty() && selected.constants.contains_key(&property.key)
            });
            for ty in [&item.ty].into_iter().chain(properties.map(|property| &property.ty)) {
                api.visit_type_dependencies(ty, &mut |name| _ = required.insert(name));
            }
        }
        api.types
            .values()
            .filter(|item| required.contains(item.name.as_str()))
            .map(|item| self.restrict_item(item))
            .collect()
    }
}

/// A type without a provider is inherited only if an inherited item depends on it.
fn mark_inherited_types(api: &Api, selected: &mut Api) {
    let mut base = selected.clone();
    base.constants.retain(|_, item| item.inherited);
    base.macros.retain(|_, item| item.inherited);
    base.commands.retain(|_, item| item.inherited);
    let features = base.features.values().filter(|feature| feature.inherited);
    let features = &features.map(|feature| feature.name.as_str()).collect();
    let selection = &Selection::default();
    let filter =
        Filter { selection, features, local_features: features, newest: None, is_complete: false };
    let required = filter.select_types(api, &base);
    for item in selected.types.values_mut().filter(|item| item.gate.is_never()) {
        item.inherited = required.contains_key(item.name.as_str());
    }
}

/// Makes the constants and macros that a macro uses available wherever it is.
fn add_macro_dependencies(api: &Api, filter: &Filter, selected: &mut Api) {
    fn add_dependency<T: Clone>(
        name: &str,
        gate: &Gate,
        from: &Map<String, Item<T>>,
        to: &mut Map<String, Item<T>>,
        filter: &Filter,
    ) -> bool {
        let Some(item) = from.get(name) else { return false };
        let item = to.entry(name.to_owned()).or_insert_with(|| filter.restrict_item(item).1);
        let before = item.gate.clone();
        // An item without a provider is ungated.
        item.gate = if gate.is_never() || before.is_never() {
            Gate::never()
        } else {
            before.clone().or(gate)
        };
        item.gate != before
    }
    let mut pending: Vec<String> = selected.macros.keys().cloned().collect();
    while let Some(name) = pending.pop() {
        let gate = selected.macros[&name].gate.clone();
        api.visit_dependencies(&name, &mut |used| {
            add_dependency(used, &gate, &api.constants, &mut selected.constants, filter);
            let is_new = api.macros.contains_key(used) && !selected.macros.contains_key(used);
            if add_dependency(used, &gate, &api.macros, &mut selected.macros, filter) || is_new {
                pending.push(used.to_owned());
            }
        });
    }
}

/// With `--only`, an extension stays if an item belongs to it or to one that depends on it.
fn drop_unused_extensions(api: &mut Api) {
    let gates = api.constants.values().map(|item| &item.gate);
    let gates = gates
        .chain(api.macros.values().map(|item| &item.gate))
        .chain(api.commands.values().map(|item| &item.gate));
    let gates = gates.chain(api.types.values().map(|item| &item.gate));
    let used: Set<String> = api
        .collect_enabled_features(gates.flat_map(Gate::iter_features))
        .into_iter()
        .map(str::to_owned)
        .collect();
    api.features.retain(|name, feature| feature.version.is_some() || used.contains(name));
}
