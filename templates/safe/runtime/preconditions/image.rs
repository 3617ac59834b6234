//! Preconditions on images.

use super::{get_limit, visit_devices};
use crate::runtime::Call;
use crate::runtime::constants::*;
use crate::{Context, Image, Result};

impl Call {
    /// Checks that some device of `context` supports an image of `size` bytes with these
    /// dimensions: the width, the height, the depth and the number of layers.
    #[inline]
    pub(crate) fn check_image_size(
        self,
        context: &Context,
        dimensions: [usize; 4],
        is_3d: bool,
        size: usize,
    ) -> Result<()> {
        let keys = match is_3d {
            true => [CL_DEVICE_IMAGE3D_MAX_WIDTH, CL_DEVICE_IMAGE3D_MAX_HEIGHT],
            false => [CL_DEVICE_IMAGE2D_MAX_WIDTH, CL_DEVICE_IMAGE2D_MAX_HEIGHT],
        };
        let keys = [keys[0], keys[1], CL_DEVICE_IMAGE3D_MAX_DEPTH, CL_DEVICE_IMAGE_MAX_ARRAY_SIZE];
        let (mut has_images, mut fits) = (false, false);
        visit_devices(context, &mut |device| {
            let is_within_limit = |axis: usize| {
                let limit: usize =
                    if dimensions[axis] > 1 { get_limit(device, keys[axis]) } else { 0 };
                limit == 0 || dimensions[axis] <= limit
            };
            if get_limit::<u32>(device, CL_DEVICE_IMAGE_SUPPORT) != 0 {
                has_images = true;
                fits |= (0..4).all(is_within_limit);
            }
        })?;
        if !has_images {
            let detail = format_args!("no device of the context supports images");
            return self.reject(CL_INVALID_OPERATION, detail);
        }
        if !fits {
            let detail = format_args!(
                "width, height, depth and layers {dimensions:?} exceed the devices' limits"
            );
            return self.reject(CL_INVALID_IMAGE_SIZE, detail);
        }
        self.check_size(context, size as u64, CL_INVALID_IMAGE_SIZE)
    }

    /// Checks that two images have one format, and that the regions of a copy do not overlap.
    #[inline]
    pub fn check_image_copy(
        self,
        src_image: &Image,
        dst_image: &Image,
        src_origin: [usize; 3],
        dst_origin: [usize; 3],
        region: [usize; 3],
    ) -> Result<()> {
        let (src_format, dst_format) = (src_image.get_format(), dst_image.get_format());
        if src_format != dst_format {
            let detail =
                format_args!("the source is {src_format:?}, and the destination is {dst_format:?}");
            return self.reject(CL_IMAGE_FORMAT_MISMATCH, detail);
        }
        let overlaps_on = |axis: usize| src_origin[axis].abs_diff(dst_origin[axis]) < region[axis];
        self.check_no_overlap(src_image.as_raw() == dst_image.as_raw() && (0..3).all(overlaps_on))
    }
}
