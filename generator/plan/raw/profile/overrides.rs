//! Replaces the types of constants, types, members and parameters, without changing the ABI.

use super::names::get_item_name;
use super::{Reporter, add_file, visit_files};
use crate::c::{self, CType, DataModel, Fragment, Primitive, PrimitiveKind};
use crate::config::{Package, TypeOverride};
use crate::diagnostics::{Code, Name};
use crate::model::{Api, Map, Set, Value};
use crate::plan::cfg::Cfg;
use crate::plan::names::{to_field_names, to_function_type, to_local_name};
use crate::plan::raw::items::{Binding, Field, RawCrate, RawItem, Record};
use crate::plan::raw::{HELPER_TEMPLATES, RawTypeMapper, plan_raw_crate};
use crate::plan::rust_type::RustType;

/// Each combination of the features in `types_if` has its own file.
const MAX_CONDITION_FEATURES: usize = 4;

/// An override whose target exists, and whose replacement is valid for it.
struct ResolvedOverride<'a> {
    target: &'a Name,
    item: &'a str,
    /// The index of the member or parameter.
    part_index: Option<usize>,
    field_name: Option<String>,
    ty: RustType,
    condition: Option<(&'a str, bool)>,
}

pub fn apply_type_overrides(raw: &mut RawCrate, package: &Package, reporter: &mut Reporter) {
    let entries = reporter.profile.type_overrides.iter();
    let overrides: Vec<_> = entries.filter_map(|it| resolve_override(raw, it, reporter)).collect();
    check_field_names(&overrides, reporter);
    let conditional = || overrides.iter().filter_map(|it| Some((it.item, it.condition?.0)));
    let (conditional_types, features): (Set<_>, Set<_>) = conditional().unzip();
    let is_conditional =
        |item: &RawItem| get_item_name(item).is_some_and(|name| conditional_types.contains(name));
    let apply = |items: &mut [RawItem], enabled: &[&str]| {
        let is_active = |it: &&ResolvedOverride| {
            it.condition.is_none_or(|(feature, expected)| enabled.contains(&feature) == expected)
        };
        for entry in overrides.iter().filter(is_active) {
            items.iter_mut().for_each(|item| apply_override(item, entry));
        }
    };
    visit_files(&mut raw.modules, &mut |items| {
        items.retain(|item| !is_conditional(item));
        apply(items, &[]);
    });
    if let Some(feature) = features.get_index(MAX_CONDITION_FEATURES) {
        let conditions = reporter.profile.type_overrides.iter().flat_map(|it| &it.condition);
        for (name, _) in conditions.filter(|(name, _)| name.value == *feature).take(1) {
            let message = format!("`types_if` supports at most {MAX_CONDITION_FEATURES} features");
            reporter.report_error(Code::InvalidValue, name, message);
        }
        return;
    }
    for mask in (0..1 << features.len()).filter(|_| !features.is_empty()) {
        let (mut cfg, mut enabled) = (Cfg::Always, Vec::new());
        for (index, feature) in features.iter().enumerate() {
            let (is_enabled, test) =
                (mask >> index & 1 == 1, raw.gates.resolve_cargo_feature(feature));
            cfg = cfg.and(if is_enabled { test } else { test.negate() });
            enabled.extend(is_enabled.then_some(*feature));
        }
        let [layout_helper, _] = HELPER_TEMPLATES;
        let mut variants = vec![RawItem::Template(layout_helper)];
        visit_files(&mut plan_raw_crate(raw.gates.api, package).modules, &mut |items| {
            variants.extend(items.extract_if(.., |item| is_conditional(item)));
        });
        apply(&mut variants, &enabled);
        let docs = "The types that depend on Cargo features, for one combination of them.";
        add_file(&mut raw.modules, &format!("variant_{mask}"), cfg, docs, variants);
    }
}

/// Reports each member that gets the same name as another.
fn check_field_names(overrides: &[ResolvedOverride], reporter: &mut Reporter) {
    let mut members = Map::default();
    for ResolvedOverride { target, item, part_index, field_name, .. } in overrides {
        if let Some(name) = field_name
            && members.insert((item, name), part_index).is_some_and(|other| other != part_index)
        {
            let message = format!("two members of `{item}` are renamed to `{name}`");
            reporter.report_error(Code::NameCollision, target, message);
        }
    }
}

