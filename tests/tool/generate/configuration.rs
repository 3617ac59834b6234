//! `opencl-bindgen.toml`, and how flags override it.

use crate::support::{OVERLAY, SAMPLE, Sandbox, compute_sha256};

const TWO_OUTPUTS: &str = r#"
registry = "cl.xml"
overlays = ["acme.xml"]

[[output]]
name = "cl12"
api = "1.2"
extensions = "none"
version = "1.2.3-beta.1"
license = "MIT"
repository = "https://example.com/cl"

[[output]]
name = "tiles"
out = "vendor"
layer = "sys"
extensions = ["cl_acme_*"]
"#;

/// Creates a sandbox with a configuration and its input in `directory`.
fn create_project(directory: &str, config: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write(&format!("{directory}/opencl-bindgen.toml"), config);
    sandbox.write(&format!("{directory}/cl.xml"), SAMPLE);
    sandbox.write(&format!("{directory}/acme.xml"), OVERLAY);
    sandbox
}

fn any_file_contains(sandbox: &Sandbox, directory: &str, text: &str) -> bool {
    sandbox.read_files(directory).values().any(|file| file.contains(text))
}

#[test]
fn one_run_writes_every_output_relative_to_the_file() {
    let sandbox = create_project("sub", TWO_OUTPUTS);
    sandbox.run("generate --config sub/opencl-bindgen.toml").assert_exit_code(0);
    let manifest = sandbox.read("sub/generated/cl12-sys/Cargo.toml");
    for line in ["\"1.2.3-beta.1\"", "license = \"MIT\"", "\"https://example.com/cl\""] {
        assert!(manifest.contains(line), "{manifest}");
    }
    assert!(!any_file_contains(&sandbox, "sub/generated", "CL_DEVICE_TILE_COUNT_ACME"));
    assert!(any_file_contains(&sandbox, "sub/vendor/tiles-sys", "CL_DEVICE_TILE_COUNT_ACME"));
    assert!(!sandbox.exists("sub/vendor/tiles"));
}

#[test]
fn the_command_in_the_readme_reproduces_the_crates_in_any_directory() {
    let sandbox = create_project("sub", TWO_OUTPUTS);
    let config = sandbox.get_path("sub/opencl-bindgen.toml");
    sandbox.run(&format!("generate --config {}", config.display())).assert_exit_code(0);
    let readme = sandbox.read("sub/generated/cl12-sys/README.md");
    let (_, arguments) = readme.split_once("opencl-bindgen generate").unwrap();
    let other_project = create_project(".", "");
    other_project
        .run(&format!("generate {}", arguments.split(['\n', '`']).next().unwrap()))
        .assert_exit_code(0);
    assert_eq!(other_project.read_files("generated"), sandbox.read_files("sub/generated"));
}

#[test]
fn an_input_flag_replaces_the_whole_input_and_keeps_the_outputs() {
    let sandbox =
        create_project(".", "release = 'v9.0.0'\noverlays = ['acme.xml']\n[[output]]\nname = 'a'");
    sandbox.run("generate --release sample").assert_exit_code(0);
    assert!(sandbox.exists("generated/a-sys") && !any_file_contains(&sandbox, "generated", "ACME"));
    sandbox
        .run("generate --offline --overlay acme.xml")
        .assert_exit_code(2)
        .assert_stderr_contains("release v3.1.1");
}

#[test]
fn a_selection_or_output_flag_replaces_the_outputs_and_keeps_the_input() {
    let flags = ["--api 1.2", "--extensions all", "--only CL_*", "--layer sys", "--out generated"];
    for flag in flags.into_iter().chain(["--name opencl-bindings"]) {
        let sandbox = create_project(".", TWO_OUTPUTS);
        sandbox.run(&format!("generate {flag}")).assert_exit_code(0);
        assert!(any_file_contains(
            &sandbox,
            "generated/opencl-bindings-sys",
            "CL_DEVICE_TILE_COUNT_ACME"
        ));
        assert!(!sandbox.exists("generated/cl12-sys") && !sandbox.exists("vendor"), "{flag}");
    }
}

#[test]
fn no_config_ignores_the_file_and_config_requires_it() {
    let sandbox = create_project(".", "release = ");
    sandbox
        .run("generate --release sample")
        .assert_exit_code(2)
        .assert_stderr_contains("opencl-bindgen.toml:1:");
    sandbox.run("generate --release sample --no-config").assert_exit_code(0);
    sandbox
        .run("generate --config absent.toml")
        .assert_exit_code(2)
        .assert_stderr_contains("cannot read `absent.toml`");
}

#[test]
fn a_registry_file_is_checked_against_its_pinned_checksum() {
    let sha256 = compute_sha256(SAMPLE);
    let sandbox = create_project(".", &format!("registry = 'cl.xml'\nsha256 = '{sha256}'"));
    sandbox.run("generate").assert_exit_code(0);
    sandbox.write("cl.xml", format!("{SAMPLE}\n"));
    sandbox.run("generate").assert_exit_code(2).assert_stderr_contains("wrong checksum");
}

