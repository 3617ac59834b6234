//! An invalid or unsupported construct is one positioned error, and errors do not mask each other.

use crate::support::{ALL_CONSTRUCTS, InputFiles, replace_first, wrap_in_registry};

/// Asserts that each text, substituted for `$` in `template`, causes one error on its line.
#[track_caller]
fn assert_rejected(template: &str, cases: &[(&str, &str, &str)]) {
    for (text, code, expected_text) in cases {
        let input = InputFiles::from_overlay(wrap_in_registry(&template.replace('$', text)));
        input.assert_diagnostics(&[(&format!("error[{code}]"), text, expected_text)]);
    }
}

#[test]
fn invalid_members_are_rejected() {
    assert_rejected(
        r#"<types><type category="struct" name="s"><member>$</member></type></types>"#,
        &[
            ("cl_uint bits : 3", "unsupported", "bit-field"),
            ("cl_uint rest[]", "unsupported", "no length"),
            ("cl_uint none[0]", "bad-value", "length"),
            ("cl_uint huge[1u &lt;&lt; 31]", "limit", "bytes"),
            ("cl_uint static", "c-syntax", "`static`"),
            ("long wide", "unsupported", "cl_long"),
            ("long double wide", "unsupported", "long double"),
            ("enum { A } kind", "unsupported", "`<type>` of its own"),
            ("int a, , b", "c-syntax", "a name"),
            ("cl_float4 (*matrix)[4]", "unsupported", "vector"),
            ("cl_bool4* lanes", "undefined-name", "`cl_bool4`"),
            ("cl_float4 vector", "unsupported", "vector"),
            ("void nothing", "unsupported", "no size"),
            ("struct other inner", "unsupported", "size is unknown"),
            ("s itself", "cycle", "`s`"),
            ("union { int a; struct { int a; }; } u", "defined-twice", "`a`"),
            ("int a __attribute__((packed))", "unsupported", "attribute"),
        ],
    );
}

#[test]
fn invalid_types_are_rejected() {
    assert_rejected(
        r#"<types><type category="define">$</type></types>"#,
        &[
            ("typedef enum { A = 0x80000000 } t;", "value-does-not-fit", "`A`"),
            ("typedef enum { A } __attribute__((packed)) t;", "c-syntax", "`(`"),
            ("typedef void t(int);", "unsupported", "not a pointer"),
            ("typedef int (*t)(int, ...);", "unsupported", "variadic"),
            ("typedef int t __attribute__((aligned(16)));", "unsupported", "alignment"),
            ("typedef cl_uint size_t;", "bad-name", "reserved"),
            ("typedef cl_ulong cl_device_info;", "defined-twice", "typedef cl_uint cl_device_info"),
            ("extern int variable;", "c-syntax", "`extern`"),
            ("#pragma pack(1)", "unsupported", "#pragma"),
            ("#define EMPTY", "unsupported", "no value"),
            ("#define MAX(a, b) (a > b ? a : b)", "unsupported", "arithmetic"),
            ("#define HALF(a) (a / 0)", "bad-value", "division by zero"),
            ("#define LOOP(a) LOOP(a)", "cycle", "`LOOP`"),
        ],
    );
}

