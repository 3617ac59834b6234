#![cfg(has = "cl_image_format clGetImageInfo clCreateImage2D clCreateImage3D")]
//! Images.

use std::ffi::c_void;

use crate::argument::{HandleArg, implement_object_argument};
use crate::memory::{check_kind, define_memory_kind};
use crate::runtime::constants::{CL_MEM_OBJECT_IMAGE1D_ARRAY, CL_MEM_OBJECT_IMAGE2D_ARRAY};
use crate::runtime::{Call, Object};
use crate::{Context, ImageFormat, Mem, MemFlags, MemObjectType, MemUsage, Pod, Result};

/// Device memory that holds pixels of one format. A clone is another handle to the same memory.
///
/// ```no_run
/// # use @@crate@@::*;
/// # let device = default_device()?;
/// # let context = Context::new(&[&device])?;
/// # let queue = context.create_queue(&device, QueueFlags::empty())?;
/// let format = ImageFormat::new(ChannelOrder::RGBA, ChannelType::UNSIGNED_INT8);
/// let image = context.create_image_zeroed(MemUsage::READ_WRITE, format, ImageShape::D2(2, 2))?;
/// let bottom_row = ImageRegion::new([2, 1]).origin([0, 1]);
/// queue.write_region(&image, bottom_row, &[7u32, 8], &[])?;
/// assert_eq!(queue.read_image_to_vec::<u32>(&image, &[])?, [0, 0, 7, 8]);
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Image {
    mem: Mem,
    extent: [usize; 3],
    pixel_size: Option<usize>,
    format: ImageFormat,
    kind: MemObjectType,
}

define_memory_kind!(Image);
implement_object_argument!(Image, Image, ());

impl Eq for Image {}

impl std::hash::Hash for Image {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        self.mem.hash(state);
    }
}

impl Image {
    #[inline]
    fn from_mem(mem: Mem) -> Result<Self> {
        let kind = mem.mem_type()?;
        let format = ImageFormat::new(crate::ChannelOrder::R, crate::ChannelType::FLOAT);
        let mut image = Self { mem, extent: [0; 3], pixel_size: None, format, kind };
        image.extent = match kind {
            MemObjectType::IMAGE2D => [image.width()?, image.height()?, 1],
            MemObjectType::IMAGE3D => [image.width()?, image.height()?, image.depth()?],
            #[cfg(has = "CL_MEM_OBJECT_IMAGE1D CL_MEM_OBJECT_IMAGE1D_BUFFER")]
            MemObjectType::IMAGE1D | MemObjectType::IMAGE1D_BUFFER => [image.width()?, 1, 1],
            #[cfg(has = "CL_MEM_OBJECT_IMAGE1D_ARRAY CL_IMAGE_ARRAY_SIZE")]
            MemObjectType::IMAGE1D_ARRAY => [image.width()?, image.array_size()?, 1],
            #[cfg(has = "CL_MEM_OBJECT_IMAGE2D_ARRAY CL_IMAGE_ARRAY_SIZE")]
            MemObjectType::IMAGE2D_ARRAY => [image.width()?, image.height()?, image.array_size()?],
            _ => check_kind(&image, false).map(|()| [0; 3])?,
        };
        let reported = image.element_size()?;
        image.format = image.format()?;
        image.pixel_size = image.format.pixel_size().filter(|size| *size == reported);
        Ok(image)
    }

    /// The region that covers the whole image: its width, its height or the layers of a 1D array,
    /// and its depth or the layers of a 2D array. An unused dimension is 1.
    #[inline]
    pub fn extent(&self) -> [usize; 3] {
        self.extent
    }

    /// The size of a pixel in bytes. If it is unknown, safe code cannot transfer the pixels.
    #[inline]
    pub fn pixel_size(&self) -> Option<usize> {
        self.pixel_size
    }

    #[inline]
    pub(crate) fn is_1d_array(&self) -> bool {
        self.kind.raw() == CL_MEM_OBJECT_IMAGE1D_ARRAY
    }

    /// Whether host memory for the image has a slice pitch.
    #[inline]
    pub(crate) fn has_slices(&self) -> bool {
        self.is_1d_array()
            || self.kind == MemObjectType::IMAGE3D
            || self.kind.raw() == CL_MEM_OBJECT_IMAGE2D_ARRAY
    }

    #[inline]
    pub(crate) fn get_format(&self) -> ImageFormat {
        self.format
    }
}

