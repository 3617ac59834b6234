//! Transfers that take one value for their rectangle or their region of an image.

use crate::runtime::{Call, Completion, Object};
use crate::{Buffer, Event, HostStorage, HostStorageMut, Pending, Pod, Queue, Result, Scope};

/// Extends one to three coordinates to three.
#[allow(dead_code, reason = "the selected version may have no such transfer")]
#[inline]
const fn pad<const N: usize>(coordinates: [usize; N], default: usize) -> [usize; 3] {
    const { assert!(N >= 1 && N <= 3, "there must be one to three coordinates") };
    let (y, z) = (
        if N > 1 { coordinates[1] } else { default },
        if N > 2 { coordinates[2] } else { default },
    );
    [coordinates[0], y, z]
}

/// Defines the blocking, owned and scoped forms of a transfer, each of which calls its positional form.
#[allow(unused_macros, reason = "the selected version may have no such transfer")]
macro_rules! define_transfers {
    (
        $doc:literal, ($object:ty, $region_type:ty, $storage:ident $(, $mut:tt)?),
        $blocking:ident $owned:ident $scoped:ident => $to_blocking:ident $to_owned:ident $to_scoped:ident,
        |$region:ident| $($argument:expr),+
    ) => {
        #[doc = $doc]
        ///
        /// It blocks until the transfer has ended.
        #[inline]
        pub fn $blocking<T: Pod>(&self, memory: &$object, $region: $region_type, data: &$($mut)? [T], wait_list: &[&Event]) -> Result<()> {
            self.$to_blocking(memory, $($argument,)+ data, wait_list)
        }

        #[doc = $doc]
        ///
        /// It does not block: the result owns `data`, and returns it when the transfer has ended.
        #[inline]
        pub fn $owned<T: Pod, S: $storage<T>>(&self, memory: &$object, $region: $region_type, data: S, wait_list: &[&Event]) -> Result<Pending<T, S>> {
            self.$to_owned(memory, $($argument,)+ data, wait_list)
        }

        #[doc = $doc]
        ///
        /// It does not block: `data` stays borrowed until [`scope`](crate::scope) returns.
        #[inline]
        pub fn $scoped<'scope, T: Pod>(&self, scope: &'scope Scope<'scope, '_>, memory: &$object, $region: $region_type, data: &'scope $($mut)? [T], wait_list: &[&Event]) -> Result<Event> {
            self.$to_scoped(scope, memory, $($argument,)+ data, wait_list)
        }
    };
}

/// A rectangle, or a box, that is copied from a source to a destination. All values count elements,
/// rows and slices. By default it starts at the origin of both, and neither has padding.
///
/// ```no_run
/// # use @@crate@@::*;
/// # let device = default_device()?;
/// # let context = Context::new(&[&device])?;
/// # let queue = context.create_queue(&device, QueueFlags::empty())?;
/// let matrix = context.create_buffer(MemUsage::READ_WRITE, &[0, 1, 2, 3, 4, 5, 6, 7, 8])?;
/// let (corner, mut data) = (Rect::new([2, 2]).src_origin([1, 1]).src_row_pitch(3), [0; 4]);
/// queue.read_rect(&matrix, corner, &mut data, &[])?;
/// assert_eq!(data, [4, 5, 7, 8]);
/// # Ok::<(), Error>(())
/// ```
#[cfg(has = "clEnqueueReadBufferRect clEnqueueWriteBufferRect clEnqueueCopyBufferRect")]
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct Rect {
    size: [usize; 3],
    /// Each of these has the source's value, and then the destination's.
    origins: [[usize; 3]; 2],
    row_pitches: [usize; 2],
    slice_pitches: [usize; 2],
}

#[cfg(has = "clEnqueueReadBufferRect clEnqueueWriteBufferRect clEnqueueCopyBufferRect")]
impl Rect {
    /// A rectangle of `[width]`, `[width, height]` or `[width, height, depth]`.
    #[inline]
    pub const fn new<const N: usize>(size: [usize; N]) -> Self {
        Self {
            size: pad(size, 1),
            origins: [[0; 3]; 2],
            row_pitches: [0; 2],
            slice_pitches: [0; 2],
        }
    }

