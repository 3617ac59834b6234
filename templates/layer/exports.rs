//! The four functions of `cl_loader_layers`, which the loader looks up by name.

use std::ffi::{c_int, c_void};
use std::ptr::null_mut;
use std::sync::atomic::{AtomicBool, Ordering};

use crate::layer::Layer as _;
use crate::panics::contain_panic;
use crate::tables::SLOT_COUNT;

const CL_SUCCESS: i32 = 0;
const CL_INVALID_VALUE: i32 = -30;
const CL_INVALID_OPERATION: i32 = -59;
const CL_INVALID_PROPERTY: i32 = -64;
const CL_LAYER_API_VERSION: u32 = 0x4240;
const CL_LAYER_NAME: u32 = 0x4241;
const CL_LAYER_API_VERSION_100: u32 = 100;

type DispatchTable = *const *mut c_void;

static IS_INITIALIZED: AtomicBool = AtomicBool::new(false);

unsafe extern "C" {
    safe fn atexit(function: extern "C" fn()) -> c_int;
}

#[unsafe(no_mangle)]
unsafe extern "system" fn clGetLayerInfo(
    param_name: u32,
    param_value_size: usize,
    param_value: *mut c_void,
    param_value_size_ret: *mut usize,
) -> i32 {
    let value: &[u8] = match param_name {
        CL_LAYER_API_VERSION => &CL_LAYER_API_VERSION_100.to_ne_bytes(),
        CL_LAYER_NAME => concat!(env!("CARGO_PKG_NAME"), "\0").as_bytes(),
        _ => return CL_INVALID_VALUE,
    };
    if !param_value.is_null() {
        if param_value_size < value.len() {
            return CL_INVALID_VALUE;
        }
        // SAFETY: the caller guarantees `param_value_size` writable bytes.
        unsafe { param_value.cast::<u8>().copy_from(value.as_ptr(), value.len()) };
    }
    if !param_value_size_ret.is_null() {
        // SAFETY: the caller guarantees that the pointer is valid for writes.
        unsafe { param_value_size_ret.write(value.len()) };
    }
    CL_SUCCESS
}

/// A loader that calls this function does not call `clDeinitLayer`.
#[unsafe(no_mangle)]
unsafe extern "system" fn clInitLayer(
    num_entries: u32,
    target_dispatch: DispatchTable,
    num_entries_ret: *mut u32,
    layer_dispatch_ret: *mut DispatchTable,
) -> i32 {
    // SAFETY: the arguments are the caller's.
    let status = unsafe {
        initialize_layer(num_entries, target_dispatch, num_entries_ret, layer_dispatch_ret)
    };
    if status == CL_SUCCESS {
        atexit(finish_layer);
    }
    status
}

#[unsafe(no_mangle)]
unsafe extern "system" fn clInitLayerWithProperties(
    num_entries: u32,
    target_dispatch: DispatchTable,
    num_entries_ret: *mut u32,
    layer_dispatch_ret: *mut DispatchTable,
    properties: *const u64,
) -> i32 {
    // SAFETY: `properties` is null or a terminated list, and the other arguments are the caller's.
    unsafe {
        if !properties.is_null() && properties.read_unaligned() != 0 {
            return CL_INVALID_PROPERTY;
        }
        initialize_layer(num_entries, target_dispatch, num_entries_ret, layer_dispatch_ret)
    }
}

#[unsafe(no_mangle)]
extern "system" fn clDeinitLayer() -> i32 {
    finish_layer();
    CL_SUCCESS
}

/// # Safety
///
/// The arguments must meet the requirements of `clInitLayer`.
unsafe fn initialize_layer(
    num_entries: u32,
    target_dispatch: DispatchTable,
    num_entries_ret: *mut u32,
    layer_dispatch_ret: *mut DispatchTable,
) -> i32 {
    if target_dispatch.is_null() || num_entries_ret.is_null() || layer_dispatch_ret.is_null() {
        return CL_INVALID_VALUE;
    }
    // A second initialization could make the layer its own target.
    if IS_INITIALIZED.swap(true, Ordering::AcqRel) {
        return CL_INVALID_OPERATION;
    }
    let slot_count = SLOT_COUNT.min(num_entries as usize);
    // SAFETY: the table has at least `slot_count` slots, and both outputs are valid for writes.
    unsafe {
        let targets = std::slice::from_raw_parts(target_dispatch, slot_count);
        layer_dispatch_ret.write(crate::dispatch::create_table(targets));
        num_entries_ret.write(slot_count as u32);
    }
    CL_SUCCESS
}

extern "C" fn finish_layer() {
    if IS_INITIALIZED.swap(false, Ordering::AcqRel) {
        // SAFETY: the result is `()`, and there is no status output.
        unsafe { contain_panic(false, null_mut(), || crate::user::LAYER.finish_layer()) };
        crate::trace::print_summary();
    }
}
