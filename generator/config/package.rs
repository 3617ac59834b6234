//! The metadata of generated crates, including the command that reproduces them.
//!
//! The metadata depends on the option values only. It does not depend on absolute paths or on
//! whether the values come from flags or a file, so the same input generates the same bytes.

use std::path::Path;

use path_clean::PathClean;

use super::bindings::BindingsOptions;
use super::options::{Base, Layer, Package};
use super::output::Output;
use super::paths::to_forward_slashes;
use super::profile::Profile;
use super::selection::{Pattern, Selection};
use super::values::is_alphanumeric_or;
use crate::diagnostics::Diagnostic;
use crate::input::{Input, Origin, Overlay, SpecificationOrigin};

/// The name of a flag without the leading dashes, and its value.
type Flag = (&'static str, String);

/// Returns the metadata of the crates of `output`, whose kind has `options`.
pub fn create_package(
    input: &Input,
    output: &Output,
    options: &BindingsOptions,
) -> Result<Package, Diagnostic> {
    let default = Package::default();
    let crate_directory = output.directory.join(options.name.as_str());
    let base =
        options.base.as_ref().map(|base| base.to_dependency(&crate_directory)).transpose()?;
    let sys_crate =
        options.sys_crate.as_ref().map(|it| it.to_dependency(&crate_directory)).transpose()?;
    let mut flags = list_input_flags(input);
    flags.extend(list_output_flags(&output.selection, options, base.as_ref()));
    flags.extend(sys_crate.as_ref().map(|it| ("sys-crate", format_base(it, "-sys"))));
    if options.requires_config_file() {
        flags.clear();
    }
    Ok(Package {
        name: options.name.to_string(),
        version: (options.version.as_ref())
            .or_else(|| options.profile.as_ref()?.version.as_ref())
            .map_or(default.version, ToString::to_string),
        license: options.license.as_ref().map_or(default.license, ToString::to_string),
        repository: options.repository.as_ref().map(ToString::to_string),
        layer: options.get_layer(&output.selection),
        origin: match &input.registry {
            Origin::Release(release) => format!("release {release}"),
            Origin::File(path) => sanitize_file_name(path),
        },
        command: format_command(&flags),
        base,
        profile: options.profile.clone(),
        sys_crate,
        sys: options.sys.load(&output.directory.join(format!("{}-sys", options.name)))?,
        safe: options.safe.load(&crate_directory)?,
    })
}

fn format_command(flags: &[Flag]) -> String {
    flags.iter().fold("opencl-bindgen generate".to_owned(), |command, (flag, value)| {
        let quote = if is_alphanumeric_or(value, "-_.,:/@=+") { "" } else { "'" };
        format!("{command} --{flag} {quote}{value}{quote}")
    })
}

fn list_input_flags(input: &Input) -> Vec<Flag> {
    let registry = match &input.registry {
        Origin::Release(release) => ("release", release.to_string()),
        Origin::File(path) => ("registry", sanitize_file_name(path)),
    };
    let overlays = input.overlays.iter().map(|overlay| match overlay {
        Overlay::File(path) => ("overlay", sanitize_file_name(path)),
        Overlay::BuiltIn(_) => ("overlay", overlay.to_string()),
    });
    let annotations =
        input.annotations.iter().map(|path| ("annotations", sanitize_file_name(path)));
    let specification = input.specification.iter().map(|origin| match origin {
        // A checkout's directory name must not affect the output.
        SpecificationOrigin::Checkout(_) if matches!(input.registry, Origin::File(_)) => {
            ("spec", "OpenCL-Docs".to_owned())
        }
        _ => ("spec", "release".to_owned()),
    });
    [registry].into_iter().chain(specification).chain(overlays).chain(annotations).collect()
}

fn list_output_flags(
    selection: &Selection,
    options: &BindingsOptions,
    base: Option<&Base>,
) -> Vec<Flag> {
    let extensions = selection.extensions.as_deref();
    let profile = options.profile.as_deref();
    let default_name = Profile::select_name(None, profile);
    let flags = [
        ("profile", profile.map(|profile| sanitize_file_name(Path::new(&profile.reference)))),
        ("api", selection.api.map(|api| api.to_string())),
        ("extensions", extensions.map(|patterns| join_patterns(patterns).unwrap_or("none".into()))),
        ("only", join_patterns(&selection.only)),
        ("layer", (options.layer == Some(Layer::Sys)).then(|| "sys".to_owned())),
        ("name", (options.name != default_name).then(|| options.name.to_string())),
        ("base", base.map(|base| format_base(base, ""))),
        ("crate-version", options.version.as_ref().map(ToString::to_string)),
        ("license", options.license.as_ref().map(ToString::to_string)),
        ("repository", options.repository.as_ref().map(ToString::to_string)),
    ];
    flags.into_iter().filter_map(|(flag, value)| Some((flag, value?))).collect()
}

fn join_patterns(patterns: &[Pattern]) -> Option<String> {
    let texts: Vec<_> = patterns.iter().map(|pattern| pattern.text.as_str()).collect();
    (!texts.is_empty()).then(|| texts.join(","))
}

/// Formats the value of `--base` for a command that writes to the default output directory.
/// `suffix` is appended to the name and the path.
fn format_base(base: &Base, suffix: &str) -> String {
    let version = base.version.iter().map(|version| format!("@{version}"));
    let path = base.path.iter().map(|relative_path| {
        let path = Output::default().directory.join("crate").join(relative_path).clean();
        format!("={}{suffix}", to_forward_slashes(&path.to_string_lossy()))
    });
    [base.name.clone() + suffix].into_iter().chain(version).chain(path).collect()
}

/// Returns the last component of `path`, with Markdown, TOML and shell metacharacters replaced.
fn sanitize_file_name(path: &Path) -> String {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    name.replace(|c: char| !c.is_alphanumeric() && !" ._+-".contains(c), "_")
}
