//! Buffer creation and device-side buffer commands.

use opencl_bindings::*;

use crate::fixture::*;

#[test]
fn create_buffer_copies_data() {
    run_test(|fixture| {
        let buffer = fixture.context.create_buffer(MemUsage::READ_ONLY, &[1u16, 2, 3])?;
        assert_eq!((buffer.len(), buffer.size()?), (3, 6));
        assert!(buffer.flags()?.contains(MemFlags::READ_ONLY));
        assert_eq!(buffer.context()?, fixture.context);
        assert_eq!(fixture.read_buffer(&buffer)?, [1, 2, 3]);
        assert_eq!(fixture.read_buffer(&buffer.cast::<[u16; 3]>())?, [[1, 2, 3]]);
        Ok(())
    });
}

#[test]
fn creates_buffer_with_properties() {
    run_test_with(Feature::OpenCl(3, 0), |fixture| {
        let buffer = fixture.context.create_buffer_with_properties(
            &MemProperties::new(),
            READ_WRITE,
            &[7u8],
        )?;
        assert_eq!(fixture.read_buffer(&buffer)?, [7]);
        Ok(())
    });
}

#[test]
fn zeroed_buffer_exposes_no_freed_memory() {
    run_test(|fixture| {
        drop(fixture.context.create_buffer(READ_WRITE, &[0xAAu8; 8192])?);
        assert_eq!(
            fixture.read_buffer(&fixture.context.create_buffer_zeroed::<u8>(READ_WRITE, 8192)?)?,
            [0; 8192]
        );
        Ok(())
    });
}

#[test]
fn rejects_empty_or_oversized_buffer() {
    run_test(|fixture| {
        assert!(fixture.context.create_buffer::<u8>(READ_WRITE, &[]).is_err());
        let oversized = fixture.context.create_buffer_zeroed::<u64>(READ_WRITE, usize::MAX);
        assert_invalid_argument(oversized, "overflows");
        assert_status(
            fixture.context.create_buffer_zeroed::<u8>(READ_WRITE, 1 << 50),
            sys::CL_INVALID_BUFFER_SIZE,
        );
        Ok(())
    });
}

#[test]
fn fill_and_copy_use_element_offsets() {
    run_test(|fixture| {
        // SAFETY: the fill writes every element.
        let target = unsafe { fixture.context.create_buffer_uninit(READ_WRITE, 6) }?;
        fixture.queue.fill_buffer(&target, 9u32, 0, 6, &[])?;
        fixture.queue.fill_buffer(&target, 8, 4, 1, &[])?;
        fixture.queue.copy_buffer(&fixture.create_sequence_buffer(6)?, &target, 3, 1, 2, &[])?;
        assert_eq!(fixture.read_buffer(&target)?, [9, 3, 4, 9, 8, 9]);
        Ok(())
    });
}

#[test]
fn sub_buffer_aliases_and_outlives_parent() {
    run_test(|fixture| {
        let start = fixture.get_sub_buffer_offset()?;
        let parent = fixture.create_sequence_buffer(start + 4)?;
        let sub_buffer = parent.sub_buffer(MemUsage::empty(), start as usize, 2)?;
        assert_eq!(sub_buffer.associated_memobject()?.as_ref(), Some(&*parent));
        assert_eq!(sub_buffer.offset()?, start as usize * size_of::<u32>());

        fixture.queue.write_buffer(&sub_buffer, 1, &[0], &[])?;
        assert_eq!(
            fixture.read_buffer(&parent)?[start as usize..],
            [start, 0, start + 2, start + 3]
        );
        drop(parent);
        assert_eq!(fixture.read_buffer(&sub_buffer)?, [start, 0]);
        Ok(())
    });
}

#[test]
fn migration_preserves_contents() {
    run_test(|fixture| {
        let buffer = fixture.create_sequence_buffer(3)?;
        for target in [MigrationTarget::HOST, MigrationTarget::empty()] {
            fixture.queue.migrate_mem_objects(&[&buffer], target, &[])?.wait()?;
            assert_eq!(fixture.read_buffer(&buffer)?, [0, 1, 2]);
        }
        Ok(())
    });
}

/// Oclgrind accepts a range whose end wraps around.
#[test]
fn rejects_out_of_bounds_range() {
    run_test(|DeviceFixture { context, queue, .. }| {
        let buffer = context.create_buffer_zeroed::<u8>(READ_WRITE, 4096)?;
        for (offset, len) in [(4095, 2), (4096usize.wrapping_neg(), 8192)] {
            let mut data = vec![0; len];
            assert_invalid_argument(
                queue.read_buffer(&buffer, offset, &mut data, &[]),
                "past the end",
            );
            assert_invalid_argument(
                queue.write_buffer(&buffer, offset, &data, &[]),
                "past the end",
            );
            assert_invalid_argument(
                queue.fill_buffer(&buffer, 0, offset, len, &[]),
                "past the end",
            );
            assert_invalid_argument(
                queue.copy_buffer(&buffer, &buffer, 0, offset, len, &[]),
                "past the end",
            );
            assert_invalid_argument(buffer.sub_buffer(READ_WRITE, offset, len), "past the end");
        }
        Ok(())
    });
}
