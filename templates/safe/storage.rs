//! Host memory that a transfer can own.

use std::sync::Arc;

use crate::Pod;

/// Host memory that an `*_owned` transfer can read from: `Vec<T>`, `Box<[T]>`, `Arc<[T]>`, or
/// pinned memory.
///
/// # Safety
///
/// [`Self::get_elements`] must return initialized elements. They must stay at that address, and
/// nothing may write them, for as long as the value is only moved or is leaked.
pub unsafe trait HostStorage<T: Pod>: 'static {
    /// The elements.
    fn get_elements(&mut self) -> *mut [T];
}

/// Host memory that an `*_owned` transfer can also write to.
///
/// # Safety
///
/// The elements of [`HostStorage::get_elements`] must be writable. Nothing else may read or write
/// them for as long as the value is only moved or is leaked.
pub unsafe trait HostStorageMut<T: Pod>: HostStorage<T> {}

// SAFETY: the elements are on the heap, and the vector owns them.
unsafe impl<T: Pod> HostStorage<T> for Vec<T> {
    #[inline]
    fn get_elements(&mut self) -> *mut [T] {
        std::ptr::slice_from_raw_parts_mut(self.as_mut_ptr(), self.len())
    }
}

// SAFETY: the vector owns its elements.
unsafe impl<T: Pod> HostStorageMut<T> for Vec<T> {}

// SAFETY: the elements are on the heap, and the box owns them.
unsafe impl<T: Pod> HostStorage<T> for Box<[T]> {
    #[inline]
    fn get_elements(&mut self) -> *mut [T] {
        &raw mut **self
    }
}

// SAFETY: the box owns its elements.
unsafe impl<T: Pod> HostStorageMut<T> for Box<[T]> {}

// SAFETY: the elements are on the heap. They cannot be written while this reference exists.
unsafe impl<T: Pod> HostStorage<T> for Arc<[T]> {
    #[inline]
    fn get_elements(&mut self) -> *mut [T] {
        Arc::as_ptr(self).cast_mut()
    }
}
