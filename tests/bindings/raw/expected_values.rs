//! Every value and layout, compared with the output of a C compiler for the Khronos headers.

#![allow(deprecated)]

use std::mem::offset_of;

use opencl_bindings_sys::*;

trait Scalar {
    /// The value of the `kind` column of `c-layouts.tsv` for this type.
    const KIND: &str;
}

impl<T> Scalar for *mut T {
    const KIND: &str = "pointer";
}

trait Number {
    fn equals_c_value(self, c_value: &str) -> bool;
}

macro_rules! numbers {
    ($kind:literal: $($ty:ty),* => |$actual:ident, $expected:ident: $widest:ty| $equal:expr) => {$(
        impl Scalar for $ty {
            const KIND: &str = $kind;
        }

        impl Number for $ty {
            fn equals_c_value(self, c_value: &str) -> bool {
                let ($actual, $expected) = (self, c_value.parse::<$widest>().unwrap());
                $equal
            }
        }
    )*};
}

numbers!("float": f32, f64 => |actual, c: f64| (actual as f64).to_bits() == c.to_bits());
// C writes most constants as `int`, and converts them when they are used as an unsigned type.
numbers!("unsigned": u8, u16, u32, u64, usize => |actual, c: i128| {
    actual as i128 == c || actual.cast_signed() as i128 == c
});
numbers!("signed": i8, i16, i32, i64, isize => |actual, c: i128| actual as i128 == c);

#[test]
fn every_constant_has_its_c_value() {
    macro_rules! constant {
        ($name:ident, $c_value:literal) => {
            (stringify!($name), Number::equals_c_value($name, $c_value))
        };
    }
    let constants = include!(concat!(env!("OUT_DIR"), "/c-constants.rs"));
    let mismatches: Vec<_> = constants.iter().filter(|(_, is_equal)| !is_equal).collect();
    assert!(mismatches.is_empty(), "{mismatches:?}");
    assert_eq!(constants.len(), 1303);
}

#[test]
fn every_type_has_its_c_layout() {
    macro_rules! layout {
        ($name:ident, $kind:ident, $size:literal, $align:literal $(, $field:ident = $offset:literal)*) => {{
            let name = stringify!($name);
            assert_eq!((size_of::<$name>(), align_of::<$name>()), ($size, $align), "{name}");
            $(assert_eq!(offset_of!($name, $field), $offset, "{name}.{}", stringify!($field));)*
            kind!($name, $kind);
        }};
    }
    macro_rules! kind {
        ($name:ident, struct) => {};
        ($name:ident, vector) => {};
        ($name:ident, $kind:ident) => {
            assert_eq!(<$name>::KIND, stringify!($kind), "{}", stringify!($name))
        };
    }
    assert_eq!(include!(concat!(env!("OUT_DIR"), "/c-layouts.rs")).len(), 237);
}
