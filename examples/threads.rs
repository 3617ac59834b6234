//! Shares a context and a program among threads. Each thread has its own kernel and queue.

use opencl_bindings::{
    Buffer, Context, Device, MemUsage, Program, QueueFlags, Result, default_device,
};

const SOURCE: &str =
    "kernel void multiply(global int* x, int factor) { x[get_global_id(0)] *= factor; }";

fn multiply(
    device: &Device,
    context: &Context,
    program: &Program,
    factor: i32,
) -> Result<Vec<i32>> {
    let queue = context.create_queue(device, QueueFlags::empty())?;
    // Setting a kernel's arguments is not thread-safe, so a kernel is not `Clone`.
    let mut kernel = program.create_typed_kernel::<(Buffer<i32>, i32)>("multiply")?;
    let buffer = context.create_buffer(MemUsage::READ_WRITE, &[1, 2, 3])?;
    // SAFETY: each work-item accesses its own element of this thread's buffer.
    unsafe { kernel.launch(&queue, (&buffer, factor), buffer.len(), &[]) }?;
    queue.read_to_vec(&buffer, &[])
}

fn main() -> Result<()> {
    let device = &default_device()?;
    let context = &Context::new(&[device])?;
    let program = &context.build_program(SOURCE, "")?;
    std::thread::scope(|scope| {
        let threads = [1, 10, 100]
            .map(|factor| scope.spawn(move || multiply(device, context, program, factor)));
        for thread in threads {
            println!("{:?}", thread.join().expect("the thread does not panic")?);
        }
        Ok(())
    })
}
