//! Declarations: specifiers, then a declarator.

use super::ast::{
    CType, Declaration, Definition, DefinitionKind, Expr, Record, Signature, TagBody, TagDefinition,
};
use super::expression::{parse_expression, parse_type_name};
use super::lexer::{Cursor, MAX_TOKENS, is_identifier_token};
use crate::diagnostics::{
    Code, Diagnostic, Name, Span, Spanned, make_count_limit_error, make_unsupported_error,
};

/// The context of a declaration.
#[derive(Clone, Copy, PartialEq)]
pub enum Context {
    /// An array or a function decays to a pointer.
    Parameter,
    Other,
}

/// One step of a declarator. Steps apply in order, starting from the specifiers' type.
enum Derivation {
    Pointer { is_const: bool, cdecl: bool },
    Array(Option<Expr>),
    Function(Vec<Declaration>),
}

/// The part of a declaration that its declarators share.
#[derive(Clone)]
pub struct Specifiers {
    pub base: CType,
    pub is_const: bool,
}

pub struct DeclarationParts {
    specifiers: Specifiers,
    pub name: Name,
    derivations: Vec<Derivation>,
    /// Whether the declarator has no calling convention.
    cdecl: bool,
}

/// A typedef, an enum or a prototype. The semicolon is optional, because some releases omit one.
pub fn parse_definition(cursor: &mut Cursor) -> Result<Definition, Diagnostic> {
    let is_typedef = cursor.eat("typedef");
    if cursor.peek() == "enum"
        && (1..=2).any(|distance| matches!(cursor.peek_at(distance), "{" | ":"))
    {
        return parse_enum_definition(cursor, is_typedef);
    }
    let mut parts = parse_declaration_parts(cursor)?;
    if parts.name.is_empty() {
        return Err(cursor.make_unexpected_error("a name"));
    }
    let (name, is_const) = (parts.name.clone(), parts.is_const());
    let kind = if is_typedef {
        DefinitionKind::Typedef(parts.into_declaration(Context::Other)?.ty)
    } else if let Some(signature) = parts.take_signature()? {
        DefinitionKind::Function(Signature { cdecl: false, ..signature })
    } else {
        let subject = "a declaration that is not a typedef or a macro";
        return Err(make_unsupported_error(subject, &name.span));
    };
    let aligned = parse_attribute(cursor)?;
    cursor.eat(";");
    Ok(Definition { name, kind, is_const, aligned, enumerators: Vec::new() })
}

/// `typedef enum [TAG] [: TYPE] { ... } NAME;` or `enum NAME [: TYPE] { ... };`
fn parse_enum_definition(cursor: &mut Cursor, is_typedef: bool) -> Result<Definition, Diagnostic> {
    let span = cursor.take_token().span;
    let tag = (!is_typedef || is_identifier_token(cursor.peek()))
        .then(|| cursor.expect_identifier())
        .transpose()?;
    let (underlying, enumerators) = parse_enum_body(cursor)?;
    let name = match tag {
        Some(tag) if !is_typedef => tag,
        _ => cursor.expect_identifier()?,
    };
    reject_attribute(cursor)?;
    cursor.eat(";");
    let ty = CType::Named(underlying.unwrap_or(span.wrap("int".to_owned())));
    let kind = DefinitionKind::Typedef(ty);
    Ok(Definition { name, kind, is_const: false, aligned: None, enumerators })
}

/// The underlying type, if there is one, and the enumerators.
type EnumBody = (Option<Name>, Vec<(Name, Expr)>);

fn parse_enum_body(cursor: &mut Cursor) -> Result<EnumBody, Diagnostic> {
    let underlying = cursor.eat(":").then(|| parse_type_name(cursor)).transpose()?;
    cursor.expect("{")?;
    let mut enumerators = Vec::new();
    // An implicit value is `offset` after the last explicit value that is not a literal.
    let (mut base, mut offset): (Option<Name>, i128) = (None, 0);
    while enumerators.is_empty() || (cursor.eat(",") && cursor.peek() != "}") {
        let name = cursor.expect_identifier()?;
        let mut value = Expr::Literal(name.span.wrap(offset.to_string()));
        if cursor.eat("=") {
            value = parse_expression(cursor, &[])?;
            let literal = value.as_integer_literal().map(|literal| literal.value);
            (base, offset) = (literal.is_none().then(|| name.clone()), literal.unwrap_or(0));
        } else if let Some(base) = &base {
            value = Expr::Binary("+", Box::new([Expr::Name(base.clone()), value]));
        }
        offset += 1;
        enumerators.push((name, value));
    }
    cursor.expect("}").map(|()| (underlying, enumerators))
}

