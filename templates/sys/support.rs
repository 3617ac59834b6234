#![cfg(
    has = "clGetPlatformInfo clGetDeviceInfo CL_PLATFORM_VERSION CL_PLATFORM_EXTENSIONS CL_DEVICE_EXTENSIONS"
)]
//! Queries what platforms and devices support, and loads extensions.

use core::ffi::{CStr, c_char, c_void};
use core::mem::transmute;
use core::ptr::null_mut;
use std::string::String;

use super::{
    CL_DEVICE_EXTENSIONS, CL_PLATFORM_EXTENSIONS, CL_PLATFORM_VERSION, cl_device_id, cl_platform_id,
};
use super::{Library, Table};

type InfoFn<Handle> = unsafe extern "system" fn(Handle, u32, usize, *mut c_void, *mut usize) -> i32;

/// Returns the result of a string query, or an empty string if the query fails.
///
/// # Safety
///
/// `handle` must be valid for `get_info`, and the result type of `param_name` must be `char[]`.
unsafe fn query_string<Handle: Copy>(
    get_info: Option<InfoFn<Handle>>,
    handle: Handle,
    param_name: u32,
) -> String {
    let Some(get_info) = get_info else { return String::new() };
    let (mut size, mut bytes) = (0, std::vec::Vec::new());
    // SAFETY: `handle` is valid, and `param_value` is null.
    if unsafe { get_info(handle, param_name, 0, null_mut(), &mut size) } != 0
        || bytes.try_reserve_exact(size).is_err()
    {
        return String::new();
    }
    bytes.resize(size, 0u8);
    let buffer = bytes.as_mut_ptr().cast();
    // SAFETY: `handle` is valid, and `buffer` is valid for writes of `size` bytes.
    if size > 0 && unsafe { get_info(handle, param_name, size, buffer, null_mut()) } != 0 {
        return String::new();
    }
    if let Ok(string) = CStr::from_bytes_until_nul(&bytes) {
        bytes.truncate(string.count_bytes());
    }
    String::from_utf8_lossy_owned(bytes)
}

/// Parses the first two numbers of `text`, such as `OpenCL 3.0 PoCL`. They saturate.
#[doc(hidden)]
pub fn parse_version(text: &str) -> Option<(u32, u32)> {
    // Slice patterns compile faster than `split` and `parse`.
    fn take_number(bytes: &mut &[u8]) -> Option<u32> {
        let mut number = None;
        while let [byte, rest @ ..] = *bytes {
            match *byte {
                b'0'..=b'9' => {
                    number = Some(
                        number
                            .unwrap_or(0u32)
                            .saturating_mul(10)
                            .saturating_add((*byte - b'0') as u32),
                    )
                }
                _ if number.is_some() => break,
                _ => {}
            }
            *bytes = rest;
        }
        number
    }
    let bytes = &mut text.as_bytes();
    take_number(bytes).zip(take_number(bytes))
}

impl Library {
    /// Returns the OpenCL version of `platform`, or 1.0 if it reports none.
    ///
    /// # Safety
    ///
    /// `platform` must come from this library.
    pub unsafe fn platform_version(&self, platform: cl_platform_id) -> (u32, u32) {
        // SAFETY: the caller guarantees that `platform` is valid, and the result type is `char[]`.
        let version =
            unsafe { query_string(self.core().clGetPlatformInfo, platform, CL_PLATFORM_VERSION) };
        parse_version(&version).unwrap_or((1, 0))
    }

    /// Returns the space-separated extension names that `platform` reports.
    ///
    /// # Safety
    ///
    /// `platform` must come from this library.
    pub unsafe fn platform_extensions(&self, platform: cl_platform_id) -> String {
        // SAFETY: the caller guarantees that `platform` is valid, and the result type is `char[]`.
        unsafe { query_string(self.core().clGetPlatformInfo, platform, CL_PLATFORM_EXTENSIONS) }
    }

    /// Returns the space-separated extension names that `device` reports.
    ///
    /// # Safety
    ///
    /// `device` must be a live device of this library.
    pub unsafe fn device_extensions(&self, device: cl_device_id) -> String {
        // SAFETY: the caller guarantees that `device` is valid, and the result type is `char[]`.
        unsafe { query_string(self.core().clGetDeviceInfo, device, CL_DEVICE_EXTENSIONS) }
    }

