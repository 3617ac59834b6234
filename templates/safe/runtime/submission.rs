//! Enqueuing a command, and returning its event.

use std::ptr::null_mut;

use super::constants::*;
use super::{Call, Lock, Object, Owner, Quirks, deferred};
use crate::event::Outcome;
use crate::{Event, Queue, Result, Version, sys};

/// The result of an enqueued command: its [`Event`], or `()` if the caller needs none.
pub trait Completion: Sized {
    /// Whether the driver must create an event.
    const HAS_EVENT: bool;

    /// The result of a command that has an event.
    fn from_event(event: Event) -> Self;

    /// The result of a command that succeeded.
    ///
    /// # Safety
    ///
    /// If [`Self::HAS_EVENT`], `event` must meet the requirements of [`Call::adopt`], and the
    /// platform must not have [`Quirks::EVENT_PARENTS_NOT_RETAINED`].
    unsafe fn from_raw_event(call: Call, event: sys::cl_event) -> Result<Self>;
}

impl Completion for Event {
    const HAS_EVENT: bool = true;

    #[inline(always)]
    fn from_event(event: Event) -> Self {
        event
    }

    #[inline(always)]
    unsafe fn from_raw_event(call: Call, event: sys::cl_event) -> Result<Self> {
        call.check_non_null(event)?;
        // SAFETY: the event is not null.
        Ok(Event(super::Handle::new(
            unsafe { std::ptr::NonNull::new_unchecked(event) },
            call.owner(),
        )))
    }
}

impl Completion for () {
    const HAS_EVENT: bool = false;

    #[inline(always)]
    fn from_event(_: Event) -> Self {}

    #[inline(always)]
    unsafe fn from_raw_event(_: Call, _: sys::cl_event) -> Result<Self> {
        Ok(())
    }
}

/// A command that is being enqueued.
///
/// On a platform with a quirk in its scheduling, the command is enqueued under the platform's lock,
/// with an event and without blocking. [`Self::finish`] then waits, with the lock released.
pub struct Submission<'a> {
    lock: Lock,
    wait_list: &'a [&'a Event],
    is_blocking: bool,
}

impl Call {
    /// Starts to enqueue a command.
    #[inline(always)]
    pub fn submit<'a>(
        self,
        wait_list: &'a [&'a Event],
        is_blocking: bool,
    ) -> Result<Submission<'a>> {
        const QUIRKS: Quirks = Quirks::NOT_THREAD_SAFE
            .union(Quirks::DEFERRED_EXECUTION)
            .union(Quirks::EVENT_PARENTS_NOT_RETAINED)
            .union(Quirks::FAILED_DEPENDENCY_IGNORED)
            .union(Quirks::SUB_BUFFER_RELEASE_RACES);
        let lock = match self.has_quirk(QUIRKS) {
            true => Self::lock_submission(self.command(), self.owner(), wait_list)?,
            false => Lock::NONE,
        };
        Ok(Submission { lock, wait_list, is_blocking })
    }

    /// A user event is failed under the same lock, so none fails between this check and the call.
    #[cold]
    #[inline]
    fn lock_submission(command: &'static str, owner: Owner, wait_list: &[&Event]) -> Result<Lock> {
        let (call, lock) = (Self::new(command, owner), owner.dispatch().lock_platform());
        if call.has_quirk(Quirks::FAILED_DEPENDENCY_IGNORED) {
            call.check_no_failed_event(wait_list)?;
        }
        Ok(lock)
    }

    /// Checks that no event of `wait_list` has failed.
    #[inline]
    pub(crate) fn check_no_failed_event(self, wait_list: &[&Event]) -> Result<()> {
        for (index, event) in wait_list.iter().enumerate() {
            self.check_owner(event.owner())?;
            if let Ok(status) = event.command_execution_status()
                && status.raw() < 0
            {
                return self.reject(
                    CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST,
                    format_args!("event {index} of the wait list has the status {status:?}"),
                );
            }
        }
        Ok(())
    }
}

