//! The resolved API: every name is defined, every value computed and every constant typed.

use std::sync::Arc;

use super::{Block, Command, Constant, Feature, Item, Macro, Map, Type, TypeKind, Version};
use crate::c::{CType, Primitive, Signature};

/// A whole API, or a selection from one.
#[derive(Clone, Debug, Default)]
pub struct Api {
    /// Versions from the oldest, then extensions.
    pub features: Map<String, Feature>,
    /// Typedefs, handles, structs and unions.
    pub types: Map<String, Item<Type>>,
    /// Constants and object-like macros.
    pub constants: Map<String, Item<Constant>>,
    /// Function-like macros.
    pub macros: Map<String, Item<Macro>>,
    /// Functions.
    pub commands: Map<String, Item<Command>>,
    /// The `<enums>` blocks, with the ranges that they reserve.
    pub blocks: Vec<Block>,
    /// The bugs of specific drivers, by name. A selection keeps them all.
    pub quirks: Vec<(String, super::Quirk)>,
    /// The descriptions for the generated docs. A selection shares them all.
    pub descriptions: Arc<Descriptions>,
    /// The commands and types of extensions that a user's annotation redefines. Templates, which are
    /// written against the built-in annotations, treat them as absent.
    pub customized_names: super::Set<String>,
    /// Letter sequences that stay one word when a name is split.
    pub words: Vec<String>,
    /// The commands of the ICD loader's dispatch table, in order, even if no type declares it.
    pub icd_slots: Vec<String>,
    /// The vendor tag of every extension, in lowercase. A selection keeps them all.
    pub vendors: super::Set<String>,
    /// The specification, if it is an input. A selection keeps all of it.
    pub specification: Option<std::sync::Arc<super::Specification>>,
    /// The facts from the specification that no annotation overrides.
    pub applied_facts: super::Facts,
    /// During `resolve`: the names that have an error, so that their uses report no further error.
    pub invalid_names: super::Set<String>,
}

/// The annotations that only the generated docs use.
#[derive(Debug, Default)]
pub struct Descriptions {
    /// The description of each constant.
    pub constants: Map<String, super::Description>,
    /// For each command, the description of each parameter of its wrappers, by C name.
    pub params: Map<String, Map<String, String>>,
}

impl Api {
    /// Returns the commands and constants that the specification describes, except inherited ones.
    pub fn list_items_with_prose(&self) -> Vec<&str> {
        let Some(specification) = &self.specification else { return Vec::new() };
        let commands = self.commands.values().map(|item| (&item.name, item.inherited));
        let constants = self.constants.values().map(|item| (&item.name, item.inherited));
        let own = commands.chain(constants).filter(|(_, inherited)| !inherited);
        own.map(|(name, _)| name.as_str()).filter(|name| specification.has_prose(name)).collect()
    }

    /// The versions, from the oldest.
    pub fn iter_versions(&self) -> impl Iterator<Item = (&Feature, Version)> {
        self.features.values().map_while(|feature| Some((feature, feature.version?)))
    }

    /// The extensions.
    pub fn iter_extensions(&self) -> impl Iterator<Item = &Feature> {
        self.features.values().filter(|feature| feature.version.is_none())
    }

    /// The index among the features of the first provider of `item`.
    pub fn get_provider_index<T>(&self, item: &Item<T>) -> Option<usize> {
        self.features.get_index_of(item.get_first_provider()?)
    }

