//! The system's OpenCL library, with each call of a core command reported on standard error.

use std::ffi::{CStr, c_void};
use std::sync::LazyLock;

use opencl_bindings::sys::{CoreTable, Library};

/// If this variable is set, the suite uses [`LIBRARY`].
pub const TRACE_ENV_VAR: &str = "OPENCL_TEST_TRACE";

trait Command {
    const NAME: &CStr;
}

/// The type of a command's function.
trait Signature {
    /// Returns a function of this type that logs `C::NAME` and forwards the call.
    fn get_tracer<C: Command>(&self) -> *mut c_void;
}

/// Implements [`Signature`] for functions with up to as many parameters as are named.
macro_rules! impl_signatures {
    ($($parameter:ident)*) => {
        impl<R, $($parameter),*> Signature for Option<unsafe extern "system" fn($($parameter),*) -> R> {
            fn get_tracer<C: Command>(&self) -> *mut c_void {
                #[allow(non_snake_case)]
                unsafe extern "system" fn trace<C: Command, R, $($parameter),*>($($parameter: $parameter),*) -> R {
                    eprintln!("calling {:?}", C::NAME);
                    let real = Library::open().unwrap().symbol(C::NAME);
                    // SAFETY: this function has the command's signature, and is called as the command.
                    unsafe { std::mem::transmute::<*mut c_void, unsafe extern "system" fn($($parameter),*) -> R>(real)($($parameter),*) }
                }
                self.map_or(std::ptr::null_mut(), |_| trace::<C, R, $($parameter),*> as _)
            }
        }
        impl_signatures!(@fewer $($parameter)*);
    };
    (@fewer) => {};
    (@fewer $first:ident $($rest:ident)*) => { impl_signatures!($($rest)*); };
}
impl_signatures!(P1 P2 P3 P4 P5 P6 P7 P8 P9 P10 P11 P12 P13 P14);

macro_rules! command {
    ($field:ident, $name:literal) => {{
        struct This;
        impl Command for This {
            const NAME: &CStr = $name;
        }
        ($name, |table| table.$field.get_tracer::<This>())
    }};
}

type Tracer = fn(&CoreTable) -> *mut c_void;

/// Every core command. The build script lists them from the generated crate.
#[expect(deprecated)]
pub const COMMANDS: &[(&CStr, Tracer)] = &include!(concat!(env!("OUT_DIR"), "/commands.rs"));

pub static LIBRARY: LazyLock<&Library> = LazyLock::new(|| {
    let system = Library::open().unwrap();
    let lookup = |name: &CStr| match COMMANDS.iter().find(|(known, _)| *known == name) {
        Some((_, get_tracer)) => get_tracer(system.core()),
        None => system.symbol(name),
    };
    // SAFETY: each function is the system's, or passes its arguments on to it.
    unsafe { Library::from_lookup(lookup) }
});
