//! Moves a configuration and its outputs to another release, in one transaction.
//!
//! [`Update::prepare`] computes everything in memory. [`Update::apply`] writes it.

mod annotation_stubs;
mod changelog;
mod report;
mod saved_facts;
mod signature_pins;
mod target;
mod toml_edits;
mod user_file;
mod versions;

use std::path::{self, Path, PathBuf};

use path_clean::PathClean;
use saved_facts::SavedFacts;
use signature_pins::SignaturePin;
use toml_edits::RegistryKeys;
use user_file::UserFile;
use versions::OutputUpdate;

use crate::config::{Config, OutputKind};
use crate::diagnostics::{Code, Diagnostic, Diagnostics, FileRole, Result, SourceFile};
use crate::diff::{self, Pair};
use crate::input::{self, Checksum, Input, Origin, Sources, Store};
use crate::model::{Api, Set};
use crate::output::{self, Change, Destination, FileEdit};
use crate::pipeline;

#[derive(Clone, Copy, Debug)]
pub struct UpdateOptions {
    /// Whether to set the version of each output, and to add to its changelogs.
    pub bumps_versions: bool,
    /// Whether [`Update::apply`] writes nothing.
    pub is_dry_run: bool,
}

/// An update that is ready to be written.
#[derive(Debug)]
pub struct Update {
    options: UpdateOptions,
    config_path: PathBuf,
    /// The names of the old and the new registry.
    labels: Pair<String>,
    outputs: Vec<OutputUpdate>,
    /// The user's safety annotations whose command has a changed prototype.
    pins: Vec<SignaturePin>,
    /// Annotations for the new commands and queries that have none. It can be empty.
    annotation_stubs: String,
    facts: SavedFacts,
    /// The regenerated outputs.
    pub destinations: Vec<Destination>,
    edits: Vec<FileEdit>,
}

impl Update {
    /// Prepares the update of the configuration at `path` to `target`, by default the newest tag.
    pub fn prepare(
        path: &Path,
        target: Option<Origin>,
        options: UpdateOptions,
        store: &Store,
        diagnostics: &mut Diagnostics,
    ) -> Result<Self> {
        // This read is first, so that any later modification of the file is detected.
        let config_file = UserFile::read(path);
        let Config { input: old_input, outputs } = Config::read(path)?;
        let config_file = config_file?;
        let registry = target::choose_target(target, &old_input.registry, store, diagnostics)?;
        let (old_api, old_sources) = load_old_api(&old_input, store)?;

        let labels = Pair { old: old_input.registry.to_string(), new: registry.to_string() };
        let (sha256, registry_keys) = match &registry {
            Origin::Release(release) => {
                let sha256 = Checksum::compute(&store.fetch_release(release, None)?);
                let keys =
                    RegistryKeys::Release { name: release.to_string(), sha256: sha256.to_string() };
                (Some(sha256), keys)
            }
            Origin::File(_) if !labels.differs() => {
                (old_input.sha256.clone(), RegistryKeys::Unchanged)
            }
            Origin::File(file) => (None, RegistryKeys::File(format_registry_path(file, path)?)),
        };
        let input = Input { registry, sha256, ..old_input };
        let mut sources = input::load_sources(&input, store)?;
        let mut config = Config { input, outputs };
        let facts =
            saved_facts::save_facts(path, &mut config, &mut sources, &old_api, store, diagnostics)?;
        let mut edits = Vec::from_iter(facts.edit.clone());

        let (mut pins, mut annotated_items) = (Vec::new(), Vec::new());
        let selections: Vec<_> = config.outputs.iter().map(|output| &output.selection).collect();
        let new_api = pipeline::resolve_for_selections(
            &sources,
            &selections,
            diagnostics,
            |_, annotations| {
                pins = signature_pins::pin_signatures(annotations, &old_api);
                annotated_items = annotation_stubs::list_annotated_items(annotations);
            },
        )?;
        pins.retain(|pin| pin.is_outdated(&new_api));
        for path in config.input.list_annotation_files() {
            edits.extend(toml_edits::set_signatures(&path, &pins)?);
        }

        let selected_names = pipeline::collect_selected_names(&new_api, &config);
        let apis = Pair { old: &old_api, new: &new_api };
        diagnostics.extend(list_lost_type_warnings(apis, &selected_names));

        let source_pair = Pair { old: &old_sources, new: &sources };
        let diffs = diff::compare_outputs(&labels, apis, source_pair, &config, diagnostics)?;
        let outputs = versions::plan_output_updates(&config, diffs, options.bumps_versions)?;
        for (output, update) in config.outputs.iter_mut().zip(&outputs) {
            edits.extend(changelog::add_entries(&output.directory, update)?);
            if let OutputKind::Bindings(bindings) = &mut output.kind {
                bindings.version = update.new_version.clone().or(bindings.version.take());
                for dependency in bindings.base.iter_mut().chain(&mut bindings.sys_crate) {
                    let mut requirements = update.requirements.iter();
                    if let Some(it) = requirements.find(|it| it.name == dependency.name.as_str()) {
                        dependency.version = Some(it.new.clone());
                    }
                }
            }
        }
        // The configuration is written last, so that the next run completes a killed one.
        let facts_file = facts.is_unlisted.then_some(saved_facts::FILE_NAME);
        edits.push(toml_edits::edit_configuration(
            &config_file,
            registry_keys,
            &outputs,
            facts_file,
        )?);

        Ok(Self {
            destinations: pipeline::generate_outputs(&new_api, &sources, &config, diagnostics)?,
            annotation_stubs: annotation_stubs::format_stubs(
                &old_api,
                &new_api,
                &selected_names,
                &annotated_items,
                facts.specification.as_deref(),
            ),
            facts,
            options,
            config_path: path.to_owned(),
            labels,
            outputs,
            pins,
            edits,
        })
    }

