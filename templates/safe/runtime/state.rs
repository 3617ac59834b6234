//! What the runtime records about an object, to check preconditions and to keep its parent alive.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, Weak};

use super::constants::*;
use super::parameters::Parameter;
use super::sub_buffers::SubBufferList;
use super::{Call, Completion, Global, Object, Owner, Quirks, lock_mutex};
use crate::{Kernel, Mem, Program, Queue, Result, Version};

/// The flags of a memory object, and its position in its parent.
#[derive(Clone, Default)]
pub struct MemState {
    pub(crate) flags: u64,
    /// The address of the buffer that this object is a part of, or else its own.
    pub(crate) root: usize,
    /// In bytes, from the start of the root.
    pub(crate) offset: usize,
    /// Some drivers cannot retain a parent once its last handle is dropped.
    pub(crate) parent: Option<Arc<Mem>>,
    pub(crate) sub_buffers: Option<Arc<SubBufferList>>,
}

impl MemState {
    /// Reads the state of `mem`, which `call` returned.
    #[inline]
    pub(crate) fn read(mem: &Mem, call: Call) -> Result<Self> {
        // SAFETY: each query writes a number or an address, and `mem` keeps its parent alive.
        unsafe {
            let flags = mem.info(CL_MEM_FLAGS)?.value()?;
            let mut state = Self { flags, root: mem.as_raw().addr(), ..Self::default() };
            if call.dispatch().version() >= Version::new(1, 1, 0) {
                let parent: crate::sys::cl_mem =
                    mem.info(CL_MEM_ASSOCIATED_MEMOBJECT)?.value().unwrap_or_default();
                if !parent.is_null() {
                    (state.root, state.offset) = (parent.addr(), mem.info(CL_MEM_OFFSET)?.value()?);
                    state.parent = super::retain_raw(call, parent).ok().map(Arc::new);
                }
            }
            state.sub_buffers = SubBufferList::attach(mem, state.root, call);
            Ok(state)
        }
    }
}

/// A queue's entry in the list of live queues.
#[derive(Clone, Default)]
pub struct QueueState {
    _entry: Option<Arc<Queue>>,
}

/// The host queues that have a Rust handle. Releasing any other queue has flushed it.
static LIVE_QUEUES: Global<Vec<(usize, Weak<Queue>)>> = Global::new(Vec::new());

impl QueueState {
    /// Reads the state of `queue`, which `call` returned.
    #[inline]
    pub(crate) fn read(queue: &Queue<impl Completion>, call: Call) -> Result<Self> {
        #[cfg(has = "clGetCommandQueueInfo")]
        // SAFETY: the query writes a bit field.
        if unsafe { queue.info(CL_QUEUE_PROPERTIES)?.value::<u64>() }? & CL_QUEUE_ON_DEVICE != 0 {
            return Ok(Self::default());
        }
        let entry = Arc::new(queue.with_events().clone());
        let mut queues = lock_mutex(&LIVE_QUEUES);
        if queues.len() == queues.capacity() {
            queues.retain(|(_, queue)| queue.strong_count() > 0);
        }
        queues.push((call.owner().context, Arc::downgrade(&entry)));
        Ok(Self { _entry: Some(entry) })
    }
}

/// Flushes every queue of a context. An event's own queue may have been freed, and its command may
/// depend on commands of other queues.
#[inline]
pub(crate) fn flush_queues(owner: Owner) {
    let mut queues = Vec::new();
    for (context, queue) in lock_mutex(&LIVE_QUEUES).iter() {
        if *context == owner.context {
            queues.extend(queue.upgrade());
        }
    }
    for queue in &queues {
        // Waiting reports the failure too.
        let _ = queue.flush();
    }
}

/// What a program was created from.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum ProgramSource {
    Source,
    Il,
    Binary,
    BuiltInKernels,
    Link,
    /// It came from a raw handle or from an extension.
    Unknown,
}

pub(crate) struct SharedProgramState {
    pub(crate) source: ProgramSource,
    pub(crate) kernel_count: AtomicUsize,
    pub(crate) build_devices: Mutex<Vec<crate::Device>>,
}

/// The state that all Rust handles of one program share.
#[derive(Clone, Default)]
pub struct ProgramState(pub(crate) Option<Arc<SharedProgramState>>);

static LIVE_PROGRAMS: Global<Vec<(usize, Weak<SharedProgramState>)>> = Global::new(Vec::new());

