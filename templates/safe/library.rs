#![cfg(
    has = "clGetPlatformIDs clGetPlatformInfo clGetDeviceIDs clGetDeviceInfo CL_DEVICE_TYPE_ALL CL_DEVICE_NAME"
)]
//! The entry points: platform enumeration, and the capabilities of platforms and devices.

use std::fmt;

use crate::runtime::constants::*;
use crate::runtime::{Call, Dispatch, Lock, Object, Owner, enumerate};
use crate::{Device, Error, ErrorKind, Platform, Result, Version, sys};

/// The platforms of the system's OpenCL library; none if no driver is installed.
///
/// # Errors
///
/// [`ErrorKind::Load`] if the system has no OpenCL library.
#[doc(alias = "clGetPlatformIDs")]
#[inline]
pub fn platforms() -> Result<Vec<Platform>> {
    platforms_in(
        sys::Library::open()
            .map_err(|error| Error::new("clGetPlatformIDs", ErrorKind::Load(error)))?,
    )
}

/// The platforms of a library that was opened by other means.
#[inline]
pub fn platforms_in(library: &'static sys::Library) -> Result<Vec<Platform>> {
    const COMMAND: &str = "clGetPlatformIDs";
    let make_error = || Error::new(COMMAND, ErrorKind::Unavailable(Version::new(0, 0, 0)));
    let list = library.core().clGetPlatformIDs.ok_or_else(make_error)?;
    // A loader initializes its drivers in the first call, which is not thread-safe in every loader.
    let _lock = Lock::acquire(&[0]);
    // SAFETY: null is a valid handle, and the loader writes at most `capacity` handles.
    let handles = match unsafe { enumerate(|capacity, items, len| list(capacity, items, len)) } {
        Err(CL_PLATFORM_NOT_FOUND_KHR) => Vec::new(),
        result => result.map_err(|status| Error::from_status(COMMAND, None, status))?,
    };
    let mut platforms = Vec::new();
    for &raw in &handles {
        if !raw.is_null() {
            // SAFETY: the library has just listed the platform, and platforms are not reference-counted.
            platforms.push(unsafe {
                Call::new(COMMAND, Owner::new(Dispatch::load(library, raw))).adopt(raw)
            }?);
        }
    }
    Ok(platforms)
}

/// The environment variable that selects the [`default_device`].
#[cfg(has = "CL_DEVICE_TYPE_GPU CL_PLATFORM_NAME")]
const DEVICE_VARIABLE: &str = "OPENCL_DEVICE";

/// The first GPU of any platform, or else the first device of any type.
///
/// If the environment variable `OPENCL_DEVICE` is set and not empty, it selects the device instead:
///
/// | Value | Selects |
/// |---|---|
/// | `gpu`, `cpu`, `accelerator` | The first device of that type |
/// | A number | The device with that index among those of all platforms, from 0 |
/// | Any other string | The first device whose name, or whose platform's name, contains it. ASCII case is ignored |
///
/// # Errors
///
/// `CL_DEVICE_NOT_FOUND` if there is no such device, and those of [`platforms`].
#[cfg(has = "CL_DEVICE_TYPE_GPU CL_PLATFORM_NAME")]
#[inline]
pub fn default_device() -> Result<Device> {
    let selector = std::env::var_os(DEVICE_VARIABLE).unwrap_or_default();
    let selector = selector.to_string_lossy().trim().to_ascii_lowercase();
    let device_type = match selector.as_str() {
        "" | "gpu" => Some(CL_DEVICE_TYPE_GPU),
        "cpu" => Some(CL_DEVICE_TYPE_CPU),
        "accelerator" => Some(CL_DEVICE_TYPE_ACCELERATOR),
        _ => None,
    };
    let platforms = platforms()?;
    let list_devices = |platform: &Platform, bits| {
        platform.devices(crate::DeviceType::from_raw(bits)).unwrap_or_default()
    };
    for platform in &platforms {
        if let Some(device) =
            device_type.and_then(|bits| list_devices(platform, bits).into_iter().next())
        {
            return Ok(device);
        }
    }
    let (mut index, mut listing) = (0, String::new());
    for platform in &platforms {
        for device in list_devices(platform, sys::CL_DEVICE_TYPE_ALL) {
            let name = format!(
                "{} ({})",
                device.name().unwrap_or_default(),
                platform.name().unwrap_or_default()
            );
            let is_selected = match selector.parse::<usize>() {
                Ok(selected_index) => selected_index == index,
                Err(_) => {
                    selector.is_empty()
                        || device_type.is_none() && name.to_ascii_lowercase().contains(&selector)
                }
            };
            if is_selected {
                return Ok(device);
            }
            listing += &format!("\n  {index}: {name}");
            index += 1;
        }
    }
    let kind = ErrorKind::Status(CL_DEVICE_NOT_FOUND);
    let detail = format_args!("{DEVICE_VARIABLE}={selector} matches none of the devices:{listing}");
    Err(if index == 0 {
        Error::new("clGetDeviceIDs", kind)
    } else {
        Error::with_detail("clGetDeviceIDs", kind, detail)
    })
}

#[inline]
fn write_named_object(
    f: &mut fmt::Formatter<'_>,
    type_name: &str,
    name: Result<String>,
    address: usize,
) -> fmt::Result {
    match name {
        Ok(name) => write!(f, "{type_name}({name:?}, {address:#x})"),
        Err(_) => write!(f, "{type_name}({address:#x})"),
    }
}

impl fmt::Debug for Platform {
    #[inline]
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // SAFETY: the query only writes a string.
        let name = unsafe { self.info(CL_PLATFORM_NAME) }.and_then(|query| query.string());
        write_named_object(f, "Platform", name, self.as_raw().addr())
    }
}

impl fmt::Debug for Device {
    #[inline]
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write_named_object(f, "Device", self.name(), self.as_raw().addr())
    }
}

impl Platform {
    /// The platform that an object belongs to.
    #[inline]
    pub fn of(object: &impl Object) -> Result<Self> {
        // SAFETY: an object's platform is valid, and platforms are not reference-counted.
        unsafe { Self::from_raw(object, object.dispatch().platform()) }
    }

    /// The version of OpenCL that the platform implements. Newer commands return
    /// [`ErrorKind::Unavailable`].
    #[inline]
    pub fn api_version(&self) -> Version {
        self.dispatch().version()
    }

    /// Whether the platform or any of its devices reports `extension`.
    #[inline]
    pub fn supports(&self, extension: &str) -> bool {
        self.dispatch().supports(extension)
    }
}

impl Device {
    /// Whether the device or its platform reports `extension`.
    #[inline]
    pub fn supports(&self, extension: &str) -> bool {
        self.dispatch().supports(extension)
    }
}
