//! Finds definitions that depend on themselves, and chains too long for later passes to follow.

use super::merge::Merged;
use super::uses::{Use, collect_uses};
use crate::c::{CType, Expr};
use crate::diagnostics::{Code, Diagnostic, Diagnostics, MAX_DEPTH};
use crate::model::DefinitionKind;

/// Returns the names on the path to each error.
pub fn find_cycles(merged: &Merged, diagnostics: &mut Diagnostics) -> Vec<String> {
    let mut search =
        CycleSearch { merged, heights: vec![None; merged.definitions.len()], path: Vec::new() };
    let mut invalid_names = Vec::new();
    for index in 0..merged.definitions.len() {
        diagnostics.check(search.compute_height(index));
        for visited in search.path.drain(..) {
            search.heights[visited] = Some(0);
            invalid_names.push(merged.definitions[visited].name.value.clone());
        }
    }
    invalid_names
}

/// The recursion depth of a pass within one definition.
fn measure_nesting(kind: &DefinitionKind) -> usize {
    fn measure_type(ty: &CType) -> usize {
        1 + ty.iter_children().map(measure_type).max().unwrap_or(0)
    }
    fn measure_expression(value: &Expr) -> usize {
        1 + value.get_operands().iter().map(measure_expression).max().unwrap_or(0)
    }
    match kind {
        DefinitionKind::Type(ty) => measure_type(ty),
        DefinitionKind::Constant(value) | DefinitionKind::Macro { body: value, .. } => {
            measure_expression(value)
        }
        _ => 1,
    }
}

/// A depth-first search.
struct CycleSearch<'a> {
    merged: &'a Merged,
    heights: Vec<Option<usize>>,
    path: Vec<usize>,
}

impl CycleSearch<'_> {
    fn is_record(&self, name: &str) -> bool {
        let get_type = |name: &str| match self.merged.get_kind(name)? {
            DefinitionKind::Type(ty) => Some(ty),
            _ => None,
        };
        let aliases = std::iter::successors(get_type(name), |ty| get_type(ty.as_name()?));
        aliases.take(MAX_DEPTH).any(|ty| matches!(ty, CType::Record(_)))
    }

    fn compute_height(&mut self, index: usize) -> Result<usize, Diagnostic> {
        if let Some(height) = self.heights[index] {
            return Ok(height);
        }
        let definitions = &self.merged.definitions;
        // Nothing is defined in terms of a command's types.
        if matches!(definitions[index].kind, DefinitionKind::Command(_)) {
            return Ok(0);
        }
        let make_depth_error = || {
            let message = format!("a chain of definitions is more than {MAX_DEPTH} levels deep");
            Diagnostic::error(Code::LimitExceeded, message).at(&definitions[index].name.span)
        };
        self.path.push(index);
        let (mut height, nesting) = (0, measure_nesting(&definitions[index].kind));
        for Use { name, indirect, .. } in collect_uses(&definitions[index]) {
            // A struct can be pointed to before its members are known.
            if indirect && self.is_record(name) {
                continue;
            }
            let Some(next) = definitions.get_index_of(name.as_str()) else { continue };
            if let Some(start) = self.path.iter().position(|&visited| visited == next) {
                let cycle: Vec<_> = self.path[start..]
                    .iter()
                    .map(|&index| format!("`{}`", definitions[index].name))
                    .collect();
                let message = format!(
                    "cycle: {} is defined in terms of `{name}`",
                    cycle.join(" is defined in terms of ")
                );
                return Err(Diagnostic::error(Code::Cycle, message).at(&name.span));
            }
            if self.path.len() > MAX_DEPTH {
                return Err(make_depth_error());
            }
            height = height.max(self.compute_height(next)? + nesting);
        }
        if height > MAX_DEPTH {
            return Err(make_depth_error());
        }
        self.path.pop();
        self.heights[index] = Some(height);
        Ok(height)
    }
}
