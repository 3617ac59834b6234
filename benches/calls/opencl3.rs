//! The calls through opencl3, with its default features.

mod harness;

use std::hint::black_box;
use std::ptr::{null, null_mut};

use harness::{get_requested_call, repeat_call};
use opencl3::command_queue::CommandQueue;
use opencl3::context::Context;
use opencl3::device::Device;
use opencl3::event::Event;
use opencl3::kernel::{ExecuteKernel, Kernel};

struct State {
    device: Device,
    context: Context,
    queue: CommandQueue,
    kernel: Kernel,
    events: [Event; 2],
}

fn main() -> opencl3::Result<()> {
    if get_requested_call() == "load" {
        black_box(opencl3::platform::get_platforms().ok());
        return Ok(());
    }
    let device = Device::new(null_mut());
    let context = Context::from_device(&device)?;
    #[allow(deprecated, reason = "the library implements OpenCL 1.2")]
    let queue = CommandQueue::create_default(&context, 0)?;
    let events = [Event::new(null_mut()), Event::new(null_mut())];
    let state = &mut State { device, context, queue, kernel: Kernel::new(null_mut()), events };
    // SAFETY: the library ignores its handles, runs nothing and terminates nothing.
    unsafe {
        repeat_call("argument", state, |state| state.kernel.set_arg(0, &2.0f32).unwrap());
        repeat_call("enqueue", state, |State { queue, kernel, events, .. }| {
            queue
                .enqueue_nd_range_kernel(
                    kernel.get(),
                    1,
                    null(),
                    &1024,
                    null(),
                    &[events[0].get(), events[1].get()],
                )
                .unwrap();
        });
        repeat_call("launch", state, |State { queue, kernel, .. }| {
            ExecuteKernel::new(kernel)
                .set_arg(&2.0f32)
                .set_global_work_size(1024)
                .enqueue_nd_range(queue)
                .unwrap();
        });
        repeat_call("scalar_query", state, |state| {
            _ = black_box(state.device.max_compute_units().unwrap())
        });
        repeat_call("string_query", state, |state| _ = black_box(state.device.name().unwrap()));
        repeat_call("extension", state, |state| state.context.terminate().unwrap());
    }
    Ok(())
}
