//! Collects the descriptions of constants and parameters, for the generated docs.

use std::sync::Arc;

use super::report_unmatched_annotation;
use crate::diagnostics::Diagnostics;
use crate::model::{Annotations, Api, Descriptions};

/// Moves the descriptions of `annotations` into `api`. A later one replaces an earlier one.
pub fn attach_descriptions(
    annotations: &mut Annotations,
    api: &mut Api,
    diagnostics: &mut Diagnostics,
) {
    let mut descriptions = Descriptions::default();
    descriptions.constants.reserve(annotations.descriptions.len());
    for (key, description) in annotations.descriptions.drain(..) {
        if !api.constants.contains_key(key.as_str()) {
            report_unmatched_annotation(
                &key,
                "constant",
                &key,
                api.constants.keys(),
                api,
                diagnostics,
            );
        }
        descriptions.constants.insert(key.value, description);
    }
    for (key, texts) in annotations.param_descriptions.drain(..) {
        let Some(command) = api.commands.get(key.as_str()) else {
            report_unmatched_annotation(
                &key,
                "command",
                &key,
                api.commands.keys(),
                api,
                diagnostics,
            );
            continue;
        };
        for name in texts.keys().filter(|name| command.signature.find_param_index(name).is_none()) {
            let known = command.signature.params.iter().map(|param| &param.name.value);
            report_unmatched_annotation(&key, "parameter", name, known, api, diagnostics);
        }
        descriptions.params.entry(key.value).or_default().extend(texts);
    }
    api.descriptions = Arc::new(descriptions);
}
