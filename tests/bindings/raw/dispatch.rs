//! The order of the slots of `cl_icd_dispatch`, against the system's `cl_icd.h`.

use std::fs;
use std::mem::offset_of;

use opencl_bindings_sys::cl_icd_dispatch;

const STRUCTS: &str = include_str!("../../../generated/opencl-bindings-sys/src/structs.rs");

/// Returns the command names in the braces that follow `start`, in order. The header declares some
/// slots twice, for Windows and for other systems.
fn parse_slots<'a>(source: &'a str, start: &str) -> Vec<&'a str> {
    let body = source.split_once(start).unwrap().1.split_once("\n}").unwrap().0;
    let is_command = |word: &&str| word.starts_with("cl") && !word.contains('_');
    let mut slots = Vec::new();
    for name in body.split(|c: char| !c.is_alphanumeric() && c != '_').filter(is_command) {
        if !slots.contains(&name) {
            slots.push(name);
        }
    }
    slots
}

#[test]
fn the_slots_are_in_the_order_of_the_c_header() {
    let Ok(header) = fs::read_to_string("/usr/include/CL/cl_icd.h") else {
        return support::skip("the OpenCL C headers are not installed");
    };
    let mut expected = parse_slots(&header, "struct _cl_icd_dispatch {");
    // Headers from before OpenCL 3.1 do not have the last slot.
    if expected.len() == 149 {
        expected.push("clGetKernelSuggestedLocalWorkSize");
    }
    assert_eq!(parse_slots(STRUCTS, "struct cl_icd_dispatch {"), expected);
}

#[test]
fn each_of_the_150_slots_is_one_pointer() {
    let last = offset_of!(cl_icd_dispatch, clGetKernelSuggestedLocalWorkSize);
    assert_eq!([last, size_of::<cl_icd_dispatch>()], [149, 150].map(|n| n * size_of::<usize>()));
}
