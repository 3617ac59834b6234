//! Converts statements to entries: typedefs, records, enums and functions.

use super::entry::{ConstantKind, Entry, Report, make_constant_info};
use super::param_names::{recover_callback_param_names, recover_param_names};
use super::preprocess::{Token, Unit, create_fragment, get_text};
use super::statements::{Packing, Statement};
use crate::c::{
    self, CType, DeclaratorKind, Expr, Primitive, Signature, TagBody, is_identifier, is_keyword,
};
use crate::diagnostics::{Code, Diagnostic, Name, Span, make_printable, make_unsupported_error};
use crate::model::{Api, Definition, DefinitionKind, ParamHint};

/// The declarations of the headers, before struct tags and function typedefs are resolved.
#[derive(Default)]
pub struct Declarations {
    pub entries: Vec<Entry>,
    /// The structs, unions and enums, named by their tags. An enum without a fixed underlying type
    /// has the type `enum`.
    pub tags: Vec<Entry>,
    /// The typedefs of function types, as commands.
    pub function_types: Vec<Entry>,
}

/// The underlying type of an enum until its enumerators are evaluated.
pub const UNSIZED_ENUM: &str = "enum";

impl Declarations {
    pub fn add_statement(
        &mut self,
        statement: Statement,
        unit: &Unit,
        file_index: usize,
        api: &Api,
        report: &mut Report,
    ) {
        let span = statement.tokens[0].get_span(unit.file);
        let start = span.range.start;
        let template = Definition::new(span.wrap(String::new()), DefinitionKind::Foreign);
        let template =
            Entry::new(template, (file_index, start), statement.end, unit.get_condition(start));
        let tokens = rewrite_cpp_declaration(statement.tokens);
        let parsed = check_supported(&tokens, &span)
            .and_then(|()| c::parse_statement(&create_fragment(&tokens, &span), self.tags.len()))
            .and_then(|parsed| apply_packing(parsed, statement.packing, &span));
        match parsed {
            Ok(parsed) => self.add_parsed_statement(parsed, &template, report),
            Err(error) => report_invalid_statement(&tokens, error, api, report),
        }
    }

    fn add_parsed_statement(
        &mut self,
        parsed: c::Statement,
        template: &Entry,
        report: &mut Report,
    ) {
        let create_entry =
            |name, kind| Entry { definition: Definition::new(name, kind), ..template.clone() };
        let create_constant = |name, value: Expr, kind| Entry {
            constant: make_constant_info(value.clone(), kind),
            ..create_entry(name, DefinitionKind::Constant(value))
        };
        for c::TagDefinition { tag, body } in parsed.tags {
            let mut ty = match body {
                TagBody::Record(record) => CType::Record(record),
                TagBody::Enum { underlying, enumerators } => {
                    self.entries.extend(enumerators.into_iter().map(|(name, value)| {
                        create_constant(name, value, ConstantKind::Enumerator(tag.value.clone()))
                    }));
                    CType::Named(underlying.unwrap_or(tag.span.wrap(UNSIZED_ENUM.to_owned())))
                }
            };
            recover_callback_param_names(&mut ty);
            self.tags.push(create_entry(tag, DefinitionKind::Type(ty)));
        }
        let create_command = |name, mut signature: Signature| {
            recover_param_names(&mut signature);
            let hints = collect_length_hints(&signature, &parsed.array_params);
            let mut entry = create_entry(name, DefinitionKind::Command(signature));
            entry.definition.hints = hints;
            entry
        };
        for c::Declarator { name, kind } in parsed.declarators {
            match kind {
                DeclaratorKind::Typedef { mut ty, is_const } => {
                    recover_callback_param_names(&mut ty);
                    let mut entry = create_entry(name, DefinitionKind::Type(ty));
                    entry.definition.is_const = is_const;
                    self.entries.push(entry);
                }
                DeclaratorKind::FunctionTypedef(signature) => {
                    self.function_types.push(create_command(name, signature))
                }
                DeclaratorKind::Function(signature) => {
                    self.entries.push(create_command(name, signature))
                }
                DeclaratorKind::Constant(ty, value) => {
                    let value = Expr::Cast(ty, Box::new(value));
                    self.entries.push(create_constant(name, value, ConstantKind::Macro));
                }
                DeclaratorKind::Variable => {
                    report.skip(&name, "a variable is not supported", &name.span)
                }
            }
        }
    }
}

fn collect_length_hints(signature: &Signature, array_params: &[(Span, Expr)]) -> Vec<ParamHint> {
    let hints =
        signature.params.iter().filter(|param| !param.name.is_empty()).filter_map(|param| {
            let (span, length) = array_params.iter().find(|(span, _)| *span == param.name.span)?;
            let len =
                span.wrap(length.as_integer_literal().filter(|it| it.value > 0)?.value.to_string());
            Some(ParamHint { param: param.name.value.clone(), len: Some(len), optional: false })
        });
    hints.collect()
}