    /// Sets its position in the source.
    #[inline]
    pub const fn src_origin<const N: usize>(self, origin: [usize; N]) -> Self {
        Self { origins: [pad(origin, 0), self.origins[1]], ..self }
    }

    /// Sets its position in the destination.
    #[inline]
    pub const fn dst_origin<const N: usize>(self, origin: [usize; N]) -> Self {
        Self { origins: [self.origins[0], pad(origin, 0)], ..self }
    }

    /// Sets the number of elements from one row of the source to the next.
    #[inline]
    pub const fn src_row_pitch(self, pitch: usize) -> Self {
        Self { row_pitches: [pitch, self.row_pitches[1]], ..self }
    }

    /// Sets the number of elements from one row of the destination to the next.
    #[inline]
    pub const fn dst_row_pitch(self, pitch: usize) -> Self {
        Self { row_pitches: [self.row_pitches[0], pitch], ..self }
    }

    /// Sets the number of elements from one slice of the source to the next.
    #[inline]
    pub const fn src_slice_pitch(self, pitch: usize) -> Self {
        Self { slice_pitches: [pitch, self.slice_pitches[1]], ..self }
    }

    /// Sets the number of elements from one slice of the destination to the next.
    #[inline]
    pub const fn dst_slice_pitch(self, pitch: usize) -> Self {
        Self { slice_pitches: [self.slice_pitches[0], pitch], ..self }
    }
}

#[cfg(has = "clEnqueueReadBufferRect clEnqueueWriteBufferRect clEnqueueCopyBufferRect")]
impl<E: Completion> Queue<E> {
    define_transfers!(
        "Copies `rect` from the buffer `memory` to `data`.", (Buffer<T>, Rect, HostStorageMut, mut),
        read_rect read_rect_owned read_rect_scoped => read_buffer_rect read_buffer_rect_owned read_buffer_rect_scoped,
        |rect| rect.origins[0], rect.origins[1], rect.size,
        rect.row_pitches[0], rect.slice_pitches[0], rect.row_pitches[1], rect.slice_pitches[1]
    );
    define_transfers!(
        "Copies `rect` from `data` to the buffer `memory`.", (Buffer<T>, Rect, HostStorage),
        write_rect write_rect_owned write_rect_scoped => write_buffer_rect write_buffer_rect_owned write_buffer_rect_scoped,
        |rect| rect.origins[1], rect.origins[0], rect.size,
        rect.row_pitches[1], rect.slice_pitches[1], rect.row_pitches[0], rect.slice_pitches[0]
    );

    /// Copies `rect` from `src_buffer` to `dst_buffer`.
    #[inline]
    pub fn copy_rect<T: Pod>(
        &self,
        src_buffer: &Buffer<T>,
        dst_buffer: &Buffer<T>,
        rect: Rect,
        wait_list: &[&Event],
    ) -> Result<E> {
        let Rect { size, origins, row_pitches: rows, slice_pitches: slices } = rect;
        self.copy_buffer_rect(
            src_buffer, dst_buffer, origins[0], origins[1], size, rows[0], slices[0], rows[1],
            slices[1], wait_list,
        )
    }
}

/// A region of an image, in pixels, with the layout of its host memory. By default it starts at the
/// image's origin, and the host memory has no padding.
#[cfg(has = "clEnqueueReadImage clEnqueueWriteImage clEnqueueCopyImage")]
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct ImageRegion {
    size: [usize; 3],
    origin: [usize; 3],
    row_pitch: usize,
    slice_pitch: usize,
}

#[cfg(has = "clEnqueueReadImage clEnqueueWriteImage clEnqueueCopyImage")]
impl ImageRegion {
    /// A region of `[width]`, `[width, height]` or `[width, height, depth]`. The layers of an array
    /// are its last coordinate.
    #[inline]
    pub const fn new<const N: usize>(size: [usize; N]) -> Self {
        Self { size: pad(size, 1), origin: [0; 3], row_pitch: 0, slice_pitch: 0 }
    }

    /// Sets its position in the image.
    #[inline]
    pub const fn origin<const N: usize>(self, origin: [usize; N]) -> Self {
        Self { origin: pad(origin, 0), ..self }
    }

