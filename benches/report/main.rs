//! Runs the benchmarks and prints them as Markdown tables. `benches/run` builds what it needs.

mod build;
mod calls;
mod generator;
mod growth;
mod import;
mod layer;
mod measure;
mod table;
mod tool_build;

use std::path::Path;

/// Prints one table, and works in the given temporary directory.
type Section = fn(&Path);

fn print_memory_report(_: &Path) {
    assert!(
        std::process::Command::new(measure::get_artifact_path("memory"))
            .status()
            .unwrap()
            .success()
    );
}

fn main() {
    let sections: [(&str, Section); _] = [
        ("generator", generator::print_report),
        ("import", import::print_report),
        ("growth", growth::print_report),
        ("calls", calls::print_report),
        ("memory", print_memory_report),
        ("layer", layer::print_report),
        ("build", build::print_report),
        ("tool-build", tool_build::print_report),
    ];
    let requested: Vec<_> = std::env::args().skip(1).collect();
    for (name, print_report) in sections.into_iter().filter(|(name, _)| {
        requested.is_empty() || requested.iter().any(|argument| argument == name)
    }) {
        println!("\n## {name}\n");
        print_report(tempfile::tempdir().unwrap().path());
    }
}
