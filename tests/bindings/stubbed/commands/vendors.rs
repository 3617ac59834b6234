//! Miscellaneous Intel, Imagination, Qualcomm and PoCL extensions.

use super::*;

#[test]
pub fn create_and_query_accelerators() {
    let fixture @ Fixture { context, .. } = &Fixture::new();
    let (intel, kind) =
        (fixture.load_extension(IntelAccelerator::load), AcceleratorTypeIntel::from_raw(5));
    // SAFETY: the stub does not interpret the descriptor.
    let accelerator = &unsafe {
        assert_call!(fixture, intel.create_accelerator(context, kind, b"abc")
            => clCreateAcceleratorINTEL(context, 5, 3, encode_bytes(*b"abc"), NON_NULL))
    };
    fixture.assert_retain_release(
        accelerator,
        Clone::clone,
        ["clRetainAcceleratorINTEL", "clReleaseAcceleratorINTEL"],
    );
    let reference_count = assert_call!(fixture, accelerator.reference_count()
        => clGetAcceleratorInfoINTEL(accelerator,
            expect_query(CL_ACCELERATOR_REFERENCE_COUNT_INTEL, 4)));
    assert_eq!(reference_count, 1);
}

#[test]
pub fn read_and_write_host_pipes() {
    let fixture @ Fixture { queue, program, .. } = &Fixture::new();
    let (intel, (wait_list, _), mut data) = (
        fixture.load_extension(IntelProgramScopeHostPipe::load),
        &fixture.get_wait_list(),
        [1u32; 3],
    );
    assert_call!(fixture, intel.read_host_pipe(queue, program, "pipe", &mut data, wait_list)
        => clEnqueueReadHostPipeINTEL(queue, program, "pipe", true, data.as_ptr(), 12, 2, wait_list,
            NON_NULL));
    assert_call!(fixture, intel.write_host_pipe(queue, program, "pipe", &data, wait_list)
        => clEnqueueWriteHostPipeINTEL(queue, program, "pipe", true, encode_bytes(data), 12, 2,
            wait_list, NON_NULL));
}

#[test]
pub fn call_img_qcom_and_pocl_commands() {
    let fixture @ Fixture {
        context,
        queue,
        buffers: [buffer_a, buffer_b],
        images: [image_a, image_b],
        ..
    } = &Fixture::new();
    let ((wait_list, wait_args), filter) =
        (&fixture.get_wait_list(), MipmapFilterModeImg::from_raw(1));
    let mipmap = fixture.load_extension(ImgGenerateMipmap::load);
    assert_call!(fixture,
        mipmap.generate_mipmap(queue, image_a, image_b, filter, Some([3, 4]), None, wait_list)
        => clEnqueueGenerateMipmapIMG(queue, image_a, image_b, 1, [3, 4], NULL, wait_args));
    let qcom = fixture.load_extension(QcomPerfHint::load);
    assert_call!(fixture, qcom.set_perf_hint(context, PerfHintQcom::from_raw(5))
        => clSetPerfHintQCOM(context, 5));

    let (img, pocl) = (
        fixture.load_extension(ImgCancelCommand::load),
        fixture.load_extension(PoclContentSize::load),
    );
    // SAFETY: the stub cancels nothing, and ignores content sizes.
    unsafe {
        assert_call!(fixture, img.cancel_commands(wait_list) => clCancelCommandsIMG(wait_list, 2));
        assert_call!(fixture, pocl.set_content_size_buffer(buffer_a, buffer_b)
            => clSetContentSizeBufferPoCL(buffer_a, buffer_b));
    }
}
