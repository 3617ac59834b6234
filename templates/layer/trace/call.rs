//! Traces one call.

use std::cell::Cell;
use std::fmt::{Result, Write};
use std::time::Instant;

use super::arguments::Arguments;
use super::command::{Command, Len, References, Role};
use super::settings::SETTINGS;
use super::summary::lock_summary;
use super::value::Type;

pub struct Call<'a> {
    command: &'static Command,
    addresses: &'a [*mut u8],
    /// The arguments as text, each followed by a newline. They are formatted before the call, which
    /// may overwrite its inputs.
    inputs: String,
    /// Replace null outputs for the status and for the length of a result.
    substitutes: &'a [Cell<u64>; 2],
    start_time: Option<Instant>,
}

impl<'a> Call<'a> {
    /// Starts to trace a call, and may replace null arguments with pointers to `substitutes`.
    ///
    /// # Safety
    ///
    /// `addresses` must be valid for writes, and meet the requirements of [`Arguments::new`] until
    /// [`Self::end`] returns.
    pub unsafe fn begin(
        command: &'static Command,
        addresses: &'a [*mut u8],
        substitutes: &'a [Cell<u64>; 2],
    ) -> Self {
        let mut call =
            Self { command, addresses, inputs: String::new(), substitutes, start_time: None };
        let is_printed = SETTINGS.is_printed(command);
        if is_printed {
            let mut inputs = String::with_capacity(256);
            for index in 0..addresses.len() {
                let _ = call.get_arguments().write_input(&mut inputs, index);
                inputs.push('\n');
            }
            call.inputs = inputs;
        }
        if is_printed || SETTINGS.has_summary {
            call.substitute_null_outputs();
        }
        if SETTINGS.has_summary {
            // After the call, another thread could already have a new object at the same address.
            if let [References::Releases] = command.references {
                lock_summary().remove_reference(call.get_arguments().get_pointer(0).addr());
            }
            call.start_time = Some(Instant::now());
        }
        call
    }

    /// Prints and counts the call, and returns `result`.
    ///
    /// # Safety
    ///
    /// `result` must be the result of the call.
    pub unsafe fn end<R>(self, result: R) -> R {
        // SAFETY: the caller guarantees `result`.
        unsafe { self.record_result((&raw const result).cast()) };
        result
    }

    fn get_arguments(&self) -> Arguments<'a> {
        // SAFETY: the caller of `begin` guarantees `addresses`.
        unsafe { Arguments::new(self.command, self.addresses) }
    }

    fn substitute_null_outputs(&self) {
        let (arguments, [status, length]) = (self.get_arguments(), self.substitutes);
        for (index, (_, role)) in self.command.params.iter().enumerate() {
            let (output_index, substitute) = match *role {
                Role::StatusOutput => (index, status),
                // If both the buffer and its length are null, the driver may have to fail the call.
                Role::QueryValue { size: len, .. } | Role::Output(_, Len::Written { len, .. })
                    if !arguments.get_pointer(index).is_null() =>
                {
                    (len, length)
                }
                _ => continue,
            };
            if arguments.get_pointer(output_index).is_null() {
                // SAFETY: the argument is a writable pointer to an integer of at most 8 bytes.
                unsafe {
                    self.addresses[output_index].cast::<*mut u64>().write(substitute.as_ptr())
                };
            }
        }
    }

    /// # Safety
    ///
    /// `result` must point to the result of the call.
    unsafe fn record_result(&self, result: *const u8) {
        let duration = self.start_time.map(|start_time| start_time.elapsed());
        let (command, arguments) = (self.command, self.get_arguments());
        let status_index = command.params.iter().position(|it| matches!(it.1, Role::StatusOutput));
        let status_address = match command.result {
            Some(Type::Status) if status_index.is_none() => result,
            _ => status_index.map_or_default(|index| arguments.get_pointer(index)),
        };
        // SAFETY: the address is that of the result or of the status output.
        let read_status = || unsafe { Type::Status.read_integer(status_address) };
        let status = (!status_address.is_null()).then(read_status);
        if SETTINGS.is_printed(command) {
            let mut line = String::with_capacity(self.inputs.len() + 256);
            // SAFETY: the caller guarantees `result`.
            let _ = unsafe { self.write_line(&mut line, result, status) };
            SETTINGS.print_text(&line);
        }
        if let Some(duration) = duration {
            let has_failed = status.is_some_and(|status| status != 0);
            lock_summary().add_call(command, duration, has_failed);
            // SAFETY: the caller guarantees `result`.
            unsafe { self.record_references(result, has_failed) };
        }
    }

    /// # Safety
    ///
    /// `result` and `status` must be those of the call.
    unsafe fn write_line(
        &self,
        out: &mut String,
        result: *const u8,
        status: Option<i128>,
    ) -> Result {
        let Command { name, params, .. } = self.command;
        out.extend([name, "("]);
        for (index, ((name, _), input)) in params.iter().zip(self.inputs.lines()).enumerate() {
            out.extend([if index == 0 { "" } else { ", " }, name, ": "]);
            // SAFETY: an output is only read if the call has succeeded.
            let write_output = || unsafe { self.get_arguments().write_output(out, index) };
            if (status == Some(0) && input != "NULL").then(write_output).flatten().is_none() {
                out.push_str(input);
            }
        }
        out.push(')');
        if let Some(ty) = &self.command.result {
            out.push_str(" -> ");
            // SAFETY: the caller guarantees `result`.
            unsafe { ty.write_value(out, result) }?;
        }
        if let Some(status) = status
            && params.iter().any(|(_, role)| matches!(role, Role::StatusOutput))
        {
            out.push_str(if self.command.result.is_some() { ", " } else { " -> " });
            Type::Status.write_integer(out, status)?;
        }
        out.write_char('\n')
    }

    /// # Safety
    ///
    /// `result` and `has_failed` must describe the call.
    unsafe fn record_references(&self, result: *const u8, has_failed: bool) {
        let (command, arguments) = (self.command, self.get_arguments());
        let mut summary = lock_summary();
        for change in command.references {
            match (change, has_failed) {
                (References::Retains, false) | (References::Releases, true) => {
                    summary.add_reference(arguments.get_pointer(0).addr());
                }
                // A failed `clLinkProgram` may return a program.
                (References::Returns(type_name), _) => {
                    // SAFETY: the result is a handle.
                    summary.add_object(
                        unsafe { result.cast::<usize>().read() },
                        type_name,
                        command,
                    );
                }
                (&References::Outputs(index, type_name), false) => {
                    let handles = arguments.get_pointer(index).cast::<usize>();
                    let Role::Output(_, len) = command.params[index].1 else { continue };
                    // SAFETY: the call has succeeded.
                    let len = unsafe { arguments.find_len(len) }.filter(|_| !handles.is_null());
                    for offset in 0..len.unwrap_or(0) {
                        // SAFETY: the call has written `len` handles.
                        let handle = unsafe { handles.add(offset).read_unaligned() };
                        summary.add_object(handle, type_name, command);
                    }
                }
                _ => {}
            }
        }
    }
}
