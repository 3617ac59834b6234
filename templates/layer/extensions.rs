//! Intercepts extension functions, which bypass the dispatch table: a lookup returns an entry point
//! that forwards to the address that the driver returned.

use std::ffi::{CStr, c_char, c_void};
use std::ptr::null_mut;
use std::sync::atomic::{AtomicPtr, Ordering};

use crate::revisions::find_violated_rule;
use crate::tables::{EXTENSION_FUNCTIONS, SLOTS};
use crate::targets::*;
use crate::trace::print_note;

const LOOKUP: &str = "clGetExtensionFunctionAddress";
const PLATFORM_LOOKUP: &str = "clGetExtensionFunctionAddressForPlatform";

type Address = *mut c_void;

/// Returns the entry point that replaces the generated one, if `command` is a lookup.
pub fn find_lookup_entry_point(command: &str) -> Option<EntryPoint> {
    match command {
        LOOKUP => Some(EntryPoint(look_up_function as _)),
        PLATFORM_LOOKUP => Some(EntryPoint(look_up_platform_function as _)),
        _ => None,
    }
}

/// Returns the generated entry point of `command` or, if it is not selected, its target.
///
/// # Safety
///
/// `F` must be the type of the command's function.
unsafe fn find_inner_function<F>(command: &str) -> Option<F> {
    // SAFETY: the caller guarantees `F`.
    unsafe {
        match SLOTS[find_slot(command)?].1 {
            Some(entry_point) => Some(std::mem::transmute_copy(&entry_point.0)),
            None => find_slot_target(command),
        }
    }
}

unsafe extern "system" fn look_up_function(name: *const c_char) -> Address {
    type Lookup = unsafe extern "system" fn(*const c_char) -> Address;
    // SAFETY: `Lookup` is the command's type, and the caller guarantees `name`.
    unsafe {
        let address = find_inner_function::<Lookup>(LOOKUP).map_or_default(|lookup| lookup(name));
        intercept_function(null_mut(), name, address)
    }
}

unsafe extern "system" fn look_up_platform_function(
    platform: Address,
    name: *const c_char,
) -> Address {
    type Lookup = unsafe extern "system" fn(Address, *const c_char) -> Address;
    // SAFETY: `Lookup` is the command's type, and the caller guarantees `platform` and `name`.
    unsafe {
        let lookup = find_inner_function::<Lookup>(PLATFORM_LOOKUP);
        intercept_function(platform, name, lookup.map_or_default(|lookup| lookup(platform, name)))
    }
}

/// Returns an entry point that forwards to `target`, or `target` if it cannot be intercepted.
///
/// # Safety
///
/// `platform` must be null or valid, and `name` must be null or NUL-terminated.
unsafe fn intercept_function(platform: Address, name: *const c_char, target: Address) -> Address {
    if target.is_null() || name.is_null() {
        return target;
    }
    // SAFETY: the caller guarantees `name`.
    let name = unsafe { CStr::from_ptr(name) }.to_bytes();
    let mut functions = EXTENSION_FUNCTIONS.iter().zip(&EXTENSION_TARGETS);
    let Some((ExtensionFunction(name, entry_points, rules), targets)) =
        functions.find(|(function, _)| function.0.as_bytes() == name)
    else {
        return target;
    };
    // SAFETY: the caller guarantees `platform`.
    if let Some(rule) = unsafe { find_violated_rule(platform, rules) } {
        print_note(format_args!(
            "{name} is not intercepted: the driver's revision of {} may have another signature",
            rule.extension
        ));
        return target;
    }
    let claim_instance = |instance: &AtomicPtr<c_void>| {
        let result =
            instance.compare_exchange(null_mut(), target, Ordering::AcqRel, Ordering::Acquire);
        result.is_ok() || result == Err(target)
    };
    let Some(instance) = targets.iter().position(claim_instance) else {
        print_note(format_args!(
            "{name} is not intercepted: it has over {INSTANCE_COUNT} addresses"
        ));
        return target;
    };
    entry_points[instance].0
}
