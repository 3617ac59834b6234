//! Converts between C memory and [`Value`]s.

use std::ffi::{CStr, c_char};

use crate::value::Value;

/// The size of a pointer.
pub const POINTER_SIZE: usize = size_of::<usize>();

/// The memory layout of a C type. Sizes and offsets are in bytes.
#[derive(Clone, Copy, Debug, PartialEq)]
#[allow(dead_code, reason = "a selection need not use every layout")]
pub enum Layout {
    Signed(usize),
    Unsigned(usize),
    Float(usize),
    Pointer,
    /// A handle of this C type.
    Handle(&'static str),
    /// A pointer to a NUL-terminated string.
    CString,
    Array(&'static Layout, usize),
    /// A size, and each member's offset and layout. A union has only its first member.
    Struct(usize, &'static [(usize, Layout)]),
}

impl Layout {
    pub fn get_size(self) -> usize {
        match self {
            Self::Signed(size) | Self::Unsigned(size) | Self::Float(size) => size,
            Self::Pointer | Self::Handle(_) | Self::CString => POINTER_SIZE,
            Self::Array(element, len) => element.get_size() * len,
            Self::Struct(size, _) => size,
        }
    }

    /// # Safety
    ///
    /// `address` must be valid for reads of one value of this layout.
    pub unsafe fn read_value(self, address: usize) -> Value {
        // SAFETY: each arm reads the type that the layout describes, as the caller guarantees.
        unsafe {
            match self {
                Self::Unsigned(1) => read_unaligned::<u8>(address).into(),
                Self::Unsigned(2) => read_unaligned::<u16>(address).into(),
                Self::Unsigned(4) => read_unaligned::<u32>(address).into(),
                Self::Unsigned(_) => read_unaligned::<u64>(address).into(),
                Self::Signed(1) => read_unaligned::<i8>(address).into(),
                Self::Signed(2) => read_unaligned::<i16>(address).into(),
                Self::Signed(4) => read_unaligned::<i32>(address).into(),
                Self::Signed(_) => read_unaligned::<i64>(address).into(),
                Self::Float(4) => Value::Float(read_unaligned::<f32>(address).into()),
                Self::Float(_) => Value::Float(read_unaligned(address)),
                Self::Pointer | Self::Handle(_) => Value::from_address(read_unaligned(address)),
                Self::CString => read_c_string(read_unaligned(address)),
                Self::Array(element, len) => element.read_array(address, len),
                Self::Struct(_, members) => members
                    .iter()
                    .map(|(offset, member)| member.read_value(address + offset))
                    .collect(),
            }
        }
    }

    /// # Safety
    ///
    /// `address` must be valid for reads of `len` values of this layout.
    pub unsafe fn read_array(self, address: usize, len: usize) -> Value {
        // SAFETY: each index is below `len`.
        (0..len)
            .map(|index| unsafe { self.read_value(address + index * self.get_size()) })
            .collect()
    }

    /// Encodes `value` in this layout. Missing members and bytes are zero.
    pub fn encode_value(self, value: &Value) -> Vec<u8> {
        let size = self.get_size();
        let bytes = match (self, value) {
            (Self::Float(4), Value::Float(float)) => (*float as f32).to_ne_bytes().to_vec(),
            (_, Value::Float(float)) => float.to_ne_bytes().to_vec(),
            (_, Value::Int(int)) if cfg!(target_endian = "big") => {
                int.to_be_bytes()[16 - size.min(16)..].to_vec()
            }
            (_, Value::Int(int)) => int.to_le_bytes().to_vec(),
            (Self::Array(element, _), Value::List(_)) => element.encode_array(value),
            (Self::Struct(_, members), Value::List(items)) => {
                let mut bytes = Vec::new();
                for ((offset, member), item) in members.iter().zip(items) {
                    bytes.resize(*offset, 0);
                    bytes.extend(member.encode_value(item));
                }
                bytes
            }
            _ => value.bytes().to_vec(),
        };
        let (mut padded, len) = (vec![0; size], size.min(bytes.len()));
        padded[..len].copy_from_slice(&bytes[..len]);
        padded
    }

    pub fn encode_array(self, list: &Value) -> Vec<u8> {
        list.items().iter().map(|item| self.encode_value(item)).collect::<Vec<_>>().concat()
    }
}

/// # Safety
///
/// `address` must be valid for reads of an initialized `T`.
pub unsafe fn read_unaligned<T>(address: usize) -> T {
    // SAFETY: the caller guarantees that `address` is valid for reads.
    unsafe { (address as *const T).read_unaligned() }
}

/// # Safety
///
/// `address` must be null, or point to a NUL-terminated string.
pub unsafe fn read_c_string(address: usize) -> Value {
    if address == 0 {
        return Value::Null;
    }
    // SAFETY: the caller guarantees a NUL-terminated string.
    unsafe { CStr::from_ptr(address as *const c_char) }.to_string_lossy().into_owned().into()
}

/// # Safety
///
/// `address` must be valid for reads of `len` bytes.
pub unsafe fn read_bytes(address: usize, len: usize) -> Vec<u8> {
    if len == 0 {
        return Vec::new();
    }
    // SAFETY: the caller guarantees that `address` is valid for reads.
    unsafe { std::slice::from_raw_parts(address as *const u8, len) }.to_vec()
}

/// Writes `bytes`, unless `address` is null.
///
/// # Safety
///
/// `address` must be null, or valid for writes of `bytes.len()` bytes.
pub unsafe fn write_bytes(address: usize, bytes: &[u8]) {
    if address != 0 {
        // SAFETY: the caller guarantees that `address` is valid for writes.
        unsafe { bytes.as_ptr().copy_to(address as *mut u8, bytes.len()) }
    }
}
