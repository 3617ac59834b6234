//! A macro with parameters becomes a function on one unsigned type, so it must be integer arithmetic.

use super::evaluate::Evaluator;
use super::type_inference::TypeInference;
use crate::c::{DataModel, Expr, PrimitiveKind};
use crate::diagnostics::{Code, Diagnostic};
use crate::model::{Definition, DefinitionKind, Macro, Set};

const OPERATORS: [&str; 10] = ["+", "-", "*", "/", "%", "&", "|", "^", "<<", ">>"];

pub fn define_macro(
    inference: &TypeInference,
    definition: &Definition,
    params: &[String],
    body: &Expr,
    evaluator: &mut Evaluator,
) -> Result<Macro, Diagnostic> {
    let name = &definition.name;
    let ty = inference
        .infer_types(definition)
        .into_iter()
        .chain(inference.infer_expression_types(body))
        .next();
    let ty = ty.unwrap_or_else(|| "unsigned int".to_owned());
    let is_unsigned = inference.api.get_primitive(&ty).is_some_and(|primitive| {
        primitive.kind == PrimitiveKind::Unsigned && primitive.get_size(DataModel::Pointer32) >= 4
    });
    let mut parts = Vec::new();
    body.walk(&mut |part| parts.push(part));
    if Set::from_iter(params).len() < params.len() {
        let message = format!("two parameters of `{name}` have the same name");
        return Err(Diagnostic::error(Code::DuplicateDefinition, message).at(&name.span));
    } else if !is_unsigned || !parts.iter().all(|part| is_arithmetic(part, params, inference)) {
        let message = format!(
            "the macro `{name}` is not supported: it is not integer arithmetic on an unsigned type"
        );
        return Err(Diagnostic::error(Code::Unsupported, message).at(&name.span));
    }
    // A constant divisor or shift amount must be valid.
    for part in parts {
        if let Expr::Binary(operator @ ("/" | "%" | "<<" | ">>"), operands) = part
            && !uses_params(&operands[1], params)
        {
            let one = Expr::Cast(name.span.wrap(ty.clone()), Box::new(Expr::Bit(0)));
            evaluator.evaluate(
                &Expr::Binary(operator, Box::new([one, operands[1].clone()])),
                &name.span,
            )?;
        }
    }
    Ok(Macro { params: params.to_vec(), body: body.clone(), ty })
}

fn is_arithmetic(part: &Expr, params: &[String], inference: &TypeInference) -> bool {
    match part {
        Expr::Literal(_) => part.as_integer_literal().is_some(),
        Expr::Name(name) => params.contains(name) || inference.merged.get_kind(name).is_some(),
        Expr::Cast(ty, _) => {
            inference.api.get_primitive(ty).is_some_and(|primitive| primitive.is_integer())
        }
        Expr::Call(name, arguments) => {
            matches!(inference.merged.get_kind(name), Some(DefinitionKind::Macro { params, .. }) if params.len() == arguments.len())
        }
        Expr::Unary(operator, _) => *operator != "!",
        Expr::Binary(operator, _) => OPERATORS.contains(operator),
        Expr::Bit(_) | Expr::Conditional(_) => false,
    }
}

fn uses_params(expr: &Expr, params: &[String]) -> bool {
    matches!(expr, Expr::Name(name) if params.contains(name))
        || expr.get_operands().iter().any(|operand| uses_params(operand, params))
}
