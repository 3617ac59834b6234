//! The warnings of `lint`, and its command line.

use serde_json::{Value, json};

use crate::support::{ALL_CONSTRUCTS, InputFiles, SAMPLE, Sandbox, replace_first};

fn edit_overlay(old: &str, new: &str) -> InputFiles {
    InputFiles::from_overlay(replace_first(ALL_CONSTRUCTS, old, new))
}

/// Returns the sample with blocks in which two other vendors reserve values.
fn create_input_with_reserved_ranges() -> InputFiles {
    let blocks = r#"<enums name="enums.4D00" start="0x4D00" end="0x4D0F" vendor="Eta"/>
        <enums name="enums.4D10" start="0x4D10" end="0x4D1F" vendor="Theta"/>
        <enums name="enums.4D20" start="0x4D20" end="0x4FFF" comment="Unassigned"/>
        <enums name="ErrorCodes.2000" start="-2000" end="-2009" vendor="Eta"/></registry>"#;
    InputFiles::from_registry(replace_first(SAMPLE, "</registry>", blocks))
}

#[test]
fn the_sample_has_no_warnings() {
    InputFiles::from_sample().assert_diagnostics(&[]);
    create_input_with_reserved_ranges().with_overlay(ALL_CONSTRUCTS).assert_diagnostics(&[]);
}

#[test]
fn values_and_bits_collide_within_a_type() {
    const COLLISION: &str = "warning[value-collision]";
    edit_overlay("0x4E01", "0x4E00").assert_diagnostics(&[(
        COLLISION,
        "MAP_BYTES",
        "0x4E01 is free",
    )]);
    edit_overlay("0x4E02", "0x102C").assert_diagnostics(&[(
        COLLISION,
        "MAP_LIMIT",
        "`CL_DEVICE_VENDOR`",
    )]);
    edit_overlay("\"31\"", "\"0\"").assert_diagnostics(&[(
        COLLISION,
        "MAP_WIDE",
        "no constant has bit 1",
    )]);
    edit_overlay("-7000", "-30").assert_diagnostics(&[(
        COLLISION,
        "INVALID_MAP",
        "`CL_INVALID_VALUE`",
    )]);
    // This is `CL_PLATFORM_NAME`, of another type.
    edit_overlay("0x4E02", "0x0902").assert_diagnostics(&[]);
}

#[test]
fn values_stay_in_their_block() {
    edit_overlay("0x4E01", "0x4E10").assert_diagnostics(&[(
        "warning[outside-block]",
        "0x4E10",
        "0x4E00 to 0x4E0F",
    )]);
    let input = create_input_with_reserved_ranges().with_overlay(replace_first(
        ALL_CONSTRUCTS,
        "0x4E01",
        "0x4D1F",
    ));
    input.assert_diagnostics(&[("warning[outside-block]", "0x4D1F", "Theta")]);
}

#[test]
fn values_stay_out_of_other_vendors_ranges() {
    for (old, new, expected_text) in [
        ("start=\"0x4E00\"", "start=\"0x4D0F\"", "Eta, Theta"),
        ("0x4E02", "0x4D10", "for Theta"),
        ("-7000", "-2009", "for Eta"),
    ] {
        create_input_with_reserved_ranges()
            .with_overlay(replace_first(ALL_CONSTRUCTS, old, new))
            .assert_diagnostics(&[("warning[foreign-range]", new, expected_text)]);
    }
    let local_range = replace_first(
        &replace_first(ALL_CONSTRUCTS, "start=\"0x4E00\"", "start=\"0x4D10\""),
        "0F\" vendor=\"Zeta",
        "0F\" vendor=\"THETA",
    );
    create_input_with_reserved_ranges()
        .with_overlay(replace_first(&local_range, "0x4E02", "0x5000"))
        .assert_diagnostics(&[]);
}

#[test]
fn the_bits_of_a_vendor_type_are_in_no_range() {
    let create_input = |values: [&str; 2]| {
        let registry = replace_first(
            SAMPLE,
            "</registry>",
            r#"<enums name="enums.4000" start="0x4000" end="0x400F" vendor="Eta"/></registry>"#,
        );
        let [first, second] = values;
        InputFiles::from_registry(registry).with_overlay(format!(
            r#"<registry><types><type category="define">typedef cl_uint cl_caps_zeta;</type></types>
            <extensions><extension name="cl_zeta_caps"><require><type name="cl_caps_zeta"/></require>
            <require comment="cl_caps_zeta"><enum name="CL_FIRST_ZETA" value="{first}"/>
            <enum name="CL_SECOND_ZETA" value="{second}"/></require></extension></extensions></registry>"#
        ))
    };
    create_input(["0x4000", "0x1"]).assert_diagnostics(&[]);
    create_input(["(1 &lt;&lt; 14)", "3"]).assert_diagnostics(&[]);
    create_input(["0x4001", "0x1"]).assert_diagnostics(&[(
        "warning[foreign-range]",
        "0x4001",
        "Eta",
    )]);
}

#[test]
fn a_constant_that_one_file_defines_twice_is_a_warning() {
    let input = InputFiles::from_overlay(include_str!("../fixtures/duplicate_constant.xml"));
    input.assert_diagnostics(&[("warning[defined-twice]", "", "`CL_DEVICE_LANE_COUNT_ACME`")]);
    assert_eq!(input.lint()[0].labels[0].line, 4);
    input.run("generate").assert_exit_code(0).assert_stderr_contains("warning[defined-twice]");
}

