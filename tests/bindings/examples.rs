//! Runs the examples, and checks what they print.

use std::collections::HashMap;
use std::process::Command;

use support::on_each_driver;

fn capture_stdout(command: &mut Command) -> String {
    let output = command.output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

fn create_example_command(name: &str) -> Command {
    let mut command = Command::new(env!("CARGO"));
    command.args(["run", "--quiet", "--example", name]);
    command
}

fn run_example(name: &str) -> String {
    capture_stdout(&mut create_example_command(name))
}

#[test]
fn saxpy_prints_its_result() {
    on_each_driver(|| assert_eq!(run_example("saxpy"), "[10.5, 20.5, 30.5, 40.5]\n"));
}

#[test]
fn image_filter_blurs_the_image() {
    const BLURRED: [&str; 4] = [
        "[40, 20,  0,  0,  0,  0]",
        "[20, 10,  0, 20, 20, 20]",
        "[ 0,  0,  0, 20, 20, 20]",
        "[ 0,  0,  0, 20, 20, 20]",
    ];
    on_each_driver(|| assert_eq!(Vec::from_iter(run_example("image_filter").lines()), BLURRED));
}

#[test]
fn matrix_product_is_correct() {
    on_each_driver(|| {
        let report = run_example("matrix_product");
        assert!(report.starts_with("the product is correct\nthe kernel ran for "), "{report}");
    });
}

#[test]
fn async_transfers_return_the_squares() {
    on_each_driver(|| assert_eq!(run_example("async_transfers"), "[1, 4, 9] [100, 400, 900]\n"));
}

#[test]
fn struct_and_local_arguments_give_the_sums() {
    on_each_driver(|| assert_eq!(run_example("struct_and_local_arguments"), "[9.0, 17.0]\n"));
}

#[test]
fn threads_each_multiply_their_buffer() {
    on_each_driver(|| {
        assert_eq!(run_example("threads"), "[1, 2, 3]\n[10, 20, 30]\n[100, 200, 300]\n")
    });
}

#[test]
fn double_buffering_returns_the_chunks_in_order() {
    on_each_driver(|| assert_eq!(run_example("double_buffering"), "2048\n4096\n6144\n8192\n"));
}

#[test]
fn command_buffer_runs_three_times() {
    on_each_driver(|| match run_example("command_buffer") {
        output if output.starts_with("no command buffers: ") => {
            support::not_applicable(output.trim())
        }
        output => assert_eq!(output, "[7, 15]\n"),
    });
}

#[test]
fn binary_cache_builds_from_source_once() {
    on_each_driver(|| {
        let cache_directory = tempfile::tempdir().unwrap();
        for origin in ["built from source", "loaded from the cache"] {
            let mut command = create_example_command("binary_cache");
            assert_eq!(
                capture_stdout(command.arg(cache_directory.path())),
                format!("{origin}\n[2, 4, 6]\n")
            );
        }
    });
}

/// Returns the values in a report, by their `CL_` names.
fn parse_values(report: &str) -> HashMap<&str, &str> {
    report.lines().filter_map(|line| line[line.find("CL_")?..].split_once(' ')).collect()
}

fn split_words(value: &str) -> Vec<&str> {
    let value = value.trim().trim_start_matches("(empty)");
    value.split([' ', '"', '[', ']', ',', '|']).filter(|word| !word.is_empty()).collect()
}

/// `clinfo` prints some numbers in hex, versions packed, and names with their prefixes.
fn is_same_word(actual: &str, expected: &str) -> bool {
    match expected.strip_prefix("0x").and_then(|hex| u32::from_str_radix(hex, 16).ok()) {
        Some(number) => {
            actual == number.to_string()
                || actual == opencl_bindings::Version::from_raw(number).to_string()
        }
        None if expected.starts_with("CL_") => {
            expected.ends_with(&format!("_{}", actual.to_uppercase()))
        }
        None => actual == expected,
    }
}

#[test]
fn clinfo_matches_the_system_clinfo() {
    on_each_driver(|| {
        // PoCL would otherwise derive its sizes from the amount of free memory.
        // SAFETY: this process runs one test.
        unsafe { std::env::set_var("POCL_MEMORY_LIMIT", "1") };
        let (actual, expected) =
            (run_example("clinfo"), capture_stdout(Command::new("clinfo").arg("--raw")));
        let (mut actual, expected) = (parse_values(&actual), parse_values(&expected));
        actual.retain(|name, _| expected.contains_key(name));
        assert!(actual.len() > 40, "{actual:?}");
        for (name, value) in actual {
            let (actual, expected) = (split_words(value), split_words(expected[name]));
            let is_expected = |word: &&str| expected.iter().any(|other| is_same_word(word, other));
            let is_match = actual.len() == expected.len() && actual.iter().all(is_expected);
            assert!(is_match, "{name}: {actual:?} and {expected:?}");
        }
    });
}
