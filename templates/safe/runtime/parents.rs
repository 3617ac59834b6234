//! Retains the context or queue of an object, where the driver does not keep them usable.

use std::ffi::c_void;
use std::ptr::{null_mut, with_exposed_provenance_mut};

use super::constants::CL_EVENT_COMMAND_QUEUE;
use super::{Object, Owner, Quirks};
use crate::{Context, Queue, sys};

#[inline(always)]
pub(super) fn get_parent_quirk(is_event: bool) -> Quirks {
    if is_event { Quirks::EVENT_PARENTS_NOT_RETAINED } else { Quirks::CONTEXT_NOT_RETAINED }
}

/// Retains the parents of a new Rust handle. [`release`](super::release) releases them.
#[inline(always)]
pub fn retain_parents<O: Object>(object: &O) {
    if object.dispatch().has_quirk(get_parent_quirk(O::IS_EVENT)) {
        // SAFETY: `object` is alive, and so are its parents: the caller holds one of their children.
        unsafe { retain_slow(object.handle().as_ptr().cast(), object.owner(), O::IS_EVENT) }
    }
}

/// # Safety
///
/// `raw` must meet the requirements of [`Parents::find`], and its parents must be alive.
#[cold]
unsafe fn retain_slow(raw: *mut c_void, owner: Owner, is_event: bool) {
    let _lock = owner.dispatch.lock_if(Quirks::NOT_THREAD_SAFE);
    // SAFETY: the requirements are the same.
    unsafe { Parents::find(raw, owner, is_event).change_ref_counts(true) }
}

/// The objects that a Rust handle retains besides its own. Either may be null.
pub(super) struct Parents {
    owner: Owner,
    context: sys::cl_context,
    queue: sys::cl_command_queue,
}

impl Parents {
    /// # Safety
    ///
    /// `raw` must be a live object of `owner`, and an event if `is_event`.
    #[inline]
    pub(super) unsafe fn find(raw: *mut c_void, owner: Owner, is_event: bool) -> Self {
        let mut parents = Self { owner, context: null_mut(), queue: null_mut() };
        if owner.dispatch.has_quirk(get_parent_quirk(is_event)) && owner.context != raw.addr() {
            parents.context = with_exposed_provenance_mut(owner.context);
            if is_event && let Some(info) = owner.dispatch.core().clGetEventInfo {
                let (size, queue) = (size_of::<usize>(), (&raw mut parents.queue).cast());
                // SAFETY: the event is alive, and the query writes one handle.
                unsafe { info(raw.cast(), CL_EVENT_COMMAND_QUEUE, size, queue, null_mut()) };
            }
        }
        parents
    }

    /// # Safety
    ///
    /// The parents must be alive. Unless `is_retain`, the caller must own a reference to each.
    #[inline]
    pub(super) unsafe fn change_ref_counts(self, is_retain: bool) {
        let (dispatch, index) = (self.owner.dispatch, usize::from(!is_retain));
        // SAFETY: the caller guarantees each object.
        unsafe {
            if let Some(change) = <Queue>::get_ref_count_functions(dispatch)[index]
                && !self.queue.is_null()
            {
                change(self.queue);
            }
            if let Some(change) = Context::get_ref_count_functions(dispatch)[index]
                && !self.context.is_null()
            {
                change(self.context);
            }
        }
    }
}
