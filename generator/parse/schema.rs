//! The known attributes of each element, and the reader that reports unknown markup.

use std::sync::Arc;

use super::xml::{Element, Node};
use crate::c::Fragment;
use crate::diagnostics::{
    Code, Diagnostic, Diagnostics, FileRole, Name, Severity, SourceFile, Span, find_nearest,
};
use crate::model::{Map, Registry, Set};

/// The attributes that any version of the registry's schema allows on `element`, besides `comment`.
fn get_known_attributes(element: &str) -> &'static [&'static str] {
    match element {
        "type" => &[
            "name",
            "category",
            "requires",
            "alias",
            "api",
            "parent",
            "bitvalues",
            "returnedonly",
            "pack",
            "structextends",
            "allowduplicate",
            "objtypeenum",
            "deprecated",
        ],
        "member" => &[
            "api",
            "len",
            "altlen",
            "optional",
            "externsync",
            "selector",
            "selection",
            "values",
            "noautovalidity",
            "deprecated",
            "stride",
        ],
        "enums" => &["name", "type", "start", "end", "vendor", "bitwidth", "group", "etype"],
        "enum" => &[
            "name",
            "value",
            "bitpos",
            "alias",
            "extends",
            "offset",
            "extnumber",
            "dir",
            "group",
            "etype",
            "type",
            "api",
            "protect",
            "deprecated",
            "requires",
        ],
        "unused" => &["start", "end", "vendor"],
        "command" => &[
            "name",
            "alias",
            "api",
            "prefix",
            "suffix",
            "successcodes",
            "errorcodes",
            "requires",
            "tasks",
            "queues",
            "renderpass",
            "videocoding",
            "cmdbufferlevel",
        ],
        "alias" => &["name"],
        "param" => &[
            "api",
            "len",
            "altlen",
            "optional",
            "externsync",
            "selector",
            "stride",
            "noautovalidity",
            "objecttype",
            "validstructs",
        ],
        "feature" => &["api", "name", "number", "protect", "sortorder", "depends"],
        "require" => {
            &["api", "profile", "depends", "condition", "feature", "extension", "group", "etype"]
        }
        "remove" => &["api", "profile"],
        "extension" => &[
            "name",
            "revision",
            "supported",
            "ratified",
            "depends",
            "requires",
            "requiresCore",
            "condition",
            "experimental",
            "provisional",
            "promotedto",
            "obsoletedby",
            "deprecatedby",
            "number",
            "author",
            "contact",
            "platform",
            "protect",
            "type",
            "specialuse",
            "sortorder",
        ],
        _ => &[],
    }
}

/// Elements that do not affect bindings.
const IGNORED_ELEMENTS: &[&str] =
    &["comment", "description", "implicitexternsyncparams", "platforms", "tags", "unused"];

/// Reads the elements of one file into a registry.
pub struct Reader<'a> {
    pub file: &'a Arc<SourceFile>,
    pub diagnostics: &'a mut Diagnostics,
    pub registry: Registry,
    /// The indices of the definitions inside `<require>` lists, which the schema lets repeat.
    pub inline_definitions: Set<usize>,
    /// The enumerators of each C enum, by the name of its type.
    pub enumerators: Map<String, Vec<Name>>,
    /// The occurrences of each unknown attribute, by the names of its element and of itself.
    pub unknown_attributes: Map<(String, String), Vec<Span>>,
}

impl<'a> Reader<'a> {
    pub fn new(file: &'a Arc<SourceFile>, diagnostics: &'a mut Diagnostics) -> Self {
        let (registry, inline_definitions, enumerators, unknown_attributes) = Default::default();
        Self { file, diagnostics, registry, inline_definitions, enumerators, unknown_attributes }
    }

