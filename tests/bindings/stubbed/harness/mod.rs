//! The fixture, assertions and imports that all tests share.

mod child_process;
mod errors;
mod expected_arguments;
mod fixture;

pub use std::ptr::{null, null_mut};

pub use opencl_bindings::ext::*;
pub use opencl_bindings::*;
pub use opencl_stub::{Call, Defaults, Fault, Stub, Value};
pub use sys::*;

pub use child_process::run_in_child_process;
pub use errors::*;
pub use expected_arguments::*;
pub use fixture::*;
