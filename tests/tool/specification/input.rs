//! Where the specification comes from, and the errors for a wrong or damaged one.

use std::fs;

use super::{INPUT, create_sandbox, generate, read_sources};
use crate::support::{
    CHAPTER_HEADER, RUNTIME_CHAPTER, Response, SAMPLE, Sandbox, list_checkout_files,
};

const RELEASE: &str = "generate --release v9.1.0 --spec release";

fn has_prose(sandbox: &Sandbox) -> bool {
    read_sources(sandbox, "generated/opencl-bindings-sys").contains("split in two")
}

fn serve_checkout(sandbox: &Sandbox, root: &str) {
    for (path, text) in list_checkout_files() {
        sandbox.server.serve(&format!("{root}/{path}"), Response::ok(text));
    }
}

#[test]
fn a_download_the_cache_a_mirror_and_a_checkout_give_the_same_files() {
    let sandbox = create_sandbox();
    serve_checkout(&sandbox, "/khronos/v9.1.0");
    sandbox.run(RELEASE).assert_exit_code(0);
    assert!(has_prose(&sandbox));
    let request_count = sandbox.server.get_requests().len();
    sandbox.run(&format!("{RELEASE} --check")).assert_exit_code(0);
    sandbox.run("generate --release v9.1.0 --spec docs --check").assert_exit_code(0);

    fs::remove_dir_all(sandbox.get_path("cache")).unwrap();
    sandbox.write_checkout("mirror/v9.1.0");
    sandbox.run(&format!("{RELEASE} --mirror mirror --check")).assert_exit_code(0);
    assert_eq!(sandbox.server.get_requests().len(), request_count);

    serve_checkout(&sandbox, "/mirror/v9.1.0");
    let mirror = sandbox.server.get_url("/mirror");
    sandbox.run(&format!("{RELEASE} --mirror {mirror} --check")).assert_exit_code(0);
    let requests = sandbox.server.get_requests();
    assert!(requests[request_count..].iter().all(|path| path.starts_with("/mirror/")));
}

#[test]
fn a_failed_download_names_the_cause_and_is_not_cached() {
    let sandbox = Sandbox::new();
    sandbox.server.serve("/khronos/v9.1.0/xml/cl.xml", Response::ok(SAMPLE));
    sandbox.run(RELEASE).assert_exit_code(2).assert_stderr_contains("not found (404)");
    serve_checkout(&sandbox, "/khronos/v9.1.0");
    for (response, cause) in [
        (Response::from_status(404), "it has no api/opencl_runtime_layer.asciidoc"),
        (Response::ok("<html>Sign in</html>"), "not an AsciiDoc document"),
        (Response::ok("// Short").with_content_length(100), "truncated"),
    ] {
        sandbox.server.serve(&format!("/khronos/v9.1.0/{RUNTIME_CHAPTER}"), response);
        sandbox.run(RELEASE).assert_exit_code(2).assert_stderr_contains(cause);
        assert!(!sandbox.exists("cache/v9.1.0/api") && !sandbox.exists("generated"));
    }
    let offline = sandbox.run(&format!("{RELEASE} --offline"));
    offline.assert_exit_code(2).assert_stderr_contains("this run is offline");
}

#[test]
fn the_key_is_relative_to_the_configuration_and_the_flag_keeps_the_other_keys() {
    let sandbox = create_sandbox();
    let registry = "registry = '../docs/xml/cl.xml'\n[[output]]\nout = '../generated'\n";
    sandbox.write("project/config.toml", format!("spec = '../docs'\n{registry}"));
    sandbox.run("generate --config project/config.toml").assert_exit_code(0);
    assert!(has_prose(&sandbox));
    sandbox.write("project/config.toml", registry);
    sandbox.run("generate --config project/config.toml --spec docs --check").assert_exit_code(0);
}

#[test]
fn encodings_line_endings_and_the_newer_file_names_give_the_same_files() {
    let sandbox = create_sandbox();
    generate(&sandbox).assert_exit_code(0);
    let encoders: [fn(String) -> Vec<u8>; 3] = [
        |text| text.replace('\n', "\r").into(),
        |text| format!("\u{feff}{}", text.replace('\n', "\r\n")).into(),
        |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
    ];
    for encode in encoders {
        for (path, text) in list_checkout_files() {
            sandbox.write(&format!("other/{}", path.replace(".asciidoc", ".adoc")), encode(text));
        }
        let output = sandbox.run("generate --registry docs/xml/cl.xml --spec other --check");
        assert!(!output.assert_exit_code(0).stderr.contains("warning"), "{}", output.stderr);
    }
}

