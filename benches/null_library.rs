//! An OpenCL library whose functions do the minimum of work.
//!
//! A caller may pass more arguments than a function declares; the 64-bit Linux ABIs allow that.

#![allow(non_snake_case, clippy::missing_safety_doc)]

use std::ffi::{CStr, c_char, c_void};

type Handle = *mut c_void;

const OBJECT: Handle = std::ptr::without_provenance_mut(0x1000);

/// Writes through a pointer that may be null.
unsafe fn write_output<T>(output: *mut T, value: T) {
    // SAFETY: OpenCL's callers pass null or a pointer that is valid for writes.
    if let Some(output) = unsafe { output.as_mut() } {
        *output = value;
    }
}

unsafe fn write_query_result<T>(value: T, param_value: Handle, size: *mut usize) -> i32 {
    // SAFETY: the benchmarks query the size first, or pass a buffer of the result type.
    unsafe {
        write_output(size, size_of::<T>());
        write_output(param_value.cast(), value);
    }
    0
}

macro_rules! define_no_ops {
    ($($name:ident)*) => {$(
        #[unsafe(no_mangle)]
        pub extern "system" fn $name() -> i32 {
            0
        }
    )*};
}

define_no_ops!(clSetKernelArg clReleaseEvent clRetainDevice clReleaseDevice clReleaseContext clReleaseCommandQueue);
define_no_ops!(clRetainCommandQueue clRetainProgram clGetCommandQueueInfo clGetProgramBuildInfo);
define_no_ops!(clReleaseProgram clReleaseKernel clTerminateContextKHR);

/// Defines functions whose `errcode_ret` follows one ignored parameter for each `_`.
macro_rules! define_constructors {
    ($($name:ident($($before:tt)*))*) => {$(
        #[unsafe(no_mangle)]
        pub unsafe extern "system" fn $name($($before: usize,)* status: *mut i32) -> Handle {
            // SAFETY: the caller passes null or a pointer that is valid for writes.
            unsafe { write_output(status, 0) };
            OBJECT
        }
    )*};
}

define_constructors!(clCreateContext(_ _ _ _ _) clCreateCommandQueue(_ _ _) clCreateProgramWithSource(_ _ _ _) clCreateKernel(_ _));

#[unsafe(no_mangle)]
pub unsafe extern "system" fn clGetPlatformIDs(
    _: u32,
    platforms: *mut Handle,
    len: *mut u32,
) -> i32 {
    // SAFETY: the caller passes null or pointers that are valid for writes.
    unsafe {
        write_output(platforms, OBJECT);
        write_output(len, 1);
    }
    0
}

#[unsafe(no_mangle)]
pub unsafe extern "system" fn clGetDeviceIDs(
    _: Handle,
    _: u64,
    num_entries: u32,
    devices: *mut Handle,
    len: *mut u32,
) -> i32 {
    // SAFETY: the pointers are forwarded unchanged.
    unsafe { clGetPlatformIDs(num_entries, devices, len) }
}

#[unsafe(no_mangle)]
pub unsafe extern "system" fn clGetPlatformInfo(
    _: Handle,
    _: u32,
    _: usize,
    value: Handle,
    size: *mut usize,
) -> i32 {
    // SAFETY: the only platform queries are for the version and the extensions, both strings.
    unsafe { write_query_result(*b"OpenCL 1.2 cl_khr_terminate_context\0", value, size) }
}

#[unsafe(no_mangle)]
pub unsafe extern "system" fn clGetDeviceInfo(
    _: Handle,
    key: u32,
    _: usize,
    value: Handle,
    size: *mut usize,
) -> i32 {
    const MAX_COMPUTE_UNITS: u32 = 0x1002;
    const MAX_WORK_ITEM_DIMENSIONS: u32 = 0x1003;
    // SAFETY: each value has the result type of its key.
    unsafe {
        match key {
            MAX_COMPUTE_UNITS | MAX_WORK_ITEM_DIMENSIONS => write_query_result(3u32, value, size),
            _ => write_query_result(*b"A device that does nothing\0", value, size),
        }
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "system" fn clGetContextInfo(
    _: Handle,
    _: u32,
    _: usize,
    value: Handle,
    size: *mut usize,
) -> i32 {
    // SAFETY: the only context query here is for its devices.
    unsafe { write_query_result(OBJECT, value, size) }
}

#[unsafe(no_mangle)]
pub unsafe extern "system" fn clGetKernelInfo(
    _: Handle,
    key: u32,
    _: usize,
    value: Handle,
    size: *mut usize,
) -> i32 {
    const NUM_ARGS: u32 = 0x1191;
    // SAFETY: the only other kernel query here is for its program.
    unsafe {
        match key {
            NUM_ARGS => write_query_result(1u32, value, size),
            _ => write_query_result(OBJECT, value, size),
        }
    }
}

/// Every kernel has one parameter, a `float`.
#[unsafe(no_mangle)]
pub unsafe extern "system" fn clGetKernelArgInfo(
    _: Handle,
    _: u32,
    key: u32,
    _: usize,
    value: Handle,
    size: *mut usize,
) -> i32 {
    const ADDRESS_QUALIFIER: u32 = 0x1196;
    const ADDRESS_PRIVATE: u32 = 0x119E;
    // SAFETY: the only other query here is for the name of the type.
    unsafe {
        match key {
            ADDRESS_QUALIFIER => write_query_result(ADDRESS_PRIVATE, value, size),
            _ => write_query_result(*b"float\0", value, size),
        }
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "system" fn clGetProgramInfo(
    program: Handle,
    key: u32,
    capacity: usize,
    value: Handle,
    size: *mut usize,
) -> i32 {
    // SAFETY: the only program query here is for its devices, which are the context's.
    unsafe { clGetContextInfo(program, key, capacity, value, size) }
}

#[unsafe(no_mangle)]
pub unsafe extern "system" fn clEnqueueNDRangeKernel(
    _: Handle,
    _: Handle,
    _: u32,
    _: usize,
    _: usize,
    _: usize,
    _: u32,
    _: usize,
    event: *mut Handle,
) -> i32 {
    // SAFETY: the caller passes null or a pointer that is valid for writes.
    unsafe { write_output(event, OBJECT) };
    0
}

#[unsafe(no_mangle)]
pub unsafe extern "system" fn clGetExtensionFunctionAddressForPlatform(
    _: Handle,
    name: *const c_char,
) -> *const () {
    // SAFETY: the caller passes a NUL-terminated string.
    let is_known = unsafe { CStr::from_ptr(name) } == c"clTerminateContextKHR";
    if is_known { clTerminateContextKHR as *const () } else { std::ptr::null() }
}
