//! Compares what a crate requires of each dependency with what that dependency has.

use std::borrow::Cow;

use path_clean::PathClean;
use semver::{Version, VersionReq};
use toml::Value;

use super::package::{CargoPackage, PackageSet, get_requirement, iter_strings};
use crate::config::BindingsOptions;
use crate::diagnostics::{Code, Diagnostic, Diagnostics};
use crate::model::{Api, Set};
use crate::plan::names;

/// The C names that an output takes from a raw crate that it does not generate.
pub struct RequiredItems {
    package_name: String,
    names: Vec<String>,
}

/// Returns the items of `selected` that must be in the base or the shared raw crate of `options`.
pub fn list_required_items(selected: &Api, options: &BindingsOptions) -> Option<RequiredItems> {
    let provider = options.base.as_ref().or(options.sys_crate.as_ref())?;
    let mut names: Set<&str> = selected.iter_names().collect();
    if options.base.is_some() {
        let (inherited, local): (Set<_>, Set<_>) =
            selected.iter_names().partition(|name| selected.is_inherited(name));
        let extensions = selected.iter_extensions().filter(|extension| !extension.inherited);
        let requirements = extensions.flat_map(|extension| &extension.requires);
        names = requirements.flat_map(|list| &list.names).map(|name| name.as_str()).collect();
        for name in local {
            selected.visit_emitted_dependencies(name, &mut |used| _ = names.insert(used));
        }
        names.retain(|name| inherited.contains(name));
    }
    Some(RequiredItems {
        package_name: format!("{}-sys", provider.name),
        names: names.into_iter().map(str::to_owned).collect(),
    })
}

/// Reports each dependency and Cargo feature of `package` that Cargo could not resolve.
pub fn check_dependencies(
    package: &CargoPackage,
    packages: &PackageSet,
    required_items: Option<&RequiredItems>,
    diagnostics: &mut Diagnostics,
) {
    for (name, dependency) in package.iter_entries("dependencies") {
        let required_items = required_items.filter(|items| items.package_name == *name);
        diagnostics.check(check_dependency(package, name, dependency, packages, required_items));
    }
    for (feature, entries) in package.iter_entries("features") {
        for entry in iter_strings(Some(entries)).filter(|it| !is_valid_feature_entry(package, it)) {
            let name = package.get_name();
            let message = format!("the feature `{feature}` of `{name}` enables unknown `{entry}`");
            diagnostics.push(make_error(message, "correct the entry under `features`"));
        }
    }
}

fn make_error(message: String, help: impl Into<String>) -> Diagnostic {
    Diagnostic::error(Code::UnresolvedDependency, message).help(help)
}

/// Splits an entry of a Cargo feature of the form `DEPENDENCY/FEATURE` or `DEPENDENCY?/FEATURE`.
fn split_forwarded_feature(entry: &str) -> Option<(&str, &str)> {
    entry.split_once('/').map(|(name, feature)| (name.trim_end_matches('?'), feature))
}

fn is_valid_feature_entry(package: &CargoPackage, entry: &str) -> bool {
    match (entry.strip_prefix("dep:"), split_forwarded_feature(entry)) {
        (Some(name), _) => package.has_optional_dependency(name),
        (None, Some((name, _))) => package.get_dependency(name).is_some(),
        (None, None) => package.has_feature(entry),
    }
}

