//! Maps a position in a registry file to the definition or extension that contains it.

use std::sync::Arc;

use super::features::is_inline_constant;
use super::registry::get_defined_name;
use super::xml::{self, Element};
use crate::diagnostics::SourceFile;

/// What an element defines.
#[derive(Clone, Debug)]
pub enum Subject {
    /// A type, a constant, a macro or a command.
    Definition(String),
    /// An extension.
    Extension(String),
}

/// The start offset and the subject of each element of a file, in document order.
pub struct Outline(Vec<(usize, Option<Subject>)>);

impl Outline {
    /// Parses `file`. The outline of a file that is not XML is empty.
    pub fn new(file: &Arc<SourceFile>) -> Self {
        let mut outline = Self(Vec::new());
        if let Ok(root) = xml::parse_tree(file) {
            outline.add_element(&root, "", None);
        }
        outline
    }

    fn add_element(&mut self, element: &Element, parent_name: &str, outer: Option<&Subject>) {
        let subject = match (parent_name, element.name) {
            ("extensions", "extension") => {
                element.get_value("name").map(|name| Subject::Extension(name.to_owned()))
            }
            ("types", "type") | ("enums", "enum") | ("commands", "command") => {
                get_defined_name(element).map(Subject::Definition)
            }
            ("require", _) if is_inline_constant(element) => {
                get_defined_name(element).map(Subject::Definition)
            }
            _ => outer.cloned(),
        };
        self.0.push((element.range.start, subject.clone()));
        for child in element.iter_elements() {
            self.add_element(child, element.name, subject.as_ref());
        }
    }

    /// The subject of the last element that starts at or before `offset`.
    pub fn find_subject(&self, offset: usize) -> Option<&Subject> {
        let index = self.0.partition_point(|(start, _)| *start <= offset);
        self.0[..index].last()?.1.as_ref()
    }
}