impl Submission<'_> {
    /// The blocking flag to pass to the driver.
    #[inline(always)]
    pub fn get_blocking_flag(&self) -> u32 {
        (self.is_blocking && !self.lock.is_held()).into()
    }

    /// The `event` argument to pass to the driver.
    #[inline(always)]
    pub fn get_event_slot<E: Completion>(&self, event: &mut sys::cl_event) -> *mut sys::cl_event {
        if E::HAS_EVENT || self.lock.is_held() { event } else { null_mut() }
    }

    /// The result of a command that the driver accepted.
    ///
    /// # Safety
    ///
    /// `event` must be the variable that was passed to [`Self::get_event_slot`] for `call`.
    #[inline(always)]
    pub unsafe fn finish<E: Completion>(self, call: Call, event: sys::cl_event) -> Result<E> {
        // SAFETY: the driver has created the event for the caller, if the slot was not null.
        unsafe {
            if self.lock.is_held() {
                let Self { lock, wait_list, is_blocking } = self;
                let (command, owner) = (call.command(), call.owner());
                return Self::finish_locked(lock, wait_list, is_blocking, command, owner, event)
                    .map(E::from_event);
            }
            E::from_raw_event(call, event)
        }
    }

    /// # Safety
    ///
    /// `event` must meet the requirements of [`Call::adopt`].
    #[cold]
    #[inline]
    unsafe fn finish_locked(
        lock: Lock,
        wait_list: &[&Event],
        is_blocking: bool,
        command: &'static str,
        owner: Owner,
        event: sys::cl_event,
    ) -> Result<Event> {
        let call = Call::new(command, owner);
        // SAFETY: the requirements are the same.
        let event: Event = unsafe { call.adopt(event) }?;
        if call.has_quirk(Quirks::DEFERRED_EXECUTION) {
            deferred::schedule(&event, wait_list);
        }
        drop(lock);
        if is_blocking {
            event.confirm_transfer(call.command(), &[])?;
        }
        Ok(event)
    }
}

impl Event {
    /// Checks that a blocking command and the events of its `wait_list` succeeded. Most drivers
    /// return success after a failed dependency, and some do not fail the command's event either.
    #[doc(hidden)]
    #[inline]
    pub fn confirm_transfer(&self, command: &'static str, wait_list: &[&Event]) -> Result<()> {
        let call = Call::new(command, self.owner());
        let outcome = match self.command_execution_status() {
            Ok(crate::Status::COMPLETE) => Outcome::Ended(Ok(())),
            _ => self.wait_for_outcome(),
        };
        match outcome {
            Outcome::Ended(Ok(())) => call.check_no_failed_event(wait_list),
            Outcome::Ended(Err(error)) => call.reject(
                CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST,
                format_args!("the command, or one before it, failed: {error}"),
            ),
            Outcome::Unknown(error) => crate::event::abort_on_borrowed_memory(&error),
        }
    }
}

type MarkerFn = unsafe extern "system" fn(
    sys::cl_command_queue,
    u32,
    *const sys::cl_event,
    *mut sys::cl_event,
) -> i32;

impl Call {
    /// Enqueues a marker in place of a transfer of zero bytes, which only some drivers accept.
    #[cold]
    #[inline]
    pub fn enqueue_empty<E: Completion>(
        self,
        queue: &Queue<E>,
        wait_list: &[&Event],
        is_blocking: bool,
    ) -> Result<E> {
        // Safe code can pass a `queue` of another platform or library than that of `self`.
        let call = Self::new(self.command(), queue.owner());
        let marker = c"clEnqueueMarkerWithWaitList";
        let event = call.enqueue_synchronization(marker, queue.with_events(), wait_list)?;
        if is_blocking {
            event.confirm_transfer(self.command(), wait_list)?;
        }
        Ok(E::from_event(event))
    }

    /// Calls `command`, the marker or the barrier of OpenCL 1.2, even if the crate is built for an
    /// older version. On an older platform it calls the commands that those replaced.
    #[inline]
    pub(crate) fn enqueue_synchronization(
        self,
        command: &std::ffi::CStr,
        queue: &Queue,
        wait_list: &[&Event],
    ) -> Result<Event> {
        if self.dispatch().version() < Version::new(1, 2, 0) {
            #[cfg(has = "clEnqueueWaitForEvents clEnqueueMarker")]
            if self.dispatch().core().clEnqueueMarker.is_some() {
                if !wait_list.is_empty() {
                    queue.wait_for_events(wait_list)?;
                }
                return queue.marker_legacy();
            }
            return self.require_function(None);
        }
        let address = self.dispatch().library().symbol(command);
        // SAFETY: both commands have this type, and null is `None`.
        let function =
            unsafe { std::mem::transmute::<*mut std::ffi::c_void, Option<MarkerFn>>(address) };
        let function = self.require_function(function)?;
        let (count, handles) =
            (self.convert_count(wait_list.len())?, self.collect_handles(wait_list)?);
        let (submission, mut event) = (self.submit(wait_list, false)?, null_mut());
        // SAFETY: the objects are alive, and `handles` has `count` elements.
        unsafe {
            self.check_status(function(
                queue.as_raw(),
                count,
                super::as_array_ptr(&handles),
                &mut event,
            ))?;
            submission.finish(self, event)
        }
    }
}
