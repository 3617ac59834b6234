//! Command buffers.

use super::*;

fn create_command_buffer(fixture: &Fixture) -> CommandBufferKhr {
    let (khr, queue) = (fixture.load_extension(KhrCommandBuffer::load), &fixture.queue);
    let properties = CommandBufferPropertiesKhr::new().flags(CommandBufferFlagsKhr::from_raw(2));
    assert_call!(fixture, khr.create_command_buffer(&[queue], &properties)
        => clCreateCommandBufferKHR(1, [queue], value_list![CL_COMMAND_BUFFER_FLAGS_KHR, 2, 0],
            NON_NULL))
}

#[test]
pub fn create_finalize_and_enqueue() {
    let fixture @ Fixture { queue, .. } = &Fixture::new();
    let ((wait_list, wait_args), mut buffer) =
        (&fixture.get_wait_list(), create_command_buffer(fixture));
    assert_call!(fixture, buffer.finalize() => clFinalizeCommandBufferKHR(buffer));
    let queue_count = assert_call!(fixture, buffer.num_queues()
        => clGetCommandBufferInfoKHR(buffer, expect_query(CL_COMMAND_BUFFER_NUM_QUEUES_KHR, 4)));
    assert_eq!(queue_count, 1);
    // SAFETY: nothing is recorded, and the second owner is dropped before the first is used again.
    unsafe {
        assert_call!(fixture, buffer.enqueue(&[queue], wait_list)
            => clEnqueueCommandBufferKHR(1, [queue], buffer, wait_args));
        assert_call!(fixture, buffer.enqueue(&[], wait_list)
            => clEnqueueCommandBufferKHR(0, NULL, buffer, wait_args));
        let clone_handle = |original: &CommandBufferKhr| {
            CommandBufferKhr::from_raw_retained(original, original.as_raw()).unwrap()
        };
        fixture.assert_retain_release(
            &buffer,
            clone_handle,
            ["clRetainCommandBufferKHR", "clReleaseCommandBufferKHR"],
        );
    }
}

#[test]
pub fn record_commands() {
    let fixture @ Fixture {
        stub,
        queue,
        buffers: [buffer_a, buffer_b],
        images: [image_a, image_b],
        ..
    } = &Fixture::new();
    let (buffer, no_properties) = (&create_command_buffer(fixture), &CommandPropertiesKhr::new());
    let (sync_points, (src_origin, dst_origin, region)) =
        (&[5, 6].map(SyncPointKhr::from_raw), (SRC_ORIGIN.0, DST_ORIGIN.0, REGION.0));
    let (leading_args, trailing_args) = ((buffer, NULL, NULL), (2, [5, 6], NON_NULL, NULL));

    stub.output("clCommandBarrierWithWaitListKHR", "sync_point", 7);
    let sync_point = assert_call!(fixture, buffer.record_barrier(Some(queue), no_properties, &[])
        => clCommandBarrierWithWaitListKHR(buffer, queue, NULL, 0, NULL, NON_NULL, NULL));
    assert_eq!(sync_point.raw(), 7);
    assert_call!(fixture,
        buffer.record_copy_buffer(None, no_properties, buffer_a, buffer_b, 2, 6, 3, sync_points)
        => clCommandCopyBufferKHR(leading_args, buffer_a, buffer_b, 8, 24, 12, trailing_args));
    assert_call!(fixture, buffer.record_copy_buffer_rect(None, no_properties, buffer_a, buffer_b,
            src_origin, dst_origin, region, 6, 36, 7, 49, sync_points)
        => clCommandCopyBufferRectKHR(leading_args, buffer_a, buffer_b, SRC_ORIGIN.1, DST_ORIGIN.1,
            REGION.1, 24, 144, 28, 196, trailing_args));
    assert_call!(fixture, buffer.record_copy_buffer_to_image(None, no_properties, buffer_a, image_a,
            9, dst_origin, region, sync_points)
        => clCommandCopyBufferToImageKHR(leading_args, buffer_a, image_a, 36, dst_origin, region,
            trailing_args));
    assert_call!(fixture, buffer.record_copy_image(None, no_properties, image_a, image_b,
            src_origin, dst_origin, region, sync_points)
        => clCommandCopyImageKHR(leading_args, image_a, image_b, src_origin, dst_origin, region,
            trailing_args));
    assert_call!(fixture, buffer.record_copy_image_to_buffer(None, no_properties, image_a, buffer_a,
            src_origin, region, 9, sync_points)
        => clCommandCopyImageToBufferKHR(leading_args, image_a, buffer_a, src_origin, region, 36,
            trailing_args));
    assert_call!(fixture,
        buffer.record_fill_buffer(None, no_properties, buffer_a, 9, 5, 6, sync_points)
        => clCommandFillBufferKHR(leading_args, buffer_a, encode_bytes(9u32), 4, 20, 24,
            trailing_args));
    assert_call!(fixture, buffer.record_fill_image(None, no_properties, image_a, [1, 2, 3, -4],
            src_origin, region, sync_points)
        => clCommandFillImageKHR(leading_args, image_a, encode_bytes([1, 2, 3, -4]), src_origin,
            region, trailing_args));

    let (source, target) = (make_opaque_pointer(0x100), make_opaque_pointer(0x200));
    // SAFETY: the commands are never run.
    unsafe {
        assert_call!(fixture,
            buffer.record_svm_memcpy(None, no_properties, target, source, 24, sync_points)
            => clCommandSVMMemcpyKHR(leading_args, target, source, 24, trailing_args));
        assert_call!(fixture,
            buffer.record_svm_mem_fill(None, no_properties, target, 9u8, 24, sync_points)
            => clCommandSVMMemFillKHR(leading_args, target, encode_bytes(9u8), 1, 24,
                trailing_args));
    }
}

