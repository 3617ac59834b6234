//! Shared helpers for the tests of the generated crates.

mod driver;
mod isolation;

use std::io::Write;

pub use driver::Driver;
pub use isolation::{log_progress, on_each_driver, read_env_number, with_drivers};

#[cfg(doctest)]
#[doc = include_str!(concat!(env!("OUT_DIR"), "/README.md"))]
mod readme {}

#[cfg(doctest)]
#[doc = include_str!(concat!(env!("OUT_DIR"), "/from-opencl3.md"))]
mod from_opencl3 {}

#[cfg(doctest)]
#[doc = include_str!(concat!(env!("OUT_DIR"), "/using-the-crates.md"))]
mod using_the_crates {}

#[cfg(doctest)]
#[doc = include_str!(concat!(env!("OUT_DIR"), "/doc-examples.md"))]
mod doc_examples {}

/// Reports that a driver or input of the running test is missing. With `CI=true` it panics.
pub fn skip(reason: &str) {
    assert!(std::env::var("CI").as_deref() != Ok("true"), "CI may skip nothing: {reason}");
    print_outcome("skipped", reason);
}

/// Reports that the driver does not support the tested feature. This is not a failure.
pub fn not_applicable(reason: &str) {
    print_outcome("not applicable", reason);
}

fn print_outcome(outcome: &str, reason: &str) {
    let line = format!("{outcome} {}: {reason}\n", get_test_name());
    // Unlike `eprintln!`, this bypasses the harness's output capture.
    std::io::stderr().write_all(line.as_bytes()).unwrap();
}

/// The harness names each test's thread after the test.
fn get_test_name() -> String {
    std::thread::current().name().expect("this is a test's thread").to_owned()
}
