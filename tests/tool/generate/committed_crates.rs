//! The crates in `generated/`.

use std::fs;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use crate::support::{PINNED_RELEASE, ProcessOutput, Workspace, collapse_whitespace};

fn get_checkout_path(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// Returns the path and the text of each generated Rust file.
fn read_sources() -> impl Iterator<Item = (PathBuf, String)> {
    let paths =
        WalkDir::new(get_checkout_path("generated")).into_iter().flatten().map(|e| e.into_path());
    paths
        .filter(|path| path.extension().is_some_and(|extension| extension == "rs"))
        .map(|path| (path.clone(), fs::read_to_string(path).unwrap()))
}

#[test]
fn the_committed_crates_are_up_to_date() {
    let Some(workspace) = Workspace::with_releases(&[PINNED_RELEASE]) else { return };
    let mut check = workspace.create_tool_command("generate --check --offline --config");
    ProcessOutput::capture(check.arg(get_checkout_path("opencl-bindgen.toml"))).assert_exit_code(0);
}

#[test]
fn the_readme_excerpt_matches_the_generated_code() {
    let code = collapse_whitespace(&read_sources().map(|(_, source)| source).collect::<String>());
    let quoted = include_str!("../../../README.md").split("```text\n").nth(1).unwrap();
    for item in quoted.split("```").next().unwrap().split("\n\n") {
        assert!(code.contains(&collapse_whitespace(item)), "{item}");
    }
}

/// `extern "C"` would be incorrect only on 32-bit Windows, where no test runs.
#[test]
fn every_function_and_callback_has_the_system_calling_convention() {
    let mut count = 0;
    for (path, source) in read_sources() {
        // The C library's `atexit` and its handler are `cdecl` on every target.
        let source = collapse_whitespace(&source)
            .replace(r#"extern "C" { safe fn atexit(handler: extern "C" fn())"#, "")
            .replace(r#"extern "C" fn stop_threads()"#, "");
        let system = source.matches("extern \"system\"").count();
        let all = source.matches("extern \"").count() + source.matches("extern fn").count();
        assert_eq!(system, all, "{}", path.display());
        count += system;
    }
    assert!(count > 252, "{count}");
}