fn apply_override(item: &mut RawItem, entry: &ResolvedOverride) {
    let ty = || entry.ty.clone();
    match (&mut *item, entry.part_index) {
        (RawItem::Constant(it, old), None) if *it.source.name == entry.item => *old = ty(),
        (RawItem::Alias(it, old), None) if *it.source.name == entry.item => *old = ty(),
        (RawItem::Record(Record { binding, .. }), None) if *binding.source.name == entry.item => {
            let (name, deprecated) = (binding.name.clone(), binding.deprecated.take());
            let binding = Binding { name, deprecated, cfg: Cfg::Always, ..*binding };
            *item = RawItem::Alias(binding, ty());
        }
        (RawItem::Record(record), Some(index)) if *record.binding.source.name == entry.item => {
            let name = entry.field_name.clone().expect("the override of a member has a name");
            record.fields[index] = Field { name, ty: ty() };
        }
        (RawItem::FunctionType(function), Some(index)) if function.binding.name == entry.item => {
            function.signature.params[index].ty = ty();
        }
        (RawItem::ExternBlock(_, functions), Some(index)) => {
            for function in functions.iter_mut().filter(|it| *it.binding.source.name == entry.item)
            {
                function.signature.params[index].ty = ty();
            }
        }
        _ => {}
    }
}

/// Returns `None` after reporting why `entry` does not apply.
fn resolve_override<'a>(
    raw: &RawCrate,
    entry: &'a TypeOverride,
    reporter: &mut Reporter,
) -> Option<ResolvedOverride<'a>> {
    let (api, TypeOverride { target, replacement, condition }) = (raw.gates.api, entry);
    let (item, part) = target.split_once('.').map_or((&***target, None), |(a, b)| (a, Some(b)));
    let parts = list_parts(api, item);
    let part_index = part.and_then(|part| parts.iter().position(|(name, _)| name == part));
    let is_type = api.types.get(item).is_some_and(|it| it.vector.is_none());
    let constant = api.constants.get(item);
    if part.map_or(!is_type && constant.is_none(), |_| part_index.is_none()) {
        let paths: Vec<_> = parts.iter().map(|(name, _)| format!("{item}.{name}")).collect();
        let candidates = api.iter_names().chain(paths.iter().map(String::as_str));
        reporter.report_undefined("constant, type, member or parameter", target, candidates);
        return None;
    }
    if let Some((feature, _)) = condition {
        let features = || raw.cargo_features.iter().map(|it| it.name.as_str());
        if !features().any(|name| name == feature.value) {
            reporter.report_undefined("Cargo feature", feature, features());
            return None;
        }
        if !is_type {
            let message = format!("`types_if` applies only to types and members, not `{target}`");
            reporter.report_error(Code::InvalidValue, target, message);
            return None;
        }
    }
    let (field_name, ty) =
        parse_replacement(api, replacement, is_type && part.is_some(), reporter)?;
    let field_name = field_name.map(|name| to_local_name(&name).into_owned());
    let others = parts.iter().enumerate().filter(|(index, _)| Some(*index) != part_index);
    let mut other_fields = others.map(|(_, (name, _))| to_local_name(name));
    let reason = match (constant, part_index) {
        _ if other_fields.any(|other| Some(&*other) == field_name.as_deref()) => {
            Some("another member has that name")
        }
        (Some(constant), _) => {
            (!can_represent(api, &ty, constant.value, constant.get_declared_type()))
                .then_some("it cannot represent the value")
        }
        (None, _) if is_type && refers_to(api, &ty, item, reporter) => {
            Some("it refers to the type itself")
        }
        (None, _) => {
            let own_name = CType::Named(target.span.wrap(item.to_owned()));
            let old = part_index.map_or(&own_name, |index| &parts[index].1);
            let [old, new] = [old, &ty].map(|ty| DataModel::ALL.map(|it| classify(api, ty, it)));
            (old != new || old.contains(&None)).then_some("its size or representation differs")
        }
    };
    if let Some(reason) = reason {
        let message = format!("`{replacement}` cannot replace the type of `{target}`: {reason}");
        reporter.report_error(Code::InvalidValue, replacement, message);
        return None;
    }
    let condition = condition.as_ref().map(|(feature, expected)| (feature.as_str(), *expected));
    let ty = RawTypeMapper::new(api).map_type(&ty);
    Some(ResolvedOverride { target, item, part_index, field_name, ty, condition })
}

/// The name and type of each member of the type `item`, or of each parameter of the command
/// or function-pointer type `item`.
fn list_parts(api: &Api, item: &str) -> Vec<(String, CType)> {
    let find_pointee = || api.commands.values().find(|it| to_function_type(&it.name) == item);
    if let Some(command) = api.commands.get(item).or_else(find_pointee) {
        let params = command.signature.params.iter();
        return params.map(|param| (param.name.value.clone(), param.ty.clone())).collect();
    }
    let Some(ty) = api.types.get(item) else { return Vec::new() };
    let Some(record) = ty.as_record() else {
        let slot_type = CType::Named(ty.name.span.wrap("intptr_t".to_owned()));
        return ty.annotation.slots.iter().map(|it| (it.to_string(), slot_type.clone())).collect();
    };
    let members = to_field_names(record).into_iter().zip(&record.members);
    members.map(|(name, member)| (name.trim_prefix("r#").to_owned(), member.ty.clone())).collect()
}

