//! No header makes the preprocessor or the parser panic.

#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| {
    opencl_bindgen::parse_header(text);
});
