//! Launches check their arguments against the kernel's parameters.

use opencl_bindings::*;

use crate::fixture::*;

const SCALE_SOURCE: &str = "
    kernel void scale(global float* data, float factor, ulong len) {
        if (get_global_id(0) < len) data[get_global_id(0)] *= factor;
    }";

#[track_caller]
fn assert_message(result: Result<impl std::fmt::Debug>, expected: &str) {
    let message = result.unwrap_err().to_string();
    assert!(message.ends_with(expected), "{message}");
}

#[test]
fn a_mismatch_names_the_kernel_the_parameter_and_both_types() {
    run_test(|fixture @ DeviceFixture { context, queue, .. }| {
        let mut kernel = fixture.build_kernel(SCALE_SOURCE)?;
        let data = context.create_buffer(READ_WRITE, &[1f32; 4])?;
        let integers = fixture.create_sequence_buffer(4)?;
        // SAFETY: the check rejects each wrong argument, and the kernel stays inside the buffer.
        let mut launch =
            |arguments: &[&dyn KernelArg]| unsafe { queue.launch(&mut kernel, arguments, 4, &[]) };
        launch(&[&data, &2f32, &4u64])?;
        for (arguments, expected) in [
            (
                &[&2f32 as &dyn KernelArg, &data, &4u64][..],
                ", argument 0 (`data`): expected `global float*`, got `f32` of 4 bytes",
            ),
            (
                &[&data, &data, &4u64],
                ", argument 1 (`factor`): expected `float`, got `Buffer<f32>`",
            ),
            (
                &[&data, &2, &4u64],
                ", argument 1 (`factor`): expected `float`, got `i32` of 4 bytes",
            ),
            (
                &[&data, &2f64, &4u64],
                ", argument 1 (`factor`): expected `float`, got `f64` of 8 bytes",
            ),
            (
                &[&data, &2f32, &4u32],
                ", argument 2 (`len`): expected `ulong`, got `u32` of 4 bytes",
            ),
            (
                &[&integers, &2f32, &4u64],
                ", argument 0 (`data`): expected `global float*`, got `Buffer<u32>`",
            ),
            (
                &[&Local::new::<f32>(4), &2f32, &4u64],
                ", argument 0 (`data`): expected `global float*`, got `Local`",
            ),
            (&[&data, &2f32], " takes 3 arguments, but got 2"),
            (&[&data, &2f32, &4u64, &0], " takes 3 arguments, but got 4"),
        ] {
            assert_message(launch(arguments), &format!("kernel `scale`{expected}"));
        }
        assert_eq!(queue.read_to_vec(&data, &[])?, [2.0; 4]);
        // SAFETY: the kernel has no such parameter.
        assert_message(unsafe { kernel.set_arg(3, &0) }, "has 3 parameters, and none has index 3");
        Ok(())
    });
}

