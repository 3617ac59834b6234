//! The properties that the fuzz targets and the seeded tests check.

use std::sync::LazyLock;

use super::headers::ImportRequest;
use super::validation::Base;
use crate::diagnostics::{Diagnostics, FileRole, SourceFile};
use crate::input::{Input, Sources};
use crate::{parse, resolve};

static BASE: LazyLock<Base> = LazyLock::new(|| {
    let sample =
        SourceFile::new("sample", include_str!("../../registry/sample.xml"), FileRole::Registry);
    let mut base =
        super::load_base(&Sources::from_registry(Ok(sample), &Input::default()).unwrap()).unwrap();
    // These are most of the cost of resolving, and apply only to the registry's names.
    (base.annotations.commands, base.annotations.queries) = Default::default();
    base
});

fn create_request(text: &str) -> ImportRequest {
    let headers = vec![SourceFile::new("acme.h", text.to_owned(), FileRole::Overlay)];

    ImportRequest { headers, extension: "cl_acme_rest".to_owned(), macros: Vec::new() }
}

/// Preprocesses and parses `text`, which must not panic. It is much faster than [`check_header`].
#[cfg(fuzzing)]
pub fn parse_header(text: &str) {
    let _ = super::headers::read_headers(&create_request(text), &BASE.api, &mut Default::default());
}

/// Imports `text` against the sample, and returns whether that succeeds. Panics unless the
/// written files are valid.
pub fn check_header(text: &str) -> bool {
    let Ok(import) = super::import_headers(&create_request(text), &BASE) else { return false };
    let [xml, toml] = [(0, FileRole::Overlay), (1, FileRole::User)].map(|(index, role)| {
        SourceFile::new("output", import.tree.files[index].text.clone(), role)
    });
    let (mut registry, mut diagnostics) = (BASE.registry.clone(), Diagnostics::default());
    registry.append(parse::parse_registry(&xml, &mut diagnostics));
    parse::parse_annotations(&toml, &mut diagnostics);
    resolve::resolve(registry, BASE.annotations.clone(), &mut diagnostics).unwrap();
    true
}