#[test]
fn an_unusable_checkout_is_an_error_that_names_the_cause() {
    let sandbox = create_sandbox();
    sandbox.write("mirror/v9.0.0/xml/cl.xml", SAMPLE);
    let assert_fails = |arguments: &str, cause: &str| {
        sandbox
            .run(&format!("--offline {arguments}"))
            .assert_exit_code(2)
            .assert_stderr_contains(cause);
    };
    assert_fails("generate --release sample --spec missing", "it is not a directory");
    assert_fails(
        "generate --release sample --spec docs/api",
        "it has no api/opencl_platform_layer",
    );
    assert_fails("generate --release sample --spec release", "`sample` is not a Khronos release");
    assert_fails("generate --registry docs/xml/cl.xml --spec release", "is not a Khronos release");
    assert_fails("diff sample sample --spec docs", "`diff` does not accept `--spec`");
    assert_fails(
        "generate --mirror mirror --release v9.0.0 --spec docs",
        "has a different xml/cl.xml, but the registry is v9.0.0",
    );
    fs::remove_file(sandbox.get_path("docs/xml/cl.xml")).unwrap();
    assert_fails("generate --release sample --spec docs", "it has no xml/cl.xml");
    fs::remove_file(sandbox.get_path("docs/api/appendix_f.asciidoc")).unwrap();
    assert_fails("generate --release sample --spec docs", "it has no api/appendix_f.asciidoc");
    assert!(!sandbox.exists("generated"));
}

#[test]
fn an_edited_registry_may_differ_from_the_checkout() {
    let sandbox = create_sandbox();
    sandbox.write("fork.xml", sandbox.read("docs/xml/cl.xml") + "<!-- A draft -->");
    let output = sandbox.run("generate --registry fork.xml --spec docs");
    output.assert_exit_code(0).assert_stderr_contains("warning[wrong-specification]");
    assert!(has_prose(&sandbox));
}

#[test]
fn malformed_and_oversized_chapters_are_errors_with_a_position() {
    let sandbox = create_sandbox();
    let nested_blocks: Vec<_> = (4..200).map(|length| "=".repeat(length)).collect();
    let nested_blocks = nested_blocks.iter().chain(nested_blocks.iter().rev());
    let page = |body: &str| format!("[open,refpage='clFlush']\n--\n{body}");
    for (text, message, line) in [
        ("ifdef::cl_a[]".to_owned(), "the conditional has no `endif`", 1),
        ("\nendif::[]".to_owned(), "`endif` has no matching", 2),
        ("////".to_owned(), "the comment block is not closed", 1),
        ("|====\n| cell".to_owned(), "no closing `|====`", 1),
        (page("Truncated"), "the reference page has no closing `--`", 1),
        ("ifdef::cl_a[]\n".repeat(129), "128 levels", 129),
        (nested_blocks.map(|line| format!("{line}\n")).collect(), "128 levels", 129),
        ("a".repeat(4097), "more than 4096 bytes in a line", 1),
        (format!(":a: {}", "abc \\\n".repeat(2000)), "more than 4096 bytes in an attribute", 1),
        ("footnote:[a]\n".repeat(1025), "more than 1024 footnotes", 1025),
        ("[cols=\"33*\"]\n|====\n|====".to_owned(), "more than 32 columns", 2),
        (
            page(&("include::/protos/clFlush.txt[]\n".repeat(17) + "--")),
            "more than 16 prototypes",
            1,
        ),
    ] {
        sandbox.write(&format!("docs/{RUNTIME_CHAPTER}"), format!("{CHAPTER_HEADER}{text}"));
        let position = format!("{RUNTIME_CHAPTER}:{}:", CHAPTER_HEADER.lines().count() + line);
        generate(&sandbox)
            .assert_exit_code(2)
            .assert_stderr_contains(message)
            .assert_stderr_contains(&position);
    }
    for (text, message) in
        [("\n".repeat((4 << 20) + 1), "limit of 4 MiB"), (String::new(), "the file is empty")]
    {
        sandbox.write(&format!("docs/{RUNTIME_CHAPTER}"), text);
        generate(&sandbox).assert_exit_code(2).assert_stderr_contains(message);
    }
    assert!(!sandbox.exists("generated"));
}

#[test]
fn a_malformed_vendor_document_is_skipped_with_a_warning() {
    let sandbox = create_sandbox();
    sandbox.write("docs/extensions/cl_acme_tiles.asciidoc", "|====\n");
    let output = sandbox.run(&format!("generate {INPUT}"));
    output.assert_exit_code(0).assert_stderr_contains("warning[malformed-asciidoc]");
    assert!(has_prose(&sandbox));
}
