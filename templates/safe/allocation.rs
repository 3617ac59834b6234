//! The common implementation of SVM and USM allocations.
#![allow(dead_code, unused_macros, reason = "the selected features may have neither kind")]

use std::ffi::c_void;
use std::ops::Range;
use std::sync::atomic::{AtomicBool, Ordering};

use crate::runtime::{Call, Global, Object, lock_mutex};
use crate::{Context, Queue, Result};

/// The address ranges of the SVM allocations that are mapped as slices.
static MAPPED_RANGES: Global<Vec<Range<usize>>> = Global::new(Vec::new());
/// Whether [`MAPPED_RANGES`] has ever had an entry. It is set before the slice exists.
static HAS_MAPPED_RANGES: AtomicBool = AtomicBool::new(false);

/// Returns a copy of `data` if it is in a mapped SVM allocation. A driver resolves such an address
/// to the device's copy, which is stale, and the behavior is undefined if it is of another context.
#[inline]
pub(crate) fn copy_if_mapped<T: Copy>(data: &[T]) -> Option<Vec<T>> {
    let is_mapped = HAS_MAPPED_RANGES.load(Ordering::Relaxed)
        && lock_mutex(&MAPPED_RANGES).iter().any(|range| range.contains(&data.as_ptr().addr()));
    is_mapped.then(|| data.to_vec())
}

/// Memory that is freed when its owner, and every kernel that it is bound to, has dropped it.
#[derive(Debug)]
pub(crate) struct Allocation {
    pub(crate) start: *mut c_void,
    pub(crate) size: usize,
    pub(crate) queue: Queue,
    pub(crate) context: Context,
    pub(crate) free: unsafe fn(&Context, *mut c_void) -> Result<()>,
}

// SAFETY: the memory is not tied to a thread, and this type does not access it.
unsafe impl Send for Allocation {}
// SAFETY: as for `Send`.
unsafe impl Sync for Allocation {}

impl Allocation {
    /// The address and the size of `len` elements at `offset`, which must be in bounds.
    #[inline]
    pub(crate) fn locate<T>(
        &self,
        command: &'static str,
        offset: usize,
        len: usize,
    ) -> Result<(*mut c_void, usize)> {
        let call = Call::new(command, self.queue.owner());
        let (offset, size) =
            (offset.saturating_mul(size_of::<T>()), len.saturating_mul(size_of::<T>()));
        call.check_range::<T>(self.size, offset, size)?;
        Ok((self.start.wrapping_byte_add(offset), size))
    }

    /// Adds the allocation to [`MAPPED_RANGES`] if `is_mapped`, and otherwise removes it.
    #[inline]
    pub(crate) fn record_mapping(&self, is_mapped: bool) {
        let (start, mut ranges) = (self.start.addr(), lock_mutex(&MAPPED_RANGES));
        ranges.retain(|range| range.start != start);
        if is_mapped {
            ranges.push(start..start + self.size);
            HAS_MAPPED_RANGES.store(true, Ordering::Relaxed);
        }
    }

    /// The `alignment` argument for elements of type `T`. 0 means at least 64 bytes.
    #[inline]
    pub(crate) fn get_alignment<T>(call: Call) -> Result<u32> {
        if align_of::<T>() <= 64 { Ok(0) } else { call.convert_count(align_of::<T>()) }
    }
}

impl Drop for Allocation {
    /// If waiting for the queue fails, the memory is leaked.
    #[inline]
    fn drop(&mut self) {
        if self.queue.finish().is_ok() {
            // SAFETY: `free` matches the allocation. Its own queue is idle, and the caller of a
            // command on another queue guarantees that the allocation outlives the command.
            let _ = unsafe { (self.free)(&self.context, self.start) };
        }
    }
}

/// Defines the methods of a type with the field `allocation: Arc<Allocation>` and the method
/// `copy_blocking(destination, source, size, wait_list)`.
macro_rules! define_allocation_methods {
    ($command:literal) => {
        /// The number of elements.
        #[inline]
        pub fn len(&self) -> usize {
            self.allocation.size / size_of::<T>()
        }

        /// Whether it has no elements.
        #[inline]
        pub fn is_empty(&self) -> bool {
            self.len() == 0
        }

        /// The address, for pointers inside the data and for the commands that take one. The host
        /// may access it only where the kind of allocation allows that.
        #[inline]
        pub fn as_ptr(&self) -> *mut T {
            self.allocation.start.cast()
        }

        /// Copies the elements from `offset` on into `data`, and blocks until that has ended.
        #[doc(alias = $command)]
        #[inline]
        pub fn read(
            &self,
            offset: usize,
            data: &mut [T],
            wait_list: &[&crate::Event],
        ) -> crate::Result<()> {
            let (source, size) = self.allocation.locate::<T>($command, offset, data.len())?;
            let mut staging = crate::allocation::copy_if_mapped(data);
            let destination = staging.as_deref_mut().unwrap_or(data).as_mut_ptr();
            // SAFETY: both ranges are valid and disjoint, and `destination` is not in a mapped allocation.
            unsafe { self.copy_blocking(destination.cast(), source, size, wait_list) }?
                .confirm_transfer($command, wait_list)?;
            if let Some(staging) = staging {
                data.copy_from_slice(&staging);
            }
            Ok(())
        }

        /// Copies `data` to the elements from `offset` on, and blocks until that has ended.
        #[doc(alias = $command)]
        #[inline]
        pub fn write(
            &mut self,
            offset: usize,
            data: &[T],
            wait_list: &[&crate::Event],
        ) -> crate::Result<()> {
            let (destination, size) = self.allocation.locate::<T>($command, offset, data.len())?;
            let staging = crate::allocation::copy_if_mapped(data);
            let source = staging.as_deref().unwrap_or(data).as_ptr();
            // SAFETY: both ranges are valid and disjoint, and `source` is not in a mapped allocation.
            unsafe { self.copy_blocking(destination, source.cast(), size, wait_list) }?
                .confirm_transfer($command, wait_list)
        }

        #[inline]
        fn retain_as_arg(&self) -> crate::RetainedArg {
            self.allocation.clone()
        }
    };
}
pub(crate) use define_allocation_methods;
