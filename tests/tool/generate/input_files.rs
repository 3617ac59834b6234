//! Reading the user's files: encodings, sizes, and the annotation file next to an overlay.

use std::fs::File;

use crate::support::{OVERLAY, SAMPLE, Sandbox, XML_SIZE_LIMIT};

const CONFIG: &str = "registry = 'cl.xml'\noverlays = ['acme.xml']\n\n[[output]]\nname = 'acme'\n";
const ANNOTATIONS: &str =
    "[query.CL_DEVICE_TILE_COUNT_ACME]\ncommand = 'clGetDeviceInfo'\ntype = 'cl_uint'\n";

fn generate_with_encoding(encode: impl Fn(&str) -> Vec<u8>) -> Vec<(String, String)> {
    let sandbox = Sandbox::new();
    sandbox.write("cl.xml", encode(SAMPLE));
    sandbox.write("acme.xml", encode(OVERLAY));
    sandbox.write("acme.toml", encode(ANNOTATIONS));
    sandbox.write("opencl-bindgen.toml", encode(CONFIG));
    sandbox.run("generate").assert_exit_code(0);
    sandbox.read_files("generated").into_iter().collect()
}

fn encode_as_utf16(text: &str, bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    format!("\u{FEFF}{text}").encode_utf16().flat_map(bytes).collect()
}

#[test]
fn byte_order_marks_line_endings_and_utf16_change_nothing() {
    let expected = generate_with_encoding(|text| text.into());
    assert!(expected.iter().any(|(_, text)| text.contains("CL_DEVICE_TILE_COUNT_ACME")));
    assert_eq!(expected, generate_with_encoding(|text| format!("\u{FEFF}{text}").into()));
    assert_eq!(expected, generate_with_encoding(|text| text.replace('\n', "\r\n").into()));
    assert_eq!(expected, generate_with_encoding(|text| encode_as_utf16(text, u16::to_le_bytes)));
    assert_eq!(expected, generate_with_encoding(|text| encode_as_utf16(text, u16::to_be_bytes)));
}

#[test]
fn other_quoting_references_and_cdata_change_nothing() {
    let expected = generate_with_encoding(|text| text.into());
    for (old, new) in [
        ("\"", "'"),
        ("'cl_uint'", "\"\"\"cl_\\u0075int\"\"\""),
        ("'acme'", "\"acme\""),
        ("\"CL_DEVICE_", "\"CL&#95;DEVIC&#x45;_"),
        (">cl_uint<", "><![CDATA[cl_uint]]><"),
    ] {
        assert!([SAMPLE, CONFIG, ANNOTATIONS].concat().contains(old), "no {old:?} to replace");
        assert!(expected == generate_with_encoding(|text| text.replace(old, new).into()), "{new}");
    }
}

#[test]
fn an_invalid_encoding_is_reported() {
    let sandbox = Sandbox::new();
    sandbox.write("cl.xml", b"<registry>\n<!-- caf\xE9 -->\n</registry>");
    let output = sandbox.run("generate --registry cl.xml");
    output
        .assert_exit_code(2)
        .assert_stderr_contains("not valid UTF-8")
        .assert_stderr_contains("cl.xml:2:9");
    sandbox.write("cl.xml", &encode_as_utf16(SAMPLE, u16::to_le_bytes)[2..]);
    sandbox
        .run("generate --registry cl.xml")
        .assert_exit_code(2)
        .assert_stderr_contains("without a byte-order mark");
}

#[test]
fn a_second_byte_order_mark_is_reported() {
    let sandbox = Sandbox::new();
    for xml in [SAMPLE, OVERLAY] {
        sandbox.write("cl.xml", format!("\u{FEFF}\u{FEFF}{xml}"));
        let output = sandbox.run("generate --registry cl.xml");
        output
            .assert_exit_code(2)
            .assert_stderr_contains("a second byte-order mark")
            .assert_stderr_contains("cl.xml:1:1");
    }
}

#[test]
fn a_no_break_space_in_c_is_reported() {
    let sandbox = Sandbox::new();
    sandbox.write("cl.xml", SAMPLE.replace("const char* errinfo", "const char*\u{A0}errinfo"));
    sandbox
        .run("generate --registry cl.xml")
        .assert_exit_code(2)
        .assert_stderr_contains("U+00A0")
        .assert_stderr_contains("cl.xml:");
}

#[test]
fn a_file_over_the_size_limit_is_rejected() {
    let sandbox = Sandbox::new();
    File::create(sandbox.get_path("huge")).unwrap().set_len(XML_SIZE_LIMIT + 1).unwrap();
    for flags in ["--registry huge", "--release sample --overlay huge"] {
        sandbox
            .run(&format!("generate {flags}"))
            .assert_exit_code(2)
            .assert_stderr_contains("limit of 64 MiB");
    }
    for flags in ["--config huge", "--release sample --annotations huge"] {
        sandbox
            .run(&format!("generate {flags}"))
            .assert_exit_code(2)
            .assert_stderr_contains("limit of 4 MiB");
    }
}

#[cfg(unix)]
#[test]
fn a_pipe_is_read_up_to_the_limit() {
    let sandbox = Sandbox::new();
    sandbox.write("cl.xml", SAMPLE);
    sandbox.run_shell(r#"cat cl.xml | "$0" generate --registry /dev/stdin"#).assert_exit_code(0);
    sandbox
        .run_shell(r#"yes | "$0" generate --registry /dev/stdin"#)
        .assert_exit_code(2)
        .assert_stderr_contains("64 MiB");
}

#[test]
fn an_invisible_character_in_toml_is_named() {
    let sandbox = Sandbox::new();
    for (flag, line) in [("config", "release = 'sample'"), ("annotations", "words = ['D3D']")] {
        let equals = line.find('=').unwrap();
        for offset in [0, equals - 1, equals, equals + 1, line.len()] {
            for (character, code) in [('\u{a0}', "U+00A0"), ('\u{200b}', "U+200B")] {
                let text = format!("\n{}{character}{}\n", &line[..offset], &line[offset..]);
                sandbox.write("input.toml", text);
                let output = sandbox.run(&format!("generate --release sample --{flag} input.toml"));
                output.assert_exit_code(2).assert_stderr_contains(code);
            }
        }
    }
}

#[test]
fn all_unreadable_files_are_reported_together() {
    let output =
        Sandbox::new().run("generate --registry a.xml --overlay b.xml --annotations c.toml");
    output
        .assert_exit_code(2)
        .assert_stderr_contains("`a.xml`")
        .assert_stderr_contains("`b.xml`")
        .assert_stderr_contains("`c.toml`");
}

#[test]
fn errors_are_ordered_by_file_with_annotations_last() {
    let sandbox = Sandbox::new();
    sandbox.write("a.xml", "<registry><types></registry>");
    sandbox.write("b.xml", "<registry><enums></registry>");
    sandbox.write("b.toml", "unknown_key = 1");
    let output = sandbox.run("generate --release sample --overlay a.xml --overlay b.xml");
    let positions = ["a.xml:1", "b.xml:1", "b.toml:1"]
        .map(|location| output.assert_exit_code(2).stderr.find(location));
    assert!(positions[0].is_some() && positions.is_sorted(), "{}", output.stderr);
}

#[test]
fn an_unknown_built_in_overlay_lists_the_known_ones() {
    Sandbox::new()
        .run("generate --overlay builtin:acme")
        .assert_exit_code(2)
        .assert_stderr_contains("amd, nvidia");
}
