//! Sharing with Direct3D 9, 10 and 11.

use super::*;

const FLAGS: MemFlags = MemFlags::READ_ONLY;

#[test]
pub fn share_with_d3d11() {
    let fixture @ Fixture { platform, devices, context, .. } = &Fixture::new();
    let (d3d, object) = (fixture.load_extension(KhrD3d11Sharing::load), make_opaque_pointer(0x100));
    let (source, set) = (D3d11DeviceSourceKhr::from_raw(5), D3d11DeviceSetKhr::from_raw(6));
    // SAFETY: the stub does not dereference Direct3D objects.
    unsafe {
        let device_ids = assert_call!(fixture,
            d3d.device_ids_from_d3d11(platform, source, object, set)
            => clGetDeviceIDsFromD3D11KHR(platform, 5, object, 6, expect_list(2)));
        assert_eq!(device_ids, devices);
        let buffer = assert_call!(fixture,
            d3d.create_from_d3d11_buffer::<u32>(context, FLAGS, object.cast())
            => clCreateFromD3D11BufferKHR(context, CL_MEM_READ_ONLY, object, NON_NULL));
        let image = assert_call!(fixture,
            d3d.create_from_d3d11_texture_2d(context, FLAGS, object.cast(), 7)
            => clCreateFromD3D11Texture2DKHR(context, CL_MEM_READ_ONLY, object, 7, NON_NULL));
        assert_eq!((buffer.len(), image.extent()), (256, [16, 16, 1]));
        assert_call!(fixture, d3d.create_from_d3d11_texture_3d(context, FLAGS, object.cast(), 7)
            => clCreateFromD3D11Texture3DKHR(context, CL_MEM_READ_ONLY, object, 7, NON_NULL));
        assert_acquire_or_release!(fixture, d3d.acquire_d3d11_objects
            => clEnqueueAcquireD3D11ObjectsKHR);
        assert_acquire_or_release!(fixture, d3d.release_d3d11_objects
            => clEnqueueReleaseD3D11ObjectsKHR);
    }
}

#[test]
pub fn share_with_d3d10() {
    let fixture @ Fixture { platform, context, .. } = &Fixture::new();
    let (d3d, object) = (fixture.load_extension(KhrD3d10Sharing::load), make_opaque_pointer(0x100));
    let (source, set) = (D3d10DeviceSourceKhr::from_raw(5), D3d10DeviceSetKhr::from_raw(6));
    // SAFETY: the stub does not dereference Direct3D objects.
    unsafe {
        assert_call!(fixture, d3d.device_ids_from_d3d10(platform, source, object, set)
            => clGetDeviceIDsFromD3D10KHR(platform, 5, object, 6, expect_list(2)));
        assert_call!(fixture, d3d.create_from_d3d10_buffer::<u32>(context, FLAGS, object.cast())
            => clCreateFromD3D10BufferKHR(context, CL_MEM_READ_ONLY, object, NON_NULL));
        assert_call!(fixture, d3d.create_from_d3d10_texture_2d(context, FLAGS, object.cast(), 7)
            => clCreateFromD3D10Texture2DKHR(context, CL_MEM_READ_ONLY, object, 7, NON_NULL));
        assert_call!(fixture, d3d.create_from_d3d10_texture_3d(context, FLAGS, object.cast(), 7)
            => clCreateFromD3D10Texture3DKHR(context, CL_MEM_READ_ONLY, object, 7, NON_NULL));
        assert_acquire_or_release!(fixture, d3d.acquire_d3d10_objects
            => clEnqueueAcquireD3D10ObjectsKHR);
        assert_acquire_or_release!(fixture, d3d.release_d3d10_objects
            => clEnqueueReleaseD3D10ObjectsKHR);
    }
}

#[test]
pub fn share_with_dx9() {
    let fixture @ Fixture { platform, context, .. } = &Fixture::new();
    let (khr, intel) = (
        fixture.load_extension(KhrDx9MediaSharing::load),
        fixture.load_extension(IntelDx9MediaSharing::load),
    );
    let (object, shared_handle) = (make_opaque_pointer(0x100), make_opaque_pointer(0x200));
    // SAFETY: the stub does not dereference Direct3D objects.
    unsafe {
        let (adapter_type, set) =
            (Dx9MediaAdapterTypeKhr::from_raw(5), Dx9MediaAdapterSetKhr::from_raw(6));
        assert_call!(fixture,
            khr.device_ids_from_dx9_media_adapter(platform, &[adapter_type], object, set)
            => clGetDeviceIDsFromDX9MediaAdapterKHR(platform, 1, [5], object, 6, expect_list(2)));
        assert_call!(fixture,
            khr.create_from_dx9_media_surface(context, FLAGS, adapter_type, object, 7)
            => clCreateFromDX9MediaSurfaceKHR(context, CL_MEM_READ_ONLY, 5, object, 7, NON_NULL));
        assert_acquire_or_release!(fixture, khr.acquire_dx9_media_surfaces
            => clEnqueueAcquireDX9MediaSurfacesKHR);
        assert_acquire_or_release!(fixture, khr.release_dx9_media_surfaces
            => clEnqueueReleaseDX9MediaSurfacesKHR);

        let (source, set) = (Dx9DeviceSourceIntel::from_raw(5), Dx9DeviceSetIntel::from_raw(6));
        assert_call!(fixture, intel.device_ids_from_dx9(platform, source, object, set)
            => clGetDeviceIDsFromDX9INTEL(platform, 5, object, 6, expect_list(2)));
        assert_call!(fixture,
            intel.create_from_dx9_media_surface(context, FLAGS, object.cast(), shared_handle, 7)
            => clCreateFromDX9MediaSurfaceINTEL(context, CL_MEM_READ_ONLY, object, shared_handle, 7,
                NON_NULL));
        assert_acquire_or_release!(fixture, intel.acquire_dx9_objects
            => clEnqueueAcquireDX9ObjectsINTEL);
        assert_acquire_or_release!(fixture, intel.release_dx9_objects
            => clEnqueueReleaseDX9ObjectsINTEL);
    }
}
