//! Writes the types that own handles.

use super::members::format_impl_keyword;
use crate::emit::rust::code_writer::CodeWriter;
use crate::model::TypeKind;
use crate::plan::Cfg;
use crate::plan::safe::{ImplTargetKind, ObjectType, RefCountFunctions};

pub fn write_object(out: &mut CodeWriter, object: &ObjectType) {
    let (keyword, ty) = (format_impl_keyword(&object.target), object.target.to_type());
    write_struct(out, object);
    out.write_line(
        "// SAFETY: each value owns one reference to its handle, and only `drop` releases it.",
    );
    out.write_block(format_args!("unsafe {keyword} Object for {ty}"), |out| {
        write_object_trait(out, object)
    });
    let write_aliases = |out: &mut CodeWriter, commands: &[&str]| {
        commands.iter().for_each(|command| out.write_specification(command));
        commands.iter().for_each(|command| out.write_doc_alias(command, ""));
    };
    if object.is_clone {
        out.write_block(format_args!("{keyword} Clone for {ty}"), |out| {
            write_aliases(out, &object.retain_commands);
            write_function(out, "fn clone(&self) -> Self", |out| {
                out.write_line("Self(runtime::share(self, &self.0))")
            });
        });
    }
    out.write_block(format_args!("{keyword} Drop for {ty}"), |out| {
        write_aliases(out, &object.release_commands);
        write_function(out, "fn drop(&mut self)", |out| {
            out.write_line("// SAFETY: `self` owns a reference, and is not used after `drop`.");
            out.write_line("unsafe { runtime::release(self) }");
        });
    });
    out.write_block(format_args!("{keyword} {ty}"), |out| {
        let variant =
            if object.source.annotation.release.is_some() { "@release_only " } else { "" };
        out.write_line(format_args!("runtime::raw_methods!({variant}{});", object.raw_type));
    });
}

fn write_function(out: &mut CodeWriter, signature: &str, body: impl FnOnce(&mut CodeWriter)) {
    out.write_line("#[inline]");
    out.write_lines(&format!("{signature} {{"));
    out.write_indented(body);
    out.write_lines("}\n\n");
}

fn write_struct(out: &mut CodeWriter, object: &ObjectType) {
    let (name, c_name, pointee) = (&object.target.name, &object.source.name, &object.pointee);
    let is_queue = object.target.kind == ImplTargetKind::Queue;
    out.write_doc(match (object.release_commands.is_empty(), object.is_clone) {
        (true, _) => format!("A `{c_name}`."),
        _ if object.source.annotation.release.is_some() => format!("The owner of a `{c_name}`. It is not `Clone`, because the object has no retain command."),
        (_, false) => format!("The owner of a `{c_name}`. It is not `Clone`, because some of its commands are not thread-safe."),
        (_, true) => format!("An owner of a `{c_name}`. A clone is another handle to the same object."),
    });
    if is_queue {
        out.write_doc(
            "Its commands return `E`: their [`Event`], or `()` through [`Self::without_events`].",
        );
    }
    out.write_doc_alias(c_name, name);
    // A template prints these with their names.
    let has_name = matches!(object.kind, Some(TypeKind::Platform | TypeKind::Device));
    out.write_line("#[repr(transparent)]");
    out.write_line(format_args!(
        "#[derive({}PartialEq, Eq, Hash)]",
        if has_name { "" } else { "Debug, " }
    ));
    let state = object.state_type.map(|state| format!("runtime::{state}"));
    let (generics, arguments) = match (is_queue, state) {
        (true, state) => {
            ("<E: Completion = Event>", format!(", {}, E", state.as_deref().unwrap_or("()")))
        }
        (false, Some(state)) => ("", format!(", {state}")),
        (false, None) => ("", String::new()),
    };
    // A visible constructor that is re-exported by name triggers `ambiguous_import_visibilities`.
    let visibility = if object.has_visible_field { "pub(crate) " } else { "" };
    out.write_line(format_args!(
        "pub struct {name}{generics}({visibility}Handle<{pointee}{arguments}>);"
    ));
    out.write_blank_line();
}

