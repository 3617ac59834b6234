//! `diff` on Khronos's releases.

use quick_xml::Reader;
use quick_xml::events::Event;
use serde_json::Value;

use crate::support::{PINNED_RELEASE, SAMPLE, Sandbox, get_known_releases, read_release};

/// Each release after the first, its semver step from the previous one, and a line of the report.
#[rustfmt::skip]
const EXPECTED_STEPS: &[(&str, &str, &str)] = &[
    ("v3.0.1-Provisional", "major", "version CL_VERSION_3_0: added"),
    ("v3.0.2-Provisional", "major", "CL_DEVICE_DEVICE_ENQUEUE_SUPPORT (CL_VERSION_3_0): removed"),
    ("v3.0.3-rc", "none", "No changes"),
    ("v3.0.4", "major", "origin CL_VERSION_1_2 -> CL_VERSION_2_0,cl_khr_depth_images"),
    ("v3.0.5", "none", "No changes"),
    ("v3.0.6", "major", "extension cl_khr_image2D_buffer: removed"),
    ("v3.0.7", "minor", "command clGetLayerInfo (cl_loader_layers): added"),
    ("v3.0.8", "major", "CL_GL_NUM_SAMPLES (cl_khr_gl_msaa_sharing): origin"),
    ("v3.0.9", "minor", "extension cl_khr_semaphore: added"),
    ("v3.0.10", "major", "Experimental, compatible:\n  extension cl_khr_command_buffer: added"),
    ("v3.0.11", "minor", "extension cl_ext_float_atomics: added"),
    ("v3.0.12", "major", "CL_QUEUE_JOB_SLOT_ARM (cl_arm_job_slot_selection): origin"),
    ("v3.0.13", "minor", "extension cl_intel_create_mem_object_properties: added"),
    ("v3.0.14", "major", "extension cl_khr_image2D_from_buffer: removed"),
    ("v3.0.15", "major", "CL_DEVICE_HANDLE_LIST_KHR (cl_khr_external_memory, cl_khr_semaphore): removed"),
    ("v3.0.16", "major", "extension cl_khr_gl_event: dependency added: cl_khr_gl_sharing"),
    ("v3.0.17", "major", "layout 88 bytes aligned to 8 -> 72 bytes aligned to 8"),
    ("v3.0.18", "minor", "CL_COMMAND_BUFFER_CAPABILITY_OUT_OF_ORDER_KHR (cl_khr_command_buffer): removed"),
    ("v3.0.19", "minor", "extension cl_khr_kernel_clock: stability experimental -> stable"),
    ("v3.1.0", "major", "extension cl_arm_get_core_id: removed"),
    ("v3.1.1", "none", "No changes"),
];

#[test]
fn consecutive_releases_have_the_expected_steps() {
    let tags: Vec<_> = get_known_releases().iter().map(|release| release.tag.as_str()).collect();
    assert!(tags[1..].iter().eq(EXPECTED_STEPS.iter().map(|(tag, ..)| tag)));
    let sandbox = Sandbox::new();
    if !sandbox.cache_releases(&tags) {
        return;
    }
    for (old, (new, step, line)) in tags.iter().zip(EXPECTED_STEPS) {
        let output = sandbox.run(&format!("diff --offline {old} {new}"));
        output
            .assert_exit_code(0)
            .assert_stdout_contains(&format!("Semver step: {step}."))
            .assert_stdout_contains(line);
    }
}

#[test]
fn ten_command_buffer_commands_gain_a_parameter_in_v3_0_17() {
    let sandbox = Sandbox::new();
    if !sandbox.cache_releases(&["v3.0.16", "v3.0.17"]) {
        return;
    }
    let output = sandbox.run("diff v3.0.16 v3.0.17 --format json");
    let report: Value = serde_json::from_str(&output.assert_exit_code(0).stdout).unwrap();
    let mut changes = report["changes"].as_array().unwrap().clone();
    changes.retain(|change| {
        change["aspect"] == "parameter"
            && change["old"].is_null()
            && change["new"] == "const cl_command_properties_khr* properties"
    });
    assert_eq!(changes.len(), 10);
    for change in changes {
        assert!(change["name"].as_str().unwrap().starts_with("clCommand"), "{change}");
        assert!(change["breaking"] == true && change["experimental"] == true, "{change}");
    }
}

#[test]
fn corrections_of_old_releases_are_not_reported() {
    let sandbox = Sandbox::new();
    if sandbox.cache_releases(&["v3.0.14", "v3.0.15"]) {
        let output = sandbox.run("diff v3.0.14 v3.0.15");
        assert!(!output.assert_exit_code(0).stdout.contains("CL_ME_SKIP_BLOCK_TYPE_8x8_INTEL"));
        assert_eq!(output.stderr, "");
    }
}

/// Reverses and reindents the elements of `xml`, recursively down to the definitions.
fn reverse_elements(xml: &str) -> String {
    const CONTAINERS: &[&str] = &[
        "registry",
        "types",
        "enums",
        "commands",
        "feature",
        "extensions",
        "extension",
        "require",
    ];
    let (mut reader, mut elements) = (Reader::from_str(xml), Vec::new());
    loop {
        let start = reader.buffer_position() as usize;
        let element = match reader.read_event().unwrap() {
            Event::Start(tag) => {
                let inner = reader.read_to_end(tag.name()).unwrap();
                let inner = inner.start as usize..inner.end as usize;
                let end = &xml[inner.end..reader.buffer_position() as usize];
                let is_container = CONTAINERS.contains(&end.trim_matches(['<', '/', '>']));
                let (head, body) = (&xml[start..inner.start], &xml[inner]);
                let body = if is_container {
                    reverse_elements(body)
                } else {
                    body.replace("<name>", "\n<name>")
                };
                format!("{head}{body}{end}")
            }
            Event::Empty(_) => xml[start..reader.buffer_position() as usize].replace("/>", " />"),
            Event::Eof => break elements.into_iter().rev().collect(),
            _ => continue,
        };
        elements.push(format!("\r\n\t{element}<!-- moved -->"));
    }
}

#[test]
fn reordering_and_reformatting_is_no_change() {
    let sandbox = Sandbox::new();
    let pinned = read_release(PINNED_RELEASE);
    for xml in [SAMPLE].into_iter().chain(pinned.as_deref()) {
        sandbox.write("old.xml", xml);
        sandbox.write("new.xml", reverse_elements(xml));
        sandbox
            .run("diff old.xml new.xml")
            .assert_exit_code(0)
            .assert_stdout_contains("No changes");
    }
}
