//! Small values that have the layout of their C types.

use std::ffi::CStr;
use std::fmt;

/// A version number, packed as `cl_version` is.
#[repr(transparent)]
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[doc(alias = "cl_version")]
pub struct Version(u32);

impl Version {
    /// Creates a version. `major`, `minor` and `patch` are truncated to 10, 10 and 12 bits.
    #[inline]
    pub const fn new(major: u32, minor: u32, patch: u32) -> Self {
        Self((major & 0x3FF) << 22 | (minor & 0x3FF) << 12 | patch & 0xFFF)
    }

    /// Converts the `cl_version` value `raw`.
    #[inline]
    pub const fn from_raw(raw: u32) -> Self {
        Self(raw)
    }

    /// The `cl_version` value.
    #[inline]
    pub const fn raw(self) -> u32 {
        self.0
    }

    /// The major version.
    #[inline]
    pub const fn major(self) -> u32 {
        self.0 >> 22
    }

    /// The minor version.
    #[inline]
    pub const fn minor(self) -> u32 {
        self.0 >> 12 & 0x3FF
    }

    /// The patch version.
    #[inline]
    pub const fn patch(self) -> u32 {
        self.0 & 0xFFF
    }
}

impl fmt::Display for Version {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{}.{}", self.major(), self.minor(), self.patch())
    }
}

impl fmt::Debug for Version {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// A `cl_bool` in a struct or an array.
#[repr(transparent)]
#[derive(Clone, Copy)]
pub struct Bool(u32);

impl Bool {
    /// Whether it is not zero.
    #[inline]
    pub const fn get(self) -> bool {
        self.0 != 0
    }
}

impl From<bool> for Bool {
    #[inline]
    fn from(value: bool) -> Self {
        Self(value.into())
    }
}

impl PartialEq for Bool {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        self.get() == other.get()
    }
}

impl fmt::Debug for Bool {
    #[inline]
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.get().fmt(f)
    }
}

/// A string of fewer than `N` bytes in a struct.
#[repr(transparent)]
#[derive(Clone, Copy)]
pub struct Text<const N: usize>([u8; N]);

impl<const N: usize> Text<N> {
    /// Copies `text`; `None` if it has `N` or more bytes.
    pub fn new(text: &str) -> Option<Self> {
        let mut bytes = [0; N];
        bytes.get_mut(..=text.len())?[..text.len()].copy_from_slice(text.as_bytes());
        Some(Self(bytes))
    }

    /// The bytes before the first NUL.
    pub fn as_bytes(&self) -> &[u8] {
        CStr::from_bytes_until_nul(&self.0).map_or(&self.0, CStr::to_bytes)
    }
}

impl<const N: usize> PartialEq for Text<N> {
    fn eq(&self, other: &Self) -> bool {
        self.as_bytes() == other.as_bytes()
    }
}

impl<const N: usize> fmt::Display for Text<N> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&String::from_utf8_lossy(self.as_bytes()))
    }
}

impl<const N: usize> fmt::Debug for Text<N> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        String::from_utf8_lossy(self.as_bytes()).fmt(f)
    }
}