    /// Whether `platform` reports `extension`. Most extensions are reported by devices only.
    ///
    /// # Safety
    ///
    /// `platform` must come from this library.
    #[inline]
    pub unsafe fn platform_supports(&self, platform: cl_platform_id, extension: &str) -> bool {
        // SAFETY: the caller guarantees that `platform` is valid.
        unsafe { self.platform_extensions(platform) }
            .split_ascii_whitespace()
            .any(|name| name == extension)
    }

    /// Whether `device` reports `extension`.
    ///
    /// # Safety
    ///
    /// `device` must be a live device of this library.
    #[inline]
    pub unsafe fn device_supports(&self, device: cl_device_id, extension: &str) -> bool {
        // SAFETY: the caller guarantees that `device` is valid.
        unsafe { self.device_extensions(device) }
            .split_ascii_whitespace()
            .any(|name| name == extension)
    }

    /// Loads the function table of an extension for `platform`.
    ///
    /// Loaders also return addresses for unsupported extensions, so check support before a call.
    ///
    /// # Safety
    ///
    /// `platform` must come from this library.
    pub unsafe fn extension<T: Table>(&self, platform: cl_platform_id) -> T {
        // SAFETY: the caller guarantees that `platform` is valid, and each address is what the
        // platform or the library returns for that name.
        unsafe {
            let version = self.platform_version(platform);
            T::load_with(&mut |name| {
                self.find_function(platform, version, name, T::IS_LOADER_EXTENSION)
            })
        }
    }

    /// The address of one extension function of a platform, or null.
    ///
    /// # Safety
    ///
    /// `platform` must come from this library.
    pub unsafe fn find_extension_function(
        &self,
        platform: cl_platform_id,
        name: &CStr,
    ) -> *mut c_void {
        // SAFETY: the caller guarantees that `platform` is valid.
        unsafe { self.find_function(platform, self.platform_version(platform), name, false) }
    }

    /// # Safety
    ///
    /// `platform` must come from this library, and implement `version`.
    unsafe fn find_function(
        &self,
        platform: cl_platform_id,
        version: (u32, u32),
        name: &CStr,
        is_loader_function: bool,
    ) -> *mut c_void {
        let (mut address, has_platform_lookup) = (null_mut(), version >= (1, 2));
        // ocl-icd serves its own functions only through the global lookup. Other extensions
        // avoid it where they can, because it may return another platform's function.
        if is_loader_function || !has_platform_lookup {
            address = self.find_global_function(name);
        }
        if address.is_null() && has_platform_lookup {
            // SAFETY: `platform` is valid, and implements OpenCL 1.2.
            address = unsafe { self.find_platform_function(platform, name) };
        }
        // Some libraries provide the OpenGL sharing functions only as exported symbols.
        if address.is_null() { self.symbol(name) } else { address }
    }

    /// Calls `clGetExtensionFunctionAddress`, by symbol because a selection may exclude it.
    fn find_global_function(&self, name: &CStr) -> *mut c_void {
        type Find = unsafe extern "system" fn(*const c_char) -> *mut c_void;
        // SAFETY: `Find` is the function's signature, and `name` is NUL-terminated.
        unsafe {
            let find: Option<Find> = transmute(self.symbol(c"clGetExtensionFunctionAddress"));
            find.map_or(null_mut(), |find| find(name.as_ptr()))
        }
    }

    /// Calls `clGetExtensionFunctionAddressForPlatform`, by symbol for the same reason.
    ///
    /// # Safety
    ///
    /// `platform` must come from this library, and implement OpenCL 1.2 or later.
    unsafe fn find_platform_function(&self, platform: cl_platform_id, name: &CStr) -> *mut c_void {
        type Find = unsafe extern "system" fn(cl_platform_id, *const c_char) -> *mut c_void;
        let address = self.symbol(c"clGetExtensionFunctionAddressForPlatform");
        // SAFETY: `Find` is the function's signature, and the caller guarantees `platform`.
        unsafe {
            let find: Option<Find> = transmute(address);
            find.map_or(null_mut(), |find| find(platform, name.as_ptr()))
        }
    }
}
