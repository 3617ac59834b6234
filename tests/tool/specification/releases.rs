//! Khronos's own sources, which are read from the mirror directory or the cache.

use std::collections::BTreeSet;
use std::fs;

use super::{list_docs, read_sources};
use crate::support::{PINNED_RELEASE, Sandbox, Workspace, find_specification, read_release};

/// Returns the flags that read release `tag` and its specification in place.
fn get_input_flags(tag: &str) -> Option<String> {
    let mirror = find_specification(tag)?.parent()?.display().to_string();
    Some(format!("--mirror {mirror} --release {tag} --spec release"))
}

#[test]
fn the_built_in_annotations_agree_with_the_pinned_release() {
    let Some(flags) = get_input_flags(PINNED_RELEASE) else { return };
    let output = Sandbox::new().run(&format!("lint --offline {flags}"));
    for code in ["[specification-mismatch]", "[malformed-asciidoc]", "[unlicensed-prose]"] {
        assert!(!output.assert_exit_code(0).stderr.contains(code), "{}", output.stderr);
    }
}

#[test]
fn both_crates_document_most_items_without_leftover_markup() {
    for (tag, minimum_command_count) in [("v3.0.19", 178), (PINNED_RELEASE, 180)] {
        let (Some(flags), sandbox) = (get_input_flags(tag), Sandbox::new()) else { return };
        sandbox.run(&format!("generate --offline {flags}")).assert_exit_code(0);
        let plain_flags = flags.replace("--spec release", "--out plain");
        sandbox.run(&format!("generate --offline {plain_flags}")).assert_exit_code(0);
        for (name, alias_prefix, minimum_constant_count) in [
            ("opencl-bindings-sys", "pub const ", 650),
            ("opencl-bindings", "#[doc(alias = \"", 560),
        ] {
            let source = read_sources(&sandbox, &format!("generated/{name}"));
            let plain = read_sources(&sandbox, &format!("plain/{name}"));
            let plain_lines: BTreeSet<_> = plain.lines().collect();
            let (mut commands, mut constants, mut has_prose) =
                (BTreeSet::new(), BTreeSet::new(), false);
            for line in source.lines() {
                let code = line.trim_start();
                commands.extend(code.strip_prefix("/// # Specification of "));
                if let Some(rest) =
                    code.strip_prefix(alias_prefix).filter(|it| it.starts_with("CL_"))
                {
                    constants.extend(rest.split([':', '"']).next().filter(|_| has_prose));
                }
                has_prose = !code.is_empty()
                    && (has_prose || code.starts_with("///") && !plain_lines.contains(line));
            }
            println!("{tag} {name}: {} commands, {} constants", commands.len(), constants.len());
            assert!(
                commands.len() >= minimum_command_count
                    && constants.len() >= minimum_constant_count
            );
            let markup = [
                "{CL_",
                "{cl",
                "{fn-",
                "_anchor",
                "_TYPE}",
                "ifdef::",
                "endif::",
                "include::",
                "footnote:",
                "\\<\\<",
                "|===",
                "{generated}",
                "{empty}",
                "{times}",
                "\\[NOTE",
                "\\`",
                "\\_\\_",
            ];
            for (declaration, docs) in list_docs(&source) {
                let leftover = markup.iter().find(|text| docs.contains(**text));
                assert!(leftover.is_none(), "{leftover:?} in the docs of `{declaration}`");
            }
        }
    }
}

#[test]
fn a_checkout_of_another_release_is_named() {
    let (Some(flags), Some(checkout)) =
        (get_input_flags(PINNED_RELEASE), find_specification("v3.0.19"))
    else {
        return;
    };
    let flags = flags.replace("--spec release", &format!("--spec {}", checkout.display()));
    (Sandbox::new().run(&format!("generate --offline {flags}")).assert_exit_code(2))
        .assert_stderr_contains("is at release v3.0.19, but the registry is v3.1.1");
}

