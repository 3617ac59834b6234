//! `commands.rs`: the roles of each command's parameters, from which the stub's defaults follow.

use super::layouts::format_layout;
use crate::emit::rust::code_writer::CodeWriter;
use crate::emit::rust::standalone::list_property_terminators;
use crate::model::{Api, Command, InfoPart, Item, ListPart, MemoryKind, Role, Safety, TypeKind};
use crate::plan::names;

pub fn render_commands(api: &Api) -> String {
    let mut out = CodeWriter::new("The roles of each command's parameters.");
    out.write_lines(
        "#![allow(unused_imports)]\n\nuse crate::command::{Command, Len::*, Returns, Role::*};",
    );
    out.write_lines("use crate::layout::{Layout::*, POINTER_SIZE};\n\n");
    out.write_delimited("pub static COMMANDS: &[&Command] = &[", "];", |out| {
        api.commands
            .keys()
            .for_each(|name| out.write_line(format_args!("&{},", names::to_item_name(name))));
    });
    out.write_delimited("pub static RELEASE_COMMANDS: &[&str] = &[", "];", |out| {
        let releases = api.commands.values().filter(|it| it.wrapper.safety == Safety::Release);
        releases.for_each(|command| out.write_line(format_args!("\"{}\",", command.name)));
    });
    for command in api.commands.values() {
        out.write_blank_line();
        write_command(&mut out, api, command);
    }
    out.finish()
}

fn write_command(out: &mut CodeWriter, api: &Api, command: &Item<Command>) {
    let name = names::to_item_name(&command.name);
    let since = api.get_core_version(command).map(|version| (version.major, version.minor));
    out.write_delimited(format_args!("pub static {name}: Command = Command {{"), "};", |out| {
        out.write_line(format_args!("name: \"{}\",", command.name));
        out.write_line(format_args!("since: {since:?},"));
        out.write_line(format_args!("exported: {},", api.is_exported(command)));
        out.write_delimited("params: &[", "],", |out| {
            for (index, param) in command.signature.params.iter().enumerate() {
                out.write_line(format_args!(
                    "(\"{}\", {}),",
                    param.name,
                    format_role(api, command, index)
                ));
            }
        });
        out.write_line(format_args!("returns: Returns::{},", format_return_kind(api, command)));
    });
}

fn format_role(api: &Api, command: &Command, index: usize) -> String {
    let (params, wrapper) = (&command.signature.params, &command.wrapper);
    let ty = &params[index].ty;
    let pointee = api.get_underlying_type(ty).get_pointee().map_or(ty, |(to, _)| to);
    let (layout, element) = (format_layout(api, ty), format_layout(api, pointee));
    let find_name =
        |role: Role| wrapper.find_role(|other| *other == role).map(|index| &params[index].name);
    let format_len =
        |role| find_name(role).map_or("Fixed(0)".to_owned(), |name| format!("Of(\"{name}\")"));
    let get_count_name = |array: usize| {
        wrapper.roles[array].get_count_index().map_or("", |count| &params[count].name)
    };
    match wrapper.roles[index] {
        Role::Slice { .. } => format!("InArray({element}, Of(\"{}\"))", get_count_name(index)),
        Role::Lengths(slices) => format!("InArray({element}, Of(\"{}\"))", get_count_name(slices)),
        Role::ByteSlices { .. } => format!(
            "ByteSlices {{ count: \"{}\", lengths: \"{}\", are_strings: {} }}",
            get_count_name(index),
            find_name(Role::Lengths(index)).map_or("", |name| name),
            pointee.get_pointee().is_some_and(|(to, _)| to.is_char())
        ),
        Role::Array { len, .. } => format!("InArray({element}, Fixed({len}))"),
        Role::Size3 { .. } => format!("InArray({element}, Fixed(3))"),
        Role::WorkSize { .. } => format!("InArray({element}, {})", format_len(Role::Dimensions)),
        Role::Struct { .. } => format!("InValue({element})"),
        Role::Bytes | Role::Value | Role::InitialData | Role::Host { written: false }
            if find_name(Role::SizeOf(index)).is_some() =>
        {
            format!("InBytes({})", format_len(Role::SizeOf(index)))
        }
        Role::Color => "InBytes(Fixed(16))".to_owned(),
        Role::Properties => {
            let lists = list_property_terminators(api, api.get_named_type(pointee));
            format!("Properties({element}, &{lists:?})")
        }
        Role::Callback { .. } => "Callback".to_owned(),
        Role::UserData => "UserData".to_owned(),
        Role::Info(InfoPart::Key) => format!("QueryKey({layout})"),
        Role::Info(InfoPart::Capacity) | Role::List(ListPart::Capacity) => {
            format!("Capacity({layout})")
        }
        Role::Info(InfoPart::Value) => "QueryValue".to_owned(),
        Role::List(ListPart::Items { created }) => {
            format!("Items {{ layout: {element}, created: {created} }}")
        }
        Role::Info(InfoPart::Size) | Role::List(ListPart::Len) => format!("OutSize({element})"),
        Role::Out => format!("Out({element}, Fixed(1))"),
        Role::OutSlice { .. } => format!("Out({element}, Of(\"{}\"))", get_count_name(index)),
        Role::OutWorkSize => format!("Out({element}, {})", format_len(Role::Dimensions)),
        Role::OutHandle(ownership) => format!(
            "OutHandle {{ kind: \"{}\", created: {} }}",
            api.get_object_type(pointee).map_or("", |object| &object.name),
            !ownership.is_borrowed()
        ),
        Role::Svm { .. } => "In(Pointer)".to_owned(),
        Role::OutEvent => "OutEvent".to_owned(),
        Role::ErrorCode => "ErrorCode".to_owned(),
        Role::Blocking => "Blocking".to_owned(),
        // Only a transfer has `Role::Blocking`, but a mapping can block too.
        Role::Scalar { .. } if wrapper.blocking_flag == Some(index) => "Blocking".to_owned(),
        // A raw pointer to `char` need not be NUL-terminated.
        Role::Raw | Role::Null | Role::Host { .. } if layout == "CString" => {
            "In(Pointer)".to_owned()
        }
        Role::Raw
        | Role::Null
        | Role::Scalar { .. }
        | Role::Elements
        | Role::Handle { .. }
        | Role::Count(_)
        | Role::Dimensions
        | Role::Bytes
        | Role::Value
        | Role::SizeOf(_)
        | Role::CString { .. }
        | Role::Host { .. }
        | Role::InitialData => format!("In({layout})"),
    }
}

fn format_return_kind(api: &Api, command: &Command) -> String {
    let ty = &command.signature.returns;
    match (api.get_type_kind(ty), command.wrapper.returns, api.get_object_type(ty)) {
        (Some(TypeKind::Status), ..) => "Status".to_owned(),
        (.., Some(object)) if command.wrapper.result_ownership.is_borrowed() => {
            format!("Borrowed(\"{}\")", object.name)
        }
        (Some(TypeKind::Memory), MemoryKind::Image, _) => "Image".to_owned(),
        (Some(TypeKind::Memory), MemoryKind::Pipe, _) => "Pipe".to_owned(),
        (Some(TypeKind::Memory), ..) => "Buffer".to_owned(),
        (.., Some(object)) => format!("Created(\"{}\")", object.name),
        _ if api.get_underlying_type(ty).get_pointee().is_some_and(|(to, _)| to.is_void()) => {
            "Address".to_owned()
        }
        _ => "Other".to_owned(),
    }
}
