//! Rust types and function signatures as data. They print on one line, spaced as rustfmt does.

use std::fmt::{self, Display, Formatter};

/// A Rust type, or a generic argument.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum RustType {
    /// A name that is in scope, with its generic arguments.
    Named(String, Vec<RustType>),
    /// An item of the raw crate, as the safe crate refers to it: `sys::NAME`.
    Sys(String),
    /// `*const T` or `*mut T`.
    Pointer { to: Box<RustType>, is_mutable: bool },
    /// `&T` or `&mut T`, with the lifetime if it is not elided.
    Reference { to: Box<RustType>, is_mutable: bool, lifetime: Option<&'static str> },
    /// `[T; LEN]`. The length is a [`Self::Length`] or the name of a const parameter.
    Array { of: Box<RustType>, len: Box<RustType> },
    /// `[T]`
    Slice(Box<RustType>),
    /// A tuple of zero or at least two types.
    Tuple(Vec<RustType>),
    /// `unsafe extern "ABI" fn(...)`
    Function { abi: &'static str, signature: Box<Signature> },
    /// `impl TRAIT`
    Impl(Box<RustType>),
    /// `impl FnOnce(...) + Send + 'static`, or `FnMut` if it is called repeatedly.
    Closure { is_repeating: bool, params: Vec<RustType> },
    /// An array length or a const argument.
    Length(u64),
    /// A lifetime argument, with its `'`.
    Lifetime(&'static str),
}

impl RustType {
    /// A name without generic arguments.
    pub fn from_name(name: impl Into<String>) -> Self {
        Self::Named(name.into(), Vec::new())
    }

    /// `types[0]` if there is exactly one type, and a tuple otherwise.
    pub fn from_elements(mut types: Vec<Self>) -> Self {
        if types.len() == 1 { types.remove(0) } else { Self::Tuple(types) }
    }

    /// `generic<self>`
    pub fn wrap_in(self, generic: &str) -> Self {
        Self::Named(generic.to_owned(), vec![self])
    }

    /// `Option<self>` if `is_optional`, and `self` otherwise.
    pub fn into_optional(self, is_optional: bool) -> Self {
        if is_optional { self.wrap_in("Option") } else { self }
    }

    /// `&self` or `&mut self`.
    pub fn into_reference(self, is_mutable: bool) -> Self {
        Self::Reference { to: Box::new(self), is_mutable, lifetime: None }
    }

    /// `*const self` or `*mut self`.
    pub fn into_pointer(self, is_mutable: bool) -> Self {
        Self::Pointer { to: Box::new(self), is_mutable }
    }

    /// `[self; len]`
    pub fn into_array(self, len: Self) -> Self {
        Self::Array { of: Box::new(self), len: Box::new(len) }
    }

    /// `[self]`
    pub fn into_slice(self) -> Self {
        Self::Slice(Box::new(self))
    }

    /// `&[self]`
    pub fn into_slice_reference(self) -> Self {
        self.into_slice().into_reference(false)
    }

    /// `impl self`
    pub fn into_impl(self) -> Self {
        Self::Impl(Box::new(self))
    }
}

/// The generics, parameters and result of a function.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Signature {
    /// The generic parameters.
    pub generics: Vec<GenericParam>,
    /// The `self` parameter of a method.
    pub receiver: Option<Receiver>,
    /// The other parameters.
    pub params: Vec<Param>,
    /// The return type; `None` if the function has no `->`.
    pub result: Option<RustType>,
}

/// A parameter of a function.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Param {
    /// The name. It is empty for an unnamed parameter of a function pointer.
    pub name: String,
    /// The type.
    pub ty: RustType,
}

/// The `self` parameter of a method.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Receiver {
    /// `self`
    Value,
    /// `&self`
    Shared,
    /// `&mut self`
    Mutable,
}

/// The generic parameters that generated code declares.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GenericParam {
    /// `'scope`: the scope that borrows host memory.
    Scope,
    /// `T: Pod`: the element type of a buffer or of host memory.
    Element,
    /// `E: Completion`: the result type of a queue's commands.
    Completion,
    /// `const N: usize`: the number of dimensions.
    Dimensions,
    /// `S: HostStorage<T>`, or `S: HostStorageMut<T>`: host memory that a transfer owns.
    Storage {
        /// Whether the transfer writes it.
        is_mutable: bool,
    },
}

