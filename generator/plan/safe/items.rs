//! The data of the safe crate's plan: files, types and members.

use std::sync::Arc;

use super::call::{CommandCall, Conversion, SafeVariant, SafetyRequirement};
use super::quirks::QuirkTable;
use crate::diagnostics::Name;
use crate::model::{Constant, Feature, Item, Query, Type, TypeKind};
use crate::plan::cargo_features::CargoFeature;
use crate::plan::cfg::{Cfg, DeprecatedAttribute, GateResolver};
use crate::plan::module::Module;
use crate::plan::raw::Field;
use crate::plan::rust_type::{GenericParam, RustType, Signature};
use crate::plan::template::Template;

/// The safe bindings.
pub struct SafeCrate<'a> {
    /// The selected API, and the evaluator of the templates' conditions.
    pub gates: GateResolver<'a>,
    /// The crate's name in code, for the examples in templates.
    pub crate_name: String,
    /// The raw crate's name in code. The root re-exports it as `sys`.
    pub sys_crate: String,
    /// The name in code of the safe crate that an extension-only crate builds on.
    pub base_crate: Option<String>,
    /// The modules whose items the crate root re-exports.
    pub modules: Vec<Module<SafeFile<'a>>>,
    /// The modules whose items the public module `ext` re-exports.
    pub extension_modules: Vec<Module<SafeFile<'a>>>,
    /// The files of the public module `runtime`; none in an extension-only crate.
    pub runtime: &'static [Template],
    /// The generated file of `runtime`.
    pub quirk_table: Option<QuirkTable<'a>>,
    /// The `[features]` table.
    pub cargo_features: Vec<CargoFeature>,
}

/// One file of the safe crate.
pub enum SafeFile<'a> {
    /// A core object type, with its members.
    Object(ObjectType<'a>, Option<ImplBlock<'a>>),
    /// The members of a type that a template defines.
    Members(ImplBlock<'a>),
    /// All value types of one kind.
    ValueTypes(ValueTypeKind, Vec<ValueType<'a>>),
    /// All that one extension adds, except for value types.
    Extension(ExtensionFile<'a>),
    /// A template.
    Template(Template),
}

/// The type that owns a handle.
pub struct ObjectType<'a> {
    /// The handle's C type.
    pub source: &'a Item<Type>,
    /// The Rust type.
    pub target: ImplTarget,
    /// The handle's type in the raw crate.
    pub raw_type: RustType,
    /// The opaque struct that the handle points to.
    pub pointee: RustType,
    /// The kind of handle, which determines where a new object gets its dispatch table.
    pub kind: Option<TypeKind>,
    /// The type in `runtime` that each handle stores about its object.
    pub state_type: Option<&'a str>,
    /// Whether the crate has templates, which use its field.
    pub has_visible_field: bool,
    /// Whether it implements `Clone`.
    pub is_clone: bool,
    /// The commands that `Clone` may call, the core command first.
    pub retain_commands: Vec<&'a str>,
    /// The commands that `Drop` may call, the core command first.
    pub release_commands: Vec<&'a str>,
    /// The retain and release functions, in order of preference.
    pub refcount_functions: Vec<RefCountFunctions<'a>>,
}

/// The retain and release functions of one version or extension.
pub struct RefCountFunctions<'a> {
    /// When they exist.
    pub cfg: Cfg,
    /// The extension's function table; `None` for the core table.
    pub table: Option<RustType>,
    /// The table's field for the retain function, if there is one.
    pub retain_field: Option<String>,
    /// The table's field for the release function.
    pub release_field: String,
    /// The extension name that the driver must report; `None` if an address is sufficient.
    pub required_extension: Option<&'a str>,
}

/// The kinds of generated type that own no handle.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ValueTypeKind {
    /// A set of bits.
    Flags,
    /// An open enumeration.
    Enum,
    /// A struct of numbers with C's layout.
    Struct,
    /// A builder of a property list.
    Properties,
}

/// A flags type, an enumeration, a struct or a property list.
pub struct ValueType<'a> {
    /// The C type.
    pub source: &'a Item<Type>,
    /// The Rust name.
    pub name: String,
    /// The type in the raw crate.
    pub raw_type: RustType,
    /// The value and name of each associated constant, of every extension, for `Debug`.
    pub value_names: Vec<(i128, String)>,
    /// The fields of a struct, one for each C member.
    pub fields: Vec<Field>,
    /// The members that core OpenCL provides.
    pub members: Option<ImplBlock<'a>>,
    /// The name and core members of the flags type that has only the bits that are safe to pass.
    pub restricted: Option<(String, Option<ImplBlock<'a>>)>,
    /// The entries of `value_names` that the restricted type has.
    pub restricted_value_names: Vec<(i128, String)>,
    /// Whether it is an alias of a generic type of the runtime, which compiles faster than a struct.
    pub is_alias: bool,
}

/// The file of one extension.
pub struct ExtensionFile<'a> {
    /// The extension.
    pub extension: &'a Feature,
    /// Whether the file defines `EXTENSION`, which wrappers and getters check support against.
    pub has_descriptor: bool,
    /// The value and name of each status code that the extension requires.
    pub error_codes: Vec<(i128, &'a str)>,
    /// In an extension-only crate: the base crate's type, the value and the name of each status
    /// code, flag and enumerator. `load` registers them.
    pub value_names: Vec<(String, i128, String)>,
    /// The type that has `load`; `None` if it has neither commands nor `value_names`.
    pub loader: Option<Loader>,
    /// The object types that it defines.
    pub objects: Vec<ObjectType<'a>>,
    /// The members that it adds to each type.
    pub impl_blocks: Vec<ImplBlock<'a>>,
}

