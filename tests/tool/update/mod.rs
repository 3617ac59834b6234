//! `update`. The mock releases are edits of the sample, under tags that have no known checksum.

#[cfg(unix)]
mod ci_recipe;
mod downloads;
mod semver_oracle;
mod targets;
mod user_files;
mod versions;

use std::collections::BTreeMap;

use crate::support::{
    ProcessOutput, Response, SAMPLE, Sandbox, compute_sha256, edit_sample, get_known_releases,
};

const CONFIG: &str = "opencl-bindgen.toml";

/// Returns the sample with a new command, a new query, and a changed prototype for a command that
/// the safe crate's runtime does not require.
fn create_next_release() -> String {
    let additions = r#"
        <enums name="cl_device_info"><enum name="CL_DEVICE_TILES" value="0x1090"/></enums>
        <commands><command><proto><type>cl_int</type> <name>clPoke</name></proto>
          <param><type>cl_mem</type> <name>memory</name></param>
          <param><type>void</type>* <name>data</name></param></command></commands>
        <feature api="opencl" name="CL_VERSION_2_1" number="2.1">
          <require comment="cl_device_info"><enum name="CL_DEVICE_TILES"/></require>
          <require><command name="clPoke"/></require>
        </feature></registry>"#;
    let proto = "<name>clSetContentSizeBufferPoCL</name></proto>";
    let extended_proto = format!("{proto}<param><type>cl_uint</type> <name>depth</name></param>");
    edit_sample(&[("</registry>", additions), (proto, &extended_proto)])
}

/// Creates a project that pins v9.0.0, with `config` appended. The server also has v9.1.0.
fn create_project(config: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.server.serve("/khronos/v9.0.0/xml/cl.xml", Response::ok(SAMPLE));
    sandbox.server.serve("/khronos/v9.1.0/xml/cl.xml", Response::ok(create_next_release()));
    sandbox.write(CONFIG, format!("release = 'v9.0.0'\n{config}"));
    sandbox
}

fn create_annotated_project(annotations: &str) -> Sandbox {
    let sandbox = create_project("annotations = ['annotations.toml']\n");
    sandbox.write("annotations.toml", annotations);
    sandbox
}

fn read_project_files(sandbox: &Sandbox) -> BTreeMap<String, String> {
    sandbox.read_files("").into_iter().filter(|(path, _)| !path.starts_with("cache")).collect()
}

#[track_caller]
fn assert_fails_without_changes(sandbox: &Sandbox, arguments: &str, expected_error: &str) {
    let before = read_project_files(sandbox);
    sandbox.run(arguments).assert_exit_code(2).assert_stderr_contains(expected_error);
    assert!(read_project_files(sandbox) == before, "`{arguments}` changed a file");
}

fn get_annotation_stubs(output: &ProcessOutput) -> &str {
    &output.stdout[output
        .stdout
        .find("# These items have no annotations")
        .expect("annotation stubs are printed")..]
}

#[test]
fn prints_the_diff_pins_the_release_and_regenerates() {
    let sandbox = create_project("");
    let output = sandbox.run("update v9.1.0");
    output
        .assert_exit_code(0)
        .assert_stdout_contains("v9.0.0 to v9.1.0")
        .assert_stdout_contains("clPoke (CL_VERSION_2_1): added");
    let sha256 = compute_sha256(&create_next_release());
    assert_eq!(sandbox.read(CONFIG), format!("release = \"v9.1.0\"\nsha256 = \"{sha256}\"\n"));
    assert!(sandbox.read_files("generated").values().any(|text| text.contains("clPoke")));
    sandbox.run("generate --check --offline").assert_exit_code(0);

    let before = read_project_files(&sandbox);
    let again = sandbox.run("update v9.1.0");
    assert!(
        !again
            .assert_exit_code(0)
            .assert_stdout_contains("No changes")
            .stdout
            .contains("have no annotations")
    );
    assert!(read_project_files(&sandbox) == before);
}

