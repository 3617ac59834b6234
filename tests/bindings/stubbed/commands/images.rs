//! Images and samplers. Origins and regions are in pixels; pitches are in host slice elements.

use super::*;

const FORMAT: [u32; 2] = [CL_RGBA, CL_UNORM_INT8];

#[test]
pub fn create_images() {
    let fixture @ Fixture { context, .. } = &Fixture::new();
    let (pixels, usage, shape) = ([0u32; 30], MemUsage::READ_ONLY, ImageShape::D2Array(2, 3, 5));
    let flags = CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR;
    let descriptor = value_list![CL_MEM_OBJECT_IMAGE2D_ARRAY, 2, 3, 1, 5, 0, 0, 0, 0, [NULL]];
    let image = assert_call!(fixture, context.create_image(usage, RGBA, shape, &pixels)
        => clCreateImage(context, flags, FORMAT, descriptor, pixels.as_ptr(), NON_NULL));
    assert_eq!((image.extent(), image.pixel_size()), ([2, 3, 5], Some(4)));
    let format = assert_call!(fixture, image.format()
        => clGetImageInfo(image, expect_query(CL_IMAGE_FORMAT, 8)));
    assert_eq!(format, RGBA);
    let properties = MemProperties::new().device_private_address_ext(true);
    let expected_properties = value_list![CL_MEM_DEVICE_PRIVATE_ADDRESS_EXT, 1, 0];
    assert_call!(fixture,
        context.create_image_with_properties(&properties, usage, RGBA, shape, &pixels)
        => clCreateImageWithProperties(context, expected_properties, flags, FORMAT, descriptor,
            pixels.as_ptr(), NON_NULL));

    let (copy_flags, host_pointer) =
        (MemFlags::from_raw(flags), [0u8; 320].as_ptr().cast_mut().cast());
    // SAFETY: `host_pointer` covers each image with its pitches, and is only read.
    unsafe {
        assert_call!(fixture,
            context.create_image_2d_unchecked(copy_flags, &RGBA, 2, 3, 16, host_pointer)
            => clCreateImage2D(context, flags, FORMAT, 2, 3, 16, host_pointer, NON_NULL));
        assert_call!(fixture,
            context.create_image_3d_unchecked(copy_flags, &RGBA, 2, 3, 5, 16, 64, host_pointer)
            => clCreateImage3D(context, flags, FORMAT, 2, 3, 5, 16, 64, host_pointer, NON_NULL));
    }
}

#[test]
pub fn query_formats_and_requirements() {
    let fixture @ Fixture { devices: [device, _], context, .. } = &Fixture::new();
    let (flags, image_type) = (MemFlags::READ_ONLY, MemObjectType::IMAGE3D);
    let formats = assert_call!(fixture, context.supported_image_formats(flags, image_type)
        => clGetSupportedImageFormats(context, CL_MEM_READ_ONLY, CL_MEM_OBJECT_IMAGE3D,
            expect_list(1)));
    assert_eq!(formats, [RGBA]);

    let (ext, no_properties) =
        (fixture.load_extension(ExtImageRequirementsInfo::load), MemProperties::new());
    let query_args = expect_query(CL_IMAGE_REQUIREMENTS_MAX_WIDTH_EXT, 4);
    // SAFETY: the image descriptor is `None`, so no raw handle is passed.
    unsafe {
        assert_call!(fixture, ext.max_width(context, &no_properties, flags, Some(&RGBA), None)
            => clGetImageRequirementsInfoEXT(context, NULL, CL_MEM_READ_ONLY, FORMAT, NULL,
                query_args));
    }
    let qcom = fixture.load_extension(QcomExtHostPtr::load);
    assert_call!(fixture, qcom.image_row_alignment(device, 5, 6, &RGBA)
        => clGetDeviceImageInfoQCOM(device, 5, 6, FORMAT,
            expect_query(CL_IMAGE_ROW_ALIGNMENT_QCOM, 4)));
}

