//! Adds a profile's aliases and public modules, and rejects names that exist already.

use super::{Reporter, add_file};
use crate::diagnostics::Code;
use crate::model::Map;
use crate::plan::cfg::Cfg;
use crate::plan::names::{ERROR_NAME_FUNCTION, to_item_name};
use crate::plan::raw::items::{RawCrate, RawItem};

/// The Rust name of an item that defines exactly one.
pub fn get_item_name<'a>(item: &'a RawItem) -> Option<&'a str> {
    Some(match item {
        RawItem::ExtensionName { name, .. }
        | RawItem::OpaqueStruct { name, .. }
        | RawItem::Reexport { name, .. } => name,
        RawItem::FunctionType(function) | RawItem::FunctionPointer { function, .. } => {
            &function.binding.name
        }
        RawItem::Constant(binding, _) => &binding.name,
        RawItem::Macro(function) => &function.binding.name,
        RawItem::Alias(binding, _) => &binding.name,
        RawItem::Record(record) => &record.binding.name,
        RawItem::Vector(vector) => &vector.binding.name,
        RawItem::FunctionTable(table) => &table.name,
        RawItem::ErrorNames(_) => ERROR_NAME_FUNCTION,
        RawItem::Template(_) | RawItem::ExternBlock(..) | RawItem::RootModule(_) => return None,
    })
}

/// Returns the condition under which each item exists. Reports the function-pointer types whose
/// names are not unique.
fn collect_item_cfgs(raw: &RawCrate, reporter: &mut Reporter) -> Map<String, Cfg> {
    let mut cfgs = Map::default();
    for (module_cfg, item) in raw.iter_items() {
        let mut insert = |name: &str, cfg: &Cfg| {
            let cfg = module_cfg.clone().and(cfg.clone());
            // Only a type with conditional overrides has several definitions, of which one exists.
            let is_variant = matches!(item, RawItem::Alias(..) | RawItem::Record(_));
            let is_duplicate = cfgs.contains_key(name) && !(is_variant && cfg != Cfg::Always);
            cfgs.insert(name.to_owned(), if is_variant { Cfg::Always } else { cfg });
            if is_duplicate && let Some(pattern) = reporter.profile.function_pointer_names.first() {
                let message = format!("`function_pointer_names` defines `{name}` a second time");
                reporter.report_error(Code::NameCollision, pattern, message);
            }
        };
        match item {
            RawItem::ExternBlock(_, functions) => {
                functions.iter().for_each(|it| insert(&it.binding.name, &it.binding.cfg));
            }
            RawItem::Constant(binding, _) => insert(&binding.name, &binding.cfg),
            RawItem::Macro(function) => insert(&function.binding.name, &function.binding.cfg),
            _ => get_item_name(item).into_iter().for_each(|name| insert(name, &Cfg::Always)),
        }
    }
    cfgs
}

pub fn add_aliases(raw: &mut RawCrate, reporter: &mut Reporter) {
    const FILE_NAME: &str = "aliases";
    let (cfgs, profile) = (collect_item_cfgs(raw, reporter), reporter.profile);
    let mut used_names: Vec<&str> = raw.modules.iter().map(|module| &*module.name).collect();
    used_names.push(FILE_NAME);
    let modules = profile.modules.iter().map(|name| (name, None));
    let aliases = profile.aliases.iter().map(|(name, target)| (name, Some(target)));
    let mut items = Vec::new();
    for (name, target) in aliases.chain(modules) {
        let is_reserved = to_item_name(name) != name.as_str();
        if is_reserved || cfgs.contains_key(name.as_str()) || used_names.contains(&name.as_str()) {
            // A later release can define what a built-in profile adds.
            if !profile.is_built_in {
                let message = format!("the crate already uses the name `{name}`");
                reporter.report_error(Code::NameCollision, name, message);
            }
            continue;
        }
        used_names.push(name);
        let name = name.value.clone();
        match target {
            None => items.push(RawItem::RootModule(name)),
            Some(target) if let Some(cfg) = cfgs.get(target.as_str()) => {
                items.push(RawItem::Reexport {
                    name,
                    target: target.value.clone(),
                    cfg: cfg.clone(),
                });
            }
            Some(target) => {
                reporter.report_undefined("item", target, cfgs.keys().map(String::as_str))
            }
        }
    }
    let cfg = Cfg::from_bool(!items.is_empty());
    add_file(
        &mut raw.modules,
        FILE_NAME,
        cfg,
        "Other names for items and for the crate root.",
        items,
    );
}
