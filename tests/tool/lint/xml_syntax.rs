//! Equivalent XML syntax, unknown schema extensions, and files that are not a registry.

use crate::support::{ALL_CONSTRUCTS, InputFiles, SAMPLE, replace_first};

#[test]
fn equivalent_xml_generates_the_same_output() {
    let expected = InputFiles::from_overlay(ALL_CONSTRUCTS).generate();
    for (old, new) in [
        ("\"", "'"),
        ("\n", "\r\n"),
        ("name=", "\n name = "),
        ("_zeta", "_z&#101;t&#x61;"),
        ("&lt;&lt;", "<![CDATA[<]]>&#60;"),
        (">cl_int<", "><![CDATA[cl_int]]><"),
        (">cl_short<", ">cl_<!-- a comment -->short<"),
        ("</type> <name>", "</type><name>"),
        ("<registry>", "<!DOCTYPE registry [<!ENTITY unused 'x'>]><?style plain?><registry>"),
    ] {
        let input = InputFiles::from_registry(SAMPLE.replace(old, new))
            .with_overlay(ALL_CONSTRUCTS.replace(old, new));
        input.assert_diagnostics(&[]);
        assert!(input.generate() == expected, "{new:?} changes the output");
    }
}

#[test]
fn style_errors_are_warnings_and_do_not_change_the_output() {
    let expected = InputFiles::from_overlay(ALL_CONSTRUCTS).generate();
    for (old, new, code, expected_text) in [
        ("\"CL_MAP_WIDE_ZETA\"", "\" CL_MAP_WIDE_ZETA\"", "stray-space", "space"),
        ("cl_int</type>*", "cl_int*</type>", "misplaced-pointer", "`*`"),
        ("bitpos=\"31\"", "bitpos=\"31\" coment=\"x\"", "unknown-attribute", "`comment`"),
        ("start=\"0x4E00\"", "start=\"0x4EOO\"", "bad-range", "0x4EOO"),
    ] {
        let input = InputFiles::from_overlay(replace_first(ALL_CONSTRUCTS, old, new));
        input.assert_diagnostics(&[(&format!("warning[{code}]"), new, expected_text)]);
        assert!(input.generate() == expected, "{new:?} changes the output");
    }
}

#[test]
fn unknown_elements_and_attributes_lose_no_definition() {
    let text = replace_first(SAMPLE, "<commands>", "<commands stability=\"high\"><family><branch>");
    let text = replace_first(&text, "</commands>", "</branch></family></commands>");
    let text = replace_first(
        &text,
        "<extensions>",
        "<formats><format name=\"R8\"/></formats>\n<extensions>",
    );
    let input = InputFiles::from_registry(text);
    input.assert_diagnostics(&[
        ("warning[unknown-attribute]", "<commands", "`stability`"),
        ("warning[unknown-element]", "<family>", "`<family>`"),
        ("warning[unknown-element]", "<formats>", "`<formats>`"),
    ]);
    assert!(input.generate() == InputFiles::from_sample().generate());
}

#[test]
fn a_file_that_is_not_a_registry_is_identified() {
    let deep = format!("<registry>{}", "<a>".repeat(100_000));
    let entities = r#"<!DOCTYPE registry [<!ENTITY a "aaaa"><!ENTITY b "&a;&a;">]>"#;
    for (text, code, expected_text) in [
        ("", "malformed-xml", "empty"),
        ("404: Not Found", "malformed-xml", "not XML"),
        ("<!DOCTYPE html><html><head><meta charset=utf-8></head></html>", "not-a-registry", "HTML"),
        ("<!DOCTYPE html>\n<html lang=en><body>Sign in</body></html>", "not-a-registry", "HTML"),
        (
            r#"<registry><feature api="vulkan" name="VK_VERSION_1_0"/></registry>"#,
            "not-a-registry",
            "vulkan",
        ),
        ("<registry/>", "not-a-registry", "--overlay"),
        ("<registry><types></enums></registry>", "malformed-xml", "`</types>`, found `</enums>`"),
        (&format!("{entities}<registry>&b;</registry>"), "malformed-xml", "not expanded"),
        (&format!("{entities}<registry comment='&b;'/>"), "malformed-xml", "not expanded"),
        (&deep, "limit", "128"),
    ] {
        InputFiles::from_registry(text).assert_diagnostics(&[(
            &format!("error[{code}]"),
            "",
            expected_text,
        )]);
    }
}

#[test]
fn truncation_at_any_offset_is_reported() {
    let start = ALL_CONSTRUCTS.find("<types>").unwrap();
    for end in (start..ALL_CONSTRUCTS.len() - 2).step_by(97).chain(ALL_CONSTRUCTS.find("lt;")) {
        InputFiles::from_overlay(&ALL_CONSTRUCTS[..end]).assert_diagnostics(&[(
            "error[malformed-xml]",
            "",
            "truncated",
        )]);
    }
}
