//! Warns about manifests that crates.io would reject, and about missing license texts.

use semver::VersionReq;
use toml::Value;

use super::package::{CargoPackage, get_requirement, iter_strings};
use crate::diagnostics::{Code, Diagnostic, Diagnostics};
use crate::emit::{STANDARD_LICENSES, WritePolicy, list_license_identifiers};

/// The limits of crates.io.
const MAX_DESCRIPTION_LENGTH: usize = 1000;
const MAX_KEYWORD_LENGTH: usize = 20;
const MAX_TAG_COUNT: usize = 5;
const MAX_FEATURE_COUNT: usize = 300;

/// Adds a warning for each problem of `package`, unless its `publish` key excludes crates.io.
pub fn check_publishable(package: &CargoPackage, diagnostics: &mut Diagnostics) {
    if let Some(publish) = package.get_value("publish")
        && publish.as_bool() != Some(true)
        && !iter_strings(Some(publish)).any(|registry| registry == "crates-io")
    {
        return;
    }
    let name = package.get_name();
    let mut warn = |message: String, remedy: &str| {
        let help = format!("{remedy}, or set `package.publish = false`");
        diagnostics.push(Diagnostic::warning(Code::Unpublishable, message).help(help));
    };
    let license = package.get_string("license").unwrap_or_default();
    let license_problem = find_license_problem(license);
    if license_problem.is_none()
        && let Some(identifier) = find_license_without_text(package, license)
    {
        warn(format!("`{name}` has no text of the license `{identifier}`"), "set `license-files`");
    }
    let problems = (license_problem.into_iter())
        .chain(list_metadata_problems(package))
        .chain(package.iter_entries("dependencies").filter_map(find_dependency_problem));
    for (reason, remedy) in problems {
        warn(format!("crates.io would reject `{name}`: {reason}"), remedy);
    }
}

/// Why crates.io rejects a package, and how to fix that.
type Problem = (String, &'static str);

#[cfg(feature = "cli")]
fn find_license_problem(license: &str) -> Option<Problem> {
    let mode = spdx::ParseMode {
        allow_slash_as_or_operator: true,
        allow_postfix_plus_on_gpl: true,
        allow_deprecated: true,
        ..spdx::ParseMode::STRICT
    };
    let error = spdx::Expression::parse_mode(license, mode).err()?;
    let reason = format!("the license `{license}` is not an SPDX expression: {}", error.reason);
    Some((reason, "use the identifiers at https://spdx.org/licenses"))
}

/// Only the command line depends on the list of SPDX identifiers.
#[cfg(not(feature = "cli"))]
fn find_license_problem(_license: &str) -> Option<Problem> {
    None
}

fn find_license_without_text<'a>(package: &CargoPackage, license: &'a str) -> Option<&'a str> {
    let has_user_file = package.files.iter().any(|(path, file)| {
        file.policy == WritePolicy::Generated
            && !path.contains('/')
            && !matches!(*path, "Cargo.toml" | "README.md")
    });
    // The README has the attribution and the link that CC-BY-4.0 requires.
    let has_text = |id| id == "CC-BY-4.0" || STANDARD_LICENSES.iter().any(|(it, ..)| *it == id);
    list_license_identifiers(license).find(|id| !has_user_file && !has_text(*id))
}

fn list_metadata_problems(package: &CargoPackage) -> Vec<Problem> {
    let mut problems = Vec::new();
    if let Some(text) = package.get_string("description")
        && !(1..=MAX_DESCRIPTION_LENGTH).contains(&text.trim().len())
    {
        let reason = format!("`description` must have 1 to {MAX_DESCRIPTION_LENGTH} bytes");
        problems.push((reason, "set `package.description`"));
    }
    for key in ["keywords", "categories"] {
        let count = iter_strings(package.get_value(key)).count();
        if count > MAX_TAG_COUNT {
            let reason = format!("`{key}` has {count} entries, and the limit is {MAX_TAG_COUNT}");
            problems.push((reason, "remove entries"));
        }
    }
    for keyword in iter_strings(package.get_value("keywords")).filter(|it| !is_valid_keyword(it)) {
        let remedy = "use at most 20 ASCII letters, digits, `-`, `_` and `+`";
        problems.push((format!("the keyword {keyword:?} is invalid"), remedy));
    }
    for key in ["homepage", "documentation", "repository"] {
        let is_url = |text: &str| text.starts_with("https://") || text.starts_with("http://");
        if package.get_string(key).is_some_and(|text| !is_url(text)) {
            problems.push((format!("`{key}` is not a URL"), "start it with `https://`"));
        }
    }
    let feature_count = package.iter_entries("features").count();
    if feature_count > MAX_FEATURE_COUNT {
        let reason =
            format!("it has {feature_count} features, and the limit is {MAX_FEATURE_COUNT}");
        problems.push((reason, "select fewer extensions"));
    }
    problems
}

fn is_valid_keyword(keyword: &str) -> bool {
    keyword.len() <= MAX_KEYWORD_LENGTH
        && keyword.starts_with(|first: char| first.is_ascii_alphanumeric())
        && keyword.chars().all(|c| c.is_ascii_alphanumeric() || "-_+".contains(c))
}

fn find_dependency_problem((name, dependency): (&String, &Value)) -> Option<Problem> {
    let add_version = "specify a version, such as `CRATE@0.1` in `base`";
    let (reason, remedy) = match get_requirement(dependency) {
        _ if dependency.get("workspace").is_some() => return None,
        _ if dependency.get("registry").is_some() => {
            ("is in another registry", "remove `registry`")
        }
        None => ("has no version", add_version),
        Some(text) if VersionReq::parse(text).is_ok_and(|it| it == VersionReq::STAR) => {
            ("has `version = \"*\"`", add_version)
        }
        Some(_) => return None,
    };
    Some((format!("its dependency `{name}` {reason}"), remedy))
}
