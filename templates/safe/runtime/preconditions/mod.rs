//! Preconditions of the specification that not every driver checks.
//!
//! Each is a method of [`Call`](super::Call), which `preconditions` in the annotations names. It
//! fails with the status code that the specification requires. A limit that a device reports as 0
//! is left to the driver.

mod device;
#[cfg(has = "cl_image_format")]
mod image;
mod memory;
mod program;

use crate::{Context, Device, Result};

/// The result of a device query for a number; 0 if the device does not know the query.
#[inline]
pub(super) fn get_limit<T: Copy + Default + crate::Pod>(device: &Device, key: u32) -> T {
    // SAFETY: the callers pass keys of queries that only write a number, and `T` is `Pod`.
    unsafe { device.info(key).and_then(|query| query.value()) }.unwrap_or_default()
}

/// Calls `visit` with each device of `context`. It takes no reference, so it is cheap.
#[inline]
fn visit_devices(context: &Context, visit: &mut dyn FnMut(&Device)) -> Result<()> {
    // SAFETY: the query only writes handles, of devices that `context` keeps alive.
    let devices = unsafe { context.info(crate::sys::CL_CONTEXT_DEVICES)?.array() }?;
    for device in devices {
        // SAFETY: `context` keeps its devices alive.
        unsafe { visit_device(device, context.0.owner().dispatch, visit) };
    }
    Ok(())
}

/// Calls `visit` with `device`, unless it is null.
///
/// # Safety
///
/// `device` must be null, or a live device of the platform of `dispatch`.
#[inline]
pub(super) unsafe fn visit_device(
    device: crate::sys::cl_device_id,
    dispatch: &'static super::Dispatch,
    visit: &mut dyn FnMut(&Device),
) {
    if let Some(device) = std::ptr::NonNull::new(device) {
        let handle = super::Handle::new(device, super::Owner::new(dispatch));
        visit(&std::mem::ManuallyDrop::new(Device(handle)));
    }
}