#[test]
fn legitimately_loose_arguments_are_accepted() {
    const SOURCE: &str = "
        typedef float real;
        typedef struct { int a; float b; } Pair;
        kernel void loose(global float4* vectors, constant uint* words, global uchar* bytes, global Pair* pairs,
                          int signed_value, float3 point, real alias, Pair pair, local int* scratch) {}";
    run_test(|fixture @ DeviceFixture { context, .. }| {
        let mut kernel = fixture.build_kernel(SOURCE)?;
        let floats = context.create_buffer(READ_WRITE, &[0f32; 8])?;
        let (bytes, integers) = (floats.clone().cast::<u8>(), floats.clone().cast::<i32>());
        let (arrays, untyped) = (floats.clone().cast::<[f32; 4]>(), Mem::from(floats.clone()));
        type Arguments<'a> = &'a [&'a dyn KernelArg];
        let cases: [(Arguments, Arguments); 9] = [
            (&[&floats, &&floats, &arrays, &bytes, &untyped, &Null], &[&integers, &0usize]),
            (&[&integers, &bytes], &[&floats]),
            (&[&floats, &integers], &[&0u8]),
            (&[&floats, &integers], &[&[0u32; 2]]),
            (&[&1u32, &1i32, &[0u8; 4]], &[&1f32, &1u16, &Null]),
            (
                &[&sys::cl_float3::from([1.0, 2.0, 3.0]), &[0f32; 4]],
                &[&[0f32; 3], &[0i32; 4], &sys::cl_int4::default()],
            ),
            (&[&1f32], &[&floats]),
            (&[&[0u32; 2]], &[&floats, &Local::new::<u8>(8)]),
            (&[&Local::new::<i32>(4)], &[&integers, &4usize]),
        ];
        for (index, (accepted, rejected)) in (0..).zip(cases) {
            for (arguments, is_accepted) in [(accepted, true), (rejected, false)] {
                for argument in arguments {
                    // SAFETY: the kernel is never launched, and the check rejects each wrong kind.
                    let result = unsafe { kernel.set_arg(index, *argument) };
                    assert_eq!(
                        result.is_ok(),
                        is_accepted,
                        "{index}, {}: {result:?}",
                        argument.get_arg_type()
                    );
                }
            }
        }
        Ok(())
    });
}

#[test]
fn a_struct_whose_name_resembles_an_image_type_is_a_value() {
    const SOURCE: &str = "
        typedef struct { uint width; uint height; } image_info_t;
        typedef image_info_t image2d_size_t;
        kernel void area(global uint* out, image_info_t a, image2d_size_t b) { *out = a.width * b.height; }";
    run_test(|fixture @ DeviceFixture { queue, .. }| {
        let (mut kernel, out) = (fixture.build_kernel(SOURCE)?, fixture.create_sequence_buffer(1)?);
        // SAFETY: each array has the layout of the struct, and one work-item runs.
        unsafe { queue.launch(&mut kernel, &[&out, &[2u32, 3], &[5u32, 7]], 1, &[]) }?;
        assert_eq!(fixture.read_buffer(&out)?, [14]);
        Ok(())
    });
}

#[test]
fn images_and_samplers_are_not_interchangeable_with_buffers() {
    const SOURCE: &str =
        "kernel void sample(read_only image2d_t image, sampler_t sampler, global uint* out) {}";
    run_test_with(Feature::Images, |fixture @ DeviceFixture { context, .. }| {
        let (mut kernel, buffer) =
            (fixture.build_kernel(SOURCE)?, fixture.create_sequence_buffer(4)?);
        let image = context.create_image_zeroed(READ_WRITE, RGBA8, ImageShape::D2(2, 2))?;
        let sampler = context.create_sampler(false, AddressingMode::NONE, FilterMode::NEAREST)?;
        let arguments: [&dyn KernelArg; 4] = [&image, &sampler, &buffer, &0usize];
        for index in 0..3 {
            for (argument_index, argument) in (0..).zip(arguments) {
                // SAFETY: the kernel is never launched, and the check rejects each wrong kind.
                let result = unsafe { kernel.set_arg(index, argument) };
                assert_eq!(
                    result.is_ok(),
                    index == argument_index,
                    "{index}, {argument_index}: {result:?}"
                );
            }
        }
        Ok(())
    });
}

#[test]
fn the_count_is_checked_without_requesting_metadata() {
    run_test(|DeviceFixture { context, queue, .. }| {
        let program = context.create_program_with_source(&[SCALE_SOURCE])?;
        program.build(&[], "")?;
        let data = context.create_buffer(READ_WRITE, &[1f32; 4])?;
        // SAFETY: the launch is rejected.
        let launched =
            unsafe { queue.launch(&mut program.create_kernel("scale")?, &[&data], 4, &[]) };
        assert_message(launched, "kernel `scale` takes 3 arguments, but got 1");
        Ok(())
    });
}

#[test]
fn a_typed_kernel_is_checked_once_and_infers_literals() {
    run_test(|DeviceFixture { context, queue, .. }| {
        let program = context.build_program(SCALE_SOURCE, "")?;
        let mut kernel = program.create_typed_kernel::<(Buffer<f32>, f32, u64)>("scale")?;
        let data = context.create_buffer(READ_WRITE, &[1.0, 2.0, 3.0, 4.0])?;
        // SAFETY: only the first four work-items access the buffer.
        unsafe { kernel.launch(queue, (&data, 2.0, 4), 1024, &[]) }?;
        assert_eq!(queue.read_to_vec(&data, &[])?, [2.0, 4.0, 6.0, 8.0]);

        let wrong_type = program.create_typed_kernel::<(Buffer<f32>, i32, u64)>("scale");
        assert_message(wrong_type, "argument 1 (`factor`): expected `float`, got `i32` of 4 bytes");
        assert_message(program.create_typed_kernel::<()>("scale"), "takes 3 arguments, but got 0");
        let program = program.context()?.build_program("kernel void idle() {}", "")?;
        program.create_typed_kernel::<()>("idle")?;
        assert_message(
            program.create_typed_kernel::<(u32,)>("idle"),
            "takes 0 arguments, but got 1",
        );
        Ok(())
    });
}

#[test]
fn a_bound_kernel_retains_its_arguments() {
    run_test(|DeviceFixture { context, queue, .. }| {
        const SOURCE: &str = "kernel void add(global int* sum, global const int* step, int times) { *sum += *step * times; }";
        let mut kernel = context.build_program(SOURCE, "")?.create_bound_kernel("add")?;
        let sum = context.create_buffer(READ_WRITE, &[0])?;
        // SAFETY: the arguments have the parameters' types, and one work-item runs.
        unsafe {
            kernel.bind(0, &sum)?.bind("step", &context.create_buffer(READ_WRITE, &[10])?)?;
            // It would take the address of the buffer above, if that had been freed.
            let _other = context.create_buffer(READ_WRITE, &[-1])?;
            assert_message(kernel.launch(queue, 1, &[]), "argument 2 (`times`): nothing is bound");
            assert_message(
                kernel.bind("time", &1),
                "has no parameter `time`; it has: sum, step, times",
            );
            for times in 1..=3 {
                kernel.bind("times", &times)?.launch(queue, NdRange::new([1]), &[])?;
            }
        }
        assert_eq!(queue.read_to_vec(&sum, &[])?, [60]);
        Ok(())
    });
}

#[test]
fn a_command_buffer_retains_the_arguments_of_its_kernels() {
    run_test(|fixture @ DeviceFixture { platform, context, queue, .. }| {
        const SOURCE: &str =
            "kernel void add(global int* sum, global const int* step) { *sum += *step; }";
        let Ok(extension) = ext::KhrCommandBuffer::load(platform) else {
            support::not_applicable("the driver has no compatible cl_khr_command_buffer");
            return Ok(());
        };
        let (sum, program) =
            (context.create_buffer(READ_WRITE, &[0])?, context.build_program(SOURCE, "")?);
        let (mut kernel, mut bound) =
            (program.create_kernel("add")?, program.create_bound_kernel("add")?);
        let mut commands = extension.create_command_buffer(&[queue], &Default::default())?;
        let step = context.create_buffer(READ_WRITE, &[10])?;
        // SAFETY: the arguments have the parameters' types, and the two work-items run in order.
        unsafe {
            assert_message(
                commands.record_launch(&mut kernel, &[&sum], 1, &[]),
                "takes 2 arguments, but got 1",
            );
            let first = commands.record_launch(&mut kernel, &[&sum, &step], 1, &[])?;
            bound.bind(0, &sum)?.bind(1, &context.create_buffer(READ_WRITE, &[3])?)?;
            commands.record_bound_launch(&bound, 1, &[first])?;
            drop((step, bound));
            let _other = context.create_buffer(READ_WRITE, &[-1])?;
            commands.finalize()?;
            commands.enqueue(&[], &[])?.wait()?;
        }
        assert_eq!(fixture.read_buffer(&sum)?, [13]);
        Ok(())
    });
}

#[test]
fn errors_name_their_values() {
    run_test(|fixture @ DeviceFixture { platform, device, context, queue }| {
        let program = context.build_program(TWICE_SOURCE, "-cl-std=CL1.2")?;
        assert_message(program.create_kernel("twise"), "no kernel `twise`; the program has: twice");
        let buffer = fixture.create_sequence_buffer(100)?;
        let read = queue.read_buffer(&buffer, 90, &mut [0; 20], &[]);
        assert_message(read, "elements 90..110 exceed the buffer's length 100");
        let range = NdRange::new([100]).local([64]);
        // SAFETY: each work-item accesses its own element.
        let launched =
            unsafe { queue.launch(&mut program.create_kernel("twice")?, &[&buffer], range, &[]) };
        assert_message(launched, "local size [64] does not divide global size [100]");
        assert!(format!("{device:?}").contains(&format!("Device({:?}, 0x", device.name()?)));
        assert!(format!("{platform:?}").contains(&format!("Platform({:?}, 0x", platform.name()?)));
        Ok(())
    });
}
