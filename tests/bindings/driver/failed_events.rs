//! Commands that depend on a failed event. Drivers report success for them, or never complete them.

use std::thread;
use std::time::Duration;

use opencl_bindings::*;

use crate::fixture::*;

#[test]
fn reports_event_that_failed_before_enqueue() {
    run_test(|fixture @ DeviceFixture { queue, .. }| {
        let (buffer, mut data) = (fixture.create_sequence_buffer(2)?, [7; 2]);
        // SAFETY: dropping the user event fails it before any command waits for it.
        let failed = unsafe { fixture.context.create_user_event() }?.clone();
        assert!(queue.read_buffer(&buffer, 0, &mut data, &[&failed]).is_err());
        assert!(
            queue
                .read_buffer_owned(&buffer, 0, vec![0], &[&failed])
                .and_then(Pending::wait)
                .is_err()
        );
        assert!(
            queue.fill_buffer(&buffer, 9, 0, 2, &[&failed]).and_then(|fill| fill.wait()).is_err()
        );
        assert!(queue.marker(&[&failed]).and_then(|marker| marker.wait()).is_err());
        assert_eq!((data, fixture.read_buffer(&buffer)?), ([7; 2], vec![0, 1]));
        Ok(())
    });
}

#[test]
fn scoped_read_reports_event_that_fails_after_enqueue() {
    run_test(|fixture| {
        let (buffer, mut data) = (fixture.create_sequence_buffer(2)?, [7; 2]);
        // SAFETY: the user event is the first object to be dropped.
        let user_event = unsafe { fixture.context.create_user_event() }?;
        let result = scope(|scope| {
            let read =
                fixture.queue.read_buffer_scoped(scope, &buffer, 0, &mut data, &[&user_event]);
            drop(user_event);
            read
        });
        assert!(result.is_err());
        assert_eq!(data, [7; 2]);
        Ok(())
    });
}

/// PoCL fails the read because its predecessor in the queue fails, and returns `CL_SUCCESS`.
#[test]
fn blocking_read_after_failed_command_returns_error_or_data() {
    run_test(|fixture @ DeviceFixture { queue, .. }| {
        let (buffer, mut data) = (fixture.create_sequence_buffer(2)?, [7; 2]);
        // SAFETY: the user event is the first object to be dropped.
        let user_event = unsafe { fixture.context.create_user_event() }?;
        let _marker = queue.marker(&[&user_event])?;
        let result = thread::scope(|threads| {
            threads.spawn(|| {
                thread::sleep(Duration::from_millis(200));
                drop(user_event);
            });
            queue.read_buffer(&buffer, 0, &mut data, &[])
        });
        assert!(result.is_err() || data == [0, 1], "Ok with data = {data:?}");
        Ok(())
    });
}
