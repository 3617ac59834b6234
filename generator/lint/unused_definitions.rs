//! Definitions that no version or extension requires.

use super::report::Report;
use crate::diagnostics::Code;
use crate::model::Api;

pub fn check_unused_definitions(api: &Api, report: &mut Report) {
    for item in api.iter_items().filter(|item| item.gate.is_never()) {
        let message = format!("no version or extension requires `{}`", item.name);
        report.add_warning(Code::UnusedDefinition, item.name, message, |warning| {
            warning.help("list it in a `<require>` of its extension, or remove it")
        });
    }
}
