//! Release lookup in the mirror, the cache and by download.

use crate::support::{
    ProcessOutput, Response, SAMPLE, Sandbox, XML_SIZE_LIMIT, compute_sha256, get_known_releases,
    read_release,
};

/// The tag has no known checksum, so the sample can be served as its registry.
const GENERATE: &str = "generate --layer sys --release v9.0.0";
const KHRONOS_PATH: &str = "/khronos/v9.0.0/xml/cl.xml";
const CACHE_PATH: &str = "cache/v9.0.0/xml/cl.xml";

#[test]
fn every_known_release_has_its_checksum() {
    for release in get_known_releases() {
        let Some(xml) = read_release(&release.tag) else { return };
        assert_eq!(compute_sha256(&xml), release.sha256);
    }
    Sandbox::new().run("list releases").assert_exit_code(0).assert_stdout_contains("in use");
}

#[test]
fn mirror_download_and_cache_produce_the_same_output() {
    let sandbox = Sandbox::new();
    sandbox.write("mirror/v9.0.0/xml/cl.xml", SAMPLE);
    sandbox.server.serve(KHRONOS_PATH, Response::ok(SAMPLE));
    sandbox.run(&format!("{GENERATE} --mirror mirror --out mirrored")).assert_exit_code(0);
    assert!(sandbox.server.get_requests().is_empty());
    sandbox.run(&format!("{GENERATE} --mirror absent --out downloaded")).assert_exit_code(0);
    sandbox.run(&format!("{GENERATE} --out cached")).assert_exit_code(0);
    assert_eq!(sandbox.server.get_requests(), [KHRONOS_PATH]);
    assert_eq!(sandbox.read_files("mirrored"), sandbox.read_files("downloaded"));
    assert_eq!(sandbox.read_files("mirrored"), sandbox.read_files("cached"));
}

#[test]
fn the_mirror_flag_overrides_the_environment_variable() {
    let sandbox = Sandbox::new();
    sandbox.write("good/v9.0.0/xml/cl.xml", SAMPLE);
    sandbox.write("bad/v9.0.0/xml/cl.xml", "");
    ProcessOutput::capture(
        sandbox.create_tool_command(GENERATE).env("OPENCL_BINDGEN_MIRROR", "good"),
    )
    .assert_exit_code(0);
    let arguments = format!("{GENERATE} --mirror good");
    ProcessOutput::capture(
        sandbox.create_tool_command(&arguments).env("OPENCL_BINDGEN_MIRROR", "bad"),
    )
    .assert_exit_code(0);
}

#[test]
fn a_mirror_url_is_requested_before_khronos() {
    let sandbox = Sandbox::new();
    let generate = format!("{GENERATE} --mirror {}", sandbox.server.get_url("/mirror/"));
    sandbox.run(&generate).assert_exit_code(2).assert_stderr_contains("not found (404)");
    assert_eq!(sandbox.server.get_requests(), ["/mirror/v9.0.0/xml/cl.xml", KHRONOS_PATH]);
    sandbox.server.serve("/mirror/v9.0.0/xml/cl.xml", Response::ok(SAMPLE));
    sandbox.run(&generate).assert_exit_code(0);
    assert_eq!(sandbox.read(CACHE_PATH), SAMPLE);
}

#[test]
fn offline_sends_no_request_and_explains_how_to_supply_the_registry() {
    let sandbox = Sandbox::new();
    let output =
        sandbox.run(&format!("generate --offline --mirror {}", sandbox.server.get_url("/m")));
    output
        .assert_exit_code(2)
        .assert_stderr_contains("v3.1.1")
        .assert_stderr_contains("--registry FILE")
        .assert_stderr_contains("OPENCL_BINDGEN_MIRROR");
    assert!(sandbox.server.get_requests().is_empty());
    assert!(!sandbox.exists("generated"));
    sandbox
        .run("generate --offline --release 3.1.1")
        .assert_exit_code(2)
        .assert_stderr_contains("did you mean `v3.1.1`?");
}

