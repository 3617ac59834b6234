//! `cargo package` on crates that one configuration generates for several OpenCL versions.

use crate::support::{PINNED_RELEASE, Workspace};

#[test]
fn per_version_crates_can_be_packaged() {
    let Some(workspace) = Workspace::with_releases(&[PINNED_RELEASE]) else { return };
    let output = |name, api| {
        format!(
            r#"
            [[output]]
            name = "{name}"
            api = "{api}"
            extensions = ["cl_khr_fp16"]
            out = "crates"
            version = "{api}.7"
            license = "MIT"
            repository = "https://example.com/opencl"
            "#
        )
    };
    let outputs = output("packaged12", "1.2") + &output("packaged30", "3.0");
    workspace.write("opencl-bindgen.toml", format!("release = \"{PINNED_RELEASE}\"{outputs}"));
    workspace.run("generate --offline").assert_exit_code(0);

    for (name, version) in [("packaged12", "1.2.7"), ("packaged30", "3.0.7")] {
        // The safe crate needs a patch, because the `-sys` crate is not published.
        let patch = format!("--config patch.crates-io.{name}-sys.path=\"../{name}-sys\"");
        for (package, flags) in [(format!("{name}-sys"), ""), (name.to_owned(), &patch)] {
            let output =
                workspace.run_cargo(&format!("crates/{package}"), &format!("package {flags}"));
            output
                .assert_exit_code(0)
                .assert_stderr_contains(&format!("Verifying {package} v{version}"));
            assert!(!output.stderr.contains("warning"), "{}", output.stderr);
        }
    }
}
