//! Half-precision floating point.

use std::fmt;

/// An IEEE 754 binary16 number: OpenCL C's `half`, whose bits are a `cl_half`.
///
/// ```
/// # use @@crate@@::Half;
/// assert_eq!(Half::from_f32(1.5).to_bits(), 0x3E00);
/// assert_eq!(Half::from_bits(0xC000).to_f32(), -2.0);
/// ```
#[doc(alias = "cl_half")]
#[repr(transparent)]
#[derive(Clone, Copy, Default)]
pub struct Half(u16);

// SAFETY: zero is a valid `u16`.
unsafe impl bytemuck::Zeroable for Half {}
// SAFETY: it is transparent over `u16`, and every bit pattern is valid.
unsafe impl bytemuck::Pod for Half {}

/// The difference between the exponent biases of `f32` and `half`, at the position of `f32`'s exponent.
const BIAS_DIFFERENCE: u32 = (127 - 15) << 23;

impl Half {
    /// The number whose bits are the `cl_half` `bits`.
    #[inline]
    pub const fn from_bits(bits: u16) -> Self {
        Self(bits)
    }

    /// The bits, as a `cl_half`.
    #[inline]
    pub const fn to_bits(self) -> u16 {
        self.0
    }

    /// Rounds `value` to the nearest number, and a tie to the even one. Overflow is infinite.
    #[inline]
    pub const fn from_f32(value: f32) -> Self {
        let (sign, magnitude) = (value.to_bits() >> 16 & 0x8000, value.abs());
        let bits = if magnitude.is_nan() {
            0x7E00
        } else if magnitude >= 65520.0 {
            0x7C00
        } else if magnitude < 1.0 / 16384.0 {
            // The sum has the precision of a subnormal half, so the addition rounds.
            (magnitude + 0.5).to_bits() - 0.5f32.to_bits()
        } else {
            let bits = magnitude.to_bits() - BIAS_DIFFERENCE;
            (bits + 0xFFF + (bits >> 13 & 1)) >> 13
        };
        Self((sign | bits) as u16)
    }

    /// The exact value.
    #[inline]
    pub const fn to_f32(self) -> f32 {
        let (sign, bits) = ((self.0 as u32 & 0x8000) << 16, self.0 as u32 & 0x7FFF);
        let magnitude = match bits {
            ..0x400 => (bits as f32 / 16_777_216.0).to_bits(),
            0x7C00.. => 0x7F80_0000 | bits << 13,
            _ => (bits << 13) + BIAS_DIFFERENCE,
        };
        f32::from_bits(sign | magnitude)
    }
}

impl From<Half> for f32 {
    #[inline]
    fn from(value: Half) -> Self {
        value.to_f32()
    }
}

impl From<f32> for Half {
    /// Rounds as [`Half::from_f32`] does.
    #[inline]
    fn from(value: f32) -> Self {
        Self::from_f32(value)
    }
}

impl PartialEq for Half {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        self.to_f32() == other.to_f32()
    }
}

impl fmt::Debug for Half {
    #[inline]
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.to_f32().fmt(f)
    }
}
