#![cfg(
    has = "clHostMemAllocINTEL clDeviceMemAllocINTEL clSharedMemAllocINTEL clMemFreeINTEL clEnqueueMemcpyINTEL clEnqueueMemFillINTEL clSetKernelArgMemPointerINTEL"
)]
//! Allocations of Intel's unified shared memory.

use std::ffi::c_void;
use std::marker::PhantomData;
use std::sync::Arc;

use crate::allocation::{Allocation, define_allocation_methods};
use crate::argument::implement_object_argument;
use crate::ext::IntelUnifiedSharedMemory;
use crate::runtime::{Call, Completion, Object};
use crate::{Context, Event, Kernel, Platform, Pod, Queue, Result};

/// The location of a [`Usm`] allocation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum UsmKind {
    /// In host memory, which the devices access remotely.
    Host,
    /// In the memory of the queue's device. The host cannot access its address.
    Device,
    /// It migrates between the host and the queue's device.
    Shared,
}

/// An allocation of unified shared memory, which is a kernel argument.
///
/// It is read and written through the queue that created it. Dropping it waits for that queue,
/// and then frees it.
#[derive(Debug)]
pub struct Usm<T> {
    allocation: Arc<Allocation>,
    extension: IntelUnifiedSharedMemory,
    element: PhantomData<T>,
}

/// # Safety
///
/// `start` must be an allocation of `context` that nothing uses any more.
#[inline]
unsafe fn free(context: &Context, start: *mut c_void) -> Result<()> {
    // SAFETY: the requirements are the same.
    unsafe { IntelUnifiedSharedMemory::load(&Platform::of(context)?)?.mem_free(context, start) }
}

impl IntelUnifiedSharedMemory {
    /// Creates an allocation for the context and device of `queue` from a copy of `data`.
    #[inline]
    pub fn create_usm<T: Pod>(
        &self,
        queue: &Queue<impl Completion>,
        kind: UsmKind,
        data: &[T],
    ) -> Result<Usm<T>> {
        let mut usm = self.allocate_usm(queue.with_events(), kind, data.len())?;
        usm.write(0, data, &[])?;
        Ok(usm)
    }

    /// Creates an allocation of `len` zero-initialized elements for the context and device of `queue`.
    #[inline]
    pub fn create_usm_zeroed<T: Pod>(
        &self,
        queue: &Queue<impl Completion>,
        kind: UsmKind,
        len: usize,
    ) -> Result<Usm<T>> {
        let usm = self.allocate_usm(queue.with_events(), kind, len)?;
        let Allocation { start, size, ref queue, .. } = *usm.allocation;
        // SAFETY: the range is the allocation, whose drop waits for the queue.
        unsafe { self.mem_fill(queue, start, 0u8, size, &[]) }?.wait()?;
        Ok(usm)
    }

    /// The caller initializes the elements.
    #[inline]
    fn allocate_usm<T: Pod>(&self, queue: &Queue, kind: UsmKind, len: usize) -> Result<Usm<T>> {
        let (call, context) = (Call::new("clDeviceMemAllocINTEL", queue.owner()), queue.context()?);
        let (size, alignment) =
            (call.to_byte_count::<T>(len)?, Allocation::get_alignment::<T>(call)?);
        let (device, properties) = (queue.device()?, &Default::default());
        let start = match kind {
            UsmKind::Host => self.host_mem_alloc(&context, properties, size, alignment),
            UsmKind::Device => {
                self.device_mem_alloc(&context, &device, properties, size, alignment)
            }
            UsmKind::Shared => {
                self.shared_mem_alloc(&context, Some(&device), properties, size, alignment)
            }
        }?;
        let allocation = Arc::new(Allocation { start, size, queue: queue.clone(), context, free });
        Ok(Usm { allocation, extension: *self, element: PhantomData })
    }
}

impl<T: Pod> Usm<T> {
    define_allocation_methods!("clEnqueueMemcpyINTEL");

    /// # Safety
    ///
    /// `destination` and `source` must be valid for `size` bytes, and must not overlap.
    #[inline]
    unsafe fn copy_blocking(
        &self,
        destination: *mut c_void,
        source: *const c_void,
        size: usize,
        wait_list: &[&Event],
    ) -> Result<Event> {
        // SAFETY: the caller guarantees the ranges, and the call blocks.
        unsafe {
            self.extension.memcpy(
                &self.allocation.queue,
                true,
                destination,
                source,
                size,
                wait_list,
            )
        }
    }

    /// # Safety
    ///
    /// `self` must meet the requirements of [`Kernel::set_arg`] for parameter `index` of `kernel`.
    #[inline]
    unsafe fn set_as_arg(&self, kernel: &mut Kernel, index: u32) -> Result<()> {
        Call::new("clSetKernelArgMemPointerINTEL", kernel.owner())
            .get_handle(&self.allocation.context)?;
        // SAFETY: the caller guarantees the parameter, and that the allocation outlives its use.
        unsafe { self.extension.set_kernel_arg_mem_pointer(kernel, index, self.allocation.start) }
    }
}

implement_object_argument!(Usm, Usm<T>, T, T);
