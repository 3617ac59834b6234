//! Writes the `# Safety` section of a method.

use crate::emit::rust::code_writer::CodeWriter;
use crate::emit::rust::docs;
use crate::model::Role;
use crate::plan::safe::{CommandCall, SafetyRequirement};

/// Writes one paragraph for each of `requirements`, and nothing if there are none.
pub fn write_safety_section(
    out: &mut CodeWriter,
    call: &CommandCall,
    requirements: &[SafetyRequirement],
) {
    if !requirements.is_empty() {
        out.write_doc("# Safety");
    }
    requirements.iter().for_each(|it| out.write_doc(describe_requirement(call, *it)));
}

/// Annotation text as Markdown, with the Rust name of each C parameter that a code span names.
pub fn format_annotation_text(call: &CommandCall, text: &str) -> String {
    let to_rust_name = |span| {
        let param = &call.params[call.command.signature.find_param_index(span)?];
        (param.input.is_some() || param.name == "self").then_some(param.name.as_str())
    };
    let markdown = docs::escape_markdown(text);
    let parts = markdown.split('`').enumerate().map(|(index, part)| match index % 2 {
        0 => part,
        _ => to_rust_name(part).unwrap_or(part),
    });
    parts.collect::<Vec<_>>().join("`")
}

fn describe_requirement(call: &CommandCall, requirement: SafetyRequirement) -> String {
    let get_name = |index: usize| &call.params[index].name;
    let find_name = |role: Role| {
        call.params.iter().find(|param| *param.role == role).map_or("", |param| &param.name)
    };
    match requirement {
        SafetyRequirement::Annotated(text) => format_annotation_text(call, text),
        SafetyRequirement::Unreviewed => describe_unreviewed(call),
        SafetyRequirement::QueryKey(index) => format!(
            "For this `{}`, the driver must treat `param_value` as write-only. Every object that \
             the driver reads to compute the result, such as an argument of a kernel, must be alive.",
            get_name(index)
        ),
        SafetyRequirement::Flags(index) => format!(
            "The caller must meet the specification's requirements for every bit set in `{}`.",
            get_name(index)
        ),
        SafetyRequirement::InitialData(index) => format!(
            "`{0}` must be null or valid for reads of `{1}` elements. If the flags make it the \
             buffer's storage, it must be valid for reads and writes until the driver destroys the \
             buffer, and the host may access it only while the buffer is mapped. If `{0}` is null, \
             each element of the buffer must be written before it is read.",
            get_name(index),
            find_name(Role::SizeOf(index))
        ),
        SafetyRequirement::HostMemory { index, is_written: true } => format!(
            "`{}` must be valid for writes until the command completes. Nothing else may read or \
             write it until then.",
            get_name(index)
        ),
        SafetyRequirement::HostMemory { index, is_written: false } => format!(
            "`{}` must be initialized and valid for reads until the command completes. Nothing may \
             write it until then.",
            get_name(index)
        ),
        SafetyRequirement::Callback(index) => format!(
            "If `{}` is not `None`, it must be safe to call with `{}` from any thread, for as long \
             as the driver may call it.",
            get_name(index),
            find_name(Role::UserData)
        ),
    }
}

fn describe_unreviewed(call: &CommandCall) -> String {
    let mut text = format!(
        "No annotation covers this command, so it is unreviewed. The caller must meet every \
         requirement in the specification of `{}`.",
        call.command.name
    );
    let raw_params = call.params.iter().filter(|param| *param.role == Role::Raw);
    let names: Vec<_> = raw_params.map(|param| param.name.as_str()).collect();
    if !names.is_empty() {
        text += &format!(" The wrapper passes `{}` to the driver unchecked.", names.join("`, `"));
    }
    text
}
