//! Objects that outlive every handle of their parent.
//!
//! Intel cannot retain a parent without user references. Oclgrind frees the parents of samplers and
//! events.

use opencl_bindings::*;

use crate::fixture::*;

/// Creates an object in a new context, drops the context, and uses the result of `get_context`.
fn assert_context_survives<T>(
    fixture: &DeviceFixture,
    create_child: impl Fn(&DeviceFixture) -> Result<T>,
    get_context: impl Fn(&T) -> Result<Context>,
) -> Result<()> {
    let child = create_child(&fixture.create_sibling()?)?;
    let context = get_context(&child)?;
    let queue = context.create_queue(&fixture.device, QueueFlags::empty())?;
    let mut data = [0];
    queue.read_buffer(&context.create_buffer(READ_WRITE, &[7u32])?, 0, &mut data, &[])?;
    assert_eq!(data, [7]);
    Ok(())
}

#[test]
fn queue_buffer_program_and_kernel_retain_context() {
    run_test(|fixture| {
        assert_context_survives(fixture, |parent| Ok(parent.queue.clone()), Queue::context)?;
        assert_context_survives(
            fixture,
            |parent| parent.create_sequence_buffer(1),
            |buffer| buffer.context(),
        )?;
        assert_context_survives(
            fixture,
            |parent| parent.create_program(TWICE_SOURCE),
            Program::context,
        )?;
        assert_context_survives(
            fixture,
            |parent| parent.build_kernel(TWICE_SOURCE),
            Kernel::context,
        )
    });
}

#[test]
fn image_and_sampler_retain_context() {
    run_test_with(Feature::Images, |fixture| {
        assert_context_survives(
            fixture,
            |parent| parent.create_square_image([0; 4]),
            |image| image.context(),
        )?;
        let create_sampler = |parent: &DeviceFixture| {
            parent.context.create_sampler(false, AddressingMode::NONE, FilterMode::NEAREST)
        };
        assert_context_survives(fixture, create_sampler, Sampler::context)
    });
}

#[test]
fn pipe_retains_context() {
    run_test_with(Feature::Pipes, |fixture| {
        let create_pipe = |parent: &DeviceFixture| {
            parent.context.create_pipe(READ_WRITE, 4, 4, &PipeProperties::new())
        };
        assert_context_survives(fixture, create_pipe, |pipe| pipe.context())
    });
}

#[test]
fn command_buffer_retains_context() {
    run_test_with(Feature::CommandBuffers, |fixture| {
        let extension = ext::KhrCommandBuffer::load(&fixture.platform)?;
        let create_commands = |parent: &DeviceFixture| {
            extension.create_command_buffer(&[&parent.queue], &Default::default())
        };
        assert_context_survives(fixture, create_commands, |commands| commands.context())
    });
}

#[test]
fn kernel_retains_program() {
    run_test(|fixture| fixture.assert_doubles(&fixture.build_kernel(TWICE_SOURCE)?.program()?));
}

#[test]
fn sub_buffer_retains_parent() {
    run_test(|fixture| {
        let sub_buffer = fixture.create_sequence_buffer(4)?.sub_buffer(MemUsage::empty(), 0, 2)?;
        let parent = Buffer::<u32>::try_from(sub_buffer.associated_memobject()?.unwrap())?;
        assert_eq!(fixture.read_buffer(&parent)?, [0, 1, 2, 3]);
        Ok(())
    });
}

#[test]
fn event_outlives_queue_and_context() {
    run_test(|fixture| {
        let event = fixture.create_sibling()?.queue.marker(&[])?;
        event.wait()?;
        assert!(event.profiling_command_start()? <= event.profiling_command_end()?);
        assert_status(event.set_user_status(Status::COMPLETE), sys::CL_INVALID_EVENT);
        Ok(())
    });
}

#[test]
fn queue_allocates_svm_after_context_is_dropped() {
    run_test_with(Feature::Svm, |fixture| {
        let queue = fixture.create_sibling()?.queue.clone();
        let mut data = [0];
        queue.create_svm(SvmMemFlags::READ_WRITE, &[7u32])?.read(0, &mut data, &[])?;
        assert_eq!(data, [7]);
        Ok(())
    });
}

#[test]
fn dropped_sub_buffers_are_freed() {
    run_test(|fixture| {
        let (parent, (sender, receiver)) =
            (fixture.create_sequence_buffer(4)?, std::sync::mpsc::channel());
        let create_sub_buffer = || parent.sub_buffer(READ_WRITE, 0, 4);
        (0..100).try_for_each(|_| create_sub_buffer().map(drop))?;
        // On PoCL 7.1, the last sub-buffer and the hidden one each hold a reference.
        assert!(parent.reference_count()? <= 3);
        for buffer in [create_sub_buffer()?, parent] {
            let sender = sender.clone();
            buffer.set_destructor_callback(move || sender.send(()).unwrap())?;
        }
        (0..2).for_each(|_| receiver.recv_timeout(CALLBACK_TIMEOUT).unwrap());
        Ok(())
    });
}

/// PoCL 7.1 splits the command over internal sub-buffers, and frees them before it releases them.
#[test]
fn command_outlives_parent_and_sub_buffer() {
    run_test(|fixture| {
        for _ in 0..200 {
            let parent = fixture.context.create_buffer_zeroed::<u32>(READ_WRITE, 1 << 18)?;
            let sub_buffer = parent.sub_buffer(READ_WRITE, 0, 1 << 10)?;
            fixture.queue.fill_buffer(&parent, 7, 0, parent.len(), &[])?;
            let read = fixture.queue.read_buffer_owned(&parent, 0, vec![0], &[])?;
            drop((parent, sub_buffer));
            assert_eq!(read.wait()?, [7]);
        }
        Ok(())
    });
}
