//! Events and transfers as futures.

use std::pin::Pin;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::task::{self, Poll, Wake, Waker};
use std::thread;

use super::*;

struct ChannelWaker(Sender<()>);

impl Wake for ChannelWaker {
    fn wake(self: Arc<Self>) {
        let _ = self.0.send(());
    }
}

/// Polls `future` with a new waker. Returns the result and a channel that receives each wakeup.
fn poll_once<F: Future + Unpin>(future: &mut F) -> (Poll<F::Output>, Receiver<()>) {
    let (sender, wake_receiver) = channel();
    let waker = Waker::from(Arc::new(ChannelWaker(sender)));
    (Pin::new(future).poll(&mut task::Context::from_waker(&waker)), wake_receiver)
}

/// Asserts that `future` is pending, calls `unblock`, then polls until it is ready.
fn block_on_pending<F: Future + Unpin>(mut future: F, unblock: impl FnOnce()) -> F::Output {
    let (mut state, mut wake_receiver) = poll_once(&mut future);
    assert!(state.is_pending());
    unblock();
    loop {
        if let Poll::Ready(output) = state {
            return output;
        }
        wake_receiver.recv_timeout(TEST_TIMEOUT).unwrap();
        (state, wake_receiver) = poll_once(&mut future);
    }
}

fn create_pending_marker(fixture: &Fixture) -> EventFuture {
    fixture.stub.hold();
    fixture.queue.marker(&[]).unwrap().into_future()
}

#[test]
fn future_registers_once_wakes_latest_waker_and_synchronizes() {
    let fixture = &Fixture::new();
    let mut future = create_pending_marker(fixture);
    assert!(poll_once(&mut future).0.is_pending());
    block_on_pending(future, || _ = fixture.stub.complete(0)).unwrap();
    assert_eq!(
        ["clSetEventCallback", "clWaitForEvents"].map(|name| fixture.stub.count(name)),
        [1, 1]
    );
}

#[test]
fn future_completes_without_callback() {
    let fixture = &Fixture::new();
    fixture.stub.mute("clSetEventCallback");
    assert_eq!(
        get_error_code(
            block_on_pending(create_pending_marker(fixture), || _ = fixture.stub.complete(-9999))
        ),
        Some(-9999)
    );
    fixture.stub.fail("clSetEventCallback", CL_OUT_OF_RESOURCES);
    block_on_pending(create_pending_marker(fixture), || _ = fixture.stub.complete(0)).unwrap();
}

#[test]
fn future_completes_on_opencl_1_0() {
    let fixture = &Fixture::with_version((1, 0));
    fixture.stub.hold();
    let pending = fixture.queue.read_buffer_owned(&fixture.buffers[0], 0, vec![5; 2], &[]).unwrap();
    assert_eq!(block_on_pending(pending, || _ = fixture.stub.complete(0)).unwrap(), [0; 2]);
}

#[test]
fn future_fails_if_status_query_fails() {
    let fixture = &Fixture::new();
    let result = block_on_pending(create_pending_marker(fixture), || {
        _ = fixture.stub.fail("clGetEventInfo", -9999).complete(0)
    });
    assert_eq!(get_error_code(result), Some(-9999));
}

#[test]
fn dropping_future_drops_its_waker() {
    let fixture = &Fixture::new();
    let (_, wake_receiver) = poll_once(&mut create_pending_marker(fixture));
    fixture.stub.complete(0);
    let first_error =
        std::iter::repeat_with(|| wake_receiver.recv_timeout(TEST_TIMEOUT)).find(Result::is_err);
    assert_eq!(first_error, Some(Err(std::sync::mpsc::RecvTimeoutError::Disconnected)));
}

#[test]
fn concurrent_futures_complete_from_other_threads() {
    let fixture @ Fixture { context, .. } = &Fixture::new();
    let await_reads = |value: u32| {
        let queue = context.create_queue(&fixture.devices[0], QueueFlags::empty()).unwrap();
        let buffer = context.create_buffer(MemUsage::READ_WRITE, &[value]).unwrap();
        for _ in 0..10 {
            // SAFETY: the stub lets other threads drop objects while a command waits.
            let user_event = unsafe { context.create_user_event() }.unwrap();
            let pending = queue.read_buffer_owned(&buffer, 0, vec![0], &[&user_event]).unwrap();
            let read = thread::scope(|threads| {
                block_on_pending(pending, || _ = threads.spawn(|| user_event.complete()))
            });
            assert_eq!(read.unwrap(), [value]);
        }
    };
    thread::scope(|threads| {
        (1..=8).for_each(|value| _ = threads.spawn(move || await_reads(value)))
    });
}
