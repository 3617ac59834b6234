//! Errors that affect only extensions that no output selects.

use crate::support::{InputFiles, SAMPLE, Sandbox, edit_sample, replace_first, wrap_in_registry};

const UNDEFINED_TYPE: &str = include_str!("../fixtures/error_in_unselected_extension.xml");

/// An overlay whose extension `cl_acme_probe` has `attributes` and `items`. `cl_acme_user` depends on it.
fn create_overlay(definitions: &str, attributes: &str, items: &str) -> String {
    wrap_in_registry(&format!(
        r#"{definitions}<extensions>
        <extension name="cl_acme_probe" {attributes}><require>{items}</require></extension>
        <extension name="cl_acme_user" depends="cl_acme_probe"/></extensions>"#
    ))
}

#[test]
fn an_error_is_a_warning_until_an_output_selects_the_extension() {
    let input = InputFiles::from_overlay(UNDEFINED_TYPE);
    (input.run("generate --extensions none").assert_exit_code(0))
        .assert_stderr_contains("warning[undefined-name]")
        .assert_stderr_contains("affects only `cl_acme_probe`");
    for arguments in
        ["generate", "generate --extensions cl_acme_*", "generate --layer sys --only cl*"]
    {
        input.run(arguments).assert_exit_code(2).assert_stderr_contains("error[undefined-name]");
    }
    input.assert_diagnostics(&[("error[undefined-name]", "cl_undefined_type_acme", "undefined")]);
}

#[test]
fn every_command_that_selects_extensions_confines_an_error() {
    let input = InputFiles::from_overlay(UNDEFINED_TYPE);
    for command in [
        "stub-driver --extensions",
        "loader-layer --extensions",
        "generate --profile opencl-sys --extensions",
        "header",
    ] {
        (input.run(&format!("{command} cl_khr_icd")).assert_exit_code(0))
            .assert_stderr_contains("affects only `cl_acme_probe`");
        (input.run(&format!("{command} cl_acme_probe")).assert_exit_code(2))
            .assert_stderr_contains("error[undefined-name]");
    }
}

#[test]
fn an_error_in_the_overlay_of_a_profile_is_not_confined() {
    let sandbox = Sandbox::new();
    sandbox.write("acme.xml", UNDEFINED_TYPE);
    sandbox.write("profile.toml", "overlays = ['acme.xml']");
    (sandbox.run("generate --release sample --profile profile.toml --extensions cl_khr_icd"))
        .assert_exit_code(2)
        .assert_stderr_contains("error[undefined-name]");
}

#[test]
fn update_confines_an_error_in_either_release() {
    let extension = r#"<extension name="cl_acme_probe"><require><type name="cl_missing"/></require>
        </extension></extensions>"#;
    let sandbox = Sandbox::new();
    sandbox.write("valid.xml", SAMPLE);
    sandbox.write("invalid.xml", edit_sample(&[("</extensions>", extension)]));
    let write_config = |extensions: &str| {
        let output = format!("[[output]]\nextensions = '{extensions}'");
        sandbox.write("opencl-bindgen.toml", format!("registry = 'valid.xml'\n{output}"));
    };
    write_config("all");
    (sandbox.run("update invalid.xml --offline").assert_exit_code(2))
        .assert_stderr_contains("error[undefined-name]");
    write_config("cl_khr_*");
    (sandbox.run("update invalid.xml --offline").assert_exit_code(0))
        .assert_stderr_contains("affects only `cl_acme_probe`")
        .assert_stdout_contains(": none (0 breaking");
    (sandbox.run("update valid.xml --offline").assert_exit_code(0))
        .assert_stdout_contains(": none (0 breaking");
}

#[test]
fn the_errors_of_every_stage_are_confined_and_leave_the_output_unchanged() {
    let command = |param: &str| {
        format!(
            "<commands><command><proto>cl_int <name>clProbeACME</name></proto><param>{param}</param></command></commands>"
        )
    };
    let require_command = r#"<command name="clProbeACME"/>"#;
    let invalid_typedef =
        "<types><type>typedef cl_missing <name>cl_probe_acme</name>;</type></types>";
    let generate = |overlay: &str, arguments: &str| {
        let sandbox = Sandbox::new();
        let output = InputFiles::from_overlay(overlay).run_in(&sandbox, arguments);
        (output, sandbox.read_files("generated/opencl-bindings-sys/src"))
    };
    let (_, expected) = generate(&create_overlay("", "", ""), "generate --extensions none");
    assert!(!expected.is_empty());
    for overlay in [
        create_overlay("", r#"revision="one""#, ""),
        create_overlay("", r#"depends="(""#, ""),
        create_overlay("", r#"depends="cl_missing""#, ""),
        create_overlay("", "", r#"<enum name="CL_PROBE_ACME" offset="1"/>"#),
        create_overlay("", "", r#"<enum name="CL_PROBE_ACME" bitpos="40" type="cl_uint"/>"#),
        create_overlay(&command("cl_uint ("), "", require_command),
        create_overlay(&(command("cl_probe_acme probe") + invalid_typedef), "", require_command),
    ] {
        let (output, files) = generate(&overlay, "generate --extensions none");
        output.assert_exit_code(0).assert_stderr_contains("affects only `cl_acme_probe`");
        assert!(files == expected, "{overlay}");
        generate(&overlay, "generate --extensions cl_acme_user").0.assert_exit_code(2);
    }
}

#[test]
fn an_error_that_affects_a_version_or_no_extension_is_not_confined() {
    let in_version = r#"<feature api="opencl" name="CL_VERSION_1_0" number="1.0">
        <require><type name="cl_missing"/></require></feature><extensions>"#;
    let unprovided =
        "<types><type>typedef cl_missing <name>cl_probe_acme</name>;</type></types><extensions>";
    let redefinition = r#"<enums><enum name="CL_SUCCESS" value="1"/></enums><extensions>"#;
    for text in [in_version, unprovided, redefinition] {
        let input = InputFiles::from_overlay(replace_first(UNDEFINED_TYPE, "<extensions>", text));
        input.run("generate --extensions none").assert_exit_code(2);
    }
}
