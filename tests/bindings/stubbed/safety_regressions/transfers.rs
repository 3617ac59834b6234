//! Host memory outlives every transfer that uses it. Valgrind detects any use after free.

use std::panic::{AssertUnwindSafe, catch_unwind};

use super::*;

/// Fills `buffers[0]` with 7, then makes the stub defer commands until they are waited for.
fn create_paused_fixture() -> Fixture {
    let fixture = Fixture::new();
    fixture.queue.fill_buffer(&fixture.buffers[0], 7, 0, ELEMENT_COUNT, &[]).unwrap();
    fixture.stub.hold();
    fixture
}

/// Starts a non-blocking read. Returns it and a pointer to its destination.
fn start_read(fixture: &Fixture) -> (Pending<u32>, *mut [u32]) {
    let mut data = vec![0; 2];
    let destination = std::ptr::slice_from_raw_parts_mut(data.as_mut_ptr(), 2);
    (fixture.queue.read_buffer_owned(&fixture.buffers[0], 0, data, &[]).unwrap(), destination)
}

/// Completes the pending read, and takes ownership of `destination`.
///
/// # Safety
///
/// `destination` must come from [`start_read`], and its allocation must have been leaked.
unsafe fn reclaim_leaked_memory(fixture: &Fixture, destination: *mut [u32]) -> Box<[u32]> {
    fixture.stub.complete(0);
    // SAFETY: the caller guarantees that `destination` has no other owner.
    unsafe { Box::from_raw(destination) }
}

fn read_scoped(
    fixture: &Fixture,
    data: &mut [u32],
    after_enqueue: impl FnOnce() -> Result<()>,
) -> Result<()> {
    scope(|scope| {
        fixture
            .queue
            .read_buffer_scoped(scope, &fixture.buffers[0], 0, data, &[])
            .and_then(|_| after_enqueue())
    })
}

#[test]
fn new_memory_is_zero_initialized() {
    let fixture = &Fixture::new();
    let (mut elements, mut pixels) = ([1; 2], [1u32; 2]);
    fixture.queue.read_buffer(&fixture.buffers[0], ELEMENT_COUNT - 2, &mut elements, &[]).unwrap();
    fixture
        .queue
        .read_image(&fixture.images[0], [14, 15, 15], [2, 1, 1], 0, 0, &mut pixels, &[])
        .unwrap();
    assert_eq!([elements, pixels], [[0; 2]; 2]);
}

#[test]
fn no_op_read_leaves_slice_unchanged() {
    let (fixture, mut data) = (&Fixture::new(), [5; 2]);
    fixture.stub.inject("clEnqueueReadBuffer", Fault::Nothing);
    let read = fixture.queue.read_buffer(&fixture.buffers[0], 0, &mut data, &[]);
    assert_eq!(
        (get_error_message(read).as_str(), data),
        ("clEnqueueReadBuffer returned null", [5; 2])
    );
}

#[test]
fn blocking_transfer_reports_failed_dependency() {
    let fixture = &create_paused_fixture();
    let failed_event = fixture.queue.marker(&[]).unwrap();
    fixture.stub.complete(-9999);
    let read = fixture.queue.read_buffer(&fixture.buffers[0], 0, &mut [0], &[&failed_event]);
    assert_eq!(get_error_code(read), Some(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST));
}

#[test]
fn map_reports_failed_dependency_that_driver_ignores() {
    let fixture @ Fixture { queue, buffers, images, events: [failed_event, _], .. } =
        &Fixture::new();
    fixture.stub.answer_for(failed_event.as_raw(), "CL_EVENT_COMMAND_EXECUTION_STATUS", -9999);
    // SAFETY: no command uses the buffer or the image.
    let error_codes = unsafe {
        [
            get_error_code(queue.map_buffer(&buffers[0], 0, 1, &[failed_event])),
            get_error_code(queue.map_image::<u32>(&images[0], [0; 3], [1; 3], &[failed_event])),
        ]
    };
    assert_eq!(error_codes, [Some(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST); 2]);
    assert_eq!(fixture.stub.count("clEnqueueUnmapMemObject"), 2);
}

