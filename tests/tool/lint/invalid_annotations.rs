//! User annotations with undefined names, invalid values or an unsound safety classification.

use crate::support::{ALL_CONSTRUCTS, InputFiles, replace_first};

/// Returns the value of the row `label` that `show` prints for `command`.
fn get_show_row(input: &InputFiles, command: &str, label: &str) -> String {
    let output = input.run(&format!("show {command}"));
    let mut lines = output.assert_exit_code(0).stdout.lines();
    lines.find_map(|line| line.trim().strip_prefix(label)).unwrap().trim().to_owned()
}

fn annotate(text: &str) -> InputFiles {
    InputFiles::from_overlay(ALL_CONSTRUCTS).with_annotations(text)
}

#[test]
fn every_name_must_match() {
    for (text, suggestion) in [
        ("command.clCreateMapsZETA.safety = 'safe'", "clCreateMapZETA"),
        ("command.clCreateMapZETA = { safety = 'safe', params.flgas.open = true }", "flags"),
        ("command.clCreateMapZETA.errors = ['CL_INVALID_MAPS_ZETA']", "CL_INVALID_MAP_ZETA"),
        ("constant.CL_MAP_SCALES_ZETA.type = 'cl_double'", "CL_MAP_SCALE_ZETA"),
        ("constant.CL_MAP_SCALES_ZETA.owner = 'cl_zeta_maps'", "CL_MAP_SCALE_ZETA"),
        ("constant.CL_MAP_SCALE_ZETA.type = 'cl_doubel'", "cl_double"),
        ("type.cl_maps_zeta.rename = 'Map'", "cl_map_zeta"),
        ("type.cl_map_flags_zeta.copy_flag = 'CL_MAP_FLAP_ZETA'", "CL_MAP_FLAT_ZETA"),
        ("extension.cl_zeta_map.by_address = true", "cl_zeta_maps"),
        (
            "query.CL_DEVICE_MAP_COUNT_ZETA = { command = 'clGetDevicInfo', type = 'int' }",
            "clGetDeviceInfo",
        ),
        (
            "query.CL_DEVICE_MAP_COUNT_ZETA = { command = 'clGetDeviceInfo', type = 'cl_unit' }",
            "cl_uint",
        ),
        ("allow.cl_map_flags_zeta = ['CL_MAP_FLAP_ZETA']", "CL_MAP_FLAT_ZETA"),
        ("callback.cl_done_zeta = 'void (*)(cl_maps_zeta)'", "cl_map_zeta"),
        ("description.CL_MAP_SCALES_ZETA = 'A scale.'", "CL_MAP_SCALE_ZETA"),
        ("parameter.clCreateMapsZETA.flags = 'Flags.'", "clCreateMapZETA"),
        ("parameter.clCreateMapZETA.flgas = 'Flags.'", "flags"),
        ("range.cl_devices_info = []", "cl_device_info"),
    ] {
        annotate(text).assert_diagnostics(&[(
            "error[unmatched-annotation]",
            text,
            &format!("did you mean `{suggestion}`"),
        )]);
    }
    let correction =
        "[[correction]]\nnames = 'cl_uint'\nwrong = 'int8_t'\nright = 'x'\nreason = ''";
    annotate(correction).assert_diagnostics(&[(
        "warning[unused-correction]",
        "[[correction]]",
        "int8_t",
    )]);
}

#[test]
fn invalid_entries_are_rejected() {
    for (text, expected_text) in [
        ("[command", "table"),
        ("commands = {}", "`command`"),
        ("command = 1", "table"),
        ("description.CL_MAP_SCALE_ZETA = 1", "`text` and `unit`"),
        ("range.cl_device_info = [1]", "[first, last]"),
        ("command.clResetZETA.safety = 'yes'", "`safe`"),
        ("command.clResetZETA = { safety = 'safe', unsafe = 'no' }", "mutually exclusive"),
        ("command.clResetZETA.rename = 'a() {} fn b'", "not an identifier"),
        ("command.clCreateMapZETA.params.flags.open = true", "require a safety classification"),
        ("command.clCreateMapZETA = { safety = 'safe', params.flags.slice = 'origin' }", "pointer"),
        ("command.clCreateMapZETA.like = 'clResetZETA'", "neither `safety` nor `unsafe`"),
        ("allow.cl_stop_zeta = []", "not a flags type"),
    ] {
        annotate(text).assert_diagnostics(&[("error[bad-annotation]", text, expected_text)]);
    }
}

#[test]
fn safety_needs_a_role_for_every_pointer() {
    let safe = "command.clPlanRouteZETA.safety = 'safe'";
    assert_eq!(get_show_row(&annotate(safe), "clPlanRouteZETA", "Wrapper"), "safe");
    for param in [
        "void* <name>data</name>",
        "const void* <name>data</name>",
        "const cl_route_zeta* <name>data</name>",
        "cl_route_zeta <name>data</name>",
        "cl_visit_zeta <name>data</name>",
        "cl_mem* <name>data</name>",
    ] {
        let text = replace_first(
            ALL_CONSTRUCTS,
            "<param len=\"3\">",
            &format!("<param>{param}</param><param len=\"3\">"),
        );
        let warning = ("warning[unknown-ownership]", param, "`params.data.ownership`");
        // The command has an alias, which gets the warning too.
        let mut expected = vec![warning; if param.starts_with("cl_mem*") { 2 } else { 0 }];
        expected.push(("error[unsound-annotation]", safe, "`data`"));
        InputFiles::from_overlay(text).with_annotations(safe).assert_diagnostics(&expected);
    }
}

#[test]
fn a_changed_signature_invalidates_the_safety_classification() {
    let hash = get_show_row(&annotate(""), "clCreateMapZETA", "Signature");
    let annotations =
        format!("command.clCreateMapZETA = {{ safety = 'safe', signature = '{hash}' }}");
    annotate(&annotations).assert_diagnostics(&[]);
    let changed =
        InputFiles::from_overlay(replace_first(ALL_CONSTRUCTS, "<name>origin", "<name>center"))
            .with_annotations(annotations);
    changed.assert_diagnostics(&[("warning[signature-changed]", &hash, "unreviewed")]);
    assert_eq!(get_show_row(&changed, "clCreateMapZETA", "Wrapper"), "unreviewed");
}
