//! Queue creation and command ordering.

use opencl_bindings::*;

use crate::fixture::*;

#[test]
#[expect(deprecated)]
fn queries_queue_flags_context_and_device() {
    run_test(|DeviceFixture { context, device, .. }| {
        for create in [Context::create_queue, Context::create_command_queue] {
            let queue = create(context, device, QueueFlags::PROFILING_ENABLE)?;
            assert_eq!(queue.properties()?, CommandQueueProperties::PROFILING_ENABLE);
            assert_eq!((&queue.context()?, &queue.device()?), (context, device));
        }
        Ok(())
    });
}

#[test]
fn passes_terminated_property_list() {
    run_test_with(Feature::OpenCl(3, 0), |DeviceFixture { queue, .. }| {
        let expected = [sys::CL_QUEUE_PROPERTIES.into(), sys::CL_QUEUE_PROFILING_ENABLE, 0];
        assert_eq!(queue.properties_array()?, expected);
        Ok(())
    });
}

#[test]
fn runs_commands_without_events() {
    run_test(|fixture| {
        let (queue, buffer) = (fixture.queue.without_events(), fixture.create_sequence_buffer(2)?);
        let () = queue.fill_buffer(&buffer, 7, 0, 2, &[])?;
        queue.finish()?;
        assert_eq!(fixture.read_buffer(&buffer)?, [7, 7]);
        Ok(())
    });
}

/// Wait lists of more than 8 events are heap-allocated.
#[test]
fn long_wait_list_orders_two_queues() {
    run_test(|fixture| {
        let other = fixture.context.create_queue(&fixture.device, QueueFlags::empty())?;
        let buffer = fixture.create_sequence_buffer(20)?;
        let fills = (0..20).map(|index| other.fill_buffer(&buffer, 7, index, 1, &[]));
        let fills = fills.collect::<Result<Vec<_>>>()?;
        other.flush()?;
        fixture.queue.barrier(&Vec::from_iter(&fills))?;
        assert_eq!(fixture.read_buffer(&buffer)?, [7; 20]);
        Ok(())
    });
}

#[test]
#[expect(deprecated)]
fn marker_completes_after_earlier_commands() {
    run_test(|fixture @ DeviceFixture { queue, .. }| {
        let fill = queue.fill_buffer(&fixture.create_sequence_buffer(2)?, 7, 0, 2, &[])?;
        queue.barrier_legacy()?;
        Event::wait_all(&[&queue.marker(&[])?, &queue.marker_legacy()?])?;
        assert_eq!(fill.command_execution_status()?, Status::COMPLETE);
        Ok(())
    });
}

#[test]
fn uses_device_queue_as_argument_and_default() {
    const SOURCE: &str = "kernel void parent(queue_t queue, global uint* out) {
        enqueue_kernel(queue, CLK_ENQUEUE_FLAGS_WAIT_KERNEL, ndrange_1D(1), ^{ *out = 42; });
    }";
    run_test_with(Feature::DeviceQueues, |fixture @ DeviceFixture { context, device, .. }| {
        let flags = QueueFlags::ON_DEVICE
            | QueueFlags::ON_DEVICE_DEFAULT
            | QueueFlags::OUT_OF_ORDER_EXEC_MODE_ENABLE;
        let on_device = context.create_queue(device, flags)?;
        context.set_default_device_command_queue(device, &on_device)?;
        assert_eq!(fixture.queue.device_default()?, on_device.as_raw());
        assert!(on_device.size()? > 0);

        let mut kernel = context.build_program(SOURCE, "-cl-std=CL2.0")?.create_kernel("parent")?;
        let out = fixture.create_sequence_buffer(1)?;
        // SAFETY: the arguments match, and the child writes one element.
        unsafe { fixture.queue.launch_task(&mut kernel, &[&on_device, &out], &[]) }?;
        assert_eq!(fixture.read_buffer(&out)?, [42]);
        Ok(())
    });
}

#[test]
#[expect(deprecated)]
fn enqueues_opencl_1_0_wait_for_events() {
    run_test(|fixture @ DeviceFixture { queue, .. }| {
        let buffer = fixture.create_sequence_buffer(2)?;
        queue.wait_for_events(&[&queue.fill_buffer(&buffer, 7, 0, 2, &[])?])?;
        assert_eq!(fixture.read_buffer(&buffer)?, [7, 7]);
        Ok(())
    });
}

/// `clEnqueueMarker` requires a non-null `event`.
#[test]
#[expect(deprecated)]
fn enqueues_legacy_marker_without_event() {
    run_test(|fixture| fixture.queue.without_events().marker_legacy());
}

/// PoCL 3.1 calls `exit`, and Oclgrind returns a host queue.
#[test]
#[expect(deprecated)]
fn device_queue_requires_device_support() {
    run_test(|fixture @ DeviceFixture { context, device, .. }| {
        let flags = QueueFlags::ON_DEVICE | QueueFlags::OUT_OF_ORDER_EXEC_MODE_ENABLE;
        assert_eq!(
            context.create_queue(device, flags).is_ok(),
            fixture.supports(Feature::DeviceQueues)
        );
        assert!(context.create_queue(device, QueueFlags::ON_DEVICE).is_err());
        if !fixture.supports(Feature::DeviceQueues) {
            assert!(context.create_command_queue(device, flags).is_err());
        }
        Ok(())
    });
}

/// Oclgrind treats an empty wait list as no dependency.
#[test]
fn marker_and_barrier_order_out_of_order_queue() {
    run_test(|fixture| {
        let queue = fixture
            .context
            .create_queue(&fixture.device, QueueFlags::OUT_OF_ORDER_EXEC_MODE_ENABLE)?;
        let (buffer, mut data) = (fixture.create_sequence_buffer(1)?, [0]);
        queue.fill_buffer(&buffer, 7, 0, 1, &[])?;
        queue.marker(&[])?.wait()?;
        assert_eq!(fixture.read_buffer(&buffer)?, [7]);
        queue.fill_buffer(&buffer, 8, 0, 1, &[])?;
        queue.barrier(&[])?;
        queue.read_buffer(&buffer, 0, &mut data, &[])?;
        assert_eq!(data, [8]);
        Ok(())
    });
}

/// Oclgrind runs a backlog recursively, in quadratic time.
#[test]
fn finishes_long_backlog() {
    const COMMAND_COUNT: u32 = 100_000;
    run_test(|fixture| {
        let (queue, buffer) = (fixture.queue.without_events(), fixture.create_sequence_buffer(1)?);
        (1..=COMMAND_COUNT).try_for_each(|value| queue.fill_buffer(&buffer, value, 0, 1, &[]))?;
        assert_eq!(fixture.read_buffer(&buffer)?, [COMMAND_COUNT]);
        Ok(())
    });
}
