//! Opens an OpenCL library at run time.

use core::ffi::{CStr, c_char, c_void};
use core::fmt;
use core::mem::transmute;
use core::panic::RefUnwindSafe;
use std::boxed::Box;
use std::path::{Path, PathBuf};
use std::string::String;
use std::sync::OnceLock;
use std::{env, format};

use super::{CoreTable, Table};

/// Returns the names of the system's library on `os`, in the order that they are tried.
///
/// `is_loader_configured` says whether the environment selects drivers for an ICD loader.
pub(super) fn list_system_names(os: &str, is_loader_configured: bool) -> &'static [&'static str] {
    const FRAMEWORK: &str = "/System/Library/Frameworks/OpenCL.framework/OpenCL";
    const LOADER: &str = "libOpenCL.1.dylib";
    // Homebrew installs the loader outside the search path, with one prefix for each architecture.
    const HOMEBREW_ARM: &str = "/opt/homebrew/opt/opencl-icd-loader/lib/libOpenCL.1.dylib";
    const HOMEBREW_X86: &str = "/usr/local/opt/opencl-icd-loader/lib/libOpenCL.1.dylib";
    match os {
        "windows" => &["OpenCL.dll"],
        // Apple's framework is not an ICD, so a loader hides its devices and is not the default.
        "macos" if is_loader_configured => &[LOADER, HOMEBREW_ARM, HOMEBREW_X86, FRAMEWORK],
        "macos" => &[FRAMEWORK, LOADER, HOMEBREW_ARM, HOMEBREW_X86],
        "ios" | "tvos" | "visionos" | "watchos" => &[FRAMEWORK],
        "android" => &[
            "libOpenCL.so",
            "libOpenCL-pixel.so",
            "libOpenCL-car.so",
            "libGLES_mali.so",
            "libmali.so",
            "libPVROCL.so",
            "libOpenCL.so.1",
        ],
        _ => &["libOpenCL.so.1", "libOpenCL.so"],
    }
}

/// An OpenCL library. It is never unloaded, so its functions stay valid.
pub struct Library {
    lookup: Box<dyn Fn(&CStr) -> *mut c_void + Send + Sync + RefUnwindSafe>,
    core: CoreTable,
}

impl Library {
    /// Returns the system's OpenCL library, which is opened once.
    ///
    /// On macOS that is Apple's framework. An ICD loader takes precedence there if
    /// `OCL_ICD_VENDORS` or `OCL_ICD_FILENAMES` is set.
    ///
    /// # Errors
    ///
    /// The error lists every name that was tried, with the reason for each failure.
    pub fn open() -> Result<&'static Self, LoadError> {
        static SYSTEM: OnceLock<Result<&'static Library, LoadError>> = OnceLock::new();
        let open = || {
            let is_set = |name| env::var_os(name).is_some_and(|value| !value.is_empty());
            let is_loader_configured = cfg!(target_os = "macos")
                && (is_set("OCL_ICD_VENDORS") || is_set("OCL_ICD_FILENAMES"));
            // SAFETY: a system library with one of these names that exports `clGetPlatformIDs`
            // implements OpenCL.
            unsafe { Self::open_first(list_system_names(env::consts::OS, is_loader_configured)) }
        };
        SYSTEM.get_or_init(open).clone()
    }

    /// Opens the first of `names` that loads and has `clGetPlatformIDs`.
    ///
    /// # Safety
    ///
    /// `names` must not be empty. Each must meet the requirements of [`Self::open_path`].
    pub(super) unsafe fn open_first(names: &[&str]) -> Result<&'static Self, LoadError> {
        let mut attempts = String::new();
        for name in names {
            // SAFETY: the caller guarantees the requirements of `open_path`.
            let attempt = match unsafe { Self::open_path(Path::new(name)) } {
                Ok(library) if !library.symbol(c"clGetPlatformIDs").is_null() => {
                    return Ok(library);
                }
                Ok(_) => format!("{name}: it has no clGetPlatformIDs"),
                Err(error) => error.attempts,
            };
            attempts += if attempts.is_empty() { "" } else { "; also tried " };
            attempts += &attempt;
        }
        Err(LoadError { path: Path::new(names[0]).to_path_buf(), attempts })
    }

    /// Opens the library at `path`. Each call leaks one function table.
    ///
    /// # Safety
    ///
    /// The library's initializers must be sound to run, and every OpenCL function that it exports
    /// must conform to the specification.
    pub unsafe fn open_path(path: &Path) -> Result<&'static Self, LoadError> {
        // SAFETY: the caller guarantees that the initializers are sound.
        let handle = unsafe { libloading::Library::new(path) }.map_err(|error| {
            let reason = core::error::Error::source(&error).unwrap_or(&error);
            LoadError {
                path: path.to_path_buf(),
                attempts: format!("{}: {reason}", path.display()),
            }
        })?;
        let find_export = move |name: &CStr| {
            // SAFETY: the symbol is only read as an address.
            unsafe { handle.get::<*mut c_void>(name) }
                .map_or(core::ptr::null_mut(), |symbol| *symbol)
        };
        // The libraries of Pixel phones and Android Automotive must be enabled first, and return
        // their functions through a lookup of their own.
        type Enable = unsafe extern "system" fn();
        type Find = unsafe extern "system" fn(*const c_char) -> *mut c_void;
        // SAFETY: `Enable` and `Find` are the signatures of those two functions. The caller
        // guarantees the other functions, and `find_export` keeps the library loaded.
        unsafe {
            let enable: Option<Enable> = transmute(find_export(c"enableOpenCL"));
            let find = enable.and_then(|enable| {
                enable();
                transmute::<*mut c_void, Option<Find>>(find_export(c"loadOpenCLPointer"))
            });
            Ok(Self::from_lookup(move |name| match find {
                Some(find) => find(name.as_ptr()),
                None => find_export(name),
            }))
        }
    }

    /// Creates a library from a symbol lookup, such as that of a statically linked driver.
    ///
    /// # Safety
    ///
    /// `lookup` must return null, or the address of the OpenCL function with the given name. The
    /// address must stay valid until the process exits.
    pub unsafe fn from_lookup(
        lookup: impl Fn(&CStr) -> *mut c_void + Send + Sync + RefUnwindSafe + 'static,
    ) -> &'static Self {
        // SAFETY: the caller guarantees each address.
        let core = unsafe { CoreTable::load_with(&mut |name| lookup(name)) };
        Box::leak(Box::new(Self { lookup: Box::new(lookup), core }))
    }

    /// Returns the core functions that the library exports.
    #[inline]
    pub fn core(&self) -> &CoreTable {
        &self.core
    }

    /// Returns the address that the library exports under `name`, or null.
    pub fn symbol(&self, name: &CStr) -> *mut c_void {
        (self.lookup)(name)
    }
}

impl fmt::Debug for Library {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Library").finish_non_exhaustive()
    }
}

/// The failure to open a library.
#[derive(Clone, Debug)]
pub struct LoadError {
    path: PathBuf,
    /// Each name that was tried, with the reason for its failure.
    attempts: String,
}

impl LoadError {
    /// Returns the first file that could not be opened.
    pub fn path(&self) -> &Path {
        &self.path
    }
}

impl fmt::Display for LoadError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "cannot open the OpenCL library {}", self.attempts)
    }
}

impl core::error::Error for LoadError {}
