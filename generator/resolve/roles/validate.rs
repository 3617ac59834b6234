//! Rejects each annotation key that does not apply to its command or parameter.

use super::RoleInference;
use super::annotated::make_error;
use crate::c::CType;
use crate::diagnostics::Diagnostic;
use crate::model::{CommandAnnotation, ParamAnnotation, Role, TypeKind};
use crate::resolve::types;

/// A key, whether it is set, whether it applies, and what it requires.
type Rule = (&'static str, bool, bool, &'static str);

fn check_rules(subject: &str, rules: &[Rule]) -> Result<(), Diagnostic> {
    match rules.iter().find(|(_, is_set, applies, _)| *is_set && !applies) {
        Some((key, .., requirement)) => {
            Err(make_error(format!("`{key}` on `{subject}` requires {requirement}")))
        }
        None => Ok(()),
    }
}

const UNIQUE_OBJECT: &str =
    "an object that is not `Clone`, as set by `unique = true` under `[type]`";

impl RoleInference<'_> {
    pub fn validate_annotation(
        &self,
        annotation: &CommandAnnotation,
        receiver: Option<usize>,
    ) -> Result<(), Diagnostic> {
        let returns_memory = self.is_kind(&self.signature.returns, TypeKind::Memory);
        let has_unique_receiver = receiver.is_some_and(|index| self.is_unique(index));
        let returns_list = self.has_role(|role| matches!(role, Role::List(_)));
        let code =
            annotation.empty_error_code.as_ref().and_then(|code| self.api.constants.get(code));
        let is_code = code.is_none_or(|code| code.is_error);
        let rules = [
            (
                "returns",
                annotation.returns.is_some(),
                returns_memory,
                "a memory object as the result",
            ),
            (
                "ownership",
                annotation.ownership.is_some(),
                self.find_returned_object().is_some(),
                "an object or a list of objects as the result",
            ),
            ("mutates", annotation.mutates, has_unique_receiver, UNIQUE_OBJECT),
            (
                "empty",
                annotation.empty_error_code.is_some(),
                returns_list && is_code,
                "a list and an error code",
            ),
        ];
        check_rules(self.name, &rules)?;
        annotation.params.iter().try_for_each(|(name, annotation)| {
            match self.signature.find_param_index(name) {
                Some(index) => self.check_param(index, annotation),
                None => self.check_callback_param(name, annotation),
            }
        })
    }

    fn is_unique(&self, index: usize) -> bool {
        self.api
            .get_object_type(self.get_param_type(index))
            .is_some_and(|object| object.annotation.unique)
    }

    fn check_param(&self, index: usize, annotation: &ParamAnnotation) -> Result<(), Diagnostic> {
        let (name, ty) = (self.get_param_name(index), self.get_param_type(index));
        if let [first, second, ..] = annotation.list_role_keys()[..] {
            return Err(make_error(format!("`{name}` cannot be both `{first}` and `{second}`")));
        }
        let role = self.roles[index].as_ref().unwrap_or(&Role::Raw);
        let is_object = matches!(role, Role::Handle { .. });
        let is_memory = is_object && self.is_kind(ty, TypeKind::Memory);
        let is_number = matches!(role, Role::Scalar { restricted: false, .. });
        let is_closure = matches!(role, Role::Callback { .. });
        let is_host = matches!(role, Role::Host { .. });
        let is_byte_slices = matches!(role, Role::ByteSlices { .. });
        let mut queues = (0..self.roles.len())
            .filter(|&it| self.is_kind(self.get_param_type(it), TypeKind::Queue));
        let is_required =
            |queue: usize| self.roles[queue].as_ref().is_some_and(Role::is_required_handle);
        let has_known_queue = queues.next().is_none_or(is_required) && queues.next().is_none();
        let rules = [
            (
                "svm",
                matches!(role, Role::Svm { .. }),
                has_known_queue,
                "a command with no queue, or with one queue that is not optional",
            ),
            ("kind", annotation.kind.is_some(), is_memory, "one memory object"),
            ("mutates", annotation.mutates, is_object && self.is_unique(index), UNIQUE_OBJECT),
            ("rust", annotation.rust.is_some(), is_number, "a number that has no other role"),
            ("open", annotation.all_bits_safe, self.is_kind(ty, TypeKind::Flags), "flags"),
            (
                "optional",
                annotation.optional,
                !self.api.is_plain_value(ty),
                "a pointer or an object",
            ),
            (
                "repeats",
                annotation.repeats,
                is_closure,
                "a callback that is followed by `user_data`",
            ),
            ("blocking", annotation.blocking.is_some(), is_host, "host memory"),
            (
                "lengths",
                annotation.lengths.is_some(),
                is_byte_slices,
                "`slice` on the same parameter",
            ),
        ];
        check_rules(name, &rules)?;
        self.check_scalar(ty, annotation)
    }

    fn check_callback_param(
        &self,
        name: &str,
        annotation: &ParamAnnotation,
    ) -> Result<(), Diagnostic> {
        if *annotation
            != (ParamAnnotation { rust: annotation.rust.clone(), ..ParamAnnotation::default() })
        {
            return Err(make_error(format!(
                "`{name}` is a parameter of a callback, so only `rust` applies to it"
            )));
        }
        self.iter_callback_params(name).try_for_each(|ty| self.check_scalar(ty, annotation))
    }

    fn check_scalar(&self, ty: &CType, annotation: &ParamAnnotation) -> Result<(), Diagnostic> {
        annotation.rust.iter().try_for_each(|rust| types::check_scalar_type(rust, ty, self.api))
    }
}
