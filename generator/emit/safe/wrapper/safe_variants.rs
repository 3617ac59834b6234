//! The bodies of the safe variants, which call a command's primary variant.

use proc_macro2::TokenStream;
use quote::quote;

use super::expressions::{convert_from_raw, make_call_start, make_param_ident, make_wait_list};
use crate::emit::rust::code_writer::make_comment;
use crate::emit::rust::tokens::{make_ident, make_sys_path};
use crate::plan::safe::{
    CallbackAdapter, CommandCall, SafeVariant, SafetyRequirement, TransferMode, VariantArgument,
};

pub fn make_variant_body(call: &CommandCall, variant: &SafeVariant) -> TokenStream {
    let queue = call.event_queue.map(|index| make_param_ident(call, index));
    let receiver = match queue.as_ref().is_some_and(|queue| queue == "self") {
        true => make_queue_view("self", variant.mode),
        false => quote!(self),
    };
    let primary = make_ident(&call.primary_name);
    let arguments = variant.arguments.iter().map(|argument| make_argument(argument, variant.mode));
    let invocation = quote!(#receiver.#primary(#(#arguments),*));

    let reasons =
        variant.met_requirements.iter().filter_map(|it| describe_reason(*it, variant.mode));
    let comment = make_comment(&format!("SAFETY: {}.", reasons.collect::<Vec<_>>().join(", and ")));
    let callback = variant.callback.as_ref().map(|adapter| make_callback(call, adapter));
    let keep_registration =
        callback.as_ref().map(|_| quote!(.inspect(|_| _ = registration.keep())));
    let status_check = (variant.mode == TransferMode::Blocking).then(|| {
        let (command, wait_list) = (call.command.name.as_str(), make_wait_list(call));
        quote!(?.confirm_transfer(#command, #wait_list))
    });
    let finish = |invocation| match keep_registration.is_some() || status_check.is_some() {
        true => {
            quote!(#comment let result = unsafe { #invocation }; result #keep_registration #status_check)
        }
        false => quote!(#comment unsafe { #invocation }),
    };
    let body = match variant.mode {
        TransferMode::Direct | TransferMode::Blocking => finish(invocation),
        TransferMode::Owned => {
            let data = variant.host_memory.map(|index| make_param_ident(call, index));
            let start = finish(quote!(Pending::start(queue, #data, |#data| #invocation)));
            quote!(let queue = #queue.with_events(); #start)
        }
        TransferMode::Scoped => quote! {
            let queue = #queue.with_events();
            #comment let result = unsafe { #invocation };
            scope.track(queue, result) #keep_registration
        },
    };
    quote!(#callback #body)
}

/// How a variant meets `requirement`.
fn describe_reason(requirement: SafetyRequirement, mode: TransferMode) -> Option<&'static str> {
    Some(match requirement {
        SafetyRequirement::Flags(_) => "the flags type has only bits that are safe to pass",
        SafetyRequirement::InitialData(_) => "the driver copies the data during the call",
        SafetyRequirement::Callback(_) => {
            "`forward` only sends a message, and `user_data` is the key of `registration`"
        }
        SafetyRequirement::HostMemory { .. } => match mode {
            TransferMode::Direct | TransferMode::Blocking => {
                "the call blocks, so the borrow outlives the command's use of the memory"
            }
            TransferMode::Owned => {
                "`Pending` owns the memory and does not access it until the command completes"
            }
            TransferMode::Scoped => {
                "the memory is borrowed for `'scope`, and the scope waits for the command"
            }
        },
        SafetyRequirement::Annotated(_)
        | SafetyRequirement::Unreviewed
        | SafetyRequirement::QueryKey(_) => return None,
    })
}

/// The queue `name` as `mode` needs it: every transfer requests an event.
fn make_queue_view(name: &str, mode: TransferMode) -> TokenStream {
    let queue = make_ident(name);
    match mode {
        TransferMode::Direct => quote!(#queue),
        TransferMode::Blocking => quote!(#queue.with_events()),
        TransferMode::Owned | TransferMode::Scoped => quote!(queue),
    }
}

fn make_argument(argument: &VariantArgument, mode: TransferMode) -> TokenStream {
    let append = |name: &str, suffix: TokenStream| {
        let name = make_ident(name);
        quote!(#name #suffix)
    };
    match argument {
        VariantArgument::Param(name) => append(name, TokenStream::new()),
        VariantArgument::Queue(name) => make_queue_view(name, mode),
        VariantArgument::Flags(name) => append(name, quote!(.into())),
        VariantArgument::FlagsWithCopy { name, flags_type, copy_flag } => {
            let (name, copy_flag) = (make_ident(name), make_sys_path(copy_flag));
            quote!(#flags_type::from_raw(#name.raw() | #copy_flag))
        }
        VariantArgument::SlicePointer(name) => append(name, quote!(.as_ptr().cast_mut())),
        VariantArgument::SliceLength(name) => append(name, quote!(.len())),
        VariantArgument::Blocking(blocks) => quote!(#blocks),
        VariantArgument::Callback => quote!(Some(forward)),
        VariantArgument::UserData => quote!(registration.user_data()),
    }
}

/// The C callback, which only sends a message, and the registration of the closure that receives it.
fn make_callback(call: &CommandCall, adapter: &CallbackAdapter) -> TokenStream {
    let CallbackAdapter { abi, signature, arguments, .. } = adapter;
    let names: Vec<_> = arguments.iter().map(|argument| make_ident(&argument.name)).collect();
    let types = arguments.iter().map(|argument| &argument.ty);
    let values = arguments.iter().zip(&names).map(|(argument, name)| match &argument.conversion {
        Some(conversion) => convert_from_raw(name, conversion),
        None => quote!(runtime::copy_string(#name)),
    });
    let comment =
        make_comment("SAFETY: the driver passes the registered `user_data` and valid arguments.");
    let (start, closure) = (make_call_start(call), make_ident(&adapter.closure));
    let constructor = make_ident(if adapter.is_repeating { "repeating" } else { "once" });
    quote! {
        #[inline]
        unsafe extern #abi fn forward #signature {
            #comment unsafe { runtime::notify(user_data, (#(#values,)*)) };
        }
        #start
        let registration = Registration::#constructor(call, move |(#(#names,)*): (#(#types,)*)| #closure(#(#names),*))?;
    }
}
