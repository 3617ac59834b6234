//! The faults and results that a test has scripted, and the calls that were recorded.

use std::collections::{HashMap, HashSet};

use crate::args::Args;
use crate::call::Call;
use crate::value::Value;

/// An injected failure of a command.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fault {
    /// The command does nothing, and reports this error code.
    Error(i32),
    /// The command runs, then reports this error code, like a failed link that returns a program.
    ErrorAfter(i32),
    /// The command does nothing, and reports success: it returns null, and writes no output.
    Nothing,
}

#[derive(Default)]
pub struct Script {
    /// By command: its fault, and whether that applies to one call only.
    pub faults: HashMap<&'static str, (Fault, bool)>,
    /// By query key and handle. Handle 0 matches every handle.
    pub query_results: HashMap<(&'static str, usize), Value>,
    /// By command and parameter.
    pub outputs: HashMap<(&'static str, &'static str), Value>,
    /// The commands whose address is null.
    pub hidden: HashSet<&'static str>,
    /// The commands that never invoke their callbacks.
    pub muted: HashSet<&'static str>,
    pub call_counts: HashMap<&'static str, usize>,
    pub recording: Option<Vec<Call>>,
}

impl Script {
    /// Counts and records a call of `command`, and returns the fault to inject.
    pub fn register_call(
        &mut self,
        command: &'static str,
        make_record: impl FnOnce() -> Call,
    ) -> Option<Fault> {
        *self.call_counts.entry(command).or_default() += 1;
        if let Some(calls) = &mut self.recording {
            calls.push(make_record());
        }
        let (fault, is_once) = *self.faults.get(command)?;
        if is_once {
            self.faults.remove(command);
        }
        Some(fault)
    }

    pub fn get_query_result(&self, key: &'static str, args: &Args) -> Option<Value> {
        let handles = args.list_handles().into_iter().rev().map(|(_, handle)| handle);
        handles.chain([0]).find_map(|handle| self.query_results.get(&(key, handle)).cloned())
    }

    pub fn get_output(&self, param: &'static str, args: &Args) -> Option<Value> {
        self.outputs.get(&(args.command.name, param)).cloned()
    }
}
