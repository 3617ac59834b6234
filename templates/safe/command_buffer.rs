#![cfg(has = "clCommandNDRangeKernelKHR cl_command_buffer_khr cl_sync_point_khr")]
//! Recording kernels in command buffers.

use crate::ext::CommandBufferKhr;
use crate::{BoundKernel, Kernel, KernelArg, NdRange, Result, SyncPointKhr};

impl CommandBufferKhr {
    /// Checks and sets all arguments of `kernel`, and records it. The command buffer retains them.
    ///
    /// # Errors
    ///
    /// Those of [`Queue::launch`](crate::Queue::launch).
    ///
    /// # Safety
    ///
    /// Whenever the command buffer runs, `kernel`, `arguments` and `range` must meet the
    /// requirements of [`Queue::launch`](crate::Queue::launch).
    #[doc(alias = "clCommandNDRangeKernelKHR")]
    #[inline]
    pub unsafe fn record_launch<const N: usize>(
        &mut self,
        kernel: &mut Kernel,
        arguments: &[&dyn KernelArg],
        range: impl Into<NdRange<N>>,
        wait_list: &[SyncPointKhr],
    ) -> Result<SyncPointKhr> {
        kernel.check_arg_count(arguments.len())?;
        // SAFETY: the caller guarantees the kernel and the types, and the arguments are retained below.
        let sync_point = unsafe {
            kernel.set_args(arguments)?;
            self.record_range(kernel, range.into(), wait_list)?
        };
        self.0.state.0.extend(arguments.iter().filter_map(|argument| argument.retain_arg()));
        Ok(sync_point)
    }

    /// Records `kernel` with the arguments that are bound now. The command buffer retains them.
    ///
    /// # Safety
    ///
    /// Whenever the command buffer runs, the bound arguments and `range` must meet the
    /// requirements of [`Queue::launch`](crate::Queue::launch).
    #[doc(alias = "clCommandNDRangeKernelKHR")]
    #[inline]
    pub unsafe fn record_bound_launch<const N: usize>(
        &mut self,
        kernel: &BoundKernel,
        range: impl Into<NdRange<N>>,
        wait_list: &[SyncPointKhr],
    ) -> Result<SyncPointKhr> {
        kernel.check_all_bound("clCommandNDRangeKernelKHR")?;
        // SAFETY: the caller guarantees the kernel, and the arguments are retained below.
        let sync_point = unsafe { self.record_range(kernel, range.into(), wait_list) }?;
        self.0
            .state
            .0
            .extend(kernel.bindings.iter().filter_map(|binding| binding.retained.clone()));
        Ok(sync_point)
    }

    /// # Safety
    ///
    /// The arguments must meet the requirements of [`Self::record_kernel`].
    #[inline]
    unsafe fn record_range<const N: usize>(
        &self,
        kernel: &Kernel,
        range: NdRange<N>,
        wait_list: &[SyncPointKhr],
    ) -> Result<SyncPointKhr> {
        let (NdRange { global, local, offset }, no_handle) = (range, std::ptr::null_mut());
        // SAFETY: the requirements are the same, and a null handle is valid.
        unsafe {
            self.record_kernel(
                None,
                &Default::default(),
                kernel,
                offset,
                global,
                local,
                wait_list,
                no_handle,
            )
        }
        .map_err(|error| range.explain_error(kernel, error))
    }
}
