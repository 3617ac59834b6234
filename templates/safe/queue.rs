#![cfg(has = "clCreateCommandQueue clFlush clFinish")]
//! Creating queues, and using them without events.

#[cfg(has = "clCreateCommandQueueWithProperties CL_QUEUE_PROPERTIES")]
use crate::QueueProperties;
use crate::runtime::Completion;
#[cfg(has = "clCreateCommandQueueWithProperties CL_QUEUE_PROPERTIES")]
use crate::runtime::Object;
use crate::{Context, Device, Event, Queue, QueueFlags, Result};

impl Context {
    /// Creates a queue for `device`, with the command that the platform supports.
    ///
    /// ```no_run
    /// # use @@crate@@::*;
    /// let device = default_device()?;
    /// let context = Context::new(&[&device])?;
    /// let queue = context.create_queue(&device, QueueFlags::PROFILING_ENABLE)?;
    /// let buffer = context.create_buffer_zeroed::<u8>(MemUsage::READ_WRITE, 1024)?;
    /// let filled: Event = queue.fill_buffer(&buffer, 7, 0, 1024, &[])?;
    /// filled.wait()?;
    /// assert_eq!(filled.command_execution_status()?, Status::COMPLETE);
    /// println!("{device:?} took {:?}", filled.duration()?);
    /// # Ok::<(), Error>(())
    /// ```
    #[doc(alias("clCreateCommandQueue", "clCreateCommandQueueWithProperties"))]
    #[inline]
    pub fn create_queue(&self, device: &Device, flags: QueueFlags) -> Result<Queue> {
        #[cfg(has = "clCreateCommandQueueWithProperties CL_QUEUE_PROPERTIES")]
        if self.dispatch().version() >= crate::Version::new(2, 0, 0)
            && self.dispatch().core().clCreateCommandQueueWithProperties.is_some()
        {
            return self
                .create_queue_with_properties(device, &QueueProperties::new().properties(flags));
        }
        self.create_command_queue(device, flags)
    }
}

impl<E: Completion> Queue<E> {
    /// The same queue, with commands that return `()`: the driver then creates no event.
    #[inline]
    pub fn without_events(&self) -> &Queue<()> {
        self.cast_completion()
    }

    /// The same queue, with commands that return their events.
    #[inline]
    pub fn with_events(&self) -> &Queue<Event> {
        self.cast_completion()
    }

    #[inline]
    fn cast_completion<Other: Completion>(&self) -> &Queue<Other> {
        // SAFETY: a queue is transparent over a `repr(C)` handle, in which the parameter is only a marker.
        unsafe { &*std::ptr::from_ref(self).cast() }
    }
}
