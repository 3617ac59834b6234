//! The templates of the safe crate, and what they require of the API.

use crate::diagnostics::{Code, Diagnostic};
use crate::model::{Api, Gate};
use crate::plan::requirements::Requirements;
use crate::plan::template::{Template, compute_presence_gate, include_templates};

pub const REQUIREMENTS: Requirements = Requirements {
    text: include_str!("../../../templates/requirements.txt"),
    subject: "the safe crate",
    code: Code::MissingForSafe,
    help: "use Khronos's definition, or generate only the raw crate with `--layer sys`",
};

/// The templates that every safe crate has.
const REQUIRED: &[Template] = &include_templates!(
    "safe": "error", "values", "library", "context", "queue", "memory", "buffer", "program", "kernel", "event", "future",
    "transfer", "redirects", "argument", "typed_kernel", "bound_kernel", "storage", "object_list", "half",
    "region", "allocation", "initialization",
);

/// The templates that are excluded if the API does not define what they require.
const OPTIONAL: &[Template] = &include_templates!(
    "safe": "image", "image_transfer", "pixel", "pipe", "sampler", "map", "pinned", "svm", "usm", "command_buffer",
    "recording",
);

/// The files of the `runtime` module.
pub const RUNTIME: &[Template] = &include_templates!(
    "safe": "runtime/mod", "runtime/arguments", "runtime/bounds", "runtime/call", "runtime/callback",
    "runtime/constants", "runtime/deferred", "runtime/dispatch", "runtime/extension", "runtime/extension_set",
    "runtime/lock", "runtime/flag_set", "runtime/object", "runtime/open_enum", "runtime/options",
    "runtime/parameters", "runtime/parents",
    "runtime/preconditions/mod", "runtime/preconditions/device", "runtime/preconditions/image",
    "runtime/preconditions/memory", "runtime/preconditions/program", "runtime/properties", "runtime/query",
    "runtime/quirks", "runtime/state", "runtime/sub_device", "runtime/submission", "runtime/watcher",
    "runtime/bitcode", "runtime/build_devices", "runtime/sub_buffers", "runtime/value_names",
);

/// The templates whose items the crate root re-exports.
pub fn iter_root_templates() -> impl Iterator<Item = Template> {
    REQUIRED.iter().chain(OPTIONAL).copied()
}

/// Checks that `api` defines all that the required templates use.
pub fn check_required_templates(api: &Api) -> Result<(), Diagnostic> {
    REQUIRED.iter().try_for_each(|template| check_template(api, template, "the safe crate"))
}

/// The gate of the template that defines `type_name`, which the wrapper of `command` uses.
pub fn compute_type_gate(api: &Api, type_name: &str, command: &str) -> Result<Gate, Diagnostic> {
    let template = OPTIONAL.iter().find(|template| template.name.eq_ignore_ascii_case(type_name));
    let Some(template) = template else { return Ok(Gate::always()) };
    check_template(api, template, &format!("`{command}`"))?;
    Ok(template.compute_gate(api))
}

/// The gate of the template that defines `Svm`.
pub fn compute_svm_gate(api: &Api) -> Gate {
    let template = OPTIONAL.iter().find(|template| template.name == "svm");
    template.map_or_else(Gate::never, |template| template.compute_gate(api))
}

/// Checks that `api` unconditionally defines all that `template` requires.
fn check_template(api: &Api, template: &Template, dependent: &str) -> Result<(), Diagnostic> {
    let is_missing = |name: &&str| !compute_presence_gate(api, [*name]).is_always();
    let missing: Vec<_> = template.iter_required_names().filter(is_missing).collect();
    missing.is_empty().ok_or_else(|| {
        let names = missing.join(", ");
        let message =
            format!("{dependent} requires definitions that are missing or unreviewed: {names}");
        REQUIREMENTS.make_error(api, message, missing.iter().copied())
    })
}
