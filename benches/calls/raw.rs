//! The calls through `extern` declarations, with each status checked.

mod harness;

use std::ffi::{c_char, c_void};
use std::hint::black_box;
use std::ptr::{null, null_mut};

use harness::{get_requested_call, repeat_call};
use opencl_bindings::sys::{CL_DEVICE_MAX_COMPUTE_UNITS, CL_DEVICE_NAME};

type Handle = *mut c_void;

// Declared here, because the `link` feature would link OpenCL into the other two programs too.
#[link(name = "OpenCL")]
unsafe extern "system" {
    fn clGetPlatformIDs(num_entries: u32, platforms: *mut Handle, num_platforms: *mut u32) -> i32;
    fn clGetDeviceInfo(
        device: Handle,
        param_name: u32,
        param_value_size: usize,
        param_value: Handle,
        param_value_size_ret: *mut usize,
    ) -> i32;
    fn clSetKernelArg(kernel: Handle, index: u32, size: usize, value: *const c_void) -> i32;
    fn clEnqueueNDRangeKernel(
        queue: Handle,
        kernel: Handle,
        dimensions: u32,
        offset: *const usize,
        global: *const usize,
        local: *const usize,
        num_events: u32,
        wait_list: *const Handle,
        event: *mut Handle,
    ) -> i32;
    fn clReleaseEvent(event: Handle) -> i32;
    fn clGetExtensionFunctionAddressForPlatform(
        platform: Handle,
        name: *const c_char,
    ) -> Option<Terminate>;
}

type Terminate = unsafe extern "system" fn(Handle) -> i32;

struct State {
    objects: [Handle; 6],
    terminate: Terminate,
}

fn assert_success(status: i32) {
    assert!(status == 0);
}

unsafe fn set_argument(state: &State) {
    // SAFETY: the library ignores its handles.
    assert_success(unsafe {
        clSetKernelArg(state.objects[0], 0, 4, std::ptr::from_ref(&2.0f32).cast())
    });
}

unsafe fn enqueue_kernel(state: &State, wait_list: &[Handle]) {
    let ([kernel, queue, ..], mut event) = (state.objects, null_mut());
    let (len, list) =
        (wait_list.len() as u32, if wait_list.is_empty() { null() } else { wait_list.as_ptr() });
    // SAFETY: the library ignores its handles, and `event` is valid for writes.
    unsafe {
        assert_success(clEnqueueNDRangeKernel(
            queue,
            kernel,
            1,
            null(),
            &1024,
            null(),
            len,
            list,
            &mut event,
        ));
        clReleaseEvent(event);
    }
}

fn main() {
    // SAFETY: the library ignores its handles, and each pointer is valid for the size passed.
    unsafe {
        if get_requested_call() == "load" {
            clGetPlatformIDs(0, null_mut(), &mut 0);
            return;
        }
        let terminate =
            clGetExtensionFunctionAddressForPlatform(null_mut(), c"clTerminateContextKHR".as_ptr())
                .unwrap();
        let state = &mut State { objects: [null_mut(); 6], terminate };
        repeat_call("argument", state, |state| set_argument(state));
        repeat_call("enqueue", state, |state| {
            enqueue_kernel(state, &[state.objects[2], state.objects[3]])
        });
        repeat_call("launch", state, |state| {
            set_argument(state);
            enqueue_kernel(state, &[]);
        });
        repeat_call("scalar_query", state, |state| {
            let mut units = 0u32;
            assert_success(clGetDeviceInfo(
                state.objects[4],
                CL_DEVICE_MAX_COMPUTE_UNITS,
                4,
                (&raw mut units).cast(),
                null_mut(),
            ));
            black_box(units);
        });
        repeat_call("string_query", state, |state| {
            let mut size = 0;
            assert_success(clGetDeviceInfo(
                state.objects[4],
                CL_DEVICE_NAME,
                0,
                null_mut(),
                &mut size,
            ));
            let mut name = vec![0u8; size];
            assert_success(clGetDeviceInfo(
                state.objects[4],
                CL_DEVICE_NAME,
                size,
                name.as_mut_ptr().cast(),
                null_mut(),
            ));
            black_box(name);
        });
        repeat_call("extension", state, |state| {
            assert_success((state.terminate)(state.objects[5]))
        });
    }
}