#[test]
pub fn transfer_and_map_images() {
    let fixture @ Fixture { queue, images: [image_a, image_b], buffers: [buffer, _], .. } =
        &Fixture::new();
    let ((wait_list, wait_args), (src_origin, dst_origin, region)) =
        (&fixture.get_wait_list(), (SRC_ORIGIN.0, DST_ORIGIN.0, REGION.0));
    let (write_data, mut read_data) = ([7u32; 60], [0u32; 60]);
    assert_call!(fixture,
        queue.write_image(image_a, src_origin, region, 5, 30, &write_data, wait_list)
        => clEnqueueWriteImage(queue, image_a, true, src_origin, region, 20, 120,
            write_data.as_ptr(), wait_args));
    assert_call!(fixture,
        queue.copy_image(image_a, image_b, src_origin, dst_origin, region, wait_list)
        => clEnqueueCopyImage(queue, image_a, image_b, src_origin, dst_origin, region, wait_args));
    assert_call!(fixture,
        queue.read_image(image_b, dst_origin, region, 5, 30, &mut read_data, wait_list)
        => clEnqueueReadImage(queue, image_b, true, dst_origin, region, 20, 120, read_data.as_ptr(),
            wait_args));
    assert_eq!(read_data[..6], [7, 7, 7, 0, 0, 7]);

    assert_call!(fixture,
        queue.copy_image_to_buffer(image_a, buffer, src_origin, region, 9, wait_list)
        => clEnqueueCopyImageToBuffer(queue, image_a, buffer, src_origin, region, 36, wait_args));
    assert_call!(fixture,
        queue.copy_buffer_to_image(buffer, image_b, 9, dst_origin, region, wait_list)
        => clEnqueueCopyBufferToImage(queue, buffer, image_b, 36, dst_origin, region, wait_args));
    let color = [0.25f32, 0.5, 0.75, 1.0];
    assert_call!(fixture, queue.fill_image(image_a, color, src_origin, region, wait_list)
        => clEnqueueFillImage(queue, image_a, encode_bytes(color), src_origin, region, wait_args));

    // SAFETY: no command uses the image while it is mapped.
    let mapped = unsafe {
        assert_call!(fixture, queue.map_image::<u32>(image_b, dst_origin, region, wait_list)
            => clEnqueueMapImage(queue, image_b, true, CL_MAP_READ, dst_origin, region, NON_NULL,
                NON_NULL, wait_args, NON_NULL))
    };
    assert_eq!((mapped.row(3, 1), mapped.row(4, 0)), (Some(&[7; 3][..]), None));
}

#[test]
pub fn create_and_query_samplers() {
    let fixture @ Fixture { stub, context, .. } = &Fixture::new();
    let (addressing, filter) = (AddressingMode::REPEAT, FilterMode::LINEAR);
    let expected_properties = value_list![
        CL_SAMPLER_NORMALIZED_COORDS,
        1,
        CL_SAMPLER_ADDRESSING_MODE,
        CL_ADDRESS_REPEAT,
        CL_SAMPLER_FILTER_MODE,
        CL_FILTER_LINEAR,
        0
    ];
    let sampler = assert_call!(fixture, context.create_sampler(true, addressing, filter)
        => clCreateSamplerWithProperties(context, expected_properties, NON_NULL));
    assert_call!(fixture, context.create_sampler_legacy(true, addressing, filter)
        => clCreateSampler(context, true, CL_ADDRESS_REPEAT, CL_FILTER_LINEAR, NON_NULL));
    fixture.assert_retain_release(
        &sampler,
        Sampler::clone,
        ["clRetainSampler", "clReleaseSampler"],
    );
    stub.answer("CL_SAMPLER_FILTER_MODE", CL_FILTER_LINEAR);
    let actual_filter = assert_call!(fixture, sampler.filter_mode()
        => clGetSamplerInfo(sampler, expect_query(CL_SAMPLER_FILTER_MODE, 4)));
    assert_eq!(actual_filter, filter);
}
