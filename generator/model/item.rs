//! Resolved definitions: types, constants, macros and commands.

use std::fmt;
use std::ops::{Deref, DerefMut};

use super::{Deprecation, Gate, TypeAnnotation, Version, Wrapper};
use crate::c::{CType, Expr, Record, Signature};
use crate::diagnostics::Name;

/// A definition of any kind.
#[derive(Clone, Debug)]
pub struct Item<T> {
    /// Its C name, and where it is defined.
    pub name: Name,
    /// When it exists. Each alternative starts with a provider; there are none without one.
    pub gate: Gate,
    /// Whether and since when it is deprecated.
    pub deprecated: Option<Deprecation>,
    /// In a selection for an extension-only crate: whether the base crate defines it.
    pub inherited: bool,
    /// The properties of its kind.
    pub data: T,
}

impl<T> Item<T> {
    /// An item that nothing requires yet.
    pub fn new(name: Name, data: T) -> Self {
        Self { name, gate: Gate::never(), deprecated: None, inherited: false, data }
    }

    /// The versions and extensions that require it.
    pub fn iter_providers(&self) -> impl Iterator<Item = &str> {
        self.to_item_ref().iter_providers()
    }

    /// Its first provider: the oldest version, if any version requires it.
    pub fn get_first_provider(&self) -> Option<&str> {
        self.iter_providers().next()
    }
}

impl<T> Deref for Item<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.data
    }
}

impl<T> DerefMut for Item<T> {
    fn deref_mut(&mut self) -> &mut T {
        &mut self.data
    }
}

/// A named type.
#[derive(Clone, Debug)]
pub struct Type {
    /// Its definition. Array lengths are numbers, and nested records have names of their own.
    pub ty: CType,
    /// The layout of a struct or union on each of [`DataModel::ALL`](crate::c::DataModel::ALL).
    pub layouts: Vec<Layout>,
    /// Whether the registry does not define it: a callback, a vector, a foreign type, or a nested record.
    pub synthetic: bool,
    /// The element and lane count of a vector, whose `ty` is an array.
    pub vector: Option<(String, u64)>,
    /// Whether it is a handle with a safe type: it has retain and release commands, or a `kind`.
    pub is_object: bool,
    /// Whether its values select what a command queries or sets, as those of `cl_device_info` do.
    pub is_query_key: bool,
    /// Its annotation. The kind is inherited from the aliased type.
    pub annotation: TypeAnnotation,
    /// The bits that safe code may pass, if some bits are unsafe.
    pub allowed_flags: Option<Vec<String>>,
    /// The keys that safe code may put in a property list of this type.
    pub properties: Vec<Property>,
}

impl Type {
    /// A type without annotations or layouts.
    pub fn new(ty: CType) -> Self {
        let (layouts, annotation, properties) = Default::default();
        Self {
            ty,
            layouts,
            synthetic: false,
            vector: None,
            is_object: false,
            is_query_key: false,
            annotation,
            allowed_flags: None,
            properties,
        }
    }

    /// Whether it is a pointer to an opaque struct.
    pub fn is_handle(&self) -> bool {
        matches!(self.ty.get_pointee(), Some((CType::Tag(_), _)))
    }

    /// The members of a struct or union.
    pub fn as_record(&self) -> Option<&Record> {
        match &self.ty {
            CType::Record(record) => Some(record),
            _ => None,
        }
    }
}

/// The size, alignment and member offsets of a type, in bytes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Layout {
    /// The size.
    pub size: u64,
    /// The alignment.
    pub align: u64,
    /// The offset of each member.
    pub offsets: Vec<u64>,
}

impl fmt::Display for Layout {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} bytes aligned to {}", self.size, self.align)
    }
}

/// A key of a property list that is safe to pass with any value.
#[derive(Clone, Debug)]
pub struct Property {
    /// The key.
    pub key: String,
    /// The type of the value, or of each element of a list.
    pub ty: CType,
    /// The constant that terminates a list of values.
    pub end: Option<String>,
}