/// The type whose methods are an extension's commands.
pub struct Loader {
    /// The type's name.
    pub name: String,
    /// The function table that it holds; `None` if the extension has no commands.
    pub table: Option<RustType>,
    /// The table's fields of which one must be `Some`; empty if drivers report the extension.
    pub probed_fields: Vec<String>,
    /// Whether some method exists whichever other Cargo features are enabled.
    pub has_ungated_method: bool,
    /// The signature of `load` and `load_any_revision`.
    pub constructor_signature: Signature,
    /// Whether it has `load_any_revision`.
    pub has_unchecked_constructor: bool,
}

/// A type that has members.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct ImplTarget {
    /// The type's name.
    pub name: String,
    /// What kind of type it is.
    pub kind: ImplTargetKind,
    /// Whether the base crate defines it, so that members are added through a trait.
    pub is_inherited: bool,
}

/// The kinds of [`ImplTarget`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ImplTargetKind {
    /// A type without generic parameters.
    Plain,
    /// `Buffer<T>`
    Buffer,
    /// The command queue, which has the parameter `E`.
    Queue,
    /// A [`Loader`].
    Extension,
}

impl ImplTarget {
    /// The type's generic parameter.
    pub fn get_generic_param(&self) -> Option<GenericParam> {
        match self.kind {
            ImplTargetKind::Buffer => Some(GenericParam::Element),
            ImplTargetKind::Queue => Some(GenericParam::Completion),
            ImplTargetKind::Plain | ImplTargetKind::Extension => None,
        }
    }

    /// The type, with its generic argument.
    pub fn to_type(&self) -> RustType {
        let arguments = self.get_generic_param().map(GenericParam::to_argument);
        RustType::Named(self.name.clone(), Vec::from_iter(arguments))
    }
}

/// The members that one file adds to one type.
pub struct ImplBlock<'a> {
    /// The type.
    pub target: ImplTarget,
    /// When the type exists, within the file.
    pub cfg: Cfg,
    /// The trait that declares the members, if the type is the base crate's.
    pub trait_name: Option<String>,
    /// The members.
    pub members: Vec<Member<'a>>,
}

/// A method or an associated constant.
pub struct Member<'a> {
    /// The Rust name.
    pub name: String,
    /// The command or constant that it binds.
    pub c_name: &'a Name,
    /// When it is compiled, within its file.
    pub cfg: Cfg,
    /// Its `deprecated` attribute.
    pub deprecated: Option<DeprecatedAttribute>,
    /// The signature of a method; `None` for a constant, whose type is `Self`.
    pub signature: Option<Signature>,
    /// What the caller must guarantee. A method is `unsafe` if and only if this is not empty.
    pub safety_requirements: Vec<SafetyRequirement<'a>>,
    /// What it does.
    pub kind: MemberKind<'a>,
}

impl Member<'_> {
    /// Whether it is an `unsafe fn`.
    pub fn is_unsafe(&self) -> bool {
        !self.safety_requirements.is_empty()
    }
}

/// The kinds of [`Member`].
pub enum MemberKind<'a> {
    /// The primary variant of a command: the one that calls the driver.
    Command(Arc<CommandCall<'a>>),
    /// A safe variant of a command, which calls the primary variant.
    SafeVariant(Arc<CommandCall<'a>>, SafeVariant),
    /// A typed getter, which calls the primary variant of a query command.
    Getter(Arc<CommandCall<'a>>, Getter<'a>),
    /// A constant of a flags type or an enumeration.
    Constant {
        /// The C constant.
        source: &'a Item<Constant>,
        /// Whether the type is a restricted flags type, whose `from_raw` is `unsafe`.
        is_restricted: bool,
    },
    /// A method that sets one key of a property list.
    Setter(Setter<'a>),
}

/// The body of a getter.
pub struct Getter<'a> {
    /// The value of `param_name`.
    pub key: &'a Item<Constant>,
    /// The key's C types.
    pub query: &'a Query,
    /// Whether it first checks that the object supports the key's extension.
    pub checks_extension: bool,
    /// Whether the key exists only in some revisions of its extension, which it checks.
    pub checks_revision: bool,
    /// One argument for each parameter of the primary variant.
    pub arguments: Vec<GetterArgument>,
    /// The method of `runtime::Query` that decodes the result.
    pub decoder: &'static str,
}

/// An argument that a getter passes to the primary variant.
pub enum GetterArgument {
    /// The key; with a cast if the registry gives it a type of another width.
    Key { needs_cast: bool },
    /// No input bytes.
    EmptyInput,
    /// The bytes of the named parameter.
    InputBytes { name: String, is_array: bool },
    /// The named parameter.
    Param(String),
}

/// The body of a setter. Its only parameter is one value, or a slice if the key takes a list.
pub struct Setter<'a> {
    /// The property's key.
    pub key: &'a Item<Constant>,
    /// The constant that terminates a list of values.
    pub list_terminator: Option<&'a str>,
    /// The conversion of each value to its C type; `None` for objects.
    pub conversion: Option<Conversion>,
    /// Whether the list holds the address of a copy of the value.
    pub is_indirect: bool,
}
