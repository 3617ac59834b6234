//! Chooses the type that each member belongs to, its gate, and its candidate names.

use super::items::{ImplTarget, ImplTargetKind, ValueTypeKind};
use super::naming::{remove_word_sequence, split_constant_words, split_words, strip_type_prefix};
use super::templates;
use super::type_mapper::{SafeType, SafeTypeKind, SafeTypeMapper};
use crate::diagnostics::{Diagnostic, Name};
use crate::model::{
    Command, Constant, Feature, Gate, InfoPart, Item, Map, MemoryKind, Property, Query, Role,
    Safety, Set, TypeKind,
};

/// A member that has a type but no name yet.
pub struct Placement<'a> {
    pub target: ImplTarget,
    /// The extension whose file has the member; `None` for core OpenCL.
    pub extension: Option<&'a Feature>,
    pub gate: Gate,
    /// The index among the features of the C definition's first provider.
    pub provider_index: Option<usize>,
    /// The name that a `rename` annotation requests.
    pub rename: Option<&'a String>,
    /// The derived names, in order of preference.
    pub candidates: Vec<String>,
    pub source: MemberSource<'a>,
}

/// The C definition of a member.
#[derive(Clone, Copy)]
pub enum MemberSource<'a> {
    /// A command, and the index of its parameter that is `self`.
    Command(&'a Item<Command>, Option<usize>),
    /// A query key, and the index of its command's placement.
    Getter(&'a Item<Constant>, &'a Query, usize),
    /// A constant, and the type that it belongs to.
    Constant(&'a Item<Constant>, &'a str),
    /// A key of a property list.
    Setter(&'a Item<Constant>, &'a Property),
}

impl<'a> MemberSource<'a> {
    pub fn get_c_name(self) -> &'a Name {
        match self {
            Self::Command(command, _) => &command.name,
            Self::Getter(key, ..) | Self::Constant(key, _) | Self::Setter(key, _) => &key.name,
        }
    }
}

/// Places every member, including those that the base crate of an extension-only crate defines:
/// the commands, then the getters and constants, then the setters.
pub fn place_members<'a>(types: &SafeTypeMapper<'a>) -> Result<Vec<Placement<'a>>, Diagnostic> {
    let api = types.api;
    let mut placer = Placer {
        types,
        placements: Vec::new(),
        command_indices: Map::default(),
        type_words: Map::default(),
    };
    for command in api.sort_by_provider(&api.commands) {
        placer.place_command(command)?;
    }
    for constant in api.sort_by_provider(&api.constants) {
        placer.place_getter(constant);
        placer.place_constant(constant);
    }
    for list in types.types.values() {
        if list.kind == SafeTypeKind::Value(ValueTypeKind::Properties) {
            list.item.properties.iter().for_each(|key| _ = placer.place_setter(list, key));
        }
    }
    Ok(placer.placements)
}

struct Placer<'a, 'b> {
    types: &'b SafeTypeMapper<'a>,
    placements: Vec<Placement<'a>>,
    /// The index of each command's first placement.
    command_indices: Map<&'a str, usize>,
    /// A cache of [`split_words`] for the types that have getters or constants.
    type_words: Map<String, Vec<String>>,
}

