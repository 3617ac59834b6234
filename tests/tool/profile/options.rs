//! A user's own profile, and the errors in one.

use super::{generate_opencl_sys, write_program};
use crate::support::{OVERLAY, Sandbox, get_known_releases};

const MANUAL: &str = include_str!("../../../docs/profiles.md");

#[test]
fn the_profile_of_the_manual_has_its_documented_effects() {
    let sandbox = Sandbox::new();
    let profile = MANUAL.split("```toml\n# acme.toml").nth(1).unwrap().split("```").next().unwrap();
    sandbox.write("profiles/acme.toml", profile);
    let config = "release = 'sample'\n[[output]]\nprofile = 'profiles/acme.toml'";
    sandbox.write("opencl-bindgen.toml", config);
    sandbox.run("generate").assert_exit_code(0).assert_stdout_contains("generated/acme-cl-sys: ");
    // The flags generate the same bytes.
    sandbox
        .run("generate --release sample --profile profiles/acme.toml --check")
        .assert_exit_code(0);
    assert!(sandbox.read("generated/acme-cl-sys/Cargo.toml").contains("version = \"2.0.0\""));
    let source = r#"
        use std::ffi::{c_char, c_void};
        use acme_cl_sys::ffi::*;

        const _: cl_platform_id = std::ptr::null_mut::<c_void>();
        const _: u64 = DEVICE_NAME;
        const _: PFN_clFinish = None::<unsafe extern "C" fn(*mut c_void) -> i32>;
        const _: unsafe extern "system" fn(*mut c_void, u32, *const *const c_char, *const usize, *mut i32)
            -> *mut c_void = clCreateProgramWithSource;
        #[cfg(feature = "signed")]
        const _: cl_bool = -1i32;
        #[cfg(not(feature = "signed"))]
        const _: cl_bool = 1u32;
        fn main() {}"#;
    let tables = "acme-cl-sys = { path = '../generated/acme-cl-sys', features = ['static'] }\n\
        [features]\nsigned = ['acme-cl-sys/signed-bool']";
    write_program(&sandbox, "profile-user", tables, source);
    for arguments in ["clippy", "clippy --features signed"] {
        let output = sandbox.run_cargo("profile-user", arguments);
        assert!(!output.assert_exit_code(0).stderr.contains("warning"), "{}", output.stderr);
    }
}

#[test]
fn an_overlay_of_a_profile_applies_to_its_output_only() {
    let sandbox = Sandbox::new();
    sandbox.write("profiles/extra.xml", OVERLAY);
    sandbox.write("profiles/own.toml", "name = 'own'\noverlays = ['extra.xml']");
    let outputs = "[[output]]\nprofile = 'profiles/own.toml'\nextensions = 'none'\n\
        [[output]]\nname = 'plain'\nlayer = 'sys'";
    sandbox.write("opencl-bindgen.toml", format!("release = 'sample'\n{outputs}"));
    sandbox.run("generate").assert_exit_code(0);
    assert!(sandbox.read("generated/own-sys/Cargo.toml").contains("\ncl_acme_"));
    assert!(!sandbox.read("generated/plain-sys/Cargo.toml").contains("\ncl_acme_"));
    // The input can have the same overlay.
    let arguments = "--release sample --overlay profiles/extra.xml --profile profiles/own.toml";
    assert_eq!(sandbox.run(&format!("generate {arguments}")).assert_exit_code(0).stderr, "");
}

#[test]
fn the_customizations_of_the_output_apply() {
    let sandbox = Sandbox::new();
    let output = "profile = 'opencl-sys'\nfeatures.default = ['static']\n\
        derives.cl_buffer_region = ['PartialOrd']";
    sandbox.write("opencl-bindgen.toml", format!("release = 'sample'\n[[output]]\n{output}"));
    sandbox.run("generate").assert_exit_code(0);
    assert!(sandbox.read("generated/opencl-sys/Cargo.toml").contains("\ndefault = [\"static\"]\n"));
    assert!(sandbox.read("generated/opencl-sys/src/structs.rs").contains("PartialOrd"));
}

