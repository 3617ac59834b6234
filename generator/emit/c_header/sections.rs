//! Determines which extensions a header contains, and which items each of them defines.

use crate::diagnostics::FileRole;
use crate::model::{Api, Feature, Map, Set};

/// One extension's part of a header.
pub struct Section<'a> {
    pub extension: &'a Feature,
    /// The names that it defines, each with the comment of its `<require>` element.
    pub items: Map<&'a str, Option<&'a str>>,
}

impl<'a> Section<'a> {
    /// Returns the headers that the extension requires, except those with unsafe characters.
    pub fn iter_includes(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        let names = self.extension.requires.iter().flat_map(|require| &require.names);
        names.map(|name| name.as_str()).filter(|name| is_include_path(name))
    }
}

/// Whether `name` is a header that can be written in an `#include` without escaping.
pub fn is_include_path(name: &str) -> bool {
    name.ends_with(".h") && name.chars().all(|c| c.is_ascii_alphanumeric() || "_-./".contains(c))
}

/// Returns the sections of the header of `extension`, in dependency order.
pub fn collect_sections<'a>(extension: &'a Feature, api: &'a Api) -> Vec<Section<'a>> {
    let mut collector = SectionCollector { api, visited: Set::default(), sections: Vec::new() };
    collector.add_extension(extension);
    collector.sections
}

struct SectionCollector<'a> {
    api: &'a Api,
    /// The extensions that have a section, and the items without a provider that a section defines.
    visited: Set<&'a str>,
    sections: Vec<Section<'a>>,
}

impl<'a> SectionCollector<'a> {
    fn add_extension(&mut self, extension: &'a Feature) {
        if !self.visited.insert(&extension.name) {
            return;
        }
        // No system header defines the macro of an unpublished dependency.
        let api = self.api;
        for dependency in extension.depends.iter_features().map(|name| &api.features[name]) {
            if dependency.version.is_none() && dependency.name.span.file.role == FileRole::Overlay {
                self.add_extension(dependency);
            }
        }
        let mut items = Map::default();
        for require in &extension.requires {
            let heading = require.comment.as_ref().map(|comment| comment.as_str());
            require
                .names
                .iter()
                .for_each(|name| self.add_item(name, heading, extension, &mut items));
        }
        let mut index = 0;
        while let Some((&name, _)) = items.get_index(index) {
            self.api
                .collect_used_names(name)
                .into_iter()
                .for_each(|used| self.add_item(used, None, extension, &mut items));
            index += 1;
        }
        self.sections.push(Section { extension, items });
    }

    /// Ensures that `name` is defined in `items`, in an earlier section or by the system's headers.
    fn add_item(
        &mut self,
        name: &'a str,
        heading: Option<&'a str>,
        extension: &Feature,
        items: &mut Map<&'a str, Option<&'a str>>,
    ) {
        let is_synthetic = self.api.types.get(name).is_some_and(|item| item.synthetic);
        let Some(item) = self.api.get_item(name).filter(|_| !is_synthetic) else { return };
        let is_unpublished = item.name.span.file.role == FileRole::Overlay;
        let is_local = match item.iter_providers().next() {
            Some(provider) if provider == *extension.name => true,
            Some(provider) if is_unpublished => {
                return self.add_extension(&self.api.features[provider]);
            }
            Some(_) => false,
            None => is_unpublished && self.visited.insert(name),
        };
        if is_local {
            items.entry(name).or_insert(heading);
        }
    }
}
