//! Loading an OpenCL library that is missing, has no platforms, or exports an older version.

use super::*;

#[test]
#[cfg(target_os = "linux")]
fn missing_library_error_names_the_file() {
    // Empty files earlier in the search path shadow the system library.
    let library_directory = tempfile::tempdir().unwrap();
    for name in ["libOpenCL.so.1", "libOpenCL.so"] {
        std::fs::write(library_directory.path().join(name), "").unwrap();
    }
    let print_error = || eprint!("{}", get_error_message(platforms()));
    let child = run_in_child_process(
        |child| child.env("LD_LIBRARY_PATH", library_directory.path()),
        print_error,
    );
    let error = String::from_utf8_lossy(&child.stderr);
    assert!(error.starts_with("cannot open the OpenCL library libOpenCL.so.1: "), "{error}");
}

#[test]
fn no_platforms_returns_empty_list() {
    let stub = Stub::new(Defaults, []);
    assert_eq!(list_platforms(stub), []);
    assert_eq!(stub.count("clGetPlatformIDs"), 1);
}

#[test]
fn no_devices_returns_empty_list() {
    assert_eq!(Fixture::new().platform.devices(DeviceType::GPU).unwrap(), []);
}

#[test]
fn opencl_1_2_library_loads_without_newer_commands() {
    let stub = Stub::new(Defaults, [create_full_platform()]);
    stub.hide_after((1, 2));
    let [fixture] = &Fixture::create_per_platform(stub);
    fixture.assert_rejected("clSVMAlloc is not available", || {
        fixture.context.svm_alloc(SvmMemFlags::empty(), 4, 0)
    });
    assert_eq!(stub.count("clCreateCommandQueueWithPropertiesKHR"), 1);
}
