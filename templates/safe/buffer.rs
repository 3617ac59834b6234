#![cfg(has = "clCreateBuffer clGetMemObjectInfo CL_MEM_TYPE CL_MEM_SIZE CL_MEM_OBJECT_BUFFER")]
//! Buffers of typed elements.

use std::marker::PhantomData;

use crate::argument::{HandleArg, implement_object_argument};
use crate::memory::{check_kind, define_memory_kind};
use crate::runtime::{Call, Object};
use crate::{Context, Mem, MemObjectType, MemUsage, Pod, Result};

/// Device memory that holds values of type `T`. Its offsets, lengths and pitches count elements.
///
/// A clone is another handle to the same memory. Safe code can neither read uninitialized bytes
/// nor hold a reference into the memory.
///
/// ```no_run
/// # use @@crate@@::*;
/// # let device = default_device()?;
/// # let context = Context::new(&[&device])?;
/// # let queue = context.create_queue(&device, QueueFlags::empty())?;
/// let buffer = context.create_buffer_zeroed::<u32>(MemUsage::READ_WRITE, 4)?;
/// queue.write_buffer(&buffer, 1, &[7, 8], &[])?;
/// assert_eq!(queue.read_to_vec(&buffer, &[])?, [0, 7, 8, 0]);
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Buffer<T> {
    mem: Mem,
    byte_len: usize,
    element: PhantomData<fn() -> T>,
}

define_memory_kind!(Buffer<T>);
implement_object_argument!(Buffer, Buffer<T>, T, T);

impl<T: Pod> Buffer<T> {
    #[inline]
    fn from_mem(mem: Mem) -> Result<Self> {
        const { assert!(size_of::<T>() > 0, "the elements of a buffer must have a size") };
        check_kind(&mem, mem.mem_type()? == MemObjectType::BUFFER)?;
        Ok(Self { byte_len: mem.size()?, mem, element: PhantomData })
    }

    /// The number of whole elements.
    #[inline]
    pub fn len(&self) -> usize {
        self.byte_len / size_of::<T>()
    }

    /// Whether it has no whole element.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The number of bytes.
    #[inline]
    pub fn byte_len(&self) -> usize {
        self.byte_len
    }

    /// Reinterprets the memory as elements of type `U`.
    #[inline]
    pub fn cast<U: Pod>(self) -> Buffer<U> {
        const { assert!(size_of::<U>() > 0, "the elements of a buffer must have a size") };
        Buffer { mem: self.mem, byte_len: self.byte_len, element: PhantomData }
    }

    /// Creates a sub-buffer of `len` elements at `offset`, which must be aligned to the
    /// `mem_base_addr_align` of at least one device. If `usage` is empty, the flags are inherited.
    #[cfg(has = "clCreateSubBuffer CL_BUFFER_CREATE_TYPE_REGION cl_buffer_region")]
    #[doc(alias = "clCreateSubBuffer")]
    #[inline]
    pub fn sub_buffer(&self, usage: MemUsage, offset: usize, len: usize) -> Result<Self> {
        let call = Call::new("clCreateSubBuffer", self.owner());
        let region = crate::sys::cl_buffer_region {
            origin: call.to_byte_count::<T>(offset)?,
            size: call.to_byte_count::<T>(len)?,
        };
        call.check_range::<T>(self.byte_len, region.origin, region.size)?;
        call.check_sub_buffer(self, usage.raw(), region.origin, region.size)?;
        let kind = crate::BufferCreateType::REGION;
        // SAFETY: `kind` takes a `cl_buffer_region`, and `region` is in bounds.
        unsafe { self.sub_buffer_unchecked(usage.into(), kind, (&raw const region).cast()) }
    }
}

impl Context {
    /// Creates a buffer of `len` zero-initialized elements.
    #[doc(alias = "clCreateBuffer")]
    #[inline]
    pub fn create_buffer_zeroed<T: Pod>(&self, usage: MemUsage, len: usize) -> Result<Buffer<T>> {
        let call = Call::new("clCreateBuffer", self.owner());
        let size = call.to_byte_count::<T>(len)?;
        #[cfg(has = "clEnqueueFillBuffer")]
        if let Some(device) = self.find_fill_device(usage.raw(), size, false) {
            // SAFETY: the fill writes every byte before the buffer is returned.
            let buffer = unsafe { self.create_buffer_uninit::<u8>(usage, size) }?;
            let fill = |queue: &_| crate::initialization::fill_with_zeros(queue, &buffer);
            // After a failure, a copy may still succeed: another device may support the size.
            if self.run_command(&device, &fill).is_ok() {
                return Ok(buffer.cast());
            }
        }
        call.check_allocation_size(self, size)?;
        // SAFETY: the all-zero bit pattern is valid for every `Pod` type.
        let zeroes = unsafe { call.allocate_zeroed(len) }?;
        self.create_buffer(usage, &zeroes)
    }

    /// Creates a buffer of `len` uninitialized elements, without a copy or a fill.
    ///
    /// # Safety
    ///
    /// Each of the `len` elements must be written before the host or a kernel reads it.
    #[doc(alias = "clCreateBuffer")]
    #[inline]
    pub unsafe fn create_buffer_uninit<T: Pod>(
        &self,
        usage: MemUsage,
        len: usize,
    ) -> Result<Buffer<T>> {
        // SAFETY: `host_ptr` is null, and the caller initializes the elements.
        unsafe { self.create_buffer_unchecked(usage.into(), len, std::ptr::null_mut()) }
    }
}

#[cfg(has = "clEnqueueReadBuffer")]
impl<E: crate::runtime::Completion> crate::Queue<E> {
    /// Reads all elements of `buffer`, and blocks until the transfer has ended.
    #[doc(alias = "clEnqueueReadBuffer")]
    #[inline]
    pub fn read_to_vec<T: Pod>(
        &self,
        buffer: &Buffer<T>,
        wait_list: &[&crate::Event],
    ) -> Result<Vec<T>> {
        // SAFETY: the all-zero bit pattern is valid for every `Pod` type.
        let mut data = unsafe {
            Call::new("clEnqueueReadBuffer", self.owner()).allocate_zeroed(buffer.len())
        }?;
        self.read_buffer(buffer, 0, &mut data, wait_list)?;
        Ok(data)
    }
}
