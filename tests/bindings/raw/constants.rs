//! The types of constants, the macros, and the names of status codes.

use std::any::{TypeId, type_name_of_val};

use opencl_bindings_sys::*;

/// Aliases of one integer are one type to the compiler, so this reads the source.
#[test]
fn constants_are_declared_with_the_type_that_they_are_used_as() {
    let source = include_str!("../../../generated/opencl-bindings-sys/src/versions/v1_0.rs");
    for declaration in [
        "CL_SUCCESS: cl_int = 0;",
        "CL_INVALID_VALUE: cl_int = -30;",
        "CL_TRUE: cl_bool = 1;",
        "CL_MEM_READ_ONLY: cl_mem_flags = 1 << 2;",
        "CL_DEVICE_TYPE_ALL: cl_device_type = 0xFFFFFFFF;",
        "CL_DEVICE_NAME: cl_device_info = 0x102B;",
        "CL_CONTEXT_PLATFORM: cl_context_properties = 0x1084;",
        "CL_RGBA: cl_channel_order = 0x10B5;",
        "CL_BUILD_ERROR: cl_build_status = -2;",
        "CL_COMPLETE: cl_int = 0x0;",
    ] {
        assert!(source.contains(&format!("pub const {declaration}")), "{declaration}");
    }
}

#[test]
fn constants_are_as_wide_as_their_use() {
    assert_eq!(type_name_of_val(&CL_MEM_PROTECTED_ALLOC_ARM), "u64");
    assert_eq!(type_name_of_val(&CL_QUEUE_PROPERTIES), "u32");
    assert_eq!(type_name_of_val(&CL_GL_CONTEXT_KHR), "isize");
    assert_eq!(type_name_of_val(&CL_IMPORT_MEMORY_WHOLE_ALLOCATION_ARM), "usize");
    assert_eq!(type_name_of_val(&CL_M_PI_F), "f32");
    assert_eq!(type_name_of_val(&CL_M_PI), "f64");
}

#[test]
fn handles_are_distinct_types() {
    assert_ne!(TypeId::of::<cl_mem>(), TypeId::of::<cl_event>());
    assert_ne!(TypeId::of::<cl_command_queue>(), TypeId::of::<cl_command_buffer_khr>());
}

#[test]
fn the_version_macros_pack_and_unpack_at_compile_time() {
    const VERSION: cl_version = CL_MAKE_VERSION(3, 1, 4095);
    const PARTS: [cl_version; 3] =
        [CL_VERSION_MAJOR(VERSION), CL_VERSION_MINOR(VERSION), CL_VERSION_PATCH(VERSION)];
    assert_eq!((VERSION, PARTS), (0x00C0_1FFF, [3, 1, 4095]));

    assert_eq!(CL_MAKE_VERSION_KHR(3, 1, 4095), VERSION);
    let unpack = [CL_VERSION_MAJOR_KHR, CL_VERSION_MINOR_KHR, CL_VERSION_PATCH_KHR];
    assert_eq!(unpack.map(|part| part(VERSION)), PARTS);
}

#[test]
fn an_oversized_version_component_is_masked_as_in_c() {
    assert_eq!(CL_MAKE_VERSION(1025, 1026, 4099), CL_MAKE_VERSION(1, 2, 3));
}

#[test]
fn status_codes_have_names() {
    assert_eq!(error_name(0), Some("CL_SUCCESS"));
    assert_eq!(error_name(-1), Some("CL_DEVICE_NOT_FOUND"));
    assert_eq!(error_name(-38), Some("CL_INVALID_MEM_OBJECT"));
    assert_eq!(error_name(-1001), Some("CL_PLATFORM_NOT_FOUND_KHR"));
    assert_eq!([1, -29, cl_int::MIN].map(error_name), [None; 3]);
}

#[test]
fn structs_default_to_zero_and_print_their_members() {
    let region = cl_buffer_region { size: 8, ..Default::default() };
    assert_eq!(format!("{region:?}"), "cl_buffer_region { origin: 0, size: 8 }");
}
