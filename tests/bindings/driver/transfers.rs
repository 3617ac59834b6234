//! Blocking, owned and scoped transfers, including dropped, forgotten and failed ones.

use std::panic::{AssertUnwindSafe, catch_unwind};

use opencl_bindings::*;

use crate::fixture::*;

/// Enough elements that a transfer is still running when its call returns.
const LARGE_LEN: u32 = 1 << 18;

#[test]
fn blocking_transfer_uses_offset() {
    run_test(|fixture| {
        let (buffer, mut middle) = (fixture.create_sequence_buffer(5)?, [0; 3]);
        fixture.queue.write_buffer(&buffer, 2, &[20, 30], &[])?;
        fixture.queue.read_buffer(&buffer, 1, &mut middle, &[])?;
        assert_eq!(middle, [1, 20, 30]);
        Ok(())
    });
}

#[test]
fn owned_transfer_returns_vector() {
    run_test(|fixture| {
        let buffer = fixture.create_sequence_buffer(4)?;
        let write = fixture.queue.write_buffer_owned(&buffer, 2, vec![20, 30], &[])?;
        let read = fixture.queue.read_buffer_owned(&buffer, 1, vec![0; 3], &[write.event()])?;
        assert_eq!(read.wait()?, [1, 20, 30]);
        assert_eq!(write.wait()?, [20, 30]);
        Ok(())
    });
}

#[test]
fn dropping_owned_transfer_waits() {
    run_test(|fixture| {
        let read = fixture.queue.read_buffer_owned(
            &fixture.create_sequence_buffer(LARGE_LEN)?,
            0,
            vec![0; LARGE_LEN as usize],
            &[],
        )?;
        let event = read.event().clone();
        drop(read);
        assert_eq!(event.command_execution_status()?, Status::COMPLETE);
        Ok(())
    });
}

#[test]
fn forgotten_transfer_keeps_vector_allocated() {
    run_test(|fixture| {
        let buffer = fixture.create_sequence_buffer(LARGE_LEN)?;
        std::mem::forget(fixture.queue.write_buffer_owned(
            &buffer,
            0,
            vec![7; buffer.len()],
            &[],
        )?);
        assert!(fixture.read_buffer(&buffer)?.iter().all(|&element| element == 7));
        Ok(())
    });
}

#[test]
fn scope_waits_for_transfers() {
    run_test(|fixture| {
        let (buffer, source, mut target) = (fixture.create_sequence_buffer(4)?, [20, 30], [0; 4]);
        scope(|scope| {
            let written = fixture.queue.write_buffer_scoped(scope, &buffer, 2, &source, &[])?;
            fixture.queue.read_buffer_scoped(scope, &buffer, 0, &mut target, &[&written])
        })?;
        assert_eq!(target, [0, 1, 20, 30]);
        Ok(())
    });
}

#[test]
fn scope_waits_during_unwinding() {
    run_test(|fixture| {
        let (buffer, mut target) =
            (fixture.create_sequence_buffer(LARGE_LEN)?, vec![0; LARGE_LEN as usize]);
        let unwound = catch_unwind(AssertUnwindSafe(|| {
            scope::<(), Error>(|scope| {
                fixture.queue.read_buffer_scoped(scope, &buffer, 0, &mut target, &[])?;
                panic!("unwinding through the scope");
            })
        }));
        assert!(unwound.is_err());
        assert_eq!(target.last(), Some(&(LARGE_LEN - 1)));
        Ok(())
    });
}

/// Oclgrind's `clFlush` blocks until the wait list is complete.
#[test]
fn owned_transfer_returns_before_wait_list_completes() {
    run_test(|fixture| {
        let buffer = fixture.create_sequence_buffer(2)?;
        // SAFETY: nothing is dropped before the user event is complete.
        let user_event = unsafe { fixture.context.create_user_event() }?;
        let pending = fixture.queue.read_buffer_owned(&buffer, 0, vec![7; 2], &[&user_event])?;
        user_event.complete()?;
        assert_eq!(pending.wait()?, [0, 1]);
        Ok(())
    });
}

/// PoCL rejects a size of 0.
#[test]
fn empty_transfers_succeed() {
    run_test(|fixture @ DeviceFixture { queue, .. }| {
        let (source, target) =
            (fixture.create_sequence_buffer(2)?, fixture.create_sequence_buffer(2)?);
        for offset in [0, 2] {
            queue.read_buffer(&source, offset, &mut [], &[])?;
            queue.write_buffer(&target, offset, &[], &[])?;
            assert_eq!(queue.read_buffer_owned(&source, offset, Vec::new(), &[])?.wait()?, []);
            scope(|scope| queue.write_buffer_scoped(scope, &target, offset, &[], &[]))?;
            queue.copy_buffer(&source, &target, offset, offset, 0, &[])?.wait()?;
            queue.fill_buffer(&target, 7, offset, 0, &[])?.wait()?;
        }
        assert_invalid_argument(queue.read_buffer(&source, 3, &mut [], &[]), "past the end");
        assert_eq!(fixture.read_buffer(&target)?, [0, 1]);
        Ok(())
    });
}

/// Intel returns from a blocking write once it has copied the host data, before the command runs.
#[test]
fn blocking_write_is_visible_to_other_queues() {
    run_test(|fixture| {
        let other_queue = fixture.context.create_queue(&fixture.device, QueueFlags::empty())?;
        let (large, buffer) =
            (fixture.create_sequence_buffer(LARGE_LEN)?, fixture.create_sequence_buffer(1)?);
        for value in 1..20 {
            let fill = other_queue.fill_buffer(&large, 0, 0, large.len(), &[])?;
            other_queue.write_buffer_rect(
                &buffer,
                ORIGIN,
                ORIGIN,
                [1; 3],
                0,
                0,
                0,
                0,
                &[value],
                &[&fill],
            )?;
            assert_eq!(fixture.read_buffer(&buffer)?, [value]);
        }
        Ok(())
    });
}
