//! Converts slices and strings to C pointers and counts.

use std::ffi::{CString, c_char};
use std::mem::MaybeUninit;
use std::ptr::null_mut;

use super::{Call, Object};
use crate::{ErrorKind, Result};

/// The start of an input array, or null if it is empty, as drivers require.
#[inline(always)]
pub fn as_array_ptr<T>(items: &[T]) -> *mut T {
    if items.is_empty() { null_mut() } else { items.as_ptr().cast_mut() }
}

/// The start of an output array, or null if it is empty.
#[inline(always)]
pub fn as_mut_array_ptr<T>(items: &mut [T]) -> *mut T {
    if items.is_empty() { null_mut() } else { items.as_mut_ptr() }
}

/// The address of `value`, or null.
#[inline(always)]
pub fn as_optional_ptr<T>(value: Option<&T>) -> *mut T {
    value.map_or(null_mut(), |value| std::ptr::from_ref(value).cast_mut())
}

impl Call {
    /// Converts a length to another integer type.
    #[inline(always)]
    pub fn convert_count<N>(self, len: impl TryInto<N>) -> Result<N> {
        match len.try_into() {
            Ok(count) => Ok(count),
            Err(_) => Err(self.make_error(ErrorKind::InvalidArgument("a list is too long"))),
        }
    }

    /// The number of dimensions of an ND-range.
    #[inline(always)]
    pub fn count_dimensions<const N: usize, Count: TryFrom<usize>>(self) -> Result<Count> {
        const { assert!(N > 0, "an ND-range has at least one dimension") };
        self.convert_count(N)
    }

    /// Checks the lengths of two arrays that share a count.
    #[inline(always)]
    pub fn check_same_len(self, first_len: usize, second_len: usize) -> Result<()> {
        self.ensure(first_len == second_len, "two lists that share a count differ in length")
    }

    /// Checks `objects`, and returns their raw handles on the heap.
    #[inline]
    pub fn collect_handles<O: Object>(self, objects: &[&O]) -> Result<Vec<*mut O::Raw>> {
        let mut handles = Vec::with_capacity(objects.len());
        for object in objects {
            handles.push(self.get_handle(*object)?);
        }
        Ok(handles)
    }

    /// Converts `string` to a NUL-terminated string.
    #[inline]
    pub fn to_c_string(self, string: &str) -> Result<CString> {
        CString::new(string).map_err(|_| self.make_error(ErrorKind::InvalidArgument(INTERIOR_NUL)))
    }

    /// Converts each of `strings` to a NUL-terminated string.
    #[inline]
    pub fn to_c_strings(self, strings: &[&str]) -> Result<StringList> {
        let mut list = StringList::default();
        for string in strings {
            let string = self.to_c_string(string)?;
            list.pointers.push(string.as_ptr());
            list.owned.push(string);
        }
        Ok(list)
    }
}

pub(super) const INTERIOR_NUL: &str = "a string contains a NUL character";

/// An array of strings or binaries.
#[derive(Default)]
pub struct StringList {
    pointers: Vec<*const c_char>,
    lengths: Vec<usize>,
    owned: Vec<CString>,
}

impl StringList {
    /// Points to `items`, which are passed with their lengths and must outlive the list's use.
    #[inline]
    pub fn borrow<T: AsRef<[u8]> + ?Sized>(items: &[&T]) -> Self {
        let mut list = Self::default();
        for item in items {
            let bytes = item.as_ref();
            // A length of 0 makes the driver search for a NUL, so an empty item must have one.
            list.pointers.push(if bytes.is_empty() { c"".as_ptr() } else { bytes.as_ptr().cast() });
            list.lengths.push(bytes.len());
        }
        list
    }

    /// The array of pointers.
    #[inline]
    pub fn as_ptr(&self) -> *mut *const c_char {
        as_array_ptr(&self.pointers)
    }

    /// The array of lengths.
    #[inline]
    pub fn lengths(&self) -> *mut usize {
        as_array_ptr(&self.lengths)
    }
}

/// The largest number of handles that are passed without an allocation.
const INLINE_CAPACITY: usize = 8;

/// Stack storage for the raw handles of some objects.
pub struct HandleList<R>([MaybeUninit<*mut R>; INLINE_CAPACITY]);

impl<R> Default for HandleList<R> {
    #[inline(always)]
    fn default() -> Self {
        Self([MaybeUninit::uninit(); INLINE_CAPACITY])
    }
}

/// An array of raw handles.
pub enum Handles<'a, R> {
    /// A [`HandleList`], and the number of handles in it.
    Inline(&'a mut HandleList<R>, usize),
    /// More handles than a [`HandleList`] holds.
    Spilled(Vec<*mut R>),
}

impl<R> HandleList<R> {
    /// Checks `objects` and stores their handles.
    #[inline(always)]
    pub fn fill<O: Object<Raw = R>>(
        &mut self,
        call: Call,
        objects: &[&O],
    ) -> Result<Handles<'_, R>> {
        if objects.len() > INLINE_CAPACITY {
            return call.collect_handles(objects).map(Handles::Spilled);
        }
        for (slot, object) in self.0.iter_mut().zip(objects) {
            slot.write(call.get_handle(*object)?);
        }
        Ok(Handles::Inline(self, objects.len()))
    }
}

impl<R> Handles<'_, R> {
    /// The array, or null if it is empty.
    #[inline(always)]
    pub fn as_ptr(&self) -> *mut *mut R {
        match self {
            Self::Inline(_, 0) => null_mut(),
            Self::Inline(list, _) => list.0.as_ptr().cast_mut().cast(),
            Self::Spilled(handles) => as_array_ptr(handles),
        }
    }
}
