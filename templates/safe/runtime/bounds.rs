//! Checks that offsets, sizes and regions stay inside memory. Not all drivers do so, and none can
//! for host memory. All arithmetic here is checked, and sizes are in bytes.

use std::fmt;

use super::Call;
#[cfg(has = "cl_image_format")]
use crate::Image;
use crate::{Error, ErrorKind, Result};

const OUT_OF_BOUNDS: &str = "the range reaches past the end of a buffer or slice";

/// A box in linear memory.
#[derive(Clone, Copy)]
pub(crate) struct Rect {
    /// The offset of the first byte.
    pub start: usize,
    /// The offset after the last byte.
    pub end: usize,
    pub row_pitch: usize,
    pub slice_pitch: usize,
}

impl Call {
    /// Fails with `reason` as the kind of the error, and `detail` as its message.
    #[inline(always)]
    pub(crate) fn reject_argument<T>(
        self,
        reason: &'static str,
        detail: fmt::Arguments<'_>,
    ) -> Result<T> {
        Err(Error::with_detail(self.command(), ErrorKind::InvalidArgument(reason), detail))
    }

    /// The size of `element_count` values of type `T`.
    #[inline(always)]
    pub fn to_byte_count<T>(self, element_count: usize) -> Result<usize> {
        const { assert!(size_of::<T>() > 0, "the elements of OpenCL memory must have a size") };
        match element_count.checked_mul(size_of::<T>()) {
            Some(byte_count) => Ok(byte_count),
            None => Err(make_overflow_error(self.command(), element_count, size_of::<T>())),
        }
    }

    /// An origin or region whose first coordinate counts values of type `T`.
    #[inline(always)]
    pub fn to_byte_point<T>(self, [x, y, z]: [usize; 3]) -> Result<[usize; 4]> {
        Ok([self.to_byte_count::<T>(x)?, y, z, 0])
    }

    /// An origin or region in pixels. The driver reads a fourth coordinate if an image has mipmaps.
    #[inline(always)]
    pub fn to_pixel_point(self, [x, y, z]: [usize; 3]) -> [usize; 4] {
        [x, y, z, 0]
    }

    /// Checks a range of a buffer of `capacity` bytes, whose elements are of type `T`.
    #[inline(always)]
    pub fn check_range<T>(self, capacity: usize, offset: usize, size: usize) -> Result<()> {
        match offset.checked_add(size) {
            Some(end) if end <= capacity => Ok(()),
            _ => Err(make_range_error(self.command(), [capacity, offset, size], size_of::<T>())),
        }
    }

    #[inline]
    fn check_end(self, what: &str, end: Option<usize>, capacity: usize) -> Result<usize> {
        match end {
            Some(end) if end <= capacity => Ok(end),
            Some(end) => self.reject_argument(
                OUT_OF_BOUNDS,
                format_args!("{what} needs {end} bytes, but the memory has {capacity}"),
            ),
            None => {
                self.reject_argument(OUT_OF_BOUNDS, format_args!("the end of {what} overflows"))
            }
        }
    }

    /// Checks a rectangle in memory of `capacity` bytes. A pitch of 0 means no padding.
    #[inline]
    pub fn check_rect(
        self,
        capacity: usize,
        origin: [usize; 4],
        region: [usize; 4],
        row_pitch: usize,
        slice_pitch: usize,
    ) -> Result<()> {
        self.locate_rect(capacity, origin, region, [row_pitch, slice_pitch]).map(drop)
    }

    #[inline]
    pub(crate) fn locate_rect(
        self,
        capacity: usize,
        origin: [usize; 4],
        region: [usize; 4],
        [row_pitch, slice_pitch]: [usize; 2],
    ) -> Result<Rect> {
        self.ensure(!region[..3].contains(&0), "a region is empty")?;
        let row_pitch = if row_pitch == 0 { region[0] } else { row_pitch };
        let plane_size = row_pitch.saturating_mul(region[1]);
        let slice_pitch = if slice_pitch == 0 { plane_size } else { slice_pitch };
        self.check_pitches([row_pitch, slice_pitch], [region[0], plane_size])?;
        let to_offset = |x: usize, y: usize, z: usize| {
            z.checked_mul(slice_pitch)?.checked_add(y.checked_mul(row_pitch)?)?.checked_add(x)
        };
        let start = to_offset(origin[0], origin[1], origin[2]);
        let size = to_offset(region[0], region[1] - 1, region[2] - 1);
        let end = start.zip(size).and_then(|(start, size)| start.checked_add(size));
        let end = self.check_end("the rectangle", end, capacity)?;
        if !slice_pitch.is_multiple_of(row_pitch) {
            return self.reject(
                super::constants::CL_INVALID_VALUE,
                format_args!(
                    "slice pitch {slice_pitch} is not a multiple of row pitch {row_pitch}, in bytes"
                ),
            );
        }
        Ok(Rect { start: start.unwrap_or(0), end, row_pitch, slice_pitch })
    }

