//! Determines which names belong only to experimental extensions.

use crate::c::CType;
use crate::model::{Api, Set};

/// Returns the experimental extensions, the items that only they provide, and the names without a
/// provider that only those items use.
pub fn collect_experimental_names(api: &Api) -> Set<&str> {
    let (mut experimental, mut stable) = (Set::default(), Set::default());
    for item in api.iter_names().filter_map(|name| api.get_item(name)) {
        if !item.gate.is_never() {
            let is_experimental = item.iter_providers().all(|name| api.features[name].experimental);
            if is_experimental { &mut experimental } else { &mut stable }
                .insert(item.name.as_str());
        }
    }
    let stable = add_used_names(api, stable);
    let mut experimental = add_used_names(api, experimental);
    experimental.retain(|name| !stable.contains(name));
    let extensions = api.iter_extensions().filter(|extension| extension.experimental);
    experimental.extend(extensions.map(|extension| extension.name.as_str()));
    experimental
}

/// Adds the names without a provider that `names` use, directly or indirectly.
fn add_used_names<'a>(api: &'a Api, mut names: Set<&'a str>) -> Set<&'a str> {
    let mut index = 0;
    while let Some(&name) = names.get_index(index) {
        let mut used_names = api.collect_used_names(name);
        // Struct tags and nested records are not C items, but they become Rust items.
        let command_types =
            api.commands.get(name).into_iter().flat_map(|command| command.signature.iter_types());
        for ty in command_types.chain(api.types.get(name).map(|item| &item.ty)) {
            ty.walk(&mut |ty| match ty {
                CType::Tag(tag) => used_names.push(tag),
                CType::Named(name) if api.get_nested_record(name).is_some() => {
                    used_names.push(name)
                }
                _ => {}
            });
        }
        used_names.retain(|name| api.get_item(name).is_none_or(|item| item.gate.is_never()));
        names.extend(used_names);
        index += 1;
    }
    names
}
