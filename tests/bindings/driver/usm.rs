//! Intel's unified shared memory.

use opencl_bindings::ext::IntelUnifiedSharedMemory;
use opencl_bindings::*;

use crate::fixture::*;

const USM: Feature = Feature::Extension("cl_intel_unified_shared_memory");
const SIZE: usize = size_of::<[u32; 4]>();

#[test]
fn queries_each_allocation_type() {
    run_test_with(USM, |DeviceFixture { platform, context, device, .. }| {
        use UnifiedSharedMemoryTypeIntel as Kind;
        let (usm, none) = (IntelUnifiedSharedMemory::load(platform)?, MemPropertiesIntel::new());
        for (start, kind) in [
            (usm.host_mem_alloc(context, &none, SIZE, 0)?, Kind::MEM_TYPE_HOST),
            (usm.device_mem_alloc(context, device, &none, SIZE, 0)?, Kind::MEM_TYPE_DEVICE),
            (usm.shared_mem_alloc(context, Some(device), &none, SIZE, 0)?, Kind::MEM_TYPE_SHARED),
        ] {
            // SAFETY: the allocation is this context's, and is freed last.
            unsafe {
                assert_eq!(usm.mem_alloc_type(context, start)?, kind);
                assert_eq!(usm.mem_alloc_size(context, start)?, SIZE);
                assert_eq!(usm.mem_alloc_base_ptr(context, start.wrapping_byte_add(4))?, start);
                usm.mem_free(context, start)?;
            }
        }
        Ok(())
    });
}

#[test]
fn kernel_accesses_device_allocation() {
    run_test_with(USM, |fixture @ DeviceFixture { platform, context, device, queue }| {
        let usm = IntelUnifiedSharedMemory::load(platform)?;
        let start = usm.device_mem_alloc(context, device, &MemPropertiesIntel::new(), SIZE, 0)?;
        let (mut kernel, mut result) = (fixture.build_kernel(TWICE_SOURCE)?, [0u32; 4]);
        // SAFETY: the commands run in order and stay inside the allocation, which is freed last.
        unsafe {
            usm.mem_fill(queue, start, 21u32, SIZE, &[])?;
            usm.set_kernel_arg_mem_pointer(&mut kernel, 0, start)?;
            queue.enqueue_kernel(&kernel, None, [3], None, &[])?;
            usm.memcpy(queue, true, result.as_mut_ptr().cast(), start, SIZE, &[])?;
            usm.mem_blocking_free(context, start)?;
        }
        assert_eq!(result, [42, 42, 42, 21]);
        Ok(())
    });
}

/// PoCL 7.1 ignores a large alignment, and Intel hangs on the largest.
#[test]
fn returns_aligned_allocation_or_error() {
    run_test_with(USM, |DeviceFixture { platform, context, device, .. }| {
        let (usm, properties) =
            (IntelUnifiedSharedMemory::load(platform)?, MemPropertiesIntel::new());
        for alignment in [64, 4096, 1 << 20, 1 << 31] {
            for result in [
                usm.host_mem_alloc(context, &properties, SIZE, alignment),
                usm.device_mem_alloc(context, device, &properties, SIZE, alignment),
                usm.shared_mem_alloc(context, Some(device), &properties, SIZE, alignment),
            ] {
                match result {
                    Ok(start) => assert_eq!(start.addr() % alignment as usize, 0),
                    Err(error) => assert!(alignment > 64, "{error}"),
                }
            }
        }
        Ok(())
    });
}
