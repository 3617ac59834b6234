//! Queues and events.

use super::*;

#[test]
pub fn create_query_and_flush_queues() {
    let fixture @ Fixture { devices: [_, device], context, queue, .. } = &Fixture::new();
    let (flags, raw_flags) = (QueueFlags::PROFILING_ENABLE, CL_QUEUE_PROFILING_ENABLE);
    let expected_properties = value_list![CL_QUEUE_PROPERTIES, raw_flags, 0];
    let new_queue = assert_call!(fixture, context.create_queue(device, flags)
        => clCreateCommandQueueWithProperties(context, device, expected_properties, NON_NULL));
    assert_call!(fixture, context.create_queue_with_properties(device, &QueueProperties::new())
        => clCreateCommandQueueWithProperties(context, device, NULL, NON_NULL));
    assert_call!(fixture, context.create_command_queue(device, flags)
        => clCreateCommandQueue(context, device, raw_flags, NON_NULL));
    let (khr, properties) = (
        fixture.load_extension(KhrCreateCommandQueue::load),
        QueuePropertiesKhr::new().properties(flags),
    );
    assert_call!(fixture, khr.create_queue_with_properties(context, device, &properties)
        => clCreateCommandQueueWithPropertiesKHR(context, device, expected_properties, NON_NULL));
    fixture.assert_retain_release(
        queue,
        Queue::clone,
        ["clRetainCommandQueue", "clReleaseCommandQueue"],
    );

    let actual_properties = assert_call!(fixture, new_queue.properties()
        => clGetCommandQueueInfo(new_queue, expect_query(CL_QUEUE_PROPERTIES, 8)));
    assert_eq!(actual_properties, flags.into());
    assert_call!(fixture, context.set_default_device_command_queue(device, &new_queue)
        => clSetDefaultDeviceCommandQueue(context, device, new_queue));
    assert_call!(fixture, queue.flush() => clFlush(queue));
    assert_call!(fixture, queue.finish() => clFinish(queue));
}

#[test]
pub fn set_queue_property_on_1_0() {
    let fixture @ Fixture { stub, queue, .. } = &Fixture::with_version((1, 0));
    stub.output(
        "clSetCommandQueueProperty",
        "old_properties",
        CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE,
    );
    // SAFETY: the queue is idle.
    let old_properties = unsafe {
        assert_call!(fixture, queue.set_property(CommandQueueProperties::PROFILING_ENABLE, true)
            => clSetCommandQueueProperty(queue, CL_QUEUE_PROFILING_ENABLE, true, NON_NULL))
    };
    assert_eq!(old_properties, CommandQueueProperties::OUT_OF_ORDER_EXEC_MODE_ENABLE);
}

#[test]
pub fn enqueue_markers_and_barriers() {
    let fixture @ Fixture { queue, events, .. } = &Fixture::new();
    let (wait_list, wait_args) = &fixture.get_wait_list();
    assert_call!(fixture, queue.marker(wait_list) => clEnqueueMarkerWithWaitList(queue, wait_args));
    assert_call!(fixture, queue.barrier(wait_list)
        => clEnqueueBarrierWithWaitList(queue, wait_args));
    assert_call!(fixture, queue.without_events().barrier(&[])
        => clEnqueueBarrierWithWaitList(queue, 0, NULL, NULL));
    let long_wait_list: [_; 9] = std::array::from_fn(|index| &events[index % 2]);
    assert_call!(fixture, queue.marker(&long_wait_list)
        => clEnqueueMarkerWithWaitList(queue, 9, long_wait_list, NON_NULL));

    assert_call!(fixture, queue.marker_legacy() => clEnqueueMarker(queue, NON_NULL));
    assert_call!(fixture, queue.barrier_legacy() => clEnqueueBarrier(queue));
    assert_call!(fixture, queue.wait_for_events(wait_list)
        => clEnqueueWaitForEvents(queue, 2, wait_list));
}

#[test]
pub fn create_query_and_wait_for_events() {
    let fixture @ Fixture { stub, context, events: [event, other_event], .. } = &Fixture::new();
    fixture.assert_retain_release(event, Event::clone, ["clRetainEvent", "clReleaseEvent"]);
    assert_call!(fixture, Event::wait_all(&[other_event, event])
        => clWaitForEvents(2, [other_event, event]));
    let (sender, receiver) = std::sync::mpsc::channel();
    let make_callback = || {
        let sender = sender.clone();
        move |status| sender.send(status).unwrap()
    };
    assert_call!(fixture, event.set_callback(Status::RUNNING, make_callback())
        => clSetEventCallback(event, CL_RUNNING, NON_NULL, NON_NULL));
    assert!(receiver.recv().unwrap().raw() >= 0);
    stub.answer("CL_PROFILING_COMMAND_END", 1u64 << 40);
    let end_time = assert_call!(fixture, event.profiling_command_end()
        => clGetEventProfilingInfo(event, expect_query(CL_PROFILING_COMMAND_END, 8)));
    assert_eq!(end_time, 1 << 40);

    // SAFETY: no command waits for the event.
    let user_event = unsafe {
        assert_call!(fixture, context.create_user_event()
        => clCreateUserEvent(context, NON_NULL))
    };
    let status = assert_call!(fixture, user_event.command_execution_status()
        => clGetEventInfo(*user_event, expect_query(CL_EVENT_COMMAND_EXECUTION_STATUS, 4)));
    assert_eq!(status, Status::SUBMITTED);
    assert_call!(fixture, user_event.set_user_status(Status::from_raw(-7))
        => clSetUserEventStatus(*user_event, -7));
}
