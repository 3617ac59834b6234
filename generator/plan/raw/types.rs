//! Plans aliases, opaque structs, records and vectors. No Cargo feature gates a type.

use super::attributes::list_comparison_derives;
use super::items::{Binding, Field, RawItem, Record, Vector};
use super::type_mapper::RawTypeMapper;
use crate::c::{CType, DataModel};
use crate::model::{Api, Item, Set, Type};
use crate::plan::cfg::{Cfg, GateResolver};
use crate::plan::names;
use crate::plan::rust_type::RustType;

fn iter_local_types(api: &Api) -> impl Iterator<Item = &Item<Type>> {
    api.types.values().filter(|item| !item.inherited)
}

fn is_record(item: &Item<Type>) -> bool {
    item.as_record().is_some() || !item.annotation.slots.is_empty()
}

fn bind_type<'a>(gates: GateResolver, item: &'a Item<Type>) -> Binding<'a, Type> {
    Binding::new(gates, item, names::to_item_name(&item.name), Cfg::Always)
}

/// The aliases, then the opaque structs.
pub fn plan_aliases(gates: GateResolver<'_>) -> Vec<RawItem<'_>> {
    let api = gates.api;
    let aliases = iter_local_types(api).filter(|item| item.vector.is_none() && !is_record(item));
    let local_tags = &collect_tags(api, false) - &collect_tags(api, true);
    let opaque_structs = local_tags
        .into_iter()
        .map(|tag| RawItem::OpaqueStruct { tag, name: names::to_tag_name(api, tag) });
    aliases.filter_map(|item| plan_type(gates, item)).chain(opaque_structs).collect()
}

pub fn plan_records(gates: GateResolver<'_>) -> Vec<RawItem<'_>> {
    let records = iter_local_types(gates.api).filter(|item| is_record(item));
    records.map(|item| RawItem::Record(plan_record(gates, item))).collect()
}

pub fn plan_vectors(gates: GateResolver<'_>) -> Vec<RawItem<'_>> {
    let (api, mapper) = (gates.api, RawTypeMapper::new(gates.api));
    let vectors = iter_local_types(api).filter_map(|item| {
        let (element, lane_count) = item.vector.as_ref()?;
        let primitive = api.get_primitive(element);
        Some(RawItem::Vector(Vector {
            binding: bind_type(gates, item),
            element: mapper.map_name(element),
            lane_count: *lane_count,
            size: primitive.map_or(1, |lane| lane.get_size(DataModel::Pointer64)) * lane_count,
            alias_of: item.ty.as_name().map(|wider| mapper.map_name(wider)),
            // `Eq` and `Hash` for every integer vector would add a tenth to the crate's build time.
            derives: to_strings(&["PartialEq"]),
            attributes: Vec::new(),
        }))
    });
    vectors.collect()
}

/// The record or alias for `item`; `None` if its opaque struct has the same name.
pub fn plan_type<'a>(gates: GateResolver, item: &'a Item<Type>) -> Option<RawItem<'a>> {
    let mapper = RawTypeMapper::new(gates.api);
    let target = match &item.ty {
        _ if is_record(item) => return Some(RawItem::Record(plan_record(gates, item))),
        CType::Tag(tag) if *tag == item.name => return None,
        CType::Function(signature) => mapper.map_function_pointer(signature),
        other => mapper.map_type(other),
    };
    Some(RawItem::Alias(bind_type(gates, item), target))
}

fn plan_record<'a>(gates: GateResolver, item: &'a Item<Type>) -> Record<'a> {
    let (api, binding) = (gates.api, bind_type(gates, item));
    let Some(record) = item.as_record() else {
        let fields = item.annotation.slots.iter().map(|slot| plan_slot(api, slot)).collect();
        let derives = to_strings(&["Clone", "Copy"]);
        return Record { binding, is_union: false, derives, attributes: Vec::new(), fields };
    };
    let mut derives = to_strings(&["Clone", "Copy"]);
    if !record.is_union {
        derives.push("Debug".to_owned());
        derives.extend(to_strings(list_comparison_derives(api, &item.ty)));
    }
    let types = record.members.iter().map(|member| RawTypeMapper::new(api).map_type(&member.ty));
    let fields = names::to_field_names(record).into_iter().zip(types);
    let fields = fields.map(|(name, ty)| Field { name, ty }).collect();
    Record { binding, is_union: record.is_union, derives, attributes: Vec::new(), fields }
}

fn to_strings(names: &[&str]) -> Vec<String> {
    names.iter().map(ToString::to_string).collect()
}

impl Record<'_> {
    /// Whether `field` only reserves a slot of a dispatch table. Its type changes when the output
    /// gains the slot's command, so it is not part of the public API.
    pub fn is_placeholder(&self, field: &Field) -> bool {
        self.binding.source.as_record().is_none() && matches!(field.ty, RustType::Pointer { .. })
    }
}

/// A slot of a dispatch table. It keeps its offset when the selection excludes its command.
fn plan_slot(api: &Api, command: &str) -> Field {
    let ty = match api.commands.contains_key(command) {
        true => RustType::from_name(names::to_function_type(command)).wrap_in("Option"),
        false => RustType::from_name("c_void").into_pointer(true),
    };
    Field { name: names::to_local_name(command).into_owned(), ty }
}

/// The struct tags that the inherited items use, or that the local items use.
fn collect_tags(api: &Api, inherited: bool) -> Set<&str> {
    let types = api.types.values();
    let types =
        types.filter(|item| item.inherited == inherited && item.annotation.slots.is_empty());
    let commands = api.commands.values().filter(|item| item.inherited == inherited);
    let command_types = commands.flat_map(|item| item.signature.iter_types());
    let mut tags = Set::default();
    for ty in types.map(|item| &item.ty).chain(command_types) {
        ty.walk(&mut |part| {
            if let CType::Tag(tag) = part {
                tags.insert(tag.as_str());
            }
        });
    }
    tags
}
