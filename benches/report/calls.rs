//! Instructions for each call, counted by Callgrind.

use std::path::Path;
use std::process::Stdio;

use crate::measure::{create_command, get_artifact_path};
use crate::table::print_header;

const PROGRAMS: [&str; 3] = ["calls-raw", "calls-opencl3", "calls-safe"];
const CALL_COUNT: u64 = 10_000;

const CALLS: &[(&str, &str)] = &[
    ("argument", "Set a scalar argument"),
    ("enqueue", "ND-range, 2 waits, event created and released"),
    ("launch", "One argument and an ND-range, in one expression"),
    ("typed_launch", "The same with a typed kernel"),
    ("scalar_query", "Scalar device query"),
    ("string_query", "String device query"),
    ("extension", "Extension call"),
];

pub fn print_report(directory: &Path) {
    let (null_directory, empty_directory) = (directory.join("null"), directory.join("empty"));
    [&null_directory, &empty_directory]
        .into_iter()
        .for_each(|directory| std::fs::create_dir(directory).unwrap());
    for name in ["libOpenCL.so", "libOpenCL.so.1"] {
        std::fs::copy(get_artifact_path("libOpenCL.so"), null_directory.join(name)).unwrap();
    }
    print_header(&[
        "Call",
        "Raw",
        "opencl3",
        "Safe crate",
        "Overhead over raw, as a share of opencl3's",
    ]);
    for (call, name) in CALLS {
        let count_for = |program, call_count| {
            // The peers have no typed kernel.
            let call = if program == "calls-safe" { call } else { call.trim_prefix("typed_") };
            count_instructions(
                program,
                &format!("{call} {call_count}"),
                &null_directory,
                &empty_directory,
            )
        };
        print_row(
            name,
            PROGRAMS.map(|program| {
                (count_for(program, 2 * CALL_COUNT) - count_for(program, CALL_COUNT)
                    + CALL_COUNT / 2)
                    / CALL_COUNT
            }),
        );
    }
    // The system's own loader, with no driver installed, minus a program that never opens it.
    let baseline = count_instructions("calls-safe", "baseline", &empty_directory, &empty_directory);
    print_row(
        "Loading the library",
        PROGRAMS.map(|program| {
            count_instructions(program, "load", &empty_directory, &empty_directory) - baseline
        }),
    );
}

fn print_row(name: &str, [raw, peer, safe]: [u64; 3]) {
    let share = (safe as f64 - raw as f64) / (peer as f64 - raw as f64);
    println!("| {name} | {raw} | {peer} | {safe} | {share:.2} |");
}

pub fn count_instructions(program: &str, arguments: &str, libraries: &Path, vendors: &Path) -> u64 {
    let mut valgrind =
        create_command("valgrind", "--tool=callgrind --callgrind-out-file=/dev/null", libraries);
    valgrind
        .arg(get_artifact_path(program))
        .args(arguments.split(' '))
        .env("LD_LIBRARY_PATH", libraries)
        .env("OCL_ICD_VENDORS", vendors);
    let output = valgrind.stderr(Stdio::piped()).output().unwrap();
    let report = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success(), "{program} {arguments} failed:\n{report}");
    report
        .split("Collected :")
        .nth(1)
        .and_then(|rest| rest.split_whitespace().next()?.parse().ok())
        .unwrap()
}
