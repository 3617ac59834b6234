//! Your driver. `opencl-bindgen stub-driver` writes this file only if it is missing.

use crate::{Driver, Platform, Stub};

/// Your driver's state.
#[derive(Debug, Default)]
pub struct Vendor;

// To override a command, copy its method from `driver.rs`; its types are in `crate::sys`.
// `crate::Defaults` has the default behavior, for the cases that you do not handle.
impl Driver for Vendor {}

/// Creates the instance that serves a loader. Set query results here, with [`Stub::answer`].
pub fn stub() -> &'static Stub {
    Stub::new(Vendor, [Platform::default()])
}
