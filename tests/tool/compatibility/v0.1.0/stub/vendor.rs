use crate::sys::*;
use crate::{Driver, Platform, Stub};

pub struct Vendor;

impl Driver for Vendor {
    unsafe fn clGetTileLoadACME(&self, _: cl_device_id, tile: cl_uint, load: *mut cl_uint) -> cl_int {
        unsafe { load.write(10 * tile) };
        CL_SUCCESS
    }
}

pub fn stub() -> &'static Stub {
    Stub::new(Vendor, [Platform::default()]).answer("CL_DEVICE_TILE_COUNT_ACME", 4)
}
