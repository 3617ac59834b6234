//! Creates instances from a [`Driver`] implementation.

use std::sync::LazyLock;

use crate::dispatch::create_linkage;
use crate::driver::Driver;
use crate::linkage::LINKAGE;
use crate::platform::Platform;
use crate::stub::Stub;
use crate::vendor;

/// The driver that overrides nothing. An override calls it for the cases that it does not handle.
#[derive(Clone, Copy, Debug, Default)]
pub struct Defaults;

impl Driver for Defaults {}

impl Stub {
    /// Creates an instance, and [enters](Self::enter) it.
    pub fn new(
        driver: impl Driver,
        platforms: impl IntoIterator<Item = Platform>,
    ) -> &'static Self {
        LINKAGE.get_or_init(create_linkage);
        let driver: Box<dyn Driver> = Box::new(driver);
        Self::register(Box::new(driver), platforms.into_iter().collect()).enter()
    }

    /// Returns the instance for a call without a handle, on a thread that has entered none.
    pub(crate) fn get_default() -> &'static Self {
        static DEFAULT: LazyLock<&Stub> = LazyLock::new(vendor::stub);
        *DEFAULT
    }
}
