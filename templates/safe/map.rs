#![cfg(has = "clEnqueueMapBuffer clEnqueueMapImage clEnqueueUnmapMemObject cl_image_format")]
//! Device memory that is mapped into the host's address space.

use std::ffi::c_void;
use std::marker::PhantomData;
use std::ops::{Deref, DerefMut};

use crate::runtime::constants::{CL_MAP_WRITE_INVALIDATE_REGION, CL_MEM_HOST_WRITE_ONLY};
use crate::runtime::{Call, Completion, Object};
use crate::{Buffer, ErrorKind, Event, Image, MapFlags, Mem, Pod, Queue, Result};

/// A mapped region. Dropping it unmaps and blocks, so later commands on any queue are ordered after
/// the unmap.
#[derive(Debug)]
struct Mapping {
    queue: Queue,
    mem: Mem,
    start: *mut c_void,
}

// SAFETY: the memory is not tied to a thread, and it is accessed only through borrows of its guard.
unsafe impl Send for Mapping {}
// SAFETY: as for `Send`.
unsafe impl Sync for Mapping {}

impl Mapping {
    /// Takes ownership of a blocking map. Checks that `event` and the events of `wait_list`
    /// succeeded, and that `start` is aligned for `T`.
    #[inline]
    fn new<T>(
        call: Call,
        queue: &Queue,
        mem: &Mem,
        start: *mut c_void,
        event: &Event,
        wait_list: &[&Event],
    ) -> Result<Self> {
        if start.is_null() {
            return Err(call.make_error(ErrorKind::NoObject));
        }
        let mapping = Self { queue: queue.clone(), mem: mem.clone(), start };
        event.wait()?;
        call.check_no_failed_event(wait_list)?;
        call.ensure(
            start.cast::<T>().is_aligned(),
            "the mapped memory is not aligned for its elements",
        )?;
        Ok(mapping)
    }

    #[inline]
    fn unmap(&mut self) -> Result<()> {
        match std::mem::take(&mut self.start) {
            start if start.is_null() => Ok(()),
            // SAFETY: `start` is a mapping of `mem`, and the field that stored it is now null.
            start => unsafe { self.queue.unmap(&self.mem, start, &[]) }?.wait(),
        }
    }
}

impl Drop for Mapping {
    #[inline]
    fn drop(&mut self) {
        let _ = self.unmap();
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Access {
    Read,
    ReadWrite,
    WriteInvalidate,
}

/// Checks the host access of `mem`. A write-only mapping still contains the current contents.
#[inline]
fn get_map_flags(call: Call, mem: &Mem, access: Access) -> Result<MapFlags> {
    if access == Access::Read {
        return call.check_host_read(mem).map(|()| MapFlags::READ);
    }
    call.check_host_write(mem)?;
    let is_readable = mem.get_state().flags & CL_MEM_HOST_WRITE_ONLY == 0;
    Ok(match access {
        Access::WriteInvalidate if call.dispatch().version() >= crate::Version::new(1, 2, 0) => {
            MapFlags::from_raw(CL_MAP_WRITE_INVALIDATE_REGION)
        }
        Access::ReadWrite if is_readable => MapFlags::READ | MapFlags::WRITE,
        _ => MapFlags::WRITE,
    })
}

/// A mapped range of a buffer, as a slice. Dropping it unmaps.
#[derive(Debug)]
pub struct Mapped<T, const WRITABLE: bool = false> {
    mapping: Mapping,
    len: usize,
    element: PhantomData<T>,
}

impl<T, const WRITABLE: bool> Mapped<T, WRITABLE> {
    /// Unmaps the memory. Unlike a drop, it returns the error if that fails.
    #[doc(alias = "clEnqueueUnmapMemObject")]
    #[inline]
    pub fn unmap(mut self) -> Result<()> {
        self.mapping.unmap()
    }

    #[inline]
    pub(crate) fn as_raw_slice(&self) -> *mut [T] {
        std::ptr::slice_from_raw_parts_mut(self.mapping.start.cast(), self.len)
    }
}

impl<T: Pod, const WRITABLE: bool> Deref for Mapped<T, WRITABLE> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        // SAFETY: `len` aligned elements are mapped, and the caller of the map guarantees that
        // nothing writes them.
        unsafe { std::slice::from_raw_parts(self.mapping.start.cast(), self.len) }
    }
}

impl<T: Pod> DerefMut for Mapped<T, true> {
    #[inline]
    fn deref_mut(&mut self) -> &mut [T] {
        // SAFETY: as in `deref`; they are mapped for writing, and nothing else reads them.
        unsafe { std::slice::from_raw_parts_mut(self.mapping.start.cast(), self.len) }
    }
}

