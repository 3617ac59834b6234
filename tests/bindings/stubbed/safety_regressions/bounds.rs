//! Out-of-bounds offsets and sizes are rejected before the driver is called.

use super::*;

const OUT_OF_BOUNDS: &str = "reaches past";
const ZERO: [usize; 3] = [0; 3];

#[test]
fn buffer_ranges_are_bounds_checked() {
    let fixture @ Fixture { queue, buffers: [buffer_a, buffer_b], .. } = &Fixture::new();
    queue.read_buffer(buffer_a, ELEMENT_COUNT - 2, &mut [0; 2], &[]).unwrap();
    // One element out of bounds; offset + size overflows; the byte offset wraps to 0.
    for (offset, expected_message) in [
        (ELEMENT_COUNT - 1, OUT_OF_BOUNDS),
        (usize::MAX / 4, OUT_OF_BOUNDS),
        (usize::MAX / 4 + 1, "overflows"),
    ] {
        fixture.assert_rejected(expected_message, || {
            queue.read_buffer(buffer_a, offset, &mut [0; 2], &[])
        });
        fixture.assert_rejected(expected_message, || {
            queue.write_buffer_owned(buffer_a, offset, vec![0; 2], &[])
        });
        fixture
            .assert_rejected(expected_message, || queue.fill_buffer(buffer_a, 0, offset, 2, &[]));
        fixture
            .assert_rejected(expected_message, || queue.fill_buffer(buffer_a, 0, 2, offset, &[]));
        fixture.assert_rejected(expected_message, || {
            queue.copy_buffer(buffer_a, buffer_b, offset, 0, 2, &[])
        });
        fixture.assert_rejected(expected_message, || {
            queue.copy_buffer(buffer_a, buffer_b, 0, offset, 2, &[])
        });
        fixture.assert_rejected(expected_message, || {
            buffer_a.sub_buffer(MemUsage::empty(), offset, 2)
        });
        fixture.assert_rejected(expected_message, || {
            queue.copy_image_to_buffer(&fixture.images[0], buffer_a, ZERO, [2, 1, 1], offset, &[])
        });
        fixture.assert_rejected(expected_message, || {
            queue.copy_buffer_to_image(buffer_a, &fixture.images[0], offset, ZERO, [2, 1, 1], &[])
        });
        // SAFETY: nothing else uses the buffer.
        fixture.assert_rejected(expected_message, || unsafe {
            queue.map_buffer(buffer_a, offset, 2, &[])
        });
    }
    let svm = queue.create_svm(SvmMemFlags::empty(), &[1, 2]).unwrap();
    fixture.assert_rejected(OUT_OF_BOUNDS, || svm.read(1, &mut [0; 2], &[]));
    fixture.assert_rejected(OUT_OF_BOUNDS, || svm.read(usize::MAX, &mut [0; 2], &[]));
}

#[test]
fn rectangular_transfers_are_bounds_checked() {
    let fixture @ Fixture { queue, buffers: [buffer_a, buffer_b], .. } = &Fixture::new();
    let read = |origin, region, [row_pitch, slice_pitch]: [usize; 2], len| {
        queue.read_buffer_rect(
            buffer_a,
            ZERO,
            origin,
            region,
            0,
            0,
            row_pitch,
            slice_pitch,
            &mut vec![0; len],
            &[],
        )
    };
    for (origin, pitches, required_len) in
        [(ZERO, [0, 0], 24), ([1, 1, 1], [3, 0], 48), (ZERO, [5, 20], 72)]
    {
        read(origin, [2, 3, 4], pitches, required_len).unwrap();
        fixture
            .assert_rejected(OUT_OF_BOUNDS, || read(origin, [2, 3, 4], pitches, required_len - 1));
    }
    let max_element_count = usize::MAX / 4;
    fixture.assert_rejected("a region is empty", || read(ZERO, [2, 0, 1], [0, 0], 99));
    fixture.assert_rejected("a pitch is smaller", || read(ZERO, [2, 2, 1], [1, 0], 99));
    fixture.assert_rejected("overflows", || read(ZERO, [1, 2, 1], [max_element_count + 1, 0], 99));
    fixture.assert_rejected(OUT_OF_BOUNDS, || {
        read(ZERO, [1, 1, 5], [1, max_element_count / 4 + 1], 99)
    });
    fixture.assert_rejected(OUT_OF_BOUNDS, || read([0, usize::MAX, 0], [1, 2, 1], [0, 0], 99));
    fixture.assert_rejected(OUT_OF_BOUNDS, || {
        queue.write_buffer_rect(buffer_a, ZERO, ZERO, [2, 2, 1], 0, 0, 0, 0, &[0; 3], &[])
    });
    fixture.assert_rejected(OUT_OF_BOUNDS, || {
        queue.copy_buffer_rect(
            buffer_a,
            buffer_b,
            ZERO,
            ZERO,
            [1, 2, 1],
            ELEMENT_COUNT,
            0,
            0,
            0,
            &[],
        )
    });
    fixture.assert_rejected(OUT_OF_BOUNDS, || {
        queue.copy_buffer_rect(
            buffer_a,
            buffer_b,
            ZERO,
            ZERO,
            [1, 2, 1],
            0,
            0,
            ELEMENT_COUNT,
            0,
            &[],
        )
    });
}

