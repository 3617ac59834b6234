//! Extensions that use an item of a version or extension that is not among their dependencies.

use super::report::Report;
use crate::diagnostics::Code;
use crate::model::{Api, Feature, Require, Set};

pub fn check_dependencies(api: &Api, report: &mut Report) {
    for extension in api.iter_extensions() {
        let mut reported = Set::default();
        for require in &extension.requires {
            let dependencies =
                std::cell::LazyCell::new(|| collect_dependencies(extension, require, api));
            for item_name in &require.names {
                for used in api
                    .collect_used_names(item_name)
                    .into_iter()
                    .filter_map(|used| api.get_item(used))
                {
                    let Some(provider) = used.iter_providers().next() else { continue };
                    if used.iter_providers().any(|name| dependencies.contains(name))
                        || !reported.insert(provider)
                    {
                        continue;
                    }
                    let message = format!(
                        "`{item_name}` uses `{}` of `{provider}`, which `{}` does not depend on",
                        used.name, extension.name
                    );
                    report.add_warning(Code::UndeclaredDependency, item_name, message, |warning| {
                        warning.help(format!(
                            "add `{provider}` to the extension's `depends`, joined with `+`"
                        ))
                    });
                }
            }
        }
    }
}

/// Returns the transitive dependencies of `require`, including every alternative.
fn collect_dependencies<'a>(
    extension: &'a Feature,
    require: &'a Require,
    api: &'a Api,
) -> Set<&'a str> {
    let oldest_version =
        api.iter_versions().next().map(|(oldest_version, _)| oldest_version.name.as_str());
    let mut dependencies: Set<&str> = require
        .depends
        .iter_features()
        .chain(oldest_version)
        .chain([extension.name.as_str()])
        .collect();
    let mut index = 0;
    while let Some(feature) = dependencies.get_index(index).and_then(|name| api.features.get(*name))
    {
        dependencies.extend(feature.depends.iter_features());
        dependencies.extend(
            feature.enables.iter().map(String::as_str).filter(|_| feature.version.is_some()),
        );
        index += 1;
    }
    dependencies
}