/// A mapped region of an image, as rows of `T`. Dropping it unmaps.
#[derive(Debug)]
pub struct MappedImage<T, const WRITABLE: bool = false> {
    /// The first row.
    first: Mapped<T, WRITABLE>,
    counts: [usize; 2],
    pitches: [usize; 2],
}

impl<T: Pod, const WRITABLE: bool> MappedImage<T, WRITABLE> {
    #[inline]
    fn row_start(&self, y: usize, z: usize) -> Option<*mut T> {
        let offset = (y < self.counts[0] && z < self.counts[1])
            .then(|| y * self.pitches[0] + z * self.pitches[1])?;
        Some(self.first.mapping.start.wrapping_byte_add(offset).cast())
    }

    /// The row at `y` and `z` within the region; `None` if either is out of bounds.
    #[inline]
    pub fn row(&self, y: usize, z: usize) -> Option<&[T]> {
        // SAFETY: the row is mapped and aligned, and the caller of the map guarantees that nothing writes it.
        self.row_start(y, z)
            .map(|start| unsafe { std::slice::from_raw_parts(start, self.first.len) })
    }

    /// Unmaps the memory. Unlike a drop, it returns the error if that fails.
    #[doc(alias = "clEnqueueUnmapMemObject")]
    #[inline]
    pub fn unmap(self) -> Result<()> {
        self.first.unmap()
    }
}

impl<T: Pod> MappedImage<T, true> {
    /// The row at `y` and `z` within the region, as a mutable slice; `None` if either is out of
    /// bounds.
    #[inline]
    pub fn row_mut(&mut self, y: usize, z: usize) -> Option<&mut [T]> {
        // SAFETY: as in `row`; it is mapped for writing, and nothing else reads it.
        self.row_start(y, z)
            .map(|start| unsafe { std::slice::from_raw_parts_mut(start, self.first.len) })
    }
}

impl<E: Completion> Queue<E> {
    /// Maps `len` elements of `buffer` at `offset` for reading, and blocks until they are mapped.
    ///
    /// # Safety
    ///
    /// Until the guard is dropped, no other mapping may write those elements, and no command may
    /// write any part of `buffer`, its parent, or a sub-buffer or image created from either. If the
    /// guard is leaked, this applies permanently.
    #[doc(alias = "clEnqueueMapBuffer")]
    #[inline]
    pub unsafe fn map_buffer<T: Pod>(
        &self,
        buffer: &Buffer<T>,
        offset: usize,
        len: usize,
        wait_list: &[&Event],
    ) -> Result<Mapped<T>> {
        // SAFETY: the requirements are the same.
        unsafe { map_buffer(self.with_events(), buffer, Access::Read, offset, len, wait_list) }
    }

    /// Maps `len` elements of `buffer` at `offset` for reading and writing, and blocks until they
    /// are mapped.
    ///
    /// # Safety
    ///
    /// Until the guard is dropped, no other mapping may access those elements, and no command may
    /// access any part of `buffer`, its parent, or a sub-buffer or image created from either. If the
    /// guard is leaked, this applies permanently.
    #[doc(alias = "clEnqueueMapBuffer")]
    #[inline]
    pub unsafe fn map_buffer_mut<T: Pod>(
        &self,
        buffer: &Buffer<T>,
        offset: usize,
        len: usize,
        wait_list: &[&Event],
    ) -> Result<Mapped<T, true>> {
        // SAFETY: the requirements are the same.
        unsafe { map_buffer(self.with_events(), buffer, Access::ReadWrite, offset, len, wait_list) }
    }

    /// Maps `len` elements of `buffer` at `offset` for overwriting. The driver need not copy their
    /// contents to the host.
    ///
    /// # Safety
    ///
    /// `buffer` must meet the requirements of [`Self::map_buffer_mut`]. Each mapped element must be
    /// written before it is read, and before the guard is dropped.
    #[doc(alias = "CL_MAP_WRITE_INVALIDATE_REGION")]
    #[inline]
    pub unsafe fn map_buffer_write_invalidate<T: Pod>(
        &self,
        buffer: &Buffer<T>,
        offset: usize,
        len: usize,
        wait_list: &[&Event],
    ) -> Result<Mapped<T, true>> {
        // SAFETY: the requirements are the same.
        unsafe {
            map_buffer(self.with_events(), buffer, Access::WriteInvalidate, offset, len, wait_list)
        }
    }

