//! Runs the closures of the driver's callbacks, on a dedicated thread.
//!
//! A callback may come inside the call that registers it, late, twice or never, and few calls are
//! allowed in one. So its `user_data` is a key that is never reused, and the callback only posts a
//! message. A late or repeated call finds no closure, and a missing call only leaks the closure.

use std::any::Any;
use std::collections::VecDeque;
use std::ffi::{CStr, c_char, c_void};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
use std::sync::{Condvar, PoisonError};

use super::{Call, Global, lock_mutex};
use crate::{ErrorKind, Result};

type Arguments = Box<dyn Any + Send>;
type Closure = Box<dyn FnMut(Arguments) + Send>;

struct Entry {
    key: usize,
    is_repeating: bool,
    /// `None` while it runs.
    closure: Option<Closure>,
}

struct State {
    /// Sorted by key.
    entries: VecDeque<Entry>,
    messages: VecDeque<(usize, Arguments)>,
    last_key: usize,
    has_thread: bool,
}

static STATE: Global<State> = Global::new(State {
    entries: VecDeque::new(),
    messages: VecDeque::new(),
    last_key: 0,
    has_thread: false,
});
static MESSAGE_POSTED: Condvar = Condvar::new();

impl State {
    #[inline]
    fn find_entry(&self, key: usize) -> Option<usize> {
        self.entries.binary_search_by_key(&key, |entry| entry.key).ok()
    }
}

/// The key of a closure that stays registered.
#[derive(Clone, Copy, Debug)]
pub struct Key(usize);

impl Key {
    /// Drops the closure. Later callbacks do nothing.
    #[inline]
    pub fn cancel(self) {
        let mut state = lock_mutex(&STATE);
        let _entry = state.find_entry(self.0).and_then(|index| state.entries.remove(index));
        // Dropping the closure may register or cancel other closures.
        drop(state);
    }

    #[inline]
    pub(super) fn post_message(self, arguments: Arguments) {
        lock_mutex(&STATE).messages.push_back((self.0, arguments));
        MESSAGE_POSTED.notify_one();
    }
}

/// A closure that waits for a callback. Dropping this drops the closure.
#[derive(Debug)]
pub struct Registration(Key);

impl Registration {
    /// Registers `closure` for one call of [`notify`] with arguments of type `A`.
    #[inline]
    pub fn once<A: 'static>(call: Call, closure: impl FnOnce(A) + Send + 'static) -> Result<Self> {
        let mut closure = Some(closure);
        let run = move |arguments: Arguments| {
            if let (Some(closure), Ok(arguments)) = (closure.take(), arguments.downcast()) {
                closure(*arguments);
            }
        };
        Self::register(call, false, Box::new(run))
    }

    /// Registers `closure` for any number of calls.
    #[inline]
    pub fn repeating<A: 'static>(
        call: Call,
        mut closure: impl FnMut(A) + Send + 'static,
    ) -> Result<Self> {
        let run = move |arguments: Arguments| {
            if let Ok(arguments) = arguments.downcast() {
                closure(*arguments);
            }
        };
        Self::register(call, true, Box::new(run))
    }

    #[inline]
    fn register(call: Call, is_repeating: bool, closure: Closure) -> Result<Self> {
        let mut state = lock_mutex(&STATE);
        spawn_once(call, &mut state.has_thread, "opencl-callbacks", run_thread)?;
        let key = call.convert_count(state.last_key as u128 + 1)?;
        state.last_key = key;
        state.entries.push_back(Entry { key, is_repeating, closure: Some(closure) });
        Ok(Self(Key(key)))
    }

    /// The `user_data` to pass to the driver.
    #[inline]
    pub fn user_data(&self) -> *mut c_void {
        std::ptr::without_provenance_mut(self.0.0)
    }

    /// Leaves the closure registered.
    #[inline]
    pub fn keep(self) -> Key {
        std::mem::ManuallyDrop::new(self).0
    }
}

impl Drop for Registration {
    #[inline]
    fn drop(&mut self) {
        self.0.cancel();
    }
}

