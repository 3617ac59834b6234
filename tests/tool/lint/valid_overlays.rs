//! Constructs that the schema and C allow in an overlay, although the registry does not use them.

use crate::support::{ALL_CONSTRUCTS, InputFiles, SAMPLE, collapse_whitespace, replace_first};

#[test]
fn every_construct_lints_without_warnings() {
    InputFiles::from_overlay(ALL_CONSTRUCTS).assert_diagnostics(&[]);
    let Some(pinned) = InputFiles::from_release("v3.1.1") else { return };
    pinned.with_overlay(ALL_CONSTRUCTS).assert_diagnostics(&[]);
}

#[test]
fn constants_get_their_types_and_values() {
    let input = InputFiles::from_overlay(ALL_CONSTRUCTS);
    for (name, ty, value) in [
        ("CL_MAP_DEEP_ZETA", "cl_map_flags_zeta", "0x8000000000000000"),
        ("CL_MAP_PLAIN_ZETA", "cl_map_flags_zeta", "1"),
        ("CL_INVALID_MAP_ZETA", "cl_int", "-7000"),
        ("CL_ROUTE_STOPS_ZETA", "size_t", "3"),
        ("CL_MAP_SCALE_ZETA", "cl_float", "0.25"),
        ("CL_MAP_CORNER_ZETA", "cl_uint", "0x20C"),
        ("CL_DEVICE_MAP_LIMIT_ZETA", "cl_device_info", "0x4E02"),
    ] {
        let details =
            collapse_whitespace(&input.run(&format!("show {name}")).assert_exit_code(0).stdout)
                + " ";
        assert!(details.contains(&format!(" Value {value} ")), "{details}");
        assert!(details.contains(&format!(" Type {ty} ")), "{details}");
    }
}

#[test]
fn records_are_laid_out_for_each_target() {
    let files = InputFiles::from_overlay(ALL_CONSTRUCTS).generate();
    let source = collapse_whitespace(&files["opencl-bindings-sys/src/structs.rs"]);
    // The values for 64-bit targets come first in each layout assertion.
    let get_asserted_values = |expression: &str| -> Vec<u64> {
        let (_, rest) = source.split_once(&format!("{expression} == ")).expect(expression);
        let tokens = rest.split([';', '&']).next().unwrap().split(['(', ')', ',', ' ', '\n']);
        tokens.filter_map(|token| token.parse().ok()).collect()
    };
    assert_eq!(get_asserted_values("size_of::<cl_payload_zeta>()"), [16, 16, 12]);
    let offsets = ["stops", "payload", "next", "visit", "anonymous", "notes", "class"]
        .map(|member| get_asserted_values(&format!("offset_of!(cl_route_zeta, {member})"))[0]);
    assert_eq!(offsets, [4, 32, 48, 56, 64, 80, 112]);
}

#[test]
fn len_and_optional_determine_the_parameter_types() {
    let files = InputFiles::from_overlay(ALL_CONSTRUCTS).generate();
    let source = collapse_whitespace(&files["opencl-bindings/src/ext/cl_zeta_maps.rs"]);
    for method in ["plan_route", "find_route"] {
        let (_, rest) = source.split_once(&format!("unsafe fn {method}(")).expect(method);
        let params = rest.split(" -> ").next().unwrap();
        let expected = "stops: &[StopZeta], template: Option<&str>, weights: [f32; 3]";
        assert!(params.contains(expected), "{params}");
    }
    assert!(source.contains("impl Drop for MapZeta"));
}

#[test]
fn an_overlay_that_the_registry_already_contains_changes_nothing() {
    let content = &ALL_CONSTRUCTS[ALL_CONSTRUCTS.find("<types>").unwrap()..];
    let create_merged_input =
        || InputFiles::from_registry(replace_first(SAMPLE, "</registry>", content));
    let redefined = create_merged_input().with_overlay(replace_first(
        ALL_CONSTRUCTS,
        r#"value="0x4E01""#,
        r#"value="19969""#,
    ));
    redefined.assert_diagnostics(&[]);
    assert!(redefined.generate() == create_merged_input().generate());
}

