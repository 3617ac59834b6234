//! Untyped constants, and `<require>` comments that name an undefined type.

use super::report::Report;
use crate::diagnostics::{Code, Name};
use crate::model::{Api, Set};

pub fn check_constant_types(api: &Api, report: &mut Report) {
    let mut reported_names: Set<&str> = Set::default();
    for require in api.features.values().flat_map(|feature| &feature.requires) {
        let first = require.names.iter().find_map(|name| api.constants.get(name.as_str()));
        let ty = require.comment.as_ref().and_then(|comment| find_undefined_type(comment, api));
        let (Some(first), Some(ty)) = (first, ty) else { continue };
        let message = format!("the comment names an undefined type: `{ty}`");
        report.add_warning(Code::UnknownType, &ty, message, |warning| match first.untyped {
            true => warning.suggest(&ty, api.types.keys().map(String::as_str)),
            false => warning.help(format!(
                "`{}` has the type `{}`; use that name in the comment",
                first.name,
                first.get_declared_type()
            )),
        });
        reported_names.extend(require.names.iter().map(|name| name.as_str()));
    }
    // A constant without a provider gets the `unrequired` warning instead.
    for constant in api.constants.values().filter(|item| item.untyped && !item.gate.is_never()) {
        if !reported_names.contains(constant.name.as_str()) {
            let message = format!(
                "`{}` has no OpenCL type, so it has the C type `{}`",
                constant.name,
                constant.get_declared_type()
            );
            report.add_warning(Code::UntypedConstant, &constant.name, message, |warning| {
                warning.help("name its type in the `comment` of the `<require>` that lists it")
            });
        }
    }
}

/// Returns the first word of `comment`, if it has the form of a type name but is undefined.
fn find_undefined_type(comment: &Name, api: &Api) -> Option<Name> {
    let word = comment.split(|c: char| !c.is_ascii_alphanumeric() && c != '_').next()?;
    let is_known = api.types.contains_key(word) || api.features.contains_key(word);
    (word.starts_with("cl_") && !is_known).then(|| comment.span.wrap(word.to_owned()))
}
