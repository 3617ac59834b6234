//! The details of a name, or of the constants that have a value.

use super::detail_view::DetailView;
use super::list::{format_status, list_provided_names};
use crate::config::Layer;
use crate::diagnostics::{Code, Diagnostic, Diagnostics, find_nearest};
use crate::model::{Api, Command, Constant, Feature, Item, Macro, Safety, Type};
use crate::resolve::hash_signature;
use crate::{c, pipeline};

/// Describes an item, a version, an extension, or each constant that has an integer value.
pub fn describe_subject(
    api: &Api,
    subject: &str,
    diagnostics: &mut Diagnostics,
) -> Result<String, Diagnostic> {
    let views = match c::parse_integer(subject) {
        Some(value) => describe_constants_with_value(api, value).ok_or_else(|| {
            Diagnostic::error(Code::NoMatch, format!("no constant has the value {subject}"))
        })?,
        None => vec![describe_name(api, subject).ok_or_else(|| make_no_match_error(api, subject))?],
    };
    let rust_items = pipeline::list_public_items(api, Layer::Safe).unwrap_or_else(|errors| {
        diagnostics.extend(errors.into_warnings("cannot show the safe crate"));
        Vec::new()
    });
    let texts = views.into_iter().map(|view| view.with_safe_items(&rust_items).render());
    Ok(Vec::from_iter(texts).join("\n"))
}

fn describe_constants_with_value(api: &Api, value: i128) -> Option<Vec<DetailView>> {
    let constants = api.constants.values().filter(|item| item.value.as_int() == Some(value));
    let views: Vec<_> = constants.map(|item| describe_constant(api, item)).collect();
    (!views.is_empty()).then_some(views)
}

fn describe_name(api: &Api, name: &str) -> Option<DetailView> {
    let find_version =
        || Some(api.iter_versions().find(|(_, number)| Ok(*number) == name.parse())?.0);
    (api.commands.get(name).map(|item| describe_command(api, item)))
        .or_else(|| api.constants.get(name).map(|item| describe_constant(api, item)))
        .or_else(|| api.types.get(name).map(|item| describe_type(api, item)))
        .or_else(|| api.macros.get(name).map(|item| describe_macro(api, item)))
        .or_else(|| {
            api.features
                .get(name)
                .or_else(find_version)
                .map(|feature| describe_feature(api, feature))
        })
}

/// Suggests the shortest name that contains `name`, or else the most similar name.
fn make_no_match_error(api: &Api, name: &str) -> Diagnostic {
    let names = || api.iter_names().chain(api.features.keys().map(String::as_str));
    let lowercase_name = name.to_ascii_lowercase();
    let superstrings = names().filter(|known| known.to_ascii_lowercase().contains(&lowercase_name));
    let help = match superstrings
        .min_by_key(|known| known.len())
        .or_else(|| find_nearest(name, names()))
    {
        Some(suggestion) => format!("did you mean `{suggestion}`?"),
        None => "specify a C name, a version such as 1.2, or a value such as -38".to_owned(),
    };
    Diagnostic::error(Code::NoMatch, format!("no item, version or extension is named `{name}`"))
        .help(help)
}

fn describe_command(api: &Api, item: &Item<Command>) -> DetailView {
    let safety_requirements = match &item.wrapper.safety {
        Safety::Unsafe(safety_requirements) => Some(safety_requirements),
        _ => None,
    };
    DetailView::from_item(
        api,
        "command",
        item,
        format!("{};", item.signature.to_c_prototype(&item.name)),
    )
    .with_row("Summary", &item.summary)
    .with_row("Wrapper", [item.wrapper.safety.as_str()])
    .with_row("Safety", safety_requirements)
    .with_row("Signature", [hash_signature(&item.signature)])
    .with_row("Errors", &item.errors)
    .with_row("Reference", &item.page)
}

fn describe_constant(api: &Api, item: &Item<Constant>) -> DetailView {
    let decimal = item.value.as_int().map(|value| value.to_string());
    let decimal = decimal.filter(|decimal| *decimal != item.value.to_string());
    let decimal = decimal.map(|decimal| format!(" ({decimal})")).unwrap_or_default();
    let query = item.query.iter().flat_map(|query| {
        query.commands.iter().map(|command| format!("{command} returns {}", query.result))
    });
    let kind = if item.is_error { "error code" } else { "constant" };
    DetailView::from_item(api, kind, item, format!("#define {} {}", item.name, item.expr))
        .with_row("Value", [format!("{}{decimal}", item.value)])
        .with_row("Type", &item.types)
        .with_row("Query", query)
}

fn describe_type(api: &Api, item: &Item<Type>) -> DetailView {
    let constants = api.constants.values().filter(|constant| constant.types.contains(&item.name));
    DetailView::from_item(
        api,
        "type",
        item,
        format!("typedef {};", api.inline_nested_records(&item.ty).to_c_declaration(&item.name)),
    )
    .with_row("Layout", item.layouts.first().map(|layout| format!("{layout} on 64-bit targets")))
    .with_row("Constants", constants.map(|constant| &constant.name))
}

fn describe_macro(api: &Api, item: &Item<Macro>) -> DetailView {
    let definition = format!("#define {}({}) {}", item.name, item.params.join(", "), item.body);
    DetailView::from_item(api, "macro", item, definition).with_row("Type", [&item.ty])
}

fn describe_feature(api: &Api, feature: &Feature) -> DetailView {
    let kind = feature.version.map_or("extension".to_owned(), |number| format!("OpenCL {number}"));
    let view = DetailView::new(&feature.name, &kind)
        .with_row("Revision", feature.format_revision())
        .with_row("Status", format_status(feature).split_terminator("; "))
        .with_row("Enables", &feature.enables)
        .with_row("Defined", [&feature.name.span]);
    let capitalize = |kind: &str| kind[..1].to_uppercase() + &kind[1..];
    list_provided_names(api, feature)
        .into_iter()
        .fold(view, |view, (kind, names)| view.with_row(&capitalize(kind), names))
}
