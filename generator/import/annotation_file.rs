//! Formats an annotation file in which each fact that a header cannot state is a commented entry.

use super::validation::Overlay;
use crate::c::CType;
use crate::model::{Api, Command, Item, Map, Ownership, Role, Safety, Set, TypeKind};
use crate::resolve::QueryCommands;

pub fn format_annotations(overlay: &Overlay, extension: &str) -> String {
    let api = &overlay.api;
    let names: Set<_> = overlay.entries.iter().map(|entry| entry.get_name().as_str()).collect();
    let mut sections = vec![format!(
        "## Annotations for {extension}.xml. This file is read because it has the same stem.\n\
         ## A header cannot state the facts below. Uncomment an entry and replace its capital words.\n\
         ## A pointer to one number or struct needs no `params` line.\n"
    )];
    let keys =
        names.iter().filter_map(|name| api.constants.get(*name)).filter(|key| key.query.is_none());
    let query_commands = QueryCommands::new(api);
    let queries: String = keys
        .filter_map(|key| {
            let commands = query_commands.list_accepting(key);
            let command = match &Vec::from_iter(commands.iter().map(|it| it.name.as_str()))[..] {
                [] => return None,
                [only] => format!("{only:?}"),
                several => format!("{several:?}"),
            };
            Some(format!("# {} = {{ command = {command}, type = \"TYPE\" }}\n", key.name))
        })
        .collect();
    if !queries.is_empty() {
        sections.push(format!(
            "## Each query gets a getter that returns this type. \"T[]\" is an array, and \"char[]\" a string.\n[query]\n{queries}"
        ));
    }
    sections.extend(format_allow_section(&names, api));
    for name in &overlay.foreign_types {
        sections.push(format!(
            "## No imported header defines `{name}`, so it is opaque.\n# [type.{name}]\n# foreign = \"TYPE\"\n"
        ));
    }
    let types = names.iter().filter_map(|name| api.types.get(*name));
    for name in types.filter(|ty| ty.is_handle() && !ty.is_object).map(|ty| &ty.name) {
        sections.push(format!(
            "## `{name}` has no retain and release pair. `release` gives it an owning type, and that command then takes no entry.\n# [type.{name}]\n# release = \"COMMAND\"\n"
        ));
    }
    let commands = names.iter().filter_map(|name| api.commands.get(*name));
    let commands = commands.filter(|command| command.wrapper.safety == Safety::Unreviewed);
    sections.extend(commands.map(|command| format_command_entry(command, api)));
    sections.join("\n")
}

/// The property keys and the restricted flags among `names`, which safe code cannot pass yet.
fn format_allow_section(names: &Set<&str>, api: &Api) -> Option<String> {
    let (mut entries, mut flags) = (String::new(), Map::<_, Vec<_>>::default());
    // The value 0 terminates a property list.
    let constants = names.iter().filter_map(|name| api.constants.get(*name));
    for constant in constants.filter(|constant| constant.value.as_int() != Some(0)) {
        let name = constant.name.as_str();
        for ty in constant.types.iter().filter_map(|ty| api.types.get(ty)) {
            if ty.annotation.kind == Some(TypeKind::Properties) {
                entries += &format!("# {}.{name} = \"TYPE\"\n", ty.name);
            } else if ty.allowed_flags.is_some() {
                flags.entry(ty.name.as_str()).or_default().push(name);
            }
        }
    }
    entries.extend(flags.iter().map(|(ty, names)| format!("# {ty} = {names:?}\n")));
    (!entries.is_empty()).then(|| {
        format!(
            "## Safe code can pass a flag or a property key only if it is listed here.\n\
             ## A property's value is an integer type, an object type, or \"const STRUCT*\".\n[allow]\n{entries}"
        )
    })
}

fn format_command_entry(command: &Item<Command>, api: &Api) -> String {
    let (name, signature) = (&command.name, &command.signature);
    let mut text = format!(
        "## {}\n# [command.{name}]\n# summary = \"TEXT\"\n\
         # safety = \"safe\" # Or `unsafe = \"The caller's requirements.\"`\n",
        signature.to_c_prototype(name)
    );
    if api.get_object_type(&signature.returns).is_some() {
        text += match command.wrapper.result_ownership {
            Ownership::Owned => "# ownership = \"owned\" # Or \"borrowed\"\n",
            Ownership::Borrowed | Ownership::BorrowedRaw => {
                "# ownership = \"borrowed\" # Or \"owned\"\n"
            }
            Ownership::Raw => "# ownership = \"OWNERSHIP\" # \"owned\" or \"borrowed\"\n",
        };
    }
    let is_status = |ty: &CType| api.get_type_kind(ty) == Some(TypeKind::Status);
    let has_status =
        is_status(&signature.returns) || command.wrapper.roles.contains(&Role::ErrorCode);
    let last_param = signature.params.last().map(|param| &param.name);
    if !has_status && matches!(signature.returns.get_pointee(), Some((_, false))) {
        text += "# null_is_error = true\n";
    }
    for (param, _) in
        signature.params.iter().zip(&command.wrapper.roles).filter(|(_, role)| **role == Role::Raw)
    {
        let role = match param.ty.get_pointee() {
            Some((pointee, false)) if api.get_object_type(pointee).is_some() => {
                "ownership = \"OWNERSHIP\""
            }
            Some((pointee, false))
                if !has_status && is_status(pointee) && Some(&param.name) == last_param =>
            {
                "status = true"
            }
            Some((pointee, _)) if pointee.is_void() && param.name.contains("svm") => {
                "svm = \"SIZE_PARAMETER\""
            }
            Some((pointee, true)) if pointee.is_void() => "bytes = \"SIZE_PARAMETER\"",
            Some((pointee, false)) if pointee.is_void() => "host_write = \"SIZE_PARAMETER\"",
            Some((_, true)) => "slice = \"COUNT_PARAMETER\"",
            Some((_, false)) => "out_slice = \"COUNT_PARAMETER\"",
            None => continue,
        };
        text += &format!("# params.{} = {{ {role} }}\n", param.name);
    }
    text
}
