//! The constants that the stub needs, whether or not the selection has them.

pub const CL_SUCCESS: i32 = 0;
pub const CL_DEVICE_NOT_FOUND: i32 = -1;
pub const CL_MEM_OBJECT_ALLOCATION_FAILURE: i32 = -4;
pub const CL_OUT_OF_RESOURCES: i32 = -5;
pub const CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST: i32 = -14;
pub const CL_INVALID_VALUE: i32 = -30;
pub const CL_INVALID_PLATFORM: i32 = -32;
pub const CL_INVALID_HOST_PTR: i32 = -37;
pub const CL_INVALID_MEM_OBJECT: i32 = -38;
pub const CL_INVALID_IMAGE_FORMAT_DESCRIPTOR: i32 = -39;
pub const CL_INVALID_EVENT: i32 = -58;
pub const CL_INVALID_OPERATION: i32 = -59;
pub const CL_INVALID_BUFFER_SIZE: i32 = -61;
pub const CL_PLATFORM_NOT_FOUND_KHR: i32 = -1001;

pub const CL_COMPLETE: i32 = 0;
pub const CL_SUBMITTED: i32 = 2;
pub const CL_QUEUED: i32 = 3;

pub const CL_DEVICE_TYPE_DEFAULT: usize = 1 << 0;
pub const CL_DEVICE_TYPE_ACCELERATOR: usize = 1 << 3;
pub const CL_MEM_USE_HOST_PTR: usize = 1 << 3;
pub const CL_MEM_COPY_HOST_PTR: usize = 1 << 5;

pub const CL_PLATFORM_ICD_SUFFIX_KHR: usize = 0x0920;
pub const CL_CONTEXT_PLATFORM: usize = 0x1084;
pub const CL_QUEUE_PROPERTIES: usize = 0x1093;
pub const CL_RGBA: usize = 0x10B5;
pub const CL_UNORM_INT8: usize = 0x10D2;
pub const CL_MEM_OBJECT_BUFFER: usize = 0x10F0;
pub const CL_MEM_OBJECT_IMAGE2D: usize = 0x10F1;
pub const CL_MEM_OBJECT_IMAGE3D: usize = 0x10F2;
pub const CL_MEM_OBJECT_IMAGE2D_ARRAY: usize = 0x10F3;
pub const CL_MEM_OBJECT_IMAGE1D_ARRAY: usize = 0x10F5;
pub const CL_MEM_OBJECT_PIPE: usize = 0x10F7;

/// Returns the error code for an invalid handle of C type `kind`.
pub fn get_invalid_handle_error(kind: &str) -> i32 {
    match kind {
        "cl_platform_id" => CL_INVALID_PLATFORM,
        "cl_device_id" => -33,
        "cl_context" => -34,
        "cl_command_queue" => -36,
        "cl_mem" => CL_INVALID_MEM_OBJECT,
        "cl_sampler" => -41,
        "cl_program" => -44,
        "cl_kernel" => -48,
        "cl_event" => CL_INVALID_EVENT,
        _ => CL_INVALID_VALUE,
    }
}
