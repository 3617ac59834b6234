//! Tests of every generated getter. The build script lists them from the generated sources.

mod samples;

use std::collections::BTreeSet;

use samples::create_sample;

use crate::harness::*;

struct Getter {
    name: &'static str,
    key: &'static str,
    value: Value,
    /// Creates the receiver and arguments of the getter.
    prepare: fn(&Fixture) -> PreparedCall,
}

/// Calls a getter and returns the `Debug` output of its result.
type PreparedCall = Box<dyn Fn() -> Result<String>>;

macro_rules! getter {
    ($key:ident, $name:ident, |$fixture:ident| { $($samples:tt)* } $call:expr) => {
        Getter {
            name: stringify!($name),
            key: stringify!($key),
            value: $key.into(),
            prepare: |$fixture| {
                $($samples)*
                #[allow(unused_unsafe)]
                // SAFETY: each sample handle is live, and the stub uses no other pointer.
                Box::new(move || unsafe { $call }.map(|result| format!("{result:?}")))
            },
        }
    };
}

fn list_getters() -> Vec<Getter> {
    include!(concat!(env!("OUT_DIR"), "/stubbed-getters.rs")).into()
}

#[test]
fn every_query_has_a_getter() {
    let keys: BTreeSet<_> = list_getters().iter().map(|getter| getter.key).collect();
    let missing_keys: Vec<_> =
        Stub::queries().map(|(key, _)| key).filter(|key| !keys.contains(key)).collect();
    // `CL_PROGRAM_BINARIES` needs two queries, so its getter is not generated.
    assert_eq!(missing_keys, ["CL_PROGRAM_BINARIES"]);
}

#[test]
fn getter_names_match_their_constants() {
    for Getter { name, key, .. } in list_getters() {
        let normalized_key = key.to_lowercase().replace('_', "");
        assert!(
            name.split('_').all(|word| normalized_key.contains(word)),
            "getter {name} does not match {key}"
        );
    }
}

#[test]
fn getters_pass_their_constant_to_their_command() {
    let fixture = &Fixture::new();
    for Getter { key, value, prepare, .. } in list_getters() {
        let (_, commands) = Stub::queries().find(|(query_key, _)| *query_key == key).unwrap();
        let call_getter = prepare(fixture);
        // The first call on an extension object may look up function addresses.
        drop(call_getter());
        let (result, calls) = fixture.stub.record(call_getter);
        // A precondition may run other queries first.
        let query_call = calls.iter().find(|call| call.get("param_name") == Some(&value));
        let query_call = query_call.unwrap_or_else(|| panic!("{key} returned {result:?}"));
        assert!(
            commands.contains(&query_call.command),
            "{key} was passed to {}",
            query_call.command
        );
        // The stub rejects a `param_value_size` that is too small for the result type.
        assert!(result.is_ok(), "{key} returned {result:?}");
    }
}

/// Formatting each result lets valgrind detect uninitialized bytes.
#[test]
fn getters_handle_short_results() {
    let fixture = &Fixture::new();
    for Getter { key, prepare, .. } in list_getters() {
        let call_getter = prepare(fixture);
        for len in [0, 1] {
            fixture.stub.answer(key, Value::Bytes(vec![0; len]));
            if let Err(error) = call_getter() {
                assert!(matches!(error.kind(), ErrorKind::NoObject), "{key}: {error}");
            }
        }
        fixture.stub.heal();
    }
}

#[test]
fn malformed_results_are_decoded_leniently() {
    let Fixture { stub, devices: [device, _], .. } = &Fixture::new();
    stub.answer("CL_DEVICE_GLOBAL_MEM_SIZE", encode_bytes([0xFFu8; 4]));
    assert_eq!(
        device.global_mem_size().unwrap().to_ne_bytes(),
        [0xFF, 0xFF, 0xFF, 0xFF, 0, 0, 0, 0]
    );
    stub.answer("CL_DEVICE_MAX_WORK_ITEM_SIZES", encode_bytes([0xFFu8; size_of::<usize>() + 1]));
    assert_eq!(device.max_work_item_sizes().unwrap(), [usize::MAX]);
    stub.answer("CL_DEVICE_AVAILABLE", 2);
    assert!(device.available().unwrap());
    for (result, name) in
        [(&b"no end"[..], "no end"), (b"cut\0here", "cut"), (b"\xFF\0", "\u{FFFD}")]
    {
        stub.answer("CL_DEVICE_NAME", Value::Bytes(result.into()));
        assert_eq!(device.name().unwrap(), name);
    }
}
