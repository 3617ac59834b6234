//! The methods with which a test scripts and inspects an instance.
//!
//! Commands and query keys are identified by C name. A name outside the selection panics.

use crate::call::Call;
use crate::codes::CL_COMPLETE;
use crate::command::Query;
use crate::commands::COMMANDS;
use crate::lookup::find_command;
use crate::registry::QUERIES;
use crate::script::{Fault, Script};
use crate::stub::Stub;
use crate::value::Value;

#[track_caller]
fn intern_command(command: &str) -> &'static str {
    let Some(command) = find_command(command) else { panic!("no command `{command}`") };
    command.name
}

impl Stub {
    /// Makes every call of `command` fail with `code`.
    #[track_caller]
    pub fn fail(&self, command: &str, code: i32) -> &Self {
        self.inject(command, Fault::Error(code))
    }

    /// Makes the next call of `command` fail with `code`.
    #[track_caller]
    pub fn fail_once(&self, command: &str, code: i32) -> &Self {
        self.inject_once(command, Fault::Error(code))
    }

    /// Injects `fault` into every call of `command`.
    #[track_caller]
    pub fn inject(&self, command: &str, fault: Fault) -> &Self {
        self.lock_script().faults.insert(intern_command(command), (fault, false));
        self
    }

    /// Injects `fault` into the next call of `command`.
    #[track_caller]
    pub fn inject_once(&self, command: &str, fault: Fault) -> &Self {
        self.lock_script().faults.insert(intern_command(command), (fault, true));
        self
    }

    /// Makes `command` accept callbacks and never invoke them.
    #[track_caller]
    pub fn mute(&self, command: &str) -> &Self {
        self.lock_script().muted.insert(intern_command(command));
        self
    }

    /// Makes the address of `command` null, as a [symbol](Self::symbol) and in extension lookups.
    #[track_caller]
    pub fn hide(&self, command: &str) -> &Self {
        self.lock_script().hidden.insert(intern_command(command));
        self
    }

    /// Hides the core commands that were introduced after `version`.
    pub fn hide_after(&self, version: (u32, u32)) -> &Self {
        let newer = COMMANDS.iter().filter(|command| command.since > Some(version));
        self.lock_script().hidden.extend(newer.map(|command| command.name));
        self
    }

    /// Resets all faults, muted and hidden commands, query results and outputs.
    pub fn heal(&self) -> &Self {
        let mut script = self.lock_script();
        let Script { call_counts, recording, .. } = std::mem::take(&mut *script);
        *script = Script { call_counts, recording, ..Script::default() };
        self
    }

    /// Sets the result of the query `key`. [`Value::Bytes`] is returned unchanged, whatever its
    /// length. Any other value is converted to the query's result type.
    #[track_caller]
    pub fn answer(&self, key: &str, value: impl Into<Value>) -> &Self {
        self.answer_for(std::ptr::null_mut::<()>(), key, value)
    }

    /// Sets the result of the query `key` for calls that pass `handle`.
    #[track_caller]
    pub fn answer_for<T>(&self, handle: *mut T, key: &str, value: impl Into<Value>) -> &Self {
        let Some(Query(key, ..)) = QUERIES.iter().find(|Query(name, ..)| *name == key) else {
            panic!("no query `{key}`")
        };
        self.lock_script().query_results.insert((key, handle as usize), value.into());
        self
    }

    /// Sets the value, or the list items, that `command` writes to its output parameter `param`.
    #[track_caller]
    pub fn output(&self, command: &str, param: &'static str, value: impl Into<Value>) -> &Self {
        self.lock_script().outputs.insert((intern_command(command), param), value.into());
        self
    }

    /// Keeps commands queued until the program blocks, or until [`Self::complete`].
    pub fn hold(&self) -> &Self {
        self.schedule.set_held(true);
        self
    }

    /// Stops holding commands. They run if `status` is 0, and fail with it if it is negative.
    pub fn complete(&self, status: i32) -> &Self {
        self.schedule.set_held(false);
        self.schedule.run_ready_commands(Some(status.min(CL_COMPLETE)));
        self
    }

    /// Returns the names of all commands.
    pub fn commands() -> impl Iterator<Item = &'static str> {
        COMMANDS.iter().map(|command| command.name)
    }

    /// Returns the names of all query keys with a known type, and the commands that accept each.
    pub fn queries() -> impl Iterator<Item = (&'static str, &'static [&'static str])> {
        QUERIES.iter().map(|Query(key, _, commands, _)| (*key, *commands))
    }

    /// Runs `body`, and returns its result with the calls that any thread made meanwhile.
    pub fn record<T>(&self, body: impl FnOnce() -> T) -> (T, Vec<Call>) {
        self.lock_script().recording = Some(Vec::new());
        let result = body();
        (result, self.lock_script().recording.take().unwrap_or_default())
    }

    /// Returns the number of calls of `command`.
    #[track_caller]
    pub fn count(&self, command: &str) -> usize {
        self.lock_script().call_counts.get(intern_command(command)).copied().unwrap_or(0)
    }
}
