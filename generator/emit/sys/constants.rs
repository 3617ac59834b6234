//! Writes constants, and the function that names status codes.

use crate::c::{DataModel, Expr};
use crate::emit::rust::code_writer::CodeWriter;
use crate::emit::rust::docs;
use crate::model::{Api, Constant, Feature, Item, Value};
use crate::plan::names::ERROR_NAME_FUNCTION;
use crate::plan::raw::{Binding, ErrorNames};
use crate::plan::{Cfg, RustType};

pub fn write_constant(out: &mut CodeWriter, api: &Api, binding: &Binding<Constant>, ty: &RustType) {
    let item = binding.source;
    let mut define = |cfg: &Cfg, value: String| {
        docs::write_description(out, api, &item.name);
        out.write_doc(describe_constant(api, item));
        out.write_specification(&item.name);
        out.write_cfg(cfg);
        out.write_deprecation(&binding.deprecated);
        out.write_line(format_args!("pub const {}: {ty} = {value};", binding.name));
        out.write_blank_line();
    };
    match item.value {
        Value::Int(value) => define(&binding.cfg, format_integer(value, &item.expr)),
        Value::Float(value) => {
            define(&binding.cfg, format_float(api, value, item.get_declared_type()))
        }
        Value::PerTarget { wide, narrow } => {
            for (width, value) in [(64, wide), (32, narrow)] {
                let target = Cfg::If(format!("target_pointer_width = \"{width}\""));
                define(&binding.cfg.clone().and(target), format_integer(value, &item.expr));
            }
        }
    }
}

fn describe_constant(api: &Api, item: &Item<Constant>) -> String {
    let mut docs = match (&item.query, &item.expr) {
        (Some(query), _) => {
            let input = query
                .input
                .as_ref()
                .map_or_default(|input| format!(" The input type is `{input}`."));
            format!(
                "A `param_name` of `{}`. The result type is `{}`.{input} ",
                query.commands.join("` or `"),
                query.result
            )
        }
        (None, Expr::Name(other)) => format!("An alias of `{other}`. "),
        _ if item.is_error => "A status code. ".to_owned(),
        _ => String::new(),
    };
    if item.types.len() > 1 {
        docs += &format!("Also used as `{}`. ", item.types[1..].join("` and `"));
    }
    docs + &docs::format_providers(api, item)
}

/// `value` in the notation of `c_expression`: a shifted bit, hexadecimal or decimal.
fn format_integer(value: i128, c_expression: &Expr) -> String {
    let (mut hex_digit_count, mut is_mask) = (None, false);
    c_expression.walk(&mut |part| {
        hex_digit_count =
            part.as_integer_literal().and_then(|it| it.hex_digit_count).or(hex_digit_count);
        is_mask |= matches!(part, Expr::Binary("<<" | "|" | "&", _) | Expr::Unary("~", _));
    });
    match c_expression {
        _ if value < 0 => value.to_string(),
        Expr::Bit(_) | Expr::Binary("<<", _) if value.count_ones() == 1 => {
            format!("1 << {}", value.trailing_zeros())
        }
        _ if hex_digit_count.is_some() || is_mask || value >= u32::MAX.into() => {
            format!("0x{value:0width$X}", width = hex_digit_count.unwrap_or(1))
        }
        _ => value.to_string(),
    }
}

fn format_float(api: &Api, value: f64, c_type: &str) -> String {
    let is_single =
        api.get_primitive(c_type).is_some_and(|it| it.get_size(DataModel::Pointer64) == 4);
    let primitive = if is_single { "f32" } else { "f64" };
    match value {
        f64::INFINITY => format!("{primitive}::INFINITY"),
        f64::NEG_INFINITY => format!("{primitive}::NEG_INFINITY"),
        _ if value.is_nan() => format!("{primitive}::NAN"),
        _ if is_single => format!("{:?}", value as f32),
        _ => format!("{value:?}"),
    }
}

pub fn write_extension_name(out: &mut CodeWriter, extension: &Feature, name: &str, value: &str) {
    out.write_doc(format!(
        "The extension name that a platform or device with `{}` reports.",
        extension.name
    ));
    out.write_line(format_args!("pub const {name}: &str = \"{value}\";"));
    out.write_blank_line();
}

pub fn write_error_names(out: &mut CodeWriter, function: &ErrorNames) {
    out.write_doc(
        "Returns the name of the status `code`. The result does not depend on Cargo features.",
    );
    out.write_doc(
        "If two extensions define the same value, it returns the name from the first in the registry.",
    );
    out.write_block(
        format_args!("pub const fn {ERROR_NAME_FUNCTION}{}", function.signature),
        |out| {
            out.write_block("match code", |out| {
                for (value, name) in &function.codes {
                    out.write_line(format_args!("{value} => Some(\"{name}\"),"));
                }
                match &function.base_crate {
                    Some(base) => {
                        out.write_line(format_args!("_ => {base}::{ERROR_NAME_FUNCTION}(code),"))
                    }
                    None => out.write_line("_ => None,"),
                }
            });
        },
    );
}
