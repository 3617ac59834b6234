//! Callbacks that the driver invokes synchronously, late, twice or never.

use std::sync::atomic::{AtomicPtr, Ordering};
use std::sync::mpsc::{Receiver, RecvTimeoutError, channel};
use std::thread;

use super::*;

/// Collects messages from `receiver` until every sender is dropped.
fn receive_until_disconnected<T>(receiver: &Receiver<T>) -> Vec<T> {
    let receive_next = || match receiver.recv_timeout(TEST_TIMEOUT) {
        Err(RecvTimeoutError::Timeout) => {
            panic!("timed out waiting for a callback closure to be dropped")
        }
        received => received.ok(),
    };
    std::iter::from_fn(receive_next).collect()
}

/// Registers a callback on `event`. Returns the result and a channel that receives each status.
fn register_callback(event: &Event) -> (Result<()>, Receiver<Status>) {
    let (sender, receiver) = channel();
    (event.set_callback(Status::COMPLETE, move |status| sender.send(status).unwrap()), receiver)
}

/// Like [`register_callback`], but suppresses the stub's invocation and also returns a closure that
/// invokes the C callback.
fn intercept_callback(fixture: &Fixture) -> (Result<()>, Receiver<Status>, impl Fn(i32)) {
    fixture.stub.hold();
    let marker = fixture.queue.marker(&[]).unwrap();
    let event = marker.as_raw();
    let ((result, receiver), mut calls) =
        fixture.stub.mute("clSetEventCallback").record(|| register_callback(&marker));
    fixture.keep_alive(marker);
    calls.retain(|call| call.command == "clSetEventCallback");
    let [function, user_data] = ["pfn_notify", "user_data"].map(|param| calls[0][param].word());
    // SAFETY: the wrapper passed an event's callback and its data.
    let invoke_callback = move |status| unsafe {
        std::mem::transmute::<usize, cl_event_callback>(function).unwrap()(
            event,
            status,
            user_data as _,
        );
    };
    (result, receiver, invoke_callback)
}

/// Resets the stub's faults and blocks until every queued callback has run.
fn drain_callbacks(fixture: &Fixture) {
    fixture.stub.heal();
    assert_eq!(
        receive_until_disconnected(&register_callback(&fixture.events[0]).1),
        [Status::COMPLETE]
    );
}

/// Creates a sub-device with a reference count of 1.
fn create_sub_device(fixture: &Fixture) -> Device {
    let sub_devices = fixture.devices[0].create_sub_devices(&DevicePartition::new().equally(1));
    let sub_device = sub_devices.unwrap().remove(0);
    fixture.stub.answer_for(
        sub_device.as_raw(),
        "CL_DEVICE_PARENT_DEVICE",
        fixture.devices[0].as_raw(),
    );
    sub_device
}

#[test]
fn sub_device_is_released_after_context_is_destroyed() {
    let fixture = &Fixture::new();
    let sub_device = create_sub_device(fixture);
    let context = Context::new(&[&sub_device]).unwrap();
    let queue = context.create_queue(&sub_device, QueueFlags::empty()).unwrap();
    drop(context);
    drain_callbacks(fixture);
    assert!(sub_device.reference_count().unwrap() > 1, "the queue must keep the context alive");
    drop(queue);
    drain_callbacks(fixture);
    assert_eq!(sub_device.reference_count().unwrap(), 1);
}

#[test]
fn context_retains_sub_device_once_for_all_queues() {
    let fixture = &Fixture::new();
    let sub_device = create_sub_device(fixture);
    for _ in 0..3 {
        let contexts = [(); 2].map(|()| Context::new(&[&sub_device]).unwrap());
        let reference_count = sub_device.reference_count().unwrap();
        assert!(reference_count >= 3);
        (0..10).for_each(|_| {
            drop(contexts[0].create_queue(&sub_device, QueueFlags::empty()).unwrap())
        });
        assert_eq!(sub_device.reference_count().unwrap(), reference_count);
        drop(contexts);
        drain_callbacks(fixture);
        assert_eq!(sub_device.reference_count().unwrap(), 1);
    }
}

