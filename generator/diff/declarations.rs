//! Changes to C types, and to lists of parameters or members.

use super::change::{ChangeKind, Recorder, SemverBump};
use super::pair::Pair;
use crate::c::{CType, Declaration};

/// Records a change of type. The names of a callback's parameters are ignored.
pub fn compare_type(recorder: &mut Recorder, change_kind: ChangeKind, types: Pair<&CType>) {
    if has_type_change(types) {
        recorder.compare(change_kind, SemverBump::Major, types.map(CType::to_string));
    }
}

/// Records the parameters or members that were added, removed, changed or reordered.
pub fn compare_declarations(
    recorder: &mut Recorder,
    change_kind: ChangeKind,
    lists: Pair<&[Declaration]>,
) {
    let new_indices: Vec<_> =
        (0..lists.old.len()).map(|index| find_new_index(lists, index)).collect();
    for (old, new_index) in lists.old.iter().zip(&new_indices) {
        let new = new_index.map(|index| &lists.new[index]);
        if new != Some(old) {
            // Rust has named fields, but no named arguments.
            let is_compatible = new.is_some_and(|new| {
                let is_renamed_field = change_kind == ChangeKind::Member && old.name != new.name;
                !is_renamed_field && !has_type_change(Pair { old: &old.ty, new: &new.ty })
            });
            let bump = if is_compatible { SemverBump::Patch } else { SemverBump::Major };
            recorder.compare(
                change_kind,
                bump,
                Pair { old: Some(old), new }.map(format_declaration),
            );
        }
    }
    for (index, new) in lists.new.iter().enumerate() {
        if !new_indices.contains(&Some(index)) {
            recorder.compare(
                change_kind,
                SemverBump::Major,
                Pair { old: None, new: Some(new) }.map(format_declaration),
            );
        }
    }
    if !new_indices.iter().flatten().is_sorted() {
        recorder.compare(ChangeKind::Order, SemverBump::Major, lists.map(join_names));
    }
}

/// Returns the new index of the old declaration at `index`: that of the declaration with the same
/// name, or `index` itself if the declaration was renamed.
fn find_new_index(lists: Pair<&[Declaration]>, index: usize) -> Option<usize> {
    let find_by_name = |list: &[Declaration], target: &Declaration| {
        list.iter().position(|candidate| candidate.name == target.name)
    };
    let is_same = lists.new.get(index).is_some_and(|new| new.name == lists.old[index].name);
    let is_renamed = || {
        lists.old.len() == lists.new.len() && find_by_name(lists.old, &lists.new[index]).is_none()
    };
    let index_if = |condition: bool| condition.then_some(index);
    index_if(is_same)
        .or(find_by_name(lists.new, &lists.old[index]))
        .or_else(|| index_if(is_renamed()))
}

fn has_type_change(types: Pair<&CType>) -> bool {
    fn clear_parameter_names(ty: &mut CType) {
        if let CType::Function(signature) = ty {
            signature.params.iter_mut().for_each(|param| param.name.value.clear());
        }
        ty.iter_children_mut().for_each(clear_parameter_names);
    }
    let without_parameter_names = |ty: &CType| {
        let mut ty = ty.clone();
        clear_parameter_names(&mut ty);
        ty
    };
    types.differs() && types.map(without_parameter_names).differs()
}

fn format_declaration(declaration: Option<&Declaration>) -> Option<String> {
    declaration.map(Declaration::to_string)
}

fn join_names(list: &[Declaration]) -> String {
    Vec::from_iter(list.iter().map(|declaration| declaration.name.as_str())).join(", ")
}
