//! Reference counting across driver errors and raw handle conversions.

use super::*;

#[test]
fn unknown_error_code_is_displayed_as_number() {
    let fixture = &Fixture::new();
    for error_code in [-9999, 1, i32::MIN] {
        fixture.stub.fail("clFinish", error_code);
        assert_eq!(get_error_code(fixture.queue.finish()), Some(error_code));
        let expected = format!("clFinish failed with the unknown error code {error_code}");
        assert_eq!(get_error_message(fixture.queue.finish()), expected);
    }
}

#[test]
fn known_error_code_is_displayed_by_name() {
    let error = Error::new("clFoo", ErrorKind::Status(CL_OUT_OF_RESOURCES));
    assert_eq!(error.to_string(), "clFoo failed with CL_OUT_OF_RESOURCES (-5)");
    assert_eq!(format!("{:?}", Status::from_raw(CL_OUT_OF_RESOURCES)), "CL_OUT_OF_RESOURCES");
}

#[test]
fn failed_release_is_ignored() {
    let fixture = &Fixture::new();
    let event = fixture.queue.marker(&[]).unwrap();
    fixture.stub.inject_once("clReleaseEvent", Fault::ErrorAfter(-9999));
    assert_eq!(fixture.record_commands(|| drop(event)), ["clReleaseEvent"]);
}

#[test]
fn clone_with_failed_retain_outlives_original() {
    let fixture = &Fixture::new();
    let original = fixture.context.create_buffer(MemUsage::READ_WRITE, &[1]).unwrap();
    fixture.stub.fail_once("clRetainMemObject", CL_OUT_OF_HOST_MEMORY);
    let clone = original.clone();
    drop(original);
    assert_eq!(clone.reference_count().unwrap(), 1);
    assert_eq!(fixture.record_commands(|| drop(clone)), ["clReleaseMemObject"]);
}

#[test]
fn into_raw_retries_failed_retain() {
    let fixture = &Fixture::new();
    let original = fixture.queue.marker(&[]).unwrap();
    fixture.stub.fail_once("clRetainEvent", CL_OUT_OF_HOST_MEMORY);
    let raw = original.clone().into_raw().unwrap();
    assert_eq!(original.reference_count().unwrap(), 2);
    // SAFETY: `raw` owns one reference, which is transferred once.
    unsafe { Event::from_raw(&fixture.context, raw) }.unwrap();
}

#[test]
fn into_raw_fails_if_retain_retry_fails() {
    let fixture = &Fixture::new();
    let original = fixture.queue.marker(&[]).unwrap();
    fixture.stub.fail("clRetainEvent", CL_OUT_OF_HOST_MEMORY);
    assert_eq!(get_error_code(original.clone().into_raw()), Some(CL_OUT_OF_HOST_MEMORY));
    assert_eq!(fixture.record_commands(|| drop(original)), ["clReleaseEvent"]);
}

#[test]
fn failed_retain_of_parent_is_an_error() {
    let fixture = &Fixture::new();
    fixture.stub.fail_once("clRetainContext", CL_OUT_OF_HOST_MEMORY);
    assert_eq!(
        get_error_message(fixture.queue.context()),
        "clRetainContext failed with CL_OUT_OF_HOST_MEMORY (-6)"
    );
}

#[test]
fn null_handle_with_success_status_is_an_error() {
    let fixture @ Fixture { stub, context, queue, .. } = &Fixture::new();
    let assert_null_is_error = |command: &str, wrapper: &dyn Fn() -> Result<()>| {
        stub.inject_once(command, Fault::Nothing);
        assert_eq!(get_error_message(wrapper()), format!("{command} returned null"));
    };
    assert_null_is_error("clCreateContext", &|| Context::new(&[&fixture.devices[0]]).map(drop));
    assert_null_is_error("clCreateBuffer", &|| {
        context.create_buffer(MemUsage::READ_WRITE, &[1]).map(drop)
    });
    assert_null_is_error("clLinkProgram", &|| {
        context.link_program(&[], "", &[&fixture.program]).map(drop)
    });
    assert_null_is_error("clEnqueueMarkerWithWaitList", &|| queue.marker(&[]).map(drop));
    assert_null_is_error("clSVMAlloc", &|| queue.create_svm(SvmMemFlags::empty(), &[1]).map(drop));
    // SAFETY: nothing else uses the buffer.
    let map = || unsafe { queue.map_buffer(&fixture.buffers[0], 0, 1, &[]) }.map(drop);
    assert_null_is_error("clEnqueueMapBuffer", &map);
}

