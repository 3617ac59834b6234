//! The calls through a dispatch table of functions that do nothing. If a third argument names a
//! layer, this program loads it as a loader does, and calls through the layer's table.

mod harness;

use std::ffi::{CString, c_char, c_int, c_void};
use std::mem::transmute;
use std::ptr::{null, null_mut, without_provenance_mut};

use harness::repeat_call;

type Address = *mut c_void;
type Initialize = extern "system" fn(u32, *const Address, &mut u32, &mut *const Address) -> i32;
type SetArgument = extern "system" fn(Address, u32, usize, *const f32) -> i32;
type Sizes = *const usize;
type Enqueue = extern "system" fn(
    Address,
    Address,
    u32,
    Sizes,
    Sizes,
    Sizes,
    u32,
    *const Address,
    *mut Address,
) -> i32;
type Lookup = extern "system" fn(Address, *const c_char) -> Address;
type Terminate = extern "system" fn(Address) -> i32;

const SET_ARGUMENT_SLOT: usize = 38;
const ENQUEUE_SLOT: usize = 59;
const LOOKUP_SLOT: usize = 107;
const OBJECT: Address = without_provenance_mut(0x5555_5555_1000);
const RTLD_NOW: c_int = 2;

unsafe extern "C" {
    fn dlopen(path: *const c_char, flags: c_int) -> Address;
    fn dlsym(library: Address, name: *const c_char) -> Option<Initialize>;
}

/// A caller may pass more arguments than a function declares; the 64-bit Linux ABIs allow that.
extern "system" fn return_success() -> i32 {
    0
}

extern "system" fn look_up_function() -> Address {
    return_success as _
}

fn main() {
    let mut targets = [null_mut(); LOOKUP_SLOT + 1];
    targets[SET_ARGUMENT_SLOT] = return_success as Address;
    targets[ENQUEUE_SLOT] = return_success as Address;
    targets[LOOKUP_SLOT] = look_up_function as Address;
    let mut table = targets.as_ptr();
    // SAFETY: the library is a generated layer, and each slot has the type that it is cast to.
    let mut functions = unsafe {
        if let Some(path) = std::env::args().nth(3) {
            let path = CString::new(path).unwrap();
            let initialize =
                dlsym(dlopen(path.as_ptr(), RTLD_NOW), c"clInitLayer".as_ptr()).unwrap();
            assert_eq!(initialize(targets.len() as u32, table, &mut 0, &mut table), 0);
        }
        let lookup = transmute::<Address, Lookup>(*table.add(LOOKUP_SLOT));
        (
            transmute::<Address, SetArgument>(*table.add(SET_ARGUMENT_SLOT)),
            transmute::<Address, Enqueue>(*table.add(ENQUEUE_SLOT)),
            transmute::<Address, Terminate>(lookup(OBJECT, c"clTerminateContextKHR".as_ptr())),
        )
    };
    repeat_call("argument", &mut functions, |(set_argument, ..)| {
        assert!(set_argument(OBJECT, 0, 4, &2.0) == 0);
    });
    repeat_call("enqueue", &mut functions, |(_, enqueue, _)| {
        let (wait_list, mut event) = ([OBJECT; 2], OBJECT);
        assert!(
            enqueue(OBJECT, OBJECT, 1, null(), &1024, null(), 2, wait_list.as_ptr(), &mut event)
                == 0
        );
    });
    repeat_call("extension", &mut functions, |(.., terminate)| assert!(terminate(OBJECT) == 0));
}
