use crate::sys::*;
use crate::{Defaults, Driver, Platform, Stub};

struct Acme;

impl Driver for Acme {
    unsafe fn clCreateTileACME(
        &self,
        context: cl_context,
        flags: cl_tile_flags_acme,
        shape: *const cl_tile_shape_acme,
        errcode_ret: *mut cl_int,
    ) -> cl_tile_acme {
        unsafe {
            if shape.as_ref().is_some_and(|shape| shape.width == shape.height) {
                return Defaults.clCreateTileACME(context, flags, shape, errcode_ret);
            }
            if let Some(code) = errcode_ret.as_mut() {
                *code = CL_INVALID_VALUE;
            }
            std::ptr::null_mut()
        }
    }
}

pub fn stub() -> &'static Stub {
    Stub::new(Acme, [Platform::default()])
        .answer("CL_DEVICE_TILE_COUNT_ACME", 4)
        .answer("CL_TILE_BYTES_ACME", 1024)
}