    /// Adds the results of `other`, which has read a later part of the same file.
    pub fn append(&mut self, other: Reader) {
        let offset = self.registry.definitions.len();
        self.inline_definitions.extend(other.inline_definitions.iter().map(|index| offset + index));
        self.registry.append(other.registry);
        self.registry.style_warnings.truncate(Diagnostics::LIMIT);
        self.diagnostics.extend(std::mem::take(other.diagnostics));
        for (name, enumerators) in other.enumerators {
            self.enumerators.entry(name).or_default().extend(enumerators);
        }
        for (key, spans) in other.unknown_attributes {
            self.unknown_attributes.entry(key).or_default().extend(spans);
        }
    }

    pub fn get_span(&self, element: &Element) -> Span {
        self.file.create_span(element.range.clone())
    }

    /// The children of `parent` that are among `known` and apply to OpenCL. An unknown
    /// element is reported and searched recursively, so that no definition is lost.
    pub fn collect_children<'e, 'x>(
        &mut self,
        parent: &'e Element<'x>,
        known: &[&str],
    ) -> Vec<&'e Element<'x>> {
        let mut children = Vec::new();
        for child in parent.iter_elements().filter(|child| !IGNORED_ELEMENTS.contains(&child.name))
        {
            if !known.contains(&child.name) {
                self.report_unknown_element(child, known);
            }
            self.collect_known_elements(child, known, &mut children);
        }
        children
    }

    fn collect_known_elements<'e, 'x>(
        &mut self,
        element: &'e Element<'x>,
        known: &[&str],
        children: &mut Vec<&'e Element<'x>>,
    ) {
        if !known.contains(&element.name) {
            element
                .iter_elements()
                .for_each(|child| self.collect_known_elements(child, known, children));
        } else if is_for_opencl(element, "api") {
            self.check_attributes(element);
            children.push(element);
        } else {
            self.registry.unbound.extend(element.get_value("name").map(str::to_owned));
        }
    }

    pub fn check_attributes(&mut self, element: &Element) {
        let known = get_known_attributes(element.name);
        for attribute in &element.attributes {
            let name = attribute.name;
            let is_xml = name.starts_with("xml") || name.starts_with("xsi:");
            if !known.contains(&name) && name != "comment" && !is_xml {
                let span = self.file.create_span(attribute.name_range.clone());
                let key = (element.name.to_owned(), name.to_owned());
                self.unknown_attributes.entry(key).or_default().push(span);
            }
        }
    }

    /// Reports each unknown attribute once, at its first occurrence.
    pub fn report_unknown_attributes(&mut self) {
        for ((element, name), spans) in self.unknown_attributes.iter().take(Diagnostics::LIMIT) {
            let Some(first) = spans.iter().min_by_key(|span| span.range.start) else { continue };
            let mut message = format!("unknown attribute `{name}` on `<{element}>` is ignored");
            if spans.len() > 1 {
                message += &format!(" ({} occurrences in this file)", spans.len());
            }
            let known = get_known_attributes(element).iter().copied().chain(["comment"]);
            let warning = Diagnostic::warning(Code::UnknownAttribute, message);
            self.diagnostics.push(warning.at(first).suggest(name, known));
        }
    }

    fn report_unknown_element(&mut self, element: &Element, known: &[&str]) {
        if self.diagnostics.is_below_limit(Severity::Warning) {
            let warning = Diagnostic::warning(
                Code::UnknownElement,
                format!("unknown element `<{}>`", element.name),
            );
            self.diagnostics.push(
                warning.at(&self.get_span(element)).suggest(element.name, known.iter().copied()),
            );
        }
    }

    /// An attribute's value, without surrounding whitespace.
    pub fn read_attribute(&self, element: &Element, attribute: &str) -> Option<Name> {
        let attribute = element.get_attribute(attribute)?;
        Some(
            self.file
                .create_span(attribute.value_range.clone())
                .wrap(attribute.value.trim().to_owned()),
        )
    }

