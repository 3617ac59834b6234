//! Assigns a role to each parameter: first from annotations, then from OpenCL's conventions.

mod annotated;
mod bounds;
mod conventions;
pub mod names;
mod ownership;
mod soundness;
mod validate;

pub use soundness::check_soundness;

use crate::c::{CType, Signature};
use crate::diagnostics::{Diagnostic, Diagnostics, Name};
use crate::model::{Api, CommandAnnotation, Definition, ParamAnnotation, Role, TypeKind, Wrapper};

/// The roles of one command's parameters, as far as they are known.
struct RoleInference<'a> {
    api: &'a Api,
    name: &'a str,
    signature: &'a Signature,
    /// The annotation with the command's safety classification. Without one, only the conventions
    /// that no known command violates apply.
    command_annotation: Option<&'a CommandAnnotation>,
    /// The annotation of each parameter, merged with its `len` and `optional` attributes.
    annotations: Vec<ParamAnnotation>,
    roles: Vec<Option<Role>>,
}

pub fn infer_roles(
    definition: &Definition,
    signature: &Signature,
    command_annotation: Option<(&Name, &CommandAnnotation)>,
    api: &Api,
    diagnostics: &mut Diagnostics,
) -> Result<Wrapper, Diagnostic> {
    let (name, count) = (definition.name.as_str(), signature.params.len());
    let (key, command_annotation) = (
        command_annotation.map_or(&definition.name, |(key, _)| key),
        command_annotation.map(|(_, annotation)| annotation),
    );
    let mut inference = RoleInference {
        api,
        name,
        signature,
        command_annotation,
        annotations: vec![ParamAnnotation::default(); count],
        roles: vec![None; count],
    };
    let add_span = |error: Diagnostic| error.at(&key.span);
    inference.collect_annotations(&definition.hints).map_err(add_span)?;
    inference.apply_annotations().map_err(add_span)?;
    inference.apply_conventions();
    inference.remove_unrepeatable_roles();
    let receiver = inference.resolve_receiver().map_err(add_span)?;
    let result_ownership = inference.resolve_result_ownership();
    let roles = inference.roles.iter().map(|role| role.clone().unwrap_or(Role::Raw)).collect();
    let mut wrapper = Wrapper { roles, receiver, result_ownership, ..Wrapper::default() };
    if wrapper.roles.contains(&Role::OutEvent) {
        wrapper.wait_list = inference.find_wait_list(&wrapper.roles);
        let host_flag = wrapper.roles.iter().position(|role| *role == Role::Blocking);
        wrapper.blocking_flag = host_flag.or(inference.find_blocking_flag());
    }
    if let Some(annotation) = command_annotation {
        inference.validate_annotation(annotation, receiver).map_err(add_span)?;
        bounds::infer_bounds(&mut wrapper, signature, &inference.annotations, api)
            .map_err(add_span)?;
    }
    diagnostics.extend(inference.list_ownership_warnings(&definition.name));
    Ok(wrapper)
}

