//! Kernels that keep their arguments between launches.

use crate::runtime::Completion;
use crate::runtime::constants::{CL_INVALID_ARG_INDEX, CL_INVALID_KERNEL_ARGS};
use crate::{Event, Kernel, KernelArg, NdRange, Program, Queue, Result, RetainedArg};

/// A kernel that retains each argument until it is replaced, for loops that change few of them.
///
/// ```no_run
/// # use @@crate@@::*;
/// # let device = default_device()?;
/// # let context = Context::new(&[&device])?;
/// # let queue = context.create_queue(&device, QueueFlags::empty())?;
/// let source = "kernel void add(global int* data, int step) { data[get_global_id(0)] += step; }";
/// let mut kernel = context.build_program(source, "")?.create_bound_kernel("add")?;
/// let data = context.create_buffer(MemUsage::READ_WRITE, &[0, 10])?;
/// // SAFETY: the arguments have the parameters' types, and each work-item accesses its own element.
/// unsafe {
///     kernel.bind(0, &data)?;
///     for step in 1..=3 {
///         kernel.bind("step", &step)?.launch(&queue, data.len(), &[])?;
///     }
/// }
/// assert_eq!(queue.read_to_vec(&data, &[])?, [6, 16]);
/// # Ok::<(), Error>(())
/// ```
pub struct BoundKernel {
    kernel: Kernel,
    pub(crate) bindings: Vec<Binding>,
}

pub(crate) struct Binding {
    /// Empty if the driver has no argument metadata.
    name: String,
    is_set: bool,
    pub(crate) retained: Option<RetainedArg>,
}

/// The index or the name of a parameter. A name needs argument metadata.
#[derive(Clone, Copy, Debug)]
pub enum ParameterId<'a> {
    /// Its index, from 0.
    Index(u32),
    /// Its name in the source.
    Name(&'a str),
}

impl From<u32> for ParameterId<'_> {
    #[inline]
    fn from(index: u32) -> Self {
        Self::Index(index)
    }
}

impl<'a> From<&'a str> for ParameterId<'a> {
    #[inline]
    fn from(name: &'a str) -> Self {
        Self::Name(name)
    }
}

impl Program {
    /// Creates the kernel `kernel_name`, with no argument bound.
    #[inline]
    pub fn create_bound_kernel(&self, kernel_name: &str) -> Result<BoundKernel> {
        let (kernel, mut bindings) = (self.create_kernel(kernel_name)?, Vec::new());
        for index in 0..kernel.0.state.parameters.len() as u32 {
            bindings.push(Binding {
                name: kernel.get_parameter_name(index),
                is_set: false,
                retained: None,
            });
        }
        Ok(BoundKernel { kernel, bindings })
    }
}

impl BoundKernel {
    /// Checks and sets one argument, by the index or the name of its parameter, and retains it.
    ///
    /// # Errors
    ///
    /// If no parameter has that name, and those of [`Kernel::set_arg`].
    ///
    /// # Safety
    ///
    /// `argument` must have the type of `parameter`, wherever [`Kernel::set_arg`] cannot check it.
    /// If `argument` refers to an object or an allocation and its [`KernelArg::retain_arg`] returns
    /// `None`, as the default does, that object or allocation must outlive the binding.
    #[inline]
    pub unsafe fn bind<'a>(
        &mut self,
        parameter: impl Into<ParameterId<'a>>,
        argument: &(impl KernelArg + ?Sized),
    ) -> Result<&mut Self> {
        let index = self.find_index(parameter.into())?;
        // SAFETY: the caller guarantees the type, and the argument is retained below.
        unsafe { self.kernel.set_arg(index, argument) }?;
        while self.bindings.len() <= index as usize {
            self.bindings.push(Binding { name: String::new(), is_set: false, retained: None });
        }
        let binding = &mut self.bindings[index as usize];
        (binding.is_set, binding.retained) = (true, argument.retain_arg());
        Ok(self)
    }

    /// Enqueues the kernel on `queue`, with the bound arguments.
    ///
    /// # Errors
    ///
    /// If a parameter has no argument.
    ///
    /// # Safety
    ///
    /// The bound arguments and `range` must meet the requirements of [`Queue::launch`].
    #[inline]
    pub unsafe fn launch<E: Completion, const N: usize>(
        &self,
        queue: &Queue<E>,
        range: impl Into<NdRange<N>>,
        wait_list: &[&Event],
    ) -> Result<E> {
        self.check_all_bound("clEnqueueNDRangeKernel")?;
        // SAFETY: every argument is set and alive, and the caller guarantees the kernel.
        unsafe { queue.enqueue_range(&self.kernel, range.into(), wait_list) }
    }

    #[inline]
    pub(crate) fn check_all_bound(&self, command: &'static str) -> Result<()> {
        let Some(index) = self.bindings.iter().position(|binding| !binding.is_set) else {
            return Ok(());
        };
        let detail =
            format_args!(", argument {index} (`{}`): nothing is bound", self.bindings[index].name);
        Err(self.kernel.make_error(command, CL_INVALID_KERNEL_ARGS, detail))
    }

    #[inline]
    fn find_index(&self, parameter: ParameterId<'_>) -> Result<u32> {
        let name = match parameter {
            ParameterId::Index(index) => return Ok(index),
            ParameterId::Name(name) => name,
        };
        if let Some(index) =
            self.bindings.iter().position(|binding| !name.is_empty() && binding.name == name)
        {
            return Ok(index as u32);
        }
        let mut names = String::new();
        for binding in self.bindings.iter().filter(|binding| !binding.name.is_empty()) {
            names += if names.is_empty() { "; it has: " } else { ", " };
            names += &binding.name;
        }
        let names = if names.is_empty() { "; the driver reports no names" } else { &names };
        let detail = format_args!(" has no parameter `{name}`{names}");
        Err(self.kernel.make_error("clSetKernelArg", CL_INVALID_ARG_INDEX, detail))
    }
}

impl std::ops::Deref for BoundKernel {
    type Target = Kernel;

    #[inline]
    fn deref(&self) -> &Kernel {
        &self.kernel
    }
}

impl std::fmt::Debug for BoundKernel {
    #[inline]
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.kernel.fmt(f)
    }
}
