//! Gives each member a name that is unique within its type.
//!
//! Members are named in order of priority: commands before getters, then by provider, oldest
//! version first, then those with a `rename` first, then in order of definition. An addition can
//! therefore take a name from an existing member. Every such competition is reported.

use super::namespace::Namespace;
use super::placement::{MemberSource, Placement};
use crate::diagnostics::{Code, Diagnostic, Diagnostics};
use crate::model::Map;
use crate::plan::template::DefinedName;

/// The methods of every object, flags type, property list or loader.
#[rustfmt::skip]
const RESERVED_NAMES: &[&str] = &[
    "as_raw", "into_raw", "from_raw", "from_raw_retained", "clone", "drop", "handle", "driver",
    "counters", "adopt", "load", "load_any_revision", "new", "raw", "edit", "list", "default", "into",
    "eq", "fmt", "hash",
];

/// The suffix of a primary variant that has safe variants.
pub const UNCHECKED_SUFFIX: &str = "_unchecked";
pub const OWNED_SUFFIX: &str = "_owned";
pub const SCOPED_SUFFIX: &str = "_scoped";

/// The suffixes with which a member's name must be unused.
fn get_suffixes(source: MemberSource) -> &'static [&'static str] {
    match source {
        // The template defines the name without a suffix.
        MemberSource::Command(command, _) if command.wrapper.template => &[UNCHECKED_SUFFIX],
        MemberSource::Command(..) => &["", UNCHECKED_SUFFIX, OWNED_SUFFIX, SCOPED_SUFFIX],
        MemberSource::Getter(..) | MemberSource::Constant(..) | MemberSource::Setter(..) => &[""],
    }
}

/// The name of each of `placements`, without a variant's suffix.
pub fn allocate_member_names(
    placements: &[Placement],
    template_names: &[DefinedName],
    diagnostics: &mut Diagnostics,
) -> Vec<String> {
    let mut namespaces: Map<&str, Namespace<usize>> = Map::default();
    let make_namespace = || Namespace::new(RESERVED_NAMES);
    for defined in template_names {
        if let DefinedName::Method { target, name } = defined {
            namespaces.entry(target).or_insert_with(make_namespace).reserve_name(name);
        }
    }
    let mut order = Vec::from_iter(0..placements.len());
    order.sort_by_key(|&index| match &placements[index] {
        Placement { source: MemberSource::Setter(..), .. } => (true, None, false),
        Placement { source, provider_index, rename, .. } => {
            (!matches!(source, MemberSource::Command(..)), *provider_index, rename.is_none())
        }
    });
    let mut names = vec![String::new(); placements.len()];
    for index in order {
        let placement = &placements[index];
        let namespace = namespaces.entry(&placement.target.name).or_insert_with(make_namespace);
        let suffixes = get_suffixes(placement.source);
        let renamed = placement
            .rename
            .map(|name| [std::slice::from_ref(name), &placement.candidates[..]].concat());
        let candidates = renamed.as_ref().unwrap_or(&placement.candidates);
        let name = namespace.allocate_name(candidates, suffixes, index);
        // The first candidate that was rejected because another generated member holds it.
        let mut rejected = candidates.iter().take_while(|candidate| **candidate != name);
        let competition = rejected.find_map(|candidate| {
            let holder = namespace.find_holder(candidate, suffixes).filter(|it| *it != index)?;
            Some((candidate, &placements[holder]))
        });
        diagnostics.extend(report_fallback_name(placement, &name, competition));
        names[index] = name;
    }
    names
}

/// The warning for a member whose name depends on another member, or whose `rename` is unusable.
fn report_fallback_name(
    placement: &Placement,
    name: &str,
    competition: Option<(&String, &Placement)>,
) -> Option<Diagnostic> {
    let (c_name, target) = (placement.source.get_c_name(), &placement.target.name);
    if let Some(rename) = placement.rename.filter(|rename| *rename != name) {
        let message = format!(
            "`{c_name}` has `rename = \"{rename}\"`, but `{target}::{rename}` is not available, so its name is `{name}`"
        );
        let warning = Diagnostic::warning(Code::NameCollision, message).at(&c_name.span);
        return Some(warning.help("choose another `rename`"));
    }
    // A name that a `rename` fixes, on either side, does not depend on the order of definition.
    let (candidate, winner) = competition.filter(|(name, winner)| winner.rename != Some(name))?;
    let winner_name = winner.source.get_c_name();
    let message = format!(
        "`{winner_name}` and `{c_name}` both map to `{target}::{candidate}`, so the name of `{c_name}` is `{name}`"
    );
    let warning = Diagnostic::warning(Code::NameCollision, message)
        .at(&c_name.span)
        .label(&winner_name.span, format!("this is `{target}::{candidate}`"));
    Some(warning.help("if either is already published, keep its name with a `rename` annotation"))
}
