//! Images and samplers.

use opencl_bindings::*;

use crate::fixture::*;

/// An image of each shape, with its extent. Each has 24 pixels.
const SHAPES: [(ImageShape, [usize; 3]); 5] = [
    (ImageShape::D1(24), [24, 1, 1]),
    (ImageShape::D1Array(6, 4), [6, 4, 1]),
    (ImageShape::D2(6, 4), [6, 4, 1]),
    (ImageShape::D2Array(4, 3, 2), [4, 3, 2]),
    (ImageShape::D3(4, 3, 2), [4, 3, 2]),
];

#[test]
fn creates_writes_and_reads_each_shape() {
    run_test_with(Feature::Images, |fixture| {
        let pixels = Vec::from_iter(0..24u32);
        for (shape, extent) in SHAPES {
            let image = fixture.context.create_image(READ_WRITE, RGBA8, shape, &pixels)?;
            assert_eq!((image.extent(), image.format()?), (extent, RGBA8));
            assert_eq!(fixture.read_pixels(&image)?, pixels, "{shape:?}");

            let image = fixture.context.create_image_zeroed(READ_WRITE, RGBA8, shape)?;
            assert_eq!(fixture.read_pixels(&image)?, [0; 24], "{shape:?}");
            fixture.queue.write_image(&image, ORIGIN, extent, 0, 0, &pixels, &[])?;
            assert_eq!(fixture.read_pixels(&image)?, pixels, "{shape:?}");
        }
        Ok(())
    });
}

#[test]
#[expect(deprecated)]
fn creates_image_from_buffer() {
    run_test_with(Feature::Images, |fixture| {
        let buffer = fixture.create_sequence_buffer(4)?;
        let mut description = sys::cl_image_desc {
            image_type: sys::CL_MEM_OBJECT_IMAGE1D_BUFFER,
            image_width: buffer.len(),
            ..Default::default()
        };
        description.anonymous.buffer = buffer.as_raw();
        // SAFETY: the buffer is alive and initialized, and has a pixel in each element.
        let image = unsafe {
            fixture.context.create_image_unchecked(
                READ_WRITE.into(),
                &RGBA8,
                &description,
                std::ptr::null_mut(),
            )
        }?;
        assert_eq!(fixture.read_pixels(&image)?, [0, 1, 2, 3]);
        assert_eq!(image.buffer()?, Some(buffer.into()));
        Ok(())
    });
}

#[test]
#[expect(deprecated)]
fn creates_images_with_opencl_1_0_commands() {
    run_test_with(Feature::Images, |fixture @ DeviceFixture { context, .. }| {
        let (flags, mut data) = (MemFlags::COPY_HOST_PTR, [1u32, 2, 3, 4]);
        let start = data.as_mut_ptr().cast();
        // SAFETY: each image copies four pixels.
        let images = unsafe {
            [
                context.create_image_2d_unchecked(flags, &RGBA8, 2, 2, 0, start)?,
                context.create_image_3d_unchecked(flags, &RGBA8, 2, 1, 2, 0, 0, start)?,
            ]
        };
        assert_eq!([fixture.read_pixels(&images[0])?, fixture.read_pixels(&images[1])?], [data; 2]);
        Ok(())
    });
}

#[test]
fn creates_image_with_properties() {
    run_test_with(Feature::OpenCl(3, 0), |fixture @ DeviceFixture { context, .. }| {
        let (none, shape) = (MemProperties::new(), ImageShape::D1(2));
        let image =
            context.create_image_with_properties(&none, READ_WRITE, RGBA8, shape, &[1u32, 2])?;
        assert_eq!(fixture.read_pixels(&image)?, [1, 2]);
        Ok(())
    });
}

#[test]
fn pixel_size_equals_driver_element_size() {
    run_test_with(Feature::Images, |DeviceFixture { context, .. }| {
        let formats =
            context.supported_image_formats(MemFlags::READ_ONLY, MemObjectType::IMAGE2D)?;
        assert!(formats.contains(&RGBA8));
        for format in formats {
            let image =
                context.create_image_zeroed(MemUsage::READ_ONLY, format, ImageShape::D2(4, 4));
            match format.pixel_size() {
                Some(size) => assert_eq!(image?.element_size()?, size, "{format:?}"),
                None => assert_invalid_argument(image, "not known"),
            }
        }
        Ok(())
    });
}