impl ProgramState {
    /// Creates the state of a new program, or finds that of a known one.
    #[inline]
    pub(crate) fn read(program: &Program, call: Call) -> Result<Self> {
        let source = match call.command() {
            "clCreateProgramWithSource" => ProgramSource::Source,
            "clCreateProgramWithIL" | "clCreateProgramWithILKHR" => ProgramSource::Il,
            "clCreateProgramWithBinary" => ProgramSource::Binary,
            "clCreateProgramWithBuiltInKernels" => ProgramSource::BuiltInKernels,
            "clLinkProgram" => ProgramSource::Link,
            _ => ProgramSource::Unknown,
        };
        let (address, mut programs) = (program.as_raw().addr(), lock_mutex(&LIVE_PROGRAMS));
        // The newest entry counts: a freed program's state briefly outlives its address.
        if source == ProgramSource::Unknown
            && let Some((_, state)) = programs.iter().rfind(|(other, _)| *other == address)
            && let Some(state) = state.upgrade()
        {
            return Ok(Self(Some(state)));
        }
        if programs.len() == programs.capacity() {
            programs.retain(|(_, state)| state.strong_count() > 0);
        }
        let state = Arc::new(SharedProgramState {
            source,
            kernel_count: AtomicUsize::new(0),
            build_devices: Mutex::default(),
        });
        programs.push((address, Arc::downgrade(&state)));
        Ok(Self(Some(state)))
    }

    #[inline]
    pub(crate) fn get_source(&self) -> ProgramSource {
        self.0.as_ref().map_or(ProgramSource::Unknown, |state| state.source)
    }

    #[inline]
    pub(crate) fn count_kernels(&self) -> usize {
        self.0.as_ref().map_or(0, |state| state.kernel_count.load(Ordering::Acquire))
    }
}

/// A kernel's parameters, and its program, which cannot be rebuilt while the kernel lives.
#[derive(Default)]
pub struct KernelState {
    pub(crate) parameters: Vec<Parameter>,
    program: Option<Program>,
}

impl KernelState {
    /// Reads the state of `kernel`.
    #[inline]
    pub(crate) fn read(_kernel: &Kernel, _: Call) -> Result<Self> {
        #[cfg(has = "clGetKernelInfo")]
        // SAFETY: the result is the kernel's program, which the kernel keeps alive.
        let program = unsafe { _kernel.info(CL_KERNEL_PROGRAM)?.optional_object::<Program>() }?;
        #[cfg(lacks = "clGetKernelInfo")]
        let program = None;
        #[cfg(has = "clGetKernelInfo")]
        let parameters = super::parameters::read_parameters(_kernel);
        #[cfg(lacks = "clGetKernelInfo")]
        let parameters = Vec::new();
        let state = Self { parameters, program };
        if let Some(kernel_count) = state.get_kernel_count() {
            kernel_count.fetch_add(1, Ordering::AcqRel);
        }
        Ok(state)
    }

    #[inline]
    fn get_kernel_count(&self) -> Option<&AtomicUsize> {
        Some(&self.program.as_ref()?.0.state.0.as_ref()?.kernel_count)
    }
}

impl Drop for KernelState {
    #[inline]
    fn drop(&mut self) {
        if let Some(kernel_count) = self.get_kernel_count() {
            kernel_count.fetch_sub(1, Ordering::AcqRel);
        }
    }
}

/// What a command buffer keeps alive: the arguments of its kernels, and what a quirk requires.
#[derive(Default)]
pub struct RetainedArgs(pub Vec<crate::RetainedArg>);

impl RetainedArgs {
    /// Reads the state of `command_buffer`, which `call` returned.
    #[inline]
    pub fn read(command_buffer: &(impl Object + 'static), call: Call) -> Result<Self> {
        let mut state = Self::default();
        if call.has_quirk(Quirks::SUB_BUFFER_RELEASE_RACES) {
            state.0.push(super::sub_buffers::RecordedLists::create(
                command_buffer.handle().addr().get(),
            ));
        }
        #[cfg(has = "clGetCommandBufferInfoKHR CL_COMMAND_BUFFER_QUEUES_KHR")]
        if call.has_quirk(Quirks::COMMAND_BUFFER_QUEUE_NOT_RETAINED)
            && let Some(command_buffer) = (command_buffer as &dyn std::any::Any)
                .downcast_ref::<crate::ext::CommandBufferKhr>()
        {
            // SAFETY: the result is the queues, which the creating call has borrowed.
            let queues: Vec<Queue> = unsafe {
                command_buffer.info(crate::sys::CL_COMMAND_BUFFER_QUEUES_KHR)?.objects()
            }?;
            state.0.push(Arc::new(queues));
        }
        Ok(state)
    }
}
