/// Defines a vector. The C headers align it to its size, except for Microsoft's compiler.
macro_rules! vector {
    // A vector of three lanes has the type of one of four.
    ($name:ident: [$element:ident; 4], size $size:literal, $($attribute:tt)*) => {
        vector!(@define $name: [$element; 4], size $size, $($attribute)*);

        impl From<[$element; 3]> for $name {
            #[inline]
            fn from([x, y, z]: [$element; 3]) -> Self {
                Self { s: [x, y, z, 0 as $element] }
            }
        }
    };
    ($(@define)? $name:ident: [$element:ident; $lanes:literal], size $size:literal, $($attribute:tt)*) => {
        #[doc = concat!($lanes, " lanes of `", stringify!($element), "`.")]
        #[repr(C)]
        #[cfg_attr(not(target_env = "msvc"), repr(align($size)))]
        #[derive(Clone, Copy, Debug, Default)]
        $($attribute)*
        pub struct $name {
            /// The lanes.
            pub s: [$element; $lanes],
        }

        impl From<[$element; $lanes]> for $name {
            #[inline]
            fn from(s: [$element; $lanes]) -> Self {
                Self { s }
            }
        }

        // SAFETY: the all-zero bit pattern is valid for every numeric type.
        #[cfg(feature = "bytemuck")]
        unsafe impl bytemuck::Zeroable for $name {}

        // SAFETY: the only field is a numeric array, and the assertion below rules out padding.
        #[cfg(feature = "bytemuck")]
        unsafe impl bytemuck::Pod for $name {}

        const _: () = assert!(size_of::<$name>() == $size);
    };
}
