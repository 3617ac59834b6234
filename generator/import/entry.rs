//! The definitions that the headers contain, and the record of those that are skipped.

use super::preprocess::Condition;
use crate::c::{CType, Expr, Primitive};
use crate::diagnostics::{Code, Diagnostic, MAX_DEPTH, Name, Span};
use crate::model::{Api, Definition, DefinitionKind, Map, Set, Value};
use crate::resolve::collect_uses;

/// The index of a header, and an offset in it.
pub type Position = (usize, usize);

/// One definition from a header.
#[derive(Clone)]
pub struct Entry {
    /// The value of a constant is as written, so it can name other constants.
    pub definition: Definition,
    /// The start of its statement or directive.
    pub position: Position,
    /// The last offset of its statement.
    pub end: usize,
    pub condition: Condition,
    pub constant: Option<ConstantInfo>,
    /// The types of a constant or macro.
    pub types: Vec<String>,
    pub type_source: TypeSource,
    /// Whether the registry defines it but no extension requires it, so it is only listed.
    pub is_restated: bool,
    /// Whether it is a command that a typedef such as `clFoo_fn` declares.
    pub is_function_typedef: bool,
    /// The extensions that require it.
    pub extensions: Vec<String>,
}

#[derive(Clone)]
pub struct ConstantInfo {
    /// The value with the header's macros expanded.
    pub expanded: Expr,
    /// The value that the overlay must have. `None` before evaluation.
    pub value: Option<Value>,
    /// Whether `value` is a negative shift result, reinterpreted as unsigned.
    pub is_sign_bit: bool,
    pub kind: ConstantKind,
}

#[derive(Clone, PartialEq)]
pub enum ConstantKind {
    Macro,
    /// A macro that a declaration expands. If it is not a number, it needs no warning.
    ExpandedMacro,
    /// An enumerator, and the tag of its enum. The tag is later replaced by the type's name.
    Enumerator(String),
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub enum TypeSource {
    /// A declaration, a cast or a comment.
    #[default]
    Stated,
    /// The names of similar constants and types.
    Inferred,
    ErrorCode,
}

impl Entry {
    pub fn new(
        definition: Definition,
        position: Position,
        end: usize,
        condition: Condition,
    ) -> Self {
        let (types, type_source, extensions) = Default::default();
        let (constant, is_restated, is_function_typedef) = (None, false, false);
        Self {
            definition,
            position,
            end,
            condition,
            constant,
            types,
            type_source,
            is_restated,
            is_function_typedef,
            extensions,
        }
    }

    pub fn get_name(&self) -> &Name {
        &self.definition.name
    }

    pub fn get_value(&self) -> Option<Value> {
        self.constant.as_ref()?.value
    }

    /// Returns the type of a typedef, or the result and parameter types of a function.
    pub fn list_types(&self) -> Vec<&CType> {
        match &self.definition.kind {
            DefinitionKind::Type(ty) => vec![ty],
            DefinitionKind::Command(signature) => signature.iter_types().collect(),
            _ => Vec::new(),
        }
    }

    pub fn list_types_mut(&mut self) -> Vec<&mut CType> {
        match &mut self.definition.kind {
            DefinitionKind::Type(ty) => vec![ty],
            DefinitionKind::Command(signature) => signature.iter_types_mut().collect(),
            _ => Vec::new(),
        }
    }

    /// Returns the names and struct tags that the definition uses.
    pub fn list_used_names(&self) -> Vec<&Name> {
        let mut names: Vec<_> = collect_uses(&self.definition).iter().map(|it| it.name).collect();
        for ty in self.list_types() {
            ty.walk(&mut |part| {
                if let CType::Tag(tag) = part {
                    names.push(tag);
                }
            });
        }
        names
    }
}

pub fn make_constant_info(expanded: Expr, kind: ConstantKind) -> Option<ConstantInfo> {
    Some(ConstantInfo { expanded, value: None, is_sign_bit: false, kind })
}

/// The warnings of an import, and the names that no imported definition can use.
#[derive(Default)]
pub struct Report {
    pub warnings: Vec<Diagnostic>,
    pub skipped_names: Set<String>,
}

impl Report {
    /// Reports that `name` is skipped because of `error`, and marks it so that its users are too.
    pub fn skip_for_error(&mut self, name: &str, error: Diagnostic) {
        self.add_warning(name, error);
        self.skipped_names.insert(name.to_owned());
    }

    /// Reports that a declaration of `name` is skipped because of `error`.
    pub fn add_warning(&mut self, name: &str, error: Diagnostic) {
        let message = format!("`{name}` is skipped: {}", error.message);
        let labels = error.labels;
        let warning = Diagnostic::warning(Code::SkippedDeclaration, message);
        self.warnings.push(Diagnostic { labels, help: error.help, ..warning });
    }

    pub fn skip(&mut self, name: &str, reason: impl Into<String>, span: &Span) {
        self.skip_for_error(name, Diagnostic::error(Code::Unsupported, reason).at(span));
    }

    /// Removes the entries that use a skipped name, directly or not. A constant is kept, because
    /// its value is known.
    pub fn remove_dependents(&mut self, entries: &mut Vec<Entry>) {
        let mut users: Map<&str, Vec<(usize, &Name)>> = Map::default();
        for (index, entry) in entries.iter().enumerate().filter(|(_, it)| it.constant.is_none()) {
            for used in entry.list_used_names() {
                users.entry(used).or_default().push((index, used));
            }
        }
        let (mut is_removed, mut next) = (vec![false; entries.len()], 0);
        while let Some(name) = self.skipped_names.get_index(next) {
            for (index, used) in users.swap_remove(name.as_str()).unwrap_or_default() {
                if !std::mem::replace(&mut is_removed[index], true) {
                    let reason = format!("it depends on `{used}`, which is skipped");
                    self.skip(entries[index].get_name(), reason, &used.span);
                }
            }
            next += 1;
        }
        let mut is_removed = is_removed.into_iter();
        entries.retain(|_| is_removed.next() == Some(false));
    }
}

/// The types of the headers, in front of those of the registry.
pub struct TypeScope<'a> {
    pub api: &'a Api,
    pub types: Map<String, CType>,
}

impl<'a> TypeScope<'a> {
    pub fn new(api: &'a Api, entries: &[Entry]) -> Self {
        let types = entries.iter().rev().filter_map(|entry| match &entry.definition.kind {
            DefinitionKind::Type(ty) => Some((entry.get_name().value.clone(), ty.clone())),
            _ => None,
        });
        Self { api, types: types.collect() }
    }

    pub fn get_type(&self, name: &str) -> Option<&CType> {
        self.types.get(name).or_else(|| Some(&self.api.types.get(name)?.ty))
    }

    /// Returns `name`, then each name that it is an alias of.
    pub fn iter_aliases<'s>(&'s self, name: &'s str) -> impl Iterator<Item = &'s str> {
        std::iter::successors(Some(name), |name| self.get_type(name)?.as_name()).take(MAX_DEPTH)
    }

    pub fn get_primitive(&self, name: &str) -> Option<Primitive> {
        Primitive::from_name(self.iter_aliases(name).last()?)
    }
}
