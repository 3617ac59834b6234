use opencl_bindings::{Context, Local, MemUsage, NdRange, QueueFlags, Result, default_device};

const SOURCE: &str = "
    kernel void multiply(global const float* a, global const float* b, global float* product,
                         local float* a_tile, local float* b_tile) {
        size_t n = get_global_size(0), column = get_global_id(0), row = get_global_id(1);
        size_t tile = get_local_size(0), x = get_local_id(0), y = get_local_id(1);
        float sum = 0;
        for (size_t start = 0; start < n; start += tile) {
            a_tile[y * tile + x] = a[row * n + start + x];
            b_tile[y * tile + x] = b[(start + y) * n + column];
            barrier(CLK_LOCAL_MEM_FENCE);
            for (size_t k = 0; k < tile; k++)
                sum += a_tile[y * tile + k] * b_tile[k * tile + x];
            barrier(CLK_LOCAL_MEM_FENCE);
        }
        product[row * n + column] = sum;
    }";

const N: usize = 32;
const TILE: usize = 8;

fn matrix(element: impl Fn(usize, usize) -> usize) -> Vec<f32> {
    (0..N * N).map(|at| element(at / N, at % N) as f32).collect()
}

fn main() -> Result<()> {
    let device = default_device()?;
    let context = Context::new(&[&device])?;
    let queue = context.create_queue(&device, QueueFlags::PROFILING_ENABLE)?;
    let mut multiply = context.build_program(SOURCE, "")?.create_kernel("multiply")?;

    let a = context.create_buffer(MemUsage::READ_ONLY, &matrix(|row, column| row + column))?;
    let b = context.create_buffer(MemUsage::READ_ONLY, &matrix(|row, column| row * column))?;
    let product = context.create_buffer_zeroed::<f32>(MemUsage::WRITE_ONLY, N * N)?;

    let tile = Local::new::<f32>(TILE * TILE);
    let range = NdRange::new([N, N]).local([TILE, TILE]);
    let run =
        unsafe { queue.launch(&mut multiply, &[&a, &b, &product, &tile, &tile], range, &[]) }?;

    let mut result = vec![0.0; N * N];
    queue.read_buffer(&product, 0, &mut result, &[&run])?;
    let expected = matrix(|row, column| (0..N).map(|k| (row + k) * k * column).sum());
    println!("the product is {}", if result == expected { "right" } else { "wrong" });
    println!("the kernel ran for {:?}", run.duration()?);
    Ok(())
}
