#![cfg(
    has = "clSVMAlloc clSVMFree clEnqueueSVMMemcpy clEnqueueSVMMemFill clEnqueueSVMMap clEnqueueSVMUnmap clSetKernelArgSVMPointer CL_QUEUE_CONTEXT CL_QUEUE_PROPERTIES"
)]
//! Allocations of shared virtual memory.

use std::ffi::c_void;
use std::marker::PhantomData;
use std::ops::{Deref, DerefMut};
use std::sync::Arc;

use crate::allocation::{Allocation, define_allocation_methods};
use crate::argument::implement_object_argument;
use crate::runtime::constants::CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE;
use crate::runtime::{Call, Completion, Object};
use crate::{Context, Event, Kernel, MapFlags, Pod, Queue, Result, SvmMemFlags, sys};

/// An allocation that has one address on the host and on the devices of a context.
///
/// It is read, written and mapped through the queue that created it. Dropping it waits for that
/// queue, and then frees it.
#[doc(alias = "clSVMFree")]
#[derive(Debug)]
pub struct Svm<T> {
    allocation: Arc<Allocation>,
    /// It remains `true` if a [`MappedSvm`] is leaked, or if its unmap fails.
    is_mapped: bool,
    element: PhantomData<T>,
}

impl<E: Completion> Queue<E> {
    /// Creates an allocation in the queue's context from a copy of `data`.
    #[doc(alias = "clSVMAlloc")]
    #[inline]
    pub fn create_svm<T: Pod>(&self, flags: SvmMemFlags, data: &[T]) -> Result<Svm<T>> {
        let mut svm = self.allocate_svm(flags, data.len())?;
        svm.write(0, data, &[])?;
        Ok(svm)
    }

    /// Creates an allocation of `len` zero-initialized elements in the queue's context.
    #[doc(alias = "clSVMAlloc")]
    #[inline]
    pub fn create_svm_zeroed<T: Pod>(&self, flags: SvmMemFlags, len: usize) -> Result<Svm<T>> {
        let svm = self.allocate_svm(flags, len)?;
        let Allocation { start, size, ref queue, .. } = *svm.allocation;
        // SAFETY: the range is the allocation, whose drop waits for the queue.
        unsafe { queue.svm_mem_fill(start, 0u8, size, &[]) }?.wait()?;
        Ok(svm)
    }

    /// The caller initializes the elements.
    #[inline]
    fn allocate_svm<T: Pod>(&self, flags: SvmMemFlags, len: usize) -> Result<Svm<T>> {
        let (call, context) = (Call::new("clSVMAlloc", self.owner()), self.context()?);
        let size = call.to_byte_count::<T>(len)?;
        let start = context.svm_alloc(flags, size, Allocation::get_alignment::<T>(call)?)?;
        let (queue, free) = (self.with_events().clone(), Context::svm_free);
        let allocation = Arc::new(Allocation { start, size, queue, context, free });
        call.ensure(
            start.cast::<T>().is_aligned(),
            "the allocation is not aligned for its elements",
        )?;
        Ok(Svm { allocation, is_mapped: false, element: PhantomData })
    }
}

impl<T: Pod> Svm<T> {
    define_allocation_methods!("clEnqueueSVMMemcpy");

    /// The size in bytes.
    #[inline]
    pub fn byte_len(&self) -> usize {
        self.allocation.size
    }

    /// The address, for a command that `call` enqueues on `queue` or that has no queue. Only the
    /// allocation's own in-order queue completes the command before a later map, read or drop.
    #[doc(hidden)]
    #[inline]
    pub fn get_command_argument(
        &self,
        call: Call,
        queue: Option<sys::cl_command_queue>,
    ) -> Result<*mut c_void> {
        let own_queue = &self.allocation.queue;
        self.check_unmapped(call.command())?;
        call.get_handle(own_queue)?;
        if let Some(queue) = queue {
            call.ensure(queue == own_queue.as_raw(), "the allocation belongs to another queue")?;
            let is_in_order =
                own_queue.properties()?.raw() & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE == 0;
            call.ensure(is_in_order, "the allocation's queue is out-of-order")?;
        }
        Ok(self.allocation.start)
    }

