//! `runtime/quirk_table.rs`: the quirks, and the changes that they and promotions make to a table.

use crate::emit::rust::code_writer::CodeWriter;
use crate::emit::rust::docs;
use crate::model::{Api, Version};
use crate::plan::names;
use crate::plan::safe::{CoreField, QuirkTable};

pub fn render_file(api: &Api, table: &QuirkTable) -> String {
    let quirks = &api.quirks;
    let mut out = CodeWriter::new(
        "The quirks of drivers, and the core commands that extensions can provide.",
    );
    out.write_lines(
        "use std::ffi::{CStr, c_void};\n\nuse super::quirks::{AffectedPlatform, Quirks};\nuse crate::sys::CoreTable;\n\n",
    );
    out.write_block("impl Quirks", |out| {
        for (bit, (name, quirk)) in quirks.iter().enumerate() {
            out.write_doc(docs::escape_markdown(&quirk.reason));
            out.write_line(format_args!(
                "pub const {}: Self = Self(1 << {bit});",
                names::to_quirk_constant(name)
            ));
        }
    });
    out.write_delimited(
        "pub(super) const AFFECTED_PLATFORMS: &[AffectedPlatform] = &[",
        "];",
        |out| {
            let format = |version: Version| format!("({}, {})", version.major, version.minor);
            for (name, quirk) in quirks {
                for platform in &quirk.platforms {
                    let since = platform.since.map_or("(0, 0)".to_owned(), format);
                    let before = platform.before.map_or("(u32::MAX, 0)".to_owned(), format);
                    out.write_delimited("AffectedPlatform {", "},", |out| {
                        out.write_line(format_args!("quirk: {},", to_quirk_path(name)));
                        out.write_line(format_args!("name: {:?},", platform.name));
                        out.write_line(format_args!("versions: [{since}, {before}],"));
                    });
                }
            }
        },
    );
    out.write_blank_line();
    out.write_delimited(
        "pub(super) const DISABLED_EXTENSIONS: &[(Quirks, &str)] = &[",
        "];",
        |out| {
            for (name, quirk) in quirks {
                for extension in &quirk.disabled_extensions {
                    out.write_line(format_args!("({}, {extension:?}),", to_quirk_path(name)));
                }
            }
        },
    );
    out.write_blank_line();
    write_disabled_commands(&mut out, table);
    write_promoted_commands(&mut out, table);
    out.finish()
}

/// The path of a quirk's constant in the runtime.
fn to_quirk_path(name: &str) -> String {
    format!("Quirks::{}", names::to_quirk_constant(name))
}

/// Writes `lines` under `condition`, where `field` exists.
fn write_conditional(out: &mut CodeWriter, field: &CoreField, condition: &str, lines: &str) {
    out.write_cfg(&field.cfg);
    out.write_delimited(format_args!("if {condition} {{"), "}", |out| out.write_lines(lines));
}

fn write_disabled_commands(out: &mut CodeWriter, table: &QuirkTable) {
    out.write_lines("#[inline]\n#[allow(unused_variables)]");
    out.write_block(
        "pub(super) fn disable_commands(core: &mut CoreTable, quirks: Quirks)",
        |out| {
            for (field, quirk) in &table.disabled_fields {
                let condition = format!("quirks.intersects({})", to_quirk_path(quirk));
                write_conditional(out, field, &condition, &format!("core.{} = None;", field.name));
            }
        },
    );
}

fn write_promoted_commands(out: &mut CodeWriter, table: &QuirkTable) {
    out.write_doc("Fills each empty slot from the extension that its command was promoted from.");
    out.write_doc("# Safety");
    out.write_doc(
        "`find` must return null, or the address of the named function of the named extension.",
    );
    out.write_lines("#[inline]\n#[allow(unused_variables, clippy::missing_transmute_annotations)]");
    let signature = "pub(super) unsafe fn add_promoted_commands(\n    core: &mut CoreTable,\n    find: &dyn Fn(&str, &CStr) -> *mut c_void,";
    out.write_lines(signature);
    out.write_block(")", |out| {
        for (core_field, [extension, function]) in &table.promoted_fields {
            let field = format!("core.{}", core_field.name);
            let lines = format!(
                "let address = find({extension:?}, c{function:?});\n\
                 // SAFETY: the extension's function has the signature of the core one, and null is `None`.\n\
                 {field} = unsafe {{ std::mem::transmute(address) }};"
            );
            write_conditional(out, core_field, &format!("{field}.is_none()"), &lines);
        }
    });
}
