//! The AST, parser and printer for the subset of C that a registry uses. It knows no other stage.

mod ast;
mod declaration;
mod expression;
mod lexer;
mod macros;
mod primitive;
#[cfg(feature = "cli")]
mod statement;
#[cfg(test)]
pub mod tests;

pub use ast::*;
pub use declaration::remove_void_param;
pub use lexer::{Cursor, Fragment, measure_token};
pub use primitive::{DataModel, Primitive, PrimitiveKind};
#[cfg(feature = "cli")]
pub use statement::{Declarator, DeclaratorKind, Statement};

use crate::diagnostics::Diagnostic;

/// Parses a typedef, a prototype or a macro.
pub fn parse_definition(text: &Fragment) -> Result<Definition, Diagnostic> {
    text.parse(|cursor| {
        if cursor.peek() == "#" {
            macros::parse_directives(cursor)
        } else {
            declaration::parse_definition(cursor)
        }
    })
}

/// Parses a declaration of a header. `tag_count` is the number of tags that earlier ones define.
#[cfg(feature = "cli")]
pub fn parse_statement(text: &Fragment, tag_count: usize) -> Result<Statement, Diagnostic> {
    text.parse(|cursor| statement::parse_statement(cursor, tag_count))
}

/// Parses the members of a struct or union that share one list of specifiers.
pub fn parse_members(text: &Fragment) -> Result<Vec<Declaration>, Diagnostic> {
    text.parse(declaration::parse_members)
}

/// Parses a parameter.
pub fn parse_param(text: &Fragment) -> Result<Declaration, Diagnostic> {
    text.parse(declaration::parse_param)
}

/// Parses the return type and name of a function.
pub fn parse_proto(text: &Fragment) -> Result<Declaration, Diagnostic> {
    text.parse(declaration::parse_named_declaration)
}

/// Parses a type without a declarator name. For `T[]`, returns `T` and `true`.
pub fn parse_abstract_type(text: &Fragment) -> Result<(CType, bool), Diagnostic> {
    text.parse(declaration::parse_abstract_type)
}

/// Parses a constant expression.
pub fn parse_expression(text: &Fragment) -> Result<Expr, Diagnostic> {
    parse_macro_body(text, &[])
}

/// Parses a constant expression that can use `params`.
pub fn parse_macro_body(text: &Fragment, params: &[String]) -> Result<Expr, Diagnostic> {
    text.parse(|cursor| expression::parse_expression(cursor, params))
}
