//! Which versions and extensions enable which others.

use super::{Api, Gate, Version};

impl Api {
    /// Whether enabling the feature `from` enables `feature`.
    pub fn implies(&self, from: &str, feature: &str) -> bool {
        self.collect_enabled_features([from]).contains(feature)
    }

    /// The oldest version that satisfies the dependencies of `feature`.
    pub fn get_minimum_version(&self, feature: &str) -> Option<Version> {
        self.collect_enabled_features([feature])
            .iter()
            .filter_map(|name| self.features.get(*name)?.version)
            .max()
    }

    /// `features` and all that they enable, transitively.
    pub fn collect_enabled_features<'a>(
        &'a self,
        features: impl IntoIterator<Item = &'a str>,
    ) -> super::Set<&'a str> {
        let mut enabled: super::Set<&str> = features.into_iter().collect();
        let mut next = 0;
        while let Some(&name) = enabled.get_index(next) {
            enabled.extend(
                self.features
                    .get(name)
                    .into_iter()
                    .flat_map(|feature| &feature.enables)
                    .map(String::as_str),
            );
            next += 1;
        }
        enabled
    }

    /// The simplest form of `gate` where the features `assumed` are enabled.
    pub fn simplify_gate(&self, gate: &Gate, assumed: &[&str]) -> Gate {
        let first = self.iter_versions().next().map(|(first, _)| first.name.as_str());
        let known = self.collect_enabled_features(assumed.iter().copied().chain(first));
        let mut alternatives: Vec<Vec<String>> = Vec::new();
        for all in &gate.0 {
            let implied = |feature: &String| {
                all.iter().any(|other| other != feature && self.implies(other, feature))
            };
            let all: Vec<_> = all
                .iter()
                .filter(|feature| !known.contains(feature.as_str()) && !implied(feature))
                .cloned()
                .collect();
            if all.is_empty() {
                return Gate::always();
            }
            let covers = |weak: &[String], strong: &[String]| {
                let enabled = self.collect_enabled_features(strong.iter().map(String::as_str));
                weak.iter().all(|feature| enabled.contains(feature.as_str()))
            };
            if !alternatives.iter().any(|kept| covers(kept, &all)) {
                alternatives.retain(|kept| !covers(&all, kept));
                alternatives.push(all);
            }
        }
        Gate(alternatives)
    }
}
