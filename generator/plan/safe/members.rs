//! Builds the members from their placements and names, and groups them by file and type.

use std::sync::Arc;

use super::call::CommandCall;
use super::items::{ImplTarget, Member, MemberKind};
use super::placement::{MemberSource, Placement};
use super::type_mapper::SafeTypeMapper;
use super::wrapper::{WrapperPlanner, get_command_requirement};
use super::{accessors, variants};
use crate::model::{Item, Map};
use crate::parallel;
use crate::plan::cfg::{Cfg, GateResolver};
use crate::plan::rust_type::Signature;

/// The members that one file adds to each type.
pub type MembersByTarget<'a> = Map<ImplTarget, Vec<Member<'a>>>;

/// The members that the crate defines.
#[derive(Default)]
pub struct MemberGroups<'a> {
    pub core: MembersByTarget<'a>,
    pub by_extension: Map<&'a str, MembersByTarget<'a>>,
}

/// `names` has one name for each of `placements`. Members of a base crate are not built.
pub fn build_members<'a>(
    gates: GateResolver,
    types: &SafeTypeMapper<'a>,
    placements: &[Placement<'a>],
    names: Vec<String>,
    has_base: bool,
) -> MemberGroups<'a> {
    let mut groups = MemberGroups::default();
    // The primary variants of the query commands, by placement index.
    let mut queries: Map<usize, (Arc<CommandCall>, Signature)> = Map::default();
    // These steps do not depend on other members, so they run in parallel.
    let prepare_member = |(placement, name): (&Placement<'a>, &String)| {
        let Placement { target, extension, source, .. } = placement;
        let extension_name = extension.map(|extension| extension.name.as_str());
        let cfg = match extension.map_or(has_base, |extension| extension.inherited) {
            true => Cfg::Never,
            false => gates.resolve_gate(&placement.gate, extension_name.as_slice()),
        };
        let wrapper = match *source {
            MemberSource::Command(command, receiver)
                if cfg != Cfg::Never || command.wrapper.is_query() =>
            {
                let (extension, target_kind) = (*extension, target.kind);
                let planner = WrapperPlanner { types, command, extension, target_kind, receiver };
                let (call, signature) = planner.plan_call(name);
                let variants = variants::plan_safe_variants(&planner, &call, &signature);
                Some(Box::new((call, signature, variants, planner.list_safety_requirements())))
            }
            _ => None,
        };
        (cfg, wrapper)
    };
    let prepared = parallel::map(placements.iter().zip(&names), prepare_member);
    for (index, ((placement, name), (cfg, wrapper))) in
        placements.iter().zip(names).zip(prepared).enumerate()
    {
        let Placement { target, extension, source, .. } = placement;
        let extension_name = extension.map(|extension| extension.name.as_str());
        let mut add = |target: &ImplTarget, member: Member<'a>| {
            if member.cfg != Cfg::Never {
                let file = match extension_name {
                    Some(name) => groups.by_extension.entry(name).or_default(),
                    None => &mut groups.core,
                };
                match file.get_mut(target) {
                    Some(members) => members.push(member),
                    None => _ = file.insert(target.clone(), vec![member]),
                }
            }
        };
        match *source {
            MemberSource::Command(command, _) => {
                let Some(wrapper) = wrapper else { continue };
                let (call, signature, variants, safety_requirements) = *wrapper;
                let call = Arc::new(call);
                for (suffix, signature, body) in variants {
                    let (name, kind) =
                        ([&name, suffix].concat(), MemberKind::SafeVariant(call.clone(), body));
                    add(
                        target,
                        make_member(gates, command, name, cfg.clone(), Some(signature), kind),
                    );
                }
                if command.wrapper.is_query() {
                    queries.insert(index, (call.clone(), signature.clone()));
                }
                let (name, kind) = (call.primary_name.clone(), MemberKind::Command(call));
                let member = make_member(gates, command, name, cfg, Some(signature), kind);
                add(target, Member { safety_requirements, ..member });
            }
            MemberSource::Getter(..) | MemberSource::Setter(..) if cfg == Cfg::Never => {}
            MemberSource::Getter(key, query, command_index) => {
                let (call, primary_signature) = &queries[&command_index];
                let (signature, body) =
                    accessors::plan_getter(types, key, query, call, primary_signature);
                let kind = MemberKind::Getter(call.clone(), body);
                let member = make_member(gates, key, name, cfg, Some(signature), kind);
                let safety_requirements = Vec::from_iter(get_command_requirement(call.command));
                add(target, Member { safety_requirements, ..member });
            }
            MemberSource::Constant(source, type_name) => {
                let make_constant = |is_restricted| {
                    let kind = MemberKind::Constant { source, is_restricted };
                    make_member(gates, source, name.clone(), cfg.clone(), None, kind)
                };
                add(target, make_constant(false));
                let flags = &types.types[type_name];
                if let Some(name) = &flags.restricted_name
                    && flags.item.allowed_flags.iter().flatten().any(|flag| *flag == *source.name)
                {
                    add(&ImplTarget { name: name.clone(), ..*target }, make_constant(true));
                }
            }
            MemberSource::Setter(key, property) => {
                let (signature, body) = accessors::plan_setter(types, key, property);
                add(
                    target,
                    make_member(gates, key, name, cfg, Some(signature), MemberKind::Setter(body)),
                );
            }
        }
    }
    groups
}

/// A safe member that binds `source`.
fn make_member<'a, T>(
    gates: GateResolver,
    source: &'a Item<T>,
    name: String,
    cfg: Cfg,
    signature: Option<Signature>,
    kind: MemberKind<'a>,
) -> Member<'a> {
    let (c_name, deprecated) = (&source.name, gates.resolve_deprecation(source));
    Member { name, c_name, cfg, deprecated, signature, safety_requirements: Vec::new(), kind }
}
