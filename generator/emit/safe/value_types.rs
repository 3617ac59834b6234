//! Writes flags types, enumerations, structs and property lists.

use super::members::write_impl_block;
use crate::emit::rust::code_writer::{CodeWriter, SpecificationDocs};
use crate::emit::rust::tokens::format_repr;
use crate::model::Api;
use crate::plan::safe::{ValueType, ValueTypeKind};

pub fn render_file(
    api: &Api,
    kind: ValueTypeKind,
    types: &[ValueType],
    specification: &SpecificationDocs,
) -> String {
    let mut out = CodeWriter::new_child_module(match kind {
        ValueTypeKind::Flags => "Bit flags.",
        ValueTypeKind::Enum => {
            "Open enumerations: drivers may return values that have no name here."
        }
        ValueTypeKind::Struct => "Structs with only numeric fields, and the same layout as in C.",
        ValueTypeKind::Properties => "Builders of property lists.",
    })
    .with_specification(specification);
    let aliases = types.iter().filter(|ty| ty.is_alias);
    let restricted_names = aliases.clone().flat_map(|ty| &ty.restricted).map(|(name, _)| name);
    let markers: Vec<_> = aliases.map(|ty| &ty.name).chain(restricted_names).collect();
    if !markers.is_empty() {
        out.write_doc("The markers that make the aliases distinct types.");
        out.write_block("mod markers", |out| {
            for name in markers {
                if kind != ValueTypeKind::Properties {
                    // A constant is a valid pattern only if its type derives this.
                    out.write_line("#[derive(PartialEq)]");
                }
                out.write_line(format_args!("pub enum {name} {{}}"));
            }
        });
    }
    types.iter().for_each(|ty| write_value_type(&mut out, api, kind, ty));
    out.finish()
}

fn write_value_type(out: &mut CodeWriter, api: &Api, kind: ValueTypeKind, ty: &ValueType) {
    let (name, c_name, raw) = (&ty.name, &ty.source.name, &ty.raw_type);
    let declare = |name: &str| match kind {
        _ if !ty.is_alias => format!("pub struct {name}({raw})"),
        ValueTypeKind::Flags => format!("pub type {name} = runtime::FlagSet<markers::{name}>"),
        ValueTypeKind::Enum => {
            format!("pub type {name} = runtime::OpenEnum<markers::{name}, {raw}>")
        }
        _ => format!("pub type {name} = runtime::PropertyBuilder<markers::{name}, {raw}>"),
    };
    let write_newtype = |out: &mut CodeWriter, docs: String| {
        out.write_doc(docs);
        out.write_doc_alias(c_name, name);
        out.write_line(format_args!("{};", declare(name)));
    };
    match kind {
        ValueTypeKind::Flags => out.write_block("runtime::flags!", |out| {
            write_newtype(out, format!("The bits of `{c_name}`."));
            write_value_names(out, &ty.value_names, |_| true);
        }),
        ValueTypeKind::Enum => out.write_block("runtime::open_enum!", |out| {
            write_newtype(out, format!("A value of `{c_name}`."));
            write_value_names(out, &ty.value_names, |value| value >= 10);
        }),
        ValueTypeKind::Properties => out.write_block("runtime::properties!", |out| {
            write_newtype(
                out,
                format!("A list of `{c_name}`. Its terminator is added when it is passed."),
            );
        }),
        ValueTypeKind::Struct => write_struct(out, ty),
    }
    ty.members.iter().for_each(|block| write_impl_block(out, api, block));
    if let Some((restricted_name, members)) = &ty.restricted {
        out.write_block("runtime::flags!", |out| {
            out.write_doc(format!("The bits of [`{name}`] that safe code may pass."));
            out.write_line(format_args!("{}, within {name};", declare(restricted_name)));
            write_value_names(out, &ty.restricted_value_names, |_| true);
        });
        members.iter().for_each(|block| write_impl_block(out, api, block));
    }
}

fn write_value_names(
    out: &mut CodeWriter,
    value_names: &[(i128, String)],
    is_hexadecimal: fn(i64) -> bool,
) {
    out.write_delimited("[", "]", |out| {
        for (value, name) in value_names {
            match *value as i64 {
                value if is_hexadecimal(value) => {
                    out.write_line(format_args!("({value:#x}, \"{name}\"),"))
                }
                value => out.write_line(format_args!("({value}, \"{name}\"),")),
            }
        }
    });
}

fn write_struct(out: &mut CodeWriter, ty: &ValueType) {
    let (name, raw) = (&ty.name, &ty.raw_type);
    out.write_doc(format!("`{}`, with typed fields.", ty.source.name));
    out.write_doc_alias(&ty.source.name, name);
    if ty.fields.iter().any(|field| field.name.contains(char::is_uppercase)) {
        out.write_line("#[allow(non_snake_case)]");
    }
    out.write_line(format_repr(ty.source));
    out.write_line("#[derive(Clone, Copy, Debug, PartialEq)]");
    out.write_block(format_args!("pub struct {name}"), |out| {
        let c_members = ty.source.as_record().into_iter().flat_map(|record| &record.members);
        for (c_member, field) in c_members.zip(&ty.fields) {
            out.write_doc(format!("`{c_member}`"));
            out.write_field(field);
        }
    });
    out.write_line(format_args!(
        "const _: () = assert!(size_of::<{name}>() == size_of::<{raw}>());"
    ));
    out.write_blank_line();
}