impl<'a> Placer<'a, '_> {
    /// Places a core command once, and any other command once for each extension that provides it.
    fn place_command(&mut self, command: &'a Item<Command>) -> Result<(), Diagnostic> {
        let (api, wrapper) = (self.types.api, &command.wrapper);
        if wrapper.handwritten || matches!(wrapper.safety, Safety::Retain | Safety::Release) {
            return Ok(());
        }
        let dependency_gate = self.compute_dependency_gate(command)?;
        let mut providers: Set<_> = command.iter_providers().collect();
        if api.get_extension(command).is_none() {
            providers.truncate(1);
        }
        self.command_indices.insert(&command.name, self.placements.len());
        for provider in providers {
            let extension = Some(&api.features[provider]).filter(|it| it.version.is_none());
            let receiver = self.find_receiver(command, extension);
            let (target, candidates) = self.resolve_impl_target(command, extension, receiver);
            self.placements.push(Placement {
                target,
                extension,
                gate: command.gate.restrict_to_provider(provider).and(&dependency_gate),
                provider_index: api.get_provider_index(command),
                rename: wrapper.rename.as_ref(),
                candidates,
                source: MemberSource::Command(command, receiver),
            });
        }
        Ok(())
    }

    /// The gate under which every type and constant that the wrapper of `command` uses is defined.
    fn compute_dependency_gate(&self, command: &Item<Command>) -> Result<Gate, Diagnostic> {
        let (api, wrapper) = (self.types.api, &command.wrapper);
        let mut gate = Gate::always();
        for ty in command.signature.iter_types() {
            gate = gate.into_conjunction(&self.types.compute_object_gate(ty));
        }
        if let Some(code) = wrapper.empty_error_code.as_ref().and_then(|it| api.constants.get(it))
            && !code.gate.is_never()
        {
            gate = gate.into_conjunction(&code.gate);
        }
        if wrapper.takes_svm() {
            gate = gate.and(&templates::compute_svm_gate(api));
        }
        let param_kinds = wrapper.roles.iter().filter_map(Role::get_memory_kind);
        for kind in param_kinds.chain([wrapper.returns]) {
            if matches!(kind, MemoryKind::Image | MemoryKind::Pipe) {
                let type_name = self.types.get_object_name(&command.signature.returns, kind);
                let type_gate = templates::compute_type_gate(api, type_name, &command.name);
                gate = gate.and(&type_gate.map_err(|error| error.at(&command.name.span))?);
            }
        }
        Ok(gate)
    }

    /// The parameter that is `self`. Its type must have the same provider as the wrapper.
    fn find_receiver(&self, command: &Command, extension: Option<&Feature>) -> Option<usize> {
        let index = command.wrapper.receiver?;
        let object = self.types.find_safe_type(&command.signature.params[index].ty)?;
        (object.defining_extension.map(|it| &it.name) == extension.map(|it| &it.name))
            .then_some(index)
    }

    /// The type that `command` is a method of, and the method's candidate names.
    fn resolve_impl_target(
        &self,
        command: &Item<Command>,
        extension: Option<&Feature>,
        receiver: Option<usize>,
    ) -> (ImplTarget, Vec<String>) {
        let (types, api) = (self.types, self.types.api);
        let mut words = split_words(api, &command.name);
        let full_name = words.join("_");
        if extension.is_some() && words.len() > 1 {
            words.pop_if(|last| api.vendors.contains(last));
        }
        crate::resolve::remove_implied_verb(&mut words);
        let name_with_noun = words.join("_");
        let target = if let Some(index) = receiver
            && let Role::Handle { kind, .. } = command.wrapper.roles[index]
            && let ty = &command.signature.params[index].ty
            && let Some(object) = types.find_safe_type(ty)
        {
            let mut target = object.to_impl_target();
            target.name = types.get_object_name(ty, kind).to_owned();
            if kind == MemoryKind::Buffer {
                target.kind = ImplTargetKind::Buffer;
            }
            // The method does not repeat the name of its C type, or else that of its Rust type.
            if kind != MemoryKind::Any
                || !remove_word_sequence(&mut words, &split_words(api, &object.item.name))
            {
                let mut type_words = split_words(api, &target.name);
                type_words.pop_if(|last| api.vendors.contains(last));
                remove_word_sequence(&mut words, &type_words);
            }
            target
        } else if let Some(extension) = extension {
            ImplTarget {
                name: types.loader_names[extension.name.as_str()].clone(),
                kind: ImplTargetKind::Extension,
                is_inherited: extension.inherited,
            }
        } else {
            let is_platform = |it: &&SafeType| it.item.annotation.kind == Some(TypeKind::Platform);
            let platform = types.types.values().find(is_platform);
            platform.expect("the required templates use the platform type").to_impl_target()
        };
        (target, vec![words.join("_"), name_with_noun, full_name])
    }

    fn get_type_words(&mut self, name: &str) -> &[String] {
        let api = self.types.api;
        self.type_words.entry(name.to_owned()).or_insert_with(|| split_words(api, name))
    }

    fn add_constant_placement(
        &mut self,
        constant: &Item<Constant>,
        target: ImplTarget,
        gate: Gate,
        candidates: [String; 2],
        source: MemberSource<'a>,
    ) {
        let api = self.types.api;
        self.placements.push(Placement {
            target,
            extension: api.get_extension(constant),
            gate,
            provider_index: api.get_provider_index(constant),
            rename: match source {
                MemberSource::Getter(_, query, _) => query.rename.as_ref(),
                _ => None,
            },
            candidates: candidates.into(),
            source,
        });
    }

    fn place_getter(&mut self, key: &'a Item<Constant>) -> Option<()> {
        let api = self.types.api;
        let query = key.query.as_ref().filter(|query| !query.template)?;
        let index = *query.commands.iter().find_map(|it| self.command_indices.get(it.as_str()))?;
        let Placement { target, gate, source, .. } = &self.placements[index];
        let command = &api.commands[source.get_c_name().as_str()];
        let key_type = (command.wrapper.find_role(|role| *role == Role::Info(InfoPart::Key)))
            .and_then(|index| api.get_named_type(&command.signature.params[index].ty));
        let prefix = key_type.and_then(|ty| ty.annotation.prefix.as_deref());
        let (target, mut gate) = (target.clone(), key.gate.and(gate));
        let mut type_words = self.get_type_words(&target.name).to_vec();
        if target.kind == ImplTargetKind::Extension {
            // A loader's name starts with the vendor, which is the suffix of a constant's name.
            type_words.rotate_left(1);
        }
        let candidates = [
            strip_type_prefix(api, &key.name, prefix, &type_words),
            split_constant_words(&key.name).join("_"),
        ];
        if query.parent {
            gate = gate.into_conjunction(&self.types.compute_object_gate(&query.result.ty));
        }
        let source = MemberSource::Getter(key, query, index);
        self.add_constant_placement(key, target, gate, candidates, source);
        Some(())
    }

    /// Places a constant in each of its flags types and enumerations that has its width.
    fn place_constant(&mut self, constant: &'a Item<Constant>) {
        let (types, api) = (self.types, self.types.api);
        for type_name in &constant.types {
            if let Some(safe) = types.types.get(type_name.as_str())
                && let SafeTypeKind::Value(ValueTypeKind::Flags | ValueTypeKind::Enum) = safe.kind
                && api.get_primitive(type_name) == api.get_primitive(constant.get_declared_type())
            {
                let prefix = safe.item.annotation.prefix.as_deref();
                let short_name =
                    strip_type_prefix(api, &constant.name, prefix, self.get_type_words(type_name));
                let candidates =
                    [short_name.to_ascii_uppercase(), constant.name.to_ascii_uppercase()];
                let (target, gate) = (safe.to_impl_target(), constant.gate.clone());
                let source = MemberSource::Constant(constant, type_name);
                self.add_constant_placement(constant, target, gate, candidates, source);
            }
        }
    }

    fn place_setter(&mut self, list: &SafeType, property: &'a Property) -> Option<()> {
        let api = self.types.api;
        let key = api.constants.get(&property.key).filter(|key| !key.gate.is_never())?;
        // A list holds a clone of each object in it.
        if api.get_object_type(&property.ty).is_some_and(|object| object.annotation.unique) {
            return None;
        }
        let mut gate = key.gate.clone();
        if let Some(terminator) = &property.end
            && let terminator = api.constants.get(terminator)?
            && !terminator.gate.is_never()
        {
            gate = gate.and(&terminator.gate);
        }
        let gate = gate.into_conjunction(&self.types.compute_object_gate(&property.ty));
        let prefix = list.item.annotation.prefix.as_deref();
        let candidates = [
            strip_type_prefix(api, &key.name, prefix, &split_words(api, &list.item.name)),
            split_constant_words(&key.name).join("_"),
        ];
        let source = MemberSource::Setter(key, property);
        self.add_constant_placement(key, list.to_impl_target(), gate, candidates, source);
        Some(())
    }
}