#[test]
#[ignore = "slow"]
fn the_docs_of_the_pinned_release_have_no_warnings_and_add_no_doc_tests() {
    let (Some(flags), workspace) = (get_input_flags(PINNED_RELEASE), Workspace::new()) else {
        return;
    };
    workspace.generate("specified", &flags);
    workspace.generate("specified12", &format!("{flags} --api 1.2 --extensions none"));
    workspace.run_cargo_without_warnings("doc --no-deps --all-features");
    workspace.run_cargo_without_warnings("doc --no-deps -p specified-sys --no-default-features");
    workspace.run_cargo_without_warnings("clippy --all-features");
    workspace.generate("unspecified", &flags.replace("--spec release", ""));
    let count_doc_tests = |name: &str| {
        let arguments = format!("test --doc --all-features -p {name} -p {name}-sys -- --list");
        workspace.run_cargo_without_warnings(&arguments).matches(": test").count()
    };
    assert_eq!(count_doc_tests("specified"), count_doc_tests("unspecified"));
}

fn is_word_character(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_'
}

/// The items that v3.1.1 adds are renamed, so that no built-in annotation applies to them.
#[test]
fn an_update_types_every_new_core_and_khr_query_without_annotations() {
    let (Some(old_xml), Some(directory)) = (read_release("v3.0.19"), find_specification("v3.1.1"))
    else {
        return;
    };
    let new_xml = fs::read_to_string(directory.join("xml/cl.xml")).unwrap();
    let [old_words, new_words] = [&old_xml, &new_xml]
        .map(|xml| xml.split(|c| !is_word_character(c)).collect::<BTreeSet<_>>());
    let queries: toml::Table =
        include_str!("../../../registry/annotations/queries.toml").parse().unwrap();
    let queries = queries["query"].as_table().unwrap();
    let is_new = |name: &str| new_words.contains(name) && !old_words.contains(name);
    let rename_word = |word: &str| match word.trim_suffix("_anchor") {
        name if is_new(name) && queries.contains_key(name) => word.replacen("CL_", "CL_NEW_", 1),
        _ => word.to_owned(),
    };
    let rename = |text: &str| -> String {
        let words = text.split_inclusive(|c| !is_word_character(c));
        let parts =
            words.map(|it| it.split_at(it.trim_end_matches(|c| !is_word_character(c)).len()));
        parts.map(|(word, separator)| rename_word(word) + separator).collect()
    };
    let sandbox = Sandbox::new();
    sandbox.write("cache/v3.0.19/xml/cl.xml", &old_xml);
    sandbox.write("cache/v3.1.9/xml/cl.xml", rename(&new_xml));
    for entry in fs::read_dir(directory.join("api")).unwrap() {
        let path = entry.unwrap().path();
        let text = rename(&fs::read_to_string(&path).unwrap());
        sandbox.write(&format!("cache/v3.1.9/api/{}", path.file_name().unwrap().display()), text);
    }
    sandbox
        .write("opencl-bindgen.toml", "release = 'v3.0.19'\n[[output]]\nextensions = 'cl_khr_*'\n");
    sandbox.run("update v3.1.9 --offline").assert_exit_code(0);
    fs::remove_dir_all(sandbox.get_path("cache/v3.1.9/api")).unwrap();
    sandbox.run("generate --offline --check").assert_exit_code(0);

    // The getters have the types that the built-in annotations give. The specification has no text
    // for the experimental `cl_khr_unified_svm`.
    sandbox.write("cache/v3.1.1/xml/cl.xml", &new_xml);
    sandbox
        .run("generate --offline --release v3.1.1 --extensions cl_khr_* --out annotated")
        .assert_exit_code(0);
    let [actual, expected] = ["generated", "annotated"]
        .map(|it| read_sources(&sandbox, &format!("{it}/opencl-bindings")));
    let find_result_type = |source: &str, key: &str| {
        let (_, getter) = source.split_once(&format!("#[doc(alias = \"{key}\")]"))?;
        Some(getter.split_once(" -> ")?.1.split_once(" {")?.0.to_owned())
    };
    let keys = queries.keys().filter(|key| is_new(key) && !key.contains("_SVM_"));
    let typed_keys: Vec<_> =
        keys.filter(|key| find_result_type(&expected, key).is_some()).collect();
    assert_eq!(typed_keys.len(), 13, "{typed_keys:?}");
    for key in typed_keys {
        assert_eq!(
            find_result_type(&actual, &rename_word(key)),
            find_result_type(&expected, key),
            "{key}"
        );
    }
}