    /// Sets the number of host elements from one row to the next.
    #[inline]
    pub const fn row_pitch(self, row_pitch: usize) -> Self {
        Self { row_pitch, ..self }
    }

    /// Sets the number of host elements from one slice or layer to the next.
    #[inline]
    pub const fn slice_pitch(self, slice_pitch: usize) -> Self {
        Self { slice_pitch, ..self }
    }
}

#[cfg(has = "clEnqueueReadImage clEnqueueWriteImage clEnqueueCopyImage")]
impl crate::Image {
    /// The region that covers the whole image.
    #[inline]
    pub fn region(&self) -> ImageRegion {
        ImageRegion::new(self.extent())
    }

    /// The number of values of type `T` that the pixels fill.
    #[inline]
    fn count_elements<T>(&self, call: Call) -> Result<usize> {
        let size =
            call.require_pixel_size(self.pixel_size())? * self.extent().iter().product::<usize>();
        let element_size = call.to_byte_count::<T>(1)?;
        call.ensure(
            size.is_multiple_of(element_size),
            "the image is not a whole number of elements",
        )?;
        Ok(size / element_size)
    }
}

#[cfg(has = "clEnqueueReadImage clEnqueueWriteImage clEnqueueCopyImage")]
impl<E: Completion> Queue<E> {
    define_transfers!(
        "Copies `region` from the image `memory` to `data`.", (crate::Image, ImageRegion, HostStorageMut, mut),
        read_region read_region_owned read_region_scoped => read_image read_image_owned read_image_scoped,
        |region| region.origin, region.size, region.row_pitch, region.slice_pitch
    );
    define_transfers!(
        "Copies `data` to `region` of the image `memory`.", (crate::Image, ImageRegion, HostStorage),
        write_region write_region_owned write_region_scoped => write_image write_image_owned write_image_scoped,
        |region| region.origin, region.size, region.row_pitch, region.slice_pitch
    );

    /// Copies `region` of `src_image` to `dst_origin` in `dst_image`.
    #[inline]
    pub fn copy_region<const N: usize>(
        &self,
        src_image: &crate::Image,
        dst_image: &crate::Image,
        region: ImageRegion,
        dst_origin: [usize; N],
        wait_list: &[&Event],
    ) -> Result<E> {
        self.copy_image(
            src_image,
            dst_image,
            region.origin,
            pad(dst_origin, 0),
            region.size,
            wait_list,
        )
    }

    /// Sets every pixel in `region` of `image` to `color`.
    #[cfg(has = "clEnqueueFillImage")]
    #[inline]
    pub fn fill_region(
        &self,
        image: &crate::Image,
        color: impl Into<crate::FillColor>,
        region: ImageRegion,
        wait_list: &[&Event],
    ) -> Result<E> {
        self.fill_image(image, color, region.origin, region.size, wait_list)
    }

    /// Reads all pixels of `image`, without padding, and blocks until the transfer has ended.
    #[inline]
    pub fn read_image_to_vec<T: Pod>(
        &self,
        image: &crate::Image,
        wait_list: &[&Event],
    ) -> Result<Vec<T>> {
        let call = Call::new("clEnqueueReadImage", self.owner());
        // SAFETY: the all-zero bit pattern is valid for every `Pod` type.
        let mut data = unsafe { call.allocate_zeroed(image.count_elements::<T>(call)?) }?;
        self.read_region(image, image.region(), &mut data, wait_list)?;
        Ok(data)
    }

    /// Replaces all pixels of `image` with `data`, which has no padding, and blocks until the
    /// transfer has ended.
    #[inline]
    pub fn write_whole_image<T: Pod>(
        &self,
        image: &crate::Image,
        data: &[T],
        wait_list: &[&Event],
    ) -> Result<()> {
        let call = Call::new("clEnqueueWriteImage", self.owner());
        let (actual, expected) = (data.len(), image.count_elements::<T>(call)?);
        if actual != expected {
            let detail =
                format_args!("the data has {actual} elements, and the image has {expected}");
            return call.reject_argument("the data is not the size of the image", detail);
        }
        self.write_region(image, image.region(), data, wait_list)
    }
}
