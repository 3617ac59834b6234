//! The trait of all function tables.

use core::ffi::{CStr, c_void};

/// Returns the address of the function with the given name, or null.
pub type Lookup<'a> = &'a mut dyn FnMut(&CStr) -> *mut c_void;

/// A struct of function pointers that is loaded at run time.
pub trait Table: Copy + Default + Send + Sync + 'static {
    /// Whether the ICD loader implements the functions, so that they belong to no platform.
    const IS_LOADER_EXTENSION: bool = false;

    /// Loads the table. A function whose address is null is `None`.
    ///
    /// # Safety
    ///
    /// `lookup` must return null, or the address of the OpenCL function with the given name.
    unsafe fn load_with(lookup: Lookup<'_>) -> Self;

    /// Implements [`Self::load_with`]. A loop compiles faster than a call for each field.
    ///
    /// # Safety
    ///
    /// `Self` must be a `repr(C)` struct of one optional function pointer for each of `names`, in
    /// order. `lookup` must meet the requirements of [`Self::load_with`].
    #[doc(hidden)]
    unsafe fn load_fields(mut names: &[&CStr], lookup: Lookup<'_>) -> Self {
        let mut table = Self::default();
        let mut field = (&raw mut table).cast::<*mut c_void>();
        while let [name, other_names @ ..] = names {
            // SAFETY: the field exists, and null or the address of its function is a valid value.
            unsafe {
                field.write(lookup(name));
                (field, names) = (field.add(1), other_names);
            }
        }
        table
    }
}
