//! Reports annotations that disagree with the specification.

use super::report::Report;
use crate::diagnostics::{Code, Name};
use crate::model::{Annotations, Api, CommandText, Map, Query, QueryRow, Set};
use crate::resolve::resolve_facts;

/// The key of the annotation that sets each fact, by command or constant.
#[derive(Default)]
pub struct AnnotatedFacts {
    errors: Map<String, Name>,
    pages: Map<String, (Name, String)>,
    queries: Map<String, Name>,
}

impl AnnotatedFacts {
    pub fn new(annotations: &Annotations) -> Self {
        let mut facts = Self::default();
        for (key, annotation) in &annotations.commands {
            if !annotation.errors.is_empty() {
                facts.errors.insert(key.to_string(), key.clone());
            }
            if let Some(page) = &annotation.page {
                facts.pages.insert(key.to_string(), (key.clone(), page.clone()));
            }
        }
        let keys = annotations.queries.iter().map(|(key, _)| key);
        facts.queries.extend(keys.map(|key| (key.to_string(), key.clone())));
        facts
    }
}

pub fn check_specification(api: &Api, annotated: &AnnotatedFacts, report: &mut Report) {
    let Some(specification) = &api.specification else { return };
    for (name, text) in &specification.commands {
        if let Some(key) = annotated.errors.get(name).filter(|_| !text.errors.is_empty()) {
            check_errors(key, &api.commands[name].errors, text, report);
        }
        if let (Some((key, page)), Some(expected)) = (annotated.pages.get(name), &text.page)
            && page != expected
        {
            let message =
                format!("`{key}` has `page = {page:?}`, but its reference page is `{expected}`");
            report.add_warning(Code::SpecificationMismatch, key, message, |warning| {
                warning.label(&text.span, "the reference page")
            });
        }
    }
    for (name, row) in &specification.queries {
        if let (Some(key), Some(query)) = (annotated.queries.get(name), &api.constants[name].query)
        {
            check_query(key, query, row, api, report);
        }
    }
}

fn check_errors(key: &Name, errors: &[String], text: &CommandText, report: &mut Report) {
    let (actual, expected) = (Set::from_iter(errors), Set::from_iter(text.errors.keys()));
    let describe_difference = |verb: &str, codes: &Set<&String>, other: &Set<&String>| {
        let codes: Vec<_> = codes.difference(other).map(|code| format!("`{code}`")).collect();
        (!codes.is_empty()).then(|| format!("{verb} {}", codes.join(", ")))
    };
    let differences = [
        describe_difference("omits", &expected, &actual),
        describe_difference("adds", &actual, &expected),
    ];
    let differences: Vec<_> = differences.into_iter().flatten().collect();
    if !differences.is_empty() {
        let message = format!(
            "`errors` of `{key}` differs from the specification: it {}",
            differences.join(" and ")
        );
        report.add_warning(Code::SpecificationMismatch, key, message, |warning| {
            let help = format!("the specification has `errors = {:?}`", Vec::from_iter(&expected));
            warning.label(&text.span, "the specification of the command").help(help)
        });
    }
}

fn check_query(key: &Name, query: &Query, row: &QueryRow, api: &Api, report: &mut Report) {
    let Some(expected) = resolve_facts(&row.key, &row.facts, api) else { return };
    let describe_types = |query: &Query| {
        let input = query.input.as_ref().map_or_default(|input| format!(" with input `{input}`"));
        format!("`{}`{input}", query.result)
    };
    let (actual_types, expected_types) = (describe_types(query), describe_types(&expected));
    let message = if actual_types != expected_types {
        format!(
            "`{key}` is annotated as {actual_types}, but the specification has {expected_types}"
        )
    } else if !row.facts.command.is_empty()
        && !row.facts.command.iter().any(|command| query.commands.contains(command))
    {
        format!(
            "`{key}` is annotated as a query of `{}`, but the specification has `{}`",
            query.commands.join("`, `"),
            expected.commands.join("`, `")
        )
    } else {
        return;
    };
    report.add_warning(Code::SpecificationMismatch, key, message, |warning| {
        warning.label(&row.key.span, "the row in the specification")
    });
}
