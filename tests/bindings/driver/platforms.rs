//! Platform and device enumeration, and context creation.

use opencl_bindings::*;
use support::{Driver, with_drivers};

use crate::fixture::*;

#[test]
fn lists_no_platform_without_drivers() {
    with_drivers(&[], || {
        assert_eq!(platforms().unwrap(), []);
        assert_status(default_device(), sys::CL_DEVICE_NOT_FOUND);
    });
}

#[test]
fn lists_no_device_for_unmatched_type() {
    with_drivers(&[Driver::Pocl], || {
        assert_eq!(platforms().unwrap()[0].devices(DeviceType::GPU).unwrap(), []);
    });
}

#[test]
fn creates_context_from_device_type() {
    run_test(|DeviceFixture { platform, device, .. }| {
        let context =
            platform.create_context_from_type(DeviceType::ALL, ContextProperties::new())?;
        assert!(context.devices()?.contains(device));
        let expected = [sys::CL_CONTEXT_PLATFORM, platform.as_raw().addr() as isize, 0];
        assert_eq!(context.properties()?, expected);
        assert_invalid_argument(Context::new(&[]), "needs a device");
        Ok(())
    });
}
