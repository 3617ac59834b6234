//! Names structs, unions and enums, and merges function typedefs with prototypes.

use super::declarations::{Declarations, UNSIZED_ENUM, get_tag};
use super::entry::{ConstantKind, Entry, Report};
use crate::c::{CType, Signature, is_identifier};
use crate::diagnostics::{Diagnostic, make_count_limit_error};
use crate::model::{Api, DefinitionKind, Map, Set};
use crate::resolve::apply_const_typedefs;

/// The maximum number of type nodes that replacing function typedefs can create in one run.
const MAX_INLINED_TYPES: usize = 1_000_000;

/// Returns every entry in the order of the headers. No type refers to a defined tag or to a
/// function typedef, and a function can have several entries.
pub fn resolve_type_names(
    mut declarations: Declarations,
    api: &Api,
    report: &mut Report,
) -> Result<Vec<Entry>, Diagnostic> {
    // `name_tags` merges a typedef with its record, which other declarations use without `const`.
    let Declarations { entries, tags, function_types } = &mut declarations;
    let all = [entries, tags, function_types].into_iter().flatten();
    apply_const_typedefs(all.map(|entry| &mut entry.definition));
    name_tags(&mut declarations, api);
    let Declarations { mut entries, function_types, .. } = declarations;
    entries.sort_by_key(|entry| entry.position);
    let mut merger = FunctionMerger::new(&entries, api);
    let mut all: Vec<_> = function_types.into_iter().map(|entry| (true, entry)).collect();
    all.extend(entries.into_iter().map(|entry| (false, entry)));
    all.sort_by_key(|(_, entry)| entry.position);
    let mut entries = Vec::new();
    for (is_function_type, entry) in all {
        entries.extend(merger.convert_entry(entry, is_function_type, report)?);
    }
    Ok(entries)
}

/// Gives each tag the name of its first typedef, or else its own name.
fn name_tags(declarations: &mut Declarations, api: &Api) {
    let tags = std::mem::take(&mut declarations.tags);
    let mut names: Map<String, Option<String>> =
        tags.iter().map(|entry| (entry.get_name().value.clone(), None)).collect();
    // C++ allows `typedef TAG NAME`, which stays an alias.
    let typedefs = declarations.entries.extract_if(.., |entry| {
        let DefinitionKind::Type(ty) = &entry.definition.kind else { return false };
        let Some(name) = get_tag(ty).and_then(|tag| names.get_mut(tag.as_str())) else {
            return false;
        };
        **entry.get_name() == *name.get_or_insert_with(|| entry.get_name().value.clone())
    });
    let typedefs: Map<_, _> =
        typedefs.map(|it| (it.get_name().value.clone(), it.definition.name)).collect();
    let mut first_users: Map<String, String> = Map::default();
    for entry in declarations.entries.iter().chain(&declarations.function_types).chain(&tags) {
        for used in entry.list_used_names().into_iter().filter(|it| names.contains_key(it.as_str()))
        {
            first_users.entry(used.value.clone()).or_insert_with(|| entry.get_name().value.clone());
        }
    }
    let mut taken_names: Set<_> =
        declarations.entries.iter().map(|it| it.get_name().value.clone()).collect();
    taken_names.extend(typedefs.keys().cloned());
    for (index, mut entry) in tags.into_iter().enumerate() {
        let tag = entry.get_name().value.clone();
        let is_enum = matches!(entry.list_types()[..], [CType::Named(_)]);
        let name = names[&tag].get_or_insert_with(|| match first_users.get(&tag) {
            _ if is_identifier(&tag) && !taken_names.contains(&tag) => tag.clone(),
            _ if is_identifier(&tag) => format!("{tag}_tag"),
            Some(user) if is_identifier(user) && !is_enum => format!("{user}_record"),
            Some(_) => format!("{UNSIZED_ENUM}_{index}"),
            None => String::new(),
        });
        let own_name = entry.get_name().span.wrap(name.clone());
        entry.definition.name = typedefs.get(name).cloned().unwrap_or(own_name);
        declarations.entries.extend((!name.is_empty()).then_some(entry));
    }
    let is_type_name = |name: &str| taken_names.contains(name) || api.types.contains_key(name);
    for entry in declarations.entries.iter_mut().chain(&mut declarations.function_types) {
        entry.list_types_mut().into_iter().for_each(|ty| replace_tags(ty, &names, &is_type_name));
        if let Some(ConstantKind::Enumerator(tag)) = entry.constant.as_mut().map(|it| &mut it.kind)
        {
            *tag = names[tag.as_str()].clone().unwrap_or_default();
        }
    }
}