impl GenericParam {
    /// The name that refers to the parameter.
    pub fn get_name(self) -> &'static str {
        match self {
            Self::Scope => "'scope",
            Self::Element => "T",
            Self::Completion => "E",
            Self::Dimensions => "N",
            Self::Storage { .. } => "S",
        }
    }

    /// The parameter as a type or a generic argument.
    pub fn to_argument(self) -> RustType {
        match self {
            Self::Scope => RustType::Lifetime(self.get_name()),
            _ => RustType::from_name(self.get_name()),
        }
    }
}

impl Signature {
    /// `<GENERICS>`, or nothing if there are none.
    pub fn format_generics(&self) -> impl Display {
        format_generics(&self.generics)
    }

    /// ` -> RESULT`, or nothing.
    pub fn format_result(&self) -> impl Display {
        fmt::from_fn(|f| self.result.iter().try_for_each(|result| write!(f, " -> {result}")))
    }
}

fn format_generics(items: &[impl Display]) -> impl Display {
    fmt::from_fn(move |f| match items {
        [] => Ok(()),
        _ => write!(f, "<{}>", format_list(items)),
    })
}

fn format_list(items: &[impl Display]) -> impl Display {
    fmt::from_fn(move |f| {
        for (index, item) in items.iter().enumerate() {
            f.write_str(if index == 0 { "" } else { ", " })?;
            item.fmt(f)?;
        }
        Ok(())
    })
}

/// The alternate format, `{:#}`, omits parameter names, which no caller depends on.
impl Display for RustType {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let (prefix, inner, suffix): (&str, &dyn Display, &str) = match self {
            Self::Named(name, arguments) if arguments.is_empty() => return f.write_str(name),
            Self::Named(name, arguments) => {
                f.write_str(name)?;
                ("<", &format_list(arguments), ">")
            }
            Self::Sys(name) => ("sys::", name, ""),
            Self::Pointer { to, is_mutable: true } => ("*mut ", to, ""),
            Self::Pointer { to, is_mutable: false } => ("*const ", to, ""),
            Self::Reference { to, is_mutable, lifetime } => {
                f.write_str("&")?;
                lifetime.iter().try_for_each(|lifetime| write!(f, "{lifetime} "))?;
                (if *is_mutable { "mut " } else { "" }, to, "")
            }
            Self::Array { of, len } => {
                f.write_str("[")?;
                of.fmt(f)?;
                ("; ", len, "]")
            }
            Self::Slice(of) => ("[", of, "]"),
            Self::Tuple(types) => ("(", &format_list(types), ")"),
            Self::Function { abi, signature } => {
                write!(f, "unsafe extern \"{abi}\" fn")?;
                ("", signature, "")
            }
            Self::Impl(bound) => ("impl ", bound, ""),
            Self::Closure { is_repeating, params } => {
                let prefix = if *is_repeating { "impl FnMut(" } else { "impl FnOnce(" };
                (prefix, &format_list(params), ") + Send + 'static")
            }
            Self::Length(len) => ("", len, ""),
            Self::Lifetime(lifetime) => ("", lifetime, ""),
        };
        f.write_str(prefix)?;
        inner.fmt(f)?;
        f.write_str(suffix)
    }
}

/// `<GENERICS>(PARAMS) -> RESULT`. The alternate format omits parameter names.
impl Display for Signature {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "{}(", self.format_generics())?;
        if let Some(receiver) = self.receiver {
            write!(f, "{receiver}{}", if self.params.is_empty() { "" } else { ", " })?;
        }
        format_list(&self.params).fmt(f)?;
        f.write_str(")")?;
        self.result.iter().try_for_each(|result| f.write_str(" -> ").and_then(|()| result.fmt(f)))
    }
}

impl Display for Param {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        if !self.name.is_empty() && !f.alternate() {
            f.write_str(&self.name)?;
            f.write_str(": ")?;
        }
        self.ty.fmt(f)
    }
}

impl Display for Receiver {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Value => "self",
            Self::Shared => "&self",
            Self::Mutable => "&mut self",
        })
    }
}

/// The declaration, with its bound.
impl Display for GenericParam {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Scope => "'scope",
            Self::Element => "T: Pod",
            Self::Completion => "E: Completion",
            Self::Dimensions => "const N: usize",
            Self::Storage { is_mutable: false } => "S: HostStorage<T>",
            Self::Storage { is_mutable: true } => "S: HostStorageMut<T>",
        })
    }
}
