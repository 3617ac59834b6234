//! The shared command line: `PROGRAM CALL COUNT` repeats the call named `CALL`, `COUNT` times.

use std::hint::black_box;

pub fn get_requested_call() -> String {
    std::env::args().nth(1).unwrap_or_default()
}

/// Repeats `call` if `name` is the requested call. `call` is opaque to the optimizer, so no work is
/// hoisted out of the loop.
pub fn repeat_call<S>(name: &str, state: &mut S, call: fn(&mut S)) {
    let count = std::env::args().nth(2).and_then(|count| count.parse().ok()).unwrap_or(0u32);
    let call = black_box(call);
    for _ in 0..if get_requested_call() == name { count } else { 0 } {
        call(state);
    }
}
