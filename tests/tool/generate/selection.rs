//! `--extensions` and `--only`

use crate::support::{PINNED_RELEASE, ProcessOutput, Workspace};

/// Runs `generate` for the crate `selected-sys`.
fn generate_selection(arguments: &str) -> Option<(Workspace, ProcessOutput)> {
    let workspace = Workspace::with_releases(&[PINNED_RELEASE])?;
    let output = workspace
        .try_generate("selected", &format!("--release {PINNED_RELEASE} --layer sys {arguments}"));
    Some((workspace, output))
}

fn list_extensions(workspace: &Workspace) -> Vec<String> {
    let files = workspace.read_files("crates/selected-sys/src/extensions").into_keys();
    files.map(|file| file.replace(".rs", "")).filter(|name| name != "mod").collect()
}

#[test]
fn extensions_are_selected_by_name_and_glob() {
    let Some((workspace, output)) = generate_selection("--extensions cl_khr_fp16,cl_khr_d3d1?_*")
    else {
        return;
    };
    output.assert_exit_code(0);
    assert_eq!(
        list_extensions(&workspace),
        ["cl_khr_d3d10_sharing", "cl_khr_d3d11_sharing", "cl_khr_fp16"]
    );
}

#[test]
fn an_extension_includes_its_dependencies() {
    let Some((workspace, output)) =
        generate_selection("--extensions cl_khr_external_semaphore_sync_fd")
    else {
        return;
    };
    output.assert_exit_code(0);
    let expected =
        ["cl_khr_external_semaphore", "cl_khr_external_semaphore_sync_fd", "cl_khr_semaphore"];
    assert_eq!(list_extensions(&workspace), expected);
}

#[test]
fn an_extension_that_is_too_new_is_an_error_when_named() {
    let Some((workspace, output)) =
        generate_selection("--api 1.2 --extensions cl_khr_external_memory")
    else {
        return;
    };
    output
        .assert_exit_code(2)
        .assert_stderr_contains("`cl_khr_external_memory` requires OpenCL 3.0");
    assert!(!workspace.exists("crates/selected-sys"));
}

#[test]
fn an_extension_that_is_too_new_is_excluded_with_a_note_when_a_glob_matches() {
    for pattern in ["cl_khr_external_*", "all"] {
        let Some((workspace, output)) =
            generate_selection(&format!("--api 1.2 --extensions {pattern}"))
        else {
            return;
        };
        output
            .assert_exit_code(0)
            .assert_stderr_contains("note")
            .assert_stderr_contains("cl_khr_external_memory_dma_buf");
        let has_prefix =
            |prefix| list_extensions(&workspace).iter().any(|name| name.starts_with(prefix));
        assert!(
            has_prefix("cl_khr_external_semaphore") && !has_prefix("cl_khr_external_memory"),
            "{pattern}"
        );
    }
}

#[test]
fn only_selects_the_matching_items_and_the_types_that_they_use() {
    let Some((workspace, output)) = generate_selection("--only clCreateKernel*,CL_KERNEL_NUM_*")
    else {
        return;
    };
    output.assert_exit_code(0);
    let items = workspace.parse_sys_items("selected");
    let expected = ["CL_KERNEL_NUM_ARGS", "clCreateKernel", "clCreateKernelsInProgram"];
    assert_eq!(Vec::from_iter(items.get_command_and_value_names()), expected);
    let types: Vec<_> = items.aliases.keys().filter(|name| name.starts_with("cl_")).collect();
    assert_eq!(types, ["cl_int", "cl_kernel", "cl_kernel_info", "cl_program", "cl_uint"]);
}

#[test]
fn a_pattern_without_a_match_is_an_error_with_a_suggestion() {
    for (arguments, help) in [
        ("--extensions cl_khr_pf16", "the nearest name is `cl_khr_fp16`"),
        ("--extensions cl_khr_semafore*", "the nearest name is `cl_khr_semaphore`"),
        ("--only clFinish,clFinnish", "the nearest name is `clFinish`"),
        (
            "--only clSVMAlloc --api 1.2",
            "`clSVMAlloc` belongs to a version or extension that is not",
        ),
    ] {
        let Some((_, output)) = generate_selection(arguments) else { return };
        output
            .assert_exit_code(2)
            .assert_stderr_contains("matches no")
            .assert_stderr_contains(help);
    }
}

#[test]
fn selections_of_every_item_kind_compile() {
    let Some(workspace) = Workspace::with_releases(&[PINNED_RELEASE]) else { return };
    for (name, selection) in [
        ("kernels", "--only clCreateKernel*,CL_KERNEL_*"),
        ("constant", "--only CL_TRUE"),
        ("status", "--only CL_INVALID_VALUE"),
        ("macro", "--only CL_MAKE_VERSION"),
        ("struct", "--only cl_image_desc"),
        ("vector", "--only cl_float3"),
        ("dispatch", "--only cl_icd_dispatch"),
        ("callback", "--only clSetEventCallback"),
        ("table", "--only clCommandFillBufferKHR"),
        ("borrowed-types", "--extensions cl_intel_sharing_format_query_*"),
        ("oldest", "--api 1.0 --extensions cl_khr_gl_event"),
    ] {
        workspace
            .generate(&format!("part-{name}"), &format!("--release {PINNED_RELEASE} {selection}"));
    }
    workspace.run_cargo_without_warnings("check --all-features");
    workspace.run_cargo_without_warnings("check --no-default-features");
}