#[test]
pub fn update_and_remap_mutable_commands() {
    let fixture @ Fixture { stub, queue, .. } = &Fixture::new();
    let (mut buffer, kernel, mut command) =
        (create_command_buffer(fixture), fixture.create_kernel(), null_mut());
    let mutable = fixture.load_extension(KhrCommandBufferMutableDispatch::load);
    let multi = fixture.load_extension(KhrCommandBufferMultiDevice::load);
    let fields = MutableDispatchFieldsKhr::from_raw(4);
    let properties = &CommandPropertiesKhr::new().mutable_dispatch_updatable_fields(fields);
    let expected_properties = value_list![CL_MUTABLE_DISPATCH_UPDATABLE_FIELDS_KHR, 4, 0];
    let (config_types, configs) = (
        [3, 4].map(CommandBufferUpdateTypeKhr::from_raw),
        [0x100, 0x200].map(|address| make_opaque_pointer::<c_void>(address).cast_const()),
    );
    // SAFETY: the commands are never run, and the stub reads no configuration.
    unsafe {
        let (offset, local, command_out) = (Some([1, 5]), Some([4, 3]), &raw mut command);
        assert_call!(fixture,
            buffer.record_kernel(None, properties, &kernel, offset, [8, 9], local, &[], command_out)
            => clCommandNDRangeKernelKHR(buffer, NULL, expected_properties, kernel, 2, [1, 5],
                [8, 9], [4, 3], 0, NULL, NON_NULL, command_out));
        assert_call!(fixture, mutable.dimensions(command)
            => clGetMutableCommandInfoKHR(command,
                expect_query(CL_MUTABLE_DISPATCH_DIMENSIONS_KHR, 4)));
        assert_call!(fixture, mutable.update_mutable_commands(&mut buffer, &config_types, &configs)
            => clUpdateMutableCommandsKHR(buffer, 2, [3, 4], configs));

        stub.output("clRemapCommandBufferKHR", "handles_ret", [1, 2, 3]);
        let handles = [command; 3];
        let (_, remapped) = assert_call!(fixture,
            multi.remap_command_buffer(&buffer, false, &[queue], &handles)
            => clRemapCommandBufferKHR(buffer, false, 1, [queue], 3, handles, NON_NULL, NON_NULL));
        assert_eq!(remapped, [1, 2, 3].map(make_opaque_pointer));
    }
}
