//! The stub driver's fallbacks for unselected commands, compared with `cl_icd_dispatch`.

use std::any::type_name;

use opencl_bindings_sys::cl_icd_dispatch;

/// The ABI class of `T`: the name of an integer type, `()`, or `Ptr` for any pointer.
fn classify<T>() -> &'static str {
    let name = type_name::<T>();
    if name.starts_with('*') || name.contains(" fn(") { "Ptr" } else { name }
}

trait Slot {
    /// The ABI classes of the parameters and of the result.
    fn classify_signature(&self) -> (Vec<&'static str>, &'static str);
}

macro_rules! implement_slot {
    ($($first:ident $($rest:ident)*)?) => {
        impl<R $(, $first $(, $rest)*)?> Slot
            for Option<unsafe extern "system" fn($($first $(, $rest)*)?) -> R>
        {
            fn classify_signature(&self) -> (Vec<&'static str>, &'static str) {
                (vec![$(classify::<$first>() $(, classify::<$rest>())*)?], classify::<R>())
            }
        }
        $(implement_slot!($($rest)*);)?
    };
}
implement_slot!(A B C D E F G H I J K L M N);

/// Replaces the stub's macro, so that its table expands to assertions. `slots.rs` imports this.
pub mod assertions {
    pub type Ptr = *mut std::ffi::c_void;

    macro_rules! define_fallbacks {
        ($($name:ident($($param:ty),*) $result:ident;)*) => {
            #[test]
            fn every_fallback_has_the_signature_of_its_slot() {
                use super::{Slot, cl_icd_dispatch, classify};
                let table = cl_icd_dispatch::default();
                let offsets = [$({
                    let mut params = vec![$(classify::<$param>()),*];
                    let result = match stringify!($result) {
                        "status" => "i32",
                        "void" => "()",
                        _ => "Ptr",
                    };
                    params.extend((stringify!($result) == "errcode").then_some("Ptr"));
                    let expected = table.$name.classify_signature();
                    assert_eq!((params, result), expected, stringify!($name));
                    std::mem::offset_of!(cl_icd_dispatch, $name)
                }),*];
                let expected = (0..size_of_val(&table)).step_by(size_of::<Ptr>());
                assert_eq!(offsets.to_vec(), expected.collect::<Vec<_>>());
            }
        };
    }
    pub(crate) use define_fallbacks;
}

#[path = "../../../templates/stub/slots.rs"]
mod slots;
