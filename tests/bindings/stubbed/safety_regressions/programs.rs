//! Program sources, build logs and binaries.

use super::*;

/// Creates a fixture in which each device has a distinct name and build log.
fn create_fixture_with_logs() -> Fixture {
    let fixture = Fixture::new();
    for (device, name) in fixture.devices.iter().zip(["first", "second"]) {
        fixture.stub.answer_for(device.as_raw(), "CL_DEVICE_NAME", name);
        fixture.stub.answer_for(
            device.as_raw(),
            "CL_PROGRAM_BUILD_LOG",
            format!("1:2: {name} error\n"),
        );
    }
    fixture
}

const FIRST_LOG: &str = "\n--- log of first ---\n1:2: first error";
const SECOND_LOG: &str = "\n--- log of second ---\n1:2: second error";

#[test]
fn build_and_compile_errors_include_log_of_each_device() {
    let fixture = &create_fixture_with_logs();
    fixture.stub.fail("clBuildProgram", -11).fail("clCompileProgram", -15);
    let expected_message = "clBuildProgram failed with CL_BUILD_PROGRAM_FAILURE (-11)";
    assert_eq!(
        get_error_message(fixture.context.build_program("x", "")),
        [expected_message, FIRST_LOG, SECOND_LOG].concat()
    );
    assert_eq!(
        get_error_message(fixture.program.build(&[&fixture.devices[1]], "")),
        [expected_message, SECOND_LOG].concat()
    );
    assert!(
        get_error_message(fixture.program.compile(&[], "", &[]))
            .ends_with(&["(-15)", FIRST_LOG, SECOND_LOG].concat())
    );

    fixture.stub.fail("clGetProgramBuildInfo", CL_OUT_OF_RESOURCES);
    assert_eq!(get_error_message(fixture.program.build(&[], "")), expected_message);
}

#[test]
fn build_log_keeps_text_after_interior_nul() {
    let fixture = &Fixture::new();
    fixture.stub.answer("CL_PROGRAM_BUILD_LOG", Value::Bytes(b"first\0second\0\0".into()));
    assert_eq!(fixture.program.build_log(&fixture.devices[0]).unwrap(), "first\nsecond");
}

#[test]
fn failed_link_reports_logs_and_releases_program() {
    let fixture = &create_fixture_with_logs();
    fixture.stub.inject("clLinkProgram", Fault::ErrorAfter(CL_LINK_PROGRAM_FAILURE));
    let link_result = fixture.context.link_program(&[], "", &[&fixture.program]);
    assert!(get_error_message(link_result).ends_with(&["(-17)", FIRST_LOG, SECOND_LOG].concat()));
    assert_eq!(fixture.stub.live()["cl_program"], 1);
}

#[test]
fn binaries_of_different_sizes_are_not_truncated() {
    let fixture = &Fixture::new();
    for binaries in [[vec![1; 3], vec![2; 900]], [vec![3; 70], vec![]]] {
        fixture.stub.answer("CL_PROGRAM_BINARIES", binaries.clone().map(Value::Bytes));
        assert_eq!(fixture.program.binaries().unwrap(), binaries);
    }
}

#[test]
fn string_with_interior_nul_is_rejected() {
    let fixture @ Fixture { context, program, .. } = &Fixture::new();
    fixture.assert_rejected("NUL", || program.create_kernel("a\0b"));
    fixture.assert_rejected("NUL", || program.build(&[], "-w\0"));
    fixture.assert_rejected("NUL", || program.compile(&[], "", &[("\0", program)]));
    fixture.assert_rejected("NUL", || context.link_program(&[], "\0", &[program]));
}

#[test]
fn empty_source_is_nul_terminated() {
    let fixture = &Fixture::new();
    let sources = [&"not empty"[..0], "x"];
    let (_, calls) =
        fixture.stub.record(|| fixture.context.create_program_with_source(&sources).unwrap());
    calls[0].passes("strings", ["", "x"]).passes("lengths", [0, 1]);
}

#[test]
fn arrays_with_shared_count_must_have_equal_length() {
    let fixture = &Fixture::new();
    // SAFETY: the stub runs no binaries.
    let create = || unsafe {
        fixture.context.create_program_with_binary(&fixture.devices.each_ref(), &[b"one"])
    };
    fixture.assert_rejected("differ in length", create);
}

#[test]
fn pointer_to_pointers_accepts_allocation_of_addresses() {
    let fixture @ Fixture { stub, queue, .. } = &Fixture::new();
    let table = queue.create_svm(SvmMemFlags::READ_WRITE, &[0usize]).unwrap();
    stub.answer("CL_KERNEL_NUM_ARGS", 1);
    stub.answer("CL_KERNEL_ARG_ADDRESS_QUALIFIER", CL_KERNEL_ARG_ADDRESS_GLOBAL);
    for (type_name, is_accepted) in [("float**", true), ("float*", false), ("float *", false)] {
        stub.answer("CL_KERNEL_ARG_TYPE_NAME", type_name);
        // SAFETY: the kernel is never launched.
        let result = unsafe { fixture.create_kernel().set_arg(0, &table) };
        assert_eq!(result.is_ok(), is_accepted, "{type_name}: {result:?}");
    }
}
