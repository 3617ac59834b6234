//! The contents of registry files, before names are resolved.

use std::fmt;

use super::{Gate, Set, Version};
use crate::c::{self, CType, Expr, Signature};
use crate::diagnostics::{Diagnostic, Name, Span, Spanned};

/// The contents of one registry file, or of several appended.
#[derive(Clone, Debug, Default)]
pub struct Registry {
    /// Types, constants, macros and commands, which share C's one namespace.
    pub definitions: Vec<Definition>,
    /// Versions and extensions.
    pub features: Vec<FeatureDecl>,
    /// Groups of constants.
    pub blocks: Vec<Block>,
    /// The groups that have `etype="bitfield"`.
    pub bitfield_groups: Set<String>,
    /// Names that may be required but have no binding: headers, and the items of other APIs.
    pub unbound: Set<String>,
    /// Names whose definitions could not be read.
    pub invalid_names: Set<String>,
    /// Whether a whole file could not be read, so that any name may be missing.
    pub unreadable: bool,
    /// Style warnings in the base registry. Only `lint` reports them, because releases contain some.
    pub style_warnings: Vec<Diagnostic>,
}

/// One definition of a name.
#[derive(Clone, Debug)]
pub struct Definition {
    /// The name.
    pub name: Name,
    /// What it defines.
    pub kind: DefinitionKind,
    /// The `<enums>` block that holds a constant.
    pub block: Option<Name>,
    /// A constant's `type` attribute.
    pub ty: Option<Name>,
    /// The groups of a constant, from its `group` attribute and that of its block.
    pub groups: Vec<String>,
    /// The C type of a constant's literal suffix, which applies if no OpenCL type does.
    pub suffix_type: Option<&'static str>,
    /// Whether only an `<alias>` element defines it, so that any other definition takes precedence.
    pub is_implied: bool,
    /// Whether it is a typedef of a `const` type.
    pub is_const: bool,
    /// Whether and since when it is deprecated.
    pub deprecated: Option<Deprecation>,
    /// The argument of an `aligned` attribute.
    pub aligned: Option<Spanned<u64>>,
    /// The `len` and `optional` attributes of a command's parameters.
    pub hints: Vec<ParamHint>,
    /// The error codes that a command lists.
    pub errors: Vec<String>,
}

impl Definition {
    /// A definition without attributes.
    pub fn new(name: Name, kind: DefinitionKind) -> Self {
        Self {
            name,
            kind,
            block: None,
            ty: None,
            groups: Vec::new(),
            suffix_type: None,
            is_implied: false,
            is_const: false,
            deprecated: None,
            aligned: None,
            hints: Vec::new(),
            errors: Vec::new(),
        }
    }

    /// The definition as C.
    pub fn to_c_string(&self) -> String {
        let name = &self.name;
        match &self.kind {
            DefinitionKind::Type(ty) => format!("typedef {};", ty.to_c_declaration(name)),
            DefinitionKind::Foreign => format!("/* {name} */"),
            DefinitionKind::Constant(value) => format!("#define {name} {value}"),
            DefinitionKind::Macro { params, body } => {
                format!("#define {name}({}) {body}", params.join(", "))
            }
            DefinitionKind::Command(signature) => format!("{};", signature.to_c_prototype(name)),
            DefinitionKind::CommandAlias(target) => format!("#define {name} {target}"),
        }
    }
}

impl From<c::Definition> for Definition {
    fn from(c::Definition { name, kind, is_const, aligned, .. }: c::Definition) -> Self {
        let kind = match kind {
            c::DefinitionKind::Typedef(ty) => DefinitionKind::Type(ty),
            c::DefinitionKind::Function(signature) => DefinitionKind::Command(signature),
            c::DefinitionKind::Constant(value) => DefinitionKind::Constant(value),
            c::DefinitionKind::Macro { params, body } => DefinitionKind::Macro { params, body },
        };
        Self { is_const, aligned, ..Self::new(name, kind) }
    }
}