#[test]
fn every_output_kind_is_regenerated() {
    let sandbox = create_project(
        "[[output]]\nkind = 'stub-driver'\n[[output]]\nkind = 'header'\nextensions = 'cl_pocl_*'\n",
    );
    sandbox.run("generate").assert_exit_code(0);
    sandbox.run("update v9.1.0").assert_exit_code(0);
    assert!(sandbox.read("opencl-stub/src/sys.rs").contains("clPoke"));
    assert!(sandbox.read("include/cl_pocl_content_size.h").contains("cl_uint depth"));
    sandbox.run("generate --check").assert_exit_code(0);
}

#[test]
fn comments_formatting_and_line_endings_are_preserved() {
    let [old, new] = [SAMPLE.to_owned(), create_next_release()].map(|xml| compute_sha256(&xml));
    for line_ending in ["\n", "\r\n"] {
        let config = |tag: &str, sha256: &str| {
            format!(
                "# Header\n\n  release   = \"{tag}\"  # why\n# Check\nsha256 = \"{sha256}\" # it\n\n\
                 [[output]] # raw\nlayer = 'sys'\n# The end\n"
            )
            .replace('\n', line_ending)
        };
        let sandbox = create_project("");
        sandbox.write(CONFIG, config("v9.0.0", &old));
        sandbox.run("update v9.1.0").assert_exit_code(0);
        assert_eq!(sandbox.read(CONFIG), config("v9.1.0", &new));
    }
}

#[test]
fn a_commit_replaces_a_registry_file_in_a_named_configuration() {
    let (sandbox, commit) = (Sandbox::new(), "0123456789abcdef0123456789abcdef01234567");
    sandbox
        .server
        .serve(&format!("/khronos/{commit}/xml/cl.xml"), Response::ok(create_next_release()));
    sandbox.write("sub/cl.xml", SAMPLE);
    sandbox.write("sub/cl.toml", "# A draft\nregistry = 'cl.xml' # for now\n[[output]]\n");
    sandbox.run(&format!("update {commit} --config sub/cl.toml")).assert_exit_code(0);
    let expected = format!("# A draft\nrelease = \"{commit}\" # for now\nsha256 = ");
    assert!(sandbox.read("sub/cl.toml").starts_with(&expected));
    sandbox.run("generate --check --config sub/cl.toml").assert_exit_code(0);
}

