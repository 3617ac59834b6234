//! Runs a command, verifies its outcome, and applies it to the model.

use futures_lite::future::block_on;
use opencl_bindings::*;

use super::memory::{Access, Expected, Storage, assert_same_bytes};
use super::worker::{Worker, insert_bounded, log};

/// Completes an owned transfer and verifies its vector. With `false`, it only drops the transfer.
pub type PendingCheck = Box<dyn FnOnce(bool) -> Result<()>>;

/// One side of a command.
pub type Side<'a> = (&'a Storage, Access);

#[derive(Clone, Copy, Debug)]
pub enum Variant {
    Blocking,
    Scoped,
    Owned,
}

pub enum Started<T> {
    Complete(Vec<T>),
    Pending(Pending<T>),
}

/// Makes the closure of [`run_transfer`] from a command's three methods and their common arguments.
macro_rules! transfer_with {
    ([$blocking:ident, $scoped:ident, $owned:ident]($($argument:expr),*)) => {
        |queue: &Queue, variant, mut data: Vec<T>, wait_list: &[&Event]| {
            use $crate::random::transfer::{Started, Variant};
            let slice = data.as_mut_slice();
            match variant {
                Variant::Blocking => queue.$blocking($($argument,)* slice, wait_list)?,
                Variant::Scoped => drop(scope(move |scope| queue.$scoped(scope, $($argument,)* slice, wait_list))?),
                Variant::Owned => return queue.$owned($($argument,)* data, wait_list).map(Started::Pending),
            }
            Ok(Started::Complete(data))
        }
    };
}
pub(super) use transfer_with;

/// Transfers between `device` and a host vector of `host_len` random elements, with `read` or `write`.
pub fn run_transfer<T: Pod>(
    worker: &mut Worker<'_>,
    (storage, device): Side<'_>,
    (host_len, host): (usize, Access),
    read: impl FnOnce(&Queue, Variant, Vec<T>, &[&Event]) -> Result<Started<T>>,
    write: impl FnOnce(&Queue, Variant, Vec<T>, &[&Event]) -> Result<Started<T>>,
) {
    let variant = worker.rng.choice([Variant::Blocking, Variant::Scoped, Variant::Owned]).unwrap();
    let (is_read, is_awaited) = (worker.rng.bool(), worker.rng.bool());
    let data = worker.generate_elements::<T>(host_len);
    let mut expected_bytes = bytemuck::cast_slice(&data).to_vec();
    let command = worker.prepare_command(&[storage]);
    log!(worker, "  {variant:?}, is_read {is_read}, is_awaited {is_awaited}, host_len {host_len}");
    let (queue, wait_list) = (&command.queue, &command.get_wait_list());
    let result = if is_read {
        read(queue, variant, data, wait_list)
    } else {
        write(queue, variant, data, wait_list)
    };
    let Some(started) = command.expected.max(device.expected).max(host.expected).verify(result)
    else {
        return;
    };
    if is_read {
        host.scatter(&mut expected_bytes, &storage.read(&device));
    } else {
        storage.write(&device, &host.gather(&expected_bytes));
    }
    let verify =
        move |data: Vec<T>| assert_same_bytes(bytemuck::cast_slice(&data), &expected_bytes);
    match started {
        Started::Complete(data) => verify(data),
        Started::Pending(pending) => {
            worker.record_event(&[storage], pending.event().clone());
            let check = move |is_verified| match (is_verified, is_awaited) {
                (false, _) => Ok(()),
                (true, false) => pending.wait().map(verify),
                (true, true) => block_on(pending).map(verify),
            };
            insert_bounded(&mut worker.rng, &mut worker.pending_checks, Box::new(check));
        }
    }
}

/// Copies from `source` to `target` with `enqueue`. `expected` is the command's own condition.
pub fn run_copy(
    worker: &mut Worker<'_>,
    (source_storage, source): Side<'_>,
    (target_storage, target): Side<'_>,
    expected: Expected,
    enqueue: impl FnOnce(&Queue, &[&Event]) -> Result<Event>,
) {
    let storages = [source_storage, target_storage];
    let is_overlapping = source_storage.id == target_storage.id && source.overlaps(&target);
    let command = worker.prepare_command(&storages);
    let expected = expected.max(command.expected).max(source.expected).max(target.expected);
    let expected = expected.max(Expected::require(!is_overlapping));
    if let Some(event) = expected.verify(enqueue(&command.queue, &command.get_wait_list())) {
        target_storage.write(&target, &source_storage.read(&source));
        worker.record_event(&storages, event);
    }
}

/// Fills `target` with `pattern`, using `enqueue`.
pub fn run_fill(
    worker: &mut Worker<'_>,
    (storage, target): Side<'_>,
    pattern: &[u8],
    enqueue: impl FnOnce(&Queue, &[&Event]) -> Result<Event>,
) {
    let command = worker.prepare_command(&[storage]);
    let result = enqueue(&command.queue, &command.get_wait_list());
    if let Some(event) = command.expected.max(target.expected).verify(result) {
        storage.write(&target, pattern);
        worker.record_event(&[storage], event);
    }
}

/// Reads `mem` with `read`, and compares the bytes with `access` of the model.
pub fn verify_contents(
    worker: &mut Worker<'_>,
    mem: &Mem,
    (storage, access): Side<'_>,
    read: impl FnOnce(&Queue, &mut [u8], &[&Event]) -> Result<()>,
) -> Result<()> {
    let queue = match worker.find_target(storage.context_id) {
        Some(target) => target.queue,
        None => mem.context()?.create_queue(&worker.fixture.device, QueueFlags::empty())?,
    };
    let mut actual = worker.generate_elements(access.indices.len());
    read(&queue, &mut actual, &Vec::from_iter(&storage.get_last_event()))?;
    assert_same_bytes(&actual, &storage.read(&access));
    Ok(())
}