/// A constant.
#[derive(Clone, Debug)]
pub struct Constant {
    /// The value as written.
    pub expr: Expr,
    /// The value in its type.
    pub value: Value,
    /// The type that it is declared with, then any others that it is used as.
    pub types: Vec<String>,
    /// Whether no rule assigned it a type, so that it has the type of its C expression.
    pub untyped: bool,
    /// Whether commands return it as their status.
    pub is_error: bool,
    /// Its `<enums>` block.
    pub block: Option<Name>,
    /// Its query types, if it is a `param_name`.
    pub query: Option<Query>,
}

impl Constant {
    /// The type that it is declared with.
    pub fn get_declared_type(&self) -> &str {
        &self.types[0]
    }
}

/// The value of a constant.
#[derive(Clone, Copy, Debug)]
pub enum Value {
    /// An integer.
    Int(i128),
    /// An integer that depends on the size of a pointer.
    PerTarget {
        /// With 64-bit pointers.
        wide: i128,
        /// With 32-bit pointers.
        narrow: i128,
    },
    /// A floating-point number, already rounded to its type.
    Float(f64),
}

impl Value {
    /// The integer, if it is the same on every target.
    pub fn as_int(self) -> Option<i128> {
        match self {
            Self::Int(value) => Some(value),
            _ => None,
        }
    }
}

/// Small and negative integers print in decimal, and the others in hexadecimal.
impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Int(value @ ..256) => write!(f, "{value}"),
            Self::Int(value) => write!(f, "{value:#X}"),
            Self::PerTarget { wide, narrow } => {
                write!(f, "{}, or {} on 32-bit targets", Self::Int(wide), Self::Int(narrow))
            }
            Self::Float(value) => write!(f, "{value:?}"),
        }
    }
}

/// NaN equals NaN here: two constants with that value are the same.
impl PartialEq for Value {
    fn eq(&self, other: &Self) -> bool {
        match (*self, *other) {
            (Self::Int(a), Self::Int(b)) => a == b,
            (Self::PerTarget { wide, narrow }, Self::PerTarget { wide: w, narrow: n }) => {
                (wide, narrow) == (w, n)
            }
            (Self::Float(a), Self::Float(b)) => a == b || (a.is_nan() && b.is_nan()),
            _ => false,
        }
    }
}

/// A typed query.
#[derive(Clone, Debug)]
pub struct Query {
    /// The commands that accept it.
    pub commands: Vec<String>,
    /// The type of `param_value`.
    pub result: QueryType,
    /// The type of the input value.
    pub input: Option<QueryType>,
    /// Whether the result is a handle that may be retained.
    pub parent: bool,
    /// Whether that handle may be null.
    pub optional: bool,
    /// The runtime's type for the result.
    pub rust: Option<String>,
    /// The getter's name.
    pub rename: Option<String>,
    /// Whether the string may have a NUL between its parts.
    pub multipart: bool,
    /// Whether a template defines the getter.
    pub template: bool,
}

/// The type of a query's result or input: one value, or an array of any length.
#[derive(Clone, Debug, PartialEq)]
pub struct QueryType {
    /// The type of the value or of each element.
    pub ty: CType,
    /// Whether it is an array of any length.
    pub is_array: bool,
}

impl fmt::Display for QueryType {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.ty, if self.is_array { "[]" } else { "" })
    }
}

/// A function-like macro.
#[derive(Clone, Debug)]
pub struct Macro {
    /// The names of the parameters.
    pub params: Vec<String>,
    /// The result, as written.
    pub body: Expr,
    /// The integer type of the parameters and the result.
    pub ty: String,
}

/// A function.
#[derive(Clone, Debug)]
pub struct Command {
    /// Its parameters, all named, and its result.
    pub signature: Signature,
    /// A one-line description.
    pub summary: Option<String>,
    /// The URL of its reference page.
    pub page: Option<String>,
    /// The errors that it is specified to return.
    pub errors: Vec<String>,
    /// Whether loaders export it.
    pub exported: bool,
    /// The first version whose platforms need not implement it.
    pub removed: Option<Version>,
    /// How to wrap it.
    pub wrapper: Wrapper,
}
