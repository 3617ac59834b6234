//! Infers the type of each constant and macro.

use crate::c::{Expr, Primitive};
use crate::diagnostics::{Diagnostics, FileRole, Name};
use crate::model::{
    Annotations, Api, Definition, DefinitionKind, Map, Set, TypeKind, is_glob, make_glob_matcher,
};
use crate::resolve::merge::Merged;
use crate::resolve::report_unmatched_annotation;

fn is_number(name: &str, api: &Api) -> bool {
    api.get_primitive(name).is_some_and(Primitive::is_number)
}

/// Whether `name` is a group of error codes, such as `ErrorCode` or `ErrorCodes.1000`.
fn is_error_group(name: &str) -> bool {
    name.starts_with("ErrorCode")
}

/// The annotated types, by name and by glob. A later entry overrides an earlier one.
#[derive(Default)]
struct AnnotatedTypes<'a> {
    named: Map<&'a str, Vec<String>>,
    globs: Vec<(Matcher<'a>, Vec<String>)>,
}

type Matcher<'a> = Box<dyn Fn(&Name) -> bool + Sync + 'a>;

fn collect_annotated_types<'a>(
    merged: &Merged,
    annotations: &'a Annotations,
    api: &Api,
    diagnostics: &mut Diagnostics,
) -> AnnotatedTypes<'a> {
    let mut annotated = AnnotatedTypes::default();
    for (key, annotation) in
        annotations.constants.iter().filter(|(_, annotation)| !annotation.placeholder)
    {
        let (types, unknown): (Vec<_>, Vec<_>) =
            annotation.types.iter().cloned().partition(|ty| is_number(ty, api));
        unknown.iter().for_each(|ty| {
            report_unmatched_annotation(key, "number type", ty, api.types.keys(), api, diagnostics)
        });
        let (is_built_in, matches) =
            (key.span.file.role == FileRole::BuiltIn, make_glob_matcher(key));
        if !is_built_in && !merged.definitions.keys().any(|name| matches(name)) {
            report_unmatched_annotation(
                key,
                "constant",
                key,
                merged.definitions.keys(),
                api,
                diagnostics,
            );
        }
        // A built-in glob applies to the registry, and must not match a vendor's constants.
        let applies_to = move |name: &Name| {
            (!is_built_in || name.span.file.role == FileRole::Registry) && matches(name)
        };
        match is_glob(key) {
            _ if types.is_empty() => {}
            true => annotated.globs.push((Box::new(applies_to), types)),
            false => annotated.named.extend([(key.as_str(), types)]),
        }
    }
    annotated
}

/// The information about one name in the comments and groups of the `<require>` lists that contain it.
#[derive(Default)]
struct Comments<'a> {
    types: Vec<&'a str>,
    is_error: bool,
}

fn collect_comments(api: &Api) -> Map<&str, Comments<'_>> {
    let mut comments_by_name: Map<&str, Comments> = Map::default();
    for list in api.features.values().flat_map(|feature| &feature.requires) {
        if list.comment.is_none() && list.groups.is_empty() {
            continue;
        }
        let comment = list.comment.as_ref().map_or("", |comment| comment.as_str());
        let groups = list.groups.iter().map(String::as_str);
        let is_error = comment.starts_with("Error") || groups.clone().any(is_error_group);
        let words = comment.split(|c: char| !c.is_ascii_alphanumeric() && c != '_');
        let types: Vec<_> = groups
            .chain(words)
            .filter(|word| api.types.contains_key(*word) && is_number(word, api))
            .collect();
        for name in &list.names {
            let comments = comments_by_name.entry(name).or_default();
            comments.is_error |= is_error;
            comments.types.extend(&types);
        }
    }
    comments_by_name
}

pub struct TypeInference<'a> {
    pub merged: &'a Merged,
    pub api: &'a Api,
    annotated: AnnotatedTypes<'a>,
    comments: Map<&'a str, Comments<'a>>,
}

impl<'a> TypeInference<'a> {
    pub fn new(
        merged: &'a Merged,
        annotations: &'a Annotations,
        api: &'a Api,
        diagnostics: &mut Diagnostics,
    ) -> Self {
        Self {
            merged,
            api,
            annotated: collect_annotated_types(merged, annotations, api, diagnostics),
            comments: collect_comments(api),
        }
    }

    pub fn is_error(&self, definition: &Definition) -> bool {
        definition.block.as_ref().is_some_and(|block| is_error_group(block))
            || definition.groups.iter().any(|group| is_error_group(group))
            || self.comments.get(definition.name.as_str()).is_some_and(|comments| comments.is_error)
    }

    /// The types from the first rule that yields any; empty if none does.
    pub fn infer_types(&self, definition: &Definition) -> Vec<String> {
        let name = definition.name.as_str();
        if let Some(annotated) = self.annotated.named.get(name) {
            return annotated.clone();
        }
        if let Some(attribute) = &definition.ty {
            return vec![attribute.value.clone()];
        }
        if self.is_error(definition) {
            return self
                .api
                .find_type_of_kind(TypeKind::Status)
                .map(|status| status.name.value.clone())
                .into_iter()
                .collect();
        }
        let commented: Set<_> =
            self.comments.get(name).iter().flat_map(|comments| &comments.types).collect();
        if !commented.is_empty() {
            return commented.iter().map(|ty| ty.to_string()).collect();
        }
        let is_number_type =
            |group: &&String| self.api.types.contains_key(*group) && is_number(group, self.api);
        let groups: Set<_> = definition.groups.iter().filter(is_number_type).collect();
        if !groups.is_empty() {
            return groups.into_iter().cloned().collect();
        }
        let is_type = |block: &&Name| match self.api.types.get(block.as_str()) {
            Some(ty) => {
                is_number(block, self.api)
                    && !(ty.annotation.range_only && block.span.file.role == FileRole::Registry)
            }
            None => false,
        };
        if let Some(block) = definition.block.as_ref().filter(is_type) {
            return vec![block.value.clone()];
        }
        match (
            self.annotated.globs.iter().rfind(|(matches, _)| matches(&definition.name)),
            &definition.kind,
        ) {
            (Some((_, types)), _) => types.clone(),
            (None, _) if let Some(ty) = definition.suffix_type => vec![ty.to_owned()],
            (None, DefinitionKind::Constant(expr)) => self.infer_expression_types(expr),
            _ => Vec::new(),
        }
    }

    /// The type of an expression's leftmost cast or constant.
    pub fn infer_expression_types(&self, expr: &Expr) -> Vec<String> {
        match expr {
            Expr::Cast(ty, _) => vec![ty.value.clone()],
            Expr::Name(name) | Expr::Call(name, _) => self
                .merged
                .definitions
                .get(name.as_str())
                .map(|definition| self.infer_types(definition))
                .unwrap_or_default(),
            Expr::Conditional(operands) => self.infer_expression_types(&operands[1]),
            _ => expr
                .get_operands()
                .first()
                .map(|first| self.infer_expression_types(first))
                .unwrap_or_default(),
        }
    }
}
