//! The build-script API, tested through `examples/build-script`.

use std::fs;
use std::path::Path;

use crate::support::{OVERLAY, PINNED_RELEASE, Sandbox, Workspace, edit_sample};

/// Copies the example into a sandbox, with the dependency versions of this checkout.
pub fn copy_example() -> Sandbox {
    let root = env!("CARGO_MANIFEST_DIR");
    let sandbox = Sandbox::new();
    for file in ["Cargo.toml", "build.rs", "src/main.rs"] {
        let text = fs::read_to_string(Path::new(root).join("examples/build-script").join(file));
        sandbox.write(file, text.unwrap().replace("\"../..\"", &format!("{root:?}")));
    }
    sandbox.write("Cargo.lock", fs::read(Path::new(root).join("Cargo.lock")).unwrap());
    sandbox
}

/// This is one test because all copies of the example share a target directory.
#[test]
fn the_example_runs_rebuilds_on_input_changes_and_stays_offline() {
    let sandbox = copy_example();
    let output = sandbox.run_cargo("", "run");
    assert!(
        !output
            .assert_exit_code(0)
            .assert_stdout_contains("CL_DEVICE_NAME is 0x102b")
            .stderr
            .contains("warning")
    );

    let script = sandbox.read("build.rs");
    sandbox.write("build.rs", script.replace(".write(", ".overlay(\"acme.xml\").write("));
    sandbox.write("acme.xml", OVERLAY);
    sandbox.write("acme.toml", "");
    sandbox.run_cargo("", "build").assert_exit_code(0);
    sandbox.write("acme.toml", "unknown_key = 1");
    sandbox.run_cargo("", "build").assert_exit_code(101).assert_stderr_contains("acme.toml:1:1");

    sandbox.write("build.rs", script.replace("\"sample\"", "\"v9.0.0\""));
    sandbox
        .run_cargo("", "build")
        .assert_exit_code(101)
        .assert_stderr_contains("this run is offline");
    assert!(sandbox.server.get_requests().is_empty());
}

#[test]
fn the_example_does_not_build_the_cli_dependencies() {
    let tree = copy_example().run_cargo("", "tree --prefix none");
    tree.assert_exit_code(0).assert_stdout_contains("quick-xml");
    for name in
        ["anstream", "clap", "prettyplease", "rayon", "serde_json", "spdx", "tempfile", "ureq"]
    {
        assert!(!tree.stdout.contains(name), "{}", tree.stdout);
    }
}

#[test]
fn the_module_compiles_with_each_linkage() {
    let Some(workspace) = Workspace::with_releases(&[PINNED_RELEASE]) else { return };
    let registry = workspace.get_path(&format!("cache/{PINNED_RELEASE}/xml/cl.xml"));
    let mut statements = String::new();
    for (name, linkage, item) in [
        ("module-plain", "", "clFinish_fn"),
        (
            "module-derived",
            r##".derive("cl_image_format", "PartialOrd").attribute("cl_image_format", "#[derive(Ord)]")"##,
            "cl_image_format; pub const COMPARE: fn(&cl_image_format, &cl_image_format) -> core::cmp::Ordering = Ord::cmp",
        ),
        ("module-linked", ".link()", "clFinish"),
        ("module-loaded", ".load()", "{KhrSemaphoreTable, Library}"),
    ] {
        let (no_std, dependency) =
            if linkage == ".load()" { ("", "libloading = \"0.9\"") } else { ("#![no_std]", "") };
        // The module is compiled in the edition of the crate that includes it.
        workspace.write(
            &format!("crates/{name}/Cargo.toml"),
            format!(
                "[package]\nname = \"{name}\"\nedition = \"2021\"\n[dependencies]\n{dependency}"
            ),
        );
        workspace.write(
            &format!("crates/{name}/src/lib.rs"),
            format!("{no_std} pub mod cl {{ include!(\"cl.rs\"); }} pub use cl::{item};"),
        );
        let path = workspace.get_path(&format!("crates/{name}/src/cl.rs"));
        statements +=
            &format!("Module::new().registry({registry:?}){linkage}.write({path:?}).unwrap();");
    }
    statements += r#"
        let write = |module: Module| module.write("checked.rs").is_ok();
        let with_overlay = || Module::new().release("sample").overlay("invalid.xml");
        assert!(write(with_overlay().extensions(["cl_khr_icd"])) && !write(with_overlay()));
        let error = with_overlay().write("checked.rs").unwrap_err().to_string();
        assert!(error.starts_with("error[") && error.contains("\n --> invalid.xml:"), "{error}");
        let with_changed_type = || Module::new().registry("changed.xml");
        assert!(write(with_changed_type().link()) && !write(with_changed_type().load()));"#;

    let generator = copy_example();
    // An error in an unselected extension is a warning, and only `load` requires this typedef.
    generator.write("invalid.xml", include_str!("fixtures/error_in_unselected_extension.xml"));
    let typedef = "cl_uint</type> <name>cl_device_info";
    generator.write("changed.xml", edit_sample(&[(typedef, &typedef.replace("uint", "int"))]));
    let manifest = generator.read("Cargo.toml").replace("build-script-example", "module-writer");
    generator.write("Cargo.toml", manifest);
    generator
        .write("build.rs", format!("use opencl_bindgen::Module; fn main() {{ {statements} }}"));
    generator.write("src/main.rs", "fn main() {}");
    generator.run_cargo("", "build").assert_exit_code(0);
    workspace.run_cargo_without_warnings("clippy");
}