/// Schedules the closure of `user_data` to run with `arguments`. A C callback does nothing else.
///
/// # Safety
///
/// `user_data` must come from the caller's own [`Registration`], and the event that its closure
/// waits for must have happened: a destructor's closure may free memory that its object uses.
#[inline]
pub unsafe fn notify(user_data: *mut c_void, arguments: impl Any + Send) {
    Key(user_data.addr()).post_message(Box::new(arguments));
}

/// Copies a string that the driver owns. Null is the empty string.
///
/// # Safety
///
/// `string` must be null, or point to a NUL-terminated string.
#[inline]
pub unsafe fn copy_string(string: *const c_char) -> String {
    if string.is_null() {
        return String::new();
    }
    // SAFETY: the caller guarantees that the string is terminated.
    unsafe { CStr::from_ptr(string) }.to_string_lossy().into_owned()
}

static IS_EXITING: AtomicBool = AtomicBool::new(false);
/// The number of the runtime's threads that are in [`run_task`].
static TASK_COUNT: AtomicUsize = AtomicUsize::new(0);

/// Stops the runtime's threads, which a program cannot join, before the driver's static destructors
/// run. The wait has a timeout, because a closure may block or may be the one that exits.
#[cfg(unix)]
#[inline]
extern "C" fn stop_threads() {
    const TIMEOUT_MILLISECONDS: usize = 1000;
    if !IS_EXITING.swap(true, SeqCst) {
        for _ in (0..TIMEOUT_MILLISECONDS).take_while(|_| TASK_COUNT.load(SeqCst) > 0) {
            std::thread::sleep(std::time::Duration::from_millis(1));
        }
    }
}

/// Starts a thread that runs `run`, unless `is_started`.
#[inline]
pub(super) fn spawn_once(call: Call, is_started: &mut bool, name: &str, run: fn()) -> Result<()> {
    // Handlers run in reverse order, and the driver has registered its own when it was loaded.
    #[cfg(unix)]
    if !*is_started {
        unsafe extern "C" {
            safe fn atexit(handler: extern "C" fn()) -> std::ffi::c_int;
        }
        atexit(stop_threads);
    }
    *is_started = *is_started || std::thread::Builder::new().name(name.into()).spawn(run).is_ok();
    is_started.ok_or_else(|| call.make_error(ErrorKind::NoThread))
}

/// Runs user code or driver calls, and never returns if the process is exiting. The panic hook
/// reports a panic, and the thread goes on.
#[inline]
pub(super) fn run_task(run: &mut dyn FnMut()) {
    TASK_COUNT.fetch_add(1, SeqCst);
    if IS_EXITING.load(SeqCst) {
        TASK_COUNT.fetch_sub(1, SeqCst);
        loop {
            std::thread::park();
        }
    }
    let outcome = catch_unwind(AssertUnwindSafe(run));
    // Dropping the payload can panic again.
    std::mem::forget(catch_unwind(AssertUnwindSafe(|| drop(outcome))));
    TASK_COUNT.fetch_sub(1, SeqCst);
}

#[inline]
fn run_thread() {
    loop {
        let mut state = lock_mutex(&STATE);
        let Some((key, arguments)) = state.messages.pop_front() else {
            drop(MESSAGE_POSTED.wait(state).unwrap_or_else(PoisonError::into_inner));
            continue;
        };
        let Some(index) = state.find_entry(key) else { continue };
        let (mut closure, mut arguments) = (state.entries[index].closure.take(), Some(arguments));
        if !state.entries[index].is_repeating {
            state.entries.remove(index);
        }
        drop(state);
        run_task(&mut || {
            if let (Some(closure), Some(arguments)) = (&mut closure, arguments.take()) {
                closure(arguments);
            }
        });
        let mut state = lock_mutex(&STATE);
        if let Some(index) = state.find_entry(key) {
            state.entries[index].closure = closure.take();
        }
        drop(state);
        run_task(&mut || drop(closure.take()));
    }
}
