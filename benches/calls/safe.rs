//! The calls through the safe crate.

mod harness;

use std::hint::black_box;

use harness::{get_requested_call, repeat_call};
use opencl_bindings::ext::KhrTerminateContext;
use opencl_bindings::{
    Context, Device, DeviceType, Event, Kernel, Queue, QueueFlags, Result, TypedKernel,
};

struct State {
    device: Device,
    context: Context,
    queue: Queue,
    kernel: Kernel,
    typed_kernel: TypedKernel<(f32,)>,
    events: [Event; 2],
    extension: KhrTerminateContext,
}

fn main() -> Result<()> {
    let platform = match get_requested_call().as_str() {
        "baseline" => return Ok(()),
        "load" => return opencl_bindings::platforms().map(drop),
        _ => opencl_bindings::platforms()?.remove(0),
    };
    let device = platform.devices(DeviceType::ALL)?.remove(0);
    let context = Context::new(&[&device])?;
    let queue = context.create_queue(&device, QueueFlags::empty())?;
    let program = context.create_program_with_source(&[""])?;
    let (kernel, typed_kernel) = (program.create_kernel("k")?, program.create_typed_kernel("k")?);
    // SAFETY: the library runs nothing and terminates nothing.
    unsafe {
        let events = [
            queue.enqueue_kernel(&kernel, None, [1], None, &[])?,
            queue.enqueue_kernel(&kernel, None, [1], None, &[])?,
        ];
        let state = &mut State {
            device,
            context,
            queue,
            kernel,
            typed_kernel,
            events,
            extension: KhrTerminateContext::load(&platform)?,
        };
        repeat_call("argument", state, |state| state.kernel.set_arg(0, &2.0f32).unwrap());
        repeat_call("enqueue", state, |State { queue, kernel, events, .. }| {
            queue.enqueue_kernel(kernel, None, [1024], None, &[&events[0], &events[1]]).unwrap();
        });
        repeat_call("launch", state, |State { queue, kernel, .. }| {
            drop(queue.launch(kernel, &[&2.0f32], [1024], &[]).unwrap())
        });
        repeat_call("typed_launch", state, |State { queue, typed_kernel, .. }| {
            drop(typed_kernel.launch(queue, (2.0,), 1024, &[]).unwrap())
        });
        repeat_call("scalar_query", state, |state| {
            _ = black_box(state.device.max_compute_units().unwrap())
        });
        repeat_call("string_query", state, |state| _ = black_box(state.device.name().unwrap()));
        repeat_call("extension", state, |state| {
            state.extension.terminate_context(&state.context).unwrap()
        });
    }
    Ok(())
}