#[test]
fn a_release_can_be_its_own_overlay() {
    let Some(pinned) = InputFiles::from_release("v3.1.1") else { return };
    let redefined = pinned.clone().with_overlay(&pinned.registry);
    assert!(redefined.generate() == pinned.generate());
}

#[test]
fn a_conflicting_redefinition_reports_both_positions() {
    for (old, new, line, expected_text) in [
        ("0x4E01\" name", "0x4E09\" name", "0x4E09", "CL_DEVICE_MAP_BYTES_ZETA 0x4E01"),
        ("[9]", "[8]", "cl_payload_zeta", "char text[9]"),
        (
            "cl_uint</type> <name>size",
            "size_t</type> <name>size",
            "clPlanRouteZETA",
            "cl_uint size",
        ),
        ("1.2.3", "1.2.4", "1.2.4", "1.2.3"),
        ("CL_VERSION_1_1", "CL_VERSION_1_2", "CL_VERSION_1_2", "depends on `CL_VERSION_1_1`"),
        ("<command name=\"clRetainMapZETA\"/>", "", "cl_zeta_maps", "requires `clRetainMapZETA`"),
    ] {
        let input = InputFiles::from_overlay(ALL_CONSTRUCTS).with_overlay(replace_first(
            ALL_CONSTRUCTS,
            old,
            new,
        ));
        input.assert_diagnostics(&[("error[defined-twice]", line, expected_text)]);
        let files: Vec<_> = input.lint()[0].labels.iter().map(|label| label.file.clone()).collect();
        assert_eq!(files, ["overlay1.xml", "overlay0.xml"]);
    }
}

#[test]
fn enums_declarator_lists_bool_packing_and_vector_pointers_are_supported() {
    let input = InputFiles::from_overlay(
        r#"<registry><types>
        <type category="enum">typedef enum { CL_A_ZETA = -1, CL_B_ZETA, CL_C_ZETA = 7, CL_D_ZETA, } cl_mode_zeta;</type>
        <type category="enum">enum cl_byte_zeta : cl_uchar { CL_E_ZETA };</type>
        <type category="struct" name="cl_packet_zeta" pack="2">
          <member>bool is_set</member><member>enum cl_byte_zeta kind, kinds[3]</member>
          <member>cl_mode_zeta mode</member><member>const cl_float4* colors</member>
        </type></types>
        <extensions><extension name="cl_zeta_packets"><require>
        <type name="cl_mode_zeta"/><type name="cl_byte_zeta"/><type name="cl_packet_zeta"/>
        </require></extension></extensions></registry>"#,
    );
    input.assert_diagnostics(&[]);
    let source: String = input.generate().into_values().collect();
    for expected in [
        "pub const CL_B_ZETA: cl_mode_zeta = 0;",
        "pub const CL_D_ZETA: cl_mode_zeta = 8;",
        "pub type cl_byte_zeta = cl_uchar;",
        "#[repr(C, packed(2))]",
        "pub is_set: bool,",
        "offset_of!(cl_packet_zeta, mode) == 6",
        "size_of::<cl_packet_zeta>() == by_target(18, 14, 14)",
    ] {
        assert!(source.contains(expected), "no {expected:?}");
    }
}

#[test]
fn an_overlay_can_define_bool() {
    let input = InputFiles::from_overlay(
        r#"<registry><types><type category="define">typedef int bool;</type>
        <type category="struct" name="cl_pair_zeta"><member>bool first, second</member></type></types>
        <extensions><extension name="cl_zeta_pairs"><require><type name="cl_pair_zeta"/></require>
        </extension></extensions></registry>"#,
    );
    assert!(input.generate().values().any(|text| text.contains("size_of::<cl_pair_zeta>() == 8")));
}
