//! Assertions on the C calls that a wrapper makes.

use std::cell::RefCell;
use std::collections::BTreeSet;

use crate::harness::*;

thread_local! {
    /// The commands whose arguments have been checked on this thread.
    pub static CHECKED_COMMANDS: RefCell<BTreeSet<&'static str>> = RefCell::default();
}

/// The commands that return no error code.
const COMMANDS_WITHOUT_STATUS: [&str; 10] = [
    "clGetExtensionFunctionAddress",
    "clGetExtensionFunctionAddressForPlatform",
    "clIcdGetFunctionAddressForPlatformKHR",
    "clLogMessagesToStderrAPPLE",
    "clLogMessagesToStdoutAPPLE",
    "clLogMessagesToSystemLogAPPLE",
    "clSVMAlloc",
    "clSVMAllocARM",
    "clSVMFree",
    "clSVMFreeARM",
];

/// `assert_call!(fixture, wrapper => command(arguments))` runs `wrapper` twice. The first run must
/// return the error injected into `command`. The second must pass exactly `arguments` (see
/// [`ExpectedArguments`]). Evaluates to the result of the second run.
///
/// Returned handles need no assertion: a wrong one leaks the stub's object and fails the fixture.
macro_rules! assert_call {
    ($fixture:ident, $wrapper:expr => $command:ident($($argument:expr),*)) => {{
        let (result, call) =
            $fixture.call_with_and_without_error(stringify!($command), || $wrapper);
        $crate::commands::assertions::assert_arguments(&call, &[$(&$argument),*]);
        result
    }};
}

/// [`assert_call!`] for a command that acquires or releases memory objects.
macro_rules! assert_acquire_or_release {
    ($fixture:ident, $extension:ident.$method:ident => $command:ident) => {{
        let (queue, mem_objects, event) =
            (&$fixture.queue, $fixture.get_mem_objects(), &$fixture.events[0]);
        assert_call!($fixture, $extension.$method(queue, &mem_objects, &[event])
            => $command(queue, 2, mem_objects, 1, [event], NON_NULL));
    }};
}
pub(super) use {assert_acquire_or_release, assert_call};

#[track_caller]
pub fn assert_arguments(call: &Call, arguments: &[&dyn ExpectedArguments]) {
    let expected: Vec<_> = arguments.iter().flat_map(|argument| argument.to_matchers()).collect();
    assert_eq!(call.args.len(), expected.len(), "wrong argument count in {call:?}");
    for ((param, actual), expected) in call.args.iter().zip(expected) {
        match expected {
            Some(value) => _ = call.passes(param, value),
            None => assert_ne!(*actual, NULL, "`{param}` of `{}`", call.command),
        }
    }
    CHECKED_COMMANDS.with_borrow_mut(|commands| commands.insert(call.command));
}

impl Fixture {
    #[track_caller]
    pub(super) fn call_with_and_without_error<T>(
        &self,
        command: &str,
        mut wrapper: impl FnMut() -> Result<T>,
    ) -> (T, Call) {
        if !COMMANDS_WITHOUT_STATUS.contains(&command) {
            self.stub.fail_once(command, CL_OUT_OF_RESOURCES);
            let error = wrapper().map(drop).unwrap_err();
            assert_eq!(
                error.to_string(),
                format!("{command} failed with CL_OUT_OF_RESOURCES (-5)")
            );
        }
        let (result, calls) = self.stub.record(wrapper);
        (result.unwrap(), calls.into_iter().rfind(|call| call.command == command).unwrap())
    }

    /// Asserts that cloning `object` with `clone_handle` and dropping the clone calls exactly
    /// `commands`: a retain and a release.
    #[track_caller]
    pub(super) fn assert_retain_release<T: ExpectedArguments>(
        &self,
        object: &T,
        clone_handle: fn(&T) -> T,
        commands: [&str; 2],
    ) {
        // The first call on an extension object looks up function addresses.
        drop(clone_handle(object));
        let ((), mut calls) = self.stub.record(|| drop(clone_handle(object)));
        // Wrapping a raw kernel also queries its state and retains its program.
        calls.retain(|call| commands[0] != "clRetainKernel" || commands.contains(&call.command));
        assert_eq!(calls.iter().map(|call| call.command).collect::<Vec<_>>(), commands);
        for call in &calls {
            assert_arguments(call, &[object]);
        }
    }
}
