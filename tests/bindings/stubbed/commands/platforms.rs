//! Platforms, devices and contexts.

use super::*;

#[test]
pub fn query_platforms() {
    let fixture @ Fixture { platform, devices, .. } = &Fixture::new();
    let library = runtime::Object::dispatch(platform).library();
    let listed = assert_call!(fixture, platforms_in(library) => clGetPlatformIDs(expect_list(1)));
    assert_eq!(listed, std::slice::from_ref(platform));
    let name = assert_call!(fixture, platform.name()
        => clGetPlatformInfo(platform, CL_PLATFORM_NAME, 14, NON_NULL, NULL));
    assert_eq!(name, "Stub platform");
    let listed = assert_call!(fixture, platform.devices(DeviceType::ACCELERATOR)
        => clGetDeviceIDs(platform, CL_DEVICE_TYPE_ACCELERATOR, expect_list(2)));
    assert_eq!(listed, devices);
    assert_call!(fixture, platform.unload_compiler() => clUnloadPlatformCompiler(platform));
    assert_call!(fixture, platform.unload_all_compilers() => clUnloadCompiler());

    let name = "clTerminateContextKHR";
    let address = assert_call!(fixture, platform.function_address(name)
        => clGetExtensionFunctionAddressForPlatform(platform, name));
    let legacy_address = assert_call!(fixture, platform.function_address_legacy(name)
        => clGetExtensionFunctionAddress(name));
    assert!(!address.is_null() && address == legacy_address);
}

#[test]
pub fn query_and_partition_devices() {
    let fixture @ Fixture { stub, devices: [_, device], .. } = &Fixture::new();
    let dimensions = assert_call!(fixture, device.max_work_item_dimensions()
        => clGetDeviceInfo(device, expect_query(CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS, 4)));
    assert_eq!(dimensions, 3);

    stub.output("clGetHostTimer", "host_timestamp", 7);
    assert_eq!(assert_call!(fixture, device.host_timer() => clGetHostTimer(device, NON_NULL)), 7);
    stub.output("clGetDeviceAndHostTimer", "device_timestamp", 8);
    stub.output("clGetDeviceAndHostTimer", "host_timestamp", 9);
    let timestamps = assert_call!(fixture, device.device_and_host_timer()
        => clGetDeviceAndHostTimer(device, NON_NULL, NON_NULL));
    assert_eq!(timestamps, (8, 9));

    let sub_devices = assert_call!(fixture,
        device.create_sub_devices(&DevicePartition::new().by_counts(&[3, 5]))
        => clCreateSubDevices(device, value_list![CL_DEVICE_PARTITION_BY_COUNTS, 3, 5, 0, 0],
            expect_list(2)));
    fixture.assert_retain_release(
        &sub_devices[1],
        Device::clone,
        ["clRetainDevice", "clReleaseDevice"],
    );
}

#[test]
pub fn device_fission_uses_ext_retain_and_release_before_1_2() {
    let fixture @ Fixture { devices: [device, _], .. } = &Fixture::with_version((1, 1));
    let (fission, names) = (
        fixture.load_extension(ExtDeviceFission::load),
        DevicePartitionExt::new().by_names(&[0, 2]),
    );
    let expected_properties = value_list![CL_DEVICE_PARTITION_BY_NAMES_EXT, 0, 2, u64::MAX, 0];
    let sub_devices = assert_call!(fixture, fission.create_sub_devices(device, &names)
        => clCreateSubDevicesEXT(device, expected_properties, expect_list(2)));
    fixture.assert_retain_release(
        &sub_devices[1],
        Device::clone,
        ["clRetainDeviceEXT", "clReleaseDeviceEXT"],
    );
}

#[test]
pub fn create_and_query_contexts() {
    let fixture @ Fixture { platform, devices: [first, second], context, .. } = &Fixture::new();
    let (devices, default_properties) =
        ([second, first], value_list![CL_CONTEXT_PLATFORM, platform, 0]);
    assert_call!(fixture, Context::new(&devices)
        => clCreateContext(default_properties, 2, devices, NULL, NULL, NON_NULL));
    let make_sync_properties = || ContextProperties::new().interop_user_sync(true);
    let expected_properties =
        value_list![CL_CONTEXT_INTEROP_USER_SYNC, 1, CL_CONTEXT_PLATFORM, platform, 0];
    assert_call!(fixture, Context::with_error_callback(&[first], make_sync_properties(), drop)
        => clCreateContext(expected_properties, 1, [first], NON_NULL, NON_NULL, NON_NULL));
    assert_call!(fixture,
        platform.create_context_from_type(DeviceType::DEFAULT, make_sync_properties())
        => clCreateContextFromType(expected_properties, CL_DEVICE_TYPE_DEFAULT, NULL, NULL,
            NON_NULL));
    fixture.assert_retain_release(context, Context::clone, ["clRetainContext", "clReleaseContext"]);

    let device_count = assert_call!(fixture, context.num_devices()
        => clGetContextInfo(context, expect_query(CL_CONTEXT_NUM_DEVICES, 4)));
    assert_eq!(device_count, 2);
    assert_call!(fixture, context.set_destructor_callback(|| ())
        => clSetContextDestructorCallback(context, NON_NULL, NON_NULL));
    let terminate = fixture.load_extension(KhrTerminateContext::load);
    // SAFETY: the stub terminates nothing.
    unsafe {
        assert_call!(fixture, terminate.terminate_context(context)
        => clTerminateContextKHR(context))
    };
}
