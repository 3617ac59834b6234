//! The samples of the reference pages are valid, and their tables are complete.

use std::fs;
use std::path::Path;

use super::parse_code_blocks;
use crate::support::{InputFiles, PINNED_RELEASE, Sandbox, Workspace};

const CONFIGURATION: &str = include_str!("../../../docs/configuration.md");
const OVERLAYS: &str = include_str!("../../../docs/overlays.md");
const ANNOTATIONS: &str = include_str!("../../../docs/annotations.md");

/// Returns the code blocks of both pages that are in `language`.
fn get_samples(language: &str) -> Vec<&'static str> {
    let blocks = [OVERLAYS, ANNOTATIONS].into_iter().flat_map(parse_code_blocks);
    blocks.filter(|block| block.0 == language).map(|(_, text)| text).collect()
}

#[test]
fn every_sample_lints_without_warnings_and_generates() {
    let (overlays, annotations) = (get_samples("xml"), get_samples("toml"));
    assert!(overlays.len() == 1 && !annotations.is_empty(), "all annotations are for one overlay");
    let sandbox = Sandbox::new();
    sandbox.write("dma.xml", overlays[0]);
    for text in [""].into_iter().chain(annotations) {
        sandbox.write("dma.toml", text);
        sandbox.run("lint --release sample --overlay dma.xml --deny-warnings").assert_exit_code(0);
        sandbox.run("generate --release sample --overlay dma.xml").assert_exit_code(0);
    }
}

#[test]
fn the_configuration_sample_generates() {
    let sandbox = Sandbox::new();
    if !sandbox.cache_releases(&[PINNED_RELEASE]) {
        return;
    }
    let mut blocks = parse_code_blocks(CONFIGURATION);
    let (_, config) = blocks.find(|(language, _)| *language == "toml").unwrap();
    sandbox.write("opencl-bindgen.toml", config);
    (sandbox.run("generate").assert_exit_code(0))
        .assert_stdout_contains("generated/opencl12: ")
        .assert_stdout_contains("crates/opencl-khr-sys: ")
        .assert_stdout_contains("include: ");
}

#[test]
fn the_publishing_sample_compiles() {
    let Some(workspace) = Workspace::with_releases(&[PINNED_RELEASE]) else { return };
    let blocks = parse_code_blocks(include_str!("../../../docs/publishing.md"));
    let mut blocks = blocks.filter(|(language, _)| *language != "sh");
    workspace.write("opencl-bindgen.toml", blocks.next().unwrap().1);
    workspace.write("generated/my-opencl/src/helpers.rs", blocks.next().unwrap().1);
    workspace.write("Cargo.toml", workspace.read("Cargo.toml").replace("crates/", "generated/"));
    assert!(!workspace.run("generate").assert_exit_code(0).stderr.contains("warning"));
    workspace.run_cargo_without_warnings("check --features my-opencl/serde");
}

#[test]
fn every_precondition_rule_is_described() {
    let annotations: toml::Table =
        include_str!("../../../registry/annotations/preconditions.toml").parse().unwrap();
    for rule in annotations["rule"].as_table().unwrap().keys() {
        assert!(ANNOTATIONS.contains(&format!("| `{rule}` |")), "{rule}");
    }
}

#[test]
fn every_link_between_pages_resolves() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let pages = fs::read_dir(root.join("docs")).unwrap().map(|entry| entry.unwrap().path());
    let to_anchor = |heading: &str| {
        let is_kept = |c: &char| c.is_alphanumeric() || " -_".contains(*c);
        heading.chars().filter(is_kept).collect::<String>().trim().to_lowercase().replace(' ', "-")
    };
    for page in pages.chain([root.join("README.md"), root.join("CHANGELOG.md")]) {
        let text = fs::read_to_string(&page).unwrap();
        let prose: String = text.split("```").step_by(2).collect();
        let links = prose.split("](").skip(1).map(|rest| rest.split(')').next().unwrap());
        for link in links.filter(|link| !link.contains("://")) {
            let (path, anchor) = link.split_once('#').unwrap_or((link, ""));
            let target = if path.is_empty() { page.clone() } else { page.with_file_name(path) };
            assert!(target.exists(), "{page:?} links to the missing `{link}`");
            if !anchor.is_empty() {
                let target_text = fs::read_to_string(target).unwrap();
                let mut headings = target_text.lines().filter(|line| line.starts_with('#'));
                let has_anchor = headings.any(|heading| to_anchor(heading) == anchor);
                assert!(has_anchor, "{page:?} links to the missing heading `{link}`");
            }
        }
    }
}

/// The error for an unknown key lists the known ones.
#[test]
fn every_annotation_key_is_described() {
    for table in [
        "command.a",
        "command.a.params.b",
        "constant.a",
        "type.a",
        "extension.a",
        "query.a",
        "[correction]",
    ] {
        let diagnostics =
            InputFiles::from_sample().with_annotations(format!("[{table}]\nunknown = 1")).lint();
        let keys: Vec<_> = diagnostics[0].message.split('`').skip(3).step_by(2).collect();
        assert!(keys.len() > 2, "{diagnostics:#?}");
        for key in keys {
            assert!(ANNOTATIONS.contains(&format!("`{key}`")), "`{key}` of [{table}]");
        }
    }
}
