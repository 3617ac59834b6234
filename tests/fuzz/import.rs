//! Any header gives an error or a valid overlay.

#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| {
    opencl_bindgen::check_header(text);
});