fn parse_enum(cursor: &mut Cursor) -> Result<CType, Diagnostic> {
    let span = cursor.take_token().span;
    reject_attribute(cursor)?;
    let tag = is_identifier_token(cursor.peek()).then(|| cursor.expect_identifier()).transpose()?;
    match (tag, matches!(cursor.peek(), "{" | ":"), cursor.state.is_header) {
        (Some(tag), false, true) => Ok(CType::Tag(tag)),
        (Some(tag), false, false) => Ok(CType::Named(tag)),
        (_, _, false) => Err(make_unsupported_error("an `enum` inside another declaration", &span)
            .help("define it in a `<type>` of its own")),
        (tag, _, true) => {
            let (underlying, enumerators) = parse_enum_body(cursor)?;
            reject_attribute(cursor)?;
            Ok(define_tag(cursor, tag, TagBody::Enum { underlying, enumerators }))
        }
    }
}

/// Adds a definition to the tags of a header's statement, and returns the type that refers to it.
pub fn define_tag(cursor: &mut Cursor, tag: Option<Name>, body: TagBody) -> CType {
    let index = cursor.state.previous_tag_count + cursor.state.tags.len();
    let tag = tag.unwrap_or_else(|| cursor.get_span().wrap(format!("#{index}")));
    cursor.state.tags.push(TagDefinition { tag: tag.clone(), body });
    CType::Tag(tag)
}

pub fn reject_attribute(cursor: &Cursor) -> Result<(), Diagnostic> {
    match cursor.peek() {
        "__attribute__" => Err(make_unsupported_error("this attribute", &cursor.get_span())),
        _ => Ok(()),
    }
}

/// Consumes any `packed` attributes, and returns whether there was one.
fn parse_packed_attribute(cursor: &mut Cursor) -> Result<bool, Diagnostic> {
    let mut is_packed = false;
    while ["packed", "__packed__"]
        .iter()
        .any(|name| cursor.eat_all(&["__attribute__", "(", "(", name, ")", ")"]))
    {
        is_packed = true;
    }
    reject_attribute(cursor).map(|()| is_packed)
}

fn parse_attribute(cursor: &mut Cursor) -> Result<Option<Spanned<u64>>, Diagnostic> {
    if cursor.peek() != "__attribute__" {
        return Ok(None);
    }
    let span = cursor.get_span();
    let is_aligned = cursor.eat_all(&["__attribute__", "(", "(", "aligned", "("]);
    match cursor.take_token().parse() {
        Ok(bytes) if is_aligned && cursor.eat_all(&[")", ")", ")"]) => Ok(Some(span.wrap(bytes))),
        _ => Err(make_unsupported_error("an attribute other than `aligned(N)`", &span)),
    }
}

pub fn parse_param(cursor: &mut Cursor) -> Result<Declaration, Diagnostic> {
    match cursor.peek() {
        "..." => Err(make_unsupported_error("a variadic function", &cursor.get_span())),
        _ => {
            let parts = parse_declaration_parts(cursor)?;
            if let Some(Derivation::Array(Some(length))) = parts.derivations.last() {
                cursor.state.array_params.push((parts.name.span.clone(), length.clone()));
            }
            parts.into_declaration(Context::Parameter)
        }
    }
}

pub fn parse_named_declaration(cursor: &mut Cursor) -> Result<Declaration, Diagnostic> {
    let declaration = parse_declaration_parts(cursor)?.into_declaration(Context::Other)?;
    if declaration.name.is_empty() {
        Err(cursor.make_unexpected_error("a name"))
    } else {
        Ok(declaration)
    }
}

pub fn parse_members(cursor: &mut Cursor) -> Result<Vec<Declaration>, Diagnostic> {
    // This only silences a GCC warning about an anonymous union.
    cursor.eat_all(&["#", "ifdef", "__GNUC__", "__extension__", "#", "endif"]);
    let (specifiers, mut members) = (parse_specifiers(cursor)?, Vec::new());
    while members.is_empty() || cursor.eat(",") {
        if !members.is_empty() {
            specifiers.base.walk(&mut |_| cursor.state.copied_type_count += 1);
        }
        if cursor.state.copied_type_count > MAX_TOKENS {
            return Err(make_count_limit_error(MAX_TOKENS, "members", &cursor.get_span()));
        }
        let member =
            parse_declarator_of(cursor, specifiers.clone())?.into_declaration(Context::Other)?;
        if cursor.peek() == ":" {
            return Err(make_unsupported_error("a bit-field", &cursor.get_span()));
        }
        reject_attribute(cursor)?;
        let is_anonymous_record =
            matches!(member.ty, CType::Record(_)) && members.is_empty() && cursor.peek() != ",";
        if member.name.is_empty() && !is_anonymous_record {
            return Err(cursor.make_unexpected_error("a name"));
        }
        members.push(member);
    }
    Ok(members)
}

