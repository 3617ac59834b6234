//! `<feature>`, `<extension>` and `<require>`.

use super::depends::{check_alternative_count, parse_condition, parse_depends};
use super::schema::{Reader, is_for_opencl};
use super::xml::Element;
use crate::diagnostics::{
    Code, Diagnostic, FileRole, Name, Severity, Spanned, make_unsupported_error,
};
use crate::model::{FeatureDecl, Gate, Require, Version};

impl Reader<'_> {
    pub fn read_version(&mut self, element: &Element) -> Result<(), Diagnostic> {
        let number = self
            .read_attribute(element, "number")
            .ok_or_else(|| self.make_missing_attribute_error(element, "number", &["number"]))?;
        let version = number
            .parse()
            .map_err(|message| Diagnostic::error(Code::InvalidValue, message).at(&number.span))?;
        self.read_feature(element, Some(version))
    }

    pub fn read_extension(&mut self, element: &Element) -> Result<(), Diagnostic> {
        if is_for_opencl(element, "supported") {
            return self.read_feature(element, None);
        }
        if let Some(supported) =
            self.read_attribute(element, "supported").filter(|apis| **apis != "disabled")
        {
            let message = format!(
                "this extension is skipped, because `supported` is `{supported}` and not `opencl`"
            );
            self.diagnostics.push(Diagnostic::warning(Code::OtherApi, message).at(&supported.span));
        }
        Ok(())
    }

    fn read_feature(
        &mut self,
        element: &Element,
        version: Option<Version>,
    ) -> Result<(), Diagnostic> {
        let get_text = |attribute| {
            element.get_value(attribute).filter(|text| !text.is_empty()).map(str::to_owned)
        };
        // These are read first, so that their constants are defined even if the feature is invalid.
        let requires = self.read_requires(element, &Gate::always());
        let name = self.read_name(element)?;
        // A feature with an invalid attribute is kept, so that its items keep their provider.
        let revision = self.read_attribute(element, "revision").map(parse_revision).transpose();
        let depends = self.read_gate_or_report(element, &Gate::always());
        let feature = FeatureDecl {
            name,
            version,
            revision: self.diagnostics.check(revision).flatten().filter(|&parts| parts != [0; 3]),
            depends,
            experimental: ["experimental", "provisional"]
                .iter()
                .any(|flag| element.get_value(flag) == Some("true")),
            ratified: element.get_attribute("ratified").is_some()
                && is_for_opencl(element, "ratified"),
            promoted_to: get_text("promotedto"),
            superseded_by: get_text("obsoletedby").or(get_text("deprecatedby")),
            requires,
        };
        self.registry.features.push(feature);
        Ok(())
    }

    /// The conjunction of `outer` and every dependency attribute that any release uses.
    fn read_gate(&self, element: &Element, outer: &Gate) -> Result<Spanned<Gate>, Diagnostic> {
        let mut gate = self.get_span(element).wrap(outer.clone());
        for attribute in
            ["condition", "requiresCore", "feature", "extension", "requires", "depends"]
        {
            let Some(mut text) =
                self.read_attribute(element, attribute).filter(|text| !text.is_empty())
            else {
                continue;
            };
            match attribute {
                "requires" => text.value = text.replace(',', "+"),
                "requiresCore" => text.value = format!("CL_VERSION_{}", text.replace('.', "_")),
                _ => {}
            }
            let part = if attribute == "condition" {
                parse_condition(&text)?
            } else {
                parse_depends(&text)?
            };
            gate = text.span.wrap(check_alternative_count(gate.and(&part), &text.span)?);
        }
        Ok(gate)
    }

    /// Like [`Self::read_gate`], but reports an error and returns a gate that always holds.
    fn read_gate_or_report(&mut self, element: &Element, outer: &Gate) -> Spanned<Gate> {
        let gate = self.read_gate(element, outer);
        self.diagnostics.check(gate).unwrap_or_else(|| self.get_span(element).wrap(Gate::always()))
    }

    fn read_requires(&mut self, parent: &Element, outer: &Gate) -> Vec<Require> {
        let mut requires = Vec::new();
        for element in self.collect_children(parent, &["require", "remove"]) {
            self.read_require(element, outer, &mut requires);
        }
        requires
    }

    fn read_require(&mut self, element: &Element, outer: &Gate, requires: &mut Vec<Require>) {
        if element.name == "remove" {
            // Cargo features are additive. Outside an overlay, the items are kept with a warning.
            let severity = if self.file.role == FileRole::Overlay {
                Severity::Error
            } else {
                Severity::Warning
            };
            return self.diagnostics.push(Diagnostic {
                severity,
                ..make_unsupported_error("`<remove>`", &self.get_span(element))
            });
        }
        let gate = self.read_gate_or_report(element, outer);
        let mut names = Vec::new();
        for item in self.collect_children(element, &["type", "enum", "command", "require"]) {
            if item.name == "require" {
                self.read_require(item, &gate, requires);
                continue;
            }
            if is_inline_constant(item) {
                let first_index = self.registry.definitions.len();
                self.read_element(item, |reader, item| reader.read_constant(item, None));
                self.inline_definitions.extend(first_index..self.registry.definitions.len());
            }
            let name = self.read_name(item);
            names.extend(self.diagnostics.check(name));
        }
        requires.push(Require {
            groups: self.read_groups(element),
            comment: self.read_attribute(element, "comment"),
            depends: gate.value,
            names,
            span: gate.span,
        });
    }
}

/// Whether `item`, a child of `<require>`, defines the constant that it requires.
pub fn is_inline_constant(item: &Element) -> bool {
    let attributes = ["value", "bitpos", "alias", "offset"];
    item.name == "enum" && attributes.iter().any(|attribute| item.get_value(attribute).is_some())
}

fn parse_revision(text: Name) -> Result<[u32; 3], Diagnostic> {
    crate::model::parse_revision_prefix(&text).map(|range| *range.start()).ok_or_else(|| {
        let message = format!("`{text}` is not a revision such as 1.0.0");
        Diagnostic::error(Code::InvalidValue, message).at(&text.span)
    })
}
