//! Programs and buffers of a context with two devices.

use opencl_bindings::*;
use support::{not_applicable, on_each_driver};

use crate::fixture::*;

/// Runs `test` with two root devices of PoCL, or two sub-devices of another driver.
fn run_test_on_two_devices(test: impl Fn(&Context, &[Device]) -> Result<()>) {
    run_test_on_devices("basic pthread", test);
}

/// [`run_test_on_two_devices`] with `pocl_devices` as the value of `POCL_DEVICES`.
fn run_test_on_devices(pocl_devices: &str, test: impl Fn(&Context, &[Device]) -> Result<()>) {
    let run = || {
        let platform = platforms()?.remove(0);
        let mut devices = platform.devices(DeviceType::ALL)?;
        if devices.len() < 2 {
            let partition = DevicePartition::new().by_counts(&[1, 1]);
            devices = devices[0].create_sub_devices(&partition).unwrap_or_default();
        }
        let [first, second, ..] = &devices[..] else {
            not_applicable(&format!("{} has one device", platform.name()?));
            return Ok(());
        };
        let context = Context::new(&[first, second])?;
        test(&context, &context.devices()?)
    };
    on_each_driver(|| {
        // SAFETY: this process runs one test, and has not loaded a driver yet.
        unsafe { std::env::set_var("POCL_DEVICES", pocl_devices) };
        run().unwrap();
    });
}

#[test]
fn returns_binary_of_each_device() {
    run_test_on_two_devices(|context, devices| {
        let device_lists: [&[&Device]; _] = [&[], &[&devices[1]], &[&devices[1], &devices[0]]];
        for device_list in device_lists {
            let program = context.create_program_with_source(&[TWICE_SOURCE])?;
            program.build(device_list, "")?;
            let binaries = program.binaries()?;
            assert_eq!(binaries.len(), 2);
            assert_eq!(program.binary_sizes()?, Vec::from_iter(binaries.iter().map(Vec::len)));
            for (device, binary) in program.devices()?.iter().zip(binaries) {
                assert_eq!(
                    !binary.is_empty(),
                    device_list.is_empty() || device_list.contains(&device)
                );
                let expected_status =
                    if binary.is_empty() { BuildStatus::NONE } else { BuildStatus::SUCCESS };
                assert_eq!(program.build_status(device)?, expected_status);
                assert_eq!(
                    program.binary_type(device)? == ProgramBinaryType::NONE,
                    binary.is_empty()
                );
                if !binary.is_empty() {
                    let fixture = DeviceFixture::new(device.clone())?;
                    // SAFETY: the driver has just produced this binary for this device.
                    let copy = unsafe {
                        fixture.context.create_program_with_binary(&[device], &[&binary])
                    }?;
                    copy.build(&[], "")?;
                    fixture.assert_doubles(&copy)?;
                }
            }
        }
        Ok(())
    });
}

/// PoCL crashes if the device lists of the link and of an input differ.
#[test]
fn links_inputs_compiled_for_other_device_list() {
    run_test_on_two_devices(|context, devices| {
        let compile = |source, device_list: &[&Device]| {
            let program = context.create_program_with_source(&[source])?;
            program.compile(device_list, "", &[]).map(|()| program)
        };
        let link = |device_list: &[&Device], inputs: &[&Program]| {
            context.link_program(device_list, "", inputs)?.kernel_names()
        };
        let (first, second) = (&devices[0], &devices[1]);
        let (for_all, for_second) =
            (compile(TWICE_SOURCE, &[])?, compile(TWICE_SOURCE, &[second])?);
        assert_eq!(link(&[second], &[&for_all])?, "twice");
        assert_eq!(link(&[second], &[&for_second])?, "twice");
        let library = context.link_program(&[second], "-create-library", &[&for_second])?;
        assert_eq!(link(&[second], &[&library])?, "twice");
        assert_status(link(&[first], &[&for_second]), sys::CL_INVALID_OPERATION);
        // Intel fails the link for the first device.
        assert!(link(&[], &[&for_second]).ok().is_none_or(|names| names == "twice"));
        let other_for_all = compile("void unused() {}", &[])?;
        assert!(link(&[], &[&for_second, &other_for_all]).is_err());
        Ok(())
    });
}

/// PoCL 7.1 splits the command over internal sub-buffers, and frees them before it releases them.
#[test]
fn command_outlives_parent_and_sub_buffer() {
    run_test_on_devices("pthread pthread", |context, devices| {
        let create_queue =
            |index: usize| context.create_queue(&devices[index], QueueFlags::empty());
        let queues = [create_queue(0)?, create_queue(1)?];
        for iteration in 0..200 {
            let (writer, reader) = (&queues[iteration % 2], &queues[iteration / 2 % 2]);
            let parent = context.create_buffer_zeroed::<u32>(READ_WRITE, 1 << 18)?;
            let sub_buffer = parent.sub_buffer(READ_WRITE, 0, 2)?;
            let fill = writer.fill_buffer(&parent, 7, 0, parent.len(), &[])?;
            let fill = reader.fill_buffer(&sub_buffer, 8, 0, 2, &[&fill])?;
            let read = reader.read_buffer_owned(&parent, 1, vec![0; 2], &[&fill])?;
            drop((parent, sub_buffer));
            assert_eq!(read.wait()?, [8, 7]);
        }
        Ok(())
    });
}

/// PoCL's `basic` device can deadlock when an event of the other device unblocks its command.
#[test]
fn basic_device_gets_no_queue_beside_other_device() {
    run_test_on_two_devices(|context, devices| {
        let result = context.create_queue(&devices[0], QueueFlags::empty());
        match Platform::of(context)?.name()? == POCL {
            true => assert_status(result, sys::CL_INVALID_DEVICE),
            false => result?.finish()?,
        }
        context.create_queue(&devices[1], QueueFlags::empty())?.finish()
    });
}

/// On PoCL's `basic` device, waiting returns while a command is blocked. Before 5.0, it deadlocks.
#[test]
fn waits_for_blocked_command() {
    run_test_on_two_devices(|_, devices| {
        let fixture @ DeviceFixture { context, queue, .. } =
            &DeviceFixture::new(devices[0].clone())?;
        // SAFETY: no other object is dropped while a command waits for the event.
        let create_user_event = || unsafe { context.create_user_event() };
        let version = fixture.platform.version()?;
        if version.contains("PoCL 3.") || version.contains("PoCL 4.") {
            assert_status(create_user_event(), sys::CL_INVALID_OPERATION);
            return Ok(());
        }
        let complete_after_delay = |event: &UserEvent| {
            std::thread::sleep(std::time::Duration::from_millis(200));
            event.complete().unwrap();
        };
        let buffer = context.create_buffer(READ_WRITE, &[7u32])?;
        let (first, second) = (create_user_event()?, create_user_event()?);
        std::thread::scope(|scope| {
            scope.spawn(|| complete_after_delay(&first));
            assert_eq!(queue.read_to_vec(&buffer, &[&first])?, [7]);
            let marker = queue.marker(&[&second])?;
            scope.spawn(|| complete_after_delay(&second));
            queue.finish()?;
            assert_eq!(marker.command_execution_status()?, Status::COMPLETE);
            Ok(())
        })
    });
}
