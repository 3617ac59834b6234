//! The specification's prose in the docs of the generated crates.

use std::fmt::Write;

use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag};

use super::{
    INPUT, assert_docs_contain, create_sandbox, find_docs, generate, list_docs, read_sources,
};
use crate::support::{CHAPTER_HEADER, Workspace, replace_first};

#[test]
fn a_command_gets_its_description_parameters_and_error_conditions() {
    let sandbox = create_sandbox();
    generate(&sandbox).assert_exit_code(0);
    let source = read_sources(&sandbox, "generated/opencl-bindings-sys");
    let docs = find_docs(&source, "pub type clSplitTileAt_fn");
    let docs = docs[docs.find("# Specification").unwrap()..].to_owned();
    snapbox::assert_data_eq!(docs, snapbox::file!["fixtures/expected.md"].raw());

    assert!(!find_docs(&source, "pub type clSplitTile_fn").contains("position of the cut"));
    assert_docs_contain(&source, "pub fn clRecordSplit", "[`clRecordSplit`] postpones a split.");
    assert_docs_contain(&source, "pub fn clRecordSplit", "- if `tile` is already split");
    assert_docs_contain(&source, "pub const CL_INVALID_VALUE:", "A bad argument.");
    assert_docs_contain(&source, "pub const CL_TILE_KEY_SIZE:", "is the length of a key.");
    assert_docs_contain(&source, "pub const CL_DEVICE_TILE_LABEL:", "A label such as `a|b`.");
    assert_docs_contain(&source, "pub const CL_DEVICE_TYPE_GPU:", "A tiled device is one of:");
    assert!(!source.to_lowercase().contains("proprietary"));
}

#[test]
fn the_safe_crate_has_the_prose_on_wrappers_getters_and_templates() {
    let sandbox = create_sandbox();
    generate(&sandbox).assert_exit_code(0);
    let source = read_sources(&sandbox, "generated/opencl-bindings");
    assert_docs_contain(&source, "pub fn tile_count(", "width × height.");
    let find_declarations = |text: &str| -> Vec<_> {
        let items = list_docs(&source).into_iter();
        items.filter(|(_, docs)| docs.contains(text)).map(|(line, _)| line).collect()
    };
    assert_eq!(
        find_declarations("[`CL_DEVICE_TILE_COUNT`]: fn@crate::Device::tile_count").len(),
        3
    );
    assert!(find_declarations("ends its life").contains(&"fn drop(&mut self) {"));
    assert!(find_declarations("starts its life").iter().any(|line| line.starts_with("pub fn ")));
}

#[test]
fn only_crates_with_prose_have_the_attribution() {
    let sandbox = create_sandbox();
    let assert_license = |flags: &str, license: &str| {
        sandbox.run(&format!("generate {flags}")).assert_exit_code(0);
        for name in ["opencl-bindings", "opencl-bindings-sys"] {
            let manifest = sandbox.read(&format!("generated/{name}/Cargo.toml"));
            assert!(manifest.contains(&format!("license = {license:?}")), "{manifest}");
            let readme = sandbox.read(&format!("generated/{name}/README.md"));
            for text in ["Copyright 2027 Acme.", "https://creativecommons.org/licenses/by/4.0/"] {
                assert_eq!(readme.contains(text), license.contains("CC-BY"), "{readme}");
            }
        }
    };
    assert_license(INPUT, "(MIT OR Apache-2.0) AND CC-BY-4.0");
    assert_license(&format!("{INPUT} --license Zlib"), "Zlib AND CC-BY-4.0");
    assert_license("--registry docs/xml/cl.xml", "MIT OR Apache-2.0");
    assert_license(&format!("{INPUT} --base base@1 --extensions cl_pocl_*"), "MIT OR Apache-2.0");
}

#[test]
fn the_docs_build_without_warnings_whichever_features_are_enabled() {
    let workspace = Workspace::new();
    workspace.write_checkout("docs");
    workspace.generate("tiled", &format!("{INPUT} --extensions cl_khr_*"));
    workspace.generate(
        "tiled-acme",
        &format!("{INPUT} --base tiled=crates/tiled --extensions cl_acme_*"),
    );
    workspace.run_cargo_without_warnings("doc --no-deps --all-features");
    workspace.run_cargo_without_warnings("doc --no-deps -p tiled-sys --no-default-features");
}

