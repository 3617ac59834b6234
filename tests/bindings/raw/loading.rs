//! Libraries that are missing, or do not export every function.

use std::path::Path;
use std::ptr::null_mut;

use opencl_bindings_sys::*;
use support::{Driver, with_drivers};

#[test]
fn the_error_for_a_missing_library_names_the_file() {
    let path = Path::new("no/such/libOpenCL.so");
    // SAFETY: there is no such library, so no code runs.
    let error = unsafe { Library::open_path(path) }.unwrap_err();
    assert_eq!(error.path(), path);
    assert!(error.to_string().starts_with("cannot open the OpenCL library no/such/libOpenCL.so: "));
}

#[test]
#[cfg(target_os = "linux")]
fn a_library_without_the_functions_loads_and_supports_nothing() {
    // SAFETY: the math library is safe to load, and exports nothing under an OpenCL name.
    let library = unsafe { Library::open_path(Path::new("libm.so.6")) }.unwrap();
    assert!(!library.symbol(c"cos").is_null());
    assert!(library.core().clGetPlatformIDs.is_none());
    // SAFETY: there is no function that the platform could be passed to.
    let (version, is_supported, table) = unsafe {
        (
            library.platform_version(null_mut()),
            library.platform_supports(null_mut(), "cl_khr_icd"),
            library.extension::<PoclContentSizeTable>(null_mut()),
        )
    };
    assert_eq!((version, is_supported), ((1, 0), false));
    assert!(table.clSetContentSizeBufferPoCL.is_none());
}

#[test]
fn one_missing_function_does_not_affect_the_others() {
    with_drivers(&[Driver::Pocl], || {
        let library = Library::open().unwrap();
        let mut all_but_flush =
            |name: &_| if name == c"clFlush" { null_mut() } else { library.symbol(name) };
        // SAFETY: each address is null or the system's function of that name.
        let table = unsafe { CoreTable::load_with(&mut all_but_flush) };
        assert!(table.clFlush.is_none() && table.clFinish.is_some());
    });
}

#[test]
#[allow(deprecated)]
fn limited_to_clears_newer_and_removed_functions() {
    with_drivers(&[Driver::Pocl], || {
        let table = |version| Library::open().unwrap().core().limited_to(version);
        assert!(table((1, 2)).clCreateImage.is_some() && table((1, 2)).clSVMAlloc.is_none());
        assert!(table((1, 0)).clSetCommandQueueProperty.is_some());
        assert!(table((1, 1)).clSetCommandQueueProperty.is_none());
    });
}
