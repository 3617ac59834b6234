#![cfg(
    has = "clEnqueueReadImage clEnqueueWriteImage clEnqueueCopyImageToBuffer clEnqueueCopyBufferToImage"
)]
//! Redirects that make image transfers independent of the driver and of the host memory's address.

use crate::runtime::{Call, Completion, Object};
use crate::{Event, Image, MemUsage, Pod, Queue, Result};

/// The arguments of a transfer between an image and host memory. Pitches count elements.
#[derive(Clone, Copy)]
struct Transfer<'a> {
    call: Call,
    image: &'a Image,
    is_blocking: bool,
    origin: [usize; 3],
    region: [usize; 3],
    pitches: [usize; 2],
    wait_list: &'a [&'a Event],
}

impl Transfer<'_> {
    /// Drivers put the layers of a 1D array a row pitch apart, and the specification a slice pitch.
    #[inline]
    fn needs_equal_pitches(self) -> bool {
        self.image.is_1d_array() && self.pitches[1] > self.pitches[0]
    }

    #[inline]
    fn is_misaligned<T>(self, data: *const [T]) -> bool {
        self.image.pixel_size().is_some_and(|size| !data.addr().is_multiple_of(size))
    }

    /// Checks the transfer, and returns its extent in bytes, rows and slices with its byte pitches.
    #[inline]
    fn locate<T>(self, data: *const [T]) -> Result<([usize; 3], [usize; 2])> {
        let Self { call, image, pitches: [row_pitch, slice_pitch], .. } = self;
        let region = call.to_pixel_point(self.region);
        call.check_region(image, call.to_pixel_point(self.origin), region)?;
        let pitches = [call.to_byte_count::<T>(row_pitch)?, call.to_byte_count::<T>(slice_pitch)?];
        call.locate_host_pixels(data, image, region, pitches)
    }

    /// Reads the pixels through a buffer, whose transfers need no alignment.
    ///
    /// # Safety
    ///
    /// `data` must meet the requirements of [`Queue::read_image_unchecked`].
    #[cfg(has = "clEnqueueReadBufferRect")]
    #[inline]
    unsafe fn read_misaligned<T>(self, queue: &Queue, data: *mut [T]) -> Result<Event> {
        let ([row_size, row_count, slice_count], [row_pitch, slice_pitch]) = self.locate(data)?;
        let staging = queue.create_staging_buffer(row_size * row_count * slice_count)?;
        let Self { image, origin, region, wait_list, .. } = self;
        let mut event =
            queue.copy_image_to_buffer(image, &staging, origin, region, 0, wait_list)?;
        let bytes =
            std::ptr::slice_from_raw_parts_mut(data.cast::<u8>(), data.len() * size_of::<T>());
        // A rectangle's slice pitch must be a multiple of its row pitch. Otherwise each slice is
        // read separately.
        let (depth, host_slice_pitch) =
            if slice_pitch.is_multiple_of(row_pitch) { (slice_count, slice_pitch) } else { (1, 0) };
        for slice in (0..slice_count).step_by(depth) {
            let is_blocking = self.is_blocking && slice + depth == slice_count;
            let (from, to, region) =
                ([0, 0, slice], [slice * slice_pitch, 0, 0], [row_size, row_count, depth]);
            // SAFETY: the caller keeps `data` valid until the last read, which follows the others, has ended.
            let read = unsafe {
                queue.read_buffer_rect_unchecked(
                    &staging,
                    is_blocking,
                    from,
                    to,
                    region,
                    0,
                    0,
                    row_pitch,
                    host_slice_pitch,
                    bytes,
                    &[&event],
                )
            };
            // After an error the caller releases `data`, which the earlier reads may still be writing.
            if read.is_err()
                && slice > 0
                && let crate::event::Outcome::Unknown(error) = event.wait_for_outcome()
            {
                crate::event::abort_on_borrowed_memory(&error);
            }
            event = read?;
        }
        Ok(event)
    }

    /// Copies the pixels to a staging buffer synchronously, and enqueues a copy to the image.
    ///
    /// # Safety
    ///
    /// `data` must be valid for reads.
    #[inline]
    unsafe fn write_misaligned<T: Pod>(self, queue: &Queue, data: *const [T]) -> Result<Event> {
        let ([row_size, row_count, slice_count], [row_pitch, slice_pitch]) = self.locate(data)?;
        // SAFETY: the caller guarantees that `data` is valid.
        let bytes: &[u8] = bytemuck::cast_slice(unsafe { &*data });
        let mut packed = Vec::with_capacity(row_size * row_count * slice_count);
        for slice in 0..slice_count {
            for row in 0..row_count {
                packed
                    .extend_from_slice(&bytes[slice * slice_pitch + row * row_pitch..][..row_size]);
            }
        }
        let staging = queue.context()?.create_buffer(MemUsage::READ_WRITE, &packed)?;
        let Self { call, image, origin, region, wait_list, .. } = self;
        let event = queue.copy_buffer_to_image(&staging, image, 0, origin, region, wait_list)?;
        if self.is_blocking {
            event.confirm_transfer(call.command(), wait_list)?;
        }
        Ok(event)
    }
}

