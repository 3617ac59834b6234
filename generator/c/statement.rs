//! A top-level declaration of a header, which can define several names.

use super::ast::{CType, Expr, Signature, TagDefinition};
use super::declaration::{self, Context};
use super::expression::parse_expression;
use super::lexer::Cursor;
use crate::diagnostics::{Diagnostic, Name, Span};

/// One declaration, up to its semicolon.
pub struct Statement {
    pub declarators: Vec<Declarator>,
    /// Its enums, its tagged records and its top-level record. A [`CType::Tag`] refers to each.
    pub tags: Vec<TagDefinition>,
    /// The position of the name and the length of each parameter that is declared as an array.
    pub array_params: Vec<(Span, Expr)>,
}

/// One name that a [`Statement`] declares.
pub struct Declarator {
    pub name: Name,
    pub kind: DeclaratorKind,
}

/// The kinds of [`Declarator`].
pub enum DeclaratorKind {
    Typedef {
        ty: CType,
        is_const: bool,
    },
    /// A typedef of a function, not of a pointer to one.
    FunctionTypedef(Signature),
    Function(Signature),
    /// A `const` variable with a named type and an initializer.
    Constant(Name, Expr),
    Variable,
}

pub fn parse_statement(cursor: &mut Cursor, tag_count: usize) -> Result<Statement, Diagnostic> {
    (cursor.state.is_header, cursor.state.previous_tag_count) = (true, tag_count);
    cursor.eat("__extension__");
    let is_typedef = cursor.eat("typedef");
    let mut specifiers = declaration::parse_specifiers(cursor)?;
    if let CType::Record(record) = specifiers.base {
        specifiers.base = declaration::define_tag(cursor, None, super::TagBody::Record(record));
    }
    let mut declarators = Vec::new();
    let only_defines_tag = cursor.peek().is_empty() && matches!(specifiers.base, CType::Tag(_));
    while !only_defines_tag && (declarators.is_empty() || cursor.eat(",")) {
        let mut parts = declaration::parse_declarator_of(cursor, specifiers.clone())?;
        if parts.name.is_empty() {
            return Err(cursor.make_unexpected_error("a name"));
        }
        let (name, is_const) = (parts.name.clone(), parts.is_const());
        let kind = match (parts.take_signature()?, is_typedef) {
            (Some(signature), true) => DeclaratorKind::FunctionTypedef(signature),
            (Some(signature), false) => DeclaratorKind::Function(signature),
            (None, true) => {
                DeclaratorKind::Typedef { ty: parts.into_declaration(Context::Other)?.ty, is_const }
            }
            (None, false) => match parts.into_declaration(Context::Other)?.ty {
                CType::Named(ty) if specifiers.is_const && cursor.eat("=") => {
                    DeclaratorKind::Constant(ty, parse_expression(cursor, &[])?)
                }
                _ => DeclaratorKind::Variable,
            },
        };
        declaration::reject_attribute(cursor)?;
        // In `struct s { ... } PACKED;`, the name can be an undefined macro for an attribute.
        if matches!(kind, DeclaratorKind::Variable) && !cursor.state.tags.is_empty() {
            return Err(crate::diagnostics::make_unsupported_error("a variable", &name.span));
        }
        declarators.push(Declarator { name, kind });
    }
    let state = std::mem::take(&mut cursor.state);
    Ok(Statement { declarators, tags: state.tags, array_params: state.array_params })
}
