//! Preconditions on the capabilities of a device.

use super::get_limit;
use crate::runtime::constants::*;
use crate::runtime::{Call, Object, PropertyList, Word};
use crate::{Device, Event, Result};

/// Whether `device` is PoCL's CPU device that runs commands on the threads of its callers.
#[inline]
fn is_single_threaded(device: &Device) -> bool {
    device.name().is_ok_and(|name| name.starts_with("basic") || name.starts_with("cpu-minimal"))
}

impl Call {
    /// Checks that `events` belong to one context.
    #[inline]
    pub fn check_same_context(self, events: &[&Event]) -> Result<()> {
        let Some(first) = events.first() else {
            return self.reject(CL_INVALID_VALUE, format_args!("the list of events is empty"));
        };
        for event in events {
            Call::new(self.command(), first.owner()).check_owner(event.owner())?;
        }
        Ok(())
    }

    /// Checks that the `flags` of a queue do not ask for a device queue.
    #[inline]
    pub fn check_host_queue_flags(self, flags: u64) -> Result<()> {
        if flags & (CL_QUEUE_ON_DEVICE | CL_QUEUE_ON_DEVICE_DEFAULT) == 0 {
            return Ok(());
        }
        self.reject(CL_INVALID_VALUE, format_args!("this command cannot create a device queue"))
    }

    /// Checks that `device` supports the device queue that `properties` ask for, if any.
    #[inline]
    pub fn check_queue_properties(
        self,
        device: &Device,
        properties: &PropertyList<impl Word>,
    ) -> Result<()> {
        const REQUIRED: u64 = CL_QUEUE_ON_DEVICE | CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE;
        let get = |key: u32| properties.get(key.into()).and_then(<[u64]>::first).copied();
        let (flags, size) = (get(CL_QUEUE_PROPERTIES).unwrap_or(0), get(CL_QUEUE_SIZE));
        if flags & (CL_QUEUE_ON_DEVICE | CL_QUEUE_ON_DEVICE_DEFAULT) == 0 {
            return Ok(());
        }
        if flags & REQUIRED != REQUIRED {
            let detail =
                format_args!("a device queue needs ON_DEVICE and OUT_OF_ORDER_EXEC_MODE_ENABLE");
            return self.reject(CL_INVALID_VALUE, detail);
        }
        match (get_limit::<u32>(device, CL_DEVICE_QUEUE_ON_DEVICE_MAX_SIZE), size) {
            (0, _) => self.reject(
                CL_INVALID_QUEUE_PROPERTIES,
                format_args!("the device does not support device queues"),
            ),
            (limit, Some(size)) if size > limit.into() => self.reject(
                CL_INVALID_VALUE,
                format_args!("queue size {size} exceeds the device's limit {limit}"),
            ),
            _ => Ok(()),
        }
    }

    /// Checks that `device` is not PoCL's single-threaded one, unless all devices of `context` are.
    #[inline]
    pub fn check_single_threaded_device(
        self,
        context: &crate::Context,
        device: &Device,
    ) -> Result<()> {
        if !is_single_threaded(device) || context.devices()?.iter().all(is_single_threaded) {
            return Ok(());
        }
        let detail = format_args!(
            "this driver deadlocks if the device shares a context with a device of another kind"
        );
        self.reject(CL_INVALID_DEVICE, detail)
    }

    /// Checks that no device of `context` is PoCL's single-threaded one.
    #[inline]
    pub fn check_no_single_threaded_device(self, context: &crate::Context) -> Result<()> {
        if !context.devices()?.iter().any(is_single_threaded) {
            return Ok(());
        }
        let detail = format_args!(
            "this driver deadlocks if its single-threaded device waits for a user event"
        );
        self.reject(CL_INVALID_OPERATION, detail)
    }

    /// Checks that `properties` partition `device` into no more compute units than it has.
    #[inline]
    pub fn check_partition(
        self,
        device: &Device,
        properties: &PropertyList<impl Word>,
    ) -> Result<()> {
        self.ensure(!properties.is_empty(), "the partition is empty")?;
        let unit_count = u64::from(get_limit::<u32>(device, CL_DEVICE_MAX_COMPUTE_UNITS));
        for (key, status) in [
            (CL_DEVICE_PARTITION_EQUALLY, CL_INVALID_VALUE),
            (CL_DEVICE_PARTITION_EQUALLY_EXT, CL_INVALID_VALUE),
            (CL_DEVICE_PARTITION_BY_COUNTS, CL_INVALID_DEVICE_PARTITION_COUNT),
            (CL_DEVICE_PARTITION_BY_COUNTS_EXT, CL_INVALID_DEVICE_PARTITION_COUNT),
        ] {
            let Some(counts) = properties.get(key) else { continue };
            let total = counts.iter().fold(0u64, |total, count| total.saturating_add(*count));
            if total == 0 || unit_count != 0 && total > unit_count {
                let detail = format_args!(
                    "the partition needs {total} compute units, and the device has {unit_count}"
                );
                return self.reject(status, detail);
            }
        }
        if properties.get(CL_DEVICE_PARTITION_BY_NAMES_EXT).is_some_and(<[u64]>::is_empty) {
            return self
                .reject(CL_INVALID_VALUE, format_args!("the partition names no compute unit"));
        }
        Ok(())
    }

    /// Checks the `input_value` of a sub-group query, which the driver multiplies or divides by.
    #[inline]
    pub fn check_sub_group_input(self, param_name: u32, input_value: &[u8]) -> Result<()> {
        let max_len = match param_name {
            CL_KERNEL_LOCAL_SIZE_FOR_SUB_GROUP_COUNT => 1,
            CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE | CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE => 3,
            _ => return Ok(()),
        };
        let (sizes, _) = input_value.as_chunks();
        let multiply =
            |product: usize, size: &_| product.saturating_mul(usize::from_ne_bytes(*size));
        let product = sizes.iter().fold(1, multiply);
        if (1..=max_len).contains(&sizes.len()) && (1..=i32::MAX as usize).contains(&product) {
            return Ok(());
        }
        self.reject(
            CL_INVALID_VALUE,
            format_args!(
                "`input_value` must be 1 to {max_len} sizes, whose product is from 1 to {}",
                i32::MAX
            ),
        )
    }
}
