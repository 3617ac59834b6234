//! The decoded files of an input.

use std::path::Path;
use std::sync::Arc;

use quick_xml::events::Event;

use super::checksum::verify_checksum;
use super::options::{Input, Origin, Overlay};
use super::store::Store;
use super::{builtin, text};
use crate::diagnostics::{Diagnostic, Diagnostics, FileRole, Result, SourceFile};

/// The files that define one API.
#[derive(Clone, Debug)]
pub struct Sources {
    pub registry: Arc<SourceFile>,
    /// Partial registries that add to `registry`.
    pub overlays: Vec<Arc<SourceFile>>,
    /// Annotation files, the built-in ones first.
    pub annotations: Vec<Arc<SourceFile>>,
    #[cfg(feature = "spec")]
    pub specification: Option<super::SpecificationFiles>,
}

impl Sources {
    /// A copy without the built-in descriptions, for a caller that generates no docs.
    pub fn without_descriptions(&self) -> Self {
        let mut sources = self.clone();
        sources.annotations.retain(|file| file.name != builtin::DESCRIPTIONS.0);
        sources
    }

    /// Returns a copy that also has `overlays`, and their XML files.
    pub fn with_overlays(&self, overlays: &[Overlay]) -> Result<(Self, Vec<Arc<SourceFile>>)> {
        let input = Input { overlays: overlays.to_vec(), ..Input::default() };
        let added = Self::from_registry(Ok(self.registry.clone()), &input)?;
        let mut sources = self.clone();
        let append = |files: &mut Vec<Arc<SourceFile>>, mut added: Vec<Arc<SourceFile>>| {
            added.retain(|new| files.iter().all(|old| old.text != new.text));
            files.extend(added);
        };
        append(&mut sources.overlays, added.overlays.clone());
        append(&mut sources.annotations, added.annotations);
        Ok((sources, added.overlays))
    }

    /// Reads the overlays and annotations of `input`. Reports every file that cannot be read,
    /// including `registry`.
    pub fn from_registry(
        registry: Result<Arc<SourceFile>, Diagnostic>,
        input: &Input,
    ) -> Result<Self> {
        let mut errors = Diagnostics::default();
        let registry = errors.check(registry);
        let mut read_file = |path: &Path, role| errors.check(text::read_text(path, role));
        let (mut overlays, mut annotations) = (Vec::new(), builtin::get_annotations());
        for overlay in &input.overlays {
            match overlay {
                Overlay::File(path) => overlays.extend(read_file(path, FileRole::Overlay)),
                Overlay::BuiltIn(overlay) => {
                    overlays.push(overlay.get_xml());
                    annotations.push(overlay.get_annotations());
                }
            }
        }
        for path in input.list_annotation_files() {
            annotations.extend(read_file(&path, FileRole::User));
        }
        match registry {
            Some(registry) if errors.is_empty() => Ok(Self {
                registry,
                overlays,
                annotations,
                #[cfg(feature = "spec")]
                specification: None,
            }),
            _ => Err(errors),
        }
    }
}

/// Reads every file of `input`.
pub fn load_sources(input: &Input, store: &Store) -> Result<Sources> {
    let sources = Sources::from_registry(load_registry(input, store), input)?;
    #[cfg(feature = "spec")]
    if let Some(origin) = &input.specification {
        let files = super::load_specification(origin, &input.registry, &sources.registry, store)?;
        return Ok(Sources { specification: Some(files), ..sources });
    }
    Ok(sources)
}

/// Reads the registry of `input`, and verifies its checksum.
pub fn load_registry(input: &Input, store: &Store) -> Result<Arc<SourceFile>, Diagnostic> {
    let pinned_checksum = input.sha256.as_ref();
    let (name, bytes) = match &input.registry {
        Origin::Release(release) => {
            (release.get_registry_path(), store.fetch_release(release, pinned_checksum)?)
        }
        Origin::File(path) => {
            let name = path.display().to_string();
            let bytes = text::read_bytes(path, text::SIZE_LIMIT).map_err(|error| {
                error.help("specify the path of Khronos's cl.xml, or a release instead of a file")
            })?;
            verify_checksum(&name, &bytes, pinned_checksum)?;
            (name, bytes)
        }
    };
    text::decode_text(name, &bytes, FileRole::Registry)
}

/// Whether `xml` is an overlay: it has an `<extension>` element and no `<feature>` element.
pub fn is_overlay(xml: &str) -> bool {
    let mut reader = quick_xml::Reader::from_str(xml);
    let mut has_extension = false;
    loop {
        match reader.read_event() {
            Ok(Event::Start(tag) | Event::Empty(tag)) => match tag.name().as_ref() {
                "feature" => return false,
                "extension" => has_extension = true,
                _ => {}
            },
            Ok(Event::Eof) => return has_extension,
            Ok(_) => {}
            Err(_) => return false,
        }
    }
}
