//! Computes the C values of constants, the lengths of arrays and the underlying types of enums.

use super::declarations::UNSIZED_ENUM;
use super::entry::{ConstantKind, Entry, Report, TypeScope};
use super::scope::ValueScope;
use crate::c::{CType, DataModel, Expr};
use crate::diagnostics::{Code, Diagnostic, Name, Span};
use crate::model::{Api, DefinitionKind, Map, Value};
use crate::resolve::Number;

pub fn evaluate_entries(entries: &mut Vec<Entry>, api: &Api, report: &mut Report) {
    let mut evaluator =
        EntryEvaluator { types: TypeScope::new(api, entries), values: ValueScope::new(api) };
    // A macro can use an enumerator that is declared after it.
    let mut ranges: Map<String, Option<(i128, i128)>> = Map::default();
    entries.retain_mut(|entry| {
        let Some(ConstantKind::Enumerator(ty)) = entry.constant.as_ref().map(|it| it.kind.clone())
        else {
            return true;
        };
        let is_valid = evaluator.evaluate_constant(entry, report);
        let (range, value) =
            (ranges.entry(ty).or_insert(Some((0, 0))), entry.get_value().and_then(Value::as_int));
        *range = range.zip(value).map(|((min, max), value)| (min.min(value), max.max(value)));
        is_valid
    });
    entries.retain_mut(|entry| {
        let Entry { definition, .. } = entry;
        let DefinitionKind::Type(CType::Named(underlying)) = &mut definition.kind else {
            return true;
        };
        if **underlying != UNSIZED_ENUM {
            return true;
        }
        let Some((min, max)) = ranges.get(definition.name.as_str()).copied().flatten() else {
            report.skip(&definition.name, "an enumerator has no value", &definition.name.span);
            return false;
        };
        underlying.value = choose_enum_type(min, max).to_owned();
        true
    });
    evaluator.types = TypeScope::new(api, entries);
    entries.retain_mut(|entry| {
        if entry.constant.is_some() {
            return entry.get_value().is_some() || evaluator.evaluate_constant(entry, report);
        }
        let name = entry.get_name().clone();
        let result = entry
            .list_types_mut()
            .into_iter()
            .try_for_each(|ty| evaluator.evaluate_lengths(ty, &name.span));
        result.map_err(|error| report.skip_for_error(&name, error)).is_ok()
    });
}

/// Returns the type that GCC and Clang give an enum whose values are between `min` and `max`.
fn choose_enum_type(min: i128, max: i128) -> &'static str {
    match min {
        0.. if u32::try_from(max).is_ok() => "unsigned int",
        0.. => "uint64_t",
        _ if i32::try_from(min).is_ok() && i32::try_from(max).is_ok() => "int",
        _ => "int64_t",
    }
}

struct EntryEvaluator<'a> {
    types: TypeScope<'a>,
    values: ValueScope<'a>,
}

impl EntryEvaluator<'_> {
    /// Sets the value of `entry`, and returns whether it has one.
    fn evaluate_constant(&mut self, entry: &mut Entry, report: &mut Report) -> bool {
        let (name, Some(constant)) = (&entry.definition.name, &mut entry.constant) else {
            return true;
        };
        let expr = self.replace_cast_types(constant.expanded.clone());
        let wide = match self.values.evaluate_for(&expr, DataModel::Pointer64, &name.span) {
            Ok(number) => number,
            Err(_) if constant.kind == ConstantKind::ExpandedMacro => return false,
            Err(error) => {
                report.skip_for_error(name, error);
                return false;
            }
        };
        // `1UL << 40` has no value where `long` has 32 bits.
        let narrow =
            self.values.evaluate_for(&expr, DataModel::Pointer32, &name.span).unwrap_or(wide);
        let is_enumerator = matches!(constant.kind, ConstantKind::Enumerator(_));
        constant.value = Some(match (wide, narrow) {
            (Number::Float { value, .. }, _) if is_enumerator => {
                report.skip(name, format!("{value:?} is not an integer"), &name.span);
                return false;
            }
            (Number::Float { value, .. }, _) => Value::Float(value),
            (Number::Int(wide, _), Number::Int(narrow, _)) if wide != narrow => {
                Value::PerTarget { wide, narrow }
            }
            (Number::Int(value, ty), _) => {
                constant.is_sign_bit =
                    value < 0 && ty.bits == 32 && !is_enumerator && is_bit_mask(&expr);
                Value::Int(value)
            }
        });
        let visible = match constant.value.and_then(Value::as_int).filter(|_| is_enumerator) {
            Some(value) => create_literal(value, &name.span),
            None => expr,
        };
        self.values.define_constant(name, visible);
        true
    }

    /// Replaces the header's types in casts by primitives, which the evaluator knows.
    fn replace_cast_types(&self, mut expr: Expr) -> Expr {
        fn replace(expr: &mut Expr, types: &TypeScope) {
            if let Expr::Cast(ty, _) = expr {
                let last = types.iter_aliases(ty).last().unwrap_or_default();
                ty.value = if last == UNSIZED_ENUM { "int" } else { last }.to_owned();
            }
            expr.get_operands_mut().iter_mut().for_each(|operand| replace(operand, types));
        }
        replace(&mut expr, &self.types);
        expr
    }

    fn evaluate_lengths(&mut self, ty: &mut CType, span: &Span) -> Result<(), Diagnostic> {
        if let CType::Array { len, .. } = ty {
            let expr = self.replace_cast_types((**len).clone());
            let [wide, narrow] = [DataModel::Pointer64, DataModel::Pointer32]
                .map(|data_model| self.values.evaluate_for(&expr, data_model, span));
            **len = match (wide?, narrow?) {
                (Number::Int(wide @ 1.., _), Number::Int(narrow, _)) if wide == narrow => {
                    Expr::Literal(span.wrap(wide.to_string()))
                }
                _ => {
                    let message = format!("the array length `{len}` is not one positive integer");
                    return Err(Diagnostic::error(Code::InvalidValue, message).at(span));
                }
            };
        }
        ty.iter_children_mut().try_for_each(|child| self.evaluate_lengths(child, span))
    }
}

/// Whether `expr` combines left shifts with `|`, so that a negative value means bit 31.
fn is_bit_mask(expr: &Expr) -> bool {
    match expr {
        Expr::Binary("<<", operands) => !matches!(operands[0], Expr::Unary(..)),
        Expr::Binary("|", operands) => operands
            .iter()
            .all(|operand| is_bit_mask(operand) || operand.as_integer_literal().is_some()),
        _ => false,
    }
}

/// Returns an expression that has `value` on every target. Its type is `int` if that fits.
pub fn create_literal(value: i128, span: &Span) -> Expr {
    let literal = |text: String| Expr::Literal(Name { value: text, span: span.clone() });
    match value {
        0..256 => literal(value.to_string()),
        256.. => literal(format!("{value:#X}")),
        // The magnitude of the minimum does not fit the type.
        _ if value == i32::MIN.into() || value == i64::MIN.into() => {
            Expr::Binary("-", Box::new([create_literal(value + 1, span), create_literal(1, span)]))
        }
        _ => Expr::Unary("-", Box::new(literal((-value).to_string()))),
    }
}

/// Returns an expression that is `wide` with 64-bit pointers, and `narrow` with 32-bit pointers.
pub fn create_per_target_expr(wide: Expr, narrow: Expr, span: &Span) -> Expr {
    let limits = ["INTPTR_MAX", "INT32_MAX"].map(|name| Expr::Name(span.wrap(name.to_owned())));
    Expr::Conditional(Box::new([Expr::Binary("==", Box::new(limits)), narrow, wide]))
}
