//! Constant expressions, and the type names that their casts use.

use super::ast::Expr;
use super::lexer::{Cursor, is_identifier_token};
use crate::diagnostics::{Diagnostic, Name, make_unsupported_error};

/// Binary operators, by increasing precedence.
const BINARY_OPERATORS: &[&[&str]] = &[
    &["||"],
    &["&&"],
    &["|"],
    &["^"],
    &["&"],
    &["==", "!="],
    &["<", ">", "<=", ">="],
    &["<<", ">>"],
    &["+", "-"],
    &["*", "/", "%"],
];
const UNARY_OPERATORS: &[&str] = &["+", "-", "~", "!"];

/// An expression in a macro with the parameters `params`.
pub fn parse_expression(cursor: &mut Cursor, params: &[String]) -> Result<Expr, Diagnostic> {
    cursor.parse_nested(|cursor| {
        let condition = parse_binary(cursor, params, 0)?;
        if !cursor.eat("?") {
            return Ok(condition);
        }
        let then = parse_expression(cursor, params)?;
        cursor.expect(":")?;
        Ok(Expr::Conditional(Box::new([condition, then, parse_expression(cursor, params)?])))
    })
}

fn parse_binary(
    cursor: &mut Cursor,
    params: &[String],
    min_precedence: usize,
) -> Result<Expr, Diagnostic> {
    let mut left = parse_unary(cursor, params)?;
    loop {
        if matches!(cursor.peek(), "" | ")") {
            return Ok(left);
        }
        let mut operators = BINARY_OPERATORS.iter().enumerate().skip(min_precedence);
        let next_operator = operators.find_map(|(precedence, group)| {
            Some((precedence, *group.iter().find(|op| **op == cursor.peek())?))
        });
        let Some((precedence, operator)) = next_operator else { return Ok(left) };
        cursor.take_token();
        cursor.increase_depth()?;
        left =
            Expr::Binary(operator, Box::new([left, parse_binary(cursor, params, precedence + 1)?]));
    }
}

fn parse_unary(cursor: &mut Cursor, params: &[String]) -> Result<Expr, Diagnostic> {
    let parse_operand = |cursor: &mut Cursor| {
        cursor.parse_nested(|cursor| parse_unary(cursor, params)).map(Box::new)
    };
    let token = cursor.peek();
    if let Some(operator) = UNARY_OPERATORS.iter().find(|operator| **operator == token) {
        cursor.take_token();
        Ok(Expr::Unary(operator, parse_operand(cursor)?))
    } else if is_cast(cursor, params) {
        cursor.take_token();
        let ty = parse_type_name(cursor)?;
        cursor.expect(")")?;
        Ok(Expr::Cast(ty, parse_operand(cursor)?))
    } else if cursor.eat("(") {
        let inner = parse_expression(cursor, params)?;
        cursor.expect(")").map(|()| inner)
    } else if matches!(token.get(..2), Some("0x" | "0X")) && token.contains(['p', 'P']) {
        Err(make_unsupported_error("a floating-point number in hexadecimal", &cursor.get_span()))
    } else if token.trim_start_matches('.').starts_with(|c: char| c.is_ascii_digit()) {
        Ok(Expr::Literal(cursor.take_token()))
    } else if matches!(token, "sizeof" | "\"" | "'") {
        Err(make_unsupported_error(
            if token == "sizeof" { "`sizeof`" } else { "a string or character" },
            &cursor.get_span(),
        ))
    } else if is_identifier_token(token) {
        let name = cursor.take_token();
        if !cursor.eat("(") {
            return Ok(Expr::Name(name));
        }
        Ok(Expr::Call(name, cursor.parse_list(|cursor| parse_expression(cursor, params))?))
    } else {
        Err(cursor.make_unexpected_error("a value"))
    }
}

/// `(name) - 1` is a cast or a subtraction, and another file may define `name`. A lowercase
/// first letter implies a type. A wrong guess causes an undefined name, never a wrong value.
fn is_cast(cursor: &Cursor, params: &[String]) -> bool {
    let [open, name, close, after] = [0, 1, 2, 3].map(|offset| cursor.peek_at(offset));
    if open != "(" || !is_identifier_token(name) || params.iter().any(|param| param == name) {
        return false;
    }
    is_type_keyword(name)
        || close == ")"
            && match after {
                "+" | "-" => name.starts_with(|c: char| c.is_ascii_lowercase()),
                _ => {
                    after.starts_with(|c: char| c.is_ascii_alphanumeric() || "_.(~".contains(c))
                        || after == "!"
                }
            }
}

fn is_type_keyword(token: &str) -> bool {
    matches!(token, "signed" | "unsigned" | "char" | "short" | "int" | "long" | "float" | "double")
}

/// A typedef's name, or C's keywords for a number in their canonical order.
pub fn parse_type_name(cursor: &mut Cursor) -> Result<Name, Diagnostic> {
    if cursor.peek() == "void" {
        return Ok(cursor.take_token());
    } else if !is_type_keyword(cursor.peek()) {
        return cursor.expect_identifier().map_err(|_| cursor.make_unexpected_error("a type"));
    }
    let span = cursor.get_span();
    let mut words = Vec::new();
    while is_type_keyword(cursor.peek()) {
        words.push(cursor.peek());
        cursor.take_token();
    }
    let source_text = words.join(" ");
    words.sort_unstable();
    let name = match words.as_slice() {
        [only @ ("char" | "float" | "double")] => only,
        ["char", "signed"] => "signed char",
        ["char", "unsigned"] => "unsigned char",
        ["int"] | ["signed"] | ["int", "signed"] => "int",
        ["unsigned"] | ["int", "unsigned"] => "unsigned int",
        keywords => match keywords.strip_prefix(&["int"]).unwrap_or(keywords) {
            ["short"] | ["short", "signed"] => "short",
            ["short", "unsigned"] => "unsigned short",
            ["long", "long"] | ["long", "long", "signed"] => "long long",
            ["long", "long", "unsigned"] => "unsigned long long",
            _ => {
                let error = make_unsupported_error(format_args!("the type `{source_text}`"), &span);
                return Err(
                    error.help("use a type that has one size on all systems, such as `cl_long`")
                );
            }
        },
    };
    Ok(span.wrap(name.to_owned()))
}
