//! Watches events for futures and for callback closures, on a thread that runs no user closure.
//!
//! Some drivers do not call back for an event that fails or that has already ended, and OpenCL 1.0
//! has no callbacks. So the thread also polls the watched events while it is otherwise idle.

use std::collections::VecDeque;
use std::sync::{Condvar, PoisonError};
use std::task::Waker;
use std::time::{Duration, Instant};

use super::callback::{run_task, spawn_once};
use super::{Call, Global, Object, Registration, lock_mutex};
use crate::{Event, Result, Status};

const POLL_INTERVAL: Duration = Duration::from_millis(50);

/// What happens when an event reaches its status.
pub(crate) enum Action {
    Wake(Waker),
    /// Runs a closure that takes a [`Status`], on the callback thread.
    #[cfg(has = "clSetEventCallback")]
    Run(Registration),
}

struct Entry {
    key: usize,
    event: Event,
    expected: Status,
    action: Action,
}

/// Sorted by key. Drivers are called under this lock, so a C callback must not take it.
static ENTRIES: Global<VecDeque<Entry>> = Global::new(VecDeque::new());

struct Inbox {
    /// The key of each event that has reached a status, with that status.
    messages: VecDeque<(usize, Status)>,
    last_key: usize,
    is_polling: bool,
    has_thread: bool,
}

static INBOX: Global<Inbox> = Global::new(Inbox {
    messages: VecDeque::new(),
    last_key: 0,
    is_polling: false,
    has_thread: false,
});
static INBOX_CHANGED: Condvar = Condvar::new();

/// A watched event. Dropping this cancels the action.
#[derive(Debug)]
pub(crate) struct Watch {
    key: usize,
}

impl Watch {
    /// Performs `action` once `event` has reached `expected` or has failed.
    #[inline]
    pub(crate) fn start(event: &Event, expected: Status, action: Action) -> Result<Self> {
        let call = Call::new("clSetEventCallback", event.owner());
        let mut entry = Entry { key: 0, event: event.clone(), expected, action };
        let mut entries = lock_mutex(&ENTRIES);
        let mut inbox = lock_mutex(&INBOX);
        spawn_once(call, &mut inbox.has_thread, "opencl-events", run_thread)?;
        inbox.last_key = call.convert_count(inbox.last_key as u128 + 1)?;
        entry.key = inbox.last_key;
        entries.push_back(entry);
        if !std::mem::replace(&mut inbox.is_polling, true) {
            INBOX_CHANGED.notify_one();
        }
        Ok(Self { key: inbox.last_key })
    }

    /// Asks the driver to report the status, which is faster than polling.
    #[cfg(has = "clSetEventCallback")]
    #[inline]
    pub(crate) fn request_callback(&self, event: &Event, expected: Status) -> Result<()> {
        #[inline]
        unsafe extern "system" fn forward(
            _: crate::sys::cl_event,
            status: i32,
            user_data: *mut std::ffi::c_void,
        ) {
            post_message(user_data.addr(), Status::from_raw(status));
        }
        let user_data = std::ptr::without_provenance_mut(self.key);
        // SAFETY: `forward` only posts a message, under a key that is never reused.
        unsafe { event.set_callback_unchecked(expected, Some(forward), user_data) }?;
        poll_event(self.key, event, expected);
        Ok(())
    }

    /// Replaces the action, and returns whether it has yet to be performed.
    #[inline]
    pub(crate) fn replace_action(&self, mut action: Action) -> bool {
        let mut entries = lock_mutex(&ENTRIES);
        let index = find_entry(&entries, self.key);
        index.map(|index| std::mem::swap(&mut entries[index].action, &mut action)).is_some()
    }
}

impl Drop for Watch {
    #[inline]
    fn drop(&mut self) {
        take_entry(self.key);
    }
}

#[inline]
fn find_entry(entries: &VecDeque<Entry>, key: usize) -> Option<usize> {
    entries.binary_search_by_key(&key, |entry| entry.key).ok()
}

#[inline]
fn take_entry(key: usize) -> Option<Entry> {
    let mut entries = lock_mutex(&ENTRIES);
    find_entry(&entries, key).and_then(|index| entries.remove(index))
}

#[inline]
fn post_message(key: usize, status: Status) {
    lock_mutex(&INBOX).messages.push_back((key, status));
    INBOX_CHANGED.notify_one();
}

/// A status that cannot be read counts as a failure.
#[inline]
fn poll_event(key: usize, event: &Event, expected: Status) {
    let to_status = |error: crate::Error| error.code().unwrap_or(-1).min(-1);
    match event.command_execution_status().map_or_else(to_status, Status::raw) {
        status @ ..0 => post_message(key, Status::from_raw(status)),
        status if status <= expected.raw() => post_message(key, expected),
        _ => {}
    }
}

#[inline]
fn run_thread() {
    let mut last_poll = Instant::now();
    loop {
        let mut inbox = lock_mutex(&INBOX);
        if let Some((key, status)) = inbox.messages.pop_front() {
            drop(inbox);
            run_task(&mut || perform_action(key, status));
        } else if !inbox.is_polling {
            drop(INBOX_CHANGED.wait(inbox).unwrap_or_else(PoisonError::into_inner));
            last_poll = Instant::now();
        } else if let Some(timeout) = POLL_INTERVAL.checked_sub(last_poll.elapsed()) {
            drop(INBOX_CHANGED.wait_timeout(inbox, timeout));
        } else {
            drop(inbox);
            run_task(&mut || {
                let entries = lock_mutex(&ENTRIES);
                for entry in entries.iter() {
                    poll_event(entry.key, &entry.event, entry.expected);
                }
                lock_mutex(&INBOX).is_polling = !entries.is_empty();
            });
            last_poll = Instant::now();
        }
    }
}

#[inline]
fn perform_action(key: usize, _status: Status) {
    let Some(Entry { event, action, .. }) = take_entry(key) else { return };
    drop(event);
    match action {
        Action::Wake(waker) => waker.wake(),
        #[cfg(has = "clSetEventCallback")]
        Action::Run(registration) => registration.keep().post_message(Box::new(_status)),
    }
}
