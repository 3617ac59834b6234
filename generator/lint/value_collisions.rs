//! Values and bits that two constants of one type share.

use super::ranges::Ranges;
use super::report::Report;
use super::suffixes::strip_vendor_suffix;
use super::values::{format_value, is_enumeration};
use crate::c::{DataModel, Expr};
use crate::diagnostics::Code;
use crate::model::{Api, Constant, Item, Map, Set};

pub fn check_value_collisions(api: &Api, ranges: &Ranges, report: &mut Report) {
    let mut first_constants: Map<(&str, i128), &Item<Constant>> = Map::default();
    for constant in api.constants.values() {
        // An alias has the same value intentionally.
        let Some(value) =
            constant.value.as_int().filter(|_| !matches!(constant.expr, Expr::Name(_)))
        else {
            continue;
        };
        let types = constant.types.iter().filter(|ty| constant.is_error || is_enumeration(ty, api));
        let first_constants =
            types.map(|ty| (ty, *first_constants.entry((ty, value)).or_insert(constant)));
        // So does a promoted constant, whose name differs only in the vendor suffix.
        let Some((ty, first)) = first_constants
            .filter(|(_, first)| strip_vendor_suffix(first) != strip_vendor_suffix(constant))
            .last()
        else {
            continue;
        };
        let subject = match constant.expr {
            Expr::Bit(bit) => format!("bit {bit}"),
            _ => format!("the value {}", format_value(value)),
        };
        let message =
            format!("`{}` and `{}` both have {subject} in `{ty}`", constant.name, first.name);
        report.add_warning(Code::ValueCollision, &constant.name, message, |warning| {
            let suggestion =
                suggest_free_bit(constant, api).or_else(|| ranges.suggest_free_value(constant));
            let alias = format!("if they are equivalent, use `alias=\"{}\"`", first.name);
            let help =
                suggestion.map_or(alias.clone(), |suggestion| format!("{suggestion}; {alias}"));
            warning.label(&first.name.span, "first used here").help(help)
        });
    }
}

/// Returns a help text with the next bit that no constant of the same type has.
fn suggest_free_bit(constant: &Constant, api: &Api) -> Option<String> {
    let Expr::Bit(used_bit) = constant.expr else { return None };
    let siblings = api
        .constants
        .values()
        .filter(|sibling| sibling.get_declared_type() == constant.get_declared_type());
    let values: Set<_> = siblings.filter_map(|sibling| sibling.value.as_int()).collect();
    let width =
        api.get_primitive(constant.get_declared_type())?.get_size(DataModel::Pointer32) as u32 * 8;
    let free_bit = (used_bit..width).find(|bit| !values.contains(&(1 << bit)))?;
    Some(format!("no constant has bit {free_bit}"))
}
