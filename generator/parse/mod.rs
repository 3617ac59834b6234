//! Parses XML into a [`Registry`], and TOML into [`Annotations`].

mod annotations;
mod definitions;
mod depends;
mod features;
mod outline;
mod registry;
mod schema;
#[cfg(feature = "spec")]
mod specification;
mod xml;

pub use annotations::parse_annotations;
pub use definitions::MAX_PARAMS;
pub use depends::{check_alternative_count, parse_depends};
pub use outline::{Outline, Subject};
pub use registry::parse_registry;

use crate::diagnostics::{Diagnostics, Result};
use crate::input::Sources;
use crate::model::{Annotations, Registry};
use crate::parallel;

/// Parses every file. Errors in single definitions stay in `diagnostics`, so that `resolve` can
/// add its own. Only XML that cannot be parsed at all returns an error.
pub fn parse_sources(
    sources: &Sources,
    diagnostics: &mut Diagnostics,
) -> Result<(Registry, Annotations)> {
    let xml: Vec<_> = [&sources.registry].into_iter().chain(&sources.overlays).cloned().collect();
    let ((registry, xml_diagnostics), (annotations, toml_diagnostics)) = parallel::join(
        || parallel::map_and_merge(&xml, parse_registry, Registry::append),
        || parse_annotation_sources(sources),
    );
    diagnostics.extend(xml_diagnostics.into_iter().chain(toml_diagnostics));
    if registry.unreadable {
        diagnostics.stop_on_error()?;
    }
    Ok((registry, annotations))
}

/// Parses the annotation files and, if it is an input, the specification.
fn parse_annotation_sources(sources: &Sources) -> (Annotations, Diagnostics) {
    let parse_files =
        || parallel::map_and_merge(&sources.annotations, parse_annotations, Annotations::append);
    #[cfg(feature = "spec")]
    if let Some(files) = &sources.specification {
        let ((annotations, mut diagnostics), (specification, in_asciidoc)) =
            parallel::join(parse_files, || specification::parse_specification(files));
        diagnostics.extend(in_asciidoc);
        return (Annotations { specification: Some(specification), ..annotations }, diagnostics);
    }
    parse_files()
}
