//! Writes the `# Parameters` section of a method, for the parameters that its signature has.

use super::safety_docs::format_annotation_text;
use crate::emit::rust::code_writer::CodeWriter;
use crate::model::Api;
use crate::plan::safe::{CommandCall, GetterArgument, MemberKind, VariantArgument};

/// Writes nothing if no parameter of the method has a description.
pub fn write_param_section(out: &mut CodeWriter, api: &Api, call: &CommandCall, kind: &MemberKind) {
    let descriptions = api.descriptions.params.get(call.command.name.as_str());
    let params = call.params.iter().zip(&call.command.signature.params);
    let inputs = params.filter(|(param, _)| param.input.is_some());
    let mut has_heading = false;
    for (index, (param, c_param)) in inputs.enumerate() {
        let describe = || {
            let text = format_annotation_text(call, descriptions?.get(c_param.name.as_str())?);
            Some((&param.name, text))
        };
        let entry = match kind {
            MemberKind::SafeVariant(_, variant) => match &variant.arguments[index] {
                VariantArgument::Param(_)
                | VariantArgument::Queue(_)
                | VariantArgument::Flags(_)
                | VariantArgument::FlagsWithCopy { .. } => describe(),
                // The annotations describe the raw pointers that these parameters replace.
                VariantArgument::SlicePointer(name) => Some((
                    name,
                    "The initial contents, which the call copies. The buffer has the same length."
                        .to_owned(),
                )),
                VariantArgument::Callback => variant.callback.as_ref().map(|adapter| {
                    let frequency = if adapter.is_repeating { "each time" } else { "once, after" };
                    (
                        &adapter.closure,
                        format!("The closure that runs {frequency} the driver calls back."),
                    )
                }),
                VariantArgument::SliceLength(_)
                | VariantArgument::Blocking(_)
                | VariantArgument::UserData => None,
            },
            MemberKind::Getter(_, getter) => {
                matches!(getter.arguments[index], GetterArgument::Param(_)).then(describe).flatten()
            }
            MemberKind::Command(_) | MemberKind::Constant { .. } | MemberKind::Setter(_) => {
                describe()
            }
        };
        if let Some((name, text)) = entry {
            if !std::mem::replace(&mut has_heading, true) {
                out.write_doc("# Parameters");
            }
            out.write_doc_list_item(&format!("`{name}`: {text}"));
        }
    }
}
