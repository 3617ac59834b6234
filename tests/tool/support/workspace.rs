//! A Cargo workspace of generated crates, so that one Cargo command builds many of them.

use std::ops::Deref;

use super::{ProcessOutput, Sandbox, SysItems};

const MANIFEST: &str = r#"
[workspace]
members = ["crates/*"]
exclude = ["unpacked"]
resolver = "3"

[profile.dev]
debug = false
incremental = false
"#;

/// A sandbox whose members are in `crates/`. All workspaces share a target directory, in which
/// Cargo identifies a member by name, so package names must be unique across tests.
pub struct Workspace(Sandbox);

impl Workspace {
    pub fn new() -> Self {
        let sandbox = Sandbox::new();
        sandbox.write("Cargo.toml", MANIFEST);
        sandbox.write("Cargo.lock", include_str!("../../bindings/Cargo.lock"));
        Self(sandbox)
    }

    /// Returns a workspace with the releases `tags` in its cache, or `None` if one is missing.
    pub fn with_releases(tags: &[&str]) -> Option<Self> {
        Some(Self::new()).filter(|workspace| workspace.cache_releases(tags))
    }

    pub fn try_generate(&self, name: &str, arguments: &str) -> ProcessOutput {
        self.run(&format!("generate --offline --out crates --name {name} {arguments}"))
    }

    /// Adds the crates `name` and `name-sys`.
    #[track_caller]
    pub fn generate(&self, name: &str, arguments: &str) {
        self.try_generate(name, arguments).assert_exit_code(0);
    }

    /// Adds a stub driver called `name`.
    #[track_caller]
    pub fn generate_stub_driver(&self, name: &str, arguments: &str) {
        self.run(&format!("stub-driver --out crates/{name} --name {name} {arguments}"))
            .assert_exit_code(0);
    }

    /// Adds a binary package. Each dependency is an `(alias, member)` pair.
    pub fn add_program(&self, name: &str, dependencies: &[(&str, &str)], source: &str) {
        let mut manifest =
            format!("[package]\nname = \"{name}\"\nedition = \"2024\"\n[dependencies]\n");
        for (alias, member) in dependencies {
            manifest +=
                &format!("{alias} = {{ package = \"{member}\", path = \"../{member}\" }}\n");
        }
        self.write(&format!("crates/{name}/Cargo.toml"), manifest);
        self.write(&format!("crates/{name}/src/main.rs"), source);
    }

    /// Parses the public items of the crate `{name}-sys`.
    pub fn parse_sys_items(&self, name: &str) -> SysItems {
        SysItems::parse(self.read_files(&format!("crates/{name}-sys/src")).values())
    }

    /// Runs Cargo, asserts that it succeeds without warnings, and returns its standard output.
    #[track_caller]
    pub fn run_cargo_without_warnings(&self, arguments: &str) -> String {
        let output = self.run_cargo("", arguments);
        assert!(!output.assert_exit_code(0).stderr.contains("warning"), "{}", output.stderr);
        output.stdout
    }
}

impl Deref for Workspace {
    type Target = Sandbox;

    fn deref(&self) -> &Sandbox {
        &self.0
    }
}
