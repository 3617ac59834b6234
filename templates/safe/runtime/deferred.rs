//! The scheduler for [`Quirks::DEFERRED_EXECUTION`], and the polling for [`Quirks::WAIT_RETURNS_EARLY`].
//!
//! A driver with the first runs a command inside the call that waits for it, and spins there until the user
//! events that the command depends on have ended. So each command is run as soon as its
//! dependencies have ended, and the driver is never asked to wait for one that cannot run yet.

use std::time::Duration;

use super::constants::*;
use super::{Call, Completion, Dispatch, Global, Lock, Object, Quirks, lock_mutex};
use crate::{Event, Queue, Result};

/// How often a blocked thread checks whether an event has ended.
const POLL_INTERVAL: Duration = Duration::from_millis(1);

/// A command that depends on a user event. It holds its queue, whose last release would wait.
struct Command {
    event: Event,
    queue: Option<Queue>,
    wait_list: Vec<Event>,
}

/// In the order of enqueuing. It is used under the lock of the command's platform.
static BLOCKED_COMMANDS: Global<Vec<Command>> = Global::new(Vec::new());

#[inline]
fn has_ended(event: &Event) -> bool {
    !event.command_execution_status().is_ok_and(|status| !status.has_ended())
}

/// Runs the command of `event` now, or once the events of `wait_list` have ended.
#[inline]
pub(super) fn schedule(event: &Event, wait_list: &[&Event]) {
    if lock_mutex(&BLOCKED_COMMANDS).is_empty() && wait_list.iter().all(|event| has_ended(event)) {
        return run_command(event);
    }
    // SAFETY: the result is the event's queue, which the enqueuing caller keeps alive.
    let queue = unsafe { event.info(CL_EVENT_COMMAND_QUEUE).and_then(|query| query.object()) };
    let mut command = Command { event: event.clone(), queue: queue.ok(), wait_list: Vec::new() };
    for &event in wait_list {
        command.wait_list.push(event.clone());
    }
    lock_mutex(&BLOCKED_COMMANDS).push(command);
    run_ready_commands(event.dispatch());
}

#[inline]
fn run_ready_commands(dispatch: &Dispatch) {
    while let Some(command) = take_ready_command(dispatch) {
        run_command(&command.event);
    }
}

#[inline]
fn run_command(event: &Event) {
    if let Some(wait) = event.dispatch().core().clWaitForEvents {
        // SAFETY: the list is one live event. A failure is recorded in the event's status.
        unsafe { wait(1, &event.as_raw()) };
    }
}

#[inline]
fn take_ready_command(dispatch: &Dispatch) -> Option<Command> {
    let mut commands = lock_mutex(&BLOCKED_COMMANDS);
    let mut blocked_queues = Vec::new();
    for index in 0..commands.len() {
        let Command { event, queue, wait_list } = &commands[index];
        let queue = queue.as_ref().map_or(0, |queue| queue.as_raw().addr());
        if event.dispatch().platform() != dispatch.platform() || blocked_queues.contains(&queue) {
            continue;
        }
        if wait_list.iter().all(has_ended) {
            return Some(commands.remove(index));
        }
        blocked_queues.push(queue);
    }
    None
}

#[cfg(has = "clGetCommandQueueInfo")]
#[inline]
fn count_compute_units(queue: &Queue) -> Result<u32> {
    use super::preconditions::{get_limit, visit_device};
    let mut unit_count = 0;
    let visit = &mut |device: &_| unit_count = get_limit(device, CL_DEVICE_MAX_COMPUTE_UNITS);
    // SAFETY: the query only writes the handle of a device, which `queue` keeps alive.
    unsafe { visit_device(queue.info(CL_QUEUE_DEVICE)?.value()?, queue.dispatch(), visit) };
    Ok(unit_count)
}

/// The platform's lock. Dropping it runs the commands that a user event has unblocked.
#[must_use]
pub struct UserEventLock {
    dispatch: &'static Dispatch,
    _lock: Lock,
}

impl Drop for UserEventLock {
    #[inline]
    fn drop(&mut self) {
        if self.dispatch.has_quirk(Quirks::DEFERRED_EXECUTION) {
            run_ready_commands(self.dispatch);
        }
    }
}

impl Call {
    /// Locks the platform while the status of a user event is set.
    #[inline]
    pub fn lock_user_event(self) -> Result<UserEventLock> {
        Ok(UserEventLock { dispatch: self.dispatch(), _lock: self.dispatch().lock_platform() })
    }

    /// Locks the platform once all of `events` have ended.
    #[inline]
    pub fn lock_when_ended(self, events: &[&Event]) -> Result<Lock> {
        self.collect_handles(events)?;
        Ok(self.lock_when(&|| events.iter().all(|event| has_ended(event))))
    }

    /// Locks the platform once `queue` has no blocked command.
    #[inline]
    pub fn lock_when_idle(self, queue: &Queue<impl Completion>) -> Result<Lock> {
        let is_in_queue = |command: &Command| command.queue.as_ref() == Some(queue.with_events());
        Ok(self.lock_when(&|| !lock_mutex(&BLOCKED_COMMANDS).iter().any(is_in_queue)))
    }

    /// Waits for each of `events` until its status confirms that it has ended.
    #[inline]
    pub fn poll_until_ended(self, events: &[&Event]) -> Result<()> {
        for event in events {
            self.get_handle(*event)?;
            run_command(event);
            while !has_ended(event) {
                std::thread::sleep(POLL_INTERVAL);
                run_command(event);
            }
        }
        Ok(())
    }

    /// Waits for a marker on `queue`, if its device can be the one that has a single thread.
    #[inline]
    pub fn poll_until_idle(self, queue: &Queue<impl Completion>) -> Result<()> {
        #[cfg(has = "clGetCommandQueueInfo")]
        if count_compute_units(queue.with_events())? > 1 {
            return Ok(());
        }
        let call = Self::new(self.command(), queue.owner());
        let marker =
            call.enqueue_synchronization(c"clEnqueueMarkerWithWaitList", queue.with_events(), &[])?;
        call.poll_until_ended(&[&marker])
    }

    #[inline]
    fn lock_when(self, is_ready: &dyn Fn() -> bool) -> Lock {
        loop {
            let lock = self.dispatch().lock_platform();
            // The raw crate can end a user event too.
            run_ready_commands(self.dispatch());
            if is_ready() {
                return lock;
            }
            drop(lock);
            std::thread::sleep(POLL_INTERVAL);
        }
    }
}
