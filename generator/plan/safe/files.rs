//! Plans the generated types of the safe crate, and assigns them and their members to files.

use heck::ToSnakeCase;

use super::items::{
    ExtensionFile, ImplBlock, ImplTarget, ImplTargetKind, Loader, Member, MemberKind, ObjectType,
    RefCountFunctions, SafeFile, ValueType, ValueTypeKind,
};
use super::members::MemberGroups;
use super::type_mapper::{SafeType, SafeTypeKind, SafeTypeMapper};
use crate::c::Primitive;
use crate::model::{Command, Feature, Gate, Item};
use crate::plan::cfg::{Cfg, GateResolver};
use crate::plan::module::Module;
use crate::plan::names;
use crate::plan::raw::Field;
use crate::plan::rust_type::{Param, RustType, Signature};

/// The module of each kind of value type.
const VALUE_TYPE_MODULES: [(ValueTypeKind, &str); 4] = [
    (ValueTypeKind::Flags, "flags"),
    (ValueTypeKind::Enum, "choices"),
    (ValueTypeKind::Struct, "structs"),
    (ValueTypeKind::Properties, "property_lists"),
];

/// Moves the members into files. Its methods must be called in the order of their definition.
pub struct FilePlanner<'a, 'b> {
    pub gates: GateResolver<'a>,
    pub types: &'b SafeTypeMapper<'a>,
    pub members: MemberGroups<'a>,
    /// Whether the crate is an extension-only crate.
    pub has_base: bool,
}

