//! The types that describe a command or a query. `commands.rs` and `registry.rs` hold the data.

#![allow(dead_code, reason = "a selection need not use every role")]

use crate::layout::Layout;

pub struct Command {
    pub name: &'static str,
    /// The version that introduces it, if it is a core command.
    pub since: Option<(u32, u32)>,
    /// Whether libraries export it by name.
    pub exported: bool,
    pub params: &'static [(&'static str, Role)],
    pub returns: Returns,
}

impl Command {
    /// Returns the names of the last parameter that points to input bytes, and of its size.
    pub fn find_input_bytes(&self) -> Option<(&'static str, &'static str)> {
        self.params.iter().rev().find_map(|&(param, role)| match role {
            Role::InBytes(Len::Of(size)) => Some((param, size)),
            _ => None,
        })
    }
}

/// The meaning of a parameter.
#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    /// An input that is passed by value.
    In(Layout),
    /// A pointer to one input value.
    InValue(Layout),
    /// A pointer to an input array.
    InArray(Layout, Len),
    /// A pointer to input bytes.
    InBytes(Len),
    /// An array of strings or binaries, with the names of its count and lengths parameters.
    ByteSlices { count: &'static str, lengths: &'static str, are_strings: bool },
    /// A property list, with each key whose value is a list, and that list's terminator.
    Properties(Layout, &'static [(i128, i128)]),
    /// Whether the call blocks until the command completes.
    Blocking,
    /// A callback function.
    Callback,
    /// The last argument of the callback.
    UserData,
    /// The `param_name` of a query.
    QueryKey(Layout),
    /// The capacity of a query's buffer in bytes, or of a list's buffer in items.
    Capacity(Layout),
    /// The `param_value` of a query.
    QueryValue,
    /// The output buffer of a list. `created` says whether its items are new objects.
    Items { layout: Layout, created: bool },
    /// The output for the size of a query result, or for the length of a list.
    OutSize(Layout),
    /// A pointer to output values.
    Out(Layout, Len),
    /// The output for one object of the C type `kind`. `created` says whether the caller owns it.
    OutHandle { kind: &'static str, created: bool },
    /// The output for the command's event.
    OutEvent,
    /// The output for the status.
    ErrorCode,
}

impl Role {
    /// Returns the layout of the argument itself, not of its pointee.
    pub fn get_layout(self) -> Layout {
        match self {
            Self::In(layout) | Self::QueryKey(layout) | Self::Capacity(layout) => layout,
            Self::Blocking => Layout::Unsigned(4),
            _ => Layout::Pointer,
        }
    }
}

/// The length of an array.
#[derive(Clone, Copy, PartialEq)]
pub enum Len {
    Fixed(usize),
    /// The value of the parameter with this name.
    Of(&'static str),
}

/// The kind of a command's return value.
#[derive(Clone, Copy, PartialEq)]
pub enum Returns {
    Status,
    /// A new object of this C type.
    Created(&'static str),
    /// An object of this C type, to which the caller gets no reference.
    Borrowed(&'static str),
    Buffer,
    Image,
    Pipe,
    Address,
    /// `void`, or a value that the defaults leave zero.
    Other,
}

/// A query key: its name, its value, the commands that accept it, and its result type.
pub struct Query(pub &'static str, pub usize, pub &'static [&'static str], pub QueryType);

/// The type of a query result.
#[derive(Clone, Copy)]
pub enum QueryType {
    One(Layout),
    Many(Layout),
    Chars,
}
