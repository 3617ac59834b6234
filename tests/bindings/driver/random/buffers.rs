//! Operations on buffers and sub-buffers.

use std::rc::Rc;
use std::sync::mpsc::channel;

use opencl_bindings::*;

use super::memory::{Access, Expected, Rectangle, Storage};
use super::transfer::*;
use super::worker::{Worker, insert_bounded, log, remove_random};
use crate::fixture::*;

/// The longest host vector of a transfer, in elements.
pub const MAX_HOST_LEN: usize = 4096;

#[derive(Clone)]
pub struct BufferModel {
    buffer: Buffer<u8>,
    pub storage: Rc<Storage>,
    /// The byte offset in the parent, if it is a sub-buffer.
    sub_buffer_offset: Option<usize>,
}

impl BufferModel {
    pub fn cast<T: Pod>(&self) -> Buffer<T> {
        self.buffer.clone().cast()
    }

    pub fn access_range<T>(&self, offset: usize, len: usize) -> Side<'_> {
        self.locate(Access::from_range(offset, len, size_of::<T>(), self.buffer.len()))
    }

    fn access_rectangle<T>(&self, rectangle: Rectangle) -> Side<'_> {
        self.locate(Access::from_rectangle(rectangle, size_of::<T>(), self.buffer.len()))
    }

    fn locate(&self, access: Access) -> Side<'_> {
        (&self.storage, access.shift(self.sub_buffer_offset.unwrap_or(0)))
    }

    pub fn verify(&self, worker: &mut Worker<'_>) -> Result<()> {
        log!(worker, "verify {self}");
        assert_eq!(self.buffer.offset()?, self.sub_buffer_offset.unwrap_or(0));
        assert_eq!(self.buffer.associated_memobject()?.is_some(), self.sub_buffer_offset.is_some());
        let whole = self.access_range::<u8>(0, self.buffer.size()?);
        verify_contents(worker, &self.buffer, whole, |queue, data, wait_list| {
            queue.read_buffer(&self.buffer, 0, data, wait_list)
        })
    }
}

impl std::fmt::Display for BufferModel {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let (id, offset, len) = (self.storage.id, self.sub_buffer_offset, self.buffer.len());
        write!(formatter, "buffer {id} (sub-buffer offset {offset:?}, {len} bytes)")
    }
}

pub fn choose_buffer(worker: &mut Worker<'_>) -> Option<BufferModel> {
    worker.rng.choice(&worker.buffers).cloned()
}

/// Chooses a buffer that is usually of the context of `storage`.
pub fn choose_buffer_near(worker: &mut Worker<'_>, storage: &Storage) -> Option<BufferModel> {
    let is_any_context = worker.flip_coin(20);
    let is_candidate =
        |model: &&BufferModel| is_any_context || model.storage.context_id == storage.context_id;
    worker.rng.choice(Vec::from_iter(worker.buffers.iter().filter(is_candidate))).cloned()
}

fn choose_region(worker: &mut Worker<'_>) -> [usize; 3] {
    [5, 3, 2].map(|limit| worker.choose_nonzero_size(limit))
}

fn choose_rectangle(worker: &mut Worker<'_>, region: [usize; 3]) -> Rectangle {
    let row_pitch = worker.choose_pitch(region[0], 1);
    let row_len = row_pitch.max(region[0]);
    let slice_pitch = worker.choose_pitch(row_len.saturating_mul(region[1]), row_len);
    let origin = [6, 2, 1].map(|limit| worker.choose_size(limit));
    Rectangle { origin, region, row_pitch, slice_pitch }
}

fn get_alignment(worker: &Worker<'_>) -> Result<usize> {
    Ok(worker.fixture.device.mem_base_addr_align()? as usize / 8)
}

pub fn create_buffer(worker: &mut Worker<'_>) -> Result<()> {
    let (target, id) = (worker.choose_target(), worker.allocate_id());
    let len = worker.choose_nonzero_size(6 * get_alignment(worker)?);
    let usages = [READ_WRITE, MemUsage::READ_ONLY, MemUsage::WRITE_ONLY, MemUsage::ALLOC_HOST_PTR];
    let usage = worker.rng.choice(usages).unwrap();
    log!(worker, "create buffer {id} in context {}: {len} bytes, {usage:?}", target.id);
    let is_huge = len > 1 << 24;
    let mut bytes = worker.generate_elements(if is_huge { 0 } else { len });
    let result = if is_huge || worker.flip_coin(4) {
        bytes.fill(0);
        target.context.create_buffer_zeroed(usage, len)
    } else {
        target.context.create_buffer(usage, &bytes)
    };
    if let Some(buffer) = Expected::require(!bytes.is_empty()).verify(result) {
        add_buffer(
            worker,
            BufferModel {
                buffer,
                storage: Storage::new(id, target.id, bytes),
                sub_buffer_offset: None,
            },
        )?;
    }
    Ok(())
}

