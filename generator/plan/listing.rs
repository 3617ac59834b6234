//! Flattens a [`BindingPlan`] to its public items, for `diff` and `show`.

use std::fmt::Display;

use super::BindingPlan;
use super::cfg::{Cfg, GateResolver};
use super::module::collect_files;
use super::names::ERROR_NAME_FUNCTION;
use super::raw::{Field, RawCrate, RawItem};
use super::rust_type::Signature;
use super::safe::{ImplBlock, ObjectType, SafeCrate, SafeFile, ValueTypeKind};
use super::template::{Template, TemplateLine};
use crate::config::Layer;
use crate::model::Set;

/// A public item of a generated crate that binds a C definition.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PublicItem {
    /// The crate that defines it.
    pub layer: Layer,
    /// Its path without the crate's name, such as `ext::KhrIcd::load`; unique within `layer`.
    pub path: String,
    /// What kind of item it is.
    pub kind: PublicItemKind,
    /// The command, constant, type or extension that it binds.
    pub c_name: String,
    /// Its declaration, on one line.
    pub signature: String,
    /// `signature` without parameter names. A change to it can break the crate's users.
    pub shape: String,
    /// When it is compiled, including the conditions of its module and its `impl` block.
    pub cfg: Cfg,
}

/// The kinds of [`PublicItem`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PublicItemKind {
    /// A struct, a union, an alias or a trait.
    Type,
    /// A field of a struct or union.
    Field,
    /// A free or associated constant.
    Constant,
    /// A free function.
    Function,
    /// An associated function.
    Method,
}

impl PublicItemKind {
    /// The kind as a lowercase noun.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Type => "type",
            Self::Field => "field",
            Self::Constant => "constant",
            Self::Function => "function",
            Self::Method => "method",
        }
    }
}

impl BindingPlan<'_> {
    /// The public items of the raw crate, then those of the safe crate. Of the templates' items,
    /// only the methods that have a C name as their doc alias are listed.
    pub fn list_items(&self) -> Vec<PublicItem> {
        let mut listing = Listing { layer: Layer::Sys, items: Vec::new() };
        listing.add_raw_crate(&self.raw);
        listing.layer = Layer::Safe;
        self.safe.iter().for_each(|safe| listing.add_safe_crate(safe));
        listing.items
    }
}

struct Listing {
    layer: Layer,
    items: Vec<PublicItem>,
}

/// A declaration with and without parameter names.
struct Declaration {
    signature: String,
    shape: String,
}

/// `head`, followed by `tail` in the normal and in the alternate format.
fn declare(head: impl Display, tail: impl Display) -> Declaration {
    Declaration { signature: format!("{head}{tail}"), shape: format!("{head}{tail:#}") }
}

fn declare_function(is_unsafe: bool, name: &str, signature: &Signature) -> Declaration {
    declare(format_args!("pub {}fn {name}", if is_unsafe { "unsafe " } else { "" }), signature)
}

impl Listing {
    fn add(&mut self, kind: PublicItemKind, path: &str, c_name: &str, cfg: &Cfg, it: Declaration) {
        self.items.push(PublicItem {
            layer: self.layer,
            path: path.to_owned(),
            kind,
            c_name: c_name.to_owned(),
            signature: it.signature,
            shape: it.shape,
            cfg: cfg.clone(),
        });
    }

    fn add_struct(&mut self, prefix: &str, name: &str, c_name: &str, cfg: &Cfg) {
        let path = format!("{prefix}{name}");
        self.add(PublicItemKind::Type, &path, c_name, cfg, declare("pub struct ", name));
    }