#[test]
fn an_invalid_profile_is_an_error_with_its_position() {
    let sandbox = Sandbox::new();
    for (profile, expected) in [
        ("modules = [", "malformed-toml"),
        ("module = []", "unknown key `module`"),
        ("modules = ['a; fn f() {}']", "expected a Rust identifier"),
        ("modules = ['types']", "already uses the name `types`"),
        ("modules = ['a', 'a']", "already uses the name `a`"),
        ("function_pointer_abi = 'Rust'", "expected `C` or `system`"),
        ("function_pointer_names = ['*']", "a prefix or a suffix"),
        ("function_pointer_names = ['*_t', '*_t']", "a second time"),
        ("ungated = ['CL_NOTHING*']", "matches no item"),
        ("externs = ['CL_*']", "matches no command"),
        ("untyped_handles = ['cl_mem']", "matches no opaque struct"),
        ("features = 1", "expected a table"),
        ("features.'a = []\\n' = []", "expected letters"),
        ("features.a = ['v9_9']", "matches no Cargo feature"),
        ("features.a = ['a']", "cannot enable itself"),
        ("aliases.fn = 'cl_int'", "expected a Rust identifier"),
        ("aliases.cl_int = 'cl_uint'", "already uses the name `cl_int`"),
        ("aliases.Option = 'cl_uint'", "already uses the name `Option`"),
        ("aliases.a = 'cl_unt'", "matches no item"),
        ("types.cl_nothing = 'int'", "matches no constant, type, member or parameter"),
        ("types.'clFinish.nothing' = 'int'", "matches no constant, type, member or parameter"),
        ("types.cl_bool = 'cl_nothing'", "matches no type"),
        ("types.cl_bool = 'int }'", "c-syntax"),
        ("types.cl_bool = 'cl_ulong'", "size or representation differs"),
        ("types.cl_bool = 'float'", "size or representation differs"),
        ("types.cl_bool = 'char[N]'", "an array with a literal length"),
        ("types.cl_uint = 'cl_bool'", "refers to the type itself"),
        ("types.CL_INVALID_VALUE = 'cl_uint'", "cannot represent the value"),
        ("types.'clFinish.command_queue' = 'cl_ulong'", "size or representation differs"),
        (
            "types = { 'cl_buffer_region.origin' = 'size_t a', 'cl_buffer_region.size' = 'size_t a' }",
            "are renamed to `a`",
        ),
        ("types_if.nothing.cl_bool = 'int'", "matches no Cargo feature"),
        ("types_if.link.CL_SUCCESS = 'int'", "applies only to types and members"),
    ] {
        sandbox.write("own.toml", profile);
        (sandbox.run("generate --release sample --profile own.toml").assert_exit_code(2))
            .assert_stderr_contains(expected)
            .assert_stderr_contains("own.toml:1:");
        assert!(!sandbox.exists("generated"), "{profile}");
    }
}

#[test]
fn invalid_options_are_errors() {
    let sandbox = Sandbox::new();
    for (arguments, expected) in [
        ("opencl", "one of: opencl-sys"),
        ("missing.toml", "missing.toml"),
        ("opencl-sys --layer safe", "no safe crate"),
        ("opencl-sys --only clFinish", "no safe crate"),
        ("opencl-sys --sys-crate other-sys@1", "no safe crate"),
        ("opencl-sys --base other@1", "no safe crate"),
    ] {
        let output = sandbox.run(&format!("generate --release sample --profile {arguments}"));
        output.assert_exit_code(2).assert_stderr_contains(expected);
    }
    sandbox.write("opencl-bindgen.toml", "[[output]]\nprofile = 'opencl'");
    sandbox.run("generate").assert_exit_code(2).assert_stderr_contains("opencl-bindgen.toml:2:");
}

/// As a user's file, a profile reports the entries that a built-in one ignores.
#[test]
fn every_entry_of_the_built_in_profile_applies() {
    let Some(sandbox) = generate_opencl_sys() else { return };
    sandbox.write("copy.toml", include_str!("../../../registry/profiles/opencl-sys.toml"));
    sandbox.run("generate --offline --profile copy.toml --out copies").assert_exit_code(0);
    let read_sources = |directory| sandbox.read_files(&format!("{directory}/opencl-sys/src"));
    assert!(read_sources("copies") == read_sources("patches"));
}

fn assert_compiles(sandbox: &Sandbox, name: &str, arguments: &str) {
    let command = format!("generate --offline --profile opencl-sys --name {name} {arguments}");
    sandbox.run(&command).assert_exit_code(0);
    for features in ["", "--all-features"] {
        let directory = format!("generated/{name}-sys");
        let output = sandbox.run_cargo(&directory, &format!("clippy {features}"));
        assert!(!output.assert_exit_code(0).stderr.contains("warning"), "{}", output.stderr);
    }
}

#[test]
fn the_built_in_profile_applies_to_the_sample() {
    assert_compiles(&Sandbox::new(), "profile-sample", "--release sample");
}

#[test]
#[ignore = "slow"]
fn the_built_in_profile_applies_to_every_release_and_to_a_selection() {
    let Some(sandbox) = generate_opencl_sys() else { return };
    assert_compiles(&sandbox, "profile-selection", "--api 1.2 --extensions none");
    for (index, release) in get_known_releases().iter().enumerate() {
        if sandbox.cache_releases(&[&release.tag]) {
            let arguments = format!("--release {}", release.tag);
            assert_compiles(&sandbox, &format!("profile-release{index}"), &arguments);
        }
    }
}
