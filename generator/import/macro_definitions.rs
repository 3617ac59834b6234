//! Converts the macros that are defined after the last header to entries and extension markers.

use super::entry::{ConstantKind, Entry, Position, Report, make_constant_info};
use super::preprocess::{Condition, Macro, MacroTable, Token, Unit, create_fragment, get_text};
use super::statements::remove_decorations;
use crate::c::{self, Expr};
use crate::diagnostics::{Code, Diagnostic, Name};
use crate::model::{Definition, DefinitionKind, Map, Set, get_vendor_tag};

/// A macro such as `#define cl_acme_tiles 1`.
pub struct ExtensionMacro {
    pub name: Name,
    pub position: Position,
    pub condition: Condition,
}

#[derive(Default)]
pub struct MacroDefinitions {
    pub entries: Vec<Entry>,
    pub extensions: Vec<ExtensionMacro>,
    /// The revision from each `*_EXTENSION_VERSION` macro, by the extension's name in upper case.
    pub revisions: Map<String, [u32; 3]>,
}

pub fn convert_macros(
    table: &MacroTable,
    units: &[Unit],
    default_extension: &str,
    report: &mut Report,
) -> Result<MacroDefinitions, Diagnostic> {
    let expanded_names = table.expanded_names.take();
    let macros = table.macros.values().filter_map(|definition| {
        Some(((definition.file_index?, definition.name.span.range.start), definition))
    });
    let mut macros: Vec<_> = macros.collect();
    macros.sort_by_key(|(position, _)| *position);
    let extensions = macros.iter().filter(|(_, definition)| is_extension_macro(definition));
    let extensions = extensions.map(|(_, definition)| definition.name.as_str());
    let upper_names: Set<_> =
        extensions.chain([default_extension]).map(str::to_uppercase).collect();
    let mut result = MacroDefinitions::default();
    for (position, definition) in macros {
        let (name, condition) = (&definition.name, units[position.0].get_condition(position.1));
        let get_extension =
            |suffix| name.strip_suffix(suffix).filter(|it| upper_names.contains(*it));
        if is_extension_macro(definition) {
            result.extensions.push(ExtensionMacro { name: name.clone(), position, condition });
            continue;
        } else if get_extension("_EXTENSION_NAME").is_some() || is_preprocessor_only(definition) {
            continue;
        } else if let Some(extension) = get_extension("_EXTENSION_VERSION")
            && let Some(revision) = parse_revision(definition)
        {
            result.revisions.insert(extension.to_owned(), revision);
            continue;
        }
        let body = remove_decorations(&expand_body(definition, table)?);
        let is_expanded = expanded_names.contains(name.as_str());
        let params = definition.params.as_deref();
        let parse = |tokens: &[Token]| {
            c::parse_macro_body(&create_fragment(tokens, &name.span), params.unwrap_or_default())
        };
        let expanded = match parse(&body) {
            Ok(expanded) => expanded,
            Err(_) if is_expanded || body.iter().all(|token| token.text == "CL_API_CALL") => {
                continue;
            }
            Err(error) => {
                report.skip_for_error(name, Diagnostic { help: None, ..error });
                continue;
            }
        };
        let create_entry = |kind| {
            Entry::new(Definition::new(name.clone(), kind), position, position.1, condition.clone())
        };
        result.entries.push(match params {
            Some(_) if has_negative_literal(&expanded) => {
                let error = Diagnostic::error(
                    Code::Unsupported,
                    "a macro with parameters must be unsigned",
                );
                report.skip_for_error(name, error.at(&name.span));
                continue;
            }
            Some(params) => {
                create_entry(DefinitionKind::Macro { params: params.to_vec(), body: expanded })
            }
            None => {
                let written = parse(&remove_decorations(&definition.body))
                    .unwrap_or_else(|_| expanded.clone());
                let kind =
                    if is_expanded { ConstantKind::ExpandedMacro } else { ConstantKind::Macro };
                Entry {
                    constant: make_constant_info(expanded, kind),
                    ..create_entry(DefinitionKind::Constant(written))
                }
            }
        });
    }
    Ok(result)
}

fn is_extension_macro(definition: &Macro) -> bool {
    get_vendor_tag(&definition.name).is_some()
        && definition.params.is_none()
        && definition.body.len() <= 1
        && matches!(get_text(&definition.body, 0), "" | "1")
}

/// Whether `definition` is an include guard, a setting, or the `#define A A` of an enumerator.
fn is_preprocessor_only(definition: &Macro) -> bool {
    let name = definition.name.as_str();
    let is_guard = name.split('_').any(|word| matches!(word, "H" | "HPP" | "INCLUDED")) && {
        let Name { span, .. } = &definition.name;
        let mut lines = span.file.text[..span.range.start].rsplit('#').take(2);
        lines.nth(1).is_some_and(|line| line.trim_start().starts_with("if") && line.contains(name))
    };
    name == "CL_TARGET_OPENCL_VERSION"
        || name.starts_with("CL_USE_DEPRECATED_")
        || match &definition.body[..] {
            [] => true,
            [only] => only.text == name || (only.text == "1" && is_guard),
            _ => false,
        }
}

/// Expands an object-like macro as a use of it does, and a function-like one around its parameters.
fn expand_body<'a>(
    definition: &Macro<'a>,
    table: &MacroTable<'a>,
) -> Result<Vec<Token<'a>>, Diagnostic> {
    let Name { value: name, span } = &definition.name;
    let Some(params) = &definition.params else {
        return table.expand(&[Token::new(name.clone(), span.range.start)], span);
    };
    let params: Set<_> = params.iter().map(String::as_str).collect();
    let protect = |token: &Token<'a>| Token {
        is_expandable: token.text != *name && !params.contains(&*token.text),
        ..token.clone()
    };
    table.expand(&Vec::from_iter(definition.body.iter().map(protect)), span)
}

/// Parses `CL_MAKE_VERSION(major, minor, patch)`.
fn parse_revision(definition: &Macro) -> Option<[u32; 3]> {
    let expr =
        c::parse_expression(&create_fragment(&definition.body, &definition.name.span)).ok()?;
    let Expr::Call(_, arguments) = expr else { return None };
    let parts = arguments.iter().map(|part| u32::try_from(part.as_integer_literal()?.value).ok());
    parts.collect::<Option<Vec<_>>>()?.try_into().ok()
}

fn has_negative_literal(expr: &Expr) -> bool {
    matches!(expr, Expr::Unary("-", operand) if matches!(**operand, Expr::Literal(_)))
        || expr.get_operands().iter().any(has_negative_literal)
}
