//! Extension loading, and the buffer extensions of PoCL and NVIDIA.

use opencl_bindings::*;

use crate::fixture::*;

#[test]
fn sets_pocl_content_size() {
    run_test_with(
        Feature::Extension("cl_pocl_content_size"),
        |fixture @ DeviceFixture { context, .. }| {
            // PoCL 7.1 crashes when it reads a buffer that has a content size.
            let Ok(pocl) = ext::PoclContentSize::load(&fixture.platform) else {
                assert!(!fixture.platform.version()?.contains("PoCL 3.1"));
                return Ok(());
            };
            let (size, too_small) = (
                context.create_buffer(READ_WRITE, &[8u64])?,
                context.create_buffer(READ_WRITE, &[8u8])?,
            );
            let content = fixture.create_sequence_buffer(4)?;
            // SAFETY: the size is within the content and outlives it. The driver rejects `too_small`.
            unsafe {
                assert_status(
                    pocl.set_content_size_buffer(&content, &too_small),
                    sys::CL_INVALID_BUFFER_SIZE,
                );
                pocl.set_content_size_buffer(&content, &size)?;
            }
            Ok(())
        },
    );
}

#[test]
fn creates_nvidia_buffer_with_each_flag() {
    run_test_with(Feature::Extension("cl_nv_create_buffer"), |fixture| {
        let nvidia = ext::NvCreateBuffer::load(&fixture.platform)?;
        for flags in [MemFlagsNv::empty(), MemFlagsNv::LOCATION_HOST, MemFlagsNv::PINNED] {
            let host_ptr = std::ptr::null_mut::<u32>();
            // SAFETY: there is no host memory, and the elements are written before they are read.
            let buffer = unsafe {
                nvidia.create_buffer(&fixture.context, READ_WRITE.into(), flags, 3, host_ptr)
            }?;
            fixture.queue.write_buffer(&buffer, 0, &[1, 2, 3], &[])?;
            assert_eq!(fixture.read_buffer(&buffer)?, [1, 2, 3], "{flags:?}");
        }
        Ok(())
    });
}

/// Loaders return an address for `clCreateSubDevicesEXT` whether or not the driver has it.
#[test]
fn loads_only_reported_extensions() {
    run_test(|DeviceFixture { platform, device, .. }| {
        let reported = device.extensions()?.split(' ').any(|name| name == "cl_ext_device_fission");
        assert_eq!(ext::ExtDeviceFission::load(platform).is_ok(), reported);
        let message = ext::QcomPerfHint::load(platform).unwrap_err().to_string();
        assert!(message.ends_with("cl_qcom_perf_hint is not supported"), "{message}");
        Ok(())
    });
}

#[test]
#[expect(deprecated)]
fn unknown_function_address_is_null() {
    run_test(|DeviceFixture { platform, .. }| {
        assert!(platform.function_address("clNoSuchFunctionACME")?.is_null());
        assert!(platform.function_address_legacy("clNoSuchFunctionACME")?.is_null());
        Ok(())
    });
}

/// ocl-icd returns the function only from `clGetExtensionFunctionAddress`.
#[test]
#[expect(deprecated)]
fn loads_loader_info_if_loader_has_it() {
    run_test(|DeviceFixture { platform, .. }| {
        let has_function = !platform.function_address_legacy("clGetICDLoaderInfoOCLICD")?.is_null();
        assert_eq!(ext::LoaderInfo::load(platform).is_ok(), has_function);
        Ok(())
    });
}

#[test]
fn loads_reported_extensions_at_their_real_revisions() {
    run_test(|DeviceFixture { platform, .. }| {
        macro_rules! assert_loads {
            ($($loader:ident $name:literal)*) => {$(
                let result = ext::$loader::load(platform);
                assert_eq!(result.is_ok(), platform.supports($name), "{result:?}");
            )*};
        }
        assert_loads! {
            ExtBufferDeviceAddress "cl_ext_buffer_device_address"
            IntelUnifiedSharedMemory "cl_intel_unified_shared_memory"
            KhrCommandBufferMultiDevice "cl_khr_command_buffer_multi_device"
            KhrCommandBufferMutableDispatch "cl_khr_command_buffer_mutable_dispatch"
            KhrIcd "cl_khr_icd"
            KhrIlProgram "cl_khr_il_program"
            KhrSemaphore "cl_khr_semaphore"
        }
        Ok(())
    });
}
