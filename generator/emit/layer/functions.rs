//! The path of a call through the layer: an entry point, a function of `calls`, a method of `Layer`.

use quote::quote;

use super::tables::{find_slot, iter_extension_functions};
use crate::emit::rust::code_writer::make_comment;
use crate::emit::rust::standalone::{
    Function, iter_functions, make_entry_point_comment, start_file,
};
use crate::model::{Role, TypeKind};
use crate::plan::{Param, RawCrate, RustType, Signature, names};

/// Returns the signature of `function` with the next implementation as its first parameter.
fn add_next_param(function: &Function) -> Signature {
    let ty = RustType::Named(names::to_function_type(&function.command.name), Vec::new());
    let mut signature = function.signature.clone();
    signature.params.insert(0, Param { name: function.make_local_ident("next").to_string(), ty });
    signature
}

pub fn render_layer_trait(plan: &RawCrate) -> String {
    let mut out = start_file("The trait that the layer's author implements.");
    out.write_doc("One method for each command. By default it calls `next`, which is the command's function in the next layer or the driver.");
    out.write_doc("Each is unsafe to call: its arguments must meet the specification's requirements for that command. A panic fails the call with `CL_OUT_OF_RESOURCES`.");
    out.write_block("pub trait Layer: Sync", |out| {
        out.write_doc("Runs once, when the loader unloads the layer or the process exits.");
        out.write_lines("fn finish_layer(&self) {}\n\n");
        for function in iter_functions(plan) {
            let (next, args) = (function.make_local_ident("next"), &function.args);
            let body = quote!(#next(#(#args),*));
            function.write_method(out, plan.gates.api, add_next_param(&function), body);
        }
    });
    out.finish()
}

pub fn render_calls(plan: &RawCrate, is_tracing: bool) -> String {
    let mut out = start_file("Calls the methods of the user's layer, and contains their panics.");
    out.write_lines("use crate::layer::Layer as _;\n\n");
    for function in iter_functions(plan) {
        let Function { command, name, args, .. } = &function;
        let (signature, next) = (add_next_param(&function), function.make_local_ident("next"));
        let returns_status =
            plan.gates.api.get_type_kind(&command.signature.returns) == Some(TypeKind::Status);
        let status_output = command.wrapper.find_role(|role| *role == Role::ErrorCode);
        let status_output = status_output.map_or(quote!(std::ptr::null_mut()), |index| {
            let arg = &args[index];
            quote!(#arg.cast())
        });
        let mut body = quote! {
            crate::panics::contain_panic(#returns_status, #status_output, move || crate::user::LAYER.#name(#next, #(#args),*))
        };
        if is_tracing {
            let [addresses, substitutes, call] =
                ["addresses", "substitutes", "call"].map(|name| function.make_local_ident(name));
            body = quote! {
                #(let mut #args = #args;)*
                let (#addresses, #substitutes) = ([#((&raw mut #args).cast()),*], Default::default());
                let #call = crate::trace::Call::begin(&crate::trace::commands::#name, &#addresses, &#substitutes);
                #call.end(#body)
            };
        }
        let comment = make_entry_point_comment();
        out.write_item(quote! {
            #[inline]
            pub unsafe fn #name #signature {
                #comment
                unsafe { #body }
            }
        });
    }
    out.finish()
}

pub fn render_entry_points(plan: &RawCrate) -> String {
    let mut out = start_file(
        "The C entry points. An extension function has one instance for each address that drivers return for it.",
    );
    let slot_functions = iter_functions(plan).filter_map(|function| {
        let slot = proc_macro2::Literal::usize_unsuffixed(find_slot(plan, &function)?);
        Some((function, quote!(), quote!(crate::targets::get_slot_target(#slot))))
    });
    let extension_functions =
        iter_extension_functions(plan).enumerate().map(|(index, function)| {
            let index = proc_macro2::Literal::usize_unsuffixed(index);
            let target = quote!(crate::targets::get_extension_target(#index, INSTANCE));
            (function, quote!(<const INSTANCE: usize>), target)
        });
    for (function, generics, target) in slot_functions.chain(extension_functions) {
        let Function { name, signature, args, .. } = function;
        let comment = make_comment(
            "SAFETY: the target is set before this address is published, and the caller guarantees the arguments.",
        );
        out.write_item(quote! {
            pub unsafe extern "system" fn #name #generics #signature {
                #comment
                unsafe { crate::calls::#name(#target, #(#args),*) }
            }
        });
    }
    out.finish()
}

pub fn render_next_getters(plan: &RawCrate) -> String {
    let mut out = start_file(
        "The functions of the next layer or the loader, for calls that this layer makes itself.\n\nA getter returns `None` if the loader's dispatch table lacks the function.",
    );
    for function in iter_functions(plan) {
        let Some(slot) = find_slot(plan, &function) else { continue };
        let ty = names::to_function_type(&function.command.name);
        out.write_doc(format!("Returns the next `{}`.", function.command.name));
        out.write_block(format_args!("pub fn {}() -> Option<{ty}>", function.name), |out| {
            out.write_line("// SAFETY: the slot holds null or a function of this type.");
            out.write_line(format_args!("unsafe {{ crate::targets::get_slot_target({slot}) }}"));
        });
    }
    out.finish()
}
