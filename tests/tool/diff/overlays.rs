//! `diff` with overlays as operands.

use crate::support::{OVERLAY, SAMPLE, Sandbox};

const VALUE_CHANGE: &str = "CL_DEVICE_TILE_COUNT_ACME (cl_acme_tiles): value 0x4F00 -> 0x4F01";

fn create_sandbox() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("old.xml", OVERLAY);
    sandbox.write("new.xml", OVERLAY.replace("value=\"0x4F00\"", "value=\"0x4F01\""));
    sandbox
}

#[test]
fn the_base_comes_from_a_flag_or_the_configuration() {
    let sandbox = create_sandbox();
    let output = sandbox.run("diff old.xml new.xml --offline");
    output.assert_exit_code(2).assert_stderr_contains("cannot get release");
    assert_eq!(output.stderr.matches("error[").count(), 1, "{}", output.stderr);

    sandbox.write("cl.xml", SAMPLE);
    // The configuration's overlays are not read: they would redefine the operands.
    sandbox.write("opencl-bindgen.toml", "release = 'sample'\noverlays = ['new.xml']");
    for flags in ["", "--release sample --no-config", "--registry cl.xml --no-config"] {
        (sandbox.run(&format!("diff old.xml new.xml --deny-breaking {flags}")))
            .assert_exit_code(1)
            .assert_stdout_contains(VALUE_CHANGE);
    }
}

#[test]
fn a_registry_operand_is_the_base_of_an_overlay_operand() {
    let sandbox = create_sandbox();
    (sandbox.run("diff sample new.xml").assert_exit_code(0))
        .assert_stdout_contains("extension cl_acme_tiles: added")
        .assert_stdout_contains("Semver step: minor.");
}

#[test]
fn each_overlay_is_read_with_its_annotations() {
    let sandbox = create_sandbox();
    sandbox.write("new.xml", OVERLAY);
    for (path, ty) in [("old.toml", "cl_uint"), ("new.toml", "cl_ulong")] {
        let keys = format!("command = 'clGetDeviceInfo'\ntype = '{ty}'");
        sandbox.write(path, format!("[query.CL_DEVICE_TILE_COUNT_ACME]\n{keys}"));
    }
    (sandbox.run("diff old.xml new.xml --release sample").assert_exit_code(0))
        .assert_stdout_contains("query cl_uint -> cl_ulong");
}

#[test]
fn the_overlay_flag_applies_to_both_sides() {
    let sandbox = create_sandbox();
    let dependent = |revision| {
        format!(
            "<registry><extensions><extension name='cl_acme_more' revision='{revision}' \
             depends='cl_acme_tiles'/></extensions></registry>"
        )
    };
    sandbox.write("a.xml", dependent("1.0.0"));
    sandbox.write("b.xml", dependent("1.1.0"));
    sandbox.run("diff a.xml b.xml --release sample").assert_exit_code(2);
    (sandbox.run("diff a.xml b.xml --release sample --overlay old.xml").assert_exit_code(0))
        .assert_stdout_contains("Changes: 0 breaking, 1 compatible");
}

#[cfg(unix)]
#[test]
fn an_overlay_can_be_a_pipe() {
    (create_sandbox().run_shell(r#"cat old.xml | "$0" diff /dev/stdin new.xml --release sample"#))
        .assert_exit_code(0)
        .assert_stdout_contains(VALUE_CHANGE);
}

#[test]
fn a_base_flag_without_an_overlay_is_an_error() {
    let output = Sandbox::new().run("diff sample sample --release sample");
    output.assert_exit_code(2).assert_stderr_contains("error[conflict]");
}
