//! One output: its kind, its selection and its directory.

use std::path::{Path, PathBuf};

use super::bindings::BindingsOptions;
use super::options::Layer;
use super::selection::{Pattern, Selection};
use super::table_reader::{TableReader, make_value_error};
use super::values::CrateName;
use crate::diagnostics::{Code, Diagnostic};

/// What an output consists of. Each variant has a back end, which `pipeline` calls.
#[derive(Clone, Debug)]
pub enum OutputKind {
    /// A `-sys` crate and a safe crate, in subdirectories of the output directory.
    Bindings(Box<BindingsOptions>),
    /// A driver for tests. The output directory is the crate's directory.
    StubDriver { name: CrateName },
    /// A layer for the ICD loader, which prints each call if `trace` is set. The output directory
    /// is the crate's directory.
    LoaderLayer { name: CrateName, trace: bool },
    /// One C header for each selected extension.
    CHeaders,
}

impl OutputKind {
    /// The default crate name and directory of a stub driver.
    pub const DEFAULT_STUB_NAME: &str = "opencl-stub";
    /// The default crate name and directory of a loader layer.
    pub const DEFAULT_LAYER_NAME: &str = "opencl-layer";

    pub fn get_default_directory(&self) -> &'static Path {
        Path::new(match self {
            Self::Bindings(_) => "generated",
            Self::StubDriver { .. } => Self::DEFAULT_STUB_NAME,
            Self::LoaderLayer { .. } => Self::DEFAULT_LAYER_NAME,
            Self::CHeaders => "include",
        })
    }

    /// Reads `kind`, and the keys that are specific to that kind.
    fn read(table: &mut TableReader, config_directory: &Path) -> Option<Self> {
        let kind = table.read_spanned::<String>("kind");
        Some(match kind.as_ref().map_or("bindings", |kind| kind.as_str()) {
            "bindings" => Self::Bindings(BindingsOptions::read(table, config_directory).into()),
            "stub-driver" => {
                let default_name = || Self::DEFAULT_STUB_NAME.parse().ok();
                Self::StubDriver { name: table.read_value("name").or_else(default_name)? }
            }
            "loader-layer" => {
                let default_name = || Self::DEFAULT_LAYER_NAME.parse().ok();
                let trace = table.read_bool("trace").unwrap_or_default();
                Self::LoaderLayer { name: table.read_value("name").or_else(default_name)?, trace }
            }
            "header" => Self::CHeaders,
            _ => {
                let reason = "expected `bindings`, `stub-driver`, `loader-layer` or `header`";
                table.errors.push(make_value_error("kind", reason, &kind?.span));
                return None;
            }
        })
    }
}

/// One output. The default is bindings for the whole input, in `generated/`.
#[derive(Clone, Debug)]
pub struct Output {
    pub kind: OutputKind,
    pub selection: Selection,
    pub directory: PathBuf,
}

impl Default for Output {
    fn default() -> Self {
        let kind = OutputKind::Bindings(Box::default());
        let directory = kind.get_default_directory().to_owned();
        Self { kind, selection: Selection::default(), directory }
    }
}

impl Output {
    /// Returns an error if `selection` conflicts with `kind`. Sets `selection.extension_only`.
    pub fn new(
        kind: OutputKind,
        mut selection: Selection,
        directory: PathBuf,
    ) -> Result<Self, Diagnostic> {
        selection.extension_only = match &kind {
            OutputKind::Bindings(options) => {
                options.validate(&selection)?;
                options.base.is_some()
            }
            OutputKind::StubDriver { .. } | OutputKind::LoaderLayer { .. }
                if !selection.only.is_empty() =>
            {
                let message = "a stub driver or loader layer does not support `only` or `--only`";
                return Err(Diagnostic::error(Code::ConflictingOptions, message)
                    .help("select its commands with `api` and `extensions`"));
            }
            OutputKind::StubDriver { .. } | OutputKind::LoaderLayer { .. } => false,
            OutputKind::CHeaders => true,
        };
        Ok(Self { kind, selection, directory })
    }

    /// Reads an `[[output]]` table. Returns `None` after recording an error in `table`.
    pub(super) fn read(table: &mut TableReader, config_directory: &Path) -> Option<Self> {
        let Some(kind) = OutputKind::read(table, config_directory) else {
            table.ignore_remaining_keys();
            return None;
        };
        let mut selection = Selection::default();
        if !matches!(kind, OutputKind::CHeaders) {
            selection.api = table.read_value("api");
            selection.only = read_patterns(table, "only").unwrap_or_default();
        }
        selection.extensions = read_patterns(table, "extensions");
        let directory: PathBuf =
            table.read_value("out").unwrap_or_else(|| kind.get_default_directory().to_owned());
        let output = Self::new(kind, selection, config_directory.join(directory));
        table.errors.check(output.map_err(|error| error.at(&table.span)))
    }

    /// Returns the name of its crate or, for headers, of its directory.
    #[cfg(feature = "cli")]
    pub fn get_name(&self) -> String {
        match &self.kind {
            OutputKind::Bindings(options) => options.name.to_string(),
            OutputKind::StubDriver { name } | OutputKind::LoaderLayer { name, .. } => {
                name.to_string()
            }
            OutputKind::CHeaders => self.directory.display().to_string(),
        }
    }

    /// Returns the highest layer of a bindings output, and `None` for other kinds.
    pub fn get_layer(&self) -> Option<Layer> {
        match &self.kind {
            OutputKind::Bindings(options) => Some(options.get_layer(&self.selection)),
            OutputKind::StubDriver { .. }
            | OutputKind::LoaderLayer { .. }
            | OutputKind::CHeaders => None,
        }
    }

    /// Returns the paths that no other output may write to.
    pub(super) fn list_exclusive_paths(&self) -> Vec<PathBuf> {
        let join = |name: &str| self.directory.join(name);
        match &self.kind {
            OutputKind::Bindings(options) => {
                let name = &options.name;
                vec![join(name.as_str()), join(&format!("{name}-sys"))]
            }
            OutputKind::StubDriver { .. } | OutputKind::LoaderLayer { .. } => {
                vec![self.directory.clone(), join("src")]
            }
            OutputKind::CHeaders => vec![join("*.h")],
        }
    }
}

fn read_patterns(table: &mut TableReader, key: &'static str) -> Option<Vec<Pattern>> {
    let texts = table.read_list::<String>(key)?.into_iter();
    Some(texts.map(|text| Pattern { text: text.value, span: Some(text.span) }).collect())
}
