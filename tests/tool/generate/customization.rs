//! Exclusions, derives, and the user's modules, dependencies and files.

use crate::support::{
    PINNED_RELEASE, ProcessOutput, Sandbox, Workspace, edit_sample, wrap_in_registry,
};

/// Generates one output of the sample with `keys`.
pub fn generate_with_keys(sandbox: &Sandbox, keys: &str) -> ProcessOutput {
    sandbox.write("opencl-bindgen.toml", format!("release = 'sample'\n[[output]]\n{keys}"));
    sandbox.run("generate")
}

#[test]
fn an_exclusion_removes_extensions_at_any_position() {
    let sandbox = Sandbox::new();
    for patterns in ["all,!cl_khr_*", "!cl_khr_*,cl_*", "!cl_khr_*"] {
        let arguments = format!("generate --release sample --layer sys --extensions {patterns}");
        sandbox.run(&arguments).assert_exit_code(0);
        let files = sandbox.read_files("generated/opencl-bindings-sys/src/extensions");
        assert_eq!(Vec::from_iter(files.keys()), ["cl_pocl_content_size.rs", "mod.rs"]);
    }
}

#[test]
fn an_exclusion_removes_items() {
    let workspace = Workspace::new();
    workspace.generate("without-flush", "--release sample --only clF*,!clFlush");
    workspace.generate("all-but-flush", "--release sample --only !clFlush");
    for name in ["without-flush", "all-but-flush"] {
        let aliases = workspace.parse_sys_items(name).aliases;
        assert!(aliases.contains_key("clFinish_fn") && !aliases.contains_key("clFlush_fn"));
        assert_eq!(aliases.contains_key("clCreateBuffer_fn"), name == "all-but-flush");
    }
    workspace.run_cargo_without_warnings("check --all-features");
}