#[test]
fn image_transfers_are_bounds_checked() {
    let fixture @ Fixture { context, queue, images: [image_3d, other_image], .. } = &Fixture::new();
    let image_array = &context
        .create_image_zeroed(MemUsage::READ_WRITE, RGBA, ImageShape::D1Array(4, 3))
        .unwrap();
    let read = |image, region, [row_pitch, slice_pitch]: [usize; 2], len| {
        queue.read_image(image, ZERO, region, row_pitch, slice_pitch, &mut vec![0u32; len], &[])
    };
    let cases = [
        (image_3d, [2, 3, 4], [0, 0], 24),
        (image_3d, [2, 3, 4], [5, 20], 80),
        (image_array, [4, 3, 1], [0, 10], 30),
    ];
    for (image, region, pitches, required_len) in cases {
        read(image, region, pitches, required_len).unwrap();
        fixture.assert_rejected(OUT_OF_BOUNDS, || read(image, region, pitches, required_len - 1));
    }
    fixture
        .assert_rejected(OUT_OF_BOUNDS, || read(image_3d, [1, 4, 1], [usize::MAX / 16 + 1, 0], 99));
    fixture.assert_rejected(OUT_OF_BOUNDS, || {
        queue.write_image(image_3d, ZERO, [2, 2, 1], 0, 0, &[0u32; 3], &[])
    });
    for origin in [[15, 0, 0], [0, 0, usize::MAX]] {
        fixture.assert_rejected("edge", || queue.fill_image(image_3d, [0; 4], origin, [2; 3], &[]));
        fixture.assert_rejected("edge", || {
            queue.copy_image(image_3d, other_image, ZERO, origin, [2; 3], &[])
        });
    }
    let mut words = [0u32; 2];
    let misaligned: &mut [u8] = &mut bytemuck::cast_slice_mut(&mut words)[1..5];
    misaligned.copy_from_slice(&[1, 2, 3, 4]);
    let transfer_commands = fixture.record_commands(|| {
        queue.write_image(image_3d, ZERO, [1; 3], 0, 0, misaligned, &[]).unwrap();
        misaligned.fill(0);
        queue.read_image(image_3d, ZERO, [1; 3], 0, 0, misaligned, &[]).unwrap();
    });
    assert_eq!(misaligned, [1, 2, 3, 4]);
    assert!(
        !transfer_commands
            .iter()
            .any(|name| ["clEnqueueReadImage", "clEnqueueWriteImage"].contains(name))
    );
}

#[test]
fn create_image_checks_data_size_and_format() {
    let fixture @ Fixture { context, .. } = &Fixture::new();
    let create =
        |format, shape| context.create_image(MemUsage::READ_WRITE, format, shape, &[0u32; 4]);
    let vendor_format = ImageFormat::new(ChannelOrder::from_raw(0x410E), ChannelType::UNORM_INT8);
    fixture.assert_rejected("not the size of the image", || create(RGBA, ImageShape::D2(2, 3)));
    fixture.assert_rejected("too large", || create(RGBA, ImageShape::D2(usize::MAX / 4 + 2, 4)));
    fixture.assert_rejected("not known", || create(vendor_format, ImageShape::D2(2, 2)));
}

#[test]
fn transfer_of_padded_pixels_is_rejected() {
    let fixture = &Fixture::new();
    fixture.stub.answer("CL_IMAGE_ELEMENT_SIZE", 8);
    let image = Image::try_from(fixture.get_mem_objects()[1].clone()).unwrap();
    fixture.assert_rejected("not known", || {
        fixture.queue.read_image(&image, ZERO, [1; 3], 0, 0, &mut [0u32], &[])
    });
}

#[test]
fn property_array_containing_terminator_is_rejected() {
    let fixture = &Fixture::new();
    let counts = DevicePartition::new().by_counts(&[1, 0, 2]);
    fixture
        .assert_rejected("its own terminator", || fixture.devices[0].create_sub_devices(&counts));
}

#[test]
fn empty_partition_is_rejected() {
    let fixture @ Fixture { devices: [device, _], .. } = &Fixture::new();
    let fission = fixture.load_extension(ExtDeviceFission::load);
    fixture.assert_rejected("is empty", || device.create_sub_devices(&DevicePartition::new()));
    fixture.assert_rejected("is empty", || {
        fission.create_sub_devices(device, &DevicePartitionExt::new())
    });
}

#[test]
fn oversized_allocation_is_an_error() {
    let fixture = &Fixture::new();
    let create = |len| fixture.context.create_buffer_zeroed::<u64>(MemUsage::READ_WRITE, len);
    fixture.assert_rejected("overflows", || create(usize::MAX / 2));
    assert_eq!(get_error_code(create(usize::MAX / 16)), Some(CL_INVALID_BUFFER_SIZE));
}
