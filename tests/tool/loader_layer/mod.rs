//! `loader-layer`: through the system's ICD loader on a stub driver, and loaded directly.

use std::env::consts::{DLL_PREFIX, DLL_SUFFIX};

use crate::support::{PINNED_RELEASE, Sandbox, has_c_compilers};

const ACME_FLAGS: &str = "--release sample --overlay acme.xml";

/// Builds the crate in the directory `name`, and returns the path of its shared library.
fn build_library(sandbox: &Sandbox, name: &str) -> String {
    sandbox.run_cargo(name, "build").assert_exit_code(0);
    format!("{}/target/debug/{DLL_PREFIX}{name}{DLL_SUFFIX}", env!("CARGO_TARGET_TMPDIR"))
}

fn generate_layer(sandbox: &Sandbox, name: &str, flags: &str) {
    let arguments = format!("loader-layer --offline --out {name} --name {name} {flags}");
    sandbox.run(&arguments).assert_exit_code(0);
}

fn assert_no_warnings(sandbox: &Sandbox, name: &str) {
    let lints = "-D warnings -D missing_docs -D clippy::undocumented_unsafe_blocks";
    sandbox.run_cargo(name, &format!("clippy -- {lints}")).assert_exit_code(0);
}

/// Replaces each address in `text` with `ADDRESS`. Smaller hexadecimal numbers stay.
fn mask_addresses(text: &str) -> String {
    let mask_number = |part: &str| {
        let rest = part.trim_start_matches(|c: char| c.is_ascii_hexdigit());
        if part.len() - rest.len() > 5 { format!("ADDRESS{rest}") } else { format!("0x{part}") }
    };
    let mut parts = text.split("0x");
    parts.next().into_iter().map(str::to_owned).chain(parts.map(mask_number)).collect()
}

#[test]
fn overrides_intercept_each_platform_and_survive_regeneration() {
    let sandbox = Sandbox::new();
    if !sandbox.cache_releases(&[PINNED_RELEASE]) || !has_c_compilers() {
        return;
    }
    sandbox.write("acme.xml", include_str!("../stub_driver/fixtures/acme.xml"));
    sandbox.write("acme.toml", include_str!("../stub_driver/fixtures/acme.toml"));
    sandbox.write("platforms.c", include_str!("fixtures/platforms.c"));
    sandbox.compile_c("cc platforms.c -o platforms -lOpenCL").assert_exit_code(0);
    // A driver of the sample cannot report revisions.
    let flags = "--overlay acme.xml --extensions cl_acme_*";
    let arguments = format!("stub-driver {flags} --out layered_stub --name layered_stub");
    sandbox.run(&arguments).assert_exit_code(0);
    sandbox.write("layered_stub/src/vendor.rs", include_str!("fixtures/vendor.rs"));
    sandbox.write("vendors/stub.icd", build_library(&sandbox, "layered_stub"));

    generate_layer(&sandbox, "acme_layer", &format!("{ACME_FLAGS} --trace"));
    sandbox.write("acme_layer/src/user.rs", include_str!("fixtures/user.rs"));
    generate_layer(&sandbox, "acme_layer", ACME_FLAGS);
    assert!(!sandbox.exists("acme_layer/src/trace/call.rs"));
    assert_no_warnings(&sandbox, "acme_layer");
    let layer = build_library(&sandbox, "acme_layer");

    let output = sandbox
        .run_shell(&format!("OCL_ICD_VENDORS=vendors/ OPENCL_LAYERS='{layer}' ./platforms | sort"));
    // The stub fails a function that was looked up on another platform.
    let expected = "\
        compatible: load 0 100, panic -5, same address 1, missing 1\n\
        compatible: load 0 100, panic -5, same address 1, missing 1\n\
        context 1 -5\n\
        finished with 3 platforms\n\
        incompatible: load 0 0, panic 0, same address 1, missing 1\n";
    assert_eq!(output.assert_stderr_contains("tile 2 is invalid").stdout, expected);

    sandbox.write("exports.c", include_str!("fixtures/exports.c"));
    sandbox.compile_c("cc exports.c -o exports -ldl").assert_exit_code(0);
    let output = sandbox.run_shell(&format!("./exports '{layer}'"));
    assert_eq!(output.assert_exit_code(0).stdout, "finished with 7 platforms\n".repeat(2));
}

