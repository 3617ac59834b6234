//! Builds the extensions: their revisions, dependencies and `<require>` lists.

use super::entry::{Entry, TypeSource};
use super::headers::{Headers, get_file_name, has_same_file_name};
use crate::diagnostics::{Name, Span};
use crate::emit::DEPENDS_COMMENT;
use crate::model::{Api, DefinitionKind, Gate, Map, Set};
use crate::parse::parse_depends;

pub struct Extension {
    pub name: Name,
    pub revision: Option<[u32; 3]>,
    pub depends: Gate,
    pub is_experimental: bool,
    /// The headers of other APIs that it needs.
    pub includes: Set<String>,
    /// The indices of its entries.
    pub entries: Set<usize>,
}

/// What the entries of one `<require>` element have in common.
#[derive(PartialEq, Eq, Hash)]
pub struct RequireKey<'a> {
    /// The alternatives of its dependencies.
    pub depends: Vec<Vec<String>>,
    /// 0 for types, 1 for constants and macros, 2 for commands.
    kind: u8,
    pub types: &'a [String],
    pub type_source: TypeSource,
}

impl Extension {
    pub fn group_entries<'a>(
        &self,
        entries: &'a [Entry],
        api: &Api,
    ) -> Map<RequireKey<'a>, Vec<&'a Entry>> {
        let mut groups: Map<_, Vec<_>> = Map::default();
        for entry in self.entries.iter().map(|&index| &entries[index]) {
            let kind = match entry.definition.kind {
                DefinitionKind::Type(_) | DefinitionKind::Foreign => 0,
                DefinitionKind::Constant(_) | DefinitionKind::Macro { .. } => 1,
                DefinitionKind::Command(_) | DefinitionKind::CommandAlias(_) => 2,
            };
            let depends = self.get_entry_gate(entry, api).0;
            let key =
                RequireKey { depends, kind, types: &entry.types, type_source: entry.type_source };
            groups.entry(key).or_default().push(entry);
        }
        groups.sort_by_key(|key, _| key.kind);
        groups
    }

    /// Returns the conditions around `entry` that the extension's own dependencies do not imply.
    fn get_entry_gate(&self, entry: &Entry, api: &Api) -> Gate {
        let gate = &entry.condition.gate;
        let implies = |own: &Vec<String>| {
            let assumed: Vec<_> =
                own.iter().map(String::as_str).chain([self.name.as_str()]).collect();
            api.simplify_gate(gate, &assumed)
        };
        match &self.depends.0[..] {
            _ if gate.is_always() => Gate::always(),
            [only] => implies(only),
            all if all.iter().all(|own| implies(own).is_always()) => Gate::always(),
            _ => implies(&Vec::new()),
        }
    }
}

pub fn build_extensions(headers: &Headers, default_name: &Name, api: &Api) -> Vec<Extension> {
    let create_extension = |name: &Name, depends: &Gate, is_experimental| Extension {
        name: name.clone(),
        revision: headers.revisions.get(&name.to_uppercase()).copied().filter(|it| *it != [0; 3]),
        depends: depends.clone(),
        is_experimental,
        includes: Set::default(),
        entries: Set::default(),
    };
    let mut extensions: Map<&str, Extension> = Map::default();
    for marker in
        headers.extensions.iter().filter(|it| !api.features.contains_key(it.name.as_str()))
    {
        let stated = find_stated_dependencies(&marker.name.span, headers, api);
        let depends = stated.as_ref().unwrap_or(&marker.condition.gate);
        extensions.insert(
            &marker.name,
            create_extension(&marker.name, depends, marker.condition.is_experimental),
        );
    }
    let default_entries =
        || headers.entries.iter().filter(|entry| entry.extensions.contains(default_name));
    if let Some(first) = default_entries().next() {
        let is_shared = default_entries().all(|entry| entry.condition.gate == first.condition.gate);
        let depends = if is_shared { &first.condition.gate } else { &Gate::always() };
        let is_experimental = default_entries().all(|entry| entry.condition.is_experimental);
        extensions
            .entry(default_name)
            .or_insert_with(|| create_extension(default_name, depends, is_experimental));
    }
    for (index, entry) in headers.entries.iter().enumerate() {
        for name in &entry.extensions {
            extensions[name.as_str()].entries.insert(index);
        }
    }
    let names =
        headers.entries.iter().enumerate().map(|(index, it)| (it.get_name().as_str(), index));
    let mut builder = DependencyBuilder { headers, api, indices: names.collect(), extensions };
    (0..builder.extensions.len()).for_each(|index| builder.add_dependencies(index));
    builder.extensions.into_values().collect()
}

