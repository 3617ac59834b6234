//! Adds a profile's Cargo features.

use super::Reporter;
use crate::diagnostics::Code;
use crate::plan::cargo_features::CargoFeature;

/// Removes the generated `load` and `default`, and adds the profile's features. If one of those
/// exists already, it also enables what the profile lists.
pub fn add_feature_aliases(features: &mut Vec<CargoFeature>, reporter: &mut Reporter) {
    let find =
        |features: &[CargoFeature], name: &str| features.iter().position(|it| it.name == name);
    let is_removed = |name: &String| ["load", "default"].contains(&name.as_str());
    features.retain(|feature| !is_removed(&feature.name));
    let aliases = &reporter.profile.features;
    for (name, _) in aliases {
        if name.value == "bytemuck" {
            let message = format!("the Cargo feature `{name}` is reserved for the dependency");
            reporter.report_error(Code::NameCollision, name, message);
        } else if find(features, name).is_none() {
            features.push(CargoFeature { name: name.value.clone(), enables: Vec::new() });
        }
    }
    for (name, targets) in aliases {
        let Some(index) = find(features, name) else { continue };
        for target in targets {
            if target == name {
                let message = format!("the Cargo feature `{name}` cannot enable itself");
                reporter.report_error(Code::InvalidValue, target, message);
            } else if find(features, target).is_some() || target.value == "bytemuck" {
                features[index].enables.push(target.value.clone());
            } else {
                let candidates = features.iter().map(|feature| feature.name.as_str());
                reporter.report_undefined("Cargo feature", target, candidates);
            }
        }
    }
}
