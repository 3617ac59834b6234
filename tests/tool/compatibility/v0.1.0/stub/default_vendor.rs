use crate::{Driver, Platform, Stub};

#[derive(Debug, Default)]
pub struct Vendor;

impl Driver for Vendor {}

pub fn stub() -> &'static Stub {
    Stub::new(Vendor, [Platform::default()])
}
