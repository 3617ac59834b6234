//! The attributes and elements of Khronos's current and proposed schemas.

use crate::support::{InputFiles, SAMPLE, edit_sample, replace_first, wrap_in_registry};

const ENUMS_GROUP: &str = include_str!("../fixtures/enums_group_attribute.xml");
const REQUIRE_GROUP: &str = include_str!("../fixtures/require_group_attribute.xml");
const FUNCTION_POINTER: &str = include_str!("../fixtures/funcpointer_proto_param.xml");

/// Returns the text of all files that the sample with `overlay` generates.
fn generate_source(overlay: &str) -> String {
    InputFiles::from_overlay(overlay).generate().into_values().collect()
}

#[test]
fn a_group_gives_its_constants_a_flags_type() {
    let integer_typedef = replace_first(REQUIRE_GROUP, "cl_bitfield", "cl_uint");
    let with_name = replace_first(ENUMS_GROUP, "<enums ", r#"<enums name="enums.probe" "#);
    let on_constant = replace_first(REQUIRE_GROUP, r#" group="cl_probe_flags_acme""#, "")
        .replace(r#"bitpos="0""#, r#"bitpos="0" group="NotAType, cl_probe_flags_acme""#);
    let expected = generate_source(&replace_first(REQUIRE_GROUP, " group=", " comment="));
    for overlay in [ENUMS_GROUP, REQUIRE_GROUP, &integer_typedef, &with_name, &on_constant] {
        InputFiles::from_overlay(overlay).assert_diagnostics(&[]);
        let source = generate_source(overlay);
        assert!(
            source.contains("pub const CL_PROBE_FAST_ACME: cl_probe_flags_acme ="),
            "{overlay}"
        );
        assert_eq!(get_safe_type_file(overlay), get_safe_type_file(REQUIRE_GROUP), "{overlay}");
    }
    assert_eq!(generate_source(REQUIRE_GROUP), expected);
    assert!(get_safe_type_file(REQUIRE_GROUP).contains("flags"));
}

/// Returns the path of the first file of the safe crate that names `ProbeFlagsAcme` outside `ext`.
fn get_safe_type_file(overlay: &str) -> String {
    let mut files = InputFiles::from_overlay(overlay).generate().into_iter();
    files.find(|(path, text)| !path.contains("/ext/") && text.contains("ProbeFlagsAcme")).unwrap().0
}

#[test]
fn a_function_pointer_with_proto_and_param_equals_its_typedef() {
    let (start, end) =
        (FUNCTION_POINTER.find("<type ").unwrap(), FUNCTION_POINTER.find("</types>"));
    let typedef = FUNCTION_POINTER.replace(
        &FUNCTION_POINTER[start..end.unwrap()],
        "<type>typedef void (CL_CALLBACK* <name>cl_probe_callback_acme</name>)(void* user_data);</type>",
    );
    let name_in_proto = replace_first(FUNCTION_POINTER, r#" name="cl_probe_callback_acme">"#, ">")
        .replacen("</proto>", " <name>cl_probe_callback_acme</name></proto>", 1);
    let expected = generate_source(&typedef);
    assert!(expected.contains("pub type cl_probe_callback_acme"));
    assert!(generate_source(FUNCTION_POINTER) == expected);
    assert!(generate_source(&name_in_proto) == expected);
}

#[test]
fn a_registry_that_names_a_core_callback_keeps_its_safe_crate() {
    let registry = edit_sample(&[(
        "void (CL_CALLBACK* <name>pfn_notify</name>)(cl_program program, void* user_data)",
        "<type>cl_build_callback</type> <name>pfn_notify</name>",
    )]);
    let definition = r#"<type category="funcpointer" name="cl_build_callback"><proto>void</proto>
        <param>cl_program program</param><param>void* user_data</param></type></types>"#;
    let registry = replace_first(&registry, "</types>", definition);
    let generate_safe_crate = |registry: &str| {
        let mut files = InputFiles::from_registry(registry).generate();
        files.retain(|path, _| !path.contains("-sys"));
        files
    };
    assert!(generate_safe_crate(&registry) == generate_safe_crate(SAMPLE));
}

#[test]
fn a_literal_suffix_is_the_type_of_a_constant_that_has_no_other() {
    let source = generate_source(&wrap_in_registry(
        r#"<enums><enum name="CL_WIDE_ACME" value="1" type="ull"/>
        <enum name="CL_UNSIGNED_ACME" value="1" type="u"/></enums>
        <enums name="cl_bool"><enum name="CL_TYPED_ACME" value="1" type="ull"/></enums>"#,
    ));
    for expected in ["CL_WIDE_ACME: u64 =", "c_uint = 1;", "CL_TYPED_ACME: cl_bool ="] {
        assert!(source.contains(expected), "no `{expected}`");
    }
}

#[test]
fn every_attribute_of_the_schema_is_known_and_an_alias_can_name_a_defined_command() {
    let overlay = wrap_in_registry(
        r#"<types><type category="struct" name="cl_pair_acme" structextends="a" allowduplicate="true"
            objtypeenum="b"><member noautovalidity="true" deprecated="ignored">cl_uint first</member>
        </type></types>
        <commands><command tasks="a" queues="b" renderpass="c" videocoding="d" cmdbufferlevel="e">
            <proto>cl_int <name>clFinishACME</name></proto>
            <param objecttype="a" validstructs="b">cl_command_queue command_queue</param>
            <alias name="clFinish"/>
        </command></commands>
        <extensions><extension name="cl_acme_pair" revision="1.0.0" supported="opencl"><require>
            <type name="cl_pair_acme"/><command name="clFinishACME"/>
            <enum name="CL_SUCCESS" extnumber="1" dir="-"/>
        </require></extension></extensions>"#,
    );
    InputFiles::from_overlay(overlay).assert_diagnostics(&[]);
}

#[test]
fn an_unknown_attribute_is_one_warning_with_a_count() {
    let registry = edit_sample(&[("<enum ", r#"<enum colour="red" "#)]);
    let output = InputFiles::from_registry(registry).run("generate");
    let count = format!("({} occurrences in this file)", SAMPLE.matches("<enum ").count());
    output.assert_exit_code(0).assert_stderr_contains(&count);
    assert_eq!(output.stderr.matches("warning[").count(), 1);
}
