//! Converts C headers to an overlay and its annotation file.
//!
//! `headers` preprocesses and parses the headers into entries. The entries then get types and
//! extensions, lose those that the registry has, and are resolved with it until none is invalid.

mod annotation_file;
mod constant_types;
mod declarations;
mod duplicates;
mod entry;
mod extensions;
#[cfg(any(test, fuzzing))]
pub mod fuzzing;
mod headers;
mod macro_definitions;
mod overlay_file;
mod param_names;
mod preprocess;
mod scope;
mod sections;
mod statements;
#[cfg(test)]
mod tests;
mod type_names;
mod validation;
mod values;

use entry::Report;
pub use headers::ImportRequest;
pub use validation::Base;

use crate::diagnostics::{Code, Diagnostic, Diagnostics, FileRole, Result, SourceFile};
use crate::emit::{self, File, FileTree, WritePolicy};
use crate::input::Sources;
use crate::parallel;
use crate::pipeline;

/// The result of an import.
pub struct Import {
    /// The overlay, then the annotation file.
    pub tree: FileTree,
    /// Each new extension, and the number of its definitions.
    pub extensions: Vec<(String, usize)>,
    /// What is skipped, in the order of the headers.
    pub warnings: Vec<Diagnostic>,
}

pub fn load_base(sources: &Sources) -> Result<Base> {
    let mut parsed = Default::default();
    let api = pipeline::resolve_sources(
        sources,
        &mut Diagnostics::default(),
        |registry, annotations| {
            parsed = parallel::join(|| registry.clone(), || annotations.clone());
        },
    )?;
    let (registry, annotations) = parsed;
    Ok(Base { registry, annotations, api })
}

pub fn import_headers(request: &ImportRequest, base: &Base) -> Result<Import> {
    let name = request.extension.as_str();
    emit::check_extension_name(name)?;
    let mut report = Report::default();
    let mut headers = headers::read_headers(request, &base.api, &mut report)?;
    constant_types::assign_constant_types(&mut headers.entries, &headers.outlines, &base.api);
    sections::assign_extensions(&mut headers, name, &base.api);
    duplicates::remove_duplicates(&mut headers.entries, &base.api, &mut report);
    let has_default_entries = headers.entries.iter().any(|entry| entry.extensions == [name]);
    if has_default_entries && base.api.features.contains_key(name) {
        let message =
            format!("the registry already has `{name}`, so it cannot get new definitions");
        return Err(Diagnostic::error(Code::DuplicateDefinition, message)
            .help("use another `--name`")
            .into());
    }
    let default_name =
        SourceFile::new("--name", name.to_owned(), FileRole::Overlay).create_span(0..name.len());
    let overlay =
        validation::build_overlay(headers, &default_name.wrap(name.to_owned()), base, &mut report)?;

    let mut warnings = report.warnings;
    warnings.sort_by_key(|warning| {
        let span = warning.get_primary_span()?;
        Some((
            request.headers.iter().position(|file| std::sync::Arc::ptr_eq(file, &span.file)),
            span.range.start,
        ))
    });
    let file_names = request.headers.iter().map(|file| headers::get_file_name(&file.name));
    let xml = overlay_file::format_overlay(
        &overlay,
        &Vec::from_iter(file_names).join(", "),
        &warnings,
        &base.api,
    );
    let files = [("xml", xml), ("toml", annotation_file::format_annotations(&overlay, name))].map(
        |(suffix, text)| {
            File::new(format!("{name}.{suffix}"), text).with_policy(WritePolicy::CreateNew)
        },
    );
    let extensions =
        overlay.extensions.iter().map(|it| (it.name.value.clone(), it.entries.len())).collect();
    Ok(Import {
        tree: FileTree { files: files.into(), ..FileTree::default() },
        extensions,
        warnings,
    })
}