    /// Maps all elements as a slice, and blocks until the host can access them.
    #[doc(alias = "clEnqueueSVMMap")]
    #[inline]
    pub fn map(&mut self, wait_list: &[&Event]) -> Result<MappedSvm<'_, T>> {
        self.unmap()?;
        let Allocation { start, size, ref queue, .. } = *self.allocation;
        // SAFETY: the range is the allocation, and the guard borrows it until it is unmapped.
        let event = unsafe {
            queue.svm_map(true, MapFlags::READ | MapFlags::WRITE, start, size, wait_list)
        }?;
        self.is_mapped = true;
        self.allocation.record_mapping(true);
        let mapped = MappedSvm(self);
        event.confirm_transfer("clEnqueueSVMMap", wait_list)?;
        Ok(mapped)
    }

    #[inline]
    fn check_unmapped(&self, command: &'static str) -> Result<Call> {
        let call = Call::new(command, self.allocation.queue.owner());
        call.ensure(!self.is_mapped, "the allocation is still mapped").map(|()| call)
    }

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
        self.check_unmapped("clEnqueueSVMMemcpy")?;
        // SAFETY: the caller guarantees the ranges, and the call blocks.
        unsafe { self.allocation.queue.svm_memcpy(true, destination, source, size, wait_list) }
    }

    /// # Safety
    ///
    /// `self` must meet the requirements of [`Kernel::set_arg`] for parameter `index` of `kernel`.
    #[inline]
    unsafe fn set_as_arg(&self, kernel: &mut Kernel, index: u32) -> Result<()> {
        self.check_unmapped("clSetKernelArgSVMPointer")?.get_handle(kernel)?;
        // SAFETY: the caller guarantees the parameter, and that the allocation outlives its use.
        unsafe { kernel.set_arg_svm_pointer(index, self.allocation.start) }
    }
}

impl<T> Svm<T> {
    #[inline]
    fn unmap(&mut self) -> Result<()> {
        if self.is_mapped {
            // SAFETY: the allocation is mapped, and no slice of it exists.
            let event = unsafe { self.allocation.queue.svm_unmap(self.allocation.start, &[]) }?;
            self.is_mapped = false;
            self.allocation.record_mapping(false);
            event.wait()?;
        }
        Ok(())
    }
}

impl<T> Drop for Svm<T> {
    /// Drivers do not free an allocation that a leaked [`MappedSvm`] has left mapped.
    #[inline]
    fn drop(&mut self) {
        let _ = self.unmap();
    }
}

implement_object_argument!(Svm, Svm<T>, T, T);

/// The elements of an [`Svm`], as a slice. Dropping it unmaps them.
#[derive(Debug)]
pub struct MappedSvm<'a, T: Pod>(&'a mut Svm<T>);

impl<T: Pod> MappedSvm<'_, T> {
    /// Unmaps the elements. Unlike a drop, it returns the error if that fails.
    #[doc(alias = "clEnqueueSVMUnmap")]
    #[inline]
    pub fn unmap(self) -> Result<()> {
        self.0.unmap()
    }
}

impl<T: Pod> Deref for MappedSvm<'_, T> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        // SAFETY: the elements are mapped, aligned and initialized. The caller of a launch
        // guarantees that no kernel uses a mapped allocation.
        unsafe { std::slice::from_raw_parts(self.0.as_ptr(), self.0.len()) }
    }
}

impl<T: Pod> DerefMut for MappedSvm<'_, T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut [T] {
        // SAFETY: as in `deref`, and the allocation is borrowed exclusively.
        unsafe { std::slice::from_raw_parts_mut(self.0.as_ptr(), self.0.len()) }
    }
}

impl<T: Pod> Drop for MappedSvm<'_, T> {
    #[inline]
    fn drop(&mut self) {
        let _ = self.0.unmap();
    }
}
