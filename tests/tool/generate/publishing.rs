//! License files, package metadata, rustfmt, and the warnings about the rules of crates.io.

use super::customization::generate_with_keys;
use crate::support::{Sandbox, Workspace};

#[test]
fn formatting_the_workspace_keeps_the_output_up_to_date() {
    let workspace = Workspace::new();
    workspace.write("rustfmt.toml", "hard_tabs = true");
    let keys =
        "name = 'formatted'\nout = 'crates'\n[[output]]\nkind = 'stub-driver'\nout = 'crates/stub'";
    generate_with_keys(&workspace, keys).assert_exit_code(0);
    workspace.add_program("formatted-user", &[("cl", "formatted")], "fn main() { main() }");
    workspace.run_cargo("", "fmt --all").assert_exit_code(0);
    assert!(workspace.read("crates/formatted-user/src/main.rs").contains('\t'));
    workspace.run("generate --check").assert_exit_code(0);
}

#[test]
fn a_package_contains_the_license_files_and_the_configured_metadata() {
    let workspace = Workspace::new();
    workspace.write("intro.md", "# Introduction\r\n");
    workspace.write("COPYING", "The terms.\n");
    let keys = r#"
        name = "licensed"
        out = "crates"
        package = { authors = ["A. \"B\" C"], description = "Both", metadata.docs.rs.targets = [] }
        [output.safe]
        package.description = "Two\nlines"
        readme = "intro.md"
        license-files = ["COPYING"]
    "#;
    assert_eq!(generate_with_keys(&workspace, keys).assert_exit_code(0).stderr, "");
    for (name, description, expected_files) in [
        ("licensed-sys", "Both", &["LICENSE-APACHE", "LICENSE-MIT", "README.md"][..]),
        ("licensed", "Two\nlines", &["COPYING", "README.md"]),
    ] {
        let list = workspace.run_cargo("", &format!("package --list --offline --package {name}"));
        let files = list.assert_exit_code(0).stdout.lines();
        let files = files.filter(|it| it.starts_with(char::is_uppercase) && !it.contains("Cargo"));
        assert_eq!(Vec::from_iter(files), expected_files);
        let manifest: toml::Table =
            workspace.read(&format!("crates/{name}/Cargo.toml")).parse().unwrap();
        assert_eq!(manifest["package"]["description"].as_str(), Some(description));
        let docs_rs = manifest["package"]["metadata"]["docs"]["rs"].as_table().unwrap();
        assert_eq!(Vec::from_iter(docs_rs.keys()), ["all-features", "targets"]);
    }
    assert!(workspace.read("crates/licensed/README.md").ends_with("\n# Introduction\n"));
    assert!(
        workspace.read("crates/licensed-sys/LICENSE-MIT").contains("\nCopyright (c) A. \"B\" C\n")
    );
}

#[test]
fn license_files_follow_the_license_and_keep_the_users_file() {
    let sandbox = Sandbox::new();
    sandbox.write("generated/opencl-bindings/LICENSE-MIT", "The user's text.");
    generate_with_keys(&sandbox, "").assert_exit_code(0);
    assert!(sandbox.read("generated/opencl-bindings/LICENSE-APACHE").contains("Apache License"));
    generate_with_keys(&sandbox, "license = 'MIT'").assert_exit_code(0);
    assert!(!sandbox.exists("generated/opencl-bindings/LICENSE-APACHE"));
    assert_eq!(sandbox.read("generated/opencl-bindings/LICENSE-MIT"), "The user's text.");
    sandbox.run("generate --check").assert_exit_code(0);
}

#[test]
fn each_violation_of_a_publishing_rule_is_a_warning() {
    let sandbox = Sandbox::new();
    for (keys, expected) in [
        ("license = 'Apache2'", "`Apache2` is not an SPDX expression"),
        ("license = 'MIT OR'", "`MIT OR` is not an SPDX expression"),
        ("license = 'MIT OR Zlib'", "has no text of the license `Zlib`"),
        ("base = 'other'\nextensions = 'cl_khr_fp16'", "`other-sys` has `version = \"*\"`"),
        ("dependencies.log.git = 'https://example.com/log'", "`log` has no version"),
        ("dependencies.log = { version = '1', registry = 'acme' }", "is in another registry"),
        ("package.keywords = ['a', 'b', 'c', 'd', 'e', 'f']", "`keywords` has 6 entries"),
        ("package.keywords = ['two words']", "the keyword \"two words\" is invalid"),
        ("package.description = ' '", "`description` must have 1 to 1000 bytes"),
        ("package.homepage = 'example.com'", "`homepage` is not a URL"),
    ] {
        let keys = format!("layer = 'sys'\n{keys}");
        generate_with_keys(&sandbox, &keys).assert_exit_code(0).assert_stderr_contains(expected);
        let output = generate_with_keys(&sandbox, &format!("{keys}\npackage.publish = false"));
        assert_eq!(output.assert_exit_code(0).stderr, "");
    }
}
