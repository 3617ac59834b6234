use opencl_bindings::{
    AddressingMode, ChannelOrder, ChannelType, Context, FilterMode, ImageFormat, ImageShape,
    MemUsage, QueueFlags, Result, default_device,
};

const SOURCE: &str = "
    kernel void blur(read_only image2d_t source, sampler_t sampler, write_only image2d_t target) {
        int2 centre = (int2)(get_global_id(0), get_global_id(1));
        float4 sum = 0;
        for (int y = -1; y <= 1; y++)
            for (int x = -1; x <= 1; x++)
                sum += read_imagef(source, sampler, centre + (int2)(x, y));
        write_imagef(target, centre, sum / 9);
    }";

const WIDTH: usize = 6;
const HEIGHT: usize = 4;

fn main() -> Result<()> {
    let device = default_device()?;
    let context = Context::new(&[&device])?;
    let queue = context.create_queue(&device, QueueFlags::empty())?;
    let mut blur = context.build_program(SOURCE, "")?.create_kernel("blur")?;

    let mut pixels = [0u32; WIDTH * HEIGHT];
    pixels[0] = u32::from_ne_bytes([90; 4]);
    pixels[2 * WIDTH + 4] = u32::from_ne_bytes([180; 4]);

    let format = ImageFormat::new(ChannelOrder::RGBA, ChannelType::UNORM_INT8);
    let shape = ImageShape::D2(WIDTH, HEIGHT);
    let source = context.create_image(MemUsage::READ_ONLY, format, shape, &pixels)?;
    let target = context.create_image_zeroed(MemUsage::WRITE_ONLY, format, shape)?;
    let sampler =
        context.create_sampler(false, AddressingMode::CLAMP_TO_EDGE, FilterMode::NEAREST)?;

    unsafe { queue.launch(&mut blur, &[&source, &sampler, &target], [WIDTH, HEIGHT], &[]) }?;
    queue.read_image(&target, [0; 3], target.extent(), 0, 0, &mut pixels, &[])?;

    for row in pixels.chunks(WIDTH) {
        let reds: Vec<u8> = row.iter().map(|pixel| pixel.to_ne_bytes()[0]).collect();
        println!("{reds:2?}");
    }
    Ok(())
}
