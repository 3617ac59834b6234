//! The workarounds for [`Quirks::PARTIAL_BUILD_MISINDEXED`].
//!
//! Such a driver indexes a program's binaries by the device list of its last build, and assumes
//! that this is the list of a link or of a query. The caller of each method holds the program's lock.

use super::constants::CL_INVALID_OPERATION;
use super::{Call, Object, Quirks, lock_mutex};
use crate::{Device, Program, Result};

impl Program {
    /// Records the device list of a successful build.
    #[inline]
    pub(crate) fn record_build_devices(&self, devices: &[&Device]) {
        if self.dispatch().has_quirk(Quirks::PARTIAL_BUILD_MISINDEXED)
            && let Some(state) = &self.0.state.0
        {
            let mut recorded = lock_mutex(&state.build_devices);
            recorded.clear();
            for &device in devices {
                if !recorded.contains(device) {
                    recorded.push(device.clone());
                }
            }
        }
    }

    /// The device list of the last build. It is empty if the driver cannot misindex the binaries.
    #[cfg(has = "CL_PROGRAM_CONTEXT")]
    #[inline]
    fn get_build_devices(&self) -> Result<Vec<Device>> {
        if !self.dispatch().has_quirk(Quirks::PARTIAL_BUILD_MISINDEXED)
            || self.context()?.devices()?.len() < 2
        {
            return Ok(Vec::new());
        }
        match self.0.state.0.as_ref().map(|state| lock_mutex(&state.build_devices).clone()) {
            Some(devices) if !devices.is_empty() => Ok(devices),
            _ => self.devices(),
        }
    }

    /// Whether the last build omitted `device`, although the driver reports its status for it.
    #[cfg(has = "CL_PROGRAM_BUILD_STATUS CL_PROGRAM_CONTEXT")]
    #[inline]
    pub(crate) fn is_omitted_from_build(&self, device: &Device) -> Result<bool> {
        let built = self.get_build_devices()?;
        if built.is_empty() || built.contains(device) {
            return Ok(false);
        }
        // The program's list has the root of each sub-device.
        let all = self.devices()?;
        Ok(all.contains(device) && built.iter().all(|device| all.contains(device)))
    }

    /// Returns `binaries`, or their sizes, in the order of [`Self::devices`], if the driver omitted
    /// unbuilt devices.
    #[cfg(has = "clGetProgramInfo CL_PROGRAM_BINARY_SIZES CL_PROGRAM_CONTEXT")]
    #[inline]
    pub(crate) fn reorder_binaries<T: Default>(&self, mut binaries: Vec<T>) -> Result<Vec<T>> {
        if !self.dispatch().has_quirk(Quirks::BINARIES_IN_BUILD_ORDER) {
            return Ok(binaries);
        }
        let (built, all) = (self.get_build_devices()?, self.devices()?);
        if built.len() != binaries.len() || !built.iter().all(|device| all.contains(device)) {
            return Ok(binaries);
        }
        let find = |device| built.iter().position(|other| other == device);
        Ok(all
            .iter()
            .map(|device| find(device).map_or_default(|index| std::mem::take(&mut binaries[index])))
            .collect())
    }
}

impl Call {
    /// Returns the device list that the driver needs for linking `inputs`; empty if any list works.
    #[cfg(has = "clLinkProgram")]
    #[inline]
    pub(crate) fn get_link_devices(
        self,
        devices: &[&Device],
        inputs: &[&Program],
    ) -> Result<Vec<Device>> {
        let Some((first, others)) = inputs.split_first() else { return Ok(Vec::new()) };
        let built = first.get_build_devices()?;
        if built.is_empty() {
            return Ok(built);
        }
        for (index, input) in others.iter().enumerate() {
            if input.get_build_devices()? != built {
                let detail = format_args!(
                    "this driver needs inputs 0 and {} to be compiled for the same list of devices",
                    index + 1
                );
                return self.reject(CL_INVALID_OPERATION, detail);
            }
        }
        // The program's list has the root of each sub-device.
        let all = first.devices()?;
        match devices.iter().position(|device| all.contains(device) && !built.contains(device)) {
            Some(index) => self.reject(
                CL_INVALID_OPERATION,
                format_args!("the inputs are not compiled for device {index}"),
            ),
            None => Ok(built),
        }
    }
}
