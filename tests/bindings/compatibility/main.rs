//! The examples and doc samples of version 0.1.0 compile and run on the current crates.
//!
//! The files under `v0.1.0/` are the released ones without their comments. Editing one to make it
//! pass hides a breaking change, which needs an upgrade step in `CHANGELOG.md`.

#![allow(clippy::undocumented_unsafe_blocks, reason = "the samples have no comments")]

macro_rules! test_programs {
    ($($name:ident),*) => {$(
        mod $name {
            include!(concat!("v0.1.0/", stringify!($name), ".rs"));

            #[test]
            fn main_succeeds() {
                support::on_each_driver(|| main().unwrap());
            }
        }
    )*};
}

test_programs!(async_transfers, clinfo, image_filter, matrix_product, raw_saxpy, saxpy);
test_programs!(crate_readme, raw_handles, readme, transfers);

mod stub_test {
    include!("v0.1.0/stub_test.rs");
}