fn replace_tags(
    ty: &mut CType,
    names: &Map<String, Option<String>>,
    is_type_name: &impl Fn(&str) -> bool,
) {
    let tag = match ty {
        CType::Tag(tag) => Some(&*tag),
        // C++ allows a tag without its keyword.
        CType::Named(name) if !is_type_name(name) => Some(&*name),
        _ => None,
    };
    match tag.and_then(|tag| Some(tag.span.wrap(names.get(tag.as_str())?.clone()?))) {
        Some(name) => *ty = CType::Named(name),
        None => ty.iter_children_mut().for_each(|child| replace_tags(child, names, is_type_name)),
    }
}

struct FunctionMerger<'a> {
    api: &'a Api,
    prototypes: Set<String>,
    /// The typedefs of function types, which overlays do not have.
    function_types: Map<String, Signature>,
    /// The typedefs of function pointers that became commands.
    pointer_types: Map<String, Signature>,
    inlined_type_count: usize,
}

impl<'a> FunctionMerger<'a> {
    fn new(entries: &[Entry], api: &'a Api) -> Self {
        let is_prototype =
            |entry: &&Entry| matches!(entry.definition.kind, DefinitionKind::Command(_));
        let prototypes =
            entries.iter().filter(is_prototype).map(|it| it.get_name().value.clone()).collect();
        let (function_types, pointer_types) = Default::default();
        Self { api, prototypes, function_types, pointer_types, inlined_type_count: 0 }
    }

    /// Returns the command that the typedef `name` describes, as `clFoo_fn` describes `clFoo`.
    fn get_command_name(&self, name: &str) -> Option<String> {
        let is_known =
            |stem: &str| self.prototypes.contains(stem) || self.api.commands.contains_key(stem);
        let is_command = |stem: &&str| {
            is_known(stem)
                || stem.strip_prefix("cl").is_some_and(|it| it.starts_with(char::is_uppercase))
        };
        let conventional =
            name.strip_suffix("_fn").or(name.strip_prefix("PFN_")).filter(is_command);
        conventional.or(name.strip_suffix("_t").filter(|stem| is_known(stem))).map(str::to_owned)
    }

    fn convert_entry(
        &mut self,
        mut entry: Entry,
        is_function_type: bool,
        report: &mut Report,
    ) -> Result<Option<Entry>, Diagnostic> {
        let name = entry.get_name().clone();
        for ty in entry.list_types_mut() {
            self.inline_function_types(ty)?;
        }
        if let Some(used) =
            entry.list_used_names().iter().find(|it| self.function_types.contains_key(it.as_str()))
        {
            report.skip(
                &name,
                format!("it uses the function type `{used}` without `*`"),
                &used.span,
            );
            return Ok(None);
        }
        let signature = match &entry.definition.kind {
            DefinitionKind::Command(signature) if is_function_type => signature,
            DefinitionKind::Type(CType::Function(signature)) => signature,
            _ => return Ok(Some(entry)),
        };
        let (signature, command_name) = (signature.clone(), self.get_command_name(&name));
        if is_function_type {
            self.function_types.insert(name.value.clone(), signature.clone());
        } else if command_name.is_some() {
            self.pointer_types.insert(name.value.clone(), signature.clone());
        }
        let Some(command_name) = command_name else {
            return Ok((!is_function_type).then_some(entry));
        };
        entry.definition.name.value = command_name;
        entry.definition.kind = DefinitionKind::Command(signature);
        entry.is_function_typedef = true;
        Ok(Some(entry))
    }

    fn inline_function_types(&mut self, ty: &mut CType) -> Result<(), Diagnostic> {
        let (name, types) = match &*ty {
            CType::Pointer { to, .. }
                if let CType::Named(name) = &**to
                    && self.function_types.contains_key(name.as_str()) =>
            {
                (name, &self.function_types)
            }
            CType::Named(name) => (name, &self.pointer_types),
            _ => return ty.iter_children_mut().try_for_each(|it| self.inline_function_types(it)),
        };
        let Some(signature) = types.get(name.as_str()) else { return Ok(()) };
        let inlined = CType::Function(Box::new(signature.clone()));
        let mut type_count = 0;
        inlined.walk(&mut |_| type_count += 1);
        // The square also bounds the depth of a chain of typedefs.
        self.inlined_type_count += (type_count * type_count / 64).max(type_count);
        if self.inlined_type_count > MAX_INLINED_TYPES {
            return Err(make_count_limit_error(
                MAX_INLINED_TYPES,
                "types in uses of function typedefs",
                &name.span,
            ));
        }
        *ty = inlined;
        Ok(())
    }
}