/// Fragments of AsciiDoc, Markdown, HTML and Rust. None of them opens a delimited block.
#[rustfmt::skip]
const FRAGMENTS: &[&str] = &[
    "word", "1.", "2)", " ", " ", " ", "\n", "\n\n", "\n* ", "\n** ", "\n. ", "\n+\nword", " +\n",
    "\n    ", "\t", "\r", "_", "__", "*", "**", "`", "x```", "~~~", "^", "# ", "> ", "- ", "=", "!",
    "[", "]", "(", ")", ":", "\\", "\\|", "<b>", "<!--", "&amp;", "<<a,", ">>", "http://a.example",
    "{", "}", "{CL_INVALID_VALUE}", "{cl_mem_TYPE}", "{clFlush}", "{gt}", "{lt}", "{vert}", "{sp}",
    "footnote:[", "pass:[", "+++", "*/", "\"", "\u{202e}", "\u{a0}", "\u{2028}", "é", "NOTE: ",
    "\n\n----\n```\npanic!()\n----\n\n",
];

#[test]
fn random_text_starts_no_doc_test_tag_heading_or_link() {
    const CONSTANT_COUNT: usize = 3000;
    let mut random = fastrand::Rng::with_seed(12);
    let (mut enums, mut required, mut rows) = (String::new(), String::new(), String::new());
    for index in 0..CONSTANT_COUNT {
        write!(enums, r#"<enum name="CL_R{index}" value="{index}"/>"#).unwrap();
        write!(required, r#"<enum name="CL_R{index}"/>"#).unwrap();
        let mut text = String::new();
        for _ in 0..random.usize(1..20) {
            text += random.choice(FRAGMENTS).unwrap();
        }
        // A line of repeated punctuation would open a block.
        let is_run =
            |line: &str| line != "----" && line.len() > 3 && !line.contains(char::is_alphabetic);
        let lines = text.split_inclusive(['\n', '\r']);
        let text: String =
            lines.filter(|line| !is_run(line.trim_end_matches(['\n', '\r']))).collect();
        let text = replace_footnotes(&text, index);
        writeln!(rows, "| {{CL_R{index}_anchor}}\n| {text}\n").unwrap();
    }
    let sandbox = create_sandbox();
    let additions = format!(
        r#"<enums name="random">{enums}</enums><feature api="opencl" name="CL_VERSION_2_2" number="2.2">
           <require>{required}</require></feature></registry>"#
    );
    let xml = replace_first(&sandbox.read("docs/xml/cl.xml"), "</registry>", &additions);
    sandbox.write("docs/xml/cl.xml", xml);
    let table = format!("{CHAPTER_HEADER}[cols=\"1,1\"]\n|====\n{rows}|====\n");
    sandbox.write("docs/api/appendix_g.asciidoc", table);
    sandbox.run(&format!("generate {INPUT} --layer sys")).assert_exit_code(0);

    let source = read_sources(&sandbox, "generated/opencl-bindings-sys");
    assert!(!source.contains(['\r', '\t', '\u{202e}']));
    let mut items = list_docs(&source);
    items.retain(|(line, docs)| line.starts_with("pub const CL_R") && docs.contains("\n\n"));
    assert!(items.len() > CONSTANT_COUNT * 9 / 10, "{}", items.len());
    items.iter().for_each(|(_, docs)| assert_is_plain_markdown(docs));
}

/// Keeps the number of footnotes below the limit.
fn replace_footnotes(text: &str, index: usize) -> String {
    if index.is_multiple_of(2) { text.to_owned() } else { text.replace("footnote:", "stem:") }
}

#[track_caller]
fn assert_is_plain_markdown(docs: &str) {
    let options =
        Options::ENABLE_TABLES | Options::ENABLE_FOOTNOTES | Options::ENABLE_STRIKETHROUGH;
    let report_link = |link: pulldown_cmark::BrokenLink| panic!("{link:?} is undefined:\n{docs}");
    for event in Parser::new_with_broken_link_callback(docs, options, Some(report_link)) {
        let is_allowed = match &event {
            Event::Start(Tag::CodeBlock(kind)) => *kind == CodeBlockKind::Fenced("c".into()),
            Event::Start(Tag::Link { dest_url, .. }) => dest_url.contains("@crate::"),
            Event::Start(tag) => {
                matches!(
                    tag,
                    Tag::Paragraph | Tag::List(_) | Tag::Item | Tag::Emphasis | Tag::Strong
                )
            }
            event => {
                matches!(event, Event::End(_) | Event::Text(_) | Event::Code(_) | Event::SoftBreak)
            }
        };
        assert!(is_allowed, "{event:?} in:\n{docs}");
    }
}