/// The dimensions of an image, in pixels.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[doc(alias = "cl_image_desc")]
#[non_exhaustive]
pub enum ImageShape {
    /// A width.
    #[cfg(has = "clCreateImage")]
    D1(usize),
    /// A width and a number of layers.
    #[cfg(has = "clCreateImage")]
    D1Array(usize, usize),
    /// A width and a height.
    D2(usize, usize),
    /// A width, a height and a number of layers.
    #[cfg(has = "clCreateImage")]
    D2Array(usize, usize, usize),
    /// A width, a height and a depth.
    D3(usize, usize, usize),
}

impl ImageShape {
    /// The kind of image, and its width, height, depth and layers, with 1 for each unused dimension.
    #[inline]
    fn to_dimensions(self) -> (MemObjectType, [usize; 4]) {
        match self {
            #[cfg(has = "clCreateImage")]
            Self::D1(width) => (MemObjectType::IMAGE1D, [width, 1, 1, 1]),
            #[cfg(has = "clCreateImage")]
            Self::D1Array(width, layers) => (MemObjectType::IMAGE1D_ARRAY, [width, 1, 1, layers]),
            Self::D2(width, height) => (MemObjectType::IMAGE2D, [width, height, 1, 1]),
            #[cfg(has = "clCreateImage")]
            Self::D2Array(width, height, layers) => {
                (MemObjectType::IMAGE2D_ARRAY, [width, height, 1, layers])
            }
            Self::D3(width, height, depth) => (MemObjectType::IMAGE3D, [width, height, depth, 1]),
        }
    }

    #[cfg(has = "clCreateImage")]
    #[inline]
    fn to_descriptor(self) -> crate::sys::cl_image_desc {
        let (kind, [image_width, image_height, image_depth, image_array_size]) =
            self.to_dimensions();
        let image_type = kind.raw();
        crate::sys::cl_image_desc {
            image_type,
            image_width,
            image_height,
            image_depth,
            image_array_size,
            ..Default::default()
        }
    }

    /// Checks a new image of this shape, and returns the pixel size and the total size in bytes.
    #[inline]
    fn check_arguments(
        self,
        call: Call,
        context: &Context,
        usage: MemUsage,
        format: ImageFormat,
    ) -> Result<(usize, usize)> {
        let (pixel_size, (kind, dimensions)) =
            (call.require_pixel_size(format.pixel_size())?, self.to_dimensions());
        let size =
            dimensions.iter().try_fold(pixel_size, |size, len| size.checked_mul(*len)).unwrap_or(0);
        call.ensure(size > 0, "the image is empty, or too large")?;
        call.check_mem_flags(usage.raw())?;
        call.check_image_size(context, dimensions, kind == MemObjectType::IMAGE3D, size)?;
        Ok((pixel_size, size))
    }
}

/// The initial pixels of an image, aligned to the size of one as the specification requires.
enum AlignedPixels<'a> {
    Borrowed(&'a [u8]),
    /// A copy, and the offset at which it is aligned.
    Owned(Vec<u8>, usize),
}

impl<'a> AlignedPixels<'a> {
    /// Checks the arguments of a new image. Without `bytes`, the pixels are zero.
    #[inline]
    fn new(
        call: Call,
        context: &Context,
        usage: MemUsage,
        format: ImageFormat,
        shape: ImageShape,
        bytes: Option<&'a [u8]>,
    ) -> Result<Self> {
        let (pixel_size, size) = shape.check_arguments(call, context, usage, format)?;
        if let Some(len) = bytes.map(<[u8]>::len).filter(|len| *len != size) {
            let detail = format_args!(
                "the data has {len} bytes, which is not the size of the image, {size}"
            );
            return call.reject_argument("the data is not the size of the image", detail);
        }
        if let Some(bytes) = bytes.filter(|bytes| bytes.as_ptr().addr().is_multiple_of(pixel_size))
        {
            return Ok(Self::Borrowed(bytes));
        }
        // SAFETY: zero is a valid byte.
        let mut copy: Vec<u8> = unsafe { call.allocate_zeroed(size.saturating_add(pixel_size)) }?;
        let offset = copy.as_ptr().addr().next_multiple_of(pixel_size) - copy.as_ptr().addr();
        if let Some(bytes) = bytes {
            copy[offset..][..size].copy_from_slice(bytes);
        }
        Ok(Self::Owned(copy, offset))
    }