#[test]
fn a_commit_is_cached_and_a_branch_is_not() {
    let sandbox = Sandbox::new();
    let commit = "0123456789abcdef0123456789abcdef01234567";
    for name in [commit, "main", "drafts/tiles"] {
        sandbox.server.serve(&format!("/khronos/{name}/xml/cl.xml"), Response::ok(SAMPLE));
        sandbox.run(&format!("generate --layer sys --release {name}")).assert_exit_code(0);
    }
    assert_eq!(
        Vec::from_iter(sandbox.read_files("cache").into_keys()),
        [format!("{commit}/xml/cl.xml")]
    );
}

#[test]
fn a_tag_with_path_or_url_syntax_is_rejected() {
    let sandbox = Sandbox::new();
    for tag in ["..", "../x", "a/../../x", "/x", "a\\b", "a?b", "a#b", "%2e%2e", "a//b", ""] {
        sandbox
            .run(&format!("generate --release={tag}"))
            .assert_exit_code(2)
            .assert_stderr_contains("is not a tag");
    }
    assert!(sandbox.server.get_requests().is_empty());
}

#[test]
fn a_failed_download_reports_the_reason_and_is_not_cached() {
    let (half, length) = (&SAMPLE.as_bytes()[..SAMPLE.len() / 2], SAMPLE.len() as u64);
    let failures = [
        (Response::ok(half).with_content_length(length), "truncated"),
        (Response::ok(half), "truncated"),
        (Response::ok(half).with_content_length(length).with_stall(), "timed out"),
        (Response::ok(half).with_content_length(XML_SIZE_LIMIT + 1), "64 MiB"),
        (Response::ok("<html>Please sign in</html>"), "not a registry"),
        (Response::from_status(503), "503"),
    ];
    for (response, expected_error) in failures {
        let sandbox = Sandbox::new();
        sandbox.server.serve(KHRONOS_PATH, response);
        let timeout = if expected_error == "timed out" { "1" } else { "60" };
        let output = ProcessOutput::capture(
            sandbox.create_tool_command(GENERATE).env("OPENCL_BINDGEN_TIMEOUT", timeout),
        );
        output
            .assert_exit_code(2)
            .assert_stderr_contains(expected_error)
            .assert_stderr_contains("--registry FILE");
        assert!(sandbox.read_files("").is_empty());
    }
}

#[test]
fn a_known_tag_is_verified_from_every_source() {
    let sandbox = Sandbox::new();
    sandbox.server.serve("/khronos/v3.1.1/xml/cl.xml", Response::ok(SAMPLE));
    sandbox.run("generate").assert_exit_code(2).assert_stderr_contains("wrong checksum");
    assert!(!sandbox.exists("cache"));
    sandbox.write("mirror/v3.1.1/xml/cl.xml", SAMPLE);
    sandbox
        .run("generate --mirror mirror")
        .assert_exit_code(2)
        .assert_stderr_contains("wrong checksum");
    sandbox.write("cache/v3.1.1/xml/cl.xml", SAMPLE);
    sandbox.run("generate --offline").assert_exit_code(2).assert_stderr_contains("wrong checksum");
}

#[test]
fn a_pinned_checksum_is_verified_and_a_corrupt_cache_entry_is_replaced() {
    let sandbox = Sandbox::new();
    let sha256 = compute_sha256(SAMPLE);
    sandbox.write("opencl-bindgen.toml", format!("release = 'v9.0.0'\nsha256 = '{sha256}'"));
    sandbox.server.serve(KHRONOS_PATH, Response::ok(format!("{SAMPLE}\n")));
    sandbox
        .run("generate --layer sys")
        .assert_exit_code(2)
        .assert_stderr_contains("wrong checksum");
    sandbox.write(CACHE_PATH, "corrupt");
    sandbox.server.serve(KHRONOS_PATH, Response::ok(SAMPLE));
    sandbox.run("generate --layer sys").assert_exit_code(0);
    assert_eq!(sandbox.read(CACHE_PATH), SAMPLE);

    sandbox.write("opencl-bindgen.toml", format!("release = 'v3.1.1'\nsha256 = '{sha256}'"));
    sandbox
        .run("generate")
        .assert_exit_code(2)
        .assert_stderr_contains("does not match release v3.1.1");
}
