//! Selects drivers per test. The loader enumerates them once per process, so the test runs again
//! in a child process.

use std::collections::VecDeque;
use std::io::{self, BufRead, BufReader};
use std::process::Command;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;
use std::{env, fs, thread};

use tempfile::TempDir;

use crate::{Driver, get_test_name, not_applicable, skip};

/// Holds the drivers of a child process.
const CHILD_DRIVERS_ENV_VAR: &str = "OPENCL_TEST_CHILD_DRIVERS";

/// Printed by a child process after the test body has returned.
const COMPLETION_MARKER: &str = "the body finished";

/// How long a child may run without calling [`log_progress`]. `OPENCL_TEST_TIMEOUT` overrides it.
const DEFAULT_TIMEOUT_SECONDS: u64 = 240;

/// How many of a child's last output lines a failure shows.
const MAX_DISPLAYED_LINES: usize = 150;

static HAS_PROGRESSED: AtomicBool = AtomicBool::new(false);

/// Prints a line that the parent process shows if the test fails, and restarts the timeout.
pub fn log_progress(line: &str) {
    println!("{line}");
    HAS_PROGRESSED.store(true, Ordering::Relaxed);
}

/// Returns the integer in the environment variable `name`, if it is set.
pub fn read_env_number(name: &str) -> Option<u64> {
    let value = env::var(name).ok()?;
    Some(value.parse().unwrap_or_else(|error| panic!("{name}={value} is invalid: {error}")))
}

/// Runs `body` once on each of [`Driver::get_selected`], as the only platform.
pub fn on_each_driver(body: impl Fn()) {
    for driver in Driver::get_selected() {
        with_drivers(&[driver], &body);
    }
}

/// Runs `body` in a process whose loader finds exactly these drivers, which may be none.
pub fn with_drivers(drivers: &[Driver], body: impl FnOnce()) {
    let names = format!("{drivers:?}");
    match env::var(CHILD_DRIVERS_ENV_VAR) {
        Ok(child_names) if child_names == names => {
            start_watchdog();
            body();
            println!("{COMPLETION_MARKER}");
        }
        // The same test also runs on other drivers, in another child.
        Ok(_) => {}
        Err(_) => match create_vendor_directory(drivers) {
            Some(vendors) => run_in_child(&names, &vendors),
            None => skip(&format!("not all of {names} are installed")),
        },
    }
}

fn create_vendor_directory(drivers: &[Driver]) -> Option<TempDir> {
    let directory = TempDir::new().unwrap();
    for (index, driver) in drivers.iter().enumerate() {
        fs::write(directory.path().join(format!("{index}.icd")), driver.read_icd()?).unwrap();
    }
    Some(directory)
}

/// Aborts the process if it hangs, so that one test fails and the run continues.
fn start_watchdog() {
    let seconds = read_env_number("OPENCL_TEST_TIMEOUT").unwrap_or(DEFAULT_TIMEOUT_SECONDS);
    thread::spawn(move || {
        loop {
            thread::sleep(Duration::from_secs(seconds));
            if !HAS_PROGRESSED.swap(false, Ordering::Relaxed) {
                eprintln!("the test timed out after {seconds} s without progress");
                std::process::abort();
            }
        }
    });
}

fn run_in_child(names: &str, vendors: &TempDir) {
    let (reader, writer) = io::pipe().unwrap();
    let mut child = Command::new(env::current_exe().unwrap())
        .args([&get_test_name(), "--exact", "--include-ignored", "--nocapture"])
        .env(CHILD_DRIVERS_ENV_VAR, names)
        // NVIDIA's loader puts no slash between the directory and a file's name.
        .env("OCL_ICD_VENDORS", vendors.path().join(""))
        // glibc then overwrites freed memory, which exposes a use after free.
        .env("MALLOC_PERTURB_", "165")
        .env_remove("OCL_ICD_FILENAMES")
        .envs(Driver::get_requested_library().map(|library| ("OPENCL_TEST_DRIVER", library)))
        .stdout(writer.try_clone().unwrap())
        .stderr(writer)
        .spawn()
        .unwrap();
    let mut last_lines = VecDeque::new();
    for line in BufReader::new(reader).split(b'\n') {
        if last_lines.len() == MAX_DISPLAYED_LINES {
            last_lines.pop_front();
        }
        last_lines.push_back(String::from_utf8_lossy_owned(line.unwrap()));
    }
    let (status, output) = (child.wait().unwrap(), Vec::from(last_lines).join("\n"));
    assert!(
        status.success() && output.contains(COMPLETION_MARKER),
        "on {names}, {status}:\n{output}"
    );
    let find_reasons = |outcome| {
        output.lines().filter_map(move |line| line.split_once(outcome)?.1.split_once(": "))
    };
    find_reasons("skipped ").for_each(|(_, reason)| skip(reason));
    find_reasons("not applicable ").for_each(|(_, reason)| not_applicable(reason));
}
