//! Runs the commands and code samples of the tutorial pages verbatim.

use super::parse_code_blocks;
use crate::support::{Sandbox, Workspace};

const TUTORIAL: &str = include_str!("../../../docs/vendor-tutorial.md");
const STUB_DRIVER: &str = include_str!("../../../docs/stub-driver.md");
const LAYERS: &str = include_str!("../../../docs/layers.md");

/// Runs shell `commands` with the tool on `PATH`, and returns their standard output.
#[track_caller]
fn run_commands(sandbox: &Sandbox, commands: &str) -> String {
    let target = concat!(env!("CARGO_TARGET_TMPDIR"), "/target");
    let setup = format!("set -e; export PATH=\"${{0%/*}}:$PATH\" CARGO_TARGET_DIR='{target}'");
    let output = sandbox.run_shell(&format!("{setup}\n{commands}"));
    assert!(!output.assert_exit_code(0).stderr.contains("warning"), "{}", output.stderr);
    output.stdout
}

#[test]
fn the_tutorial_from_an_example_ends_with_a_passing_test() {
    run_tutorial_without(TUTORIAL, "### From a C header");
}

#[test]
fn the_tutorial_from_a_header_ends_with_a_passing_test() {
    // The other test packages the crates.
    run_tutorial_without(TUTORIAL.split_once("## Publishing").unwrap().0, "### From an example");
}

/// Runs `tutorial`, except the section that has `heading`.
fn run_tutorial_without(tutorial: &str, heading: &str) {
    let (before, rest) = tutorial.split_once(heading).unwrap();
    let tutorial = [before, &rest[rest.find("\n##").unwrap()..]].concat();
    // Both runs build packages with the same names in one target directory.
    static LOCK: std::sync::Mutex<()> = std::sync::Mutex::new(());
    let _guard = LOCK.lock();
    let sandbox = Sandbox::new();
    if !sandbox.cache_releases(&["v3.1.1"]) {
        return;
    }
    let mut stdout = String::new();
    for (language, text) in parse_code_blocks(&tutorial) {
        match language {
            "sh" => stdout += &run_commands(&sandbox, text),
            // A file's first line is a comment with its path.
            _ => sandbox.write(text.split_whitespace().nth(1).unwrap(), text),
        }
    }
    assert!(stdout.contains("test result: ok. 1 passed"), "{stdout}");
    assert!(sandbox.read("include/cl_acme_tiles.h").contains("clCreateTileACME"));
}

#[test]
fn the_layer_page_traces_clinfo_and_its_sample_hides_devices() {
    let sandbox = Sandbox::new();
    if !sandbox.cache_releases(&["v3.1.1"]) {
        return;
    }
    let blocks: Vec<_> = parse_code_blocks(LAYERS).collect();
    let [("sh", commands), ("text", trace), ("rust", user_file)] = blocks[..] else {
        panic!("{blocks:?}")
    };
    let commands = format!("exec 2>&1\n{commands}");
    let output = run_commands(&sandbox, &commands);
    let first_call = trace.split("num_platforms").next().unwrap();
    for expected in [first_call, "Device #0", "param_name: CL_DEVICE_NAME", "Leaked objects: 0"] {
        assert!(output.contains(expected), "no {expected:?} in:\n{output}");
    }
    sandbox.write("opencl-layer/src/user.rs", user_file);
    // Without the tracer, the second build is several times as fast.
    let output = run_commands(&sandbox, &commands.replace(" --trace", ""));
    assert!(output.contains("Platform #0") && !output.contains("Device #0"), "{output}");
    assert!(!output.contains("warning"), "{output}");
}

#[test]
fn the_stub_driver_samples_compile_and_pass() {
    let samples: Vec<_> =
        parse_code_blocks(STUB_DRIVER).filter(|(language, _)| *language == "rust").collect();
    let [(_, vendor), (_, test)] = samples[..] else { panic!("{samples:?}") };
    let workspace = Workspace::new();
    workspace.write("acme.xml", include_str!("../stub_driver/fixtures/acme.xml"));
    workspace.write("acme.toml", include_str!("../stub_driver/fixtures/acme.toml"));
    workspace.generate("manual", "--release sample");
    workspace.generate_stub_driver("manual-stub", "--release sample --overlay acme.xml");
    workspace.write("crates/manual-stub/src/vendor.rs", vendor);
    let dependencies = [("opencl_bindings", "manual"), ("opencl_stub", "manual-stub")];
    workspace.add_program("manual-user", &dependencies, test);
    assert!(
        workspace.run_cargo_without_warnings("test --package manual-user").contains("ok. 1 passed")
    );
}
