//! Initialization of large objects, pinned memory, owned storage, and shared allocations.

use std::sync::Arc;

use opencl_bindings::*;

use crate::fixture::*;

/// Below and above each size at which creation changes its method; none is a multiple of 16.
const SIZES: [usize; 4] = [4099, (256 << 10) + 5, (4 << 20) + 7, (16 << 20) + 9];

/// Reads `buffer` through a copy, which every usage flag allows.
fn read_by_copy(fixture: &DeviceFixture, buffer: &Buffer<u8>) -> Result<Vec<u8>> {
    let copy = fixture.context.create_buffer(READ_WRITE, &vec![1; buffer.len()])?;
    fixture.queue.copy_buffer(buffer, &copy, 0, 0, buffer.len(), &[])?;
    fixture.queue.read_to_vec(&copy, &[])
}

#[test]
fn new_buffers_are_initialized_for_every_size_and_usage() {
    use MemUsage as Usage;
    run_test(|fixture @ DeviceFixture { context, .. }| {
        let usages = [Usage::empty(), Usage::READ_ONLY, Usage::WRITE_ONLY, Usage::ALLOC_HOST_PTR];
        let host_usages = [Usage::HOST_READ_ONLY, Usage::HOST_WRITE_ONLY, Usage::HOST_NO_ACCESS];
        for size in SIZES {
            let data: Vec<u8> =
                (0..=250).collect::<Vec<_>>().repeat(size / 251 + 1)[..size].to_vec();
            for usage in usages.into_iter().chain(host_usages) {
                let buffer = context.create_buffer(usage, &data)?;
                assert!(read_by_copy(fixture, &buffer)? == data, "{size}, {usage:?}");
                // The zeroed buffer is likely to reuse this memory.
                drop(buffer);
                let zeroed = context.create_buffer_zeroed(usage, size)?;
                assert!(read_by_copy(fixture, &zeroed)? == vec![0; size], "{size}, {usage:?}");
                assert!(zeroed.flags()?.contains(usage.into()));
            }
        }
        Ok(())
    });
}

#[test]
fn a_large_zeroed_buffer_is_zero_on_every_device_of_its_context() {
    run_test_with(Feature::SubDevices, |DeviceFixture { device, .. }| {
        let devices = device.create_sub_devices(&DevicePartition::new().equally(1))?;
        let context = Context::new(&devices)?;
        let buffer = context.create_buffer_zeroed::<u8>(READ_WRITE, SIZES[3])?;
        for device in &devices {
            let queue = context.create_queue(device, QueueFlags::empty())?;
            assert!(queue.read_to_vec(&buffer, &[])? == vec![0; SIZES[3]]);
        }
        Ok(())
    });
}

#[test]
fn large_zeroed_images_are_zero() {
    run_test_with(Feature::Images, |DeviceFixture { context, queue, .. }| {
        for shape in
            [ImageShape::D2(301, 303), ImageShape::D3(41, 43, 47), ImageShape::D2Array(200, 100, 5)]
        {
            let image = context.create_image_zeroed(MemUsage::READ_ONLY, RGBA8, shape)?;
            let pixel_count = image.extent().iter().product();
            assert!(
                queue.read_image_to_vec::<u32>(&image, &[])? == vec![0; pixel_count],
                "{shape:?}"
            );
            queue.write_whole_image(&image, &vec![u32::MAX; pixel_count], &[])?;
        }
        Ok(())
    });
}

#[test]
fn owned_transfers_return_any_storage() {
    run_test(|fixture @ DeviceFixture { queue, .. }| {
        let buffer = fixture.create_sequence_buffer(3)?;
        let shared: Arc<[u32]> = Arc::new([7, 8]);
        let returned = queue.write_buffer_owned(&buffer, 1, Arc::clone(&shared), &[])?.wait()?;
        assert!(Arc::ptr_eq(&shared, &returned));
        let boxed: Box<[u32]> = Box::new([1; 3]);
        assert_eq!(*queue.read_buffer_owned(&buffer, 0, boxed, &[])?.wait()?, [0, 7, 8]);

        let mut pinned = queue.create_pinned::<u32>(3)?;
        assert_eq!(*pinned, [0; 3]);
        pinned.copy_from_slice(&[4, 5, 6]);
        let address = pinned.as_ptr();
        let pending: Pending<u32, Pinned<u32>> =
            queue.write_buffer_owned(&buffer, 0, pinned, &[])?;
        let mut pinned = std::thread::spawn(|| pending.wait()).join().unwrap()?;
        pinned.fill(0);
        let pinned =
            futures_lite::future::block_on(queue.read_buffer_owned(&buffer, 0, pinned, &[])?)?;
        assert_eq!((pinned.as_ptr(), &*pinned), (address, &[4, 5, 6][..]));
        assert!(queue.create_pinned::<u32>(0)?.is_empty());
        assert!(queue.create_pinned::<u32>(usize::MAX / 8).is_err());
        Ok(())
    });
}

