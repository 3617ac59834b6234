//! Compares the conditions under which an item is compiled.

use std::collections::BTreeSet;

use syn::punctuated::Punctuated;
use syn::{Expr, ExprLit, Lit, Meta, MetaNameValue, Token};

use super::change::SemverBump;
use super::pair::Pair;
use crate::model::{Api, Gate};
use crate::plan::Cfg;
use crate::plan::names::to_cargo_feature;

/// Whether every feature set that enabled an item still enables it in `api`. An item without a
/// provider is always enabled.
pub fn is_still_enabled(api: &Api, gates: Pair<&Gate>) -> bool {
    let gates = gates.map(|gate| if gate.is_never() { Gate::always() } else { gate.clone() });
    gates.old.0.iter().all(|features| {
        let features: Vec<_> = features.iter().map(String::as_str).collect();
        api.simplify_gate(&gates.new, &features).is_always()
    })
}

/// Formats `gate` with its features sorted. Returns `None` if it is never true.
pub fn format_canonical_gate(gate: &Gate) -> Option<String> {
    let sort_features =
        |features: &Vec<String>| Vec::from_iter(BTreeSet::from_iter(features.iter().cloned()));
    let alternatives = BTreeSet::from_iter(gate.0.iter().map(sort_features));
    (!gate.is_never()).then(|| Gate(Vec::from_iter(alternatives)).to_string())
}

/// Returns the bump for a change of `cfg`, or `None` if the same Cargo features enable the item.
pub fn compare_cfgs(apis: Pair<&Api>, cfgs: Pair<&Cfg>) -> Option<SemverBump> {
    if !cfgs.differs() {
        return None;
    }
    let Pair { old, new } = apis.zip(cfgs).map(|(api, cfg)| match cfg {
        Cfg::Always => Gate::always(),
        Cfg::Never => Gate::never(),
        Cfg::If(predicate) => {
            convert_predicate(&syn::parse_str(predicate).expect("a planned `cfg` is valid"), api)
        }
    });
    if !is_still_enabled(apis.new, Pair { old: &old, new: &new }) {
        Some(SemverBump::Major)
    } else if !is_still_enabled(apis.old, Pair { old: &new, new: &old }) {
        Some(SemverBump::Minor)
    } else {
        None
    }
}

/// Converts a `cfg` predicate to a gate. A condition that is not a version or an extension of `api`
/// becomes a feature that nothing implies.
fn convert_predicate(predicate: &Meta, api: &Api) -> Gate {
    match predicate {
        Meta::List(list) if list.path.is_ident("all") || list.path.is_ident("any") => {
            let operands = list.parse_args_with(Punctuated::<Meta, Token![,]>::parse_terminated);
            let gates = operands.iter().flatten().map(|operand| convert_predicate(operand, api));
            match list.path.is_ident("all") {
                true => gates.fold(Gate::always(), |result, gate| result.and(&gate)),
                false => gates.fold(Gate::never(), |result, gate| result.or(&gate)),
            }
        }
        Meta::List(list) => Gate::from_feature(&list.tokens.to_string()),
        Meta::NameValue(MetaNameValue {
            value: Expr::Lit(ExprLit { lit: Lit::Str(name), .. }),
            ..
        }) => {
            let name = name.value();
            let feature = api.features.values().find(|feature| to_cargo_feature(feature) == name);
            Gate::from_feature(feature.map_or(&name, |feature| &feature.name))
        }
        _ => Gate::from_feature(&predicate.path().get_ident().map_or_default(ToString::to_string)),
    }
}
