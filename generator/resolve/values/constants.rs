//! Assigns a type to every constant and macro, and evaluates every constant in its type.

use super::arithmetic::{IntType, Number};
use super::evaluate::Evaluator;
use super::macros;
use super::type_inference::TypeInference;
use crate::c::{DataModel, Expr, PrimitiveKind};
use crate::diagnostics::{Code, Diagnostic, Diagnostics, Name};
use crate::model::{Annotations, Api, Constant, Definition, DefinitionKind, Item, Map, Value};
use crate::parallel;
use crate::resolve::merge::{Merged, make_duplicate_error};
use crate::resolve::uses::collect_uses;

pub fn define_constants(
    merged: &Merged,
    annotations: &Annotations,
    api: &mut Api,
    diagnostics: &mut Diagnostics,
) {
    let inference = TypeInference::new(merged, annotations, api, diagnostics);
    let create_evaluators = || {
        [DataModel::Pointer64, DataModel::Pointer32]
            .map(|target| Evaluator::new(merged, api, target))
    };
    // Most constants are literals, which use no other value and can be evaluated in any order.
    let definitions = Vec::from_iter(merged.definitions.values());
    let literals = parallel::map_in_batches(&definitions, diagnostics, |definition, _| {
        let DefinitionKind::Constant(expr @ (Expr::Literal(_) | Expr::Bit(_))) = &definition.kind
        else {
            return None;
        };
        Some(Box::new(resolve_constant(
            &inference,
            definition,
            expr,
            api,
            &mut create_evaluators(),
        )))
    });
    let mut evaluators = create_evaluators();
    let (mut constants, mut macros_by_name, mut errors) =
        (Map::default(), Map::default(), Map::default());
    constants.reserve(merged.definitions.len());
    for ((name, definition), literal) in merged.definitions.iter().zip(literals) {
        let defined = match &definition.kind {
            DefinitionKind::Constant(expr) => literal
                .map_or_else(
                    || resolve_constant(&inference, definition, expr, api, &mut evaluators),
                    |it| *it,
                )
                .map(|constant| {
                    drop(constants.insert(name.clone(), make_item(definition, constant)))
                }),
            DefinitionKind::Macro { params, body } => {
                macros::define_macro(&inference, definition, params, body, &mut evaluators[1]).map(
                    |function| {
                        drop(macros_by_name.insert(name.clone(), make_item(definition, function)))
                    },
                )
            }
            _ => continue,
        };
        errors.extend(defined.err().map(|error| (name.clone(), error)));
    }
    for (name, error) in &errors {
        let used = collect_uses(&merged.definitions[name]);
        if !used.iter().any(|used| errors.contains_key(used.name.as_str())) {
            diagnostics.push(error.clone());
        }
    }
    for repeated in &merged.restated {
        let (DefinitionKind::Constant(expr), Some(first)) =
            (&repeated.kind, constants.get(repeated.name.as_str()))
        else {
            continue;
        };
        let value =
            evaluate_as_type(first.get_declared_type(), expr, &repeated.name, api, &mut evaluators);
        if diagnostics.check(value).is_some_and(|value| value != first.value) {
            diagnostics
                .push(make_duplicate_error(&merged.definitions[repeated.name.as_str()], repeated));
        }
    }
    drop(inference);
    (api.constants, api.macros) = (constants, macros_by_name);
    api.invalid_names.extend(errors.into_keys());
}

fn make_item<T>(definition: &Definition, data: T) -> Item<T> {
    Item { deprecated: definition.deprecated, ..Item::new(definition.name.clone(), data) }
}

fn resolve_constant(
    inference: &TypeInference,
    definition: &Definition,
    expr: &Expr,
    api: &Api,
    evaluators: &mut [Evaluator; 2],
) -> Result<Constant, Diagnostic> {
    let mut types = inference.infer_types(definition);
    let mut untyped = false;
    if types.is_empty() {
        let number = evaluators[0].evaluate(expr, &definition.name.span)?;
        untyped = matches!(number, Number::Int(..));
        types.push(get_number_type(number, api));
    }
    let value = evaluate_as_type(&types[0], expr, &definition.name, api, evaluators)?;
    let (is_error, block) = (inference.is_error(definition), definition.block.clone());
    Ok(Constant { expr: expr.clone(), value, types, untyped, is_error, block, query: None })
}

/// The type of a C value: the registry's name for a floating type, C's own for an integer.
fn get_number_type(number: Number, api: &Api) -> String {
    let primitive = match number {
        Number::Float { is_single: true, .. } => "float",
        Number::Float { is_single: false, .. } => "double",
        Number::Int(_, IntType { bits: 32, signed }) => {
            return if signed { "int" } else { "unsigned int" }.to_owned();
        }
        Number::Int(_, IntType { signed, .. }) => {
            return if signed { "int64_t" } else { "uint64_t" }.to_owned();
        }
    };
    let alias = api.types.values().find(|item| item.ty.as_name() == Some(primitive));
    alias.map_or(primitive, |item| &item.name).to_owned()
}

/// The value of `expr` as a constant of type `ty`, which must hold it on every target.
fn evaluate_as_type(
    ty: &str,
    expr: &Expr,
    name: &Name,
    api: &Api,
    evaluators: &mut [Evaluator; 2],
) -> Result<Value, Diagnostic> {
    let make_range_error = |subject: String| {
        Diagnostic::error(
            Code::ValueOutOfRange,
            format!("{subject} of `{name}` does not fit `{ty}`"),
        )
        .at(&name.span)
    };
    if let Some(float) =
        api.get_primitive(ty).filter(|primitive| primitive.kind == PrimitiveKind::Float)
    {
        let value = evaluators[0].evaluate(expr, &name.span)?;
        return Ok(Value::Float(
            value.to_float(float.get_size(DataModel::Pointer64) == 4).as_f64(),
        ));
    }
    // The value of most constants is a literal that is the same for every data model.
    let is_portable = evaluators[0].get_int_type(ty) == evaluators[1].get_int_type(ty)
        && matches!(expr, Expr::Literal(text) if text.ends_with(|c: char| c.is_ascii_hexdigit()));
    let evaluate = |evaluator: &mut Evaluator| {
        let to =
            evaluator.get_int_type(ty).ok_or_else(|| make_range_error("the value".to_owned()))?;
        if let Expr::Bit(bit) = *expr {
            let fits = bit < to.bits - u32::from(to.signed);
            return if fits {
                Ok(1 << bit)
            } else {
                Err(make_range_error(format!("bit {bit}"))
                    .help(format!("`{ty}` has {} bits", to.bits)))
            };
        }
        match evaluator.evaluate(expr, &name.span)? {
            Number::Int(value, _) if to.can_represent(value) => Ok(value),
            // A shift into the sign bit of an `int` sets that bit if `ty` has the same width.
            Number::Int(value, from)
                if from.bits == to.bits && matches!(expr, Expr::Binary("<<", _)) =>
            {
                Ok(to.wrap(value))
            }
            Number::Int(value, _) if value < 0 && matches!(expr, Expr::Binary("<<", _)) => {
                Err(make_range_error(format!("the value {value}"))
                    .help("C makes this shift negative; use `bitpos`"))
            }
            Number::Int(value, _) => Err(make_range_error(format!("the value {value}"))),
            Number::Float { value, .. } => Err(make_range_error(format!("the value {value:?}"))),
        }
    };
    let wide = evaluate(&mut evaluators[0])?;
    let narrow = if is_portable { wide } else { evaluate(&mut evaluators[1])? };
    Ok(if wide == narrow { Value::Int(wide) } else { Value::PerTarget { wide, narrow } })
}
