//! A uniform view of types, constants, macros and commands: name, providers and dependencies.

use super::{Api, Gate, Item};
use crate::c::{CType, Record};
use crate::diagnostics::Name;

/// The name and gate of an item of any kind.
#[derive(Clone, Copy, Debug)]
pub struct ItemRef<'a> {
    /// Its C name, and where it is defined.
    pub name: &'a Name,
    /// The condition under which it exists.
    pub gate: &'a Gate,
}

impl<'a> ItemRef<'a> {
    /// The versions and extensions that require it, the oldest version first.
    pub fn iter_providers(self) -> impl Iterator<Item = &'a str> {
        self.gate.0.iter().filter_map(|all| all.first()).map(String::as_str)
    }
}

impl<T> Item<T> {
    /// Its name and gate.
    pub fn to_item_ref(&self) -> ItemRef<'_> {
        ItemRef { name: &self.name, gate: &self.gate }
    }
}

impl Api {
    /// Every item that the registry or an overlay defines.
    pub fn iter_items(&self) -> impl Iterator<Item = ItemRef<'_>> {
        let types = self.types.values().filter(|item| !item.synthetic).map(Item::to_item_ref);
        types
            .chain(self.constants.values().map(Item::to_item_ref))
            .chain(self.macros.values().map(Item::to_item_ref))
            .chain(self.commands.values().map(Item::to_item_ref))
    }

    /// The item called `name`.
    pub fn get_item(&self, name: &str) -> Option<ItemRef<'_>> {
        (self.types.get(name).map(Item::to_item_ref))
            .or_else(|| self.constants.get(name).map(Item::to_item_ref))
            .or_else(|| self.macros.get(name).map(Item::to_item_ref))
            .or_else(|| self.commands.get(name).map(Item::to_item_ref))
    }

    /// Calls `visit` on each name that the item `name` directly depends on. That includes the
    /// synthetic types of its nested records and inline callbacks.
    pub fn visit_dependencies<'a>(&'a self, name: &str, visit: &mut impl FnMut(&'a str)) {
        if let Some(item) = self.types.get(name) {
            self.visit_type_dependencies(&item.ty, visit);
        } else if let Some(command) = self.commands.get(name) {
            command.signature.iter_types().for_each(|ty| self.visit_type_dependencies(ty, visit));
        } else if let Some(function) = self.macros.get(name) {
            function.body.visit_names(&function.params, &mut |name, _| visit(name));
        } else if let Some(constant) = self.constants.get(name) {
            constant.expr.visit_names(&[], &mut |name, _| visit(name));
        }
    }

    /// Calls `visit` on each name in the raw declaration of `name`. A constant has only its type.
    pub fn visit_emitted_dependencies<'a>(&'a self, name: &str, visit: &mut impl FnMut(&'a str)) {
        if let Some(constant) = self.constants.get(name) {
            return visit(constant.get_declared_type());
        }
        self.macros.get(name).into_iter().for_each(|function| visit(&function.ty));
        self.visit_dependencies(name, visit);
    }

    /// Whether `name` is a type, a constant, a macro or a command.
    pub fn has_item(&self, name: &str) -> bool {
        self.get_inherited_flag(name).is_some()
    }

    /// Whether the base crate defines the item `name`.
    pub fn is_inherited(&self, name: &str) -> bool {
        self.get_inherited_flag(name) == Some(true)
    }

    fn get_inherited_flag(&self, name: &str) -> Option<bool> {
        (self.types.get(name).map(|item| item.inherited))
            .or_else(|| self.constants.get(name).map(|item| item.inherited))
            .or_else(|| self.macros.get(name).map(|item| item.inherited))
            .or_else(|| self.commands.get(name).map(|item| item.inherited))
    }

    /// Calls `visit` on the name of each type that `ty` directly depends on.
    pub fn visit_type_dependencies<'a>(&'a self, ty: &'a CType, visit: &mut impl FnMut(&'a str)) {
        ty.walk(&mut |part| match part {
            CType::Named(name) => visit(name),
            CType::Function(signature) => {
                self.find_callback_type(signature).into_iter().for_each(|item| visit(&item.name));
            }
            _ => {}
        });
    }

    /// The names in the C text of the item `name`, including those in its nested records.
    pub fn collect_used_names(&self, name: &str) -> Vec<&str> {
        let mut used = Vec::new();
        self.visit_dependencies(name, &mut |dependency| match self.types.get(dependency) {
            _ if self.get_nested_record(dependency).is_some() => {
                used.extend(self.collect_used_names(dependency));
            }
            Some(item)
                if item.synthetic
                    && item.annotation.foreign.is_none()
                    && matches!(item.ty, CType::Function(_)) => {}
            _ => used.push(dependency),
        });
        used
    }

    /// Returns `ty` with the name of each nested record replaced by its definition.
    pub fn inline_nested_records(&self, ty: &CType) -> CType {
        let record = ty.as_name().and_then(|name| self.get_nested_record(name));
        let mut ty = record.map_or_else(|| ty.clone(), |record| CType::Record(record.clone()));
        ty.iter_children_mut().for_each(|child| *child = self.inline_nested_records(child));
        ty
    }

    /// The record that `resolve` named `name`, because it was declared inside another type.
    pub fn get_nested_record(&self, name: &str) -> Option<&Record> {
        self.types
            .get(name)
            .filter(|item| item.synthetic && item.annotation.foreign.is_none())?
            .as_record()
    }
}