#[test]
fn the_default_is_the_newest_tag_on_any_page() {
    let sandbox = create_project("");
    let first =
        Response::ok(r#"[{"name": "v9.0.0"}, {"name": "v9.2.0-rc"}, {"name": "cxx-v9.3.0"}]"#);
    let next = format!("Link: <{}>; rel=\"next\"", sandbox.server.get_url("/tags?page=2"));
    sandbox.server.serve("/tags?per_page=100&page=1", first.with_header(&next));
    sandbox.server.serve("/tags?per_page=100&page=2", Response::from_status(403));
    assert_fails_without_changes(&sandbox, "update", "403");
    sandbox.server.serve("/tags?per_page=100&page=2", Response::ok(r#"[{"name": "v9.1.0"}]"#));
    sandbox.run("update").assert_exit_code(0).assert_stdout_contains("pinned v9.1.0");
}

#[test]
fn a_response_that_is_not_a_tag_list_is_an_error() {
    let sandbox = create_project("");
    sandbox.server.serve("/tags?per_page=100&page=1", Response::ok("<html>"));
    assert_fails_without_changes(&sandbox, "update", "not a list of tags");
}

#[test]
fn tags_in_a_mirror_directory_are_ordered_by_version() {
    let sandbox = create_project("");
    for tag in ["v9.0.9", "v9.0.10", "v9.1.0-rc", "main"] {
        sandbox.write(&format!("mirror/{tag}/xml/cl.xml"), SAMPLE);
    }
    sandbox.write("mirror/v10.0.0/README", "This release has no registry.");
    sandbox
        .run("update --mirror mirror")
        .assert_exit_code(0)
        .assert_stdout_contains("pinned v9.0.10");
}

#[test]
fn an_outdated_mirror_causes_no_downgrade() {
    let sandbox = create_project("");
    sandbox.write("mirror/v8.0.0/xml/cl.xml", SAMPLE);
    sandbox
        .run("update --mirror mirror")
        .assert_exit_code(0)
        .assert_stderr_contains("staying on v9.0.0");
    sandbox
        .run("update v8.0.0 --mirror mirror")
        .assert_exit_code(0)
        .assert_stdout_contains("pinned v8.0.0");
}

#[test]
fn annotation_stubs_are_valid_without_edits() {
    let sandbox = create_annotated_project("[query]\n");
    let output = sandbox.run("update v9.1.0");
    let stubs = get_annotation_stubs(output.assert_exit_code(0));
    let entries: Vec<_> = stubs.lines().filter(|line| line.starts_with('[')).collect();
    assert_eq!(entries, ["[command.clPoke]", "[query.CL_DEVICE_TILES]"]);
    sandbox.write("annotations.toml", format!("[query]\n{stubs}"));
    assert!(stubs.contains("clSetContentSizeBufferPoCL(") && stubs.contains("built-in annotation"));
    let stderr = &sandbox.run("generate").assert_exit_code(0).stderr.clone();
    assert!(!stderr.contains("warning") && !stderr.contains("clPoke"), "{stderr}");
    sandbox.run("show clPoke").assert_exit_code(0).assert_stdout_contains(" unsafe\n");
    sandbox
        .run("show CL_DEVICE_TILES")
        .assert_exit_code(0)
        .assert_stdout_contains("clGetDeviceInfo returns uint8_t[]");
}

#[test]
fn a_changed_prototype_invalidates_a_safety_annotation_without_a_signature() {
    let unchanged = "[command.clFinish]\nsafety = 'safe' # checked\n";
    for annotation in [
        "# Comment\n[command.clSetContentSizeBufferPoCL]\nsafety = 'safe'\n",
        "[command]\nclSetContentSizeBufferPoCL = { like = 'clFinish' } # Comment\n",
        "[command]\n# Comment\nclSetContentSizeBufferPoCL.safety = 'safe'\n",
    ] {
        let sandbox = create_annotated_project(&format!("{annotation}{unchanged}"));
        let details = sandbox.run("show clSetContentSizeBufferPoCL");
        let hash = details.stdout.split("Signature").nth(1).unwrap().split_whitespace().next();
        let pin = format!("signature = \"{}\"", hash.unwrap());

        let output = sandbox.run("update v9.1.0");
        output
            .assert_exit_code(0)
            .assert_stdout_contains("safe -> unreviewed")
            .assert_stdout_contains("annotations.toml: `clSetContentSizeBufferPoCL`")
            .assert_stdout_contains(&pin);
        let annotations = sandbox.read("annotations.toml");
        assert!(
            annotations.contains(&pin)
                && annotations.contains("# Comment")
                && annotations.ends_with(unchanged)
        );
        sandbox.write("annotations.toml", annotations + get_annotation_stubs(&output));
        sandbox
            .run("show clSetContentSizeBufferPoCL")
            .assert_exit_code(0)
            .assert_stdout_contains(" unreviewed\n");
        sandbox.run("show clFinish").assert_exit_code(0).assert_stdout_contains(" safe\n");
    }
}

#[test]
fn an_outdated_signature_warns_only_for_user_annotations_and_the_safe_layer() {
    let sandbox = create_project("");
    sandbox.write(
        "annotations.toml",
        "command.clPoke = { unsafe = '`data` must be valid.', signature = '' }",
    );
    let generate = |flags: &str| sandbox.run(&format!("generate --release v9.1.0 {flags}"));
    let built_in = generate("");
    assert!(
        !built_in
            .assert_exit_code(0)
            .assert_stderr_contains("clSetContentSizeBufferPoCL")
            .stderr
            .contains("warning")
    );
    generate("--annotations annotations.toml")
        .assert_exit_code(0)
        .assert_stderr_contains("warning[signature-changed]");
    assert_eq!(
        generate("--annotations annotations.toml --layer sys").assert_exit_code(0).stderr,
        ""
    );
}

#[test]
fn annotations_may_be_written_ahead_of_the_update() {
    let sandbox = create_annotated_project("[command.clPoke]\nunsafe = '`data` must be valid.'\n");
    let output = sandbox.run("update v9.1.0");
    assert!(!get_annotation_stubs(output.assert_exit_code(0)).contains("clPoke"));
}

#[test]
fn a_failure_at_any_step_changes_nothing() {
    let sandbox =
        create_annotated_project("[command.clSetContentSizeBufferPoCL]\nsafety = 'safe'\n");
    sandbox.write(CONFIG, sandbox.read(CONFIG) + "[[output]]\nextensions = ['cl_khr_fp16']\n");
    sandbox.run("generate").assert_exit_code(0);
    let serve = |tag: &str, xml: String| {
        sandbox.server.serve(&format!("/khronos/{tag}/xml/cl.xml"), Response::ok(xml))
    };
    serve("main", create_next_release());
    serve("v9.2.0", create_next_release().replace("</commands>", ""));
    serve("v9.3.0", create_next_release().replace("clSetContentSizeBufferPoCL", "clDrain"));
    serve("v9.4.0", create_next_release().replace("cl_khr_fp16", "cl_khr_half"));
    assert_fails_without_changes(&sandbox, "update main", "cannot pin `main`");
    assert_fails_without_changes(&sandbox, "update 3.1.1", "did you mean `v3.1.1`?");
    assert_fails_without_changes(&sandbox, "update v9.9.9", "404");
    assert_fails_without_changes(&sandbox, "update v9.2.0", "v9.2.0/xml/cl.xml:");
    assert_fails_without_changes(&sandbox, "update v9.3.0", "annotations.toml:1:10");
    assert_fails_without_changes(&sandbox, "update v9.4.0", "`cl_khr_fp16` matches no extension");

    let manifest = "generated/opencl-bindings-sys/Cargo.toml";
    sandbox.write(manifest, "# Handwritten");
    assert_fails_without_changes(&sandbox, "update v9.1.0", "refusing to overwrite");
    std::fs::remove_file(sandbox.get_path(manifest)).unwrap();

    let mut permissions = sandbox.get_path("annotations.toml").metadata().unwrap().permissions();
    permissions.set_readonly(true);
    std::fs::set_permissions(sandbox.get_path("annotations.toml"), permissions).unwrap();
    assert_fails_without_changes(&sandbox, "update v9.1.0", "cannot edit `annotations.toml`");
}

#[cfg(unix)]
#[test]
fn a_symlinked_configuration_keeps_its_link_and_mode() {
    let sandbox = create_project("");
    let script = "mv opencl-bindgen.toml real && chmod 600 real && ln -s real opencl-bindgen.toml \
        && \"$0\" update v9.1.0 && test -L opencl-bindgen.toml && ls -l real";
    sandbox.run_shell(script).assert_exit_code(0).assert_stdout_contains("-rw-------");
    assert!(sandbox.read("real").contains("v9.1.0"));
}

#[test]
fn a_missing_configuration_is_an_error_with_help() {
    assert_fails_without_changes(&Sandbox::new(), "update", "create opencl-bindgen.toml");
    assert_fails_without_changes(&create_project(""), "update --no-config", "no configuration");
}

#[test]
fn successive_updates_from_v3_0_12_need_no_manual_step() {
    let tags = get_known_releases().iter().map(|known| known.tag.as_str());
    let tags: Vec<_> = tags.skip_while(|tag| *tag != "v3.0.12").collect();
    let sandbox = Sandbox::new();
    if !sandbox.cache_releases(&tags) {
        return;
    }
    let rest = "# Vendors\noverlays = [\"builtin:amd\", \"builtin:nvidia\"]\n";
    sandbox.write(CONFIG, format!("{rest}release = \"v3.0.12\" # Moves\n"));
    sandbox.run("generate").assert_exit_code(0);
    for step in tags.windows(2) {
        let output = sandbox.run(&format!("update {} --offline", step[1]));
        output.assert_exit_code(0).assert_stdout_contains(&format!("{} to {}", step[0], step[1]));
    }
    let newest = get_known_releases().last().unwrap();
    let pin = format!("release = \"{}\" # Moves\nsha256 = \"{}\"\n", newest.tag, newest.sha256);
    assert_eq!(sandbox.read(CONFIG), format!("{rest}{pin}"));
    sandbox.run("generate --out fresh").assert_exit_code(0);
    assert!(sandbox.read_files("generated") == sandbox.read_files("fresh"));
}
