//! The items of a generated `-sys` crate, parsed from its source.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use syn::{Abi, Attribute, Fields, ForeignItem, ForeignItemFn, Item, Type};

/// The top-level items of a crate's files, regardless of Cargo features.
#[derive(Default)]
pub struct SysItems {
    /// Constants, and the functions that translate C macros.
    pub values: BTreeSet<String>,
    pub constant_types: BTreeMap<String, Type>,
    pub aliases: BTreeMap<String, Type>,
    /// The fields of each struct and union.
    pub structs: BTreeMap<String, Fields>,
    pub linked: BTreeMap<String, (Rc<Abi>, ForeignItemFn)>,
}

impl SysItems {
    pub fn parse<'a>(files: impl IntoIterator<Item = &'a String>) -> Self {
        let mut items = Self::default();
        for file in files {
            syn::parse_file(file).unwrap().items.into_iter().for_each(|item| items.add_item(item));
        }
        items.values.retain(|name| name.starts_with("CL_"));
        items
    }

    fn add_item(&mut self, item: Item) {
        match item {
            Item::Const(item) => {
                self.values.insert(item.ident.to_string());
                self.constant_types.insert(item.ident.to_string(), *item.ty);
            }
            Item::Fn(item) => self.values.extend([item.sig.ident.to_string()]),
            Item::Type(item) => self.aliases.extend([(item.ident.to_string(), *item.ty)]),
            Item::Struct(item) => self.structs.extend([(item.ident.to_string(), item.fields)]),
            Item::Union(item) => {
                self.structs.extend([(item.ident.to_string(), Fields::Named(item.fields))])
            }
            Item::ForeignMod(block) => {
                let abi = Rc::new(block.abi);
                for item in block.items {
                    let ForeignItem::Fn(function) = item else { continue };
                    self.linked.insert(function.sig.ident.to_string(), (abi.clone(), function));
                }
            }
            _ => {}
        }
    }

    /// Follows aliases from `ty`, and returns the name of the last named type.
    pub fn resolve_alias(&self, ty: &Type) -> String {
        let Type::Path(path) = ty else { return String::new() };
        let name = path.path.segments.last().unwrap().ident.to_string();
        self.aliases.get(&name).map_or(name, |ty| self.resolve_alias(ty))
    }

    /// Returns the name and the function pointer type of each command.
    pub fn get_commands(&self) -> impl Iterator<Item = (&str, &Type)> {
        self.aliases.iter().filter_map(|(name, ty)| Some((name.strip_suffix("_fn")?, ty)))
    }

    /// Returns the names of all commands, constants and macros.
    pub fn get_command_and_value_names(&self) -> BTreeSet<&str> {
        self.get_commands()
            .map(|(name, _)| name)
            .chain(self.values.iter().map(|name| &**name))
            .collect()
    }

    /// Whether a linked function is deprecated, under any Cargo features.
    pub fn is_deprecated(&self, function: &str) -> bool {
        let is_deprecation = |attribute: &Attribute| match attribute.meta.require_list() {
            Ok(list) => list.tokens.to_string().contains("deprecated"),
            Err(_) => attribute.path().is_ident("deprecated"),
        };
        self.linked.get(function).is_some_and(|(_, item)| item.attrs.iter().any(is_deprecation))
    }
}
