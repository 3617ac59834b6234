//! Keeps sub-devices alive while a driver may use them.
//!
//! PoCL's queues and sub-devices point to a sub-device without retaining it, and so do Intel's
//! contexts. Root devices are never freed.

use std::mem::ManuallyDrop;

use super::{Global, lock_mutex};
use crate::{Context, Device, sys};

/// The address of each context, with that of a device that it retains. A missing pair only costs
/// a second reference, but a stale pair would omit the first.
static RETAINED_DEVICES: Global<Vec<[usize; 2]>> = Global::new(Vec::new());

/// A partition that is never released, on a platform with [`super::Quirks::SUB_DEVICES_NOT_FREED`].
#[allow(dead_code, reason = "OpenCL 1.1 has no partitions")]
struct Partition {
    /// The address of the parent, which is never freed, and the properties.
    key: String,
    /// Empty while the driver creates them.
    devices: Vec<Device>,
}

static PARTITIONS: Global<Vec<Partition>> = Global::new(Vec::new());

#[cfg(has = "clCreateSubDevices")]
impl Device {
    /// Returns the sub-devices of an equal partition if it can, so that repeating one leaks nothing.
    #[inline]
    pub(crate) fn reuse_sub_devices(
        &self,
        properties: &crate::DevicePartition,
    ) -> Option<crate::Result<Vec<Self>>> {
        use super::Object;
        let _lock = super::Lock::acquire_objects(&[&[self]]);
        let key = format!("{:?} {properties:?}", self.as_raw());
        // In these cases a context's reference is never released, so the count does not show use.
        let is_shared = self.dispatch().has_quirk(super::Quirks::SUB_DEVICE_USED_AFTER_CONTEXT)
            || self.dispatch().version() < crate::Version::new(3, 0, 0);
        let is_available = |device| {
            is_shared
                || super::preconditions::get_limit::<u32>(
                    device,
                    super::constants::CL_DEVICE_REFERENCE_COUNT,
                ) == 1
        };
        let mut partitions = lock_mutex(&PARTITIONS);
        for Partition { key: other_key, devices } in partitions.iter() {
            if *other_key == key && devices.iter().all(is_available) {
                // An empty entry means that this is the nested call below.
                return (!devices.is_empty()).then(|| Ok(devices.clone()));
            }
        }
        partitions.insert(0, Partition { key: key.clone(), devices: Vec::new() });
        drop(partitions);
        let result = self.create_sub_devices(properties);
        let mut partitions = lock_mutex(&PARTITIONS);
        partitions.retain(|other| other.key != key || !other.devices.is_empty());
        if let Ok(devices @ [_, ..]) = result.as_deref() {
            partitions.push(Partition { key, devices: devices.to_vec() });
        }
        Some(result)
    }
}

/// A reference to `device` that is not released on drop, unless it is known to be a root device.
#[inline]
fn retain_sub_device(device: &Device) -> Option<ManuallyDrop<Device>> {
    #[cfg(has = "CL_DEVICE_PARENT_DEVICE")]
    if super::Object::dispatch(device).version() >= crate::Version::new(1, 2, 0)
        && device.parent_device().is_ok_and(|parent| parent.is_null())
    {
        return None;
    }
    Some(ManuallyDrop::new(device.clone()))
}

/// Retains `device` until `context`, and so each of its queues, is destroyed. Before OpenCL 3.0 a
/// context does not report its destruction, so the device is leaked. So it is where a driver uses
/// it after the report.
#[inline]
pub fn retain_device_for_context(_context: &Context, device: &Device) {
    let _retained = retain_sub_device(device);
    #[cfg(has = "clSetContextDestructorCallback")]
    if let Some(retained) = _retained
        && !super::Object::dispatch(_context)
            .has_quirk(super::Quirks::SUB_DEVICE_USED_AFTER_CONTEXT)
        && super::Object::dispatch(_context).core().clSetContextDestructorCallback.is_some()
    {
        release_with_context(_context, retained);
    }
}

/// Releases `device` when `context` is destroyed, or now if the context already retains it.
#[cfg(has = "clSetContextDestructorCallback")]
#[inline]
fn release_with_context(context: &Context, device: ManuallyDrop<Device>) {
    let pair = [context.as_raw().addr(), device.as_raw().addr()];
    let release = move || drop(ManuallyDrop::into_inner(device));
    let mut pairs = lock_mutex(&RETAINED_DEVICES);
    if pairs.contains(&pair) {
        drop(pairs);
        return release();
    }
    pairs.push(pair);
    drop(pairs);
    let _ = context.set_destructor_callback(move || {
        lock_mutex(&RETAINED_DEVICES).retain(|other| *other != pair);
        release();
    });
}

/// Records that `context` is new. It may have the address of one whose callback is still to come.
#[inline]
pub fn clear_context_devices(context: sys::cl_context) {
    lock_mutex(&RETAINED_DEVICES).retain(|&[other, _]| other != context.addr());
}

/// Leaks a sub-device that has been partitioned, because its parts do not report their destruction.
#[inline]
pub fn leak_device(device: &Device) {
    // One more reference would prevent the reuse of its partition.
    if !lock_mutex(&PARTITIONS).iter().any(|partition| partition.devices.contains(device)) {
        let _ = retain_sub_device(device);
    }
}
