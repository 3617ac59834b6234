//! Evaluates constant expressions by C's rules.

use super::arithmetic::{INT, IntType, Number, apply_binary, apply_unary, convert_operands};
use crate::c::{self, DataModel, Expr, PrimitiveKind};
use crate::diagnostics::{Code, Diagnostic, MAX_DEPTH, Name, Span};
use crate::model::{Api, DefinitionKind, Map};
use crate::resolve::merge::Merged;

/// The maximum number of operations in one value. Nested macros can take exponential time.
const MAX_STEPS: u32 = 100_000;

/// Whether `<stdint.h>` defines a constant.
pub fn is_stdint_constant(name: &str) -> bool {
    evaluate_stdint_constant(name, DataModel::Pointer64).is_some()
}

fn evaluate_stdint_constant(name: &str, target: DataModel) -> Option<Number> {
    let (ty, limit) = name.rsplit_once('_')?;
    let pointer = target.get_pointer_size() as u32 * 8;
    let (signed, width) = ty.strip_prefix('U').map_or((ty != "SIZE", ty), |width| (false, width));
    let bits = match width {
        "SIZE" | "INTPTR" => pointer,
        "INT" | "INT32" => 32,
        "INT64" => 64,
        _ => return None,
    };
    let max = (1 << (bits - u32::from(signed))) - 1;
    let value = match limit {
        "MAX" => max,
        "MIN" if signed => -max - 1,
        _ => return None,
    };
    Some(Number::Int(value, IntType { bits, signed }))
}

/// Evaluates for one target. Every name is known to be defined, and none in terms of itself.
pub struct Evaluator<'a> {
    merged: &'a Merged,
    api: &'a Api,
    target: DataModel,
    cache: Map<&'a str, Number>,
    steps: u32,
    depth: usize,
    /// Whether the current operand is unevaluated in C, so that only its type matters.
    unevaluated: bool,
}

