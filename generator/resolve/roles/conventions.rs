//! Infers roles from OpenCL's conventions for the names and order of parameters.

use super::RoleInference;
use super::names::{KEY_PARAM, STATUS_PARAM, is_constructor_name, is_count_name};
use crate::c::CType;
use crate::model::{InfoPart, ListPart, MemoryKind, Role, TypeKind};

impl RoleInference<'_> {
    /// A parameter gets the first matching role. Rules for groups of parameters run first.
    pub fn apply_conventions(&mut self) {
        self.apply_rule(Self::infer_query);
        self.apply_rule(Self::infer_list);
        self.apply_rule(Self::infer_work_sizes);
        self.apply_rule(Self::infer_slice);
        if self.command_annotation.is_some() {
            self.apply_rule(Self::infer_callback);
            self.apply_rule(Self::infer_host_memory);
            self.apply_rule(Self::infer_bytes);
        }
        self.apply_rule(Self::infer_single_param);
    }

    fn apply_rule(&mut self, rule: fn(&mut Self, usize)) {
        for index in 0..self.roles.len() {
            if self.is_unassigned(index) {
                rule(self, index);
            }
        }
    }

    fn returns_status(&self) -> bool {
        self.is_kind(&self.signature.returns, TypeKind::Status)
    }

    pub fn is_output(&self, index: usize, element: impl Fn(&CType) -> bool) -> bool {
        self.is_unassigned(index)
            && self.get_pointee(index).is_some_and(|(ty, is_const)| !is_const && element(ty))
    }

    fn is_count(&self, index: usize) -> bool {
        matches!(self.roles.get(index), Some(None | Some(Role::Count(_))))
            && self.is_number(self.get_param_type(index))
            && is_count_name(self.get_param_name(index))
    }

    /// Whether the last three parameters start here, and are a query's capacity, value and size.
    pub fn is_query_result(&self, index: usize) -> bool {
        self.returns_status()
            && self.is_unassigned(index)
            && index + 3 == self.roles.len()
            && self.is_size(self.get_param_type(index))
            && self.is_output(index + 1, CType::is_void)
            && self.is_output(index + 2, |ty| self.is_size(ty))
            && self
                .find_unassigned(KEY_PARAM)
                .is_some_and(|key| key < index && self.is_integer(self.get_param_type(key)))
    }

    fn infer_query(&mut self, index: usize) {
        if let Some(key) = self.find_unassigned(KEY_PARAM).filter(|_| self.is_query_result(index)) {
            let parts = [
                (key, InfoPart::Key),
                (index, InfoPart::Capacity),
                (index + 1, InfoPart::Value),
                (index + 2, InfoPart::Size),
            ];
            parts
                .into_iter()
                .for_each(|(other_index, part)| self.set_role(other_index, Role::Info(part)));
        }
    }

    /// Whether the last three parameters start here, and are a list's capacity, items and length.
    pub fn is_list(&self, index: usize) -> bool {
        self.returns_status()
            && self.is_unassigned(index)
            && self.is_count(index)
            && index + 3 == self.roles.len()
            && self.api.get_underlying_type(self.get_param_type(index)).as_name()
                == Some("uint32_t")
            && self.is_output(index + 1, |ty| self.is_sized(ty))
            && self.is_output(index + 2, |ty| ty == self.get_param_type(index))
            && self.get_param_name(index + 2).starts_with("num_")
    }

    fn infer_list(&mut self, index: usize) {
        if self.is_list(index) {
            let parts = [
                ListPart::Capacity,
                ListPart::Items { created: is_constructor_name(self.name) },
                ListPart::Len,
            ];
            (index..)
                .zip(parts)
                .for_each(|(other_index, part)| self.set_role(other_index, Role::List(part)));
        }
    }

    fn infer_work_sizes(&mut self, index: usize) {
        if self.get_param_name(index) != "work_dim" || !self.is_integer(self.get_param_type(index))
        {
            return;
        }
        for other_index in index + 1..self.roles.len() {
            let name = self.get_param_name(other_index);
            let Some((element, is_const)) = self.get_pointee(other_index) else { continue };
            if self.is_unassigned(other_index)
                && self.is_size(element)
                && (name.ends_with("work_size") || name.ends_with("work_offset"))
            {
                let optional = name != "global_work_size" || self.annotations[other_index].optional;
                self.set_role(
                    other_index,
                    if is_const { Role::WorkSize { optional } } else { Role::OutWorkSize },
                );
                self.set_role(index, Role::Dimensions);
            }
        }
    }

    /// An array that follows its count, which other arrays may share.
    fn infer_slice(&mut self, index: usize) {
        let Some(count) = index.checked_sub(1).filter(|&count| self.is_count(count)) else {
            return;
        };
        let Some((element, is_const)) = self.get_pointee(index) else { return };
        let (name, is_annotated) = (self.get_param_name(index), self.command_annotation.is_some());
        let is_unambiguous =
            self.api.get_object_type(element).is_some() || name.ends_with("wait_list");
        if is_const && self.is_sized(element) && (is_unambiguous || is_annotated) {
            self.set_array_role(index, Role::Slice { count, optional: false }, count);
        } else if !is_const && is_annotated && self.api.is_pod(element) && !name.ends_with("_ret") {
            self.set_array_role(index, Role::OutSlice { count }, count);
        }
    }

    fn infer_callback(&mut self, index: usize) {
        let CType::Function(callback) = self.api.get_underlying_type(self.get_param_type(index))
        else {
            return;
        };
        let takes_user_data = callback
            .params
            .last()
            .is_some_and(|last| matches!(last.ty.get_pointee(), Some((to, false)) if to.is_void()));
        let is_first_callback = !self.has_role(|role| *role == Role::UserData);
        if takes_user_data
            && is_first_callback
            && callback.returns.is_void()
            && self.find_unassigned("user_data") == Some(index + 1)
            && self.points_to_void(index + 1)
        {
            let rust = |param: &crate::c::Declaration| {
                self.command_annotation?.params.get(param.name.as_str())?.rust.clone()
            };
            let rust = callback.params.iter().map(rust).collect();
            self.set_role(index, Role::Callback { repeats: self.annotations[index].repeats, rust });
            self.set_role(index + 1, Role::UserData);
        }
    }

    pub fn find_blocking_flag(&self) -> Option<usize> {
        (0..self.roles.len()).find(|&other_index| {
            self.get_param_name(other_index).starts_with("blocking")
                && self.is_kind(self.get_param_type(other_index), TypeKind::Bool)
        })
    }

    /// The array of events among `roles`.
    pub fn find_wait_list(&self, roles: &[Role]) -> Option<usize> {
        (0..roles.len()).find(|&index| {
            let element = self.get_param_type(index).get_pointee();
            matches!(roles[index], Role::Slice { .. })
                && element.is_some_and(|(element, _)| self.is_kind(element, TypeKind::Event))
        })
    }

    /// Whether the command runs on a queue, signals an event, and has no host memory yet.
    pub fn can_transfer(&self) -> bool {
        self.returns_status()
            && self
                .signature
                .params
                .first()
                .is_some_and(|first| self.is_kind(&first.ty, TypeKind::Queue))
            && !(self.annotations[0].optional
                || self.annotations[0].raw
                || self.annotations[0].null)
            && (0..self.roles.len()).any(|other_index| self.is_event_output(other_index))
            && !self.has_role(|role| matches!(role, Role::Host { .. }))
    }

    /// Whether the command returns a buffer, and takes flags that can make it copy its contents.
    pub fn can_copy_initial_data(&self) -> bool {
        let has_copy_flag = |ty| {
            self.api.get_named_type(ty).is_some_and(|flags| {
                flags.annotation.copy_flag.is_some() && flags.allowed_flags.is_some()
            })
        };
        self.command_annotation
            .is_some_and(|annotation| annotation.returns == Some(MemoryKind::Buffer))
            && self.is_kind(&self.signature.returns, TypeKind::Memory)
            && !self.has_role(|role| *role == Role::InitialData)
            && (0..self.roles.len()).any(|other_index| {
                has_copy_flag(self.get_param_type(other_index))
                    && !self.annotations[other_index].all_bits_safe
                    && !self.annotations[other_index].raw
            })
    }

    fn infer_host_memory(&mut self, index: usize) {
        let Some((_, is_const)) = self.get_pointee(index).filter(|_| self.points_to_void(index))
        else {
            return;
        };
        let size =
            self.find_unassigned("size").filter(|&size| self.is_size(self.get_param_type(size)));
        match (self.get_param_name(index), self.find_blocking_flag()) {
            ("ptr", Some(flag)) if self.can_transfer() => {
                self.set_role(index, Role::Host { written: !is_const });
                self.set_role(flag, Role::Blocking);
            }
            ("host_ptr", _) if size.is_some() && self.can_copy_initial_data() => {
                self.set_role(index, Role::InitialData)
            }
            _ => return,
        }
        size.into_iter().for_each(|size| self.set_role(size, Role::SizeOf(index)));
    }

    fn infer_bytes(&mut self, index: usize) {
        let name = self.get_param_name(index);
        let size = self
            .find_unassigned(&format!("{name}_size"))
            .or(self.find_unassigned("length"))
            .filter(|&size| self.is_size(self.get_param_type(size)));
        if let Some(size) =
            size.filter(|_| matches!(self.get_pointee(index), Some((to, true)) if to.is_void()))
        {
            self.set_role(index, if name == "pattern" { Role::Value } else { Role::Bytes });
            self.set_role(size, Role::SizeOf(index));
        }
    }

    /// Whether a parameter is an origin or a region.
    pub fn is_size3(&self, index: usize) -> bool {
        let name = self.get_param_name(index);
        matches!(self.get_pointee(index), Some((to, true)) if self.is_size(to))
            && (name.ends_with("origin") || name.ends_with("region"))
    }

    /// Whether a parameter is an `int` output of a command that has no other status.
    pub fn can_be_status(&self, index: usize) -> bool {
        let is_int = |ty: &CType| {
            matches!(self.api.get_underlying_type(ty).as_name(), Some("int32_t" | "int"))
        };
        self.is_output(index, is_int)
            && !self.returns_status()
            && !self.has_role(|role| *role == Role::ErrorCode)
    }

    fn is_event_output(&self, index: usize) -> bool {
        self.get_param_name(index) == "event"
            && self.is_output(index, |ty| self.is_kind(ty, TypeKind::Event))
    }

    fn infer_single_param(&mut self, index: usize) {
        let (name, ty, annotation) =
            (self.get_param_name(index), self.get_param_type(index), &self.annotations[index]);
        let is_annotated = self.command_annotation.is_some();
        let states_ownership = self.command_annotation.is_some_and(|it| it.ownership.is_some());
        let is_status_name = name == STATUS_PARAM || states_ownership && name == "errcode";
        let role = if is_status_name && self.can_be_status(index) {
            Role::ErrorCode
        } else if self.is_event_output(index) {
            Role::OutEvent
        } else if self.api.get_object_type(ty).is_some() {
            let kind = if is_annotated && self.is_kind(ty, TypeKind::Memory) {
                let ranged = annotation.range.as_ref().map(|_| MemoryKind::Buffer);
                annotation.kind.or(ranged).unwrap_or(infer_memory_kind(name))
            } else {
                MemoryKind::Any
            };
            Role::Handle {
                kind,
                optional: annotation.optional || !is_annotated,
                mutable: annotation.mutates,
            }
        } else if self.api.is_plain_value(ty) {
            let restricted = !annotation.all_bits_safe
                && self.api.get_named_type(ty).is_some_and(|item| item.allowed_flags.is_some());
            Role::Scalar { rust: annotation.rust.clone(), restricted: restricted && is_annotated }
        } else if ty.is_c_string() {
            Role::CString { optional: annotation.optional }
        } else {
            match self.get_pointee(index).filter(|_| is_annotated) {
                Some((to, true)) if self.is_kind(to, TypeKind::Properties) => Role::Properties,
                Some(_) if self.is_size3(index) => Role::Size3 { elements: false },
                Some((to, true)) if to.is_void() && name == "fill_color" => Role::Color,
                Some((to, true))
                    if matches!(self.api.get_underlying_type(to), CType::Record(_)) =>
                {
                    Role::Struct { optional: annotation.optional }
                }
                Some((to, false)) if self.api.is_plain_value(to) && !to.is_char() => Role::Out,
                _ => return,
            }
        };
        self.set_role(index, role);
    }
}

/// The kind of memory object that a parameter's name implies.
fn infer_memory_kind(name: &str) -> MemoryKind {
    match name.rsplit('_').next() {
        Some("buffer") => MemoryKind::Buffer,
        Some("image") => MemoryKind::Image,
        Some("pipe") => MemoryKind::Pipe,
        _ => MemoryKind::Any,
    }
}
