//! `generate` fails if Cargo could not resolve a dependency of its output.

use super::customization::generate_with_keys;
use crate::support::prototypes::create_overlay;
use crate::support::{OVERLAY, Sandbox, edit_sample, replace_first};

const VENDOR: &str = "generate --release sample --overlay acme.xml --name acme --base";

#[test]
fn a_base_on_disk_must_have_what_the_output_requires() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "acme.xml",
        replace_first(OVERLAY, "supported=", "depends='cl_khr_fp16' supported="),
    );
    for flags in ["old --api 1.2", "core-only --extensions none", "raw --layer sys", "full"] {
        sandbox
            .run(&format!("generate --release sample --out . --name {flags}"))
            .assert_exit_code(0);
    }
    for (base, expected) in [
        ("old=old", "lacks the Cargo features `v2_0`"),
        ("old=old", "set `api` to 1.2"),
        ("core-only=core-only", "lacks the Cargo features `cl_khr_fp16`"),
        ("raw=raw", "`acme` depends on `raw`, but `raw` has no crate"),
        ("full=missing", "`missing-sys` has no crate"),
        ("full=old", "`old-sys` has `old-sys`"),
        ("full@2=full", "depends on `full` 2, but its version is 0.1.0"),
    ] {
        sandbox
            .run(&format!("{VENDOR} {base}"))
            .assert_exit_code(2)
            .assert_stderr_contains(expected);
        assert!(!sandbox.exists("generated"), "{base}");
    }
    for base in ["old@0.1=old --api 1.2", "full@0.1=full", "raw@0.1=raw --layer sys"] {
        assert_eq!(sandbox.run(&format!("{VENDOR} {base}")).assert_exit_code(0).stderr, "");
    }
}

#[test]
fn a_dependency_from_an_older_release_must_have_the_items() {
    let sandbox = Sandbox::new();
    sandbox.write("acme.xml", create_overlay("cl_int clGoACME(const cl_buffer_region* region);"));
    sandbox.write("old.xml", edit_sample(&[("cl_buffer_region", "cl_old_region")]));
    sandbox.run("generate --registry old.xml --layer sys --out . --name old").assert_exit_code(0);
    for arguments in [
        format!("{VENDOR} old=old --layer sys"),
        "generate --release sample --sys-crate old-sys=old-sys".to_owned(),
    ] {
        (sandbox.run(&arguments).assert_exit_code(2))
            .assert_stderr_contains("lacks the items `cl_buffer_region`");
    }
}

#[test]
fn a_dependency_in_the_same_configuration_is_checked_before_it_is_written() {
    let sandbox = Sandbox::new();
    let first = "name = 'first'\napi = '1.2'\nversion = '2.0.0'\n[[output]]\nname = 'second'";
    let base = "extensions = 'cl_khr_fp16'\nbase";
    for (keys, expected) in [
        (format!("{base} = 'first'"), "lacks the Cargo features `v2_0`"),
        (format!("{base} = 'first@2'"), "lacks the Cargo features `v2_0`"),
        (format!("{base} = 'first=generated/first'"), "lacks the Cargo features `v2_0`"),
        ("sys-crate = 'first-sys'".to_owned(), "lacks the Cargo features `v2_0`"),
        ("sys-crate = 'first'".to_owned(), "that end in `-sys`"),
        ("sys-crate = 'second-sys'".to_owned(), "own raw crate"),
        ("sys-crate = 'first-sys'\nlayer = 'sys'".to_owned(), "`layer` applies to a raw crate"),
    ] {
        let output = generate_with_keys(&sandbox, &format!("{first}\n{keys}"));
        output.assert_exit_code(2).assert_stderr_contains(expected);
    }
    let keys = format!("{first}\napi = '1.2'\n{base} = 'first'");
    generate_with_keys(&sandbox, &keys).assert_exit_code(0);
    let expected = r#"first = { version = "2.0.0", path = "../first""#;
    assert!(sandbox.read("generated/second/Cargo.toml").contains(expected));

    // The safe crate on disk does not count, because this run would remove it.
    let output = generate_with_keys(&sandbox, &format!("layer = 'sys'\n{keys}"));
    output.assert_exit_code(2).assert_stderr_contains("`generated/first` has no crate");
}

#[cfg(unix)]
#[test]
fn paths_are_compared_without_symbolic_links() {
    let sandbox = Sandbox::new();
    sandbox.write("acme.xml", OVERLAY);
    sandbox.write("deep/real/.keep", "");
    sandbox.run_shell("ln -s deep/real link && ln -s generated dangling").assert_exit_code(0);
    for directory in [".", "link"] {
        let arguments = format!("generate --release sample --name full --out {directory}");
        sandbox.run(&arguments).assert_exit_code(0);
    }
    (sandbox.run(&format!("{VENDOR} full=full --out link")).assert_exit_code(2))
        .assert_stderr_contains("because of a symbolic link");
    for flags in ["full=link/full --out link", "full=full --out deep/real"] {
        sandbox.run(&format!("{VENDOR} {flags}")).assert_exit_code(0);
        sandbox.run_cargo("link/acme", "tree --offline").assert_exit_code(0);
    }
    for (first, second) in [("link", "deep/real"), ("dangling", "generated")] {
        let keys = format!("out = '{first}'\n[[output]]\nout = '{second}'");
        generate_with_keys(&sandbox, &keys)
            .assert_exit_code(2)
            .assert_stderr_contains("output-clash");
    }
}

#[test]
fn a_backslash_in_a_configured_path_is_a_separator() {
    let sandbox = Sandbox::new();
    sandbox.write("in/acme.xml", OVERLAY);
    sandbox.write("in/README.md", "# Acme");
    let config = r"
        release = 'sample'
        overlays = ['in\acme.xml']
        output = [
            { name = 'full', out = 'out\a', extensions = 'none' },
            { name = 'acme', out = 'out\b', base = 'full@0.1=out\a\full', readme = 'in\README.md' },
        ]";
    sandbox.write("opencl-bindgen.toml", config);
    sandbox.run("generate").assert_exit_code(0);
    assert!(sandbox.read("out/b/acme/Cargo.toml").contains(r#"path = "../../a/full""#));
}
