//! Arguments and query results, independent of their C types.

/// A recorded argument, or a query result.
#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    /// A null pointer.
    Null,
    /// An integer, or the address in a handle or another pointer.
    Int(i128),
    /// A floating-point number.
    Float(f64),
    /// A string, without its NUL terminator.
    Text(String),
    /// Untyped bytes.
    Bytes(Vec<u8>),
    /// The elements of an array, or the members of a struct.
    List(Vec<Value>),
}

impl Value {
    /// Returns the integer or address, or 0 for any other variant.
    pub fn word(&self) -> usize {
        if let Self::Int(int) = self { *int as usize } else { 0 }
    }

    /// Returns the items of a list, or an empty slice for any other variant.
    pub fn items(&self) -> &[Value] {
        if let Self::List(items) = self { items } else { &[] }
    }

    /// Returns the bytes of `Text` or `Bytes`, or an empty slice for any other variant.
    pub fn bytes(&self) -> &[u8] {
        match self {
            Self::Text(text) => text.as_bytes(),
            Self::Bytes(bytes) => bytes,
            _ => &[],
        }
    }

    /// Returns the value of `key` in a property list.
    pub fn property(&self, key: usize) -> Option<&Value> {
        let (pairs, _) = self.items().as_chunks();
        pairs.iter().find(|[name, _]| name.word() == key).map(|[_, value]| value)
    }

    /// Returns the first `N` items as words, with 0 for those that are missing.
    pub(crate) fn to_words<const N: usize>(&self) -> [usize; N] {
        std::array::from_fn(|index| self.items().get(index).map_or(0, Self::word))
    }

    pub(crate) fn from_address(address: usize) -> Self {
        if address == 0 { Self::Null } else { address.into() }
    }
}

macro_rules! from_integers {
    ($($int:ty)*) => {$(
        impl From<$int> for Value {
            fn from(int: $int) -> Self {
                Self::Int(int as i128)
            }
        }
    )*};
}
from_integers!(bool u8 u16 u32 u64 usize i8 i16 i32 i64 isize);

impl From<f64> for Value {
    fn from(float: f64) -> Self {
        Self::Float(float)
    }
}

impl<T> From<*const T> for Value {
    fn from(pointer: *const T) -> Self {
        Self::from_address(pointer as usize)
    }
}

impl<T> From<*mut T> for Value {
    fn from(pointer: *mut T) -> Self {
        Self::from_address(pointer as usize)
    }
}

impl From<&str> for Value {
    fn from(text: &str) -> Self {
        Self::Text(text.to_owned())
    }
}

impl From<String> for Value {
    fn from(text: String) -> Self {
        Self::Text(text)
    }
}

impl<T: Into<Value>, const N: usize> From<[T; N]> for Value {
    fn from(items: [T; N]) -> Self {
        items.into_iter().collect()
    }
}

impl<T: Into<Value>> FromIterator<T> for Value {
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Self {
        Self::List(items.into_iter().map(Into::into).collect())
    }
}
