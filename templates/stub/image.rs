//! The format and geometry of an image.

use crate::args::Args;
use crate::codes::*;
use crate::support::Result;
use crate::value::Value;

pub struct Image {
    /// Its `cl_mem_object_type`.
    pub kind: usize,
    /// Its size in pixels along each coordinate of an origin. An array's layers are the last one.
    pub extent: [usize; 3],
    /// The stride in bytes of the second and third coordinates.
    pub pitches: [usize; 2],
    /// The handle of the memory object whose bytes it shares, or 0.
    pub source: usize,
    /// Its channel order and channel type.
    format: [usize; 2],
    pixel_size: usize,
}

impl Image {
    /// An image that is shared from another API has 16 by 16 pixels of RGBA.
    pub fn new(args: &Args) -> Result<Self> {
        let (format, description) = (args.get_value("image_format"), args.get_value("image_desc"));
        let format = if args.has_param("image_format") {
            format.to_words()
        } else {
            [CL_RGBA, CL_UNORM_INT8]
        };
        let get_word = |name| args.get_word(&format!("image_{name}"));
        let kind = if args.has_param("image_depth") {
            CL_MEM_OBJECT_IMAGE3D
        } else {
            CL_MEM_OBJECT_IMAGE2D
        };
        let [kind, width, height, depth, layers, row, slice] = if args.has_param("image_desc") {
            description.to_words()
        } else if args.has_param("image_width") {
            let [row, slice] = ["row_pitch", "slice_pitch"].map(get_word);
            [kind, get_word("width"), get_word("height"), get_word("depth"), 0, row, slice]
        } else {
            [kind, 16, 16, 0, 0, 0, 0]
        };
        let extent = match kind {
            CL_MEM_OBJECT_IMAGE3D => [width, height, depth],
            CL_MEM_OBJECT_IMAGE2D_ARRAY => [width, height, layers],
            CL_MEM_OBJECT_IMAGE2D => [width, height, 1],
            CL_MEM_OBJECT_IMAGE1D_ARRAY => [width, layers, 1],
            _ => [width, 1, 1],
        };
        // The last member is a handle, in a union or not.
        let last = description.items().last();
        let source = last.map_or(0, |last| last.items().first().unwrap_or(last).word());
        let pixel_size = get_pixel_size(format).ok_or(CL_INVALID_IMAGE_FORMAT_DESCRIPTOR)?;
        let image = Self { kind, extent, pitches: [0; 2], source, format, pixel_size };
        let [row, slice] = image.convert_host_pitches([row, slice]);
        let row = row.max(width.saturating_mul(pixel_size));
        Ok(Self { pitches: [row, slice.max(row.saturating_mul(extent[1]))], ..image })
    }

    pub fn get_size(&self) -> usize {
        self.pitches[1].saturating_mul(self.extent[2])
    }

    /// Converts the first coordinate of an origin or a region from pixels to bytes.
    pub fn scale_to_bytes(&self, [x, y, z]: [usize; 3]) -> [usize; 3] {
        [x.saturating_mul(self.pixel_size), y, z]
    }

    /// Converts host pitches to strides. The slice pitch of a 1D array is the stride of its layers.
    pub fn convert_host_pitches(&self, [row, slice]: [usize; 2]) -> [usize; 2] {
        if self.kind == CL_MEM_OBJECT_IMAGE1D_ARRAY { [row.max(slice), 0] } else { [row, slice] }
    }

    /// Returns `CL_IMAGE_ROW_PITCH` and `CL_IMAGE_SLICE_PITCH`.
    pub fn get_reported_pitches(&self) -> [usize; 2] {
        match self.kind {
            CL_MEM_OBJECT_IMAGE3D | CL_MEM_OBJECT_IMAGE2D_ARRAY => self.pitches,
            CL_MEM_OBJECT_IMAGE1D_ARRAY => [self.pitches[0]; 2],
            _ => [self.pitches[0], 0],
        }
    }

    pub fn get_query_result(&self, key: &str) -> Option<Value> {
        let word = match (key.strip_prefix("CL_IMAGE_")?, self.kind) {
            ("FORMAT", _) => return Some(self.format.into()),
            ("ELEMENT_SIZE", _) => self.pixel_size,
            ("ROW_PITCH", _) => self.get_reported_pitches()[0],
            ("SLICE_PITCH", _) => self.get_reported_pitches()[1],
            ("WIDTH", _) => self.extent[0],
            ("HEIGHT", CL_MEM_OBJECT_IMAGE2D..=CL_MEM_OBJECT_IMAGE2D_ARRAY)
            | ("ARRAY_SIZE", CL_MEM_OBJECT_IMAGE1D_ARRAY) => self.extent[1],
            ("DEPTH", CL_MEM_OBJECT_IMAGE3D) | ("ARRAY_SIZE", CL_MEM_OBJECT_IMAGE2D_ARRAY) => {
                self.extent[2]
            }
            _ => return None,
        };
        Some(word.into())
    }
}

/// Returns the size in bytes of a pixel of a core format.
fn get_pixel_size([order, data_type]: [usize; 2]) -> Option<usize> {
    let channels = match order {
        0x10B0 | 0x10B1 | 0x10B8 | 0x10B9 | 0x10BD => 1, // R, A, INTENSITY, LUMINANCE, DEPTH
        0x10B2 | 0x10B3 | 0x10BA => 2,                   // RG, RA, Rx
        0x10B4 | 0x10BB | 0x10BF => 3,                   // RGB, RGx, sRGB
        0x10B5..=0x10B7 | 0x10BC | 0x10C0..=0x10C3 => 4, // RGBA and other four-channel orders
        _ => return None,
    };
    Some(match data_type {
        0x10D0 | 0x10D2 | 0x10D7 | 0x10DA => channels, // 8 bits
        0x10D1 | 0x10D3 | 0x10D8 | 0x10DB | 0x10DD => channels * 2, // 16 bits
        0x10D9 | 0x10DC | 0x10DE => channels * 4,      // 32 bits
        0x10D4 | 0x10D5 => 2,                          // packed 565 and 555
        0x10D6 | 0x10E0 => 4,                          // packed 101010
        _ => return None,
    })
}
