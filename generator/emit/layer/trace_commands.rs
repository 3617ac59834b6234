//! `trace/commands.rs`: how the tracer decodes the parameters and the result of each command.

use super::trace_types::TypeFormatter;
use crate::c::CType;
use crate::emit::rust::code_writer::CodeWriter;
use crate::emit::rust::standalone::list_property_terminators;
use crate::model::{
    Api, Command, InfoPart, Item, ListPart, Map, Ownership, Role, Safety, TypeKind,
};
use crate::plan::names;

pub fn render_commands(api: &Api) -> String {
    let types = TypeFormatter::new(api);
    let queries = group_queries_by_command(api, &types);
    let mut out = CodeWriter::new("The roles and types of each command's parameters.");
    out.write_lines("#![allow(unused_imports)]\n\nuse super::names;");
    out.write_line("use super::command::{Command, Len::*, Query, References::*, Role::*};");
    out.write_lines("use super::value::{POINTER_SIZE, Type::*};\n\n");
    out.write_delimited("pub static COMMANDS: &[&Command] = &[", "];", |out| {
        for name in api.commands.keys() {
            out.write_line(format_args!("&{},", names::to_item_name(name)));
        }
    });
    for (index, command) in api.commands.values().enumerate() {
        let (name, returns) = (names::to_item_name(&command.name), &command.signature.returns);
        out.write_blank_line();
        out.write_delimited(format_args!("pub static {name}: Command = Command {{"), "};", |out| {
            out.write_line(format_args!("index: {index},"));
            out.write_line(format_args!("name: \"{}\",", command.name));
            out.write_delimited("params: &[", "],", |out| {
                for (index, param) in command.signature.params.iter().enumerate() {
                    let role = format_role(api, &types, command, index);
                    out.write_line(format_args!("(\"{}\", {role}),", param.name));
                }
            });
            let result = match api.get_type_kind(returns) {
                Some(TypeKind::Status) => "Some(Status)".to_owned(),
                _ if api.get_underlying_type(returns).is_void() => "None".to_owned(),
                _ => format!("Some({})", types.format_type(returns)),
            };
            out.write_line(format_args!("result: {result},"));
            let references = list_reference_changes(api, command).join(", ");
            out.write_line(format_args!("references: &[{references}],"));
            match queries.get(command.name.as_str()) {
                None => out.write_line("queries: &[],"),
                Some(rows) => out.write_delimited("queries: &[", "],", |out| {
                    rows.iter().for_each(|row| out.write_line(format_args!("{row},")));
                }),
            }
        });
    }
    out.finish()
}

fn group_queries_by_command<'a>(api: &'a Api, types: &TypeFormatter) -> Map<&'a str, Vec<String>> {
    let mut groups: Map<_, Vec<_>> = Map::default();
    for constant in api.sort_by_provider(&api.constants) {
        let (Some(query), Some(key)) = (&constant.query, constant.value.as_int()) else { continue };
        let (ty, is_array) = (&query.result.ty, query.result.is_array);
        let ty = if is_array && ty.is_char() { "Char".to_owned() } else { types.format_type(ty) };
        let row = format!("Query({key}, \"{}\", {ty}, {is_array})", constant.name);
        for command in &query.commands {
            groups.entry(command.as_str()).or_default().push(row.clone());
        }
    }
    groups
}

fn get_pointee<'a>(api: &'a Api, ty: &'a CType) -> &'a CType {
    api.get_underlying_type(ty).get_pointee().map_or(ty, |(to, _)| to)
}

