//! Formats C values.

#![allow(dead_code, reason = "a selection need not use every type")]

use std::fmt::{Result, Write};

use super::names::STATUS_CODES;

pub const POINTER_SIZE: usize = size_of::<usize>();
/// The number of elements after which an array is truncated.
pub const MAX_ELEMENT_COUNT: usize = 16;
/// The number of bytes after which a string is truncated.
const MAX_TEXT_LEN: usize = 256;

/// Values with their names. The first name of a value takes precedence.
pub type Names = &'static [(i128, &'static str)];

/// A C type. Sizes and offsets are in bytes.
pub enum Type {
    Signed(usize),
    Unsigned(usize),
    Float(usize),
    /// A byte of a string.
    Char,
    Pointer,
    Status,
    Enumeration(&'static Type, Names),
    Flags(&'static Type, Names),
    Array(&'static Type, usize),
    /// The size, and the name, offset and type of each member.
    Struct(usize, &'static [(&'static str, usize, Type)]),
    /// A type without a known layout.
    Opaque,
}

impl Type {
    pub fn get_size(&self) -> usize {
        match *self {
            Self::Signed(size) | Self::Unsigned(size) | Self::Float(size) => size,
            Self::Struct(size, _) => size,
            Self::Char => 1,
            Self::Pointer => POINTER_SIZE,
            Self::Status => size_of::<i32>(),
            Self::Enumeration(scalar, _) | Self::Flags(scalar, _) => scalar.get_size(),
            Self::Array(element, len) => element.get_size() * len,
            Self::Opaque => 0,
        }
    }

    /// # Safety
    ///
    /// `address` must point to a value of this type, which need not be aligned.
    pub unsafe fn read_integer(&self, address: *const u8) -> i128 {
        // SAFETY: the caller guarantees `address`, and each read has the size of the type.
        unsafe {
            match *self {
                Self::Enumeration(scalar, _) | Self::Flags(scalar, _) => {
                    scalar.read_integer(address)
                }
                Self::Signed(1) => address.cast::<i8>().read().into(),
                Self::Signed(2) => address.cast::<i16>().read_unaligned().into(),
                Self::Signed(4) | Self::Status => address.cast::<i32>().read_unaligned().into(),
                Self::Signed(8) => address.cast::<i64>().read_unaligned().into(),
                _ => match self.get_size() {
                    1 => address.read().into(),
                    2 => address.cast::<u16>().read_unaligned().into(),
                    4 => address.cast::<u32>().read_unaligned().into(),
                    8 => address.cast::<u64>().read_unaligned().into(),
                    _ => 0,
                },
            }
        }
    }

    /// # Safety
    ///
    /// `address` must point to a value of this type, which need not be aligned.
    pub unsafe fn write_value(&self, out: &mut String, address: *const u8) -> Result {
        // SAFETY: the caller guarantees `address`, and members lie inside the value.
        unsafe {
            match *self {
                Self::Float(4) => write!(out, "{:?}", address.cast::<f32>().read_unaligned()),
                Self::Float(8) => write!(out, "{:?}", address.cast::<f64>().read_unaligned()),
                // C's `char` arrays hold strings.
                Self::Array(Self::Signed(1), len) => write_text(out, address, len, true),
                Self::Array(element, len) => element.write_array(out, address, len),
                Self::Struct(_, members) => {
                    out.push('{');
                    for (index, (name, offset, ty)) in members.iter().enumerate() {
                        write!(out, "{}{name}: ", if index == 0 { "" } else { ", " })?;
                        ty.write_value(out, address.add(*offset))?;
                    }
                    out.write_char('}')
                }
                Self::Opaque => out.write_str("..."),
                _ => self.write_integer(out, self.read_integer(address)),
            }
        }
    }

    /// # Safety
    ///
    /// `address` must point to `len` values of this type, which need not be aligned.
    pub unsafe fn write_array(&self, out: &mut String, address: *const u8, len: usize) -> Result {
        // SAFETY: the caller guarantees `len` elements.
        write_list(out, len, |out, index| unsafe {
            self.write_value(out, address.add(index * self.get_size()))
        })
    }

    pub fn write_integer(&self, out: &mut String, value: i128) -> Result {
        let find_name = |names: Names| names.iter().find(|it| it.0 == value).map(|it| it.1);
        match *self {
            Self::Status if value == 0 => out.write_str("CL_SUCCESS"),
            Self::Status if let Some(name) = find_name(STATUS_CODES) => out.write_str(name),
            Self::Enumeration(_, names) | Self::Flags(_, names)
                if let Some(name) = find_name(names) =>
            {
                out.write_str(name)
            }
            Self::Flags(_, names) if value != 0 => write_flags(out, names, value),
            Self::Enumeration(..) if value > 255 => write!(out, "{value:#x}"),
            Self::Pointer | Self::Struct(..) if value == 0 => out.write_str("NULL"),
            Self::Pointer | Self::Struct(..) => write!(out, "{:#x}", value as u64),
            _ => write!(out, "{value}"),
        }
    }
}

fn write_flags(out: &mut String, names: Names, mut value: i128) -> Result {
    let mut separator = "";
    for &(bit, name) in names {
        if bit.count_ones() == 1 && value & bit != 0 {
            out.extend([separator, name]);
            (value, separator) = (value & !bit, " | ");
        }
    }
    if value == 0 { Ok(()) } else { write!(out, "{separator}{:#x}", value as u64) }
}

/// Writes up to [`MAX_ELEMENT_COUNT`] of `len` elements in brackets.
pub fn write_list(
    out: &mut String,
    len: usize,
    write_element: impl Fn(&mut String, usize) -> Result,
) -> Result {
    out.push('[');
    for index in 0..len.min(MAX_ELEMENT_COUNT) {
        out.push_str(if index == 0 { "" } else { ", " });
        write_element(out, index)?;
    }
    out.write_str(if len > MAX_ELEMENT_COUNT { ", ...]" } else { "]" })
}

/// Writes a quoted string of at most `capacity` bytes, and escapes all but printable ASCII.
///
/// # Safety
///
/// `address` must be null, or readable for `capacity` bytes or, with `stops_at_nul`, up to a NUL.
pub unsafe fn write_text(
    out: &mut String,
    address: *const u8,
    capacity: usize,
    stops_at_nul: bool,
) -> Result {
    if address.is_null() {
        return out.write_str("NULL");
    }
    // SAFETY: the caller guarantees each byte up to the first NUL or `capacity`.
    let bytes = (0..capacity).map(|index| unsafe { address.add(index).read() });
    let mut bytes = bytes.take_while(|&byte| byte != 0 || !stops_at_nul);
    out.push('"');
    out.extend(bytes.by_ref().take(MAX_TEXT_LEN).flat_map(u8::escape_ascii).map(char::from));
    out.write_str(if bytes.next().is_some() { "\"..." } else { "\"" })
}
