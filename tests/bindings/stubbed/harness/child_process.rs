//! Reruns the current test in a child process.

use std::process::{Command, Output};
use std::{env, thread};

const IS_CHILD_ENV_VAR: &str = "OPENCL_TEST_IS_CHILD";

/// Runs `body` in a child process that `configure` sets up, and returns its status and output.
pub fn run_in_child_process(
    configure: impl FnOnce(&mut Command) -> &mut Command,
    body: impl FnOnce(),
) -> Output {
    if env::var_os(IS_CHILD_ENV_VAR).is_some() {
        body();
        std::process::exit(0);
    }
    let mut child = Command::new(env::current_exe().unwrap());
    child
        .args([thread::current().name().unwrap(), "--exact", "--nocapture"])
        .env(IS_CHILD_ENV_VAR, "");
    configure(&mut child).output().unwrap()
}