pub fn parse_abstract_type(cursor: &mut Cursor) -> Result<(CType, bool), Diagnostic> {
    let mut parts = parse_declaration_parts(cursor)?;
    if !parts.name.is_empty() {
        return Err(Diagnostic::error(Code::CSyntax, format!("unexpected name `{}`", parts.name))
            .at(&parts.name.span));
    }
    let is_array = parts
        .derivations
        .pop_if(|derivation| matches!(derivation, Derivation::Array(None)))
        .is_some();
    Ok((parts.into_declaration(Context::Other)?.ty, is_array))
}

/// The list `(void)` has no parameters.
pub fn remove_void_param(mut params: Vec<Declaration>) -> Vec<Declaration> {
    if matches!(params.as_slice(), [only] if only.ty.is_void() && only.name.is_empty()) {
        params.clear();
    }
    params
}

fn parse_declaration_parts(cursor: &mut Cursor) -> Result<DeclarationParts, Diagnostic> {
    let specifiers = parse_specifiers(cursor)?;
    parse_declarator_of(cursor, specifiers)
}

pub fn parse_specifiers(cursor: &mut Cursor) -> Result<Specifiers, Diagnostic> {
    cursor.parse_nested(|cursor| {
        let is_const = parse_qualifiers(cursor);
        reject_attribute(cursor)?;
        let base = match cursor.peek() {
            "struct" | "union" => parse_record(cursor)?,
            "enum" => parse_enum(cursor)?,
            _ => CType::Named(parse_type_name(cursor)?),
        };
        Ok(Specifiers { base, is_const: is_const | parse_qualifiers(cursor) })
    })
}

pub fn parse_declarator_of(
    cursor: &mut Cursor,
    specifiers: Specifiers,
) -> Result<DeclarationParts, Diagnostic> {
    let mut cdecl = true;
    let (name, derivations) =
        cursor.parse_nested(|cursor| parse_declarator(cursor, true, &mut cdecl))?;
    Ok(DeclarationParts { specifiers, name, derivations, cdecl })
}

/// Consumes any qualifiers, and returns whether `const` was among them.
fn parse_qualifiers(cursor: &mut Cursor) -> bool {
    let mut is_const = false;
    while matches!(cursor.peek(), "const" | "volatile" | "restrict" | "__extension__") {
        is_const |= *cursor.take_token() == "const";
    }
    is_const
}

fn parse_record(cursor: &mut Cursor) -> Result<CType, Diagnostic> {
    let is_union = *cursor.take_token() == "union";
    let mut is_packed = parse_packed_attribute(cursor)?;
    let tag = (cursor.peek() != "{").then(|| cursor.expect_identifier()).transpose()?;
    if let Some(tag) = tag.clone().filter(|_| cursor.peek() != "{") {
        return Ok(CType::Tag(tag));
    }
    cursor.expect("{")?;
    let mut members = Vec::new();
    while members.is_empty() || !cursor.eat("}") {
        members.extend(parse_members(cursor)?);
        cursor.expect(";")?;
    }
    is_packed |= parse_packed_attribute(cursor)?;
    let record = Record { is_packed, ..Record::new(is_union, members) };
    Ok(match tag.filter(|_| cursor.state.is_header) {
        Some(tag) => define_tag(cursor, Some(tag), TagBody::Record(record)),
        None => CType::Record(record),
    })
}

