//! Flags types, with the operators and methods of the `bitflags` crate.

use std::fmt;
use std::marker::PhantomData;

/// The value and the name of each constant of a flags type.
pub type FlagNames = &'static [(u64, &'static str)];

/// The names that a flags type prints and parses.
pub trait NamedFlags {
    /// The name of the type.
    const TYPE_NAME: &str;
    /// Its constants.
    const NAMES: FlagNames;
}

/// The marker of a [`FlagSet`] to which safe code can give any bits.
pub trait Unrestricted {}

/// A set of bits. Each 64-bit flags type is an alias with its own marker `K`, so that the methods
/// are compiled once.
#[repr(transparent)]
#[derive(PartialEq)]
pub struct FlagSet<K>(pub(crate) u64, pub(crate) PhantomData<K>);

/// Prints the names of some bits with `|` between them, and as a number those that have none.
#[inline]
pub fn format_flags(
    f: &mut fmt::Formatter<'_>,
    type_name: &str,
    bits: u64,
    names: &[(u64, &str)],
) -> fmt::Result {
    if let Some((_, name)) = names.iter().find(|(known, _)| *known == bits) {
        return f.write_str(name);
    }
    let (mut rest, mut separator) = (bits, "");
    for (bit, name) in names {
        if bit.is_power_of_two() && rest & bit != 0 {
            write!(f, "{separator}{name}")?;
            (rest, separator) = (rest & !bit, " | ");
        }
    }
    let mut unchecked_bits = rest;
    while unchecked_bits != 0 {
        let bit = 1 << unchecked_bits.trailing_zeros();
        unchecked_bits &= !bit;
        if let Some(name) = super::find_value_name(type_name, bit) {
            write!(f, "{separator}{name}")?;
            (rest, separator) = (rest & !bit, " | ");
        }
    }
    match rest {
        0 if bits == 0 => f.write_str("(empty)"),
        0 => Ok(()),
        _ => write!(f, "{separator}{rest:#x}"),
    }
}

/// The bits that some constant has.
#[inline]
pub const fn collect_named_bits(mut names: FlagNames) -> u64 {
    let mut bits = 0;
    while let [(value, _), rest @ ..] = names {
        (bits, names) = (bits | *value, rest);
    }
    bits
}

/// An iterator over the constants that some flags contain. Each adds at least one bit.
#[derive(Clone, Debug)]
pub struct FlagIter<T> {
    names: FlagNames,
    bits: u64,
    remaining_bits: u64,
    /// Makes an item from a name and its bits. The bits that have no name come last, with none.
    make_item: fn(Option<&'static str>, u64) -> Option<T>,
}

impl<T> FlagIter<T> {
    #[doc(hidden)]
    #[inline]
    pub fn new(
        names: FlagNames,
        bits: u64,
        make_item: fn(Option<&'static str>, u64) -> Option<T>,
    ) -> Self {
        Self { names, bits, remaining_bits: bits, make_item }
    }
}

impl<T> Iterator for FlagIter<T> {
    type Item = T;

