#![cfg(has = "cl_command_buffer_khr cl_sync_point_khr")]
//! Redirects of the commands that a command buffer records. `redirects.rs` describes their form.
#![allow(unused, reason = "the selected features may have none of these commands")]

use crate::runtime::{Call, Object};
use crate::{Buffer, MemUsage, Pod, Queue, Result};

#[cfg(has = "clCommandFillBufferKHR")]
impl crate::ext::CommandBufferKhr {
    /// Records a copy from a buffer of `len` patterns. The driver leaks memory for each command that
    /// it runs, so several smaller copies would leak more.
    #[inline]
    pub(crate) fn fill_buffer_by_copy<T: Pod>(
        &self,
        queue: Option<&Queue>,
        properties: &crate::CommandPropertiesKhr,
        buffer: &Buffer<T>,
        pattern: T,
        offset: usize,
        len: usize,
        wait_list: &[crate::SyncPointKhr],
    ) -> Option<Result<crate::SyncPointKhr>> {
        #[cfg(has = "clCommandCopyBufferKHR")]
        let record = Some(|| {
            let call = Call::new("clCommandFillBufferKHR", self.owner());
            call.get_handle(buffer)?;
            call.check_range::<T>(
                buffer.byte_len(),
                call.to_byte_count::<T>(offset)?,
                call.to_byte_count::<T>(len)?,
            )?;
            let staging =
                buffer.context()?.create_buffer(MemUsage::READ_WRITE, &vec![pattern; len])?;
            self.record_copy_buffer(queue, properties, &staging, buffer, 0, offset, len, wait_list)
        });
        #[cfg(lacks = "clCommandCopyBufferKHR")]
        let record = None::<fn() -> _>;
        record.map(|record| record())
    }
}

#[cfg(has = "clCommandFillImageKHR")]
impl crate::ext::CommandBufferKhr {
    /// Records a copy from a buffer that has the pixels of `region`.
    #[inline]
    pub(crate) fn fill_image_by_copy(
        &self,
        queue: Option<&Queue>,
        properties: &crate::CommandPropertiesKhr,
        image: &crate::Image,
        color: crate::FillColor,
        origin: [usize; 3],
        region: [usize; 3],
        wait_list: &[crate::SyncPointKhr],
    ) -> Option<Result<crate::SyncPointKhr>> {
        #[cfg(has = "clCommandCopyBufferToImageKHR clEnqueueFillImage")]
        let record = image.pixel_size().map(|_| {
            || {
                let call = Call::new("clCommandFillImageKHR", self.owner());
                call.get_handle(image)?;
                call.check_region(image, call.to_pixel_point(origin), call.to_pixel_point(region))?;
                // The driver converts `color` in an image of one pixel.
                let (context, shape) = (image.context()?, crate::ImageShape::D2(1, 1));
                let sample =
                    context.create_image_zeroed(MemUsage::READ_WRITE, image.get_format(), shape)?;
                let sample_queue =
                    context.create_queue(&context.devices()?[0], crate::QueueFlags::empty())?;
                let fill = sample_queue.fill_image(&sample, color, [0; 3], [1; 3], &[])?;
                let pixel = sample_queue.read_image_to_vec::<u8>(&sample, &[&fill])?;
                let staging = context
                    .create_buffer(MemUsage::READ_WRITE, &pixel.repeat(region.iter().product()))?;
                self.record_copy_buffer_to_image(
                    queue, properties, &staging, image, 0, origin, region, wait_list,
                )
            }
        });
        #[cfg(lacks = "clCommandCopyBufferToImageKHR clEnqueueFillImage")]
        let record = None::<fn() -> _>;
        record.map(|record| record())
    }
}

#[cfg(has = "clCommandCopyImageKHR")]
impl crate::ext::CommandBufferKhr {
    #[inline]
    pub(crate) fn record_layer_copy_through_buffer(
        &self,
        queue: Option<&Queue>,
        properties: &crate::CommandPropertiesKhr,
        src_image: &crate::Image,
        dst_image: &crate::Image,
        src_origin: [usize; 3],
        dst_origin: [usize; 3],
        region: [usize; 3],
        wait_list: &[crate::SyncPointKhr],
    ) -> Option<Result<crate::SyncPointKhr>> {
        #[cfg(has = "clCommandCopyBufferToImageKHR clCommandCopyImageToBufferKHR")]
        let record = src_image.pixel_size().filter(|_| src_image == dst_image).map(|pixel_size| {
            move || {
                let call = Call::new("clCommandCopyImageKHR", self.owner());
                call.get_handle(src_image)?;
                for origin in [src_origin, dst_origin] {
                    call.check_region(
                        src_image,
                        call.to_pixel_point(origin),
                        call.to_pixel_point(region),
                    )?;
                }
                let size = region.iter().product::<usize>() * pixel_size;
                let staging =
                    src_image.context()?.create_buffer_zeroed::<u8>(MemUsage::READ_WRITE, size)?;
                let staged = self.record_copy_image_to_buffer(
                    queue, properties, src_image, &staging, src_origin, region, 0, wait_list,
                )?;
                self.record_copy_buffer_to_image(
                    queue,
                    properties,
                    &staging,
                    dst_image,
                    0,
                    dst_origin,
                    region,
                    &[staged],
                )
            }
        });
        #[cfg(lacks = "clCommandCopyBufferToImageKHR clCommandCopyImageToBufferKHR")]
        let record = None::<fn() -> _>;
        record.map(|record| record())
    }
}
