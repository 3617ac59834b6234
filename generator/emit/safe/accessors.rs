//! The bodies of query getters and property setters.

use proc_macro2::TokenStream;
use quote::quote;

use super::wrapper::{convert_to_raw, make_owner_expression};
use crate::emit::rust::code_writer::{CodeWriter, make_comment};
use crate::emit::rust::tokens::{make_ident, make_sys_path};
use crate::plan::safe::{CommandCall, Conversion, Getter, GetterArgument, Setter};

pub fn write_getter_body(out: &mut CodeWriter, call: &CommandCall, getter: &Getter) {
    let (command, key) = (call.command.name.as_str(), getter.key.name.as_str());
    if getter.checks_extension {
        let owner = make_owner_expression(call);
        out.write_statement(quote!(EXTENSION.require(#owner.dispatch(), #command)?;));
    }
    if getter.checks_revision {
        let owner = make_owner_expression(call);
        out.write_statement(quote!(EXTENSION.require_item(#owner.dispatch(), #command, #key)?;));
    }
    let arguments = getter.arguments.iter().map(|argument| match argument {
        GetterArgument::Key { needs_cast: false } => make_sys_path(key),
        GetterArgument::Key { needs_cast: true } => {
            let key = make_sys_path(key);
            quote!(#key as _)
        }
        GetterArgument::EmptyInput => quote!(&[]),
        GetterArgument::InputBytes { name, is_array } => match (make_ident(name), is_array) {
            (name, true) => quote!(bytemuck::cast_slice(#name)),
            (name, false) => quote!(bytemuck::bytes_of(&#name)),
        },
        GetterArgument::Param(name) => quote::ToTokens::into_token_stream(make_ident(name)),
    });
    let (primary, decoder) = (make_ident(&call.primary_name), make_ident(getter.decoder));
    out.write_line(format_args!(
        "// SAFETY: the driver writes a `{}` for this key.",
        getter.query.result
    ));
    out.write_statement(quote!(unsafe { self.#primary(#(#arguments),*)?.#decoder() }));
}

pub fn make_setter_body(setter: &Setter) -> TokenStream {
    let convert = |conversion: &Conversion| match conversion {
        Conversion::Bool => quote!(u32::from(value)),
        _ => convert_to_raw(&make_ident("value"), conversion),
    };
    let values = match (setter.list_terminator.is_some(), &setter.conversion) {
        (false, None) => quote!(&[value]),
        (true, None) => quote!(values),
        (false, Some(conversion)) => {
            let raw = convert(conversion);
            quote!([#raw])
        }
        (true, Some(Conversion::Identity)) => quote!(values.iter().copied()),
        (true, Some(conversion)) => {
            let raw = convert(conversion);
            quote!(values.iter().map(|&value| #raw))
        }
    };
    let terminator = setter.list_terminator.map(make_sys_path);
    let terminator = terminator.map_or(quote!(None), |constant| quote!(Some(#constant.to_bits())));
    let key = make_sys_path(&setter.key.name);
    let method = make_ident(if setter.conversion.is_some() { "set" } else { "set_objects" });
    let comment =
        make_comment("SAFETY: this key is annotated as safe to pass with any value of this type.");
    if setter.is_indirect {
        return quote!(#comment unsafe { self.edit(|list| list.set_pointee(#key.to_bits(), value)) });
    }
    quote!(#comment unsafe { self.edit(|list| list.#method(#key.to_bits(), #values, #terminator)) })
}
