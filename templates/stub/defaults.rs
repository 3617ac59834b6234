//! The default implementations: a few are selected by command name, the rest by parameter roles.

use std::any::Any;
use std::sync::Arc;

use crate::args::Args;
use crate::codes::*;
use crate::command::{Command, Len, Returns, Role};
use crate::commands::RELEASE_COMMANDS;
use crate::image::Image;
use crate::invocation::Invocation;
use crate::layout::{self, Layout};
use crate::lookup::find_command;
use crate::memory::Memory;
use crate::object::Object;
use crate::support::Result;
use crate::value::Value;
use crate::{events, query, svm, transfer};

/// Runs the default implementation of `command`.
///
/// # Safety
///
/// `values` must meet the requirements of [`Args::new`]. `R` must be the return type of `command`.
pub unsafe fn run_default<R>(command: &'static Command, values: &[&dyn Any]) -> R {
    // SAFETY: the caller guarantees `values` and `R`.
    unsafe {
        let call = Invocation::new(Args::new(command, values));
        call.finish_call(execute_command(&call).and_then(|it| write_handles(&call).map(|()| it)))
    }
}

/// Returns the address that the command returns, or 0.
fn execute_command(call: &Invocation) -> Result<usize> {
    write_outputs(call);
    let name = call.command.name;
    let has_role = |expected| call.find_param(|role| role == expected).is_some();
    match call.command.returns {
        _ if has_role(Role::OutEvent) => return transfer::enqueue_command(call),
        Returns::Created(kind) => return Ok(create_handle(call, kind)),
        Returns::Borrowed(kind) => return borrow_handle(call, kind),
        Returns::Buffer | Returns::Image | Returns::Pipe => {
            return Ok(Arc::new(create_memory_object(call)?).retain_handle());
        }
        Returns::Address if call.has_param("func_name") => return Ok(get_function_address(call)),
        Returns::Address => return svm::allocate_memory(call),
        Returns::Status | Returns::Other => {}
    }
    let is_retain = (name.strip_prefix("clRetain"))
        .is_some_and(|noun| find_command(&format!("clRelease{noun}")).is_some());
    match name {
        "clFinish" => {
            call.stub.schedule.wait_for_queue(Arc::as_ptr(&call.get_receiver()?) as usize)
        }
        "clWaitForEvents" => call.stub.schedule.wait_for_events(&call.list_objects())?,
        "clSetUserEventStatus" => events::set_user_status(call)?,
        "clSetEventCallback" => events::set_callback(call)?,
        "clBuildProgram" | "clCompileProgram" => notify_build(call, &*call.get_receiver()?),
        _ if call.get_word("mutable_handle") != 0 => create_command_handle(call)?,
        _ if has_role(Role::QueryValue) => query::run_query(call)?,
        _ if call.find_param(|role| matches!(role, Role::Items { .. })).is_some() => {
            write_list(call)?
        }
        _ if name.contains("Destructor") || name == "clSetProgramReleaseCallback" => {
            call.get_receiver()?.add_destructor(call.get_callback());
        }
        _ if is_retain => _ = call.get_receiver()?.retain_handle(),
        // SAFETY: the caller releases a reference that it holds.
        _ if RELEASE_COMMANDS.contains(&name) => unsafe { call.get_receiver()?.release_handle() },
        _ if name.contains("Free") => svm::free_memory(call),
        _ => {}
    }
    Ok(0)
}

/// Writes the scripted value, or else zeroes, to each output parameter.
fn write_outputs(call: &Invocation) {
    for (param, role) in call.command.params {
        if let Role::Out(layout, len) = *role {
            let value = call.stub.lock_script().get_output(param, call).unwrap_or(Value::Null);
            let mut bytes = if len == Len::Fixed(1) {
                layout.encode_value(&value)
            } else {
                layout.encode_array(&value)
            };
            bytes.resize(layout.get_size() * call.get_len(len), 0);
            // SAFETY: an output is null or valid for writes of `len` values.
            unsafe { layout::write_bytes(call.get_word(param), &bytes) }
        }
    }
}

/// Creates the handle of a recorded command, which its command buffer owns.
fn create_command_handle(call: &Invocation) -> Result<()> {
    let command =
        Object::new(call.stub.counter, call.platform, "cl_mutable_command_khr", Vec::new());
    let handle = call.get_receiver()?.add_owned_object(command);
    // SAFETY: `mutable_handle` is valid for a write of one handle.
    unsafe { layout::write_bytes(call.get_word("mutable_handle"), &handle.to_ne_bytes()) };
    Ok(())
}

fn create_handle(call: &Invocation, kind: &'static str) -> usize {
    let object = Arc::new(call.create_object(kind));
    if kind == "cl_program" {
        notify_build(call, &object);
    }
    object.retain_handle()
}

