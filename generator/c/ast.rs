//! C types, definitions and expressions. Each prints as C, in one canonical format.

use std::fmt::{self, Display, Formatter};

use super::primitive::Primitive;
use crate::diagnostics::{Name, Spanned};

/// A typedef, a prototype or a macro.
#[derive(Clone, Debug, PartialEq)]
pub struct Definition {
    /// The name that it defines.
    pub name: Name,
    /// What it defines.
    pub kind: DefinitionKind,
    /// Whether it is a typedef of a `const` type.
    pub is_const: bool,
    /// The argument of its `aligned` attribute.
    pub aligned: Option<Spanned<u64>>,
    /// The names and values of the enumerators, if it defines an enum.
    pub enumerators: Vec<(Name, Expr)>,
}

/// The definition of a struct, union or enum.
pub struct TagDefinition {
    /// Its tag, or a unique name that is not an identifier if it has none.
    pub tag: Name,
    pub body: TagBody,
}

/// The kinds of [`TagDefinition`].
pub enum TagBody {
    Record(Record),
    Enum {
        /// The `T` of `enum : T`.
        underlying: Option<Name>,
        enumerators: Vec<(Name, Expr)>,
    },
}

/// The kinds of [`Definition`].
#[derive(Clone, Debug, PartialEq)]
pub enum DefinitionKind {
    /// A typedef.
    Typedef(CType),
    /// A prototype.
    Function(Signature),
    /// An object-like macro.
    Constant(Expr),
    /// A function-like macro.
    Macro { params: Vec<String>, body: Expr },
}

/// A C type.
#[derive(Clone, Debug, PartialEq)]
pub enum CType {
    /// A primitive such as `unsigned int`, or a typedef's name.
    Named(Name),
    /// `struct TAG`, an incomplete type.
    Tag(Name),
    /// A pointer.
    Pointer {
        /// What it points to.
        to: Box<CType>,
        /// Whether that is `const`.
        to_const: bool,
    },
    /// An array.
    Array {
        /// The element.
        of: Box<CType>,
        /// The length.
        len: Box<Expr>,
    },
    /// A pointer to a function.
    Function(Box<Signature>),
    /// A struct or union with its members.
    Record(Record),
}

/// The members of a struct or union.
#[derive(Clone, Debug, PartialEq)]
pub struct Record {
    /// Whether the members overlap.
    pub is_union: bool,
    /// The members. One with an empty name is an anonymous struct or union.
    pub members: Vec<Declaration>,
    /// Whether it has the `packed` attribute, which does not apply to nested records.
    pub is_packed: bool,
    /// The argument of the `#pragma pack` around it.
    pub max_alignment: Option<u64>,
}

impl Record {
    /// A record with natural alignment.
    pub fn new(is_union: bool, members: Vec<Declaration>) -> Self {
        Self { is_union, members, is_packed: false, max_alignment: None }
    }

    /// The maximum alignment of its members in bytes, if it has one.
    pub fn get_packing(&self) -> Option<u64> {
        if self.is_packed { Some(1) } else { self.max_alignment }
    }

    /// Applies `#pragma pack(bytes)` to this record and to those that are defined inside it.
    pub fn limit_alignment(&mut self, bytes: u64) {
        fn limit_type(ty: &mut CType, bytes: u64) {
            match ty {
                CType::Record(record) => record.limit_alignment(bytes),
                _ => ty.iter_children_mut().for_each(|child| limit_type(child, bytes)),
            }
        }
        self.max_alignment = Some(bytes);
        self.members.iter_mut().for_each(|member| limit_type(&mut member.ty, bytes));
    }

    /// `struct` or `union`, and the `packed` attribute if it has one.
    pub fn format_keyword(&self) -> String {
        let keyword = if self.is_union { "union" } else { "struct" };
        [keyword, if self.is_packed { " __attribute__((packed))" } else { "" }].concat()
    }
}

