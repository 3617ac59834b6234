//! The specification as an input: `--spec` and the key `spec`.

mod facts;
mod input;
mod prose;
mod releases;
mod update;

use crate::support::{ProcessOutput, Sandbox, collapse_whitespace};

/// The flags that read the checkout in `docs`.
const INPUT: &str = "--registry docs/xml/cl.xml --spec docs";

fn create_sandbox() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write_checkout("docs");
    sandbox
}

fn generate(sandbox: &Sandbox) -> ProcessOutput {
    sandbox.run(&format!("generate --offline {INPUT}"))
}

/// Returns all source files of the crate in `directory`, concatenated.
fn read_sources(sandbox: &Sandbox, directory: &str) -> String {
    sandbox.read_files(&format!("{directory}/src")).into_values().collect()
}

/// Returns the Markdown of each doc comment in `source`, with the declaration that follows it.
fn list_docs(source: &str) -> Vec<(&str, String)> {
    let (mut items, mut docs) = (Vec::new(), String::new());
    for line in source.lines().map(str::trim_start) {
        if let Some(text) = line.strip_prefix("///") {
            docs.extend([text.trim_prefix(' '), "\n"]);
        } else if !line.starts_with("#[") && !docs.is_empty() {
            items.push((line, std::mem::take(&mut docs)));
        }
    }
    items
}

/// Returns the Markdown of the first item whose declaration starts with `declaration`.
#[track_caller]
fn find_docs(source: &str, declaration: &str) -> String {
    let item = list_docs(source).into_iter().find(|(line, _)| line.starts_with(declaration));
    item.unwrap_or_else(|| panic!("no documented {declaration:?}")).1
}

#[track_caller]
fn assert_docs_contain(source: &str, declaration: &str, expected: &str) {
    let docs = collapse_whitespace(&find_docs(source, declaration));
    assert!(docs.contains(expected), "no {expected:?} in:\n{docs}");
}
