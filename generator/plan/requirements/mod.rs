//! Checks an API against the C items that a crate's templates use, directly or through generated
//! code. The test in `tests.rs` generates the files that list them.

#[cfg(all(test, feature = "cli"))]
mod tests;

use crate::diagnostics::{Code, Diagnostic, Span};
use crate::model::{Api, Gate, Safety, Set};

/// The requirements of one crate.
pub struct Requirements {
    /// Each `[CONDITIONS]` line starts a section. The other lines are `NAME: FORM | FORM ...`.
    pub text: &'static str,
    /// The crate, as a message names it.
    pub subject: &'static str,
    /// The code of a violation.
    pub code: Code,
    /// The help of a violation.
    pub help: &'static str,
}

const FORM_SEPARATOR: &str = " | ";

impl Requirements {
    /// Checks that `api` defines each item that the templates use, in a form that they compile with.
    pub fn check_api(&self, api: &Api) -> Result<(), Diagnostic> {
        let mut violations = Vec::new();
        for section in self.text.split("\n[").skip(1) {
            let Some((conditions, rows)) = section.split_once(']') else { continue };
            let Some(features) = collect_assumed_features(api, conditions) else { continue };
            for (name, forms) in rows.lines().filter_map(|row| row.split_once(':')) {
                let forms = forms.trim_ascii_start();
                let problem = if !is_available(api, name, &features) {
                    describe_absence(api, name)
                } else if !has_any_form(api, name, forms) {
                    let expected = forms.replace(FORM_SEPARATOR, "` or `");
                    format!("as `{expected}`, but it is `{}`", format_form(api, name))
                } else {
                    continue;
                };
                violations.push((name, problem, conditions));
            }
        }
        let Some((name, problem, conditions)) = violations.first() else { return Ok(()) };
        let mut message = format!("{} requires `{name}` {problem}", self.subject);
        let other_count = violations.iter().map(|(name, ..)| name).collect::<Set<_>>().len() - 1;
        if other_count > 0 {
            message += &format!(" (other requirements that do not hold: {other_count})");
        }
        Err(self.make_error(api, message, [*name].into_iter().chain(conditions.split(' '))))
    }

    /// An error at the first of `names` that `api` defines, or else at its oldest version.
    pub fn make_error<'a>(
        &self,
        api: &Api,
        message: String,
        mut names: impl Iterator<Item = &'a str>,
    ) -> Diagnostic {
        let span: Option<&Span> = (names.find_map(|name| Some(&api.get_item(name)?.name.span)))
            .or_else(|| Some(&api.iter_versions().next()?.0.name.span));
        span.into_iter().fold(Diagnostic::error(self.code, message).help(self.help), Diagnostic::at)
    }
}

/// The gate of a constant, a macro or a command with its annotated signature. Types have no gate.
fn get_gate<'a>(api: &'a Api, name: &str) -> Option<&'a Gate> {
    let get_command =
        || api.commands.get(name).filter(|it| it.wrapper.safety != Safety::Unreviewed);
    (api.constants.get(name).map(|item| &item.gate))
        .or_else(|| Some(&get_command()?.gate))
        .or_else(|| Some(&api.macros.get(name)?.gate))
}

/// The features that are enabled wherever the names in `conditions` exist; `None` if one is missing.
fn collect_assumed_features<'a>(api: &'a Api, conditions: &str) -> Option<Set<&'a str>> {
    let mut features = Vec::from_iter(api.iter_versions().next().map(|(it, _)| it.name.as_str()));
    for name in conditions.split_ascii_whitespace().filter(|name| !api.types.contains_key(*name)) {
        features.extend(get_gate(api, name)?.0.first().into_iter().flatten().map(String::as_str));
    }
    Some(api.collect_enabled_features(features))
}

/// Whether the item `name` exists wherever `features` are enabled.
fn is_available(api: &Api, name: &str, features: &Set<&str>) -> bool {
    let is_enabled = |all: &Vec<String>| all.iter().all(|it| features.contains(it.as_str()));
    get_gate(api, name)
        .map_or_else(|| api.types.contains_key(name), |it| it.0.iter().any(is_enabled))
}

fn describe_absence(api: &Api, name: &str) -> String {
    match get_gate(api, name) {
        Some(gate) if gate.is_never() => "in a version, but no `<require>` lists it".to_owned(),
        Some(gate) => format!("in an older version, but only `{gate}` provides it"),
        None if api.commands.contains_key(name) => "with its original signature".to_owned(),
        None => "to be defined and selected".to_owned(),
    }
}

/// What the templates depend on besides the existence of `name`: a type's definition, a constant's
/// types, or the function table that has a command.
fn format_form(api: &Api, name: &str) -> String {
    if let Some(constant) = api.constants.get(name) {
        constant.types.join(", ")
    } else if let Some(command) = api.commands.get(name) {
        let is_core = api.get_core_version(command).is_some();
        if is_core { "core" } else { "extension" }.to_owned()
    } else {
        api.types.get(name).map_or_else(|| "macro".to_owned(), |item| item.ty.to_string())
    }
}

fn has_any_form(api: &Api, name: &str, forms: &str) -> bool {
    let mut forms = forms.split('|').map(str::trim_ascii);
    let Some(constant) = api.constants.get(name) else {
        let actual = format_form(api, name);
        return forms.any(|form| form == actual);
    };
    // A constant may gain further types.
    forms.any(|form| {
        let mut types = form.split(',').map(str::trim_ascii);
        types.next() == Some(constant.get_declared_type())
            && types.all(|expected| constant.types.iter().any(|ty| ty == expected))
    })
}