#[test]
fn invalid_values_are_rejected() {
    assert_rejected(
        r#"<enums name="cl_device_info"><enum name="C" $/></enums>"#,
        &[
            (r#"value="0x100000000""#, "value-does-not-fit", "cl_device_info"),
            (r#"value="-1""#, "value-does-not-fit", "-1"),
            (r#"value="1.5""#, "value-does-not-fit", "1.5"),
            (r#"value="256" type="cl_uchar""#, "value-does-not-fit", "cl_uchar"),
            (r#"value="1" type="cl_unit""#, "undefined-name", "`cl_uint`"),
            (r#"value="1 &lt;&lt; 31" type="cl_ulong""#, "value-does-not-fit", "bitpos"),
            (r#"value="1 &lt;&lt; 32""#, "bad-value", "shifted"),
            (r#"value="2147483647 + 1""#, "bad-value", "overflows"),
            (r#"value="1 % 0""#, "bad-value", "division by zero"),
            (r#"value="09""#, "bad-value", "`09`"),
            (r#"value="0x10000000000000000""#, "bad-value", "out of range"),
            (r#"value="0x1.0p-23f""#, "unsupported", "hexadecimal"),
            (r#"value="sizeof(int)""#, "unsupported", "sizeof"),
            (r#"value='"text"'"#, "unsupported", "string"),
            (r#"value="""#, "c-syntax", "a value"),
            (r#"value="C + 1""#, "cycle", "`C`"),
            (r#"value="cl_uint""#, "undefined-name", "constant `cl_uint`"),
            (r#"value="1" bitpos="1""#, "bad-value", "more than one"),
            (r#"bitpos="32""#, "value-does-not-fit", "bit 32"),
            (r#"bitpos="-1""#, "bad-value", "`bitpos`"),
            (r#"alias="CL_DEVICE_NANE""#, "undefined-name", "`CL_DEVICE_NAME`"),
            (r#"offset="1""#, "unsupported", "offset"),
        ],
    );
}

#[test]
fn invalid_parameters_are_rejected() {
    assert_rejected(
        "<commands><command><proto>cl_int <name>f</name></proto>$</command></commands>",
        &[
            ("<param>int a</param><param>int a</param>", "defined-twice", "`a`"),
            ("<param>...</param>", "unsupported", "variadic"),
            ("<param>void a</param>", "unsupported", "no size"),
            ("<param>int rows[2][2]</param>", "unsupported", "passing"),
            ("<param>struct { int a; } inline_struct</param>", "unsupported", "passing"),
            (
                r#"<param>int count</param><param len="cuont">int* a</param>"#,
                "undefined-name",
                "`count`",
            ),
        ],
    );
}

#[test]
fn invalid_extensions_are_rejected() {
    assert_rejected(
        "<extensions><extension $</extension></extensions>",
        &[
            (r#"name="cl_a_b/../c">"#, "bad-name", "not an identifier"),
            (r#"name="">"#, "bad-name", "not an identifier"),
            (r#"revision="1.0.0">"#, "missing-attribute", "name"),
            (r#"name="cl_a_b" revision="one">"#, "bad-value", "1.0.0"),
            (r#"name="cl_a_b" depends="cl_a_b">"#, "cycle", "itself"),
            (r#"name="cl_a_b" depends="cl_khr_icd+">"#, "c-syntax", "a name"),
            (r#"name="cl_a_b" depends="cl_khr_fp61">"#, "undefined-name", "`cl_khr_fp16`"),
            (r#"name="cl_mem">"#, "defined-twice", "both"),
            (r#"name="cl_a_b"><remove/>"#, "unsupported", "remove"),
        ],
    );
}

#[test]
fn a_deep_chain_of_definitions_exceeds_a_limit() {
    for (links, nesting) in [(5000, 0), (120, 50)] {
        let (open, close) = ("struct { ".repeat(nesting), " a; }".repeat(nesting));
        let link = |n| format!("<type>typedef {open}t{}{close} t{n};</type>", n + 1);
        let chain: String = (0..links).map(link).collect();
        let types = format!("<types>{chain}<type>typedef int t{links};</type></types>");
        let diagnostics = InputFiles::from_overlay(wrap_in_registry(&types)).lint();
        assert!(
            !diagnostics.is_empty()
                && diagnostics.iter().all(|error| error.code.as_str() == "limit"),
            "{diagnostics:#?}"
        );
    }
}

#[test]
fn an_invalid_definition_is_not_reported_again_where_it_is_used() {
    let annotations = r#"
        query.CL_DEVICE_MAP_COUNT_ZETA = { command = "clGetDeviceInfo", type = "cl_stop_zeta" }
        allow.cl_map_flags_zeta = ["CL_MAP_FLAT_ZETA"]
        command.clCreateMapZETA = { safety = "safe" }
        command.clPlanRouteZETA = { safety = "safe" }
        extension.cl_zeta_maps = { by_address = true }"#;
    InputFiles::from_overlay(ALL_CONSTRUCTS).with_annotations(annotations).assert_diagnostics(&[]);
    for (old, new, code) in [
        ("<name>x</name>", "<name>x</name> : 2", "unsupported"),
        ("<name>x</name>", "<name>x</name>[0]", "bad-value"),
        ("cl_short</type> <name>x", "void</type> <name>x", "unsupported"),
        ("cl_short</type> <name>x", "cl_shrot</type> <name>x", "undefined-name"),
        ("cl_bitfield</type>", "cl_map_flags_zeta</type>", "cycle"),
        ("bitpos=\"0\"", "bitspos=\"0\"", "missing-attribute"),
        ("bitpos=\"0\"", "value=\"1 / 0\"", "bad-value"),
        ("value=\"1 + 2\"", "value=\"3 / 0\"", "bad-value"),
        ("<name>self</name>", "<name>self</name>)", "c-syntax"),
        ("1.2.3", "1.x", "bad-value"),
    ] {
        let line = new.split_whitespace().next().unwrap();
        InputFiles::from_overlay(replace_first(ALL_CONSTRUCTS, old, new))
            .with_annotations(annotations)
            .assert_diagnostics(&[(&format!("error[{code}]"), line, "")]);
    }
}

#[test]
fn independent_errors_of_all_stages_are_reported_together() {
    let text = replace_first(ALL_CONSTRUCTS, "[9]", "[9");
    let text = replace_first(&text, r#"bitpos="63""#, r#"bitpos="64""#);
    let text =
        replace_first(&text, r#"<command name="clResetZETA"/>"#, r#"<command name="clRestZETA"/>"#);
    let annotations =
        "[command]\nclFlush = { safty = 1 }\nclFinish = { summary = 2 }\nclFinnish = {}";
    InputFiles::from_overlay(text).with_annotations(annotations).assert_diagnostics(&[
        ("error[c-syntax]", "[9", "`]`"),
        ("error[value-does-not-fit]", "64", "cl_map_flags_zeta"),
        ("error[undefined-name]", "clRestZETA", "`clResetZETA`"),
        ("error[bad-annotation]", "safty", "`safety`"),
        ("error[bad-annotation]", "summary", "string"),
        ("error[unmatched-annotation]", "clFinnish", "`clFinish`"),
    ]);
}

/// The mutations keep the XML well-formed, so they reach every pass.
#[test]
fn random_mutations_do_not_panic() {
    let is_word = |c: char| c.is_ascii_alphanumeric() || c == '_';
    let words: Vec<_> =
        ALL_CONSTRUCTS.split(|c| !is_word(c)).filter(|word| !word.is_empty()).collect();
    let targets: Vec<_> =
        words.iter().filter(|word| !ALL_CONSTRUCTS.contains(&format!("<{word}"))).collect();
    let mut rng = fastrand::Rng::with_seed(5);
    let mut valid_count = 0;
    for _ in 0..100 {
        let mut text = ALL_CONSTRUCTS.to_owned();
        for _ in 0..rng.usize(1..4) {
            let old = **rng.choice(&targets).unwrap();
            let Some((offset, _)) = rng.choice(text.match_indices(old).collect::<Vec<_>>()) else {
                continue;
            };
            text.replace_range(offset..offset + old.len(), rng.choice(&words).unwrap());
        }
        let input = InputFiles::from_overlay(text);
        let diagnostics = input.lint();
        assert!(
            diagnostics.iter().all(|diagnostic| !diagnostic.labels.is_empty()),
            "{diagnostics:#?}"
        );
        if !diagnostics.iter().any(|diagnostic| diagnostic.is_error()) {
            let header = input.run("header cl_zeta_maps");
            assert!(matches!(header.exit_code, Some(0 | 2)), "{}", header.stderr);
            valid_count += 1;
        }
    }
    assert!(valid_count > 5);
}
