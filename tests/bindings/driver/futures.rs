//! Events and transfers as futures.

use std::pin::Pin;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::task::{Wake, Waker};
use std::thread;
use std::time::Duration;

use futures_lite::future::{block_on, poll_once};
use opencl_bindings::*;

use crate::fixture::*;

#[test]
fn wakes_future_on_completion() {
    run_test(|fixture| {
        // SAFETY: no command waits for the event.
        let user_event = unsafe { fixture.context.create_user_event() }?;
        let mut future = (&*user_event).into_future();
        assert!(block_on(poll_once(&mut future)).is_none());
        thread::scope(|threads| {
            threads.spawn(|| user_event.complete().unwrap());
            block_on(future)
        })
    });
}

/// PoCL does not call back when an event fails.
#[test]
fn wakes_future_on_failure() {
    run_test(|fixture| {
        // SAFETY: no command waits for the event.
        let user_event = unsafe { fixture.context.create_user_event() }?;
        let future = (&*user_event).into_future();
        // `zip` polls the future first, so only a wake-up can end it.
        let (ended, ()) = block_on(futures_lite::future::zip(future, async { drop(user_event) }));
        assert_status(ended, sys::CL_INVALID_OPERATION);
        Ok(())
    });
}

#[test]
fn event_is_usable_after_future_is_dropped() {
    run_test(|fixture| {
        // SAFETY: no command waits for the event.
        let user_event = unsafe { fixture.context.create_user_event() }?;
        assert!(block_on(poll_once((&*user_event).into_future())).is_none());
        user_event.complete()?;
        block_on((&*user_event).into_future())
    });
}

#[test]
fn awaits_transfers_on_multiple_threads() {
    async fn run_round_trips(fixture: &DeviceFixture, thread: u32) -> Result<()> {
        let buffer = fixture.create_sequence_buffer(256)?;
        for round in 0..50 {
            let data = vec![thread * 100 + round; buffer.len()];
            let sent = fixture.queue.write_buffer_owned(&buffer, 0, data, &[])?.await?;
            let received =
                fixture.queue.read_buffer_owned(&buffer, 0, vec![0; sent.len()], &[])?.await?;
            assert_eq!(received, sent);
        }
        Ok(())
    }
    run_test(|fixture| {
        thread::scope(|threads| {
            for thread in 0..8 {
                threads.spawn(move || block_on(run_round_trips(fixture, thread)).unwrap());
            }
        });
        Ok(())
    });
}

/// Oclgrind runs a command only when its queue is flushed.
#[test]
fn awaits_event_of_unflushed_queue() {
    run_test(|fixture| {
        let fill = fixture.queue.fill_buffer(&fixture.create_sequence_buffer(4)?, 2, 0, 4, &[])?;
        block_on((&fill).into_future())?;
        assert_eq!(fill.command_execution_status()?, Status::COMPLETE);
        Ok(())
    });
}

#[test]
fn wait_fails_after_await_returned_vector() {
    run_test(|fixture| {
        let mut pending = fixture.queue.read_buffer_owned(
            &fixture.create_sequence_buffer(2)?,
            0,
            vec![7; 2],
            &[],
        )?;
        assert_eq!(block_on(&mut pending)?, [0, 1]);
        assert!(pending.wait().is_err());
        Ok(())
    });
}

/// Periodic wake-ups of every pending future would starve callbacks.
#[test]
fn wakes_only_futures_of_completed_events() {
    const FUTURE_COUNT: usize = 20_000;
    struct WakeCounter(AtomicUsize);
    impl Wake for WakeCounter {
        fn wake(self: Arc<Self>) {
            self.0.fetch_add(1, Ordering::Relaxed);
        }
    }
    run_test(|fixture| {
        // SAFETY: no command waits for the event.
        let user_event = unsafe { fixture.context.create_user_event() }?;
        let counter = Arc::new(WakeCounter(AtomicUsize::new(0)));
        let waker = Waker::from(counter.clone());
        let mut futures = Vec::from_iter((0..FUTURE_COUNT).map(|_| (&*user_event).into_future()));
        for future in &mut futures {
            assert!(
                Pin::new(future).poll(&mut std::task::Context::from_waker(&waker)).is_pending()
            );
        }
        thread::sleep(Duration::from_millis(300));
        assert_eq!(counter.0.load(Ordering::Relaxed), 0);
        user_event.complete()?;
        // A missing wake-up makes the test time out.
        while counter.0.load(Ordering::Relaxed) < FUTURE_COUNT {
            thread::sleep(Duration::from_millis(10));
        }
        Ok(())
    });
}