    /// Writes the configuration, the annotations and the outputs. On an error, no file has changed.
    pub fn apply(&self) -> Result<Vec<Change>> {
        match self.options.is_dry_run {
            true => output::prepare_changes(&self.destinations, &self.edits),
            false => output::write_with_edits(&self.destinations, &self.edits),
        }
    }
}

/// Returns the value of `registry` that refers to `file` in the configuration at `config_path`.
fn format_registry_path(file: &Path, config_path: &Path) -> Result<String, Diagnostic> {
    let make_relative = || {
        let directory = path::absolute(config_path).ok()?.parent()?.canonicalize().ok()?;
        pathdiff::diff_paths(path::absolute(file).ok()?.clean(), directory)
    };
    let path = if file.is_absolute() { Some(file.to_owned()) } else { make_relative() };
    let text = path.and_then(|path| Some(path.to_str()?.replace(path::MAIN_SEPARATOR, "/")));
    text.ok_or_else(|| {
        let message = format!("the path {file:?} is invalid in a configuration");
        Diagnostic::error(Code::InvalidValue, message)
    })
}

/// Returns a warning for each constant in `selected_names` that only the old API has a type for.
fn list_lost_type_warnings(apis: Pair<&Api>, selected_names: &Set<String>) -> Vec<Diagnostic> {
    let make_warning = |name: &String| {
        let old = apis.old.constants.get(name).filter(|constant| !constant.untyped)?;
        let new = apis.new.constants.get(name).filter(|constant| constant.untyped)?;
        let ty = old.get_declared_type();
        let message = format!("`{name}` lost its type `{ty}`");
        let help = format!("set `type = \"{ty}\"` under `[constant.{name}]` in an annotation file");
        Some(Diagnostic::warning(Code::UntypedConstant, message).at(&new.name.span).help(help))
    };
    selected_names.iter().filter_map(make_warning).collect()
}

/// Resolves the input before the update. The user's annotations can already refer to items of the
/// new release, so on an error they are read again like built-in ones, which ignore such names.
fn load_old_api(input: &Input, store: &Store) -> Result<(Api, Sources)> {
    // A checkout of the specification is already at the new release.
    let without_specification = Input { specification: None, ..input.clone() };
    let mut sources = input::load_sources(input, store)
        .or_else(|_| input::load_sources(&without_specification, store))?;
    let api = pipeline::resolve_quietly(&sources).or_else(|errors| {
        for file in &mut sources.annotations {
            *file = SourceFile::new(&file.name, file.text.clone(), FileRole::BuiltIn);
        }
        pipeline::resolve_for_selections(&sources, &[], &mut Diagnostics::default(), |_, _| {})
            .map_err(|_| errors)
    })?;
    Ok((api, sources))
}
