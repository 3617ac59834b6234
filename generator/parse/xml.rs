//! Parses XML into a tree of elements with byte spans.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::Arc;

use quick_xml::errors::{Error, IllFormedError};
use quick_xml::escape::resolve_predefined_entity;
use quick_xml::events::attributes::Attributes;
use quick_xml::events::{BytesRef, Event};
use quick_xml::{Reader, XmlVersion};

use crate::diagnostics::{
    Code, Diagnostic, MAX_DEPTH, SourceFile, make_count_limit_error, make_depth_limit_error,
};

/// The maximum number of tags, attributes and text nodes in a file; the registry has about 50,000.
const MAX_NODES: usize = 4_000_000;

/// The maximum number of attributes on a tag. Each is compared with all before it.
const MAX_ATTRIBUTES: usize = 128;

const ENTITY_HELP: &str =
    "entities of a DTD are not expanded; write the text itself, and `&` as `&amp;`";
const TRUNCATION_HELP: &str = "the file may be truncated; download or save it again";

pub struct Element<'a> {
    pub name: &'a str,
    /// The byte range of the name in the start tag.
    pub range: Range<usize>,
    pub attributes: Box<[Attribute<'a>]>,
    pub children: Vec<Node<'a>>,
}

pub struct Attribute<'a> {
    pub name: &'a str,
    pub name_range: Range<usize>,
    pub value: Cow<'a, str>,
    pub value_range: Range<usize>,
}

pub enum Node<'a> {
    Element(Element<'a>),
    /// Text, and its offset in the file.
    Text(Cow<'a, str>, usize),
}

impl<'a> Element<'a> {
    pub fn get_attribute(&self, name: &str) -> Option<&Attribute<'a>> {
        self.attributes.iter().find(|attribute| attribute.name == name)
    }

    pub fn get_value(&self, name: &str) -> Option<&str> {
        self.get_attribute(name).map(|attribute| attribute.value.trim())
    }

    /// The text directly inside it.
    pub fn collect_text(&self) -> String {
        let text_nodes = self.children.iter().filter_map(|node| match node {
            Node::Text(content, _) => Some(&**content),
            Node::Element(_) => None,
        });
        text_nodes.collect()
    }

    pub fn iter_elements(&self) -> impl Iterator<Item = &Element<'a>> {
        self.children.iter().filter_map(|node| match node {
            Node::Element(element) => Some(element),
            Node::Text(..) => None,
        })
    }
}

/// The root element. Entities other than XML's own five are never expanded.
pub fn parse_tree(file: &Arc<SourceFile>) -> Result<Element<'_>, Diagnostic> {
    let text = &*file.text;
    // Decoding has removed one. The reader would skip a second, and exclude it from its offsets.
    if text.starts_with('\u{FEFF}') {
        return Err(make_malformed_error(file, 0..0, "the file has a second byte-order mark")
            .help("save it with one or none"));
    }
    let mut reader = Reader::from_str(text);
    let mut open_elements: Vec<Element> = Vec::new();
    // The children of all open elements, and the index of the first child of each. These buffers
    // let each element allocate once for its children, and once for its attributes.
    let (mut children, mut child_indices, mut attributes) = (Vec::new(), Vec::new(), Vec::new());
    let mut root = None;
    let mut node_count = 0;
    loop {
        let start = reader.buffer_position() as usize;
        let event = reader
            .read_event()
            .map_err(|error| make_syntax_error(file, &reader, &error, open_elements.last()))?;
        let range = start..reader.buffer_position() as usize;
        let node = match event {
            Event::Start(tag) => {
                let element = parse_start_tag(
                    file,
                    start + 1,
                    tag.name().0.len(),
                    tag.len(),
                    open_elements.is_empty(),
                    &mut attributes,
                )?;
                if open_elements.len() == MAX_DEPTH {
                    return Err(make_depth_limit_error(&file.create_span(element.range)));
                }
                open_elements.push(element);
                child_indices.push(children.len());
                continue;
            }
            Event::Empty(tag) => Node::Element(parse_start_tag(
                file,
                start + 1,
                tag.name().0.len(),
                tag.len(),
                open_elements.is_empty(),
                &mut attributes,
            )?),
            Event::End(_) => {
                let mut element = open_elements.pop().expect("the reader matches end tags");
                element.children = children.split_off(child_indices.pop().unwrap_or_default());
                Node::Element(element)
            }
            Event::Text(content)
                if open_elements.last().is_some_and(is_container)
                    && content.trim_ascii().is_empty() =>
            {
                continue;
            }
            Event::Text(content) => Node::Text(content.into_inner(), start),
            Event::CData(content) => Node::Text(content.into_inner(), start + "<![CDATA[".len()),
            Event::GeneralRef(reference) => {
                Node::Text(resolve_entity(file, &reference, range.clone())?, start)
            }
            Event::Comment(_) | Event::Decl(_) | Event::PI(_) | Event::DocType(_) => continue,
            Event::Eof => break,
        };
        node_count +=
            1 + if let Node::Element(element) = &node { element.attributes.len() } else { 0 };
        if node_count > MAX_NODES {
            return Err(make_count_limit_error(
                MAX_NODES,
                "tags, attributes and text nodes",
                &file.create_span(range),
            ));
        }
        match (open_elements.last(), node) {
            (Some(_), node) => children.push(node),
            (None, Node::Text(content, _)) if content.trim().is_empty() => {}
            (None, Node::Element(element)) if root.is_none() => root = Some(element),
            (None, _) if root.is_none() => {
                return Err(make_malformed_error(file, start..start, "this is not XML"));
            }
            (None, _) => {
                return Err(make_malformed_error(
                    file,
                    start..start,
                    "content after the root element",
                ));
            }
        }
    }
    if let Some(element) = open_elements.pop() {
        let end = text.trim_end().len();
        return Err(make_malformed_error(
            file,
            end..end,
            format!("the file ends inside `<{}>`", element.name),
        )
        .label(&file.create_span(element.range), "opened here")
        .help(TRUNCATION_HELP));
    }
    root.ok_or_else(|| make_malformed_error(file, 0..0, format!("`{}` is empty", file.name)))
}