#[test]
fn the_trace_decodes_calls_and_does_not_change_results() {
    let sandbox = Sandbox::new();
    if !sandbox.cache_releases(&[PINNED_RELEASE]) || !has_c_compilers() {
        return;
    }
    generate_layer(
        &sandbox,
        "full_layer",
        "--trace --overlay builtin:amd --overlay builtin:nvidia",
    );
    assert_no_warnings(&sandbox, "full_layer");
    let layer = build_library(&sandbox, "full_layer");
    sandbox.run("stub-driver --out traced_stub --name traced_stub").assert_exit_code(0);
    sandbox.write("vendors/stub.icd", build_library(&sandbox, "traced_stub"));
    sandbox.write("traced.c", include_str!("fixtures/traced.c"));
    sandbox.compile_c("cc traced.c -o traced -lOpenCL").assert_exit_code(0);
    let run_traced = |command: &str| {
        let output = sandbox
            .run_shell(&format!("OCL_ICD_VENDORS=vendors/ OPENCL_LAYERS='{layer}' {command}"));
        output.assert_exit_code(0);
        output
    };

    let expected = sandbox.run_shell("OCL_ICD_VENDORS=vendors/ clinfo");
    expected.assert_exit_code(0).assert_stdout_contains("Stub device");
    assert_eq!(
        run_traced("clinfo").assert_stderr_contains("CL_DEVICE_NAME").stdout,
        expected.stdout
    );

    let trace = mask_addresses(&run_traced("./traced").stderr);
    assert_eq!(trace, include_str!("fixtures/trace.txt"), "\n{trace}");

    let list_commands = |filter: &str| {
        let trace = run_traced(&format!("OPENCL_TRACE_FILTER='{filter}' ./traced")).stderr;
        trace.lines().map(|line| line.split('(').next().unwrap()).collect::<Vec<_>>().join(" ")
    };
    assert_eq!(
        list_commands("cl*Kernel, -clEnq*,clFinish"),
        "clCreateKernel clFinish clReleaseKernel"
    );
    assert_eq!(list_commands("-cl*e*"), "clBuildProgram clFinish");
    assert_eq!(
        list_commands("clFinis"),
        "full_layer: \"clFinis\" in OPENCL_TRACE_FILTER matches no command"
    );
    run_traced("OPENCL_TRACE_FILE=missing/trace.txt ./traced")
        .assert_stderr_contains("cannot open OPENCL_TRACE_FILE=\"missing/trace.txt\"")
        .assert_stderr_contains("clFinish(");

    sandbox.write("summary.txt", "earlier line\n");
    let variables = "OPENCL_TRACE_FILE=summary.txt OPENCL_TRACE_FILTER='-*' OPENCL_TRACE_SUMMARY=1";
    assert_eq!(run_traced(&format!("{variables} ./traced")).stderr, "");
    let summary = mask_addresses(&sandbox.read("summary.txt"));
    assert!(summary.starts_with("earlier line\nCommand "), "{summary}");
    let row = summary.lines().find(|line| line.starts_with("clCreateBuffer ")).unwrap();
    assert_eq!(row.split_whitespace().skip(1).take(2).collect::<Vec<_>>(), ["2", "1"]);
    let mut leaks: Vec<_> =
        summary.split_once("Leaked objects: 2\n").expect(&summary).1.lines().collect();
    leaks.sort_unstable();
    let expected = [
        "  cl_event ADDRESS from clEnqueueNDRangeKernel, references: 1",
        "  cl_mem ADDRESS from clCreateBuffer, references: 2",
    ];
    assert_eq!(leaks, expected);
}

#[test]
fn a_configured_layer_equals_the_subcommand_output_and_compiles() {
    let sandbox = Sandbox::new();
    let output = "kind = 'loader-layer'\ntrace = true\napi = '1.0'\nextensions = []";
    sandbox.write("opencl-bindgen.toml", format!("release = 'sample'\n[[output]]\n{output}"));
    sandbox.run("generate").assert_exit_code(0);
    let check = "loader-layer --api 1.0 --extensions none --check";
    sandbox.run(&format!("{check} --trace")).assert_exit_code(0);
    sandbox.run(check).assert_exit_code(1);
    assert_no_warnings(&sandbox, "opencl-layer");
    sandbox
        .run("loader-layer --only clFinish")
        .assert_exit_code(2)
        .assert_stderr_contains("--only");
}