#[test]
fn all_invalid_values_are_reported_with_their_positions() {
    let invalid_lines = [
        ("relaese = 'v3.1.1'", "did you mean `release`?"),
        ("release = 'main'", "is a branch"),
        ("sha256 = 'abc'", "64 hexadecimal digits"),
        ("overlays = ['builtin:acme']", "amd, nvidia"),
        ("annotations = [1]", "expected a string"),
        ("[[output]]\nname = '../escape'", "a crate name starts with a letter"),
        ("api = 1.2", "invalid `api`"),
        ("layer = 'raw'", "`sys` or `safe`"),
        ("version = '1.0'", "invalid `version`"),
        ("license = \"MIT\\\"\\nbuild = 'x'\"", "SPDX"),
        ("repository = 'example.com'", "expected a URL"),
        ("base = 'cl@one'", "version requirement"),
        ("color = 'red'", "the valid keys are: kind, "),
    ];
    let config = invalid_lines.map(|(line, _)| line).join("\n");
    let sandbox = create_project(".", &config);
    let output = sandbox.run("generate");
    for (line, expected_error) in invalid_lines {
        let line_number = config[..config.find(line).unwrap() + line.len()].lines().count();
        output
            .assert_exit_code(2)
            .assert_stderr_contains(expected_error)
            .assert_stderr_contains(&format!("opencl-bindgen.toml:{line_number}:"));
    }
    assert!(!sandbox.exists("generated"));
}

#[test]
fn conflicting_values_are_errors_with_a_position() {
    let conflicts = [
        ("release = 'sample'\nregistry = 'cl.xml'", "remove one of the two"),
        ("[[output]]\nname = 'a'\n[[output]]\nname = 'A'\nout = 'x/../generated'", "two outputs"),
        ("[[output]]\nonly = ['clFinish']\nlayer = 'safe'", "just the raw layer"),
        ("[[output]]\nbase = 'opencl-bindings'", "its own base"),
        ("release = 'sample'\n[[output]]\nextensions = ['cl_khr_icb']", "cl_khr_icd"),
    ];
    for (config, expected_error) in conflicts {
        create_project(".", config)
            .run("generate")
            .assert_exit_code(2)
            .assert_stderr_contains(expected_error)
            .assert_stderr_contains("opencl-bindgen.toml:");
    }
}

#[test]
fn an_invalid_crate_name_is_rejected() {
    let sandbox = Sandbox::new();
    for name in ["", "..", "a/b", "1st", "é", "fn", "std", "cl-sys", &"a".repeat(61)] {
        sandbox
            .run(&format!("generate --release sample --name={name}"))
            .assert_exit_code(2)
            .assert_stderr_contains("--name");
    }
    assert!(sandbox.read_files("").is_empty());
}

#[test]
fn only_implies_the_sys_layer() {
    let sandbox = Sandbox::new();
    let generate = "generate --release sample --only clFinish --name cl";
    sandbox
        .run(&format!("{generate} --layer safe"))
        .assert_exit_code(2)
        .assert_stderr_contains("just the raw layer");
    sandbox.run(generate).assert_exit_code(0);
    assert!(sandbox.exists("generated/cl-sys") && !sandbox.exists("generated/cl"));
}

#[test]
fn the_base_dependency_has_a_version_and_a_path_relative_to_the_crate() {
    let sandbox = create_project(".", "");
    let absolute =
        format!("cl={}", sandbox.get_path("").canonicalize().unwrap().join("base/cl").display());
    let cases = [
        ("cl", Some("*"), None, "cl"),
        ("cl@>=0.1", Some(">=0.1"), None, "'cl@>=0.1'"),
        ("cl=generated/cl/", None, Some("../cl"), "cl=generated/cl"),
        ("cl@=1.0.0=./base/cl", Some("=1.0.0"), Some("../../base/cl"), "cl@=1.0.0=base/cl"),
        (&absolute, None, Some("../../base/cl"), "cl=base/cl"),
    ];
    for directory in ["generated", "base"] {
        let flags = format!("--name cl --crate-version 1.0.0 --out {directory}");
        sandbox.run(&format!("generate --registry cl.xml {flags}")).assert_exit_code(0);
    }
    for (flag, version, path, expected_flag) in cases {
        sandbox
            .run(&format!(
                "generate --registry cl.xml --overlay acme.xml --name acme --base {flag}"
            ))
            .assert_exit_code(0);
        let manifest: toml::Table = sandbox.read("generated/acme/Cargo.toml").parse().unwrap();
        let get_value = |key| manifest["dependencies"]["cl"].get(key)?.as_str();
        assert_eq!((get_value("version"), get_value("path")), (version, path));
        let readme = sandbox.read("generated/acme/README.md");
        assert!(readme.contains(&format!("--base {expected_flag}`")), "{readme}");
    }
}
