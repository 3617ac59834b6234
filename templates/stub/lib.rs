//! An OpenCL driver that runs no kernels, for testing bindings and trying out extensions.
//!
//! - [`Driver`] has a method for each command. Override them in [`vendor`].
//! - A [`Stub`] is one instance of the driver, which a test scripts and inspects.
//! - As a shared library, this crate serves [`vendor::stub`] to an ICD loader or to a program
//!   that opens it by path.

#![allow(non_snake_case, non_upper_case_globals, clippy::too_many_arguments)]

mod args;
mod block;
mod builtin_queries;
mod call;
mod codes;
mod command;
mod commands;
mod defaults;
mod dispatch;
mod driver;
mod enter;
mod entry;
mod events;
#[cfg(feature = "exports")]
mod exports;
mod fallback;
mod image;
mod invocation;
mod layout;
mod linkage;
mod lookup;
mod memory;
mod object;
mod platform;
mod query;
mod registry;
mod schedule;
mod script;
mod scripting;
mod setup;
mod slots;
mod stub;
mod support;
mod svm;
/// The C types and constants.
pub mod sys;
mod transfer;
mod value;
pub mod vendor;

pub use call::Call;
pub use driver::Driver;
pub use enter::is_in_call;
pub use object::Object;
pub use platform::Platform;
pub use script::Fault;
pub use setup::Defaults;
pub use stub::Stub;
pub use value::Value;
