//! `opencl-bindgen.toml`

use std::path::{Path, PathBuf};

use super::options::{Layer, Package};
use super::output::{Output, OutputKind};
use super::paths::resolve_links;
use super::table_reader::{TableReader, make_value_error};
use crate::diagnostics::{Code, Diagnostic, FileRole, Result, Spanned};
use crate::input::{self, Input, Origin, Overlay, Release, SpecificationOrigin};
use crate::model::Map;

/// One input and the outputs to generate from it.
///
/// The default generates bindings for the pinned release in `generated/`.
#[derive(Clone, Debug)]
pub struct Config {
    pub(crate) input: Input,
    pub(crate) outputs: Vec<Output>,
}

impl Default for Config {
    fn default() -> Self {
        Self { input: Input::default(), outputs: vec![Output::default()] }
    }
}

impl Config {
    /// The file that the command line reads from the current directory.
    pub const FILE_NAME: &str = "opencl-bindgen.toml";

    /// Reads the configuration at `path`. Paths in the file are relative to its directory.
    pub fn read(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let directory = path.parent().unwrap_or(path);
        let file = input::read_text(path, FileRole::User)?;
        let mut table = TableReader::from_file(&file)?;
        let input = read_input(&mut table, directory);
        let outputs = table.read_tables("output", |table| {
            Output::read(table, directory).map(|output| table.span.wrap(output))
        });
        table.errors.extend(find_output_collisions(&outputs));
        table.into_errors().stop_on_error()?;

        let mut outputs: Vec<_> = outputs.into_iter().map(|output| output.value).collect();
        link_outputs(&mut outputs);
        if outputs.is_empty() {
            let default = Output::default();
            outputs.push(Output { directory: directory.join(&default.directory), ..default });
        }
        Ok(Self { input, outputs })
    }

    /// Returns the highest layer among the bindings outputs, or the default if there is none.
    pub(crate) fn get_highest_layer(&self) -> Layer {
        let layers: Vec<_> = self.outputs.iter().filter_map(Output::get_layer).collect();
        if layers.is_empty() || layers.contains(&Layer::Safe) { Layer::Safe } else { Layer::Sys }
    }

    /// Whether an output depends on safety annotations. A `-sys` crate alone does not.
    pub(crate) fn uses_safety_annotations(&self) -> bool {
        self.outputs.iter().any(|output| output.get_layer() != Some(Layer::Sys))
    }
}

fn read_input(table: &mut TableReader, directory: &Path) -> Input {
    let registry = read_origin(table, directory);
    let overlays = table.read_list::<Overlay>("overlays").into_iter().flatten();
    let annotations = table.read_list::<PathBuf>("annotations").into_iter().flatten();
    Input {
        registry: table.errors.check(registry).unwrap_or_default(),
        sha256: table.read_value("sha256"),
        overlays: overlays.map(|overlay| overlay.value.relative_to(directory)).collect(),
        annotations: annotations.map(|path| directory.join(path.value)).collect(),
        specification: table
            .read_value::<SpecificationOrigin>("spec")
            .map(|it| it.relative_to(directory)),
    }
}

fn read_origin(table: &mut TableReader, directory: &Path) -> Result<Origin, Diagnostic> {
    match (table.read_spanned::<Release>("release"), table.read_spanned::<PathBuf>("registry")) {
        (Some(release), Some(file)) => {
            Err(make_value_error("registry", "it conflicts with `release`", &file.span)
                .label(&release.span, "`release` is set here")
                .help("remove one of the two keys"))
        }
        (Some(release), None) if release.is_branch() => {
            let reason = format!("`{release}` is a branch, whose contents can change");
            Err(make_value_error("release", reason, &release.span)
                .help("pin a tag or a 40-digit commit; only `--release` accepts a branch"))
        }
        (Some(release), None) => Ok(Origin::Release(release.value)),
        (None, Some(file)) => Ok(Origin::File(directory.join(file.value))),
        (None, None) => Ok(Origin::default()),
    }
}

/// Gives each `base` or `sys-crate` that only names another output that output's version and path.
fn link_outputs(outputs: &mut [Output]) {
    let targets = outputs.to_vec();
    for target in &targets {
        let OutputKind::Bindings(options) = &target.kind else { continue };
        let version =
            options.version.as_ref().map_or(Package::default().version, ToString::to_string);
        let directory = target.directory.join(options.name.as_str());
        for output in &mut *outputs {
            let OutputKind::Bindings(dependent) = &mut output.kind else { continue };
            for dependency in dependent.base.iter_mut().chain(&mut dependent.sys_crate) {
                dependency.complete(&options.name, &version, &directory);
            }
        }
    }
}

/// Returns an error for each output that shares a path with an earlier one, ignoring case.
fn find_output_collisions(outputs: &[Spanned<Output>]) -> Vec<Diagnostic> {
    let mut spans_by_path = Map::default();
    let check_output = |output: &Spanned<Output>| {
        let (path, first_span) = output.list_exclusive_paths().into_iter().find_map(|path| {
            let key = resolve_links(&path).to_string_lossy().to_lowercase();
            Some((path, spans_by_path.insert(key, output.span.clone())?))
        })?;
        let message = format!("two outputs write to `{}`", path.display());
        let error = Diagnostic::error(Code::OutputCollision, message).at(&output.span);
        Some(error.label(&first_span, "the first output").help("change `name` or `out` in one"))
    };
    outputs.iter().filter_map(check_output).collect()
}
