//! The top level of a registry file.

use std::sync::Arc;

use super::schema::{Reader, is_for_opencl};
use super::xml::{self, Element};
use crate::diagnostics::{Code, Diagnostic, Diagnostics, FileRole, SourceFile};
use crate::model::{Definition, Map, Registry};
use crate::parallel;

/// Parses a registry or an overlay. Each invalid definition is reported and skipped.
pub fn parse_registry(file: &Arc<SourceFile>, diagnostics: &mut Diagnostics) -> Registry {
    let root = xml::parse_tree(file).and_then(|root| check_api(file, root));
    let Some(root) = diagnostics.check(root) else {
        return Registry { unreadable: true, ..Registry::default() };
    };
    let mut reader = Reader::new(file, diagnostics);
    reader.check_attributes(&root);
    let sections =
        reader.collect_children(&root, &["types", "enums", "commands", "feature", "extensions"]);
    // The commands are about as much work as the sections before them, or those after them.
    let command_index = sections.iter().position(|section| section.name == "commands");
    let (first, rest) = sections.split_at(command_index.unwrap_or_default());
    let (commands, last) = rest.split_at(rest.len().min(1));
    let mut part_diagnostics: [Diagnostics; 3] = Default::default();
    let parts = [first, commands, last].into_iter().zip(&mut part_diagnostics);
    let part_readers = parallel::map(parts, |(sections, diagnostics)| {
        let mut reader = Reader::new(file, diagnostics);
        sections.iter().for_each(|section| reader.read_section(section));
        reader
    });
    part_readers.into_iter().for_each(|part| reader.append(part));
    let finish = || {
        reader.report_unknown_attributes();
        reader.report_repeated_definitions();
        reader.require_enumerators();
        reader.registry
    };
    parallel::join(finish, || drop(root)).0
}

/// Rejects the registry of another API before its definitions are misread.
fn check_api<'a>(file: &Arc<SourceFile>, root: Element<'a>) -> Result<Element<'a>, Diagnostic> {
    let features = || root.iter_elements().filter(|element| element.name == "feature");
    if features().any(|feature| is_for_opencl(feature, "api")) {
        return Ok(root);
    }
    let api = features().find_map(|feature| feature.get_attribute("api"));
    let error = match api {
        Some(api) => Diagnostic::error(
            Code::NotARegistry,
            format!("this is the registry of `{}`, not of OpenCL", api.value),
        )
        .at(&file.create_span(api.value_range.clone())),
        None if file.role == FileRole::Overlay => return Ok(root),
        None => Diagnostic::error(Code::NotARegistry, "this registry defines no version of OpenCL")
            .at(&file.create_span(root.range.clone()))
            .help("a file that only adds to the registry is an overlay: pass it with `--overlay`"),
    };
    Err(error)
}

/// The name that an element defines, if its markup has one.
pub fn get_defined_name(element: &Element) -> Option<String> {
    let find_child = |name| element.iter_elements().find(|child| child.name == name);
    let get_child_name =
        || Some(find_child("name")?.collect_text().trim_matches([' ', '*']).to_owned());
    let attribute = element.get_value("name").map(str::to_owned);
    attribute.or_else(get_child_name).or_else(|| get_defined_name(find_child("proto")?))
}

impl Reader<'_> {
    fn read_section(&mut self, section: &Element) {
        match section.name {
            "types" => self.read_children(section, "type", Reader::read_type),
            "commands" => self.read_children(section, "command", Reader::read_command),
            "extensions" => self.read_children(section, "extension", Reader::read_extension),
            "enums" => self.read_element(section, Reader::read_block),
            _ => self.read_element(section, Reader::read_version),
        }
    }

    /// Warns of each definition that repeats an earlier one in this file. `resolve` reports those
    /// that differ.
    fn report_repeated_definitions(&mut self) {
        let definitions = std::mem::take(&mut self.registry.definitions);
        let mut first_definitions: Map<&str, &Definition> =
            Map::with_capacity_and_hasher(definitions.len(), Default::default());
        for (index, definition) in definitions.iter().enumerate() {
            if let Some(first) = first_definitions.insert(&definition.name, definition)
                && first.kind == definition.kind
                && !(first.is_implied || definition.is_implied)
                && !self.inline_definitions.contains(&index)
            {
                let (name, (line, _)) = (&definition.name, first.name.span.get_line_and_column());
                let message = format!("`{name}` is already defined on line {line} of this file");
                self.report_style_warning(
                    Code::DuplicateDefinition,
                    message,
                    &name.span,
                    "remove one definition",
                );
            }
        }
        self.registry.definitions = definitions;
    }

    /// Reads one element, and records its error.
    pub fn read_element(
        &mut self,
        element: &Element,
        read: impl FnOnce(&mut Self, &Element) -> Result<(), Diagnostic>,
    ) {
        let result = read(self, element);
        if self.diagnostics.check(result).is_none() {
            self.registry.invalid_names.extend(get_defined_name(element));
        }
    }

    /// Reads each child called `name`.
    pub fn read_children(
        &mut self,
        parent: &Element,
        name: &str,
        read: impl Fn(&mut Self, &Element) -> Result<(), Diagnostic>,
    ) {
        for find_child in self.collect_children(parent, &[name]) {
            self.read_element(find_child, &read);
        }
    }
}
