//! Extension detection. Like real loaders, the stub returns addresses for unsupported extensions.

use super::*;

fn create_fixture(version: (u32, u32), extensions: &[(&'static str, [u32; 3])]) -> Fixture {
    Fixture::with_platform(opencl_stub::Platform {
        version,
        extensions: extensions.into(),
        ..create_full_platform()
    })
}

/// Creates a platform with no extensions, and calls `configure_device` for both of its devices.
fn create_fixture_with_devices(configure_device: impl Fn(&Stub, cl_device_id, usize)) -> Fixture {
    let platform = opencl_stub::Platform { extensions: Vec::new(), ..create_full_platform() };
    let stub = Stub::new(Defaults, [platform]);
    for (index, device) in stub.devices(0).into_iter().enumerate() {
        configure_device(stub, device, index);
    }
    let [fixture] = Fixture::create_per_platform(stub);
    fixture
}

#[test]
fn function_address_or_name_prefix_does_not_imply_support() {
    let fixture = &create_fixture((3, 0), &[("cl_khr_il_program_2", [1, 0, 0])]);
    assert!(!fixture.platform.function_address("clCreateProgramWithILKHR").unwrap().is_null());
    fixture.assert_rejected("cl_khr_il_program is not supported", || {
        KhrIlProgram::load(&fixture.platform)
    });
    fixture
        .assert_rejected("cl_khr_device_uuid is not supported", || fixture.devices[0].uuid_khr());
}

#[test]
fn reported_extension_with_missing_function_is_an_error() {
    let fixture = &Fixture::new();
    fixture.stub.hide("clSetPerfHintQCOM");
    let hint = PerfHintQcom::from_raw(1);
    fixture.assert_rejected("is not available", || {
        QcomPerfHint::load(&fixture.platform)?.set_perf_hint(&fixture.context, hint)
    });
}

#[test]
fn context_requires_extension_on_all_devices() {
    let names = ["cl_qcom_perf_hint cl_ext_device_fission", ""];
    let fixture = &create_fixture_with_devices(|stub, device, index| {
        _ = stub.answer_for(device, "CL_DEVICE_EXTENSIONS", names[index])
    });
    let ([supported_device, unsupported_device], hint) =
        (&fixture.devices, PerfHintQcom::from_raw(1));
    let (qcom, fission) = (
        fixture.load_extension(QcomPerfHint::load),
        fixture.load_extension(ExtDeviceFission::load),
    );
    qcom.set_perf_hint(&Context::new(&[supported_device]).unwrap(), hint).unwrap();
    fixture.assert_rejected("cl_qcom_perf_hint is not supported", || {
        qcom.set_perf_hint(&fixture.context, hint)
    });

    let partition = DevicePartitionExt::new().equally(2);
    fission.create_sub_devices(supported_device, &partition).unwrap();
    fixture.assert_rejected("is not supported", || {
        fission.create_sub_devices(unsupported_device, &partition)
    });
}

#[test]
fn device_is_reference_counted_if_only_it_supports_fission() {
    let platform =
        opencl_stub::Platform { version: (1, 1), extensions: Vec::new(), ..create_full_platform() };
    let stub = Stub::new(Defaults, [platform]);
    stub.answer_for(stub.devices::<()>(0)[0], "CL_DEVICE_EXTENSIONS", "cl_ext_device_fission");
    let [fixture] = &Fixture::create_per_platform(stub);
    let mut commands = fixture.record_commands(|| drop(fixture.queue.device().unwrap()));
    commands.retain(|command| command.ends_with("DeviceEXT"));
    assert_eq!(commands, ["clRetainDeviceEXT", "clReleaseDeviceEXT"]);
}

#[test]
fn incompatible_experimental_revision_is_rejected() {
    let fixture = &create_fixture((3, 0), &[("cl_khr_command_buffer", [0, 9, 0])]);
    let expected_message = "the bindings are for revision 0.9.8, and the driver has revision 0.9.0";
    fixture.assert_rejected(expected_message, || KhrCommandBuffer::load(&fixture.platform));
    // SAFETY: the stub implements the registry's signatures for any reported revision.
    let khr = unsafe { KhrCommandBuffer::load_any_revision(&fixture.platform) }.unwrap();
    let buffer = khr.create_command_buffer(&[&fixture.queue], &CommandBufferPropertiesKhr::new());
    buffer.unwrap().finalize().unwrap();
}

#[test]
fn revision_query_requires_extended_versioning_before_3_0() {
    let command_buffer = ("cl_khr_command_buffer", [0, 9, 8]);
    let fixture = &create_fixture((1, 2), &[command_buffer]);
    fixture.assert_rejected("the driver has an unknown revision", || {
        KhrCommandBuffer::load(&fixture.platform)
    });
    create_fixture((1, 2), &[command_buffer, ("cl_khr_extended_versioning", [1, 0, 0])])
        .load_extension(KhrCommandBuffer::load);
}

#[test]
fn device_with_incompatible_revision_is_rejected() {
    const NAME: &str = "cl_khr_command_buffer";
    let revisions = [8, 0].map(|patch| Version::new(0, 9, patch).raw());
    let fixture = &create_fixture_with_devices(|stub, device, index| {
        stub.answer_for(device, "CL_DEVICE_EXTENSIONS", NAME);
        stub.answer_for(
            device,
            "CL_DEVICE_EXTENSIONS_WITH_VERSION",
            [value_list![revisions[index], NAME]],
        );
    });
    let (khr, no_properties) =
        (fixture.load_extension(KhrCommandBuffer::load), CommandBufferPropertiesKhr::new());
    let create_queue = |device| Context::new(&[device])?.create_queue(device, QueueFlags::empty());
    let [compatible_queue, incompatible_queue] =
        fixture.devices.each_ref().map(|device| create_queue(device).unwrap());
    khr.create_command_buffer(&[&compatible_queue], &no_properties).unwrap();
    fixture.assert_rejected("the driver has revision 0.9.0", || {
        khr.create_command_buffer(&[&incompatible_queue], &no_properties)
    });
    fixture.assert_rejected("has revision 0.9.0", || {
        khr.create_command_buffer(&[&fixture.queue], &no_properties)
    });
}

#[test]
fn extension_error_code_is_displayed_by_name() {
    let fixture = &Fixture::new();
    fixture.stub.fail("clCreateSubDevicesEXT", CL_DEVICE_PARTITION_FAILED_EXT);
    let result = fixture
        .load_extension(ExtDeviceFission::load)
        .create_sub_devices(&fixture.devices[0], &DevicePartitionExt::new().equally(1));
    assert!(get_error_message(result).ends_with("CL_DEVICE_PARTITION_FAILED_EXT (-1057)"));
}
