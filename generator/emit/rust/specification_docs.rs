//! Renders the specification's prose as the doc comments of commands and constants.

use std::sync::Arc;

use super::code_writer::SpecificationDocs;
use super::markdown::Markdown;
use crate::config::Layer;
use crate::model::{Command, CommandText, Inline, Item, Specification};
use crate::parallel;
use crate::plan::{BindingPlan, DocLinks};

/// Returns the docs of the raw crate and of the safe crate. Without a specification, both are empty.
pub fn render_specification(plan: &BindingPlan) -> [SpecificationDocs; 2] {
    let api = plan.raw.gates.api;
    let Some(specification) = &api.specification else { return Default::default() };
    let (links, names) = (DocLinks::new(plan), api.list_items_with_prose());
    let render_layer = |layer| {
        let render_item = |name: &&str| {
            let command = api.commands.get(*name);
            let params = command.iter().flat_map(|command| &command.signature.params);
            let mut out = Markdown::new(&links, layer, params.map(|it| it.name.as_str()).collect());
            match command.zip(specification.commands.get(*name)) {
                Some((command, text)) => write_command(&mut out, command, text, layer),
                None => write_constant(&mut out, name, specification),
            }
            ((*name).to_owned(), out.into_doc_comment())
        };
        let is_generated = layer == Layer::Sys || plan.safe.is_some();
        let names = if is_generated { &names[..] } else { &[] };
        Arc::new(parallel::map(names, render_item).into_iter().collect())
    };
    [Layer::Sys, Layer::Safe].map(render_layer)
}

fn write_command(out: &mut Markdown, command: &Item<Command>, text: &CommandText, layer: Layer) {
    out.write_heading(&format!("# Specification of `{}`", command.name));
    if layer == Layer::Safe {
        let note = "This section describes the C function, with its parameters and units.";
        out.write_paragraph(&[Inline::Text(note.to_owned())]);
    }
    out.write_prose(&text.description);
    if !text.params.is_empty() {
        out.write_heading("## Parameters");
        out.write_list("- ", &text.params, |out, param| out.write_prose(&param.description));
    }
    // An annotation can override the list of codes.
    let errors = command.errors.iter().filter_map(|code| text.errors.get_key_value(code));
    let errors: Vec<_> = errors.filter(|(_, conditions)| !conditions.is_empty()).collect();
    if !errors.is_empty() {
        out.write_heading("## Error conditions");
        out.write_list("- ", errors, |out, (code, conditions)| {
            out.write_paragraph(&[Inline::Reference(code.clone())]);
            out.write_list("- ", conditions, |out, condition| out.write_prose(condition));
        });
    }
}

fn write_constant(out: &mut Markdown, name: &str, specification: &Specification) {
    let meaning = specification.constants.get(name);
    meaning.iter().for_each(|meaning| out.write_prose(meaning));
    // A few constants are the keys of both a property and a query.
    let query = specification.queries.get(name).map(|row| &row.description);
    if let Some(description) = query.filter(|it| !it.is_empty() && Some(*it) != meaning) {
        if meaning.is_some() {
            out.write_paragraph(&[Inline::Strong("As a query:".to_owned())]);
        }
        out.write_prose(description);
    }
}
