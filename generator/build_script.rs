//! The raw layer as one module, for build scripts.

use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::{env, fs};

use crate::config::{Linkage, Pattern, Selection, TypeAttributes};
use crate::diagnostics::{Code, Diagnostic, Diagnostics, Result, Severity};
use crate::input::{Input, Origin, Store};
use crate::pipeline;

/// Generates the raw layer as one file in `OUT_DIR`. It never uses the network.
///
/// ```no_run
/// opencl_bindgen::Module::new().registry("cl.xml").api("1.2").link().write("opencl.rs")?;
/// # Ok::<(), opencl_bindgen::model::Diagnostics>(())
/// ```
///
/// The crate includes the file with `mod cl { include!(concat!(env!("OUT_DIR"), "/opencl.rs")); }`.
#[derive(Clone, Debug, Default)]
#[must_use = "nothing is generated until `write` is called"]
pub struct Module {
    input: Input,
    selection: Selection,
    linkage: Linkage,
    type_attributes: TypeAttributes,
    diagnostics: Diagnostics,
}

impl Module {
    /// Selects the types and constants of the whole pinned release.
    pub fn new() -> Self {
        Self::default()
    }

    /// Reads this registry file.
    pub fn registry(mut self, path: impl Into<PathBuf>) -> Self {
        self.input.registry = Origin::File(path.into());
        self
    }

    /// Reads `sample`, or a release that is in the mirror directory or the cache.
    pub fn release(mut self, tag: &str) -> Self {
        self.input.registry = self.parse_argument(tag).map(Origin::Release).unwrap_or_default();
        self
    }

    /// Adds an overlay: a file, or `builtin:NAME`.
    pub fn overlay(mut self, overlay: &str) -> Self {
        let overlay = self.parse_argument(overlay);
        self.input.overlays.extend(overlay);
        self
    }

    /// Adds an annotation file.
    pub fn annotations(mut self, path: impl Into<PathBuf>) -> Self {
        self.input.annotations.push(path.into());
        self
    }

    /// Sets the newest OpenCL version to include, such as `1.2`.
    pub fn api(mut self, version: &str) -> Self {
        self.selection.api = self.parse_argument(version);
        self
    }

    /// Selects extensions by name or glob, or `all` or `none`. A leading `!` excludes.
    pub fn extensions<'a>(mut self, patterns: impl IntoIterator<Item = &'a str>) -> Self {
        self.selection.extensions = Some(patterns.into_iter().map(Pattern::from).collect());
        self
    }

    /// Keeps only the items that match a name or glob, and the types that they need.
    /// A leading `!` excludes.
    pub fn only<'a>(mut self, patterns: impl IntoIterator<Item = &'a str>) -> Self {
        self.selection.only = patterns.into_iter().map(Pattern::from).collect();
        self
    }

    /// Derives the macro at `path` for the structs and unions that match `glob`.
    pub fn derive(mut self, glob: &str, path: &str) -> Self {
        let derive = self.parse_argument(path);
        self.type_attributes.derives.extend(derive.map(|derive| (glob.into(), derive)));
        self
    }

    /// Adds `attribute`, such as `#[must_use]`, to the structs and unions that match `glob`.
    pub fn attribute(mut self, glob: &str, attribute: &str) -> Self {
        let attribute = self.parse_argument(attribute);
        self.type_attributes.attributes.extend(attribute.map(|it| (glob.into(), it)));
        self
    }

    /// Adds `extern` declarations, linked against the system's OpenCL.
    pub fn link(mut self) -> Self {
        self.linkage.link = true;
        self
    }

    /// Adds function tables that are filled at run time. The crate must depend on libloading.
    pub fn load(mut self) -> Self {
        self.linkage.load = true;
        self
    }

    /// Writes the module to `file_name` in `OUT_DIR`, and prints the input paths and the warnings
    /// for Cargo.
    pub fn write(mut self, file_name: impl AsRef<Path>) -> Result<()> {
        self.print_rerun_directives();
        self.diagnostics.stop_on_error()?;
        let output_directory = env::var_os("OUT_DIR").ok_or_else(|| {
            Diagnostic::error(Code::OutputError, "OUT_DIR is not set")
                .help("call this from a build script")
        })?;
        let store = Store { offline: true, ..Store::from_env()? };
        let sources = crate::input::load_sources(&self.input, &store)?;
        let api = pipeline::resolve_for_selections(
            &sources,
            &[&self.selection],
            &mut self.diagnostics,
            |_, _| {},
        )?;
        let text = pipeline::generate_module(
            &api,
            &self.selection,
            self.linkage,
            &self.type_attributes,
            &mut self.diagnostics,
        )?;
        self.print_warnings();
        let path = Path::new(&output_directory).join(file_name);
        // A partial file is never read: Cargo compiles nothing until the script has succeeded.
        let result = path.parent().map_or(Ok(()), fs::create_dir_all);
        result.and_then(|()| fs::write(&path, text)).map_err(|error| {
            let message = format!("cannot write `{}`: {error}", path.display());
            Diagnostic::error(Code::OutputError, message).into()
        })
    }

    fn print_rerun_directives(&self) {
        println!("cargo::rerun-if-env-changed=OPENCL_BINDGEN_MIRROR");
        for path in self.input.list_user_files() {
            println!("cargo::rerun-if-changed={}", path.display());
        }
    }

    fn print_warnings(&self) {
        for warning in
            self.diagnostics.iter().filter(|diagnostic| diagnostic.severity == Severity::Warning)
        {
            warning.render(false).lines().for_each(|line| println!("cargo::warning={line}"));
        }
    }

    /// Defers the error for an invalid `text` to `write`, so that calls can be chained.
    fn parse_argument<T: FromStr<Err: Display>>(&mut self, text: &str) -> Option<T> {
        let make_error = |error: T::Err| Diagnostic::error(Code::InvalidValue, error.to_string());
        self.diagnostics.check(text.parse().map_err(make_error))
    }
}
