//! The pending commands of all queues. A command runs on the thread that makes it runnable.

use std::ffi::c_void;
use std::sync::{Arc, Condvar, Mutex, PoisonError};

use crate::codes::*;
use crate::object::{Callback, Object};
use crate::support::{Result, lock_mutex};

pub type Work = Box<dyn FnOnce() + Send>;

#[derive(Default)]
pub struct Schedule {
    state: Mutex<State>,
    /// Signaled when an event completes or fails.
    changed: Condvar,
}

#[derive(Default)]
struct State {
    /// The unfinished commands, oldest first.
    pending: Vec<PendingCommand>,
    is_held: bool,
}

pub struct PendingCommand {
    pub queue: usize,
    pub event: Arc<Object>,
    /// Its object arguments, including the events of its wait list.
    pub objects: Vec<Arc<Object>>,
    /// `None` while it runs.
    pub work: Option<Work>,
}

impl Schedule {
    pub fn set_held(&self, is_held: bool) {
        lock_mutex(&self.state).is_held = is_held;
    }

    pub fn submit_command(&self, command: PendingCommand) {
        lock_mutex(&self.state).pending.push(command);
        self.run_ready_commands(None);
    }

    /// Finishes every runnable command. Held commands finish only with a `forced_status`.
    pub fn run_ready_commands(&self, forced_status: Option<i32>) {
        while let Some((event, work, status)) = self.take_ready_command(forced_status) {
            if status == CL_COMPLETE {
                work();
            }
            self.finish_event(&event, status);
        }
    }

    fn take_ready_command(&self, forced_status: Option<i32>) -> Option<(Arc<Object>, Work, i32)> {
        let mut state = lock_mutex(&self.state);
        let status = forced_status.or((!state.is_held).then_some(CL_COMPLETE))?;
        let index = state.find_ready_command()?;
        let PendingCommand { event, objects, work, .. } = &mut state.pending[index];
        let has_failed_dependency = objects.iter().any(|object| object.get_status() < CL_COMPLETE);
        let error = has_failed_dependency.then_some(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
        Some((event.clone(), work.take()?, error.unwrap_or(status)))
    }

    pub fn finish_event(&self, event: &Arc<Object>, status: i32) {
        let mut state = lock_mutex(&self.state);
        event.set_status(status);
        let index = state.pending.iter().position(|pending| Arc::ptr_eq(&pending.event, event));
        let finished = index.map(|index| state.pending.remove(index));
        // Callbacks may call the driver, so they and destructors run without the lock.
        drop(state);
        self.changed.notify_all();
        invoke_due_callbacks(event);
        drop(finished);
    }

    pub fn wait_for_events(&self, events: &[Arc<Object>]) -> Result<()> {
        let is_running = || events.iter().any(|event| event.get_status() > CL_COMPLETE);
        while is_running() {
            self.run_ready_commands(Some(CL_COMPLETE));
            let is_blocked =
                |state: &mut State| is_running() && state.find_ready_command().is_none();
            let state = self.changed.wait_while(lock_mutex(&self.state), is_blocked);
            drop(state.unwrap_or_else(PoisonError::into_inner));
        }
        let has_failed = events.iter().any(|event| event.get_status() < CL_COMPLETE);
        if has_failed { Err(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST) } else { Ok(()) }
    }

    /// Waits until every command of `queue` has completed or failed.
    pub fn wait_for_queue(&self, queue: usize) {
        let state = lock_mutex(&self.state);
        let last_command = state.pending.iter().rfind(|pending| pending.queue == queue);
        let last_event = last_command.map(|pending| pending.event.clone());
        drop(state);
        _ = self.wait_for_events(last_event.as_slice());
    }
}

impl State {
    /// Returns the index of the first command that heads its queue and has no unfinished event.
    fn find_ready_command(&self) -> Option<usize> {
        self.pending.iter().enumerate().position(|(index, pending)| {
            pending.work.is_some()
                && self.pending[..index].iter().all(|earlier| earlier.queue != pending.queue)
                && pending.objects.iter().all(|object| object.get_status() <= CL_COMPLETE)
        })
    }
}

/// Invokes and removes the callbacks whose trigger status `event` has reached.
pub fn invoke_due_callbacks(event: &Object) {
    type Function = unsafe extern "system" fn(*mut c_void, i32, *mut c_void);
    let mut state = lock_mutex(&event.event_state);
    let status = state.status;
    let due: Vec<_> = state.callbacks.extract_if(.., |(trigger, _)| status <= *trigger).collect();
    drop(state);
    for (trigger, Callback { function, user_data }) in due {
        // SAFETY: `Function` is the type of an event callback.
        unsafe {
            let function = std::mem::transmute::<*const (), Function>(function as _);
            function(event.handle(), if status < 0 { status } else { trigger }, user_data as _);
        }
    }
}
