//! Handles to and from other bindings.

use opencl_bindings::*;

use crate::fixture::*;

#[test]
fn raw_event_transfers_reference() {
    run_test(|DeviceFixture { context, .. }| {
        // SAFETY: no command waits for the event.
        let event = unsafe { context.create_user_event() }?;
        let initial_count = event.reference_count()?;
        let raw = event.clone().into_raw()?;
        assert_eq!(event.reference_count()?, initial_count + 1);
        // SAFETY: `raw` carries a reference to an event of this context.
        drop(unsafe { Event::from_raw(context, raw) }?);
        assert_eq!(event.reference_count()?, initial_count);
        Ok(())
    });
}

#[test]
fn from_raw_retained_retains_buffer_and_queries_size() {
    run_test(|fixture| {
        let original = fixture.create_sequence_buffer(3)?;
        // SAFETY: the buffer is alive, initialized and of this context.
        let retained =
            unsafe { Buffer::<u32>::from_raw_retained(&fixture.context, original.as_raw()) }?;
        drop(original);
        assert_eq!(fixture.read_buffer(&retained)?, [0, 1, 2]);
        Ok(())
    });
}

#[test]
fn rejected_handle_leaks_no_reference() {
    run_test(|fixture @ DeviceFixture { context, .. }| {
        let buffer = fixture.create_sequence_buffer(3)?;
        let before = buffer.reference_count()?;
        // SAFETY: the one handle is alive and of this context, and the other is null.
        let (image, null) = unsafe {
            (
                Image::from_raw_retained(context, buffer.as_raw()),
                Event::from_raw(context, std::ptr::null_mut()),
            )
        };
        assert_invalid_argument(image, "another kind");
        assert!(matches!(null.unwrap_err().kind(), ErrorKind::NoObject));
        assert_eq!(buffer.reference_count()?, before);
        Ok(())
    });
}

#[test]
fn from_raw_retained_retains_kernel() {
    run_test(|fixture| {
        let original = fixture.build_kernel(TWICE_SOURCE)?;
        // SAFETY: the kernel is alive and of this context, and `original` is only dropped afterwards.
        let retained = unsafe { Kernel::from_raw_retained(&fixture.context, original.as_raw()) }?;
        drop(original);
        assert_eq!((retained.function_name()?, retained.reference_count()?), ("twice".into(), 1));
        Ok(())
    });
}
