//! Plans function-pointer types, `extern` declarations, function tables and `error_name`.

use super::items::{Binding, ErrorNames, Function, FunctionTable, RawItem, VersionLimit};
use super::type_mapper::RawTypeMapper;
use crate::model::{Api, Command, Feature, Item, Map};
use crate::plan::cfg::{Cfg, GateResolver};
use crate::plan::names;
use crate::plan::rust_type::{Param, RustType, Signature};

pub fn plan_function_type<'a>(gates: GateResolver, command: &'a Item<Command>) -> RawItem<'a> {
    let name = names::to_function_type(&command.name);
    RawItem::FunctionType(Function {
        // A deprecated type would warn in every table that has a field of it.
        binding: Binding { source: command, name, cfg: Cfg::Always, deprecated: None },
        signature: RawTypeMapper::new(gates.api).map_signature(&command.signature),
    })
}

/// The declarations of the `commands` that loaders export, in a file that is gated on `assumed`.
pub fn plan_extern_block<'a>(
    gates: GateResolver,
    commands: &[&'a Item<Command>],
    assumed: &[&str],
) -> Option<RawItem<'a>> {
    let cfg = Some(gates.resolve_cargo_feature("link")).filter(|cfg| *cfg != Cfg::Never)?;
    let exported = commands.iter().filter(|command| gates.api.is_exported(command));
    let functions: Vec<_> = exported
        .map(|&it| plan_extern_function(gates, it, gates.resolve_item_gate(&it.gate, assumed)))
        .collect();
    (!functions.is_empty()).then_some(RawItem::ExternBlock(cfg, functions))
}

pub fn plan_extern_function<'a>(
    gates: GateResolver,
    command: &'a Item<Command>,
    cfg: Cfg,
) -> Function<'a, Command> {
    Function {
        binding: Binding::new(gates, command, names::to_item_name(&command.name), cfg),
        signature: RawTypeMapper::new(gates.api).map_signature(&command.signature),
    }
}

fn plan_table_field<'a>(
    gates: GateResolver,
    command: &'a Item<Command>,
    cfg: Cfg,
) -> (Binding<'a, Command>, String) {
    let binding = Binding::new(gates, command, names::to_local_name(&command.name), cfg);
    (binding, names::to_function_type(&command.name))
}

pub fn plan_core_table(gates: GateResolver<'_>) -> RawItem<'_> {
    let api = gates.api;
    let version_cfgs: Map<_, _> = api
        .iter_versions()
        .map(|(feature, version)| (version, gates.resolve_feature(&feature.name)))
        .collect();
    let plan_field = |command| {
        let cfg = version_cfgs[&api.get_core_version(command)?].clone();
        Some(plan_table_field(gates, command, cfg))
    };
    let fields: Vec<_> = api.commands.values().filter_map(plan_field).collect();
    let bindings = || fields.iter().map(|(binding, _)| binding);
    let additions = version_cfgs.iter().skip(1).map(|(&version, cfg)| {
        let added = bindings().filter(|field| api.get_core_version(field.source) == Some(version));
        let fields = added.map(|field| field.name.clone()).collect();
        VersionLimit { cfg: cfg.clone(), version, is_removal: false, fields }
    });
    let removals = bindings().filter_map(|field| {
        let (cfg, fields) = (field.cfg.clone(), vec![field.name.clone()]);
        Some(VersionLimit { cfg, version: field.source.removed?, is_removal: true, fields })
    });
    let version_limits =
        additions.filter(|limit| !limit.fields.is_empty()).chain(removals).collect();
    let name = names::CORE_TABLE.to_owned();
    let table = FunctionTable { extension: None, name, cfg: Cfg::Always, fields, version_limits };
    RawItem::FunctionTable(table)
}

pub fn plan_extension_table<'a>(
    gates: GateResolver,
    extension: &'a Feature,
    commands: &[&'a Item<Command>],
) -> Option<RawItem<'a>> {
    let cfg = Some(gates.resolve_cargo_feature("load")).filter(|cfg| *cfg != Cfg::Never)?;
    let plan_field = |&command: &&'a Item<Command>| {
        let gate = command.gate.restrict_to_provider(&extension.name);
        plan_table_field(gates, command, gates.resolve_gate(&gate, &[&extension.name]))
    };
    Some(RawItem::FunctionTable(FunctionTable {
        extension: Some(extension),
        name: names::to_table_type(&extension.name),
        cfg,
        fields: commands.iter().map(plan_field).collect(),
        version_limits: Vec::new(),
    }))
}

/// `None` if the crate defines no status code. A value that has several names gets the name of
/// the first provider.
pub fn plan_error_names<'a>(api: &'a Api, base_crate: Option<&String>) -> Option<RawItem<'a>> {
    let errors = api.constants.values().filter(|item| item.is_error && !item.inherited);
    let mut errors: Vec<_> = errors.filter_map(|item| Some((item, item.value.as_int()?))).collect();
    errors.sort_by_key(|(item, _)| api.get_provider_index(item).unwrap_or(usize::MAX));
    let code_type = RawTypeMapper::new(api).map_name(errors.first()?.0.get_declared_type());
    let mut codes: Map<i128, &str> = Map::default();
    for (item, value) in errors {
        codes.entry(value).or_insert(&item.name);
    }
    codes.sort_by_key(|value, _| value.abs());
    let to = Box::new(RustType::from_name("str"));
    let name_type = RustType::Reference { to, is_mutable: false, lifetime: Some("'static") };
    Some(RawItem::ErrorNames(ErrorNames {
        signature: Signature {
            params: vec![Param { name: "code".to_owned(), ty: code_type }],
            result: Some(name_type.wrap_in("Option")),
            ..Signature::default()
        },
        codes: codes.into_iter().collect(),
        base_crate: base_crate.cloned(),
    }))
}
