//! Times the creation of memory objects and transfers beside opencl3, on the default device.
//!
//! It needs no checkout, so it can be copied to another machine. The argument is the largest size in MiB.

use std::ptr::{null, null_mut};
use std::time::{Duration, Instant};

use opencl_bindings::{
    ChannelOrder, ChannelType, Context, ImageFormat, ImageShape, MemUsage, QueueFlags,
};
use opencl3::command_queue::CommandQueue;
use opencl3::memory::{self, Buffer, ClMem, Image};

const SOURCE: &str = "
    kernel void use_buffer(global uchar* x) { x[0] += 1; }
    kernel void use_image(write_only image2d_t x) { write_imageui(x, (int2)(0, 0), (uint4)(1)); }";

const SIZES: [usize; 9] =
    [4 << 10, 64 << 10, 256 << 10, 1 << 20, 4 << 20, 16 << 20, 64 << 20, 256 << 20, 1 << 30];

/// The median time of each job in milliseconds. The jobs alternate, and their results are dropped untimed.
fn measure_medians<const N: usize>(
    mut jobs: [&mut dyn FnMut() -> Box<dyn std::any::Any>; N],
) -> [f64; N] {
    let (mut times, start) = ([const { Vec::new() }; N], Instant::now());
    while times[0].len() < 7 || times[0].len() < 201 && start.elapsed() < Duration::from_millis(500)
    {
        for (job, times) in jobs.iter_mut().zip(&mut times) {
            let start = Instant::now();
            let _result = job();
            times.push(start.elapsed());
        }
    }
    times.map(|mut times| {
        times.sort();
        times[times.len() / 2].as_secs_f64() * 1e3
    })
}

fn print_row(work: &str, size: usize, [safe, first, second]: [f64; 3]) {
    let size =
        if size < 1 << 20 { format!("{} KiB", size >> 10) } else { format!("{} MiB", size >> 20) };
    println!(
        "| {work} | {size} | {safe:.3} | {first:.3} | {second:.3} | {:.2} | {:.2} |",
        safe / first,
        safe / second
    );
}

/// The same device through opencl3.
struct Peer {
    context: opencl3::context::Context,
    queue: CommandQueue,
    kernels: [opencl3::kernel::Kernel; 2],
}

impl Peer {
    fn new(device: &opencl_bindings::Device) -> Self {
        let device = opencl3::device::Device::new(device.as_raw().cast());
        let context = opencl3::context::Context::from_device(&device).unwrap();
        #[allow(deprecated, reason = "it works on every version")]
        let queue = CommandQueue::create_default(&context, 0).unwrap();
        let program =
            opencl3::program::Program::create_and_build_from_source(&context, SOURCE, "").unwrap();
        let kernels = ["use_buffer", "use_image"]
            .map(|name| opencl3::kernel::Kernel::create(&program, name).unwrap());
        Self { context, queue, kernels }
    }

    /// Runs a kernel on `memory`, because drivers allocate lazily.
    fn use_once<M: ClMem + 'static>(
        &self,
        kernel_index: usize,
        memory: M,
    ) -> Box<dyn std::any::Any> {
        let kernel = &self.kernels[kernel_index];
        // SAFETY: the argument has the parameter's type, and one work-item accesses one element.
        unsafe {
            kernel.set_arg(0, &memory.get()).unwrap();
            let event =
                self.queue.enqueue_nd_range_kernel(kernel.get(), 1, null(), &1, null(), &[]);
            event.unwrap().wait().unwrap();
        }
        Box::new(memory)
    }

    fn create_buffer(&self, flags: u64, size: usize, data: Option<&[u8]>) -> Buffer<u8> {
        let (flags, data) = match data {
            Some(data) => (flags | memory::CL_MEM_COPY_HOST_PTR, data.as_ptr().cast_mut()),
            None => (flags, null_mut()),
        };
        // SAFETY: `data` is null, or has `size` bytes.
        unsafe { Buffer::create(&self.context, flags, size, data.cast()) }.unwrap()
    }

    fn create_image(&self, side: usize, data: Option<&[u8]>) -> Image {
        let format = memory::cl_image_format {
            image_channel_order: memory::CL_RGBA,
            image_channel_data_type: memory::CL_UNSIGNED_INT8,
        };
        let (flags, data) =
            data.map_or((0, null()), |data| (memory::CL_MEM_COPY_HOST_PTR, data.as_ptr()));
        // SAFETY: zero is valid for every field, and `data` is null or covers the image.
        unsafe {
            let mut descriptor: memory::cl_image_desc = std::mem::zeroed();
            descriptor.image_type = memory::CL_MEM_OBJECT_IMAGE2D;
            (descriptor.image_width, descriptor.image_height) = (side, side);
            Image::create(&self.context, flags, &format, &descriptor, data.cast_mut().cast())
                .unwrap()
        }
    }
}

