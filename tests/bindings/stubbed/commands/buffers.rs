//! Buffers and pipes. Elements are 4 bytes, so the driver receives offsets and sizes times 4.

use super::*;

#[test]
pub fn create_buffers_and_pipes() {
    let fixture @ Fixture { devices: [device, _], context, .. } = &Fixture::new();
    let (data, usage) = ([1u32, 2, 3], MemUsage::READ_ONLY);
    let copy_args = (CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR, 12, encode_bytes(data), NON_NULL);
    let buffer = assert_call!(fixture, context.create_buffer(usage, &data)
        => clCreateBuffer(context, copy_args));
    assert_eq!((buffer.len(), buffer.byte_len()), (3, 12));
    let properties = MemProperties::new().device_handle_list_khr(&[device]);
    assert_call!(fixture, context.create_buffer_with_properties(&properties, usage, &data)
        => clCreateBufferWithProperties(context,
            value_list![CL_MEM_DEVICE_HANDLE_LIST_KHR, device, 0, 0], copy_args));
    // SAFETY: nothing reads the buffer.
    unsafe {
        assert_call!(fixture, context.create_buffer_uninit::<u32>(usage, 5)
            => clCreateBuffer(context, CL_MEM_READ_ONLY, 20, NULL, NON_NULL));
    }
    let sub_buffer = assert_call!(fixture, fixture.buffers[0].sub_buffer(usage, 32, 5)
        => clCreateSubBuffer(fixture.buffers[0], CL_MEM_READ_ONLY, CL_BUFFER_CREATE_TYPE_REGION,
            [128, 20], NON_NULL));
    assert_eq!(sub_buffer.len(), 5);

    let (intel, properties) = (
        fixture.load_extension(IntelCreateBufferWithProperties::load),
        MemPropertiesIntel::new().channel(7),
    );
    assert_call!(fixture, intel.create_buffer_with_properties(context, &properties, usage, &data)
        => clCreateBufferWithPropertiesINTEL(context, value_list![CL_MEM_CHANNEL_INTEL, 7, 0],
            copy_args));
    let nvidia = fixture.load_extension(NvCreateBuffer::load);
    let host_pointer = std::ptr::null_mut::<u32>();
    // SAFETY: `host_pointer` is null, and the buffer is never read.
    unsafe {
        assert_call!(fixture, nvidia.create_buffer(context, MemFlags::READ_ONLY,
                MemFlagsNv::from_raw(2), 3, host_pointer)
            => clCreateBufferNV(context, CL_MEM_READ_ONLY, 2, 12, NULL, NON_NULL));
    }

    let pipe = assert_call!(fixture,
        context.create_pipe(MemUsage::READ_WRITE, 8, 9, &PipeProperties::new())
        => clCreatePipe(context, CL_MEM_READ_WRITE, 8, 9, NULL, NON_NULL));
    assert_eq!(
        assert_call!(fixture, pipe.max_packets()
        => clGetPipeInfo(pipe, expect_query(CL_PIPE_MAX_PACKETS, 4))),
        9
    );
}

#[test]
pub fn query_and_migrate_memory_objects() {
    let fixture @ Fixture { queue, .. } = &Fixture::new();
    let ((wait_list, wait_args), mem_objects @ [mem, _]) =
        (&fixture.get_wait_list(), fixture.get_mem_objects());
    fixture.assert_retain_release(mem, Mem::clone, ["clRetainMemObject", "clReleaseMemObject"]);
    let mem_type = assert_call!(fixture, mem.mem_type()
        => clGetMemObjectInfo(mem, expect_query(CL_MEM_TYPE, 4)));
    assert_eq!(mem_type, MemObjectType::BUFFER);
    assert_call!(fixture, mem.set_destructor_callback(|| ())
        => clSetMemObjectDestructorCallback(mem, NON_NULL, NON_NULL));
    let apple = fixture.load_extension(AppleSetMemObjectDestructor::load);
    assert_call!(fixture, apple.set_mem_object_destructor(mem, || ())
        => clSetMemObjectDestructorAPPLE(mem, NON_NULL, NON_NULL));

    assert_call!(fixture, queue.migrate_mem_objects(&mem_objects, MigrationTarget::HOST, wait_list)
        => clEnqueueMigrateMemObjects(queue, 2, mem_objects, CL_MIGRATE_MEM_OBJECT_HOST,
            wait_args));
    let ext = fixture.load_extension(ExtMigrateMemobject::load);
    assert_call!(fixture,
        ext.migrate_mem_object(queue, &mem_objects, MigrationTargetExt::HOST, wait_list)
        => clEnqueueMigrateMemObjectEXT(queue, 2, mem_objects, CL_MIGRATE_MEM_OBJECT_HOST_EXT,
            wait_args));
}

