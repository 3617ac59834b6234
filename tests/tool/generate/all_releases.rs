//! All releases of the registry.

use crate::support::{PINNED_RELEASE, Workspace, collapse_whitespace, get_known_releases};

fn get_tags() -> Vec<&'static str> {
    get_known_releases().iter().map(|release| release.tag.as_str()).collect()
}

/// Creates a workspace with the crates of every release, generated with `--layer {layer}`.
fn generate_all(layer: &str) -> Option<Workspace> {
    let workspace = Workspace::with_releases(&get_tags())?;
    for tag in get_tags() {
        let name = format!("{layer}-{}", tag.to_lowercase().replace('.', "-"));
        workspace.generate(&name, &format!("--release {tag} --layer {layer}"));
    }
    Some(workspace)
}

#[test]
fn generation_is_deterministic() {
    let Some((first, second)) = generate_all("safe").zip(generate_all("safe")) else { return };
    let (first, second) = (first.read_files("crates"), second.read_files("crates"));
    assert!(first.keys().eq(second.keys()));
    assert_eq!(first.keys().find(|&path| first[path] != second[path]), None);
}

#[test]
fn every_sys_crate_compiles() {
    let Some(workspace) = generate_all("sys") else { return };
    workspace.run_cargo_without_warnings("check --all-features");
}

#[test]
#[ignore = "slow"]
fn every_safe_crate_compiles() {
    let Some(workspace) = generate_all("safe") else { return };
    workspace.run_cargo_without_warnings("check --all-features");
}

#[test]
fn known_errors_are_corrected_with_a_note() {
    // The last release with the error, a substring of the note, and the corrected code.
    let errors = [
        ("V2.2-11", "return a status", "num_devices: *mut cl_uint, ) -> cl_int;"),
        ("V2.2-11", "should define cl_uchar", "pub type cl_uchar = u8;"),
        ("V2.2-11", "second CL_VERSION_1_2", "mod v2_0;"),
        ("v3.0.5", "cl_khr_mipmap_image is misspelled", "mod cl_khr_mipmap_image;"),
        ("v3.0.5", "cl_ext_device_fission has the name", "mod cl_ext_device_fission;"),
        ("v3.0.10", "are swapped", "fn( param_name: cl_layer_info, param_value_size: usize,"),
        ("v3.0.14", "is 0x4, not 0x1", "CL_ME_SKIP_BLOCK_TYPE_8x8_INTEL: cl_uint = 0x4;"),
    ];
    let Some(workspace) = Workspace::with_releases(&get_tags()) else { return };
    let generate =
        |tag| workspace.try_generate("corrected", &format!("--release {tag} --layer sys"));
    for (tag, note, corrected) in errors {
        generate(tag)
            .assert_exit_code(0)
            .assert_stderr_contains("note")
            .assert_stderr_contains(note);
        let source: String = workspace.read_files("crates").into_values().collect();
        let source = collapse_whitespace(&source);
        assert!(source.contains(corrected), "{tag} does not contain `{corrected}`");
        assert!(!source.contains("-> *mut cl_"), "{tag} has a command that returns a pointer");
    }
    assert_eq!(generate(PINNED_RELEASE).assert_exit_code(0).stderr, "");
}