fn main() -> opencl_bindings::Result<()> {
    let device = opencl_bindings::default_device()?;
    let max_size = std::env::args()
        .nth(1)
        .map_or(usize::MAX, |mebibytes| mebibytes.parse::<usize>().unwrap() << 20);
    let max_size = max_size.min(device.max_mem_alloc_size()? as usize);
    let (context, peer) = (Context::new(&[&device])?, &Peer::new(&device));
    let (queue, program) =
        (context.create_queue(&device, QueueFlags::empty())?, context.build_program(SOURCE, "")?);
    let mut kernels = [program.create_kernel("use_buffer")?, program.create_kernel("use_image")?];
    let mut use_once =
        |kernel_index: usize, memory: opencl_bindings::Mem| -> Box<dyn std::any::Any> {
            // SAFETY: the argument has the parameter's type, and one work-item accesses one element.
            unsafe { queue.launch(&mut kernels[kernel_index], &[&memory], 1, &[]) }
                .unwrap()
                .wait()
                .unwrap();
            Box::new(memory)
        };
    println!(
        "{device:?}. Times are in ms. For a new object, A is opencl3 with a command on its queue, and B with"
    );
    println!(
        "`CL_MEM_COPY_HOST_PTR`. For a transfer, A is opencl3 with pinned memory, and B with ordinary memory.\n"
    );
    println!(
        "| Work | Size | Safe crate | A | B | Ratio to A | Ratio to B |\n|---|---|---|---|---|---|---|"
    );
    for size in SIZES.into_iter().filter(|size| *size <= max_size) {
        let (usage, mut data) = (MemUsage::READ_WRITE, vec![1u8; size]);
        // SAFETY: every range is its whole object, and each transfer of host memory blocks.
        unsafe {
            let times = measure_medians([
                &mut || {
                    use_once(0, context.create_buffer_zeroed::<u8>(usage, size).unwrap().into())
                },
                &mut || {
                    let mut buffer = peer.create_buffer(0, size, None);
                    peer.queue.enqueue_fill_buffer(&mut buffer, &[0], 0, size, &[]).unwrap();
                    peer.use_once(0, buffer)
                },
                &mut || peer.use_once(0, peer.create_buffer(0, size, Some(&vec![0; size]))),
            ]);
            print_row("Zeroed buffer", size, times);

            let side = (size / 4).isqrt();
            if side <= device.image2d_max_width()? {
                let format = ImageFormat::new(ChannelOrder::RGBA, ChannelType::UNSIGNED_INT8);
                let shape = ImageShape::D2(side, side);
                let times = measure_medians([
                    &mut || {
                        use_once(
                            1,
                            context.create_image_zeroed(usage, format, shape).unwrap().into(),
                        )
                    },
                    &mut || {
                        let (mut image, color) = (peer.create_image(side, None), [0u32; 4]);
                        let (origin, region) = ([0; 3], [side, side, 1]);
                        peer.queue
                            .enqueue_fill_image(
                                &mut image,
                                color.as_ptr().cast(),
                                origin.as_ptr(),
                                region.as_ptr(),
                                &[],
                            )
                            .unwrap();
                        peer.use_once(1, image)
                    },
                    &mut || peer.use_once(1, peer.create_image(side, Some(&vec![0; size]))),
                ]);
                print_row("Zeroed image", size, times);
            }

            let times = measure_medians([
                &mut || use_once(0, context.create_buffer(usage, &data).unwrap().into()),
                &mut || {
                    let mut buffer = peer.create_buffer(0, size, None);
                    peer.queue.enqueue_write_buffer(&mut buffer, 1, 0, &data, &[]).unwrap();
                    peer.use_once(0, buffer)
                },
                &mut || peer.use_once(0, peer.create_buffer(0, size, Some(&data))),
            ]);
            print_row("Buffer from a slice", size, times);

            let (buffer, mut pinned) =
                (context.create_buffer(usage, &data)?, queue.create_pinned::<u8>(size)?);
            let mut peer_buffers = [(); 2].map(|()| peer.create_buffer(0, size, Some(&data)));
            let (host_buffer, mut start) =
                (peer.create_buffer(memory::CL_MEM_ALLOC_HOST_PTR, size, Some(&data)), null_mut());
            let access = memory::CL_MAP_READ | memory::CL_MAP_WRITE;
            peer.queue
                .enqueue_map_buffer(&host_buffer, 1, access, 0, size, &mut start, &[])
                .unwrap();
            let (peer_pinned, [first, second]) =
                (std::slice::from_raw_parts_mut(start.cast(), size), &mut peer_buffers);
            let times = measure_medians([
                &mut || {
                    Box::new(queue.write_buffer(&buffer, 0, &pinned, &[]).map(|()| size).unwrap())
                },
                &mut || {
                    Box::new(
                        peer.queue.enqueue_write_buffer(first, 1, 0, peer_pinned, &[]).unwrap(),
                    )
                },
                &mut || {
                    Box::new(peer.queue.enqueue_write_buffer(second, 1, 0, &data, &[]).unwrap())
                },
            ]);
            print_row("Write from pinned memory", size, times);
            let times = measure_medians([
                &mut || {
                    Box::new(
                        queue.read_buffer(&buffer, 0, &mut pinned, &[]).map(|()| size).unwrap(),
                    )
                },
                &mut || {
                    Box::new(peer.queue.enqueue_read_buffer(first, 1, 0, peer_pinned, &[]).unwrap())
                },
                &mut || {
                    Box::new(peer.queue.enqueue_read_buffer(second, 1, 0, &mut data, &[]).unwrap())
                },
            ]);
            print_row("Read to pinned memory", size, times);
            peer.queue
                .enqueue_unmap_mem_object(host_buffer.get(), start, &[])
                .unwrap()
                .wait()
                .unwrap();
        }
    }
    Ok(())
}
