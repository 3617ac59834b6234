//! Assigns roles from annotations, and from the registry's `len` and `optional` attributes.

use std::ops::RangeInclusive;

use super::RoleInference;
use crate::c::{CType, DataModel};
use crate::diagnostics::{Code, Diagnostic};
use crate::model::{ParamAnnotation, ParamHint, Role, SvmAnnotation, TypeKind};

/// The lengths of an array that is passed by value.
const ARRAY_LENGTHS: RangeInclusive<usize> = 1..=4096;

pub fn make_error(message: String) -> Diagnostic {
    Diagnostic::error(Code::InvalidAnnotation, message)
}

impl RoleInference<'_> {
    /// The parameter that an annotation names.
    pub fn find_param(&self, name: &str) -> Result<usize, Diagnostic> {
        self.signature.find_param_index(name).ok_or_else(|| {
            Diagnostic::error(
                Code::UnmatchedAnnotation,
                format!("`{}` has no parameter `{name}`", self.name),
            )
            .suggest(name, self.signature.params.iter().map(|param| param.name.as_str()))
        })
    }

    pub fn collect_annotations(&mut self, hints: &[ParamHint]) -> Result<(), Diagnostic> {
        for (name, annotation) in
            self.command_annotation.iter().flat_map(|command_annotation| &command_annotation.params)
        {
            if self.signature.find_param_index(name).is_some()
                || self.iter_callback_params(name).count() == 0
            {
                let index = self.find_param(name)?;
                self.annotations[index] = annotation.clone();
            }
        }
        for hint in hints {
            let Some(index) = self.signature.find_param_index(&hint.param) else { continue };
            self.annotations[index].optional |= hint.optional;
            if let Some(len) =
                hint.len.as_ref().filter(|_| self.annotations[index].list_role_keys().is_empty())
            {
                self.apply_length_hint(index, len.split(',').next().unwrap_or_default());
            }
        }
        Ok(())
    }

    /// Reads a `len`. One that no role can express leaves the parameter raw.
    fn apply_length_hint(&mut self, index: usize, len: &str) {
        let count = self
            .signature
            .find_param_index(len)
            .filter(|&count| self.is_number(self.get_param_type(count)));
        let constant = || usize::try_from(self.api.constants.get(len)?.value.as_int()?).ok();
        let fixed = len.parse().ok().or_else(constant).filter(|len| ARRAY_LENGTHS.contains(len));
        let Some((element, is_const)) = self.get_pointee(index) else { return };
        // The conventions have more specific roles for an origin, a region, a list and a query.
        if len == "null-terminated"
            || fixed == Some(3) && self.command_annotation.is_some() && self.is_size3(index)
            || self.is_list(index.wrapping_sub(1))
            || self.is_query_result(index.wrapping_sub(1))
        {
            return;
        }
        let (is_sized, is_object) =
            (self.is_sized(element), self.api.get_object_type(element).is_some());
        let annotation = &mut self.annotations[index];
        match (count, is_const, fixed) {
            (Some(_), true, _) if is_sized => annotation.slice = Some(len.to_owned()),
            (Some(_), false, _) if is_sized && !is_object => {
                annotation.out_slice = Some(len.to_owned())
            }
            (None, true, Some(len)) if is_sized && !is_object => annotation.array = Some(len),
            // Bytes may be in use after the call, which only an annotation can rule out.
            _ => annotation.raw = true,
        }
    }

    pub fn apply_annotations(&mut self) -> Result<(), Diagnostic> {
        // Of arrays that share a count, one that is not optional determines the length.
        let mut order: Vec<_> = (0..self.roles.len()).collect();
        order.sort_by_key(|&index| self.annotations[index].optional);
        order
            .into_iter()
            .try_for_each(|index| self.apply_annotation(index, &self.annotations[index].clone()))
    }

    fn apply_annotation(
        &mut self,
        index: usize,
        annotation: &ParamAnnotation,
    ) -> Result<(), Diagnostic> {
        let param = self.get_param_name(index);
        let require = |condition: bool, requirement: &str| {
            if condition {
                Ok(())
            } else {
                Err(make_error(format!("the role of `{param}` requires {requirement}")))
            }
        };
        let pointee = self.get_pointee(index);
        let element = pointee.map(|(element, _)| element).filter(|element| self.is_sized(element));
        let is_value = element.is_some_and(|element| self.api.get_object_type(element).is_none());
        let is_bytes = pointee.is_some_and(|(ty, _)| self.is_byte(ty));
        require(
            self.is_unassigned(index) || annotation.list_role_keys().is_empty(),
            "a parameter that has no other role",
        )?;
        if annotation.raw {
            self.set_role(index, Role::Raw);
        } else if annotation.null {
            require(
                matches!(
                    self.api.get_underlying_type(self.get_param_type(index)),
                    CType::Pointer { .. } | CType::Function(_)
                ),
                "a pointer",
            )?;
            self.set_role(index, Role::Null);
        } else if let (Some(count), Some(lengths)) = (&annotation.slice, &annotation.lengths) {
            let element_pointee = element.and_then(CType::get_pointee);
            require(
                matches!(element_pointee, Some((to, true)) if self.is_byte(to)),
                "an array of pointers to `const` bytes",
            )?;
            let (count, lengths) = (self.find_count_param(count)?, self.find_param(lengths)?);
            require(
                self.is_unassigned(lengths)
                    && self.get_pointee(lengths).is_some_and(|(element, _)| self.is_size(element)),
                "`lengths` to name an array of `size_t` that has no other role",
            )?;
            self.set_array_role(index, Role::ByteSlices { count }, count);
            self.set_role(lengths, Role::Lengths(index));
        } else if let Some(count) = &annotation.slice {
            require(element.is_some(), "a pointer to elements")?;
            let count = self.find_count_param(count)?;
            let optional = annotation.optional
                && !self.is_unassigned(count)
                && is_value
                && !element.is_some_and(CType::is_c_string);
            self.set_array_role(index, Role::Slice { count, optional }, count);
        } else if let Some(count) = &annotation.out_slice {
            require(
                is_value && pointee.is_some_and(|(_, is_const)| !is_const),
                "a pointer to writable values",
            )?;
            let count = self.find_count_param(count)?;
            self.set_array_role(index, Role::OutSlice { count }, count);
        } else if let Some(len) = annotation.array {
            require(is_value && ARRAY_LENGTHS.contains(&len), "a pointer to 1 to 4096 values")?;
            self.set_role(index, Role::Array { len, optional: annotation.optional });
        } else if annotation.properties {
            require(
                element.is_some_and(|element| self.is_kind(element, TypeKind::Properties)),
                "a property list",
            )?;
            self.set_role(index, Role::Properties);
        } else if annotation.status {
            require(
                self.can_be_status(index),
                "a writable `cl_int*` in a command that has no other status",
            )?;
            self.set_role(index, Role::ErrorCode);
        } else if let Some(ownership) = annotation.ownership {
            require(
                self.is_output(index, |ty| self.api.get_object_type(ty).is_some()),
                "a writable pointer to an object",
            )?;
            let object = self.get_param_type(index).get_pointee_or_self();
            self.set_role(index, Role::OutHandle(self.restrict_ownership(ownership, object)));
        }
        let svm_role = Role::Svm { written: pointee.is_some_and(|(_, is_const)| !is_const) };
        let svm_size = match &annotation.svm {
            SvmAnnotation::Sized(size) => Some(size.clone()),
            SvmAnnotation::Unsized(false) => None,
            SvmAnnotation::Unsized(true) => {
                require(is_bytes, "a pointer to `void` or to bytes")?;
                self.set_role(index, svm_role.clone());
                None
            }
        };
        let sized_roles = [
            (&svm_size, svm_role),
            (&annotation.bytes, Role::Bytes),
            (&annotation.value, Role::Value),
            (&annotation.contents, Role::InitialData),
            (&annotation.host_read, Role::Host { written: false }),
            (&annotation.host_write, Role::Host { written: true }),
        ];
        for (size, role) in sized_roles {
            let Some(size) = size else { continue };
            require(is_bytes, "a pointer to `void` or to bytes")?;
            let size = self.find_param(size)?;
            require(
                self.is_size(self.get_param_type(size))
                    && self.is_unassigned(size)
                    && self.is_unassigned(index),
                &format!(
                    "`{}` to be a `size_t` parameter that has no other role",
                    self.get_param_name(size)
                ),
            )?;
            if matches!(role, Role::Host { .. }) {
                let blocking = annotation
                    .blocking
                    .as_deref()
                    .map_or(Ok(self.find_blocking_flag()), |name| {
                        self.find_param(name).map(Some)
                    })?;
                let blocking = blocking.filter(|&flag| {
                    self.is_kind(self.get_param_type(flag), TypeKind::Bool)
                        && self.is_unassigned(flag)
                });
                require(
                    blocking.is_some() && self.can_transfer(),
                    "an enqueued command with a `blocking` flag, an event, and no other host memory",
                )?;
                blocking.into_iter().for_each(|flag| self.set_role(flag, Role::Blocking));
            }
            require(
                role != Role::InitialData || self.can_copy_initial_data(),
                "a command that returns a buffer, takes its flags, and has no other `contents`",
            )?;
            self.set_role(index, role);
            self.set_role(size, Role::SizeOf(index));
        }
        Ok(())
    }

    /// Whether a type is `void` or one byte.
    fn is_byte(&self, ty: &CType) -> bool {
        let primitive = ty.as_name().and_then(|name| self.api.get_primitive(name));
        primitive.is_some_and(|primitive| primitive.get_size(DataModel::Pointer64) <= 1)
    }

    fn find_count_param(&self, name: &str) -> Result<usize, Diagnostic> {
        let count = self.find_param(name)?;
        let is_count = self.is_number(self.get_param_type(count))
            && matches!(self.roles[count], None | Some(Role::Count(_)));
        if is_count {
            Ok(count)
        } else {
            Err(make_error(format!("`{name}` cannot be the length of an array")))
        }
    }
}
