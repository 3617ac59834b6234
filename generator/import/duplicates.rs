//! Removes the entries that the registry or an earlier entry defines, and reports differences.

use std::cell::Cell;

use indexmap::map::Entry as MapEntry;

use super::entry::{Entry, Report, TypeScope};
use crate::c::{CType, DataModel, Primitive, Signature};
use crate::diagnostics::{Code, Diagnostic, MAX_DEPTH, Span};
use crate::model::{Api, DefinitionKind, Map, Value};

pub fn remove_duplicates(entries: &mut Vec<Entry>, api: &Api, report: &mut Report) {
    let (header_types, registry_types) = (TypeScope::new(api, entries), TypeScope::new(api, &[]));
    merge_redeclarations(entries, &TypeComparer::new(&header_types, &header_types), report);
    let comparer = TypeComparer::new(&header_types, &registry_types);
    entries.retain_mut(|entry| {
        let name = entry.get_name().clone();
        let Some(item) = api.get_item(&name) else {
            // A header can have its own copy of a typedef of `<stdint.h>`.
            let is_same = |ty| comparer.is_same_definition(ty, &CType::Named(name.clone()));
            return Primitive::from_name(&name).is_none()
                || !entry.list_types().into_iter().any(is_same);
        };
        let Some(difference) = find_difference(entry, api, &comparer) else {
            report.skipped_names.swap_remove(name.as_str());
            let is_synthetic = api.types.get(name.as_str()).is_some_and(|item| item.synthetic);
            entry.is_restated = item.gate.is_never() && !is_synthetic;
            return entry.is_restated;
        };
        let message = format!("`{name}` is skipped: the registry defines it differently");
        let [in_header, in_registry] = difference;
        let warning =
            Diagnostic::warning(Code::RegistryMismatch, message).label(&name.span, in_header);
        report.warnings.push(warning.help(format!("the registry has {in_registry}")));
        report.skipped_names.insert(name.value);
        false
    });
}

/// Merges the declarations of each name. A prototype takes precedence over a function typedef.
fn merge_redeclarations(entries: &mut Vec<Entry>, comparer: &TypeComparer, report: &mut Report) {
    let mut merged: Map<String, Entry> = Map::default();
    for mut entry in entries.drain(..) {
        let first = match merged.entry(entry.get_name().value.clone()) {
            MapEntry::Occupied(first) => first.into_mut(),
            MapEntry::Vacant(vacant) => {
                vacant.insert(entry);
                continue;
            }
        };
        if first.is_function_typedef && !entry.is_function_typedef {
            std::mem::swap(&mut first.definition, &mut entry.definition);
            first.is_function_typedef = false;
        }
        let is_same = match (&mut first.definition.kind, &entry.definition.kind) {
            (DefinitionKind::Command(kept), DefinitionKind::Command(other)) => {
                let is_same = comparer.is_same_command(kept, other);
                if is_same {
                    copy_param_names(other, kept);
                }
                is_same
            }
            (DefinitionKind::Type(kept), DefinitionKind::Type(other)) => {
                comparer.is_same_definition(kept, other)
            }
            _ => first.get_value().is_some() && first.get_value() == entry.get_value(),
        };
        if !is_same {
            let name = entry.get_name();
            let message =
                format!("this declaration of `{name}` is skipped: it differs from another");
            let warning = Diagnostic::warning(Code::SkippedDeclaration, message).at(&name.span);
            report.warnings.push(warning.label(&first.get_name().span, "this one is imported"));
        }
    }
    entries.extend(merged.into_values());
}

fn copy_param_names(source: &Signature, target: &mut Signature) {
    for (index, param) in source.params.iter().enumerate() {
        if target.params[index].name.is_empty() && target.find_param_index(&param.name).is_none() {
            target.params[index].name.value.clone_from(&param.name);
        }
    }
}