#[test]
pub fn transfer_ranges() {
    let fixture @ Fixture { queue, buffers: [buffer_a, buffer_b], .. } = &Fixture::new();
    let ((wait_list, wait_args), data, mut read_data) =
        (&fixture.get_wait_list(), [1u32, 2, 3], [0u32; 5]);
    assert_call!(fixture, queue.write_buffer(buffer_a, 2, &data, wait_list)
        => clEnqueueWriteBuffer(queue, buffer_a, true, 8, 12, encode_bytes(data), wait_args));
    assert_call!(fixture, queue.fill_buffer(buffer_b, 9, 5, 6, wait_list)
        => clEnqueueFillBuffer(queue, buffer_b, encode_bytes(9u32), 4, 20, 24, wait_args));
    assert_call!(fixture, queue.copy_buffer(buffer_a, buffer_b, 2, 6, 3, wait_list)
        => clEnqueueCopyBuffer(queue, buffer_a, buffer_b, 8, 24, 12, wait_args));
    assert_call!(fixture, queue.read_buffer(buffer_b, 4, &mut read_data, wait_list)
        => clEnqueueReadBuffer(queue, buffer_b, true, 16, 20, read_data.as_ptr(), wait_args));
    assert_eq!(read_data, [0, 9, 1, 2, 3]);

    let pending = assert_call!(fixture, queue.read_buffer_owned(buffer_b, 6, vec![0; 2], wait_list)
        => clEnqueueReadBuffer(queue, buffer_b, false, 24, 8, NON_NULL, wait_args));
    assert_eq!(pending.wait().unwrap(), [1, 2]);
    assert_call!(fixture,
        scope(|scope| queue.write_buffer_scoped(scope, buffer_a, 1, &data, wait_list))
        => clEnqueueWriteBuffer(queue, buffer_a, false, 4, 12, encode_bytes(data), wait_args));
}

#[test]
pub fn transfer_rectangles() {
    let fixture @ Fixture { queue, buffers: [buffer_a, buffer_b], .. } = &Fixture::new();
    let ((wait_list, wait_args), mut host_data) = (&fixture.get_wait_list(), [0u32; 512]);
    let (shape, pitches) = ((SRC_ORIGIN.1, DST_ORIGIN.1, REGION.1), (24, 144, 28, 196));
    let trailing_args = (host_data.as_ptr(), wait_args);
    assert_call!(fixture, queue.write_buffer_rect(buffer_a, SRC_ORIGIN.0, DST_ORIGIN.0, REGION.0, 6,
            36, 7, 49, &host_data, wait_list)
        => clEnqueueWriteBufferRect(queue, buffer_a, true, shape, pitches, trailing_args));
    assert_call!(fixture, queue.read_buffer_rect(buffer_a, SRC_ORIGIN.0, DST_ORIGIN.0, REGION.0, 6,
            36, 7, 49, &mut host_data, wait_list)
        => clEnqueueReadBufferRect(queue, buffer_a, true, shape, pitches, trailing_args));
    assert_call!(fixture, queue.copy_buffer_rect(buffer_a, buffer_b, SRC_ORIGIN.0, DST_ORIGIN.0,
            REGION.0, 6, 36, 7, 49, wait_list)
        => clEnqueueCopyBufferRect(queue, buffer_a, buffer_b, shape, pitches, wait_args));
}

#[test]
pub fn map_and_unmap() {
    let fixture @ Fixture { queue, buffers: [buffer, _], .. } = &Fixture::new();
    let ((wait_list, wait_args), read_write) =
        (&fixture.get_wait_list(), CL_MAP_READ | CL_MAP_WRITE);
    // SAFETY: one mapping exists at a time, and no command uses the buffer meanwhile.
    unsafe {
        assert_call!(fixture, queue.map_buffer_mut(buffer, 2, 3, wait_list)
            => clEnqueueMapBuffer(queue, buffer, true, read_write, 8, 12, wait_args, NON_NULL))
        .fill(7);
        let mapped = assert_call!(fixture, queue.map_buffer(buffer, 1, 2, wait_list)
            => clEnqueueMapBuffer(queue, buffer, true, CL_MAP_READ, 4, 8, wait_args, NON_NULL));
        assert_eq!(*mapped, [0, 7]);
        let (pointer, ((), calls)) = (mapped.as_ptr(), fixture.stub.record(|| drop(mapped)));
        assertions::assert_arguments(&calls[0], &[queue, buffer, &pointer, &0, &NULL, &NON_NULL]);

        let (pointer, _) =
            queue.map_buffer_unchecked(buffer, true, MapFlags::READ, 0, 1, &[]).unwrap();
        assert_call!(fixture, queue.unmap(buffer, pointer, wait_list)
            => clEnqueueUnmapMemObject(queue, buffer, pointer, wait_args));
    }
}
