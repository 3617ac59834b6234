//! The functions in the dispatch slots of commands that are not selected.
//!
//! Loaders call a slot without a null check. Each fallback has its command's exact signature,
//! because on 32-bit Windows the callee pops the arguments.

/// Any data or function pointer.
pub type Ptr = *mut std::ffi::c_void;

/// Defines `find_fallback` from rows of `name(parameter types) result;`. The result is one of:
///
/// - `status`: returns `CL_INVALID_OPERATION`.
/// - `errcode`: returns null, and writes that code to `errcode_ret`, which the row omits.
/// - `null`: returns null.
/// - `void`: returns nothing.
macro_rules! define_fallbacks {
    ($($name:ident($($param:ty),*) $result:ident;)*) => {
        /// Returns the address of the fallback for the slot named `command`.
        pub fn find_fallback(command: &str) -> Option<usize> {
            match command {
                $(stringify!($name) => {
                    define_fallbacks!(@$result $name $($param),*);
                    Some($name as *const () as usize)
                })*
                _ => None,
            }
        }
    };
    (@status $name:ident $($param:ty),*) => {
        extern "system" fn $name($(_: $param),*) -> i32 {
            $crate::codes::CL_INVALID_OPERATION
        }
    };
    (@errcode $name:ident $($param:ty),*) => {
        unsafe extern "system" fn $name($(_: $param,)* errcode_ret: *mut i32) -> Ptr {
            if !errcode_ret.is_null() {
                // SAFETY: OpenCL requires a non-null `errcode_ret` to be valid for writes.
                unsafe { errcode_ret.write($crate::codes::CL_INVALID_OPERATION) }
            }
            std::ptr::null_mut()
        }
    };
    (@null $name:ident $($param:ty),*) => {
        extern "system" fn $name($(_: $param),*) -> Ptr {
            std::ptr::null_mut()
        }
    };
    (@void $name:ident $($param:ty),*) => {
        extern "system" fn $name($(_: $param),*) {}
    };
}
pub(crate) use define_fallbacks;
