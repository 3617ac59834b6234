//! Operations on events, queues and contexts.

use std::sync::mpsc::channel;

use futures_lite::future::{block_on, poll_once};
use opencl_bindings::*;

use super::buffers::choose_buffer;
use super::objects::retain_object;
use super::transfer::run_fill;
use super::worker::{Target, Worker, log, remove_random};

/// Enqueues a marker or barrier, which later commands on a buffer then wait for.
#[expect(deprecated)]
pub fn enqueue_synchronization(worker: &mut Worker<'_>) -> Result<()> {
    let Some(model) = choose_buffer(worker) else { return Ok(()) };
    let Some(Target { queue, .. }) = worker.find_target(model.storage.context_id) else {
        return Ok(());
    };
    let (command_index, last_event) = (worker.rng.u32(..5), model.storage.get_last_event());
    log!(worker, "synchronize {model} with command {command_index}");
    let event = match (command_index, &last_event) {
        (0, _) => queue.marker(&Vec::from_iter(&last_event))?,
        (1, _) => queue.barrier(&Vec::from_iter(&last_event))?,
        (2, Some(event)) => queue.wait_for_events(&[event]).and_then(|()| queue.marker_legacy())?,
        (3, Some(event)) => {
            queue.without_events().marker(&[event]).and_then(|()| queue.marker(&[]))?
        }
        _ => {
            let buffer = model.cast::<u8>();
            run_fill(worker, model.access_range::<u8>(0, 1), &[7], |queue, wait_list| {
                queue.without_events().fill_buffer(&buffer, 7, 0, 1, wait_list)?;
                queue.barrier_legacy().and_then(|()| queue.marker(&[]))
            });
            return Ok(());
        }
    };
    worker.record_event(&[&model.storage], event);
    Ok(())
}

pub fn observe_event(worker: &mut Worker<'_>) -> Result<()> {
    let Some((context_id, event)) = remove_random(&mut worker.rng, &mut worker.events) else {
        return Ok(());
    };
    let method_index = worker.rng.u32(..6);
    log!(worker, "observe an event of context {context_id} with method {method_index}");
    match method_index {
        0 => event.wait()?,
        1 => block_on((&event).into_future())?,
        2 => {
            let events =
                worker.events.iter().filter(|(id, _)| *id == context_id).map(|(_, event)| event);
            Event::wait_all(&Vec::from_iter(events.chain([&event])))?;
        }
        3 => return block_on(poll_once(event.into_future())).unwrap_or(Ok(())),
        4 => {
            let (sender, receiver) = channel();
            worker.callback_receivers.push((context_id, receiver));
            event.set_callback(Status::COMPLETE, move |status| {
                assert_eq!(status, Status::COMPLETE);
                sender.send(()).unwrap();
            })?;
            event.wait()?;
        }
        _ => {
            assert!(event.command_execution_status()?.raw() >= 0);
            retain_object(worker, move || event.wait().and(event.command_type()).map(drop));
            return Ok(());
        }
    }
    assert_eq!(event.command_execution_status()?, Status::COMPLETE);
    Ok(())
}

pub fn complete_pending_transfer(worker: &mut Worker<'_>) -> Result<()> {
    log!(worker, "complete an owned transfer");
    let check = remove_random(&mut worker.rng, &mut worker.pending_checks);
    check.map_or(Ok(()), |check| check(!worker.flip_coin(5)))
}

/// Drops a queue, which may have incomplete commands, and creates another one in its context.
pub fn replace_queue(worker: &mut Worker<'_>) -> Result<()> {
    let index = worker.rng.usize(..worker.targets.len());
    let method_index = worker.rng.u32(..8);
    log!(worker, "flush, finish or replace queue {index} with method {method_index}");
    let Target { context, queue, .. } = &mut worker.targets[index];
    let flags = match method_index {
        0..3 => return queue.flush(),
        3..6 => return queue.finish(),
        6 => QueueFlags::empty(),
        _ => QueueFlags::OUT_OF_ORDER_EXEC_MODE_ENABLE | QueueFlags::PROFILING_ENABLE,
    };
    *queue = context.create_queue(&worker.fixture.device, flags)?;
    Ok(())
}

/// Drops this thread's own context and queue, while the context's other objects stay in use.
pub fn replace_private_context(worker: &mut Worker<'_>) -> Result<()> {
    log!(worker, "replace the private context");
    worker.targets.retain(|target| target.id < worker.shared_contexts.len());
    worker.add_private_context()
}
