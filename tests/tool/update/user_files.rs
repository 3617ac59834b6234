//! `update` preserves the encoding of the user's files, and concurrent edits.

use std::fs;

use super::{CONFIG, create_next_release, create_project};
use crate::support::{Response, compute_sha256};

const OUTPUT: &str = "# Größe 𝄞\n[[output]]\nonly = 'CL_SUCCESS'\n";

#[test]
fn the_encoding_and_the_byte_order_mark_are_preserved() {
    let encoders: [fn(&str) -> Vec<u8>; 3] = [
        |text| text.into(),
        |text| text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        |text| text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
    ];
    let sha256 = compute_sha256(&create_next_release());
    for encode in encoders {
        let sandbox = create_project("");
        sandbox.write(CONFIG, encode(&format!("\u{feff}release = 'v9.0.0'\n{OUTPUT}")));
        sandbox.run("update v9.1.0").assert_exit_code(0);
        let expected = format!("\u{feff}release = \"v9.1.0\"\nsha256 = \"{sha256}\"\n{OUTPUT}");
        assert_eq!(fs::read(sandbox.get_path(CONFIG)).unwrap(), encode(&expected));
    }
}

#[test]
fn an_edit_during_the_run_is_an_error_and_is_kept() {
    let sandbox = create_project(OUTPUT);
    let (path, edited) = (sandbox.get_path(CONFIG), sandbox.read(CONFIG) + "# Edited\n");
    let contents = edited.clone();
    let response =
        Response::ok(create_next_release()).with_hook(move || fs::write(&path, &contents).unwrap());
    sandbox.server.serve("/khronos/v9.1.0/xml/cl.xml", response);
    (sandbox.run("update v9.1.0").assert_exit_code(2))
        .assert_stderr_contains("`opencl-bindgen.toml` was modified during this run");
    assert_eq!(sandbox.read(CONFIG), edited);
    assert!(sandbox.read_files("generated").is_empty());
}

#[test]
fn the_temporary_file_of_a_killed_run_is_removed() {
    let (sandbox, path) = (create_project(OUTPUT), ".tmpAbCdEf.opencl-bindgen-draft");
    sandbox.write(path, "release = ");
    sandbox.run("update v9.1.0 --dry-run").assert_exit_code(0);
    assert!(sandbox.exists(path));
    sandbox.run("update v9.1.0").assert_exit_code(0);
    assert!(!sandbox.exists(path));
}