/// A context's destructor callback may run after its address has been reused.
#[test]
fn context_at_reused_address_retains_sub_device() {
    static REUSED_CONTEXT: AtomicPtr<_cl_context> = AtomicPtr::new(std::ptr::null_mut());
    extern "system" fn create_context(
        _: *const cl_context_properties,
        _: cl_uint,
        _: *const cl_device_id,
        _: cl_context_callback,
        _: *mut std::ffi::c_void,
        _: *mut cl_int,
    ) -> cl_context {
        REUSED_CONTEXT.load(Ordering::Relaxed)
    }
    let fixture @ &Fixture { stub, .. } = &Fixture::new();
    let sub_device = create_sub_device(fixture);
    REUSED_CONTEXT
        .store(Context::new(&[&sub_device]).unwrap().into_raw().unwrap(), Ordering::Relaxed);

    let lookup = |name: &std::ffi::CStr| match name.to_bytes() {
        b"clCreateContext" => create_context as *mut _,
        _ => stub.symbol(name),
    };
    // SAFETY: every symbol is the stub's, except `create_context`, which is called once and
    // transfers the reference in `REUSED_CONTEXT`.
    let library = unsafe { Library::from_lookup(lookup) };
    register_intentional_leak(library);
    let platform = platforms_in(library).unwrap().remove(0);
    // SAFETY: the device is live, and belongs to the same stub.
    let same_sub_device =
        unsafe { Device::from_raw_retained(&platform, sub_device.as_raw()) }.unwrap();

    let initial_count = sub_device.reference_count().unwrap();
    let context = Context::new(&[&same_sub_device]).unwrap();
    assert_eq!(sub_device.reference_count().unwrap(), initial_count + 1);
    drop((context, same_sub_device));
    drain_callbacks(fixture);
    assert_eq!(sub_device.reference_count().unwrap(), 1);
}

#[test]
fn synchronous_callback_runs_on_callback_thread() {
    let (fixture, (sender, receiver)) = (&Fixture::new(), channel());
    let callback = move |_| sender.send(thread::current().name().map(str::to_owned)).unwrap();
    fixture.events[0].set_callback(Status::COMPLETE, callback).unwrap();
    assert_eq!(receive_until_disconnected(&receiver), [Some("opencl-callbacks".to_owned())]);
}

#[test]
fn callback_runs_after_event_is_dropped() {
    let fixture = &Fixture::new();
    fixture.stub.hold();
    let (_, statuses) = register_callback(&fixture.queue.marker(&[]).unwrap());
    drain_callbacks(fixture);
    assert!(statuses.try_recv().is_err());
    fixture.stub.complete(-9999);
    assert_eq!(receive_until_disconnected(&statuses), [Status::from_raw(-9999)]);
}

#[test]
fn duplicate_callback_is_ignored() {
    let fixture = &Fixture::new();
    let (_, statuses, invoke_callback) = intercept_callback(fixture);
    invoke_callback(-1);
    invoke_callback(-2);
    drain_callbacks(fixture);
    fixture.stub.complete(0);
    assert_eq!(receive_until_disconnected(&statuses), [Status::from_raw(-1)]);
}

#[test]
fn callback_after_failed_registration_is_ignored() {
    let fixture = &Fixture::new();
    fixture.stub.fail("clSetEventCallback", CL_OUT_OF_RESOURCES);
    let (result, statuses, invoke_callback) = intercept_callback(fixture);
    assert_eq!(get_error_code(result), Some(CL_OUT_OF_RESOURCES));
    invoke_callback(0);
    drain_callbacks(fixture);
    fixture.stub.complete(0);
    assert_eq!(receive_until_disconnected(&statuses), []);
}

#[test]
fn missing_callback_does_not_block_other_callbacks() {
    let fixture = &Fixture::new();
    let (result, statuses, _) = intercept_callback(fixture);
    result.unwrap();
    drain_callbacks(fixture);
    assert!(statuses.try_recv().is_err());
    // Polling runs the callback after the command completes.
    fixture.stub.complete(0);
    assert_eq!(receive_until_disconnected(&statuses), [Status::COMPLETE]);
}

