//! Converts C prototypes to registry XML, so that tests can declare commands concisely.

use super::InputFiles;

const OVERLAY: &str = include_str!("../generate/fixtures/roles/acme.xml");

/// Returns the `<command>` elements that define `prototypes`, and those that require them.
/// A parameter may start with attributes in brackets: `[len="count"] const int* items`.
pub fn to_xml(prototypes: &str) -> (String, String) {
    let code: String = prototypes.lines().filter(|line| !line.starts_with("//")).collect();
    let convert_param = |text: &str| {
        let attributed = text.trim().strip_prefix('[').and_then(|rest| rest.split_once(']'));
        let (attributes, declaration) = attributed.unwrap_or(("", text));
        format!("<param {attributes}>{declaration}</param>")
    };
    let convert_command = |(proto, params): (&str, &str)| {
        let params: String = params.split(',').map(convert_param).collect();
        let name = proto.rsplit(' ').next().unwrap();
        let definition = format!("<command><proto>{proto}</proto>{params}</command>\n");
        (definition, format!("<command name=\"{name}\"/>\n"))
    };
    code.split_terminator(");")
        .map(|text| text.split_once('(').unwrap())
        .map(convert_command)
        .unzip()
}

/// Returns the ACME overlay with `prototypes` added to `cl_acme_tiles`.
pub fn create_overlay(prototypes: &str) -> String {
    let (definitions, required) = to_xml(prototypes);
    OVERLAY.replace("<!-- definitions -->", &definitions).replace("<!-- required -->", &required)
}

/// Returns the sample and the ACME overlay with `prototypes` and `annotations`.
pub fn create_input(prototypes: &str, annotations: &str) -> InputFiles {
    InputFiles::from_overlay(create_overlay(prototypes)).with_annotations(annotations)
}
