//! The Cargo features of the crates.

use crate::support::{PINNED_RELEASE, Workspace};

#[test]
#[ignore = "slow"]
fn each_feature_compiles_in_isolation() {
    let Some(workspace) = Workspace::with_releases(&[PINNED_RELEASE]) else { return };
    let overlays = "--overlay builtin:amd --overlay builtin:nvidia";
    workspace.generate("isolated", &format!("--release {PINNED_RELEASE} {overlays}"));
    for package in ["isolated-sys", "isolated"] {
        let manifest = workspace.read(&format!("crates/{package}/Cargo.toml"));
        let manifest: toml::Table = manifest.parse().unwrap();
        let check = format!("check --package {package} --no-default-features");
        workspace.run_cargo_without_warnings(&check);
        for feature in manifest["features"].as_table().unwrap().keys() {
            workspace.run_cargo_without_warnings(&format!("{check} --features {feature}"));
        }
    }
}
