//! `registry.rs`: the version, extensions, queries and dispatch slots that the stub serves.

use super::layouts::format_layout;
use crate::emit::rust::code_writer::CodeWriter;
use crate::emit::rust::standalone::write_table;
use crate::model::{Api, Constant, Feature, Item, Map};

pub fn render_registry(api: &Api) -> String {
    let mut out = CodeWriter::new("The selected version, extensions, queries and dispatch slots.");
    out.write_lines("#![allow(unused_imports)]\n\nuse crate::command::{Query, QueryType::*};");
    out.write_lines("use crate::layout::{Layout::*, POINTER_SIZE};\n\n");
    let version = api.iter_versions().last().map_or((1, 0), |(_, last)| (last.major, last.minor));
    out.write_line(format_args!("pub const VERSION: (u32, u32) = {version:?};"));
    write_table(
        &mut out,
        "The names to report, with their revisions.",
        "EXTENSIONS: &[(&str, [u32; 3])]",
        list_advertised_extensions(api).iter().map(|row| format!("{row:?}")).collect(),
    );
    write_table(
        &mut out,
        "The query keys with a known result type.",
        "QUERIES: &[Query]",
        api.constants.values().filter_map(|constant| format_query(api, constant)).collect(),
    );
    write_table(
        &mut out,
        "The commands of the ICD loader's table, in order.",
        "SLOTS: &[&str]",
        api.icd_slots.iter().map(|slot| format!("{slot:?}")).collect(),
    );
    out.finish()
}

/// Several extensions may share one name, which then has the revision of the extension of that name.
fn list_advertised_extensions(api: &Api) -> Map<String, [u32; 3]> {
    let make_row = |feature: &Feature| {
        let (name, namesake) =
            feature.advertised_as.as_ref().map(|name| (name, api.features.get(name)))?;
        Some((name.clone(), namesake.unwrap_or(feature).revision.unwrap_or_default()))
    };
    api.iter_extensions().filter_map(make_row).collect()
}

fn format_query(api: &Api, constant: &Item<Constant>) -> Option<String> {
    let (query, key) = (constant.query.as_ref()?, constant.value.as_int()?);
    let result_type = match (query.result.is_array, &query.result.ty) {
        (true, ty) if ty.is_char() => "Chars".to_owned(),
        (true, ty) => format!("Many({})", format_layout(api, ty)),
        (false, ty) => format!("One({})", format_layout(api, ty)),
    };
    Some(format!("Query(\"{}\", {key:#X}, &{:?}, {result_type})", constant.name, query.commands))
}