fn make_core_block(target: ImplTarget, members: Vec<Member<'_>>) -> ImplBlock<'_> {
    ImplBlock { target, cfg: Cfg::Always, trait_name: None, members }
}

/// The names that an extension gives to values of the base crate's types.
fn list_base_value_names(
    error_codes: &[(i128, &str)],
    blocks: &[ImplBlock],
) -> Vec<(String, i128, String)> {
    let codes =
        error_codes.iter().map(|&(code, name)| ("Status".to_owned(), code, name.to_owned()));
    let mut names: Vec<_> = codes.collect();
    for block in blocks.iter().filter(|block| block.target.is_inherited) {
        for member in &block.members {
            if let MemberKind::Constant { source, .. } = member.kind
                && let Some(value) = source.value.as_int()
            {
                names.push((block.target.name.clone(), value, member.name.clone()));
            }
        }
    }
    names
}

impl<'a> FilePlanner<'a, '_> {
    fn take_core_block(&mut self, target: ImplTarget) -> Option<ImplBlock<'a>> {
        let members = self.members.core.shift_remove(&target)?;
        Some(make_core_block(target, members))
    }

    /// A module for each kind of value type that the crate defines.
    pub fn plan_value_type_modules(&mut self) -> Vec<Module<SafeFile<'a>>> {
        let types = self.types;
        let plan_module = |(kind, name)| {
            let is_defined =
                |safe: &&SafeType| safe.kind == SafeTypeKind::Value(kind) && !safe.item.inherited;
            let defined = types.types.values().filter(is_defined);
            let planned: Vec<_> = defined.map(|safe| self.plan_value_type(safe)).collect();
            let cfg = Cfg::from_bool(!planned.is_empty());
            Module::new_file(name, cfg, || SafeFile::ValueTypes(kind, planned))
        };
        VALUE_TYPE_MODULES.into_iter().filter_map(plan_module).collect()
    }

    /// The value and name of each constant of `target`.
    fn list_constants(&self, target: &ImplTarget) -> Vec<(i128, String)> {
        let mut value_names = Vec::new();
        let files = [&self.members.core].into_iter().chain(self.members.by_extension.values());
        for member in files.filter_map(|file| file.get(target)).flatten() {
            if let MemberKind::Constant { source, .. } = member.kind
                && let Some(value) = source.value.as_int()
            {
                value_names.push((value, member.name.clone()));
            }
        }
        value_names
    }

    fn plan_value_type(&mut self, safe: &SafeType<'a>) -> ValueType<'a> {
        let target = safe.to_impl_target();
        let value_names = self.list_constants(&target);
        let is_alias = !self.has_base
            && match safe.kind {
                SafeTypeKind::Value(ValueTypeKind::Struct) => false,
                SafeTypeKind::Value(ValueTypeKind::Flags) => {
                    self.types.api.get_primitive(&safe.item.name)
                        == Primitive::from_name("uint64_t")
                }
                _ => true,
            };
        let restricted_target =
            safe.restricted_name.clone().map(|name| ImplTarget { name, ..target.clone() });
        let fields = safe.item.as_record().map_or_default(|record| {
            let types = record.members.iter().map(|member| self.types.map_stored_type(&member.ty));
            let fields = names::to_field_names(record).into_iter().zip(types);
            fields.map(|(name, ty)| Field { name, ty }).collect()
        });
        ValueType {
            source: safe.item,
            name: safe.name.clone(),
            raw_type: self.types.raw.map_name(&safe.item.name),
            value_names,
            restricted_value_names: restricted_target
                .as_ref()
                .map_or_default(|target| self.list_constants(target)),
            is_alias,
            fields,
            restricted: restricted_target
                .map(|target| (target.name.clone(), self.take_core_block(target))),
            members: self.take_core_block(target),
        }
    }

    /// A module for each core object type, and for each template's type that has generated members.
    pub fn plan_object_modules(&mut self) -> Vec<Module<SafeFile<'a>>> {
        let mut files = Vec::new();
        for object in self.types.types.values() {
            if object.kind == SafeTypeKind::Object
                && object.defining_extension.is_none()
                && !object.item.inherited
            {
                let block = self.take_core_block(object.to_impl_target());
                files.push((
                    object.name.to_snake_case(),
                    SafeFile::Object(self.plan_object(object), block),
                ));
            }
        }
        for (target, members) in self.members.core.drain(..) {
            files.push((
                target.name.to_snake_case(),
                SafeFile::Members(make_core_block(target, members)),
            ));
        }
        files
            .into_iter()
            .filter_map(|(name, file)| Module::new_file(&name, Cfg::Always, || file))
            .collect()
    }

    fn plan_object(&self, object: &SafeType<'a>) -> ObjectType<'a> {
        let (item, raw) = (object.item, self.types.raw);
        let list_names = |commands: &[&'a Item<Command>]| {
            commands.iter().map(|command| command.name.as_str()).collect()
        };
        let retains = object.retain_commands.iter().copied().map(Some).chain([None]);
        let pairs =
            retains.zip(&object.release_commands).filter(|(retain, release)| match retain {
                Some(retain) => retain.get_first_provider() == release.get_first_provider(),
                None => item.annotation.release.is_some(),
            });
        ObjectType {
            source: item,
            target: object.to_impl_target(),
            raw_type: raw.map_name(&item.name),
            pointee: raw.map_type(item.ty.get_pointee_or_self()),
            kind: item.annotation.kind,
            state_type: item.annotation.state.as_deref(),
            has_visible_field: !self.has_base,
            is_clone: !item.annotation.unique,
            retain_commands: list_names(&object.retain_commands),
            release_commands: list_names(&object.release_commands),
            refcount_functions: pairs
                .map(|(retain, release)| self.plan_refcount_functions(object, retain, release))
                .collect(),
        }
    }

    fn plan_refcount_functions(
        &self,
        object: &SafeType,
        retain: Option<&Item<Command>>,
        release: &Item<Command>,
    ) -> RefCountFunctions<'a> {
        let assumed = object.defining_extension.map(|extension| extension.name.as_str());
        let extension = self.gates.api.get_extension(release);
        let gate = extension.map(|extension| release.gate.restrict_to_provider(&extension.name));
        RefCountFunctions {
            cfg: self
                .gates
                .resolve_gate(gate.as_ref().unwrap_or(&release.gate), assumed.as_slice()),
            table: extension.map(|extension| RustType::Sys(names::to_table_type(&extension.name))),
            retain_field: retain.map(|it| names::to_local_name(&it.name).into_owned()),
            release_field: names::to_local_name(&release.name).into_owned(),
            // That the object exists shows support for the extension that defines it.
            required_extension: extension
                .filter(|extension| Some(extension.name.as_str()) != assumed)
                .and_then(|extension| extension.advertised_as.as_deref()),
        }
    }

    /// A module for each extension that has commands or members.
    pub fn plan_extension_modules(mut self) -> Vec<Module<SafeFile<'a>>> {
        let api = self.gates.api;
        let mut commands_by_provider = api.group_commands_by_provider();
        let plan_module = |extension: &'a Feature| {
            let name = extension.name.as_str();
            let mut commands = commands_by_provider.swap_remove(name).unwrap_or_default();
            commands.retain(|command| api.get_extension(command).is_some());
            let members = self.members.by_extension.swap_remove(name).unwrap_or_default();
            let has_items = !commands.is_empty()
                || !members.is_empty()
                || self.has_base && !self.list_error_codes(extension).is_empty();
            let cfg = Cfg::from_bool(has_items).and(self.gates.resolve_feature(name));
            Module::new_file(&name.to_ascii_lowercase(), cfg, || {
                let blocks = members.into_iter();
                let blocks = blocks
                    .map(|(target, members)| self.plan_extension_block(name, target, members));
                SafeFile::Extension(self.plan_extension(extension, &commands, blocks.collect()))
            })
        };
        api.iter_extensions()
            .filter(|extension| !extension.inherited)
            .filter_map(plan_module)
            .collect()
    }

    fn plan_extension_block(
        &self,
        extension: &str,
        target: ImplTarget,
        members: Vec<Member<'a>>,
    ) -> ImplBlock<'a> {
        let types = self.types;
        let gate = match target.kind {
            ImplTargetKind::Extension => (types.loader_names.iter())
                .find(|(_, name)| **name == target.name)
                .map(|(extension, _)| Gate::from_feature(extension)),
            _ => types
                .types
                .values()
                .find(|safe| safe.name == target.name)
                .map(SafeType::compute_gate),
        };
        ImplBlock {
            cfg: gate.map_or(Cfg::Always, |gate| self.gates.resolve_gate(&gate, &[extension])),
            trait_name: target.is_inherited.then(|| types.make_trait_name(extension, &target.name)),
            target,
            members,
        }
    }

    fn list_error_codes(&self, extension: &Feature) -> Vec<(i128, &'a str)> {
        let required_names = extension.requires.iter().flat_map(|list| &list.names);
        let constants = required_names.filter_map(|it| self.gates.api.constants.get(it.as_str()));
        let errors = constants.filter(|constant| constant.is_error);
        errors.filter_map(|it| Some((it.value.as_int()?, it.name.as_str()))).collect()
    }

    fn plan_extension(
        &self,
        extension: &'a Feature,
        commands: &[&Item<Command>],
        impl_blocks: Vec<ImplBlock<'a>>,
    ) -> ExtensionFile<'a> {
        let mut members = impl_blocks.iter().flat_map(|block| &block.members);
        let has_getter = members.any(|member| matches!(member.kind, MemberKind::Getter(..)));
        let error_codes = self.list_error_codes(extension);
        let value_names = if self.has_base {
            list_base_value_names(&error_codes, &impl_blocks)
        } else {
            Vec::new()
        };
        let has_loader = !commands.is_empty() || !value_names.is_empty();
        let is_defined_here =
            |safe: &&SafeType| safe.defining_extension.is_some_and(|it| it.name == extension.name);
        let objects = self.types.types.values().filter(is_defined_here);
        ExtensionFile {
            extension,
            has_descriptor: has_getter || has_loader,
            error_codes,
            value_names,
            loader: has_loader.then(|| self.plan_loader(extension, commands, &impl_blocks)),
            objects: objects.map(|object| self.plan_object(object)).collect(),
            impl_blocks,
        }
    }

    fn plan_loader(
        &self,
        extension: &Feature,
        commands: &[&Item<Command>],
        impl_blocks: &[ImplBlock],
    ) -> Loader {
        let name = self.types.loader_names[extension.name.as_str()].clone();
        let is_probed = |command: &&&Item<Command>| {
            let gate = || command.gate.restrict_to_provider(&extension.name);
            extension.advertised_as.is_none()
                && self.gates.resolve_gate(&gate(), &[&extension.name]) == Cfg::Always
        };
        let probed = commands.iter().filter(is_probed);
        let blocks = impl_blocks.iter().filter(|block| block.target.name == name);
        let platform = RustType::from_name("Platform").into_reference(false);
        Loader {
            table: (!commands.is_empty())
                .then(|| RustType::Sys(names::to_table_type(&extension.name))),
            probed_fields: probed.map(|it| names::to_local_name(&it.name).into_owned()).collect(),
            has_ungated_method: blocks.flat_map(|it| &it.members).any(|it| it.cfg == Cfg::Always),
            constructor_signature: Signature {
                params: vec![Param { name: "platform".to_owned(), ty: platform }],
                result: Some(RustType::from_name("Self").wrap_in("Result")),
                ..Signature::default()
            },
            has_unchecked_constructor: !commands.is_empty()
                && (extension.experimental
                    || extension.revision_rules.extension.is_some()
                    || !extension.revision_rules.dependencies.is_empty()),
            name,
        }
    }
}
