//! The revision rules that the safe crate gets from the registry and from annotations.

use crate::support::{InputFiles, OVERLAY, PINNED_RELEASE, replace_first};

const QUERY: &str =
    "[query]\nCL_DEVICE_TILE_COUNT_ACME = { command = 'clGetDeviceInfo', type = 'cl_uint' }\n";

fn create_input(attributes: &str, annotation: &str) -> InputFiles {
    InputFiles::from_overlay(replace_first(OVERLAY, r#"revision="1.0.0""#, attributes))
        .with_annotations(format!("{QUERY}[extension.cl_acme_tiles]\n{annotation}"))
}

#[track_caller]
fn assert_rule(input: &InputFiles, extension: &str, expected: &str) {
    let source = &input.generate()[&format!("opencl-bindings/src/ext/{extension}.rs")];
    let rule = source.lines().find(|line| line.starts_with("    revisions: ")).unwrap();
    assert!(rule.contains(expected), "{rule}");
}

#[test]
fn the_registry_revision_selects_its_group_or_the_default_rule() {
    const GROUPS: &str = "compatible = ['0.1..=0.2.3', '0.3.0, 1.2']";
    for (attributes, annotation, expected) in [
        (r#"revision="2.3.4""#, "", "[([2, 0, 0], [2, 1023, 4095])], accepts_unknown: true"),
        (r#"revision="0.5.1""#, "", "[([0, 5, 1], [0, 5, 4095])], accepts_unknown: true"),
        (r#"revision="0.0.0""#, "", "Revisions::ANY"),
        (r#"revision="1.1" experimental="true""#, "", "[1, 1, 0])], accepts_unknown: false"),
        (r#"experimental="true""#, "", "ranges: &[], accepts_unknown: false"),
        (r#"revision="0.2.0""#, GROUPS, "[([0, 1, 0], [0, 2, 3])], accepts_unknown: false"),
        (r#"revision="3.0.0""#, GROUPS, "[([3, 0, 0], [3, 1023, 4095])], accepts_unknown: false"),
        (r#"revision="0.0.0""#, GROUPS, "ranges: &[], accepts_unknown: false"),
    ] {
        assert_rule(&create_input(attributes, annotation), "cl_acme_tiles", expected);
    }
}

#[test]
fn command_buffers_still_reject_old_drivers_once_they_are_stable() {
    let Some(mut input) = InputFiles::from_release(PINNED_RELEASE) else { return };
    let line = input.registry.lines().find(|line| line.contains(r#"revision="0.9.8""#)).unwrap();
    let stable = replace_first(&line.replace("0.9.8", "1.0.0"), r#" experimental="true""#, "");
    input.registry = input.registry.replace(line, &stable);
    let ranges = "[([0, 9, 5], [0, 9, 8]), ([1, 0, 0], [1, 1023, 4095])], accepts_unknown: false";
    assert_rule(&input, "cl_khr_command_buffer", ranges);
}

#[test]
fn invalid_revision_annotations_are_errors() {
    const HEADER: &str = "[extension.cl_acme_tiles]";
    for (annotation, expected) in [
        ("compatible = ['2..=1']", ("error[bad-annotation]", "2..=1", "ascending range")),
        ("compatible = ['1', '1.2']", ("error[bad-annotation]", HEADER, "`1` and `1.2`")),
        ("aliases = ['a\"b']", ("error[bad-annotation]", HEADER, "identifier")),
        ("items.clFinish = ['1']", ("error[unmatched-annotation]", HEADER, "`clFinish`")),
    ] {
        create_input(r#"revision="1.0.0""#, annotation).assert_diagnostics(&[expected]);
    }
}