/// `buffer` is empty before and after a successful call.
fn parse_start_tag<'a>(
    file: &'a Arc<SourceFile>,
    start: usize,
    name_len: usize,
    len: usize,
    is_root: bool,
    buffer: &mut Vec<Attribute<'a>>,
) -> Result<Element<'a>, Diagnostic> {
    let content = &file.text[start..start + len];
    let range = start..start + name_len;
    // HTML is seldom well-formed XML, and its root element is more informative than its first error.
    if is_root && &content[..name_len] != "registry" {
        return Err(make_root_error(file, range));
    }
    let get_range = |part: &str| {
        let offset = part.as_ptr().addr() - file.text.as_ptr().addr();
        offset..offset + part.len()
    };
    for (index, attribute) in Attributes::new(content, name_len).enumerate() {
        if index == MAX_ATTRIBUTES {
            return Err(make_count_limit_error(
                MAX_ATTRIBUTES,
                "attributes",
                &file.create_span(range.clone()),
            ));
        }
        let attribute = attribute.map_err(|error| {
            make_malformed_error(file, range.clone(), format!("invalid attribute: {error}"))
        })?;
        let value_range = get_range(&attribute.value);
        let value = attribute.normalized_value(XmlVersion::Implicit1_0).map_err(|error| {
            make_malformed_error(file, value_range.clone(), format!("invalid attribute: {error}"))
                .help(ENTITY_HELP)
        })?;
        buffer.push(Attribute {
            name: attribute.key.0,
            name_range: get_range(attribute.key.0),
            value,
            value_range,
        });
    }
    let attributes = buffer.drain(..).collect();
    Ok(Element { name: &content[..name_len], range, attributes, children: Vec::new() })
}

/// Whether an element contains only elements, so that the whitespace between them is insignificant.
fn is_container(element: &Element) -> bool {
    matches!(
        element.name,
        "types"
            | "enums"
            | "commands"
            | "command"
            | "feature"
            | "extensions"
            | "extension"
            | "require"
    )
}

fn resolve_entity(
    file: &Arc<SourceFile>,
    reference: &BytesRef,
    range: Range<usize>,
) -> Result<Cow<'static, str>, Diagnostic> {
    match (reference.resolve_char_ref(), resolve_predefined_entity(reference)) {
        (Ok(Some(character)), _) => Ok(character.to_string().into()),
        (Ok(None), Some(text)) => Ok(text.into()),
        (Ok(None), None) => {
            Err(make_malformed_error(file, range, format!("unknown entity `&{};`", &**reference))
                .help(ENTITY_HELP))
        }
        (Err(error), _) => Err(make_malformed_error(file, range, error.to_string())),
    }
}

fn make_syntax_error(
    file: &Arc<SourceFile>,
    reader: &Reader<&[u8]>,
    error: &Error,
    parent: Option<&Element>,
) -> Diagnostic {
    let offset = reader.error_position() as usize;
    match (error, parent) {
        (Error::IllFormed(IllFormedError::MismatchedEndTag { expected, found }), Some(parent)) => {
            make_malformed_error(
                file,
                offset..offset + found.len() + 3,
                format!("expected `</{expected}>`, found `</{found}>`"),
            )
            .label(&file.create_span(parent.range.clone()), "opened here")
        }
        _ if !file.text.as_bytes().iter().skip(offset).any(|&byte| byte == b'>') => {
            make_malformed_error(file, offset..offset, error.to_string()).help(TRUNCATION_HELP)
        }
        _ => make_malformed_error(file, offset..offset, error.to_string()),
    }
}

fn make_root_error(file: &Arc<SourceFile>, root: Range<usize>) -> Diagnostic {
    let name = &file.text[root.clone()];
    let error =
        Diagnostic::error(Code::NotARegistry, format!("expected `<registry>`, found `<{name}>`"))
            .at(&file.create_span(root));
    if name.eq_ignore_ascii_case("html") {
        error.help("this is an HTML page; download the raw file, not the page that shows it")
    } else {
        error
    }
}

fn make_malformed_error(
    file: &Arc<SourceFile>,
    range: Range<usize>,
    message: impl Into<String>,
) -> Diagnostic {
    Diagnostic::error(Code::MalformedXml, message).at(&file.create_span(range))
}
