//! The semver step of each output, `--bump`, `--dry-run` and the report formats.

use serde_json::{Value, json};

use super::{CONFIG, create_project, read_project_files};
use crate::support::{Response, Sandbox, edit_sample};

/// v9.1.0 does not change `core12`, adds to `common`, and breaks `full`.
const OUTPUTS: &str = "\
[[output]]\nname = 'core12'\napi = '1.2'\nextensions = 'none'\nlayer = 'sys'\nversion = '1.2.3'\n\
[[output]]\nname = 'common'\nextensions = 'none'\nlayer = 'sys'\nversion = '1.2.3' # Published\n\
[[output]]\nname = 'full'\n";

fn run_json(sandbox: &Sandbox, arguments: &str) -> Value {
    let output = sandbox.run(&format!("update {arguments} --format json"));
    serde_json::from_str(&output.assert_exit_code(0).stdout).unwrap()
}

fn list_steps(report: &Value) -> Vec<&str> {
    let outputs = report["outputs"].as_array().unwrap();
    outputs.iter().map(|output| output["step"].as_str().unwrap()).collect()
}

#[test]
fn each_output_has_its_own_step_and_a_dry_run_writes_nothing() {
    let sandbox = create_project(OUTPUTS);
    let before = read_project_files(&sandbox);
    let report = run_json(&sandbox, "v9.1.0 --bump --dry-run");
    assert_eq!(list_steps(&report), ["none", "minor", "major"]);
    let expected = json!({
        "name": "core12", "step": "none", "old_version": "1.2.3", "new_version": null,
        "changes": [], "rust_changes": [],
    });
    assert_eq!(report["outputs"][0], expected);
    assert_eq!(report["outputs"][1]["new_version"], "1.3.0");
    assert!(report["files"].as_array().unwrap().contains(&json!(CONFIG)));

    let text = sandbox.run("update v9.1.0 --bump --dry-run");
    let summary = "core12: none (0 breaking, 0 compatible, 0 experimental)\n\
                   common: minor, 1.2.3 -> 1.3.0 (0 breaking, ";
    assert!(text.assert_stdout_contains("Dry run").stdout.starts_with(summary), "{}", text.stdout);
    (sandbox.run("update v9.1.0 --dry-run --format markdown"))
        .assert_stdout_contains("\n- `full`: major (")
        .assert_stdout_contains("\n    [command.clPoke]\n")
        .assert_stdout_contains(
            "\n## `common`: OpenCL registry `v9.0.0` to `v9.1.0`\n\n### Added\n",
        );
    assert!(read_project_files(&sandbox) == before && !sandbox.exists("generated"));
}

#[test]
fn bump_sets_the_versions_and_adds_to_the_changelogs() {
    let sandbox = create_project(OUTPUTS);
    let head = "# History\r\n\r\n## Unreleased\r\n```\r\n## Code\r\n```\r\n\r\n";
    let tail = "## 1.2.3\r\n\r\nHandwritten.\r\n";
    sandbox.write("generated/common-sys/CHANGELOG.md", format!("{head}{tail}"));
    (sandbox.run("update v9.1.0 --bump").assert_exit_code(0))
        .assert_stdout_contains("generated/full/CHANGELOG.md: added an entry");

    let expected = OUTPUTS.replace("'1.2.3' #", "\"1.3.0\" #") + "version = \"0.2.0\"\n";
    assert!(sandbox.read(CONFIG).ends_with(&expected), "{}", sandbox.read(CONFIG));
    assert!(sandbox.read("generated/full/Cargo.toml").contains("\nversion = \"0.2.0\""));
    let changelog = sandbox.read("generated/common-sys/CHANGELOG.md");
    let entry = changelog.strip_circumfix(head, tail).unwrap();
    assert!(entry.starts_with("## 1.3.0\r\n") && entry.contains("- command `clPoke`"), "{entry}");
    assert!(!sandbox.exists("generated/core12-sys/CHANGELOG.md"));
    let [raw, safe] =
        ["full-sys", "full"].map(|name| sandbox.read(&format!("generated/{name}/CHANGELOG.md")));
    assert!(raw.starts_with("# Changelog\n\n## 0.2.0\n") && !raw.contains("Rust method"));
    assert!(safe.contains("Rust method"));

    let before = read_project_files(&sandbox);
    for arguments in ["generate --check", "generate", "update v9.1.0 --bump"] {
        sandbox.run(arguments).assert_exit_code(0);
    }
    assert!(read_project_files(&sandbox) == before);
}

#[test]
fn bump_supports_a_default_output_and_inline_tables() {
    for config in ["", "output = []\n", "output = [{ layer = 'sys' }]\n"] {
        let sandbox = create_project(config);
        sandbox.run("update v9.1.0 --bump").assert_exit_code(0);
        assert!(sandbox.read(CONFIG).contains("version = \"0.2.0\""), "{}", sandbox.read(CONFIG));
        sandbox.run("generate --check").assert_exit_code(0);
    }
}

#[test]
fn a_dependent_follows_the_version_of_its_base() {
    for (base_extensions, steps, requirement) in
        [("all", ["major", "major"], "2.0.0"), ("none", ["patch", "minor"], "1.1.0")]
    {
        let sandbox = create_project(&format!(
            "[[output]]\nname = 'half'\nlayer = 'sys'\napi = '1.2'\nextensions = 'cl_khr_fp16'\n\
             base = 'common@1=generated/common'\n\
             [[output]]\nname = 'common'\nlayer = 'sys'\nversion = '1.0.0'\n\
             extensions = '{base_extensions}'\n"
        ));
        assert_eq!(list_steps(&run_json(&sandbox, "v9.1.0 --bump")), steps);
        assert!(sandbox.read(CONFIG).contains(&format!("common@{requirement}=generated/common")));
        sandbox.run("generate --check").assert_exit_code(0);
    }
}