#[test]
fn a_write_invalidate_map_overwrites_only_its_range() {
    run_test(|fixture @ DeviceFixture { context, queue, .. }| {
        let buffer = fixture.create_sequence_buffer(4)?;
        // SAFETY: no command uses the buffer while it is mapped, and each element is written.
        unsafe { queue.map_buffer_write_invalidate(&buffer, 1, 2, &[]) }?.fill(9);
        assert_eq!(queue.read_to_vec(&buffer, &[])?, [0, 9, 9, 3]);
        let image = context.create_image(READ_WRITE, RGBA8, ImageShape::D2(2, 2), &[1u32; 4])?;
        // SAFETY: as for the buffer.
        unsafe { queue.map_image_write_invalidate::<u32>(&image, [0, 1, 0], [2, 1, 1], &[]) }?
            .row_mut(0, 0)
            .unwrap()
            .fill(9);
        assert_eq!(queue.read_image_to_vec::<u32>(&image, &[])?, [1, 1, 9, 9]);
        Ok(())
    });
}

#[test]
fn svm_is_zeroed_and_mapped_as_a_slice() {
    run_test_with(Feature::Svm, |DeviceFixture { context, queue, .. }| {
        let mut svm = queue.create_svm_zeroed::<u32>(SvmMemFlags::READ_WRITE, 4)?;
        assert_eq!(*svm.map(&[])?, [0; 4]);
        svm.map(&[])?.copy_from_slice(&[1, 2, 3, 4]);
        let mut kernel =
            context.build_program(TWICE_SOURCE, "")?.create_typed_kernel::<(Svm<u32>,)>("twice")?;
        // SAFETY: each work-item accesses its own element, and the map waits for the kernel.
        let launched = unsafe { kernel.launch(queue, (&svm,), 4, &[]) }?;
        assert_eq!(*svm.map(&[&launched])?, [2, 4, 6, 8]);

        std::mem::forget(svm.map(&[])?);
        assert_invalid_argument(svm.read(0, &mut [0], &[]), "still mapped");
        svm.map(&[])?.unmap()?;
        svm.read(0, &mut [0], &[])
    });
}

#[test]
fn usm_is_owned_and_is_a_kernel_argument() {
    const USM: Feature = Feature::Extension("cl_intel_unified_shared_memory");
    run_test_with(USM, |DeviceFixture { platform, context, queue, .. }| {
        let extension = ext::IntelUnifiedSharedMemory::load(platform)?;
        let mut kernel = context.build_program(TWICE_SOURCE, "")?.create_bound_kernel("twice")?;
        for kind in [UsmKind::Host, UsmKind::Device, UsmKind::Shared] {
            let (mut usm, mut data) = (extension.create_usm_zeroed::<u32>(queue, kind, 3)?, [9; 3]);
            usm.write(1, &[2, 3], &[])?;
            usm.write(3, &[], &[])?;
            // SAFETY: each work-item accesses its own element.
            let launched = unsafe { kernel.bind(0, &usm)?.launch(queue, 3, &[]) }?;
            usm.read(0, &mut data, &[&launched])?;
            assert_eq!(data, [0, 4, 6], "{kind:?}");
            assert!(usm.read(1, &mut data, &[]).is_err());

            let address = usm.as_ptr().cast();
            // SAFETY: no other thread frees an allocation.
            let get_size = || unsafe { extension.mem_alloc_size(context, address) }.unwrap_or(0);
            let other = extension.create_usm(queue, kind, &[1u32])?;
            drop(usm);
            assert_eq!(get_size(), 12, "the kernel retains it");
            // SAFETY: the argument has the parameter's type.
            unsafe { kernel.bind(0, &other) }?;
            assert_eq!(get_size(), 0, "it is freed");
        }
        Ok(())
    });
}

#[test]
fn region_values_select_the_same_elements_as_positional_arguments() {
    run_test(|fixture @ DeviceFixture { context, queue, .. }| {
        let (matrix, other) =
            (fixture.create_sequence_buffer(27)?, context.create_buffer_zeroed(READ_WRITE, 6)?);
        let corner = Rect::new([2, 1, 2]).src_origin([1, 2, 1]).src_row_pitch(3).src_slice_pitch(9);
        assert_eq!(
            queue.read_rect_owned(&matrix, corner, vec![0; 4], &[])?.wait()?,
            [16, 17, 25, 26]
        );
        queue.copy_rect(&matrix, &other, corner.dst_origin([1]).dst_row_pitch(3), &[])?;
        assert_eq!(queue.read_to_vec(&other, &[])?, [0, 16, 17, 0, 25, 26]);
        let column = Rect::new([1, 2]).src_origin([1]).src_row_pitch(2).dst_row_pitch(3);
        queue.write_rect(&other, column, &[1, 2, 3, 4], &[])?;
        assert_eq!(queue.read_to_vec(&other, &[])?, [2, 16, 17, 4, 25, 26]);

        let image = context.create_image_zeroed(READ_WRITE, RGBA8, ImageShape::D2(3, 2))?;
        queue.fill_region(&image, [1u32, 0, 0, 0], image.region(), &[])?;
        let right = ImageRegion::new([1, 2]).origin([2]);
        scope(|scope| {
            queue.write_region_scoped(scope, &image, right.row_pitch(2), &[5u32, 0, 6, 0], &[])
        })?;
        queue.copy_region(&image, &image, right, [0], &[])?;
        assert_eq!(queue.read_image_to_vec::<u32>(&image, &[])?, [5, 1, 5, 6, 1, 6]);
        assert_invalid_argument(queue.write_whole_image(&image, &[0u32; 7], &[]), "not the size");
        Ok(())
    });
}
