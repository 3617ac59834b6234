//! `generate --profile`

mod clients;
mod options;
mod public_items;

use std::path::PathBuf;

use crate::support::{PINNED_RELEASE, Sandbox};

/// The dependencies on the published crates that the built-in profile is tested with.
const PUBLISHED_CRATES: &str = r#"
opencl-sys = "=0.6.5"
cl3 = "=0.13.2"
opencl3 = "=0.12.4"
"#;

/// Returns a sandbox with the generated crate in `patches/opencl-sys`, or `None` if the release is
/// missing.
fn generate_opencl_sys() -> Option<Sandbox> {
    let sandbox = Some(Sandbox::new()).filter(|it| it.cache_releases(&[PINNED_RELEASE]))?;
    let output = sandbox.run("generate --offline --profile opencl-sys --out patches");
    assert_eq!(output.assert_exit_code(0).stderr, "");
    Some(sandbox)
}

/// Writes the binary package `name` in the directory `name`. `tables` follow `[dependencies]`.
fn write_program(sandbox: &Sandbox, name: &str, tables: &str, source: &str) {
    let manifest = format!(
        "[package]\nname = \"{name}\"\nedition = \"2024\"\n[workspace]\n\
         [profile.dev]\ndebug = false\nincremental = false\n[dependencies]\n{tables}"
    );
    sandbox.write(&format!("{name}/Cargo.toml"), manifest);
    sandbox.write(&format!("{name}/src/main.rs"), source);
}

/// A crate from Cargo's registry.
struct PublishedCrate {
    directory: PathBuf,
    features: Vec<String>,
}

/// Has Cargo download `name`, which is one of [`PUBLISHED_CRATES`].
fn fetch_published_crate(sandbox: &Sandbox, name: &str) -> PublishedCrate {
    write_program(sandbox, "published", PUBLISHED_CRATES, "fn main() {}");
    let output = sandbox.run_cargo("published", "metadata --format-version 1");
    let metadata: serde_json::Value =
        serde_json::from_str(&output.assert_exit_code(0).stdout).unwrap();
    let mut packages = metadata["packages"].as_array().unwrap().iter();
    let package = packages.find(|package| package["name"] == name).unwrap();
    PublishedCrate {
        directory: PathBuf::from(package["manifest_path"].as_str().unwrap()).with_file_name(""),
        features: package["features"].as_object().unwrap().keys().cloned().collect(),
    }
}
