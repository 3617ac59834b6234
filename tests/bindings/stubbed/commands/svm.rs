//! Shared virtual memory: core SVM, Arm SVM, Intel USM and Khronos unified SVM.

use super::*;

unsafe extern "system" fn skip_free(
    _: cl_command_queue,
    _: u32,
    _: *mut *mut c_void,
    _: *mut c_void,
) {
}

#[test]
pub fn call_core_svm_commands() {
    let fixture @ Fixture { context, queue, .. } = &Fixture::new();
    let ((wait_list, wait_args), user_data) =
        (&fixture.get_wait_list(), make_opaque_pointer(0x100));
    let pointer_a = assert_call!(fixture, context.svm_alloc(SvmMemFlags::from_raw(1), 64, 16)
        => clSVMAlloc(context, 1, 64, 16));
    let pointer_b = context.svm_alloc(SvmMemFlags::empty(), 64, 0).unwrap();
    // SAFETY: each range lies inside its allocation, which is freed once, after its last use.
    unsafe {
        assert_call!(fixture, queue.svm_mem_fill(pointer_a, 9u16, 32, wait_list)
            => clEnqueueSVMMemFill(queue, pointer_a, encode_bytes(9u16), 2, 32, wait_args));
        assert_call!(fixture, queue.svm_memcpy(true, pointer_b, pointer_a, 24, wait_list)
            => clEnqueueSVMMemcpy(queue, true, pointer_b, pointer_a, 24, wait_args));
        assert_call!(fixture, queue.svm_map(true, MapFlags::WRITE, pointer_a, 24, wait_list)
            => clEnqueueSVMMap(queue, true, CL_MAP_WRITE, pointer_a, 24, wait_args));
        assert_call!(fixture, queue.svm_unmap(pointer_a, wait_list)
            => clEnqueueSVMUnmap(queue, pointer_a, wait_args));
        assert_call!(fixture, queue.svm_migrate_mem(&[pointer_a, pointer_b], Some(&[8, 16]),
                MemMigrationFlags::HOST, wait_list)
            => clEnqueueSVMMigrateMem(queue, 2, [pointer_a, pointer_b], [8, 16],
                CL_MIGRATE_MEM_OBJECT_HOST, wait_args));
        assert_call!(fixture,
            queue.enqueue_svm_free(&[pointer_a], Some(skip_free), user_data, wait_list)
            => clEnqueueSVMFree(queue, 1, [pointer_a], skip_free as *const (), user_data,
                wait_args));
        assert_call!(fixture, context.svm_free(pointer_a) => clSVMFree(context, pointer_a));
        context.svm_free(pointer_b).unwrap();
    }
}

#[test]
pub fn call_arm_svm_commands() {
    let fixture @ Fixture { context, queue, .. } = &Fixture::new();
    let ((wait_list, wait_args), user_data, mut kernel) =
        (&fixture.get_wait_list(), make_opaque_pointer(0x100), fixture.create_kernel());
    let (arm, flags) =
        (fixture.load_extension(ArmSharedVirtualMemory::load), SvmMemFlagsArm::from_raw(1));
    let pointer_a = assert_call!(fixture, arm.svm_alloc(context, flags, 64, 16)
        => clSVMAllocARM(context, 1, 64, 16));
    // SAFETY: each range lies inside the allocation, which is freed once, after its last use.
    unsafe {
        let midpoint = pointer_a.byte_add(32);
        assert_call!(fixture, arm.svm_mem_fill(queue, pointer_a, 9u16, 32, wait_list)
            => clEnqueueSVMMemFillARM(queue, pointer_a, encode_bytes(9u16), 2, 32, wait_args));
        assert_call!(fixture, arm.svm_memcpy(queue, true, midpoint, pointer_a, 24, wait_list)
            => clEnqueueSVMMemcpyARM(queue, true, midpoint, pointer_a, 24, wait_args));
        assert_call!(fixture, arm.svm_map(queue, true, MapFlags::WRITE, pointer_a, 24, wait_list)
            => clEnqueueSVMMapARM(queue, true, CL_MAP_WRITE, pointer_a, 24, wait_args));
        assert_call!(fixture, arm.svm_unmap(queue, pointer_a, wait_list)
            => clEnqueueSVMUnmapARM(queue, pointer_a, wait_args));
        assert_call!(fixture, arm.set_kernel_arg_svm_pointer(&mut kernel, 3, pointer_a)
            => clSetKernelArgSVMPointerARM(kernel, 3, pointer_a));
        assert_call!(fixture, arm.set_kernel_exec_info(&mut kernel, 7, b"info")
            => clSetKernelExecInfoARM(kernel, 7, 4, encode_bytes(*b"info")));
        assert_call!(fixture,
            arm.enqueue_svm_free(queue, &[pointer_a], Some(skip_free), user_data, wait_list)
            => clEnqueueSVMFreeARM(queue, 1, [pointer_a], skip_free as *const (), user_data,
                wait_args));
        assert_call!(fixture, arm.svm_free(context, pointer_a) => clSVMFreeARM(context, pointer_a));
    }
}

