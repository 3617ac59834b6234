//! Turns each row of `expected_values/`, and each command and getter of the generated crates, into
//! a macro call, because only code can name them. Also prepares the pages that are doc tests.

mod inventory;

use std::path::{Path, PathBuf};
use std::{env, fs};

fn main() {
    write_table_array("c-constants", |row| format!("constant!({}, {:?})", row[0], row[2]));
    write_table_array("c-layouts", |row| {
        let offsets = row[4].split_whitespace().map(|offset| format!(", r#{offset}"));
        format!("layout!({}{})", row[..4].join(", "), offsets.collect::<String>())
    });
    write_array("commands", inventory::list_commands());
    write_array("getters", inventory::list_driver_getters());
    write_array("stubbed-getters", inventory::list_stubbed_getters());
    for page in ["README.md", "docs/from-opencl3.md", "docs/using-the-crates.md"] {
        write_page(page.trim_prefix("docs/"), read_watched(&Path::new("../..").join(page)));
    }
    write_page("doc-examples.md", extract_doc_examples());
}

fn read_watched(path: &Path) -> String {
    println!("cargo::rerun-if-changed={}", path.display());
    fs::read_to_string(path).unwrap()
}

/// The safe crate's examples that need a driver, which its own doc tests only compile.
fn extract_doc_examples() -> String {
    let (mut page, mut is_in_example) = (String::new(), false);
    for entry in fs::read_dir("../../generated/opencl-bindings/src").unwrap() {
        let path = entry.unwrap().path();
        let source = if path.is_file() { read_watched(&path) } else { String::new() };
        for line in source.lines().filter_map(|line| line.trim().strip_prefix("/// ")) {
            if is_in_example || line == "```no_run" {
                page += &format!("{}\n", line.replace("```no_run", "```rust"));
                is_in_example = line != "```";
            }
        }
    }
    assert!(page.contains("create_typed_kernel"), "the examples were not found");
    page
}

/// Writes a page whose samples are doc tests. Without a driver, those are only compiled;
/// in CI they run, and fail.
fn write_page(name: &str, mut text: String) {
    const VENDORS: &str = "/etc/OpenCL/vendors";
    println!("cargo::rerun-if-changed={VENDORS}");
    println!("cargo::rerun-if-env-changed=CI");
    let has_driver = fs::read_dir(VENDORS).is_ok_and(|mut drivers| drivers.next().is_some());
    if !has_driver && env::var("CI").as_deref() != Ok("true") {
        println!("cargo::warning=skipped running the samples of {name}: {VENDORS} has no driver");
        text = text.replace("```rust\n", "```rust,no_run\n");
    }
    fs::write(get_output_path(name), text).unwrap();
}

/// Writes an array with one element for each row of a table.
fn write_table_array(table: &str, format_row: impl Fn(&[&str]) -> String) {
    let path = format!("expected_values/{table}.tsv");
    println!("cargo::rerun-if-changed={path}");
    let text = fs::read_to_string(path).unwrap();
    let rows = text.lines().skip(1).map(|row| format_row(&row.split('\t').collect::<Vec<_>>()));
    write_array(table, rows.collect());
}

fn write_array(name: &str, elements: Vec<String>) {
    fs::write(get_output_path(name).with_extension("rs"), format!("[{}]", elements.join(",\n")))
        .unwrap();
}

fn get_output_path(name: &str) -> PathBuf {
    Path::new(&env::var("OUT_DIR").unwrap()).join(name)
}