/// Returns an argument or an ancestor of C type `kind`, or else a new object that the first
/// argument owns. The program gets no reference to it.
fn borrow_handle(call: &Invocation, kind: &'static str) -> Result<usize> {
    let receiver = call.get_receiver()?;
    let mut related = call.list_objects().into_iter().chain(receiver.ancestors(kind));
    if let Some(object) = related.find(|object| object.kind == kind) {
        return Ok(Arc::as_ptr(&object) as usize);
    }
    let mut object = create_any_object(call, kind)?;
    // A reference to its owner would form a cycle.
    object.parents.clear();
    Ok(receiver.add_owned_object(object))
}

fn create_any_object(call: &Invocation, kind: &'static str) -> Result<Object> {
    if kind == "cl_mem" { create_memory_object(call) } else { Ok(call.create_object(kind)) }
}

/// Writes an object to each output for one handle.
fn write_handles(call: &Invocation) -> Result<()> {
    for (param, role) in call.command.params {
        if let Role::OutHandle { kind, created } = *role
            && call.get_word(param) != 0
        {
            let handle = match created {
                true => Arc::new(create_any_object(call, kind)?).retain_handle(),
                false => borrow_handle(call, kind)?,
            };
            // SAFETY: the output is valid for a write of one handle.
            unsafe { layout::write_bytes(call.get_word(param), &handle.to_ne_bytes()) };
        }
    }
    Ok(())
}

fn create_memory_object(call: &Invocation) -> Result<Object> {
    let mut object = call.create_object("cl_mem");
    let image = (call.command.returns == Returns::Image).then(|| Image::new(call)).transpose()?;
    // SAFETY: the `buffer` of a `cl_image_desc` is null or a live memory object.
    let source = image.as_ref().and_then(|image| unsafe { Object::from_address(image.source) });
    object.parents.extend(source);
    let parent = object.parents.iter().find_map(|parent| parent.memory.as_ref());
    object.memory = Some(Memory::new(call, image, parent)?);
    Ok(object)
}

/// Invokes the build callback of the call, if there is one.
fn notify_build(call: &Invocation, program: &Object) {
    if let Some(callback) = call.get_callback() {
        // SAFETY: the parameters of a build callback are the program and `user_data`.
        unsafe { callback.invoke_with(program) }
    }
}

fn get_function_address(call: &Invocation) -> usize {
    let name = call.get_value("func_name");
    call.stub.get_extension_address(call.platform, &String::from_utf8_lossy(name.bytes()))
}

/// Lists the platforms, the devices, one image format, or two of anything else.
fn write_list(call: &Invocation) -> Result<()> {
    let items = call.command.params.iter().find_map(|(param, role)| match *role {
        Role::Items { layout, created } => Some((*param, layout, created)),
        _ => None,
    });
    let (param, layout, created) = items.ok_or(CL_INVALID_VALUE)?;
    let (address, scripted) =
        (call.get_word(param), call.stub.lock_script().get_output(param, call));
    let types = CL_DEVICE_TYPE_DEFAULT | CL_DEVICE_TYPE_ACCELERATOR;
    let mut items: Vec<Value> = match layout {
        _ if created => vec![Value::Null; 2],
        _ if scripted.is_some() => scripted.iter().flat_map(Value::items).cloned().collect(),
        Layout::Handle("cl_platform_id") => {
            let platforms = call.stub.platforms::<()>();
            if platforms.is_empty() {
                call.write_output(|role| matches!(role, Role::OutSize(_)), 0);
                return Err(CL_PLATFORM_NOT_FOUND_KHR);
            }
            platforms.into_iter().map(Value::from).collect()
        }
        Layout::Handle("cl_device_id") => {
            let devices = call.stub.devices::<()>(call.platform);
            if devices.is_empty()
                || call.has_param("device_type") && call.get_word("device_type") & types == 0
            {
                return Err(CL_DEVICE_NOT_FOUND);
            }
            devices.into_iter().map(Value::from).collect()
        }
        _ if call.has_param("image_formats") => vec![[CL_RGBA, CL_UNORM_INT8].into()],
        _ => vec![Value::Null; 2],
    };
    call.write_output(|role| matches!(role, Role::OutSize(_)), items.len());
    if address == 0 {
        return Ok(());
    }
    let capacity = call.find_word(|role| matches!(role, Role::Capacity(_)));
    if capacity == 0 || created && capacity < items.len() {
        return Err(CL_INVALID_VALUE);
    }
    items.truncate(capacity);
    if let (Layout::Handle(kind), true) = (layout, created) {
        items.fill_with(|| create_handle(call, kind).into());
    }
    // SAFETY: `address` is valid for writes of `capacity` items.
    unsafe { layout::write_bytes(address, &layout.encode_array(&Value::List(items))) };
    Ok(())
}
