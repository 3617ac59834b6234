//! Seeded random sequences of safe calls, compared with a host model.
//!
//! Each seed is one round: new contexts and queues, one thread (even seeds) or three (odd seeds),
//! and a fixed number of operations per thread. A failure or crash shows the last operations, each
//! with its seed.
//!
//! | Variable | Meaning | Default |
//! |---|---|---|
//! | `OPENCL_TEST_SEED` | The first seed | 0 |
//! | `OPENCL_TEST_SECONDS` | Starts rounds for this long, and at least one | Four rounds |

mod buffers;
mod events;
mod images;
mod memory;
mod objects;
mod programs;
mod transfer;
mod worker;

use std::time::Instant;
use std::{panic, process, thread};

use opencl_bindings::*;
use support::read_env_number;

use self::worker::{SharedContext, Worker};
use crate::fixture::*;

const DEFAULT_ROUND_COUNT: u64 = 4;
const OPERATIONS_PER_THREAD: usize = 1000;

type Operation = fn(&mut Worker<'_>) -> Result<()>;

/// The operations, with their relative frequencies.
const OPERATIONS: &[(usize, Operation)] = &[
    (20, buffers::create_buffer),
    (20, buffers::create_sub_buffer),
    (20, buffers::clone_or_drop_buffer),
    (15, buffers::transfer_range::<u8>),
    (15, buffers::transfer_range::<u32>),
    (15, buffers::transfer_rectangle::<u8>),
    (15, buffers::transfer_rectangle::<u32>),
    (15, buffers::copy_range::<u8>),
    (15, buffers::copy_range::<[u32; 3]>),
    (20, buffers::copy_rectangle::<u8>),
    (20, buffers::copy_rectangle::<u16>),
    (10, buffers::fill_range::<u8>),
    (10, buffers::fill_range::<[u64; 2]>),
    (10, buffers::copy_from_shared_buffer),
    (10, buffers::migrate_buffer),
    (20, buffers::verify_buffer),
    (15, images::create_image),
    (10, images::clone_or_drop_image),
    (20, images::transfer_region::<u8>),
    (20, images::transfer_region::<u32>),
    (15, images::fill_region),
    (25, images::copy_region),
    (15, images::copy_with_buffer::<u8>),
    (15, images::copy_with_buffer::<u32>),
    (15, images::verify_image),
    (10, events::enqueue_synchronization),
    (15, events::observe_event),
    (10, events::complete_pending_transfer),
    (5, events::replace_queue),
    (2, events::replace_private_context),
    (4, programs::create_program),
    (3, programs::build_or_compile_program),
    (2, programs::link_programs),
    (6, programs::use_kernel),
    (4, programs::use_shared_program),
    (3, objects::create_sampler),
    (3, objects::create_pipe),
    (10, objects::use_svm),
    (2, objects::partition_device),
    (5, objects::run_command_buffer),
    (8, objects::query_retained_object),
];

fn run_round(fixture: &DeviceFixture, seed: u64) -> Result<()> {
    let contexts = [SharedContext::new(fixture)?, SharedContext::new(fixture)?];
    let operations = OPERATIONS.iter().flat_map(|&(weight, operation)| vec![operation; weight]);
    let operations = Vec::from_iter(operations);
    let run_worker = |thread_index| {
        let mut worker = Worker::new(fixture, &contexts, seed, thread_index)?;
        for _ in 0..OPERATIONS_PER_THREAD {
            operations[worker.rng.usize(..operations.len())](&mut worker)?;
        }
        worker.finish()
    };
    let receivers = thread::scope(|threads| {
        let thread_count = if seed.is_multiple_of(2) { 1 } else { 3 };
        let spawn = |thread_index| threads.spawn(move || run_worker(thread_index).unwrap());
        let handles = Vec::from_iter((0..thread_count).map(spawn));
        Vec::from_iter(handles.into_iter().flat_map(|handle| handle.join().unwrap()))
    });
    // A queue may keep its last commands, and with them their buffers.
    drop(contexts);
    for receiver in receivers {
        receiver.recv_timeout(CALLBACK_TIMEOUT).expect("every callback runs");
    }
    Ok(())
}

#[test]
fn call_sequences_match_host_model() {
    run_test(|fixture| {
        // Other threads must not push the failing operation out of the displayed output.
        panic::set_hook(Box::new(|info| {
            println!("{info}");
            process::abort();
        }));
        let first_seed = read_env_number("OPENCL_TEST_SEED").unwrap_or(0);
        let (seconds, start) = (read_env_number("OPENCL_TEST_SECONDS"), Instant::now());
        let is_running = |round_index: &u64| match seconds {
            Some(seconds) => *round_index == 0 || start.elapsed().as_secs() < seconds,
            None => *round_index < DEFAULT_ROUND_COUNT,
        };
        (0..).take_while(is_running).try_for_each(|index| run_round(fixture, first_seed + index))
    });
}
