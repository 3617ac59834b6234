//! The types that describe a command. `commands.rs` holds the data.

#![allow(dead_code, reason = "a selection need not use every role")]

use super::value::Type;

/// Parameters are referred to by index.
pub struct Command {
    /// The index in `COMMANDS`.
    pub index: usize,
    pub name: &'static str,
    pub params: &'static [(&'static str, Role)],
    /// `None` for `void`.
    pub result: Option<Type>,
    pub references: &'static [References],
    pub queries: &'static [Query],
}

/// How a parameter is decoded.
pub enum Role {
    /// An argument that is not dereferenced.
    Value(Type),
    /// A pointer to values that are read before the call.
    Input(Type, Len),
    /// A pointer to values that are read after a successful call.
    Output(Type, Len),
    /// A NUL-terminated string.
    Text,
    /// An array of strings. A string without a length, or with length 0, is NUL-terminated.
    Texts { count: usize, lengths: Option<usize> },
    /// A property list, with the name and value type of each key, and the terminator of each key
    /// whose value is a list.
    Properties {
        element: Type,
        keys: &'static [(i128, &'static str, Type)],
        terminators: &'static [(i128, i128)],
    },
    /// The `param_name` of a query.
    QueryKey(Type),
    /// The `param_value` of a query.
    QueryValue { key: usize, capacity: usize, size: usize },
    /// The output for the status.
    StatusOutput,
}

/// The number of values that a pointer refers to.
#[derive(Clone, Copy)]
pub enum Len {
    /// One value, which is not an array.
    Single,
    Fixed(usize),
    /// The value of a parameter.
    Param(usize),
    /// The value of a parameter, which is invalid if it exceeds 3.
    Dimensions(usize),
    /// The value of the output `len`, up to the value of `capacity`.
    Written {
        capacity: usize,
        len: usize,
    },
}

/// A change to the references that the program owns.
pub enum References {
    /// Adds a reference to the first argument.
    Retains,
    /// Drops a reference to the first argument.
    Releases,
    /// Returns a new reference to an object of this C type.
    Returns(&'static str),
    /// Writes new references to objects of this C type to an output.
    Outputs(usize, &'static str),
}

/// A query key's value and name, the type of its result, and whether the result is an array.
pub struct Query(pub i128, pub &'static str, pub Type, pub bool);
