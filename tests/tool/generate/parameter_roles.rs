//! Every role and annotation key, in a complete crate and in an extension-only crate.

use crate::support::Workspace;
use crate::support::prototypes::create_overlay;

const INPUT: &str = "--overlay acme.xml --extensions cl_acme_*";
const TESTS: &str =
    concat!(include_str!("fixtures/roles/driver.rs"), include_str!("fixtures/roles/calls.rs"));

#[test]
fn wrappers_compile_without_warnings_and_call_the_driver_as_annotated() {
    let Some(workspace) = Workspace::with_releases(&["v3.1.1"]) else { return };
    workspace.write("acme.xml", create_overlay(include_str!("fixtures/roles/commands.h")));
    workspace.write("acme.toml", include_str!("fixtures/roles/acme.toml"));
    workspace.generate("roles-full", INPUT);
    workspace.generate("roles-base", "--extensions none");
    workspace.generate("roles-only", &format!("{INPUT} --base roles-base=crates/roles-base"));
    workspace.generate("roles-early", &format!("{INPUT} --base roles-full=crates/roles-full"));
    workspace.generate_stub_driver("roles-stub", INPUT);
    let stub = ("stub", "roles-stub");
    workspace.add_program(
        "roles-full-user",
        &[("acme", "roles-full"), stub],
        &format!("use acme::{{ext::*, *}};\n{TESTS}"),
    );
    workspace.add_program(
        "roles-only-user",
        &[("acme", "roles-only"), ("base", "roles-base"), stub],
        &format!("use acme::{{sys, *}};\nuse base::*;\n{TESTS}"),
    );
    workspace.run_cargo_without_warnings(
        "clippy --package roles-full --package roles-only --package roles-early --features all-extensions",
    );
    let programs = "--package roles-full-user --package roles-only-user";
    let stdout = workspace.run_cargo_without_warnings(&format!(
        "test {programs} --package roles-full --bins --features roles-full/all-extensions"
    ));
    let passed = format!("ok. {} passed", TESTS.matches("#[test]").count());
    assert_eq!(stdout.matches(&passed).count(), 2, "{stdout}");

    let manifest: toml::Table = workspace.read("crates/roles-only/Cargo.toml").parse().unwrap();
    let features = manifest["features"].as_table().unwrap().keys();
    for feature in features.filter(|name| name.starts_with("cl_") || *name == "v1_0") {
        let feature_flags = format!("--no-default-features --features {feature}");
        workspace
            .run_cargo_without_warnings(&format!("check --package roles-only {feature_flags}"));
    }
}
