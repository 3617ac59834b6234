//! Random constant expressions have the same values and types as under the C compiler.

use fastrand::Rng;

use crate::support::{InputFiles, Workspace, has_c_compilers, wrap_in_registry};

const EXPRESSION_COUNT: usize = 1500;

/// The most errors that one run reports.
const ERROR_LIMIT: usize = 200;

const LITERALS: &str = "0 1 2 3 7 31 32 63 017 255u 0x7FFFFFFF 0x80000000 2147483648 0xFFFFFFFFU \
    5LL 3ULL 16777217 0x7FFFFFFFFFFFFFFF 0xFFFFFFFFFFFFFFFF INT32_MIN UINT64_MAX 1.5 0.1f 1e10";
const TYPES: &str = "int8_t uint8_t int16_t uint16_t int unsigned int64_t uint64_t float double";
const BINARY_OPERATORS: &str = "+ - * / % & | ^ << >> < > <= >= == != && ||";

fn choose_word(rng: &mut Rng, words: &'static str) -> &'static str {
    rng.choice(words.split_whitespace().collect::<Vec<_>>()).unwrap()
}

/// Only some operands get parentheses, so that precedence is tested too.
fn create_expression(rng: &mut Rng, depth: u32) -> String {
    let operand = |rng: &mut Rng| match (create_expression(rng, depth - 1), rng.bool()) {
        (text, true) => format!("({text})"),
        (text, false) => text,
    };
    match rng.u8(..if depth == 0 { 1 } else { 9 }) {
        0 => choose_word(rng, LITERALS).to_owned(),
        1 => format!("{} {}", choose_word(rng, "+ - ~ !"), operand(rng)),
        2 => format!("({}){}", choose_word(rng, TYPES), operand(rng)),
        3 => format!("{} ? {} : {}", operand(rng), operand(rng), operand(rng)),
        _ => format!("{} {} {}", operand(rng), choose_word(rng, BINARY_OPERATORS), operand(rng)),
    }
}

/// Returns an overlay with one constant per line, from line 3. The conditional prevents a leading
/// cast from declaring the constant's type.
fn create_input(expressions: &[String]) -> InputFiles {
    let line = |(index, text): (usize, &String)| {
        let text = text.replace('&', "&amp;").replace('<', "&lt;");
        format!("<enum name=\"CL_C{index}\" value=\"0 ? 0 : ({text})\"/>\n")
    };
    let lines: String = expressions.iter().enumerate().map(line).collect();
    InputFiles::from_overlay(wrap_in_registry(&format!("<enums>\n{lines}</enums>")))
}

/// Removes the expressions that the tool rejects because they are undefined or invalid in C.
fn filter_valid(batch: &[String]) -> Vec<String> {
    let mut errors = create_input(batch).lint();
    errors.retain(|diagnostic| diagnostic.is_error());
    assert!(errors.iter().all(|error| error.code == "bad-value"), "{errors:#?}");
    let rejected: Vec<_> = errors.iter().map(|error| error.labels[0].line - 3).collect();
    let valid = batch.iter().enumerate().filter(|(index, _)| !rejected.contains(index));
    valid.map(|(_, text)| text.clone()).collect()
}

/// Parses a line of the form `TYPE VALUE`. Floating-point values are normalized through `f64`.
fn parse_result(line: &str) -> (&str, String) {
    match line.split_once(' ').unwrap() {
        (ty @ ("f32" | "f64"), value) => (ty, value.parse::<f64>().unwrap().to_string()),
        (ty, value) => (ty, value.to_owned()),
    }
}

#[test]
fn values_and_types_match_the_c_compiler() {
    if !has_c_compilers() {
        return;
    }
    let mut rng = Rng::with_seed(3);
    let all: Vec<_> = (0..EXPRESSION_COUNT).map(|_| create_expression(&mut rng, 3)).collect();
    let expressions: Vec<_> = all.chunks(ERROR_LIMIT).flat_map(filter_valid).collect();
    assert!(expressions.len() > EXPRESSION_COUNT / 2, "only {} have a value", expressions.len());

    let calls: String = expressions.iter().map(|text| format!("SHOW(+({text}));\n")).collect();
    let workspace = Workspace::new();
    workspace.write(
        "values.c",
        format!(
            r#"#include <stdint.h>
            #include <stdio.h>
            #define SHOW(x) _Generic(x, float: printf("f32 %.17g\n", (double)x), \
                double: printf("f64 %.17g\n", (double)x), \
                int: printf("i32 %d\n", (int)x), unsigned: printf("u32 %u\n", (unsigned)x), \
                default: x * 0 - 1 < 0 ? printf("i64 %lld\n", (long long)x) \
                                       : printf("u64 %llu\n", (unsigned long long)x))
            int main(void) {{ {calls} }}"#
        ),
    );
    let c_output = workspace.run_shell("cc -w values.c -o values && ./values");

    let arguments = "generate --out crates --name constants --layer sys";
    create_input(&expressions).run_in(&workspace, arguments).assert_exit_code(0);
    let calls: String =
        (0..expressions.len()).map(|index| format!("show(sys::CL_C{index});\n")).collect();
    let program = format!(
        r#"fn show<T: std::fmt::Display + 'static>(value: T) {{
            let widened = (&value as &dyn std::any::Any).downcast_ref::<f32>().map(|x| f64::from(*x));
            let text = widened.map_or(value.to_string(), |x| x.to_string());
            println!("{{}} {{text}}", std::any::type_name::<T>());
        }}
        fn main() {{ {calls} }}"#
    );
    workspace.add_program("constants-user", &[("sys", "constants-sys")], &program);
    let rust_output = workspace.run_cargo("", "run --package constants-user");

    let [expected, actual] = [&c_output, &rust_output].map(|output| {
        output.assert_exit_code(0).stdout.lines().map(parse_result).collect::<Vec<_>>()
    });
    assert_eq!([expected.len(), actual.len()], [expressions.len(); 2]);
    for (index, expression) in expressions.iter().enumerate() {
        assert_eq!(actual[index], expected[index], "{expression}");
    }
}
