//! Input that exceeds one limit at a time.

use crate::support::{InputFiles, wrap_in_registry};

/// Returns `count` copies of `pattern`, with `@` replaced by the index of each.
fn repeat_with_index(pattern: &str, count: usize) -> String {
    (0..count).map(|index| pattern.replace('@', &index.to_string())).collect()
}

fn wrap_in_extension(content: &str) -> String {
    format!("<extensions><extension name='cl_a_b'>{content}</extension></extensions>")
}

#[test]
fn each_limit_is_one_error() {
    let params = repeat_with_index("<param>int p@</param>", 128);
    let alternatives = repeat_with_index("<require depends='CL_VERSION_1_1,cl_khr_icd'>", 5);
    for (content, expected_text) in [
        (format!("<types {}/>", repeat_with_index("a@='' ", 129)), "128 attributes"),
        (
            format!("<commands><command><proto>int f</proto>{params}</command></commands>"),
            "127 parameters",
        ),
        (
            format!(
                "<extensions>{}</extensions>",
                repeat_with_index("<extension name='cl_a_e@'/>", 2_000)
            ),
            "2000 versions and extensions",
        ),
        (wrap_in_extension(&(alternatives + &"</require>".repeat(5))), "16 alternatives"),
    ] {
        InputFiles::from_overlay(wrap_in_registry(&content)).assert_diagnostics(&[(
            "error[limit]",
            "",
            expected_text,
        )]);
    }
}

#[test]
fn a_message_about_a_huge_line_is_short_and_has_the_true_column() {
    let (padding, name) = ("é".repeat(100_000), "A".repeat(100_000));
    let names = format!("<require><enum name='{name}' value='1'/><enum name='{name}B'/></require>");
    let text = wrap_in_registry(&format!("<!--{padding}-->{}", wrap_in_extension(&names)));
    let input = InputFiles::from_overlay(text);
    let (position, stderr) = (&input.lint()[0].labels[0], input.run("lint").stderr);
    assert!(position.column > 200_000);
    assert!(stderr.len() < 2_000, "{stderr}");
    assert!(
        stderr.contains(&format!("--> {}:{}:{}\n", position.file, position.line, position.column)),
        "{stderr}"
    );
    assert!(stderr.contains("undefined name `AAA") && stderr.contains("reads: AAA"), "{stderr}");
}