#[test]
fn panicking_callback_does_not_block_other_callbacks() {
    struct PanicsWhenDropped;
    impl Drop for PanicsWhenDropped {
        fn drop(&mut self) {
            std::panic::resume_unwind(Box::new(()));
        }
    }
    let fixture @ Fixture { events: [event, _], .. } = &Fixture::new();
    event.set_callback(Status::COMPLETE, |status| panic!("intentional panic: {status:?}")).unwrap();
    event.set_callback(Status::COMPLETE, |_| std::panic::panic_any(PanicsWhenDropped)).unwrap();
    drain_callbacks(fixture);
}

#[test]
fn callback_can_call_driver_and_register_callback() {
    let (fixture, (sender, receiver)) = (&Fixture::new(), channel());
    let queue = fixture.queue.clone();
    let outer_callback = move |_| {
        let marker = queue.marker(&[]).unwrap();
        marker.wait().unwrap();
        marker.set_callback(Status::COMPLETE, move |status| sender.send(status).unwrap()).unwrap();
    };
    fixture.events[0].set_callback(Status::COMPLETE, outer_callback).unwrap();
    assert_eq!(receive_until_disconnected(&receiver), [Status::COMPLETE]);
}

#[test]
fn destructor_callback_runs_after_last_reference_is_dropped() {
    let (fixture, (sender, receiver)) = (&Fixture::new(), channel());
    let buffer = fixture.context.create_buffer(MemUsage::READ_WRITE, &[1]).unwrap();
    buffer.clone().set_destructor_callback(move || sender.send(()).unwrap()).unwrap();
    drain_callbacks(fixture);
    assert!(receiver.try_recv().is_err());
    drop(buffer);
    assert_eq!(receive_until_disconnected(&receiver), [()]);
}

#[test]
fn error_callback_runs_until_context_is_destroyed() {
    let (fixture, (sender, receiver)) = (&Fixture::new(), channel());
    let callback = move |error| sender.send(error).unwrap();
    let context =
        Context::with_error_callback(&[&fixture.devices[0]], ContextProperties::new(), callback)
            .unwrap();
    for error in [c"first", c"\xFF"] {
        // SAFETY: the context is live.
        unsafe { opencl_stub::Object::of(context.as_raw()) }.unwrap().report(error);
    }
    drop(context);
    assert_eq!(receive_until_disconnected(&receiver), ["first", "\u{FFFD}"]);
}

#[test]
fn concurrently_registered_callbacks_each_run_once() {
    let (fixture, (sender, receiver)) = (&Fixture::new(), channel());
    thread::scope(|threads| {
        for first_index in (0..200).step_by(25) {
            let sender = sender.clone();
            threads.spawn(move || {
                for index in first_index..first_index + 25 {
                    let (marker, sender) = (fixture.queue.marker(&[]).unwrap(), sender.clone());
                    marker
                        .set_callback(Status::COMPLETE, move |_| sender.send(index).unwrap())
                        .unwrap();
                }
            });
        }
        drop(sender);
    });
    let mut indices = receive_until_disconnected(&receiver);
    indices.sort();
    assert_eq!(indices, Vec::from_iter(0..200));
}

/// A closure that calls the driver crashes if the driver's static destructors run meanwhile.
#[cfg(unix)]
#[test]
fn exit_waits_for_running_closure_and_starts_no_other() {
    let child = run_in_child_process(
        |child| child,
        || {
            let (fixture, (sender, receiver)) = (Fixture::new(), std::sync::mpsc::channel());
            let first = move |_| {
                sender.send(()).unwrap();
                std::thread::sleep(Duration::from_millis(300));
                eprintln!("first");
            };
            fixture.events[0].set_callback(Status::COMPLETE, first).unwrap();
            receiver.recv_timeout(TEST_TIMEOUT).unwrap();
            fixture.events[1].set_callback(Status::COMPLETE, |_| eprintln!("second")).unwrap();
            std::process::exit(0);
        },
    );
    assert!(child.status.success());
    assert_eq!(String::from_utf8_lossy(&child.stderr), "first\n");
}
