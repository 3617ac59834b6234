//! The values that can be arguments of kernels.

use std::sync::Arc;

use crate::runtime::{ArgKind, ArgType, Call, Object};
use crate::{Kernel, Mem, Pod, Queue, Result};

/// A handle that keeps an argument alive.
pub type RetainedArg = Arc<dyn Send + Sync>;

/// What can be the argument of a kernel: a number, vector, array or struct that is [`Pod`], a buffer,
/// an image, a pipe, a sampler, a device queue, [`Local`] memory, a shared allocation, or [`Null`].
///
/// To pass a struct, run `cargo add bytemuck --features derive` and derive `Pod`:
///
/// ```text
/// #[repr(C)] #[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
/// struct Particle { mass: f32, charge: i32 }
/// ```
///
/// # Safety
///
/// [`Self::set_on`] must set the argument to the value that `self` represents, or fail. If
/// [`Self::get_arg_type`] is overridden, it must return the type of that value. A handle that
/// [`Self::retain_arg`] returns must keep the value's object or allocation alive.
pub unsafe trait KernelArg {
    /// Makes `self` an argument of `kernel`, without checking its type.
    ///
    /// # Safety
    ///
    /// `self` must have the type of parameter `index` of `kernel`, and must meet the requirements
    /// of [`Kernel::set_arg`].
    unsafe fn set_on(&self, kernel: &mut Kernel, index: u32) -> Result<()>;

    /// The type that is checked against the kernel's parameter. The default matches any.
    #[inline(always)]
    fn get_arg_type(&self) -> &'static ArgType {
        const { &ArgType::new::<()>(ArgKind::Unchecked) }
    }

    /// A handle that keeps the object or allocation of the argument alive, if it has one.
    #[inline]
    fn retain_arg(&self) -> Option<RetainedArg> {
        None
    }
}

/// A type in the signature of a [`TypedKernel`](crate::TypedKernel).
///
/// # Safety
///
/// [`Self::TYPE`] must be the [`KernelArg::get_arg_type`] of every [`Self::Arg`], because a launch
/// does not check the arguments again.
pub unsafe trait KernelParam {
    /// What a launch passes: a plain value itself, and a reference to anything else.
    type Arg<'a>: KernelArg
    where
        Self: 'a;

    /// The type that is checked against the kernel's parameter.
    const TYPE: &'static ArgType;
}

// SAFETY: the value's bytes are passed.
unsafe impl<T: Pod> KernelArg for T {
    #[inline(always)]
    unsafe fn set_on(&self, kernel: &mut Kernel, index: u32) -> Result<()> {
        // SAFETY: the pointer is valid for that many bytes, and the caller guarantees the parameter.
        unsafe { kernel.set_arg_unchecked(index, size_of::<T>(), std::ptr::from_ref(self).cast()) }
    }

    #[inline(always)]
    fn get_arg_type(&self) -> &'static ArgType {
        T::TYPE
    }
}

// SAFETY: `get_arg_type` returns `TYPE`.
unsafe impl<T: Pod> KernelParam for T {
    type Arg<'a> = T;

    const TYPE: &'static ArgType = &ArgType::new::<T>(ArgKind::Value);
}

/// Makes an object or allocation, and a reference to it, an argument. It must have the methods
/// `set_as_arg` and `retain_as_arg`, or dereference to a type that has them.
macro_rules! implement_object_argument {
    ($kind:ident, $object:ty, $element:ty $(, $parameter:ident)?) => {
        // SAFETY: `get_arg_type` returns `TYPE`.
        unsafe impl$(<$parameter: crate::Pod>)? crate::KernelParam for $object {
            type Arg<'a> = &'a Self;

            const TYPE: &'static crate::runtime::ArgType =
                &crate::runtime::ArgType::new::<$element>(crate::runtime::ArgKind::$kind);
        }

        crate::argument::implement_object_argument!(@for $object, $object $(, $parameter)?);
        crate::argument::implement_object_argument!(@for &$object, $object $(, $parameter)?);
    };
    (@for $argument:ty, $object:ty $(, $parameter:ident)?) => {
        // SAFETY: `set_as_arg` passes the handle or the address.
        unsafe impl$(<$parameter: crate::Pod>)? crate::KernelArg for $argument {
            #[inline(always)]
            unsafe fn set_on(&self, kernel: &mut crate::Kernel, index: u32) -> crate::Result<()> {
                // SAFETY: the caller guarantees the parameter.
                unsafe { self.set_as_arg(kernel, index) }
            }

            #[inline(always)]
            fn get_arg_type(&self) -> &'static crate::runtime::ArgType {
                <$object as crate::KernelParam>::TYPE
            }

            #[inline]
            fn retain_arg(&self) -> Option<crate::RetainedArg> {
                Some(self.retain_as_arg())
            }
        }
    };
}
pub(crate) use implement_object_argument;

/// An object that a kernel takes by its handle.
pub(crate) trait HandleArg: Object + Clone + Send + Sync + 'static {
    /// # Safety
    ///
    /// Parameter `index` of `kernel` must take an object of this type.
    #[inline(always)]
    unsafe fn set_as_arg(&self, kernel: &mut Kernel, index: u32) -> Result<()> {
        let handle = Call::new("clSetKernelArg", kernel.owner()).get_handle(self)?;
        // SAFETY: the object is of the kernel's context, and the caller guarantees the parameter.
        unsafe { kernel.set_arg_unchecked(index, size_of_val(&handle), (&raw const handle).cast()) }
    }

    #[inline]
    fn retain_as_arg(&self) -> RetainedArg {
        Arc::new(self.clone())
    }
}

impl<O: Object + Clone + Send + Sync + 'static> HandleArg for O {}

implement_object_argument!(Memory, Mem, ());
implement_object_argument!(Queue, Queue, ());
#[cfg(has = "cl_sampler")]
implement_object_argument!(Sampler, crate::Sampler, ());

/// Local memory for each work-group, as the argument for a `local` pointer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Local {
    byte_count: usize,
}

impl Local {
    /// Local memory for `len` values of type `T`.
    #[inline]
    pub const fn new<T>(len: usize) -> Self {
        Self { byte_count: len.saturating_mul(size_of::<T>()) }
    }
}

// SAFETY: a size with no value requests local memory.
unsafe impl KernelArg for Local {
    #[inline]
    unsafe fn set_on(&self, kernel: &mut Kernel, index: u32) -> Result<()> {
        // SAFETY: the caller guarantees the parameter.
        unsafe { kernel.set_arg_unchecked(index, self.byte_count, std::ptr::null()) }
    }

    #[inline(always)]
    fn get_arg_type(&self) -> &'static ArgType {
        Self::TYPE
    }
}

// SAFETY: `get_arg_type` returns `TYPE`.
unsafe impl KernelParam for Local {
    type Arg<'a> = Self;

    const TYPE: &'static ArgType = &ArgType::new::<()>(ArgKind::Local);
}

/// A null pointer, as the argument for a `global` or `constant` pointer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Null;

// SAFETY: a null memory object is a null pointer.
unsafe impl KernelArg for Null {
    #[inline]
    unsafe fn set_on(&self, kernel: &mut Kernel, index: u32) -> Result<()> {
        // SAFETY: the caller guarantees the parameter.
        unsafe { 0usize.set_on(kernel, index) }
    }

    #[inline(always)]
    fn get_arg_type(&self) -> &'static ArgType {
        const { &ArgType::new::<()>(ArgKind::Null) }
    }
}
