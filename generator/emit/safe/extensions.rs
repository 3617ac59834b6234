//! Writes the file of each extension: its loader, its objects, and its members of other types.

use super::{members, objects};
use crate::emit::rust::code_writer::{CodeWriter, SpecificationDocs};
use crate::emit::rust::docs;
use crate::model::{Api, Feature, Map, RevisionRule};
use crate::plan::RustType;
use crate::plan::safe::{ExtensionFile, Loader};

pub fn render_file(api: &Api, file: &ExtensionFile, specification: &SpecificationDocs) -> String {
    let description = docs::describe_extension(api, file.extension);
    let mut out = CodeWriter::new_child_module(&description).with_specification(specification);
    if file.has_descriptor {
        write_descriptor(&mut out, file);
    }
    if !file.value_names.is_empty() {
        out.write_delimited("static VALUE_NAMES: runtime::ValueNames = &[", "];", |out| {
            for (ty, value, name) in &file.value_names {
                let value =
                    if *value < 0 { format!("{value}i64 as u64") } else { format!("{value:#x}") };
                out.write_line(format_args!("({ty:?}, {value}, {name:?}),"));
            }
        });
        out.write_blank_line();
    }
    if let Some(loader) = &file.loader {
        match &loader.table {
            Some(table) => write_loader(&mut out, file, &description, loader, table),
            None => write_name_loader(&mut out, file.extension, &description, loader),
        }
    }
    file.objects.iter().for_each(|object| objects::write_object(&mut out, object));
    for block in &file.impl_blocks {
        if block.trait_name.is_some() {
            out.write_doc(format!(
                "The members that `{}` adds to [`{}`].",
                file.extension.name, block.target.name
            ));
        }
        members::write_impl_block(&mut out, api, block);
    }
    out.finish()
}

/// Writes the `runtime::Extension` that the wrappers and getters in `file` check against.
fn write_descriptor(out: &mut CodeWriter, file: &ExtensionFile) {
    let feature = file.extension;
    let rules = &feature.revision_rules;
    let format_rules = |rules: &Map<String, RevisionRule>| {
        rules.iter().map(|(name, rule)| format!("({name:?}, {})", format_rule(rule))).collect()
    };
    let errors = file.error_codes.iter().map(|(value, name)| format!("({value}, \"{name}\")"));
    if file.loader.is_none() {
        out.write_line("#[allow(dead_code, reason = \"Cargo features may disable the getters\")]");
    }
    let header = "static EXTENSION: runtime::Extension = runtime::Extension {";
    out.write_delimited(header, "};", |out| {
        let name = feature.advertised_as.as_ref().unwrap_or(&feature.name);
        let revisions =
            rules.extension.as_ref().map_or("runtime::Revisions::ANY".to_owned(), format_rule);
        out.write_line(format_args!("name: {name:?},"));
        out.write_line(format_args!("aliases: &{:?},", feature.aliases));
        out.write_line(format_args!("by_address: {},", feature.advertised_as.is_none()));
        out.write_line(format_args!("revisions: {revisions},"));
        write_slice_field(out, "item_revisions", format_rules(&rules.items));
        write_slice_field(out, "dependencies", format_rules(&rules.dependencies));
        write_slice_field(out, "errors", errors.collect());
    });
    out.write_blank_line();
}

fn write_slice_field(out: &mut CodeWriter, field: &str, elements: Vec<String>) {
    if elements.is_empty() {
        return out.write_line(format_args!("{field}: &[],"));
    }
    out.write_delimited(format_args!("{field}: &["), "],", |out| {
        elements.iter().for_each(|element| out.write_line(format_args!("{element},")));
    });
}

/// Formats `rule` as a `runtime::Revisions` expression.
fn format_rule(RevisionRule { target, accepted, accepts_unknown }: &RevisionRule) -> String {
    let ranges: Vec<_> = accepted.0.iter().map(|range| (range.start(), range.end())).collect();
    format!(
        "runtime::Revisions {{ target: {target:?}, ranges: &{ranges:?}, accepts_unknown: {accepts_unknown} }}"
    )
}

const VALUE_NAMES_DOC: &str =
    "Afterwards, the extension's error codes, flags and enumerators print by name.";

