//! A profile: the options that make the raw crate a replacement for an existing one.

use std::path::Path;
use std::str::FromStr;
use std::sync::Arc;

use super::table_reader::{TableReader, make_value_error};
use super::values::{CrateName, is_alphanumeric_or};
use crate::c::is_identifier;
use crate::diagnostics::{Diagnostic, FileRole, Name, Result, Spanned};
use crate::input::{self, Overlay};

/// The contents of a profile's file. `docs/profiles.md` describes each key.
#[derive(Debug)]
pub struct Profile {
    /// The value of `--profile`: a name or a path.
    pub reference: String,
    /// Whether the profile is embedded. It then applies to every release and selection, so an
    /// entry without a match is ignored.
    pub is_built_in: bool,
    /// The crate's name without `-sys`.
    pub name: Option<CrateName>,
    pub version: Option<semver::Version>,
    pub overlays: Vec<Overlay>,
    /// The public modules that re-export the crate root.
    pub modules: Vec<Name>,
    /// Globs for the opaque structs that become `c_void`.
    pub untyped_handles: Vec<Name>,
    /// Globs for the constants, macros and commands that no version or extension gates.
    pub ungated: Vec<Name>,
    /// Globs for the items that get no `deprecated` attribute.
    pub undeprecated: Vec<Name>,
    /// Globs for the commands that get an `extern` declaration although loaders do not export them.
    pub externs: Vec<Name>,
    /// The ABI of every function pointer; `None` keeps that of the C declaration.
    pub function_pointer_abi: Option<Abi>,
    /// The names of each command's nullable function-pointer type, with `*` for the command.
    pub function_pointer_names: Vec<Name>,
    /// Additional Cargo features, with the features that each enables.
    pub features: Vec<(Name, Vec<Name>)>,
    /// Additional names, with the item that each refers to.
    pub aliases: Vec<(Name, Name)>,
    pub type_overrides: Vec<TypeOverride>,
}

/// The replacement of the type of a constant, a type, a member or a parameter.
#[derive(Debug)]
pub struct TypeOverride {
    /// `ITEM` or `ITEM.PART`.
    pub target: Name,
    /// A C type. For a member, it is a C declaration, which also names the field.
    pub replacement: Name,
    /// The Cargo feature that it depends on, and whether that feature must be enabled.
    pub condition: Option<(Name, bool)>,
}

/// The ABI string of a function pointer.
#[derive(Clone, Copy, Debug)]
pub struct Abi(pub &'static str);

impl FromStr for Abi {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let abi = ["C", "system"].into_iter().find(|abi| *abi == text);
        abi.map(Self).ok_or("expected `C` or `system`")
    }
}

impl Profile {
    /// Reads the built-in profile `reference`, or the `.toml` file at that path in `directory`.
    pub fn load(reference: &str, directory: &Path) -> Result<Arc<Self>> {
        let path = directory.join(reference);
        let file = match reference.ends_with(".toml") {
            true => input::read_text(&path, FileRole::User)?,
            false => input::get_built_in_profile(reference)?,
        };
        let mut table = TableReader::from_file(&file)?;
        let overlays = table.read_list::<Overlay>("overlays").into_iter().flatten();
        let directory = path.parent().unwrap_or(directory);
        let mut read_names = |key| table.read_list::<String>(key).unwrap_or_default();
        let profile = Self {
            reference: reference.to_owned(),
            is_built_in: file.role == FileRole::BuiltIn,
            overlays: overlays.map(|overlay| overlay.value.relative_to(directory)).collect(),
            modules: read_names("modules"),
            untyped_handles: read_names("untyped_handles"),
            ungated: read_names("ungated"),
            undeprecated: read_names("undeprecated"),
            externs: read_names("externs"),
            function_pointer_names: read_names("function_pointer_names"),
            function_pointer_abi: table.read_value("function_pointer_abi"),
            name: table.read_value("name"),
            version: table.read_value("version"),
            features: table.read_entries("features", TableReader::parse_strings),
            aliases: table.read_entries("aliases", TableReader::parse_string),
            type_overrides: read_type_overrides(&mut table),
        };
        table.errors.extend(profile.validate_names());
        table.into_errors().stop_on_error()?;
        Ok(Arc::new(profile))
    }

    /// Loads the profile that the key `profile` of `table` refers to.
    pub(super) fn read_reference(table: &mut TableReader, directory: &Path) -> Option<Arc<Self>> {
        let reference = table.read_spanned::<String>("profile")?;
        let add_position = |error: Diagnostic| match error.get_primary_span() {
            Some(_) => error,
            None => error.at(&reference.span),
        };
        let result = Self::load(&reference, directory);
        result.map_err(|errors| table.errors.extend(errors.into_iter().map(add_position))).ok()
    }

    /// Returns the output's own `name`, that of `profile`, or the default.
    pub fn select_name(name: Option<CrateName>, profile: Option<&Self>) -> CrateName {
        name.or_else(|| profile?.name.clone()).unwrap_or_default()
    }

    /// Returns an error for each name that has a character that its use does not allow.
    fn validate_names(&self) -> Vec<Diagnostic> {
        let mut errors = Vec::new();
        let mut check = |key, name: &Name, is_valid: bool, expected: &str| {
            let reason = format!("expected {expected}");
            errors.extend((!is_valid).then(|| make_value_error(key, reason, &name.span)));
        };
        let is_rust_name =
            |name: &str| is_identifier(name) && syn::parse_str::<syn::Ident>(name).is_ok();
        for name in &self.modules {
            check("modules", name, is_rust_name(name), "a Rust identifier");
        }
        for (name, _) in &self.aliases {
            check("aliases", name, is_rust_name(name), "a Rust identifier");
        }
        for name in &self.function_pointer_names {
            let is_valid =
                name.len() > 1 && name.contains('*') && is_rust_name(&name.replacen('*', "cl", 1));
            let expected = "a prefix or a suffix with one `*` for the command, such as `*_t`";
            check("function_pointer_names", name, is_valid, expected);
        }
        for (name, _) in &self.features {
            let is_valid = is_alphanumeric_or(name, "_-") && !name.starts_with('-');
            check("features", name, is_valid, "letters, digits, `_` and `-`");
        }
        errors
    }
}

/// Reads `[types]` and each `[types_if.FEATURE]`.
fn read_type_overrides(table: &mut TableReader) -> Vec<TypeOverride> {
    let unconditional = table.read_entries("types", TableReader::parse_string);
    let conditional = table.read_entries("types_if", |table, key, value| {
        Some(table.parse_entries(key, value, TableReader::parse_string))
    });
    let conditional = conditional.into_iter().map(|(Spanned { value, span }, entries)| {
        let feature = span.wrap(value.trim_prefix('!').to_owned());
        (Some((feature, !value.starts_with('!'))), entries)
    });
    let groups = [(None, unconditional)].into_iter().chain(conditional);
    let overrides = groups.flat_map(|(condition, entries)| {
        entries.into_iter().map(move |(target, replacement)| TypeOverride {
            target,
            replacement,
            condition: condition.clone(),
        })
    });
    overrides.collect()
}
