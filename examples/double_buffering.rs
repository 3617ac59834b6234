//! Streams chunks through the device. The host fills one slot while the device works on the other.

use opencl_bindings::*;

const SOURCE: &str = "kernel void twice(global uint* x) { x[get_global_id(0)] *= 2; }";
const CHUNK_LEN: usize = 1024;

/// A queue and a buffer, with the read of the chunk that was submitted last.
struct Slot {
    queue: Queue,
    buffer: Buffer<u32>,
    read: Option<Pending<u32, Pinned<u32>>>,
}

impl Slot {
    fn new(context: &Context, device: &Device) -> Result<Self> {
        let queue = context.create_queue(device, QueueFlags::empty())?;
        let buffer = context.create_buffer_zeroed(MemUsage::READ_WRITE, CHUNK_LEN)?;
        Ok(Self { queue, buffer, read: None })
    }

    /// Waits for the previous chunk, prints its sum, and returns its memory for the next one.
    fn collect(&mut self) -> Result<Pinned<u32>> {
        let Some(read) = self.read.take() else { return self.queue.create_pinned(CHUNK_LEN) };
        let chunk = read.wait()?;
        println!("{}", chunk.iter().sum::<u32>());
        Ok(chunk)
    }

    /// Returns once the chunk is on the device. The kernel and the read go on in the background.
    fn submit(
        &mut self,
        kernel: &mut TypedKernel<(Buffer<u32>,)>,
        chunk: Pinned<u32>,
    ) -> Result<()> {
        self.queue.write_buffer(&self.buffer, 0, &chunk, &[])?;
        // SAFETY: each work-item accesses its own element, and the queue runs its commands in order.
        unsafe { kernel.launch(self.queue.without_events(), (&self.buffer,), CHUNK_LEN, &[]) }?;
        self.read = Some(self.queue.read_buffer_owned(&self.buffer, 0, chunk, &[])?);
        Ok(())
    }
}

fn main() -> Result<()> {
    let device = default_device()?;
    let context = Context::new(&[&device])?;
    let mut kernel = context.build_program(SOURCE, "")?.create_typed_kernel("twice")?;
    let mut slots = [Slot::new(&context, &device)?, Slot::new(&context, &device)?];
    for value in 1..=4 {
        let mut chunk = slots[0].collect()?;
        chunk.fill(value);
        slots[0].submit(&mut kernel, chunk)?;
        slots.swap(0, 1);
    }
    slots.iter_mut().try_for_each(|slot| slot.collect().map(drop))
}