/// Writes the struct for an extension without commands, whose `load` only registers names.
fn write_name_loader(out: &mut CodeWriter, feature: &Feature, description: &str, loader: &Loader) {
    let Loader { name, constructor_signature, .. } = loader;
    description.split("\n\n").for_each(|paragraph| out.write_doc(paragraph));
    out.write_doc_alias(&feature.name, name);
    out.write_lines(&format!("#[derive(Clone, Copy, Debug)]\npub struct {name}(());\n\n"));
    out.write_block(format_args!("impl {name}"), |out| {
        out.write_doc("Checks that `platform` or one of its devices supports the extension.");
        out.write_doc(VALUE_NAMES_DOC);
        out.write_line("#[inline]");
        out.write_block(format_args!("pub fn load{constructor_signature}"), |out| {
            out.write_line("EXTENSION.require(Object::dispatch(platform), \"load\")?;");
            out.write_lines("runtime::register_value_names(VALUE_NAMES);\nOk(Self(()))");
        });
    });
}

/// Writes the struct that holds the function table of an extension, with its constructors.
fn write_loader(
    out: &mut CodeWriter,
    file: &ExtensionFile,
    description: &str,
    loader: &Loader,
    table: &RustType,
) {
    let (feature, Loader { name, constructor_signature, .. }) = (file.extension, loader);
    out.write_doc(format!("The commands of `{}` on one platform.", feature.name));
    description.split("\n\n").for_each(|paragraph| out.write_doc(paragraph));
    out.write_doc_alias(&feature.name, name);
    if !loader.has_ungated_method {
        out.write_line("#[allow(dead_code, reason = \"Cargo features may disable the methods\")]");
    }
    out.write_line("#[derive(Clone, Copy, Debug)]");
    out.write_line(format_args!("pub struct {name}(runtime::Loaded<{table}>);"));
    out.write_blank_line();

    let address_checks: Vec<_> =
        loader.probed_fields.iter().map(|field| format!("table.{field}.is_some()")).collect();
    let write_constructor = |out: &mut CodeWriter, is_any_revision: bool| {
        let (head, reason) = match is_any_revision {
            false => ("fn load", "`EXTENSION` accepts only revisions with this table's signatures"),
            true => ("unsafe fn load_any_revision", "the caller guarantees the signatures"),
        };
        out.write_line("#[inline]");
        out.write_block(format_args!("pub {head}{constructor_signature}"), |out| {
            let mut is_present = "|_| true";
            if !address_checks.is_empty() {
                let condition = address_checks.join(" || ");
                out.write_line(format_args!("let is_present = |table: &{table}| {condition};"));
                is_present = "is_present";
            }
            out.write_line(format_args!("// SAFETY: {reason}."));
            out.write_line(format_args!("unsafe {{ runtime::Loaded::new(platform, &EXTENSION, {is_any_revision}, {is_present}) }}.map(Self)"));
            if !file.value_names.is_empty() {
                out.write_line("    .inspect(|_| runtime::register_value_names(VALUE_NAMES))");
            }
        });
    };
    out.write_block(format_args!("impl {name}"), |out| {
        let rules = &feature.revision_rules;
        out.write_doc(match &feature.advertised_as {
            None => "Loads the commands, if their addresses are not null.",
            Some(_) => "Loads the commands, if `platform` or one of its devices supports the extension.",
        });
        if !file.value_names.is_empty() {
            out.write_doc(VALUE_NAMES_DOC);
        }
        for alias in &feature.aliases {
            out.write_doc(format!("A driver may also report it as `{alias}`."));
        }
        rules.extension.iter().for_each(|rule| out.write_doc(describe_rule("the extension", rule)));
        for (item, rule) in &rules.items {
            out.write_doc(describe_rule(&format!("`{item}`"), rule));
        }
        write_constructor(out, false);
        if loader.has_unchecked_constructor {
            out.write_doc("Loads the commands without checking the driver's revision.");
            out.write_doc("# Safety");
            out.write_doc("Every command that is called must have the same signature and semantics in the driver's revision as in these bindings.");
            write_constructor(out, true);
        }
    });
}

fn describe_rule(subject: &str, rule: &RevisionRule) -> String {
    match rule.accepted.0.is_empty() {
        true => format!("No revision is accepted for {subject}: the registry does not state one."),
        false => format!("Accepted revisions for {subject}: `{}`.", rule.accepted),
    }
}
