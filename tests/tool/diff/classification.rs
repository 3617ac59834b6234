//! How `diff` classifies edits of the sample, and its output formats.

use serde_json::{Value, json};

use crate::support::{ProcessOutput, Response, Sandbox, edit_sample};

type Edit<'a> = (&'a str, &'a str);

const FP16: &str = r#"name="cl_khr_fp16" revision="1.0.0""#;
const FP16_EXPERIMENTAL: Edit =
    (FP16, r#"name="cl_khr_fp16" revision="1.0.0" experimental="true""#);
const FP16_NEEDS_ICD: Edit = (FP16, r#"name="cl_khr_fp16" revision="1.0.0" depends="cl_khr_icd""#);
const FP16_RENUMBERED: Edit = ("0x1033", "0x1034");
const CUSTOM_IN_1_0: Edit = (
    r#"<enum name="CL_DEVICE_TYPE_ALL"/>"#,
    r#"<enum name="CL_DEVICE_TYPE_ALL"/><enum name="CL_DEVICE_TYPE_CUSTOM"/>"#,
);

/// Returns a replacement for `</registry>` that defines `clPoke` with the C parameters `params`.
fn define_poke(params: &str) -> String {
    let params: String =
        params.split(", ").map(|param| format!("<param>{param}</param>")).collect();
    let proto = "<proto><type>cl_int</type> <name>clPoke</name></proto>";
    format!("<commands><command>{proto}{params}</command></commands></registry>")
}

fn run_diff(old: &[Edit], new: &[Edit], flags: &str) -> ProcessOutput {
    let sandbox = Sandbox::new();
    sandbox.write("old.xml", edit_sample(old));
    sandbox.write("new.xml", edit_sample(new));
    sandbox.run(&format!("diff old.xml new.xml {flags}"))
}

/// Asserts that the report has `line` and the semver `step`, and that `--deny-breaking` fails only
/// for a major step.
#[track_caller]
fn assert_change(old: &[Edit], new: &[Edit], line: &str, step: &str) {
    let output = run_diff(old, new, "--deny-breaking");
    output
        .assert_exit_code((step == "major").into())
        .assert_stdout_contains(line)
        .assert_stdout_contains(&format!("Semver step: {step}."));
}

#[test]
fn an_addition_is_minor_and_a_removal_major() {
    let added = [("</registry>", &*define_poke("cl_uint count"))];
    assert_change(&[], &added, "Added:\n  command clPoke: added", "minor");
    assert_change(&added, &[], "Breaking:\n  command clPoke: removed", "major");
    assert_change(
        &[],
        &[("cl_khr_fp16", "cl_khr_half")],
        "extension cl_khr_fp16: removed",
        "major",
    );
    let version = ("<extensions>", r#"<feature name="CL_VERSION_2_1" number="2.1"/><extensions>"#);
    assert_change(&[], &[version], "version CL_VERSION_2_1: added", "minor");
}

#[test]
fn a_constant_value_or_type_is_breaking_but_an_alias_or_notation_is_not() {
    let line = "constant CL_DEVICE_HALF_FP_CONFIG (cl_khr_fp16): value 0x1033 -> 0x1034";
    assert_change(&[], &[FP16_RENUMBERED], line, "major");
    let hint = r#""cl_device_info"><enum name="CL_DEVICE_HALF_FP_CONFIG"/>"#;
    let retyped = (hint, &*hint.replace("cl_device_info", "cl_mem_info"));
    assert_change(&[], &[retyped], "type cl_device_info -> cl_mem_info", "patch");
    let widened = (hint, &*hint.replace("cl_device_info", "cl_mem_flags"));
    assert_change(&[], &[widened], "type cl_device_info -> cl_mem_flags", "major");
    assert_change(
        &[],
        &[("0x1033", "4147"), (r#"bitpos="5""#, r#"value="32""#)],
        "No changes",
        "none",
    );
}

#[test]
fn a_parameter_type_or_position_is_breaking_but_its_name_is_not() {
    let old = define_poke("cl_uint a, cl_uint b");
    let cases = [
        ("cl_uint a, cl_uint c", "parameter cl_uint b -> cl_uint c", "patch"),
        ("cl_uint a, cl_ulong b", "parameter cl_uint b -> cl_ulong b", "major"),
        ("cl_uint b, cl_uint a", "order a, b -> b, a", "major"),
        ("cl_uint a, size_t n, cl_uint b", "parameter added: size_t n", "major"),
        ("cl_uint b", "parameter removed: cl_uint a", "major"),
    ];
    for (new, line, step) in cases {
        assert_change(&[("</registry>", &old)], &[("</registry>", &define_poke(new))], line, step);
    }
    let result = old.replace("cl_int", "void");
    assert_change(
        &[("</registry>", &old)],
        &[("</registry>", &result)],
        "result cl_int -> void",
        "major",
    );
    assert_change(&[], &[("const char* errinfo", "const char* text")], "const char* text", "patch");
}

#[test]
fn a_wrapper_that_becomes_unsafe_or_changes_signature_is_breaking() {
    let renamed = ("<name>content_size_buffer</name>", "<name>sizes</name>");
    assert_change(
        &[],
        &[("<name>func_name</name>", "<name>name</name>")],
        "safe -> unreviewed",
        "major",
    );
    assert_change(&[], &[renamed], "-> unreviewed", "major");
}

#[test]
fn any_change_to_a_member_or_typedef_is_breaking() {
    let renamed = ("<name>pci_bus</name>", "<name>bus</name>");
    assert_change(&[], &[renamed], "member cl_uint pci_bus -> cl_uint bus", "major");
    let last = "<name>pci_function</name></member>";
    let extended = format!("{last}<member><type>cl_uint</type> <name>slot</name></member>");
    assert_change(&[], &[(last, &extended)], "member added: cl_uint slot", "major");
    assert_change(&[], &[(last, &extended)], "layout 16 bytes aligned to 4 -> 20 bytes", "major");
    let widened = ("cl_uint</type> <name>cl_mem_info", "cl_ulong</type> <name>cl_mem_info");
    assert_change(&[], &[widened], "definition cl_uint -> cl_ulong", "major");
}

#[test]
fn only_a_semantic_change_to_a_macro_is_breaking() {
    let define = |text: &str| {
        format!(
            r#"<types><type category="define">#define <name>CL_LOW</name>{text}</type></types></registry>"#
        )
    };
    let [old, reformatted, renamed, other] =
        ["(x) (x + 255)", "(x) ((x) + 0xFF)", "(y) (y + 255)", "(x) (x - 255)"].map(define);
    assert_change(&[("</registry>", &old)], &[("</registry>", &reformatted)], "No changes", "none");
    assert_change(&[("</registry>", &old)], &[("</registry>", &renamed)], "CL_LOW(y: ", "patch");
    assert_change(
        &[("</registry>", &old)],
        &[("</registry>", &other)],
        "macro CL_LOW: definition",
        "major",
    );
}

#[test]
fn a_move_is_breaking_if_a_feature_no_longer_enables_the_item() {
    assert_change(&[], &[CUSTOM_IN_1_0], "origin CL_VERSION_1_2 -> CL_VERSION_1_0", "minor");
    assert_change(&[CUSTOM_IN_1_0], &[], "-> CL_VERSION_1_2\n", "major");
    let [key, other] = ["CL_DEVICE_HALF_FP_CONFIG", "CL_DEVICE_PCI_BUS_INFO_KHR"]
        .map(|name| format!(r#"<enum name="{name}"/>"#));
    let moved = [(&*key, ""), (&*other, &*format!("{other}{key}"))];
    assert_change(&[], &moved, "origin cl_khr_fp16 -> cl_khr_pci_bus_info", "major");

    // Types are not feature-gated.
    let ty = r#"<type name="cl_buffer_region"/>"#;
    let later = r#"<type name="cl_queue_properties"/>"#;
    assert_change(&[], &[(ty, ""), (later, &format!("{later}{ty}"))], "-> CL_VERSION_2_0", "patch");
}

#[test]
fn extension_dependencies_are_breaking_but_the_revision_is_not() {
    assert_change(&[], &[FP16_NEEDS_ICD], "cl_khr_fp16: dependency added: cl_khr_icd", "major");
    assert_change(&[FP16_NEEDS_ICD], &[], "cl_khr_fp16: dependency removed: cl_khr_icd", "major");
    assert_change(
        &[],
        &[(FP16, &format!(r#"{FP16} depends="CL_VERSION_1_0""#))],
        "No changes",
        "none",
    );
    assert_change(
        &[],
        &[(FP16, &FP16.replace("1.0.0", "1.1.0"))],
        "revision 1.0.0 -> 1.1.0",
        "patch",
    );
}

#[test]
fn a_deprecation_is_minor() {
    let flush = "<command><proto><type>cl_int</type> <name>clFlush";
    let suffix = r#"<command suffix="CL_API_SUFFIX__VERSION_1_2_DEPRECATED">"#;
    let deprecated = flush.replace("<command>", suffix);
    assert_change(&[], &[(flush, &deprecated)], "deprecation added: since OpenCL 2.0", "minor");
}

#[test]
fn experimental_extensions_are_reported_separately() {
    let line = "Experimental, breaking:\n  constant CL_DEVICE_HALF_FP_CONFIG";
    assert_change(&[FP16_EXPERIMENTAL], &[FP16_EXPERIMENTAL, FP16_RENUMBERED], line, "patch");
    assert_change(&[FP16_EXPERIMENTAL], &[FP16_RENUMBERED], "experimental -> stable", "minor");
    assert_change(&[], &[FP16_EXPERIMENTAL], "stable -> experimental", "major");
}

#[test]
fn a_breaking_change_exits_with_1_only_when_denied() {
    run_diff(&[], &[FP16_RENUMBERED], "").assert_exit_code(0);
    run_diff(&[], &[FP16_RENUMBERED], "--deny-breaking")
        .assert_exit_code(1)
        .assert_stderr_contains("breaking changes");
}

#[test]
fn json_has_every_field() {
    let output = run_diff(&[], &[FP16_RENUMBERED], "--format json");
    let change = json!({
        "kind": "constant", "name": "CL_DEVICE_HALF_FP_CONFIG", "owners": ["cl_khr_fp16"],
        "aspect": "value", "old": "0x1033", "new": "0x1034", "breaking": true, "experimental": false,
    });
    let expected = json!({"old": "old.xml", "new": "new.xml", "step": "major", "changes": [change], "rust_changes": []});
    assert_eq!(
        serde_json::from_str::<Value>(&output.assert_exit_code(0).stdout).unwrap(),
        expected
    );
}

#[test]
fn markdown_is_a_section_of_a_changelog() {
    let expected = "## OpenCL registry `old.xml` to `new.xml`\n\n### Breaking\n\n\
        - constant `CL_DEVICE_HALF_FP_CONFIG` (`cl_khr_fp16`): value `0x1033` -> `0x1034`\n\n\
        Changes: 1 breaking, 0 compatible, 0 experimental. Semver step: major.\n";
    assert_eq!(
        run_diff(&[], &[FP16_RENUMBERED], "--format markdown").assert_exit_code(0).stdout,
        expected
    );
}

#[cfg(unix)]
#[test]
fn file_names_are_escaped() {
    let (sandbox, name) = (Sandbox::new(), "``<b>\"\n# [x](y)`.xml");
    sandbox.write(name, edit_sample(&[]));
    let report = |format: &str| {
        let output = ProcessOutput::capture(
            sandbox.create_tool_command(&format!("diff --format {format} sample")).arg(name),
        );
        output.assert_exit_code(0).stdout.clone()
    };
    assert!(report("markdown").contains(" to ``` ``<b>\" # [x](y)`.xml ```\n"));
    assert_eq!(serde_json::from_str::<Value>(&report("json")).unwrap()["new"], name);
}

#[test]
fn a_branch_is_read_but_not_cached() {
    let sandbox = Sandbox::new();
    let response = Response::ok(edit_sample(&[FP16_RENUMBERED]));
    sandbox.server.serve("/khronos/main/xml/cl.xml", response);
    sandbox
        .run("diff sample main")
        .assert_exit_code(0)
        .assert_stdout_contains("sample to main")
        .assert_stdout_contains("0x1034");
    assert!(!sandbox.exists("cache"));
}

#[test]
fn errors_of_both_inputs_are_reported_together() {
    let sandbox = Sandbox::new();
    sandbox.write("broken.xml", "<registry>\n<types></registry>");
    let output = sandbox.run("diff absent.xml broken.xml --format json");
    output
        .assert_exit_code(2)
        .assert_stderr_contains("cannot read `absent.xml`")
        .assert_stderr_contains("broken.xml:2:");
    assert_eq!(output.stdout, "");
}
