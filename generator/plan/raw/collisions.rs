//! Detects C names that map to the same Rust name, Cargo feature or file.

use crate::diagnostics::{Code, Diagnostic, Diagnostics, Name};
use crate::model::{Api, Map};
use crate::plan::names;

/// The generated crates' own Cargo features, and the file that declares the extension modules.
const RESERVED_FILE_NAMES: [&str; 6] =
    ["default", "load", "link", "experimental", "bytemuck", "mod"];

/// Reports each feature whose Cargo feature or file is not unique, and each type whose Rust name
/// is not.
pub fn check_name_collisions(api: &Api, diagnostics: &mut Diagnostics) {
    // Some file systems are case-insensitive.
    let features = api.features.values();
    let files = features.map(|item| (names::to_cargo_feature(item).to_lowercase(), &item.name));
    diagnostics.extend(find_collisions("Cargo feature and file name", &RESERVED_FILE_NAMES, files));
    check_type_collisions(api, diagnostics);
}

/// Reports each type whose Rust name is not unique.
pub fn check_type_collisions(api: &Api, diagnostics: &mut Diagnostics) {
    let commands = api.commands.values();
    let function_types = commands.map(|item| (names::to_function_type(&item.name), &item.name));
    let tables = api.iter_extensions().map(|item| (names::to_table_type(&item.name), &item.name));
    let types = api.types.values();
    let types = types.map(|item| (names::to_item_name(&item.name).into_owned(), &item.name));
    let all_types = function_types.chain(tables).chain(types);
    diagnostics.extend(find_collisions("Rust type", &[names::CORE_TABLE], all_types));
}

/// An error for each of `mappings` whose Rust name is reserved or occurs earlier.
fn find_collisions<'a>(
    namespace: &str,
    reserved: &[&str],
    mappings: impl Iterator<Item = (String, &'a Name)>,
) -> impl Iterator<Item = Diagnostic> {
    let mut c_names: Map<_, Option<&Name>> =
        reserved.iter().map(|name| (name.to_string(), None)).collect();
    mappings.filter_map(move |(rust_name, c_name)| {
        let (index, previous) = c_names.insert_full(rust_name, Some(c_name));
        let (previous, (rust_name, _)) = (previous?, c_names.get_index(index)?);
        let make_error = |reason: &str| {
            let message = format!("`{c_name}` maps to the {namespace} `{rust_name}`, {reason}");
            Diagnostic::error(Code::NameCollision, message).at(&c_name.span)
        };
        let error = match previous {
            Some(other) => {
                make_error(&format!("as `{other}` does")).label(&other.span, "first use")
            }
            None => make_error("which is reserved"),
        };
        Some(error.help("choose another name"))
    })
}
