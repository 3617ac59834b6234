//! `list`

use crate::support::{
    InputFiles, OVERLAY, PINNED_RELEASE, ProcessOutput, Sandbox, get_known_releases,
};

/// Returns the first word of each line of standard output.
fn get_first_column(output: &ProcessOutput) -> Vec<&str> {
    output.assert_exit_code(0).stdout.lines().filter_map(|line| line.split(' ').next()).collect()
}

#[test]
fn versions_and_extensions_are_listed_one_per_line() {
    let versions = InputFiles::from_sample().run("list versions");
    assert_eq!(get_first_column(&versions), ["1.0", "1.1", "1.2", "2.0"]);
    versions.assert_stdout_contains("1.1  CL_VERSION_1_1  commands: 2 ");
    let extensions = InputFiles::from_sample().run("list extensions");
    let expected = ["cl_khr_fp16", "cl_khr_icd", "cl_khr_pci_bus_info", "cl_pocl_content_size"];
    assert_eq!(get_first_column(&extensions), expected);
    extensions.assert_stdout_contains("1.0.0  ratified\n");
}

#[test]
fn releases_are_listed_without_a_download() {
    let sandbox = Sandbox::new();
    let output = sandbox.run("list releases --release v3.0.12");
    assert_eq!(get_first_column(&output).len(), get_known_releases().len());
    let marked: Vec<_> = output.stdout.lines().filter(|line| line.ends_with("in use")).collect();
    assert!(matches!(marked[..], [line] if line.starts_with("v3.0.12 ")));
    assert!(sandbox.server.get_requests().is_empty());
}

#[test]
fn extensions_of_configured_overlays_are_listed() {
    let sandbox = Sandbox::new();
    sandbox.write("acme.xml", OVERLAY);
    sandbox.write("opencl-bindgen.toml", "release = 'sample'\noverlays = ['acme.xml']");
    assert_eq!(get_first_column(&sandbox.run("list extensions"))[0], "cl_acme_tiles");
}

#[test]
fn all_extensions_of_the_pinned_release_are_listed() {
    let Some(input) = InputFiles::from_release(PINNED_RELEASE) else { return };
    assert_eq!(get_first_column(&input.run("list extensions")).len(), 146);
}
