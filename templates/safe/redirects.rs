//! Methods that handle a call in place of its command, where a driver would mishandle it.
//!
//! `redirect` in the annotations, or `redirects` in a quirk, names each one. It takes the arguments
//! of the generated method, and returns `None` to fall back to that method.

use crate::runtime::{Call, Completion, Object};
use crate::{Buffer, Event, Pod, Queue, Result};

impl<E: Completion> Queue<E> {
    /// The deferred scheduler has already run every command that can run.
    #[inline]
    pub(crate) fn skip_flush(&self) -> Option<Result<()>> {
        Some(Ok(()))
    }

    /// `clEnqueueMarker` requires an event.
    #[cfg(has = "clEnqueueMarker")]
    #[inline]
    pub(crate) fn enqueue_marker_with_event(&self) -> Option<Result<E>> {
        (!E::HAS_EVENT).then(|| self.with_events().marker_legacy().map(E::from_event))
    }

    #[cfg(has = "clEnqueueWaitForEvents")]
    #[inline]
    pub(crate) fn enqueue_barrier_for_wait(&self, event_list: &[&Event]) -> Option<Result<()>> {
        let call = Call::new("clEnqueueWaitForEvents", self.owner());
        let enqueue = || {
            call.check_same_context(event_list)?;
            let barrier = c"clEnqueueBarrierWithWaitList";
            call.enqueue_synchronization(barrier, self.with_events(), event_list).map(drop)
        };
        (self.dispatch().version() >= crate::Version::new(1, 2, 0)).then(enqueue)
    }

    #[cfg(has = "clEnqueueCopyBufferRect")]
    #[inline]
    pub(crate) fn copy_rect_in_parents<T: Pod>(
        &self,
        src_buffer: &Buffer<T>,
        dst_buffer: &Buffer<T>,
        src_origin: [usize; 3],
        dst_origin: [usize; 3],
        region: [usize; 3],
        src_row_pitch: usize,
        src_slice_pitch: usize,
        dst_row_pitch: usize,
        dst_slice_pitch: usize,
        wait_list: &[&Event],
    ) -> Option<Result<E>> {
        let call = Call::new("clEnqueueCopyBufferRect", self.owner());
        let copy = || {
            let region = call.to_byte_point::<T>(region)?;
            let locate = |buffer: &Buffer<T>, origin, row_pitch, slice_pitch| {
                let pitches =
                    [call.to_byte_count::<T>(row_pitch)?, call.to_byte_count::<T>(slice_pitch)?];
                let rect = call.locate_rect(
                    buffer.byte_len(),
                    call.to_byte_point::<T>(origin)?,
                    region,
                    pitches,
                )?;
                Ok((buffer.get_root()?, buffer.get_state().offset + rect.start, rect))
            };
            let (src, src_start, from) =
                locate(src_buffer, src_origin, src_row_pitch, src_slice_pitch)?;
            let (dst, dst_start, to) =
                locate(dst_buffer, dst_origin, dst_row_pitch, dst_slice_pitch)?;
            let (queue, region) = (self.with_events(), [region[0], region[1], region[2]]);
            let copy = |src,
                        src_start,
                        from: [usize; 2],
                        dst,
                        dst_start,
                        to: [usize; 2],
                        wait_list: &[&Event]| {
                let (src_origin, dst_origin) = ([src_start, 0, 0], [dst_start, 0, 0]);
                queue.copy_buffer_rect(
                    src, dst, src_origin, dst_origin, region, from[0], from[1], to[0], to[1],
                    wait_list,
                )
            };
            let (from, to) = ([from.row_pitch, from.slice_pitch], [to.row_pitch, to.slice_pitch]);
            if src != dst || from == to {
                return copy(&src, src_start, from, &dst, dst_start, to, wait_list);
            }
            // A copy within one buffer cannot change the pitches, so it uses a staging buffer.
            let staging = self.create_staging_buffer(region.iter().product())?;
            let staged = copy(&src, src_start, from, &staging, 0, [0; 2], wait_list)?;
            copy(&staging, 0, [0; 2], &dst, dst_start, to, &[&staged])
        };
        (src_buffer.has_parent() || dst_buffer.has_parent()).then(|| copy().map(E::from_event))
    }

    /// Fills with the nearest color that the image's channels can hold, if that is another color.
    #[cfg(has = "clEnqueueFillImage")]
    #[inline]
    pub(crate) fn fill_image_saturated(
        &self,
        image: &crate::Image,
        fill_color: crate::FillColor,
        origin: [usize; 3],
        region: [usize; 3],
        wait_list: &[&Event],
    ) -> Option<Result<E>> {
        let color = fill_color.saturate(image.get_format().image_channel_data_type)?;
        Some(self.fill_image(image, color, origin, region, wait_list))
    }