    fn next(&mut self) -> Option<T> {
        while let [(value, name), rest @ ..] = self.names {
            self.names = rest;
            if self.bits & value == *value && self.remaining_bits & value != 0 {
                self.remaining_bits &= !value;
                return (self.make_item)(Some(name), *value);
            }
        }
        match std::mem::take(&mut self.remaining_bits) {
            0 => None,
            unnamed_bits => (self.make_item)(None, unnamed_bits),
        }
    }
}

/// Defines a flags type. With `within`, it has only those bits of another that are safe to pass.
/// Another crate's type is a struct, because constants cannot be added to a foreign type.
#[doc(hidden)]
#[macro_export]
macro_rules! flags {
    ($(#[$attribute:meta])* pub type $name:ident = $type:ty $(, within $all:ident)?; $names:expr) => {
        $(#[$attribute])*
        pub type $name = $type;

        $crate::flags!(@names $name, $names);
        $crate::flags!(@constructors alias $name(u64) $($all)?);
    };
    ($(#[$attribute:meta])* pub struct $name:ident($raw:ty) $(, within $all:ident)?; $names:expr) => {
        $(#[$attribute])*
        #[repr(transparent)]
        #[derive(PartialEq)]
        pub struct $name($raw, ::core::marker::PhantomData<()>);

        $crate::flag_operations!([] $name, $raw);
        $crate::flags!(@names $name, $names);
        $crate::flags!(@constructors struct $name($raw) $($all)?);
    };
    (@names $name:ident, $names:expr) => {
        impl $crate::runtime::NamedFlags for $name {
            const TYPE_NAME: &str = stringify!($name);
            const NAMES: $crate::runtime::FlagNames = &$names;
        }
    };
    (@constructors alias $name:ident($raw:ty)) => {
        impl $crate::runtime::Unrestricted for markers::$name {}
    };
    (@constructors struct $name:ident($raw:ty)) => {
        $crate::flags!(@unrestricted [] $name, $raw);
    };
    (@unrestricted [$($marker:ident: $bound:ident)?] $type:ty, $raw:ty) => {
        impl<$($marker: $bound)?> $type {
            /// Any bits, whether or not they have names.
            #[inline]
            pub const fn from_raw(raw: $raw) -> Self {
                Self::wrap(raw)
            }

            /// The same as `from_raw`.
            #[inline]
            pub const fn from_bits_retain(bits: $raw) -> Self {
                Self::wrap(bits)
            }
        }
    };
    (@constructors $form:tt $name:ident($raw:ty) $all:ident) => {
        impl $name {
            /// Any bits.
            ///
            /// # Safety
            ///
            /// No bit of `raw` may change the meaning of a pointer, discard the contents of memory
            /// or remove synchronization.
            #[inline]
            pub const unsafe fn from_raw(raw: $raw) -> Self {
                Self::wrap(raw)
            }
        }

        impl From<$name> for $all {
            #[inline]
            fn from(flags: $name) -> Self {
                Self::wrap(flags.0)
            }
        }
    };
}

/// Implements the operations of `bitflags`. None sets a bit that neither an operand nor a constant has.
#[doc(hidden)]
#[macro_export]
macro_rules! flag_operations {
    ([$($marker:ident)?] $type:ty, $raw:ty) => {
        $crate::value_traits!([$($marker)?] $type);

        impl<$($marker)?> $type {
            #[inline]
            pub(crate) const fn wrap(bits: $raw) -> Self {
                Self(bits, ::core::marker::PhantomData)
            }

            /// No bits.
            #[inline]
            pub const fn empty() -> Self {
                Self::wrap(0)
            }

            /// The bits as a number.
            #[inline]
            pub const fn raw(self) -> $raw {
                self.0
            }

            /// Whether all bits of `other` are set.
            #[inline]
            pub const fn contains(self, other: Self) -> bool {
                self.0 & other.0 == other.0
            }
        }

        impl<$($marker)?> $type where Self: $crate::runtime::NamedFlags {
            /// The bits of all constants.
            #[inline]
            pub const fn all() -> Self {
                Self::wrap($crate::runtime::collect_named_bits(<Self as $crate::runtime::NamedFlags>::NAMES) as $raw)
            }

            /// The bits as a number.
            #[inline]
            pub const fn bits(&self) -> $raw {
                self.0
            }

            /// `bits`, unless one of them belongs to no constant.
            #[inline]
            pub const fn from_bits(bits: $raw) -> Option<Self> {
                if bits & !Self::all().0 == 0 { Some(Self::wrap(bits)) } else { None }
            }

            /// Those of `bits` that belong to a constant.
            #[inline]
            pub const fn from_bits_truncate(bits: $raw) -> Self {
                Self::wrap(bits & Self::all().0)
            }

            /// The constant called `name`.
            #[inline]
            pub fn from_name(name: &str) -> Option<Self> {
                match $crate::runtime::find_flag(<Self as $crate::runtime::NamedFlags>::NAMES, name) {
                    Some(bits) => Some(Self::wrap(bits as $raw)),
                    None => None,
                }
            }

            /// Whether no bit is set.
            #[inline]
            pub const fn is_empty(&self) -> bool {
                self.0 == 0
            }

            /// Whether the bits of all constants are set.
            #[inline]
            pub const fn is_all(&self) -> bool {
                self.contains(Self::all())
            }

            /// Whether any bit of `other` is set.
            #[inline]
            pub const fn intersects(&self, other: Self) -> bool {
                self.0 & other.0 != 0
            }

            /// Sets the bits of `other`.
            #[inline]
            pub const fn insert(&mut self, other: Self) {
                self.0 |= other.0;
            }

            /// Clears the bits of `other`.
            #[inline]
            pub const fn remove(&mut self, other: Self) {
                self.0 &= !other.0;
            }

            /// Inverts the bits of `other`.
            #[inline]
            pub const fn toggle(&mut self, other: Self) {
                self.0 ^= other.0;
            }

            /// Sets the bits of `other` if `value`, and otherwise clears them.
            #[inline]
            pub const fn set(&mut self, other: Self, value: bool) {
                if value { self.insert(other) } else { self.remove(other) }
            }

            /// `self | other`
            #[inline]
            pub const fn union(self, other: Self) -> Self {
                Self::wrap(self.0 | other.0)
            }

            /// `self & other`
            #[inline]
            pub const fn intersection(self, other: Self) -> Self {
                Self::wrap(self.0 & other.0)
            }

            /// `self - other`
            #[inline]
            pub const fn difference(self, other: Self) -> Self {
                Self::wrap(self.0 & !other.0)
            }

            /// `self ^ other`
            #[inline]
            pub const fn symmetric_difference(self, other: Self) -> Self {
                Self::wrap(self.0 ^ other.0)
            }

            /// `!self`: the bits of all constants that are not set.
            #[inline]
            pub const fn complement(self) -> Self {
                Self::from_bits_truncate(!self.0)
            }

            /// Each constant that is set, and then any other bits as one value.
            #[inline]
            pub fn iter(&self) -> $crate::runtime::FlagIter<Self> {
                $crate::runtime::FlagIter::new(<Self as $crate::runtime::NamedFlags>::NAMES, self.0 as u64, |_, bits| Some(Self::wrap(bits as $raw)))
            }

            /// Each constant that is set, with its name.
            #[inline]
            pub fn iter_names(&self) -> $crate::runtime::FlagIter<(&'static str, Self)> {
                $crate::runtime::FlagIter::new(<Self as $crate::runtime::NamedFlags>::NAMES, self.0 as u64, |name, bits| name.zip(Some(Self::wrap(bits as $raw))))
            }
        }

        impl<$($marker)?> Default for $type {
            #[inline]
            fn default() -> Self {
                Self::wrap(0)
            }
        }

        impl<$($marker)?> ::core::fmt::Debug for $type where Self: $crate::runtime::NamedFlags {
            #[inline]
            fn fmt(&self, f: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
                use $crate::runtime::NamedFlags;
                $crate::runtime::format_flags(f, Self::TYPE_NAME, self.0 as u64, Self::NAMES)
            }
        }

        impl<$($marker)?> ::core::ops::Not for $type where Self: $crate::runtime::NamedFlags {
            type Output = Self;

            #[inline]
            fn not(self) -> Self {
                self.complement()
            }
        }

        impl<$($marker)?> Extend<Self> for $type {
            #[inline]
            fn extend<I: IntoIterator<Item = Self>>(&mut self, flags: I) {
                *self |= Self::from_iter(flags);
            }
        }

        impl<$($marker)?> FromIterator<Self> for $type {
            #[inline]
            fn from_iter<I: IntoIterator<Item = Self>>(flags: I) -> Self {
                flags.into_iter().fold(Self::wrap(0), ::core::ops::BitOr::bitor)
            }
        }

        impl<$($marker)?> IntoIterator for $type where Self: $crate::runtime::NamedFlags {
            type Item = Self;
            type IntoIter = $crate::runtime::FlagIter<Self>;

            #[inline]
            fn into_iter(self) -> Self::IntoIter {
                self.iter()
            }
        }

        $crate::flag_operations!(@operator [$($marker)?] $type, BitOr::bitor, BitOrAssign::bitor_assign, |);
        $crate::flag_operations!(@operator [$($marker)?] $type, BitAnd::bitand, BitAndAssign::bitand_assign, &);
        $crate::flag_operations!(@operator [$($marker)?] $type, BitXor::bitxor, BitXorAssign::bitxor_assign, ^);
        $crate::flag_operations!(@operator [$($marker)?] $type, Sub::sub, SubAssign::sub_assign, & !);
        $crate::flag_operations!(@format [$($marker)?] $type, Binary);
        $crate::flag_operations!(@format [$($marker)?] $type, Octal);
        $crate::flag_operations!(@format [$($marker)?] $type, LowerHex);
        $crate::flag_operations!(@format [$($marker)?] $type, UpperHex);
    };
    (@operator [$($marker:ident)?] $type:ty, $operator:ident::$method:ident, $assignment:ident::$assign:ident, $($symbol:tt)+) => {
        impl<$($marker)?> ::core::ops::$operator for $type {
            type Output = Self;

            #[inline]
            fn $method(self, other: Self) -> Self {
                Self::wrap(self.0 $($symbol)+ other.0)
            }
        }

        impl<$($marker)?> ::core::ops::$assignment for $type {
            #[inline]
            fn $assign(&mut self, other: Self) {
                *self = Self::wrap(self.0 $($symbol)+ other.0);
            }
        }
    };
    (@format [$($marker:ident)?] $type:ty, $format:ident) => {
        impl<$($marker)?> ::core::fmt::$format for $type {
            #[inline]
            fn fmt(&self, f: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
                ::core::fmt::$format::fmt(&self.0, f)
            }
        }
    };
}

flag_operations!([K] FlagSet<K>, u64);
flags!(@unrestricted [K: Unrestricted] FlagSet<K>, u64);

/// The bits of the constant called `name`.
#[inline]
pub fn find_flag(names: FlagNames, name: &str) -> Option<u64> {
    Some(names.iter().find(|(_, other)| *other == name)?.0)
}
