//! Assigns each constant, macro and `extern` declaration to the file of a version or an extension.

use super::functions;
use super::items::{Binding, Function, RawItem};
use super::type_mapper::RawTypeMapper;
use crate::model::{Api, Command, Constant, Feature, Gate, Item, Macro, Map};
use crate::plan::cfg::{Cfg, GateResolver};
use crate::plan::names;
use crate::plan::rust_type::{Param, Signature};

/// The definitions of one file.
#[derive(Default)]
struct Definitions<'a> {
    constants: Vec<&'a Item<Constant>>,
    macros: Vec<&'a Item<Macro>>,
    commands: Vec<&'a Item<Command>>,
}

/// The file of each definition.
#[derive(Default)]
pub struct FileAssignment<'a> {
    /// A definition is in its first provider's file if every other provider enables that one.
    by_feature: Map<&'a str, Definitions<'a>>,
    /// Every other definition.
    shared: Definitions<'a>,
    /// The commands of each feature's table, whichever file declares them.
    table_commands: Map<&'a str, Vec<&'a Item<Command>>>,
}

impl<'a> FileAssignment<'a> {
    pub fn new(api: &'a Api) -> Self {
        let mut files =
            Self { table_commands: api.group_commands_by_provider(), ..Self::default() };
        for item in api.constants.values().filter(|item| !item.inherited) {
            files.select_file(api, &item.gate).constants.push(item);
        }
        for item in api.macros.values().filter(|item| !item.inherited) {
            files.select_file(api, &item.gate).macros.push(item);
        }
        for item in api.commands.values().filter(|item| !item.inherited) {
            files.select_file(api, &item.gate).commands.push(item);
        }
        files
    }

    fn select_file(&mut self, api: &Api, gate: &'a Gate) -> &mut Definitions<'a> {
        let is_always_enabled = |first: &str| {
            let enables_first = |feature: &String| feature == first || api.implies(feature, first);
            gate.0.iter().all(|alternative| alternative.iter().any(enables_first))
        };
        match gate.iter_features().next() {
            Some(first) if is_always_enabled(first) && !api.features[first].inherited => {
                self.by_feature.entry(first).or_default()
            }
            _ => &mut self.shared,
        }
    }

    pub fn plan_feature(&self, gates: GateResolver, feature: &'a Feature) -> Vec<RawItem<'a>> {
        let name = feature.name.as_str();
        let extension = Some(feature).filter(|feature| feature.version.is_none());
        let mut items = Vec::from_iter(
            extension.and_then(|extension| plan_extension_name(gates.api, extension)),
        );
        if let Some(definitions) = self.by_feature.get(name) {
            definitions.plan_items(gates, &[name], &mut items);
        }
        if let Some((extension, commands)) = extension.zip(self.table_commands.get(name)) {
            items.extend(functions::plan_extension_table(gates, extension, commands));
        }
        items
    }

    /// `None` if no definition is shared.
    pub fn plan_shared(&self, gates: GateResolver) -> Option<Vec<RawItem<'a>>> {
        let Definitions { constants, macros, commands } = &self.shared;
        let mut items = Vec::new();
        self.shared.plan_items(gates, &[], &mut items);
        (constants.len() + macros.len() + commands.len() > 0).then_some(items)
    }
}

impl<'a> Definitions<'a> {
    /// Appends the items of a file that is gated on `assumed`.
    fn plan_items(&self, gates: GateResolver, assumed: &[&str], items: &mut Vec<RawItem<'a>>) {
        let resolve = |gate| gates.resolve_item_gate(gate, assumed);
        let constants = self.constants.iter();
        items.extend(constants.map(|item| plan_constant(gates, item, resolve(&item.gate))));
        items.extend(self.macros.iter().map(|item| plan_macro(gates, item, resolve(&item.gate))));
        items.extend(functions::plan_extern_block(gates, &self.commands, assumed));
    }
}

/// `None` if drivers report no name for `extension`, or the registry defines the constant.
fn plan_extension_name<'a>(api: &Api, extension: &'a Feature) -> Option<RawItem<'a>> {
    let name = format!("{}_EXTENSION_NAME", extension.name.to_ascii_uppercase());
    let value = extension.advertised_as.as_ref().filter(|_| !api.constants.contains_key(&name))?;
    Some(RawItem::ExtensionName { extension, name, value })
}

pub fn plan_constant<'a>(gates: GateResolver, item: &'a Item<Constant>, cfg: Cfg) -> RawItem<'a> {
    let ty = RawTypeMapper::new(gates.api).map_name(item.get_declared_type());
    RawItem::Constant(Binding::new(gates, item, names::to_item_name(&item.name), cfg), ty)
}

pub fn plan_macro<'a>(gates: GateResolver, item: &'a Item<Macro>, cfg: Cfg) -> RawItem<'a> {
    let ty = RawTypeMapper::new(gates.api).map_name(&item.ty);
    let plan_param =
        |name: &String| Param { name: names::to_macro_param_name(gates.api, name), ty: ty.clone() };
    let params = item.params.iter().map(plan_param).collect();
    RawItem::Macro(Function {
        binding: Binding::new(gates, item, names::to_item_name(&item.name), cfg),
        signature: Signature { params, result: Some(ty), ..Signature::default() },
    })
}
