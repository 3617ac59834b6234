//! `cl_khr_command_buffer`.

use opencl_bindings::*;

use crate::fixture::*;

/// Revision 0.9.5 added the `properties` parameter to the recording commands.
#[test]
fn loads_from_revision_0_9_5() {
    const NAME: &str = "cl_khr_command_buffer";
    run_test_with(Feature::Extension(NAME), |DeviceFixture { platform, device, .. }| {
        let extensions = device.extensions_with_version()?;
        let revision =
            extensions.iter().find(|entry| entry.name.to_string() == NAME).unwrap().version;
        let result = ext::KhrCommandBuffer::load(platform);
        assert_eq!(result.is_ok(), revision >= Version::new(0, 9, 5), "{revision}");
        match result {
            Ok(_) => device.command_buffer_capabilities_khr().map(drop)?,
            Err(error) => assert!(error.to_string().contains(&revision.to_string()), "{error}"),
        }
        Ok(())
    });
}

#[test]
fn runs_recorded_commands() {
    run_test_with(Feature::CommandBuffers, |fixture| {
        let extension = ext::KhrCommandBuffer::load(&fixture.platform)?;
        let mut commands =
            extension.create_command_buffer(&[&fixture.queue], &Default::default())?;
        let (buffer, properties) = (fixture.create_sequence_buffer(4)?, &Default::default());
        let fill = commands.record_fill_buffer(None, properties, &buffer, 7, 0, 1, &[])?;
        let empty_copy =
            commands.record_copy_buffer(None, properties, &buffer, &buffer, 0, 1, 0, &[fill]);
        assert_status(empty_copy, sys::CL_INVALID_VALUE);
        commands.record_copy_buffer(None, properties, &buffer, &buffer, 0, 2, 2, &[fill])?;
        commands.finalize()?;
        assert_status(commands.record_barrier(None, properties, &[]), sys::CL_INVALID_OPERATION);
        // SAFETY: no kernel or SVM command is recorded, and this is the only submission.
        unsafe { commands.enqueue(&[], &[]) }?.wait()?;
        assert_eq!(fixture.read_buffer(&buffer)?, [7, 1, 7, 1]);
        Ok(())
    });
}

fn create_command_buffer(queue: &Queue) -> Result<ext::CommandBufferKhr> {
    let extension = ext::KhrCommandBuffer::load(&Platform::of(queue)?)?;
    extension.create_command_buffer(&[queue], &Default::default())
}

fn run_command_buffer(mut commands: ext::CommandBufferKhr) -> Result<()> {
    commands.finalize()?;
    // SAFETY: no kernel or SVM command is recorded, and this is the only submission.
    unsafe { commands.enqueue(&[], &[]) }?.wait()
}

/// Intel rejects each command once the queue has no reference of the program's.
#[test]
fn command_buffer_retains_queue() {
    run_test_with(Feature::CommandBuffers, |fixture| {
        let commands = create_command_buffer(
            &fixture.context.create_queue(&fixture.device, QueueFlags::empty())?,
        )?;
        let buffer = fixture.create_sequence_buffer(2)?;
        commands.record_copy_buffer(None, &Default::default(), &buffer, &buffer, 0, 1, 1, &[])?;
        run_command_buffer(commands)?;
        assert_eq!(fixture.read_buffer(&buffer)?, [0, 0]);
        Ok(())
    });
}

/// Intel never frees the object of a recorded fill, and rejects a copy between layers.
#[test]
fn filled_objects_have_expected_contents_and_are_freed() {
    run_test_with(Feature::CommandBuffers, |fixture| {
        let (commands, properties) = (create_command_buffer(&fixture.queue)?, &Default::default());
        let buffer = fixture.create_sequence_buffer(9)?;
        let image =
            fixture.context.create_image_zeroed(READ_WRITE, RGBA8, ImageShape::D2Array(2, 1, 4))?;
        let too_long = commands.record_fill_buffer(None, properties, &buffer, 99, 2, 8, &[]);
        assert_invalid_argument(too_long, "past the end");
        commands.record_fill_buffer(None, properties, &buffer, 70, 1, 7, &[])?;
        let fill = commands.record_fill_image(
            None,
            properties,
            &image,
            [5u32, 1, 0, 0],
            [1, 0, 1],
            [1, 1, 2],
            &[],
        )?;
        commands.record_copy_image(
            None,
            properties,
            &image,
            &image,
            [0, 0, 1],
            [0, 0, 3],
            [2, 1, 1],
            &[fill],
        )?;
        run_command_buffer(commands)?;
        assert_eq!(fixture.read_buffer(&buffer)?, [0, 70, 70, 70, 70, 70, 70, 70, 8]);
        let pixel = u32::from_ne_bytes([5, 1, 0, 0]);
        assert_eq!(fixture.read_pixels(&image)?, [0, 0, 0, pixel, 0, pixel, 0, pixel]);

        let (sender, receiver) = std::sync::mpsc::channel();
        for mem in [Mem::from(buffer), image.into()] {
            let sender = sender.clone();
            mem.set_destructor_callback(move || sender.send(()).unwrap())?;
        }
        (0..2).for_each(|_| receiver.recv_timeout(CALLBACK_TIMEOUT).unwrap());
        Ok(())
    });
}

/// PoCL 7.1 walks the sub-buffers during the submission, while the end of the fill frees them.
#[test]
fn command_buffer_outlives_sub_buffers() {
    run_test_with(Feature::CommandBuffers, |fixture| {
        for _ in 0..300 {
            let parent = fixture.context.create_buffer_zeroed::<u32>(READ_WRITE, 4096)?;
            let sub_buffers = (0..40)
                .map(|_| parent.sub_buffer(READ_WRITE, 0, 32))
                .collect::<Result<Vec<_>>>()?;
            let (commands, output) =
                (create_command_buffer(&fixture.queue)?, fixture.create_sequence_buffer(1)?);
            commands.record_copy_buffer(
                None,
                &Default::default(),
                &parent,
                &output,
                4095,
                0,
                1,
                &[],
            )?;
            fixture.queue.fill_buffer(&parent, 7, 0, parent.len(), &[])?;
            drop((parent, sub_buffers));
            run_command_buffer(commands)?;
            assert_eq!(fixture.read_buffer(&output)?, [7]);
        }
        Ok(())
    });
}
