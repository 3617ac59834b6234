//! Formats an overlay as XML in the schema of `cl.xml`.

use quick_xml::escape::escape;

use super::entry::{Entry, TypeSource};
use super::extensions::{Extension, RequireKey};
use super::headers::get_file_name;
use super::validation::Overlay;
use crate::c::{CType, Expr, Primitive, Record};
use crate::diagnostics::Diagnostic;
use crate::model::{Api, DefinitionKind, Gate, Set};

pub fn format_overlay(
    overlay: &Overlay,
    header_names: &str,
    warnings: &[Diagnostic],
    base: &Api,
) -> String {
    let defined = || overlay.entries.iter().filter(|entry| !entry.is_restated);
    let foreign_types =
        overlay.foreign_types.iter().map(|name| format!("    <type name=\"{name}\"/>\n"));
    let types: String = foreign_types.chain(defined().filter_map(format_type)).collect();
    let commands: String =
        defined().filter_map(|entry| format_command(entry, &overlay.api)).collect();
    let mut defined_constants = Set::default();
    let extensions = overlay.extensions.iter();
    let extensions: String = extensions
        .map(|it| format_extension(it, &overlay.entries, &mut defined_constants, base))
        .collect();

    let mut xml = "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n".to_owned();
    xml += &format_comment(&format!(
        "Imported from {header_names} by opencl-bindgen. You can edit this file."
    ));
    xml.extend(warnings.iter().map(format_warning));
    xml += "<registry>\n";
    for (tag, content) in [("types", types), ("commands", commands), ("extensions", extensions)] {
        if !content.is_empty() {
            xml += &format!("  <{tag}>\n{content}  </{tag}>\n");
        }
    }
    xml + "</registry>\n"
}

fn format_warning(warning: &Diagnostic) -> String {
    let position = warning.get_primary_span().map_or_default(|span| {
        format!("{}:{}: ", get_file_name(&span.file.name), span.get_line_and_column().0)
    });
    format_comment(&(position + &warning.message))
}

/// Returns a one-line comment, without the characters and the `--` that XML forbids in one.
fn format_comment(text: &str) -> String {
    let text = text.replace(|c: char| c.is_control() || c >= '\u{FFFD}', " ");
    format!("<!-- {} -->\n", text.replace("--", "- -").replace("--", "- -"))
}

/// Returns the C declaration of `name` with `<type>` and `<name>` markup.
fn format_declaration(ty: &CType, name: &str) -> String {
    fn add_markup(ty: &mut CType) {
        match ty {
            CType::Named(name) => name.value = format!("<type>{name}</type>"),
            _ => ty.iter_children_mut().for_each(add_markup),
        }
    }
    let mut ty = ty.clone();
    add_markup(&mut ty);
    ty.to_c_declaration(&if name.is_empty() {
        String::new()
    } else {
        format!("<name>{name}</name>")
    })
}

fn format_type(entry: &Entry) -> Option<String> {
    let name = entry.get_name();
    let mut attributes = String::new();
    let text = match &entry.definition.kind {
        DefinitionKind::Type(ty) => {
            if let CType::Record(record) = ty {
                attributes.extend(record.max_alignment.map(|bytes| format!(" pack=\"{bytes}\"")));
                if !record.is_packed {
                    return Some(format_record(record, name, &attributes));
                }
            }
            format!("typedef {};", format_declaration(ty, name))
        }
        DefinitionKind::Macro { params, body } => {
            format!(
                "#define <name>{name}</name>({}) {}",
                escape(params.join(", ")),
                escape(body.to_string())
            )
        }
        _ => return None,
    };
    Some(format!("    <type category=\"define\"{attributes}>{text}</type>\n"))
}

fn format_record(record: &Record, name: &str, attributes: &str) -> String {
    let members = record.members.iter();
    let members: String = members
        .map(|it| format!("      <member>{}</member>\n", format_declaration(&it.ty, &it.name)))
        .collect();
    let category = if record.is_union { "union" } else { "struct" };
    format!(
        "    <type category=\"{category}\" name=\"{name}\"{attributes}>\n{members}    </type>\n"
    )
}

fn format_command(entry: &Entry, api: &Api) -> Option<String> {
    let DefinitionKind::Command(signature) = &entry.definition.kind else { return None };
    let name = entry.get_name();
    let mut xml = format!(
        "    <command>\n      <proto>{}</proto>\n",
        format_declaration(&signature.returns, name)
    );
    // The resolved command has a name for every parameter.
    for (param, resolved) in
        signature.params.iter().zip(&api.commands.get(name.as_str())?.signature.params)
    {
        let hint = entry.definition.hints.iter().find(|hint| hint.param == *param.name);
        let length =
            hint.and_then(|hint| hint.len.as_ref()).map_or_default(|len| format!(" len=\"{len}\""));
        xml += &format!(
            "      <param{length}>{}</param>\n",
            format_declaration(&param.ty, &resolved.name)
        );
    }
    Some(xml + "    </command>\n")
}

fn format_depends(gate: &Gate) -> String {
    if gate.is_always() { String::new() } else { format!(" depends=\"{gate}\"") }
}

fn format_extension<'a>(
    extension: &Extension,
    entries: &'a [Entry],
    defined_constants: &mut Set<&'a str>,
    base: &Api,
) -> String {
    let revision = extension
        .revision
        .map_or_default(|[major, minor, patch]| format!(" revision=\"{major}.{minor}.{patch}\""));
    let experimental = if extension.is_experimental { " experimental=\"true\"" } else { "" };
    let (name, depends) = (&extension.name, format_depends(&extension.depends));
    let mut xml = format!(
        "    <extension name=\"{name}\"{revision} supported=\"opencl\"{depends}{experimental}>\n"
    );
    for path in &extension.includes {
        xml += &format!("      <require><type name=\"{path}\"/></require>\n");
    }
    for (key, entries) in extension.group_entries(entries, base) {
        if key.type_source == TypeSource::Inferred {
            xml += "      <!-- This type is inferred from the names. Check it. -->\n";
        }
        xml += &format!(
            "      <require{}{}>\n",
            format_type_comment(&key),
            format_depends(&Gate(key.depends.clone()))
        );
        for entry in entries {
            let name = entry.get_name();
            let (tag, value) = match &entry.definition.kind {
                DefinitionKind::Constant(value)
                    if !entry.is_restated && defined_constants.insert(name) =>
                {
                    ("enum", format_value(value, entry))
                }
                DefinitionKind::Constant(_) => ("enum", String::new()),
                DefinitionKind::Command(_) => ("command", String::new()),
                _ => ("type", String::new()),
            };
            xml += &format!("        <{tag} name=\"{name}\"{value}/>\n");
        }
        xml += "      </require>\n";
    }
    xml + "    </extension>\n"
}

fn format_type_comment(key: &RequireKey) -> String {
    match key.types {
        _ if key.type_source == TypeSource::ErrorCode => " comment=\"Error codes\"".to_owned(),
        [first, ..] if Primitive::from_name(first).is_none() => {
            format!(" comment=\"{}\"", key.types.join(" and "))
        }
        _ => String::new(),
    }
}

fn format_value(value: &Expr, entry: &Entry) -> String {
    let primitive = entry.types.first().filter(|ty| Primitive::from_name(ty).is_some());
    let ty = primitive.map_or_default(|ty| format!(" type=\"{ty}\""));
    match value {
        Expr::Bit(position) => format!(" bitpos=\"{position}\"{ty}"),
        Expr::Name(target) => format!(" alias=\"{target}\"{ty}"),
        _ => format!(" value=\"{}\"{ty}", escape(value.to_string())),
    }
}
