//! Runs the suite on PoCL with call tracing, and checks that it calls every core command.

use std::collections::BTreeSet;
use std::process::Command;

use support::{Driver, with_drivers};

use crate::trace;

/// The commands that cannot be called on PoCL 3.1, by reason.
const UNSUPPORTED_COMMANDS: &[(&str, &[&str])] = &[
    ("it has no pipes", &["clCreatePipe", "clGetPipeInfo"]),
    ("it has no device queues", &["clSetDefaultDeviceCommandQueue"]),
    ("it has no host timer", &["clGetDeviceAndHostTimer", "clGetHostTimer"]),
    ("it has no SPIR-V", &["clCreateProgramWithIL", "clSetProgramSpecializationConstant"]),
    ("it has no program-scope destructors", &["clSetProgramReleaseCallback"]),
    ("it is older than OpenCL 3.1", &["clGetKernelSuggestedLocalWorkSize"]),
    ("OpenCL 1.1 removed it", &["clSetCommandQueueProperty"]),
    ("it calls `exit`", &["clEnqueueWaitForEvents"]),
];

/// Tests that need their own process, or that are slow and call no other command.
const SKIPPED_TESTS: &[&str] = &[
    "coverage::",
    "two_devices::",
    "headers::",
    "leaks::",
    "lifetimes::",
    "options::",
    "program_states::",
    "random::",
    "threads::",
    "long_",
    "wakes_only",
];

/// Runs the tests that use the selected drivers, in one process that inherits the driver selection.
fn run_traced_suite() -> String {
    let suite = Command::new(std::env::current_exe().unwrap())
        .args(["--nocapture", "--test-threads=1"])
        .args(SKIPPED_TESTS.iter().map(|filter| format!("--skip={filter}")))
        .env(trace::TRACE_ENV_VAR, "1")
        .env_remove("OPENCL_TEST_DRIVER")
        .output()
        .unwrap();
    assert!(suite.status.success(), "{}", String::from_utf8_lossy(&suite.stdout));
    String::from_utf8_lossy(&suite.stderr).into_owned()
}

#[test]
fn calls_every_supported_core_command() {
    with_drivers(&[Driver::Pocl], || {
        let trace = run_traced_suite();
        let commands = trace::COMMANDS.iter().map(|(name, _)| name.to_str().unwrap());
        let uncalled = commands.filter(|name| !trace.contains(&format!("calling {name:?}")));
        let expected = UNSUPPORTED_COMMANDS.iter().flat_map(|(_, commands)| *commands).copied();
        assert_eq!(BTreeSet::from_iter(uncalled), BTreeSet::from_iter(expected));
    });
}
