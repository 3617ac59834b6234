//! Kernels.

use super::*;

const POINTER_SIZE: usize = size_of::<usize>();

#[test]
pub fn create_kernels() {
    let fixture @ Fixture { program, .. } = &Fixture::new();
    let mut kernel = assert_call!(fixture, program.create_kernel("saxpy")
        => clCreateKernel(program, "saxpy", NON_NULL));
    let kernels = assert_call!(fixture, program.create_kernels()
        => clCreateKernelsInProgram(program, expect_list(2)));
    assert_eq!(kernels.len(), 2);
    // SAFETY: the kernel has no arguments.
    unsafe { assert_call!(fixture, kernel.duplicate() => clCloneKernel(kernel, NON_NULL)) };
    let clone_handle = |original: &Kernel| {
        // SAFETY: the second owner is dropped before the first is used again.
        unsafe { Kernel::from_raw_retained(original, original.as_raw()) }.unwrap()
    };
    fixture.assert_retain_release(&kernel, clone_handle, ["clRetainKernel", "clReleaseKernel"]);
}

#[test]
pub fn query_kernels() {
    let fixture @ Fixture { stub, devices: [device, _], queue, .. } = &Fixture::new();
    let kernel = &fixture.create_kernel();
    let name = assert_call!(fixture, kernel.function_name()
        => clGetKernelInfo(kernel, CL_KERNEL_FUNCTION_NAME, 7, NON_NULL, NULL));
    assert_eq!(name, "kernel");
    assert_call!(fixture, kernel.arg_type_qualifier(3)
        => clGetKernelArgInfo(kernel, 3, expect_query(CL_KERNEL_ARG_TYPE_QUALIFIER, 8)));
    let size = assert_call!(fixture, kernel.work_group_size(device)
        => clGetKernelWorkGroupInfo(kernel, device,
            expect_query(CL_KERNEL_WORK_GROUP_SIZE, POINTER_SIZE)));
    assert_eq!(size, 256);

    let (khr, range) = (fixture.load_extension(KhrSubgroups::load), [4usize, 5]);
    let query_args = (
        CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE,
        2 * POINTER_SIZE,
        encode_bytes(range),
        (POINTER_SIZE, NON_NULL, NULL),
    );
    assert_call!(fixture, kernel.sub_group_count_for_ndrange(device, &range)
        => clGetKernelSubGroupInfo(kernel, device, query_args));
    assert_call!(fixture, khr.kernel_sub_group_count_for_ndrange(kernel, device, &range)
        => clGetKernelSubGroupInfoKHR(kernel, device, query_args));

    let khr = fixture.load_extension(KhrSuggestedLocalWorkSize::load);
    stub.output("clGetKernelSuggestedLocalWorkSize", "suggested_local_work_size", [6, 7]);
    stub.output("clGetKernelSuggestedLocalWorkSizeKHR", "suggested_local_work_size", [8, 9]);
    // SAFETY: the kernel has no arguments.
    let suggested = unsafe {
        [
            assert_call!(fixture, queue.suggested_local_work_size(kernel, Some([1, 3]), range)
                => clGetKernelSuggestedLocalWorkSize(queue, kernel, 2, [1, 3], range, NON_NULL)),
            assert_call!(fixture, khr.suggested_local_work_size(queue, kernel, None, range)
                => clGetKernelSuggestedLocalWorkSizeKHR(queue, kernel, 2, NULL, range, NON_NULL)),
        ]
    };
    assert_eq!(suggested, [[6, 7], [8, 9]]);
}

#[test]
pub fn set_kernel_arguments() {
    let fixture @ Fixture { queue, buffers: [buffer, _], .. } = &Fixture::new();
    let (mut kernel, svm) =
        (fixture.create_kernel(), queue.create_svm(SvmMemFlags::empty(), &[1u8]).unwrap());
    let (ext, address) =
        (fixture.load_extension(ExtBufferDeviceAddress::load), MemDeviceAddressExt::from_raw(64));
    // SAFETY: the stub's kernels take any arguments.
    unsafe {
        assert_call!(fixture, kernel.set_arg(1, &2.5f32)
            => clSetKernelArg(kernel, 1, 4, encode_bytes(2.5f32)));
        assert_call!(fixture, kernel.set_arg(2, buffer)
            => clSetKernelArg(kernel, 2, POINTER_SIZE, encode_bytes(buffer.as_raw().addr())));
        assert_call!(fixture, kernel.set_arg(3, &Local::new::<u32>(5))
            => clSetKernelArg(kernel, 3, 20, NULL));
        assert_call!(fixture, kernel.set_arg(5, &Null)
            => clSetKernelArg(kernel, 5, POINTER_SIZE, encode_bytes(0usize)));
        assert_call!(fixture, kernel.set_arg(6, &svm)
            => clSetKernelArgSVMPointer(kernel, 6, svm.as_ptr()));
        assert_call!(fixture, kernel.set_exec_info(7, b"info")
            => clSetKernelExecInfo(kernel, 7, 4, encode_bytes(*b"info")));
        assert_call!(fixture, ext.set_kernel_arg_device_pointer(&mut kernel, 9, address)
            => clSetKernelArgDevicePointerEXT(kernel, 9, 64));
    }
}

#[test]
pub fn enqueue_kernels() {
    unsafe extern "system" fn run_native_kernel(_: *mut c_void) {}
    let fixture @ Fixture { queue, .. } = &Fixture::new();
    let ((wait_list, wait_args), mut kernel, mem_objects) =
        (&fixture.get_wait_list(), fixture.create_kernel(), fixture.get_mem_objects());
    let range = NdRange::new([8, 9]).local([4, 3]).offset([1, 5]);
    let (args, mem_locations) = (
        make_opaque_pointer(0x100),
        [make_opaque_pointer(0x108), make_opaque_pointer(0x110)].map(<*mut _>::cast_const),
    );
    // SAFETY: the stub runs no kernels.
    unsafe {
        assert_call!(fixture, queue.launch(&mut kernel, &[&1u8, &2u16], range, wait_list)
            => clEnqueueNDRangeKernel(queue, kernel, 2, [1, 5], [8, 9], [4, 3], wait_args));
        assert_call!(fixture, queue.launch(&mut kernel, &[&1u8, &3u16], [7], wait_list)
            => clSetKernelArg(kernel, 1, 2, encode_bytes(3u16)));
        assert_call!(fixture, queue.launch(&mut kernel, &[], [7], wait_list)
            => clEnqueueNDRangeKernel(queue, kernel, 1, NULL, [7], NULL, wait_args));
        assert_call!(fixture, queue.enqueue_task(&kernel, wait_list)
            => clEnqueueTask(queue, kernel, wait_args));
        assert_call!(fixture, queue.enqueue_native_kernel(Some(run_native_kernel), args, 24,
                &mem_objects, &mem_locations, wait_list)
            => clEnqueueNativeKernel(queue, run_native_kernel as *const (), args, 24, 2,
                mem_objects, mem_locations, wait_args));
    }
}