fn add_buffer(worker: &mut Worker<'_>, model: BufferModel) -> Result<()> {
    if worker.flip_coin(3) {
        log!(worker, "set destructor callback of {model}");
        let (sender, receiver) = channel();
        model.buffer.set_destructor_callback(move || _ = sender.send(()))?;
        worker.callback_receivers.push((model.storage.id, receiver));
    }
    insert_bounded(&mut worker.rng, &mut worker.buffers, model);
    Ok(())
}

pub fn create_sub_buffer(worker: &mut Worker<'_>) -> Result<()> {
    let Some(parent) = choose_buffer(worker) else { return Ok(()) };
    let (alignment, capacity) = (get_alignment(worker)?, parent.buffer.len());
    let offset = worker.choose_size(capacity);
    let offset = if worker.flip_coin(10) { offset } else { offset / alignment * alignment };
    let len = worker.choose_nonzero_size(capacity.saturating_sub(offset));
    log!(worker, "create sub-buffer of {parent}: offset {offset}, len {len}");
    let expected = Expected::require(len > 0 && parent.sub_buffer_offset.is_none())
        .max(parent.access_range::<u8>(offset, len).1.expected)
        .max(Expected::prefer(offset.is_multiple_of(alignment)));
    match expected.verify(parent.buffer.sub_buffer(MemUsage::empty(), offset, len)) {
        Some(buffer) => {
            add_buffer(worker, BufferModel { buffer, sub_buffer_offset: Some(offset), ..parent })
        }
        None => Ok(()),
    }
}

pub fn clone_or_drop_buffer(worker: &mut Worker<'_>) -> Result<()> {
    if let Some(model) = remove_random(&mut worker.rng, &mut worker.buffers) {
        log!(worker, "clone or drop {model}");
        worker.buffers.extend(vec![model; worker.rng.usize(..3)]);
    }
    Ok(())
}

pub fn verify_buffer(worker: &mut Worker<'_>) -> Result<()> {
    choose_buffer(worker).map_or(Ok(()), |model| model.verify(worker))
}

pub fn transfer_range<T: Pod>(worker: &mut Worker<'_>) -> Result<()> {
    let Some(model) = choose_buffer(worker) else { return Ok(()) };
    let buffer = &model.cast::<T>();
    let (offset, len) = worker.choose_range(buffer.len());
    let (len, element_size) = (len.min(MAX_HOST_LEN), size_of::<T>());
    log!(worker, "transfer {len} x {element_size} bytes at {offset} of {model}");
    run_transfer(
        worker,
        model.access_range::<T>(offset, len),
        (len, Access::from_range(0, len, element_size, len * element_size)),
        transfer_with!([read_buffer, read_buffer_scoped, read_buffer_owned](buffer, offset)),
        transfer_with!([write_buffer, write_buffer_scoped, write_buffer_owned](buffer, offset)),
    );
    Ok(())
}

pub fn transfer_rectangle<T: Pod>(worker: &mut Worker<'_>) -> Result<()> {
    let Some(model) = choose_buffer(worker) else { return Ok(()) };
    let (buffer, region, element_size) =
        (&model.cast::<T>(), choose_region(worker), size_of::<T>());
    let (device, host) = (choose_rectangle(worker, region), choose_rectangle(worker, region));
    let last_index = Access::from_rectangle(host, 1, MAX_HOST_LEN).indices.pop();
    let host_len = last_index.unwrap_or(0) + worker.rng.choice([0, 1, 1, 1, 1, 2, 9]).unwrap();
    log!(
        worker,
        "transfer {element_size}-byte elements of {model}: device {device:?}, host {host:?}"
    );
    macro_rules! with_methods {
        ($methods:tt) => {
            transfer_with!($methods(
                buffer,
                device.origin,
                host.origin,
                region,
                device.row_pitch,
                device.slice_pitch,
                host.row_pitch,
                host.slice_pitch
            ))
        };
    }
    run_transfer(
        worker,
        model.access_rectangle::<T>(device),
        (host_len, Access::from_rectangle(host, element_size, host_len * element_size)),
        with_methods!([read_buffer_rect, read_buffer_rect_scoped, read_buffer_rect_owned]),
        with_methods!([write_buffer_rect, write_buffer_rect_scoped, write_buffer_rect_owned]),
    );
    Ok(())
}