/// A parameter, a member or a typedef.
#[derive(Clone, Debug, PartialEq)]
pub struct Declaration {
    /// The name; empty if there is none.
    pub name: Name,
    /// The type. A parameter's array has decayed to a pointer.
    pub ty: CType,
}

/// The parameters and result of a function.
#[derive(Clone, Debug, PartialEq)]
pub struct Signature {
    /// The result.
    pub returns: CType,
    /// The parameters.
    pub params: Vec<Declaration>,
    /// Whether it has the `cdecl` calling convention: it is a pointer without `CL_CALLBACK`.
    pub cdecl: bool,
}

impl CType {
    /// The name, if the type is a primitive or a typedef.
    pub fn as_name(&self) -> Option<&str> {
        match self {
            Self::Named(name) => Some(name),
            _ => None,
        }
    }

    /// What a pointer points to, and whether that is `const`.
    pub fn get_pointee(&self) -> Option<(&CType, bool)> {
        match self {
            Self::Pointer { to, to_const } => Some((to, *to_const)),
            _ => None,
        }
    }

    /// What a pointer points to, or the type itself if it is not a pointer.
    pub fn get_pointee_or_self(&self) -> &CType {
        self.get_pointee().map_or(self, |(pointee, _)| pointee)
    }

    /// Whether this is plain `char`, the element type of strings.
    pub fn is_char(&self) -> bool {
        self.as_name() == Some("char")
    }

    /// Whether this is `const char*`.
    pub fn is_c_string(&self) -> bool {
        matches!(self.get_pointee(), Some((pointee, true)) if pointee.is_char())
    }

    /// Whether this is `void`.
    pub fn is_void(&self) -> bool {
        self.as_name() == Some("void")
    }

    /// The types directly inside this one.
    pub fn iter_children(&self) -> impl Iterator<Item = &CType> {
        let (first, rest): (_, &[Declaration]) = match self {
            Self::Named(_) | Self::Tag(_) => (None, &[]),
            Self::Pointer { to: inner, .. } | Self::Array { of: inner, .. } => {
                (Some(&**inner), &[])
            }
            Self::Function(signature) => (Some(&signature.returns), &signature.params),
            Self::Record(record) => (None, &record.members),
        };
        first.into_iter().chain(rest.iter().map(|part| &part.ty))
    }

    /// Like [`Self::iter_children`], but mutable.
    pub fn iter_children_mut(&mut self) -> impl Iterator<Item = &mut CType> {
        let (first, rest): (_, &mut [Declaration]) = match self {
            Self::Named(_) | Self::Tag(_) => (None, &mut []),
            Self::Pointer { to: inner, .. } | Self::Array { of: inner, .. } => {
                (Some(&mut **inner), &mut [])
            }
            Self::Function(signature) => (Some(&mut signature.returns), &mut signature.params),
            Self::Record(record) => (None, &mut record.members),
        };
        first.into_iter().chain(rest.iter_mut().map(|part| &mut part.ty))
    }

    /// Calls `visit` on this type and on every type inside it.
    pub fn walk<'a>(&'a self, visit: &mut impl FnMut(&'a CType)) {
        visit(self);
        self.iter_children().for_each(|part| part.walk(visit));
    }

    /// The names of all types that this one mentions.
    pub fn collect_type_names(&self) -> Vec<&Name> {
        let mut names = Vec::new();
        self.walk(&mut |ty| {
            if let Self::Named(name) = ty {
                names.push(name);
            }
        });
        names
    }

    /// The C declaration of `name` with this type.
    pub fn to_c_declaration(&self, name: &str) -> String {
        let separator = if name.is_empty() { "" } else { " " };
        match self {
            Self::Named(ty) => [ty, separator, name].concat(),
            _ => self.format_declarator(false, [separator, name].concat()),
        }
    }