    #[cfg(has = "clEnqueueCopyImage")]
    #[inline]
    pub(crate) fn copy_layers_through_buffer(
        &self,
        src_image: &crate::Image,
        dst_image: &crate::Image,
        src_origin: [usize; 3],
        dst_origin: [usize; 3],
        region: [usize; 3],
        wait_list: &[&Event],
    ) -> Option<Result<E>> {
        let call = Call::new("clEnqueueCopyImage", self.owner());
        let pixel_size = src_image.pixel_size()?;
        (src_image == dst_image).then(|| {
            call.check_region(
                src_image,
                call.to_pixel_point(src_origin),
                call.to_pixel_point(region),
            )?;
            let staging =
                self.create_staging_buffer(region.iter().product::<usize>() * pixel_size)?;
            let staged = self
                .with_events()
                .copy_image_to_buffer(src_image, &staging, src_origin, region, 0, wait_list)?;
            self.copy_buffer_to_image(&staging, dst_image, 0, dst_origin, region, &[&staged])
        })
    }

    /// A buffer of `size` zero bytes in the queue's context.
    #[cfg(has = "CL_QUEUE_CONTEXT")]
    #[inline]
    pub(crate) fn create_staging_buffer(&self, size: usize) -> Result<Buffer<u8>> {
        self.context()?.create_buffer_zeroed(crate::MemUsage::READ_WRITE, size)
    }

    #[cfg(has = "clEnqueueCopyImageToBuffer")]
    #[inline]
    pub(crate) fn copy_image_to_parent<T: Pod>(
        &self,
        src_image: &crate::Image,
        dst_buffer: &Buffer<T>,
        src_origin: [usize; 3],
        region: [usize; 3],
        dst_offset: usize,
        wait_list: &[&Event],
    ) -> Option<Result<E>> {
        let call = Call::new("clEnqueueCopyImageToBuffer", self.owner());
        dst_buffer.has_parent().then(|| {
            let (parent, offset) = dst_buffer.locate_pixels(call, dst_offset, src_image, region)?;
            self.copy_image_to_buffer(src_image, &parent, src_origin, region, offset, wait_list)
        })
    }

    #[cfg(has = "clEnqueueCopyBufferToImage")]
    #[inline]
    pub(crate) fn copy_parent_to_image<T: Pod>(
        &self,
        src_buffer: &Buffer<T>,
        dst_image: &crate::Image,
        src_offset: usize,
        dst_origin: [usize; 3],
        region: [usize; 3],
        wait_list: &[&Event],
    ) -> Option<Result<E>> {
        let call = Call::new("clEnqueueCopyBufferToImage", self.owner());
        src_buffer.has_parent().then(|| {
            let (parent, offset) = src_buffer.locate_pixels(call, src_offset, dst_image, region)?;
            self.copy_buffer_to_image(&parent, dst_image, offset, dst_origin, region, wait_list)
        })
    }
}

#[cfg(has = "clCreateKernelsInProgram")]
impl crate::Program {
    #[inline]
    pub(crate) fn create_kernels_by_name(&self) -> Option<Result<Vec<crate::Kernel>>> {
        let create = || {
            // SAFETY: the query only writes a string.
            let names = unsafe { self.info(crate::runtime::constants::CL_PROGRAM_KERNEL_NAMES) }?
                .string()?;
            let mut kernels = Vec::new();
            for name in names.split_terminator(';') {
                kernels.push(self.create_kernel(name)?);
            }
            Ok(kernels)
        };
        Some(create())
    }
}

#[cfg(has = "clEnqueueCopyBufferToImage")]
impl<T: Pod> Buffer<T> {
    #[inline]
    fn has_parent(&self) -> bool {
        self.get_state().parent.is_some()
    }

    /// The parent, or else this buffer.
    #[inline]
    fn get_root(&self) -> Result<Buffer<u8>> {
        self.get_state().parent.as_deref().unwrap_or(self).clone().try_into()
    }

    /// Checks the pixels at `offset`, and returns the parent with their byte offset in it.
    #[inline]
    fn locate_pixels(
        &self,
        call: Call,
        offset: usize,
        image: &crate::Image,
        region: [usize; 3],
    ) -> Result<(Buffer<u8>, usize)> {
        let offset = call.to_byte_count::<T>(offset)?;
        call.check_packed_pixels(self.byte_len(), offset, image, call.to_pixel_point(region))?;
        Ok((self.get_root()?, self.get_state().offset + offset))
    }
}
