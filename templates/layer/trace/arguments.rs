//! Reads the arguments of a call, and the memory that their roles guarantee.

use std::fmt::{Result, Write};

use super::command::{Command, Len, Query, Role};
use super::value::{MAX_ELEMENT_COUNT, Type, write_list, write_text};

pub struct Arguments<'a> {
    command: &'static Command,
    addresses: &'a [*mut u8],
}

impl<'a> Arguments<'a> {
    /// # Safety
    ///
    /// Each of `addresses` must point to the argument at its index, and the arguments must meet the
    /// specification's requirements for `command`.
    pub unsafe fn new(command: &'static Command, addresses: &'a [*mut u8]) -> Self {
        Self { command, addresses }
    }

    /// Returns the argument at `index` if it is a pointer, and otherwise null.
    pub fn get_pointer(&self, index: usize) -> *const u8 {
        match self.command.params.get(index) {
            Some((_, Role::Value(Type::Pointer))) => {}
            Some((_, Role::Value(_) | Role::QueryKey(_))) | None => return std::ptr::null(),
            Some(_) => {}
        }
        // SAFETY: the role says that the argument is a pointer.
        unsafe { self.addresses[index].cast::<*const u8>().read() }
    }

    /// Returns the argument at `index` if it is passed by value, and otherwise 0.
    fn get_integer(&self, index: usize) -> i128 {
        match &self.command.params[index].1 {
            // SAFETY: `ty` is the argument's type.
            Role::Value(ty) | Role::QueryKey(ty) => unsafe {
                ty.read_integer(self.addresses[index])
            },
            _ => 0,
        }
    }

    /// Returns the number of values that `len` describes, or `None` if it is unknown or invalid.
    ///
    /// # Safety
    ///
    /// For [`Len::Written`], the call must have succeeded.
    pub unsafe fn find_len(&self, len: Len) -> Option<usize> {
        match len {
            Len::Single => Some(1),
            Len::Fixed(len) => Some(len),
            Len::Param(index) => self.get_integer(index).try_into().ok(),
            Len::Dimensions(index) => self.get_integer(index).try_into().ok().filter(|&it| it <= 3),
            Len::Written { capacity, len } => {
                let (Role::Output(ty, _), pointer) =
                    (&self.command.params[len].1, self.get_pointer(len))
                else {
                    return None;
                };
                // SAFETY: the call has written this output.
                let written = (!pointer.is_null()).then(|| unsafe { ty.read_integer(pointer) })?;
                written.min(self.get_integer(capacity)).try_into().ok()
            }
        }
    }

    fn find_query(&self, key_index: usize) -> Option<&'static Query> {
        let key = self.get_integer(key_index);
        self.command.queries.iter().find(|query| query.0 == key)
    }

    /// Writes the argument at `index` as it is before the call. An output is written as an address.
    pub fn write_input(&self, out: &mut String, index: usize) -> Result {
        let pointer = self.get_pointer(index);
        // SAFETY: each role says what its argument points to, and no length depends on an output.
        unsafe {
            match self.command.params[index].1 {
                Role::QueryKey(_) if let Some(query) = self.find_query(index) => {
                    out.write_str(query.1)
                }
                Role::Value(ref ty) | Role::QueryKey(ref ty) => {
                    ty.write_value(out, self.addresses[index])
                }
                _ if pointer.is_null() => out.write_str("NULL"),
                Role::Input(ref ty, Len::Single) => ty.write_value(out, pointer),
                Role::Input(ref ty, len) if let Some(len) = self.find_len(len) => {
                    ty.write_array(out, pointer, len)
                }
                Role::Text => write_text(out, pointer, usize::MAX, true),
                Role::Texts { count, lengths }
                    if let Some(len) = self.find_len(Len::Param(count)) =>
                {
                    let lengths = lengths.map_or_default(|index| self.get_pointer(index));
                    write_list(out, len, |out, index| {
                        let text = pointer.cast::<*const u8>().add(index).read_unaligned();
                        let read_len = || lengths.cast::<usize>().add(index).read_unaligned();
                        match (!lengths.is_null()).then(read_len) {
                            None | Some(0) => write_text(out, text, usize::MAX, true),
                            Some(len) => write_text(out, text, len, false),
                        }
                    })
                }
                Role::Properties { ref element, keys, terminators } => {
                    write_properties(out, pointer, element, keys, terminators)
                }
                _ => write!(out, "{pointer:p}"),
            }
        }
    }

    /// Writes what the call stored through the argument at `index`. Returns `None`, and writes
    /// nothing, if that is not an output of known type and length.
    ///
    /// # Safety
    ///
    /// The call must have succeeded.
    pub unsafe fn write_output(&self, out: &mut String, index: usize) -> Option<Result> {
        let pointer = Some(self.get_pointer(index)).filter(|pointer| !pointer.is_null())?;
        // SAFETY: a successful call has written the values that the role describes.
        unsafe {
            match self.command.params[index].1 {
                Role::Output(ref ty, Len::Single) => Some(ty.write_value(out, pointer)),
                Role::Output(ref ty, len) => {
                    Some(ty.write_array(out, pointer, self.find_len(len)?))
                }
                Role::QueryValue { key, capacity, size } => {
                    let Query(_, _, ty, is_array) = self.find_query(key)?;
                    let size = self.find_len(Len::Written { capacity, len: size })?;
                    match (ty, is_array) {
                        (Type::Char, _) => Some(write_text(out, pointer, size, true)),
                        (_, true) => {
                            Some(ty.write_array(out, pointer, size.checked_div(ty.get_size())?))
                        }
                        (_, false) => (size == ty.get_size()).then(|| ty.write_value(out, pointer)),
                    }
                }
                _ => None,
            }
        }
    }
}

/// Writes a property list up to its first unknown key, whose value has an unknown length.
///
/// # Safety
///
/// `address` must point to a terminated property list of `element`s.
unsafe fn write_properties(
    out: &mut String,
    address: *const u8,
    element: &Type,
    keys: &[(i128, &str, Type)],
    terminators: &[(i128, i128)],
) -> Result {
    // SAFETY: no element is read after the key 0, and a value follows each known key.
    let read_element =
        |index| unsafe { element.read_integer(address.add(index * element.get_size())) };
    let mut index = 0;
    out.push('{');
    while read_element(index) != 0 {
        let key = read_element(index);
        out.push_str(if index == 0 { "" } else { ", " });
        let known_key = keys.iter().find(|it| it.0 == key);
        let Some((_, name, ty)) = known_key.filter(|_| index < 2 * MAX_ELEMENT_COUNT) else {
            return write!(out, "{:#x}: ...}}", key as u64);
        };
        write!(out, "{name}: ")?;
        index += 1;
        match terminators.iter().find(|it| it.0 == key) {
            Some(&(_, terminator)) => {
                // A terminator of -1 may be defined as signed or as unsigned.
                let is_value = |&index: &usize| read_element(index) as usize != terminator as usize;
                let len = (index..).take_while(is_value).count();
                write_list(out, len, |out, offset| {
                    ty.write_integer(out, read_element(index + offset))
                })?;
                index += len;
            }
            None => ty.write_integer(out, read_element(index))?,
        }
        index += 1;
    }
    out.write_char('}')
}
