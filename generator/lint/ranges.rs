//! The ranges that `<enums>` blocks reserve, and constants outside the range of their block.

use super::report::Report;
use super::values::format_value;
use crate::diagnostics::{Code, Diagnostic, FileRole, Name, Span};
use crate::model::{Api, Block, Constant, Map, Set};

/// The lowest and the highest value.
pub type Range = (i128, i128);

/// The blocks, with their ranges corrected by `[range]` annotations.
pub struct Ranges<'a> {
    api: &'a Api,
    /// Keyed by the span of the name, because several blocks can have the same name.
    blocks: Map<&'a Span, Block>,
}

impl<'a> Ranges<'a> {
    pub fn new(api: &'a Api, annotations: &[(Name, Option<Range>)], report: &mut Report) -> Self {
        let mut blocks: Map<_, _> =
            api.blocks.iter().map(|block| (&block.name.span, block.clone())).collect();
        let non_empty_blocks: Set<_> = api
            .constants
            .values()
            .filter_map(|constant| Some(&constant.block.as_ref()?.span))
            .collect();
        let mut registry_blocks: Map<_, _> = blocks
            .values_mut()
            .filter(|block| block.name.span.file.role == FileRole::Registry)
            .map(|block| {
                // An empty block without a vendor is the pool of unassigned values.
                block.range.take_if(|_| {
                    block.vendor.is_none() && !non_empty_blocks.contains(&block.name.span)
                });
                (block.name.value.clone(), block)
            })
            .collect();
        for (name, range) in annotations {
            if let Some(block) = registry_blocks.get_mut(name.as_str()) {
                block.range = block.range.take().zip(*range).map(|(old, new)| old.span.wrap(new));
            } else if name.span.file.role != FileRole::BuiltIn {
                let message =
                    format!("the annotation refers to an undefined `<enums>` block: `{name}`");
                let error = Diagnostic::error(Code::UnmatchedAnnotation, message).at(&name.span);
                report.extend([error.suggest(name, registry_blocks.keys().map(String::as_str))]);
            }
        }
        Self { api, blocks }
    }

    pub fn iter_blocks(&self) -> impl Iterator<Item = &Block> {
        self.blocks.values()
    }

    pub fn get_block(&self, constant: &Constant) -> Option<&Block> {
        self.blocks.get(&constant.block.as_ref()?.span)
    }

    /// Returns a help text with the range of the constant's block and its first free value.
    pub fn suggest_free_value(&self, constant: &Constant) -> Option<String> {
        let range @ (low, high) = **self.get_block(constant)?.range.as_ref()?;
        let used_values: Set<_> =
            self.api.constants.values().filter_map(|other| other.value.as_int()).collect();
        // Error codes are allocated in descending order.
        let is_free = |value: &i128| !used_values.contains(value);
        let free = if high <= 0 { (low..=high).rfind(is_free) } else { (low..=high).find(is_free) };
        let free = free.map_or("none".to_owned(), format_value);
        Some(format!("the block's range is {}, of which {free} is free", format_range(range)))
    }

    pub fn check_block_membership(&self, report: &mut Report) {
        for constant in self.api.constants.values() {
            let (Some(value), Some(block)) = (constant.value.as_int(), self.get_block(constant))
            else {
                continue;
            };
            let contains_value = |block: &Block| {
                block.range.as_ref().map(|range| (range.0..=range.1).contains(&value))
            };
            if contains_value(block) != Some(false) {
                continue;
            }
            let message =
                format!("`{}` is {}, outside its block", constant.name, format_value(value));
            report.add_warning(Code::OutsideBlock, &constant.name, message, |mut warning| {
                if let Some(other_block) =
                    self.iter_blocks().find(|other| contains_value(other) == Some(true))
                {
                    warning.message +=
                        &format!(" and inside a range of {}", get_vendor(other_block));
                    warning = warning.label(&other_block.name.span, "that range is reserved here");
                }
                Diagnostic { help: self.suggest_free_value(constant), ..warning }
            });
        }
    }
}

/// Returns the vendor of `block` or, if it has none, its name.
pub fn get_vendor(block: &Block) -> &str {
    block.vendor.as_ref().unwrap_or(&block.name)
}

pub fn format_range((low, high): Range) -> String {
    format!("{} to {}", format_value(low), format_value(high))
}
