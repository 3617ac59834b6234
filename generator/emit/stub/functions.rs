//! The path of a call into the stub: an export, then an entry point, then a method of `Driver`.

use quote::quote;

use crate::emit::rust::standalone::{
    Function, iter_functions, make_entry_point_comment, start_file,
};
use crate::plan::{RawCrate, names};

pub fn render_driver_trait(plan: &RawCrate) -> String {
    let mut out = start_file("The trait that a vendor implements.");
    out.write_doc("One method for each command, with a default implementation.");
    out.write_doc("Each is unsafe to call: its arguments must meet the specification's requirements for that command. A panic fails the call with `CL_OUT_OF_RESOURCES`.");
    out.write_block("pub trait Driver: Send + Sync + 'static", |out| {
        for function in iter_functions(plan) {
            let Function { name, signature, args, .. } = &function;
            let body =
                quote!(crate::defaults::run_default(&crate::commands::#name, &[#(&#args),*]));
            function.write_method(out, plan.gates.api, (*signature).clone(), body);
        }
    });
    out.finish()
}

pub fn render_entry_points(plan: &RawCrate) -> String {
    let mut out = start_file(
        "The C entry points. Each has two instances, so that adjacent platforms have distinct addresses.",
    );
    for function in iter_functions(plan) {
        let (driver, comment) = (function.make_local_ident("driver"), make_entry_point_comment());
        let Function { name, signature, args, .. } = function;
        out.write_item(quote! {
            pub unsafe extern "system" fn #name<const PARITY: usize> #signature {
                #comment
                unsafe {
                    crate::enter::handle_call(&crate::commands::#name, PARITY, &[#(&#args),*], &|#driver| #driver.#name(#(#args),*))
                }
            }
        });
    }
    out.write_doc("Returns the address of a selected command, by C name.");
    let signature = "pub fn find_entry_point<const PARITY: usize>(name: &str) -> Option<usize>";
    out.write_block(signature, |out| {
        out.write_block("match name", |out| {
            for command in plan.gates.api.commands.keys() {
                let address =
                    format!("self::{}::<PARITY> as *const ()", names::to_item_name(command));
                out.write_line(format_args!("{command:?} => Some({address} as usize),"));
            }
            out.write_line("_ => None,");
        });
    });
    out.finish()
}

pub fn render_exports(plan: &RawCrate) -> String {
    let mut out = start_file(
        "The symbols of the shared library. The library never calls them, because a loader's symbols may interpose them.",
    );
    let exported = iter_functions(plan).filter(|it| plan.gates.api.is_exported(it.command));
    for Function { command, name, signature, args } in exported {
        let comment = make_entry_point_comment();
        out.write_line(format_args!("#[unsafe(export_name = \"{}\")]", command.name));
        out.write_item(quote! {
            unsafe extern "system" fn #name #signature {
                #comment
                unsafe { crate::entry::#name::<0>(#(#args),*) }
            }
        });
    }
    out.finish()
}
