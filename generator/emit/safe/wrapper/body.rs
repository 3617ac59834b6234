//! The body of a command's primary variant: the checks, the call, and its results.

use proc_macro2::{Ident, Literal, TokenStream};
use quote::quote;

use super::expressions::{convert_from_raw, make_call_start, make_param_ident};
use super::hooks::{
    find_deferred_owner, make_driver_entry, make_explanations, make_hooks, make_object_lock,
    returns_only_status,
};
use super::params::make_param_code;
use crate::emit::rust::code_writer::make_comment;
use crate::emit::rust::tokens::{make_ident, make_sys_path};
use crate::model::{Bound, BoundShape, Ownership, Role};
use crate::plan::safe::{
    CallResult, CommandCall, Conversion, DeviceRetention, ReturnValue, TableSource,
};

/// One value that a wrapper returns.
struct Output {
    expression: TokenStream,
    /// Whether `expression` is a `Result`.
    is_fallible: bool,
    is_unsafe: bool,
}

pub fn make_primary_body(call: &CommandCall, is_unsafe: bool) -> TokenStream {
    let (start, field) = (make_call_start(call), make_ident(&call.field));
    let table = match &call.table {
        TableSource::Core => quote!(call.dispatch().core()),
        TableSource::Extension(table) => quote!(call.dispatch().get_table::<#table>()),
        TableSource::Loader => quote!(self.0.table()),
    };
    let params: Vec<_> = (0..call.params.len()).map(|index| make_param_code(call, index)).collect();
    let length_checks = params.iter().map(|param| &param.length_check);
    let conversions = params.iter().map(|param| &param.conversion);
    let arguments = params.iter().enumerate().map(|(index, param)| {
        match call.command.wrapper.blocking_flag == Some(index) {
            true => quote!(submission.get_blocking_flag()),
            false => param.argument.clone(),
        }
    });
    let (lock, hooks, entry) =
        (make_object_lock(call), make_hooks(call, is_unsafe), make_driver_entry(call));
    let bounds_checks =
        call.command.wrapper.bounds.iter().map(|bound| make_bounds_check(call, bound));
    let comment = make_comment(match is_unsafe {
        true => {
            "SAFETY: the objects are alive, counts match their arrays, and the caller meets `# Safety`."
        }
        false => {
            "SAFETY: the objects are alive, and each pointer is valid for all of the command's accesses."
        }
    });
    let finish = make_call_and_result(call, &quote!(function(#(#arguments),*)), &comment);
    quote! {
        #start
        let function = call.require_function(#table.#field)?;
        #(#length_checks)* #lock #hooks #(#conversions)* #(#bounds_checks)* #entry #finish
    }
}

fn make_bounds_check(call: &CommandCall, bound: &Bound) -> TokenStream {
    let memory = make_param_ident(call, bound.params[0]);
    let extent = bound.params[1..].iter().map(|&index| make_param_ident(call, index));
    let size = match matches!(call.params[bound.params[0]].role, Role::Host { .. }) {
        true => quote!(call.to_byte_count::<T>(#memory.len())?),
        false => quote!(#memory.byte_len()),
    };
    match bound.shape {
        BoundShape::Range => quote!(call.check_range::<T>(#size, #(#extent),*)?;),
        BoundShape::Rect => quote!(call.check_rect(#size, #(#extent),*)?;),
        BoundShape::Region => quote!(call.check_region(#memory, #(#extent),*)?;),
        BoundShape::PackedPixels => quote!(call.check_packed_pixels(#size, #(#extent),*)?;),
        BoundShape::HostPixels => quote!(call.check_host_pixels(#memory, #(#extent),*)?;),
    }
}

/// The statements that evaluate `invocation`, whose justification is `comment`, and the result.
fn make_call_and_result(
    call: &CommandCall,
    invocation: &TokenStream,
    comment: &TokenStream,
) -> TokenStream {
    // The runtime supplies the last three arguments of a query or a list.
    let param_count = call.params.len();
    let supplied =
        (param_count.saturating_sub(3)..param_count).map(|it| make_param_ident(call, it));
    let retention = call.device_retention.map(|retention| make_device_retention(call, retention));
    match &call.result {
        CallResult::Query => {
            // The closure holds the lock on its objects.
            let invocation = match call.command.wrapper.locked_params.is_empty() {
                true => invocation.clone(),
                false => quote!({ let _held = &_objects; #invocation }),
            };
            quote!(#comment Ok(unsafe { Query::new(call, move |#(#supplied),*| #invocation) }))
        }
        CallResult::List { element, ownership, empty_error_code } => {
            let empty = empty_error_code
                .map(make_sys_path)
                .map_or(quote!(None), |code| quote!(Some(#code)));
            let list = quote!(unsafe { call.fetch_list::<#element>(#empty, |#(#supplied),*| #invocation) });
            let (method, reason) = match ownership {
                Ownership::Raw | Ownership::BorrowedRaw => return quote!(#comment #list),
                Ownership::Owned => (
                    "adopt_all",
                    "SAFETY: the call succeeded, so the caller owns one reference to each object.",
                ),
                Ownership::Borrowed => {
                    ("retain_all", "SAFETY: the call succeeded, so each listed object is alive.")
                }
            };
            let (method, reason) = (make_ident(method), make_comment(reason));
            quote!(#comment let result = #list?; #retention #reason unsafe { call.#method(result) })
        }
        CallResult::Outputs(value) => {
            let outputs = list_outputs(call, value);
            let statement = match value {
                ReturnValue::Status if find_deferred_owner(call).is_some() => {
                    return quote!(#comment self.0.invoke(call, move || unsafe { #invocation }));
                }
                ReturnValue::Status if returns_only_status(call) => {
                    return quote!(#comment call.check_status(call.invoke(move || unsafe { #invocation })));
                }
                ReturnValue::Status => quote!(call.check_status(unsafe { #invocation })?;),
                ReturnValue::Void => quote!(unsafe { #invocation };),
                ReturnValue::Object(_) | ReturnValue::Value(_) => {
                    quote!(let result = unsafe { #invocation };)
                }
            };
            let status = call.command.wrapper.find_role(|role| *role == Role::ErrorCode);
            let status = status.map(|index| make_param_ident(call, index)).into_iter();
            let explanations = make_explanations(call);
            let null_check =
                call.command.wrapper.null_is_error.then(|| quote!(call.check_non_null(result)?;));
            let result = make_result_expression(&outputs);
            quote!(#comment #statement #(call.check_status(#status) #explanations?;)* #null_check #retention #result)
        }
    }
}

fn make_device_retention(call: &CommandCall, retention: DeviceRetention) -> TokenStream {
    match retention {
        DeviceRetention::ResetContext { output } => {
            let context = output.map_or(make_ident("result"), |it| make_param_ident(call, it));
            quote!(runtime::clear_context_devices(#context);)
        }
        DeviceRetention::LeakParent { device } => {
            let device = make_param_ident(call, device);
            quote!(runtime::leak_device(#device);)
        }
        DeviceRetention::RetainInContext { context, device } => {
            let [context, device] = [context, device].map(|index| make_param_ident(call, index));
            quote!(runtime::retain_device_for_context(#context, #device);)
        }
    }
}

fn list_outputs(call: &CommandCall, value: &ReturnValue) -> Vec<Output> {
    let take_ownership = |expression| Output { expression, is_fallible: true, is_unsafe: true };
    let pass =
        |name: &Ident| Output { expression: quote!(#name), is_fallible: false, is_unsafe: false };
    let wrap_handle = |name: &Ident, ownership| match ownership {
        Ownership::Owned => take_ownership(quote!(call.adopt(#name))),
        Ownership::Borrowed => take_ownership(quote!(runtime::retain_raw(call, #name))),
        Ownership::Raw | Ownership::BorrowedRaw => pass(name),
    };
    let mut outputs = Vec::from_iter(match value {
        ReturnValue::Void | ReturnValue::Status => None,
        ReturnValue::Object(ownership) => Some(wrap_handle(&make_ident("result"), *ownership)),
        ReturnValue::Value(conversion) => Some(Output {
            expression: convert_from_raw(&make_ident("result"), conversion),
            is_fallible: false,
            is_unsafe: matches!(conversion, Conversion::Transmute { .. }),
        }),
    });
    for param in &call.params {
        let Some(ty) = &param.output else { continue };
        let name = make_ident(&param.name);
        outputs.push(if let Role::OutHandle(ownership) = *param.role {
            wrap_handle(&name, ownership)
        } else if *param.role == Role::OutEvent {
            take_ownership(quote!(submission.finish::<#ty>(call, #name)))
        } else {
            pass(&name)
        });
    }
    outputs
}

fn make_result_expression(outputs: &[Output]) -> TokenStream {
    let values = outputs.iter().map(|Output { expression, is_fallible, .. }| match is_fallible {
        true => quote!(#expression?),
        false => expression.clone(),
    });
    let result = match outputs {
        [Output { expression, is_fallible: true, .. }] => expression.clone(),
        [Output { expression, .. }] => quote!(Ok(#expression)),
        // Every object gets its owner before an error is returned, so that none leaks.
        _ if outputs.iter().filter(|output| output.is_fallible).count() > 1 => {
            let expressions = outputs.iter().map(|output| &output.expression);
            let fields = outputs.iter().enumerate().map(|(index, output)| {
                let index = Literal::usize_unsuffixed(index);
                if output.is_fallible { quote!(result.#index?) } else { quote!(result.#index) }
            });
            quote!(let result = (#(#expressions),*); Ok((#(#fields),*)))
        }
        _ => quote!(Ok((#(#values),*))),
    };
    if !outputs.iter().any(|output| output.is_unsafe) {
        return result;
    }
    let comment = make_comment(
        "SAFETY: the call succeeded, so its outputs are initialized and its objects are alive.",
    );
    quote!(#comment unsafe { #result })
}
