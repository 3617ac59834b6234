//! The result type and the lock helper that all modules use.

use std::sync::{Mutex, MutexGuard, PoisonError};

/// A value, or an OpenCL error code.
pub type Result<T> = std::result::Result<T, i32>;

/// Locks `mutex` and ignores poisoning, because a panic fails one call and not the driver.
pub fn lock_mutex<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