impl<'a> RoleInference<'a> {
    fn get_param_name(&self, index: usize) -> &'a str {
        &self.signature.params[index].name
    }

    fn get_param_type(&self, index: usize) -> &'a CType {
        &self.signature.params[index].ty
    }

    /// What a parameter points to, if it is written as a pointer, and whether that is `const`.
    fn get_pointee(&self, index: usize) -> Option<(&'a CType, bool)> {
        self.signature.params.get(index)?.ty.get_pointee()
    }

    fn points_to_void(&self, index: usize) -> bool {
        self.get_pointee(index).is_some_and(|(element, _)| element.is_void())
    }

    /// Whether a type is one that an array or an output can be made of.
    fn is_sized(&self, ty: &CType) -> bool {
        let underlying = self.api.get_underlying_type(ty);
        !underlying.is_void() && !matches!(underlying, CType::Tag(_) | CType::Function(_))
    }

    fn is_integer(&self, ty: &CType) -> bool {
        ty.as_name()
            .and_then(|name| self.api.get_primitive(name))
            .is_some_and(|primitive| primitive.is_integer())
    }

    /// Whether a type is an integer that can be a length.
    fn is_number(&self, ty: &CType) -> bool {
        self.is_integer(ty) && matches!(self.api.get_type_kind(ty), None | Some(TypeKind::Status))
    }

    fn is_size(&self, ty: &CType) -> bool {
        self.api.get_underlying_type(ty).as_name() == Some("size_t")
    }

    fn is_kind(&self, ty: &CType, kind: TypeKind) -> bool {
        self.api.get_type_kind(ty) == Some(kind)
    }

    fn is_unassigned(&self, index: usize) -> bool {
        self.roles.get(index).is_some_and(Option::is_none)
    }

    /// The parameter called `name`, if it has no role yet.
    fn find_unassigned(&self, name: &str) -> Option<usize> {
        self.signature.find_param_index(name).filter(|&index| self.is_unassigned(index))
    }

    /// The types of the callbacks' parameters that are called `name`.
    fn iter_callback_params(&self, name: &str) -> impl Iterator<Item = &'a CType> {
        self.signature.params.iter().filter_map(move |param| {
            match self.api.get_underlying_type(&param.ty) {
                CType::Function(callback) => {
                    Some(&callback.params[callback.find_param_index(name)?].ty)
                }
                _ => None,
            }
        })
    }

    fn has_role(&self, predicate: impl Fn(&Role) -> bool) -> bool {
        self.roles.iter().flatten().any(predicate)
    }

    fn set_role(&mut self, index: usize, role: Role) {
        self.roles[index] = Some(role);
    }

    /// Makes `count` the length of the array at `index`, unless an input array already determines it.
    fn set_array_role(&mut self, index: usize, role: Role, count: usize) {
        let is_input =
            matches!(role, Role::Slice { optional: false, .. } | Role::ByteSlices { .. });
        let is_output = |of: usize| matches!(self.roles[of], Some(Role::OutSlice { .. }));
        if !matches!(self.roles[count], Some(Role::Count(of)) if !(is_input && is_output(of))) {
            self.set_role(count, Role::Count(index));
        }
        self.set_role(index, role);
    }

    /// A query or a list calls the driver more than once, so it can have no other output or lasting effect.
    fn remove_unrepeatable_roles(&mut self) {
        if self.has_role(|role| matches!(role, Role::Info(_) | Role::List(_))) {
            let is_unrepeatable: Vec<_> = self
                .roles
                .iter()
                .map(|role| role.as_ref().is_some_and(|role| !role.is_repeatable()))
                .collect();
            let has_sizes = self.has_role(|role| matches!(role, Role::WorkSize { .. }));
            for (index, role) in self.roles.iter_mut().enumerate() {
                if is_unrepeatable[index]
                    || *role == Some(Role::Dimensions) && !has_sizes
                    || matches!(role, Some(Role::Count(of) | Role::SizeOf(of)) if is_unrepeatable[*of])
                {
                    *role = Some(Role::Raw);
                }
            }
        }
    }

    /// The handle whose method the command is: the one named, or else the first parameter.
    fn resolve_receiver(&mut self) -> Result<Option<usize>, Diagnostic> {
        let named = self.command_annotation.and_then(|annotation| annotation.receiver.as_ref());
        let index = named.map_or(Ok(0), |name| self.find_param(name))?;
        if let Some(Some(Role::Handle { optional, mutable, .. })) = self.roles.get_mut(index)
            && !self.annotations[index].optional
        {
            *optional = false;
            *mutable |= self.command_annotation.is_some_and(|annotation| annotation.mutates);
            return Ok(Some(index));
        }
        named.map_or(Ok(None), |name| {
            Err(annotated::make_error(format!("the receiver `{name}` is not an object")))
        })
    }
}
