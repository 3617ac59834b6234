//! Plans the primary variant of a command: the types of its parameters, and its call.
//!
//! The primary variant has every check and accepts every argument that the command does. If some
//! of those arguments are unsafe, its name ends in `_unchecked` and `variants` adds safe ones.

use super::call::{
    CallParam, CallResult, CommandCall, Conversion, DeviceRetention, OwnerSource, ParamContent,
    RAW_HANDLE_SUFFIX, ReturnValue, SafetyRequirement, TableSource,
};
use super::items::ImplTargetKind;
use super::member_names::UNCHECKED_SUFFIX;
use super::namespace::Namespace;
use super::naming;
use super::type_mapper::SafeTypeMapper;
use crate::c::CType;
use crate::model::{
    Command, Feature, InfoPart, Item, ListPart, MemoryKind, Ownership, Role, Safety, TypeKind,
};
use crate::plan::names;
use crate::plan::rust_type::{GenericParam, Param, Receiver, RustType, Signature};

/// The names that a wrapper's body uses, which no parameter may shadow.
#[rustfmt::skip]
const RESERVED_NAMES: &[&str] = &[
    "call", "function", "result", "scope", "forward", "registration", "sys", "runtime", "core",
    "null_mut", "size_of", "given", "submission",
];

/// Plans the variants of one command on one type.
pub struct WrapperPlanner<'a, 'b> {
    pub types: &'b SafeTypeMapper<'a>,
    pub command: &'a Item<Command>,
    pub extension: Option<&'a Feature>,
    pub target_kind: ImplTargetKind,
    /// The index of the parameter that is `self`.
    pub receiver: Option<usize>,
}

/// What the caller must guarantee for a parameter that safe variants restrict.
fn get_param_requirement(index: usize, role: &Role) -> Option<SafetyRequirement<'static>> {
    match *role {
        Role::Scalar { restricted, .. } => restricted.then_some(SafetyRequirement::Flags(index)),
        Role::InitialData => Some(SafetyRequirement::InitialData(index)),
        Role::Host { written } => {
            Some(SafetyRequirement::HostMemory { index, is_written: written })
        }
        Role::Callback { .. } => Some(SafetyRequirement::Callback(index)),
        // Only a command that is annotated as unsafe, or is unreviewed, has a raw parameter.
        Role::Raw
        | Role::Null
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
        | Role::SizeOf(_)
        | Role::CString { .. }
        | Role::Properties
        | Role::Struct { .. }
        | Role::Color
        | Role::Blocking
        | Role::UserData
        | Role::Info(_)
        | Role::List(_)
        | Role::OutEvent
        | Role::OutHandle(_)
        | Role::Svm { .. }
        | Role::Out
        | Role::ErrorCode => None,
    }
}

/// The requirement that follows from a command's safety classification.
pub fn get_command_requirement(command: &Command) -> Option<SafetyRequirement<'_>> {
    match &command.wrapper.safety {
        Safety::Unsafe(text) => Some(SafetyRequirement::Annotated(text)),
        Safety::Unreviewed => Some(SafetyRequirement::Unreviewed),
        Safety::Safe | Safety::Retain | Safety::Release => None,
    }
}

