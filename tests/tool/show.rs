//! `show`

use crate::support::{InputFiles, OVERLAY, ProcessOutput, Sandbox, collapse_whitespace};

fn run_on_sample(arguments: &str) -> ProcessOutput {
    Sandbox::new().run(&format!("{arguments} --release sample"))
}

#[test]
fn items_of_configured_overlays_are_shown() {
    let sandbox = Sandbox::new();
    sandbox.write("acme.xml", OVERLAY);
    sandbox.write("opencl-bindgen.toml", "release = 'sample'\noverlays = ['acme.xml']");

    sandbox
        .run("show 0x4F00")
        .assert_exit_code(0)
        .assert_stdout_contains("CL_DEVICE_TILE_COUNT_ACME")
        .assert_stdout_contains("acme.xml:3:");
}

#[test]
fn a_name_shows_its_declarations_origin_and_type() {
    (run_on_sample("show CL_DEVICE_NAME").assert_exit_code(0))
        .assert_stdout_contains("#define CL_DEVICE_NAME 0x102B\n")
        .assert_stdout_contains("pub const CL_DEVICE_NAME: cl_device_info = 0x102B;\n")
        .assert_stdout_contains("Origin      CL_VERSION_1_0\n")
        .assert_stdout_contains("Type        cl_device_info\n")
        .assert_stdout_contains("clGetDeviceInfo returns char[]\n");
    (run_on_sample("show clFinish").assert_exit_code(0))
        .assert_stdout_contains("cl_int clFinish(cl_command_queue command_queue);\n")
        .assert_stdout_contains("command_queue: cl_command_queue")
        .assert_stdout_contains(" safe\n");
    run_on_sample("show clCreateCommandQueue")
        .assert_exit_code(0)
        .assert_stdout_contains("since OpenCL 2.0");
    run_on_sample("show cl_buffer_region")
        .assert_exit_code(0)
        .assert_stdout_contains("pub origin: usize")
        .assert_stdout_contains("16 bytes");
    run_on_sample("show cl_mem_flags")
        .assert_exit_code(0)
        .assert_stdout_contains("CL_MEM_COPY_HOST_PTR");
}

#[test]
fn a_name_shows_its_paths_and_signatures_in_the_safe_crate() {
    for (name, expected) in [
        ("clFlush", "Safe crate Queue::flush pub fn flush(&self) -> Result<()>"),
        ("clCreateBuffer", " Context::create_buffer_unchecked pub unsafe fn "),
        ("clReleaseEvent", "Safe crate Event::drop "),
        ("CL_DEVICE_NAME", "Safe crate Device::name pub fn name(&self) -> Result<String>"),
        ("0x102B", "Safe crate Device::name "),
        ("CL_DEVICE_TYPE_GPU", "Safe crate DeviceType::GPU pub const GPU: Self"),
        ("cl_context", "Safe crate Context pub struct Context"),
        (
            "cl_pocl_content_size",
            " ext::PoclContentSize::load #[cfg(feature = \"cl_pocl_content_size\")] pub fn load(",
        ),
    ] {
        let output = run_on_sample(&format!("show {name}"));
        let details = collapse_whitespace(&output.assert_exit_code(0).stdout);
        assert!(details.contains(expected), "no {expected:?} in:\n{}", output.stdout);
    }
}

#[test]
fn the_c_declaration_is_shown_when_the_safe_crate_cannot_be_planned() {
    (InputFiles::from_overlay(include_str!("fixtures/rust_name_collision.xml"))
        .run("show clFlush"))
    .assert_exit_code(0)
    .assert_stdout_contains("cl_int clFlush(")
    .assert_stderr_contains("warning[name-clash]: cannot show the safe crate: ");
}

#[test]
fn a_version_or_extension_shows_its_items() {
    assert_eq!(run_on_sample("show 1.1").stdout, run_on_sample("show CL_VERSION_1_1").stdout);
    run_on_sample("show 1.1")
        .assert_exit_code(0)
        .assert_stdout_contains("clCreateSubBuffer")
        .assert_stdout_contains("cl_buffer_region");
    run_on_sample("show cl_khr_icd")
        .assert_exit_code(0)
        .assert_stdout_contains("1.0.0")
        .assert_stdout_contains("clIcdGetPlatformIDsKHR");
}

#[test]
fn a_value_shows_every_constant_that_has_it() {
    for (value, name) in [
        ("-38", "CL_INVALID_MEM_OBJECT: error code"),
        ("-0x26", "CL_INVALID_MEM_OBJECT: error code"),
        ("0x102b", "CL_DEVICE_NAME: constant"),
        ("4139", "CL_DEVICE_NAME: constant"),
    ] {
        run_on_sample(&format!("show {value}")).assert_exit_code(0).assert_stdout_contains(name);
    }
    run_on_sample("show 32")
        .assert_exit_code(0)
        .assert_stdout_contains("CL_FP_FMA:")
        .assert_stdout_contains("CL_MEM_COPY_HOST_PTR:");
    run_on_sample("show -9999")
        .assert_exit_code(2)
        .assert_stderr_contains("no constant has the value -9999");
}

#[test]
fn an_unknown_name_gets_a_suggestion() {
    run_on_sample("show clCreateBufer")
        .assert_exit_code(2)
        .assert_stderr_contains("did you mean `clCreateBuffer`?");
    run_on_sample("show device_name")
        .assert_exit_code(2)
        .assert_stderr_contains("did you mean `CL_DEVICE_NAME`?");
    run_on_sample("show 9.9").assert_exit_code(2).assert_stderr_contains("a version such as 1.2");
}

#[test]
fn items_of_real_releases_are_shown_without_diagnostics() {
    let sandbox = Sandbox::new();
    if !sandbox.cache_releases(&["v3.0.14", "v3.1.1"]) {
        return;
    }

    sandbox
        .run("show cl_image_desc")
        .assert_exit_code(0)
        .assert_stdout_contains("union { cl_mem buffer; cl_mem mem_object; }");
    sandbox
        .run("show CL_MAKE_VERSION")
        .assert_exit_code(0)
        .assert_stdout_contains("pub const fn CL_MAKE_VERSION");
    sandbox
        .run("show cl_khr_command_buffer")
        .assert_exit_code(0)
        .assert_stdout_contains("experimental");
    let corrected = sandbox.run("show CL_ME_SKIP_BLOCK_TYPE_8x8_INTEL --release v3.0.14");
    assert_eq!(corrected.assert_exit_code(0).assert_stdout_contains("Value    4\n").stderr, "");
}
