//! Closures for the driver's callbacks.

use std::sync::mpsc::{RecvError, channel};
use std::thread;

use opencl_bindings::*;

use crate::fixture::*;

#[test]
fn runs_event_callback_on_callback_thread() {
    run_test(|fixture| {
        let (sender, calls) = channel();
        // SAFETY: no command waits for the event.
        let event = unsafe { fixture.context.create_user_event() }?;
        event.set_callback(Status::COMPLETE, move |status| {
            sender.send((status, thread::current())).unwrap();
        })?;
        event.complete()?;
        let (status, thread) = calls.recv().unwrap();
        assert_eq!((status, thread.name()), (Status::COMPLETE, Some("opencl-callbacks")));
        assert!(calls.recv().is_err(), "the closure is dropped after its one call");
        Ok(())
    });
}

/// PoCL calls back inside the registering call.
#[test]
fn runs_callback_registered_after_completion() {
    run_test(|fixture| {
        let (sender, calls) = channel();
        let marker = fixture.queue.marker(&[])?;
        marker.wait()?;
        marker.set_callback(Status::COMPLETE, move |status| sender.send(status).unwrap())?;
        assert_eq!(calls.recv(), Ok(Status::COMPLETE));
        Ok(())
    });
}

#[test]
fn callback_can_block_and_panic() {
    run_test(|fixture| {
        let (sender, calls) = channel();
        let (queue, kept) = (fixture.queue.clone(), fixture.create_sequence_buffer(2)?);
        fixture
            .create_sequence_buffer(1)?
            .set_destructor_callback(|| panic!("this must not reach the driver"))?;
        fixture.create_sequence_buffer(1)?.set_destructor_callback(move || {
            let mut data = [0; 2];
            let read = queue.read_buffer(&kept, 0, &mut data, &[]).map(|()| data);
            drop((queue, kept));
            sender.send(read).unwrap();
        })?;
        assert_eq!(calls.recv().unwrap()?, [0, 1]);
        Ok(())
    });
}

#[test]
fn drops_closure_if_registration_fails() {
    run_test(|fixture| {
        let (sender, calls) = channel();
        let send = move |status| sender.send(status).unwrap();
        assert_status(
            fixture.queue.marker(&[])?.set_callback(Status::from_raw(99), send),
            sys::CL_INVALID_VALUE,
        );
        assert_eq!(calls.recv(), Err(RecvError));
        Ok(())
    });
}

#[test]
fn context_destruction_runs_destructor_and_drops_error_callback() {
    run_test_with(Feature::OpenCl(3, 0), |fixture| {
        let (sender, messages) = channel();
        let errors = sender.clone();
        let on_error = move |message| errors.send(message).unwrap();
        Context::with_error_callback(&[&fixture.device], ContextProperties::new(), on_error)?
            .set_destructor_callback(move || sender.send("destroyed".into()).unwrap())?;
        assert_eq!(Vec::from_iter(messages), ["destroyed"]);
        Ok(())
    });
}

/// Oclgrind reports each error with null for `user_data`.
#[test]
fn error_callback_tolerates_null_user_data() {
    run_test(|fixture| {
        let context =
            Context::with_error_callback(&[&fixture.device], ContextProperties::new(), drop)?;
        let program = context.build_program(TWICE_SOURCE, "")?;
        assert_status(program.create_kernel("thrice"), sys::CL_INVALID_KERNEL_NAME);
        Ok(())
    });
}

#[test]
fn callback_can_await_transfer() {
    const LEN: usize = 16 << 20;
    run_test(|fixture| {
        let (queue, buffer) =
            (fixture.queue.clone(), fixture.context.create_buffer_zeroed::<u8>(READ_WRITE, LEN)?);
        let (marker, (sender, receiver)) = (queue.marker(&[])?, channel());
        marker.set_callback(Status::COMPLETE, move |_| {
            let pending = queue.read_buffer_owned(&buffer, 0, vec![1; LEN], &[]).unwrap();
            sender.send(futures_lite::future::block_on(pending)).unwrap();
        })?;
        marker.wait()?;
        assert_eq!(receiver.recv_timeout(CALLBACK_TIMEOUT).unwrap()?.last(), Some(&0));
        Ok(())
    });
}
