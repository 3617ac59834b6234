//! The tool on the real registry, against bindgen on the system's OpenCL headers.

use std::path::Path;

use crate::measure::{
    create_command, create_tool_command, measure_medians, measure_process, remove_directory,
};
use crate::table::print_header;

const BINDGEN: &str = "/usr/include/CL/opencl.h -o bindgen.rs -- -DCL_TARGET_OPENCL_VERSION=300";

/// Each job's name and arguments. The directory `new` is removed before each run.
const JOBS: &[(&str, &str)] = &[
    ("The raw crate", "generate --layer sys --out new"),
    ("Both crates", "generate --out new"),
    ("Both crates with `--spec release`", "generate --spec release --out new"),
    ("Both crates again, with nothing changed", "generate --out kept"),
    ("Both crates of v3.0.13", "generate --release v3.0.13 --out new"),
    ("Both crates of the sample", "generate --release sample --out new"),
    ("8 per-version outputs without extensions", "generate --config versions.toml"),
    ("`diff v3.0.19 v3.1.1`", "diff v3.0.19 v3.1.1"),
    ("`list extensions`", "list extensions"),
    ("`show clCreateBuffer`", "show clCreateBuffer"),
    ("`lint` with an overlay", "lint --overlay builtin:amd"),
];

pub fn print_report(directory: &Path) {
    let format_output = |version: &str| {
        let name = version.replace('.', "");
        format!(
            "[[output]]\nname = \"cl{name}\"\napi = \"{version}\"\nextensions = \"none\"\nout = \"new\"\n"
        )
    };
    let versions = ["1.0", "1.1", "1.2", "2.0", "2.1", "2.2", "3.0", "3.1"];
    std::fs::write(directory.join("versions.toml"), versions.map(format_output).concat()).unwrap();
    let costs = measure_medians(21, JOBS.len() + 1, |job| {
        remove_directory(&directory.join("new"));
        measure_process(&mut JOBS.get(job).map_or_else(
            || create_command("bindgen", BINDGEN, directory),
            |(_, arguments)| create_tool_command(arguments, directory),
        ))
    });
    let bindgen = costs[JOBS.len()];
    print_header(&["Job", "Wall ms", "MiB", "Times as fast as bindgen"]);
    println!("| bindgen | {:.0} | {:.0} | 1 |", bindgen.wall_ms, bindgen.mebibytes);
    for ((name, _), cost) in JOBS.iter().zip(&costs) {
        println!(
            "| {name} | {:.1} | {:.0} | {:.1} |",
            cost.wall_ms,
            cost.mebibytes,
            bindgen.wall_ms / cost.wall_ms
        );
    }
}
