//! Events, user events and clocks.

use opencl_bindings::*;

use crate::fixture::*;

#[test]
fn queries_event_and_profiling_info() {
    run_test(|fixture| {
        let fill =
            fixture.queue.fill_buffer(&fixture.create_sequence_buffer(64)?, 7, 0, 64, &[])?;
        fill.wait()?;
        assert_eq!(fill.command_type()?, CommandType::FILL_BUFFER);
        assert_eq!(fill.command_queue()?, fixture.queue.as_raw());
        let (start, end) = (fill.profiling_command_start()?, fill.profiling_command_end()?);
        assert!([1, fill.profiling_command_queued()?, start, end].is_sorted());
        assert_eq!(fill.duration()?.as_nanos(), (end - start).into());
        Ok(())
    });
}

#[test]
fn user_event_delays_dependent_command() {
    run_test(|fixture| {
        // SAFETY: nothing is dropped before the event is complete.
        let user_event = unsafe { fixture.context.create_user_event() }?;
        let marker = fixture.queue.marker(&[&user_event])?;
        let status_before = marker.command_execution_status();
        user_event.complete()?;
        marker.wait()?;
        assert!(!status_before?.has_ended());
        Ok(())
    });
}

#[test]
fn dropped_user_event_fails_dependent_command() {
    run_test(|fixture| {
        let buffer = fixture.create_sequence_buffer(2)?;
        // SAFETY: the event is the first thing to be dropped.
        let user_event = unsafe { fixture.context.create_user_event() }?;
        let fill = fixture.queue.fill_buffer(&buffer, 7, 0, 2, &[&user_event])?;
        drop(user_event);
        assert!(fill.wait().is_err());
        Ok(())
    });
}

#[test]
fn host_timer_is_monotonic() {
    run_test_with(Feature::HostTimer, |DeviceFixture { device, .. }| {
        assert!([1, device.host_timer()?, device.device_and_host_timer()?.1].is_sorted());
        Ok(())
    });
}
