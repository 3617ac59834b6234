//! `import`, against bindgen on the same header.

use std::path::Path;

use crate::measure::{
    create_command, create_tool_command, measure_medians, measure_process, remove_directory,
};
use crate::table::print_header;

const VENDOR_HEADER: &str = include_str!("../../tests/tool/import/fixtures/constructs.h");

/// Each job's name, its header, the release that it extends, and the language for bindgen.
const JOBS: &[[&str; 4]] = &[
    ["`CL/cl_ext.h` into v3.0.9", "/usr/include/CL/cl_ext.h", "v3.0.9", "c"],
    ["`CL/cl_ext.h` into v3.1.1", "/usr/include/CL/cl_ext.h", "v3.1.1", "c"],
    ["A vendor header of 150 lines into v3.1.1", "../vendor.h", "v3.1.1", "c++"],
];

pub fn print_report(directory: &Path) {
    std::fs::write(directory.join("vendor.h"), VENDOR_HEADER).unwrap();
    let directory = directory.join("run");
    let costs = measure_medians(21, JOBS.len() * 2, |job| {
        remove_directory(&directory);
        std::fs::create_dir(&directory).unwrap();
        let [_, header, release, language] = JOBS[job / 2];
        measure_process(&mut if job % 2 == 0 {
            let arguments = format!("import {header} --name cl_acme_rest --release {release}");
            create_tool_command(&arguments, &directory)
        } else {
            let arguments =
                format!("{header} -o out.rs -- -x{language} -DCL_TARGET_OPENCL_VERSION=300");
            create_command("bindgen", &arguments, &directory)
        })
    });
    print_header(&["Header", "`import`, wall ms", "bindgen, wall ms", "Times as fast"]);
    for ([name, ..], [import, bindgen]) in JOBS.iter().zip(costs.as_chunks().0) {
        let ratio = bindgen.wall_ms / import.wall_ms;
        println!("| {name} | {:.1} | {:.0} | {ratio:.1} |", import.wall_ms, bindgen.wall_ms);
    }
}
