//! The embedded files of `registry/`.

use std::sync::Arc;

use crate::diagnostics::{Code, Diagnostic, FileRole, SourceFile};

/// The name that diagnostics show for a file, and its text.
type EmbeddedFile = (&'static str, &'static str);

macro_rules! embed {
    ($path:literal) => {
        (concat!("builtin:", $path), include_str!(concat!("../../registry/", $path)))
    };
}

pub const RELEASES: &str = include_str!("../../registry/releases.toml");
pub const SAMPLE: &str = include_str!("../../registry/sample.xml");

/// The annotations that only the generated docs use.
pub const DESCRIPTIONS: EmbeddedFile = embed!("annotations/descriptions.toml");

const ANNOTATIONS: &[EmbeddedFile] = &[
    embed!("annotations/types.toml"),
    embed!("annotations/constants.toml"),
    embed!("annotations/corrections.toml"),
    embed!("annotations/commands.toml"),
    embed!("annotations/preconditions.toml"),
    embed!("annotations/extensions.toml"),
    embed!("annotations/queries.toml"),
    embed!("annotations/docs.toml"),
    DESCRIPTIONS,
    embed!("annotations/lint.toml"),
    embed!("quirks.toml"),
];

pub const OVERLAYS: &[BuiltInOverlay] = &[
    BuiltInOverlay {
        name: "amd",
        xml: embed!("overlays/amd.xml"),
        toml: embed!("overlays/amd.toml"),
    },
    BuiltInOverlay {
        name: "nvidia",
        xml: embed!("overlays/nvidia.xml"),
        toml: embed!("overlays/nvidia.toml"),
    },
    BuiltInOverlay {
        name: "opencl-sys",
        xml: embed!("overlays/opencl-sys.xml"),
        toml: embed!("overlays/opencl-sys.toml"),
    },
];

const PROFILES: &[(&str, EmbeddedFile)] = &[("opencl-sys", embed!("profiles/opencl-sys.toml"))];

/// Returns the file of the built-in profile `name`.
pub fn get_built_in_profile(name: &str) -> Result<Arc<SourceFile>, Diagnostic> {
    let Some(&(_, (path, text))) = PROFILES.iter().find(|(known, _)| *known == name) else {
        let names: Vec<_> = PROFILES.iter().map(|(name, _)| *name).collect();
        return Err(Diagnostic::error(Code::InvalidValue, format!("unknown profile `{name}`"))
            .help(format!("specify a `.toml` file, or one of: {}", names.join(", "))));
    };
    Ok(SourceFile::new(path, text, FileRole::BuiltIn))
}

/// Returns the annotations that every run reads.
pub fn get_annotations() -> Vec<Arc<SourceFile>> {
    ANNOTATIONS.iter().map(|&(name, text)| SourceFile::new(name, text, FileRole::BuiltIn)).collect()
}

/// A vendor's overlay and its annotations.
#[derive(Debug)]
pub struct BuiltInOverlay {
    pub name: &'static str,
    xml: EmbeddedFile,
    toml: EmbeddedFile,
}

impl BuiltInOverlay {
    pub fn get_xml(&self) -> Arc<SourceFile> {
        SourceFile::new(self.xml.0, self.xml.1, FileRole::Overlay)
    }

    pub fn get_annotations(&self) -> Arc<SourceFile> {
        SourceFile::new(self.toml.0, self.toml.1, FileRole::BuiltIn)
    }
}
