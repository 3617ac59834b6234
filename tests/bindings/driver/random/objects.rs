//! Operations on samplers, pipes, SVM, sub-devices and command buffers.

use opencl_bindings::*;

use super::buffers::{MAX_HOST_LEN, choose_buffer};
use super::memory::{Access, Expected, assert_same_bytes};
use super::worker::{Target, Worker, insert_bounded, log, remove_random};
use crate::fixture::*;

/// Owns an object, and verifies its getters. It runs later, when the object's parents may be dropped.
pub type RetainedObject = Box<dyn Fn() -> Result<()>>;

pub struct SvmModel {
    svm: Svm<u32>,
    elements: Vec<u32>,
}

pub fn retain_object(worker: &mut Worker<'_>, verify: impl Fn() -> Result<()> + 'static) {
    insert_bounded(&mut worker.rng, &mut worker.retained_objects, Box::new(verify));
}

pub fn query_retained_object(worker: &mut Worker<'_>) -> Result<()> {
    log!(worker, "query and drop a retained object");
    remove_random(&mut worker.rng, &mut worker.retained_objects).map_or(Ok(()), |verify| verify())
}

/// Like [`Worker::choose_nonzero_size`], for a 32-bit parameter.
fn choose_count(worker: &mut Worker<'_>, limit: u32) -> u32 {
    let size = worker.choose_nonzero_size(limit as usize);
    size.try_into().unwrap_or(size as u32 | 1 << 31)
}

pub fn create_sampler(worker: &mut Worker<'_>) -> Result<()> {
    if !worker.fixture.supports(Feature::Images) {
        return Ok(());
    }
    let modes = [AddressingMode::NONE, AddressingMode::CLAMP, AddressingMode::REPEAT];
    let (mode, is_normalized) = (worker.rng.choice(modes).unwrap(), worker.rng.bool());
    log!(worker, "create sampler: {mode:?}, is_normalized {is_normalized}");
    let result =
        worker.choose_target().context.create_sampler(is_normalized, mode, FilterMode::NEAREST);
    if let Some(sampler) =
        Expected::prefer(is_normalized || mode != AddressingMode::REPEAT).verify(result)
    {
        retain_object(worker, move || {
            assert_eq!((sampler.addressing_mode()?, sampler.context()?.num_devices()?), (mode, 1));
            Ok(())
        });
    }
    Ok(())
}

pub fn create_pipe(worker: &mut Worker<'_>) -> Result<()> {
    // A huge count with a smaller packet would be a valid allocation of gigabytes.
    let (packet_size, max_packets) =
        (choose_count(worker, 16).saturating_mul(4), choose_count(worker, 16));
    log!(worker, "create pipe: {max_packets} packets of {packet_size} bytes");
    let byte_len = u64::from(packet_size) * u64::from(max_packets);
    let expected = Expected::require(worker.fixture.supports(Feature::Pipes) && byte_len > 0)
        .max(Expected::prefer(byte_len < 1 << 16));
    let result = worker.choose_target().context.create_pipe(
        READ_WRITE,
        packet_size,
        max_packets,
        &PipeProperties::new(),
    );
    if let Some(pipe) = expected.verify(result) {
        retain_object(worker, move || {
            assert!(pipe.size()? as u64 >= byte_len);
            assert_eq!((pipe.max_packets()?, pipe.context()?.num_devices()?), (max_packets, 1));
            Ok(())
        });
    }
    Ok(())
}

pub fn use_svm(worker: &mut Worker<'_>) -> Result<()> {
    let Some(mut model) =
        remove_random(&mut worker.rng, &mut worker.allocations).filter(|_| !worker.flip_coin(5))
    else {
        let len = worker.choose_nonzero_size(64).min(MAX_HOST_LEN);
        log!(worker, "drop an SVM allocation, and create one of {len} elements");
        let elements = worker.generate_elements(len);
        let expected =
            Expected::require(worker.fixture.supports(Feature::Svm)).max(Expected::prefer(len > 0));
        let svm = expected
            .verify(worker.choose_target().queue.create_svm(SvmMemFlags::READ_WRITE, &elements));
        worker.allocations.extend(svm.map(|svm| SvmModel { svm, elements }));
        return Ok(());
    };
    let (offset, len) = worker.choose_range(model.elements.len());
    let (mut data, is_read) =
        (worker.generate_elements::<u32>(len.min(MAX_HOST_LEN)), worker.rng.bool());
    log!(
        worker,
        "transfer {} SVM elements at {offset} of {}, is_read {is_read}",
        data.len(),
        model.elements.len()
    );
    let access =
        Access::from_range(offset, data.len(), size_of::<u32>(), size_of_val(&*model.elements));
    let result = if is_read {
        model.svm.read(offset, &mut data, &[])
    } else {
        model.svm.write(offset, &data, &[])
    };
    if access.expected.verify(result).is_some() {
        let (memory, data) =
            (bytemuck::cast_slice_mut(&mut model.elements), bytemuck::cast_slice(&data));
        if is_read {
            assert_same_bytes(data, &access.gather(memory))
        } else {
            access.scatter(memory, data)
        }
    }
    worker.allocations.push(model);
    Ok(())
}

