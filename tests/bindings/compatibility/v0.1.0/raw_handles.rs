use std::ffi::c_void;

use opencl_bindings::{Context, Queue, QueueFlags, Result, default_device};

fn main() -> Result<()> {
    let device = default_device()?;
    let context = Context::new(&[&device])?;
    let queue = context.create_queue(&device, QueueFlags::empty())?;

    let theirs: *mut c_void = queue.clone().into_raw()?.cast();

    let ours: Queue = unsafe { Queue::from_raw(&context, theirs.cast()) }?;
    assert_eq!(ours, queue);
    Ok(())
}
