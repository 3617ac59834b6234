//! Seeded property tests of the parser.

use std::sync::Arc;

use super::inline::to_plain_text;
use super::preprocess::{Attributes, preprocess};
use super::{blocks, parse_chapter, parse_extension};
use crate::diagnostics::{FileRole, SourceFile};
use crate::model::list_paragraphs;

#[rustfmt::skip]
const LINES: &[&str] = &[
    "", "", "--", "====", "----", "|====", "+", "////", "// comment", ".Title", "== Heading", "[NOTE]",
    "[open,refpage='clA']\n--", "[cols=\"1,2*\",options=\"header\"]", "| Key | Return Type | Text",
    "ifdef::cl_a[]", "ifndef::cl_a+cl_b[]", "ifdef::cl_a[or {CL_B_anchor}]", "endif::[]", ":a: {a} \\",
    "include::{generated}/api/protos/clA.txt[]", "Otherwise, one of these errors:",
    "the errors defined by {clA} except:", "{CL_A} is replaced with:", "*clA* returns errors:",
];

#[rustfmt::skip]
const FRAGMENTS: &[&str] = &[
    " ", " ", "* ", "** ", ". ", "1. ", "|", "2+|", ".3+|", " a|", "\\", "_", "__", "*", "`", "`+", "+",
    "{", "}", "[", "]", "<<", ">>", ",", "^", "~", ":", "::", " +", "é", "\u{a0}", "\t", "word", "or",
    "{CL_A}", "{CL_A_anchor}", "{cl_a_TYPE}", "{a}", "footnote:[", "pass:n[", "https://a", "_x_",
];

fn create_file(text: String) -> Arc<SourceFile> {
    SourceFile::new("test.adoc", text, FileRole::Registry)
}

#[test]
fn random_markup_gives_a_result_or_a_positioned_error_whatever_the_line_endings() {
    let mut random = fastrand::Rng::with_seed(1);
    let attributes = Attributes::from_iter([("a", "footnote:[{a}] _b_ {a}".to_owned())]);
    let mut accepted_count = 0;
    for _ in 0..10_000 {
        let mut text = String::new();
        for _ in 0..random.usize(..10) {
            if random.bool() {
                text += random.choice(LINES).unwrap();
            } else {
                (0..random.usize(..8)).for_each(|_| text += random.choice(FRAGMENTS).unwrap());
            }
            text.push('\n');
        }
        let text = match random.u8(..3) {
            0 => format!("[open,refpage='clA']\n--\n{}\n{text}--\n", LINES[20]),
            1 => format!("[options=\"header\"]\n|====\n{}\n{text}|====\n", LINES[14]),
            _ => text,
        };
        let [unix, windows] = [text.clone(), text.replace('\n', "\r\n")].map(|text| {
            let file = create_file(text);
            assert!(parse_extension(&file).err().is_none_or(|error| !error.labels.is_empty()));
            let result = parse_chapter(&file, &attributes).map(|specification| {
                let commands = specification.commands.into_values();
                let commands: Vec<_> = commands.map(|it| (it.description, it.errors)).collect();
                (commands, specification.constants)
            });
            result.map_err(|error| (error.labels[0].0.to_string(), error.message))
        });
        assert_eq!(unix, windows, "{text}");
        accepted_count += usize::from(unix.is_ok());
    }
    assert!(accepted_count > 2_000, "{accepted_count}");
}

#[test]
fn well_formed_markup_keeps_every_word_and_nothing_else() {
    #[rustfmt::skip]
    const STYLES: &[(&str, &str)] = &[
        ("", ""), ("_", "_"), ("__", "__"), ("*", "*"), ("**", "**"), ("`", "`"), ("`+", "+`"),
        ("{", "}"), ("{", "_TYPE}"), ("{", "_anchor}"), ("<<id,", ">>"), ("<<id, _", "_>>"),
        ("*_", "_*"), ("link:page.html[", "]"), ("{empty}", "{zwsp}"),
    ];
    const SEPARATORS: &[&str] = &[
        " ",
        "  ",
        "\n",
        " +\n",
        "\n\n",
        "\n\n* ",
        "\n\n** ",
        "\n+\n",
        "\n// comment\n",
        "\nifndef::cl_a[hidden]\n",
        "\nifdef::pdf[]\nhidden\nendif::[]\n",
        "\n\n[[anchor]]\n",
    ];
    let mut random = fastrand::Rng::with_seed(2);
    for _ in 0..2_000 {
        let words: Vec<_> = (0..random.usize(1..20)).map(|index| format!("word_{index}")).collect();
        let mut text = String::new();
        for word in &words {
            let (open, close) = random.choice(STYLES).unwrap();
            text.extend([random.choice(SEPARATORS).unwrap(), open, word.as_str(), close]);
        }
        let file = create_file(text);
        let document = preprocess(&file).unwrap();
        let prose = blocks::parse_blocks(&file, &document.lines, &document.attributes).unwrap();
        let paragraphs: Vec<_> =
            list_paragraphs(&prose).into_iter().map(|it| to_plain_text(it)).collect();
        assert_eq!(paragraphs.join(" "), words.join(" "), "{}", file.text);
    }
}