    fn add_fields<'a>(
        &mut self,
        record: &str,
        c_name: &str,
        cfg: &Cfg,
        fields: impl IntoIterator<Item = &'a Field>,
    ) {
        for Field { name, ty } in fields {
            let declaration = declare(format_args!("pub {name}: "), ty);
            self.add(PublicItemKind::Field, &format!("{record}::{name}"), c_name, cfg, declaration);
        }
    }

    fn add_raw_crate(&mut self, plan: &RawCrate) {
        plan.iter_items().for_each(|(cfg, item)| self.add_raw_item(cfg, item));
    }

    fn add_raw_item(&mut self, module_cfg: &Cfg, item: &RawItem) {
        use PublicItemKind::{Constant, Function, Type};
        let within = |cfg: &Cfg| module_cfg.clone().and(cfg.clone());
        match item {
            RawItem::Template(_) | RawItem::RootModule(_) => {}
            RawItem::ExtensionName { extension, name, .. } => {
                let declaration = declare(format_args!("pub const {name}: "), "&str");
                self.add(Constant, name, &extension.name, module_cfg, declaration);
            }
            RawItem::Constant(it, ty) => {
                let declaration = declare(format_args!("pub const {}: ", it.name), ty);
                self.add(Constant, &it.name, &it.source.name, &within(&it.cfg), declaration);
            }
            RawItem::Macro(function) => {
                let it = &function.binding;
                let declaration =
                    declare(format_args!("pub const fn {}", it.name), &function.signature);
                self.add(Function, &it.name, &it.source.name, &within(&it.cfg), declaration);
            }
            RawItem::FunctionType(function) => {
                let it = &function.binding;
                let head = format!("pub type {} = unsafe extern \"system\" fn", it.name);
                self.add(
                    Type,
                    &it.name,
                    &it.source.name,
                    module_cfg,
                    declare(head, &function.signature),
                );
            }
            RawItem::ExternBlock(block_cfg, functions) => {
                for function in functions {
                    let it = &function.binding;
                    let cfg = within(block_cfg).and(it.cfg.clone());
                    let declaration = declare_function(true, &it.name, &function.signature);
                    self.add(Function, &it.name, &it.source.name, &cfg, declaration);
                }
            }
            RawItem::Alias(it, target) => {
                let declaration = declare(format_args!("pub type {} = ", it.name), target);
                self.add(Type, &it.name, &it.source.name, module_cfg, declaration);
            }
            RawItem::FunctionPointer { function, abi, is_nullable } => {
                let it = &function.binding;
                let (open, close) = if *is_nullable { ("Option<", ">") } else { ("", "") };
                let head = format!("pub type {} = {open}unsafe extern {abi:?} fn", it.name);
                let mut declaration = declare(head, &function.signature);
                declaration.signature += close;
                declaration.shape += close;
                self.add(Type, &it.name, &it.source.name, module_cfg, declaration);
            }
            RawItem::Reexport { name, target, cfg } => {
                let Some(item) = self.items.iter().rfind(|item| item.path == *target) else {
                    return;
                };
                let (kind, c_name) = (item.kind, item.c_name.clone());
                let declaration = declare(format_args!("pub use {target} as "), name);
                self.add(kind, name, &c_name, &within(cfg), declaration);
            }
            RawItem::OpaqueStruct { tag, name } => self.add_struct("", name, tag, module_cfg),
            RawItem::Record(record) => {
                let (name, c_name) = (&record.binding.name, &record.binding.source.name);
                let head = if record.is_union { "pub union " } else { "pub struct " };
                self.add(Type, name, c_name, module_cfg, declare(head, name));
                let fields = record.fields.iter().filter(|field| !record.is_placeholder(field));
                self.add_fields(name, c_name, module_cfg, fields);
            }
            RawItem::Vector(vector) => {
                let it = &vector.binding;
                let declaration = match &vector.alias_of {
                    Some(target) => declare(format_args!("pub type {} = ", it.name), target),
                    None => declare("pub struct ", &it.name),
                };
                self.add(Type, &it.name, &it.source.name, module_cfg, declaration);
            }
            RawItem::ErrorNames(function) => {
                let name = ERROR_NAME_FUNCTION;
                let declaration = declare(format_args!("pub const fn {name}"), &function.signature);
                self.add(Function, name, "", module_cfg, declaration);
            }
            RawItem::FunctionTable(table) => {
                let table_cfg = within(&table.cfg);
                self.add_struct(
                    "",
                    &table.name,
                    table.extension.map_or("", |it| &it.name),
                    &table_cfg,
                );
                for (it, ty) in &table.fields {
                    let path = format!("{}::{}", table.name, it.name);
                    let declaration = declare(format_args!("pub {}: Option<{ty}>", it.name), "");
                    let cfg = table_cfg.clone().and(it.cfg.clone());
                    self.add(PublicItemKind::Field, &path, &it.source.name, &cfg, declaration);
                }
            }
        }
    }

    fn add_safe_crate(&mut self, plan: &SafeCrate) {
        let mut files = collect_files(&plan.modules);
        files.extend(collect_files(&plan.extension_modules));
        let mut blocks = Vec::new();
        for (cfg, file) in files {
            match file {
                SafeFile::Object(object, block) => {
                    self.add_object("", object, cfg);
                    blocks.extend(block.iter().map(|block| (cfg, block)));
                }
                SafeFile::Members(block) => blocks.push((cfg, block)),
                SafeFile::ValueTypes(kind, types) => {
                    for ty in types {
                        self.add_struct("", &ty.name, &ty.source.name, cfg);
                        if *kind == ValueTypeKind::Struct {
                            self.add_fields(&ty.name, &ty.source.name, cfg, &ty.fields);
                        }
                        blocks.extend(ty.members.iter().map(|block| (cfg, block)));
                        if let Some((name, block)) = &ty.restricted {
                            self.add_struct("", name, &ty.source.name, cfg);
                            blocks.extend(block.iter().map(|block| (cfg, block)));
                        }
                    }
                }
                SafeFile::Extension(file) => {
                    let extension = &file.extension.name;
                    if let Some(loader) = &file.loader {
                        self.add_struct("ext::", &loader.name, extension, cfg);
                        let unchecked =
                            loader.has_unchecked_constructor.then_some(("load_any_revision", true));
                        for (name, is_unsafe) in [("load", false)].into_iter().chain(unchecked) {
                            let path = format!("ext::{}::{name}", loader.name);
                            let declaration =
                                declare_function(is_unsafe, name, &loader.constructor_signature);
                            self.add(PublicItemKind::Method, &path, extension, cfg, declaration);
                        }
                    }
                    file.objects.iter().for_each(|object| self.add_object("ext::", object, cfg));
                    for name in file.impl_blocks.iter().filter_map(|it| it.trait_name.as_ref()) {
                        let (path, declaration) =
                            (format!("ext::{name}"), declare("pub trait ", name));
                        self.add(PublicItemKind::Type, &path, extension, cfg, declaration);
                    }
                    blocks.extend(file.impl_blocks.iter().map(|block| (cfg, block)));
                }
                SafeFile::Template(template) => self.add_template(plan.gates, template, cfg),
            }
        }
        let paths = self.items.iter().filter_map(|item| item.path.strip_prefix("ext::"));
        let extension_types: Set<_> = paths.map(str::to_owned).collect();
        blocks.into_iter().for_each(|(cfg, block)| self.add_members(block, cfg, &extension_types));
    }

    fn add_object(&mut self, prefix: &str, object: &ObjectType, cfg: &Cfg) {
        let name = &object.target.name;
        self.add_struct(prefix, name, &object.source.name, cfg);
        let clone = object.retain_commands.iter().filter(|_| object.is_clone).take(1);
        let methods = (clone.map(|command| ("clone", "fn clone(&self) -> Self", command)))
            .chain(object.release_commands.first().map(|it| ("drop", "fn drop(&mut self)", it)));
        for (method, signature, command) in methods {
            let path = format!("{prefix}{name}::{method}");
            self.add(PublicItemKind::Method, &path, command, cfg, declare(signature, ""));
        }
    }

    /// `extension_types` has the names of the types and traits in the module `ext`.
    fn add_members(&mut self, block: &ImplBlock, module_cfg: &Cfg, extension_types: &Set<String>) {
        let owner = block.trait_name.as_ref().unwrap_or(&block.target.name);
        let extension_path = format!("ext::{owner}");
        let owner = if extension_types.contains(owner) { &extension_path } else { owner };
        for member in &block.members {
            let (kind, declaration) = match &member.signature {
                Some(signature) => (
                    PublicItemKind::Method,
                    declare_function(member.is_unsafe(), &member.name, signature),
                ),
                None => (
                    PublicItemKind::Constant,
                    declare(format_args!("pub const {}: Self", member.name), ""),
                ),
            };
            let cfg = module_cfg.clone().and(block.cfg.clone()).and(member.cfg.clone());
            self.add(kind, &format!("{owner}::{}", member.name), member.c_name, &cfg, declaration);
        }
    }

    fn add_template(&mut self, gates: GateResolver, template: &Template, module_cfg: &Cfg) {
        if !template.text.contains("#[doc(alias") {
            return;
        }
        let text = remove_method_bodies(template.evaluate_conditions(gates));
        let file = syn::parse_file(&text).expect("every template is valid Rust");
        for item in file.items {
            let syn::Item::Impl(block @ syn::ItemImpl { trait_: None, .. }) = item else {
                continue;
            };
            let syn::Type::Path(ty) = &*block.self_ty else { continue };
            let Some(target) = ty.path.segments.last().map(|segment| &segment.ident) else {
                continue;
            };
            for member in block.items {
                let syn::ImplItem::Fn(method) = member else { continue };
                let Some(c_name) = find_doc_alias(&method.attrs) else { continue };
                let predicates =
                    block.attrs.iter().chain(&method.attrs).filter_map(get_cfg_predicate);
                let cfg = predicates.fold(module_cfg.clone(), Cfg::and);
                let path = format!("{target}::{}", method.sig.ident);
                let declaration = declare("pub ", format_signature(method.sig));
                self.add(PublicItemKind::Method, &path, &c_name, &cfg, declaration);
            }
        }
    }
}

