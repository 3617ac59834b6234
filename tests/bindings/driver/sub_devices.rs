//! Sub-devices.

use opencl_bindings::*;

use crate::fixture::*;

fn create_single_unit_sub_device(device: &Device) -> Result<Device> {
    Ok(device.create_sub_devices(&DevicePartition::new().by_counts(&[1]))?.remove(0))
}

#[test]
fn partitions_device_equally() {
    run_test_with(Feature::SubDevices, |DeviceFixture { device, .. }| {
        let sub_devices = device.create_sub_devices(&DevicePartition::new().equally(1))?;
        assert_eq!(sub_devices.len(), device.max_compute_units()? as usize);
        assert_eq!(
            (sub_devices[1].max_compute_units()?, sub_devices[1].parent_device()?),
            (1, device.as_raw())
        );
        Ok(())
    });
}

#[test]
fn clone_retains_sub_device() {
    run_test_with(Feature::SubDevices, |fixture| {
        let sub_device = create_single_unit_sub_device(&fixture.device)?;
        let clone = sub_device.clone();
        let both = sub_device.reference_count()?;
        drop(sub_device);
        assert_eq!(clone.reference_count()?, both - 1);
        Ok(())
    });
}

/// PoCL's queues use a sub-device without retaining it.
#[test]
fn queue_retains_sub_device() {
    run_test_with(Feature::SubDevices, |fixture| {
        let DeviceFixture { device, context, queue, .. } =
            DeviceFixture::new(create_single_unit_sub_device(&fixture.device)?)?;
        drop(device);
        let fixture = DeviceFixture {
            platform: fixture.platform.clone(),
            device: queue.device()?,
            context,
            queue,
        };
        assert!(fixture.device.reference_count()? > 1);
        assert_eq!(fixture.device.max_compute_units()?, 1);
        fixture.assert_doubles(&fixture.context.build_program(TWICE_SOURCE, "")?)
    });
}

#[test]
fn context_and_program_retain_sub_device() {
    run_test_with(Feature::SubDevices, |fixture| {
        let context = Context::new(&[&create_single_unit_sub_device(&fixture.device)?])?;
        let program = context.build_program(TWICE_SOURCE, "")?;
        for devices in [context.devices()?, program.devices()?] {
            assert_eq!(devices[0].name()?, fixture.device.name()?);
        }
        Ok(())
    });
}

/// PoCL follows a sub-device's pointer to its parent, which it has not retained.
#[test]
fn sub_device_retains_parent() {
    run_test_with(Feature::SubDevices, |fixture| {
        let parent =
            fixture.device.create_sub_devices(&DevicePartition::new().by_counts(&[2]))?.remove(0);
        let sub_device = create_single_unit_sub_device(&parent)?;
        drop(parent);
        let fixture = DeviceFixture::new(sub_device)?;
        fixture.assert_doubles(&fixture.context.build_program(TWICE_SOURCE, "")?)
    });
}

/// PoCL adds the counts in 32 bits.
#[test]
fn rejects_counts_whose_sum_wraps() {
    run_test_with(Feature::SubDevices, |fixture| {
        let result =
            fixture.device.create_sub_devices(&DevicePartition::new().by_counts(&[u32::MAX, 2]));
        assert_status(result, sys::CL_INVALID_DEVICE_PARTITION_COUNT);
        Ok(())
    });
}

/// PoCL cannot release a sub-device that a queue has used, and Intel leaks memory for each partition.
#[test]
fn repeated_partition_reuses_sub_devices() {
    run_test_with(Feature::SubDevices, |fixture| {
        if !fixture.is_platform(POCL) && !fixture.is_platform(INTEL) {
            support::not_applicable("the driver frees its sub-devices");
            return Ok(());
        }
        let mut handles = std::collections::BTreeSet::new();
        for _ in 0..200 {
            let parent = fixture
                .device
                .create_sub_devices(&DevicePartition::new().by_counts(&[2]))?
                .remove(0);
            let fixture = DeviceFixture::new(create_single_unit_sub_device(&parent)?)?;
            assert_eq!(fixture.read_buffer(&fixture.create_sequence_buffer(2)?)?, [0, 1]);
            assert_eq!((parent.max_compute_units()?, fixture.device.max_compute_units()?), (2, 1));
            handles.extend([parent.as_raw(), fixture.device.as_raw()]);
        }
        // On Intel, the callback thread releases a context's sub-device, so a partition may still be in use.
        assert!(handles.len() <= 100, "{} distinct sub-devices", handles.len());
        assert!(handles.iter().all(|&handle| {
            // SAFETY: on these drivers, a sub-device is never freed.
            unsafe { Device::from_raw_retained(&fixture.device, handle) }.is_ok()
        }));
        Ok(())
    });
}
