//! The stages from `select` to `verify`, for the outputs of a configuration.

use super::{plan_checked_module, resolve_for_selections, resolve_sources};
use crate::config::{
    BindingsOptions, Config, Layer, Linkage, Output, OutputKind, Package, Selection,
};
use crate::diagnostics::{Code, Diagnostic, Diagnostics, Result, Span};
use crate::emit::{self, FileTree};
use crate::input::{self, Input, Sources, Store};
use crate::model::{Api, Safety, Set};
use crate::output::Destination;
use crate::{config, parallel, plan, select, verify};

/// Generates every output of `config` in memory, for [`output::write`](crate::output::write) or
/// [`output::check`](crate::output::check). Warnings and notes are appended to `diagnostics`.
pub fn generate(
    config: &Config,
    store: &Store,
    diagnostics: &mut Diagnostics,
) -> Result<Vec<Destination>> {
    let sources = input::load_sources(&config.input, store)?;
    let selections: Vec<_> = config.outputs.iter().map(|output| &output.selection).collect();
    let api = resolve_for_selections(&sources, &selections, diagnostics, |_, _| {})?;
    let destinations = generate_outputs(&api, &sources, config, diagnostics);
    parallel::drop_at_end_of_run(api);
    destinations
}

/// Generates the outputs of `config` in parallel. `api` is the resolved `sources`.
pub fn generate_outputs(
    api: &Api,
    sources: &Sources,
    config: &Config,
    diagnostics: &mut Diagnostics,
) -> Result<Vec<Destination>> {
    if !config.uses_safety_annotations() {
        diagnostics
            .retain(|it| !matches!(it.code, Code::SignatureChanged | Code::UnknownOwnership));
    }
    // With several outputs, each reuses the memory of those before it.
    let is_only_output = config.outputs.len() == 1;
    let outputs = parallel::try_map(&config.outputs, diagnostics, |output, diagnostics| {
        let selected = select_output(api, sources, output, diagnostics)?;
        let tree = match &output.kind {
            OutputKind::Bindings(options) => generate_bindings(
                &selected,
                &config.input,
                output,
                options,
                is_only_output,
                diagnostics,
            )?,
            OutputKind::StubDriver { name } => emit::emit_stub_driver(
                &plan_checked_module(&selected, Linkage::default(), diagnostics)?,
                name.as_str(),
            ),
            OutputKind::LoaderLayer { name, trace } => emit::emit_loader_layer(
                &plan_checked_module(&selected, Linkage::default(), diagnostics)?,
                name.as_str(),
                *trace,
            ),
            OutputKind::CHeaders => emit::emit_c_headers(api, &selected)?,
        };
        let required_items = match &output.kind {
            OutputKind::Bindings(options) => verify::list_required_items(&selected, options),
            _ => None,
        };
        if is_only_output {
            parallel::drop_at_end_of_run(selected);
        }
        Ok((Destination { directory: output.directory.clone(), tree }, required_items))
    })?;
    verify::verify_crates(&outputs, diagnostics)?;
    Ok(outputs.into_iter().map(|(destination, _)| destination).collect())
}

/// Returns the selection of `output`. The overlays of a profile apply to its own output only, and
/// their extensions are always selected.
pub fn select_output(
    api: &Api,
    sources: &Sources,
    output: &Output,
    diagnostics: &mut Diagnostics,
) -> Result<Api> {
    let overlays = match &output.kind {
        OutputKind::Bindings(options) if let Some(profile) = &options.profile => {
            &profile.overlays[..]
        }
        _ => &[],
    };
    if overlays.is_empty() {
        return select::select(api, &output.selection, diagnostics);
    }
    let (sources, overlay_files) = sources.with_overlays(overlays)?;
    let is_in_overlay = |span: &Span| overlay_files.iter().any(|file| file.text == span.file.text);
    let extend_selection = |api: &Api| {
        let mut selection = output.selection.clone();
        if selection.has_extension_inclusions()
            && let Some(patterns) = &mut selection.extensions
        {
            let extensions = api.iter_extensions().filter(|it| is_in_overlay(&it.name.span));
            patterns.extend(extensions.map(|extension| extension.name.as_str().into()));
        }
        selection
    };
    let mut warnings = Diagnostics::default();
    let api = resolve_sources(&sources, &mut warnings, |_, _| {}).or_else(|_| {
        // The selection, which decides whether an error is confined, depends on the overlays.
        let api = resolve_for_selections(&sources, &[], &mut Diagnostics::default(), |_, _| {})?;
        resolve_for_selections(&sources, &[&extend_selection(&api)], &mut warnings, |_, _| {})
    })?;
    warnings.retain(|warning| warning.get_primary_span().is_some_and(is_in_overlay));
    diagnostics.extend(warnings);
    select::select(&api, &extend_selection(&api), diagnostics)
}

