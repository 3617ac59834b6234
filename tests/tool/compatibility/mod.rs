//! The input files, build scripts and tutorial of version 0.1.0 work with the current tool.
//!
//! The files under `v0.1.0/` are the released ones without their comments. Editing one to make it
//! pass hides a breaking change, which needs an upgrade step in `CHANGELOG.md`.

use std::fs;
use std::path::Path;

use crate::build_script::copy_example;
use crate::support::{SAMPLE, Sandbox, Workspace};

const FIXTURES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/tool/compatibility/v0.1.0");

fn read_fixture(path: &str) -> String {
    fs::read_to_string(Path::new(FIXTURES).join(path)).expect(path)
}

/// Returns a sandbox that has the files of the fixture `directory`, and the release that they pin.
fn copy_fixtures(directory: &str) -> Option<Sandbox> {
    let sandbox = Sandbox::new();
    for (path, text) in sandbox.read_files(&format!("{FIXTURES}/{directory}")) {
        // A `Cargo.toml` in the checkout would be a package of the project.
        sandbox.write(&path.replace("manifest.toml", "Cargo.toml"), text);
    }
    sandbox.cache_releases(&["v3.1.1"]).then_some(sandbox)
}

#[track_caller]
fn run_without_warnings(sandbox: &Sandbox, arguments: &str) -> String {
    let output = sandbox.run(arguments);
    assert!(!output.assert_exit_code(0).stderr.contains("warning"), "{}", output.stderr);
    output.stdout
}

#[test]
fn every_key_of_the_configurations_takes_effect() {
    let Some(sandbox) = copy_fixtures("configuration") else { return };
    run_without_warnings(&sandbox, "generate --config sample.toml");
    let manifest = sandbox.read("generated/opencl12/Cargo.toml");
    for expected in ["\nversion = \"1.0.0\"", "https://example.com/opencl12", "\nv1_2 ="] {
        assert!(manifest.contains(expected), "no {expected:?} in:\n{manifest}");
    }
    assert!(!manifest.contains("\nv2_0 =") && !manifest.contains("\ncl_"), "{manifest}");
    let manifest = sandbox.read("crates/opencl-khr-sys/Cargo.toml");
    assert!(manifest.contains("\ncl_khr_fp16 =") && !manifest.contains("\ncl_intel_"));
    assert!(!sandbox.exists("crates/opencl-khr"));

    run_without_warnings(&sandbox, "generate --config checkout.toml");
    let manifest = sandbox.read("generated/opencl-bindings/Cargo.toml");
    assert!(manifest.contains("\ncl_amd_perf_counters =") && manifest.contains("\ncl_nv_create_"));
}

#[test]
fn every_key_of_the_annotation_samples_takes_effect() {
    let Some(sandbox) = copy_fixtures("annotations") else { return };
    let input =
        "--release sample --overlay dma.xml --annotations commands.toml --annotations allow.toml";
    run_without_warnings(&sandbox, &format!("lint {input}"));
    run_without_warnings(&sandbox, &format!("generate {input}"));
    let source: String =
        sandbox.read_files("generated/opencl-bindings/src").into_values().collect();
    for expected in [
        "Shares the bus between DMA lanes.",
        "pub fn set_dma_weights(",
        "weights: &[f32]",
        "flags: DmaHints",
        "pub unsafe fn map_dma_window(",
        "`window` must stay valid for as long as the device.",
        "pub fn dma_lanes_acme(&self) -> Result<u32>",
        "pub fn lane(",
    ] {
        assert!(source.contains(expected), "no {expected:?}");
    }
}

#[test]
fn the_scaffold_generates() {
    let Some(sandbox) = copy_fixtures("tutorial") else { return };
    run_without_warnings(&sandbox, "lint --config scaffold.toml");
    run_without_warnings(&sandbox, "generate --config scaffold.toml");
    let source: String = sandbox.read_files("generated/acme-opencl/src").into_values().collect();
    assert!(source.contains("pub fn create_tile(") && source.contains("pub fn tile_count_acme("));
}

#[test]
fn the_tutorial_ends_with_a_passing_test() {
    let Some(sandbox) = copy_fixtures("tutorial") else { return };
    run_without_warnings(&sandbox, "generate");
    assert!(run_without_warnings(&sandbox, "header cl_acme_tiles").contains("clCreateTileACME"));
    run_without_warnings(
        &sandbox,
        "stub-driver --extensions cl_acme_tiles --name acme-stub --out driver",
    );
    sandbox.write("Cargo.lock", include_str!("../../bindings/Cargo.lock"));
    // The current tutorial builds packages with the same names in the shared target directory.
    let output = sandbox.run_cargo("", "test --target-dir target --config profile.dev.debug=0");
    output.assert_exit_code(0).assert_stdout_contains("test result: ok. 1 passed");
}

#[test]
fn the_vendor_files_of_a_stub_driver_compile() {
    let workspace = Workspace::new();
    workspace.write("acme.xml", include_str!("../stub_driver/fixtures/acme.xml"));
    workspace.write("acme.toml", include_str!("../stub_driver/fixtures/acme.toml"));
    for file in ["vendor", "default_vendor"] {
        let name = format!("released_{file}");
        workspace.generate_stub_driver(&name, "--release sample --overlay acme.xml");
        let source = read_fixture(&format!("stub/{file}.rs"));
        workspace.write(&format!("crates/{name}/src/vendor.rs"), source);
    }
    workspace.run_cargo("", "check").assert_exit_code(0);
}

#[test]
fn the_build_scripts_generate_modules_that_compile() {
    let sandbox = copy_example();
    let manifest = sandbox.read("Cargo.toml").replace("build-script-example", "released-script");
    sandbox.write("Cargo.toml", manifest);
    sandbox.write("build.rs", read_fixture("build_script/example_build.rs"));
    sandbox.write("src/main.rs", read_fixture("build_script/example_main.rs"));
    let output = sandbox.run_cargo("", "run");
    output.assert_exit_code(0).assert_stdout_contains("CL_DEVICE_NAME is 0x102b");

    sandbox.write("cl.xml", SAMPLE);
    sandbox.write("build.rs", read_fixture("build_script/sample_build.rs"));
    let module = r#"mod cl { include!(concat!(env!("OUT_DIR"), "/opencl.rs")); }"#;
    sandbox.write("src/main.rs", format!("{module} fn main() {{ let _ = cl::clFinish; }}"));
    sandbox.run_cargo("", "check").assert_exit_code(0);
}

/// The sample of the library's documentation, with the path of the configuration as a parameter.
fn run_library_sample(path: &Path) -> Result<(), opencl_bindgen::model::Diagnostics> {
    use opencl_bindgen::{config::Config, model::Diagnostics, output, source::Store};

    let config = Config::read(path)?;
    let mut warnings = Diagnostics::default();
    let crates = opencl_bindgen::generate(&config, &Store::from_env()?, &mut warnings)?;
    output::write(&crates)?;
    Ok(())
}

#[test]
fn the_library_sample_writes_the_same_files_as_the_command_line() {
    let sandbox = Sandbox::new();
    sandbox.write("opencl-bindgen.toml", "release = 'sample'\n[[output]]\n");
    run_library_sample(&sandbox.get_path("opencl-bindgen.toml")).unwrap();
    sandbox.run("generate --check").assert_exit_code(0);
}
