//! Decodes the results of queries.
//!
//! A driver may write fewer bytes than a type has, or none. So every result is read into zeroed
//! storage, and the length of an array is rounded down.

use std::ffi::{CStr, c_char, c_void};
use std::ptr::null_mut;

use super::{Call, Object, allocate_zeroed, retain_raw};
use crate::Result;

/// Calls a `clGet*Info` function with `param_value_size`, `param_value` and `param_value_size_ret`.
pub trait QueryFn: Fn(usize, *mut c_void, *mut usize) -> i32 {}

impl<F: Fn(usize, *mut c_void, *mut usize) -> i32> QueryFn for F {}

/// A query that has not run yet. Each method runs it, and decodes the result as one type.
pub struct Query<F> {
    call: Call,
    function: F,
}

impl<F: QueryFn> Query<F> {
    /// A query that calls `function`.
    ///
    /// # Safety
    ///
    /// `function` must treat both pointers as write-only, and write at most `param_value_size`
    /// bytes to `param_value`.
    #[inline(always)]
    pub unsafe fn new(call: Call, function: F) -> Self {
        Self { call, function }
    }

    /// The result as bytes.
    #[inline]
    pub fn bytes(self) -> Result<Vec<u8>> {
        // SAFETY: every bit pattern is a valid `u8`.
        unsafe { self.array() }
    }

    /// The result as a string, up to its first NUL. Invalid UTF-8 is replaced.
    #[inline]
    pub fn string(self) -> Result<String> {
        self.bytes().map(decode_string)
    }

    /// The result as a log. A NUL between its parts becomes a line break.
    #[inline]
    pub fn log(self) -> Result<String> {
        let mut bytes = self.bytes()?;
        while bytes.pop_if(|byte| *byte == 0).is_some() {}
        for byte in &mut bytes {
            *byte = if *byte == 0 { b'\n' } else { *byte };
        }
        Ok(decode_string(bytes))
    }

    /// The result as a `cl_bool`.
    #[inline(always)]
    pub fn boolean(self) -> Result<bool> {
        // SAFETY: every bit pattern is a valid `u32`.
        Ok(unsafe { self.value::<u32>() }? != 0)
    }

    /// The result as one value.
    ///
    /// # Safety
    ///
    /// Every bit pattern must be a valid `T`.
    #[inline(always)]
    pub unsafe fn value<T: Copy>(self) -> Result<T> {
        // SAFETY: the caller guarantees that every bit pattern, and so zero, is valid.
        unsafe {
            let mut value = [std::mem::zeroed()];
            self.exchange(&mut value)?;
            Ok(value[0])
        }
    }

    /// Passes `items` as `param_value`.
    ///
    /// # Safety
    ///
    /// Every bit pattern must be a valid `T`. If the query reads `param_value`, `items` must hold
    /// what it expects.
    #[inline(always)]
    pub unsafe fn exchange<T: Copy>(self, items: &mut [T]) -> Result<()> {
        let (Self { call, function }, size, items) = (self, size_of_val(items), items.as_mut_ptr());
        call.check_status(call.invoke(move || function(size, items.cast(), null_mut())))
    }

    /// The result as an array.
    ///
    /// # Safety
    ///
    /// Every bit pattern must be a valid `T`.
    #[inline]
    pub unsafe fn array<T: Copy>(self) -> Result<Vec<T>> {
        let _lock = self.call.serialize();
        // SAFETY: the caller guarantees `T`, and the caller of `new` guarantees the function.
        unsafe { fetch_array(&self.function) }.map_err(|status| self.call.make_status_error(status))
    }

    /// The result as an array of strings, which are copied.
    ///
    /// # Safety
    ///
    /// The result must be an array of pointers to NUL-terminated strings that the driver keeps.
    #[inline]
    pub unsafe fn strings(self) -> Result<Vec<String>> {
        // SAFETY: every bit pattern is a valid pointer.
        let strings = unsafe { self.array::<*const c_char>() }?;
        // SAFETY: the caller guarantees each string.
        Ok(strings.into_iter().map(|string| unsafe { super::copy_string(string) }).collect())
    }

    /// The result as an object, which is retained.
    ///
    /// # Safety
    ///
    /// The result must be null, or an object of type `O` that the queried object keeps alive.
    #[inline]
    pub unsafe fn object<O: Object>(self) -> Result<O> {
        let call = self.call;
        // SAFETY: every bit pattern is a valid pointer, and the caller guarantees the object.
        unsafe { retain_raw(call, self.value()?) }
    }

    /// The result as an object that may be absent.
    ///
    /// # Safety
    ///
    /// The result must meet the requirements of [`Self::object`].
    #[inline]
    pub unsafe fn optional_object<O: Object>(self) -> Result<Option<O>> {
        let call = self.call;
        // SAFETY: every bit pattern is a valid pointer.
        let raw: *mut O::Raw = unsafe { self.value() }?;
        // SAFETY: the caller guarantees the object.
        if raw.is_null() { Ok(None) } else { unsafe { retain_raw(call, raw) }.map(Some) }
    }

    /// The result as objects, which are retained.
    ///
    /// # Safety
    ///
    /// Each element of the result must meet the requirements of [`Self::object`].
    #[inline]
    pub unsafe fn objects<O: Object>(self) -> Result<Vec<O>> {
        let call = self.call;
        // SAFETY: every bit pattern is a valid pointer, and the caller guarantees the objects.
        unsafe { call.retain_all(self.array()?) }
    }
}

#[inline]
pub(super) fn decode_string(mut bytes: Vec<u8>) -> String {
    if bytes.last() != Some(&0) {
        bytes.push(0);
    }
    // SAFETY: the bytes end with NUL. This finds the first several times as fast as a safe search.
    bytes.truncate(unsafe { CStr::from_ptr(bytes.as_ptr().cast()) }.count_bytes());
    if bytes.is_ascii() {
        // SAFETY: ASCII is valid UTF-8.
        return unsafe { String::from_utf8_unchecked(bytes) };
    }
    String::from_utf8_lossy_owned(bytes)
}

/// Queries the size of an array, and then the array.
///
/// # Safety
///
/// Every bit pattern must be a valid `T`, and `function` must meet the requirements of [`Query::new`].
#[inline]
pub(super) unsafe fn fetch_array<T: Copy>(function: &impl QueryFn) -> Result<Vec<T>, i32> {
    const { assert!(size_of::<T>() > 0) };
    let check_status = |status| if status == 0 { Ok(()) } else { Err(status) };
    let mut size = 0;
    check_status(function(0, null_mut(), &mut size))?;
    // SAFETY: the caller guarantees that zero is a valid value.
    let mut items = unsafe { allocate_zeroed::<T>(size.div_ceil(size_of::<T>())) }?;
    if size > 0 {
        check_status(function(size, items.as_mut_ptr().cast(), null_mut()))?;
    }
    items.truncate(size / size_of::<T>());
    Ok(items)
}
