//! `stub-driver`: through the system's ICD loader, by path, and linked into a test.

use std::env::consts::{DLL_PREFIX, DLL_SUFFIX};
use std::path::Path;
use std::process::Command;

use crate::support::{ProcessOutput, Sandbox, skip_test};

/// Generates the driver `name` in the directory `name`.
fn generate_driver(sandbox: &Sandbox, name: &str, flags: &str) -> ProcessOutput {
    sandbox.run(&format!("stub-driver --offline --out {name} --name {name} {flags}"))
}

/// Builds a driver and makes it the only one in `vendors/`. Returns the library's path.
fn install_driver(sandbox: &Sandbox, name: &str) -> String {
    sandbox.run_cargo(name, "build").assert_exit_code(0);
    let library = format!("target/debug/{DLL_PREFIX}{name}{DLL_SUFFIX}");
    let library = Path::new(env!("CARGO_TARGET_TMPDIR")).join(library).display().to_string();
    sandbox.write("vendors/stub.icd", &library);
    library
}

fn assert_no_warnings(sandbox: &Sandbox, name: &str) {
    let lints = "-D warnings -D missing_docs -D clippy::undocumented_unsafe_blocks";
    sandbox.run_cargo(name, &format!("clippy -- {lints}")).assert_exit_code(0);
    sandbox.run_cargo(name, "rustdoc -- -D warnings").assert_exit_code(0);
}

fn is_installed(program: &str) -> bool {
    let output = Command::new(program).arg("--version").output();
    output.map_err(|_| skip_test(&format!("{program} is not installed"))).is_ok()
}

/// Runs `clinfo` on the installed driver, and collapses the spaces in its output.
fn run_clinfo(sandbox: &Sandbox) -> ProcessOutput {
    sandbox.run_shell("OCL_ICD_VENDORS=vendors clinfo --raw > info && tr -s ' ' < info")
}

#[test]
fn a_vendor_override_is_called_and_survives_regeneration() {
    if !is_installed("clinfo") || !is_installed("cc") {
        return;
    }
    let sandbox = Sandbox::new();
    sandbox.write("acme.xml", include_str!("fixtures/acme.xml"));
    sandbox.write("acme.toml", include_str!("fixtures/acme.toml"));
    sandbox.write("client.c", include_str!("fixtures/client.c"));
    let flags = "--release sample --overlay acme.xml --extensions cl_acme_*";
    generate_driver(&sandbox, "acme", flags)
        .assert_exit_code(0)
        .assert_stdout_contains("vendor.rs: created");
    assert_no_warnings(&sandbox, "acme");

    let manifest = sandbox.read("acme/Cargo.toml") + "# Edited.\n";
    sandbox.write("acme/Cargo.toml", &manifest);
    sandbox.write("acme/src/vendor.rs", include_str!("fixtures/vendor.rs"));
    generate_driver(&sandbox, "acme", &format!("{flags} --api 1.2")).assert_exit_code(0);
    assert_eq!(sandbox.read("acme/Cargo.toml"), manifest);

    let library = install_driver(&sandbox, "acme");
    run_clinfo(&sandbox)
        .assert_exit_code(0)
        .assert_stdout_contains("CL_PLATFORM_NAME Stub platform\n")
        .assert_stdout_contains("CL_DEVICE_NAME Stub device\n")
        .assert_stdout_contains("CL_DEVICE_VERSION OpenCL 1.2 stub\n")
        .assert_stdout_contains("CL_DEVICE_EXTENSIONS cl_khr_icd cl_acme_tiles\n");
    sandbox.run_shell("cc client.c -o client -ldl").assert_exit_code(0);
    for library in ["libOpenCL.so.1", &library] {
        sandbox
            .run_shell(&format!("OCL_ICD_VENDORS=vendors ./client '{library}'"))
            .assert_exit_code(0)
            .assert_stdout_contains(
                "tiles 4\noverridden 0 42\ndefault 0 0\npanicked -5\nby address 0\n",
            )
            .assert_stdout_contains("unselected 1 -59 -59\n");
    }
}

#[test]
fn the_full_driver_works_with_clinfo_and_when_linked() {
    let sandbox = Sandbox::new();
    if !sandbox.cache_releases(&["v3.1.1"]) || !is_installed("clinfo") {
        return;
    }
    generate_driver(&sandbox, "full", "--overlay builtin:amd --overlay builtin:nvidia")
        .assert_exit_code(0);
    assert_no_warnings(&sandbox, "full");
    install_driver(&sandbox, "full");
    run_clinfo(&sandbox)
        .assert_exit_code(0)
        .assert_stdout_contains("CL_PLATFORM_VERSION OpenCL 3.1 stub\n")
        .assert_stdout_contains(" cl_nv_create_buffer")
        .assert_stdout_contains(" cl_khr_command_buffer:0x9008");
    sandbox.write("full/tests/linked.rs", include_str!("fixtures/linked.rs"));
    sandbox
        .run_cargo("full", "test --test linked")
        .assert_exit_code(0)
        .assert_stdout_contains("test result: ok. 12 passed");
}

#[test]
fn the_oldest_version_and_an_old_release_generate_a_driver() {
    let sandbox = Sandbox::new();
    if !sandbox.cache_releases(&["v3.1.1", "v3.0.12"]) || !is_installed("clinfo") {
        return;
    }
    for (name, flags, version) in
        [("first", "--api 1.0 --extensions none", "1.0"), ("old", "--release v3.0.12", "3.0")]
    {
        generate_driver(&sandbox, name, flags).assert_exit_code(0);
        assert_no_warnings(&sandbox, name);
        install_driver(&sandbox, name);
        run_clinfo(&sandbox)
            .assert_exit_code(0)
            .assert_stdout_contains(&format!("CL_DEVICE_VERSION OpenCL {version} stub\n"));
    }
}

#[test]
fn a_failed_run_writes_nothing() {
    let sandbox = Sandbox::new();
    generate_driver(&sandbox, "existing", "--release sample --only clFinish")
        .assert_exit_code(2)
        .assert_stderr_contains("--only");
    sandbox.write("existing/src/lib.rs", "// Handwritten.\n");
    generate_driver(&sandbox, "existing", "--release sample")
        .assert_exit_code(2)
        .assert_stderr_contains("refusing to overwrite");
    assert_eq!(
        sandbox.read_files("existing").into_values().collect::<Vec<_>>(),
        ["// Handwritten.\n"]
    );
}
