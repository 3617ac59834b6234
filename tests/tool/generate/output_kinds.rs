//! Stub drivers and C headers as outputs of a configuration.

use crate::support::{OVERLAY, Sandbox};

const CONFIG: &str = "
release = 'sample'
overlays = ['acme.xml']

[[output]]
layer = 'sys'

[[output]]
kind = 'stub-driver'
name = 'acme-stub'
out = 'generated/driver'
api = '1.2'

[[output]]
kind = 'header'
";

fn create_project(config: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("opencl-bindgen.toml", config);
    sandbox.write("acme.xml", OVERLAY);
    sandbox
}

#[test]
fn configured_outputs_equal_those_of_the_subcommands() {
    let sandbox = create_project(CONFIG);
    (sandbox.run("generate").assert_exit_code(0))
        .assert_stdout_contains("generated/driver/src: ")
        .assert_stdout_contains("generated/driver/Cargo.toml: created")
        .assert_stdout_contains("include: 1 file, 1 changed\n");

    sandbox.run("stub-driver --name acme-stub --api 1.2 --out expected").assert_exit_code(0);
    assert!(sandbox.read_files("generated/driver") == sandbox.read_files("expected"));

    let header = sandbox.read("include/cl_acme_tiles.h");
    let (banner, text) = header.split_once('\n').unwrap();
    assert!(banner.starts_with("/* @generated") && banner.ends_with(" */"), "{banner}");
    assert_eq!(text, sandbox.run("header cl_acme_tiles").assert_exit_code(0).stdout);
}

#[test]
fn check_covers_every_kind() {
    let sandbox = create_project(CONFIG);
    sandbox.run("generate").assert_exit_code(0);
    sandbox.write("generated/driver/src/vendor.rs", "// Edited.");
    sandbox.run("generate --check").assert_exit_code(0);

    std::fs::remove_file(sandbox.get_path("generated/driver/Cargo.toml")).unwrap();
    sandbox.write("acme.xml", OVERLAY.replace("value=\"0x4F00\"", "value=\"0x4F01\""));
    let before = sandbox.read_files("");
    (sandbox.run("generate --check").assert_exit_code(1))
        .assert_stdout_contains("stale: generated/opencl-bindings-sys/")
        .assert_stdout_contains("stale: generated/driver/src/sys.rs")
        .assert_stdout_contains("missing: generated/driver/Cargo.toml")
        .assert_stdout_contains("stale: include/cl_acme_tiles.h");
    let check_driver = "stub-driver --name acme-stub --api 1.2 --out generated/driver --check";
    sandbox.run(check_driver).assert_exit_code(1);
    assert!(sandbox.read_files("") == before);

    sandbox.run("generate").assert_exit_code(0);
    sandbox.run(check_driver).assert_exit_code(0);
    assert_eq!(sandbox.read("generated/driver/src/vendor.rs"), "// Edited.");
}

#[test]
fn only_obsolete_generated_headers_are_removed() {
    // The headers share their directory with the crates and with a handwritten header.
    let config = format!("{CONFIG}out = 'generated'\nextensions = ['cl_acme_*', 'cl_khr_icd']");
    let sandbox = create_project(&config);
    sandbox.write("generated/handwritten.h", "/* Handwritten. */");
    sandbox.run("generate").assert_exit_code(0).assert_stdout_contains("generated: 2 files");
    let mut expected = sandbox.read_files("generated");
    assert!(expected.remove("cl_khr_icd.h").is_some());

    sandbox.write("opencl-bindgen.toml", config.replace(", 'cl_khr_icd'", ""));
    let output = sandbox.run("generate --check");
    assert_eq!(output.assert_exit_code(1).stdout, "obsolete: generated/cl_khr_icd.h\n");
    sandbox.run("generate").assert_exit_code(0);
    assert!(sandbox.read_files("generated") == expected);
}

#[test]
fn an_unmanaged_header_fails_every_output() {
    let sandbox = create_project(CONFIG);
    sandbox.write("include/cl_acme_tiles.h", "/* Handwritten. */");
    let before = sandbox.read_files("");
    sandbox.run("generate").assert_exit_code(2).assert_stderr_contains("error[foreign-file]");
    assert!(sandbox.read_files("") == before);
}

#[test]
fn invalid_outputs_are_errors() {
    for (outputs, expected_error) in [
        (
            "kind = 'driver'\nname = 'a'",
            "expected `bindings`, `stub-driver`, `loader-layer` or `header`",
        ),
        ("kind = 'header'\nname = 'a'", "the valid keys are: kind, extensions, out\n"),
        ("kind = 'header'", "selects no extension"),
        ("kind = 'header'\nextensions = 'cl_khr_icb'", "cl_khr_icd"),
        ("kind = 'loader-layer'\ntrace = 'yes'", "expected `true` or `false`"),
        ("kind = 'stub-driver'\nlayer = 'sys'", "unknown key `layer`"),
        ("kind = 'stub-driver'\nonly = 'clFinish'", "does not support `only`"),
        ("kind = 'header'\n[[output]]\nkind = 'header'", "two outputs write to `include/*.h`"),
        ("[[output]]\nkind = 'stub-driver'\nout = 'generated/opencl-bindings-sys'", "two outputs"),
        ("name = 'src'\n[[output]]\nkind = 'stub-driver'\nout = 'generated'", "two outputs"),
    ] {
        let sandbox = create_project(&format!("release = 'sample'\n[[output]]\n{outputs}"));
        let output = sandbox.run("generate");
        output.assert_exit_code(2).assert_stderr_contains(expected_error);
        assert_eq!(output.stderr.matches("error[").count(), 1, "{}", output.stderr);
    }
}
