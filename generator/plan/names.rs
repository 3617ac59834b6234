//! Rust names for C names.

use std::borrow::Cow;

use crate::c::{CType, Record};
use crate::model::{Api, Feature};

/// The raw crate's table of core functions.
pub const CORE_TABLE: &str = "CoreTable";

/// The raw crate's function that maps a status code to its name.
pub const ERROR_NAME_FUNCTION: &str = "error_name";

/// Keywords that are valid as raw identifiers.
const KEYWORDS: &[&str] = &[
    "abstract", "as", "async", "await", "become", "box", "break", "const", "continue", "do", "dyn",
    "else", "enum", "extern", "false", "final", "fn", "for", "gen", "if", "impl", "in", "let",
    "loop", "macro", "match", "mod", "move", "mut", "override", "priv", "pub", "ref", "return",
    "static", "struct", "trait", "true", "try", "type", "typeof", "unsafe", "unsized", "use",
    "virtual", "where", "while", "yield",
];

/// Keywords that are not valid as raw identifiers. The empty string represents `_`.
const PATH_KEYWORDS: &[&str] = &["", "self", "Self", "super", "crate"];

/// Names that the raw crate's own code uses, which no C definition may shadow.
#[rustfmt::skip]
const RESERVED_NAMES: &[&str] = &[
    "Option", "Some", "None", "Result", "Ok", "Err", "Box", "String", "Vec", "Clone", "Copy",
    "Default", "From", "FnMut", "Sized", "bool", "str", "u8", "u16", "u32", "u64", "usize", "i8",
    "i16", "i32", "i64", "isize", "f32", "f64", "c_void", "c_char", "c_schar", "c_uchar", "c_short",
    "c_ushort", "c_int", "c_uint", "c_longlong", "c_ulonglong", "core", "std", "bytemuck",
    "libloading", "Library", "LoadError", "Lookup", "Table", "CoreTable", "CStr", "error_name",
    "by_target", "parse_version", "lookup", "code", "f", "s", "version", "wide", "narrow", "packed", "size_of",
    "align_of", "types", "structs", "vectors", "functions", "errors", "layout", "library", "link",
    "shared", "support", "table", "core_table", "dispatch", "versions", "extensions", "opencl",
];

/// Whether `name` is a Rust keyword.
pub fn is_keyword(name: &str) -> bool {
    KEYWORDS.contains(&name) || PATH_KEYWORDS.contains(&name)
}

/// The name of a parameter or field. A keyword that has no raw form gets a `_` suffix, and so does
/// each name that would then collide with it.
pub fn to_local_name(name: &str) -> Cow<'_, str> {
    if KEYWORDS.contains(&name) {
        format!("r#{name}").into()
    } else if PATH_KEYWORDS.contains(&name.trim_end_matches('_')) {
        format!("{name}_").into()
    } else {
        name.into()
    }
}

/// The name of an item of the raw crate.
pub fn to_item_name(name: &str) -> Cow<'_, str> {
    if name.starts_with("CL_") || name.starts_with("cl") {
        name.into()
    } else if RESERVED_NAMES.contains(&name.trim_end_matches('_')) {
        format!("{name}_").into()
    } else {
        to_local_name(name)
    }
}

/// The Rust name of a C primitive type.
pub fn get_primitive_name(name: &str) -> Option<&'static str> {
    Some(match name {
        "void" => "c_void",
        "_Bool" => "bool",
        "char" => "c_char",
        "signed char" => "c_schar",
        "unsigned char" => "c_uchar",
        "short" => "c_short",
        "unsigned short" => "c_ushort",
        "int" => "c_int",
        "unsigned int" => "c_uint",
        "long long" => "c_longlong",
        "unsigned long long" => "c_ulonglong",
        "float" => "f32",
        "double" => "f64",
        "int8_t" => "i8",
        "int16_t" => "i16",
        "int32_t" => "i32",
        "int64_t" => "i64",
        "uint8_t" => "u8",
        "uint16_t" => "u16",
        "uint32_t" => "u32",
        "uint64_t" => "u64",
        "size_t" | "uintptr_t" => "usize",
        "intptr_t" | "ptrdiff_t" => "isize",
        _ => return None,
    })
}

