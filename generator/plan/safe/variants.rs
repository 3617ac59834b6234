//! Plans the safe variants of a command whose primary variant is unsafe.

use super::call::{
    CallbackAdapter, CallbackArgument, CommandCall, SafeVariant, TransferMode, VariantArgument,
};
use super::member_names::{OWNED_SUFFIX, SCOPED_SUFFIX};
use super::wrapper::WrapperPlanner;
use crate::c::CType;
use crate::model::Role;
use crate::plan::raw::get_abi;
use crate::plan::rust_type::{GenericParam, Param, RustType, Signature};

/// The name suffix, signature and body of each safe variant of `call`.
pub fn plan_safe_variants(
    planner: &WrapperPlanner,
    call: &CommandCall,
    primary_signature: &Signature,
) -> Vec<(&'static str, Signature, SafeVariant)> {
    if !planner.needs_safe_variants() || call.command.wrapper.template {
        return Vec::new();
    }
    let host_memory = call.command.wrapper.find_role(|role| matches!(role, Role::Host { .. }));
    // The driver would write any other output after a non-blocking call has returned.
    let outputs_only_event = call.params.iter().filter(|it| it.output.is_some()).count() == 1;
    let modes: &[TransferMode] = match host_memory.is_some() && outputs_only_event {
        true => &[TransferMode::Blocking, TransferMode::Owned, TransferMode::Scoped],
        false => &[TransferMode::Direct],
    };
    let plan_variant = |&mode: &TransferMode| {
        let mut variant = SafeVariant {
            mode,
            arguments: Vec::new(),
            host_memory,
            callback: None,
            met_requirements: planner.iter_param_requirements().collect(),
        };
        let mut signature = Signature { params: Vec::new(), ..primary_signature.clone() };
        let scope = GenericParam::Scope;
        let (suffix, result) = match mode {
            TransferMode::Direct => ("", None),
            TransferMode::Blocking => ("", Some(RustType::Tuple(Vec::new()))),
            TransferMode::Owned => {
                let is_mutable = call.command.wrapper.roles.contains(&Role::Host { written: true });
                let storage = GenericParam::Storage { is_mutable };
                signature.generics.push(storage);
                let arguments = vec![GenericParam::Element.to_argument(), storage.to_argument()];
                (OWNED_SUFFIX, Some(RustType::Named("Pending".to_owned(), arguments)))
            }
            TransferMode::Scoped => {
                let lifetimes = vec![scope.to_argument(), RustType::Lifetime("'_")];
                let ty = borrow_for_scope(RustType::Named("Scope".to_owned(), lifetimes), false);
                signature.generics.insert(0, scope);
                signature.params.push(Param { name: "scope".to_owned(), ty });
                (SCOPED_SUFFIX, Some(RustType::from_name("Event")))
            }
        };
        signature.result = result.map(|ty| ty.wrap_in("Result")).or(signature.result);
        for index in (0..call.params.len()).filter(|&index| call.params[index].input.is_some()) {
            signature.params.extend(plan_input(planner, call, index, &mut variant));
        }
        (suffix, signature, variant)
    };
    modes.iter().map(plan_variant).collect()
}

fn borrow_for_scope(ty: RustType, is_mutable: bool) -> RustType {
    let lifetime = Some(GenericParam::Scope.get_name());
    RustType::Reference { to: Box::new(ty), is_mutable, lifetime }
}

