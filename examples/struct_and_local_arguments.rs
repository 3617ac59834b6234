//! Sums weighted values with a struct argument, and with local memory for each work-group.

use opencl_bindings::{
    Buffer, Context, Local, MemUsage, NdRange, QueueFlags, Result, default_device,
};

const SOURCE: &str = "
    typedef struct { float scale; int offset; } Weights;

    kernel void sum(global const float* values, Weights weights, local float* terms, global float* sums) {
        terms[get_local_id(0)] = values[get_global_id(0)] * weights.scale + weights.offset;
        barrier(CLK_LOCAL_MEM_FENCE);
        if (get_local_id(0) == 0) {
            float sum = 0;
            for (size_t index = 0; index < get_local_size(0); index++) sum += terms[index];
            sums[get_group_id(0)] = sum;
        }
    }";

const GROUP_SIZE: usize = 4;

// The derives need `cargo add bytemuck --features derive`.
#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
struct Weights {
    scale: f32,
    offset: i32,
}

fn main() -> Result<()> {
    let device = default_device()?;
    let context = Context::new(&[&device])?;
    let queue = context.create_queue(&device, QueueFlags::empty())?;
    let program = context.build_program(SOURCE, "")?;
    let mut kernel =
        program.create_typed_kernel::<(Buffer<f32>, Weights, Local, Buffer<f32>)>("sum")?;

    let values =
        context.create_buffer(MemUsage::READ_ONLY, &[1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0, 8.0])?;
    let sums = context.create_buffer_zeroed(MemUsage::WRITE_ONLY, values.len() / GROUP_SIZE)?;
    let (weights, terms) = (Weights { scale: 0.5, offset: 1 }, Local::new::<f32>(GROUP_SIZE));
    let range = NdRange::new([values.len()]).local([GROUP_SIZE]);
    // SAFETY: both structs have one layout. There is a value for each work-item, a term for each
    // work-item of a group, and a sum for each group.
    unsafe { kernel.launch(&queue, (&values, weights, terms, &sums), range, &[]) }?;
    println!("{:?}", queue.read_to_vec(&sums, &[])?);
    Ok(())
}
