//! Macro definitions and their expansion.

use std::cell::{Cell, RefCell};

use super::scanner::{Token, find_closing_parenthesis, get_text};
use crate::diagnostics::{
    Diagnostic, MAX_DEPTH, Name, Span, make_count_limit_error, make_depth_limit_error,
};
use crate::model::{Map, Set};

/// The maximum number of tokens that macro expansion can process in one run.
const MAX_EXPANDED_TOKENS: usize = 4_000_000;

pub struct Macro<'a> {
    pub name: Name,
    /// `None` for an object-like macro. The variadic parameter is `__VA_ARGS__`.
    pub params: Option<Vec<String>>,
    pub body: Vec<Token<'a>>,
    /// The index of the header that defines it; `None` if it is predefined.
    pub file_index: Option<usize>,
}

impl<'a> Macro<'a> {
    /// Parses the tokens that follow the macro's name in a `#define`.
    pub fn parse(name: Name, tokens: &[Token<'a>], file_index: Option<usize>) -> Self {
        let close_index =
            find_closing_parenthesis(tokens, 0).filter(|_| !tokens[0].follows_whitespace);
        let params = close_index.map(|end| {
            let params = tokens[1..end].iter().filter(|token| token.text != ",");
            params.map(|token| token.text.replace("...", "__VA_ARGS__")).collect()
        });
        let body = tokens[close_index.map_or(0, |index| index + 1)..].to_vec();
        Self { name, params, body, file_index }
    }
}

#[derive(Default)]
pub struct MacroTable<'a> {
    pub macros: Map<String, Macro<'a>>,
    /// The macros that have been expanded.
    pub expanded_names: RefCell<Set<String>>,
    token_count: Cell<usize>,
}

impl<'a> MacroTable<'a> {
    /// Expands every macro in `tokens`. An error is reported in the file of `span`.
    pub fn expand(&self, tokens: &[Token<'a>], span: &Span) -> Result<Vec<Token<'a>>, Diagnostic> {
        let mut output = Vec::with_capacity(tokens.len());
        self.expand_into(tokens, &mut Vec::new(), 0, span, &mut output).map(|()| output)
    }

    fn expand_into<'t>(
        &'t self,
        tokens: &[Token<'a>],
        active_names: &mut Vec<&'t str>,
        depth: usize,
        span: &Span,
        output: &mut Vec<Token<'a>>,
    ) -> Result<(), Diagnostic> {
        let mut index = 0;
        while let Some(token) = tokens.get(index) {
            index += 1;
            let Some(definition) = self.macros.get(&*token.text).filter(|_| token.is_expandable)
            else {
                output.push(token.clone());
                continue;
            };
            let is_active = active_names.contains(&definition.name.as_str());
            if is_active || (definition.params.is_some() && get_text(tokens, index) != "(") {
                output.push(Token { is_expandable: !is_active, ..token.clone() });
                continue;
            }
            let span = token.get_span(&span.file);
            if depth == MAX_DEPTH {
                return Err(make_depth_limit_error(&span));
            }
            let mut arguments = Vec::new();
            if let Some(params) = &definition.params {
                let close_index = find_closing_parenthesis(tokens, index);
                self.count_tokens(close_index.unwrap_or(tokens.len()) - index, &span)?;
                let Some(close_index) = close_index else {
                    output.push(token.clone());
                    continue;
                };
                arguments = split_arguments(&tokens[index + 1..close_index], params.len());
                index = close_index + 1;
            }
            let body = self.substitute(definition, &arguments, active_names, depth + 1, &span)?;
            self.expanded_names.borrow_mut().insert(definition.name.value.clone());
            active_names.push(&definition.name);
            self.expand_into(&body, active_names, depth + 1, &span, output)?;
            active_names.pop();
        }
        Ok(())
    }

    /// Returns the body of `definition` with its parameters replaced, and `#` and `##` applied.
    fn substitute<'t>(
        &'t self,
        definition: &Macro<'a>,
        arguments: &[&[Token<'a>]],
        active_names: &mut Vec<&'t str>,
        depth: usize,
        span: &Span,
    ) -> Result<Vec<Token<'a>>, Diagnostic> {
        let (body, offset) = (&definition.body, span.range.start);
        let params = definition.params.as_deref().unwrap_or_default();
        let find_argument = |text: &str| {
            let index = params.iter().position(|param| param == text)?;
            Some(arguments.get(index).copied().unwrap_or_default())
        };
        let mut output: Vec<Token> = Vec::new();
        // The first output token of the left operand of a possible `##`.
        let mut operand_start = 0;
        for (index, token) in body.iter().enumerate() {
            self.count_tokens(1 + params.len() / 16, span)?;
            let (previous, next) =
                (get_text(body, index.wrapping_sub(1)), get_text(body, index + 1));
            let start = output.len();
            match find_argument(&token.text) {
                _ if token.text == "##" => continue,
                None if token.text == "#" && find_argument(next).is_some() => continue,
                None => output.push(Token { offset, ..token.clone() }),
                Some(argument) if previous == "#" => {
                    let texts: Vec<_> = argument.iter().map(|token| &*token.text).collect();
                    output.push(Token::new(format!("{:?}", texts.join(" ")), offset));
                }
                Some(argument) if previous == "##" || next == "##" => {
                    output.extend_from_slice(argument)
                }
                Some(argument) => {
                    self.expand_into(argument, active_names, depth, span, &mut output)?
                }
            }
            // Long tokens count as several, because `#` and `##` can double a length.
            let weights = output[start..].iter().map(|token| 1 + token.text.len() / 16);
            self.count_tokens(weights.sum(), span)?;
            if previous != "##" {
                operand_start = start;
            } else if operand_start < start && start < output.len() {
                let right = output.remove(start);
                output[start - 1].text.to_mut().push_str(&right.text);
                output[start - 1].is_expandable = true;
            }
        }
        Ok(output)
    }

    fn count_tokens(&self, count: usize, span: &Span) -> Result<(), Diagnostic> {
        self.token_count.update(|total| total + count);
        (self.token_count.get() <= MAX_EXPANDED_TOKENS).ok_or_else(|| {
            make_count_limit_error(MAX_EXPANDED_TOKENS, "tokens in macro expansions", span)
        })
    }
}

/// Splits `tokens` at the commas outside parentheses, into at most `max_count` arguments.
fn split_arguments<'t, 'a>(tokens: &'t [Token<'a>], max_count: usize) -> Vec<&'t [Token<'a>]> {
    let mut depth = 0;
    let is_separator = |token: &Token| {
        depth += i32::from(token.text == "(") - i32::from(token.text == ")");
        depth == 0 && token.text == ","
    };
    tokens.splitn(max_count, is_separator).collect()
}
