//! Sends two batches through a device at once. Transfers and events are futures on any executor.

use futures_lite::future::{block_on, try_zip};
use opencl_bindings::{Context, Device, MemUsage, Program, QueueFlags, Result, default_device};

const SOURCE: &str = "
    kernel void square(global int* x) {
        size_t i = get_global_id(0);
        x[i] *= x[i];
    }";

async fn compute_squares(
    device: &Device,
    program: &Program,
    numbers: Vec<i32>,
) -> Result<Vec<i32>> {
    let context = program.context()?;
    let queue = context.create_queue(device, QueueFlags::empty())?;
    let buffer = context.create_buffer_zeroed(MemUsage::READ_WRITE, numbers.len())?;
    let mut square = program.create_kernel("square")?;

    // A transfer owns its vector while the driver uses it, and returns it on completion.
    let numbers = queue.write_buffer_owned(&buffer, 0, numbers, &[])?.await?;

    // SAFETY: the argument matches the parameter, and each work-item accesses only its own element.
    let event = unsafe { queue.launch(&mut square, &[&buffer], [buffer.len()], &[]) }?;
    // Awaiting an event flushes its queue.
    event.await?;

    queue.read_buffer_owned(&buffer, 0, numbers, &[])?.await
}

fn main() -> Result<()> {
    let device = default_device()?;
    let program = Context::new(&[&device])?.build_program(SOURCE, "")?;
    let (small, large) = block_on(try_zip(
        compute_squares(&device, &program, vec![1, 2, 3]),
        compute_squares(&device, &program, vec![10, 20, 30]),
    ))?;
    println!("{small:?} {large:?}");
    Ok(())
}
