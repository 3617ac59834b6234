use opencl_bindings::{Context, MemUsage, QueueFlags};

const SOURCE: &str = "kernel void twice(global float* x) { x[get_global_id(0)] *= 2; }";

fn main() -> opencl_bindings::Result<()> {
    let device = opencl_bindings::default_device()?;
    let context = Context::new(&[&device])?;
    let queue = context.create_queue(&device, QueueFlags::empty())?;
    let mut kernel = context.build_program(SOURCE, "")?.create_kernel("twice")?;

    let mut numbers = [1.0f32, 2.0, 3.0];
    let buffer = context.create_buffer(MemUsage::READ_WRITE, &numbers)?;
    let done = unsafe { queue.launch(&mut kernel, &[&buffer], [numbers.len()], &[]) }?;
    queue.read_buffer(&buffer, 0, &mut numbers, &[&done])?;
    assert_eq!(numbers, [2.0, 4.0, 6.0]);
    Ok(())
}
