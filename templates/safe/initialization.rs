//! Initializes large memory objects on the device, where a copy at creation is slow.

use crate::runtime::constants::*;
use crate::runtime::{Object, Quirks};
use crate::{Buffer, Context, Device, Event, MemFlags, Pod, Queue, QueueFlags, Result, Version};

/// The smallest sizes at which a command on a temporary queue is faster than a copy at creation.
/// `benches/run memory` measures both. The two that apply to GPUs are estimates.
const MIN_GPU_FILL_SIZE: usize = 256 << 10;
const MIN_CPU_FILL_SIZE: usize = 16 << 20;
const MIN_WRITE_SIZE: usize = 1 << 20;

impl Context {
    /// The device on which to fill a new memory object, unless copying zeros is faster or required.
    #[allow(dead_code, reason = "OpenCL 1.1 has no fill commands")]
    #[inline]
    pub(crate) fn find_fill_device(
        &self,
        flags: u64,
        size: usize,
        is_image: bool,
    ) -> Option<Device> {
        if size < MIN_GPU_FILL_SIZE
            || flags & CL_MEM_IMMUTABLE_EXT != 0
            || self.dispatch().has_quirk(Quirks::FILL_IS_SLOW)
            || self.dispatch().version() < Version::new(1, 2, 0)
        {
            return None;
        }
        let device = self.devices().ok()?.into_iter().next()?;
        // SAFETY: the query only writes a bit field.
        match unsafe { device.info(CL_DEVICE_TYPE).ok()?.value::<u64>() }.ok()?
            & !CL_DEVICE_TYPE_DEFAULT
        {
            CL_DEVICE_TYPE_GPU => Some(device),
            CL_DEVICE_TYPE_CPU if size >= MIN_CPU_FILL_SIZE && !is_image => Some(device),
            _ => None,
        }
    }

    /// Runs one command on a temporary queue, so that no queue of the caller's is waited for.
    #[inline]
    pub(crate) fn run_command(
        &self,
        device: &Device,
        enqueue: &dyn Fn(&Queue) -> Result<Event>,
    ) -> Result<()> {
        let queue = self.create_queue(device, QueueFlags::empty())?;
        enqueue(&queue)?.wait()
    }

    /// A redirect of `clCreateBuffer`, which writes the data in place of `CL_MEM_COPY_HOST_PTR`.
    /// After a failure it returns `None`, because another device may support the size.
    ///
    /// # Safety
    ///
    /// The arguments must meet the requirements of [`Self::create_buffer_unchecked`]. `size` is in bytes.
    #[cfg(has = "clEnqueueWriteBuffer")]
    #[inline]
    pub(crate) unsafe fn create_buffer_by_write<T: Pod>(
        &self,
        flags: MemFlags,
        size: usize,
        host_ptr: *mut T,
    ) -> Option<Result<Buffer<T>>> {
        const OTHER_PATHS: u64 = CL_MEM_USE_HOST_PTR
            | CL_MEM_ALLOC_HOST_PTR
            | CL_MEM_HOST_READ_ONLY
            | CL_MEM_HOST_NO_ACCESS
            | CL_MEM_IMMUTABLE_EXT;
        let is_plain_copy =
            flags.raw() & (CL_MEM_COPY_HOST_PTR | OTHER_PATHS) == CL_MEM_COPY_HOST_PTR;
        if !is_plain_copy || size < MIN_WRITE_SIZE || host_ptr.is_null() {
            return None;
        }
        let device = self.devices().ok()?.into_iter().next()?;
        let (flags, len) =
            (MemFlags::from_raw(flags.raw() & !CL_MEM_COPY_HOST_PTR), size / size_of::<T>());
        let data = std::ptr::slice_from_raw_parts(host_ptr, len);
        // SAFETY: the caller guarantees `host_ptr` for this call, and the write, which blocks,
        // initializes every element before the buffer is returned.
        unsafe {
            let buffer = self.create_buffer_unchecked(flags, len, std::ptr::null_mut()).ok()?;
            let write = |queue: &Queue| queue.write_buffer_unchecked(&buffer, true, 0, data, &[]);
            self.run_command(&device, &write).ok()?;
            Some(Ok(buffer))
        }
    }
}

/// Fills all of `buffer` with zeros. Drivers copy the pattern piece by piece, so a wide one is faster.
#[cfg(has = "clEnqueueFillBuffer")]
#[inline]
pub(crate) fn fill_with_zeros(queue: &Queue, buffer: &Buffer<u8>) -> Result<Event> {
    type Pattern = [u32; 4];
    let (size, wide) = (buffer.len(), buffer.clone().cast::<Pattern>());
    let head_size = wide.len() * size_of::<Pattern>();
    let head = queue.fill_buffer(&wide, [0; _], 0, wide.len(), &[])?;
    if head_size == size {
        return Ok(head);
    }
    head.wait()?;
    queue.fill_buffer(buffer, 0, head_size, size - head_size, &[])
}