/// Returns descriptions of the header's and the registry's definition, if they differ.
fn find_difference(entry: &Entry, api: &Api, comparer: &TypeComparer) -> Option<[String; 2]> {
    let name = entry.get_name().as_str();
    let in_registry = match &entry.definition.kind {
        DefinitionKind::Constant(_) if let Some(constant) = api.constants.get(name) => {
            let value = entry.get_value()?;
            let size = api
                .get_primitive(constant.get_declared_type())
                .map_or(8, |it| it.get_size(DataModel::Pointer64));
            let is_sign_bit = entry.constant.as_ref().is_some_and(|it| it.is_sign_bit);
            return (!is_same_value(value, constant.value, if is_sign_bit { 4 } else { size }))
                .then(|| [value, constant.value].map(|value| format!("the value {value}")));
        }
        DefinitionKind::Macro { params, .. } if let Some(function) = api.macros.get(name) => {
            (params.len() != function.params.len())
                .then(|| format!("{} parameters", function.params.len()))
        }
        DefinitionKind::Type(ty) if let Some(item) = api.types.get(name) => {
            let is_same =
                !item.annotation.slots.is_empty() || comparer.is_same_definition(ty, &item.ty);
            (!is_same).then(|| format!("`{}`", api.inline_nested_records(&item.ty)))
        }
        DefinitionKind::Command(signature) if let Some(command) = api.commands.get(name) => {
            (!comparer.is_same_command(signature, &command.signature))
                .then(|| format!("`{}`", command.signature.to_c_prototype(name)))
        }
        _ => Some(format!("another kind of definition at {}", get_span(api, name)?)),
    };
    Some([String::new(), in_registry?])
}

fn get_span<'a>(api: &'a Api, name: &str) -> Option<&'a Span> {
    Some(&api.get_item(name)?.name.span)
}

/// Compares two values. A negative integer is first converted to `size` bytes, as C does.
fn is_same_value(left: Value, right: Value, size: u64) -> bool {
    let get_wide = |value| match value {
        Value::Int(wide) | Value::PerTarget { wide, .. } if wide < 0 => {
            Some(wide + (1 << (size * 8)))
        }
        Value::Int(wide) | Value::PerTarget { wide, .. } => Some(wide),
        Value::Float(_) => None,
    };
    left == right || (get_wide(left).is_some() && get_wide(left) == get_wide(right))
}

/// Compares the ABI of a type in one scope with that of a type in another.
struct TypeComparer<'a> {
    left: &'a TypeScope<'a>,
    right: &'a TypeScope<'a>,
    /// The steps that remain for one comparison. It bounds recursive types.
    step_budget: Cell<usize>,
}

impl<'a> TypeComparer<'a> {
    fn new(left: &'a TypeScope, right: &'a TypeScope) -> Self {
        Self { left, right, step_budget: Cell::new(0) }
    }

    fn is_same_definition(&self, left: &CType, right: &CType) -> bool {
        self.step_budget.set(20_000);
        self.is_same_type(left, right, 0)
    }

    fn is_same_command(&self, left: &Signature, right: &Signature) -> bool {
        left.params.len() == right.params.len()
            && left.iter_types().zip(right.iter_types()).all(|(a, b)| self.is_same_definition(a, b))
    }

    fn is_same_type(&self, left: &CType, right: &CType, depth: usize) -> bool {
        self.step_budget.update(|count| count.saturating_sub(1));
        if self.step_budget.get() == 0 || depth > 2 * MAX_DEPTH {
            return false;
        }
        // If the two definitions of a name differ, that name is reported.
        if left.as_name().is_some() && left.as_name() == right.as_name() {
            return true;
        }
        let resolve = |ty: &CType, scope: &'a TypeScope| scope.get_type(ty.as_name()?);
        let has_same_shape = match (left, right) {
            _ if let Some(left) = resolve(left, self.left) => {
                return self.is_same_type(left, right, depth + 1);
            }
            _ if let Some(right) = resolve(right, self.right) => {
                return self.is_same_type(left, right, depth + 1);
            }
            (CType::Named(left), CType::Named(right)) => {
                let describe = |name: &str| {
                    Primitive::from_name(name)
                        .map(|it| (it.kind, DataModel::ALL.map(|model| it.get_size(model))))
                };
                describe(left).is_some() && describe(left) == describe(right)
            }
            // An opaque struct can only be pointed to.
            (CType::Tag(_), CType::Tag(_) | CType::Record(_))
            | (CType::Record(_), CType::Tag(_)) => return depth > 0,
            (CType::Pointer { .. }, CType::Pointer { .. })
            | (CType::Function(_), CType::Function(_)) => true,
            (CType::Array { len: left, .. }, CType::Array { len: right, .. }) => {
                left.get_resolved_length() == right.get_resolved_length()
            }
            (CType::Record(left), CType::Record(right)) => {
                (left.is_union, left.get_packing()) == (right.is_union, right.get_packing())
            }
            _ => false,
        };
        has_same_shape
            && left.iter_children().count() == right.iter_children().count()
            && left
                .iter_children()
                .zip(right.iter_children())
                .all(|(a, b)| self.is_same_type(a, b, depth + 1))
    }
}