/// Returns the commands and constants that any output of `config` defines.
pub fn collect_selected_names(api: &Api, config: &Config) -> Set<String> {
    let mut names = Set::default();
    for output in &config.outputs {
        // `generate_outputs` reports an invalid selection.
        let Ok(selected) = select::select(api, &output.selection, &mut Diagnostics::default())
        else {
            continue;
        };
        let commands = selected.commands.values().map(|it| (&it.name, it.inherited, &it.gate));
        let constants = selected.constants.values().map(|it| (&it.name, it.inherited, &it.gate));
        let own =
            commands.chain(constants).filter(|(_, inherited, gate)| !inherited && !gate.is_never());
        names.extend(own.map(|(name, ..)| name.to_string()));
    }
    names
}

/// Plans the crates for all of `api` up to `layer`, and passes the plan to `inspect_plan`.
pub fn plan_whole_api<T>(
    api: &Api,
    layer: Layer,
    diagnostics: &mut Diagnostics,
    inspect_plan: impl FnOnce(&plan::BindingPlan) -> T,
) -> Result<T> {
    let selected = select::select(api, &Selection::default(), diagnostics)?;
    let package = Package { layer, ..Package::default() };
    let plan = plan::plan_bindings(&selected, &package, diagnostics)?;
    let result = inspect_plan(&plan);
    parallel::drop_at_end_of_run(plan);
    parallel::drop_at_end_of_run(selected);
    Ok(result)
}

/// Returns the public items of the crates for all of `api` up to `layer`. Discards warnings.
#[cfg(feature = "cli")]
pub fn list_public_items(api: &Api, layer: Layer) -> Result<Vec<plan::PublicItem>> {
    plan_whole_api(api, layer, &mut Diagnostics::default(), |plan| plan.list_items())
}

/// Returns the public items of the crates of `output`, whose API is `selected`. Discards warnings.
#[cfg(feature = "cli")]
pub fn list_output_items(
    selected: &Api,
    input: &Input,
    output: &Output,
) -> Result<Vec<plan::PublicItem>> {
    let OutputKind::Bindings(options) = &output.kind else { return Ok(Vec::new()) };
    let package = config::create_package(input, output, options)?;
    Ok(plan::plan_bindings(selected, &package, &mut Diagnostics::default())?.list_items())
}

fn generate_bindings(
    selected: &Api,
    input: &Input,
    output: &Output,
    options: &BindingsOptions,
    is_only_output: bool,
    diagnostics: &mut Diagnostics,
) -> Result<FileTree> {
    let package = config::create_package(input, output, options)?;
    let mut plan = plan::plan_bindings(selected, &package, diagnostics)?;
    plan::raw::add_type_attributes(&mut plan.raw, &options.type_attributes, diagnostics);
    diagnostics.stop_on_error()?;
    let tree = emit::emit_crates(&plan)?;
    if is_only_output {
        parallel::drop_at_end_of_run(plan);
    }
    if package.layer == Layer::Safe {
        diagnostics.extend(make_unreviewed_note(selected, &package.name));
    }
    Ok(tree)
}

/// Returns a note that lists the commands without a safety annotation, if there are any.
fn make_unreviewed_note(api: &Api, crate_name: &str) -> Option<Diagnostic> {
    const MAX_DISPLAYED_NAMES: usize = 10;
    let mut names: Vec<_> = (api.commands.values())
        .filter(|command| !command.inherited && !command.gate.is_never())
        .filter(|command| command.wrapper.safety == Safety::Unreviewed)
        .map(|command| command.name.to_string())
        .collect();
    if names.len() > MAX_DISPLAYED_NAMES {
        let hidden_count = names.split_off(MAX_DISPLAYED_NAMES).len();
        names.push(format!("and {hidden_count} more"));
    }
    let message = format!(
        "commands without a safety annotation are `unsafe` in `{crate_name}`: {}",
        names.join(", ")
    );
    let help = "set `safety` or `unsafe` under `[command.NAME]` in an annotation file";
    (!names.is_empty()).then(|| Diagnostic::note(Code::Unreviewed, message).help(help))
}