    fn format_declarator(&self, is_const: bool, inner: String) -> String {
        let (before, after) = if is_const { ("const ", " const") } else { ("", "") };
        match self {
            Self::Named(name) if **name == Primitive::BOOL => [before, "bool", &inner].concat(),
            Self::Named(name) => [before, name, &inner].concat(),
            Self::Tag(tag) => format!("{before}struct {tag}{inner}"),
            Self::Pointer { to, to_const } if matches!(**to, Self::Array { .. }) => {
                to.format_declarator(*to_const, format!(" (*{after}{inner})"))
            }
            Self::Pointer { to, to_const } => {
                to.format_declarator(*to_const, ["*", after, &inner].concat())
            }
            Self::Array { of, len } => of.format_declarator(is_const, format!("{inner}[{len}]")),
            Self::Function(signature) => {
                let convention = if signature.cdecl { "" } else { "CL_CALLBACK" };
                signature.to_c_prototype(&format!("({convention}*{after}{inner})"))
            }
            Self::Record(record) => {
                let keyword = record.format_keyword();
                let members: String =
                    record.members.iter().map(|member| format!(" {member};")).collect();
                format!("{before}{keyword} {{{members} }}{inner}")
            }
        }
    }
}

impl Signature {
    /// The result's type, then each parameter's.
    pub fn iter_types(&self) -> impl Iterator<Item = &CType> {
        std::iter::once(&self.returns).chain(self.params.iter().map(|param| &param.ty))
    }

    /// Like [`Self::iter_types`], but mutable.
    pub fn iter_types_mut(&mut self) -> impl Iterator<Item = &mut CType> {
        std::iter::once(&mut self.returns).chain(self.params.iter_mut().map(|param| &mut param.ty))
    }

    /// The index of the parameter named `name`.
    pub fn find_param_index(&self, name: &str) -> Option<usize> {
        self.params.iter().position(|param| *param.name == name)
    }

    /// The prototype of a function called `name`, on one line and without its semicolon.
    pub fn to_c_prototype(&self, name: &str) -> String {
        let params: Vec<_> =
            self.params.iter().map(|param| param.ty.to_c_declaration(&param.name)).collect();
        let params = if params.is_empty() { "void".to_owned() } else { params.join(", ") };
        self.returns.to_c_declaration(&format!("{name}({params})"))
    }
}

impl Display for CType {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str(&self.to_c_declaration(""))
    }
}

impl Display for Declaration {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str(&self.ty.to_c_declaration(&self.name))
    }
}

/// A C constant expression.
#[derive(Clone, Debug, PartialEq)]
pub enum Expr {
    /// An integer or floating literal, as written.
    Literal(Name),
    /// The bit at a position: the registry's `bitpos`.
    Bit(u32),
    /// A constant or a macro's parameter.
    Name(Name),
    /// An invocation of a function-like macro.
    Call(Name, Vec<Expr>),
    /// A cast to a named type.
    Cast(Name, Box<Expr>),
    /// One of `+ - ~ !` and its operand.
    Unary(&'static str, Box<Expr>),
    /// An operator and its operands.
    Binary(&'static str, Box<[Expr; 2]>),
    /// A condition and two results, from `?:` or from `#if`.
    Conditional(Box<[Expr; 3]>),
}

/// An integer literal.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct IntegerLiteral {
    /// Its value.
    pub value: i128,
    /// The number of digits, if it is hexadecimal.
    pub hex_digit_count: Option<usize>,
}

impl Expr {
    /// The literal, if the expression is an integer literal.
    pub fn as_integer_literal(&self) -> Option<IntegerLiteral> {
        let Self::Literal(text) = self else { return None };
        let number = text.trim_end_matches(['u', 'U', 'l', 'L']);
        let hex_digits = number.strip_prefix("0x").or(number.strip_prefix("0X"));
        let (value, hex_digit_count) = (parse_integer(number)?, hex_digits.map(str::len));
        Some(IntegerLiteral { value, hex_digit_count })
    }

    /// The length of an array in a resolved API, where every length is a positive literal.
    pub fn get_resolved_length(&self) -> u64 {
        self.as_integer_literal().map_or(1, |literal| literal.value as u64)
    }

