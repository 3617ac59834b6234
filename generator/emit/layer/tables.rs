//! `tables.rs`: the dispatch slots and the extension functions, with their entry points.

use crate::emit::rust::code_writer::CodeWriter;
use crate::emit::rust::standalone::{Function, iter_functions, write_table};
use crate::model::{Api, Command, Item, Map, RevisionRule};
use crate::plan::RawCrate;

/// Returns the index of `function` in the loader's dispatch table.
pub fn find_slot(plan: &RawCrate, function: &Function) -> Option<usize> {
    plan.gates.api.icd_slots.iter().position(|slot| slot == function.command.name.as_str())
}

/// The functions that bypass the dispatch table.
pub fn iter_extension_functions<'a>(plan: &'a RawCrate) -> impl Iterator<Item = Function<'a>> {
    iter_functions(plan).filter(|function| find_slot(plan, function).is_none())
}

pub fn render_tables(plan: &RawCrate) -> String {
    let api = plan.gates.api;
    let mut out = CodeWriter::new("The dispatch slots and the extension functions.");
    out.write_lines("#![allow(unused_imports)]\n\nuse crate::entry;");
    out.write_line("use crate::revisions::RevisionRule;");
    out.write_lines("use crate::targets::{EntryPoint, ExtensionFunction, list_instances};\n\n");
    let extension_rows: Vec<_> = iter_extension_functions(plan)
        .map(|Function { command, name, .. }| {
            let rules = format_revision_rules(api, command);
            let c_name = &command.name;
            format!("ExtensionFunction(\"{c_name}\", list_instances!({name}), &[{rules}])")
        })
        .collect();
    out.write_line(format_args!("pub const SLOT_COUNT: usize = {};", api.icd_slots.len()));
    out.write_line(format_args!("pub const EXTENSION_COUNT: usize = {};", extension_rows.len()));
    let entry_points: Map<_, _> =
        iter_functions(plan).map(|it| (it.command.name.as_str(), it.name)).collect();
    let format_slot = |slot: &String| match entry_points.get(slot.as_str()) {
        Some(name) => format!("({slot:?}, Some(EntryPoint(entry::{name} as _)))"),
        None => format!("({slot:?}, None)"),
    };
    write_table(
        &mut out,
        "The commands of the loader's table, in order. An unselected one has no entry point.",
        "SLOTS: &[(&str, Option<EntryPoint>)]",
        api.icd_slots.iter().map(format_slot).collect(),
    );
    write_table(
        &mut out,
        "The commands that programs look up by name.",
        "EXTENSION_FUNCTIONS: &[ExtensionFunction]",
        extension_rows,
    );
    out.finish()
}

/// The rules that a driver's revision must satisfy for `command` to have the generated signature.
fn format_revision_rules(api: &Api, command: &Item<Command>) -> String {
    let Some(feature) = api.get_extension(command) else { return String::new() };
    let Some(extension) = &feature.advertised_as else { return String::new() };
    let rules = &feature.revision_rules;
    let format_rule = |RevisionRule { accepted, accepts_unknown, .. }: &RevisionRule| {
        format!(
            "RevisionRule {{ extension: {extension:?}, accepted: &{:?}, accepts_unknown: {accepts_unknown} }}",
            accepted.0
        )
    };
    let rules = rules.extension.iter().chain(rules.items.get(command.name.as_str()));
    rules.map(format_rule).collect::<Vec<_>>().join(", ")
}
