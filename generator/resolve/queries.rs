//! Attaches to each query key the type of its result.

use super::types::find_unknown_type;
use super::{check_identifier, make_annotation_error, report_unmatched_annotation, types};
use crate::c::{self, CType, Expr, Fragment};
use crate::diagnostics::{Diagnostic, Diagnostics, FileRole, Name};
use crate::model::{Annotations, Api, Query, QueryAnnotation, QueryType, Role};

pub fn attach_queries(annotations: &Annotations, api: &mut Api, diagnostics: &mut Diagnostics) {
    for (key, annotation) in &annotations.queries {
        if !api.constants.contains_key(key.as_str()) {
            report_unmatched_annotation(
                key,
                "constant",
                key,
                api.constants.keys(),
                api,
                diagnostics,
            );
        } else if let Some(query) = resolve_query(key, annotation, api, diagnostics) {
            api.constants[key.as_str()].query = Some(query);
        }
    }
}

fn resolve_query(
    key: &Name,
    annotation: &QueryAnnotation,
    api: &Api,
    diagnostics: &mut Diagnostics,
) -> Option<Query> {
    check_identifier(key, annotation.rename.as_ref(), diagnostics);
    let is_query =
        |name: &String| api.commands.get(name).is_some_and(|command| command.wrapper.is_query());
    let (commands, unknown): (Vec<_>, Vec<_>) =
        annotation.command.iter().cloned().partition(is_query);
    unknown.iter().for_each(|name| {
        report_unmatched_annotation(
            key,
            "query command",
            name,
            api.commands.keys(),
            api,
            diagnostics,
        )
    });
    let result = resolve_query_type(key, &annotation.ty, api, diagnostics)?;
    let input = match &annotation.input {
        Some(text) => Some(resolve_query_type(key, text, api, diagnostics)?),
        None => None,
    };
    let QueryAnnotation { parent, optional, rust, rename, template, .. } = annotation.clone();
    let query = Query {
        commands,
        result,
        input,
        parent,
        optional,
        rust,
        rename,
        multipart: annotation.multipart,
        template: template.is_some(),
    };
    diagnostics.check(validate_query(key, &query, api))?;
    (!query.commands.is_empty()).then_some(query)
}

/// Rejects each annotation key that does not apply to the result type or to the commands.
fn validate_query(key: &Name, query: &Query, api: &Api) -> Result<(), Diagnostic> {
    let (result, object) = (&query.result, api.get_object_type(&query.result.ty));
    let is_number =
        |input: &QueryType| input.ty.as_name().and_then(|name| api.get_primitive(name)).is_some();
    let takes_input = |name: &String| api.commands[name].wrapper.roles.contains(&Role::Bytes);
    let message = match &query.input {
        _ if query.parent && object.is_none() => {
            format!("`parent` requires a reference-counted handle, which `{}` is not", result.ty)
        }
        _ if query.parent && object.is_some_and(|object| object.annotation.unique) => {
            format!(
                "`parent` would create a second owner of a `{}`, which is not `Clone`",
                result.ty
            )
        }
        _ if query.optional && (!query.parent || result.is_array) => {
            "`optional` requires `parent`, and a result that is one handle".to_owned()
        }
        Some(input) if !is_number(input) => {
            "the `input` of a query must be a number or an array of numbers".to_owned()
        }
        Some(_)
            if key.span.file.role != FileRole::BuiltIn
                && !query.commands.iter().all(takes_input) =>
        {
            "`input` requires a command that has a safety classification and takes input bytes"
                .to_owned()
        }
        _ => {
            let check = |rust: &String| types::check_scalar_type(rust, &result.ty, api);
            return query.rust.iter().try_for_each(check).map_err(|error| error.at(&key.span));
        }
    };
    Err(make_annotation_error(key, message))
}

/// Parses the type `text` of an annotation; `None` if it is invalid or uses an undefined name.
pub fn resolve_query_type(
    key: &Name,
    text: &str,
    api: &Api,
    diagnostics: &mut Diagnostics,
) -> Option<QueryType> {
    let (ty, is_array) =
        diagnostics.check(c::parse_abstract_type(&Fragment::from_text(text, &key.span)))?;
    let mut query_type = QueryType { ty, is_array };
    if let Some(unknown) = find_unknown_type(&query_type.ty, api) {
        report_unmatched_annotation(key, "type", unknown, api.types.keys(), api, diagnostics);
        return None;
    }
    if let CType::Array { len, .. } = &mut query_type.ty {
        let text = len.to_string();
        let Some(value @ 1..=4096) = len
            .as_integer_literal()
            .map(|literal| literal.value)
            .or_else(|| api.constants.get(&text)?.value.as_int())
        else {
            report_unmatched_annotation(
                key,
                "array length",
                &text,
                api.constants.keys(),
                api,
                diagnostics,
            );
            return None;
        };
        **len = Expr::Literal(key.span.wrap(value.to_string()));
    }
    diagnostics.check(check_value_type(key, &query_type.ty, api)).map(|()| query_type)
}

/// A value is a named type that has a size, an array of such, or a pointer to a named type.
fn check_value_type(key: &Name, ty: &CType, api: &Api) -> Result<(), Diagnostic> {
    let is_sized = |ty: &CType| {
        ty.as_name().is_some()
            && !api.get_underlying_type(ty).is_void()
            && !matches!(api.get_underlying_type(ty), CType::Tag(_))
    };
    let is_value = match ty {
        CType::Array { of, .. } => is_sized(of),
        CType::Pointer { to, .. } => to.as_name().is_some(),
        _ => is_sized(ty),
    };
    if is_value {
        Ok(())
    } else {
        Err(make_annotation_error(
            key,
            format!("`{ty}` is not a valid type for a query or property value"),
        ))
    }
}
