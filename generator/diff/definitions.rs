//! Changes to types, constants and macros.

use super::change::{ChangeKind, Recorder, SemverBump};
use super::declarations;
use super::pair::Pair;
use crate::c::Expr;
use crate::model::{Constant, Layout, Macro, Type};

/// A removal is major, and an addition is minor.
const SET_BUMPS: Pair<SemverBump> = Pair { old: SemverBump::Major, new: SemverBump::Minor };

pub fn compare_types(recorder: &mut Recorder, types: Pair<&Type>) {
    match (types.old.as_record(), types.new.as_record()) {
        (Some(old), Some(new)) if old.is_union == new.is_union => {
            let members = Pair { old, new }.map(|record| &record.members[..]);
            declarations::compare_declarations(recorder, ChangeKind::Member, members);
            recorder.compare(
                ChangeKind::Layout,
                SemverBump::Major,
                types.map(|data| data.layouts.first().map(Layout::to_string)),
            );
        }
        // Annotations define the members of a dispatch table, so its struct tag is irrelevant.
        _ if !types.old.annotation.slots.is_empty() && !types.new.annotation.slots.is_empty() => {}
        _ => {
            declarations::compare_type(recorder, ChangeKind::Definition, types.map(|data| &data.ty))
        }
    }
}

pub fn compare_constants(recorder: &mut Recorder, constants: Pair<&Constant>) {
    let values = constants.map(|constant| constant.value);
    if values.differs() {
        recorder.compare(
            ChangeKind::Value,
            SemverBump::Major,
            values.map(|value| value.to_string()),
        );
    }
    recorder.compare(
        ChangeKind::Type,
        SemverBump::Major,
        constants.map(|constant| constant.get_declared_type().to_owned()),
    );
    recorder.compare_sets(ChangeKind::Use, SET_BUMPS, constants.map(list_secondary_uses));

    let bump = if constants.old.query.is_some() { SemverBump::Major } else { SemverBump::Minor };
    let result_types = constants.map(|constant| Some(constant.query.as_ref()?.result.to_string()));
    recorder.compare(ChangeKind::Query, bump, result_types);
}

/// Returns the uses of `constant` other than its declared type.
fn list_secondary_uses(constant: &Constant) -> Vec<String> {
    let error = constant.is_error.then(|| "error code".to_owned());
    let mut uses: Vec<_> = constant.types[1..].iter().cloned().chain(error).collect();
    uses.sort();
    uses
}

pub fn compare_macros(recorder: &mut Recorder, macros: Pair<&Macro>) {
    if macros.map(|function| (function.params.len(), normalize_macro_body(function))).differs() {
        let format_macro =
            |function: &Macro| format!("({}) {}", function.params.join(", "), function.body);
        recorder.compare(ChangeKind::Definition, SemverBump::Major, macros.map(format_macro));
    }
    recorder.compare(
        ChangeKind::Type,
        SemverBump::Major,
        macros.map(|function| function.ty.clone()),
    );
}

/// Returns a macro's body in prefix order, with parameters as indices and integers as values.
fn normalize_macro_body(function: &Macro) -> Vec<String> {
    let mut tokens = Vec::new();
    function.body.walk(&mut |expr| {
        tokens.push(match expr {
            Expr::Literal(text) => expr
                .as_integer_literal()
                .map_or(text.to_string(), |literal| literal.value.to_string()),
            Expr::Name(name) => match function.params.iter().position(|param| *param == **name) {
                Some(index) => format!("#{index}"),
                None => name.to_string(),
            },
            Expr::Call(name, _) | Expr::Cast(name, _) => format!("({name})"),
            Expr::Unary(operator, _) => format!("({operator})"),
            Expr::Binary(operator, _) => operator.to_string(),
            Expr::Conditional(_) => "?".to_owned(),
            Expr::Bit(_) => expr.to_string(),
        })
    });
    tokens
}
