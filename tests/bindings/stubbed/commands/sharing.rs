//! Sharing with OpenGL, EGL, VA-API and the operating system.

use super::*;

const FLAGS: MemFlags = MemFlags::READ_ONLY;

#[test]
pub fn share_with_opengl() {
    let fixture @ Fixture { stub, platform, context, .. } = &Fixture::new();
    let (gl, events, sync) = (
        fixture.load_extension(KhrGlSharing::load),
        fixture.load_extension(KhrGlEvent::load),
        make_opaque_pointer(0x100),
    );
    let properties = ContextProperties::new().platform(platform);
    let query_args = expect_query(CL_CURRENT_DEVICE_FOR_GL_CONTEXT_KHR, size_of::<cl_device_id>());
    // SAFETY: the stub does not dereference external objects.
    let texture = unsafe {
        assert_call!(fixture, gl.current_device_for_gl_context(&properties)
            => clGetGLContextInfoKHR(value_list![CL_CONTEXT_PLATFORM, platform, 0], query_args));
        assert_call!(fixture, events.create_event_from_glsync(context, sync)
            => clCreateEventFromGLsyncKHR(context, sync, NON_NULL));
        assert_acquire_or_release!(fixture, gl.acquire_gl_objects => clEnqueueAcquireGLObjects);
        assert_acquire_or_release!(fixture, gl.release_gl_objects => clEnqueueReleaseGLObjects);
        assert_call!(fixture, gl.create_from_gl_buffer::<u8>(context, FLAGS, 7)
            => clCreateFromGLBuffer(context, CL_MEM_READ_ONLY, 7, NON_NULL));
        assert_call!(fixture, gl.create_from_gl_renderbuffer(context, FLAGS, 7)
            => clCreateFromGLRenderbuffer(context, CL_MEM_READ_ONLY, 7, NON_NULL));
        assert_call!(fixture, gl.create_from_gl_texture_2d(context, FLAGS, 5, -1, 7)
            => clCreateFromGLTexture2D(context, CL_MEM_READ_ONLY, 5, -1, 7, NON_NULL));
        assert_call!(fixture, gl.create_from_gl_texture_3d(context, FLAGS, 5, -1, 7)
            => clCreateFromGLTexture3D(context, CL_MEM_READ_ONLY, 5, -1, 7, NON_NULL));
        assert_call!(fixture, gl.create_from_gl_texture(context, FLAGS, 5, -1, 7)
            => clCreateFromGLTexture(context, CL_MEM_READ_ONLY, 5, -1, 7, NON_NULL))
    };
    assert_call!(fixture, gl.mipmap_level(&texture)
        => clGetGLTextureInfo(texture, expect_query(CL_GL_MIPMAP_LEVEL, 4)));
    stub.output("clGetGLObjectInfo", "gl_object_type", CL_GL_OBJECT_TEXTURE2D);
    stub.output("clGetGLObjectInfo", "gl_object_name", 7);
    let object = assert_call!(fixture, gl.gl_object_info(&texture)
        => clGetGLObjectInfo(texture, NON_NULL, NON_NULL));
    assert_eq!(object, (GlObjectType::TEXTURE2D, 7));
}

#[test]
pub fn share_with_egl() {
    let fixture @ Fixture { context, .. } = &Fixture::new();
    let (egl, events) =
        (fixture.load_extension(KhrEglImage::load), fixture.load_extension(KhrEglEvent::load));
    let (display, object, no_properties) =
        (make_opaque_pointer(0x100), make_opaque_pointer(0x200), EglImagePropertiesKhr::new());
    // SAFETY: the stub does not dereference external objects.
    unsafe {
        assert_call!(fixture,
            egl.create_from_egl_image(context, display, object, FLAGS, &no_properties)
            => clCreateFromEGLImageKHR(context, display, object, CL_MEM_READ_ONLY, NULL, NON_NULL));
        assert_call!(fixture, events.create_event_from_egl_sync(context, object, display)
            => clCreateEventFromEGLSyncKHR(context, object, display, NON_NULL));
        assert_acquire_or_release!(fixture, egl.acquire_egl_objects
            => clEnqueueAcquireEGLObjectsKHR);
        assert_acquire_or_release!(fixture, egl.release_egl_objects
            => clEnqueueReleaseEGLObjectsKHR);
    }
}