#[test]
fn a_shared_raw_crate_is_bumped_with_its_dependent() {
    let sandbox = create_project(
        "[[output]]\nname = 'raw'\nlayer = 'sys'\n[[output]]\nname = 'safe'\nsys-crate = 'raw-sys'\n",
    );
    sandbox.run("update v9.1.0 --bump").assert_exit_code(0);
    assert!(sandbox.read("generated/safe/CHANGELOG.md").ends_with("Requires `raw` 0.2.0.\n"));
    assert!(!sandbox.exists("generated/safe-sys"));
    sandbox.run("generate --check").assert_exit_code(0);
}

#[test]
fn an_alias_of_the_same_type_breaks_only_the_safe_crate() {
    let sandbox = create_project("[[output]]\nname = 'raw'\nlayer = 'sys'\n[[output]]\n");
    let [definition, requirement] =
        [r#"<enum name="CL_FP_FMA" bitpos="5"/>"#, r#"<enum name="CL_FP_FMA"/>"#];
    let xml = edit_sample(&[
        (definition, &format!(r#"</enums><enums name="enums.bits" type="bitmask">{definition}"#)),
        (requirement, &format!(r#"</require><require comment="cl_device_type">{requirement}"#)),
    ]);
    sandbox.write("constant.xml", xml);
    assert_eq!(list_steps(&run_json(&sandbox, "constant.xml --dry-run")), ["patch", "major"]);

    // The safe crate's templates require this type's definition.
    let sandbox = create_project("[[output]]\nlayer = 'sys'\n");
    let typedef = "cl_uint</type> <name>cl_mem_info";
    for (ty, step) in [("cl_bool", "patch"), ("cl_int", "major")] {
        sandbox.write("type.xml", edit_sample(&[(typedef, &typedef.replace("cl_uint", ty))]));
        assert_eq!(list_steps(&run_json(&sandbox, "type.xml --dry-run"))[0], step);
    }
}

#[test]
fn an_extension_may_be_selected_ahead_of_the_update() {
    let sandbox = create_project("[[output]]\nlayer = 'sys'\nextensions = 'cl_khr_half'\n");
    let xml = edit_sample(&[("cl_khr_fp16", "cl_khr_half")]);
    sandbox.server.serve("/khronos/v9.2.0/xml/cl.xml", Response::ok(xml));
    assert_eq!(list_steps(&run_json(&sandbox, "v9.2.0")), ["minor"]);
}

#[test]
fn opencl_3_1_does_not_break_the_core_crates() {
    let sandbox = Sandbox::new();
    if sandbox.cache_releases(&["v3.0.19", "v3.1.1"]) {
        let outputs = "[[output]]\nname = 'core12'\napi = '1.2'\nextensions = 'none'\n\
                       [[output]]\nname = 'khr'\nextensions = 'cl_khr_*'\n[[output]]\n";
        sandbox.write(CONFIG, format!("release = 'v3.0.19'\n{outputs}"));
        let report = run_json(&sandbox, "v3.1.1 --offline --dry-run");
        // v3.1.1 adds the type `cl_properties` to OpenCL 1.0.
        assert_eq!(list_steps(&report), ["minor", "minor", "major"]);
    }
}

#[test]
fn a_constant_that_loses_its_type_is_a_warning() {
    let sandbox = create_project("[[output]]\nlayer = 'sys'\n");
    let hint = r#" comment="cl_device_info"><enum name="CL_DEVICE_HALF_FP_CONFIG"/>"#;
    let untyped = r#"><enum name="CL_DEVICE_HALF_FP_CONFIG"/>"#;
    let xml = edit_sample(&[(hint, untyped)]);
    sandbox.write("next.xml", xml);
    (sandbox.run("update next.xml --dry-run").assert_exit_code(0))
        .assert_stderr_contains("`CL_DEVICE_HALF_FP_CONFIG` lost its type `cl_device_info`")
        .assert_stderr_contains("next.xml:");
}

/// The profile defines `cl_icd_dispatch` once for each combination of two Cargo features.
#[test]
fn the_variants_of_a_type_are_compared_by_their_conditions() {
    let sandbox = Sandbox::new();
    if sandbox.cache_releases(&["v3.0.19", "v3.1.1"]) {
        let output = "[[output]]\nprofile = 'opencl-sys'\nextensions = 'none'\n";
        sandbox.write(CONFIG, format!("release = 'v3.0.19'\n{output}"));
        let report = run_json(&sandbox, "v3.1.1 --offline --dry-run");
        assert_eq!(list_steps(&report), ["minor"], "{report:#}");
        let changes = report["outputs"][0]["rust_changes"].as_array().unwrap();
        let name = "clGetKernelSuggestedLocalWorkSize";
        for path in [format!("cl_icd_dispatch::{name}"), format!("{name}_t")] {
            let changes = changes.iter().filter(|change| change["path"] == path);
            assert_eq!(
                Vec::from_iter(changes.map(|change| &change["aspect"])),
                ["added"],
                "{path}"
            );
        }
    }
}
