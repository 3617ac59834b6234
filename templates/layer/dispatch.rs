//! The table through which the loader calls the layer.

use std::ffi::c_void;
use std::ptr::null_mut;
use std::sync::atomic::{AtomicPtr, Ordering};

use crate::extensions::find_lookup_entry_point;
use crate::tables::{SLOT_COUNT, SLOTS};
use crate::targets::SLOT_TARGETS;

static TABLE: [AtomicPtr<c_void>; SLOT_COUNT] = [const { AtomicPtr::new(null_mut()) }; _];

/// Saves `targets`, and returns the layer's table. The loader skips the layer for a null slot.
pub fn create_table(targets: &[*mut c_void]) -> *const *mut c_void {
    for (slot, &(command, entry_point)) in SLOTS.iter().enumerate() {
        let target = targets.get(slot).copied().unwrap_or_default();
        let entry_point = find_lookup_entry_point(command).or(entry_point);
        let address = entry_point.filter(|_| !target.is_null()).map_or_default(|it| it.0);
        SLOT_TARGETS[slot].store(target, Ordering::Release);
        TABLE[slot].store(address, Ordering::Release);
    }
    TABLE.as_ptr().cast()
}
