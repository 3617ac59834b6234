//! Reads the arguments of a call in progress, by parameter name or by role.

use std::any::Any;

use crate::command::{Command, Len, Role};
use crate::layout::{self, Layout, POINTER_SIZE};
use crate::value::Value;

#[derive(Clone, Copy)]
pub struct Args<'a> {
    pub command: &'static Command,
    values: &'a [&'a dyn Any],
}

impl<'a> Args<'a> {
    /// # Safety
    ///
    /// `values` must be the arguments of `command`, and meet the specification's requirements for
    /// it. Every method of `Args` and every default implementation relies on that.
    pub unsafe fn new(command: &'static Command, values: &'a [&'a dyn Any]) -> Self {
        Self { command, values }
    }

    /// Returns the name of the first parameter whose role satisfies `predicate`.
    pub fn find_param(&self, predicate: impl Fn(Role) -> bool) -> Option<&'static str> {
        self.command.params.iter().find(|(_, role)| predicate(*role)).map(|(name, _)| *name)
    }

    pub fn has_param(&self, param: &str) -> bool {
        self.get_argument(param).is_some()
    }

    /// Returns the role of `param` and its argument, which is not dereferenced.
    fn get_argument(&self, param: &str) -> Option<(Role, Value)> {
        let index = self.command.params.iter().position(|(name, _)| *name == param)?;
        let role = self.command.params[index].1;
        let address = std::ptr::from_ref(self.values[index]).cast::<u8>() as usize;
        // SAFETY: the argument has the type that its role describes.
        Some((role, unsafe { role.get_layout().read_value(address) }))
    }

    /// Returns the integer or address in `param`, or 0 if there is no such parameter.
    pub fn get_word(&self, param: &str) -> usize {
        self.get_argument(param).map_or(0, |(_, value)| value.word())
    }

    /// Like [`Self::get_word`], for the first parameter whose role satisfies `predicate`.
    pub fn find_word(&self, predicate: impl Fn(Role) -> bool) -> usize {
        self.find_param(predicate).map_or(0, |param| self.get_word(param))
    }

    pub fn get_len(&self, len: Len) -> usize {
        match len {
            Len::Fixed(len) => len,
            Len::Of(param) => self.get_word(param),
        }
    }

    /// Returns the argument of `param`, or its pointee if it is an input pointer.
    pub fn get_value(&self, param: &str) -> Value {
        let Some((role, value)) = self.get_argument(param) else { return Value::Null };
        let address = value.word();
        // SAFETY: a non-null pointer is valid for reads of what its role describes.
        unsafe {
            match (role, param) {
                _ if address == 0 => value,
                (Role::InValue(layout), _) => layout.read_value(address),
                (Role::InArray(layout, len), _) => layout.read_array(address, self.get_len(len)),
                (Role::InBytes(len), _) => {
                    Value::Bytes(layout::read_bytes(address, self.get_len(len)))
                }
                (Role::Properties(layout, lists), _) => read_properties(address, layout, lists),
                (Role::ByteSlices { count, lengths, are_strings }, _) => {
                    let pointers = Layout::Pointer.read_array(address, self.get_word(count));
                    let lengths = self.get_value(lengths);
                    let read_element = |(index, pointer): (usize, &Value)| {
                        let length = lengths.items().get(index).map_or(0, Value::word);
                        read_byte_slice(pointer.word(), length, are_strings)
                    };
                    pointers.items().iter().enumerate().map(read_element).collect()
                }
                // The type of these two depends on another argument, so they have no role.
                (_, "arg_value") if self.command.name == "clSetKernelArg" => {
                    Value::Bytes(layout::read_bytes(address, self.get_word("arg_size")))
                }
                (_, "buffer_create_info") if self.command.name == "clCreateSubBuffer" => {
                    Layout::Unsigned(POINTER_SIZE).read_array(address, 2)
                }
                _ => value,
            }
        }
    }

    /// Returns the C type and address of every handle argument, including those in arrays.
    pub fn list_handles(&self) -> Vec<(&'static str, usize)> {
        let list_in_param = |(param, role): &(&str, Role)| match *role {
            Role::In(Layout::Handle(kind)) => vec![(kind, self.get_word(param))],
            Role::InArray(Layout::Handle(kind), _) => {
                self.get_value(param).items().iter().map(|handle| (kind, handle.word())).collect()
            }
            _ => Vec::new(),
        };
        self.command.params.iter().flat_map(list_in_param).collect()
    }

    /// Writes `value` through the first parameter whose role satisfies `predicate`, unless null.
    pub fn write_output(&self, predicate: impl Fn(Role) -> bool, value: impl Into<Value>) {
        let argument = self.find_param(predicate).and_then(|param| self.get_argument(param));
        let (layout, address) = match argument {
            Some((Role::OutSize(layout), address)) => (layout, address),
            Some((Role::ErrorCode, address)) => (Layout::Signed(4), address),
            Some((Role::OutEvent, address)) => (Layout::Pointer, address),
            _ => return,
        };
        // SAFETY: a parameter with one of these roles is null or valid for a write of `layout`.
        unsafe { layout::write_bytes(address.word(), &layout.encode_value(&value.into())) }
    }
}

/// Reads a string or a binary. A string with `length` 0 is NUL-terminated.
///
/// # Safety
///
/// `address` must be null, or valid for reads of `length` bytes or up to that NUL.
unsafe fn read_byte_slice(address: usize, length: usize, is_string: bool) -> Value {
    // SAFETY: the caller guarantees that `address` is valid.
    unsafe {
        match (is_string, length) {
            _ if address == 0 => Value::Null,
            (true, 0) => layout::read_c_string(address),
            (true, _) => String::from_utf8_lossy_owned(layout::read_bytes(address, length)).into(),
            (false, _) => Value::Bytes(layout::read_bytes(address, length)),
        }
    }
}

/// Reads a property list, including its terminator.
///
/// # Safety
///
/// `address` must point to a zero-terminated property list whose elements have `layout`.
unsafe fn read_properties(address: usize, layout: Layout, lists: &[(i128, i128)]) -> Value {
    let mut items = Vec::new();
    let mut read_next = || {
        // SAFETY: nothing is read after the terminator.
        items.push(unsafe { layout.read_value(address + items.len() * layout.get_size()) });
        items[items.len() - 1].word()
    };
    while let key @ 1.. = read_next() {
        match lists.iter().find(|(list_key, _)| *list_key as usize == key) {
            Some((_, terminator)) => while read_next() != *terminator as usize {},
            None => _ = read_next(),
        }
    }
    Value::List(items)
}
