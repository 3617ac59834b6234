//! The progress line of a download. `script` gives the tool a terminal.
#![cfg(target_os = "linux")]

use crate::support::{ProcessOutput, Response, SAMPLE, Sandbox, list_checkout_files};

const REGISTRY_PATH: &str = "/khronos/v9.1.0/xml/cl.xml";
const DOWNLOAD_ALL: &str = "list versions --release v9.1.0 --spec release";

fn create_sandbox() -> Sandbox {
    let sandbox = Sandbox::new();
    for (path, text) in list_checkout_files() {
        sandbox.server.serve(&format!("/khronos/v9.1.0/{path}"), Response::ok(text));
    }
    sandbox
}

/// Runs the tool on a terminal. The terminal's output is returned as standard output.
fn run_on_terminal(sandbox: &Sandbox, arguments: &str) -> ProcessOutput {
    sandbox.run_shell(&format!(
        r#"NO_COLOR=1 OPENCL_BINDGEN_TIMEOUT=2 script -qec "'$0' {arguments}" /dev/null"#
    ))
}

/// Returns the text that remains on a terminal, where `\r` moves to the start of the line.
fn render_terminal(output: &str) -> String {
    let overwrite =
        |line: String, text: &str| text.to_owned() + line.get(text.len()..).unwrap_or("");
    let render_line = |line: &str| line.split('\r').fold(String::new(), overwrite);
    output.lines().map(|line| render_line(line).trim_end().to_owned() + "\n").collect()
}

#[test]
fn a_terminal_shows_each_download_and_keeps_only_the_result() {
    let sandbox = create_sandbox();
    let output = run_on_terminal(&sandbox, DOWNLOAD_ALL);
    let size = sandbox.read("cache/v9.1.0/xml/cl.xml").len().div_ceil(1024);
    let file_count = sandbox.server.get_requests().len() - 1;
    (output.assert_exit_code(0))
        .assert_stdout_contains("Downloading cl.xml of v9.1.0: 0 KiB")
        .assert_stdout_contains(&format!("Downloading cl.xml of v9.1.0: {size} of {size} KiB"))
        .assert_stdout_contains(&format!("specification of v9.1.0: 1 of {file_count} files, "))
        .assert_stdout_contains(&format!(": {file_count} of {file_count} files, "));

    let cached = run_on_terminal(&sandbox, DOWNLOAD_ALL);
    assert!(!cached.assert_exit_code(0).stdout.contains("Downloading"), "{}", cached.stdout);
    assert_eq!(render_terminal(&output.stdout), render_terminal(&cached.stdout));
}

#[test]
fn a_redirected_standard_error_gets_no_progress() {
    let sandbox = create_sandbox();
    let output = run_on_terminal(&sandbox, &format!("{DOWNLOAD_ALL} 2>errors"));
    assert!(sandbox.exists("cache/v9.1.0/api"));
    assert!(!output.assert_exit_code(0).stdout.contains("Downloading"), "{}", output.stdout);
    assert_eq!(sandbox.read("errors"), "");
}

#[test]
fn a_redirected_standard_output_gets_only_the_result() {
    let sandbox = create_sandbox();
    let output = run_on_terminal(&sandbox, &format!("{DOWNLOAD_ALL} >result"));
    output.assert_exit_code(0).assert_stdout_contains("Downloading cl.xml");
    assert_eq!(sandbox.read("result"), sandbox.run(DOWNLOAD_ALL).stdout);
}

#[test]
fn a_retry_and_a_partial_body_are_shown_and_erased_before_the_error() {
    let sandbox = Sandbox::new();
    let partial_body = Response::ok(&SAMPLE[..3 << 10]).with_content_length(9 << 10).with_stall();
    let rate_limit = Response::from_status(429).with_header("Retry-After: 1");
    sandbox.server.serve_in_order(REGISTRY_PATH, [rate_limit, partial_body]);
    let output = run_on_terminal(&sandbox, DOWNLOAD_ALL);
    (output.assert_exit_code(2))
        .assert_stdout_contains("v9.1.0: retrying in 1 s")
        .assert_stdout_contains("v9.1.0: 3 of 9 KiB");
    let screen = render_terminal(&output.stdout);
    assert!(screen.starts_with("error[missing-registry]") && !screen.contains("KiB"), "{screen}");
}

#[test]
fn a_long_release_name_does_not_wrap_the_line() {
    let sandbox = Sandbox::new();
    let output = run_on_terminal(&sandbox, &format!("list versions --release {}", "a".repeat(99)));
    let line = output.assert_exit_code(2).stdout.split('\r').next().unwrap();
    assert_eq!(line, "Downloading cl.xml of aaaaaaaaaaaaaaaa: 0 KiB");
}
