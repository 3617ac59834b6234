//! Writes the members of a type: in an inherent `impl` block, or through a trait.

use proc_macro2::TokenStream;
use quote::quote;

use super::{accessors, param_docs, safety_docs, wrapper};
use crate::emit::rust::code_writer::CodeWriter;
use crate::emit::rust::docs;
use crate::emit::rust::tokens::make_ident;
use crate::model::{Api, Role};
use crate::plan::names;
use crate::plan::safe::{CommandCall, ImplBlock, ImplTarget, Member, MemberKind};

/// `impl` with the generic parameter of `target`.
pub fn format_impl_keyword(target: &ImplTarget) -> String {
    target.get_generic_param().map_or("impl".to_owned(), |param| format!("impl<{param}>"))
}

pub fn write_impl_block(out: &mut CodeWriter, api: &Api, block: &ImplBlock) {
    let (keyword, ty) = (format_impl_keyword(&block.target), block.target.to_type());
    out.write_cfg(&block.cfg);
    let Some(trait_name) = &block.trait_name else {
        return out.write_block(format_args!("{keyword} {ty}"), |out| {
            for member in &block.members {
                write_attributes(out, api, member);
                write_definition(out, member, true);
            }
        });
    };
    out.write_block(format_args!("pub trait {trait_name}: Sized"), |out| {
        for member in &block.members {
            write_attributes(out, api, member);
            match &member.signature {
                Some(signature) => out.write_signature(format_head(member, false), signature, ";"),
                None => out.write_line(format_args!("const {}: Self;", member.name)),
            }
            out.write_blank_line();
        }
    });
    out.write_cfg(&block.cfg);
    out.write_block(format_args!("{keyword} {trait_name} for {ty}"), |out| {
        for member in &block.members {
            out.write_cfg(&member.cfg);
            write_definition(out, member, false);
        }
    });
}

/// A method's declaration up to its name.
fn format_head(member: &Member, is_public: bool) -> String {
    let visibility = if is_public { "pub " } else { "" };
    [visibility, if member.is_unsafe() { "unsafe " } else { "" }, "fn ", &member.name].concat()
}

fn write_attributes(out: &mut CodeWriter, api: &Api, member: &Member) {
    match &member.kind {
        MemberKind::Command(call) => wrapper::write_docs(out, api, call, None),
        MemberKind::SafeVariant(call, variant) => {
            wrapper::write_docs(out, api, call, Some(variant))
        }
        MemberKind::Getter(call, getter) => {
            let (key, providers) = (getter.key, docs::format_providers(api, getter.key));
            docs::write_description(out, api, &key.name);
            out.write_doc(format!(
                "Queries `{}` with `{}`. {providers}",
                key.name, call.command.name
            ));
        }
        MemberKind::Constant { source, .. } => {
            docs::write_description(out, api, &source.name);
            out.write_doc(format!("`{}`. {}", source.name, docs::format_providers(api, source)));
        }
        MemberKind::Setter(setter) => {
            docs::write_description(out, api, &setter.key.name);
            let providers = docs::format_providers(api, setter.key);
            out.write_doc(format!("Sets `{}`. {providers}", setter.key.name));
        }
    }
    if let MemberKind::Command(call)
    | MemberKind::SafeVariant(call, _)
    | MemberKind::Getter(call, _) = &member.kind
    {
        param_docs::write_param_section(out, api, call, &member.kind);
        if !matches!(member.kind, MemberKind::Getter(..)) {
            docs::write_errors(out, call.command);
        }
        safety_docs::write_safety_section(out, call, &member.safety_requirements);
    }
    out.write_specification(member.c_name);
    out.write_cfg(&member.cfg);
    out.write_deprecation(&member.deprecated);
    out.write_doc_alias(member.c_name, &member.name);
}

fn write_definition(out: &mut CodeWriter, member: &Member, is_public: bool) {
    let mut write_method = |call: Option<&CommandCall>, body: TokenStream| {
        // Inlining a command lets the checks of a constant wait list fold away.
        let is_hot = call.is_some_and(|it| it.command.wrapper.roles.contains(&Role::OutEvent));
        out.write_line(if is_hot { "#[inline(always)]" } else { "#[inline]" });
        let visibility = is_public.then(|| quote!(pub));
        let unsafety = member.is_unsafe().then(|| quote!(unsafe));
        let (name, signature) = (make_ident(&member.name), &member.signature);
        out.write_item(quote!(#visibility #unsafety fn #name #signature { #body }));
    };
    match &member.kind {
        MemberKind::Command(call) => {
            write_method(Some(call), wrapper::make_primary_body(call, member.is_unsafe()));
        }
        MemberKind::SafeVariant(call, variant) => {
            write_method(Some(call), wrapper::make_variant_body(call, variant));
        }
        MemberKind::Setter(setter) => write_method(None, accessors::make_setter_body(setter)),
        // There are hundreds of getters, and their statements are short: they skip the formatter.
        MemberKind::Getter(call, getter) => {
            out.write_line("#[inline]");
            let signature = member.signature.as_ref().expect("a getter is a method");
            out.write_signature(format_head(member, is_public), signature, " {");
            out.write_indented(|out| accessors::write_getter_body(out, call, getter));
            out.write_lines("}\n\n");
        }
        MemberKind::Constant { source, is_restricted } => {
            let visibility = if is_public { "pub " } else { "" };
            let head = format_args!("{visibility}const {}: Self =", member.name);
            let value = format!("Self::from_raw(sys::{})", names::to_item_name(&source.name));
            if *is_restricted {
                out.write_delimited(format_args!("{head} {{"), "};", |out| {
                    out.write_line("// SAFETY: this bit is annotated as safe to pass.");
                    out.write_line(format_args!("unsafe {{ {value} }}"));
                });
            } else {
                out.write_line(format_args!("{head} {value};"));
            }
            out.write_blank_line();
        }
    }
}