/// `cdecl` is false if a calling convention precedes the parenthesis around the declarator.
/// Clears `is_cdecl` if the declarator has a calling convention outside its parameters.
fn parse_declarator(
    cursor: &mut Cursor,
    mut cdecl: bool,
    is_cdecl: &mut bool,
) -> Result<(Name, Vec<Derivation>), Diagnostic> {
    let is_convention = |token| matches!(token, "CL_CALLBACK" | "CL_API_CALL");
    let mut derivations = Vec::new();
    let mut inner_cdecl = true;
    while cursor.peek() == "*" || is_convention(cursor.peek()) {
        cursor.increase_depth()?;
        inner_cdecl = *cursor.take_token() == "*";
        if inner_cdecl {
            derivations.push(Derivation::Pointer { is_const: parse_qualifiers(cursor), cdecl });
        } else {
            (cdecl, *is_cdecl) = (false, false);
        }
    }
    let is_nested = match [1, 2, 3].map(|distance| cursor.peek_at(distance)) {
        [name, ")", "("] if is_identifier_token(name) => true,
        [first, ..] => first == "*" || is_convention(first),
    };
    let (name, inner) = if is_nested && cursor.eat("(") {
        let inner = parse_declarator(cursor, inner_cdecl, is_cdecl)?;
        cursor.expect(")")?;
        inner
    } else if is_identifier_token(cursor.peek()) && cursor.peek() != "__attribute__" {
        (cursor.expect_identifier()?, Vec::new())
    } else {
        (cursor.get_span().wrap(String::new()), Vec::new())
    };
    let first_suffix = derivations.len();
    while matches!(cursor.peek(), "[" | "(") {
        cursor.increase_depth()?;
        let derivation = if *cursor.take_token() == "(" {
            Derivation::Function(parse_params(cursor)?)
        } else {
            parse_array_suffix(cursor)?
        };
        derivations.insert(first_suffix, derivation);
    }
    derivations.extend(inner);
    Ok((name, derivations))
}

fn parse_params(cursor: &mut Cursor) -> Result<Vec<Declaration>, Diagnostic> {
    cursor.parse_list(parse_param).map(remove_void_param)
}

fn parse_array_suffix(cursor: &mut Cursor) -> Result<Derivation, Diagnostic> {
    let len = if cursor.peek() == "]" { None } else { Some(parse_expression(cursor, &[])?) };
    cursor.expect("]").map(|()| Derivation::Array(len))
}

impl DeclarationParts {
    /// Whether the declared type itself is `const`, which a [`CType`] does not record.
    pub fn is_const(&self) -> bool {
        match self.derivations.iter().rfind(|it| !matches!(it, Derivation::Array(_))) {
            Some(derivation) => matches!(derivation, Derivation::Pointer { is_const: true, .. }),
            None => self.specifiers.is_const,
        }
    }

    /// Returns the signature, if the declarator declares a function and not a pointer to one.
    pub fn take_signature(&mut self) -> Result<Option<Signature>, Diagnostic> {
        let is_function =
            |derivation: &mut Derivation| matches!(derivation, Derivation::Function(_));
        let Some(Derivation::Function(params)) = self.derivations.pop_if(is_function) else {
            return Ok(None);
        };
        let (Specifiers { base, is_const }, derivations) =
            (self.specifiers.clone(), std::mem::take(&mut self.derivations));
        let returns = apply_derivations(base, is_const, derivations, &self.name.span)?;
        Ok(Some(Signature { returns, params, cdecl: self.cdecl }))
    }

    pub fn into_declaration(mut self, context: Context) -> Result<Declaration, Diagnostic> {
        if let (Context::Parameter, Some(last @ Derivation::Array(_))) =
            (context, self.derivations.last_mut())
        {
            *last = Derivation::Pointer { is_const: false, cdecl: true };
        }
        if let (Context::Parameter, Some(Derivation::Function(_))) =
            (context, self.derivations.last())
        {
            self.derivations.push(Derivation::Pointer { is_const: false, cdecl: self.cdecl });
        }
        let Specifiers { base, is_const } = self.specifiers;
        let ty = apply_derivations(base, is_const, self.derivations, &self.name.span)?;
        Ok(Declaration { name: self.name, ty })
    }
}

fn apply_derivations(
    mut ty: CType,
    mut to_const: bool,
    derivations: Vec<Derivation>,
    span: &Span,
) -> Result<CType, Diagnostic> {
    let mut derivations = derivations.into_iter();
    while let Some(derivation) = derivations.next() {
        (ty, to_const) = match derivation {
            Derivation::Pointer { is_const, .. } => {
                (CType::Pointer { to: Box::new(ty), to_const }, is_const)
            }
            Derivation::Array(Some(len)) => {
                (CType::Array { of: Box::new(ty), len: Box::new(len) }, to_const)
            }
            Derivation::Array(None) => {
                return Err(make_unsupported_error("an array with no length", span));
            }
            Derivation::Function(params) => match derivations.next() {
                Some(Derivation::Pointer { is_const, cdecl }) => {
                    (CType::Function(Box::new(Signature { returns: ty, params, cdecl })), is_const)
                }
                _ => {
                    return Err(make_unsupported_error(
                        "a function type that is not a pointer",
                        span,
                    ));
                }
            },
        };
    }
    Ok(ty)
}
