//! Evaluates the conditions of `#if`, and derives dependencies from them.

use super::macros::MacroTable;
use super::scanner::{Token, create_fragment, get_text};
use crate::c::{self, DataModel, Expr};
use crate::diagnostics::{Diagnostic, Span};
use crate::import::scope::ValueScope;
use crate::model::{Api, Gate, Version, get_vendor_tag};
use crate::parse::check_alternative_count;
use crate::resolve::is_stdint_constant;

pub const BETA_MACRO: &str = "CL_ENABLE_BETA_EXTENSIONS";
pub const TARGET_VERSION_MACRO: &str = "CL_TARGET_OPENCL_VERSION";

/// What the conditional groups around a declaration require.
#[derive(Clone, Debug)]
pub struct Condition {
    pub gate: Gate,
    pub is_experimental: bool,
}

impl Default for Condition {
    fn default() -> Self {
        Self { gate: Gate::always(), is_experimental: false }
    }
}

/// Returns the value of [`TARGET_VERSION_MACRO`] that selects `version`.
pub fn to_target_version(version: Version) -> i128 {
    format!("{version}0").replace('.', "").parse().unwrap_or_default()
}

pub struct ConditionEvaluator<'t, 'a> {
    pub table: &'t MacroTable<'a>,
    pub api: &'t Api,
    pub data_model: DataModel,
}

impl<'a> ConditionEvaluator<'_, 'a> {
    pub fn evaluate(&self, tokens: &[Token<'a>], span: &Span) -> Result<bool, Diagnostic> {
        let tokens = replace_defined(tokens, |name, is_negated| {
            u8::from(self.is_defined(name, is_negated)).to_string()
        });
        let mut expr =
            c::parse_expression(&create_fragment(&self.table.expand(&tokens, span)?, span))?;
        self.convert_operands(&mut expr);
        let value = ValueScope::new(self.api).evaluate_for(&expr, self.data_model, span)?;
        Ok(value.as_f64() != 0.0)
    }

    /// A name of the registry satisfies both `defined` and `!defined`. The first form states a
    /// dependency. The second guards a copy of a definition, which is compared with the registry.
    fn is_defined(&self, name: &str, is_negated: bool) -> bool {
        let feature = self.api.features.get(name);
        let is_in_registry = feature.is_some()
            || self.api.constants.contains_key(name)
            || self.api.macros.contains_key(name);
        self.table.macros.contains_key(name)
            || is_stdint_constant(name)
            || name.starts_with("CL_USE_DEPRECATED_")
            || feature.is_some_and(|feature| feature.version.is_some())
            || (is_in_registry && !is_negated)
    }

    /// In a condition, every integer has 64 bits and an undefined name is 0.
    fn convert_operands(&self, expr: &mut Expr) {
        match expr {
            Expr::Literal(text) => text.value = format!("{}LL", text.replace(['l', 'L'], "")),
            Expr::Name(name) if !is_stdint_constant(name) && self.api.get_item(name).is_none() => {
                let value = u8::from(self.api.features.contains_key(name.as_str()));
                *expr = Expr::Literal(name.span.wrap(format!("{value}LL")));
            }
            _ => expr.get_operands_mut().iter_mut().for_each(|it| self.convert_operands(it)),
        }
    }

    /// Returns `outer` combined with the versions and extensions that `tokens` test for.
    pub fn derive_condition(&self, tokens: &[Token], outer: &Condition, span: &Span) -> Condition {
        let tokens = replace_defined(tokens, |name, _| name.to_owned());
        let Ok(expr) = c::parse_expression(&create_fragment(&tokens, span)) else {
            return outer.clone();
        };
        let gate = check_alternative_count(outer.gate.and(&self.derive_gate(&expr, span)), span);
        Condition {
            gate: gate.unwrap_or_else(|_| outer.gate.clone()),
            is_experimental: outer.is_experimental || requires_beta(&expr),
        }
    }

    fn derive_gate(&self, expr: &Expr, span: &Span) -> Gate {
        let gate = match expr {
            Expr::Name(name) if self.is_feature(name) => Gate::from_feature(name),
            Expr::Binary(operator @ ("&&" | "||"), operands) => {
                let [left, right] = operands.each_ref().map(|it| self.derive_gate(it, span));
                if *operator == "&&" { left.and(&right) } else { left.or(&right) }
            }
            Expr::Binary(operator @ (">=" | ">"), operands)
                if matches!(&operands[0], Expr::Name(name) if **name == TARGET_VERSION_MACRO)
                    && let Some(literal) = operands[1].as_integer_literal() =>
            {
                let minimum = literal.value + i128::from(*operator == ">");
                let mut versions = self.api.iter_versions();
                let first = versions.find(|(_, version)| to_target_version(*version) >= minimum);
                first.map_or(Gate::always(), |(feature, _)| Gate::from_feature(&feature.name))
            }
            _ => Gate::always(),
        };
        let gate = check_alternative_count(gate, span).ok().filter(|gate| !gate.is_always());
        gate.unwrap_or_else(Gate::always)
    }

    fn is_feature(&self, name: &str) -> bool {
        self.api.features.contains_key(name)
            || (get_vendor_tag(name).is_some() && self.table.macros.contains_key(name))
    }
}

fn requires_beta(expr: &Expr) -> bool {
    match expr {
        Expr::Name(name) => **name == BETA_MACRO,
        Expr::Binary("&&", operands) => operands.iter().any(requires_beta),
        _ => false,
    }
}

/// Replaces each `defined NAME` by the result of `replace`, which gets the name and whether `!`
/// precedes the operator.
fn replace_defined<'a>(
    tokens: &[Token<'a>],
    replace: impl Fn(&str, bool) -> String,
) -> Vec<Token<'a>> {
    let (mut output, mut index) = (Vec::<Token>::new(), 0);
    while let Some(token) = tokens.get(index) {
        if token.text != "defined" {
            output.push(token.clone());
            index += 1;
            continue;
        }
        let has_parentheses = get_text(tokens, index + 1) == "(";
        let name = get_text(tokens, index + 1 + usize::from(has_parentheses));
        let operator = output.iter().rfind(|token| token.text != "(");
        let is_negated = operator.is_some_and(|token| token.text == "!");
        output.push(Token::new(replace(name, is_negated), token.offset));
        index += if has_parentheses { 4 } else { 2 };
    }
    output
}
