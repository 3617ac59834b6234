//! `lint` and the built-in data against real releases.

use std::collections::BTreeSet;

use crate::support::{InputFiles, PINNED_RELEASE, Sandbox, get_known_releases, replace_first};

#[test]
fn the_pinned_release_has_only_its_known_warnings() {
    let Some(pinned) = InputFiles::from_release(PINNED_RELEASE) else { return };
    const UNKNOWN_TYPE: &str = "warning[unknown-type]";
    pinned.assert_diagnostics(&[
        ("warning[stray-space]", "cl_platform_command_buffer_capabilities_khr ", ""),
        ("warning[stray-space]", "cl_device_command_buffer_capabilities_khr ", ""),
        (UNKNOWN_TYPE, "cl_media_adapter_type_khr", "cl_dx9_media_adapter_type_khr"),
        (UNKNOWN_TYPE, "cl_media_adapter_set_khr", "cl_dx9_media_adapter_set_khr"),
        (UNKNOWN_TYPE, "cl_unified_shared_memory_capabilities_intel", "cl_device_unified"),
        (UNKNOWN_TYPE, "cl_mem_alloc_info_intel", "cl_mem_info_intel"),
        (UNKNOWN_TYPE, "cl_mem_alloc_info_intel", ""),
        (UNKNOWN_TYPE, "cl_command_termination_reason_arm", ""),
        (UNKNOWN_TYPE, "cl_semaphore_type", "cl_semaphore_type_khr"),
        (
            "warning[undeclared-dependency]",
            "clGetSupportedGLTextureFormatsINTEL",
            "cl_khr_gl_sharing",
        ),
        (UNKNOWN_TYPE, "cl_kernel_workgroup_info", "cl_kernel_work_group_info"),
    ]);
}

#[test]
fn errors_in_an_edited_release_are_detected() {
    let Some(pinned) = InputFiles::from_release(PINNED_RELEASE) else { return };
    let (text, known) = (&pinned.registry, pinned.lint());
    for (edited, code) in [
        (replace_first(text, "value=\"0x102C\"", "value=\"0x102B\""), "value-collision"),
        (replace_first(text, "value=\"0x102C\"", "value=\"0x102A\""), "value-collision"),
        (replace_first(text, "value=\"0x102C\"", "value=\"0x4F00\""), "outside-block"),
        (replace_first(text, "value=\"0x4003\"", "value=\"0x4F00\""), "outside-block"),
        (replace_first(text, "end=\"0x426F\"", "end=\"0x4270\""), "foreign-range"),
        (text.replace("CL_DEVICE_WARP_SIZE_NV", "CL_DEVICE_WARP_SIZE_AMD"), "wrong-suffix"),
        (replace_first(text, "<enum name=\"CL_DEVICE_WARP_SIZE_NV\"/>", ""), "unrequired"),
    ] {
        let mut diagnostics = InputFiles::from_registry(edited).lint();
        diagnostics.retain(|new| known.iter().all(|old| old.message != new.message));
        assert_eq!(diagnostics.iter().map(|new| &new.code).collect::<Vec<_>>(), [code]);
    }
}

#[test]
fn the_built_in_overlays_have_no_warnings() {
    let sandbox = Sandbox::new();
    if sandbox.cache_releases(&[PINNED_RELEASE]) {
        sandbox
            .run("lint --overlay builtin:amd --overlay builtin:nvidia --deny-warnings")
            .assert_exit_code(0);
    }
}

/// An annotation that matches nothing is reported only in a user's file, so this test passes the
/// built-in files as user annotations.
#[test]
fn every_built_in_annotation_matches_the_pinned_release() {
    let Some(mut input) = InputFiles::from_release(PINNED_RELEASE) else { return };
    let registry_directory = concat!(env!("CARGO_MANIFEST_DIR"), "/registry");
    let mut file_count = 0;
    for directory in ["annotations", "overlays"] {
        for entry in std::fs::read_dir(format!("{registry_directory}/{directory}")).unwrap() {
            let path = entry.unwrap().path();
            let text = std::fs::read_to_string(&path).unwrap();
            if path.extension().is_some_and(|extension| extension == "xml") {
                input = input.with_overlay(text);
            } else if !path.ends_with("corrections.toml") {
                input = input.with_annotations(text);
            }
            file_count += 1;
        }
    }
    assert!(file_count > 10);
    // A user's file must not override the runtime's types and methods, as the built-in files do.
    let mut diagnostics = input.lint();
    diagnostics.retain(|diagnostic| diagnostic.code != "bad-annotation");
    assert!(diagnostics.is_empty(), "{diagnostics:#?}");
}

#[test]
fn every_correction_applies_to_some_release() {
    let mut messages = BTreeSet::new();
    for release in get_known_releases() {
        let Some(input) = InputFiles::from_release(&release.tag) else { return };
        for diagnostic in input.lint() {
            assert!(!diagnostic.is_error(), "{}: {diagnostic:#?}", release.tag);
            messages.insert(diagnostic.message);
        }
    }
    let annotations: toml::Table =
        include_str!("../../../registry/annotations/corrections.toml").parse().unwrap();
    for correction in annotations["correction"].as_array().unwrap() {
        let reason = correction["reason"].as_str().unwrap();
        assert!(messages.contains(&format!("corrected: {reason}")), "{reason}");
    }
}