    #[inline]
    fn as_ptr(&self) -> *mut c_void {
        let start = match self {
            Self::Borrowed(bytes) => bytes.as_ptr(),
            Self::Owned(copy, offset) => copy[*offset..].as_ptr(),
        };
        start.cast_mut().cast()
    }
}

impl Context {
    /// Creates an image from a copy of `pixels`, with the command that the platform supports.
    /// The rows of `pixels` have no padding.
    #[doc(alias("clCreateImage", "clCreateImage2D", "clCreateImage3D"))]
    #[inline]
    pub fn create_image<T: Pod>(
        &self,
        usage: MemUsage,
        format: ImageFormat,
        shape: ImageShape,
        pixels: &[T],
    ) -> Result<Image> {
        let call = Call::new("clCreateImage", self.owner());
        let pixels = AlignedPixels::new(
            call,
            self,
            usage,
            format,
            shape,
            Some(bytemuck::cast_slice(pixels)),
        )?;
        self.create_image_from(usage, format, shape, &pixels)
    }

    #[inline]
    fn create_image_from(
        &self,
        usage: MemUsage,
        format: ImageFormat,
        shape: ImageShape,
        pixels: &AlignedPixels<'_>,
    ) -> Result<Image> {
        let (flags, pixels) = (MemFlags::from(usage) | MemFlags::COPY_HOST_PTR, pixels.as_ptr());
        // SAFETY: the pixels cover the image, and are copied during the call.
        unsafe {
            match shape {
                #[cfg(has = "clCreateImage")]
                _ if self.dispatch().core().clCreateImage.is_some() => {
                    self.create_image_unchecked(flags, &format, &shape.to_descriptor(), pixels)
                }
                ImageShape::D2(width, height) => {
                    self.create_image_2d_unchecked(flags, &format, width, height, 0, pixels)
                }
                ImageShape::D3(width, height, depth) => self
                    .create_image_3d_unchecked(flags, &format, width, height, depth, 0, 0, pixels),
                #[cfg(has = "clCreateImage")]
                _ => Err(crate::Error::from_missing_command("clCreateImage", self.dispatch())),
            }
        }
    }

    /// Creates a zero-initialized image.
    #[doc(alias = "clCreateImage")]
    #[inline]
    pub fn create_image_zeroed(
        &self,
        usage: MemUsage,
        format: ImageFormat,
        shape: ImageShape,
    ) -> Result<Image> {
        let call = Call::new("clCreateImage", self.owner());
        #[cfg(has = "clEnqueueFillImage")]
        if let (_, size) = shape.check_arguments(call, self, usage, format)?
            // A fill need not write the padding bits of a packed pixel.
            && !format.is_packed()
            && let Some(device) = self.find_fill_device(usage.raw(), size, true)
        {
            let no_pixels = std::ptr::null_mut();
            // SAFETY: the fill writes every pixel before the image is returned.
            let image = unsafe {
                self.create_image_unchecked(
                    usage.into(),
                    &format,
                    &shape.to_descriptor(),
                    no_pixels,
                )
            }?;
            let fill = |queue: &crate::Queue| {
                queue.fill_image(&image, [0u32; 4], [0; 3], image.extent(), &[])
            };
            // After a failure, a copy may still succeed: another device may support the format.
            if self.run_command(&device, &fill).is_ok() {
                return Ok(image);
            }
        }
        let pixels = AlignedPixels::new(call, self, usage, format, shape, None)?;
        self.create_image_from(usage, format, shape, &pixels)
    }

    /// [`Self::create_image`] with properties.
    #[cfg(has = "clCreateImageWithProperties")]
    #[doc(alias = "clCreateImageWithProperties")]
    #[inline]
    pub fn create_image_with_properties<T: Pod>(
        &self,
        properties: &crate::MemProperties,
        usage: MemUsage,
        format: ImageFormat,
        shape: ImageShape,
        pixels: &[T],
    ) -> Result<Image> {
        let call = Call::new("clCreateImageWithProperties", self.owner());
        let pixels = AlignedPixels::new(
            call,
            self,
            usage,
            format,
            shape,
            Some(bytemuck::cast_slice(pixels)),
        )?;
        let (flags, pixels) = (MemFlags::from(usage) | MemFlags::COPY_HOST_PTR, pixels.as_ptr());
        // SAFETY: the pixels cover the image, and are copied during the call.
        unsafe {
            self.create_image_with_properties_unchecked(
                properties,
                flags,
                &format,
                &shape.to_descriptor(),
                pixels,
            )
        }
    }
}