/// Parses a C type, or a member's declaration, whose name it also returns.
fn parse_replacement(
    api: &Api,
    text: &Name,
    is_member: bool,
    reporter: &mut Reporter,
) -> Option<(Option<String>, CType)> {
    let fragment = Fragment::from_text(text, &text.span);
    let (name, ty, mut is_unsupported) = reporter.diagnostics.check(match is_member {
        true => c::parse_proto(&fragment).map(|it| (Some(it.name.value), it.ty, false)),
        false => c::parse_abstract_type(&fragment).map(|(ty, is_unsized)| (None, ty, is_unsized)),
    })?;
    ty.walk(&mut |part| {
        is_unsupported |= match part {
            CType::Named(_) | CType::Pointer { .. } => false,
            CType::Array { len, .. } => {
                !matches!(len.as_integer_literal().map(|it| it.value), Some(1..=0xFFFF_FFFF))
            }
            CType::Tag(_) | CType::Function(_) | CType::Record(_) => true,
        };
    });
    if is_unsupported {
        let message =
            format!("`{text}` is not a type name, a pointer, or an array with a literal length");
        reporter.report_error(Code::InvalidValue, text, message);
        return None;
    }
    let is_defined =
        |name: &str| api.types.contains_key(name) || Primitive::from_name(name).is_some();
    if let Some(unknown) = ty.collect_type_names().into_iter().find(|name| !is_defined(name)) {
        reporter.report_undefined("type", unknown, api.types.keys().map(String::as_str));
        return None;
    }
    Some((name, ty))
}

/// Whether `ty` is defined in terms of the type `name`, in the registry or by an override.
fn refers_to(api: &Api, ty: &CType, name: &str, reporter: &Reporter) -> bool {
    let mut names: Set<&str> = ty.collect_type_names().into_iter().map(|it| it.as_str()).collect();
    let mut index = 0;
    while let Some(&next) = names.get_index(index) {
        index += 1;
        let definition = api.types.get(next).map_or_default(|it| it.ty.collect_type_names());
        names.extend(definition.into_iter().map(|it| it.as_str()));
        for entry in reporter.profile.type_overrides.iter().filter(|it| *it.target == next) {
            names.extend(entry.replacement.split(|c: char| !c.is_alphanumeric() && c != '_'));
        }
    }
    names.contains(name)
}

/// What two types must have in common to replace each other on one target.
#[derive(PartialEq)]
struct Representation {
    size: u64,
    /// For a scalar, its size: scalars of one size have one alignment.
    align: u64,
    /// The kind of a number that is not an integer.
    kind: Option<PrimitiveKind>,
    is_array: bool,
}

/// `None` for a type without a size.
fn classify(api: &Api, ty: &CType, target: DataModel) -> Option<Representation> {
    let make = |size, align, kind| Some(Representation { size, align, kind, is_array: false });
    let pointer_size = target.get_pointer_size();
    match api.get_underlying_type(ty) {
        // A vector is a struct in Rust, and has its own alignment.
        _ if api.get_definition(ty).is_some_and(|it| it.vector.is_some()) => None,
        CType::Named(name) => {
            let primitive =
                Primitive::from_name(name).filter(|it| it.kind != PrimitiveKind::Void)?;
            make(
                primitive.get_size(target),
                primitive.get_size(target),
                (!primitive.is_integer()).then_some(primitive.kind),
            )
        }
        CType::Pointer { .. } | CType::Function(_) => make(pointer_size, pointer_size, None),
        CType::Array { of, len } => {
            let element = classify(api, of, target)?;
            let size = element.size.checked_mul(len.get_resolved_length())?;
            Some(Representation { size, is_array: true, ..element })
        }
        CType::Record(_) => {
            let index = DataModel::ALL.iter().position(|it| *it == target)?;
            let layout = api.get_definition(ty)?.layouts.get(index)?;
            make(layout.size, layout.align, None)
        }
        CType::Tag(_) => None,
    }
}

/// Whether `value`, whose type is `old_type`, is a valid literal of `ty` on every target.
fn can_represent(api: &Api, ty: &CType, value: Value, old_type: &str) -> bool {
    let Some(primitive) = ty.as_name().and_then(|name| api.get_primitive(name)) else {
        return false;
    };
    let is_in_range = |value: i128, target| {
        let limit = 1i128 << (8 * primitive.get_size(target));
        match primitive.kind {
            PrimitiveKind::Signed => (-limit / 2..limit / 2).contains(&value),
            PrimitiveKind::Unsigned => (0..limit).contains(&value),
            PrimitiveKind::Bool | PrimitiveKind::Float | PrimitiveKind::Void => false,
        }
    };
    let (wide, narrow) = match value {
        Value::Int(value) => (value, value),
        Value::PerTarget { wide, narrow } => (wide, narrow),
        Value::Float(_) => return api.get_primitive(old_type) == Some(primitive),
    };
    is_in_range(wide, DataModel::Pointer64) && is_in_range(narrow, DataModel::Pointer32)
}
