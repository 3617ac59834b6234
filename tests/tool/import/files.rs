//! Encodings, limits, invalid input and existing files.

use super::{CONSTRUCTS, Import};
use crate::support::Sandbox;

const IMPORT: &str = "import acme.h --name cl_acme_rest --release sample";

#[test]
fn line_endings_and_encodings_do_not_change_the_result() {
    let expected = Import::from_text(CONSTRUCTS).read("cl_acme_rest.xml");
    let utf16 = format!("\u{FEFF}{CONSTRUCTS}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for header in [
        CONSTRUCTS.replace('\n', "\r\n").into_bytes(),
        CONSTRUCTS.replace('\n', "\r").into_bytes(),
        format!("\u{FEFF}{CONSTRUCTS}").into_bytes(),
        [b"/* \xA9 J\xF6rg \xE9*/", CONSTRUCTS.as_bytes()].concat(),
        utf16,
    ] {
        assert_eq!(Import::from_text(header).read("cl_acme_rest.xml"), expected);
    }
}

#[test]
fn every_kind_of_line_ending_counts_as_one_line() {
    let import = Import::from_text("#define A 1\r\r#define B 2\r\n\n\rint variable;\r");
    import.assert_warnings(&[(6, "6 | int variable;\n")]);
}

#[test]
fn a_backslash_continues_a_directive_and_a_line_comment() {
    let import =
        Import::from_text("#define A \\\r\n  1 /* a\n b */ + 2\n// comment \\\n#define B 1\n");
    import.assert_overlay_contains(r#"<require> <enum name="A" value="(1 + 2)"/> </require>"#);
}

#[test]
fn an_existing_file_is_not_overwritten() {
    for (existing, other) in [("xml", "toml"), ("toml", "xml")] {
        let sandbox = Sandbox::new();
        sandbox.write("acme.h", "#define A 1");
        sandbox.write(&format!("cl_acme_rest.{existing}"), "mine");
        sandbox.run(IMPORT).assert_exit_code(2).assert_stderr_contains(existing);
        assert_eq!(sandbox.read(&format!("cl_acme_rest.{existing}")), "mine");
        assert!(!sandbox.exists(&format!("cl_acme_rest.{other}")));
    }
}

#[test]
fn invalid_input_is_an_error_and_writes_nothing() {
    let format_chain = |body: &str, count: usize| {
        let lines = (0..count).map(|index| {
            format!("#define M{} {}\n", index + 1, body.replace('$', &format!("M{index}")))
        });
        lines.collect::<String>() + &format!("int x = M{count};")
    };
    for (header, expected) in [
        ("int a;\n/* open".to_owned(), "acme.h:2:1"),
        ("#if 1\n".to_owned(), "no `#endif`"),
        ("#endif\n".to_owned(), "no `#if`"),
        ("#if 1\n".repeat(129), "128 levels"),
        (format_chain("$", 200), "128 levels"),
        (format_chain("$ $ $ $", 30), "tokens in macro expansions"),
        ("typedef int a;".repeat(20_001), "more than 20000 declarations"),
        ("#ifdef A\nint a;\n#endif\n".repeat(20_001), "more than 20000 declarations"),
        (" ".repeat((4 << 20) + 1), "4 MiB"),
        ("\0".to_owned(), "NUL"),
    ] {
        let sandbox = Sandbox::new();
        sandbox.write("acme.h", header);
        sandbox.run(IMPORT).assert_exit_code(2).assert_stderr_contains(expected);
        assert!(!sandbox.exists("cl_acme_rest.xml"));
    }
}

#[test]
fn a_declaration_that_is_nested_too_deeply_is_skipped() {
    let copies =
        format!("struct s {{ {}int x;{} }};", "struct { ".repeat(40), " } a, b, c;".repeat(40));
    let import =
        Import::from_text(format!("#define A {}1{}\n{copies}", "(".repeat(200), ")".repeat(200)));
    import.assert_warnings(&[(1, "128 levels"), (2, "more than 10000 members")]);
}

#[test]
fn the_name_must_be_a_new_extension() {
    let sandbox = Sandbox::new();
    sandbox.write("acme.h", "#define A 1");
    for (name, expected) in
        [("../cl_acme_a", "bad-name"), ("cl_khr_icd", "already has `cl_khr_icd`")]
    {
        let output = sandbox.run(&format!("import acme.h --release sample --name {name}"));
        output.assert_exit_code(2).assert_stderr_contains(expected);
    }
}

#[test]
fn header_text_cannot_inject_markup() {
    let import = Import::from_text(
        "#error --> <x> ---\n#include <a\"/><b.h>\nvoid clUseACME(Foreign* value);",
    );
    assert_eq!(import.list_required_names("cl_acme_rest"), ["clUseACME"]);
}
