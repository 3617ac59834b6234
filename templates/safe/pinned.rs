#![cfg(has = "clEnqueueMapBuffer clEnqueueMapImage clEnqueueUnmapMemObject cl_image_format")]
//! Page-locked host memory.

use std::ops::{Deref, DerefMut};

use crate::runtime::{Call, Completion, Object};
use crate::{HostStorage, HostStorageMut, Mapped, MemUsage, Pod, Queue, QueueFlags, Result};

/// Host memory that the driver has page-locked, as a slice. A GPU transfers to and from it at the
/// speed of its bus, which is several times as fast as with ordinary memory.
///
/// Pass it as a slice to any transfer of its context, or by value to an `*_owned` one.
///
/// ```no_run
/// # use @@crate@@::*;
/// # let device = default_device()?;
/// # let context = Context::new(&[&device])?;
/// # let queue = context.create_queue(&device, QueueFlags::empty())?;
/// let buffer = context.create_buffer_zeroed(MemUsage::READ_WRITE, 1024)?;
/// let mut host = queue.create_pinned::<f32>(1024)?;
/// host.fill(1.5);
/// let mut host = queue.write_buffer_owned(&buffer, 0, host, &[])?.wait()?;
/// host.fill(0.0);
/// queue.read_buffer(&buffer, 0, &mut host, &[])?;
/// assert_eq!(host[1023], 1.5);
/// # Ok::<(), Error>(())
/// ```
#[derive(Debug)]
pub struct Pinned<T> {
    /// The mapping of a buffer that has no other handle.
    mapped: Mapped<T, true>,
    len: usize,
}

impl<E: Completion> Queue<E> {
    /// Allocates `len` zeroed elements of pinned host memory for this queue's device.
    #[doc(alias = "CL_MEM_ALLOC_HOST_PTR")]
    #[inline]
    pub fn create_pinned<T: Pod>(&self, len: usize) -> Result<Pinned<T>> {
        let size = Call::new("clCreateBuffer", self.owner()).to_byte_count::<T>(len.max(1))?;
        let context = self.context()?;
        // With a dedicated queue, the map and the unmap do not wait for the commands of `self`.
        let queue = context.create_queue(&self.device()?, QueueFlags::empty())?;
        // SAFETY: no other command can access the buffer, and each byte is written before the slice
        // exists.
        let mapped = unsafe {
            let buffer = context.create_buffer_uninit::<T>(MemUsage::ALLOC_HOST_PTR, len.max(1))?;
            let mapped = queue.map_buffer_write_invalidate(&buffer, 0, len.max(1), &[])?;
            mapped.as_raw_slice().cast::<u8>().write_bytes(0, size);
            mapped
        };
        Ok(Pinned { mapped, len })
    }
}

impl<T: Pod> Deref for Pinned<T> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        &self.mapped[..self.len]
    }
}

impl<T: Pod> DerefMut for Pinned<T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.mapped[..self.len]
    }
}

// SAFETY: the elements are the driver's mapping, which is valid until this value is dropped.
unsafe impl<T: Pod> HostStorage<T> for Pinned<T> {
    #[inline]
    fn get_elements(&mut self) -> *mut [T] {
        std::ptr::slice_from_raw_parts_mut(self.mapped.as_raw_slice().cast(), self.len)
    }
}

// SAFETY: the mapping is writable, and its buffer has no other handle.
unsafe impl<T: Pod> HostStorageMut<T> for Pinned<T> {}