/// The kinds of [`Definition`].
#[derive(Clone, Debug, PartialEq)]
pub enum DefinitionKind {
    /// A type.
    Type(CType),
    /// A type from another API's header, which an annotation must describe.
    Foreign,
    /// A constant or an object-like macro.
    Constant(Expr),
    /// A function-like macro.
    Macro {
        /// The names of the parameters.
        params: Vec<String>,
        /// The result.
        body: Expr,
    },
    /// A function.
    Command(Signature),
    /// A function with the signature of another.
    CommandAlias(Name),
}

/// The `len` and `optional` attributes of a parameter.
#[derive(Clone, Debug)]
pub struct ParamHint {
    /// The parameter.
    pub param: String,
    /// Its length: another parameter, a number, or `null-terminated`.
    pub len: Option<Name>,
    /// Whether it may be null.
    pub optional: bool,
}

/// Since when an item is deprecated.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Deprecation {
    /// In every version.
    Always,
    /// In the versions after this one. The resolved API has [`Self::Since`] instead.
    After(Version),
    /// In this version and those after it.
    Since(Version),
}

impl fmt::Display for Deprecation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Always => f.write_str("in every version"),
            Self::After(version) => write!(f, "after OpenCL {version}"),
            Self::Since(version) => write!(f, "since OpenCL {version}"),
        }
    }
}

/// An `<enums>` block.
#[derive(Clone, Debug)]
pub struct Block {
    /// Its name, which is sometimes a type's.
    pub name: Name,
    /// The vendor that reserved it.
    pub vendor: Option<String>,
    /// The lowest and highest value that it reserves.
    pub range: Option<Spanned<(i128, i128)>>,
}

/// A version or an extension: something that requires definitions.
#[derive(Clone, Debug)]
pub struct FeatureDecl {
    /// Its name, such as `CL_VERSION_1_2` or `cl_khr_fp16`.
    pub name: Name,
    /// The number of a version; `None` for an extension.
    pub version: Option<Version>,
    /// The revision of an extension, unless it is absent or `0.0.0`.
    pub revision: Option<[u32; 3]>,
    /// Its dependencies.
    pub depends: Spanned<Gate>,
    /// Whether it may still change incompatibly.
    pub experimental: bool,
    /// Whether Khronos has ratified it.
    pub ratified: bool,
    /// The version or extension that it was promoted to.
    pub promoted_to: Option<String>,
    /// The version or extension that replaces it.
    pub superseded_by: Option<String>,
    /// Its `<require>` lists.
    pub requires: Vec<Require>,
}

impl FeatureDecl {
    /// The revision as the registry writes it.
    pub fn format_revision(&self) -> Option<String> {
        self.revision.map(|[major, minor, patch]| format!("{major}.{minor}.{patch}"))
    }
}

/// The vendor tag in an extension's name: the `acme` of `cl_acme_tiles`.
pub fn get_vendor_tag(extension: &str) -> Option<&str> {
    let (vendor, rest) = extension.strip_prefix("cl_")?.split_once('_')?;
    (!vendor.is_empty() && !rest.is_empty()).then_some(vendor)
}

/// A `<require>` list.
#[derive(Clone, Debug)]
pub struct Require {
    /// Its comment, which is the main hint at the type of its constants.
    pub comment: Option<Name>,
    /// The groups of its constants.
    pub groups: Vec<String>,
    /// Its dependencies, besides the version or extension that contains it.
    pub depends: Gate,
    /// The names in it.
    pub names: Vec<Name>,
    /// The position of its start tag or of its dependencies.
    pub span: Span,
}

impl Registry {
    /// Adds the contents of another file.
    pub fn append(&mut self, other: Self) {
        // The first file is by far the largest, so its definitions are not copied.
        match self.definitions.is_empty() {
            true => self.definitions = other.definitions,
            false => self.definitions.extend(other.definitions),
        }
        self.features.extend(other.features);
        self.blocks.extend(other.blocks);
        self.bitfield_groups.extend(other.bitfield_groups);
        self.unbound.extend(other.unbound);
        self.invalid_names.extend(other.invalid_names);
        self.unreadable |= other.unreadable;
        self.style_warnings.extend(other.style_warnings);
    }
}