    /// The required `name` attribute.
    pub fn read_name(&mut self, element: &Element) -> Result<Name, Diagnostic> {
        let name = self
            .read_attribute(element, "name")
            .ok_or_else(|| self.make_missing_attribute_error(element, "name", &["name"]))?;
        if element.get_attribute("name").is_some_and(|raw| raw.value.len() != name.len()) {
            self.report_style_warning(
                Code::ExtraWhitespace,
                format!("whitespace around the name `{name}`"),
                &name.span,
                "remove the whitespace",
            );
        }
        Ok(name)
    }

    /// Reports an unambiguous mistake. Outside an overlay, only `lint` shows it.
    pub fn report_style_warning(&mut self, code: Code, message: String, span: &Span, help: &str) {
        let warning = Diagnostic::warning(code, message).at(span).help(help);
        if self.file.role == FileRole::Overlay {
            self.diagnostics.push(warning);
        } else if self.registry.style_warnings.len() < Diagnostics::LIMIT {
            self.registry.style_warnings.push(warning);
        }
    }

    /// The error for an `element` that has none of `attributes`, which provide its `description`.
    pub fn make_missing_attribute_error(
        &mut self,
        element: &Element,
        description: &str,
        attributes: &[&str],
    ) -> Diagnostic {
        let subject = element
            .get_value("name")
            .map_or(format!("`<{}>`", element.name), |name| format!("`{name}`"));
        let error =
            Diagnostic::error(Code::MissingAttribute, format!("{subject} has no {description}"))
                .at(&self.get_span(element));
        let mut unknown = element
            .attributes
            .iter()
            .filter(|attribute| !get_known_attributes(element.name).contains(&attribute.name));
        let misspelled = unknown.find_map(|attribute| {
            Some((attribute, find_nearest(attribute.name, attributes.iter().copied())?))
        });
        let Some((attribute, suggestion)) = misspelled else {
            return error.help(format!("add the attribute `{}`", attributes.join("` or `")));
        };
        // This error supersedes the warning about the unknown attribute.
        let span = self.file.create_span(attribute.name_range.clone());
        let key = (element.name.to_owned(), attribute.name.to_owned());
        self.unknown_attributes.entry(key).or_default().pop_if(|last| *last == span);
        error.help(format!("did you mean `{suggestion}` for `{}`?", attribute.name))
    }

    /// The C text of an element. Its `<type>`, `<name>` and `<enum>` tags only separate tokens.
    pub fn read_fragment(&mut self, element: &Element) -> Fragment {
        let mut fragment = Fragment::new(self.get_span(element));
        self.append_text(element, false, &mut fragment);
        fragment
    }

    fn append_text(&mut self, element: &Element, is_markup: bool, fragment: &mut Fragment) {
        const MARKUP: &[&str] = &["type", "name", "enum", "apientry"];
        for node in &element.children {
            match node {
                Node::Text(text, offset) => {
                    if let Some(star) = text.find('*').filter(|_| is_markup) {
                        let (span, tag) =
                            (self.file.create_span(offset + star..offset + star + 1), element.name);
                        self.report_style_warning(
                            Code::MisplacedPointer,
                            format!("`*` inside `<{tag}>`"),
                            &span,
                            "move it outside the tag",
                        );
                    }
                    fragment.push(text, *offset);
                }
                Node::Element(child) if child.name == "apientry" => {
                    fragment.push(" CL_CALLBACK ", child.range.start)
                }
                Node::Element(child) if MARKUP.contains(&child.name) => {
                    fragment.end_token();
                    self.append_text(child, true, fragment);
                    fragment.end_token();
                }
                Node::Element(child) if IGNORED_ELEMENTS.contains(&child.name) => {}
                Node::Element(child) => self.report_unknown_element(child, MARKUP),
            }
        }
    }
}

/// Whether an attribute that lists APIs is absent or lists OpenCL.
pub fn is_for_opencl(element: &Element, attribute: &str) -> bool {
    element
        .get_value(attribute)
        .is_none_or(|apis| apis.split([',', '|']).any(|api| api.trim() == "opencl"))
}
