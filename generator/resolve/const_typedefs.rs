//! Moves the `const` of a typedef to the pointers that use it, because a Rust alias cannot have one.

use crate::c::CType;
use crate::model::{Definition, DefinitionKind, Map, Set};

/// After `typedef const int T`, rewrites each `T*` in `definitions` as `const T*`.
pub fn apply_const_typedefs<'a>(definitions: impl IntoIterator<Item = &'a mut Definition>) {
    let definitions = Vec::from_iter(definitions);
    let mut const_names: Set<_> =
        definitions.iter().filter(|it| it.is_const).map(|it| it.name.value.clone()).collect();
    if const_names.is_empty() {
        return;
    }
    let mut aliases: Map<&str, Vec<&str>> = Map::default();
    for definition in &definitions {
        if let DefinitionKind::Type(ty) = &definition.kind
            && let Some(target) = get_element_name(ty)
        {
            aliases.entry(target).or_default().push(&definition.name);
        }
    }
    let mut index = 0;
    while let Some(name) = const_names.get_index(index) {
        let names = aliases.get(name.as_str()).into_iter().flatten();
        const_names.extend(names.map(|&name| name.to_owned()));
        index += 1;
    }
    for definition in definitions {
        let rewrite = |ty| rewrite_pointers(ty, &const_names);
        match &mut definition.kind {
            DefinitionKind::Type(ty) => rewrite(ty),
            DefinitionKind::Command(signature) => signature.iter_types_mut().for_each(rewrite),
            _ => {}
        }
    }
}

/// The name of `ty` or, if it is an array, of its elements.
fn get_element_name(ty: &CType) -> Option<&str> {
    match ty {
        CType::Array { of, .. } => get_element_name(of),
        _ => ty.as_name(),
    }
}

fn rewrite_pointers(ty: &mut CType, const_names: &Set<String>) {
    if let CType::Pointer { to, to_const } = ty {
        *to_const |= get_element_name(to).is_some_and(|name| const_names.contains(name));
    }
    ty.iter_children_mut().for_each(|child| rewrite_pointers(child, const_names));
}