/// The name of an opaque struct. Tags have their own namespace in C, but not in Rust.
pub fn to_tag_name(api: &Api, tag: &str) -> String {
    let collides = match api.types.get(tag) {
        Some(typedef) => !matches!(&typedef.ty, CType::Tag(target) if **target == tag),
        None => api.features.contains_key(tag) || get_primitive_name(tag).is_some(),
    };
    if collides { format!("struct_{tag}") } else { to_item_name(tag).into_owned() }
}

/// The field name of each member. An unnamed member is called `anonymous`.
pub fn to_field_names(record: &Record) -> Vec<String> {
    let mut fields: Vec<String> = Vec::new();
    for member in &record.members {
        if !member.name.is_empty() {
            fields.push(to_local_name(&member.name).into_owned());
            continue;
        }
        let mut name = "anonymous".to_owned();
        while fields.contains(&name) || record.members.iter().any(|other| *other.name == name) {
            name.push('_');
        }
        fields.push(name);
    }
    fields
}

/// A macro's parameter. With the name of a constant or a variant, Rust would read it as a pattern.
pub fn to_macro_param_name(api: &Api, name: &str) -> String {
    if api.constants.contains_key(name) || ["None", "Some", "Ok", "Err"].contains(&name) {
        format!("{name}_param")
    } else {
        to_local_name(name).into_owned()
    }
}

/// The Cargo feature of a version or an extension.
pub fn to_cargo_feature(feature: &Feature) -> String {
    match feature.version {
        Some(version) => format!("v{}_{}", version.major, version.minor),
        None => feature.name.value.clone(),
    }
}

/// The function-pointer type of a command.
pub fn to_function_type(command: &str) -> String {
    format!("{command}_fn")
}

/// An extension's name as a type: `cl_khr_fp16` is `KhrFp16`.
pub fn to_extension_type(extension: &str) -> String {
    make_valid_type_name(heck::ToUpperCamelCase::to_upper_camel_case(
        extension.strip_prefix("cl_").unwrap_or(extension),
    ))
}

/// The raw crate's table of an extension's functions.
pub fn to_table_type(extension: &str) -> String {
    to_extension_type(extension) + "Table"
}

/// Prefixes `camel` with `Cl` if it is not a valid type name.
pub fn make_valid_type_name(camel: String) -> String {
    if camel.starts_with(|c: char| c.is_ascii_alphabetic()) && camel != "Self" {
        camel
    } else {
        format!("Cl{camel}")
    }
}

/// A package's name in code.
pub fn to_crate_name(package: &str) -> String {
    to_local_name(&package.replace('-', "_")).into_owned()
}

/// The name in code of the raw crate that belongs to the safe crate `package`.
pub fn to_sys_crate_name(package: &str) -> String {
    to_crate_name(&format!("{package}-sys"))
}

/// The constant of `runtime::Quirks` for a quirk.
pub fn to_quirk_constant(quirk: &str) -> String {
    quirk.to_ascii_uppercase()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn escaping_never_maps_two_names_to_one() {
        let locals = ["type", "self", "self_", "_", "size"].map(to_local_name);
        assert_eq!(locals, ["r#type", "self_", "self__", "__", "size"]);
        let items = ["Option", "Option_", "cl_int", "fn"].map(to_item_name);
        assert_eq!(items, ["Option_", "Option__", "cl_int", "r#fn"]);
    }

    #[test]
    fn packages_and_extensions_become_identifiers() {
        assert_eq!(to_sys_crate_name("my-cl"), "my_cl_sys");
        assert_eq!(to_table_type("cl_khr_fp16"), "KhrFp16Table");
        assert_eq!(to_extension_type("cl_3dlabs_tiles"), "Cl3dlabsTiles");
    }
}
