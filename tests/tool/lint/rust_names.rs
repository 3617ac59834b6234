//! The diagnostics of the binding plan, which `lint` shares with `generate`.

use crate::support::{InputFiles, Sandbox, edit_sample};

#[test]
fn a_rust_name_collision_is_the_same_error_as_in_generate() {
    let input = InputFiles::from_overlay(include_str!("../fixtures/rust_name_collision.xml"));
    let output = input.run("lint");
    output.assert_exit_code(1).assert_stderr_contains("error[name-clash]");
    assert_eq!(output.stderr, input.run("generate").assert_exit_code(2).stderr);
}

#[test]
fn two_commands_that_prefer_one_method_name_are_a_warning() {
    let input = InputFiles::from_overlay(include_str!("../fixtures/method_name_moves_new.xml"));
    input.assert_diagnostics(&[("warning[name-clash]", "SyncACME", "`AcmeSync::sync`")]);
    input.with_annotations("command.clSyncACME.rename = 'sync_now'").assert_diagnostics(&[]);
}

#[test]
fn the_safe_crate_is_checked_unless_every_output_is_sys() {
    let sandbox = Sandbox::new();
    sandbox.write("cl.xml", edit_sample(&[("clCreateBuffer", "clCreateStorage")]));
    sandbox.write("opencl-bindgen.toml", "registry = 'cl.xml'");
    sandbox.run("lint").assert_exit_code(1).assert_stderr_contains("error[missing-for-safe]");
    sandbox.write("opencl-bindgen.toml", "registry = 'cl.xml'\n[[output]]\nlayer = 'sys'");
    sandbox.run("lint").assert_exit_code(0);
}

#[test]
fn the_stub_driver_has_the_same_collision_check() {
    let input = InputFiles::from_overlay(include_str!("../fixtures/rust_name_collision.xml"));
    let output = input.run("stub-driver --out stub");
    output.assert_exit_code(2).assert_stderr_contains("error[name-clash]");
}

#[test]
fn two_types_that_prefer_one_name_are_a_warning() {
    let input = InputFiles::from_overlay(
        r#"<registry><types><type>typedef cl_uint <name>cl_tile_2d_acme</name>;</type>
        <type>typedef cl_uint <name>cl_tile2d_acme</name>;</type></types>
        <extensions><extension name="cl_acme_tiles" revision="1.0.0" supported="opencl"><require>
        <type name="cl_tile_2d_acme"/><type name="cl_tile2d_acme"/>
        </require></extension></extensions></registry>"#,
    );
    input.assert_diagnostics(&[("warning[name-clash]", "cl_tile2d_acme", "is `ClTile2dAcme`")]);
    input.with_annotations("type.cl_tile2d_acme.rename = 'PlaneAcme'").assert_diagnostics(&[]);
}
