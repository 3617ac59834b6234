//! Tests of the raw crate.

mod constants;
mod dispatch;
mod drivers;
#[cfg(all(target_arch = "x86_64", target_os = "linux"))]
mod expected_values;
mod fallbacks;
mod loading;
mod system_library;

// The stub's `slots.rs` imports its macro from `crate::fallback`.
use fallbacks::assertions as fallback;
