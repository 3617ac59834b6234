//! Rewrites `extern` declarations, function pointers and handles.

use super::{Modules, add_file, matches_any, visit_files};
use crate::config::Profile;
use crate::model::{Map, Set};
use crate::plan::cfg::Cfg;
use crate::plan::module::ModuleContent;
use crate::plan::raw::LOADER_TEMPLATES;
use crate::plan::raw::functions::plan_extern_function;
use crate::plan::raw::items::{Function, RawCrate, RawFile, RawItem};
use crate::plan::rust_type::{RustType, Signature};

/// Removes everything that the Cargo feature `load` enables.
pub fn remove_loader(modules: &mut Modules) {
    modules.retain(|module| match &module.content {
        ModuleContent::File(RawFile::Template(template)) => {
            LOADER_TEMPLATES.iter().all(|loader| loader.name != template.name)
        }
        _ => true,
    });
    visit_files(modules, &mut |items| items.retain(|it| !matches!(it, RawItem::FunctionTable(_))));
}

/// Replaces the `extern` blocks with one that also has the profile's `externs`.
pub fn replan_externs(raw: &mut RawCrate, profile: &Profile) {
    let (gates, modules) = (raw.gates, &mut raw.modules);
    visit_files(modules, &mut |items| items.retain(|it| !matches!(it, RawItem::ExternBlock(..))));
    let functions = (gates.api.commands.values())
        .filter(|it| gates.api.is_exported(it) || matches_any(&profile.externs, &it.name))
        .map(|command| {
            let cfg = match matches_any(&profile.ungated, &command.name) {
                true => Cfg::Always,
                false => gates.resolve_item_gate(&command.gate, &[]),
            };
            plan_extern_function(gates, command, cfg)
        });
    let items = vec![RawItem::ExternBlock(Cfg::Always, functions.collect())];
    let cfg = gates.resolve_cargo_feature("link");
    add_file(modules, "externs", cfg, "The `extern` declarations of the commands.", items);
}

/// Applies `function_pointer_names`, `function_pointer_abi` and `untyped_handles`.
pub fn rewrite_pointers(modules: &mut Modules, profile: &Profile) {
    let mut rewriter =
        TypeRewriter { profile, void_structs: Set::default(), function_types: Map::default() };
    visit_files(modules, &mut |items| {
        for item in std::mem::take(items) {
            match item {
                RawItem::OpaqueStruct { name, .. }
                    if matches_any(&profile.untyped_handles, &name) =>
                {
                    rewriter.void_structs.insert(name);
                }
                RawItem::FunctionType(function) => rewriter.add_function_types(function, items),
                other => items.push(other),
            }
        }
    });
    visit_files(modules, &mut |items| items.iter_mut().for_each(|it| rewriter.rewrite_item(it)));
}

struct TypeRewriter<'a> {
    profile: &'a Profile,
    /// The opaque structs that become `c_void`.
    void_structs: Set<String>,
    /// For each function-pointer type, the name of the nullable type that replaces it.
    function_types: Map<String, String>,
}

impl TypeRewriter<'_> {
    /// Appends the function-pointer type of one command, and its aliases, to `items`.
    fn add_function_types<'a>(
        &mut self,
        mut function: Function<'a, crate::model::Command>,
        items: &mut Vec<RawItem<'a>>,
    ) {
        let abi = self.profile.function_pointer_abi.map_or("system", |abi| abi.0);
        let command = &function.binding.source.name;
        let mut names =
            self.profile.function_pointer_names.iter().map(|it| it.replace('*', command));
        let Some(target) = names.next() else {
            return items.push(RawItem::FunctionPointer { function, abi, is_nullable: false });
        };
        let old_name = std::mem::replace(&mut function.binding.name, target.clone());
        self.function_types.insert(old_name, target.clone());
        items.push(RawItem::FunctionPointer { function, abi, is_nullable: true });
        let make_alias =
            |name| RawItem::Reexport { name, target: target.clone(), cfg: Cfg::Always };
        items.extend(names.map(make_alias));
    }

    fn rewrite_item(&self, item: &mut RawItem) {
        match item {
            RawItem::Alias(_, ty) | RawItem::Constant(_, ty) => self.rewrite_type(ty),
            RawItem::Record(record) => {
                record.fields.iter_mut().for_each(|field| self.rewrite_type(&mut field.ty));
            }
            RawItem::FunctionPointer { function, .. } => {
                self.rewrite_signature(&mut function.signature);
            }
            RawItem::ExternBlock(_, functions) => {
                functions.iter_mut().for_each(|it| self.rewrite_signature(&mut it.signature));
            }
            _ => {}
        }
    }

    fn rewrite_signature(&self, signature: &mut Signature) {
        let params = signature.params.iter_mut().map(|param| &mut param.ty);
        params.chain(&mut signature.result).for_each(|ty| self.rewrite_type(ty));
    }

    fn rewrite_type(&self, ty: &mut RustType) {
        match ty {
            // A slot of a dispatch table is `Option<COMMAND_fn>`.
            RustType::Named(_, arguments)
                if let [RustType::Named(name, _)] = &arguments[..]
                    && let Some(nullable) = self.function_types.get(name) =>
            {
                *ty = RustType::from_name(nullable);
            }
            RustType::Named(name, _) if self.void_structs.contains(name) => {
                *ty = RustType::from_name("c_void");
            }
            RustType::Named(_, arguments) => {
                arguments.iter_mut().for_each(|argument| self.rewrite_type(argument));
            }
            RustType::Pointer { to: inner, .. } | RustType::Array { of: inner, .. } => {
                self.rewrite_type(inner);
            }
            RustType::Function { abi, signature } => {
                *abi = self.profile.function_pointer_abi.map_or(abi, |abi| abi.0);
                self.rewrite_signature(signature);
            }
            _ => {}
        }
    }
}
