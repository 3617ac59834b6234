//! Calls into real drivers.

#[path = "../../../examples/raw_saxpy.rs"]
#[expect(dead_code, reason = "its `main` is not called")]
mod example;

use std::array;
use std::ptr::{null, null_mut};

use opencl_bindings_sys::*;
use support::{Driver, on_each_driver, with_drivers};

fn assert_saxpy_works(table: &CoreTable) {
    let x: [f32; 256] = array::from_fn(|i| i as f32);
    // SAFETY: every test passes functions of the system's OpenCL.
    let y = unsafe { example::run_saxpy(table, 3.0, x, [0.5; 256]) };
    assert_eq!(y, Ok(x.map(|x| 3.0 * x + 0.5)));
}

fn get_first_device() -> (cl_platform_id, cl_device_id) {
    let (mut platform, mut device) = (null_mut(), null_mut());
    // SAFETY: `num_entries` is 1, and each output is valid for a write of one handle.
    unsafe {
        assert_eq!(clGetPlatformIDs(1, &mut platform, null_mut()), CL_SUCCESS);
        assert_eq!(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &mut device, null_mut()), 0);
    }
    (platform, device)
}

#[test]
fn saxpy_runs_loaded() {
    on_each_driver(|| assert_saxpy_works(Library::open().unwrap().core()));
}

#[test]
#[allow(deprecated)]
fn saxpy_runs_linked() {
    macro_rules! linked {
        ($($function:ident)*) => {{
            let mut table = CoreTable::default();
            $(table.$function = Some($function);)*
            table
        }};
    }
    let table = linked!(
        clGetPlatformIDs clGetDeviceIDs clCreateContext clCreateCommandQueue clCreateBuffer
        clCreateProgramWithSource clBuildProgram clCreateKernel clSetKernelArg
        clEnqueueNDRangeKernel clEnqueueReadBuffer
        clReleaseMemObject clReleaseKernel clReleaseProgram clReleaseCommandQueue clReleaseContext
    );
    on_each_driver(|| assert_saxpy_works(&table));
}

#[test]
fn a_machine_without_drivers_returns_a_status() {
    with_drivers(&[], || {
        // SAFETY: the table is that of the system's OpenCL.
        let result =
            unsafe { example::run_saxpy(Library::open().unwrap().core(), 1.0, [1.0], [1.0]) };
        assert_eq!(result, Err("CL_PLATFORM_NOT_FOUND_KHR"));
    });
}

#[test]
fn an_extension_function_is_called_through_its_table() {
    with_drivers(&[Driver::Pocl], || {
        let (library, (platform, device)) = (Library::open().unwrap(), get_first_device());
        // SAFETY: the handles are live and PoCL's, and it supports the extension.
        unsafe {
            assert!(library.platform_supports(platform, CL_POCL_CONTENT_SIZE_EXTENSION_NAME));
            let table: PoclContentSizeTable = library.extension(platform);
            let set_content_size = table.clSetContentSizeBufferPoCL.unwrap();

            let context = clCreateContext(null(), 1, &device, None, null_mut(), null_mut());
            let buffers @ [content, size, too_small] = [64, 8, 1].map(|bytes| {
                clCreateBuffer(context, CL_MEM_READ_WRITE, bytes, null_mut(), null_mut())
            });
            assert_eq!(set_content_size(content, too_small), CL_INVALID_BUFFER_SIZE);
            assert_eq!(set_content_size(content, size), CL_SUCCESS);

            assert_eq!(buffers.map(|buffer| clReleaseMemObject(buffer)), [CL_SUCCESS; 3]);
            assert_eq!(clReleaseContext(context), CL_SUCCESS);
        }
    });
}

#[test]
fn the_loader_info_table_has_the_function_of_the_loader() {
    on_each_driver(|| {
        let (library, (platform, _)) = (Library::open().unwrap(), get_first_device());
        let mut name = [0u8; 256];
        // SAFETY: `platform` comes from `library`, and `name` is valid for writes of its length.
        let status = unsafe {
            let table: LoaderInfoTable = library.extension(platform);
            let get_info = table.clGetICDLoaderInfoOCLICD.unwrap();
            get_info(CL_ICDL_NAME, name.len(), name.as_mut_ptr().cast(), null_mut())
        };
        assert_eq!(status, CL_SUCCESS);
        assert!(String::from_utf8_lossy(&name).contains("OpenCL ICD Loader"));
    });
}

#[test]
fn an_old_platform_reports_its_extensions() {
    with_drivers(&[Driver::Oclgrind], || {
        let (library, (platform, device)) = (Library::open().unwrap(), get_first_device());
        // SAFETY: the handles come from the system's OpenCL.
        unsafe {
            assert_eq!(library.platform_version(platform), (1, 2));
            assert!(library.device_supports(device, CL_KHR_FP64_EXTENSION_NAME));
            assert!(!library.device_supports(device, "cl_khr_fp"));
            assert!(!library.platform_supports(platform, CL_POCL_CONTENT_SIZE_EXTENSION_NAME));
            let table: PoclContentSizeTable = library.extension(platform);
            assert!(table.clSetContentSizeBufferPoCL.is_none());
        }
    });
}
