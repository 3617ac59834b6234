#![cfg(has = "clCreateContext clGetContextInfo CL_CONTEXT_DEVICES CL_CONTEXT_PLATFORM")]
//! Creating contexts.

use std::ffi::{c_char, c_void};
use std::ptr::null_mut;

#[cfg(has = "clCreateContextFromType")]
use crate::DeviceType;
use crate::object_list::borrow_all;
use crate::runtime::{self, Call, Object, Registration};
use crate::{Context, ContextProperties, Device, Error, ErrorKind, ObjectList, Platform, Result};

impl Context {
    /// Creates a context for `devices`, which must belong to one platform.
    ///
    /// ```no_run
    /// # use @@crate@@::*;
    /// let device = default_device()?;
    /// let context = Context::new(&device.platform()?.devices(DeviceType::ALL)?)?;
    /// let queue = context.create_queue(&device, QueueFlags::empty())?;
    /// assert_eq!(queue.context()?, context);
    /// # Ok::<(), Error>(())
    /// ```
    #[doc(alias = "clCreateContext")]
    #[inline]
    pub fn new(devices: &(impl ObjectList<Device> + ?Sized)) -> Result<Self> {
        Self::with_properties(&borrow_all(devices), ContextProperties::new())
    }

    /// Creates a context for `devices`. Their platform is added to `properties`.
    #[doc(alias = "clCreateContext")]
    #[inline]
    pub fn with_properties(devices: &[&Device], properties: ContextProperties) -> Result<Self> {
        let platform = get_platform(devices)?;
        // SAFETY: there is no callback, and `devices` are retained below.
        let context = unsafe {
            platform.create_context_unchecked(
                &properties.platform(&platform),
                devices,
                None,
                null_mut(),
            )
        }?;
        devices.iter().for_each(|device| runtime::retain_device_for_context(&context, device));
        Ok(context)
    }

    /// Creates a context whose driver reports errors to `on_error`, which runs on the callback thread.
    ///
    /// Before OpenCL 3.0 a context does not report its destruction, so `on_error` is never dropped.
    #[doc(alias = "clCreateContext")]
    #[inline]
    pub fn with_error_callback(
        devices: &[&Device],
        properties: ContextProperties,
        on_error: impl FnMut(String) + Send + 'static,
    ) -> Result<Self> {
        #[inline]
        unsafe extern "system" fn forward(
            message: *const c_char,
            _: *const c_void,
            _: usize,
            user_data: *mut c_void,
        ) {
            // SAFETY: `user_data` is the registration's key, and `message` is valid during the call.
            unsafe { runtime::notify(user_data, runtime::copy_string(message)) };
        }
        let platform = get_platform(devices)?;
        let registration =
            Registration::repeating(Call::new("clCreateContext", platform.owner()), on_error)?;
        let properties = properties.platform(&platform);
        // SAFETY: `forward` only posts a message, and receives the key of its own registration.
        // `devices` are retained below.
        let context = unsafe {
            platform.create_context_unchecked(
                &properties,
                devices,
                Some(forward),
                registration.user_data(),
            )
        }?;
        devices.iter().for_each(|device| runtime::retain_device_for_context(&context, device));
        let _key = registration.keep();
        #[cfg(has = "clSetContextDestructorCallback")]
        let _ = context.set_destructor_callback(move || _key.cancel());
        Ok(context)
    }

    /// Whether every device of the context, or its platform, reports `extension`.
    #[inline]
    pub fn supports(&self, extension: &str) -> bool {
        self.dispatch().supports(extension)
    }
}

#[cfg(has = "clCreateContextFromType")]
impl Platform {
    /// Creates a context for the platform's devices of `device_type`. The platform is added to
    /// `properties`.
    #[doc(alias = "clCreateContextFromType")]
    #[inline]
    pub fn create_context_from_type(
        &self,
        device_type: DeviceType,
        properties: ContextProperties,
    ) -> Result<Context> {
        // SAFETY: `properties` contains this platform, and there is no callback.
        unsafe {
            self.create_context_from_type_unchecked(
                &properties.platform(self),
                device_type,
                None,
                null_mut(),
            )
        }
    }
}

#[inline]
fn get_platform(devices: &[&Device]) -> Result<Platform> {
    let make_error =
        || Error::new("clCreateContext", ErrorKind::InvalidArgument("a context needs a device"));
    Platform::of(*devices.first().ok_or_else(make_error)?)
}
