//! Maps C types to the safe crate's types, and names the types that it defines.

use super::call::Conversion;
use super::items::{ImplTarget, ImplTargetKind, ValueTypeKind};
use super::namespace::Namespace;
use super::naming;
use crate::c::CType;
use crate::diagnostics::{Code, Diagnostic, Diagnostics, Name};
use crate::model::{Api, Command, Feature, Gate, Item, Map, MemoryKind, Safety, Type, TypeKind};
use crate::plan::names;
use crate::plan::raw::RawTypeMapper;
use crate::plan::rust_type::RustType;
use crate::plan::template::DefinedName;

/// The names from Rust's prelude and from `runtime` that generated code uses.
#[rustfmt::skip]
const RESERVED_NAMES: &[&str] = &[
    "Option", "Some", "None", "Ok", "Err", "Vec", "String", "Clone", "Copy", "Drop", "Send", "Sized",
    "From", "Into", "FnOnce", "FnMut", "NonNull", "CStr", "Default", "EXTENSION", "Pod", "T", "E", "N", "S",
    // Earlier runtimes used these. Freeing them would rename the types that avoid them.
    "Ask", "Counter", "Driver",
];

/// The items of `runtime` that the crate root imports for all generated files.
#[rustfmt::skip]
pub const RUNTIME_IMPORTS: &[&str] = &[
    "Call", "Completion", "Handle", "HandleList", "Object", "Query", "QueryFn", "Registration", "Word",
];

/// The kinds of C type that have a definition in the safe crate. The kind does not depend on the
/// selection, so an extension-only crate agrees with its base.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SafeTypeKind {
    Object,
    Value(ValueTypeKind),
    /// A template defines it.
    Template,
}

/// A C type that has a definition in the safe crate.
pub struct SafeType<'a> {
    pub item: &'a Item<Type>,
    pub kind: SafeTypeKind,
    pub name: String,
    /// The name of the flags type that has only the bits that are safe to pass.
    pub restricted_name: Option<String>,
    /// An object's retain commands, the core command first.
    pub retain_commands: Vec<&'a Item<Command>>,
    /// An object's release commands, the core command first.
    pub release_commands: Vec<&'a Item<Command>>,
    /// The extension that defines an object type: the first provider of its release command.
    pub defining_extension: Option<&'a Feature>,
}

impl SafeType<'_> {
    pub fn to_impl_target(&self) -> ImplTarget {
        let is_queue = self.item.annotation.kind == Some(TypeKind::Queue);
        ImplTarget {
            name: self.name.clone(),
            kind: if is_queue { ImplTargetKind::Queue } else { ImplTargetKind::Plain },
            is_inherited: self.defining_extension.map_or(self.item.inherited, |it| it.inherited),
        }
    }

    /// The gate under which the type is defined.
    pub fn compute_gate(&self) -> Gate {
        self.defining_extension.map_or_else(Gate::always, |it| Gate::from_feature(&it.name))
    }
}

pub struct SafeTypeMapper<'a> {
    pub api: &'a Api,
    pub raw: RawTypeMapper<'a>,
    /// The defined types, by C name.
    pub types: Map<&'a str, SafeType<'a>>,
    /// The name of each extension's loader type, which is also the prefix of its traits' names.
    pub loader_names: Map<&'a str, String>,
    namespace: Namespace<Option<&'a Name>>,
}

fn classify_type(api: &Api, item: &Item<Type>) -> Option<SafeTypeKind> {
    let is_integer = || api.get_primitive(&item.name).is_some_and(|it| it.is_integer());
    let is_record = item.as_record().is_some();
    let kind = match item.annotation.kind {
        _ if crate::resolve::is_base_type(api, item) => return None,
        _ if item.is_object => return Some(SafeTypeKind::Object),
        _ if item.annotation.template => return Some(SafeTypeKind::Template),
        _ if item.synthetic && !is_record || item.annotation.foreign.is_some() => return None,
        _ if is_record => api.is_pod(&item.ty).then_some(ValueTypeKind::Struct)?,
        _ if !is_integer() => return None,
        Some(TypeKind::Flags) => ValueTypeKind::Flags,
        Some(TypeKind::Properties) => ValueTypeKind::Properties,
        // An alias of a primitive is a number, and only getters pass the keys of queries.
        None if api.get_named_type(&item.ty).is_some() && !item.is_query_key => ValueTypeKind::Enum,
        _ => return None,
    };
    Some(SafeTypeKind::Value(kind))
}

