//! Names that do not end with the vendor tag of their extension.

use super::report::Report;
use crate::diagnostics::Code;
use crate::model::{Api, Constant, Item, get_vendor_tag};

/// Returns the name of `constant` without the vendor tag of its extension.
pub fn strip_vendor_suffix(constant: &Item<Constant>) -> &str {
    let stem = constant
        .iter_providers()
        .filter_map(get_vendor_tag)
        .find_map(|tag| strip_tag(&constant.name, tag));
    stem.map_or(&constant.name, |stem| stem.trim_end_matches('_'))
}

fn strip_tag<'a>(name: &'a str, tag: &str) -> Option<&'a str> {
    let (stem, end) = name.split_at_checked(name.len().checked_sub(tag.len())?)?;
    end.eq_ignore_ascii_case(tag).then_some(stem)
}

pub fn check_suffixes(api: &Api, report: &mut Report) {
    for extension in
        api.iter_extensions().filter(|extension| get_vendor_tag(&extension.name).is_none())
    {
        let message = format!("the extension name `{}` has no vendor tag", extension.name);
        report.add_warning(Code::InvalidSuffix, &extension.name, message, |warning| {
            warning.help("use the form `cl_VENDOR_NAME`")
        });
    }
    for item in api.iter_items() {
        // An item that a version requires needs no tag.
        let tags: Option<Vec<_>> = item
            .iter_providers()
            .map(|provider| Some((provider, get_vendor_tag(provider)?)))
            .collect();
        let Some(tags @ [(extension, tag), ..]) = tags.as_deref() else { continue };
        if tags.iter().all(|(_, tag)| strip_tag(item.name, tag).is_none()) {
            let suffix = match item.name.as_str() {
                name if api.types.contains_key(name) => format!("_{}", tag.to_lowercase()),
                name if api.commands.contains_key(name) => tag.to_uppercase(),
                _ => format!("_{}", tag.to_uppercase()),
            };
            let message =
                format!("`{}` does not have the vendor suffix of `{extension}`", item.name);
            report.add_warning(Code::InvalidSuffix, item.name, message, |warning| {
                warning.help(format!("end the name with `{suffix}`"))
            });
        }
    }
}