/// Rewrites `using NAME = TYPE` as a typedef, and `constexpr` and `static const` as `const`.
fn rewrite_cpp_declaration(mut tokens: Vec<Token>) -> Vec<Token> {
    if get_text(&tokens, 0) == "using" && get_text(&tokens, 2) == "=" {
        let name = tokens.drain(1..3).next();
        tokens[0].text = "typedef".into();
        // The name precedes the first `)` or `[` of the declarator.
        let index = tokens.iter().position(|token| token.text == ")" || token.text == "[");
        let index = index.unwrap_or(tokens.len());
        tokens.splice(index..index, name);
    }
    let is_specifier =
        |token: &&Token| matches!(&*token.text, "static" | "inline" | "constexpr" | "const");
    let specifier_count = tokens.iter().take_while(is_specifier).count();
    if tokens[..specifier_count].iter().any(|token| token.text.starts_with("const"))
        && tokens.iter().any(|token| token.text == "=")
    {
        tokens.splice(..specifier_count, [Token::new("const", tokens[0].offset)]);
    }
    tokens
}

fn check_supported(tokens: &[Token], span: &Span) -> Result<(), Diagnostic> {
    let subject = match [0, 1].map(|index| get_text(tokens, index)) {
        ["namespace" | "class" | "template" | "using", _] | ["enum", "class" | "struct"] => {
            "this C++ declaration"
        }
        ["static" | "inline" | "__inline" | "__inline__", _] => "a `static` or `inline` definition",
        ["static_assert" | "_Static_assert", _] => "a static assertion",
        _ => return Ok(()),
    };
    Err(make_unsupported_error(subject, span))
}

fn apply_packing(
    mut parsed: c::Statement,
    packing: Packing,
    span: &Span,
) -> Result<c::Statement, Diagnostic> {
    for definition in &mut parsed.tags {
        match (&mut definition.body, packing) {
            (TagBody::Record(record), Packing::Bytes(bytes)) => record.limit_alignment(bytes),
            (TagBody::Record(_), Packing::Unknown) => {
                return Err(Diagnostic::error(Code::Unsupported, "its packing is unknown")
                    .at(span)
                    .help(
                        "an earlier macro, pragma or `#include` may set it; use `#pragma pack(N)`",
                    ));
            }
            _ => {}
        }
    }
    Ok(parsed)
}

/// Skips a statement that does not parse, and every new type name that it appears to define.
fn report_invalid_statement(
    tokens: &[Token],
    mut error: Diagnostic,
    api: &Api,
    report: &mut Report,
) {
    let is_name = |text: &str| is_identifier(text) && !is_keyword(text) && text != "__attribute__";
    let is_typedef = tokens.iter().any(|token| token.text == "typedef");
    let (mut type_names, mut other_name) = (Vec::new(), None);
    let (mut brace_depth, mut parenthesis_depth, mut has_params) = (0, 0, false);
    for (index, token) in tokens.iter().enumerate() {
        let (text, previous) = (&*token.text, get_text(tokens, index.wrapping_sub(1)));
        let next = get_text(tokens, index + 1);
        brace_depth += i32::from(text == "{") - i32::from(text == "}");
        parenthesis_depth += i32::from(text == "(") - i32::from(text == ")");
        has_params |= (previous, text) == (")", "(");
        let is_declared = brace_depth == 0
            && !has_params
            && match (parenthesis_depth, next) {
                (0, "(") => {
                    !matches!(get_text(tokens, index + 2), "*" | "CL_API_CALL" | "CL_CALLBACK")
                }
                (0, "" | "," | "[" | "=" | "__attribute__") => true,
                (0, _) => previous == "}",
                (_, next) => previous == "*" && next == ")" && get_text(tokens, index + 2) == "(",
            };
        if is_name(text) && (next == "{" || (is_typedef && is_declared)) {
            type_names.push(text);
        } else if is_name(text) && is_declared {
            other_name = other_name.or(Some(text));
        }
    }
    if error.code == Code::CSyntax && error.help.is_none() {
        error =
            error.help("if it uses a macro of another header, pass that header or `-D NAME=VALUE`");
    }
    let name = type_names.last().copied().or(other_name).unwrap_or(&tokens[0].text);
    report.add_warning(&make_printable(name), error);
    let is_new = |name: &&str| api.get_item(name).is_none() && Primitive::from_name(name).is_none();
    report.skipped_names.extend(type_names.into_iter().filter(is_new).map(str::to_owned));
}

/// Returns the name of the tag that `ty` is, without a pointer.
pub fn get_tag(ty: &CType) -> Option<&Name> {
    if let CType::Tag(tag) = ty { Some(tag) } else { None }
}
