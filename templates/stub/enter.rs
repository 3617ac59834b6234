//! The layer between C and the [`Driver`]: validation, recording, faults and panic handling.

use std::any::Any;
use std::cell::Cell;
use std::panic::{AssertUnwindSafe, catch_unwind};

use crate::args::Args;
use crate::codes::*;
use crate::command::{Command, Returns};
use crate::driver::Driver;
use crate::invocation::{Invocation, make_return_value};
use crate::object::Object;
use crate::script::Fault;

thread_local!(static IN_CALL: Cell<bool> = const { Cell::new(false) });

/// Whether this thread is inside the driver, so that a counting allocator can exclude that time.
pub fn is_in_call() -> bool {
    IN_CALL.get()
}

/// Runs a call to the entry point for platforms with an even (`parity` 0) or odd (1) index.
///
/// # Safety
///
/// `values` must meet the requirements of [`Args::new`]. `R` must be the return type of `command`.
pub unsafe fn handle_call<R>(
    command: &'static Command,
    parity: usize,
    values: &[&dyn Any],
    method: &dyn Fn(&dyn Driver) -> R,
) -> R {
    // SAFETY: the caller guarantees `values`.
    let args = unsafe { Args::new(command, values) };
    let try_run = |body: &dyn Fn(&Invocation) -> R| {
        catch_unwind(AssertUnwindSafe(|| body(&Invocation::new(args)))).ok()
    };
    // SAFETY: the caller guarantees `R`.
    let finish_with = |call: &Invocation, code| unsafe { call.finish_call(Err(code)) };
    let run_method = |call: &Invocation| {
        let driver = call.stub.driver.downcast_ref::<Box<dyn Driver>>();
        method(&**driver.expect("`Stub::new` stores this type"))
    };
    let run_with_faults = |call: &Invocation| {
        let fault = call.stub.lock_script().register_call(command.name, || call.to_record());
        match fault.or(validate_handles(call, parity)) {
            None => run_method(call),
            Some(Fault::Error(code)) => finish_with(call, code),
            Some(Fault::Nothing) => finish_with(call, CL_SUCCESS),
            Some(Fault::ErrorAfter(code)) => {
                let (result, status) = (run_method(call), finish_with(call, code));
                if command.returns == Returns::Status { status } else { result }
            }
        }
    };
    let was_in_call = IN_CALL.replace(true);
    let result = try_run(&run_with_faults)
        .or_else(|| try_run(&|call| finish_with(call, CL_OUT_OF_RESOURCES)));
    IN_CALL.set(was_in_call);
    // SAFETY: the caller guarantees `R`.
    result.unwrap_or_else(|| unsafe { make_return_value(command, Err(CL_OUT_OF_RESOURCES)) })
}

/// Rejects a null first handle, a handle of another type or platform, and an extension function
/// that was looked up on another platform.
fn validate_handles(call: &Invocation, parity: usize) -> Option<Fault> {
    let handles = call.list_handles();
    for (index, &(kind, handle)) in handles.iter().enumerate() {
        // SAFETY: a handle argument is null or live.
        let is_valid = match unsafe { Object::from_address(handle) } {
            Some(object) => {
                let is_same_instance = std::ptr::eq(object.counter, call.stub.counter);
                is_same_instance && object.platform == call.platform && object.kind == kind
            }
            None => handle == 0 && (index > 0 || kind == "cl_platform_id"),
        };
        if !is_valid {
            return Some(Fault::Error(get_invalid_handle_error(kind)));
        }
    }
    let is_misrouted = !call.command.exported && !handles.is_empty() && call.platform % 2 != parity;
    is_misrouted.then_some(Fault::Error(CL_INVALID_PLATFORM))
}
