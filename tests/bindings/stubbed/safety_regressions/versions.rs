//! Platforms of older OpenCL versions, with a loader that exports every command.

use super::*;

/// Returns the last command that `body` calls on OpenCL `version`, ignoring queries and retains.
fn get_called_command<T>(
    version: (u32, u32),
    body: impl FnOnce(&Fixture) -> Result<T>,
) -> &'static str {
    let fixture = &Fixture::with_version(version);
    let commands = fixture.record_commands(|| body(fixture).unwrap());
    let is_incidental =
        |command: &str| command.ends_with("Info") || command.starts_with("clRetain");
    commands.into_iter().rfind(|command| !is_incidental(command)).unwrap()
}

#[test]
fn command_newer_than_platform_is_rejected() {
    let fixture @ Fixture { context, devices: [device, _], .. } = &Fixture::with_version((1, 2));
    let expected_message = "is not available on this OpenCL 1.2 platform";
    fixture.assert_rejected(expected_message, || {
        context.create_pipe(MemUsage::READ_WRITE, 1, 1, &PipeProperties::new())
    });
    fixture.assert_rejected(expected_message, || device.host_timer());
    fixture.assert_rejected(expected_message, || context.set_destructor_callback(|| ()));
}

#[test]
fn promoted_command_falls_back_to_extension() {
    // SAFETY: the stub does not read the IL.
    let create_program =
        |fixture: &Fixture| unsafe { fixture.context.create_program_with_il(b"il") };
    assert_eq!(get_called_command((1, 2), create_program), "clCreateProgramWithILKHR");
    assert_eq!(get_called_command((2, 1), create_program), "clCreateProgramWithIL");
    let create_queue = |fixture: &Fixture| {
        fixture.context.create_queue_with_properties(&fixture.devices[0], &QueueProperties::new())
    };
    assert_eq!(get_called_command((1, 2), create_queue), "clCreateCommandQueueWithPropertiesKHR");

    let (version, extensions) = ((1, 2), Vec::new());
    let fixture = &Fixture::with_platform(opencl_stub::Platform {
        version,
        extensions,
        ..create_full_platform()
    });
    fixture.assert_rejected("clCreateProgramWithIL is not available", || create_program(fixture));
    fixture.assert_rejected("is not available", || create_queue(fixture));
}

#[test]
fn set_queue_property_is_rejected_after_1_0() {
    let fixture = &Fixture::with_version((1, 1));
    // SAFETY: the queue is idle.
    let set_property =
        || unsafe { fixture.queue.set_property(CommandQueueProperties::PROFILING_ENABLE, true) };
    fixture.assert_rejected("is not available", set_property);
}

#[test]
fn queue_sampler_and_task_commands_depend_on_platform_version() {
    let create_queue =
        |fixture: &Fixture| fixture.context.create_queue(&fixture.devices[0], QueueFlags::empty());
    let create_sampler = |fixture: &Fixture| {
        fixture.context.create_sampler(false, AddressingMode::NONE, FilterMode::NEAREST)
    };
    for version in [(1, 0), (1, 1), (1, 2)] {
        assert_eq!(get_called_command(version, create_queue), "clCreateCommandQueue");
        assert_eq!(get_called_command(version, create_sampler), "clCreateSampler");
    }
    assert_eq!(get_called_command((2, 0), create_queue), "clCreateCommandQueueWithProperties");
    assert_eq!(get_called_command((2, 0), create_sampler), "clCreateSamplerWithProperties");

    for (version, command) in [((1, 0), "clEnqueueTask"), ((2, 0), "clEnqueueNDRangeKernel")] {
        let fixture = &Fixture::with_version(version);
        let mut kernel = fixture.create_kernel();
        // SAFETY: the stub runs no kernels.
        let launch = || unsafe { fixture.queue.launch_task(&mut kernel, &[], &[]) }.unwrap();
        assert_eq!(fixture.record_commands(launch), [command]);
    }
}

#[test]
fn image_creation_command_depends_on_platform_version() {
    let create_image = |shape| {
        move |fixture: &Fixture| {
            fixture.context.create_image_zeroed(MemUsage::READ_WRITE, RGBA, shape)
        }
    };
    for version in [(1, 0), (1, 1)] {
        assert_eq!(
            get_called_command(version, create_image(ImageShape::D2(2, 3))),
            "clCreateImage2D"
        );
        assert_eq!(
            get_called_command(version, create_image(ImageShape::D3(2, 3, 4))),
            "clCreateImage3D"
        );
        let fixture = &Fixture::with_version(version);
        fixture.assert_rejected("clCreateImage is not available", || {
            create_image(ImageShape::D1(2))(fixture)
        });
    }
    assert_eq!(get_called_command((1, 2), create_image(ImageShape::D2(2, 3))), "clCreateImage");
}

#[test]
fn extension_lookup_command_depends_on_platform_version() {
    let load = |fixture: &Fixture| KhrIlProgram::load(&fixture.platform);
    assert_eq!(get_called_command((1, 0), load), "clGetExtensionFunctionAddress");
    assert_eq!(get_called_command((1, 1), load), "clGetExtensionFunctionAddress");
    assert_eq!(get_called_command((1, 2), load), "clGetExtensionFunctionAddressForPlatform");
}

#[test]
fn devices_are_not_reference_counted_before_1_2_without_fission() {
    let (version, extensions) = ((1, 1), Vec::new());
    let fixture = &Fixture::with_platform(opencl_stub::Platform {
        version,
        extensions,
        ..create_full_platform()
    });
    assert!(fixture.record_commands(|| drop(fixture.devices[0].clone())).is_empty());
}