/// Adds to `variant` the argument for the input at `index`, and returns its own parameter for it.
fn plan_input(
    planner: &WrapperPlanner,
    call: &CommandCall,
    index: usize,
    variant: &mut SafeVariant,
) -> Option<Param> {
    let (param, c_type) = (&call.params[index], planner.get_param_type(index));
    let mut name = param.name.clone();
    let initial_data = call.params.iter().find(|it| *it.role == Role::InitialData).map(|data| {
        let is_available = call.params.iter().all(|it| it.name != "data");
        if is_available { "data".to_owned() } else { data.name.clone() }
    });
    let element = GenericParam::Element.to_argument();
    let (ty, argument) = match *param.role {
        Role::Scalar { restricted: true, .. } => {
            let flags = planner.types.find_safe_type(c_type).expect("restricted flags have a type");
            let argument = match flags.item.annotation.copy_flag.clone().zip(initial_data) {
                Some((copy_flag, _)) => VariantArgument::FlagsWithCopy {
                    name: name.clone(),
                    flags_type: RustType::from_name(&flags.name),
                    copy_flag,
                },
                None => VariantArgument::Flags(name.clone()),
            };
            (flags.restricted_name.as_ref().map(RustType::from_name), argument)
        }
        Role::InitialData => {
            name = initial_data?;
            (Some(element.into_slice_reference()), VariantArgument::SlicePointer(name.clone()))
        }
        // The only size that is an input is that of the initial data.
        Role::SizeOf(_) => (None, VariantArgument::SliceLength(initial_data?)),
        Role::Blocking => {
            let blocks = matches!(variant.mode, TransferMode::Direct | TransferMode::Blocking);
            (None, VariantArgument::Blocking(blocks))
        }
        Role::Host { written } => {
            let ty = match variant.mode {
                TransferMode::Direct | TransferMode::Blocking => {
                    element.into_slice().into_reference(written)
                }
                TransferMode::Owned => GenericParam::Storage { is_mutable: written }.to_argument(),
                TransferMode::Scoped => borrow_for_scope(element.into_slice(), written),
            };
            (Some(ty), VariantArgument::Param(name.clone()))
        }
        Role::Callback { repeats, ref rust } => {
            let adapter = plan_callback(planner, c_type, &name, repeats, rust);
            let params = adapter.arguments.iter().map(|argument| argument.ty.clone()).collect();
            variant.callback = Some(adapter);
            (Some(RustType::Closure { is_repeating: repeats, params }), VariantArgument::Callback)
        }
        Role::UserData => (None, VariantArgument::UserData),
        Role::Handle { .. } if call.event_queue == Some(index) => {
            (param.input.clone(), VariantArgument::Queue(name.clone()))
        }
        Role::Raw
        | Role::Null
        | Role::Scalar { restricted: false, .. }
        | Role::Elements
        | Role::Handle { .. }
        | Role::Slice { .. }
        | Role::ByteSlices { .. }
        | Role::Lengths(_)
        | Role::OutSlice { .. }
        | Role::Count(_)
        | Role::Array { .. }
        | Role::Size3 { .. }
        | Role::Dimensions
        | Role::WorkSize { .. }
        | Role::OutWorkSize
        | Role::Bytes
        | Role::Value
        | Role::CString { .. }
        | Role::Properties
        | Role::Struct { .. }
        | Role::Color
        | Role::Info(_)
        | Role::List(_)
        | Role::OutEvent
        | Role::OutHandle(_)
        | Role::Svm { .. }
        | Role::Out
        | Role::ErrorCode => (param.input.clone(), VariantArgument::Param(name.clone())),
    };
    variant.arguments.push(argument);
    Some(Param { name, ty: ty? })
}

/// The closure receives only numbers and strings. It runs after the callback has returned, when a
/// handle may have been released and any other pointer is invalid.
fn plan_callback(
    planner: &WrapperPlanner,
    c_type: &CType,
    closure: &str,
    is_repeating: bool,
    type_overrides: &[Option<String>],
) -> CallbackAdapter {
    let types = planner.types;
    let CType::Function(callback) = types.api.get_underlying_type(c_type) else {
        unreachable!("only a function pointer has the callback role")
    };
    let (mut signature, mut arguments) = (Signature::default(), Vec::new());
    for (index, (param, type_override)) in callback.params.iter().zip(type_overrides).enumerate() {
        let passed = if param.ty.is_c_string() {
            Some((RustType::from_name("String"), None))
        } else if types.api.is_plain_value(&param.ty) {
            let (ty, conversion) = types.map_value_type(&param.ty, type_override.as_ref());
            Some((ty, Some(conversion)))
        } else {
            None
        };
        let name = match passed {
            _ if index + 1 == callback.params.len() => "user_data".to_owned(),
            Some((ty, conversion)) => {
                let name = format!("argument_{index}");
                arguments.push(CallbackArgument { name: name.clone(), ty, conversion });
                name
            }
            None => "_".to_owned(),
        };
        signature.params.push(Param { name, ty: types.raw.map_type(&param.ty) });
    }
    let (closure, abi) = (closure.to_owned(), get_abi(callback));
    CallbackAdapter { closure, is_repeating, abi, signature, arguments }
}
