use opencl_bindings::{Context, MemUsage, QueueFlags, Result, default_device, scope};

fn main() -> Result<()> {
    let device = default_device()?;
    let context = Context::new(&[&device])?;
    let queue = context.create_queue(&device, QueueFlags::empty())?;
    let buffer = context.create_buffer(MemUsage::READ_WRITE, &[1u32, 2, 3, 4])?;

    queue.without_events().fill_buffer(&buffer, 9, 0, 2, &[])?;
    let mut all = [0; 4];
    queue.read_buffer(&buffer, 0, &mut all, &[])?;
    assert_eq!(all, [9, 9, 3, 4]);

    let pending = queue.read_buffer_owned(&buffer, 2, vec![0; 2], &[])?;
    assert_eq!(pending.wait()?, [3, 4]);

    let (head, tail) = all.split_at_mut(1);
    scope(|scope| {
        queue.read_buffer_scoped(scope, &buffer, 3, head, &[])?;
        queue.read_buffer_scoped(scope, &buffer, 0, tail, &[])
    })?;
    assert_eq!(all, [4, 9, 9, 3]);

    assert!(queue.read_buffer(&buffer, 1, &mut all, &[]).is_err());
    Ok(())
}
