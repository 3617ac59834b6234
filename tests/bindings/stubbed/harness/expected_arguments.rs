//! The expected arguments of a C call.

use super::*;

/// The expected value of one argument, or of consecutive arguments if it is a tuple.
pub trait ExpectedArguments {
    /// Returns one matcher per argument. `None` matches any non-null value.
    fn to_matchers(&self) -> Vec<Option<Value>>;

    /// Returns the exact value of the first argument.
    fn to_value(&self) -> Value {
        self.to_matchers().remove(0).unwrap()
    }
}

pub const NULL: Value = Value::Null;

/// Matches any non-null pointer, such as an output parameter, a callback or its user data.
pub const NON_NULL: Option<Value> = None;

/// Matches `param_name`, `param_value_size`, `param_value` and a null `param_value_size_ret`.
pub fn expect_query(param_name: impl ExpectedArguments, size: usize) -> impl ExpectedArguments {
    (param_name, size, NON_NULL, NULL)
}

/// Matches the count, array and count output of a call that returns `len` items.
pub fn expect_list(len: usize) -> impl ExpectedArguments {
    (len, NON_NULL, NON_NULL)
}

pub fn encode_bytes(value: impl Pod) -> Value {
    Value::Bytes(bytemuck::bytes_of(&value).to_vec())
}

/// Builds an array from items of different types, such as a property list.
macro_rules! value_list {
    ($($item:expr),*) => { Value::List(vec![$($item.to_value()),*]) };
}
pub(crate) use value_list;

impl ExpectedArguments for Option<Value> {
    fn to_matchers(&self) -> Vec<Option<Value>> {
        vec![self.clone()]
    }
}

impl<T: ExpectedArguments + ?Sized> ExpectedArguments for &T {
    fn to_matchers(&self) -> Vec<Option<Value>> {
        T::to_matchers(self)
    }
}

macro_rules! impl_for_single_argument {
    ($this:ident => $value:expr; $([$($generics:tt)*] $ty:ty),*) => {$(
        impl<$($generics)*> ExpectedArguments for $ty {
            fn to_matchers(&$this) -> Vec<Option<Value>> {
                vec![Some(Value::from($value))]
            }
        }
    )*};
}
impl_for_single_argument!(self => self.clone(); [] Value);
impl_for_single_argument!(self => self; [] str);
impl_for_single_argument!(self => *self;
    [] bool, [] i32, [] u32, [] i64, [] u64, [] isize, [] usize
);
impl_for_single_argument!(self => *self; [T] *const T, [T] *mut T);
impl_for_single_argument!(self => self.each_ref().map(T::to_value);
    [T: ExpectedArguments, const N: usize] [T; N]
);
impl_for_single_argument!(self => self.as_raw();
    [] Platform, [] Device, [] Context, [] Queue, [] Program, [] Kernel, [] Event, [] Sampler,
    [] Mem, [T: Pod] Buffer<T>, [] Image, [] Pipe,
    [] CommandBufferKhr, [] SemaphoreKhr, [] AcceleratorIntel, [] PerfCounterAmd
);

macro_rules! impl_for_tuple {
    ($($element:ident $index:tt)*) => {
        impl<$($element: ExpectedArguments),*> ExpectedArguments for ($($element,)*) {
            fn to_matchers(&self) -> Vec<Option<Value>> {
                [$(self.$index.to_matchers()),*].concat()
            }
        }
    };
}
impl_for_tuple!(A 0 B 1);
impl_for_tuple!(A 0 B 1 C 2);
impl_for_tuple!(A 0 B 1 C 2 D 3);
