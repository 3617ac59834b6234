//! The Rust items that `diff` reports.

use serde_json::{Value, json};

use crate::support::prototypes::create_overlay;
use crate::support::{ProcessOutput, Sandbox, edit_sample};

const ONE_SYNC_COMMAND: &str = include_str!("../fixtures/method_name_moves_old.xml");
const TWO_SYNC_COMMANDS: &str = include_str!("../fixtures/method_name_moves_new.xml");

/// Compares two overlays, each with its annotations.
fn run_diff(old: (&str, &str), new: (&str, &str), flags: &str) -> ProcessOutput {
    let sandbox = Sandbox::new();
    for (stem, (overlay, annotations)) in [("old", old), ("new", new)] {
        sandbox.write(&format!("{stem}.xml"), overlay);
        sandbox.write(&format!("{stem}.toml"), annotations);
    }
    sandbox.run(&format!("diff old.xml new.xml --release sample {flags}"))
}

fn parse_json(output: &ProcessOutput) -> Value {
    serde_json::from_str(&output.assert_exit_code(0).stdout).unwrap()
}

#[test]
fn a_method_that_calls_another_command_is_breaking() {
    let (old, new) = ((ONE_SYNC_COMMAND, ""), (TWO_SYNC_COMMANDS, ""));
    run_diff(old, new, "--deny-breaking").assert_exit_code(1).assert_stdout_contains(
        "Breaking:\n  Rust method ext::AcmeSync::sync (clSyncACME): \
         target clEnqueueSyncACME -> clSyncACME\n",
    );

    let report = parse_json(&run_diff(old, new, "--format json"));
    let expected = json!({
        "layer": "safe", "kind": "method", "path": "ext::AcmeSync::sync", "c_name": "clSyncACME",
        "aspect": "target", "old": "clEnqueueSyncACME", "new": "clSyncACME",
        "breaking": true, "experimental": false,
    });
    assert_eq!(report["step"], "major");
    assert!(report["rust_changes"].as_array().unwrap().contains(&expected), "{report:#}");
}

#[test]
fn rename_keeps_the_method_and_makes_the_addition_minor() {
    let annotations = "command.clSyncACME.rename = 'sync_now'";
    run_diff((ONE_SYNC_COMMAND, ""), (TWO_SYNC_COMMANDS, annotations), "--deny-breaking")
        .assert_exit_code(0)
        .assert_stdout_contains("Rust method ext::AcmeSync::sync_now (clSyncACME): added")
        .assert_stdout_contains("Semver step: minor.");
}

#[test]
fn a_renamed_method_is_breaking_without_a_change_to_the_c_api() {
    let annotations = "command.clEnqueueSyncACME.rename = 'submit'";
    let output = run_diff((ONE_SYNC_COMMAND, ""), (ONE_SYNC_COMMAND, annotations), "");
    (output.assert_exit_code(0))
        .assert_stdout_contains("Rust method ext::AcmeSync::sync (clEnqueueSyncACME): removed")
        .assert_stdout_contains("Changes: 1 breaking, 1 compatible, 0 experimental.")
        .assert_stdout_contains("Semver step: major.");
}

#[test]
fn a_signature_is_classified_by_its_types_and_its_safety() {
    const SAFE: &str = "command.clGoACME.safety = 'safe'";
    const UNSAFE: &str = "command.clGoACME.unsafe = 'Unchecked.'";
    let overlay = |params: &str| create_overlay(&format!("cl_int clGoACME({params});"));
    for (old, new, expected_step) in [
        (("cl_uint a", SAFE), ("cl_uint b", SAFE), "patch"),
        (("cl_uint a", UNSAFE), ("cl_uint a", SAFE), "minor"),
        (("cl_uint a", SAFE), ("cl_uint a", UNSAFE), "major"),
        (("cl_uint* a", ""), ("cl_uint* a", SAFE), "major"),
        (("cl_event* out", ""), ("cl_event* event", ""), "major"),
    ] {
        let output = run_diff((&overlay(old.0), old.1), (&overlay(new.0), new.1), "");
        (output.assert_exit_code(0))
            .assert_stdout_contains("::go (clGoACME): signature pub ")
            .assert_stdout_contains(&format!("Semver step: {expected_step}."));
    }
}

#[test]
fn a_role_change_is_reported_as_a_wrapper_change() {
    let overlay = |name| create_overlay(&format!("cl_int clGoACME(cl_event* {name});"));
    run_diff((&overlay("out"), ""), (&overlay("event"), ""), "")
        .assert_stdout_contains("command clGoACME (cl_acme_tiles): wrapper changed");
}

#[test]
fn a_method_that_requires_more_features_is_breaking() {
    let narrower = ONE_SYNC_COMMAND.replace("<require>", "<require depends='CL_VERSION_2_0'>");
    let (unconditional, conditional) = ((ONE_SYNC_COMMAND, ""), (narrower.as_str(), ""));
    for (old, new, is_breaking) in
        [(unconditional, conditional, true), (conditional, unconditional, false)]
    {
        let report = parse_json(&run_diff(old, new, "--format json"));
        let mut changes = report["rust_changes"].as_array().unwrap().iter();
        let change = changes.find(|change| change["path"] == "ext::AcmeSync::sync").unwrap();
        assert!(change["aspect"] == "cfg" && change["breaking"] == is_breaking, "{change}");
    }
}

#[test]
fn raw_items_are_listed_only_in_json_if_their_c_item_is_listed() {
    let (old, new) = ((ONE_SYNC_COMMAND, ""), (TWO_SYNC_COMMANDS, ""));
    let text = run_diff(old, new, "");
    assert!(!text.assert_stdout_contains("command clSyncACME").stdout.contains("sys::"));
    let report = parse_json(&run_diff(old, new, "--format json"));
    let mut changes = report["rust_changes"].as_array().unwrap().iter();
    assert!(changes.any(|change| change["layer"] == "sys" && change["path"] == "clSyncACME_fn"));
}

#[test]
fn removing_an_experimental_extension_is_a_patch() {
    let overlay =
        crate::support::ALL_CONSTRUCTS.replace("revision=", "experimental='true' revision=");
    let sandbox = Sandbox::new();
    sandbox.write("old.xml", overlay);
    (sandbox.run("diff old.xml sample").assert_exit_code(0))
        .assert_stdout_contains("Rust type ext::MapZeta (cl_map_zeta): removed")
        .assert_stdout_contains("Changes: 0 breaking, 0 compatible,")
        .assert_stdout_contains("Semver step: patch.");
}

#[test]
fn a_side_that_cannot_be_planned_is_a_warning() {
    let sandbox = Sandbox::new();
    sandbox.write("new.xml", edit_sample(&[("clCreateBuffer", "clCreateStorage")]));
    (sandbox.run("diff sample new.xml").assert_exit_code(0))
        .assert_stderr_contains("warning[missing-for-safe]: cannot compare the safe crates: ")
        .assert_stdout_contains("command clCreateBuffer (CL_VERSION_1_0): removed");
}
