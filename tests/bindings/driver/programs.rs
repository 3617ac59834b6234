//! Programs from source and from binaries, and their logs.

use opencl_bindings::*;

use crate::fixture::*;

#[test]
fn a_program_is_built_from_several_strings_with_options() {
    run_test(|fixture @ DeviceFixture { device, .. }| {
        let strings =
            ["kernel void twice(global uint* x)", "", "{ x[get_global_id(0)] *= FACTOR; }"];
        let program = fixture.context.create_program_with_source(&strings)?;
        assert_eq!(program.build_status(device)?, BuildStatus::NONE);
        program.build(&[device], "-DFACTOR=2")?;
        assert_eq!(program.build_status(device)?, BuildStatus::SUCCESS);
        assert_eq!([program.source()?, program.kernel_names()?], [&strings.concat(), "twice"]);
        assert!(program.build_options(device)?.contains("-DFACTOR=2"));
        fixture.assert_doubles(&program)
    });
}

#[test]
fn creates_program_from_binary() {
    run_test(|fixture @ DeviceFixture { context, device, .. }| {
        let binaries = context.build_program(TWICE_SOURCE, "")?.binaries()?;
        // SAFETY: the driver has just produced this binary for this device.
        let program = unsafe { context.create_program_with_binary(&[device], &[&binaries[0]]) }?;
        program.build(&[], "")?;
        fixture.assert_doubles(&program)
    });
}

#[test]
fn compiles_with_headers_and_links() {
    const HEADER: &str = "uint doubled(uint x);";
    const LIBRARY: &str = "uint doubled(uint x) { return 2 * x; }";
    const KERNEL: &str = r#"#include "doubled.h"
        kernel void twice(global uint* x) { x[get_global_id(0)] = doubled(x[get_global_id(0)]); }"#;
    run_test(|fixture @ DeviceFixture { context, device, .. }| {
        let create_program = |source| context.create_program_with_source(&[source]);
        let (library, kernel) = (create_program(LIBRARY)?, create_program(KERNEL)?);
        library.compile(&[], "", &[])?;
        kernel.compile(&[device], "", &[("doubled.h", &create_program(HEADER)?)])?;
        assert_eq!(kernel.binary_type(device)?, ProgramBinaryType::COMPILED_OBJECT);
        fixture.assert_doubles(&context.link_program(&[], "", &[&kernel, &library])?)
    });
}

#[test]
fn build_error_contains_source_position() {
    run_test(|DeviceFixture { context, device, .. }| {
        let program =
            || context.create_program_with_source(&["kernel void k() {\n\n", "misspelt; }"]);
        for result in [program()?.build(&[], ""), program()?.compile(&[device], "", &[])] {
            let message = result.unwrap_err().to_string();
            assert!(message.contains(&format!("log of {}", device.name()?)), "{message}");
            assert!(message.contains(":3:1:") && message.contains("misspelt"), "{message}");
        }
        Ok(())
    });
}

/// A length of 0 means a NUL-terminated string to the driver, and an empty `&str` has no NUL.
#[test]
fn empty_source_has_no_kernel() {
    run_test(|DeviceFixture { context, .. }| {
        assert!(
            context.build_program("", "").and_then(|program| program.create_kernel("k")).is_err()
        );
        assert!(context.create_program_with_source(&[]).is_err());
        Ok(())
    });
}

#[test]
fn rejects_invalid_kernel_name() {
    run_test(|fixture| {
        let program = fixture.context.build_program(TWICE_SOURCE, "")?;
        assert_invalid_argument(program.create_kernel("twice\0more"), "NUL");
        assert_eq!(
            program.create_kernel("thrice").unwrap_err().to_string(),
            "clCreateKernel failed with CL_INVALID_KERNEL_NAME (-46): \
             no kernel `thrice`; the program has: twice"
        );
        Ok(())
    });
}

#[test]
fn creates_program_from_built_in_kernel() {
    run_test_with(Feature::BuiltInKernels, |DeviceFixture { context, device, .. }| {
        let names = device.built_in_kernels()?;
        let first = names.split(';').next().unwrap();
        let program = context.create_program_with_built_in_kernels(&[device], first)?;
        assert_eq!(program.devices()?, std::slice::from_ref(device));
        Ok(())
    });
}

#[test]
#[expect(deprecated)]
fn builds_after_unloading_compiler() {
    run_test(|fixture| {
        fixture.platform.unload_compiler()?;
        fixture.platform.unload_all_compilers()?;
        fixture.assert_doubles(&fixture.context.build_program(TWICE_SOURCE, "")?)
    });
}

/// Intel crashes on any name.
#[test]
fn rejects_unknown_built_in_kernel() {
    run_test(|DeviceFixture { context, device, .. }| {
        let known_and_unknown = device.built_in_kernels()? + ";unknown";
        for names in ["unknown", "", " ", ";", &known_and_unknown] {
            let result = context.create_program_with_built_in_kernels(&[device], names);
            assert_status(result, sys::CL_INVALID_VALUE);
        }
        Ok(())
    });
}

/// Drivers ignore the source after a NUL.
#[test]
fn rejects_nul_in_source() {
    run_test(|fixture| {
        assert_invalid_argument(
            fixture.create_program("kernel void a() {}\0kernel void b() {}"),
            "NUL",
        );
        Ok(())
    });
}

/// PoCL 3.1 uses the kernel name as a file name, and aborts if it cannot create the file.
#[test]
fn binaries_tolerate_long_kernel_name() {
    run_test(|fixture| {
        for name_len in [200, 250, 253, 300, 3000] {
            let source = format!("kernel void {}() {{}}", "k".repeat(name_len));
            let program = fixture.context.build_program(&source, "")?;
            match program.binary_sizes().and_then(|_| program.binaries()) {
                Ok(binaries) => assert!(!binaries[0].is_empty()),
                Err(error) => assert!(name_len > 250 && fixture.is_platform(POCL), "{error}"),
            }
        }
        Ok(())
    });
}
