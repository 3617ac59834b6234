//! The kinds of kernel argument. Pipes, device queues and SVM are tested with their other uses.

use opencl_bindings::*;

use crate::fixture::*;

#[test]
fn passes_scalar_vector_struct_and_null_arguments() {
    const SOURCE: &str = "
        typedef struct { int a, b, c; } Triple;
        kernel void gather(global long* out, char small, long large, float real, int4 vector,
                           Triple triple, constant uint* table, global int* absent) {
            out[0] = small; out[1] = large; out[2] = real; out[3] = vector.w;
            out[4] = triple.c; out[5] = table[2]; out[6] = absent == 0;
        }";
    run_test(|fixture| {
        let (out, table) = (
            fixture.context.create_buffer_zeroed::<i64>(READ_WRITE, 7)?,
            fixture.create_sequence_buffer(3)?,
        );
        let vector: sys::cl_int4 = bytemuck::cast([1, 2, 3, 4]);
        let arguments: [&dyn KernelArg; _] =
            [&out, &-1i8, &i64::MAX, &8.0f32, &vector, &[5i32, 6, 7], &table, &Null];
        // SAFETY: the arguments match, and the buffers have every element that the kernel accesses.
        unsafe { fixture.queue.launch_task(&mut fixture.build_kernel(SOURCE)?, &arguments, &[]) }?;
        assert_eq!(fixture.read_buffer(&out)?, [-1, i64::MAX, 8, 4, 7, 2, 1]);
        Ok(())
    });
}

#[test]
fn shares_local_memory_in_work_group() {
    const SOURCE: &str = "
        kernel void swap_pairs(global uint* x, local uint* pair) {
            pair[get_local_id(0)] = x[get_global_id(0)];
            barrier(CLK_LOCAL_MEM_FENCE);
            x[get_global_id(0)] = pair[1 - get_local_id(0)];
        }";
    run_test(|fixture| {
        let (mut kernel, buffer) =
            (fixture.build_kernel(SOURCE)?, fixture.create_sequence_buffer(4)?);
        let range = NdRange::new([4]).local([2]);
        // SAFETY: the arguments match, and each has an element for each of its work-items.
        unsafe {
            fixture.queue.launch(&mut kernel, &[&buffer, &Local::new::<u32>(2)], range, &[])
        }?;
        assert_eq!(fixture.read_buffer(&buffer)?, [1, 0, 3, 2]);
        Ok(())
    });
}

#[test]
fn passes_image_and_sampler_arguments() {
    const SOURCE: &str = "
        kernel void past_the_edge(read_only image2d_t image, sampler_t sampler, global uint4* out) {
            *out = read_imageui(image, sampler, (int2)(9, 0));
        }";
    run_test_with(Feature::Images, |fixture @ DeviceFixture { context, .. }| {
        let pixels = [0, u32::from_ne_bytes([5, 6, 7, 8])];
        let image = context.create_image(READ_WRITE, RGBA8, ImageShape::D2(2, 1), &pixels)?;
        let sampler =
            context.create_sampler(false, AddressingMode::CLAMP_TO_EDGE, FilterMode::NEAREST)?;
        let out = fixture.create_sequence_buffer(4)?;
        // SAFETY: the arguments match, and the sampler clamps the coordinates.
        unsafe {
            fixture.queue.launch_task(
                &mut fixture.build_kernel(SOURCE)?,
                &[&image, &sampler, &out],
                &[],
            )
        }?;
        assert_eq!(fixture.read_buffer(&out)?, [5, 6, 7, 8]);
        Ok(())
    });
}

#[test]
fn launch_retains_arguments() {
    const SOURCE: &str =
        "kernel void last(global uint* from, global uint* to) { *to = from[999]; }";
    run_test(|fixture| {
        let (mut kernel, out) = (fixture.build_kernel(SOURCE)?, fixture.create_sequence_buffer(1)?);
        // SAFETY: the arguments match, and the buffers have every element that the kernel accesses.
        unsafe {
            fixture.queue.launch_task(
                &mut kernel,
                &[&fixture.create_sequence_buffer(1000)?, &out],
                &[],
            )
        }?;
        drop(kernel);
        assert_eq!(fixture.read_buffer(&out)?, [999]);
        Ok(())
    });
}

#[test]
fn rejects_missing_or_extra_argument() {
    run_test(|fixture| {
        let mut kernel = fixture.build_kernel(TWICE_SOURCE)?;
        // SAFETY: the driver must detect both errors, so nothing runs.
        let (missing, extra) =
            unsafe { (fixture.queue.launch(&mut kernel, &[], [1], &[]), kernel.set_arg(1, &0u32)) };
        assert_status(missing, sys::CL_INVALID_KERNEL_ARGS);
        assert_status(extra, sys::CL_INVALID_ARG_INDEX);
        Ok(())
    });
}
