#![cfg(
    has = "clCreateProgramWithSource clBuildProgram clGetProgramBuildInfo CL_PROGRAM_DEVICES CL_PROGRAM_BUILD_LOG"
)]
//! Building programs, with their logs in the errors.

use std::ptr::null_mut;

use crate::runtime::constants::*;
use crate::runtime::{Call, Lock, Object};
use crate::{BuildLog, Context, Device, Error, Program, Result};

impl Context {
    /// Creates a program from `source`, and builds it for every device of the context.
    /// From OpenCL 1.2 on it adds `-cl-kernel-arg-info` to `options`, so that kernels can check
    /// their arguments.
    ///
    /// # Errors
    ///
    /// If the build fails, the error holds each device's log.
    ///
    /// # Examples
    ///
    /// ```no_run
    /// # use @@crate@@::*;
    /// # let device = default_device()?;
    /// # let context = Context::new(&[&device])?;
    /// # let queue = context.create_queue(&device, QueueFlags::empty())?;
    /// let source = "kernel void set(global int* x) { x[get_global_id(0)] = VALUE; }";
    /// let program: Program = context.build_program(source, "-D VALUE=7")?;
    /// let mut kernel: Kernel = program.create_kernel("set")?;
    /// let buffer = context.create_buffer_zeroed::<i32>(MemUsage::READ_WRITE, 2)?;
    /// // SAFETY: each work-item writes its own element.
    /// unsafe { queue.launch(&mut kernel, &[&buffer], buffer.len(), &[]) }?;
    /// assert_eq!(queue.read_to_vec(&buffer, &[])?, [7, 7]);
    /// # Ok::<(), Error>(())
    /// ```
    #[inline]
    pub fn build_program(&self, source: &str, options: &str) -> Result<Program> {
        let program = self.create_program_with_source(&[source])?;
        // Kernels check their arguments against this metadata.
        let has_metadata = self.dispatch().version() >= crate::Version::new(1, 2, 0);
        program.build(
            &[],
            &format!("{}{options}", if has_metadata { "-cl-kernel-arg-info " } else { "" }),
        )?;
        Ok(program)
    }

    /// Links compiled programs and libraries for `devices`, or for all devices if it is empty.
    ///
    /// # Errors
    ///
    /// If the link fails, the error holds the logs that the driver reports.
    #[cfg(has = "clLinkProgram")]
    #[doc(alias = "clLinkProgram")]
    #[inline]
    pub fn link_program(
        &self,
        devices: &[&Device],
        options: &str,
        inputs: &[&Program],
    ) -> Result<Program> {
        let call = Call::new("clLinkProgram", self.owner());
        let options = call.normalize_options(options, CL_INVALID_LINKER_OPTIONS)?;
        let _lock = Lock::acquire_objects(&[inputs]);
        let required_devices = call.get_link_devices(devices, inputs)?;
        let required_devices = Vec::from_iter(&required_devices);
        let devices = if required_devices.is_empty() { devices } else { &required_devices };
        // SAFETY: there is no callback, so the call is synchronous, and the options are valid.
        let program =
            unsafe { self.link_program_unchecked(devices, &options, inputs, None, null_mut()) }?;
        program.record_build_devices(devices);
        Ok(program)
    }

