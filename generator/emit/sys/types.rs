//! Writes aliases, structs, unions and vectors.

use std::fmt::Display;

use quote::quote;

use crate::emit::rust::code_writer::CodeWriter;
use crate::emit::rust::docs;
use crate::emit::rust::tokens::{format_repr, make_ident};
use crate::model::{Api, Layout, Type};
use crate::plan::RustType;
use crate::plan::raw::{Binding, Record, Vector};

fn write_attributes(out: &mut CodeWriter, api: &Api, binding: &Binding<Type>) {
    if !binding.source.synthetic {
        out.write_doc(docs::format_providers(api, binding.source));
    }
    out.write_deprecation(&binding.deprecated);
}

pub fn write_alias(out: &mut CodeWriter, api: &Api, binding: &Binding<Type>, target: &RustType) {
    let item = binding.source;
    out.write_doc(format!("`typedef {};`", item.ty.to_c_declaration(&item.name)));
    write_attributes(out, api, binding);
    if item.ty.as_name().is_some() {
        out.write_line(format_args!("pub type {} = {target};", binding.name));
        out.write_blank_line();
    } else {
        let name = make_ident(&binding.name);
        out.write_item(quote!(pub type #name = #target;));
    }
}

pub fn write_opaque_struct(out: &mut CodeWriter, tag: &str, name: &str) {
    out.write_doc(format!("`struct {tag}`, an opaque type that is used only behind a pointer."));
    out.write_line("#[repr(C)]\n#[derive(Debug)]");
    out.write_block(format_args!("pub struct {name}"), |out| {
        out.write_line("_opaque: [u8; 0],");
        out.write_line(
            "_marker: core::marker::PhantomData<(*mut u8, core::marker::PhantomPinned)>,",
        );
    });
}

pub fn write_record(out: &mut CodeWriter, api: &Api, record: &Record) {
    let (item, keyword) = (record.binding.source, if record.is_union { "union" } else { "struct" });
    let c_record = item.as_record();
    if c_record.is_some() {
        out.write_doc(format!("`{keyword} {}`", item.name));
        write_attributes(out, api, &record.binding);
    } else {
        out.write_doc("The table of functions through which a loader calls a driver or a layer.");
    }
    out.write_line(format_args!("{}\n#[derive({})]", format_repr(item), record.derives.join(", ")));
    record.attributes.iter().for_each(|attribute| out.write_line(attribute));
    out.write_block(format_args!("pub {keyword} {}", record.binding.name), |out| {
        for (index, field) in record.fields.iter().enumerate() {
            out.write_doc(match c_record {
                Some(c_record) => format!("`{}`", c_record.members[index]),
                None => format!("Slot {index}."),
            });
            if record.is_placeholder(field) {
                out.write_line("#[doc(hidden)]");
            }
            out.write_field(field);
        }
    });
}

pub fn write_zeroed_default(out: &mut CodeWriter, name: &str) {
    out.write_block(format_args!("impl Default for {name}"), |out| {
        out.write_line("#[inline]");
        out.write_block("fn default() -> Self", |out| {
            out.write_line(
                "// SAFETY: all-zero bits are valid for numbers, raw pointers and optional functions.",
            );
            out.write_line("unsafe { core::mem::zeroed() }");
        });
    });
}

/// Writes the traits that are not derived, and the layout assertions.
pub fn write_record_impls(out: &mut CodeWriter, record: &Record) {
    let (name, item) = (&record.binding.name, record.binding.source);
    write_zeroed_default(out, name);
    if !record.derives.iter().any(|derive| derive == "Debug") {
        out.write_block(format_args!("impl core::fmt::Debug for {name}"), |out| {
            out.write_line("#[inline]");
            out.write_block(
                "fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result",
                |out| {
                    let c_name = item.name.as_str();
                    out.write_statement(quote!(f.debug_struct(#c_name).finish_non_exhaustive()));
                },
            );
        });
    }
    let layouts = &item.layouts;
    if item.as_record().is_none() {
        let slot_count = record.fields.len();
        return out.write_lines(&format!(
            "const _: () = assert!(size_of::<{name}>() == {slot_count} * size_of::<usize>());\n\n"
        ));
    }
    // One assertion compiles faster than one for each condition.
    out.write_delimited("const _: () = assert!(", ");", |out| {
        write_condition(out, format_args!("size_of::<{name}>()"), layouts, |layout| layout.size);
        write_condition(out, format_args!("    && align_of::<{name}>()"), layouts, |layout| {
            layout.align
        });
        for (index, field) in record.fields.iter().enumerate().skip(1) {
            let offset = format_args!("    && core::mem::offset_of!({name}, {})", field.name);
            write_condition(out, offset, layouts, |layout| layout.offsets[index]);
        }
    });
    out.write_blank_line();
}

/// Writes the condition that `actual` equals `get_expected` of the target's layout.
fn write_condition(
    out: &mut CodeWriter,
    actual: impl Display,
    layouts: &[Layout],
    get_expected: impl Fn(&Layout) -> u64,
) {
    match layouts.iter().map(&get_expected).collect::<Vec<_>>()[..] {
        [wide, narrow, packed] if wide != narrow || wide != packed => {
            out.write_line(format_args!("{actual} == by_target({wide}, {narrow}, {packed})"));
        }
        _ => out.write_line(format_args!("{actual} == {}", get_expected(&layouts[0]))),
    }
}

pub fn write_vector(out: &mut CodeWriter, vector: &Vector) {
    let Vector { binding: Binding { name, .. }, element, lane_count, size, alias_of, .. } = vector;
    match alias_of {
        Some(target) => {
            out.write_doc(format!(
                "{lane_count} lanes of `{element}`, with the size and alignment of 4 lanes."
            ));
            out.write_line(format_args!("pub type {name} = {target};"));
        }
        None => {
            let attributes: String = vector.attributes.iter().map(|it| format!("{it}\n")).collect();
            let derives = vector.derives.join(", ");
            out.write_line(format_args!(
                "vector!({name}: [{element}; {lane_count}], size {size}, #[derive({derives})]{attributes});"
            ));
        }
    }
}