fn check_dependency(
    package: &CargoPackage,
    name: &str,
    dependency: &Value,
    packages: &PackageSet,
    required_items: Option<&RequiredItems>,
) -> Result<(), Diagnostic> {
    let target_name = dependency.get("package").and_then(Value::as_str).unwrap_or(name);
    let subject = format!("`{}` depends on `{target_name}`", package.get_name());
    let requirement = get_requirement(dependency).unwrap_or("*");
    let has_matching_version = |target: &CargoPackage| {
        let version = target.get_string("version").and_then(|it| Version::parse(it).ok());
        let requirement = get_requirement(dependency).and_then(|it| VersionReq::parse(it).ok());
        version.zip(requirement).is_none_or(|(version, requirement)| requirement.matches(&version))
    };
    let target = if let Some(path) = dependency.get("path").and_then(Value::as_str) {
        let directory = package.directory.join(path).clean();
        let help = "correct the path, or generate that crate first";
        let target = packages.find_by_path(&package.directory, path)?.ok_or_else(|| {
            make_error(format!("{subject}, but `{}` has no crate", directory.display()), help)
        })?;
        if target.get_name() != target_name {
            let (directory, actual) = (directory.display(), target.get_name());
            return Err(make_error(format!("{subject}, but `{directory}` has `{actual}`"), help));
        }
        if !has_matching_version(&target) {
            let actual = target.get_string("version").unwrap_or_default();
            let message = format!("{subject} {requirement}, but its version is {actual}");
            return Err(make_error(message, "correct the version requirement"));
        }
        target
    } else {
        // A crate of the same run is what the registry will have under that name and version.
        let mut candidates = packages.generated.iter();
        match candidates.find(|it| it.get_name() == target_name && has_matching_version(it)) {
            Some(target) => Cow::Borrowed(target),
            None => return Ok(()),
        }
    };
    check_features(package, name, dependency, &target, &subject)?;
    required_items.map_or(Ok(()), |items| check_items(items, &target, &subject))
}

fn check_features(
    package: &CargoPackage,
    name: &str,
    dependency: &Value,
    target: &CargoPackage,
    subject: &str,
) -> Result<(), Diagnostic> {
    let entries = package.iter_entries("features").flat_map(|(_, it)| iter_strings(Some(it)));
    let forwarded = entries.filter_map(split_forwarded_feature).filter(|(it, _)| *it == name);
    let required =
        forwarded.map(|(_, feature)| feature).chain(iter_strings(dependency.get("features")));
    let missing: Set<&str> = required.filter(|feature| !target.has_feature(feature)).collect();
    if missing.is_empty() {
        return Ok(());
    }
    let parse_version = |feature: &str| -> Option<crate::model::Version> {
        feature.strip_prefix('v')?.replace('_', ".").parse().ok()
    };
    let newest = target.iter_entries("features").filter_map(|(it, _)| parse_version(it)).max();
    let help = match newest.filter(|_| missing.iter().any(|it| parse_version(it).is_some())) {
        Some(version) => format!("set `api` to {version}, the newest version of the dependency"),
        None => "add them to the dependency, or remove what requires them".to_owned(),
    };
    let message = format!("{subject}, which lacks the Cargo features {}", format_names(&missing));
    Err(make_error(message, help))
}

fn check_items(
    items: &RequiredItems,
    target: &CargoPackage,
    subject: &str,
) -> Result<(), Diagnostic> {
    // Only a raw crate with its own loader defines all of its items. Any other re-exports some.
    if target.get_dependency("libloading").is_none() {
        return Ok(());
    }
    let sources = target.read_sources();
    let lines = sources.iter().flat_map(|text| text.lines());
    let code = lines.filter(|line| !line.trim_start().starts_with("//"));
    let identifiers: Set<&str> =
        code.flat_map(|line| line.split(|c: char| !c.is_alphanumeric() && c != '_')).collect();
    let is_defined = |name: &str| {
        identifiers.contains(names::to_item_name(name).trim_prefix("r#"))
            || identifiers.contains(&*names::to_function_type(name))
    };
    let missing: Set<&str> =
        items.names.iter().map(String::as_str).filter(|name| !is_defined(name)).collect();
    missing.is_empty().ok_or_else(|| {
        let message = format!("{subject}, which lacks the items {}", format_names(&missing));
        make_error(message, "generate both crates from the same release")
    })
}

fn format_names(names: &Set<&str>) -> String {
    const MAX_DISPLAYED_NAMES: usize = 10;
    let displayed: Vec<_> =
        names.iter().take(MAX_DISPLAYED_NAMES).map(|it| format!("`{it}`")).collect();
    match names.len() - displayed.len() {
        0 => displayed.join(", "),
        hidden_count => format!("{} and {hidden_count} more", displayed.join(", ")),
    }
}