    /// [`Self::link_program`] with a callback, which allows the link to be asynchronous.
    ///
    /// # Safety
    ///
    /// If `pfn_notify` is not `None`, it must be safe to call with `user_data` from any thread, and
    /// the link may continue after this call returns. Nothing else may then use the new program, or
    /// build or compile any of `inputs`, until the driver calls `pfn_notify`. In all cases, no
    /// thread may query the binaries of the new program while the link is in progress.
    #[cfg(has = "clLinkProgram")]
    #[doc(alias = "clLinkProgram")]
    #[inline]
    pub unsafe fn link_program_unchecked(
        &self,
        devices: &[&Device],
        options: &str,
        inputs: &[&Program],
        pfn_notify: crate::sys::cl_program_callback,
        user_data: *mut std::ffi::c_void,
    ) -> Result<Program> {
        let call = Call::new("clLinkProgram", self.owner());
        let link = call.require_function(self.dispatch().core().clLinkProgram)?;
        let (mut device_list, mut input_list) =
            (crate::runtime::HandleList::default(), crate::runtime::HandleList::default());
        let (num_devices, raw_devices) =
            (call.convert_count(devices.len())?, device_list.fill(call, devices)?);
        let (num_inputs, raw_inputs) =
            (call.convert_count(inputs.len())?, input_list.fill(call, inputs)?);
        let _inputs = Lock::acquire_objects(&[inputs]);
        call.check_link_inputs(devices, inputs)?;
        call.check_symbols(inputs)?;
        let lock = call.serialize();
        let (context, options, mut status) = (self.as_raw(), call.to_c_string(options)?, 0);
        // SAFETY: each list has its count, and the caller guarantees the callback. The caller
        // owns a returned program even if the link failed, because it then holds the logs.
        let program: Result<Program> = unsafe {
            let options = options.as_ptr();
            call.adopt(link(
                context,
                num_devices,
                raw_devices.as_ptr(),
                options,
                num_inputs,
                raw_inputs.as_ptr(),
                pfn_notify,
                user_data,
                &mut status,
            ))
        };
        drop(lock);
        match (call.check_status(status), program) {
            (Err(error), Ok(program)) => Err(program.add_logs(devices, error)),
            (status, program) => status.and(program),
        }
    }
}

impl Program {
    /// Compiles and links the program for `devices`, or for all devices if it is empty.
    ///
    /// # Errors
    ///
    /// If the build fails, the error holds each device's log.
    #[doc(alias = "clBuildProgram")]
    #[inline]
    pub fn build(&self, devices: &[&Device], options: &str) -> Result<()> {
        let call = Call::new("clBuildProgram", self.owner());
        let options = call.normalize_options(options, CL_INVALID_BUILD_OPTIONS)?;
        // The lock also prevents another build from replacing the logs.
        let _lock = Lock::acquire_objects(&[&[self]]);
        // SAFETY: there is no callback, so the call is synchronous, and the options are valid.
        unsafe { self.build_unchecked(devices, &options, None, null_mut()) }
            .map_err(|error| self.add_logs(devices, error))?;
        self.record_build_devices(devices);
        Ok(())
    }

    /// Compiles the program for `devices`, or for all devices if it is empty.
    /// Each element of `headers` is the name in an `#include` directive, and the header's program.
    ///
    /// # Errors
    ///
    /// If the compiler fails, the error holds each device's log.
    #[cfg(has = "clCompileProgram")]
    #[doc(alias = "clCompileProgram")]
    #[inline]
    pub fn compile(
        &self,
        devices: &[&Device],
        options: &str,
        headers: &[(&str, &Program)],
    ) -> Result<()> {
        let call = Call::new("clCompileProgram", self.owner());
        let options = call.normalize_options(options, CL_INVALID_COMPILER_OPTIONS)?;
        let (mut names, mut programs) = (Vec::new(), Vec::new());
        for (name, _) in headers {
            // The first header of a name takes precedence, but some drivers use the last.
            // A driver that writes the headers to files treats `./a.h` as `a.h`.
            let to_path = |name| std::path::Path::new(".").join(name);
            if !names.contains(name) {
                names.push(*name);
                programs.extend(
                    headers
                        .iter()
                        .find(|(other, _)| to_path(other) == to_path(name))
                        .map(|first| first.1),
                );
            }
        }
        let _lock = Lock::acquire_objects(&[&[self], &programs]);
        // SAFETY: there is no callback, so the call is synchronous, and the options are valid.
        let compiled = unsafe {
            self.compile_unchecked(devices, &options, &programs, &names, None, null_mut())
        };
        compiled.map_err(|error| self.add_logs(devices, error))?;
        self.record_build_devices(devices);
        Ok(())
    }

    /// The state of the program's latest build, compilation or link for `device`.
    ///
    /// Queries `CL_PROGRAM_BUILD_STATUS` with `clGetProgramBuildInfo`. From OpenCL 1.0.
    #[cfg(has = "CL_PROGRAM_BUILD_STATUS cl_build_status")]
    #[doc(alias = "CL_PROGRAM_BUILD_STATUS")]
    #[inline]
    pub fn build_status(&self, device: &Device) -> Result<crate::BuildStatus> {
        let _lock = Lock::acquire_objects(&[&[self]]);
        // SAFETY: the query only writes a number.
        let status = unsafe { self.build_info(device, CL_PROGRAM_BUILD_STATUS)?.value() }?;
        let is_omitted = status == CL_BUILD_SUCCESS && self.is_omitted_from_build(device)?;
        Ok(crate::BuildStatus::from_raw(if is_omitted { CL_BUILD_NONE } else { status }))
    }

