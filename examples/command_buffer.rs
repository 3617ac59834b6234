//! Records two kernels once, and runs them three times. It needs the Cargo feature
//! `cl_khr_command_buffer`.

use opencl_bindings::ext::KhrCommandBuffer;
use opencl_bindings::{Context, MemUsage, QueueFlags, Result, default_device};

const SOURCE: &str = "kernel void apply(global int* x, int factor, int term) {
    x[get_global_id(0)] = x[get_global_id(0)] * factor + term;
}";

fn main() -> Result<()> {
    let device = default_device()?;
    let extension = match KhrCommandBuffer::load(&device.platform()?) {
        Ok(extension) => extension,
        Err(error) => {
            println!("no command buffers: {error}");
            return Ok(());
        }
    };
    let context = Context::new(&[&device])?;
    let queue = context.create_queue(&device, QueueFlags::empty())?;
    let mut kernel = context.build_program(SOURCE, "")?.create_kernel("apply")?;
    let buffer = context.create_buffer(MemUsage::READ_WRITE, &[0, 1])?;

    let mut commands = extension.create_command_buffer(&[&queue], &Default::default())?;
    // SAFETY: each work-item accesses its own element, and the second kernel waits for the first.
    unsafe {
        let doubled = commands.record_launch(&mut kernel, &[&buffer, &2, &0], 2, &[])?;
        commands.record_launch(&mut kernel, &[&buffer, &1, &1], 2, &[doubled])?;
    }
    commands.finalize()?;
    for _ in 0..3 {
        // SAFETY: the command buffer retains the arguments, and its previous run has ended.
        unsafe { commands.enqueue(&[], &[]) }?.wait()?;
    }
    println!("{:?}", queue.read_to_vec(&buffer, &[])?);
    Ok(())
}
