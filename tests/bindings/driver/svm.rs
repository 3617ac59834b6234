//! Shared virtual memory.

use opencl_bindings::*;

use crate::fixture::*;

fn create_allocation(fixture: &DeviceFixture, data: [u32; 4]) -> Result<Svm<u32>> {
    fixture.queue.create_svm(SvmMemFlags::READ_WRITE, &data)
}

fn read_allocation(svm: &Svm<u32>) -> Result<[u32; 4]> {
    let mut data = [0; 4];
    svm.read(0, &mut data, &[]).map(|()| data)
}

#[test]
fn reads_and_writes_within_bounds() {
    run_test_with(Feature::Svm, |fixture| {
        let mut svm = create_allocation(fixture, [1, 2, 3, 4])?;
        svm.write(2, &[30], &[])?;
        assert_eq!(read_allocation(&svm)?, [1, 2, 30, 4]);
        assert_invalid_argument(svm.write(3, &[0, 0], &[]), "past the end");
        assert_invalid_argument(svm.read(usize::MAX, &mut [0, 0], &[]), "past the end");
        Ok(())
    });
}

#[test]
fn transfers_to_and_from_mapped_allocation_of_another_context() {
    run_test_with(Feature::Svm, |fixture| {
        let mut svm = create_allocation(fixture, [1, 2, 3, 4])?;
        let mut other_svm = create_allocation(&fixture.create_sibling()?, [0; 4])?;
        let mut mapped = other_svm.map(&[])?;
        mapped[0] = 9;
        svm.write(3, &mapped[..1], &[])?;
        svm.read(1, &mut mapped[1..], &[])?;
        mapped.unmap()?;
        assert_eq!(read_allocation(&other_svm)?, [9, 2, 3, 9]);
        Ok(())
    });
}

#[test]
fn kernel_dereferences_indirect_pointer() {
    const SOURCE: &str = "kernel void follow(global ulong* link) { *(global uint*)*link = 42; }";
    run_test_with(Feature::Svm, |fixture| {
        let (mut kernel, target) =
            (fixture.build_kernel(SOURCE)?, create_allocation(fixture, [0; 4])?);
        let address = target.as_ptr().expose_provenance();
        let link = fixture.queue.create_svm(SvmMemFlags::READ_ONLY, &[address as u64])?;
        // SAFETY: the driver is told of the allocation behind the link, and both outlive the run.
        unsafe {
            kernel.set_exec_info(sys::CL_KERNEL_EXEC_INFO_SVM_PTRS, &address.to_ne_bytes())?;
            fixture.queue.launch_task(&mut kernel, &[&link], &[])?;
        }
        assert_eq!(read_allocation(&target)?, [42, 0, 0, 0]);
        Ok(())
    });
}

#[test]
fn fills_maps_and_migrates_allocation() {
    run_test_with(Feature::Svm, |fixture @ DeviceFixture { queue, .. }| {
        let svm = create_allocation(fixture, [0; 4])?;
        let (start, size) = (svm.as_ptr().cast(), size_of::<[u32; 4]>());
        // SAFETY: each command covers the allocation, and the host writes only while it is mapped.
        unsafe {
            queue.svm_mem_fill(start, 7u32, size, &[])?;
            queue.svm_map(true, MapFlags::WRITE, start, size, &[])?;
            svm.as_ptr().write(1);
            queue.svm_unmap(start, &[])?;
            queue.svm_migrate_mem(&[start], None, MemMigrationFlags::empty(), &[])?;
        }
        assert_eq!(read_allocation(&svm)?, [1, 7, 7, 7]);
        Ok(())
    });
}

#[test]
fn enqueues_svm_free() {
    run_test_with(Feature::Svm, |fixture| {
        let start = fixture.context.svm_alloc(SvmMemFlags::READ_WRITE, 64, 0)?;
        // SAFETY: the allocation is this context's, and is not used again.
        let freed =
            unsafe { fixture.queue.enqueue_svm_free(&[start], None, std::ptr::null_mut(), &[]) }?;
        freed.wait()?;
        assert_eq!(freed.command_type()?, CommandType::SVM_FREE);
        Ok(())
    });
}

#[test]
fn failed_allocation_is_error() {
    run_test_with(Feature::Svm, |fixture| {
        for (size, alignment) in [(0, 0), (1 << 50, 0), (usize::MAX, 0), (8, 3), (8, 1 << 31)] {
            let result = fixture.context.svm_alloc(SvmMemFlags::READ_WRITE, size, alignment);
            assert!(result.is_err(), "size = {size}, alignment = {alignment}: {result:?}");
        }
        Ok(())
    });
}

#[test]
fn empty_transfers_succeed() {
    run_test_with(Feature::Svm, |fixture| {
        let mut svm = create_allocation(fixture, [1, 2, 3, 4])?;
        svm.write(4, &[], &[])?;
        svm.read(0, &mut [], &[])
    });
}