#[test]
fn every_definition_is_required() {
    edit_overlay("<enum name=\"CL_DEVICE_MAP_BYTES_ZETA\"/>", "").assert_diagnostics(&[(
        "warning[unrequired]",
        "0x4E01",
        "<require>",
    )]);
    edit_overlay("<command name=\"clResetZETA\"/>", "").assert_diagnostics(&[(
        "warning[unrequired]",
        "<proto>",
        "clResetZETA",
    )]);
    edit_overlay("<type name=\"cl_stop_zeta\"/>", "").assert_diagnostics(&[(
        "warning[unrequired]",
        "struct",
        "cl_stop_zeta",
    )]);
}

#[test]
fn every_constant_has_a_type() {
    edit_overlay(" extends=\"cl_device_info\"", "").assert_diagnostics(&[(
        "warning[untyped-constant]",
        "MAP_LIMIT",
        "`int`",
    )]);
    edit_overlay("comment=\"cl_device_info", "comment=\"cl_devcie_info").assert_diagnostics(&[(
        "warning[unknown-type]",
        "<require",
        "`cl_device_info`",
    )]);
}

#[test]
fn a_used_item_requires_a_dependency() {
    let uses = |ty| {
        replace_first(
            ALL_CONSTRUCTS,
            "<type>cl_stop_zeta</type> <name>origin",
            &format!("{ty} <name>origin"),
        )
    };
    for (ty, provider) in [
        ("cl_device_pci_bus_info_khr", "cl_khr_pci_bus_info"),
        ("cl_queue_properties", "CL_VERSION_2_0"),
    ] {
        InputFiles::from_overlay(uses(ty)).assert_diagnostics(&[(
            "warning[undeclared-dependency]",
            "clCreateMapZETA",
            provider,
        )]);
        InputFiles::from_overlay(replace_first(
            &uses(ty),
            "CL_VERSION_1_1",
            &format!("CL_VERSION_1_1+{provider}"),
        ))
        .assert_diagnostics(&[]);
    }
}

#[test]
fn names_end_with_the_vendor() {
    for (old, new, expected_text) in [
        ("CL_MAP_WIDE_ZETA", "CL_MAP_WIDE_KHR", "`_ZETA`"),
        ("cl_stop_zeta", "cl_stop", "`_zeta`"),
        ("clResetZETA", "clResetZET", "`ZETA`"),
        ("cl_zeta_maps", "zeta_maps", "cl_VENDOR_NAME"),
    ] {
        InputFiles::from_overlay(ALL_CONSTRUCTS.replace(old, new)).assert_diagnostics(&[(
            "warning[wrong-suffix]",
            new,
            expected_text,
        )]);
    }
}

#[test]
fn annotations_accept_warnings_by_name() {
    let input = || InputFiles::from_overlay(ALL_CONSTRUCTS.replace("cl_stop_zeta", "cl_stop"));
    input().with_annotations("accept.wrong-suffix = ['cl_st*']").assert_diagnostics(&[]);
    input().with_annotations("accept.unrequired = ['cl_stop']").assert_diagnostics(&[
        ("warning[wrong-suffix]", "cl_stop", ""),
        ("warning[unused-accept]", "cl_stop", "`unrequired`"),
    ]);
    InputFiles::from_sample().with_annotations("accept.unrequierd = []").assert_diagnostics(&[(
        "error[bad-annotation]",
        "",
        "`unrequired`",
    )]);
}

#[test]
fn registry_warnings_are_hidden_when_there_is_an_overlay() {
    let text =
        replace_first(SAMPLE, "name=\"CL_FALSE\" value", "name=\"CL_FALSE \" color=\"red\" value");
    let input = InputFiles::from_registry(replace_first(&text, "0x0901", "0x0900"));
    assert_eq!(input.lint().len(), 3);
    input.with_overlay(ALL_CONSTRUCTS).assert_diagnostics(&[]);
}

#[test]
fn the_exit_code_distinguishes_diagnostics_from_failures() {
    let sandbox = Sandbox::new();
    sandbox.write("clean.xml", ALL_CONSTRUCTS);
    sandbox.write("warning.xml", replace_first(ALL_CONSTRUCTS, "0x4E01", "0x4E10"));
    sandbox.write("error.xml", replace_first(ALL_CONSTRUCTS, "</name>", "</type>"));
    let lint = |flags: &str| sandbox.run(&format!("lint --release sample --overlay {flags}"));
    lint("clean.xml --deny-warnings")
        .assert_exit_code(0)
        .assert_stdout_contains("no errors or warnings");
    lint("warning.xml")
        .assert_exit_code(0)
        .assert_stderr_contains("--> warning.xml:38:")
        .assert_stdout_contains("0 errors, 1 warning");
    lint("warning.xml --deny-warnings").assert_exit_code(1);
    lint("error.xml").assert_exit_code(1).assert_stderr_contains("error[malformed-xml]");
    lint("absent.xml").assert_exit_code(2);
}

#[test]
fn json_has_codes_positions_and_help() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "maps.xml",
        replace_first(ALL_CONSTRUCTS, "alias=\"CL_MAP_FLAT", "alias=\"CL_MAP_FLAP"),
    );
    let output = sandbox.run("lint --release sample --overlay maps.xml --format json");
    let expected = json!([{
        "severity": "error", "code": "undefined-name", "file": "maps.xml", "line": 33, "column": 18,
        "message": "undefined constant `CL_MAP_FLAP_ZETA`", "help": "did you mean `CL_MAP_FLAT_ZETA`?",
        "labels": [{ "file": "maps.xml", "line": 33, "column": 18, "label": "" }],
    }]);
    assert_eq!(
        serde_json::from_str::<Value>(&output.assert_exit_code(1).stdout).unwrap(),
        expected
    );
    assert_eq!(output.stderr, "");
}