    /// The operands.
    pub fn get_operands(&self) -> &[Expr] {
        match self {
            Self::Literal(_) | Self::Bit(_) | Self::Name(_) => &[],
            Self::Call(_, arguments) => arguments,
            Self::Cast(_, operand) | Self::Unary(_, operand) => std::slice::from_ref(operand),
            Self::Binary(_, operands) => &**operands,
            Self::Conditional(operands) => &**operands,
        }
    }

    /// Like [`Self::get_operands`], but mutable.
    pub fn get_operands_mut(&mut self) -> &mut [Expr] {
        match self {
            Self::Literal(_) | Self::Bit(_) | Self::Name(_) => &mut [],
            Self::Call(_, arguments) => arguments,
            Self::Cast(_, operand) | Self::Unary(_, operand) => std::slice::from_mut(operand),
            Self::Binary(_, operands) => &mut **operands,
            Self::Conditional(operands) => &mut **operands,
        }
    }

    /// Calls `visit` on each identifier that is not among `params`, with the expression that has it.
    pub fn visit_names<'a>(
        &'a self,
        params: &[String],
        visit: &mut impl FnMut(&'a Name, &'a Expr),
    ) {
        self.walk(&mut |part| match part {
            Self::Name(name) if params.contains(name) => {}
            Self::Name(name) | Self::Call(name, _) | Self::Cast(name, _) => visit(name, part),
            _ => {}
        });
    }

    /// Calls `visit` on this expression and on every one inside it.
    pub fn walk<'a>(&'a self, visit: &mut impl FnMut(&'a Expr)) {
        visit(self);
        self.get_operands().iter().for_each(|operand| operand.walk(visit));
    }
}

impl Display for Expr {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Literal(text) | Self::Name(text) => f.write_str(text),
            Self::Bit(position) => {
                write!(f, "(1{} << {position})", if *position > 30 { "ULL" } else { "" })
            }
            Self::Call(name, arguments) => {
                let arguments: Vec<_> = arguments.iter().map(Expr::to_string).collect();
                write!(f, "{name}({})", arguments.join(", "))
            }
            Self::Cast(ty, operand) => write!(f, "(({ty}){operand})"),
            Self::Unary(operator, operand) if matches!(**operand, Self::Unary(..)) => {
                write!(f, "{operator}({operand})")
            }
            Self::Unary(operator, operand) => write!(f, "{operator}{operand}"),
            Self::Binary(operator, operands) => {
                write!(f, "({} {operator} {})", operands[0], operands[1])
            }
            Self::Conditional(operands) => {
                write!(f, "({} ? {} : {})", operands[0], operands[1], operands[2])
            }
        }
    }
}

/// Whether `text` is a C identifier.
pub fn is_identifier(text: &str) -> bool {
    text.starts_with(|c: char| !c.is_ascii_digit())
        && text.bytes().all(|b| b.is_ascii_alphanumeric() || b == b'_')
}

/// Whether C reserves `word`.
#[rustfmt::skip]
pub fn is_keyword(word: &str) -> bool {
    matches!(word,
        "auto" | "break" | "case" | "char" | "const" | "continue" | "default" | "do" | "double" | "else"
        | "enum" | "extern" | "float" | "for" | "goto" | "if" | "inline" | "int" | "long" | "register"
        | "restrict" | "return" | "short" | "signed" | "sizeof" | "static" | "struct" | "switch"
        | "typedef" | "union" | "unsigned" | "void" | "volatile" | "while")
}

/// The value of an integer literal without a suffix, with an optional minus sign.
pub fn parse_integer(text: &str) -> Option<i128> {
    let (sign, text) = text.strip_prefix('-').map_or((1, text), |rest| (-1, rest));
    let (radix, digits) = match text.as_bytes() {
        [b'0', b'x' | b'X', ..] => (16, &text[2..]),
        [b'0', b'b' | b'B', ..] => (2, &text[2..]),
        [b'0', ..] => (8, text),
        _ => (10, text),
    };
    u64::from_str_radix(digits, radix).ok().map(|value| sign * i128::from(value))
}
