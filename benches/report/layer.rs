//! Instructions that a loader layer adds to each call, counted by Callgrind.

use std::path::Path;

use crate::calls::count_instructions;
use crate::measure::{create_command, create_tool_command, measure_process};
use crate::table::print_header;

const CALL_COUNT: u64 = 1000;
const MAX_FORWARDING_INSTRUCTIONS: u64 = 10;

const CALLS: &[(&str, &str)] = &[
    ("argument", "`clSetKernelArg`"),
    ("enqueue", "`clEnqueueNDRangeKernel`, 2 waits and an event"),
    ("extension", "`clTerminateContextKHR`, by address"),
];

pub fn print_report(directory: &Path) {
    let layers = [("forwarding", ""), ("tracing", "--trace")].map(|(name, flags)| {
        let arguments = format!("loader-layer --name {name} --out {name} {flags}");
        measure_process(&mut create_tool_command(&arguments, directory));
        let arguments = format!("build --release --manifest-path {name}/Cargo.toml --target-dir .");
        measure_process(&mut create_command("cargo", &arguments, directory));
        format!(" release/lib{name}.so")
    });
    print_header(&["Call", "No layer", "Added by forwarding", "Added by tracing"]);
    for (call, name) in CALLS {
        let [direct, forwarded, traced] = ["", &layers[0], &layers[1]].map(|layer| {
            let [single, double] = [CALL_COUNT, 2 * CALL_COUNT].map(|call_count| {
                let arguments = format!("{call} {call_count}{layer}");
                count_instructions("calls-layer", &arguments, directory, directory)
            });
            (double - single + CALL_COUNT / 2) / CALL_COUNT
        });
        println!("| {name} | {direct} | {} | {} |", forwarded - direct, traced - direct);
        assert!((1..=MAX_FORWARDING_INSTRUCTIONS).contains(&(forwarded - direct)));
    }
}