#[test]
fn new_object_is_released_if_its_query_fails() {
    let fixture = &Fixture::new();
    fixture.stub.fail_once("clGetMemObjectInfo", CL_OUT_OF_RESOURCES);
    let commands = fixture.record_commands(|| {
        get_error_message(fixture.context.create_buffer(MemUsage::READ_WRITE, &[1]))
    });
    assert_eq!(commands.last(), Some(&"clReleaseMemObject"));
}

#[test]
fn into_raw_and_from_raw_transfer_ownership() {
    let fixture = &Fixture::new();
    let raw = fixture.queue.marker(&[]).unwrap().into_raw().unwrap();
    // SAFETY: the event is live, and its only reference is transferred once.
    let (shared, owner) = unsafe {
        (Event::from_raw_retained(&fixture.context, raw), Event::from_raw(&fixture.context, raw))
    };
    assert_eq!(shared.unwrap().reference_count().unwrap(), 2);
    assert_eq!(owner.unwrap().reference_count().unwrap(), 1);
}

#[test]
fn conversion_to_wrong_memory_object_type_is_rejected() {
    let fixture = &Fixture::new();
    let [buffer, image] = fixture.get_mem_objects();
    let expected_message = "clGetMemObjectInfo: the memory object is of another kind";
    assert_eq!(get_error_message(Image::try_from(buffer.clone())), expected_message);
    assert_eq!(get_error_message(Pipe::try_from(buffer.clone())), expected_message);
    assert_eq!(get_error_message(Buffer::<u8>::try_from(image.clone())), expected_message);
    // SAFETY: the image is live and initialized.
    let raw = unsafe { Buffer::<u8>::from_raw_retained(&fixture.context, image.as_raw()) };
    assert_eq!(get_error_message(raw), expected_message);
    assert_eq!(Buffer::<u64>::try_from(buffer.clone()).unwrap().len(), ELEMENT_COUNT / 2);
}

#[test]
fn property_list_retains_its_objects() {
    let fixture = &Fixture::new();
    let sub_devices =
        fixture.devices[0].create_sub_devices(&DevicePartition::new().equally(1)).unwrap();
    let _properties = MemProperties::new().device_handle_list_khr(&[&sub_devices[0]]);
    assert_eq!(
        sub_devices[0].reference_count().unwrap(),
        sub_devices[1].reference_count().unwrap() + 1
    );
}

#[test]
fn dropping_user_event_fails_dependent_commands() {
    let fixture = &Fixture::new();
    // SAFETY: no other object is dropped while the marker waits.
    let user_event = unsafe { fixture.context.create_user_event() }.unwrap();
    let marker = fixture.queue.marker(&[&user_event]).unwrap();
    drop(user_event);
    assert_eq!(get_error_code(marker.wait()), Some(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST));
}

#[test]
fn svm_is_freed_only_after_queue_finishes() {
    let fixture = &Fixture::new();
    let [first, second] =
        [(); 2].map(|()| fixture.queue.create_svm(SvmMemFlags::empty(), &[1]).unwrap());
    assert_eq!(fixture.record_commands(|| drop(first))[..2], ["clFinish", "clSVMFree"]);

    let pointer = second.as_ptr();
    fixture.stub.fail_once("clFinish", CL_OUT_OF_RESOURCES);
    assert!(!fixture.record_commands(|| drop(second)).contains(&"clSVMFree"));
    // SAFETY: the allocation was leaked, so nothing else frees it.
    unsafe { fixture.context.svm_free(pointer.cast()) }.unwrap();
}

#[test]
fn svm_with_leaked_mapping_is_unmapped_before_it_is_freed() {
    let fixture = &Fixture::new();
    let mut svm = fixture.queue.create_svm(SvmMemFlags::empty(), &[1]).unwrap();
    std::mem::forget(svm.map(&[]).unwrap());
    let mut commands = fixture.record_commands(|| drop(svm));
    commands.retain(|command| command.contains("SVM"));
    assert_eq!(commands, ["clEnqueueSVMUnmap", "clSVMFree"]);
}
