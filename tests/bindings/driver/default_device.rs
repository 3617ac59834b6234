//! `OPENCL_DEVICE` selects the default device.

use opencl_bindings::*;
use support::{Driver, with_drivers};

#[test]
fn the_variable_selects_by_type_index_or_name() {
    with_drivers(&[Driver::Pocl, Driver::Oclgrind], || {
        let select = |selector: &str| {
            // SAFETY: this process runs one test, and the drivers read no variable meanwhile.
            unsafe { std::env::set_var("OPENCL_DEVICE", selector) };
            default_device()?.platform()?.name()
        };
        let names: Vec<_> =
            platforms().unwrap().iter().map(|platform| platform.name().unwrap()).collect();
        for (selector, expected) in [
            ("", "Oclgrind"),
            ("GPU", "Oclgrind"),
            ("0", &names[0]),
            ("1", &names[1]),
            (" portable ", "Portable Computing Language"),
            ("Simulator", "Oclgrind"),
        ] {
            assert_eq!(select(selector).unwrap(), expected, "{selector}");
        }
        for selector in ["2", "unknown"] {
            let message = select(selector).unwrap_err().to_string();
            let expected = format!("OPENCL_DEVICE={selector} matches none of the devices:\n  0: ");
            assert!(message.contains(&expected) && message.contains("(Oclgrind)"), "{message}");
        }
    });
}