    /// The `items` that have a provider, in the order of their first providers.
    pub fn sort_by_provider<'a, T>(&self, items: &'a Map<String, Item<T>>) -> Vec<&'a Item<T>> {
        let mut sorted: Vec<_> = items.values().filter(|item| !item.gate.is_never()).collect();
        sorted.sort_by_cached_key(|item| self.get_provider_index(item));
        sorted
    }

    /// The first extension that provides `item`; `None` if it is core or has no provider.
    pub fn get_extension<T>(&self, item: &Item<T>) -> Option<&Feature> {
        self.features.get(item.get_first_provider()?).filter(|feature| feature.version.is_none())
    }

    /// The oldest version that provides `item`.
    pub fn get_core_version<T>(&self, item: &Item<T>) -> Option<Version> {
        self.features.get(item.get_first_provider()?)?.version
    }

    /// Whether loaders export `command`: every core command, and a few of extensions.
    pub fn is_exported(&self, command: &Item<Command>) -> bool {
        command.exported || self.get_core_version(command).is_some()
    }

    /// The commands of each version and extension that has any.
    pub fn group_commands_by_provider(&self) -> Map<&str, Vec<&Item<Command>>> {
        let mut groups: Map<_, Vec<&Item<Command>>> = Map::default();
        for command in self.commands.values() {
            for provider in command.iter_providers() {
                groups.entry(provider).or_default().push(command);
            }
        }
        // A provider can occur in several alternatives of one gate.
        groups.values_mut().for_each(|group| group.dedup_by_key(|command| command.name.as_str()));
        groups
    }

    /// The name of every type, constant, macro and command.
    pub fn iter_names(&self) -> impl Iterator<Item = &str> {
        let names = self.types.keys().chain(self.constants.keys()).chain(self.macros.keys());
        names.chain(self.commands.keys()).map(String::as_str)
    }

    /// The typedef that `ty` names.
    pub fn get_named_type(&self, ty: &CType) -> Option<&Item<Type>> {
        self.types.get(ty.as_name()?)
    }

    /// The type called `name`, then each type that it is an alias of.
    pub fn iter_aliases<'a>(
        &'a self,
        name: &str,
    ) -> impl Iterator<Item = &'a Item<Type>> + use<'a> {
        std::iter::successors(self.types.get(name), |item| self.get_named_type(&item.ty))
    }

    /// The last typedef in the alias chain of `ty`.
    pub fn get_definition(&self, ty: &CType) -> Option<&Item<Type>> {
        self.iter_aliases(ty.as_name()?).last()
    }

    /// `ty` with all aliases resolved.
    pub fn get_underlying_type<'a>(&'a self, ty: &'a CType) -> &'a CType {
        self.get_definition(ty).map_or(ty, |item| &item.ty)
    }

    /// The primitive that the type `name` resolves to.
    pub fn get_primitive(&self, name: &str) -> Option<Primitive> {
        Primitive::from_name(
            self.iter_aliases(name).last().map_or(Some(name), |item| item.ty.as_name())?,
        )
    }

    /// The `kind` annotation of `ty`.
    pub fn get_type_kind(&self, ty: &CType) -> Option<TypeKind> {
        self.get_named_type(ty)?.annotation.kind
    }

    /// The first type of `kind`.
    pub fn find_type_of_kind(&self, kind: TypeKind) -> Option<&Item<Type>> {
        self.types.values().find(|item| item.annotation.kind == Some(kind))
    }

    /// The handle type that `ty` resolves to, if it has a safe type.
    pub fn get_object_type(&self, ty: &CType) -> Option<&Item<Type>> {
        self.get_definition(ty).filter(|item| item.is_object)
    }

    /// Whether `ty` can be passed by value as it is: it contains only numbers, or is `bool`.
    pub fn is_plain_value(&self, ty: &CType) -> bool {
        self.is_pod(ty) || self.get_underlying_type(ty).as_name() == Some(Primitive::BOOL)
    }

    /// Whether `ty` contains only numbers, so that every bit pattern is valid.
    pub fn is_pod(&self, ty: &CType) -> bool {
        match self.get_underlying_type(ty) {
            CType::Named(name) => **name != "void" && **name != Primitive::BOOL,
            CType::Array { of, .. } => self.is_pod(of),
            CType::Record(record) => {
                !record.is_union && record.members.iter().all(|member| self.is_pod(&member.ty))
            }
            CType::Tag(_) | CType::Pointer { .. } | CType::Function(_) => false,
        }
    }

    /// The annotated callback type for a function pointer that the registry declares inline.
    pub fn find_callback_type(&self, signature: &Signature) -> Option<&Item<Type>> {
        let has_signature = |ty: &CType| matches!(ty, CType::Function(callback) if callback.cdecl == signature.cdecl && callback.iter_types().eq(signature.iter_types()));
        self.types.values().find(|item| item.synthetic && has_signature(&item.ty))
    }
}