/// `clEnqueueSVMMemcpy` has undefined behavior for an SVM pointer of another context.
#[test]
fn svm_transfer_does_not_pass_address_of_mapped_allocation() {
    let (fixture, other_fixture) = (&Fixture::new(), &Fixture::new());
    let mut svm = fixture.queue.create_svm(SvmMemFlags::READ_WRITE, &[0u32; 2]).unwrap();
    let mut other_svm = other_fixture.queue.create_svm(SvmMemFlags::READ_WRITE, &[1; 3]).unwrap();
    let mut count_direct_transfers = |data: &mut [u32]| {
        let address = Value::Int(data.as_ptr().addr() as i128);
        let (result, calls) =
            fixture.stub.record(|| svm.write(0, data, &[]).and_then(|()| svm.read(0, data, &[])));
        result.unwrap();
        calls.iter().filter(|call| call.args.iter().any(|(_, value)| *value == address)).count()
    };
    let mut mapped = other_svm.map(&[]).unwrap();
    assert_eq!(count_direct_transfers(&mut mapped[1..]), 0);
    assert_eq!(count_direct_transfers(&mut [0; 2]), 2);
}

#[test]
fn pending_transfer_is_flushed_and_blocks_on_drop() {
    let fixture = &create_paused_fixture();
    let (pending, _) = start_read(fixture);
    let event = pending.event().clone();
    assert_eq!(fixture.stub.count("clFlush"), 1);
    assert_eq!(event.command_execution_status().unwrap(), Status::QUEUED);
    drop(pending);
    assert_eq!(event.command_execution_status().unwrap(), Status::COMPLETE);
}

#[test]
fn forgotten_transfer_leaks_its_memory() {
    let fixture = &create_paused_fixture();
    let (pending, destination) = start_read(fixture);
    let event = pending.event().as_raw();
    std::mem::forget(pending);
    // SAFETY: the owner of the memory and the event has been forgotten.
    unsafe {
        assert_eq!(*reclaim_leaked_memory(fixture, destination), [7; 2]);
        Event::from_raw(&fixture.context, event).unwrap();
    }
}

#[test]
fn failed_transfer_returns_error_even_if_wait_succeeds() {
    let fixture = &create_paused_fixture();
    let (pending, _) = start_read(fixture);
    fixture.stub.complete(-9999).inject("clWaitForEvents", Fault::Nothing);
    assert_eq!(get_error_code(pending.wait()), Some(-9999));
}

#[test]
fn transfer_leaks_its_memory_if_wait_fails() {
    let fixture = &create_paused_fixture();
    let (pending, destination) = start_read(fixture);
    fixture.stub.fail("clWaitForEvents", CL_OUT_OF_HOST_MEMORY);
    assert_eq!(get_error_code(pending.wait()), Some(CL_OUT_OF_HOST_MEMORY));
    // SAFETY: the memory was leaked.
    assert_eq!(*unsafe { reclaim_leaked_memory(fixture, destination) }, [7; 2]);
}

#[test]
fn transfer_without_event_finishes_queue() {
    let fixture = &create_paused_fixture();
    fixture.stub.inject("clEnqueueReadBuffer", Fault::Nothing);
    let read =
        || get_error_message(fixture.queue.read_buffer_owned(&fixture.buffers[0], 0, vec![0], &[]));
    assert_eq!(fixture.record_commands(read), ["clEnqueueReadBuffer", "clFinish"]);
}

#[test]
fn scope_waits_on_success_error_and_panic() {
    let (fixture, mut data) = (&create_paused_fixture(), [[0; 2]; 3]);
    read_scoped(fixture, &mut data[0], || Ok(())).unwrap();
    assert_eq!(data[0], [7; 2]);
    read_scoped(fixture, &mut data[1], || Context::new(&[]).map(drop)).unwrap_err();
    assert_eq!(data[1], [7; 2]);
    catch_unwind(AssertUnwindSafe(|| {
        read_scoped(fixture, &mut data[2], || panic!("intentional panic"))
    }))
    .unwrap_err();
    assert_eq!(data[2], [7; 2]);
}

#[test]
fn scope_reports_failed_transfer() {
    let fixture = &create_paused_fixture();
    let fail_transfer = || {
        fixture.stub.complete(-9999);
        Ok(())
    };
    assert_eq!(get_error_code(read_scoped(fixture, &mut [0], fail_transfer)), Some(-9999));
}

#[test]
fn scope_aborts_if_wait_fails() {
    let child = run_in_child_process(
        |child| child,
        || {
            let fixture = &create_paused_fixture();
            fixture.stub.fail("clWaitForEvents", CL_OUT_OF_HOST_MEMORY);
            let _ = catch_unwind(AssertUnwindSafe(|| read_scoped(fixture, &mut [0], || Ok(()))));
        },
    );
    let error = String::from_utf8_lossy(&child.stderr);
    assert!(error.starts_with("aborting: an OpenCL transfer"), "{error}");
    #[cfg(unix)]
    assert_eq!(std::os::unix::process::ExitStatusExt::signal(&child.status), Some(6));
}
