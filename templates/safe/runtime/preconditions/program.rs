//! Preconditions on programs. The wrappers check them while they hold the programs' locks.

use std::ffi::CStr;

use crate::runtime::arguments::INTERIOR_NUL;
use crate::runtime::constants::*;
use crate::runtime::{Call, Object, ProgramSource};
use crate::{Device, Error, ErrorKind, Program, Result, Version};

/// The state of a program on one device.
#[derive(Clone, Copy, PartialEq)]
enum BuildState {
    Unbuilt,
    /// A compiled object or a library.
    Linkable,
    Executable,
    /// It is built, and the driver does not report into what.
    Built,
}

#[inline]
fn get_build_state(program: &Program, device: &Device) -> Result<BuildState> {
    // SAFETY: each query only writes a number.
    let (status, binary_type): (i32, u32) = unsafe {
        let has_type = program.dispatch().version() >= Version::new(1, 2, 0);
        let get_type = || program.build_info(device, CL_PROGRAM_BINARY_TYPE)?.value();
        let status = program.build_info(device, CL_PROGRAM_BUILD_STATUS)?.value()?;
        (status, if has_type { get_type().unwrap_or(0) } else { CL_PROGRAM_BINARY_TYPE_NONE })
    };
    // The type is not reliable after a failure, or before the first build of source.
    let is_precompiled =
        !matches!(program.0.state.get_source(), ProgramSource::Source | ProgramSource::Il);
    Ok(match binary_type {
        _ if status == CL_BUILD_ERROR || status != CL_BUILD_SUCCESS && !is_precompiled => {
            BuildState::Unbuilt
        }
        CL_PROGRAM_BINARY_TYPE_NONE => BuildState::Built,
        CL_PROGRAM_BINARY_TYPE_EXECUTABLE => BuildState::Executable,
        _ => BuildState::Linkable,
    })
}

impl Call {
    /// Checks that there is a source string, and that none has a NUL, at which drivers stop reading.
    #[inline]
    pub fn check_sources(self, strings: &[&str]) -> Result<()> {
        if strings.is_empty() {
            return self.reject(CL_INVALID_VALUE, format_args!("the list of strings is empty"));
        }
        self.ensure(strings.iter().all(|string| !string.contains('\0')), INTERIOR_NUL)
    }

    /// Checks that each of `kernel_names` is a built-in kernel of one of `devices`.
    #[inline]
    pub fn check_built_in_kernels(self, devices: &[&Device], kernel_names: &str) -> Result<()> {
        let mut available = String::new();
        for device in devices {
            // SAFETY: the query only writes a string.
            available += &unsafe { device.info(CL_DEVICE_BUILT_IN_KERNELS) }?.string()?;
            available.push(';');
        }
        // The list may end with its separator.
        for name in kernel_names.strip_suffix(';').unwrap_or(kernel_names).split(';') {
            if name.is_empty() || !available.split(';').any(|other| other.trim() == name) {
                let detail = format_args!("the devices have no built-in kernel {name:?}");
                return self.reject(CL_INVALID_VALUE, detail);
            }
        }
        Ok(())
    }

    /// Checks that `program` can be built or compiled: it has code to build, and no kernel.
    #[inline]
    pub fn check_buildable(self, program: &Program) -> Result<()> {
        let reason = match program.0.state.get_source() {
            ProgramSource::Link => "the program is the result of a link",
            ProgramSource::BuiltInKernels if self.command() != "clBuildProgram" => {
                "the program has only built-in kernels"
            }
            _ if program.0.state.count_kernels() > 0 => "a kernel of the program is alive",
            _ => return Ok(()),
        };
        self.reject(CL_INVALID_OPERATION, format_args!("{reason}"))
    }

    /// Checks that each header was created from source, and has a valid name.
    #[cfg(has = "clCompileProgram")]
    #[inline]
    pub fn check_headers(self, headers: &[&Program], names: &[&str]) -> Result<()> {
        for (header, name) in headers.iter().zip(names) {
            self.check_header_name(name)?;
            let has_source = match header.0.state.get_source() {
                ProgramSource::Unknown => !header.source()?.is_empty(),
                source => source == ProgramSource::Source,
            };
            if !has_source {
                let detail = format_args!("header {name:?} was not created from source");
                return self.reject(CL_INVALID_PROGRAM, detail);
            }
        }
        Ok(())
    }

