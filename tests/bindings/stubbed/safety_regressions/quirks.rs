//! A workaround applies to the platforms and versions that its quirk lists, and to no other.

use super::*;

pub fn create_fixture(platform_name: &str, platform_version: &str) -> Fixture {
    let platform = opencl_stub::Platform { name: platform_name.into(), ..create_full_platform() };
    let stub = Stub::new(Defaults, [platform]);
    let [fixture] =
        Fixture::create_per_platform(stub.answer("CL_PLATFORM_VERSION", platform_version));
    fixture
}

#[test]
fn quirk_is_matched_by_platform_name_and_driver_version() {
    const POCL: &str = "Portable Computing Language";
    for (name, version, expects_status_query) in [
        (POCL, "OpenCL 3.0 PoCL 3.1+debian  Linux", true),
        (POCL, "OpenCL 3.0 PoCL 3.10", true),
        (POCL, "OpenCL 3.0 PoCL", true),
        (POCL, "OpenCL 3.0 PoCL 4.0  Linux", false),
        (POCL, "OpenCL 3.0 PoCL 10.0-pre", false),
        ("Portable Computing Language 2", "OpenCL 3.0 PoCL 3.1", false),
    ] {
        let fixture = &create_fixture(name, version);
        // Before PoCL 4.0, this query first checks the kernel names of a built program.
        let commands = fixture.record_commands(|| fixture.program.binary_sizes().unwrap());
        assert_eq!(
            commands.contains(&"clGetProgramBuildInfo"),
            expects_status_query,
            "{name}, {version}"
        );
    }
}

#[test]
fn quirks_are_detected_once() {
    let fixture = &create_fixture("Oclgrind", "OpenCL 1.2 (Oclgrind 21.10)");
    let commands = fixture.record_commands(|| {
        let context = Context::new(&[&fixture.devices[0]]).unwrap();
        context
            .create_queue(&fixture.devices[0], QueueFlags::empty())
            .unwrap()
            .marker(&[])
            .unwrap()
            .wait()
            .unwrap();
    });
    assert!(!commands.contains(&"clGetPlatformInfo"), "{commands:?}");
}

#[test]
fn disabled_command_falls_back_to_extension() {
    let fixture = &create_fixture("Intel(R) OpenCL", "OpenCL 3.1 LINUX");
    let kernel = fixture.create_kernel();
    // SAFETY: the kernel has no arguments.
    let query_work_size =
        || unsafe { fixture.queue.suggested_local_work_size(&kernel, None, [64]) }.unwrap();
    assert_eq!(fixture.record_commands(query_work_size), ["clGetKernelSuggestedLocalWorkSizeKHR"]);
}

#[test]
fn zeroed_buffer_is_not_filled_where_a_copy_is_faster() {
    for (platform_name, is_filled) in [("Intel(R) OpenCL", false), ("Other", true)] {
        let fixture = &create_fixture(platform_name, "OpenCL 3.1 LINUX");
        fixture.stub.answer("CL_DEVICE_TYPE", CL_DEVICE_TYPE_CPU);
        let create =
            || fixture.context.create_buffer_zeroed::<u8>(MemUsage::READ_WRITE, 16 << 20).unwrap();
        let commands = fixture.record_commands(create);
        assert_eq!(commands.contains(&"clEnqueueFillBuffer"), is_filled, "{commands:?}");
    }
}

#[test]
fn sub_buffer_is_rejected_if_pocl_devices_have_separate_memory() {
    let fixture = &create_fixture("Portable Computing Language", "OpenCL 3.0 PoCL 7.1");
    for (device_type, is_unified, expected_code) in [
        (CL_DEVICE_TYPE_GPU, 1, Some(CL_INVALID_OPERATION)),
        (CL_DEVICE_TYPE_CPU, 0, Some(CL_INVALID_OPERATION)),
        (CL_DEVICE_TYPE_CPU, 1, None),
    ] {
        fixture.stub.answer("CL_DEVICE_TYPE", device_type);
        fixture.stub.answer("CL_DEVICE_HOST_UNIFIED_MEMORY", is_unified);
        let result = fixture.buffers[0].sub_buffer(MemUsage::empty(), 0, 1);
        assert_eq!(result.err().map(|error| error.code().unwrap()), expected_code);
    }
}

#[test]
fn runtime_constants_match_c_headers() {
    let source = include_str!("../../../../templates/safe/runtime/constants.rs");
    let expected_values = include_str!("../../expected_values/c-constants.tsv");
    let mut checked_count = 0;
    for line in source.lines().map(|line| line.trim().trim_prefix("pub const ")) {
        let Some((declaration, value)) = line.split_once(" = ").filter(|_| line.starts_with("CL_"))
        else {
            continue;
        };
        let (name, value) =
            (declaration.split(':').next().unwrap(), value.trim_end_matches([',', ';']));
        let value = match (value.strip_prefix("0x"), value.strip_prefix("1 << ")) {
            (Some(digits), _) => i64::from_str_radix(digits, 16).unwrap(),
            (_, Some(shift)) => 1 << shift.parse::<u32>().unwrap(),
            _ => value.parse().unwrap(),
        };
        let row = expected_values.lines().find(|row| row.split('\t').next() == Some(name));
        assert_eq!(row.unwrap().rsplit('\t').next(), Some(&*value.to_string()), "{name}");
        checked_count += 1;
    }
    assert!(checked_count > 80, "only {checked_count} constants were found");
}
