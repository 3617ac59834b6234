//! Tokens, retries and certificates, against servers on the loopback interface.

use std::io::{BufRead, BufReader};
use std::mem::DropGuard;
use std::process::{Command, Stdio};
use std::time::{Duration, SystemTime};

use super::create_project;
use crate::support::{ProcessOutput, Response, SAMPLE, Sandbox, skip_test};

const TAGS_PATH: &str = "/tags?per_page=100&page=1";
const TAGS: &str = r#"[{"name": "v9.1.0"}]"#;
const OUTPUT: &str = "[[output]]\nonly = 'CL_SUCCESS'\n";

#[test]
fn the_token_is_sent_only_to_the_api_that_issued_it() {
    for (variables, is_api_on_loopback, expected_token) in [
        (&["GITHUB_TOKEN"][..], true, Some("github_token")),
        (&["GITHUB_TOKEN", "GH_TOKEN"], true, Some("gh_token")),
        (&["GH_TOKEN"], false, None),
    ] {
        let sandbox = create_project(OUTPUT);
        let server = &sandbox.server;
        server.serve(TAGS_PATH, Response::from_status(301).with_header("Location: /moved"));
        server.serve("/moved", Response::ok(TAGS));
        let arguments = format!("update --mirror {}", server.get_url("/mirror"));
        let mut command = sandbox.create_tool_command(&arguments);
        command.envs(variables.iter().map(|name| (name, name.to_lowercase())));
        command.envs(is_api_on_loopback.then(|| ("GITHUB_API_URL", server.get_url(""))));
        ProcessOutput::capture(&mut command).assert_exit_code(0);

        let expected = expected_token.map(|token| (TAGS_PATH.into(), format!("Bearer {token}")));
        assert_eq!(server.get_authorizations(), Vec::from_iter(expected));
        assert!(server.get_requests().iter().any(|path| path.starts_with("/mirror/")));
    }
}

#[test]
fn an_invalid_token_is_named_but_not_printed() {
    let sandbox = create_project(OUTPUT);
    sandbox.server.serve(TAGS_PATH, Response::from_status(401));
    for (token, reason) in
        [("secret", "is rejected"), ("secret\nx", "contains a control character")]
    {
        let mut command = sandbox.create_tool_command("update");
        command.env("GH_TOKEN", token).env("GITHUB_API_URL", sandbox.server.get_url("/"));
        let output = ProcessOutput::capture(&mut command);
        output.assert_exit_code(2).assert_stderr_contains(&format!("GH_TOKEN {reason}"));
        assert!(!output.stderr.contains("secret"));
    }
}

#[test]
fn a_retry_waits_for_the_required_delay() {
    let sandbox = create_project(OUTPUT);
    let responses = [
        Response::from_status(502),
        Response::from_status(429).with_header("Retry-After: 2"),
        Response::from_status(403).with_header("Retry-After: Thu, 01 Jan 2015 00:00:00 GMT"),
        Response::ok(TAGS),
    ];
    sandbox.server.serve_in_order(TAGS_PATH, responses);
    let start = SystemTime::now();
    sandbox.run("update").assert_exit_code(0).assert_stdout_contains("pinned v9.1.0");
    assert!(start.elapsed().unwrap() >= Duration::from_secs(2));
}

#[test]
fn retries_are_bounded_and_a_rate_limit_is_named() {
    let reset = SystemTime::UNIX_EPOCH.elapsed().unwrap().as_secs() + 3600;
    let with_status = Response::from_status;
    let exhausted_quota = (with_status(403).with_header("X-RateLimit-Remaining: 0"))
        .with_header(&format!("X-RateLimit-Reset: {reset}"));
    for (response, expected_error, expected_request_count) in [
        (with_status(500).with_header("Retry-After: 0"), "Server Error, after 4 attempts", 4),
        (with_status(429).with_header("Retry-After: 0"), "rate limit is exceeded (429", 4),
        (with_status(429), "retry in 60 s", 1),
        (exhausted_quota, "rate limit is exceeded (403 Forbidden); retry in 3", 1),
        (with_status(403), "status 403", 1),
    ] {
        let sandbox = create_project(OUTPUT);
        sandbox.server.serve(TAGS_PATH, response);
        let mut command = sandbox.create_tool_command("update");
        let output = ProcessOutput::capture(command.env("OPENCL_BINDGEN_TIMEOUT", "20"));
        output.assert_exit_code(2).assert_stderr_contains(expected_error);
        assert_eq!(sandbox.server.get_requests().len(), expected_request_count);
    }
}

#[cfg(target_os = "linux")]
#[test]
fn the_certificate_store_of_the_system_is_used() {
    let sandbox = Sandbox::new();
    let script = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 1 \
        -subj /CN=test -addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=CA:FALSE \
        -keyout key.pem -out certificate.pem";
    if sandbox.run_shell(script).exit_code != Some(0) {
        return skip_test("it requires `openssl`");
    }
    sandbox.write("v9.0.0/xml/cl.xml", SAMPLE);
    let arguments = "s_server -WWW -accept 127.0.0.1:0 -key key.pem -cert certificate.pem";
    let mut command = Command::new("openssl");
    command.args(arguments.split(' ')).current_dir(sandbox.get_path(""));
    let server = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    let mut server = DropGuard::new(server, |mut server| {
        server.kill().and_then(|()| server.wait()).unwrap();
    });
    let mut lines = BufReader::new(server.stdout.as_mut().unwrap()).lines().map(Result::unwrap);
    let address = lines.find_map(|line| Some(line.strip_prefix("ACCEPT ")?.to_owned())).unwrap();

    let arguments = format!("list versions --release v9.0.0 --mirror https://{address}");
    sandbox.run(&arguments).assert_exit_code(2).assert_stderr_contains("certificate");
    let mut command = sandbox.create_tool_command(&arguments);
    ProcessOutput::capture(command.env("SSL_CERT_FILE", "certificate.pem")).assert_exit_code(0);
}