#[test]
fn transfers_pixels_owned_and_scoped() {
    run_test_with(Feature::Images, |fixture @ DeviceFixture { queue, .. }| {
        let (image, row, mut top) = (fixture.create_square_image([0; 4])?, [2, 1, 1], [0u32; 2]);
        queue.write_image_owned(&image, ORIGIN, row, 0, 0, vec![1u32, 2], &[])?.wait()?;
        scope(|scope| {
            queue.write_image_scoped(scope, &image, [0, 1, 0], row, 0, 0, &[3u32, 4], &[])?;
            queue.read_image_scoped(scope, &image, ORIGIN, row, 0, 0, &mut top, &[])
        })?;
        let padded = queue.read_image_owned(&image, ORIGIN, [2, 2, 1], 3, 0, vec![0u32; 6], &[])?;
        assert_eq!((top, padded.wait()?), ([1, 2], vec![1, 2, 0, 3, 4, 0]));
        Ok(())
    });
}

#[test]
fn fills_and_copies_pixels() {
    run_test_with(Feature::Images, |fixture @ DeviceFixture { queue, .. }| {
        let (image, buffer, column) =
            (fixture.create_square_image([0; 4])?, fixture.create_sequence_buffer(5)?, [1, 2, 1]);
        queue.fill_image(&image, [1u32, 2, 3, 4], ORIGIN, column, &[])?;
        queue.copy_image(
            &fixture.create_square_image([5, 6, 7, 8])?,
            &image,
            ORIGIN,
            [1, 0, 0],
            column,
            &[],
        )?;
        let color = u32::from_ne_bytes([1, 2, 3, 4]);
        assert_eq!(fixture.read_pixels(&image)?, [color, 5, color, 7]);

        queue.copy_image_to_buffer(&image, &buffer, [1, 0, 0], column, 2, &[])?;
        queue.copy_buffer_to_image(&buffer, &image, 1, ORIGIN, image.extent(), &[])?;
        assert_eq!(fixture.read_pixels(&image)?, [1, 5, 7, 4]);
        Ok(())
    });
}

#[test]
fn rejects_invalid_host_slice_or_region() {
    run_test_with(Feature::Images, |fixture @ DeviceFixture { queue, context, .. }| {
        let (image, mut data) = (fixture.create_square_image([0; 4])?, [0u32; 5]);
        let read = |origin, row_pitch, bytes: &mut [u8]| {
            queue.read_image(&image, origin, image.extent(), row_pitch, 0, bytes, &[])
        };
        let bytes = bytemuck::bytes_of_mut(&mut data);
        assert_invalid_argument(read(ORIGIN, 0, &mut bytes[..15]), "past the end");
        assert_invalid_argument(read(ORIGIN, 12, bytes), "past the end");
        assert_invalid_argument(read([1, 0, 0], 0, bytes), "past the edge");
        assert_invalid_argument(
            context.create_image(READ_WRITE, RGBA8, ImageShape::D1(6), &data),
            "not the size",
        );
        Ok(())
    });
}

/// Oclgrind does not check the type of a memory object.
#[test]
fn rejects_wrong_memory_object_type() {
    run_test_with(Feature::Images, |fixture| {
        let (buffer, image) = (
            Mem::from(fixture.create_sequence_buffer(4)?),
            Mem::from(fixture.create_square_image([0; 4])?),
        );
        assert_invalid_argument(Image::try_from(buffer.clone()), "another kind");
        assert_invalid_argument(Pipe::try_from(buffer), "another kind");
        assert_invalid_argument(Buffer::<u32>::try_from(image), "another kind");
        Ok(())
    });
}

#[test]
#[expect(deprecated)]
fn queries_sampler_properties() {
    run_test_with(Feature::Images, |DeviceFixture { context, .. }| {
        let (addressing, filter) = (AddressingMode::REPEAT, FilterMode::LINEAR);
        for create in [Context::create_sampler, Context::create_sampler_legacy] {
            let sampler = create(context, true, addressing, filter)?.clone();
            assert!(sampler.normalized_coords()?);
            assert_eq!((sampler.addressing_mode()?, sampler.filter_mode()?), (addressing, filter));
        }
        Ok(())
    });
}

