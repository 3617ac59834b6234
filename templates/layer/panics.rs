//! Keeps panics from unwinding into C.

use std::mem;
use std::panic::{AssertUnwindSafe, catch_unwind};

const CL_OUT_OF_RESOURCES: i32 = -5;

/// Returns the result of `method`. If it panics, fails the call with `CL_OUT_OF_RESOURCES`.
///
/// # Safety
///
/// `R` must be a C type or `()`. `status_output` must be null or valid for writes.
#[inline(always)]
pub unsafe fn contain_panic<R>(
    returns_status: bool,
    status_output: *mut i32,
    method: impl FnOnce() -> R,
) -> R {
    catch_unwind(AssertUnwindSafe(method)).unwrap_or_else(|payload| {
        // The payload's destructor could panic too.
        let _ = catch_unwind(AssertUnwindSafe(|| drop(payload))).map_err(mem::forget);
        // SAFETY: the caller guarantees `status_output`, and zero is a value of every C type.
        unsafe {
            if !status_output.is_null() {
                status_output.write(CL_OUT_OF_RESOURCES);
            }
            if returns_status && size_of::<R>() == size_of::<i32>() {
                mem::transmute_copy(&CL_OUT_OF_RESOURCES)
            } else {
                mem::zeroed()
            }
        }
    })
}