type Arguments<'a> = &'a [(&'a String, Number)];

impl<'a> Evaluator<'a> {
    pub fn new(merged: &'a Merged, api: &'a Api, target: DataModel) -> Self {
        Self { merged, api, target, cache: Map::default(), steps: 0, depth: 0, unevaluated: false }
    }

    /// The value of `expr`; an error is reported at `span`.
    pub fn evaluate(&mut self, expr: &Expr, span: &Span) -> Result<Number, Diagnostic> {
        (self.steps, self.depth) = (0, 0);
        self.evaluate_expression(expr, &[])
            .map_err(|message| Diagnostic::error(Code::InvalidValue, message).at(span))
    }

    /// Whether `expr` names a constant whose error has been reported.
    pub fn uses_invalid_name(&self, expr: &Expr) -> bool {
        matches!(expr, Expr::Name(name) if self.api.invalid_names.contains(name.as_str()))
            || expr.get_operands().iter().any(|operand| self.uses_invalid_name(operand))
    }

    /// The width and signedness of the integer type `name`.
    pub fn get_int_type(&self, name: &str) -> Option<IntType> {
        let primitive = self.api.get_primitive(name).filter(|primitive| primitive.is_integer())?;
        Some(IntType {
            bits: primitive.get_size(self.target) as u32 * 8,
            signed: primitive.kind == PrimitiveKind::Signed,
        })
    }

    fn evaluate_expression(&mut self, expr: &Expr, arguments: Arguments) -> Result<Number, String> {
        self.steps += 1;
        self.depth += 1;
        if self.steps > MAX_STEPS || self.depth > 2 * MAX_DEPTH {
            return Err("the value is too complex to compute".to_owned());
        }
        let value = match expr {
            Expr::Literal(text) => parse_literal(text, self.target)
                .ok_or_else(|| format!("`{text}` is not a valid C literal, or is out of range")),
            Expr::Bit(bit @ ..31) => Ok(Number::Int(1 << bit, INT)),
            Expr::Bit(bit @ ..64) => Ok(Number::Int(1 << bit, IntType { bits: 64, signed: false })),
            Expr::Bit(bit) => Err(format!("bit {bit} does not fit any type")),
            Expr::Name(name) => self.evaluate_name(name, arguments),
            Expr::Call(name, call_arguments) => self.evaluate_call(name, call_arguments, arguments),
            Expr::Cast(ty, operand) => self
                .evaluate_expression(operand, arguments)
                .and_then(|value| self.apply_cast(value, ty)),
            Expr::Unary(operator, operand) => {
                apply_unary(operator, self.evaluate_expression(operand, arguments)?)
            }
            Expr::Binary(operator, operands) => {
                let left = self.evaluate_expression(&operands[0], arguments)?;
                match (*operator, left.as_f64() != 0.0) {
                    ("&&", result @ false) | ("||", result @ true) => self
                        .evaluate_type(&operands[1], arguments)
                        .map(|_| Number::from_bool(result)),
                    _ => apply_binary(
                        operator,
                        left,
                        self.evaluate_expression(&operands[1], arguments)?,
                    ),
                }
            }
            Expr::Conditional(operands) => {
                let taken = if self.evaluate_expression(&operands[0], arguments)?.as_f64() == 0.0 {
                    2
                } else {
                    1
                };
                let value = self.evaluate_expression(&operands[taken], arguments)?;
                Ok(convert_operands(value, self.evaluate_type(&operands[3 - taken], arguments)?).0)
            }
        };
        self.depth -= 1;
        value.map(|value| if self.unevaluated { value.to_placeholder() } else { value })
    }

    /// An arbitrary value of the type of an operand that C does not evaluate.
    fn evaluate_type(&mut self, expr: &Expr, arguments: Arguments) -> Result<Number, String> {
        let outer = std::mem::replace(&mut self.unevaluated, true);
        let value = self.evaluate_expression(expr, arguments);
        self.unevaluated = outer;
        value
    }

    fn evaluate_name(&mut self, name: &str, arguments: Arguments) -> Result<Number, String> {
        let argument = arguments.iter().find(|(param, _)| *param == name).map(|(_, value)| value);
        if let Some(value) = argument.or(self.cache.get(name)) {
            return Ok(*value);
        }
        match self
            .merged
            .definitions
            .get_key_value(name)
            .map(|(name, definition)| (name, &definition.kind))
        {
            Some((name, DefinitionKind::Constant(expr))) => {
                let value = self.evaluate_expression(expr, &[])?;
                if !self.unevaluated {
                    self.cache.insert(name, value);
                }
                Ok(value)
            }
            _ => evaluate_stdint_constant(name, self.target)
                .ok_or_else(|| format!("`{name}` is not a constant")),
        }
    }

    fn evaluate_call(
        &mut self,
        name: &Name,
        call_arguments: &[Expr],
        arguments: Arguments,
    ) -> Result<Number, String> {
        match self.merged.get_kind(name) {
            Some(DefinitionKind::Macro { params, body })
                if params.len() == call_arguments.len() =>
            {
                let values = call_arguments
                    .iter()
                    .map(|argument| self.evaluate_expression(argument, arguments));
                let values = values.collect::<Result<Vec<_>, _>>()?;
                self.evaluate_expression(body, &params.iter().zip(values).collect::<Vec<_>>())
            }
            _ => Err(format!("`{name}` does not take {} arguments", call_arguments.len())),
        }
    }

    fn apply_cast(&self, value: Number, ty: &str) -> Result<Number, String> {
        let Some(to) = self.get_int_type(ty) else {
            let float = self
                .api
                .get_primitive(ty)
                .filter(|primitive| primitive.kind == PrimitiveKind::Float);
            let float = float.ok_or_else(|| {
                format!("a constant cannot be cast to `{ty}`, which is not a number")
            })?;
            return Ok(value.to_float(float.get_size(self.target) == 4));
        };
        let value = match value {
            Number::Int(value, _) => to.wrap(value),
            Number::Float { value, .. } if value.is_finite() && to.can_represent(value as i128) => {
                value as i128
            }
            Number::Float { value, .. } => return Err(format!("{value} does not fit `{ty}`")),
        };
        Ok(Number::Int(value, if to.bits < 32 { INT } else { to }))
    }
}

fn parse_literal(text: &str, target: DataModel) -> Option<Number> {
    let is_decimal = !text.starts_with('0') || text == "0";
    if !text.contains(['x', 'X']) && text.contains(['.', 'e', 'E']) {
        return Some(match text.strip_suffix(['f', 'F']) {
            Some(digits) => Number::from_float(digits.parse::<f32>().ok()?.into(), true),
            None => Number::from_float(text.parse().ok()?, false),
        });
    }
    let digits = text.trim_end_matches(['u', 'U', 'l', 'L']);
    let suffix = text[digits.len()..].to_ascii_lowercase();
    let min_bits = match suffix.strip_prefix('u').or(suffix.strip_suffix('u')).unwrap_or(&suffix) {
        "" => 32,
        "l" => target.get_pointer_size() as u32 * 8,
        "ll" => 64,
        _ => return None,
    };
    let value = c::parse_integer(digits)?;
    let candidates = [(32, true), (32, false), (64, true), (64, false)]
        .map(|(bits, signed)| IntType { bits, signed });
    let is_allowed =
        |ty: &IntType| if suffix.contains('u') { !ty.signed } else { ty.signed || !is_decimal };
    candidates
        .into_iter()
        .find(|ty| ty.bits >= min_bits && is_allowed(ty) && ty.can_represent(value))
        .map(|ty| Number::Int(value, ty))
}