/// Drivers use the row pitch between the layers of a 1D array.
#[test]
fn separates_1d_array_layers_by_slice_pitch() {
    run_test_with(Feature::Images, |fixture @ DeviceFixture { queue, .. }| {
        let image =
            fixture.context.create_image_zeroed(READ_WRITE, RGBA8, ImageShape::D1Array(2, 2))?;
        queue.write_image(&image, ORIGIN, [2, 2, 1], 0, 3, &[1u32, 2, 9, 3, 4, 9], &[])?;
        assert_eq!(fixture.read_pixels(&image)?, [1, 2, 3, 4]);
        let mut data = [0u32; 8];
        queue.read_image(&image, ORIGIN, [2, 2, 1], 3, 4, &mut data, &[])?;
        assert_eq!(data, [1, 2, 0, 0, 3, 4, 0, 0]);
        Ok(())
    });
}

/// Drivers accept it, and overlap the rows or slices.
#[test]
fn rejects_pitch_smaller_than_region() {
    run_test_with(Feature::Images, |DeviceFixture { context, queue, .. }| {
        let image = context.create_image_zeroed(READ_WRITE, RGBA8, ImageShape::D3(2, 2, 2))?;
        let mut data = [0u32; 64];
        for (row_pitch, slice_pitch) in [(1, 0), (0, 3), (4, 7)] {
            let read =
                queue.read_image(&image, ORIGIN, [2; 3], row_pitch, slice_pitch, &mut data, &[]);
            assert_invalid_argument(read, "pitch");
            let write =
                queue.write_image(&image, ORIGIN, [2; 3], row_pitch, slice_pitch, &data, &[]);
            assert_invalid_argument(write, "pitch");
        }
        Ok(())
    });
}

#[test]
fn accepts_host_slice_that_is_not_pixel_aligned() {
    run_test_with(Feature::Images, |DeviceFixture { context, queue, .. }| {
        let format = ImageFormat::new(ChannelOrder::RGBA, ChannelType::FLOAT);
        let (source, region) = (Vec::from_iter((0..20u8).map(f32::from)), [2, 2, 1]);
        for start in 0..4 {
            let (range, mut target) = (start..start + 16, [0f32; 20]);
            let image = context.create_image(
                READ_WRITE,
                format,
                ImageShape::D2(2, 2),
                &source[range.clone()],
            )?;
            queue.read_image(&image, ORIGIN, region, 0, 0, &mut target[range.clone()], &[])?;
            assert_eq!(target[range.clone()], source[range]);
            queue.write_image(&image, ORIGIN, region, 0, 0, &source[3 - start..], &[])?;
            scope(|scope| {
                queue.read_image_scoped(
                    scope,
                    &image,
                    ORIGIN,
                    region,
                    0,
                    0,
                    &mut target[start..],
                    &[],
                )
            })?;
            assert_eq!(target[start..][..16], source[3 - start..][..16]);
        }
        Ok(())
    });
}

/// Oclgrind wraps around.
#[test]
fn fill_color_saturates() {
    run_test_with(Feature::Images, |fixture| {
        for (data_type, color, expected) in [
            (ChannelType::UNSIGNED_INT8, FillColor::from([300u32, 255, 1, 0]), [255, 255, 1, 0]),
            (ChannelType::SIGNED_INT8, [300, -300, -1, 0].into(), [127, 128, 255, 0]),
            (ChannelType::SNORM_INT8, [2f32, 1.0, 0.0, 0.0].into(), [127, 127, 0, 0]),
            (ChannelType::UNORM_INT8, [2f32, -2.0, 1.0, 0.0].into(), [255, 0, 255, 0]),
        ] {
            let format = ImageFormat::new(ChannelOrder::RGBA, data_type);
            let image =
                fixture.context.create_image_zeroed(READ_WRITE, format, ImageShape::D2(1, 1))?;
            fixture.queue.fill_image(&image, color, ORIGIN, [1; 3], &[])?;
            assert_eq!(fixture.read_pixels(&image)?[0].to_ne_bytes(), expected, "{data_type:?}");
        }
        Ok(())
    });
}
