//! Programs.

use super::*;

#[test]
pub fn create_programs() {
    let fixture @ Fixture { devices: [first, second], context, .. } = &Fixture::new();
    let (devices, khr) = ([second, first], fixture.load_extension(KhrIlProgram::load));
    let program = assert_call!(fixture, context.create_program_with_source(&["one", "three"])
        => clCreateProgramWithSource(context, 2, ["one", "three"], [3, 5], NON_NULL));
    fixture.assert_retain_release(
        &program,
        Program::clone,
        ["clRetainProgram", "clReleaseProgram"],
    );
    let source = assert_call!(fixture, program.source()
        => clGetProgramInfo(program, CL_PROGRAM_SOURCE, 9, NON_NULL, NULL));
    assert_eq!(source, "onethree");
    fixture.stub.answer("CL_DEVICE_BUILT_IN_KERNELS", "a;b;c");
    assert_call!(fixture, context.create_program_with_built_in_kernels(&devices, "a;b")
        => clCreateProgramWithBuiltInKernels(context, 2, devices, "a;b", NON_NULL));

    let (short_binary, long_binary) = (*b"bin", *b"bi\0nary");
    // SAFETY: the stub runs no binaries.
    unsafe {
        assert_call!(fixture,
            context.create_program_with_binary(&devices, &[&short_binary, &long_binary])
            => clCreateProgramWithBinary(context, 2, devices, [3, 7],
                [encode_bytes(short_binary), encode_bytes(long_binary)], NULL, NON_NULL));
        assert_call!(fixture, context.create_program_with_il(&long_binary)
            => clCreateProgramWithIL(context, encode_bytes(long_binary), 7, NON_NULL));
        assert_call!(fixture, khr.create_program_with_il(context, &long_binary)
            => clCreateProgramWithILKHR(context, encode_bytes(long_binary), 7, NON_NULL));
    }
}

#[test]
pub fn build_compile_and_link() {
    let fixture @ Fixture { stub, devices: [_, device], context, program, .. } = &Fixture::new();
    let header = &context.create_program_with_source(&["header"]).unwrap();
    assert_call!(fixture, program.build(&[device], "-w")
        => clBuildProgram(program, 1, [device], "-w", NULL, NULL));
    assert_call!(fixture, program.build(&[], "")
        => clBuildProgram(program, 0, NULL, "", NULL, NULL));
    assert_call!(fixture, program.compile(&[], "-w", &[("a.h", header)])
        => clCompileProgram(program, 0, NULL, "-w", 1, [header], ["a.h"], NULL, NULL));
    assert_call!(fixture, context.link_program(&[device], "-w", &[program, header])
        => clLinkProgram(context, 1, [device], "-w", 2, [program, header], NULL, NULL, NON_NULL));
    // SAFETY: the stub does not read the IL.
    let module = &unsafe { context.create_program_with_il(b"il") }.unwrap();
    assert_call!(fixture, module.set_specialization_constant(3, 9u16)
        => clSetProgramSpecializationConstant(module, 3, 2, encode_bytes(9u16)));
    assert_call!(fixture, program.set_release_callback(|| ())
        => clSetProgramReleaseCallback(program, NON_NULL, NON_NULL));

    stub.answer("CL_PROGRAM_BUILD_STATUS", CL_BUILD_ERROR);
    let status = assert_call!(fixture, program.build_status(device)
        => clGetProgramBuildInfo(program, device, expect_query(CL_PROGRAM_BUILD_STATUS, 4)));
    assert_eq!(status, BuildStatus::ERROR);
}