    #[inline]
    fn check_pitches(self, pitches: [usize; 2], minimums: [usize; 2]) -> Result<()> {
        if pitches[0] >= minimums[0] && pitches[1] >= minimums[1] {
            return Ok(());
        }
        self.reject_argument(
            "a pitch is smaller than the region",
            format_args!(
                "a pitch is smaller than the region: the row and slice pitches are {pitches:?} bytes, and must be at least {minimums:?}"
            ),
        )
    }
}

#[cfg(has = "cl_image_format")]
impl Call {
    /// Checks a region of an image.
    #[inline]
    pub fn check_region(self, image: &Image, origin: [usize; 4], region: [usize; 4]) -> Result<()> {
        self.ensure(!region[..3].contains(&0), "a region is empty")?;
        let extent = image.extent();
        let is_inside = |axis: usize| {
            origin[axis].checked_add(region[axis]).is_some_and(|end| end <= extent[axis])
        };
        if is_inside(0) && is_inside(1) && is_inside(2) {
            return Ok(());
        }
        let (origin, region) = (&origin[..3], &region[..3]);
        self.reject_argument(
            "the region reaches past the edge of the image",
            format_args!("region {region:?} at {origin:?} exceeds the image's extent {extent:?}"),
        )
    }

    /// Checks that a region's pixels fit, without padding, at `offset` in `capacity` bytes.
    #[inline]
    pub fn check_packed_pixels(
        self,
        capacity: usize,
        offset: usize,
        image: &Image,
        region: [usize; 4],
    ) -> Result<()> {
        let pixel_size = self.require_pixel_size(image.pixel_size())?;
        let get_end = || {
            let pixel_count = region[0].checked_mul(region[1])?.checked_mul(region[2])?;
            pixel_count.checked_mul(pixel_size)?.checked_add(offset)
        };
        self.check_end("the region", get_end(), capacity).map(drop)
    }

    /// Checks that a region's pixels fit in `host`, and that `host` is aligned for them.
    #[inline]
    pub fn check_host_pixels<T>(
        self,
        host: *const [T],
        image: &Image,
        region: [usize; 4],
        row_pitch: usize,
        slice_pitch: usize,
    ) -> Result<()> {
        self.locate_host_pixels(host, image, region, [row_pitch, slice_pitch])?;
        self.ensure(
            host.addr().is_multiple_of(self.require_pixel_size(image.pixel_size())?),
            "the host memory is not aligned to a whole pixel",
        )
    }

    /// Returns the region in bytes, rows and slices, with its pitches. Whole rows and slices must
    /// fit in `host`, because a driver may touch their padding.
    #[inline]
    pub(crate) fn locate_host_pixels<T>(
        self,
        host: *const [T],
        image: &Image,
        region: [usize; 4],
        [row_pitch, slice_pitch]: [usize; 2],
    ) -> Result<([usize; 3], [usize; 2])> {
        let row_size = region[0].saturating_mul(self.require_pixel_size(image.pixel_size())?);
        // The layers of a 1D array are its second coordinate, and lie a slice pitch apart.
        let (row_count, slice_count) =
            if image.is_1d_array() { (1, region[1]) } else { (region[1], region[2]) };
        let row_pitch = if row_pitch == 0 { row_size } else { row_pitch };
        let plane_size = row_pitch.saturating_mul(row_count);
        if slice_pitch != 0 && !image.has_slices() {
            return self.reject(
                super::constants::CL_INVALID_VALUE,
                format_args!("the slice pitch must be 0 for a 1D or 2D image"),
            );
        }
        let pitches = [row_pitch, if slice_pitch == 0 { plane_size } else { slice_pitch }];
        self.check_pitches(pitches, [row_size, plane_size])?;
        let capacity = self.to_byte_count::<T>(host.len())?;
        self.check_end("the region", pitches[1].checked_mul(slice_count), capacity)?;
        Ok(([row_size, row_count, slice_count], pitches))
    }

    #[inline]
    pub(crate) fn require_pixel_size(self, pixel_size: Option<usize>) -> Result<usize> {
        const REASON: &str = "the size of this format's pixels is not known";
        pixel_size.ok_or_else(|| self.make_error(ErrorKind::InvalidArgument(REASON)))
    }
}

#[cold]
fn make_overflow_error(command: &'static str, element_count: usize, element_size: usize) -> Error {
    Error::with_detail(
        command,
        ErrorKind::InvalidArgument("a size or offset overflows"),
        format_args!("the size of {element_count} elements of {element_size} bytes overflows"),
    )
}

#[cold]
fn make_range_error(command: &'static str, bytes: [usize; 3], element_size: usize) -> Error {
    let (len, start) = (bytes[0] / element_size, bytes[1] / element_size);
    let end = start as u128 + (bytes[2] / element_size) as u128;
    Error::with_detail(
        command,
        ErrorKind::InvalidArgument(OUT_OF_BOUNDS),
        format_args!("elements {start}..{end} exceed the buffer's length {len}"),
    )
}
