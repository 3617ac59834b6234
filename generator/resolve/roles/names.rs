//! OpenCL's conventions for the names of commands, parameters and types.

use crate::diagnostics::FileRole;
use crate::model::{Api, Item, Role, Safety, Set, Type};

/// The prefixes of the commands that change a reference count.
pub const REFCOUNT_PREFIXES: [(&str, Safety); 2] =
    [("clRetain", Safety::Retain), ("clRelease", Safety::Release)];

/// The name of the parameter that selects what a command queries or sets.
pub const KEY_PARAM: &str = "param_name";

/// The name of the output for the status of a command that returns something else.
pub const STATUS_PARAM: &str = "errcode_ret";

/// Whether `command` is named like one that only reads state.
pub fn is_getter_name(command: &str) -> bool {
    command.starts_with("clGet")
}

/// Whether `command` is named like one whose caller owns the objects that it returns.
pub fn is_constructor_name(command: &str) -> bool {
    command.starts_with("clCreate")
}

/// Whether `param` is named like the length of the array that follows it.
pub fn is_count_name(param: &str) -> bool {
    param.starts_with("num_") || param == "count"
}

/// Removes the verb that a method's type implies from the lowercase `words` of a command's name.
pub fn remove_implied_verb(words: &mut Vec<String>) {
    if words.len() > 1 && ["get", "enqueue"].contains(&words[0].as_str()) {
        words.remove(0);
    }
}

/// The name that describes the parameter at `index` once it has its Rust type. `name` is its C name
/// in `snake_case`.
pub fn get_idiomatic_param_name<'a>(name: &'a str, index: usize, roles: &[Role]) -> &'a str {
    let role = &roles[index];
    let counts_elements = *role == Role::Elements
        || matches!(*role, Role::SizeOf(data) if roles[data] == Role::InitialData);
    match name {
        "ptr" if matches!(role, Role::Host { .. }) => "data",
        "size" if counts_elements => "len",
        "event_wait_list" | "sync_point_wait_list" if matches!(role, Role::Slice { .. }) => {
            "wait_list"
        }
        // The adapter of a callback names the closure's arguments `argument_N`.
        _ if name.starts_with("argument_") && matches!(role, Role::Callback { .. }) => "callback",
        _ => name,
    }
}

/// Whether `item` exists only for other types to be aliases of, as `cl_bitfield` does.
pub fn is_base_type(api: &Api, item: &Item<Type>) -> bool {
    item.annotation.kind.is_some()
        && !item.is_object
        && item.name.span.file.role == FileRole::Registry
        && item.name.split('_').count() == 2
        && api.get_type_kind(&item.ty).is_none()
}

/// Sets `is_query_key` on each type whose name has the word `info`, if that is its last word before
/// a vendor suffix or if the type is that of a `param_name`.
pub fn mark_query_key_types(api: &mut Api) {
    let key_types: Set<&str> = (api.commands.values().map(|command| &command.signature))
        .filter_map(|signature| {
            signature.params[signature.find_param_index(KEY_PARAM)?].ty.as_name()
        })
        .collect();
    for (name, item) in &mut api.types {
        let Some((_, rest)) = name.rsplit_once("_info") else { continue };
        item.is_query_key = rest.is_empty()
            || rest.strip_prefix('_').is_some_and(|suffix| {
                api.vendors.contains(suffix) || key_types.contains(name.as_str())
            });
    }
}
