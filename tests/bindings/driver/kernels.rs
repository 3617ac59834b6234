//! Kernel launches and kernel queries.

use std::ffi::c_void;

use opencl_bindings::*;

use crate::fixture::*;

#[test]
fn passes_global_size_local_size_and_offset() {
    const SOURCE: &str = "
        kernel void describe(global uint* out) {
            if (get_local_id(0) + get_global_id(1) + get_global_id(2) > get_global_offset(2)) return;
            out[0] = get_work_dim(); out[1] = get_global_size(1);
            out[2] = get_local_size(0); out[3] = get_global_offset(2);
        }";
    run_test(|fixture| {
        let out = fixture.create_sequence_buffer(4)?;
        let range = NdRange::new([2, 5, 1]).local([2, 1, 1]).offset([0, 0, 7]);
        // SAFETY: the argument matches, and one work-item writes its four elements.
        unsafe { fixture.queue.launch(&mut fixture.build_kernel(SOURCE)?, &[&out], range, &[]) }?;
        assert_eq!(fixture.read_buffer(&out)?, [3, 5, 2, 7]);
        Ok(())
    });
}

#[test]
#[expect(deprecated)]
fn task_runs_one_work_item() {
    run_test(|fixture| {
        let (mut kernel, buffer) = (
            fixture.build_kernel(TWICE_SOURCE)?,
            fixture.context.create_buffer(READ_WRITE, &[1u32, 1])?,
        );
        // SAFETY: the argument matches and outlives both runs, which are in order.
        unsafe {
            fixture.queue.launch_task(&mut kernel, &[&buffer], &[])?;
            fixture.queue.enqueue_task(&kernel, &[])?;
        }
        assert_eq!(fixture.read_buffer(&buffer)?, [4, 1]);
        Ok(())
    });
}

#[test]
fn duplicate_copies_arguments() {
    run_test_with(Feature::OpenCl(2, 1), |fixture| {
        let (mut kernel, buffer) =
            (fixture.build_kernel(TWICE_SOURCE)?, fixture.create_sequence_buffer(3)?);
        // SAFETY: the argument matches, has an element for each work-item, and outlives the run.
        unsafe {
            kernel.set_arg(0, &buffer)?;
            fixture.queue.enqueue_kernel(&kernel.duplicate()?, None, [3], None, &[])?;
        }
        assert_eq!(fixture.read_buffer(&buffer)?, [0, 2, 4]);
        Ok(())
    });
}

#[test]
fn native_kernel_receives_buffer_pointer() {
    unsafe extern "system" fn write_42(arguments: *mut c_void) {
        // SAFETY: the driver has replaced the handle with the address of the buffer's elements.
        unsafe { arguments.cast::<*mut u32>().read().write(42) }
    }
    run_test_with(Feature::NativeKernels, |fixture| {
        let buffer = fixture.create_sequence_buffer(2)?;
        let mut handle = buffer.as_raw();
        let (size, arguments) = (size_of_val(&handle), (&raw mut handle).cast());
        // SAFETY: the arguments are one handle, whose address is in `args_mem_loc`.
        unsafe {
            fixture.queue.enqueue_native_kernel(
                Some(write_42),
                arguments,
                size,
                &[&buffer],
                &[arguments],
                &[],
            )
        }?;
        assert_eq!(fixture.read_buffer(&buffer)?, [42, 1]);
        Ok(())
    });
}

#[test]
fn queries_kernel_and_argument_info() {
    const SOURCE: &str = "__attribute__((reqd_work_group_size(4, 2, 1)))
        kernel void described(int count, global const float* values) {}";
    run_test(|fixture| {
        let program = fixture.context.build_program(SOURCE, "-cl-kernel-arg-info")?;
        let kernel = program.create_kernel("described")?;
        assert_eq!((kernel.function_name()?, kernel.num_args()?), ("described".into(), 2));
        assert_eq!(kernel.program()?, program);
        assert_eq!(kernel.compile_work_group_size(&fixture.device)?, [4, 2, 1]);
        assert_eq!([kernel.arg_name(1)?, kernel.arg_type_name(1)?], ["values", "float*"]);
        assert_eq!(kernel.arg_address_qualifier(1)?, KernelArgAddressQualifier::GLOBAL);
        assert_eq!(kernel.arg_type_qualifier(1)?, KernelArgTypeQualifier::CONST);
        Ok(())
    });
}

#[test]
fn sub_group_count_matches_sub_group_size() {
    run_test_with(Feature::SubGroups, |fixture @ DeviceFixture { device, .. }| {
        let kernel = fixture.build_kernel(TWICE_SOURCE)?;
        let size = kernel.max_sub_group_size_for_ndrange(device, &[64])?;
        assert_eq!(kernel.sub_group_count_for_ndrange(device, &[64])?, 64usize.div_ceil(size));
        Ok(())
    });
}

#[test]
fn suggested_local_size_divides_global_size() {
    run_test_with(Feature::OpenCl(3, 1), |fixture| {
        let (mut kernel, buffer) =
            (fixture.build_kernel(TWICE_SOURCE)?, fixture.create_sequence_buffer(96)?);
        // SAFETY: the argument matches, and outlives its use.
        let [size] = unsafe {
            kernel.set_arg(0, &buffer)?;
            fixture.queue.suggested_local_work_size(&kernel, None, [96])?
        };
        assert_eq!(96 % size, 0);
        Ok(())
    });
}

/// PoCL 7.1 divides by the count. Drivers read a fixed number of dimensions.
#[test]
fn rejects_invalid_sub_group_input() {
    run_test_with(Feature::SubGroups, |fixture @ DeviceFixture { device, .. }| {
        let kernel = fixture.build_kernel(TWICE_SOURCE)?;
        assert_status(kernel.local_size_for_sub_group_count(device, 0), sys::CL_INVALID_VALUE);
        for local_size in [&[][..], &[1; 4], &[0], &[usize::MAX; 2]] {
            assert_status(
                kernel.max_sub_group_size_for_ndrange(device, local_size),
                sys::CL_INVALID_VALUE,
            );
            assert_status(
                kernel.sub_group_count_for_ndrange(device, local_size),
                sys::CL_INVALID_VALUE,
            );
        }
        Ok(())
    });
}
