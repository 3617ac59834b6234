//! Writes the tables of function pointers that are filled at run time.

use super::types::write_zeroed_default;
use crate::emit::rust::code_writer::CodeWriter;
use crate::emit::rust::docs;
use crate::plan::raw::{FunctionTable, VersionLimit};

pub fn write_table(out: &mut CodeWriter, table: &FunctionTable) {
    write_table_docs(out, table);
    out.write_cfg(&table.cfg);
    out.write_line("#[repr(C)]\n#[derive(Clone, Copy)]\n#[non_exhaustive]");
    out.write_block(format_args!("pub struct {}", table.name), |out| {
        for (field, ty) in &table.fields {
            out.write_doc(format!("{} See [`{ty}`].", docs::format_summary(field.source)));
            out.write_cfg(&field.cfg);
            out.write_deprecation(&field.deprecated);
            out.write_line(format_args!("pub {}: Option<{ty}>,", field.name));
        }
    });
    out.write_cfg(&table.cfg);
    write_zeroed_default(out, &table.name);
    out.write_cfg(&table.cfg);
    out.write_block(format_args!("impl Table for {}", table.name), |out| {
        if table.extension.is_some_and(|extension| extension.is_loader_extension) {
            out.write_lines("const IS_LOADER_EXTENSION: bool = true;\n\n");
        }
        write_loader(out, table);
    });
    if table.extension.is_none() {
        out.write_block(format_args!("impl {}", table.name), |out| {
            write_version_filter(out, &table.version_limits);
        });
    }
}

fn write_table_docs(out: &mut CodeWriter, table: &FunctionTable) {
    let Some(extension) = table.extension else {
        return out.write_doc(
            "The functions of every version of OpenCL. A field is `None` if the library does not export its function.",
        );
    };
    out.write_doc(format!(
        "The functions of `{}`, for one platform. A field is `None` if the platform returns no address for it.",
        extension.name
    ));
    match &extension.advertised_as {
        Some(name) => out.write_doc(format!(
            "An address does not imply support: the platform or device must also report `{name}`."
        )),
        None => out.write_doc(
            "Drivers report no extension name for these functions, so an address implies support.",
        ),
    }
}

fn write_loader(out: &mut CodeWriter, FunctionTable { fields, .. }: &FunctionTable) {
    out.write_block("unsafe fn load_with(lookup: Lookup<'_>) -> Self", |out| {
        out.write_delimited("const NAMES: &[&core::ffi::CStr] = &[", "];", |out| {
            for (field, _) in fields {
                out.write_cfg(&field.cfg);
                out.write_line(format_args!("c{:?},", field.source.name.as_str()));
            }
        });
        out.write_line("// SAFETY: the table has one field for each name, in order, and the caller guarantees `lookup`.");
        out.write_line("unsafe { Self::load_fields(NAMES, lookup) }");
    });
}

fn write_version_filter(out: &mut CodeWriter, limits: &[VersionLimit]) {
    out.write_doc(
        "Returns the table without the functions that a platform of `version` need not implement.",
    );
    out.write_doc(
        "A loader exports every function that it knows, and does not check the driver's version before it forwards a call.",
    );
    out.write_line("#[allow(unused_mut, unused_variables)]");
    out.write_block("pub fn limited_to(mut self, version: (u32, u32)) -> Self", |out| {
        for VersionLimit { cfg, version, is_removal, fields } in limits {
            let (operator, major, minor) =
                (if *is_removal { ">=" } else { "<" }, version.major, version.minor);
            out.write_cfg(cfg);
            out.write_delimited(
                format_args!("if version {operator} ({major}, {minor}) {{"),
                "}",
                |out| {
                    fields
                        .iter()
                        .for_each(|field| out.write_line(format_args!("self.{field} = None;")));
                },
            );
        }
        out.write_line("self");
    });
}