fn write_object_trait(out: &mut CodeWriter, object: &ObjectType) {
    let (pointee, retain) = (&object.pointee, object.retain_commands.first().unwrap_or(&""));
    out.write_lines(&format!(
        "type Raw = {pointee};\n\nconst RETAIN: &'static str = \"{retain}\";\n\n"
    ));
    if object.kind == Some(TypeKind::Event) {
        out.write_lines("const IS_EVENT: bool = true;\n\n");
    }
    write_function(out, "fn handle(&self) -> NonNull<Self::Raw>", |out| {
        out.write_line("self.0.raw()")
    });
    write_function(out, "fn owner(&self) -> runtime::Owner", |out| {
        out.write_line("self.0.owner()")
    });
    write_refcount_functions(out, &object.refcount_functions);
    let signature = "unsafe fn adopt(raw: NonNull<Self::Raw>, call: Call) -> Result<Self>";
    write_function(out, signature, |out| write_adoption(out, object));
}

/// Writes the body of `Object::adopt`. If reading the state fails, dropping `object` releases it.
fn write_adoption(out: &mut CodeWriter, object: &ObjectType) {
    let owner_constructor = match object.kind {
        Some(TypeKind::Platform) => Some("for_platform"),
        Some(TypeKind::Device) => Some("for_device"),
        Some(TypeKind::Context) => Some("for_context"),
        _ => None,
    };
    if let Some(constructor) = owner_constructor {
        out.write_line(
            "// SAFETY: the caller guarantees that `raw` is a live object of the call's platform.",
        );
        out.write_line(format_args!(
            "let owner = unsafe {{ runtime::Owner::{constructor}(call, raw.as_ptr()) }};"
        ));
        return out.write_line("Ok(Self(Handle::new(raw, owner)))");
    }
    let binding = if object.state_type.is_some() { "mut object" } else { "object" };
    out.write_line(format_args!("let {binding} = Self(Handle::new(raw, call.owner()));"));
    out.write_line("runtime::retain_parents(&object);");
    if let Some(state) = object.state_type {
        out.write_line(format_args!("object.0.set_state(runtime::{state}::read(&object, call)?);"));
    }
    out.write_line("Ok(object)");
}

/// Writes the function that returns the first of `candidates` that the driver supports.
fn write_refcount_functions(out: &mut CodeWriter, candidates: &[RefCountFunctions]) {
    let format_table = |functions: &RefCountFunctions| match &functions.table {
        Some(table) => format!("dispatch.get_table::<{table}>()"),
        None => "dispatch.core()".to_owned(),
    };
    let format_fields = |it: &RefCountFunctions| match &it.retain_field {
        Some(retain_field) => format!("[table.{retain_field}, table.{}]", it.release_field),
        None => format!("[None, table.{}]", it.release_field),
    };
    if candidates.iter().all(|functions| functions.cfg != Cfg::Always) {
        out.write_line("#[allow(unused_variables)]");
    }
    let signature = "fn get_ref_count_functions(\n    dispatch: &'static runtime::Dispatch,\n) -> [runtime::RefCountFn<Self::Raw>; 2]";
    write_function(out, signature, |out| {
        if let [only @ RefCountFunctions { cfg: Cfg::Always, .. }] = candidates {
            out.write_line(format_args!("let table = {};", format_table(only)));
            return out.write_line(format_fields(only));
        }
        for functions in candidates {
            let table = format_table(functions);
            let condition = match functions.required_extension {
                Some(name) => format!("dispatch.supports(\"{name}\")"),
                None => format!("{table}.{}.is_some()", functions.release_field),
            };
            out.write_cfg(&functions.cfg);
            out.write_delimited(format_args!("if {condition} {{"), "}", |out| {
                out.write_line(format_args!("let table = {table};"));
                out.write_line(format_args!("return {};", format_fields(functions)));
            });
        }
        out.write_line("[None, None]");
    });
}
