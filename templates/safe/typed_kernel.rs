//! Kernels whose signature is a Rust type.

use std::marker::PhantomData;

use crate::runtime::{ArgType, Completion};
use crate::{Event, Kernel, KernelArg, KernelParam, NdRange, Program, Queue, Result};

/// A tuple of up to 16 [`KernelParam`] types.
///
/// # Safety
///
/// `set_args` must set every argument of `kernel` to a value of the corresponding type in `TYPES`.
pub unsafe trait KernelSignature {
    /// The tuple that a launch passes.
    type Args<'a>
    where
        Self: 'a;

    #[doc(hidden)]
    const TYPES: &'static [&'static ArgType];

    /// # Safety
    ///
    /// `arguments` must have the types of the parameters of `kernel`.
    #[doc(hidden)]
    unsafe fn set_args(kernel: &mut Kernel, arguments: &Self::Args<'_>) -> Result<()>;
}

/// Returns whether the argument was set, and otherwise stores the error in `result`. A chain of
/// these calls compiles faster than one of `?`.
///
/// # Safety
///
/// `argument` must have the type of parameter `index` of `kernel`.
#[inline(always)]
unsafe fn set_arg(
    kernel: &mut Kernel,
    index: u32,
    argument: &impl KernelArg,
    result: &mut Result<()>,
) -> bool {
    // SAFETY: the requirements are the same.
    let Err(error) = (unsafe { argument.set_on(kernel, index) }) else { return true };
    *result = Err(kernel.explain_arg_error(error, index, argument.get_arg_type()));
    false
}

macro_rules! implement_signatures {
    ([$($param:ident $index:tt)*] $($next_param:ident $next_index:tt $($rest:tt)*)?) => {
        // SAFETY: `set_args` sets each element of the tuple, in the order of `TYPES`.
        unsafe impl<$($param: KernelParam),*> KernelSignature for ($($param,)*) {
            type Args<'a> = ($($param::Arg<'a>,)*) where Self: 'a;

            const TYPES: &'static [&'static ArgType] = &[$($param::TYPE),*];

            #[inline(always)]
            unsafe fn set_args(_kernel: &mut Kernel, _arguments: &Self::Args<'_>) -> Result<()> {
                let mut _result = Ok(());
                // SAFETY: the requirements are the same.
                #[allow(unused_unsafe, reason = "a tuple may be empty")]
                let _ = unsafe { $(set_arg(_kernel, $index, &_arguments.$index, &mut _result) &&)* true };
                _result
            }
        }
        implement_signatures!(@next [$($param $index)*] $($next_param $next_index $($rest)*)?);
    };
    (@next [$($done:tt)*]) => {};
    (@next [$($done:tt)*] $param:ident $index:tt $($rest:tt)*) => {
        implement_signatures!([$($done)* $param $index] $($rest)*);
    };
}
implement_signatures!([] A 0 B 1 C 2 D 3 E 4 F 5 G 6 H 7 I 8 J 9 K 10 L 11 M 12 N 13 O 14 P 15);

/// A kernel whose parameters were checked against the tuple `S` when it was created. The types of
/// the literals in a launch are inferred from `S`.
///
/// ```no_run
/// # use @@crate@@::*;
/// # let device = default_device()?;
/// # let context = Context::new(&[&device])?;
/// # let queue = context.create_queue(&device, QueueFlags::empty())?;
/// let source = "kernel void scale(global float* data, float factor, ulong len) {
///     if (get_global_id(0) < len) data[get_global_id(0)] *= factor;
/// }";
/// let program = context.build_program(source, "")?;
/// let mut kernel = program.create_typed_kernel::<(Buffer<f32>, f32, u64)>("scale")?;
/// let data = context.create_buffer(MemUsage::READ_WRITE, &[1.0, 2.0, 3.0, 4.0])?;
/// // SAFETY: each work-item accesses its own element, and only the first four do.
/// unsafe { kernel.launch(&queue, (&data, 2.0, 4), 1024, &[]) }?;
/// assert_eq!(queue.read_to_vec(&data, &[])?, [2.0, 4.0, 6.0, 8.0]);
/// # Ok::<(), Error>(())
/// ```
pub struct TypedKernel<S> {
    kernel: Kernel,
    signature: PhantomData<fn(S)>,
}

impl Program {
    /// Creates the kernel `kernel_name`, and checks its parameters against the tuple `S`.
    ///
    /// # Errors
    ///
    /// If the parameters differ from `S` in their number, or in a way that [`Kernel::set_arg`] rejects.
    #[inline]
    pub fn create_typed_kernel<S: KernelSignature>(
        &self,
        kernel_name: &str,
    ) -> Result<TypedKernel<S>> {
        let kernel = self.create_kernel(kernel_name)?;
        kernel.check_arg_count(S::TYPES.len())?;
        // That check also passes if the number of parameters is 0 or unknown.
        #[cfg(has = "clGetKernelInfo CL_KERNEL_NUM_ARGS")]
        if !S::TYPES.is_empty() && matches!(kernel.num_args(), Ok(0)) {
            return Err(kernel.make_count_error(0, S::TYPES.len()));
        }
        for (index, argument_type) in (0..).zip(S::TYPES) {
            kernel.check_arg_type(index, argument_type)?;
        }
        Ok(TypedKernel { kernel, signature: PhantomData })
    }
}

impl<S: KernelSignature> TypedKernel<S> {
    /// Sets all arguments and enqueues the kernel on `queue`.
    ///
    /// # Safety
    ///
    /// `arguments` and `range` must meet the requirements of [`Queue::launch`].
    #[inline(always)]
    pub unsafe fn launch<E: Completion, const N: usize>(
        &mut self,
        queue: &Queue<E>,
        arguments: S::Args<'_>,
        range: impl Into<NdRange<N>>,
        wait_list: &[&Event],
    ) -> Result<E> {
        // SAFETY: the requirements are the same, and the arguments are borrowed.
        unsafe {
            S::set_args(&mut self.kernel, &arguments)?;
            queue.enqueue_range(&self.kernel, range.into(), wait_list)
        }
    }
}

impl<S> std::ops::Deref for TypedKernel<S> {
    type Target = Kernel;

    #[inline]
    fn deref(&self) -> &Kernel {
        &self.kernel
    }
}

impl<S> std::fmt::Debug for TypedKernel<S> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.kernel.fmt(f)
    }
}
