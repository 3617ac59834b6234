//! Open enumerations.

use std::fmt;
use std::marker::PhantomData;

/// The names that an open enumeration prints.
pub trait NamedValues {
    /// The name of the type.
    const TYPE_NAME: &str;
    /// The value and the name of each constant.
    const NAMES: &[(i64, &str)];
}

/// A number of type `R` with named constants; drivers may add values. Each enumeration is an alias
/// with its own marker `K`, so that the methods are compiled once.
#[repr(transparent)]
#[derive(PartialEq)]
pub struct OpenEnum<K, R>(R, PhantomData<K>);

/// Prints a value's name, or the number if it has none.
#[inline]
pub fn format_enum(
    f: &mut fmt::Formatter<'_>,
    type_name: &str,
    value: i64,
    names: &[(i64, &str)],
) -> fmt::Result {
    match names.iter().find(|(known, _)| *known == value) {
        Some((_, name)) => f.write_str(name),
        None if let Some(name) = super::find_value_name(type_name, value as u64) => {
            f.write_str(name)
        }
        None if value < 0 => write!(f, "{type_name}({value})"),
        None => write!(f, "{type_name}({value:#x})"),
    }
}

/// Implements the traits of a number in field 0. A derive would require them of the marker too.
#[doc(hidden)]
#[macro_export]
macro_rules! value_traits {
    ([$($generics:tt)*] $type:ty) => {
        impl<$($generics)*> Copy for $type {}

        impl<$($generics)*> Clone for $type {
            #[inline]
            fn clone(&self) -> Self {
                *self
            }
        }

        impl<$($generics)*> Eq for $type where Self: PartialEq {}

        #[allow(clippy::derived_hash_with_manual_eq, reason = "the other field is a marker")]
        impl<$($generics)*> ::core::hash::Hash for $type {
            #[inline]
            fn hash<H: ::core::hash::Hasher>(&self, state: &mut H) {
                self.0.hash(state);
            }
        }
    };
}

/// Defines an open enumeration. Another crate's is a struct, as in [`flags`](crate::flags).
#[doc(hidden)]
#[macro_export]
macro_rules! open_enum {
    ($(#[$attribute:meta])* pub type $name:ident = $type:ty; $names:expr) => {
        $(#[$attribute])*
        pub type $name = $type;

        $crate::open_enum!(@names $name, $names);
    };
    ($(#[$attribute:meta])* pub struct $name:ident($raw:ty); $names:expr) => {
        $(#[$attribute])*
        #[repr(transparent)]
        #[derive(PartialEq)]
        pub struct $name($raw, ::core::marker::PhantomData<()>);

        $crate::open_enum!(@names $name, $names);
        $crate::open_enum!(@methods [] $name, $raw);
    };
    (@names $name:ident, $names:expr) => {
        impl $crate::runtime::NamedValues for $name {
            const TYPE_NAME: &str = stringify!($name);
            const NAMES: &[(i64, &str)] = &$names;
        }
    };
    (@methods [$($generics:tt)*] $type:ty, $raw:ty) => {
        $crate::value_traits!([$($generics)*] $type);

        impl<$($generics)*> $type {
            /// Any value, whether or not it has a name.
            #[inline]
            pub const fn from_raw(raw: $raw) -> Self {
                Self(raw, ::core::marker::PhantomData)
            }

            /// The number.
            #[inline]
            pub const fn raw(self) -> $raw {
                self.0
            }
        }

        impl<$($generics)*> ::core::fmt::Debug for $type where Self: $crate::runtime::NamedValues {
            #[inline]
            fn fmt(&self, f: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
                use $crate::runtime::{NamedValues, Word};
                $crate::runtime::format_enum(f, Self::TYPE_NAME, self.0.to_bits() as i64, Self::NAMES)
            }
        }
    };
}

open_enum!(@methods [K, R: super::Word + std::hash::Hash] OpenEnum<K, R>, R);
