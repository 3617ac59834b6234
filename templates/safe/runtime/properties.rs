//! Property lists.

use std::fmt;
use std::marker::PhantomData;
use std::sync::Arc;

use super::{Call, Object, Owner};
use crate::Result;

/// An integer type that a property list can hold.
pub trait Word: Copy + PartialEq {
    /// Its bits, with the sign extended.
    fn to_bits(self) -> u64;
    /// The low bits as this type.
    fn from_bits(bits: u64) -> Self;
}

macro_rules! implement_word {
    ($($ty:ty)*) => {$(
        impl Word for $ty {
            #[inline]
            fn to_bits(self) -> u64 {
                self as u64
            }

            #[inline]
            fn from_bits(bits: u64) -> Self {
                bits as Self
            }
        }
    )*};
}
implement_word!(u8 i8 u16 i16 u32 i32 u64 i64 usize isize);

#[derive(Clone)]
struct Entry {
    key: u64,
    values: Vec<u64>,
    /// The terminator of a list of values.
    end: Option<u64>,
    /// What the values point to, which is kept alive: objects with their owners, or a struct.
    objects: Vec<(Option<Owner>, Arc<dyn Send + Sync>)>,
}

/// Keys and their values, for a list whose words are `W`. Setting a key again replaces its value.
#[derive(Clone)]
pub struct PropertyList<W> {
    entries: Vec<Entry>,
    word: PhantomData<W>,
}

impl<W: Word> PropertyList<W> {
    /// A list with no keys.
    pub const EMPTY: Self = Self { entries: Vec::new(), word: PhantomData };

    /// Sets a key to some numbers, with `end` after them if they are a list.
    #[inline]
    pub fn set(&mut self, key: u64, values: impl IntoIterator<Item: Word>, end: Option<u64>) {
        self.insert(Entry {
            key,
            values: values.into_iter().map(Word::to_bits).collect(),
            end,
            objects: Vec::new(),
        });
    }

    /// Sets a key to some objects, with `end` after them if they are a list.
    #[inline]
    pub fn set_objects<O: Object + Clone + Send + Sync + 'static>(
        &mut self,
        key: u64,
        objects: &[&O],
        end: Option<u64>,
    ) {
        let values = objects
            .iter()
            .map(|object| object.handle().as_ptr().expose_provenance().to_bits())
            .collect();
        let objects = objects
            .iter()
            .map(|&object| (Some(object.owner()), Arc::new(object.clone()) as _))
            .collect();
        self.insert(Entry { key, values, end, objects });
    }

    /// Sets a key to the address of a copy of `value`, which the list and its clones own.
    #[inline]
    pub fn set_pointee<T: Send + Sync + 'static>(&mut self, key: u64, value: T) {
        let value = Arc::new(value);
        let values = vec![Arc::as_ptr(&value).expose_provenance().to_bits()];
        self.insert(Entry { key, values, end: None, objects: vec![(None, value)] });
    }

    /// The values of `key`, if it is set.
    #[inline]
    pub(super) fn get(&self, key: u64) -> Option<&[u64]> {
        self.entries.iter().find(|entry| entry.key == key).map(|entry| &entry.values[..])
    }

    #[inline]
    pub(super) fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    #[inline]
    fn insert(&mut self, entry: Entry) {
        self.entries.retain(|old| old.key != entry.key);
        self.entries.push(entry);
    }
}

impl<W> fmt::Debug for PropertyList<W> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut map = f.debug_map();
        for entry in &self.entries {
            map.entry(&format_args!("{:#x}", entry.key), &entry.values);
        }
        map.finish()
    }
}

/// A property list as the driver reads it.
pub struct Terminated<W>(Vec<W>);

impl<W> Terminated<W> {
    /// The list, or null if it is empty.
    #[inline]
    pub fn as_ptr(&self) -> *mut W {
        super::as_array_ptr(&self.0)
    }
}

impl Call {
    /// Checks a property list, and terminates it.
    #[inline]
    pub fn terminate_properties<W: Word>(self, list: &PropertyList<W>) -> Result<Terminated<W>> {
        let mut words = Vec::new();
        for entry in &list.entries {
            entry
                .objects
                .iter()
                .try_for_each(|(owner, _)| owner.map_or(Ok(()), |it| self.check_owner(it)))?;
            let (values, end) =
                (entry.values.iter().map(|bits| W::from_bits(*bits)), entry.end.map(W::from_bits));
            // The driver would read the values after an early terminator as keys.
            self.ensure(
                values.clone().all(|value| Some(value) != end),
                "a list of values contains its own terminator",
            )?;
            words.extend([W::from_bits(entry.key)].into_iter().chain(values).chain(end));
        }
        words.extend((!words.is_empty()).then(|| W::from_bits(0)));
        Ok(Terminated(words))
    }
}

/// Builds a property list of words `W`. Each type of list is an alias with its own marker `K`, so
/// that the methods are compiled once.
#[must_use]
pub struct PropertyBuilder<K, W>(PropertyList<W>, PhantomData<K>);

/// Defines the builder of one type of property list. Another crate's is a struct, as in
/// [`flags`](crate::flags).
#[doc(hidden)]
#[macro_export]
macro_rules! properties {
    ($(#[$attribute:meta])* pub type $name:ident = $type:ty;) => {
        $(#[$attribute])*
        pub type $name = $type;
    };
    ($(#[$attribute:meta])* pub struct $name:ident($word:ty);) => {
        $(#[$attribute])*
        #[must_use]
        pub struct $name($crate::runtime::PropertyList<$word>, ::core::marker::PhantomData<()>);

        $crate::properties!(@methods [] $name, $word);
    };
    (@methods [$($generics:tt)*] $type:ty, $word:ty) => {
        impl<$($generics)*> $type {
            /// An empty list.
            #[inline]
            pub fn new() -> Self {
                Self($crate::runtime::PropertyList::EMPTY, ::core::marker::PhantomData)
            }

            /// Sets any key to one value, or to several.
            ///
            /// # Safety
            ///
            /// `values` must be exactly what the specification requires after `key`, with any
            /// terminator. An address or a descriptor in `values` must stay valid for as long as
            /// the driver may use it.
            #[inline]
            pub unsafe fn raw(self, key: $word, values: &[$word]) -> Self {
                // SAFETY: the caller guarantees the values.
                unsafe { self.edit(|list| list.set($crate::runtime::Word::to_bits(key), values.iter().copied(), None)) }
            }

            /// Changes the list.
            ///
            /// # Safety
            ///
            /// Each key that `edit` sets must meet the requirements of [`Self::raw`].
            #[doc(hidden)]
            #[inline]
            pub unsafe fn edit(mut self, edit: impl FnOnce(&mut $crate::runtime::PropertyList<$word>)) -> Self {
                edit(&mut self.0);
                self
            }

            #[doc(hidden)]
            #[inline]
            pub fn list(&self) -> &$crate::runtime::PropertyList<$word> {
                &self.0
            }
        }

        impl<$($generics)*> Default for $type {
            #[inline]
            fn default() -> Self {
                Self::new()
            }
        }

        impl<$($generics)*> Clone for $type {
            #[inline]
            fn clone(&self) -> Self {
                Self(self.0.clone(), self.1)
            }
        }

        impl<$($generics)*> ::core::fmt::Debug for $type {
            #[inline]
            fn fmt(&self, f: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
                self.0.fmt(f)
            }
        }
    };
}

properties!(@methods [K, W: Word] PropertyBuilder<K, W>, W);
