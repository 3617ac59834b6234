use opencl_bindings::{Context, MemUsage, QueueFlags, Result, default_device};

const SOURCE: &str = "
    kernel void saxpy(float a, global const float* x, global float* y) {
        size_t i = get_global_id(0);
        y[i] += a * x[i];
    }";

fn main() -> Result<()> {
    let device = default_device()?;
    let context = Context::new(&[&device])?;
    let queue = context.create_queue(&device, QueueFlags::empty())?;
    let mut saxpy = context.build_program(SOURCE, "")?.create_kernel("saxpy")?;

    let x = context.create_buffer(MemUsage::READ_ONLY, &[1.0f32, 2.0, 3.0, 4.0])?;
    let y = context.create_buffer(MemUsage::READ_WRITE, &[0.5f32; 4])?;
    unsafe { queue.launch(&mut saxpy, &[&10.0f32, &x, &y], [y.len()], &[]) }?;

    let mut result = [0.0; 4];
    queue.read_buffer(&y, 0, &mut result, &[])?;
    println!("{result:?}");
    Ok(())
}