#[test]
pub fn call_intel_usm_commands() {
    let fixture @ Fixture { devices: [device, _], context, queue, .. } = &Fixture::new();
    let ((wait_list, wait_args), mut kernel) = (&fixture.get_wait_list(), fixture.create_kernel());
    let (usm, no_properties) =
        (fixture.load_extension(IntelUnifiedSharedMemory::load), &MemPropertiesIntel::new());
    let properties = &MemPropertiesIntel::new().alloc_buffer_location(3);
    let expected_properties = value_list![CL_MEM_ALLOC_BUFFER_LOCATION_INTEL, 3, 0];
    let pointer_a = assert_call!(fixture, usm.host_mem_alloc(context, properties, 64, 16)
        => clHostMemAllocINTEL(context, expected_properties, 64, 16, NON_NULL));
    let pointer_b = assert_call!(fixture, usm.device_mem_alloc(context, device, properties, 64, 16)
        => clDeviceMemAllocINTEL(context, device, expected_properties, 64, 16, NON_NULL));
    let pointer_c = assert_call!(fixture, usm.shared_mem_alloc(context, None, no_properties, 64, 16)
        => clSharedMemAllocINTEL(context, NULL, NULL, 64, 16, NON_NULL));
    // SAFETY: each range lies inside its allocation, which is freed once, after its last use.
    unsafe {
        assert_call!(fixture, usm.mem_alloc_type(context, pointer_a)
            => clGetMemAllocInfoINTEL(context, pointer_a,
                expect_query(CL_MEM_ALLOC_TYPE_INTEL, 4)));
        assert_call!(fixture, usm.set_kernel_arg_mem_pointer(&mut kernel, 3, pointer_a)
            => clSetKernelArgMemPointerINTEL(kernel, 3, pointer_a));
        assert_call!(fixture, usm.memset(queue, pointer_a, -7, 32, wait_list)
            => clEnqueueMemsetINTEL(queue, pointer_a, -7, 32, wait_args));
        assert_call!(fixture, usm.mem_fill(queue, pointer_a, 9u16, 32, wait_list)
            => clEnqueueMemFillINTEL(queue, pointer_a, encode_bytes(9u16), 2, 32, wait_args));
        assert_call!(fixture, usm.memcpy(queue, true, pointer_b, pointer_a, 24, wait_list)
            => clEnqueueMemcpyINTEL(queue, true, pointer_b, pointer_a, 24, wait_args));
        assert_call!(fixture,
            usm.migrate_mem(queue, pointer_c, 24, MemMigrationFlags::HOST, wait_list)
            => clEnqueueMigrateMemINTEL(queue, pointer_c, 24, CL_MIGRATE_MEM_OBJECT_HOST,
                wait_args));
        assert_call!(fixture,
            usm.mem_advise(queue, pointer_c, 24, MemAdviceIntel::from_raw(5), wait_list)
            => clEnqueueMemAdviseINTEL(queue, pointer_c, 24, 5, wait_args));
        assert_call!(fixture, usm.mem_free(context, pointer_a)
            => clMemFreeINTEL(context, pointer_a));
        assert_call!(fixture, usm.mem_blocking_free(context, pointer_b)
            => clMemBlockingFreeINTEL(context, pointer_b));
        usm.mem_free(context, pointer_c).unwrap();
    }
}

#[test]
pub fn call_unified_svm_commands() {
    let fixture @ Fixture { stub, devices: [device, _], context, .. } = &Fixture::new();
    let (svm, no_properties) =
        (fixture.load_extension(KhrUnifiedSvm::load), &SvmAllocPropertiesKhr::new());
    let [required, desired] = [1, 2].map(SvmCapabilitiesKhr::from_raw);
    stub.output("clGetSVMSuggestedTypeIndexKHR", "suggested_svm_type_index", 3);
    let index = assert_call!(fixture,
        svm.svm_suggested_type_index(context, required, desired, no_properties, 64)
        => clGetSVMSuggestedTypeIndexKHR(context, 1, 2, NULL, 64, NON_NULL));
    let pointer = assert_call!(fixture,
        svm.svm_alloc_with_properties(context, no_properties, index, 64)
        => clSVMAllocWithPropertiesKHR(context, NULL, 3, 64, NON_NULL));
    let (no_properties, flags) = (&SvmFreePropertiesKhr::new(), SvmFreeFlagsKhr::from_raw(5));
    // SAFETY: the allocation is freed once, after its last use.
    unsafe {
        assert_call!(fixture, svm.info_type_index(context, Some(device), pointer)
            => clGetSVMPointerInfoKHR(context, device, pointer,
                expect_query(CL_SVM_INFO_TYPE_INDEX_KHR, 4)));
        assert_call!(fixture, svm.svm_free_with_properties(context, no_properties, flags, pointer)
            => clSVMFreeWithPropertiesKHR(context, NULL, 5, pointer));
    }
}