fn choose_buffer_pair(worker: &mut Worker<'_>) -> Option<(BufferModel, BufferModel)> {
    let source = choose_buffer(worker)?;
    choose_buffer_near(worker, &source.storage).map(|target| (source, target))
}

pub fn copy_range<T: Pod>(worker: &mut Worker<'_>) -> Result<()> {
    let Some((source, target)) = choose_buffer_pair(worker) else { return Ok(()) };
    let (source_buffer, target_buffer) = (source.cast::<T>(), target.cast::<T>());
    let (source_offset, len) = worker.choose_range(source_buffer.len().min(target_buffer.len()));
    let target_offset = worker.choose_size(target_buffer.len().saturating_sub(len));
    log!(
        worker,
        "copy {len} x {} bytes: {source} at {source_offset} to {target} at {target_offset}",
        size_of::<T>()
    );
    run_copy(
        worker,
        source.access_range::<T>(source_offset, len),
        target.access_range::<T>(target_offset, len),
        Expected::Success,
        |queue, wait_list| {
            queue.copy_buffer(
                &source_buffer,
                &target_buffer,
                source_offset,
                target_offset,
                len,
                wait_list,
            )
        },
    );
    Ok(())
}

pub fn copy_rectangle<T: Pod>(worker: &mut Worker<'_>) -> Result<()> {
    let Some((source, target)) = choose_buffer_pair(worker) else { return Ok(()) };
    let region = choose_region(worker);
    let (from, mut to) = (choose_rectangle(worker, region), choose_rectangle(worker, region));
    let is_one_storage = source.storage.id == target.storage.id;
    if is_one_storage && !worker.flip_coin(4) {
        to = Rectangle { origin: to.origin, ..from };
    }
    log!(worker, "copy {}-byte elements: {source} {from:?} to {target} {to:?}", size_of::<T>());
    // The overlap test of the specification is conservative, and requires equal pitches.
    let expected = Expected::prefer(!is_one_storage);
    run_copy(
        worker,
        source.access_rectangle::<T>(from),
        target.access_rectangle::<T>(to),
        expected,
        |queue, wait_list| {
            queue.copy_buffer_rect::<T>(
                &source.cast(),
                &target.cast(),
                from.origin,
                to.origin,
                region,
                from.row_pitch,
                from.slice_pitch,
                to.row_pitch,
                to.slice_pitch,
                wait_list,
            )
        },
    );
    Ok(())
}

pub fn fill_range<T: Pod>(worker: &mut Worker<'_>) -> Result<()> {
    let Some(model) = choose_buffer(worker) else { return Ok(()) };
    let (buffer, pattern) = (model.cast::<T>(), worker.generate_elements::<T>(1)[0]);
    let (offset, len) = worker.choose_range(buffer.len());
    log!(worker, "fill {len} x {} bytes at {offset} of {model}", size_of::<T>());
    run_fill(
        worker,
        model.access_range::<T>(offset, len),
        bytemuck::bytes_of(&pattern),
        |queue, wait_list| queue.fill_buffer(&buffer, pattern, offset, len, wait_list),
    );
    Ok(())
}

/// Copies from the buffer that all threads read, or from a temporary sub-buffer of it.
pub fn copy_from_shared_buffer(worker: &mut Worker<'_>) -> Result<()> {
    let Some(target) = choose_buffer(worker) else { return Ok(()) };
    let Some(shared) = worker.shared_contexts.get(target.storage.context_id) else { return Ok(()) };
    let len = worker.rng.usize(1..=target.buffer.len().min(shared.buffer.len()));
    log!(worker, "copy {len} bytes from the shared buffer to {target}");
    let source = if worker.rng.bool() {
        shared.buffer.sub_buffer(MemUsage::empty(), 0, len)?
    } else {
        shared.buffer.clone()
    };
    run_fill(
        worker,
        target.access_range::<u8>(0, len),
        &Vec::from_iter(0..=u8::MAX),
        |queue, wait_list| queue.copy_buffer(&source, &target.buffer, 0, 0, len, wait_list),
    );
    Ok(())
}

pub fn migrate_buffer(worker: &mut Worker<'_>) -> Result<()> {
    let Some(model) = choose_buffer(worker) else { return Ok(()) };
    let flags = worker.rng.choice([MigrationTarget::HOST, MigrationTarget::empty()]).unwrap();
    log!(worker, "migrate {model} to {flags:?}");
    run_fill(worker, model.access_range::<u8>(0, 0), &[], |queue, wait_list| {
        queue.migrate_mem_objects(&[&model.buffer], flags, wait_list)
    });
    Ok(())
}
