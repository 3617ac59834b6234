//! Commands on a program whose build status or binary type does not allow them.

use opencl_bindings::*;

use crate::fixture::*;

fn create_failed_object(fixture: &DeviceFixture) -> Result<Program> {
    let program = fixture.create_program("syntax error")?;
    assert!(program.compile(&[], "", &[]).is_err());
    Ok(program)
}

fn create_library(fixture: &DeviceFixture) -> Result<Program> {
    fixture.context.link_program(&[], "-create-library", &[&fixture.compile_program(TWICE_SOURCE)?])
}

/// Intel crashes on an object or a library.
#[test]
fn kernels_require_executable() {
    run_test(|fixture| {
        for program in [
            fixture.create_program(TWICE_SOURCE)?,
            create_failed_object(fixture)?,
            fixture.compile_program(TWICE_SOURCE)?,
            create_library(fixture)?,
        ] {
            assert_status(program.create_kernel("twice"), sys::CL_INVALID_PROGRAM_EXECUTABLE);
            assert_status(program.create_kernels(), sys::CL_INVALID_PROGRAM_EXECUTABLE);
            assert_status(program.num_kernels(), sys::CL_INVALID_PROGRAM_EXECUTABLE);
            assert_status(program.kernel_names(), sys::CL_INVALID_PROGRAM_EXECUTABLE);
        }
        Ok(())
    });
}

#[test]
fn link_requires_objects_or_libraries() {
    run_test(|fixture @ DeviceFixture { context, .. }| {
        for input in [
            fixture.create_program(TWICE_SOURCE)?,
            create_failed_object(fixture)?,
            context.build_program(TWICE_SOURCE, "")?,
        ] {
            assert_status(context.link_program(&[], "", &[&input]), sys::CL_INVALID_OPERATION);
        }
        assert_status(context.link_program(&[], "", &[]), sys::CL_INVALID_VALUE);
        fixture.assert_doubles(&context.link_program(&[], "", &[&create_library(fixture)?])?)
    });
}

/// Oclgrind crashes when it loads the kernel. Other drivers may accept the program.
#[test]
fn link_with_conflicting_declarations_does_not_crash() {
    run_test(|fixture @ DeviceFixture { context, .. }| {
        let link = |declared: &str, defined: &str| {
            let caller = format!(
                "struct A; int get({declared}); kernel void run(global int* x) {{ *x = get(0); }}"
            );
            let callee = format!(
                "struct A {{ int a; }}; struct B {{ float b; }}; int get({defined}) {{ return 1; }}"
            );
            let inputs = [fixture.compile_program(&caller)?, fixture.compile_program(&callee)?];
            context.link_program(&[], "", &[&inputs[0], &inputs[1]])?.create_kernel("run")
        };
        for parameter in ["int a", "float4 a", "global float* a", "global struct A* a"] {
            link(parameter, parameter)?;
        }
        // All structs count as equal, and this conflict must not crash either.
        let _ = link("global struct A* a", "global struct B* a");
        let is_oclgrind = fixture.platform.name()? == "Oclgrind";
        for (declared, defined) in [
            ("int a", "float a"),
            ("int a", "long a"),
            ("int a", "int a, int b"),
            ("global int* a", "global float* a"),
            ("global int* a", "local int* a"),
        ] {
            let result = link(declared, defined);
            if is_oclgrind {
                assert_status(result, sys::CL_LINK_PROGRAM_FAILURE);
            }
        }
        Ok(())
    });
}

/// Oclgrind's linker calls `exit`.
#[test]
fn link_rejects_duplicate_definition() {
    run_test(|fixture @ DeviceFixture { context, .. }| {
        for source in [TWICE_SOURCE, "int get_one() { return 1; }", "constant int ONE = 1;"] {
            let (first, second) =
                (fixture.compile_program(source)?, fixture.compile_program(source)?);
            for inputs in [[&first, &first], [&first, &second]] {
                let error = context.link_program(&[], "", &inputs).unwrap_err();
                assert_eq!(error.command(), "clLinkProgram", "{source}");
            }
        }
        Ok(())
    });
}

/// Intel crashes on building a library.
#[test]
fn rejects_build_of_linked_program() {
    run_test(|fixture| {
        let library = create_library(fixture)?;
        assert_status(library.build(&[], ""), sys::CL_INVALID_OPERATION);
        assert_status(library.compile(&[], "", &[]), sys::CL_INVALID_OPERATION);
        Ok(())
    });
}

/// Oclgrind frees the module that the kernel points to.
#[test]
fn rejects_rebuild_while_kernel_exists() {
    run_test(|fixture| {
        let program = fixture.context.build_program(TWICE_SOURCE, "")?;
        let kernel = program.create_kernel("twice")?;
        assert_status(program.build(&[], "-DX=1"), sys::CL_INVALID_OPERATION);
        assert_status(kernel.program()?.compile(&[], "", &[]), sys::CL_INVALID_OPERATION);
        assert_eq!((kernel.function_name()?, kernel.num_args()?), ("twice".into(), 1));
        drop(kernel);
        program.build(&[], "-DX=1")?;
        fixture.assert_doubles(&program)
    });
}

/// PoCL 3.1 aborts.
#[test]
fn specialization_constant_requires_il() {
    run_test_with(Feature::OpenCl(2, 2), |fixture| {
        let result = fixture.create_program(TWICE_SOURCE)?.set_specialization_constant(1, 1u32);
        assert_status(result, sys::CL_INVALID_PROGRAM);
        Ok(())
    });
}

/// The check for duplicate definitions must ignore declarations and internal or weak symbols.
#[test]
fn links_inputs_that_share_other_symbols() {
    const COMMON: &str = "uint get_factor(void);
        static constant uint TABLE[] = {0, 1, 2};
        static __attribute__((noinline)) uint look_up(size_t index) { return TABLE[index]; }
        __attribute__((weak)) uint get_zero(void) { return 0; }";
    const LIBRARY: &str = "uint get_factor(void) { return look_up(get_work_dim() + 1); }";
    const KERNEL: &str = "kernel void twice(global uint* x) {
        x[get_global_id(0)] *= get_factor() * look_up(get_work_dim());
    }";
    run_test(|fixture| {
        let [library, kernel] =
            [LIBRARY, KERNEL].map(|source| fixture.compile_program(&format!("{COMMON}{source}")));
        fixture.assert_doubles(&fixture.context.link_program(&[], "", &[&library?, &kernel?])?)
    });
}

/// Oclgrind builds the program, and then lists an invalid object for the kernel.
#[test]
fn call_of_undefined_function_is_an_error() {
    run_test(|fixture| {
        let source = "int missing(void); kernel void run(global int* x) { *x = missing(); }";
        match fixture.context.build_program(source, "") {
            Ok(program) => {
                let error = program.create_kernels().unwrap_err().to_string();
                assert!(error.contains("cannot load kernel `run`"), "{error}");
            }
            Err(error) => assert_eq!(error.code(), Some(sys::CL_BUILD_PROGRAM_FAILURE), "{error}"),
        }
        Ok(())
    });
}
