//! A layer for the OpenCL ICD loader. Set `OPENCL_LAYERS` to the path of the shared library.
//!
//! [`Layer`] has a method for each command. Override them in `src/user.rs`.

#![allow(non_snake_case, non_upper_case_globals, clippy::too_many_arguments)]

#[allow(clippy::unit_arg)]
mod calls;
mod dispatch;
mod entry;
mod exports;
mod extensions;
mod layer;
pub mod next;
mod panics;
mod revisions;
/// The C types and constants.
pub mod sys;
mod tables;
mod targets;
mod trace;
mod user;

pub use layer::Layer;
