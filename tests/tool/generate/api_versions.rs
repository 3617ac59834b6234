//! `--api`

use std::collections::BTreeSet;

use crate::support::{PINNED_RELEASE, Workspace};

const VERSIONS: [&str; 8] = ["1.0", "1.1", "1.2", "2.0", "2.1", "2.2", "3.0", "3.1"];

/// Generates crates for one version, and returns their name.
fn generate_version(workspace: &Workspace, version: &str, extensions: &str) -> String {
    let name = format!("cl{}-{extensions}", version.replace('.', ""));
    workspace.generate(
        &name,
        &format!("--release {PINNED_RELEASE} --api {version} --extensions {extensions}"),
    );
    name
}

/// Returns the commands, constants and macros that `registry` requires up to `version`.
fn find_required_names<'a>(registry: &'a str, version: &str) -> BTreeSet<&'a str> {
    let value = |after_quote: &'a str| after_quote.split('"').next().unwrap();
    let features = registry.split("<feature ").skip(1);
    features
        .map(|rest| rest.split_once("</feature>").unwrap().0)
        .filter(|feature| value(feature.split_once("number=\"").unwrap().1) <= version)
        .flat_map(|feature| feature.split(" name=\"").skip(2).map(value))
        .filter(|name| name.starts_with("CL_") || name.starts_with("cl") && !name.contains('_'))
        .collect()
}

#[test]
fn every_version_compiles_with_and_without_extensions() {
    let Some(workspace) = Workspace::with_releases(&[PINNED_RELEASE]) else { return };
    for version in VERSIONS {
        generate_version(&workspace, version, "none");
        generate_version(&workspace, version, "all");
    }
    workspace.run_cargo_without_warnings("check --all-features");
}

#[test]
fn every_version_has_exactly_the_items_that_the_registry_requires() {
    let Some(workspace) = Workspace::with_releases(&[PINNED_RELEASE]) else { return };
    let registry = workspace.read(&format!("cache/{PINNED_RELEASE}/xml/cl.xml"));
    for version in VERSIONS {
        let items = workspace.parse_sys_items(&generate_version(&workspace, version, "none"));
        let (mut actual, expected) =
            (items.get_command_and_value_names(), find_required_names(&registry, version));
        // No version lists the limits of `half`, but the C headers always have them.
        actual.retain(|name| !name.starts_with("CL_HALF_") || expected.contains(name));
        let differing: Vec<_> = actual.symmetric_difference(&expected).collect();
        assert!(differing.is_empty(), "OpenCL {version}: {differing:?}");
        assert_eq!(items.structs.contains_key("cl_image_desc"), version >= "1.2");
        assert_eq!(items.aliases.contains_key("cl_pipe_info"), version >= "2.0");
    }
}

#[test]
fn deprecations_depend_on_the_version() {
    let Some(workspace) = Workspace::with_releases(&[PINNED_RELEASE]) else { return };
    for version in VERSIONS {
        let items = workspace.parse_sys_items(&generate_version(&workspace, version, "none"));
        for (command, since) in [
            ("clSetCommandQueueProperty", "1.1"),
            ("clCreateImage2D", "1.2"),
            ("clCreateCommandQueue", "2.0"),
            ("clSetProgramReleaseCallback", "3.0"),
        ] {
            assert_eq!(items.is_deprecated(command), version >= since, "{command} in {version}");
        }
        assert!(!items.is_deprecated("clFinish"));
    }
}

#[test]
fn an_unknown_version_is_an_error_that_lists_the_known_versions() {
    let output = Workspace::new().try_generate("unknown", "--release sample --api 1.3");
    output
        .assert_exit_code(2)
        .assert_stderr_contains("no OpenCL 1.3")
        .assert_stderr_contains("1.0, 1.1, 1.2, 2.0");
}
