use opencl_bindings::{Context, MemUsage, QueueFlags, Result, default_device};

const SOURCE: &str = "kernel void twice(global int* x) { x[get_global_id(0)] *= 2; }";

fn main() -> Result<()> {
    let device = default_device()?;
    let context = Context::new(&[&device])?;
    let queue = context.create_queue(&device, QueueFlags::empty())?;
    let mut twice = context.build_program(SOURCE, "")?.create_kernel("twice")?;

    let mut numbers = [1, 2, 3];
    let buffer = context.create_buffer(MemUsage::READ_WRITE, &numbers)?;
    unsafe { queue.launch(&mut twice, &[&buffer], [numbers.len()], &[]) }?;
    queue.read_buffer(&buffer, 0, &mut numbers, &[])?;
    assert_eq!(numbers, [2, 4, 6]);
    Ok(())
}
