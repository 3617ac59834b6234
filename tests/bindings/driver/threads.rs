//! Concurrent calls on one object or platform.

use std::sync::mpsc::channel;
use std::thread;
use std::time::{Duration, Instant};

use opencl_bindings::*;

use crate::fixture::*;

type Task<'a> = &'a (dyn Fn() -> Result<()> + Sync);

/// Repeats each task on its own thread for half a second.
fn repeat_concurrently(tasks: &[Task<'_>]) -> Result<()> {
    let deadline = Instant::now() + Duration::from_millis(500);
    thread::scope(|threads| {
        let handles = Vec::from_iter(tasks.iter().map(|task| {
            threads.spawn(move || {
                while Instant::now() < deadline {
                    task()?;
                }
                Ok(())
            })
        }));
        handles.into_iter().try_for_each(|handle| handle.join().unwrap())
    })
}

/// PoCL reports no device to a thread while another one initializes the platform.
#[test]
fn first_calls_find_device() {
    support::on_each_driver(|| {
        let create_fixture = || default_device().and_then(DeviceFixture::new).map(drop);
        repeat_concurrently(&[&create_fixture as Task<'_>; 8]).unwrap();
    });
}

#[test]
fn transfers_share_queue_and_parent_buffer() {
    run_test(|fixture @ DeviceFixture { queue, .. }| {
        let parent = fixture.create_sequence_buffer(4)?;
        let transfer = |value: u32| {
            let buffer = fixture.create_sequence_buffer(4)?;
            queue.write_buffer(&buffer, 0, &[value; 4], &[])?;
            queue.copy_buffer(&parent.sub_buffer(READ_WRITE, 0, 2)?, &buffer, 0, 0, 2, &[])?;
            assert_eq!(
                queue.read_buffer_owned(&buffer, 0, vec![0; 4], &[])?.wait()?,
                [0, 1, value, value]
            );
            Ok(())
        };
        repeat_concurrently(&[&|| transfer(7), &|| transfer(8), &|| transfer(9), &|| {
            queue.finish()
        }])
    });
}

/// Oclgrind has unsynchronized global state.
#[test]
fn transfers_use_separate_contexts() {
    run_test(|fixture| {
        let transfer = || {
            let sibling = fixture.create_sibling()?;
            assert_eq!(sibling.read_buffer(&sibling.create_sequence_buffer(2)?)?, [0, 1]);
            Ok(())
        };
        repeat_concurrently(&[&transfer, &transfer, &transfer])
    });
}

#[test]
fn creates_kernels_during_build() {
    run_test(|fixture| {
        let program = fixture.context.build_program(TWICE_SOURCE, "")?;
        let create_kernels = || {
            let name = program.create_kernel("twice")?.function_name()?;
            assert_eq!((name, program.create_kernels()?.len()), ("twice".into(), 1));
            thread::sleep(Duration::from_micros(100));
            Ok(())
        };
        let rebuild = || match program.build(&[], "-DA=1") {
            // A kernel exists.
            Err(error) if error.code() == Some(sys::CL_INVALID_OPERATION) => Ok(()),
            result => result,
        };
        repeat_concurrently(&[&create_kernels, &create_kernels, &rebuild])
    });
}

#[test]
fn queries_program_during_build() {
    run_test(|fixture @ DeviceFixture { device, .. }| {
        let program = fixture.context.build_program(TWICE_SOURCE, "")?;
        let query = || {
            assert_eq!(program.kernel_names()?, "twice");
            assert_eq!(program.build_status(device)?, BuildStatus::SUCCESS);
            assert_ne!(program.binary_sizes()?, [0]);
            program.build_log(device).and(program.build_options(device)).map(drop)
        };
        repeat_concurrently(&[&query, &|| program.build(&[], "-DA=1")])
    });
}

#[test]
fn links_input_during_compile() {
    run_test(|fixture| {
        let object = fixture.compile_program(TWICE_SOURCE)?;
        // Intel rejects a second compilation, and marks the object as failed.
        let is_intel = fixture.is_platform(INTEL);
        let link = || fixture.context.link_program(&[], "", &[&object]).map(drop);
        repeat_concurrently(&[&link, &link, &|| {
            if is_intel { link() } else { object.compile(&[], "-DA", &[]) }
        }])
    });
}

/// Calls `register` from four threads, drops `object`, and asserts that every closure runs.
fn assert_all_destructors_run<T: Sync>(
    object: T,
    register: impl Fn(&T, Box<dyn FnOnce() + Send>) -> Result<()> + Sync,
) {
    const CALLBACKS_PER_THREAD: usize = 20_000;
    let (sender, receiver) = channel();
    thread::scope(|threads| {
        for _ in 0..4 {
            threads.spawn(|| {
                for _ in 0..CALLBACKS_PER_THREAD {
                    let sender = sender.clone();
                    register(&object, Box::new(move || sender.send(()).unwrap())).unwrap();
                }
            });
        }
    });
    drop(object);
    (0..4 * CALLBACKS_PER_THREAD).for_each(|_| receiver.recv_timeout(CALLBACK_TIMEOUT).unwrap());
}

#[test]
fn registers_buffer_destructors() {
    run_test(|fixture| {
        let buffer = fixture.create_sequence_buffer(1)?;
        assert_all_destructors_run(buffer, |buffer, callback| {
            buffer.set_destructor_callback(callback)
        });
        Ok(())
    });
}

#[test]
fn registers_context_destructors() {
    run_test_with(Feature::OpenCl(3, 0), |fixture| {
        let context = Context::new(&[&fixture.device])?;
        assert_all_destructors_run(context, |context, callback| {
            context.set_destructor_callback(callback)
        });
        Ok(())
    });
}

#[test]
fn registers_event_callbacks_during_completion() {
    run_test(|fixture| {
        let buffer = fixture.create_sequence_buffer(1 << 14)?;
        let register = || {
            let event = fixture.queue.fill_buffer(&buffer, 1, 0, buffer.len(), &[])?;
            let (sender, receiver) = channel();
            thread::scope(|threads| {
                threads.spawn(|| event.wait().unwrap());
                event.set_callback(Status::COMPLETE, move |status| sender.send(status).unwrap())
            })?;
            assert_eq!(receiver.recv_timeout(CALLBACK_TIMEOUT), Ok(Status::COMPLETE));
            Ok(())
        };
        repeat_concurrently(&[&register, &register])
    });
}

/// PoCL reads a queue's device on a driver thread, after it has destroyed the context.
#[test]
fn drops_sub_device_with_queue() {
    run_test_with(Feature::SubDevices, |fixture| {
        let use_sub_device = || {
            let sub_device = fixture
                .device
                .create_sub_devices(&DevicePartition::new().by_counts(&[1]))?
                .remove(0);
            DeviceFixture::new(sub_device)?.queue.marker(&[])?.wait()
        };
        repeat_concurrently(&[&use_sub_device, &use_sub_device, &use_sub_device])
    });
}

/// PoCL 7.1 frees a sub-buffer on a driver thread, while a command on its parent reads it.
#[test]
fn drops_sub_buffers_while_parent_is_used() {
    run_test(|fixture @ DeviceFixture { queue, .. }| {
        let offset = fixture.get_sub_buffer_offset()? as usize;
        let parent = fixture.create_sequence_buffer(2 * offset as u32)?;
        let fill = || {
            let sub_buffer = parent.sub_buffer(READ_WRITE, offset, offset)?;
            queue.fill_buffer(&sub_buffer, 7, 0, 1, &[])?;
            drop(sub_buffer);
            queue.fill_buffer(&parent, 8, 0, 1, &[])?;
            queue.finish()
        };
        repeat_concurrently(&[&fill, &fill, &fill])?;
        let contents = fixture.read_buffer(&parent)?;
        assert_eq!((contents[0], contents[offset]), (8, 7));
        Ok(())
    });
}
