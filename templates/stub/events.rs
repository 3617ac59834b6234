//! The default implementations that create, complete and observe events.

use std::sync::Arc;

use crate::codes::*;
use crate::command::Role;
use crate::invocation::Invocation;
use crate::object::Object;
use crate::schedule::{PendingCommand, Work, invoke_due_callbacks};
use crate::support::{Result, lock_mutex};

/// Enqueues `work`, waits for it if the call is blocking, and returns its event if requested.
pub fn submit_work(call: &Invocation, work: Work) -> Result<()> {
    let (schedule, queue) = (&call.stub.schedule, call.get_receiver()?);
    let event = Object::new(call.stub.counter, call.platform, "cl_event", vec![queue.clone()]);
    event.set_status(CL_QUEUED);
    let event = Arc::new(event);
    schedule.submit_command(PendingCommand {
        queue: Arc::as_ptr(&queue) as usize,
        event: event.clone(),
        objects: call.list_objects(),
        work: Some(work),
    });
    if call.find_word(|role| role == Role::Blocking) != 0 {
        schedule.wait_for_events(std::slice::from_ref(&event))?;
    }
    if call.find_word(|role| role == Role::OutEvent) != 0 {
        call.write_output(|role| role == Role::OutEvent, event.retain_handle());
    }
    Ok(())
}

pub fn set_user_status(call: &Invocation) -> Result<()> {
    let (event, new_status) = (call.get_receiver()?, call.get_word("execution_status") as i32);
    match event.get_status() {
        _ if event.origin.command != "clCreateUserEvent" => return Err(CL_INVALID_EVENT),
        _ if new_status > CL_COMPLETE => return Err(CL_INVALID_VALUE),
        CL_SUBMITTED => call.stub.schedule.finish_event(&event, new_status),
        _ => return Err(CL_INVALID_OPERATION),
    }
    call.stub.schedule.run_ready_commands(None);
    Ok(())
}

pub fn set_callback(call: &Invocation) -> Result<()> {
    let (event, trigger) = (call.get_receiver()?, call.get_word("command_exec_callback_type"));
    let callback = call.get_callback().map(|callback| (trigger as i32, callback));
    lock_mutex(&event.event_state).callbacks.extend(callback);
    invoke_due_callbacks(&event);
    Ok(())
}
