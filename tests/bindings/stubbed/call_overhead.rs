//! Hot-path wrappers do not allocate, and make one driver call each. A blocking transfer also
//! queries the status of its event and of each event in its wait list.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

use crate::harness::*;

thread_local!(static ALLOCATION_COUNT: Cell<usize> = const { Cell::new(0) });

/// Counts allocations per thread, excluding those made inside the stub.
struct CountingAllocator;

#[global_allocator]
static ALLOCATOR: CountingAllocator = CountingAllocator;

// SAFETY: every call is forwarded to the system allocator.
unsafe impl GlobalAlloc for CountingAllocator {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATION_COUNT.set(ALLOCATION_COUNT.get() + usize::from(!opencl_stub::is_in_call()));
        // SAFETY: the caller meets the same contract that `System` requires.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        // SAFETY: the caller meets the same contract that `System` requires.
        unsafe { System.dealloc(pointer, layout) }
    }
}

/// Returns the number of allocations that `body` makes, and the commands that it calls.
fn measure_overhead<T>(
    fixture: &Fixture,
    body: impl FnOnce() -> Result<T>,
) -> (usize, Vec<&'static str>) {
    let mut allocation_count = 0;
    let commands = fixture.record_commands(|| {
        ALLOCATION_COUNT.set(0);
        let result = body().unwrap();
        allocation_count = ALLOCATION_COUNT.get();
        result
    });
    (allocation_count, commands)
}

#[test]
fn set_arg_does_not_allocate() {
    let fixture @ Fixture { buffers, images, .. } = &Fixture::new();
    let mut kernel = fixture.create_kernel();
    let arguments: [&dyn KernelArg; 5] =
        [&1.5f32, &buffers[0], &images[0], &Local::new::<u8>(4), &Null];
    for argument in arguments {
        // SAFETY: the stub's kernels take any arguments.
        let set_arg = || unsafe { kernel.set_arg(0, argument) };
        assert_eq!(measure_overhead(fixture, set_arg), (0, vec!["clSetKernelArg"]));
    }
}

#[test]
fn enqueue_does_not_allocate() {
    let fixture @ Fixture { queue, buffers: [buffer_a, buffer_b], events: [event, _], .. } =
        &Fixture::new();
    let mut kernel = fixture.create_kernel();
    for wait_list in [&[event; 8][..], &[event], &[]] {
        // SAFETY: the stub runs no kernels.
        let launch = || unsafe { queue.launch(&mut kernel, &[buffer_a], [4, 4], wait_list) };
        assert_eq!(
            measure_overhead(fixture, launch),
            (0, vec!["clSetKernelArg", "clEnqueueNDRangeKernel"])
        );
        let copy = || queue.without_events().copy_buffer(buffer_a, buffer_b, 0, 0, 1, wait_list);
        assert_eq!(measure_overhead(fixture, copy), (0, vec!["clEnqueueCopyBuffer"]));
        let read = || queue.read_buffer(buffer_a, 0, &mut [0; 4], wait_list);
        let expected_commands = [
            vec!["clEnqueueReadBuffer"],
            vec!["clGetEventInfo"; 1 + wait_list.len()],
            vec!["clReleaseEvent"],
        ];
        assert_eq!(measure_overhead(fixture, read), (0, expected_commands.concat()));
    }
    assert_ne!(
        measure_overhead(fixture, || queue.marker(&[event; 100])).0,
        0,
        "a wait list of 100 events must allocate"
    );
}

#[test]
fn typed_launch_does_not_allocate() {
    let fixture @ Fixture { queue, buffers: [buffer, _], .. } = &Fixture::new();
    let program = fixture.create_kernel().program().unwrap();
    fixture.stub.answer("CL_KERNEL_NUM_ARGS", 2);
    let mut kernel = program.create_typed_kernel::<(Mem, f32)>("kernel").unwrap();
    // SAFETY: the stub runs no kernels.
    let launch = || unsafe { kernel.launch(queue, (buffer, 2.0), 4, &[]) };
    let expected_commands = vec!["clSetKernelArg", "clSetKernelArg", "clEnqueueNDRangeKernel"];
    assert_eq!(measure_overhead(fixture, launch), (0, expected_commands));
}

#[test]
fn scalar_query_does_not_allocate() {
    let fixture @ Fixture { devices: [device, _], events: [event, _], .. } = &Fixture::new();
    assert_eq!(
        measure_overhead(fixture, || device.max_compute_units()),
        (0, vec!["clGetDeviceInfo"])
    );
    assert_eq!(measure_overhead(fixture, || device.luid_valid_khr()), (0, vec!["clGetDeviceInfo"]));
    assert_eq!(
        measure_overhead(fixture, || event.command_execution_status()),
        (0, vec!["clGetEventInfo"])
    );
}
