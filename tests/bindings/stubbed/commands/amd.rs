//! AMD's eleven entry points.

use super::*;

/// Creates a platform that reports no extensions: 8 of the 11 commands have no extension name.
fn create_fixture_without_extensions() -> Fixture {
    Fixture::with_platform(opencl_stub::Platform {
        extensions: Vec::new(),
        ..create_full_platform()
    })
}

#[test]
pub fn enqueue_signals() {
    let fixture @ Fixture { queue, .. } = &Fixture::new();
    let ((wait_list, wait_args), mem_objects @ [mem, _]) =
        (&fixture.get_wait_list(), fixture.get_mem_objects());
    let (amd, addresses) =
        (fixture.load_extension(AmdBusAddressableMemory::load), make_opaque_pointer(0x100));
    // SAFETY: the stub waits for no signal, and writes no address.
    unsafe {
        assert_call!(fixture, amd.wait_signal(queue, mem, 5, wait_list)
            => clEnqueueWaitSignalAMD(queue, mem, 5, wait_args));
        assert_call!(fixture, amd.write_signal(queue, mem, 5, 1 << 40, wait_list)
            => clEnqueueWriteSignalAMD(queue, mem, 5, 1u64 << 40, wait_args));
        assert_call!(fixture, amd.make_buffers_resident(queue, &mem_objects, true, addresses, &[])
            => clEnqueueMakeBuffersResidentAMD(queue, 2, mem_objects, true, addresses, 0, NULL,
                NON_NULL));
    }
}

#[test]
pub fn use_performance_counters() {
    let fixture @ Fixture { stub, devices: [device, _], queue, .. } =
        &create_fixture_without_extensions();
    let ((wait_list, wait_args), amd) =
        (&fixture.get_wait_list(), fixture.load_extension(AmdPerfCounters::load));
    let properties = PerfCounterPropertiesAmd::new().gpu_block_index(5).gpu_event_index(6);
    let expected_properties =
        value_list![CL_PERFCOUNTER_GPU_BLOCK_INDEX, 5, CL_PERFCOUNTER_GPU_EVENT_INDEX, 6, 0];
    // SAFETY: the stub supports every counter, and its commands complete immediately.
    let counter = &unsafe {
        let counter = assert_call!(fixture, amd.create_perf_counter(device, &properties)
            => clCreatePerfCounterAMD(device, expected_properties, NON_NULL));
        assert_call!(fixture, amd.begin_perf_counter(queue, &[&counter], wait_list)
            => clEnqueueBeginPerfCounterAMD(queue, 1, [&counter], wait_args));
        assert_call!(fixture, amd.end_perf_counter(queue, &[&counter], wait_list)
            => clEnqueueEndPerfCounterAMD(queue, 1, [&counter], wait_args));
        counter
    };
    stub.answer("CL_PERFCOUNTER_DATA", 9);
    let data = assert_call!(fixture, counter.data()
        => clGetPerfCounterInfoAMD(counter, expect_query(CL_PERFCOUNTER_DATA, 8)));
    assert_eq!(data, 9);
    fixture.assert_retain_release(
        counter,
        Clone::clone,
        ["clRetainPerfCounterAMD", "clReleasePerfCounterAMD"],
    );
}

#[test]
pub fn set_clock_mode_and_unload_platform() {
    let fixture @ Fixture { stub, platform, devices: [device, _], .. } =
        &create_fixture_without_extensions();
    let (clocks, unload) = (
        fixture.load_extension(AmdDeviceClockMode::load),
        fixture.load_extension(AmdUnloadPlatform::load),
    );
    let mode = SetDeviceClockModeInputAmd { clock_mode: DeviceClockModeAmd::from_raw(3) };
    stub.output("clSetDeviceClockModeAMD", "set_clock_mode_output", [0.25, 0.5]);
    let output = assert_call!(fixture, clocks.set_device_clock_mode(device, mode)
        => clSetDeviceClockModeAMD(device, [3], NON_NULL));
    assert_eq!((output.memory_clock_ratio_to_peak, output.engine_clock_ratio_to_peak), (0.25, 0.5));
    // SAFETY: the stub unloads nothing.
    unsafe {
        assert_call!(fixture, unload.unload_platform(platform)
        => clUnloadPlatformAMD(platform))
    };
}

#[test]
fn function_addresses_imply_support_only_for_unnamed_extensions() {
    let fixture @ Fixture { stub, platform, .. } = &create_fixture_without_extensions();
    fixture.assert_rejected("cl_amd_bus_addressable_memory is not", || {
        AmdBusAddressableMemory::load(platform)
    });
    for command in Stub::commands().filter(|command| command.ends_with("AMD")) {
        stub.hide(command);
    }
    assert!(get_error_message(AmdPerfCounters::load(platform)).ends_with("is not supported"));
    assert!(get_error_message(AmdDeviceClockMode::load(platform)).ends_with("is not supported"));
    assert!(get_error_message(AmdUnloadPlatform::load(platform)).ends_with("is not supported"));
}
