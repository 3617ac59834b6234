//! The drivers that tests run on.

use std::ffi::OsString;
use std::path::PathBuf;
use std::{env, fs};

/// An OpenCL driver.
#[derive(Clone, Debug)]
pub enum Driver {
    /// The system's PoCL.
    Pocl,
    /// The system's Oclgrind, an OpenCL 1.2 platform.
    Oclgrind,
    /// The driver in this shared library.
    Library(PathBuf),
}

impl Driver {
    /// Returns the library in `OPENCL_TEST_DRIVER` or `OCL_ICD_FILENAMES`, or PoCL and Oclgrind.
    pub fn get_selected() -> Vec<Self> {
        match Self::get_requested_library() {
            Some(library) => vec![Self::Library(library.into())],
            None => vec![Self::Pocl, Self::Oclgrind],
        }
    }

    pub(crate) fn get_requested_library() -> Option<OsString> {
        env::var_os("OPENCL_TEST_DRIVER").or_else(|| env::var_os("OCL_ICD_FILENAMES"))
    }

    /// Returns the content of its `.icd` file, if the driver is installed.
    pub fn read_icd(&self) -> Option<String> {
        match self {
            Self::Pocl => fs::read_to_string("/etc/OpenCL/vendors/pocl.icd").ok(),
            Self::Oclgrind => {
                Self::Library("/usr/lib/oclgrind/liboclgrind-rt-icd.so".into()).read_icd()
            }
            // The dynamic linker looks for a bare file name.
            Self::Library(path) => {
                (path.is_relative() || path.exists()).then(|| path.display().to_string())
            }
        }
    }
}
