//! The configuration of a platform and its devices.

use crate::registry::{EXTENSIONS, VERSION};

/// The description of a platform. The default has one device and the whole selection.
#[derive(Clone, Debug)]
pub struct Platform {
    /// Its name.
    pub name: String,
    /// The version of OpenCL that it and its devices report.
    pub version: (u32, u32),
    /// The extensions that it and its devices report, with their revisions.
    pub extensions: Vec<(&'static str, [u32; 3])>,
    /// Its number of devices.
    pub devices: usize,
}

impl Default for Platform {
    fn default() -> Self {
        let mut extensions = EXTENSIONS.to_vec();
        // A loader requires this extension. Revision 2 has another dispatch mechanism.
        extensions.retain(|(name, _)| *name != "cl_khr_icd");
        extensions.insert(0, ("cl_khr_icd", [1, 0, 0]));
        Self { name: "Stub platform".to_owned(), version: VERSION, extensions, devices: 1 }
    }
}
