//! A call in progress: its arguments, with the instance and the platform that it is routed to.

use std::mem::MaybeUninit;
use std::ops::Deref;
use std::sync::Arc;

use crate::args::Args;
use crate::call::Call;
use crate::codes::*;
use crate::command::{Command, Returns, Role};
use crate::object::{Callback, Object};
use crate::stub::Stub;
use crate::support::Result;

pub struct Invocation<'a> {
    args: Args<'a>,
    pub stub: &'static Stub,
    /// The index of the platform in `stub`.
    pub platform: usize,
}

impl<'a> Deref for Invocation<'a> {
    type Target = Args<'a>;

    fn deref(&self) -> &Args<'a> {
        &self.args
    }
}

impl<'a> Invocation<'a> {
    /// Routes a call by its first object, or else to the current instance.
    pub fn new(args: Args<'a>) -> Self {
        let call = Self { args, stub: Stub::get_current(), platform: 0 };
        match call.get_receiver().ok().or_else(|| call.find_platform_in_properties()) {
            Some(object) => {
                Self { args, stub: Stub::get_owner(&object), platform: object.platform }
            }
            None => call,
        }
    }

    fn find_platform_in_properties(&self) -> Option<Arc<Object>> {
        let is_context = self.command.returns == Returns::Created("cl_context");
        let properties = is_context.then(|| self.get_value("properties"))?;
        // SAFETY: the value of this property is a platform handle.
        unsafe { Object::from_address(properties.property(CL_CONTEXT_PLATFORM)?.word()) }
    }

    /// Copies the arguments and their input pointees.
    pub fn to_record(&self) -> Call {
        let args = self.command.params.iter().map(|(name, _)| (*name, self.get_value(name)));
        Call { command: self.command.name, platform: self.platform, args: args.collect() }
    }

    /// Returns every object argument.
    pub fn list_objects(&self) -> Vec<Arc<Object>> {
        let handles = self.list_handles().into_iter();
        // SAFETY: a handle argument is null or live.
        handles.filter_map(|(_, handle)| unsafe { Object::from_address(handle) }).collect()
    }

    /// Returns the first object argument.
    pub fn get_receiver(&self) -> Result<Arc<Object>> {
        self.list_objects().into_iter().next().ok_or(CL_INVALID_VALUE)
    }

    /// Returns the callback argument, unless it is null or a test has suppressed it.
    pub fn get_callback(&self) -> Option<Callback> {
        let function = self.find_word(|role| role == Role::Callback);
        let user_data = self.find_word(|role| role == Role::UserData);
        (function != 0 && !self.stub.lock_script().muted.contains(self.command.name))
            .then_some(Callback { function, user_data })
    }

    /// Creates a child of the object arguments, or of the platform's devices if there are none.
    pub fn create_object(&self, kind: &'static str) -> Object {
        let mut parents = self.list_objects();
        if parents.is_empty() {
            parents.extend_from_slice(self.stub.get_root_devices(self.platform));
        }
        let mut object = Object::new(self.stub.counter, self.platform, kind, parents);
        object.origin = self.to_record();
        if self.command.name == "clCreateUserEvent" {
            object.set_status(CL_SUBMITTED);
        }
        object
    }

    /// Writes `errcode_ret`, and converts `outcome` to the command's return value.
    ///
    /// # Safety
    ///
    /// `R` must be the command's return type.
    pub unsafe fn finish_call<R>(&self, outcome: Result<usize>) -> R {
        self.write_output(|role| role == Role::ErrorCode, outcome.err().unwrap_or(CL_SUCCESS));
        // SAFETY: the caller guarantees `R`.
        unsafe { make_return_value(self.command, outcome) }
    }
}

/// Converts an address or an error code to the return value of `command`.
///
/// # Safety
///
/// `R` must be the return type of `command`.
pub unsafe fn make_return_value<R>(command: &Command, outcome: Result<usize>) -> R {
    let mut result = MaybeUninit::<R>::zeroed();
    // SAFETY: `returns` says whether `R` is a status or a pointer, and the all-zero bit pattern is
    // valid for every C type.
    unsafe {
        match (command.returns, outcome) {
            (Returns::Status, Err(code)) => result.as_mut_ptr().cast::<i32>().write(code),
            (Returns::Status | Returns::Other, _) | (_, Err(_)) => {}
            (_, Ok(address)) => result.as_mut_ptr().cast::<*mut u8>().write(address as *mut u8),
        }
        result.assume_init()
    }
}
