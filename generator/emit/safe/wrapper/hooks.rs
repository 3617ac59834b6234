//! The statements of a wrapper that lock objects, check preconditions and work around quirks.

use proc_macro2::TokenStream;
use quote::quote;

use super::expressions::{convert_to_raw, make_param_ident, make_wait_list};
use crate::emit::rust::code_writer::make_comment;
use crate::emit::rust::tokens::make_ident;
use crate::model::{Hook, HookKind, Role};
use crate::plan::names;
use crate::plan::safe::{CallResult, CommandCall, OwnerSource, ReturnValue, TableSource};

/// Locks the objects that two threads must not pass to the driver at once.
pub fn make_object_lock(call: &CommandCall) -> Option<TokenStream> {
    let locked_params = &call.command.wrapper.locked_params;
    let lists = locked_params.iter().map(|&index| {
        let name = make_param_ident(call, index);
        if let Role::Slice { .. } = call.params[index].role {
            quote!(#name)
        } else {
            quote!(&[#name])
        }
    });
    (!locked_params.is_empty())
        .then(|| quote!(let _objects = runtime::Lock::acquire_objects(&[#(#lists),*]);))
}

/// The checks come first, so that a redirected call has passed them.
pub fn make_hooks(call: &CommandCall, is_unsafe: bool) -> TokenStream {
    let mut hooks: Vec<_> = call.command.wrapper.hooks.iter().collect();
    hooks.sort_by_key(|hook| hook.kind);
    hooks.into_iter().map(|hook| make_hook(call, hook, is_unsafe)).collect()
}

fn make_hook(call: &CommandCall, hook: &Hook, is_unsafe: bool) -> TokenStream {
    let function = make_ident(&hook.function);
    let condition = hook.quirk.as_ref().map(|quirk| {
        let quirk = make_ident(&names::to_quirk_constant(quirk));
        quote!(call.has_quirk(runtime::Quirks::#quirk))
    });
    let arguments = hook.params.iter().map(|&index| make_rule_argument(call, index));
    let rule = quote!(call.#function(#(#arguments),*));
    match (hook.kind, condition) {
        (HookKind::Explanation, _) => TokenStream::new(),
        (HookKind::Check, None) => quote!(#rule?;),
        (HookKind::Check, Some(condition)) => quote!(if #condition { #rule?; }),
        (HookKind::Guard, None) => quote!(let _guard = #rule?;),
        (HookKind::Guard, Some(condition)) => {
            quote!(let _guard = #condition.then(|| #rule).transpose()?;)
        }
        (HookKind::Redirect, condition) => {
            let inputs = call.params.iter().filter(|param| param.input.is_some());
            let inputs = inputs.map(|param| make_ident(&param.name));
            let (mut redirect, mut comment) = (quote!(self.#function(#(#inputs),*)), None);
            if is_unsafe {
                redirect = quote!(unsafe { #redirect });
                comment = Some(make_comment(
                    "SAFETY: the redirect has the same safety requirements as this method.",
                ));
            }
            let condition = condition.into_iter();
            quote!(#comment if #(#condition &&)* let Some(result) = #redirect { return result; })
        }
    }
}

/// The `map_err` calls that add values to an error. Strings have been converted by then.
pub fn make_explanations(call: &CommandCall) -> TokenStream {
    let hooks = call.command.wrapper.hooks.iter().filter(|hook| hook.kind == HookKind::Explanation);
    let make_explanation = |hook: &Hook| {
        let arguments = hook.params.iter().map(|&index| {
            let borrow = matches!(call.params[index].role, Role::CString { .. }).then(|| quote!(&));
            let argument = make_rule_argument(call, index);
            quote!(#borrow #argument)
        });
        let function = make_ident(&hook.function);
        quote!(.map_err(|error| call.#function(error, #(#arguments),*)))
    };
    hooks.map(make_explanation).collect()
}

fn make_rule_argument(call: &CommandCall, index: usize) -> TokenStream {
    let (param, name) = (&call.params[index], make_param_ident(call, index));
    if *param.role == Role::Properties {
        quote!(#name.list())
    } else if *param.role == Role::Value {
        quote!(&#name)
    } else {
        convert_to_raw(&name, &param.conversion)
    }
}

/// Whether the wrapper ends with its driver call, which `Call::invoke` then serializes.
pub fn returns_only_status(call: &CommandCall) -> bool {
    matches!(call.result, CallResult::Outputs(ReturnValue::Status))
        && call.params.iter().all(|param| param.output.is_none())
}

/// The parameter whose support of the extension `Loaded::invoke` checks, together with the quirks.
pub fn find_deferred_owner(call: &CommandCall) -> Option<usize> {
    match (&call.table, call.owner) {
        (TableSource::Loader, OwnerSource::Object(index)) if returns_only_status(call) => {
            Some(index)
        }
        _ => None,
    }
}

/// The statement right before the call, which takes the platform's lock if a quirk requires it.
pub fn make_driver_entry(call: &CommandCall) -> Option<TokenStream> {
    let wrapper = &call.command.wrapper;
    if !wrapper.roles.contains(&Role::OutEvent) {
        // A query runs later, and takes the lock then.
        return (!wrapper.is_query() && !returns_only_status(call))
            .then(|| quote!(let _lock = call.serialize();));
    }
    let wait_list = make_wait_list(call);
    let is_blocking = wrapper.blocking_flag.map(|index| make_param_ident(call, index));
    let is_blocking = is_blocking.map_or(quote!(false), |flag| quote!(#flag));
    let skip = wrapper.skip_if_zero.zip(call.event_queue).map(|(size, queue)| {
        let [size, queue] = [size, queue].map(|index| make_param_ident(call, index));
        quote!(if #size == 0 { return call.enqueue_empty(#queue, #wait_list, #is_blocking); })
    });
    Some(quote!(#skip let submission = call.submit(#wait_list, #is_blocking)?;))
}
