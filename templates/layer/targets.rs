//! The functions that the entry points forward to.

#![allow(dead_code, unused_macros, unused_imports, reason = "a selection may have no extension")]

use std::ffi::c_void;
use std::mem::transmute_copy;
use std::ptr::null_mut;
use std::sync::atomic::{AtomicPtr, Ordering};

use crate::revisions::RevisionRule;
use crate::tables::{EXTENSION_COUNT, SLOT_COUNT, SLOTS};

/// The number of distinct addresses of one extension function that can be intercepted.
pub const INSTANCE_COUNT: usize = 8;

/// The address of one of this layer's functions.
#[derive(Clone, Copy)]
pub struct EntryPoint(pub *mut c_void);

// SAFETY: the pointer is the address of a function, which is never written.
unsafe impl Sync for EntryPoint {}

/// A command's C name, the instances of its entry point, and the revisions with its signature.
pub struct ExtensionFunction(
    pub &'static str,
    pub [EntryPoint; INSTANCE_COUNT],
    pub &'static [RevisionRule],
);

/// Lists the [`INSTANCE_COUNT`] instances of an entry point.
macro_rules! list_instances {
    ($name:ident) => { list_instances!($name: 0 1 2 3 4 5 6 7) };
    ($name:ident: $($instance:literal)*) => { [$(EntryPoint(entry::$name::<$instance> as _)),*] };
}
pub(crate) use list_instances;

/// A copy of the loader's dispatch table. The slots beyond its length are null.
pub static SLOT_TARGETS: [AtomicPtr<c_void>; SLOT_COUNT] =
    [const { AtomicPtr::new(null_mut()) }; _];

/// The target of each instance of each extension function, or null if the instance is unused.
pub static EXTENSION_TARGETS: [[AtomicPtr<c_void>; INSTANCE_COUNT]; EXTENSION_COUNT] =
    [const { [const { AtomicPtr::new(null_mut()) }; _] }; _];

/// # Safety
///
/// `F` must be the type of the slot's function, in an `Option` if the slot may be null.
#[inline(always)]
pub unsafe fn get_slot_target<F>(slot: usize) -> F {
    // SAFETY: the caller guarantees `F`.
    unsafe { transmute_copy(&SLOT_TARGETS[slot].load(Ordering::Acquire)) }
}

/// # Safety
///
/// `F` must be the type of the extension function at `index`, and `instance` must be in use.
#[inline(always)]
pub unsafe fn get_extension_target<F>(index: usize, instance: usize) -> F {
    // SAFETY: the caller guarantees `F`, and that the address is not null.
    unsafe { transmute_copy(&EXTENSION_TARGETS[index][instance].load(Ordering::Acquire)) }
}

/// Returns the index of `command` in the dispatch table.
pub fn find_slot(command: &str) -> Option<usize> {
    SLOTS.iter().position(|(name, _)| *name == command)
}

/// Returns the next function of `command`, if the loader's table has one.
///
/// # Safety
///
/// `F` must be the type of that function.
pub unsafe fn find_slot_target<F>(command: &str) -> Option<F> {
    // SAFETY: the caller guarantees `F`, and null is `None`.
    unsafe { get_slot_target(find_slot(command)?) }
}