/// Returns `lines` without comments and without the bodies of methods, which are most of the
/// time that syn takes. It relies on rustfmt's layout.
fn remove_method_bodies(lines: Vec<TemplateLine>) -> String {
    let (mut text, mut lines, mut is_in_signature) = (String::new(), lines.iter(), false);
    while let Some(line) = lines.next() {
        let line = line.to_string();
        if line.trim_start().starts_with("//") {
            continue;
        }
        text.extend([&line, "\n"]);
        let member = line.strip_prefix("    ").filter(|code| !code.starts_with(' '));
        is_in_signature |=
            member.is_some_and(|code| code.split(' ').take(4).any(|word| word == "fn"));
        if is_in_signature && line.ends_with('{') {
            lines.find(|line| **line == TemplateLine::Text("    }"));
            text.push_str("}\n");
        }
        is_in_signature &= !line.ends_with(['{', '}', ';']);
    }
    text
}

/// The arguments of the attribute `name(...)`, as text.
fn get_attribute_arguments(attribute: &syn::Attribute, name: &str) -> Option<String> {
    let list = attribute.meta.require_list().ok().filter(|list| list.path.is_ident(name))?;
    Some(list.tokens.to_string())
}

/// The first name in `#[doc(alias = "NAME")]` or `#[doc(alias("NAME", ...))]`.
fn find_doc_alias(attributes: &[syn::Attribute]) -> Option<String> {
    attributes.iter().find_map(|attribute| {
        let arguments = get_attribute_arguments(attribute, "doc")?;
        Some(arguments.strip_prefix("alias")?.split('"').nth(1)?.to_owned())
    })
}

fn get_cfg_predicate(attribute: &syn::Attribute) -> Option<Cfg> {
    let predicate = get_attribute_arguments(attribute, "cfg")?;
    Some(Cfg::If(predicate.replace(" (", "(").replace(" ,", ",")))
}

/// A template method's signature on one line.
fn format_signature(signature: syn::Signature) -> String {
    let mut file = syn::parse_file("fn f() {}").expect("this is valid Rust");
    if let [syn::Item::Fn(function)] = &mut file.items[..] {
        function.sig = signature;
    }
    let words = prettyplease::unparse(&file).split_whitespace().collect::<Vec<_>>().join(" ");
    words.trim_suffix(" {}").replace("( ", "(").replace(", )", ")")
}
