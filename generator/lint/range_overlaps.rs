//! Blocks and values inside a range that another vendor reserves.

use super::ranges::{Range, Ranges, format_range, get_vendor};
use super::report::Report;
use super::values::{format_value, is_enumeration};
use crate::c::Expr;
use crate::diagnostics::{Code, Diagnostics, FileRole, Name};
use crate::model::{Api, Block, Constant, Item, Map, Set, TypeKind, get_vendor_tag};

/// The range of a block, or the value of a constant whose block has no range.
struct Allocation<'a> {
    name: &'a Name,
    range: Range,
    /// The vendor, in lower case.
    vendor: String,
    /// `None` for a constant.
    block: Option<&'a Block>,
}

pub fn check_range_overlaps(api: &Api, ranges: &Ranges, report: &mut Report) {
    let blocks = ranges.iter_blocks().filter_map(|block| {
        let (range, vendor) = (**block.range.as_ref()?, get_vendor(block).to_lowercase());
        Some(Allocation { name: &block.name, range, vendor, block: Some(block) })
    });
    let bit_types = collect_bit_types(api);
    let constants = api
        .constants
        .values()
        .filter_map(|constant| get_constant_allocation(constant, api, ranges, &bit_types));
    let allocations: Vec<_> = blocks.chain(constants).collect();
    let tags = collect_vendor_tags(api, ranges);
    let has_different_vendor = |allocation: &Allocation, reserved: &Allocation| {
        allocation.vendor != reserved.vendor
            && !tags.contains(&(reserved.vendor.clone(), allocation.vendor.clone()))
    };
    for (index, others) in find_overlaps(&allocations) {
        let allocation = &allocations[index];
        let conflicts = others
            .iter()
            .map(|&other| &allocations[other])
            .filter(|reserved| has_different_vendor(allocation, reserved));
        let conflicts: Vec<_> =
            conflicts.filter_map(|reserved| Some((reserved.block?, reserved.range))).collect();
        let Some(&(first, range)) = conflicts.first() else { continue };
        let vendors: Set<_> = conflicts.iter().map(|(block, _)| get_vendor(block)).collect();
        let subject = match allocation.block {
            Some(_) => format!("the range {} overlaps", format_range(allocation.range)),
            None => {
                format!("`{}` is {}, inside", allocation.name, format_value(allocation.range.0))
            }
        };
        let message = format!(
            "{subject} a range that is reserved for {}",
            Vec::from_iter(vendors).join(", ")
        );
        report.add_warning(Code::ReservedRange, allocation.name, message, |warning| {
            warning
                .label(&first.name.span, format!("reserves {}", format_range(range)))
                .help("use values from a range that is reserved for your vendor; Khronos reserves ranges on request")
        });
    }
}

/// Returns the types whose constants are single bits or masks of those bits, unless the registry
/// defines the type or a command takes it as a query key.
fn collect_bit_types(api: &Api) -> Set<&str> {
    let mut values: Map<&str, Vec<i128>> = Map::default();
    for constant in api.constants.values() {
        let ty = api.types.get(constant.get_declared_type());
        if let Some(ty) =
            ty.filter(|ty| ty.name.span.file.role == FileRole::Overlay && !ty.is_query_key)
        {
            values.entry(&ty.name).or_default().extend(constant.value.as_int());
        }
    }
    values.retain(|_, values| {
        let bits =
            values.iter().filter(|value| value.count_ones() == 1).fold(0, |all, bit| all | bit);
        values.iter().all(|value| value & !bits == 0)
    });
    values.into_keys().collect()
}

/// Error codes and enumerators are allocated from ranges. Bits and other integers are not.
fn get_constant_allocation<'a>(
    constant: &'a Item<Constant>,
    api: &Api,
    ranges: &Ranges,
    bit_types: &Set<&str>,
) -> Option<Allocation<'a>> {
    let (value, block) = (constant.value.as_int()?, ranges.get_block(constant));
    let is_enumerator = || {
        value > 0
            && is_enumeration(constant.get_declared_type(), api)
            && api.types[constant.get_declared_type()].annotation.kind != Some(TypeKind::Flags)
    };
    let is_allocated =
        !matches!(constant.expr, Expr::Bit(_) | Expr::Binary("<<", _) | Expr::Name(_))
            && !bit_types.contains(constant.get_declared_type())
            && (constant.is_error || is_enumerator());
    if !is_allocated || block.is_some_and(|block| block.range.is_some()) {
        return None;
    }
    let vendor = block
        .and_then(|block| block.vendor.as_deref())
        .or(constant.get_first_provider().and_then(get_vendor_tag))?;
    Some(Allocation {
        name: &constant.name,
        range: (value, value),
        vendor: vendor.to_lowercase(),
        block: None,
    })
}

/// Pairs the vendor of each range with the tags of the extensions that have values in it, such as
/// `nvidia` with `nv`.
fn collect_vendor_tags(api: &Api, ranges: &Ranges) -> Set<(String, String)> {
    let pairs = api.constants.values().filter_map(|constant| {
        let block = ranges.get_block(constant).filter(|block| block.range.is_some())?;
        Some((get_vendor(block), get_vendor_tag(constant.get_first_provider()?)?))
    });
    let pairs: Set<_> = pairs.collect();
    pairs.iter().map(|(vendor, tag)| (vendor.to_lowercase(), tag.to_lowercase())).collect()
}

/// Maps the index of each allocation to the indices of the earlier blocks that it overlaps.
/// It uses a sweep line.
fn find_overlaps(allocations: &[Allocation]) -> Map<usize, Vec<usize>> {
    let mut order: Vec<_> = (0..allocations.len()).collect();
    order.sort_by_key(|&index| allocations[index].range.0);
    let (mut overlaps, mut active_blocks) =
        (Map::<usize, Vec<usize>>::default(), Vec::<usize>::new());
    for index in order {
        active_blocks.retain(|&other| allocations[other].range.1 >= allocations[index].range.0);
        for &other in &active_blocks {
            overlaps.entry(index.max(other)).or_default().push(index.min(other));
        }
        if allocations[index].block.is_some() && active_blocks.len() < Diagnostics::LIMIT {
            active_blocks.push(index);
        }
    }
    overlaps
}
