//! Corrects known errors, which are recognized by their content.

use crate::c::{self, Fragment};
use crate::diagnostics::{Code, Diagnostic, Diagnostics, FileRole, Span, Spanned};
use crate::model::{Annotations, Correction, Definition, FeatureDecl, Registry};

pub fn apply_corrections(
    registry: &mut Registry,
    annotations: &Annotations,
    diagnostics: &mut Diagnostics,
) {
    for correction in &annotations.corrections {
        // If the text to find is one of `names`, it names a version or an extension.
        let corrected_span = if correction.names.contains(&correction.find) {
            rename_feature(&mut registry.features, correction)
        } else {
            diagnostics.check(apply_correction(&mut registry.definitions, correction)).flatten()
        };
        if let Some(first) = corrected_span {
            diagnostics.push(
                Diagnostic::note(Code::Corrected, format!("corrected: {}", correction.reason))
                    .at(&first),
            );
        } else if correction.span.file.role != FileRole::BuiltIn {
            let message = format!(
                "the correction matches nothing: `wrong = \"{}\"` does not occur in `names`",
                correction.find
            );
            diagnostics
                .push(Diagnostic::warning(Code::UnusedCorrection, message).at(&correction.span));
        }
    }
}

/// Renames a feature, or merges it into the feature that already has the correct name.
fn rename_feature(features: &mut Vec<FeatureDecl>, correction: &Correction) -> Option<Span> {
    let misnamed = features.iter().position(|feature| {
        let requires = |name: &String| {
            feature.requires.iter().flat_map(|list| &list.names).any(|required| **required == *name)
        };
        *feature.name == correction.find && correction.requiring.as_ref().is_none_or(requires)
    })?;
    let span = features[misnamed].name.span.clone();
    match features.iter().position(|feature| *feature.name == correction.replace) {
        Some(target) => {
            let requires = std::mem::take(&mut features[misnamed].requires);
            features[target].requires.extend(requires);
            features.remove(misnamed);
        }
        None => features[misnamed].name.value.clone_from(&correction.replace),
    }
    Some(span)
}

fn apply_correction(
    definitions: &mut [Definition],
    correction: &Spanned<Correction>,
) -> Result<Option<Span>, Diagnostic> {
    let mut first = None;
    for definition in
        definitions.iter_mut().filter(|definition| correction.names.contains(&definition.name))
    {
        if let Some(corrected) = correct_definition(definition, correction, &correction.span)? {
            first.get_or_insert(definition.name.span.clone());
            (definition.name.value, definition.kind, definition.aligned) =
                (corrected.name.value, corrected.kind, None);
        }
    }
    Ok(first)
}

/// The definition with the tokens of `correction` replaced, if it contains them.
fn correct_definition(
    definition: &Definition,
    correction: &Correction,
    span: &Span,
) -> Result<Option<Definition>, Diagnostic> {
    let normalize = |text: &str| {
        Fragment::from_text(text, span).split_tokens().map(|words| format!(" {} ", words.join(" ")))
    };
    let (text, pattern) = (normalize(&definition.to_c_string())?, normalize(&correction.find)?);
    if !text.contains(&pattern) {
        return Ok(None);
    }
    let corrected = text.replacen(&pattern, &format!(" {} ", correction.replace), 1);
    c::parse_definition(&Fragment::from_text(&corrected, &definition.name.span))
        .map(|it| Some(it.into()))
}