/// Parses the comment that `header` writes on the line before the extension macro at `span`.
fn find_stated_dependencies(span: &Span, headers: &Headers, api: &Api) -> Option<Gate> {
    let outline =
        headers.outlines.iter().find(|it| std::sync::Arc::ptr_eq(&it.file, &span.file))?;
    let count = outline.comments.partition_point(|comment| comment.start < span.range.start);
    let comment = outline.comments[..count].last()?.clone();
    let text = &span.file.text;
    if text.get(comment.end..span.range.start)?.trim() != "#define" {
        return None;
    }
    let depends =
        text[comment].strip_circumfix("/*", "*/")?.trim().strip_prefix(DEPENDS_COMMENT)?;
    let gate = parse_depends(&span.wrap(depends.to_owned())).ok()?;
    let is_earlier_macro = |name: &str| {
        let mut markers = headers.extensions.iter().take_while(|marker| marker.name.span != *span);
        markers.any(|marker| *marker.name == name)
    };
    let is_valid =
        gate.iter_features().all(|name| api.features.contains_key(name) || is_earlier_macro(name));
    is_valid.then_some(gate)
}

struct DependencyBuilder<'a> {
    headers: &'a Headers,
    api: &'a Api,
    /// The index of each entry, by name.
    indices: Map<&'a str, usize>,
    extensions: Map<&'a str, Extension>,
}

impl DependencyBuilder<'_> {
    /// Returns `roots`, the oldest version, and all that they depend on.
    fn collect_dependencies<'s>(
        &'s self,
        roots: impl IntoIterator<Item = &'s str>,
    ) -> Set<&'s str> {
        let oldest = self.api.iter_versions().next().map(|(feature, _)| feature.name.as_str());
        let (mut names, mut index): (Set<_>, _) = (roots.into_iter().chain(oldest).collect(), 0);
        while let Some(&name) = names.get_index(index) {
            names.extend(
                self.extensions.get(name).into_iter().flat_map(|it| it.depends.iter_features()),
            );
            names.extend(
                self.api
                    .features
                    .get(name)
                    .into_iter()
                    .flat_map(|it| &it.enables)
                    .map(String::as_str),
            );
            index += 1;
        }
        names
    }

    /// Makes the extension at `index` depend on a provider of each name that its entries use.
    fn add_dependencies(&mut self, index: usize) {
        let (headers, api) = (self.headers, self.api);
        let own_name = self.extensions[index].name.value.clone();
        // A condition on the extension's own macro, or on one that depends on it, states nothing.
        let mut depends = std::mem::replace(&mut self.extensions[index].depends, Gate::always());
        for features in &mut depends.0 {
            features.retain(|name| {
                !self.collect_dependencies([name.as_str()]).contains(own_name.as_str())
            });
        }
        self.extensions[index].depends = depends;
        let mut next = 0;
        while let Some(&entry_index) = self.extensions[index].entries.get_index(next) {
            let entry = &headers.entries[entry_index];
            let stated_type = entry.definition.ty.as_ref();
            for used in entry
                .list_used_names()
                .into_iter()
                .filter(|it| !stated_type.is_some_and(|ty| std::ptr::eq(*it, ty)))
            {
                let used_index = self.indices.get(used.as_str()).copied();
                let providers: Vec<&str> = match (used_index, api.get_item(used)) {
                    (Some(used_index), _)
                        if self.extensions[index].entries.contains(&used_index) =>
                    {
                        continue;
                    }
                    (Some(used_index), _) => {
                        headers.entries[used_index].extensions.iter().map(String::as_str).collect()
                    }
                    (None, Some(item)) => item.iter_providers().collect(),
                    (None, None) => Vec::new(),
                };
                let is_foreign =
                    providers.is_empty() && crate::c::Primitive::from_name(used).is_none();
                if is_foreign
                    && !entry.list_types().is_empty()
                    && **used != "bool"
                    && !used.starts_with('_')
                {
                    self.add_includes(index, entry.position.0);
                }
                let available = self
                    .collect_dependencies(entry.condition.gate.iter_features().chain([&*own_name]));
                let Some(&provider) = providers.first() else { continue };
                if providers.iter().any(|provider| available.contains(provider)) {
                    continue;
                }
                let is_cycle = self.collect_dependencies([provider]).contains(own_name.as_str());
                let extension = &mut self.extensions[index];
                match used_index.filter(|_| is_cycle) {
                    Some(used_index) => drop(extension.entries.insert(used_index)),
                    None => {
                        extension.depends = extension.depends.and(&Gate::from_feature(provider))
                    }
                }
            }
            next += 1;
        }
        let depends = &mut self.extensions[index].depends;
        *depends = api.simplify_gate(depends, &[]);
    }

    /// Adds the includes of a header, except the imported headers and those of core OpenCL.
    fn add_includes(&mut self, index: usize, file_index: usize) {
        const CORE_HEADERS: [&str; 5] =
            ["cl.h", "cl_ext.h", "cl_platform.h", "cl_version.h", "opencl.h"];
        let outlines = &self.headers.outlines;
        let includes = outlines[file_index].includes.iter().filter(|path| {
            crate::emit::is_include_path(path)
                && !CORE_HEADERS.contains(&get_file_name(path))
                && !outlines.iter().any(|outline| has_same_file_name(path, &outline.file))
        });
        self.extensions[index].includes.extend(includes.take(64).cloned());
    }
}
