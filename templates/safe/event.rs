#![cfg(has = "clWaitForEvents clGetEventInfo CL_EVENT_COMMAND_EXECUTION_STATUS")]
//! Waiting for events, and user events.

use crate::runtime::constants::*;
use crate::runtime::{self, Call, Object};
use crate::{Error, Event, Platform, Result};

/// The execution status of a command. A negative value is the error code that it failed with.
#[repr(transparent)]
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Status(i32);

impl std::fmt::Debug for Status {
    #[inline]
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        const NAMES: [(i64, &str); 4] =
            [(0, "COMPLETE"), (1, "RUNNING"), (2, "SUBMITTED"), (3, "QUEUED")];
        match crate::error::get_status_name(self.0) {
            Some(name) if self.0 < 0 => f.write_str(name),
            _ => runtime::format_enum(f, "Status", self.0.into(), &NAMES),
        }
    }
}

impl Status {
    /// Converts `raw`, which need not be the value of a constant.
    #[inline]
    pub const fn from_raw(raw: i32) -> Self {
        Self(raw)
    }

    /// The raw `cl_int` value.
    #[inline]
    pub const fn raw(self) -> i32 {
        self.0
    }

    /// The command has completed successfully.
    #[doc(alias = "CL_COMPLETE")]
    pub const COMPLETE: Self = Self(0);
    /// The device is executing the command.
    #[doc(alias = "CL_RUNNING")]
    pub const RUNNING: Self = Self(1);
    /// The command has been submitted to the device.
    #[doc(alias = "CL_SUBMITTED")]
    pub const SUBMITTED: Self = Self(2);
    /// The command has been enqueued.
    #[doc(alias = "CL_QUEUED")]
    pub const QUEUED: Self = Self(3);

    /// Whether the command has completed or failed.
    #[inline]
    pub const fn has_ended(self) -> bool {
        !matches!(self, Self::RUNNING | Self::SUBMITTED | Self::QUEUED)
    }
}

/// The result of waiting for a command.
pub(crate) enum Outcome {
    /// The command has ended, and no longer accesses memory.
    Ended(Result<()>),
    /// The driver failed to report whether the command has ended.
    Unknown(Error),
}

impl Event {
    /// Blocks until the command has ended.
    ///
    /// # Errors
    ///
    /// If the command failed, the error has its code.
    #[doc(alias = "clWaitForEvents")]
    #[inline]
    pub fn wait(&self) -> Result<()> {
        match self.wait_for_outcome() {
            Outcome::Ended(result) => result,
            Outcome::Unknown(error) => Err(error),
        }
    }

    /// Blocks until the commands of `events`, which must belong to one context, have ended.
    #[doc(alias = "clWaitForEvents")]
    #[inline]
    pub fn wait_all(events: &(impl crate::ObjectList<Event> + ?Sized)) -> Result<()> {
        let events = &crate::object_list::borrow_all(events);
        let Some(first) = events.first() else { return Ok(()) };
        Platform::of(*first)?.wait_for_events(events)?;
        // Some drivers return success although a command has failed.
        Call::new("clWaitForEvents", first.owner()).check_no_failed_event(events)
    }

    /// The execution time of the command. It must have completed, on a queue with profiling enabled.
    #[cfg(has = "clGetEventProfilingInfo CL_PROFILING_COMMAND_START CL_PROFILING_COMMAND_END")]
    #[inline]
    pub fn duration(&self) -> Result<std::time::Duration> {
        let (start, end) = (self.profiling_command_start()?, self.profiling_command_end()?);
        Ok(std::time::Duration::from_nanos(end.saturating_sub(start)))
    }

    /// Runs `pfn_notify` on the callback thread once the command has reached
    /// `command_exec_callback_type` or has failed. It flushes the queues of the event's context.
    #[cfg(has = "clSetEventCallback")]
    #[doc(alias = "clSetEventCallback")]
    #[inline]
    pub fn set_callback(
        &self,
        command_exec_callback_type: Status,
        pfn_notify: impl FnOnce(Status) + Send + 'static,
    ) -> Result<()> {
        use runtime::watcher::{Action, Watch};
        let (call, status) =
            (Call::new("clSetEventCallback", self.owner()), command_exec_callback_type);
        if !matches!(status, Status::COMPLETE | Status::RUNNING | Status::SUBMITTED) {
            return call.reject(
                CL_INVALID_VALUE,
                format_args!("no callback reports the status {status:?}"),
            );
        }
        let registration = runtime::Registration::once(call, pfn_notify)?;
        let watch = Watch::start(self, status, Action::Run(registration))?;
        watch.request_callback(self, status)?;
        std::mem::forget(watch);
        runtime::flush_queues(self.owner());
        Ok(())
    }

    /// Some drivers return success for waiting on a command that failed, so this reads its status too.
    #[inline]
    pub(crate) fn wait_for_outcome(&self) -> Outcome {
        let waited = Platform::of(self).and_then(|platform| platform.wait_for_events(&[self]));
        match (waited, self.command_execution_status()) {
            (_, Ok(Status(code @ ..0))) => {
                Outcome::Ended(Err(Error::from_status("clWaitForEvents", None, code)))
            }
            (Ok(()), _) => Outcome::Ended(Ok(())),
            (Err(error), Ok(status)) if status.has_ended() => Outcome::Ended(Err(error)),
            (Err(error), _) => Outcome::Unknown(error),
        }
    }
}

/// Aborts the process, because a transfer may still access memory whose borrow is about to expire.
#[inline]
pub(crate) fn abort_on_borrowed_memory(error: &Error) -> ! {
    use std::io::Write;
    let message = "aborting: an OpenCL transfer may still be using borrowed memory";
    let _ = writeln!(std::io::stderr(), "{message}: {error}");
    std::process::abort()
}

/// An event whose status the host sets. Dropping it before it is complete sets an error status,
/// which fails the commands that wait for it.
#[cfg(has = "clCreateUserEvent clSetUserEventStatus")]
#[derive(Debug)]
pub struct UserEvent(Event);

#[cfg(has = "clCreateUserEvent clSetUserEventStatus")]
impl crate::Context {
    /// Creates an event that commands can wait for until the host completes it.
    ///
    /// # Safety
    ///
    /// While a command waits for the returned event, no OpenCL object other than an event may be
    /// dropped.
    #[doc(alias = "clCreateUserEvent")]
    #[inline]
    pub unsafe fn create_user_event(&self) -> Result<UserEvent> {
        // SAFETY: dropping the result sets the event's status, and the caller releases no object
        // early.
        unsafe { self.create_user_event_unchecked() }.map(UserEvent)
    }
}

#[cfg(has = "clCreateUserEvent clSetUserEventStatus")]
impl UserEvent {
    /// Sets the status to [`Status::COMPLETE`], which unblocks the commands that wait for the event.
    #[doc(alias = "clSetUserEventStatus")]
    #[inline]
    pub fn complete(&self) -> Result<()> {
        self.0.set_user_status(Status::COMPLETE)
    }
}

#[cfg(has = "clCreateUserEvent clSetUserEventStatus")]
impl std::ops::Deref for UserEvent {
    type Target = Event;

    #[inline]
    fn deref(&self) -> &Event {
        &self.0
    }
}

#[cfg(has = "clCreateUserEvent clSetUserEventStatus")]
impl Drop for UserEvent {
    #[inline]
    fn drop(&mut self) {
        if !self.0.command_execution_status().is_ok_and(Status::has_ended) {
            let _ = self.0.set_user_status(Status(CL_INVALID_OPERATION));
        }
    }
}