pub fn partition_device(worker: &mut Worker<'_>) -> Result<()> {
    let (device, list_len) = (&worker.fixture.device, worker.rng.usize(1..=2));
    let counts = Vec::from_iter((0..list_len).map(|_| choose_count(worker, 2)));
    log!(worker, "partition the device by counts {counts:?}");
    let total = counts.iter().copied().fold(0, u32::saturating_add);
    let is_valid = total <= device.max_compute_units()? && !counts.contains(&0);
    let expected = Expected::require(is_valid)
        .max(Expected::prefer(worker.fixture.supports(Feature::SubDevices)));
    let Some(mut sub_devices) =
        expected.verify(device.create_sub_devices(&DevicePartition::new().by_counts(&counts)))
    else {
        return Ok(());
    };
    let DeviceFixture { queue, context, .. } = DeviceFixture::new(sub_devices.remove(0))?;
    let buffer = context.create_buffer(READ_WRITE, &[0u8])?;
    queue.fill_buffer(&buffer, 7, 0, 1, &[])?;
    retain_object(worker, move || {
        assert_eq!(queue.device()?.max_compute_units()?, counts[0]);
        assert_eq!(queue.read_buffer_owned(&buffer, 0, vec![0], &[])?.wait()?, [7]);
        Ok(())
    });
    Ok(())
}

/// Records fills and copies on one buffer, some of them invalid, and runs the valid ones.
pub fn run_command_buffer(worker: &mut Worker<'_>) -> Result<()> {
    let Ok(extension) = ext::KhrCommandBuffer::load(&worker.fixture.platform) else {
        return Ok(());
    };
    let Some(model) = choose_buffer(worker) else { return Ok(()) };
    let Some(Target { queue, .. }) = worker.find_target(model.storage.context_id) else {
        return Ok(());
    };
    log!(worker, "create a command buffer for {model}");
    let result = extension.create_command_buffer(&[&queue], &Default::default());
    let is_in_order =
        !queue.properties()?.contains(CommandQueueProperties::OUT_OF_ORDER_EXEC_MODE_ENABLE);
    let Some(mut commands) = Expected::prefer(is_in_order).verify(result) else { return Ok(()) };
    let (buffer, properties) = (&model.cast::<u8>(), &Default::default());
    let mut sync_point = commands.record_barrier(None, properties, &[])?;
    for _ in 0..worker.rng.u32(..4) {
        let (offset, len) = worker.choose_range(buffer.len());
        let source_offset =
            worker.rng.bool().then(|| worker.choose_size(buffer.len().saturating_sub(len)));
        log!(worker, "  record {len} bytes at {offset}, source offset {source_offset:?}");
        let (storage, target) = model.access_range::<u8>(offset, len);
        let (expected, bytes, result) = match source_offset {
            Some(source_offset) => {
                let (_, source) = model.access_range::<u8>(source_offset, len);
                let result = commands.record_copy_buffer(
                    None,
                    properties,
                    buffer,
                    buffer,
                    source_offset,
                    offset,
                    len,
                    &[sync_point],
                );
                (
                    source.expected.max(Expected::require(!source.overlaps(&target))),
                    storage.read(&source),
                    result,
                )
            }
            None => {
                let pattern = worker.rng.u8(..);
                (
                    Expected::Success,
                    vec![pattern],
                    commands.record_fill_buffer(
                        None,
                        properties,
                        buffer,
                        pattern,
                        offset,
                        len,
                        &[sync_point],
                    ),
                )
            }
        };
        if let Some(recorded) =
            expected.max(target.expected).max(Expected::require(len > 0)).verify(result)
        {
            storage.write(&target, &bytes);
            sync_point = recorded;
        }
    }
    if worker.fixture.is_platform(INTEL) {
        // Intel never frees a buffer that an enqueued command buffer has filled.
        worker.callback_receivers.retain(|(id, _)| *id != model.storage.id);
    }
    commands.finalize()?;
    Expected::Failure.verify(commands.record_barrier(None, properties, &[]));
    // SAFETY: no kernel or SVM command is recorded, and this is the only submission.
    let event = unsafe { commands.enqueue(&[], &Vec::from_iter(&model.storage.get_last_event())) }?;
    worker.record_event(&[&model.storage], event);
    Ok(())
}
