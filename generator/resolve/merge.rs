//! Merges the definitions of all files, so that each name has one.

use indexmap::map::Entry;

use crate::c::{self, CType, Fragment, Primitive, Signature, is_identifier, is_keyword};
use crate::diagnostics::{Code, Diagnostic, Diagnostics, FileRole, Name};
use crate::model::{Annotations, Definition, DefinitionKind, Map, Registry, Set, glob_matches};

/// The definitions of all files.
#[derive(Default)]
pub struct Merged {
    pub definitions: Map<String, Definition>,
    /// Constants that are redefined with another expression; their values must agree.
    pub restated: Vec<Definition>,
    /// Types that annotations supply.
    pub supplied: Set<String>,
}

impl Merged {
    pub fn get_kind(&self, name: &str) -> Option<&DefinitionKind> {
        self.definitions.get(name).map(|definition| &definition.kind)
    }
}

pub fn merge_definitions(
    registry: &mut Registry,
    annotations: &Annotations,
    diagnostics: &mut Diagnostics,
) -> Merged {
    remove_redundant_aliases(&mut registry.definitions);
    let required: Set<&str> = registry
        .features
        .iter()
        .flat_map(|feature| &feature.requires)
        .flat_map(|list| &list.names)
        .map(|name| name.as_str())
        .collect();
    let placeholders: Vec<_> =
        annotations.constants.iter().filter(|(_, it)| it.placeholder).collect();
    let is_placeholder = |name: &str| {
        !required.contains(name) && placeholders.iter().any(|(glob, _)| glob_matches(glob, name))
    };
    let mut merged = Merged::default();
    merged.definitions.reserve(registry.definitions.len() + annotations.types.len());
    for definition in
        registry.definitions.drain(..).filter(|definition| !is_placeholder(&definition.name))
    {
        if diagnostics.check(check_name(&definition.name)).is_none() {
            registry.invalid_names.insert(definition.name.value);
            continue;
        }
        match merged.definitions.entry(definition.name.value.clone()) {
            Entry::Vacant(vacant) => drop(vacant.insert(definition)),
            Entry::Occupied(first) => match (&first.get().kind, &definition.kind) {
                (first, second) if first == second => {}
                (DefinitionKind::Constant(_), DefinitionKind::Constant(_)) => {
                    merged.restated.push(definition)
                }
                _ => diagnostics.push(make_duplicate_error(first.get(), &definition)),
            },
        }
    }
    define_foreign_types(&mut merged, annotations, diagnostics);
    copy_hints_to_aliases(&mut merged);
    inline_callback_types(&mut merged, annotations);
    merged
}

/// An `<alias>` element usually names a command that has its own definition.
fn remove_redundant_aliases(definitions: &mut Vec<Definition>) {
    if definitions.iter().any(|definition| definition.is_implied) {
        let explicit = definitions.iter().filter(|definition| !definition.is_implied);
        let explicit: Set<_> = explicit.map(|definition| definition.name.value.clone()).collect();
        definitions.retain(|it| !it.is_implied || !explicit.contains(it.name.as_str()));
    }
}

pub fn check_name(name: &Name) -> Result<(), Diagnostic> {
    let reason = if !is_identifier(name) {
        "is not an identifier"
    } else if Primitive::from_name(name).is_some() || is_keyword(name) {
        "is reserved by C"
    } else {
        return Ok(());
    };
    Err(Diagnostic::error(Code::InvalidName, format!("the name `{name}` {reason}"))
        .at(&name.span)
        .help("a name is letters, digits and `_`, and does not start with a digit"))
}

pub fn make_duplicate_error(first: &Definition, second: &Definition) -> Diagnostic {
    Diagnostic::error(
        Code::DuplicateDefinition,
        format!("`{}` has two different definitions", first.name),
    )
    .label(&second.name.span, second.to_c_string())
    .label(&first.name.span, first.to_c_string())
    .help("remove one definition, or make them the same")
}

/// Replaces a parameter of a function pointer typedef with its definition, if both the typedef and
/// the command are in the registry and a `[callback]` annotation has the same signature. A release
/// that only names its callbacks then keeps its annotated signatures and its Rust API.
fn inline_callback_types(merged: &mut Merged, annotations: &Annotations) {
    let is_in_registry = |it: &Definition| it.name.span.file.role == FileRole::Registry;
    let is_annotated = |signature: &Signature| {
        annotations.callbacks.iter().any(|(name, text)| {
            let parsed = c::parse_abstract_type(&Fragment::from_text(text, &name.span));
            matches!(parsed, Ok((CType::Function(callback), _))
                if callback.cdecl == signature.cdecl && callback.iter_types().eq(signature.iter_types()))
        })
    };
    let mut callbacks = Map::default();
    for (name, definition) in &merged.definitions {
        if let DefinitionKind::Type(ty @ CType::Function(signature)) = &definition.kind
            && signature
                .params
                .last()
                .is_some_and(|last| last.ty.get_pointee().is_some_and(|(to, _)| to.is_void()))
            && is_in_registry(definition)
            && is_annotated(signature)
        {
            callbacks.insert(name.clone(), ty.clone());
        }
    }
    if callbacks.is_empty() {
        return;
    }
    for definition in merged.definitions.values_mut().filter(|it| is_in_registry(it)) {
        let DefinitionKind::Command(signature) = &mut definition.kind else { continue };
        for param in &mut signature.params {
            if let Some(callback) = param.ty.as_name().and_then(|name| callbacks.get(name)) {
                param.ty = callback.clone();
            }
        }
    }
}

/// Copies the `len` and `optional` attributes of each command to its aliases.
fn copy_hints_to_aliases(merged: &mut Merged) {
    for index in 0..merged.definitions.len() {
        if let DefinitionKind::CommandAlias(target) = &merged.definitions[index].kind
            && let Some(target) = merged.definitions.get(target.as_str())
        {
            merged.definitions[index].hints = target.hints.clone();
        }
    }
}

/// Defines the types of other APIs. One that no annotation describes is opaque.
fn define_foreign_types(
    merged: &mut Merged,
    annotations: &Annotations,
    diagnostics: &mut Diagnostics,
) {
    for (name, annotation) in &annotations.types {
        let ty = match (&annotation.foreign, merged.get_kind(name)) {
            (Some(text), None | Some(DefinitionKind::Foreign)) => {
                c::parse_abstract_type(&Fragment::from_text(text, &name.span)).map(|(ty, _)| ty)
            }
            (_, None) if !annotation.slots.is_empty() => Ok(CType::Tag(name.clone())),
            _ => continue,
        };
        if let Some(ty) = diagnostics.check(check_name(name).and(ty)) {
            merged.definitions.insert(
                name.value.clone(),
                Definition::new(name.clone(), DefinitionKind::Type(ty)),
            );
            merged.supplied.insert(name.value.clone());
        }
    }
    for definition in merged
        .definitions
        .values_mut()
        .filter(|definition| definition.kind == DefinitionKind::Foreign)
    {
        definition.kind = DefinitionKind::Type(CType::Tag(definition.name.clone()));
        merged.supplied.insert(definition.name.value.clone());
    }
}
