//! Plans the changes that quirks and promoted extensions make to a platform's core table.

use crate::model::{Command, Item};
use crate::plan::cfg::{Cfg, GateResolver};
use crate::plan::names;

/// The generated file `runtime/quirk_table.rs`.
pub struct QuirkTable<'a> {
    /// Each field that a quirk clears, with the quirk's name.
    pub disabled_fields: Vec<(CoreField, &'a str)>,
    /// Each field that an extension's function can fill, with the extension and the function.
    pub promoted_fields: Vec<(CoreField, &'a [String; 2])>,
}

/// A field of the core table.
pub struct CoreField {
    /// Its name.
    pub name: String,
    /// When it exists.
    pub cfg: Cfg,
}

pub fn plan_quirk_table(gates: GateResolver<'_>) -> QuirkTable<'_> {
    let api = gates.api;
    let plan_field = |command: &Item<Command>| CoreField {
        name: names::to_local_name(&command.name).into_owned(),
        cfg: gates.resolve_gate(&command.gate, &[]),
    };
    let disabled = api.quirks.iter().flat_map(|(name, quirk)| {
        let commands = quirk.disabled_commands.iter().filter_map(|it| api.commands.get(it));
        commands.map(|command| (plan_field(command), name.as_str()))
    });
    let promoted = api.commands.values().filter_map(|command| {
        command.wrapper.promoted_from.as_ref().map(|origin| (plan_field(command), origin))
    });
    QuirkTable { disabled_fields: disabled.collect(), promoted_fields: promoted.collect() }
}
