//! The annotations that state ownership, and the names that an extension-only crate registers.

use crate::support::prototypes::to_xml;
use crate::support::{InputFiles, Workspace};

const OVERLAY: &str = include_str!("fixtures/ownership/acme.xml");
const TESTS: &str = include_str!("fixtures/ownership/calls.rs");

fn create_overlay(prototypes: &str) -> String {
    let (definitions, required) = to_xml(prototypes);
    OVERLAY.replace("<!-- definitions -->", &definitions).replace("<!-- required -->", &required)
}

#[test]
fn reference_counts_are_balanced_and_values_print_by_name() {
    let Some(workspace) = Workspace::with_releases(&["v3.1.1"]) else { return };
    workspace.write("acme.xml", create_overlay(include_str!("fixtures/ownership/commands.h")));
    workspace.write("acme.toml", include_str!("fixtures/ownership/acme.toml"));
    let input = "--overlay acme.xml --extensions cl_acme_*";
    workspace.generate("owning-base", "--extensions none");
    workspace
        .try_generate("owning", &format!("{input} --base owning-base=crates/owning-base"))
        .assert_exit_code(0)
        .assert_stderr_contains("`cl_recording_acme` that `clUnknownRecordingACME` returns");
    workspace.generate_stub_driver("owning-stub", input);
    let dependencies = [("acme", "owning"), ("base", "owning-base"), ("stub", "owning-stub")];
    workspace.add_program("owning-user", &dependencies, TESTS);
    let stdout = workspace.run_cargo_without_warnings("test --package owning-user");
    let passed = format!("ok. {} passed", TESTS.matches("#[test]").count());
    assert!(stdout.contains(&passed), "{stdout}");
    // OpenCL 1.2 has no `Svm`.
    let features = "--no-default-features --features cl_acme_recording";
    workspace.run_cargo_without_warnings(&format!("clippy --package owning {features}"));
}

/// Returns the code and the text of each diagnostic that `lint` reports about ownership or annotations.
fn lint_command(prototypes: &str, annotations: &str) -> Vec<(String, String)> {
    let input = InputFiles::from_overlay(create_overlay(prototypes)).with_annotations(annotations);
    let diagnostics = input.lint().into_iter();
    let relevant = diagnostics.filter(|it| it.is_error() || it.code == "unknown-ownership");
    relevant.map(|diagnostic| (diagnostic.code, diagnostic.message)).collect()
}

#[test]
fn a_warning_is_reported_only_where_nothing_settles_ownership() {
    let list = "cl_context context, cl_uint num_entries, cl_mem* items, cl_uint* num_items";
    for (prototype, keys, is_unknown) in [
        ("cl_mem clNewACME(cl_context context, cl_int* errcode);", "", true),
        (
            "cl_mem clNewACME(cl_context context, cl_int* errcode);",
            "params.errcode.status = true",
            true,
        ),
        ("cl_mem clNewACME(cl_context context, cl_int* errcode);", "ownership = 'raw'", false),
        ("cl_mem clNewACME(cl_context context, cl_int* errcode_ret);", "", false),
        ("cl_mem clCreateACME(cl_context context);", "", false),
        ("cl_mem clGetACME(cl_context context);", "", false),
        (&format!("cl_int clNewACME({list});"), "", true),
        (&format!("cl_int clNewACME({list});"), "ownership = 'borrowed'", false),
        ("cl_int clNewACME(cl_context context, cl_mem* buffer);", "", true),
        (
            "cl_int clNewACME(cl_context context, cl_mem* buffer);",
            "params.buffer.raw = true",
            false,
        ),
        ("cl_int clNewACME(cl_context context, cl_uint count, cl_mem* buffers);", "", false),
    ] {
        let name = prototype.split([' ', '(']).nth(1).unwrap();
        let diagnostics =
            lint_command(prototype, &format!("[command.{name}]\nunsafe = 'No.'\n{keys}"));
        let codes = Vec::from_iter(diagnostics.iter().map(|(code, _)| code.as_str()));
        let expected = Vec::from_iter(is_unknown.then_some("unknown-ownership"));
        assert_eq!(codes, expected, "{prototype} {keys}");
    }
}

#[test]
fn keys_that_do_not_apply_are_rejected() {
    let prototypes = "cl_int clRunACME(cl_command_queue queue, cl_int* code, const cl_mem* input, void* data);
        cl_int clDestroyACME(cl_fence_acme fence); void clFreeACME(cl_fence_acme fence);
        cl_int clRetainACME(cl_recording_acme recording); cl_int clReleaseACME(cl_recording_acme recording);
        cl_int clFindACME(cl_context context, cl_recording_acme* found);";
    let run = "[command.clRunACME]\nunsafe = 'No.'";
    for (annotations, expected) in [
        (format!("{run}\nownership = 'owned'"), "an object or a list of objects as the result"),
        (format!("{run}\nownership = 'mine'"), "`borrowed`"),
        (format!("{run}\nparams.code.status = true"), "no other status"),
        (format!("{run}\nparams.input.ownership = 'owned'"), "a writable pointer to an object"),
        (format!("{run}\nparams.code.svm = true"), "a pointer to `void`"),
        (format!("{run}\nparams.data.svm = 'code'"), "`size_t`"),
        (format!("{run}\nparams.data.svm = 1"), "the size parameter"),
        (format!("{run}\nparams = {{ data.svm = true, queue.optional = true }}"), "not optional"),
        ("command.clRunACME.ownership = 'owned'".into(), "require a safety classification"),
        ("type.cl_fence_acme.release = 'clDestoryACME'".into(), "undefined command"),
        ("type.cl_fence_acme.release = 'clFreeACME'".into(), "`cl_int clFreeACME(cl_fence_acme)`"),
        ("type.cl_recording_acme.release = 'clReleaseACME'".into(), "without a retain command"),
        (
            "allow.cl_context_properties.CL_MEM_PLACEMENT_ACME = 'cl_uint*'".into(),
            "a pointer to a struct",
        ),
        (
            "type.cl_recording_acme.unique = true
            command.clFindACME = { safety = 'safe', params.found.ownership = 'borrowed' }"
                .into(),
            "a second owner",
        ),
    ] {
        let diagnostics = lint_command(prototypes, &annotations);
        assert!(
            diagnostics.iter().any(|(_, text)| text.contains(expected)),
            "{annotations}: {diagnostics:?}"
        );
    }
}
