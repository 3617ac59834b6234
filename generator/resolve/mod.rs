//! Resolves the registry, overlays and annotations into one [`Api`]. Each file is one pass.

mod allowed;
mod commands;
mod confinement;
mod const_typedefs;
mod corrections;
mod cycles;
mod descriptions;
mod facts;
mod features;
mod hooks;
mod merge;
mod override_rules;
mod providers;
mod queries;
mod references;
mod revisions;
mod roles;
#[cfg(feature = "spec")]
mod specification;
mod types;
mod uses;
mod values;

pub use commands::hash_signature;
pub use confinement::remove_confined_errors;
#[cfg(feature = "cli")]
pub use const_typedefs::apply_const_typedefs;
pub use facts::{QueryCommands, list_accepting_commands, resolve_facts};
pub use merge::Merged;
pub use roles::names::{KEY_PARAM, get_idiomatic_param_name, is_base_type, remove_implied_verb};
pub use uses::collect_uses;
pub use values::{Evaluator, IntType, Number, is_stdint_constant};

use crate::diagnostics::{Code, Diagnostic, Diagnostics, FileRole, Name, Result, Severity};
use crate::model::{Annotations, Api, Registry};
use crate::parallel;

/// Resolves every name, computes every value, and assigns every role. A pass removes each invalid
/// definition, so that later passes report only independent errors.
pub fn resolve(
    mut registry: Registry,
    mut annotations: Annotations,
    diagnostics: &mut Diagnostics,
) -> Result<Api> {
    corrections::apply_corrections(&mut registry, &annotations, diagnostics);
    const_typedefs::apply_const_typedefs(&mut registry.definitions);
    let mut merged = merge::merge_definitions(&mut registry, &annotations, diagnostics);
    let Registry { blocks, invalid_names, .. } = registry;
    let mut api = Api { blocks, invalid_names, words: annotations.words.clone(), ..Api::default() };
    api.icd_slots =
        annotations.types.iter().flat_map(|(_, annotation)| annotation.slots.clone()).collect();
    features::resolve_features(registry.features, &annotations, &mut api, diagnostics);
    references::check_references(
        &mut merged,
        &registry.unbound,
        &annotations,
        &mut api,
        diagnostics,
    );
    types::define_types(&merged, &annotations, &mut api, diagnostics);
    types::mark_bitfields(&registry.bitfield_groups, &mut api);
    values::define_constants(&merged, &annotations, &mut api, diagnostics);
    types::compute_layouts(&merged, &mut api, diagnostics);
    commands::mark_objects(&merged, &annotations, &mut api, diagnostics);
    allowed::attach_allowed_values(&annotations, &mut api, diagnostics);
    commands::define_commands(&merged, &annotations, &mut api, diagnostics);
    hooks::attach_hooks(&annotations, &mut api, diagnostics);
    roles::names::mark_query_key_types(&mut api);
    providers::assign_providers(&merged, &annotations, &mut api, diagnostics);
    queries::attach_queries(&annotations, &mut api, diagnostics);
    #[cfg(feature = "spec")]
    specification::attach_specification(&mut annotations, &mut api);
    facts::apply_facts(&mut annotations, &mut api);
    revisions::attach_revision_rules(&annotations, &mut api, diagnostics);
    api.customized_names = override_rules::collect_customized_names(&annotations, &api);
    override_rules::check_overrides(&annotations, &api, diagnostics);
    descriptions::attach_descriptions(&mut annotations, &mut api, diagnostics);
    parallel::drop_in_background((merged, annotations));
    diagnostics.stop_on_error()?;
    Ok(api)
}

/// Reports a name that is not among `known`, and suggests the nearest that is.
fn report_undefined_name<'a>(
    expected_kind: &str,
    name: &Name,
    known: impl IntoIterator<Item = &'a str>,
    diagnostics: &mut Diagnostics,
) {
    if diagnostics.is_below_limit(Severity::Error) {
        let error =
            Diagnostic::error(Code::UndefinedName, format!("undefined {expected_kind} `{name}`"));
        diagnostics.push(error.at(&name.span).suggest(name, known));
    }
}

/// Reports that the annotation at `key` refers to the undefined `name`. Built-in annotations
/// apply to every release, so for them that is not an error.
fn report_unmatched_annotation<'a>(
    key: &Name,
    expected_kind: &str,
    name: &str,
    known: impl IntoIterator<Item = &'a String>,
    api: &Api,
    diagnostics: &mut Diagnostics,
) {
    if key.span.file.role != FileRole::BuiltIn
        && !api.invalid_names.contains(name)
        && diagnostics.is_below_limit(Severity::Error)
    {
        let error = Diagnostic::error(
            Code::UnmatchedAnnotation,
            format!("the annotation refers to an undefined {expected_kind}: `{name}`"),
        );
        diagnostics.push(error.at(&key.span).suggest(name, known.into_iter().map(String::as_str)));
    }
}

/// An error in the annotation at `key`.
fn make_annotation_error(key: &Name, message: impl Into<String>) -> Diagnostic {
    Diagnostic::error(Code::InvalidAnnotation, message).at(&key.span)
}

/// Checks that an annotation's text is a valid identifier for generated code.
fn check_identifier(key: &Name, text: Option<&String>, diagnostics: &mut Diagnostics) {
    if let Some(text) = text.filter(|text| !crate::c::is_identifier(text)) {
        diagnostics.push(make_annotation_error(key, format!("`{text}` is not an identifier")));
    }
}