    /// Maps `region` of `image` at `origin` for overwriting. The driver need not copy its contents
    /// to the host.
    ///
    /// # Safety
    ///
    /// `image` must meet the requirements that [`Self::map_buffer_write_invalidate`] has for its buffer.
    #[doc(alias = "CL_MAP_WRITE_INVALIDATE_REGION")]
    #[inline]
    pub unsafe fn map_image_write_invalidate<T: Pod>(
        &self,
        image: &Image,
        origin: [usize; 3],
        region: [usize; 3],
        wait_list: &[&Event],
    ) -> Result<MappedImage<T, true>> {
        // SAFETY: the requirements are the same.
        unsafe {
            map_image(self.with_events(), image, Access::WriteInvalidate, origin, region, wait_list)
        }
    }

    /// Maps `region` of `image` at `origin` for reading, and blocks until it is mapped.
    ///
    /// # Safety
    ///
    /// `image` must meet the requirements that [`Self::map_buffer`] has for its buffer.
    #[doc(alias = "clEnqueueMapImage")]
    #[inline]
    pub unsafe fn map_image<T: Pod>(
        &self,
        image: &Image,
        origin: [usize; 3],
        region: [usize; 3],
        wait_list: &[&Event],
    ) -> Result<MappedImage<T>> {
        // SAFETY: the requirements are the same.
        unsafe { map_image(self.with_events(), image, Access::Read, origin, region, wait_list) }
    }

    /// Maps `region` of `image` at `origin` for reading and writing, and blocks until it is mapped.
    ///
    /// # Safety
    ///
    /// `image` must meet the requirements that [`Self::map_buffer_mut`] has for its buffer.
    #[doc(alias = "clEnqueueMapImage")]
    #[inline]
    pub unsafe fn map_image_mut<T: Pod>(
        &self,
        image: &Image,
        origin: [usize; 3],
        region: [usize; 3],
        wait_list: &[&Event],
    ) -> Result<MappedImage<T, true>> {
        // SAFETY: the requirements are the same.
        unsafe {
            map_image(self.with_events(), image, Access::ReadWrite, origin, region, wait_list)
        }
    }
}

/// # Safety
///
/// `buffer` must meet the requirements of the public method for `access`, which must allow writing
/// if `WRITABLE`.
#[inline]
unsafe fn map_buffer<T: Pod, const WRITABLE: bool>(
    queue: &Queue,
    buffer: &Buffer<T>,
    access: Access,
    offset: usize,
    len: usize,
    wait_list: &[&Event],
) -> Result<Mapped<T, WRITABLE>> {
    let call = Call::new("clEnqueueMapBuffer", queue.owner());
    let flags = get_map_flags(call, buffer, access)?;
    // SAFETY: the pointer is used only until the guard unmaps it, and the caller excludes other
    // commands.
    let (start, event) =
        unsafe { queue.map_buffer_unchecked(buffer, true, flags, offset, len, wait_list) }?;
    let mapping = Mapping::new::<T>(call, queue, buffer, start, &event, wait_list)?;
    Ok(Mapped { mapping, len, element: PhantomData })
}

/// # Safety
///
/// `image` must meet the requirements that [`map_buffer`] has for its buffer.
#[inline]
unsafe fn map_image<T: Pod, const WRITABLE: bool>(
    queue: &Queue,
    image: &Image,
    access: Access,
    origin: [usize; 3],
    region: [usize; 3],
    wait_list: &[&Event],
) -> Result<MappedImage<T, WRITABLE>> {
    let call = Call::new("clEnqueueMapImage", queue.owner());
    let (pixel, element) =
        (call.require_pixel_size(image.pixel_size())?, call.to_byte_count::<T>(1)?);
    call.ensure(pixel.is_multiple_of(element), "a pixel is not a whole number of elements")?;
    let flags = get_map_flags(call, image, access)?;
    // SAFETY: the pointer is used only until the guard unmaps it, and the caller excludes other
    // commands.
    let (start, row, slice, event) =
        unsafe { queue.map_image_unchecked(image, true, flags, origin, region, wait_list) }?;
    let mapping = Mapping::new::<T>(call, queue, image, start, &event, wait_list)?;
    let pitches = if image.is_1d_array() { [slice, 0] } else { [row, slice] };
    call.ensure(
        pitches.iter().all(|pitch| pitch.is_multiple_of(align_of::<T>())),
        "the rows are not aligned for their elements",
    )?;
    let first = Mapped { mapping, len: region[0] * (pixel / element), element: PhantomData };
    Ok(MappedImage { first, counts: [region[1], region[2]], pitches })
}