#[test]
pub fn share_with_va_api() {
    let fixture @ Fixture { platform, context, .. } = &Fixture::new();
    let (va, object) =
        (fixture.load_extension(IntelVaApiMediaSharing::load), make_opaque_pointer(0x100));
    let (source, set) = (VaApiDeviceSourceIntel::from_raw(5), VaApiDeviceSetIntel::from_raw(6));
    // SAFETY: the stub does not dereference external objects.
    unsafe {
        assert_call!(fixture, va.device_ids_from_va_api_media_adapter(platform, source, object, set)
            => clGetDeviceIDsFromVA_APIMediaAdapterINTEL(platform, 5, object, 6, expect_list(2)));
        assert_call!(fixture, va.create_from_va_api_media_surface(context, FLAGS, object.cast(), 7)
            => clCreateFromVA_APIMediaSurfaceINTEL(context, CL_MEM_READ_ONLY, object, 7, NON_NULL));
        assert_acquire_or_release!(fixture, va.acquire_va_api_media_surfaces
            => clEnqueueAcquireVA_APIMediaSurfacesINTEL);
        assert_acquire_or_release!(fixture, va.release_va_api_media_surfaces
            => clEnqueueReleaseVA_APIMediaSurfacesINTEL);
    }
}

#[test]
pub fn import_external_memory() {
    let fixture @ Fixture { context, .. } = &Fixture::new();
    let (khr, img) = (
        fixture.load_extension(KhrExternalMemory::load),
        fixture.load_extension(ImgUseGrallocPtr::load),
    );
    let (arm, memory) = (fixture.load_extension(ArmImportMemory::load), make_opaque_pointer(0x100));
    // SAFETY: the stub does not dereference external objects.
    unsafe {
        let properties = ImportPropertiesArm::new().raw(5, &[6]);
        assert_call!(fixture, arm.import_memory::<u32>(context, FLAGS, &properties, memory, 64)
            => clImportMemoryARM(context, CL_MEM_READ_ONLY, [5, 6, 0], memory, 64, NON_NULL));
        assert_acquire_or_release!(fixture, khr.acquire_external_mem_objects
            => clEnqueueAcquireExternalMemObjectsKHR);
        assert_acquire_or_release!(fixture, khr.release_external_mem_objects
            => clEnqueueReleaseExternalMemObjectsKHR);
        assert_acquire_or_release!(fixture, img.acquire_gralloc_objects
            => clEnqueueAcquireGrallocObjectsIMG);
        assert_acquire_or_release!(fixture, img.release_gralloc_objects
            => clEnqueueReleaseGrallocObjectsIMG);
    }
}

#[test]
pub fn query_sharing_formats() {
    let fixture @ Fixture { stub, context, .. } = &Fixture::new();
    let (image_type, leading_args) =
        (MemObjectType::IMAGE2D, (context, CL_MEM_READ_ONLY, CL_MEM_OBJECT_IMAGE2D));
    let gl = fixture.load_extension(IntelSharingFormatQueryGl::load);
    stub.output("clGetSupportedGLTextureFormatsINTEL", "gl_formats", [5, 6, 7]);
    let formats = assert_call!(fixture, gl.supported_gl_texture_formats(context, FLAGS, image_type)
        => clGetSupportedGLTextureFormatsINTEL(leading_args, expect_list(3)));
    assert_eq!(formats, [5, 6, 7]);
    let dx9 = fixture.load_extension(IntelSharingFormatQueryDx9::load);
    assert_call!(fixture, dx9.supported_dx9_media_surface_formats(context, FLAGS, image_type, 7)
        => clGetSupportedDX9MediaSurfaceFormatsINTEL(leading_args, 7, expect_list(2)));
    let d3d10 = fixture.load_extension(IntelSharingFormatQueryD3d10::load);
    assert_call!(fixture, d3d10.supported_d3d10_texture_formats(context, FLAGS, image_type)
        => clGetSupportedD3D10TextureFormatsINTEL(leading_args, expect_list(2)));
    let d3d11 = fixture.load_extension(IntelSharingFormatQueryD3d11::load);
    assert_call!(fixture, d3d11.supported_d3d11_texture_formats(context, FLAGS, image_type, 7)
        => clGetSupportedD3D11TextureFormatsINTEL(leading_args, 7, expect_list(2)));
    let va = fixture.load_extension(IntelSharingFormatQueryVaApi::load);
    assert_call!(fixture, va.supported_va_api_media_surface_formats(context, FLAGS, image_type, 7)
        => clGetSupportedVA_APIMediaSurfaceFormatsINTEL(leading_args, 7, expect_list(2)));
}
