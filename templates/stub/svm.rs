//! Shared virtual memory, and the extensions with equivalent commands.

use std::ffi::c_void;

use crate::invocation::Invocation;
use crate::memory::Allocation;
use crate::object::Callback;
use crate::schedule::Work;
use crate::support::{Result, lock_mutex};
use crate::value::Value;

pub fn allocate_memory(call: &Invocation) -> Result<usize> {
    if !call.has_param("size") {
        return Ok(0);
    }
    let allocation = Allocation::new(call.get_word("size"), call.get_word("alignment"))?;
    let address = allocation.address;
    lock_mutex(&call.stub.allocations).insert(address, allocation);
    Ok(address)
}

/// Frees the allocation that the last argument points to.
pub fn free_memory(call: &Invocation) {
    if let Some((pointer, _)) = call.command.params.last() {
        lock_mutex(&call.stub.allocations).remove(&call.get_word(pointer));
    }
}

/// Returns the work that frees `svm_pointers`, or passes them to the caller's callback.
pub fn make_free_work(call: &Invocation) -> Work {
    type Free = unsafe extern "system" fn(*mut c_void, u32, *mut *mut c_void, *mut c_void);
    let mut pointers: Vec<_> =
        call.get_value("svm_pointers").items().iter().map(Value::word).collect();
    let (stub, queue, callback) = (call.stub, call.get_word("command_queue"), call.get_callback());
    Box::new(move || match callback {
        // SAFETY: `Free` is the type of the command's callback, and the command holds the queue.
        Some(Callback { function, user_data }) => unsafe {
            let free = std::mem::transmute::<*const (), Free>(function as _);
            free(queue as _, pointers.len() as u32, pointers.as_mut_ptr().cast(), user_data as _);
        },
        None => lock_mutex(&stub.allocations).retain(|address, _| !pointers.contains(address)),
    })
}
