//! The data of the raw crate's plan.

use crate::model::{Command, Constant, Feature, Item, Macro, Type, Version};
#[cfg(feature = "crates")]
use crate::plan::cargo_features::CargoFeature;
use crate::plan::cfg::{Cfg, DeprecatedAttribute, GateResolver};
use crate::plan::module::Module;
use crate::plan::rust_type::{RustType, Signature};
use crate::plan::template::Template;

/// The raw bindings: a crate, or one module of the user's crate.
pub struct RawCrate<'a> {
    /// The selected API, and the evaluator of the templates' conditions.
    pub gates: GateResolver<'a>,
    /// The name in code of the raw crate that an extension-only crate re-exports.
    pub base_crate: Option<String>,
    /// The modules. The crate root re-exports all of their items.
    pub modules: Vec<Module<RawFile<'a>>>,
    /// The `[features]` table; empty for a module.
    #[cfg(feature = "crates")]
    pub cargo_features: Vec<CargoFeature>,
}

/// One file of the raw crate.
pub enum RawFile<'a> {
    /// Generated items.
    Items(RawFileKind<'a>, Vec<RawItem<'a>>),
    /// A template.
    Template(Template),
}

/// The subject of a generated file.
#[derive(Clone, Copy)]
pub enum RawFileKind<'a> {
    /// The function-pointer type of every command.
    FunctionTypes,
    /// The items of one version or extension.
    Feature(&'a Feature),
    /// The items of several independent versions or extensions, or of none.
    Shared,
    /// Aliases and opaque structs.
    Types,
    /// Structs and unions.
    Structs,
    /// Vector types.
    Vectors,
    /// `error_name`.
    Errors,
    /// The table of core functions.
    CoreTable,
    /// Items that a profile groups, with the file's docs.
    Other(&'static str),
}

/// The Rust name and attributes of one C definition.
pub struct Binding<'a, T> {
    /// The definition.
    pub source: &'a Item<T>,
    /// The Rust name.
    pub name: String,
    /// When it is compiled, within its module.
    pub cfg: Cfg,
    /// Its `deprecated` attribute.
    pub deprecated: Option<DeprecatedAttribute>,
}

impl<'a, T> Binding<'a, T> {
    pub(super) fn new(
        gates: GateResolver,
        source: &'a Item<T>,
        name: impl Into<String>,
        cfg: Cfg,
    ) -> Self {
        Self { source, name: name.into(), cfg, deprecated: gates.resolve_deprecation(source) }
    }
}

/// One item of a [`RawFile`].
pub enum RawItem<'a> {
    /// A template that defines helpers for the items after it.
    Template(Template),
    /// `pub const NAME: &str`: the name that drivers report for an extension.
    ExtensionName { extension: &'a Feature, name: String, value: &'a str },
    /// `pub const NAME: TYPE`
    Constant(Binding<'a, Constant>, RustType),
    /// `pub const fn NAME`, for a function-like macro.
    Macro(Function<'a, Macro>),
    /// `pub type NAME = unsafe extern "system" fn(...)`
    FunctionType(Function<'a, Command>),
    /// `unsafe extern "system" { ... }`
    ExternBlock(Cfg, Vec<Function<'a, Command>>),
    /// `pub type NAME = TYPE`
    Alias(Binding<'a, Type>, RustType),
    /// A zero-sized struct for a C struct that is only used behind a pointer.
    OpaqueStruct { tag: &'a str, name: String },
    /// A struct or union.
    Record(Record<'a>),
    /// A vector type.
    Vector(Vector<'a>),
    /// `pub const fn error_name`
    ErrorNames(ErrorNames<'a>),
    /// A table of function pointers that is filled at run time.
    FunctionTable(FunctionTable<'a>),
    /// A profile's form of [`Self::FunctionType`].
    FunctionPointer { function: Function<'a, Command>, abi: &'static str, is_nullable: bool },
    /// `pub use TARGET as NAME`
    Reexport { name: String, target: String, cfg: Cfg },
    /// A public module that re-exports the crate root.
    RootModule(String),
}

/// A command or a macro, with its Rust signature.
pub struct Function<'a, T> {
    /// The name and attributes.
    pub binding: Binding<'a, T>,
    /// The signature.
    pub signature: Signature,
}

/// A `#[repr(C)]` struct or union.
pub struct Record<'a> {
    /// The name and attributes.
    pub binding: Binding<'a, Type>,
    /// Whether it is a union.
    pub is_union: bool,
    /// The derived traits. `Debug` is implemented by hand if it is not among them.
    pub derives: Vec<String>,
    /// The user's attributes.
    pub attributes: Vec<String>,
    /// One field for each C member, or for each slot of a dispatch table.
    pub fields: Vec<Field>,
}

/// A public field of a struct or union.
pub struct Field {
    /// The name.
    pub name: String,
    /// The type.
    pub ty: RustType,
}

/// The host type of an OpenCL C vector.
pub struct Vector<'a> {
    /// The name and attributes.
    pub binding: Binding<'a, Type>,
    /// The type of a lane.
    pub element: RustType,
    /// The number of lanes.
    pub lane_count: u64,
    /// The size and alignment in bytes, if it is not an alias.
    pub size: u64,
    /// The four-lane type that a three-lane type is an alias of.
    pub alias_of: Option<RustType>,
    /// The derived traits other than `Clone`, `Copy`, `Debug` and `Default`.
    pub derives: Vec<String>,
    /// The user's attributes.
    pub attributes: Vec<String>,
}

/// The function that maps status codes to their names.
pub struct ErrorNames<'a> {
    /// The signature.
    pub signature: Signature,
    /// Each code with its name, by increasing magnitude.
    pub codes: Vec<(i128, &'a str)>,
    /// The crate whose function handles every other code.
    pub base_crate: Option<String>,
}

/// A struct of optional function pointers, which implements `Table`.
pub struct FunctionTable<'a> {
    /// The extension; `None` for the core table.
    pub extension: Option<&'a Feature>,
    /// The struct's name.
    pub name: String,
    /// When it is compiled.
    pub cfg: Cfg,
    /// Each field, with the name of its function-pointer type.
    pub fields: Vec<(Binding<'a, Command>, String)>,
    /// The rules of the core table's `limited_to`.
    pub version_limits: Vec<VersionLimit>,
}

/// Fields that `limited_to` clears for some platform versions.
pub struct VersionLimit {
    /// When the fields exist.
    pub cfg: Cfg,
    /// The version that adds or removes the commands.
    pub version: Version,
    /// Whether `version` removes the commands.
    pub is_removal: bool,
    /// The names of the fields.
    pub fields: Vec<String>,
}