/// The warning for `c_name`, which is named `fallback` because `holder` has the name `preferred`.
fn make_competition_warning(
    c_name: &Name,
    holder: &Name,
    preferred: &str,
    fallback: &str,
) -> Diagnostic {
    let message = format!(
        "`{holder}` and `{c_name}` both map to the type `{preferred}`, so the name of `{c_name}` is `{fallback}`"
    );
    Diagnostic::warning(Code::NameCollision, message)
        .at(&c_name.span)
        .label(&holder.span, format!("this is `{preferred}`"))
        .help("set `rename` under `[type.NAME]` in an annotation file")
}

impl<'a> SafeTypeMapper<'a> {
    pub fn new(
        api: &'a Api,
        template_names: &[DefinedName],
        diagnostics: &mut Diagnostics,
    ) -> Self {
        let mut namespace = Namespace::new(RESERVED_NAMES);
        RUNTIME_IMPORTS.iter().for_each(|name| namespace.reserve_name(name));
        for defined in template_names {
            if let DefinedName::Type(name) = defined {
                namespace.reserve_name(name);
            }
        }
        let mut allocate = |candidates: &[String], c_name: &'a Name| {
            let name = namespace.allocate_name(candidates, &[""], Some(c_name));
            if name != candidates[0]
                && let Some(holder) = namespace.find_holder(&candidates[0], &[""]).flatten()
            {
                diagnostics.push(make_competition_warning(c_name, holder, &candidates[0], &name));
            }
            name
        };
        let mut types = Map::default();
        for item in api.types.values() {
            let Some(kind) = classify_type(api, item) else { continue };
            let annotation = &item.annotation;
            let mut name =
                annotation.rename.clone().unwrap_or_else(|| naming::to_type_name(&item.name));
            if kind != SafeTypeKind::Template {
                name = allocate(&[name.clone(), format!("Cl{name}")], &item.name);
            }
            let is_restricted =
                kind == SafeTypeKind::Value(ValueTypeKind::Flags) && item.allowed_flags.is_some();
            let restricted_name = is_restricted.then(|| {
                allocate(
                    &[annotation.restricted.clone().unwrap_or_else(|| format!("Safe{name}"))],
                    &item.name,
                )
            });
            let (retain_commands, release_commands, defining_extension) = Default::default();
            let safe_type = SafeType {
                item,
                kind,
                name,
                restricted_name,
                retain_commands,
                release_commands,
                defining_extension,
            };
            types.insert(item.name.as_str(), safe_type);
        }
        let name_loader = |extension: &'a Feature| {
            let name = names::to_extension_type(&extension.name);
            (
                extension.name.as_str(),
                allocate(&[name.clone(), name + "Extension"], &extension.name),
            )
        };
        let loader_names = api.iter_extensions().map(name_loader).collect();
        let raw = RawTypeMapper::new_qualified(api);
        let mut mapper = Self { api, raw, types, loader_names, namespace };
        mapper.attach_refcount_commands();
        mapper
    }

    fn attach_refcount_commands(&mut self) {
        let api = self.api;
        for command in api.sort_by_provider(&api.commands) {
            let is_release = command.wrapper.safety == Safety::Release;
            if (is_release || command.wrapper.safety == Safety::Retain)
                && let Some(handle) = api.get_object_type(&command.signature.params[0].ty)
                && let Some(object) = self.types.get_mut(handle.name.as_str())
            {
                if is_release && object.release_commands.is_empty() {
                    let is_core_kind = handle.annotation.kind.is_some();
                    object.defining_extension =
                        api.get_extension(command).filter(|_| !is_core_kind);
                }
                match is_release {
                    true => object.release_commands.push(command),
                    false => object.retain_commands.push(command),
                }
            }
        }
    }

    /// The name of the trait through which `extension` adds members to the base crate's `target`.
    pub fn make_trait_name(&self, extension: &str, target: &str) -> String {
        let name = format!("{}{target}", self.loader_names[extension]);
        if self.namespace.contains(&name) { name + "Members" } else { name }
    }

    /// The definition for `ty`: its own, or that of the nearest type that it is an alias of.
    pub fn find_safe_type(&self, ty: &CType) -> Option<&SafeType<'a>> {
        self.api.iter_aliases(ty.as_name()?).find_map(|alias| self.types.get(alias.name.as_str()))
    }

    /// The gate under which the object type that `ty` is or points to is defined.
    pub fn compute_object_gate(&self, ty: &CType) -> Gate {
        self.find_safe_type(ty.get_pointee_or_self())
            .map_or_else(Gate::always, SafeType::compute_gate)
    }

    fn is_bool(&self, ty: &CType) -> bool {
        self.api.get_type_kind(ty) == Some(TypeKind::Bool)
    }

    /// A type with the layout of `ty`, for arrays, outputs and fields. An object is a raw handle.
    pub fn map_stored_type(&self, ty: &CType) -> RustType {
        let has_c_layout = |safe: &&SafeType| {
            ![SafeTypeKind::Object, SafeTypeKind::Value(ValueTypeKind::Properties)]
                .contains(&safe.kind)
        };
        if let Some(safe) = self.find_safe_type(ty).filter(has_c_layout) {
            return RustType::from_name(&safe.name);
        }
        let is_vector = || self.api.get_definition(ty).is_some_and(|item| item.vector.is_some());
        match self.api.get_underlying_type(ty) {
            _ if self.is_bool(ty) => RustType::from_name("Bool"),
            number @ CType::Named(_) if !number.is_void() => self.raw.map_type(number),
            CType::Array { of, len } if !is_vector() => {
                let len = RustType::Length(len.get_resolved_length());
                if of.is_char() {
                    len.wrap_in("Text")
                } else {
                    self.map_stored_type(of).into_array(len)
                }
            }
            _ => self.raw.map_type(ty),
        }
    }

    /// The type of a parameter or result that is passed by value, and its conversion.
    /// `override_name` is the name of a newtype that replaces the default.
    pub fn map_value_type(
        &self,
        ty: &CType,
        override_name: Option<&String>,
    ) -> (RustType, Conversion) {
        let safe = match override_name {
            Some(name) => RustType::from_name(name),
            None if self.is_bool(ty) => RustType::from_name("bool"),
            None => self.map_stored_type(ty),
        };
        let conversion = match self.find_safe_type(ty).map(|safe| safe.kind) {
            _ if override_name.is_some() => Conversion::Newtype(safe.clone()),
            Some(
                SafeTypeKind::Value(ValueTypeKind::Flags | ValueTypeKind::Enum)
                | SafeTypeKind::Template,
            ) => Conversion::Newtype(safe.clone()),
            Some(SafeTypeKind::Value(ValueTypeKind::Struct)) => {
                Conversion::Transmute { safe: safe.clone(), raw: self.raw.map_type(ty) }
            }
            _ if self.is_bool(ty) => Conversion::Bool,
            _ => Conversion::Identity,
        };
        (safe, conversion)
    }

    /// The name of an object's type. Templates define the kinds of memory object.
    pub fn get_object_name(&self, ty: &CType, kind: MemoryKind) -> &str {
        match kind {
            MemoryKind::Any => self.find_safe_type(ty).map_or("", |safe| &safe.name),
            MemoryKind::Buffer => "Buffer",
            MemoryKind::Image => "Image",
            MemoryKind::Pipe => "Pipe",
        }
    }

    /// The type that owns a handle of type `ty`.
    pub fn map_object_type(&self, ty: &CType) -> RustType {
        RustType::from_name(self.get_object_name(ty, MemoryKind::Any))
    }

    /// Like [`Self::map_object_type`], for one kind of memory object. A buffer has `element`s.
    pub fn map_memory_type(&self, ty: &CType, kind: MemoryKind, element: RustType) -> RustType {
        let name = self.get_object_name(ty, kind);
        if kind == MemoryKind::Buffer { element.wrap_in(name) } else { RustType::from_name(name) }
    }
}
