//! Files as targets, and the order of a pinned commit or file and the newest tag.

use super::{CONFIG, create_next_release, create_project};
use crate::support::{Response, SAMPLE, Sandbox, compute_sha256, read_release};

const COMMIT: &str = "0123456789abcdef0123456789abcdef01234567";
const OUTPUT: &str = "[[output]]\nonly = 'CL_SUCCESS'\n";

#[test]
fn a_file_replaces_the_release_and_its_checksum() {
    let sandbox = create_project("");
    let sha256 = compute_sha256(SAMPLE);
    let keys = format!("release = 'v9.0.0' # Pinned\n# Verified\nsha256 = '{sha256}' # Today\n");
    sandbox.write("sub/cl.toml", keys + OUTPUT);
    sandbox.write("pull/cl.xml", create_next_release());
    sandbox.run("update pull/cl.xml --config sub/cl.toml").assert_exit_code(0);
    let expected = "# Verified\n# Today\nregistry = \"../pull/cl.xml\" # Pinned\n";
    assert_eq!(sandbox.read("sub/cl.toml"), expected.to_owned() + OUTPUT);
    sandbox.run("generate --check --config sub/cl.toml").assert_exit_code(0);
}

#[test]
fn a_commit_is_replaced_only_by_a_descendant() {
    for (status, expected_release) in [
        (Some("ahead"), "v9.1.0"),
        (Some("identical"), "v9.1.0"),
        (Some("behind"), COMMIT),
        (Some("diverged"), COMMIT),
        (None, COMMIT),
    ] {
        let sandbox = create_project("");
        sandbox.write(CONFIG, format!("release = '{COMMIT}'\n{OUTPUT}"));
        let server = &sandbox.server;
        server.serve(&format!("/khronos/{COMMIT}/xml/cl.xml"), Response::ok(SAMPLE));
        server.serve("/tags?per_page=100&page=1", Response::ok(r#"[{"name": "v9.1.0"}]"#));
        if let Some(status) = status {
            let response = Response::ok(format!(r#"{{"status": "{status}"}}"#));
            server.serve(&format!("/compare/{COMMIT}...v9.1.0?per_page=1"), response);
        }
        let output = sandbox.run("update");
        output.assert_exit_code(0).assert_stdout_contains(&format!("pinned {expected_release}"));
        assert_eq!(output.stderr.contains("staying on"), expected_release == COMMIT);
        assert_eq!(output.stderr.contains("may be older"), status.is_none());
    }
}

#[test]
fn a_file_is_replaced_only_if_it_is_an_older_release() {
    let sandbox = Sandbox::new();
    let config = format!("registry = 'cl.xml'\n{OUTPUT}");
    sandbox.write(CONFIG, &config);
    sandbox.write("cl.xml", SAMPLE);
    sandbox.write("mirror/v9.0.0/xml/cl.xml", SAMPLE);
    let run_update = || sandbox.run("update --mirror mirror --offline");
    run_update().assert_exit_code(0).assert_stderr_contains("run `opencl-bindgen update v9.0.0`");
    assert_eq!(sandbox.read(CONFIG), config);
    if let Some(xml) = read_release("v3.0.19") {
        sandbox.write("cl.xml", xml);
        run_update().assert_exit_code(0).assert_stdout_contains("pinned v9.0.0");
    }
}