fn format_role(api: &Api, types: &TypeFormatter, command: &Command, index: usize) -> String {
    let (wrapper, ty) = (&command.wrapper, &command.signature.params[index].ty);
    let pointee = get_pointee(api, ty);
    let element = types.format_type(pointee);
    let by_value = match api.get_underlying_type(ty) {
        // C passes an array parameter as a pointer.
        CType::Array { .. } => "Value(Pointer)".to_owned(),
        _ => format!("Value({})", types.format_type(ty)),
    };
    let find_role = |role: Role| wrapper.find_role(|other| *other == role);
    let format_with = |role: Role, format: &dyn Fn(usize) -> String| {
        find_role(role).map_or(by_value.clone(), format)
    };
    match wrapper.roles[index] {
        Role::ErrorCode => "StatusOutput".to_owned(),
        Role::Info(InfoPart::Key) => format!("QueryKey({})", types.format_type(ty)),
        Role::Info(InfoPart::Value) => {
            let parts = [InfoPart::Key, InfoPart::Capacity, InfoPart::Size];
            match parts.map(|part| find_role(Role::Info(part))) {
                [Some(key), Some(capacity), Some(size)] => {
                    format!("QueryValue {{ key: {key}, capacity: {capacity}, size: {size} }}")
                }
                _ => by_value,
            }
        }
        Role::List(ListPart::Items { .. }) => {
            match [ListPart::Capacity, ListPart::Len].map(|part| find_role(Role::List(part))) {
                [Some(capacity), Some(len)] => {
                    format!("Output({element}, Written {{ capacity: {capacity}, len: {len} }})")
                }
                _ => by_value,
            }
        }
        Role::Info(InfoPart::Size)
        | Role::List(ListPart::Len)
        | Role::Out
        | Role::OutHandle(_)
        | Role::OutEvent => {
            format!("Output({element}, Single)")
        }
        Role::OutSlice { count } => format!("Output({element}, Param({count}))"),
        Role::OutWorkSize => format_with(Role::Dimensions, &|count| {
            format!("Output({element}, Dimensions({count}))")
        }),
        // Without an annotation, a `const char*` may lack a NUL.
        Role::CString { .. } if wrapper.safety == Safety::Unreviewed => by_value,
        Role::CString { .. } => "Text".to_owned(),
        Role::Slice { count, .. } if api.get_underlying_type(pointee).is_c_string() => {
            format!("Texts {{ count: {count}, lengths: None }}")
        }
        Role::ByteSlices { count } if pointee.is_c_string() => {
            let lengths = find_role(Role::Lengths(index));
            format!("Texts {{ count: {count}, lengths: {lengths:?} }}")
        }
        Role::Slice { count, .. } | Role::ByteSlices { count } => {
            format!("Input({element}, Param({count}))")
        }
        Role::Lengths(slices) => (wrapper.roles[slices].get_count_index())
            .map_or(by_value, |count| format!("Input({element}, Param({count}))")),
        Role::Array { len, .. } => format!("Input({element}, Fixed({len}))"),
        Role::Size3 { .. } => format!("Input({element}, Fixed(3))"),
        Role::WorkSize { .. } => {
            format_with(Role::Dimensions, &|count| format!("Input({element}, Dimensions({count}))"))
        }
        Role::Struct { .. } => format!("Input({element}, Single)"),
        Role::Properties => format_properties(api, types, pointee),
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
        | Role::Color
        | Role::Svm { .. }
        | Role::Host { .. }
        | Role::Blocking
        | Role::InitialData
        | Role::Callback { .. }
        | Role::UserData
        | Role::Info(InfoPart::Capacity)
        | Role::List(ListPart::Capacity) => by_value,
    }
}

/// The role of a property list whose elements are of type `element`.
fn format_properties(api: &Api, types: &TypeFormatter, element: &CType) -> String {
    let item = api.get_named_type(element);
    let typed_keys = item.into_iter().flat_map(|item| &item.properties).filter_map(|property| {
        Some((api.constants.get(&property.key)?, types.format_type(&property.ty)))
    });
    let constants = types.find_constants(element).map_or(&[][..], |(_, constants)| constants);
    let other_keys = constants.iter().map(|&constant| (constant, "Pointer".to_owned()));
    let mut keys = Map::default();
    for (constant, ty) in typed_keys.chain(other_keys) {
        // The type's other constants terminate lists.
        if let Some(key @ 1..=0x7FFF_FFFF) = constant.value.as_int() {
            keys.entry(key).or_insert(format!("({key}, \"{}\", {ty})", constant.name));
        }
    }
    format!(
        "Properties {{ element: {}, keys: &[{}], terminators: &{:?} }}",
        types.format_type(element),
        keys.into_values().collect::<Vec<_>>().join(", "),
        list_property_terminators(api, item)
    )
}

/// The changes that a successful call makes to the references that the program owns.
fn list_reference_changes(api: &Api, command: &Item<Command>) -> Vec<String> {
    let (wrapper, params) = (&command.wrapper, &command.signature.params);
    if wrapper.safety == Safety::Retain || wrapper.safety == Safety::Release {
        return vec![if wrapper.safety == Safety::Retain { "Retains" } else { "Releases" }.into()];
    }
    let returned = api.get_object_type(&command.signature.returns);
    let returned = returned.filter(|_| wrapper.result_ownership == Ownership::Owned);
    let owned_roles = [
        Role::OutEvent,
        Role::OutHandle(Ownership::Owned),
        Role::List(ListPart::Items { created: true }),
    ];
    let outputs = params.iter().enumerate().filter_map(|(index, param)| {
        let object = api.get_object_type(get_pointee(api, &param.ty))?;
        (owned_roles.contains(&wrapper.roles[index]))
            .then(|| format!("Outputs({index}, \"{}\")", object.name))
    });
    returned
        .map(|object| format!("Returns(\"{}\")", object.name))
        .into_iter()
        .chain(outputs)
        .collect()
}
