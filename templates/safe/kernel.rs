#![cfg(has = "clCreateKernel clSetKernelArg clEnqueueNDRangeKernel")]
//! Setting the arguments of kernels, and launching them.

use std::ptr::from_ref;

use crate::runtime::constants::CL_INVALID_WORK_GROUP_SIZE;
use crate::runtime::{ArgType, Completion, Object, Quirks};
use crate::{Error, Event, Kernel, KernelArg, Queue, Result};

impl Kernel {
    /// Sets one argument, after checking it against the parameter's type.
    ///
    /// # Errors
    ///
    /// If the kernel has no such parameter. With argument metadata, which
    /// [`Context::build_program`](crate::Context::build_program) requests, also if the address
    /// space, the size or the scalar type differs. The check accepts either signedness, bytes for
    /// any type, scalars or arrays for vectors, and any value for a struct or a typedef.
    ///
    /// # Safety
    ///
    /// `argument` must have the type of parameter `index`, wherever the check cannot verify it: a
    /// driver
    /// reads a number as a handle if it expects one. The kernel does not retain `argument`, so it
    /// must outlive every use of the kernel with it. [`BoundKernel`](crate::BoundKernel) retains it.
    #[doc(alias = "clSetKernelArg")]
    #[inline(always)]
    pub unsafe fn set_arg(
        &mut self,
        index: u32,
        argument: &(impl KernelArg + ?Sized),
    ) -> Result<()> {
        let argument_type = argument.get_arg_type();
        // SAFETY: the requirements are the same. A type is recorded only if `is_set_directly`, which
        // is constant for a kernel.
        unsafe {
            match self.0.state.parameters.get(index as usize) {
                Some(parameter) if parameter.accepted_type == from_ref(argument_type).addr() => {
                    std::hint::assert_unchecked(self.is_set_directly());
                    argument.set_on(self, index)
                }
                _ => self.check_and_set_arg(index, argument, argument_type),
            }
        }
    }

    /// Whether the platform has `clSetKernelArg`, and calling it needs no lock.
    #[inline(always)]
    fn is_set_directly(&self) -> bool {
        let dispatch = self.dispatch();
        dispatch.core().clSetKernelArg.is_some() & !dispatch.has_quirk(Quirks::NOT_THREAD_SAFE)
    }

    /// Takes the caller's `argument_type`, because each use of a constant may have its own address.
    ///
    /// # Safety
    ///
    /// The arguments must meet the requirements of [`Self::set_arg`].
    #[cold]
    #[inline(never)]
    unsafe fn check_and_set_arg(
        &mut self,
        index: u32,
        argument: &(impl KernelArg + ?Sized),
        argument_type: &'static ArgType,
    ) -> Result<()> {
        self.check_arg_type(index, argument_type)?;
        // SAFETY: the requirements are the same.
        if let Err(error) = unsafe { argument.set_on(self, index) } {
            return Err(self.explain_arg_error(error, index, argument_type));
        }
        if self.is_set_directly()
            && let Some(parameter) = self.0.state.parameters.get_mut(index as usize)
        {
            parameter.accepted_type = from_ref(argument_type).addr();
        }
        Ok(())
    }

    /// Sets the first `arguments.len()` arguments.
    ///
    /// # Safety
    ///
    /// Each of `arguments` must meet the requirements of [`Self::set_arg`].
    #[doc(alias = "clSetKernelArg")]
    #[inline(always)]
    pub unsafe fn set_args(&mut self, arguments: &[&dyn KernelArg]) -> Result<()> {
        for (index, argument) in (0..=u32::MAX).zip(arguments) {
            // SAFETY: the requirements are the same.
            unsafe { self.set_arg(index, *argument) }?;
        }
        Ok(())
    }

    /// Adds the sizes to the driver's error about a work-group size.
    #[cold]
    #[inline]
    pub(crate) fn explain_range_error(
        &self,
        error: Error,
        global: &[usize],
        local: &[usize],
    ) -> Error {
        let (command, status) = (error.command(), CL_INVALID_WORK_GROUP_SIZE);
        if error.code() != Some(status) || local.is_empty() {
            return error;
        }
        let divides = global.iter().zip(local).all(|(global, local)| global.is_multiple_of(*local));
        let reason = if divides {
            "is not valid for the kernel on this device, with"
        } else {
            "does not divide"
        };
        self.make_error(
            command,
            status,
            format_args!(": local size {local:?} {reason} global size {global:?}"),
        )
    }
}

