//! `new`

use crate::support::{Sandbox, has_c_compilers};

#[test]
fn the_scaffold_lints_and_generates_for_any_vendor() {
    for name in ["cl_acme_tiles", "cl_intel_3d_tiles", "cl_APPLE_x", "cl_khr_type", "cl_3dlabs_mem"]
    {
        let sandbox = Sandbox::new();
        sandbox
            .run(&format!("new {name}"))
            .assert_exit_code(0)
            .assert_stdout_contains(&format!("{name}.xml"));
        let sample = format!("--release sample --overlay {name}.xml");
        sandbox.run(&format!("lint --deny-warnings {sample}")).assert_exit_code(0);
        if !sandbox.cache_releases(&["v3.1.1"]) || !has_c_compilers() {
            return;
        }
        sandbox
            .run("lint --deny-warnings")
            .assert_exit_code(0)
            .assert_stdout_contains("no errors or warnings");
        assert_eq!(sandbox.run("generate").assert_exit_code(0).stderr, "");
        sandbox.write(
            "new.c",
            &sandbox
                .run(&format!("header {name}"))
                .assert_exit_code(0)
                .assert_stdout_contains("clCreateTile")
                .stdout,
        );
        sandbox
            .compile_c(&format!("cc -fsyntax-only new.c -xc include/{name}.h"))
            .assert_exit_code(0);
    }
}

#[test]
fn an_existing_file_is_an_error_and_nothing_is_written() {
    for existing_file in ["cl_acme_tiles.xml", "cl_acme_tiles.toml", "opencl-bindgen.toml"] {
        let sandbox = Sandbox::new();
        sandbox.write(existing_file, "user content");
        sandbox
            .run("new cl_acme_tiles")
            .assert_exit_code(2)
            .assert_stderr_contains(&format!("`{existing_file}` already exists"));
        assert_eq!(
            sandbox.read_files(""),
            [(existing_file.to_owned(), "user content".to_owned())].into()
        );
    }
}

#[test]
fn an_invalid_extension_name_is_rejected() {
    let sandbox = Sandbox::new();
    for name in ["tiles", "cl_acme", "cl__tiles", "cl_acme_../tiles", "cl_acme_tilés"] {
        sandbox
            .run(&format!("new {name}"))
            .assert_exit_code(2)
            .assert_stderr_contains("cl_VENDOR_NAME");
    }
    assert!(sandbox.read_files("").is_empty());
}
