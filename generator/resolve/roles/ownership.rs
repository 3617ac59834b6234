//! Decides who owns the objects that a command returns, and warns where nothing settles that.

use super::RoleInference;
use super::names::{STATUS_PARAM, is_constructor_name, is_count_name, is_getter_name};
use crate::c::CType;
use crate::diagnostics::{Code, Diagnostic, Name};
use crate::model::{ListPart, Ownership, Role, TypeKind};

impl<'a> RoleInference<'a> {
    fn find_list_items(&self) -> Option<usize> {
        self.roles.iter().position(|role| matches!(role, Some(Role::List(ListPart::Items { .. }))))
    }

    /// The type of the object, or of the objects of the list, that the command returns.
    pub fn find_returned_object(&self) -> Option<&'a CType> {
        let element =
            self.find_list_items().map(|it| self.get_param_type(it).get_pointee_or_self());
        Some(element.unwrap_or(&self.signature.returns))
            .filter(|ty| self.api.get_object_type(ty).is_some())
    }

    /// The ownership that OpenCL's conventions give to the objects of type `ty` that it returns.
    fn infer_ownership(&self, ty: &CType) -> Option<Ownership> {
        let has_status_param = (self.signature.find_param_index(STATUS_PARAM))
            .is_some_and(|index| self.roles[index] == Some(Role::ErrorCode));
        if is_constructor_name(self.name) {
            Some(Ownership::Owned)
        } else if is_getter_name(self.name) || self.is_kind(ty, TypeKind::Platform) {
            // A platform has no reference count.
            Some(Ownership::Borrowed)
        } else {
            has_status_param.then_some(Ownership::Owned)
        }
    }

    fn find_result_ownership(&self, ty: &CType) -> Option<Ownership> {
        let stated = self.command_annotation.and_then(|annotation| annotation.ownership);
        stated.or_else(|| self.infer_ownership(ty))
    }

    /// A borrowed object without a retain command can have no owner, so it stays a raw handle.
    pub fn restrict_ownership(&self, ownership: Ownership, ty: &CType) -> Ownership {
        let lacks_retain =
            self.api.get_object_type(ty).is_some_and(|it| it.annotation.release.is_some());
        if ownership == Ownership::Borrowed && lacks_retain {
            Ownership::BorrowedRaw
        } else {
            ownership
        }
    }

    /// Returns the ownership of the command's result, and records it in the role of its list.
    pub fn resolve_result_ownership(&mut self) -> Ownership {
        let Some(ty) = self.find_returned_object() else { return Ownership::Raw };
        let ownership =
            self.restrict_ownership(self.find_result_ownership(ty).unwrap_or_default(), ty);
        if let Some(items) = self.find_list_items() {
            let created = ownership == Ownership::Owned;
            self.set_role(items, Role::List(ListPart::Items { created }));
        }
        ownership
    }

    /// A warning for each result or output of the command `name` whose ownership is unknown.
    pub fn list_ownership_warnings(&self, name: &Name) -> Vec<Diagnostic> {
        let make_warning = |subject: String, key: String| {
            let message =
                format!("the ownership of {subject} is unknown, so it stays a raw handle");
            let classification = match self.command_annotation {
                Some(_) => "",
                None => ", together with `safety` or `unsafe`",
            };
            Diagnostic::warning(Code::UnknownOwnership, message).help(format!(
                "set `{key}` to \"owned\", \"borrowed\" or \"raw\" under `[command.{name}]`{classification}"
            ))
        };
        let result =
            self.find_returned_object().filter(|ty| self.find_result_ownership(ty).is_none());
        let mut warnings = Vec::from_iter(result.map(|ty| {
            make_warning(format!("the `{ty}` that `{name}` returns"), "ownership".to_owned())
                .at(&name.span)
        }));
        for (index, param) in self.signature.params.iter().enumerate() {
            // An array, which follows its count, can be an input although it is not `const`.
            if self.is_output(index, |ty| {
                self.api.get_object_type(ty).is_some() && self.infer_ownership(ty).is_none()
            }) && !(index > 0 && is_count_name(self.get_param_name(index - 1)))
            {
                let subject = format!("the output `{}` of `{name}`", param.name);
                let key = format!("params.{}.ownership", param.name);
                warnings.push(make_warning(subject, key).at(&param.name.span));
            }
        }
        warnings
    }
}
