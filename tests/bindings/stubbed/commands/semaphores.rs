//! Semaphores.

use super::*;

#[test]
pub fn create_signal_and_export_semaphores() {
    let fixture @ Fixture { stub, devices: [device, _], context, queue, .. } = &Fixture::new();
    let ((wait_list, wait_args), khr) =
        (&fixture.get_wait_list(), fixture.load_extension(KhrSemaphore::load));
    let properties = SemaphorePropertiesKhr::new().semaphore_type_khr(SemaphoreTypeKhr::BINARY);
    let expected_properties = value_list![CL_SEMAPHORE_TYPE_KHR, CL_SEMAPHORE_TYPE_BINARY_KHR, 0];
    let semaphore = &assert_call!(fixture,
        khr.create_semaphore_with_properties(context, &properties)
        => clCreateSemaphoreWithPropertiesKHR(context, expected_properties, NON_NULL));
    fixture.assert_retain_release(
        semaphore,
        SemaphoreKhr::clone,
        ["clRetainSemaphoreKHR", "clReleaseSemaphoreKHR"],
    );
    let reference_count = assert_call!(fixture, semaphore.reference_count()
        => clGetSemaphoreInfoKHR(semaphore, expect_query(CL_SEMAPHORE_REFERENCE_COUNT_KHR, 4)));
    assert_eq!(reference_count, 1);

    let (external, sync_fd) = (
        fixture.load_extension(KhrExternalSemaphore::load),
        fixture.load_extension(KhrExternalSemaphoreSyncFd::load),
    );
    let (payloads, no_properties) =
        ([SemaphorePayloadKhr::from_raw(9)], SemaphoreReimportPropertiesKhr::new());
    let (handle_type, handle_pointer) =
        (ExternalSemaphoreHandleTypeKhr::from_raw(5), make_opaque_pointer(0x100));
    stub.output("clGetSemaphoreHandleForTypeKHR", "handle_size_ret", 4);
    // SAFETY: the stub's semaphores never block, and it neither imports nor exports a handle.
    unsafe {
        assert_call!(fixture, khr.signal_semaphores(queue, &[semaphore], Some(&payloads), wait_list)
            => clEnqueueSignalSemaphoresKHR(queue, 1, [semaphore], [9], wait_args));
        assert_call!(fixture, khr.wait_semaphores(queue, &[semaphore], None, wait_list)
            => clEnqueueWaitSemaphoresKHR(queue, 1, [semaphore], NULL, wait_args));
        assert_call!(fixture, sync_fd.reimport_semaphore_sync_fd(semaphore, &no_properties, -1)
            => clReImportSemaphoreSyncFdKHR(semaphore, NULL, -1));
        let size = assert_call!(fixture, external.semaphore_handle_for_type(semaphore, Some(device),
                handle_type, 8, handle_pointer)
            => clGetSemaphoreHandleForTypeKHR(semaphore, device, 5, 8, handle_pointer, NON_NULL));
        assert_eq!(size, 4);
    }
}
