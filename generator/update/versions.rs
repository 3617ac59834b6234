//! Computes the next version of each output by Cargo's rules.

use semver::{Prerelease, Version, VersionReq};

use crate::config::{self, Base, Config, OutputKind, Package};
use crate::diagnostics::{Code, Diagnostic};
use crate::diff::{Diff, SemverBump};

/// The effect of an update on one output.
#[derive(Debug)]
pub struct OutputUpdate {
    pub name: String,
    pub diff: Diff,
    /// The metadata of its crates before the update. Only bindings have it.
    pub package: Option<Package>,
    /// The version that `--bump` sets, if it differs from the current one.
    pub new_version: Option<Version>,
    pub requirements: Vec<RequirementUpdate>,
}

/// A version requirement on another output, which `--bump` raises.
#[derive(Debug)]
pub struct RequirementUpdate {
    /// `base` or `sys-crate`.
    pub key: &'static str,
    /// The name of the other output.
    pub name: String,
    pub old: String,
    pub new: String,
}

/// Returns an update for each output of `config`, whose changes are `diffs`. The versions are
/// computed only if `bumps_versions`.
pub fn plan_output_updates(
    config: &Config,
    diffs: Vec<Diff>,
    bumps_versions: bool,
) -> Result<Vec<OutputUpdate>, Diagnostic> {
    let mut updates = Vec::new();
    for (output, diff) in config.outputs.iter().zip(diffs) {
        let package = match &output.kind {
            OutputKind::Bindings(options) => {
                Some(config::create_package(&config.input, output, options)?)
            }
            OutputKind::StubDriver { .. }
            | OutputKind::LoaderLayer { .. }
            | OutputKind::CHeaders => None,
        };
        let (name, new_version, requirements) = (output.get_name(), None, Vec::new());
        updates.push(OutputUpdate { name, diff, package, new_version, requirements });
    }
    // Each pass propagates the bumps through one more level of dependencies.
    for index in (0..updates.len()).cycle().take(updates.len().pow(2)) {
        let Some(package) = updates[index].package.clone() else { continue };
        let (mut bump, mut requirements) = (updates[index].diff.bump, Vec::new());
        for (key, dependency) in [("base", &package.base), ("sys-crate", &package.sys_crate)] {
            let Some(Base { name, version, .. }) = dependency.clone() else { continue };
            let Some(other) = updates.iter().find(|it| it.package.is_some() && it.name == name)
            else {
                continue;
            };
            // The types of the dependency are part of the public API of its dependents.
            if other.diff.bump == SemverBump::Major {
                bump = SemverBump::Major;
            }
            if let (Some(old), Some(version)) = (version, &other.new_version)
                && let Some(new) = raise_requirement(&old, version)
            {
                bump = bump.max(SemverBump::Patch);
                requirements.push(RequirementUpdate { key, name, old, new });
            }
        }
        let update = &mut updates[index];
        (update.diff.bump, update.requirements) = (bump, requirements);
        if bumps_versions && update.diff.bump != SemverBump::None {
            let version = package.version.parse().ok();
            let version = version.and_then(|version| bump_version(version, update.diff.bump));
            update.new_version = Some(version.ok_or_else(|| {
                let message = format!("cannot increment version {}", package.version);
                Diagnostic::error(Code::InvalidValue, message)
            })?);
        }
    }
    Ok(updates)
}

/// Returns `None` on overflow. To Cargo, the first nonzero component is the major one.
fn bump_version(mut version: Version, bump: SemverBump) -> Option<Version> {
    if !version.pre.is_empty() {
        let mut identifiers: Vec<_> = version.pre.split('.').map(str::to_owned).collect();
        let counter = identifiers.pop_if(|last| last.bytes().all(|byte| byte.is_ascii_digit()));
        let counter = counter.map_or(Some(0), |counter| counter.parse::<u64>().ok())?;
        identifiers.push(counter.checked_add(1)?.to_string());
        version.pre = Prerelease::new(&identifiers.join(".")).ok()?;
        return Some(version);
    }
    let Version { major, minor, patch, .. } = version;
    (version.major, version.minor, version.patch) = match (bump, major, minor) {
        (SemverBump::Major, 1.., _) => (major.checked_add(1)?, 0, 0),
        (SemverBump::Major, 0, 1..) | (SemverBump::Minor, 1.., _) => {
            (major, minor.checked_add(1)?, 0)
        }
        _ => (major, minor, patch.checked_add(1)?),
    };
    Some(version)
}

/// Returns a requirement whose minimum is `version`, or `None` to keep `requirement`. A range or a
/// wildcard is kept if it matches `version`.
fn raise_requirement(requirement: &str, version: &Version) -> Option<String> {
    let version = Version { build: semver::BuildMetadata::EMPTY, ..version.clone() };
    if requirement.contains([',', '*', '<', '>']) {
        let is_match = VersionReq::parse(requirement).is_ok_and(|it| it.matches(&version));
        return (!is_match).then(|| version.to_string());
    }
    let operator = requirement.split(|c: char| c.is_ascii_digit()).next().unwrap_or_default();
    Some(format!("{operator}{version}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_bump_follows_cargos_compatibility_rules() {
        for (old, expected) in [
            ("1.2.3", ["2.0.0", "1.3.0", "1.2.4"]),
            ("0.2.3", ["0.3.0", "0.2.4", "0.2.4"]),
            ("0.0.3", ["0.0.4"; 3]),
            ("1.0.0-rc.9", ["1.0.0-rc.10"; 3]),
            ("1.0.0-beta", ["1.0.0-beta.1"; 3]),
            ("1.2.3+acme", ["2.0.0+acme", "1.3.0+acme", "1.2.4+acme"]),
        ] {
            let actual = [SemverBump::Major, SemverBump::Minor, SemverBump::Patch]
                .map(|bump| bump_version(old.parse().unwrap(), bump).unwrap().to_string());
            assert_eq!(actual, expected);
        }
        assert_eq!(bump_version(Version::new(u64::MAX, 0, 0), SemverBump::Major), None);
    }

    #[test]
    fn a_requirement_keeps_its_operator_or_its_matching_range() {
        for (requirement, expected) in [
            ("1", Some("2.0.0")),
            ("=1.2.3", Some("=2.0.0")),
            (">=1, <2", Some("2.0.0")),
            (">=1", None),
            ("*", None),
        ] {
            assert_eq!(raise_requirement(requirement, &Version::new(2, 0, 0)).as_deref(), expected);
        }
    }
}
