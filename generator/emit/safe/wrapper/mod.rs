//! The docs and bodies of a command's wrappers.

mod body;
mod expressions;
mod hooks;
mod params;
mod safe_variants;

pub use body::make_primary_body;
pub use expressions::{convert_to_raw, make_owner_expression};
pub use safe_variants::make_variant_body;

use crate::emit::rust::code_writer::CodeWriter;
use crate::emit::rust::docs;
use crate::model::{Api, Role};
use crate::plan::safe::{CallResult, CommandCall, SafeVariant, TransferMode};

/// Writes the docs of `variant`, or of the primary variant, up to the first section.
pub fn write_docs(
    out: &mut CodeWriter,
    api: &Api,
    call: &CommandCall,
    variant: Option<&SafeVariant>,
) {
    let command = call.command;
    out.write_doc(docs::format_summary(command));
    let behavior = match variant {
        Some(variant) => describe_variant(variant),
        None => matches!(call.result, CallResult::Query)
            .then_some("The typed getters call this method with their keys."),
    };
    let units = (command.wrapper.roles.contains(&Role::Elements))
        .then_some("Offsets, lengths and pitches count elements of `T`.");
    let svm_queue = (command.wrapper.takes_svm() && call.queue.is_some())
        .then_some("The queue must be in-order, and must have created each [`Svm`].");
    let sentences: Vec<_> = behavior.into_iter().chain(units).chain(svm_queue).collect();
    if !sentences.is_empty() {
        out.write_doc(sentences.join(" "));
    }
    let (reference, providers) =
        (docs::format_reference(command), docs::format_providers(api, command));
    out.write_doc(format!("Calls {reference}. {providers}"));
}

fn describe_variant(variant: &SafeVariant) -> Option<&'static str> {
    match variant.mode {
        TransferMode::Direct if variant.host_memory.is_none() => {
            variant.callback.as_ref().map(|_| "The closure runs on the crate's callback thread.")
        }
        TransferMode::Direct | TransferMode::Blocking => {
            Some("It blocks until the transfer completes.")
        }
        TransferMode::Owned => Some(
            "It does not block. The [`Pending`] owns the memory, and returns it when the transfer completes.",
        ),
        TransferMode::Scoped => {
            Some("It does not block. The memory stays borrowed until [`scope`] returns.")
        }
    }
}
