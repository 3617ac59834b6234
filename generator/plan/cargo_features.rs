//! Plans the `[features]` table of each generated crate.

use super::names::to_cargo_feature;
use crate::config::{Layer, Package};
use crate::model::Api;

/// One key of a `[features]` table.
pub struct CargoFeature {
    /// The key.
    pub name: String,
    /// The features and optional dependencies that it enables.
    pub enables: Vec<String>,
}

/// Whether the raw crate has the optional dependency `bytemuck`, which only vector types use.
pub fn uses_bytemuck(api: &Api) -> bool {
    api.types.values().any(|item| item.vector.is_some())
}

pub fn plan_cargo_features(api: &Api, package: &Package, layer: Layer) -> Vec<CargoFeature> {
    let is_raw = layer == Layer::Sys;
    let suffix = if is_raw { "-sys" } else { "" };
    let forward_to_base = |feature: &str| {
        package.base.as_ref().map(|base| format!("{}{suffix}/{feature}", base.name))
    };
    let local_extensions = || api.iter_extensions().filter(|extension| !extension.inherited);
    let mut features = Vec::new();
    let mut add =
        |name: &str, enables| features.push(CargoFeature { name: name.to_owned(), enables });

    let mut default: Vec<_> = match package.base {
        Some(_) => local_extensions().map(to_cargo_feature).collect(),
        None => Vec::from_iter(api.iter_versions().skip(1).last().map(|it| to_cargo_feature(it.0))),
    };
    default.extend(is_raw.then(|| "load".to_owned()));
    add("default", default);
    if is_raw {
        add("load", vec![forward_to_base("load").unwrap_or("dep:libloading".to_owned())]);
        add("link", Vec::from_iter(forward_to_base("link")));
        // The feature exists without the dependency, because the safe crate and users enable it.
        if package.base.is_none() && !uses_bytemuck(api) {
            add("bytemuck", Vec::new());
        }
    }
    for (group, is_experimental) in [("all-extensions", false), ("experimental", true)] {
        let members = local_extensions().filter(|it| it.experimental == is_experimental);
        add(group, members.map(to_cargo_feature).collect());
    }
    // The oldest version gates nothing, but it has a Cargo feature like every other.
    for feature in api.features.values() {
        let name = to_cargo_feature(feature);
        let dependencies = feature.enables.iter().map(|it| to_cargo_feature(&api.features[it]));
        let in_base = forward_to_base(&name).filter(|_| feature.inherited);
        let in_raw_crate = (!is_raw).then(|| format!("{}-sys/{name}", package.get_sys_stem()));
        add(&name, dependencies.chain(in_base).chain(in_raw_crate).collect());
    }
    features
}

/// Adds the user's features for the crate of `layer`. One that exists already is extended.
pub fn add_user_features(features: &mut Vec<CargoFeature>, package: &Package, layer: Layer) {
    for (name, enables) in &package.get_customization(layer).features {
        match features.iter_mut().find(|feature| feature.name == *name) {
            Some(feature) => feature.enables.extend_from_slice(enables),
            None => features.push(CargoFeature { name: name.clone(), enables: enables.clone() }),
        }
    }
}