#[test]
fn an_invalid_exclusion_is_an_error() {
    let sandbox = Sandbox::new();
    let old = r#"<extension name="cl_khr_fp16""#;
    sandbox.write("cl.xml", edit_sample(&[(old, &format!(r#"{old} depends="cl_khr_icd""#))]));
    for (flag, expected) in [
        ("--extensions all,!*_icd", "`cl_khr_fp16` requires `cl_khr_icd`, which `!*_icd` excludes"),
        ("--only clFlush,!cl_command_*", "`clFlush` requires `cl_command_queue`"),
        ("--only CL_SUCCESS,!cl_int", "`CL_SUCCESS` requires `cl_int`"),
        ("--extensions !cl_khr_fp61", "`!cl_khr_fp61` matches no extension"),
        ("--only clFlush,!clFlsh", "the nearest name is `clFlush`"),
        ("--only clFlush,!clF*", "`!clF*` excludes it"),
    ] {
        let output = sandbox.run(&format!("generate --registry cl.xml {flag}"));
        output.assert_exit_code(2).assert_stderr_contains(expected);
    }
}

#[test]
fn raw_types_have_the_default_and_the_configured_traits() {
    let Some(workspace) = Workspace::with_releases(&[PINNED_RELEASE]) else { return };
    let config = r##"
        [[output]]
        name = "derived"
        out = "crates"
        layer = "sys"
        derives = { "cl_buffer_reg*" = ["PartialOrd", "Ord", "Hash", "Default"], cl_int4 = ["PartialOrd", "Eq", "Hash"] }
        attributes = { "cl_*t4" = ['#[doc(alias = "quad")]'], cl_image_format = ["#[derive(PartialOrd)]"] }
    "##;
    workspace.write("opencl-bindgen.toml", config);
    workspace.run("generate --offline").assert_exit_code(0);
    let vectors = workspace.read("crates/derived-sys/src/vectors.rs");
    assert!(vectors.lines().any(|line| line.contains("(cl_int4:") && line.contains("quad")));
    let program = "
        fn require_key<T: Default + Eq + std::hash::Hash>() {}
        fn require_order<T: PartialOrd>() {}
        fn main() {
            require_key::<(sys::cl_image_format, sys::cl_name_version, sys::cl_int4)>();
            require_key::<sys::cl_mem_ion_host_ptr>();
            require_order::<(sys::cl_buffer_region, sys::cl_int4, sys::cl_image_format)>();
            assert!(sys::cl_float4::default() == sys::cl_float4::default());
        }";
    workspace.add_program("derived-user", &[("sys", "derived-sys")], program);
    workspace.run_cargo_without_warnings("check");
}

#[test]
fn a_struct_derives_only_the_traits_that_its_fields_have() {
    let workspace = Workspace::new();
    let cases = [
        ("<type>void</type>* <name>a</name>", "Debug, PartialEq, Eq, Hash"),
        ("<type>float</type> <name>a</name>[2]", "Debug, PartialEq"),
        ("void (CL_CALLBACK* <name>a</name>)(void)", "Debug"),
    ];
    let types = cases.iter().enumerate().map(|(index, (member, _))| {
        format!("<type category='struct' name='cl_s{index}_acme'><member>{member}</member></type>")
    });
    workspace.write(
        "acme.xml",
        wrap_in_registry(&format!("<types>{}</types>", String::from_iter(types))),
    );
    workspace.generate("fields", "--release sample --overlay acme.xml --layer sys");
    let structs = workspace.read("crates/fields-sys/src/structs.rs");
    for (index, (_, derives)) in cases.iter().enumerate() {
        assert!(
            structs.contains(&format!("{derives})]\npub struct cl_s{index}_acme")),
            "{structs}"
        );
    }
    workspace.run_cargo_without_warnings("check");
}

#[test]
fn user_modules_and_dependencies_survive_regeneration() {
    let workspace = Workspace::new();
    workspace.write("crates/answer/Cargo.toml", "[package]\nname = 'answer'\nedition = '2024'");
    workspace.write("crates/answer/src/lib.rs", "pub const VALUE: u32 = 42;");
    let keys = "name = 'extended'\nout = 'crates'\npackage.publish = false\nmodules = 'extra'\n\
                sys.dependencies.answer.path = 'crates/answer'";
    (generate_with_keys(&workspace, keys).assert_exit_code(0))
        .assert_stdout_contains("crates/extended/src/extra.rs: created for you to edit");
    workspace.write("crates/extended-sys/src/extra.rs", "pub use answer::VALUE;");
    let method = "impl super::Device { pub fn get_answer() -> u32 { super::sys::VALUE } }";
    workspace.write("crates/extended/src/extra.rs", method);
    generate_with_keys(&workspace, &format!("api = '1.2'\n{keys}")).assert_exit_code(0);
    workspace.run("generate --check").assert_exit_code(0);
    let program = "fn main() { let _: u32 = cl::Device::get_answer(); }";
    workspace.add_program("extended-user", &[("cl", "extended")], program);
    workspace.run_cargo_without_warnings("check");

    generate_with_keys(&workspace, "name = 'extended'\nout = 'crates'").assert_exit_code(0);
    assert_eq!(workspace.read("crates/extended/src/extra.rs"), method);
}

#[test]
fn an_invalid_customization_is_an_error_and_writes_nothing() {
    let sandbox = Sandbox::new();
    sandbox.write("docs/Cargo.toml", "");
    for (keys, expected) in [
        ("modules = 'types'", "already uses the name `types`"),
        ("safe.modules = 'Runtime'", "already uses the name `Runtime`"),
        ("modules = '../x'", "expected the name of a module"),
        ("modules = 'fn'", "expected the name of a module"),
        ("package.autors = []", "did you mean `authors`?"),
        ("package.authors = 'A'", "expected an array of strings"),
        ("package.version = '1.0.0'", "set `version` directly"),
        ("package = 1", "expected a table"),
        ("sys.module = 'a'", "did you mean `modules`?"),
        ("dependencies.log = 'one'", "expected a version requirement"),
        ("dependencies.log = { optional = true }", "expected a version, or a table"),
        ("dependencies.'a = b' = '1'", "a dependency name has only"),
        ("dependencies.bytemuck = '1'", "the generator writes this dependency"),
        ("dependencies.opencl-bindings-sys = '1'", "duplicate key"),
        ("dependencies.log.path = 'missing'", "`missing` has no crate"),
        ("features.logging = ['dep:log']", "enables unknown `dep:log`"),
        ("features.logging = 'log'", "invalid `logging`"),
        ("readme = 'missing.md'", "cannot read `missing.md`"),
        ("license-files = 'docs/Cargo.toml'", "already has a file with the name `Cargo.toml`"),
        ("derives.cl_mem = ['Ord']", "`cl_mem` matches no struct or union"),
        ("derives.'*' = ['Ord)] struct A; #[derive(Ord']", "is not the path of a derive macro"),
        ("attributes.'*' = ['#[must_use] struct A;']", "is not one attribute"),
    ] {
        generate_with_keys(&sandbox, keys).assert_exit_code(2).assert_stderr_contains(expected);
        assert!(!sandbox.exists("generated"), "{keys}");
    }
}

#[test]
fn objects_pass_between_safe_crates_that_share_a_raw_crate() {
    let workspace = Workspace::new();
    let keys = "name = 'shared20'\nout = 'crates'\n\
                [[output]]\nname = 'shared12'\nout = 'crates'\napi = '1.2'\nsys-crate = 'shared20-sys'";
    assert_eq!(generate_with_keys(&workspace, keys).assert_exit_code(0).stderr, "");
    assert!(!workspace.exists("crates/shared12-sys"));
    workspace.generate_stub_driver("shared-stub", "--release sample");
    let program = "
        fn main() -> Result<(), Box<dyn std::error::Error>> {
            let stub = stub::vendor::stub();
            let open = || unsafe { new::sys::Library::from_lookup(|name| stub.symbol(name)) };
            let device = new::platforms_in(open())?[0].devices(new::DeviceType::ALL)?.remove(0);
            let old_device = old::platforms_in(open())?[0].devices(old::DeviceType::ALL)?.remove(0);
            let context = new::Context::new(&[&device])?;
            let old_context = unsafe { old::Context::from_raw_retained(&old_device, context.as_raw()) }?;
            drop(context);
            assert!(!stub.live().is_empty());
            drop(old_context);
            assert!(stub.live().is_empty());
            Ok(())
        }";
    let dependencies = [("new", "shared20"), ("old", "shared12"), ("stub", "shared-stub")];
    workspace.add_program("shared-user", &dependencies, program);
    workspace.run_cargo_without_warnings("run --package shared-user");

    // The flag describes the same output.
    let flags = "--release sample --api 1.2 --sys-crate shared20-sys@0.1.0=crates/shared20-sys";
    workspace.generate("shared12", &format!("{flags} --check"));
}

#[test]
fn a_profile_keeps_the_exclusions_and_the_users_features() {
    let Some(workspace) = Workspace::with_releases(&[PINNED_RELEASE]) else { return };
    let keys = "profile = 'opencl-sys'\nextensions = '!cl_pocl_*'\nfeatures.default = ['link']";
    workspace.write("opencl-bindgen.toml", format!("[[output]]\n{keys}"));
    workspace.run("generate --offline").assert_exit_code(0);
    let manifest: toml::Table = workspace.read("generated/opencl-sys/Cargo.toml").parse().unwrap();
    let features = manifest["features"].as_table().unwrap();
    assert!(features["default"].as_array().unwrap().contains(&"link".into()));
    assert!(features.contains_key("cl_khr_fp16") && !features.contains_key("cl_pocl_content_size"));
}