    /// Checks that `inputs` are distinct, and that on each device all or none of them are compiled.
    #[inline]
    pub fn check_link_inputs(self, devices: &[&Device], inputs: &[&Program]) -> Result<()> {
        let Some(first) = inputs.first() else {
            return self.reject(CL_INVALID_VALUE, format_args!("the list of inputs is empty"));
        };
        self.collect_handles(inputs)?;
        if let Some(index) =
            (1..inputs.len()).find(|&index| inputs[..index].contains(&inputs[index]))
        {
            return self.reject(
                CL_INVALID_PROGRAM,
                format_args!("input {index} repeats an earlier input"),
            );
        }
        let all_devices = if devices.is_empty() { first.devices()? } else { Vec::new() };
        let (mut is_linkable, mut uncompiled) = (false, 0);
        for device in devices.iter().copied().chain(&all_devices) {
            let mut compiled_count = 0;
            for (index, input) in inputs.iter().enumerate() {
                match get_build_state(input, device)? {
                    BuildState::Linkable | BuildState::Built => compiled_count += 1,
                    BuildState::Unbuilt | BuildState::Executable => uncompiled = index,
                }
            }
            if compiled_count != 0 {
                is_linkable = compiled_count == inputs.len();
                if !is_linkable {
                    break;
                }
            }
        }
        if is_linkable {
            return Ok(());
        }
        let detail = format_args!("input {uncompiled} is not a compiled object or a library");
        self.reject(CL_INVALID_OPERATION, detail)
    }

    /// Checks that `program` is an executable on some device.
    #[inline]
    pub fn check_executable(self, program: &Program) -> Result<()> {
        for device in &program.devices()? {
            if matches!(
                get_build_state(program, device)?,
                BuildState::Executable | BuildState::Built
            ) {
                return Ok(());
            }
        }
        let detail = format_args!("the program has not been built into an executable");
        self.reject(CL_INVALID_PROGRAM_EXECUTABLE, detail)
    }

    /// Adds the names of the kernels of `program` to an error about `kernel_name`.
    #[cold]
    #[inline]
    pub fn explain_kernel_name(self, error: Error, program: &Program, kernel_name: &CStr) -> Error {
        // SAFETY: the query only writes a string.
        let names =
            unsafe { program.info(CL_PROGRAM_KERNEL_NAMES) }.and_then(|query| query.string());
        let (Some(status @ CL_INVALID_KERNEL_NAME), Ok(names)) = (error.code(), names) else {
            return error;
        };
        let name = kernel_name.to_string_lossy();
        if names.split_terminator(';').any(|other| other == name) {
            let detail = format_args!(
                "the driver cannot load kernel `{name}`; it may call an undefined function"
            );
            return Error::with_detail(self.command(), ErrorKind::Status(status), detail);
        }
        let names = names.replace(';', ", ");
        let names = if names.is_empty() { "none" } else { &names };
        let detail = format_args!("no kernel `{name}`; the program has: {names}");
        Error::with_detail(self.command(), ErrorKind::Status(status), detail)
    }

    /// Checks that `program` is an executable, if `param_name` is a query about its kernels.
    #[inline]
    pub fn check_program_query(self, program: &Program, param_name: u32) -> Result<()> {
        match param_name {
            CL_PROGRAM_NUM_KERNELS | CL_PROGRAM_KERNEL_NAMES => self.check_executable(program),
            _ => Ok(()),
        }
    }

    /// Checks that each kernel of `program` has a name that fits in a file name with a suffix.
    #[inline]
    pub fn check_kernel_names(self, program: &Program) -> Result<()> {
        const MAX_NAME_LEN: usize = 250;
        // SAFETY: the query only writes a string.
        let names =
            unsafe { program.info(CL_PROGRAM_KERNEL_NAMES).and_then(|query| query.string()) };
        match names.unwrap_or_default().split(';').find(|name| name.len() > MAX_NAME_LEN) {
            Some(name) => self.reject(
                CL_OUT_OF_RESOURCES,
                format_args!("the name of kernel `{name}` exceeds this driver's limit of {MAX_NAME_LEN} bytes"),
            ),
            None => Ok(()),
        }
    }

    /// Calls [`Self::check_kernel_names`] if the query `param_name` compiles the kernels to files.
    #[inline]
    pub fn check_binary_query(self, program: &Program, param_name: u32) -> Result<()> {
        if param_name == CL_PROGRAM_BINARY_SIZES {
            self.check_kernel_names(program)
        } else {
            Ok(())
        }
    }

    /// Checks that `program` was created from an intermediate language.
    #[inline]
    pub fn check_il_program(self, program: &Program) -> Result<()> {
        match program.0.state.get_source() {
            ProgramSource::Il | ProgramSource::Unknown => Ok(()),
            _ => {
                self.reject(CL_INVALID_PROGRAM, format_args!("the program was not created from IL"))
            }
        }
    }
}
