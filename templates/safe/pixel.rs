#![cfg(has = "cl_image_format clGetImageInfo clCreateImage2D clCreateImage3D")]
//! The formats and colors of pixels.

use crate::{ChannelOrder, ChannelType, ImageFormat};

impl ImageFormat {
    /// Creates a format from a channel order and a channel data type.
    #[inline]
    pub const fn new(order: ChannelOrder, data_type: ChannelType) -> Self {
        Self { image_channel_order: order, image_channel_data_type: data_type }
    }

    /// Whether the format is packed and has padding bits.
    #[cfg(has = "clEnqueueFillImage")]
    #[inline]
    pub(crate) fn is_packed(self) -> bool {
        matches!(
            self.image_channel_data_type,
            ChannelType::UNORM_SHORT_555 | ChannelType::UNORM_INT_101010
        )
    }

    /// The size of a pixel in bytes. It is `None` for planar and vendor formats, and for formats
    /// whose padding depends on the driver.
    #[inline]
    pub fn pixel_size(self) -> Option<usize> {
        let is_rgb = match self.image_channel_order {
            ChannelOrder::RGB => true,
            #[cfg(has = "CL_RGBx")]
            ChannelOrder::RGBX => true,
            _ => false,
        };
        let channel = match self.image_channel_data_type {
            ChannelType::UNORM_SHORT_565 | ChannelType::UNORM_SHORT_555 => {
                return is_rgb.then_some(2);
            }
            ChannelType::UNORM_INT_101010 => return is_rgb.then_some(4),
            #[cfg(has = "CL_UNORM_INT_101010_2")]
            ChannelType::UNORM_INT_101010_2 => {
                return (self.image_channel_order == ChannelOrder::RGBA).then_some(4);
            }
            ChannelType::SNORM_INT8
            | ChannelType::UNORM_INT8
            | ChannelType::SIGNED_INT8
            | ChannelType::UNSIGNED_INT8 => 1,
            ChannelType::SNORM_INT16 | ChannelType::UNORM_INT16 | ChannelType::HALF_FLOAT => 2,
            ChannelType::SIGNED_INT16 | ChannelType::UNSIGNED_INT16 => 2,
            ChannelType::SIGNED_INT32 | ChannelType::UNSIGNED_INT32 | ChannelType::FLOAT => 4,
            _ => return None,
        };
        let channels = match self.image_channel_order {
            ChannelOrder::R
            | ChannelOrder::A
            | ChannelOrder::INTENSITY
            | ChannelOrder::LUMINANCE => 1,
            #[cfg(has = "CL_DEPTH")]
            ChannelOrder::DEPTH => 1,
            ChannelOrder::RG | ChannelOrder::RA => 2,
            ChannelOrder::RGBA | ChannelOrder::BGRA | ChannelOrder::ARGB => 4,
            #[cfg(has = "CL_ABGR CL_sRGBA CL_sBGRA")]
            ChannelOrder::ABGR | ChannelOrder::SRGBA | ChannelOrder::SBGRA => 4,
            _ => return None,
        };
        Some(channel * channels)
    }
}

/// The color that an image is filled with: `[f32; 4]` for normalized and floating-point formats, and
/// `[i32; 4]` or `[u32; 4]` for the others. A depth image uses the first component.
#[repr(C, align(16))]
#[derive(Clone, Copy, Debug)]
pub struct FillColor([u32; 4]);

#[cfg(has = "clEnqueueFillImage")]
impl FillColor {
    /// Clamps each channel to the range of `data_type`. Returns `None` if all channels are in range.
    #[inline]
    pub(crate) fn saturate(self, data_type: ChannelType) -> Option<Self> {
        let channels = self.0.map(|bits| match data_type {
            ChannelType::UNSIGNED_INT8 => bits.min(u8::MAX.into()),
            ChannelType::UNSIGNED_INT16 => bits.min(u16::MAX.into()),
            ChannelType::SIGNED_INT8 => (bits as i32).clamp(i8::MIN.into(), i8::MAX.into()) as u32,
            ChannelType::SIGNED_INT16 => {
                (bits as i32).clamp(i16::MIN.into(), i16::MAX.into()) as u32
            }
            ChannelType::SNORM_INT8 | ChannelType::SNORM_INT16 => {
                f32::from_bits(bits).clamp(-1.0, 1.0).to_bits()
            }
            _ => bits,
        });
        (channels != self.0).then_some(Self(channels))
    }
}

impl From<[f32; 4]> for FillColor {
    #[inline]
    fn from(color: [f32; 4]) -> Self {
        Self(bytemuck::cast(color))
    }
}

impl From<[i32; 4]> for FillColor {
    #[inline]
    fn from(color: [i32; 4]) -> Self {
        Self(bytemuck::cast(color))
    }
}

impl From<[u32; 4]> for FillColor {
    #[inline]
    fn from(color: [u32; 4]) -> Self {
        Self(color)
    }
}
