//! `#define`, and `#if` around two definitions of one constant.

use super::ast::{Definition, DefinitionKind, Expr};
use super::expression::parse_expression;
use super::lexer::Cursor;
use crate::diagnostics::{Diagnostic, make_unsupported_error};

pub fn parse_directives(cursor: &mut Cursor) -> Result<Definition, Diagnostic> {
    if cursor.eat_all(&["#", "define"]) {
        parse_define(cursor)
    } else if cursor.eat_all(&["#", "if"]) {
        parse_conditional(cursor)
    } else {
        Err(make_unsupported_error(format_args!("`#{}`", cursor.peek_at(1)), &cursor.get_span()))
    }
}

fn parse_define(cursor: &mut Cursor) -> Result<Definition, Diagnostic> {
    let name = cursor.expect_identifier()?;
    let kind = if !cursor.is_after_whitespace() && cursor.eat("(") {
        let params = cursor.parse_list(|cursor| Ok(cursor.expect_identifier()?.value))?;
        DefinitionKind::Macro { body: parse_macro_body(cursor, &params)?, params }
    } else {
        DefinitionKind::Constant(parse_macro_body(cursor, &[])?)
    };
    Ok(Definition { name, kind, is_const: false, aligned: None, enumerators: Vec::new() })
}

fn parse_macro_body(cursor: &mut Cursor, params: &[String]) -> Result<Expr, Diagnostic> {
    if cursor.peek().is_empty() {
        return Err(make_unsupported_error("a macro with no value", &cursor.get_span()));
    }
    parse_expression(cursor, params)
}

fn parse_conditional(cursor: &mut Cursor) -> Result<Definition, Diagnostic> {
    let condition = parse_expression(cursor, &[])?;
    let then = cursor.parse_nested(parse_directives)?;
    let otherwise = if cursor.eat_all(&["#", "elif"]) {
        cursor.parse_nested(parse_conditional)?
    } else {
        ["#", "else"].iter().try_for_each(|token| cursor.expect(token))?;
        let otherwise = cursor.parse_nested(parse_directives)?;
        ["#", "endif"].iter().try_for_each(|token| cursor.expect(token))?;
        otherwise
    };
    match (then.kind, otherwise.kind) {
        (DefinitionKind::Constant(first), DefinitionKind::Constant(second))
            if then.name == otherwise.name =>
        {
            let value = Expr::Conditional(Box::new([condition, first, second]));
            Ok(Definition {
                name: then.name,
                kind: DefinitionKind::Constant(value),
                is_const: false,
                aligned: None,
                enumerators: Vec::new(),
            })
        }
        _ => Err(make_unsupported_error(
            "an `#if` whose branches do not define one constant",
            &otherwise.name.span,
        )),
    }
}