/// The work-items of a launch, in `N` dimensions. A number or an array of sizes converts into one.
///
/// ```
/// # use @@crate@@::NdRange;
/// let tiles = NdRange::new([1920, 1080]).local([16, 8]);
/// assert_eq!(NdRange::from(1024), NdRange::new([1024]));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[must_use]
pub struct NdRange<const N: usize> {
    pub(crate) global: [usize; N],
    pub(crate) local: Option<[usize; N]>,
    pub(crate) offset: Option<[usize; N]>,
}

impl<const N: usize> NdRange<N> {
    /// `global` work-items, in groups that the driver chooses.
    #[inline]
    pub const fn new(global: [usize; N]) -> Self {
        Self { global, local: None, offset: None }
    }

    /// Sets the size of a work-group.
    #[inline]
    pub const fn local(self, local: [usize; N]) -> Self {
        Self { local: Some(local), ..self }
    }

    /// Sets the first global ID.
    #[inline]
    pub const fn offset(self, offset: [usize; N]) -> Self {
        Self { offset: Some(offset), ..self }
    }

    #[inline(always)]
    pub(crate) fn explain_error(self, kernel: &Kernel, error: Error) -> Error {
        let Self { global, local, .. } = self;
        kernel.explain_range_error(error, &global, local.as_ref().map_or(&[], |local| local))
    }
}

impl<const N: usize> From<[usize; N]> for NdRange<N> {
    #[inline]
    fn from(global: [usize; N]) -> Self {
        Self::new(global)
    }
}

impl From<usize> for NdRange<1> {
    #[inline]
    fn from(global: usize) -> Self {
        Self::new([global])
    }
}

impl<E: Completion> Queue<E> {
    /// Checks and sets all arguments of `kernel`, and enqueues it. The driver keeps buffers, images
    /// and samplers alive until the kernel has run.
    ///
    /// # Errors
    ///
    /// If the number of `arguments` is not that of the parameters, and those of [`Kernel::set_arg`].
    ///
    /// # Safety
    ///
    /// Device code runs unchecked. Each of `arguments` must have its parameter's type, wherever
    /// [`Kernel::set_arg`] cannot check it. For `range`, the kernel must access only the memory of
    /// its arguments, as their flags allow, and be free of data races with itself and with other
    /// commands. A shared allocation that it uses must stay alive and unmapped until it has ended,
    /// and a device queue that it enqueues on, the default one included, must stay alive.
    #[doc(alias = "clEnqueueNDRangeKernel")]
    #[inline(always)]
    pub unsafe fn launch<const N: usize>(
        &self,
        kernel: &mut Kernel,
        arguments: &[&dyn KernelArg],
        range: impl Into<NdRange<N>>,
        wait_list: &[&Event],
    ) -> Result<E> {
        kernel.check_arg_count(arguments.len())?;
        // SAFETY: the caller guarantees the arguments and the kernel, and the arguments are borrowed.
        unsafe {
            kernel.set_args(arguments)?;
            self.enqueue_range(kernel, range.into(), wait_list)
        }
    }

    /// # Safety
    ///
    /// The arguments must meet the requirements of [`Self::enqueue_kernel`].
    #[inline(always)]
    pub(crate) unsafe fn enqueue_range<const N: usize>(
        &self,
        kernel: &Kernel,
        range: NdRange<N>,
        wait_list: &[&Event],
    ) -> Result<E> {
        // SAFETY: the requirements are the same.
        match unsafe {
            self.enqueue_kernel(kernel, range.offset, range.global, range.local, wait_list)
        } {
            Ok(event) => Ok(event),
            Err(error) => Err(range.explain_error(kernel, error)),
        }
    }

    /// Launches a single work-item, with the command that the platform supports.
    ///
    /// # Safety
    ///
    /// `kernel` and `arguments` must meet the requirements of [`Self::launch`].
    #[doc(alias = "clEnqueueTask")]
    #[inline]
    pub unsafe fn launch_task(
        &self,
        kernel: &mut Kernel,
        arguments: &[&dyn KernelArg],
        wait_list: &[&Event],
    ) -> Result<E> {
        #[cfg(has = "clEnqueueTask")]
        if self.dispatch().version() < crate::Version::new(2, 0, 0) {
            kernel.check_arg_count(arguments.len())?;
            // SAFETY: the requirements are the same.
            return unsafe {
                kernel.set_args(arguments).and_then(|()| self.enqueue_task(kernel, wait_list))
            };
        }
        // SAFETY: the requirements are the same.
        unsafe { self.launch(kernel, arguments, NdRange::new([1]).local([1]), wait_list) }
    }
}
