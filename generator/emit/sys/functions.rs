//! Writes function-pointer types and `extern` declarations.

use crate::emit::rust::code_writer::CodeWriter;
use crate::emit::rust::docs;
use crate::model::{Api, Command, Item};
use crate::plan::Cfg;
use crate::plan::raw::Function;

/// With `raw-dylib`, Windows needs no import library. `OpenCL.dll` exports undecorated names.
const WINDOWS_LINK_ATTRIBUTES: &str = r#"#[cfg_attr(all(windows, not(target_arch = "x86")), link(name = "OpenCL", kind = "raw-dylib"))]
#[cfg_attr(
    all(windows, target_arch = "x86"),
    link(name = "OpenCL", kind = "raw-dylib", import_name_type = "undecorated")
)]"#;

pub fn write_function_type(
    out: &mut CodeWriter,
    api: &Api,
    function: &Function<Command>,
    abi: &str,
    is_nullable: bool,
) {
    write_command_docs(out, api, function.binding.source);
    let (open, close) = if is_nullable { ("Option<", ">;") } else { ("", ";") };
    let head =
        format_args!("pub type {} = {open}unsafe extern \"{abi}\" fn", function.binding.name);
    out.write_signature(head, &function.signature, close);
    out.write_blank_line();
}

pub fn write_extern_block(
    out: &mut CodeWriter,
    api: &Api,
    cfg: &Cfg,
    functions: &[Function<Command>],
) {
    out.write_cfg(cfg);
    out.write_lines(WINDOWS_LINK_ATTRIBUTES);
    out.write_block("unsafe extern \"system\"", |out| {
        for Function { binding, signature } in functions {
            write_command_docs(out, api, binding.source);
            out.write_cfg(&binding.cfg);
            out.write_deprecation(&binding.deprecated);
            if binding.name.trim_prefix("r#") != *binding.source.name {
                out.write_line(format_args!("#[link_name = \"{}\"]", binding.source.name));
            }
            out.write_signature(format_args!("pub fn {}", binding.name), signature, ";");
            out.write_blank_line();
        }
    });
}

fn write_command_docs(out: &mut CodeWriter, api: &Api, command: &Item<Command>) {
    out.write_doc(docs::format_summary(command));
    out.write_c_doc(&docs::format_prototype(&command.name, &command.signature));
    let link = command
        .page
        .as_ref()
        .map_or_default(|_| format!(" See {}.", docs::format_reference(command)));
    out.write_doc(docs::format_providers(api, command) + &link);
    docs::write_errors(out, command);
    out.write_specification(&command.name);
}
