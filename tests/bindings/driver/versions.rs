//! Commands that a platform's version does not have. The loader still exports them, and a
//! call hangs or crashes.

use std::fmt::Debug;

use opencl_bindings::*;
use support::{Driver, with_drivers};

use crate::fixture::*;

#[track_caller]
fn assert_unavailable(result: Result<impl Debug>, command: &str) {
    let error = result.unwrap_err();
    assert!(matches!(error.kind(), ErrorKind::Unavailable(_)), "{error}");
    assert_eq!(error.command(), command);
}

#[test]
fn rejects_command_of_newer_version() {
    with_drivers(&[Driver::Oclgrind], || {
        let DeviceFixture { device, context, queue, .. } =
            default_device().and_then(DeviceFixture::new).unwrap();
        assert_unavailable(queue.create_svm(SvmMemFlags::READ_WRITE, &[0u8]), "clSVMAlloc");
        assert_unavailable(
            context.create_pipe(READ_WRITE, 4, 4, &PipeProperties::new()),
            "clCreatePipe",
        );
        assert_unavailable(
            context.set_destructor_callback(|| ()),
            "clSetContextDestructorCallback",
        );
        assert_eq!(
            device.host_timer().unwrap_err().to_string(),
            "clGetHostTimer is not available on this OpenCL 1.2 platform"
        );
    });
}

#[test]
#[expect(deprecated)]
fn rejects_removed_command() {
    run_test(|fixture| {
        // SAFETY: nothing else uses the queue.
        let result =
            unsafe { fixture.queue.set_property(CommandQueueProperties::PROFILING_ENABLE, false) };
        assert_unavailable(result, "clSetCommandQueueProperty");
        Ok(())
    });
}

#[test]
fn supports_library_with_only_opencl_1_2_exports() {
    run_test(|_| {
        let system = sys::Library::open().unwrap();
        let lookup = move |name: &std::ffi::CStr| match name.to_bytes() {
            name if name.ends_with(b"WithProperties") || name.starts_with(b"clSVM") => {
                std::ptr::null_mut()
            }
            _ => system.symbol(name),
        };
        // SAFETY: every address is that of the system's library.
        let fixture = DeviceFixture::from_library(unsafe { sys::Library::from_lookup(lookup) })?;
        assert_unavailable(fixture.context.svm_alloc(SvmMemFlags::READ_WRITE, 4, 0), "clSVMAlloc");
        fixture.assert_doubles(&fixture.context.build_program(TWICE_SOURCE, "")?)
    });
}