impl<E: Completion> Queue<E> {
    /// # Safety
    ///
    /// The arguments must meet the requirements of [`Self::read_image_unchecked`].
    #[inline]
    pub(crate) unsafe fn read_image_portably<T: Pod>(
        &self,
        image: &Image,
        is_blocking: bool,
        origin: [usize; 3],
        region: [usize; 3],
        row_pitch: usize,
        slice_pitch: usize,
        data: *mut [T],
        wait_list: &[&Event],
    ) -> Option<Result<E>> {
        let (call, pitches) =
            (Call::new("clEnqueueReadImage", self.owner()), [row_pitch, slice_pitch]);
        let transfer = Transfer { call, image, is_blocking, origin, region, pitches, wait_list };
        #[cfg(has = "clEnqueueReadBufferRect")]
        if transfer.is_misaligned(data) {
            // SAFETY: the requirements are the same.
            return Some(
                unsafe { transfer.read_misaligned(self.with_events(), data) }.map(E::from_event),
            );
        }
        // SAFETY: a 1D array has one row in each layer, so the row pitch does not change the layout.
        transfer.needs_equal_pitches().then(|| unsafe {
            transfer.locate(data)?;
            self.read_image_unchecked(
                image,
                is_blocking,
                origin,
                region,
                slice_pitch,
                slice_pitch,
                data,
                wait_list,
            )
        })
    }

    /// # Safety
    ///
    /// The arguments must meet the requirements of [`Self::write_image_unchecked`].
    #[inline]
    pub(crate) unsafe fn write_image_portably<T: Pod>(
        &self,
        image: &Image,
        is_blocking: bool,
        origin: [usize; 3],
        region: [usize; 3],
        row_pitch: usize,
        slice_pitch: usize,
        data: *const [T],
        wait_list: &[&Event],
    ) -> Option<Result<E>> {
        let (call, pitches) =
            (Call::new("clEnqueueWriteImage", self.owner()), [row_pitch, slice_pitch]);
        let transfer = Transfer { call, image, is_blocking, origin, region, pitches, wait_list };
        if transfer.is_misaligned(data) {
            // SAFETY: the requirements are the same.
            return Some(
                unsafe { transfer.write_misaligned(self.with_events(), data) }.map(E::from_event),
            );
        }
        // SAFETY: a 1D array has one row in each layer, so the row pitch does not change the layout.
        transfer.needs_equal_pitches().then(|| unsafe {
            transfer.locate(data)?;
            self.write_image_unchecked(
                image,
                is_blocking,
                origin,
                region,
                slice_pitch,
                slice_pitch,
                data,
                wait_list,
            )
        })
    }
}