impl<'a> WrapperPlanner<'a, '_> {
    fn get_roles(&self) -> &'a [Role] {
        &self.command.wrapper.roles
    }

    pub fn get_param_type(&self, index: usize) -> &'a CType {
        &self.command.signature.params[index].ty
    }

    fn has_kind(&self, ty: &CType, kind: TypeKind) -> bool {
        self.types.api.get_type_kind(ty) == Some(kind)
    }

    /// The first parameter whose role and type satisfy `predicate`.
    fn find_param(&self, predicate: impl Fn(&Role, &CType) -> bool) -> Option<usize> {
        let mut params = self.get_roles().iter().zip(&self.command.signature.params);
        params.position(|(role, param)| predicate(role, &param.ty))
    }

    /// The first non-null object of `kind`.
    fn find_object(&self, kind: TypeKind) -> Option<usize> {
        self.find_param(|role, ty| role.is_required_handle() && self.has_kind(ty, kind))
    }

    fn find_event_queue(&self) -> Option<usize> {
        self.get_roles().contains(&Role::OutEvent).then(|| self.find_object(TypeKind::Queue))?
    }

    /// The element type and ownership of the list that the command returns.
    fn find_list(&self) -> Option<(&'a CType, Ownership)> {
        let index =
            self.find_param(|role, _| matches!(role, Role::List(ListPart::Items { .. })))?;
        Some((
            self.get_param_type(index).get_pointee_or_self(),
            self.command.wrapper.result_ownership,
        ))
    }

    /// The output through which the caller gets a reference to an object of `kind`.
    fn find_owned_output(&self, kind: TypeKind) -> Option<usize> {
        self.find_param(|role, ty| {
            matches!(
                role,
                Role::OutHandle(Ownership::Owned) | Role::List(ListPart::Items { created: true })
            ) && self.has_kind(ty.get_pointee_or_self(), kind)
        })
    }

    /// Whether offsets into the buffer at `index` count its elements, whose type is then `T`.
    fn is_bounds_checked(&self, index: usize) -> bool {
        self.command.wrapper.bounds.iter().any(|bound| bound.params[0] == index)
    }

    pub fn iter_param_requirements(&self) -> impl Iterator<Item = SafetyRequirement<'static>> {
        let roles = self.get_roles().iter().enumerate();
        roles.filter_map(|(index, role)| get_param_requirement(index, role))
    }

    /// Whether the command is safe only with restricted arguments.
    pub fn needs_safe_variants(&self) -> bool {
        let wrapper = &self.command.wrapper;
        wrapper.safety == Safety::Safe
            && !wrapper.is_query()
            && self.iter_param_requirements().next().is_some()
    }

    /// The safety requirements of the primary variant.
    pub fn list_safety_requirements(&self) -> Vec<SafetyRequirement<'a>> {
        let mut requirements = Vec::from_iter(get_command_requirement(self.command));
        if let Some(key) = self.find_param(|role, _| *role == Role::Info(InfoPart::Key)) {
            requirements.push(SafetyRequirement::QueryKey(key));
            return requirements;
        }
        // The text of an `unsafe` annotation covers flags and callbacks.
        let is_safe = requirements.is_empty();
        for requirement in self.iter_param_requirements() {
            use SafetyRequirement::{HostMemory, InitialData};
            if is_safe || matches!(requirement, HostMemory { .. } | InitialData(_)) {
                requirements.push(requirement);
            }
        }
        requirements
    }

    /// The call and signature of the primary variant of the method `name`.
    pub fn plan_call(&self, name: &str) -> (CommandCall<'a>, Signature) {
        let event_queue = self.find_event_queue();
        let names = self.allocate_param_names().into_iter().enumerate();
        let params: Vec<_> =
            names.map(|(index, name)| self.plan_param(index, name, event_queue)).collect();
        let (result, result_type) = self.plan_result(&params);
        let to_rust_param =
            |param: &CallParam| Some(Param { ty: param.input.clone()?, name: param.name.clone() });
        let is_mutable =
            |index: usize| matches!(self.get_roles()[index], Role::Handle { mutable: true, .. });
        let signature = Signature {
            generics: self.list_generic_params(event_queue.is_some()),
            receiver: Some(match self.receiver.is_some_and(is_mutable) {
                true => Receiver::Mutable,
                false => Receiver::Shared,
            }),
            params: params.iter().filter_map(to_rust_param).collect(),
            result: Some(result_type.wrap_in("Result")),
        };
        let is_unchecked = self.needs_safe_variants() || self.command.wrapper.template;
        let call = CommandCall {
            command: self.command,
            extension: self.extension,
            primary_name: [name, if is_unchecked { UNCHECKED_SUFFIX } else { "" }].concat(),
            table: match (self.target_kind, self.extension) {
                (ImplTargetKind::Extension, _) => TableSource::Loader,
                (_, Some(extension)) => {
                    TableSource::Extension(RustType::Sys(names::to_table_type(&extension.name)))
                }
                (_, None) => TableSource::Core,
            },
            field: names::to_local_name(&self.command.name).into_owned(),
            checks_revision: (self.extension)
                .is_some_and(|it| it.revision_rules.items.contains_key(self.command.name.as_str())),
            owner: self.select_owner_source(),
            params,
            event_queue,
            queue: self.find_object(TypeKind::Queue),
            result,
            device_retention: self.plan_device_retention(),
        };
        (call, signature)
    }

    fn allocate_param_names(&self) -> Vec<String> {
        let (params, roles) = (&self.command.signature.params, self.get_roles());
        let mut namespace = Namespace::new(RESERVED_NAMES);
        // The safe variants of a transfer bind `queue` to a view of their first parameter.
        if roles.iter().any(|role| matches!(role, Role::Host { .. })) && *params[0].name != "queue"
        {
            namespace.reserve_name("queue");
        }
        let allocate_name = |index: usize| {
            if self.receiver == Some(index) {
                return "self".to_owned();
            }
            let name = naming::to_param_name(&params[index].name);
            let preferred =
                crate::resolve::get_idiomatic_param_name(&name, index, roles).to_owned();
            // A trailing `_` would double the one in the name of the raw handles.
            let has_raw_name = matches!(roles[index], Role::Handle { .. } | Role::Slice { .. });
            let fallback = name + if has_raw_name { "_arg" } else { "_" };
            namespace.allocate_name(&[preferred, fallback], &["", RAW_HANDLE_SUFFIX], ())
        };
        (0..params.len()).map(allocate_name).collect()
    }

    fn list_generic_params(&self, has_event_queue: bool) -> Vec<GenericParam> {
        let uses_element = |(index, role): (usize, &Role)| {
            matches!(role, Role::Host { .. } | Role::Value | Role::InitialData)
                || role.get_memory_kind() == Some(MemoryKind::Buffer)
                    && self.is_bounds_checked(index)
        };
        let has_element = self.command.wrapper.returns == MemoryKind::Buffer
            || self.get_roles().iter().enumerate().any(uses_element);
        [
            (GenericParam::Element, has_element && self.target_kind != ImplTargetKind::Buffer),
            (
                GenericParam::Completion,
                has_event_queue && self.target_kind != ImplTargetKind::Queue,
            ),
            (GenericParam::Dimensions, self.get_roles().contains(&Role::Dimensions)),
        ]
        .into_iter()
        .filter_map(|(param, is_needed)| is_needed.then_some(param))
        .collect()
    }

    /// The Rust types of the parameter at `index`.
    fn plan_param(&self, index: usize, name: String, event_queue: Option<usize>) -> CallParam<'a> {
        let (types, roles, ty) = (self.types, self.get_roles(), self.get_param_type(index));
        let pointee = ty.get_pointee_or_self();
        let content = self.classify_param_content(index);
        let named = RustType::from_name;
        let map_element = || types.map_stored_type(pointee);
        let generic_element = || GenericParam::Element.to_argument();
        let make_sizes = |len| named("usize").into_array(len);
        let make_str = || named("str").into_reference(false);
        let (mut output, mut local_type, mut conversion) = (None, None, Conversion::Identity);
        let input = match roles[index] {
            Role::Raw | Role::Callback { .. } | Role::UserData | Role::Info(InfoPart::Key) => {
                Some(types.raw.map_type(ty))
            }
            Role::Scalar { ref rust, .. } => {
                let input;
                (input, conversion) = types.map_value_type(ty, rust.as_ref());
                Some(input)
            }
            Role::Blocking => Some(named("bool")),
            Role::Elements => Some(named("usize")),
            Role::Handle { .. } if self.receiver == Some(index) => None,
            Role::Handle { kind, optional, mutable } => {
                let element = match self.is_bounds_checked(index) {
                    true => generic_element(),
                    false => named("Pod").into_impl(),
                };
                let object = match event_queue == Some(index) {
                    true => (GenericParam::Completion.to_argument())
                        .wrap_in(types.get_object_name(ty, kind)),
                    false => types.map_memory_type(ty, kind, element),
                };
                Some(object.into_reference(mutable).into_optional(optional))
            }
            Role::Slice { optional, .. } => Some(match content {
                ParamContent::Objects => {
                    types.map_object_type(pointee).into_reference(false).into_slice_reference()
                }
                ParamContent::Strings => make_str().into_slice_reference(),
                _ => map_element().into_slice_reference().into_optional(optional),
            }),
            Role::ByteSlices { .. } => Some(match content {
                ParamContent::Strings => make_str().into_slice_reference(),
                _ => named("u8").into_slice_reference().into_slice_reference(),
            }),
            Role::OutSlice { .. } => {
                (local_type, output) = (Some(map_element()), Some(map_element().wrap_in("Vec")));
                None
            }
            Role::Count(array) => {
                local_type = Some(types.raw.map_type(ty));
                matches!(roles[array], Role::OutSlice { .. }).then(|| named("usize"))
            }
            Role::Array { len, optional } => {
                Some(map_element().into_array(RustType::Length(len as u64)).into_optional(optional))
            }
            Role::Size3 { .. } => Some(make_sizes(RustType::Length(3))),
            Role::WorkSize { optional } => {
                Some(make_sizes(GenericParam::Dimensions.to_argument()).into_optional(optional))
            }
            Role::OutWorkSize => {
                output = Some(make_sizes(GenericParam::Dimensions.to_argument()));
                None
            }
            Role::Bytes => Some(named("u8").into_slice_reference()),
            Role::Value => Some(generic_element()),
            Role::SizeOf(data) => (roles[data] == Role::InitialData).then(|| named("usize")),
            Role::CString { optional } => Some(make_str().into_optional(optional)),
            Role::Properties => (types.find_safe_type(pointee))
                .map(|list| RustType::from_name(&list.name).into_reference(false)),
            Role::Struct { optional } => {
                Some(map_element().into_reference(false).into_optional(optional))
            }
            Role::Color => Some(named("FillColor").wrap_in("Into").into_impl()),
            Role::Host { written } => Some(generic_element().into_slice().into_pointer(written)),
            Role::InitialData => Some(generic_element().into_pointer(true)),
            Role::OutEvent => {
                let generic = event_queue.map(|_| GenericParam::Completion.to_argument());
                output = Some(generic.unwrap_or_else(|| named("Event")));
                None
            }
            Role::OutHandle(Ownership::Owned | Ownership::Borrowed) => {
                output = Some(types.map_object_type(pointee));
                None
            }
            Role::Svm { written } => {
                Some(named("Pod").into_impl().wrap_in("Svm").into_reference(written))
            }
            Role::Out | Role::OutHandle(Ownership::Raw | Ownership::BorrowedRaw) => {
                output = Some(map_element());
                None
            }
            Role::Null
            | Role::Lengths(_)
            | Role::Dimensions
            | Role::Info(InfoPart::Capacity | InfoPart::Value | InfoPart::Size)
            | Role::List(_)
            | Role::ErrorCode => None,
        };
        CallParam { name, role: &roles[index], input, output, local_type, conversion, content }
    }

    fn classify_param_content(&self, index: usize) -> ParamContent {
        let (api, role, ty) =
            (self.types.api, &self.get_roles()[index], self.get_param_type(index));
        let pointee = ty.get_pointee_or_self();
        let is_slice = matches!(role, Role::Slice { .. });
        let is_byte_slices = matches!(role, Role::ByteSlices { .. });
        if is_slice && api.get_object_type(pointee).is_some() {
            ParamContent::Objects
        } else if is_slice && pointee.is_c_string()
            || is_byte_slices && pointee.get_pointee().is_some_and(|(to, _)| to.is_char())
        {
            ParamContent::Strings
        } else if *role == Role::Null && matches!(api.get_underlying_type(ty), CType::Function(_)) {
            ParamContent::Function
        } else {
            ParamContent::Other
        }
    }

    /// What the wrapper returns, and the `T` of its `Result<T>`.
    fn plan_result(&self, params: &[CallParam]) -> (CallResult<'a>, RustType) {
        let (types, api, wrapper) = (self.types, self.types.api, &self.command.wrapper);
        if wrapper.is_query() {
            return (
                CallResult::Query,
                RustType::from_name("QueryFn").into_impl().wrap_in("Query"),
            );
        }
        if let Some((ty, ownership)) = self.find_list() {
            let element = types.map_stored_type(ty);
            let item = if ownership.is_raw() { element.clone() } else { types.map_object_type(ty) };
            let empty_error_code = wrapper.empty_error_code.as_deref();
            let empty_error_code = empty_error_code.filter(|it| api.constants.contains_key(*it));
            return (
                CallResult::List { element, ownership, empty_error_code },
                item.wrap_in("Vec"),
            );
        }
        let ty = &self.command.signature.returns;
        let (value, value_type) = if self.has_kind(ty, TypeKind::Status) {
            (ReturnValue::Status, None)
        } else if api.get_underlying_type(ty).is_void() {
            (ReturnValue::Void, None)
        } else if !wrapper.result_ownership.is_raw() {
            let element = GenericParam::Element.to_argument();
            (
                ReturnValue::Object(wrapper.result_ownership),
                Some(types.map_memory_type(ty, wrapper.returns, element)),
            )
        } else {
            let (value_type, conversion) = types.map_value_type(ty, None);
            (ReturnValue::Value(conversion), Some(value_type))
        };
        let outputs = params.iter().filter_map(|param| param.output.clone());
        let result_type = RustType::from_elements(value_type.into_iter().chain(outputs).collect());
        (CallResult::Outputs(value), result_type)
    }

    fn select_owner_source(&self) -> OwnerSource {
        if self.target_kind != ImplTargetKind::Extension {
            return OwnerSource::Receiver;
        }
        let is_object_array =
            |&index: &usize| self.classify_param_content(index) == ParamContent::Objects;
        let find_array = || (0..self.get_roles().len()).find(is_object_array);
        (self.find_param(|role, _| role.is_required_handle()).map(OwnerSource::Object))
            .or_else(|| find_array().map(OwnerSource::FirstElement))
            .unwrap_or(OwnerSource::Loader)
    }

    fn plan_device_retention(&self) -> Option<DeviceRetention> {
        let returns = |kind| self.has_kind(&self.command.signature.returns, kind);
        let returns_owned =
            |kind| returns(kind) && self.command.wrapper.result_ownership == Ownership::Owned;
        let output =
            self.find_owned_output(TypeKind::Context).filter(|_| self.find_list().is_none());
        if returns_owned(TypeKind::Context) || output.is_some() {
            return Some(DeviceRetention::ResetContext { output });
        }
        if returns_owned(TypeKind::Device) || self.find_owned_output(TypeKind::Device).is_some() {
            return Some(DeviceRetention::LeakParent {
                device: self.find_object(TypeKind::Device)?,
            });
        }
        if !returns(TypeKind::Queue) {
            self.find_owned_output(TypeKind::Queue)?;
        }
        let (context, device) =
            (self.find_object(TypeKind::Context)?, self.find_object(TypeKind::Device)?);
        Some(DeviceRetention::RetainInContext { context, device })
    }
}
