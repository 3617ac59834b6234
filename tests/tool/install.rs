//! The tool after `cargo install`, outside the checkout.

use crate::support::Workspace;

const CHECKOUT: &str = env!("CARGO_MANIFEST_DIR");

const PROGRAM: &str = r#"fn main() {
    print!("{}", !bindings::platforms().unwrap().is_empty());
}"#;

/// Installs the tool from `source`, and runs a program on the crates that it generates.
fn assert_installed_tool_works(workspace: &Workspace, name: &str, source: &str) {
    workspace
        .run_cargo("", &format!("install --debug --locked --root tool {source}"))
        .assert_exit_code(0);
    let generate =
        format!("tool/bin/opencl-bindgen generate --release sample --out crates --name {name}");
    workspace.run_shell(&generate).assert_exit_code(0);
    workspace.add_program(&format!("{name}-user"), &[("bindings", name)], PROGRAM);
    assert_eq!(workspace.run_cargo_without_warnings(&format!("run --package {name}-user")), "true");
}

#[test]
#[ignore = "builds the tool"]
fn installs_from_the_package_archive() {
    let workspace = Workspace::new();
    let package = "package --locked --allow-dirty --no-verify --target-dir";
    workspace
        .run_cargo(CHECKOUT, &format!("{package} {}", workspace.get_path("").display()))
        .assert_exit_code(0);
    workspace
        .run_shell("mkdir unpacked && tar xzf package/*.crate -C unpacked --strip-components 1")
        .assert_exit_code(0);
    assert_installed_tool_works(&workspace, "packaged", "--path unpacked");
}

#[test]
#[ignore = "builds the tool"]
fn installs_from_a_git_url() {
    let source = format!("--git file://{CHECKOUT} opencl-bindgen");
    assert_installed_tool_works(&Workspace::new(), "cloned", &source);
}