    /// Whether the binary for `device` is a compiled object, a library or an executable, or does not
    /// exist.
    ///
    /// Queries `CL_PROGRAM_BINARY_TYPE` with `clGetProgramBuildInfo`. From OpenCL 1.2.
    #[cfg(has = "CL_PROGRAM_BINARY_TYPE cl_program_binary_type CL_PROGRAM_BUILD_STATUS")]
    #[doc(alias = "CL_PROGRAM_BINARY_TYPE")]
    #[inline]
    pub fn binary_type(&self, device: &Device) -> Result<crate::ProgramBinaryType> {
        let _lock = Lock::acquire_objects(&[&[self]]);
        // SAFETY: the query only writes a number.
        let binary_type = unsafe { self.build_info(device, CL_PROGRAM_BINARY_TYPE)?.value() }?;
        let is_omitted = self.is_omitted_from_build(device)?;
        Ok(crate::ProgramBinaryType::from_raw(if is_omitted {
            CL_PROGRAM_BINARY_TYPE_NONE
        } else {
            binary_type
        }))
    }

    /// The size in bytes of the binary for each of the program's devices; 0 for one that has none.
    ///
    /// Queries `CL_PROGRAM_BINARY_SIZES` with `clGetProgramInfo`. From OpenCL 1.0.
    #[cfg(has = "clGetProgramInfo CL_PROGRAM_BINARY_SIZES")]
    #[doc(alias = "CL_PROGRAM_BINARY_SIZES")]
    #[inline]
    pub fn binary_sizes(&self) -> Result<Vec<usize>> {
        let _lock = Lock::acquire_objects(&[&[self]]);
        // SAFETY: the query only writes numbers.
        self.reorder_binaries(unsafe { self.info(CL_PROGRAM_BINARY_SIZES)?.array() }?)
    }

    /// The binary for each of the program's devices; empty for one that it is not built for.
    #[cfg(has = "clGetProgramInfo CL_PROGRAM_BINARIES CL_PROGRAM_BINARY_SIZES")]
    #[doc(alias = "CL_PROGRAM_BINARIES")]
    #[inline]
    pub fn binaries(&self) -> Result<Vec<Vec<u8>>> {
        let _lock = Lock::acquire_objects(&[&[self]]);
        let call = Call::new("clGetProgramInfo", self.owner());
        // SAFETY: the query only writes numbers.
        let sizes: Vec<usize> = unsafe { self.info(CL_PROGRAM_BINARY_SIZES)?.array() }?;
        // SAFETY: zero is a valid byte.
        let buffers = sizes.into_iter().map(|size| unsafe { call.allocate_zeroed::<u8>(size) });
        let mut binaries = buffers.collect::<Result<Vec<_>>>()?;
        let start =
            |binary: &mut Vec<u8>| if binary.is_empty() { null_mut() } else { binary.as_mut_ptr() };
        let mut starts: Vec<_> = binaries.iter_mut().map(start).collect();
        // SAFETY: this query reads `param_value` as pointers to write to. Each has the size that the
        // driver reported, which no build can change meanwhile, and the driver skips a null one.
        unsafe { self.info(crate::sys::CL_PROGRAM_BINARIES)?.exchange(&mut starts) }?;
        self.reorder_binaries(binaries)
    }

    /// Adds the logs of `devices`, or of all devices if it is empty, to a driver's `error`.
    #[inline]
    fn add_logs(&self, devices: &[&Device], error: Error) -> Error {
        // The logs of a program that was rejected are those of an earlier build.
        if error.code().is_none() || error.has_detail() {
            return error;
        }
        let all = if devices.is_empty() { self.devices().unwrap_or_default() } else { Vec::new() };
        let log = |device: &Device| {
            let log = self.build_log(device).ok().filter(|log| !log.trim().is_empty())?;
            Some(BuildLog { device: device.name().unwrap_or_default(), log })
        };
        error.with_logs(devices.iter().copied().chain(&all).filter_map(log).collect())
    }
}
