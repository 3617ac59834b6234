//! Rejects a `safe` classification that the command's signature contradicts.

use crate::c::{CType, Declaration, Signature};
use crate::diagnostics::{Code, Diagnostic, Name};
use crate::model::{Api, ListPart, Ownership, Role, Wrapper};

/// Why the wrapper of the command `name` cannot be safe, if it cannot.
pub fn check_soundness(
    name: &Name,
    wrapper: &Wrapper,
    signature: &Signature,
    api: &Api,
) -> Option<Diagnostic> {
    let make_error = |reason: String| {
        Diagnostic::error(
            Code::UnsoundAnnotation,
            format!("`{name}` has `safety = \"safe\"`, but {reason}"),
        )
        .at(&name.span)
    };
    if let Some(Declaration { name: param, ty }) = find_unchecked_param(wrapper, signature, api) {
        if ty.collect_type_names().iter().any(|name| api.invalid_names.contains(name.as_str())) {
            return None;
        }
        let help = "assign a role under `params`, or state the caller's requirements with `unsafe`";
        let error =
            make_error(format!("pointer parameter `{param}` has no role that makes it safe"));
        return Some(error.label(&param.span, "this parameter").help(help));
    }
    let mut borrowed =
        iter_borrowed_types(wrapper, signature).filter_map(|ty| api.get_object_type(ty));
    borrowed.find(|object| object.annotation.unique).map(|borrowed| {
        make_error(format!(
            "it would create a second owner of a `{}`, which is not `Clone`",
            borrowed.name
        ))
        .help("state the caller's requirements with `unsafe`")
    })
}

/// The first parameter that is or contains a pointer whose validity the wrapper cannot ensure.
fn find_unchecked_param<'a>(
    wrapper: &Wrapper,
    signature: &'a Signature,
    api: &Api,
) -> Option<&'a Declaration> {
    let is_unchecked = |&(index, param): &(usize, &Declaration)| {
        let element = param.ty.get_pointee_or_self();
        match wrapper.roles[index] {
            Role::Raw => true,
            Role::Slice { .. }
                if api.get_object_type(element).is_some() || element.is_c_string() =>
            {
                false
            }
            Role::Slice { .. } | Role::Array { .. } | Role::Struct { .. } => !api.is_pod(element),
            Role::Host { .. } => {
                !wrapper.roles.contains(&Role::SizeOf(index))
                    && wrapper.bounds.iter().all(|bound| bound.params[0] != index)
            }
            // The wrapper derives these arguments from safe Rust values, or allocates them.
            Role::Null
            | Role::Scalar { .. }
            | Role::Elements
            | Role::Handle { .. }
            | Role::ByteSlices { .. }
            | Role::Lengths(_)
            | Role::OutSlice { .. }
            | Role::Count(_)
            | Role::Size3 { .. }
            | Role::Dimensions
            | Role::WorkSize { .. }
            | Role::OutWorkSize
            | Role::Bytes
            | Role::Value
            | Role::SizeOf(_)
            | Role::CString { .. }
            | Role::Properties
            | Role::Color
            | Role::Blocking
            | Role::InitialData
            | Role::Callback { .. }
            | Role::UserData
            | Role::Info(_)
            | Role::List(_)
            | Role::OutEvent
            | Role::OutHandle(_)
            | Role::Svm { .. }
            | Role::Out
            | Role::ErrorCode => false,
        }
    };
    signature.params.iter().enumerate().find(is_unchecked).map(|(_, param)| param)
}

/// The types of the objects that a command returns without transferring ownership.
fn iter_borrowed_types<'a>(
    wrapper: &Wrapper,
    signature: &'a Signature,
) -> impl Iterator<Item = &'a CType> {
    let is_result_borrowed = wrapper.result_ownership == Ownership::Borrowed;
    let params = wrapper.roles.iter().zip(&signature.params);
    let outputs = params.filter(move |(role, _)| {
        **role == Role::OutHandle(Ownership::Borrowed)
            || is_result_borrowed && matches!(role, Role::List(ListPart::Items { .. }))
    });
    let outputs = outputs.map(|(_, param)| param.ty.get_pointee_or_self());
    outputs.chain(is_result_borrowed.then_some(&signature.returns))
}
