//! Facts that the registry does not contain. `docs/annotations.md` describes the format.

use serde::Deserialize;

use super::{Map, Version};
use crate::diagnostics::{Name, Spanned};

/// The contents of one annotation file, or of several appended. Later entries win.
#[derive(Clone, Debug, Default)]
pub struct Annotations {
    /// `[[correction]]`
    pub corrections: Vec<Spanned<Correction>>,
    /// `[command.NAME]`
    pub commands: Vec<(Name, CommandAnnotation)>,
    /// `[constant]`, whose keys may be globs.
    pub constants: Vec<(Name, ConstantAnnotation)>,
    /// `[type]`
    pub types: Vec<(Name, TypeAnnotation)>,
    /// `[extension]`
    pub extensions: Vec<(Name, ExtensionAnnotation)>,
    /// `[query]`
    pub queries: Vec<(Name, QueryAnnotation)>,
    /// `[allow]`
    pub allowed: Vec<(Name, Allowed)>,
    /// `[callback]`: a name for a C function-pointer type.
    pub callbacks: Vec<(Name, String)>,
    /// `[accept]`: for a code of `lint`, the names or globs that it is not to warn of.
    pub accepted: Vec<(Name, Vec<Name>)>,
    /// `[range]`: the values that an `<enums>` block really reserves, if any.
    pub ranges: Vec<(Name, Option<(i128, i128)>)>,
    /// `[description]`
    pub descriptions: Vec<(Name, Description)>,
    /// `[parameter.COMMAND]`: the description of each parameter, by its C name.
    pub param_descriptions: Vec<(Name, Map<String, String>)>,
    /// `[rule]`: the preconditions that any file may use, with their parameters.
    pub rules: Vec<(Name, Vec<RuleParam>)>,
    /// `[quirk.NAME]`
    pub quirks: Vec<(Name, super::Quirk)>,
    /// `words`: letter sequences that stay one word when a name is split.
    pub words: Vec<String>,
    /// `reference_pages`: the URL that a command's `page` is relative to.
    pub reference_pages: Option<String>,
    /// `[specification]`
    pub facts: super::Facts,
    /// The specification, if it is an input.
    pub specification: Option<super::Specification>,
}

impl Annotations {
    /// Adds the contents of another file.
    pub fn append(&mut self, other: Self) {
        self.corrections.extend(other.corrections);
        self.commands.extend(other.commands);
        self.constants.extend(other.constants);
        self.types.extend(other.types);
        self.extensions.extend(other.extensions);
        self.queries.extend(other.queries);
        self.allowed.extend(other.allowed);
        self.callbacks.extend(other.callbacks);
        self.accepted.extend(other.accepted);
        self.ranges.extend(other.ranges);
        self.descriptions.extend(other.descriptions);
        self.param_descriptions.extend(other.param_descriptions);
        self.rules.extend(other.rules);
        self.quirks.extend(other.quirks);
        self.facts.append(other.facts);
        self.words.extend(other.words);
        self.reference_pages = other.reference_pages.or(self.reference_pages.take());
    }
}

/// The meaning of a constant, for the generated docs.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a string, or a table with `text` and `unit`")]
pub struct Description {
    /// One paragraph.
    pub text: String,
    /// The unit of a query's result or of a property's value.
    pub unit: Option<String>,
}

/// One string or a list of them.
#[derive(Clone, Debug, Deserialize)]
#[serde(untagged, expecting = "expected a string or a list of strings")]
pub enum OneOrMany<T> {
    /// One string.
    One(T),
    /// A list.
    Many(Vec<T>),
}

impl<T: PartialEq> PartialEq for OneOrMany<T> {
    fn eq(&self, other: &Self) -> bool {
        **self == **other
    }
}

impl<T> Default for OneOrMany<T> {
    fn default() -> Self {
        Self::Many(Vec::new())
    }
}

impl<T> std::ops::Deref for OneOrMany<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        match self {
            Self::One(one) => std::slice::from_ref(one),
            Self::Many(items) => items,
        }
    }
}

/// A known error in a registry, recognized by its content.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Correction {
    /// The definitions, versions or extensions to look at.
    pub names: OneOrMany<String>,
    /// Narrows versions and extensions to those that require this name.
    pub requiring: Option<String>,
    /// Whole tokens of the definition's canonical C, or the name of a version or extension.
    #[serde(rename = "wrong")]
    pub find: String,
    /// What replaces them.
    #[serde(rename = "right")]
    pub replace: String,
    /// The text of the note that reports the correction.
    pub reason: String,
}

/// The annotation of a command.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct CommandAnnotation {
    /// A one-line description.
    pub summary: Option<String>,
    /// Its reference page.
    pub page: Option<String>,
    /// The errors that it is specified to return.
    pub errors: Vec<String>,
    /// Whether loaders export it although it belongs to an extension.
    pub exported: bool,
    /// The first version whose platforms need not implement it.
    pub removed: Option<Version>,
    /// Classifies the wrapper as safe.
    pub safety: Option<SafetyKeyword>,
    /// Classifies it as unsafe, with the caller's requirements.
    #[serde(rename = "unsafe")]
    pub safety_requirements: Option<String>,
    /// Another command, whose classification and parameter annotations this one shares.
    #[serde(rename = "like")]
    pub same_as: Option<String>,
    /// Hashes of the prototypes that the classification applies to.
    pub signature: OneOrMany<String>,
    /// The wrapper's name.
    pub rename: Option<String>,
    /// The parameter that becomes `self`.
    pub receiver: Option<String>,
    /// Whether the wrapper takes `&mut self`.
    pub mutates: bool,
    /// The template that defines its safe variants.
    pub template: Option<String>,
    /// Whether the template defines the unchecked variant too.
    pub handwritten: bool,
    /// The kind of memory object that it returns.
    pub returns: Option<MemoryKind>,
    /// Who owns the object, or the objects of the list, that it returns.
    pub ownership: Option<Ownership>,
    /// The error code that means an empty list.
    #[serde(rename = "empty")]
    pub empty_error_code: Option<String>,
    /// The annotations of its parameters, and of those of its callback.
    pub params: Map<String, ParamAnnotation>,
    /// Calls of the runtime's rules, such as `check_alignment(alignment)`.
    pub preconditions: Vec<String>,
    /// Whether a null result is an error.
    pub null_is_error: bool,
    /// A template's method that may handle the call instead.
    pub redirect: Option<String>,
    /// The size that, if it is 0, makes the wrapper enqueue a marker instead.
    pub skip_if_zero: Option<String>,
    /// The extension and its command that substitute for this core command.
    pub promoted_from: Option<[String; 2]>,
}

/// What a precondition rule takes.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum RuleParam {
    /// An integer.
    Number,
    /// A parameter with the role `value`.
    Value,
    /// A memory object that is not optional.
    Memory,
}

impl RuleParam {
    /// Its description in an error.
    pub fn describe(self) -> &'static str {
        match self {
            Self::Number => "an integer",
            Self::Value => "a parameter with the role `value`",
            Self::Memory => "a memory object that is not optional",
        }
    }
}

impl CommandAnnotation {
    /// Whether it uses a key that only built-in files may use.
    pub fn has_built_in_hooks(&self) -> bool {
        self.redirect.is_some() || self.skip_if_zero.is_some() || self.promoted_from.is_some()
    }

    /// Whether it adds checks or workarounds to the wrapper.
    pub fn has_hooks(&self) -> bool {
        self.has_built_in_hooks() || self.null_is_error || !self.preconditions.is_empty()
    }

    /// Whether it has a safety classification.
    pub fn has_safety(&self) -> bool {
        self.safety.is_some() || self.safety_requirements.is_some() || self.same_as.is_some()
    }
}

/// The only value of `safety`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum SafetyKeyword {
    /// `safety = "safe"`
    Safe,
}

/// Whether the caller of a C function owns a reference to an object that the function returns.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Ownership {
    /// It does, so the wrapper adopts that reference.
    Owned,
    /// It does not, so the wrapper retains the object.
    Borrowed,
    /// The wrapper returns the raw handle.
    #[default]
    Raw,
    /// It does not, and the object has no retain command, so the wrapper returns the raw handle.
    #[serde(skip)]
    BorrowedRaw,
}

impl Ownership {
    /// Whether the wrapper returns the raw handle.
    pub fn is_raw(self) -> bool {
        matches!(self, Self::Raw | Self::BorrowedRaw)
    }

    /// Whether the caller is known to get no reference.
    pub fn is_borrowed(self) -> bool {
        matches!(self, Self::Borrowed | Self::BorrowedRaw)
    }
}

/// The value of `svm`.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(untagged, expecting = "expected `true`, or the name of the size parameter")]
pub enum SvmAnnotation {
    /// Whether the parameter is an allocation, whose size the command does not take.
    Unsized(bool),
    /// The parameter that takes the allocation's size in bytes.
    Sized(String),
}

impl Default for SvmAnnotation {
    fn default() -> Self {
        Self::Unsized(false)
    }
}

/// The kinds of memory object.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum MemoryKind {
    /// Any kind.
    #[default]
    Any,
    /// A buffer.
    Buffer,
    /// An image.
    Image,
    /// A pipe.
    Pipe,
}

/// The annotation of a parameter. A key whose value is a string names another parameter.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct ParamAnnotation {
    /// An input array, with its count.
    pub slice: Option<String>,
    /// An output array, with its count.
    pub out_slice: Option<String>,
    /// For an array of strings or binaries, the array of their lengths.
    pub lengths: Option<String>,
    /// An input array of this many elements.
    pub array: Option<usize>,
    /// Input bytes that are read during the call only, with their size.
    pub bytes: Option<String>,
    /// One input value that is read during the call only, with its size.
    pub value: Option<String>,
    /// Host memory that the command reads, with its size.
    pub host_read: Option<String>,
    /// Host memory that the command writes, with its size.
    pub host_write: Option<String>,
    /// The flag that makes the use of host memory end with the call.
    pub blocking: Option<String>,
    /// The initial contents of a new buffer, with their size.
    pub contents: Option<String>,
    /// The start of an SVM allocation.
    pub svm: SvmAnnotation,
    /// An output of one object, with its ownership.
    pub ownership: Option<Ownership>,
    /// The output for the status code.
    pub status: bool,
    /// For a buffer, the offset and size that must lie inside it.
    pub range: Option<[String; 2]>,
    /// The kind of a memory object.
    pub kind: Option<MemoryKind>,
    /// The runtime's type for a scalar.
    pub rust: Option<String>,
    /// A property list, although it is not `const`.
    pub properties: bool,
    /// It may be null.
    pub optional: bool,
    /// It is always null.
    pub null: bool,
    /// It is passed unchanged.
    pub raw: bool,
    /// Flags of which every bit is safe to pass here.
    #[serde(rename = "open")]
    pub all_bits_safe: bool,
    /// An object that the command changes.
    pub mutates: bool,
    /// A callback that may be called more than once.
    pub repeats: bool,
}

impl ParamAnnotation {
    /// The keys that are set and that assign a pointer role. They are mutually exclusive.
    pub fn list_role_keys(&self) -> Vec<&'static str> {
        let keys = [
            ("slice", self.slice.is_some()),
            ("out_slice", self.out_slice.is_some()),
            ("array", self.array.is_some()),
            ("bytes", self.bytes.is_some()),
            ("value", self.value.is_some()),
            ("host_read", self.host_read.is_some()),
            ("host_write", self.host_write.is_some()),
            ("contents", self.contents.is_some()),
            ("svm", self.svm != SvmAnnotation::default()),
            ("ownership", self.ownership.is_some()),
            ("status", self.status),
            ("properties", self.properties),
            ("null", self.null),
            ("raw", self.raw),
        ];
        keys.into_iter().filter_map(|(key, is_set)| is_set.then_some(key)).collect()
    }
}

/// The annotation of a constant or a macro.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct ConstantAnnotation {
    /// Its type, then any others that it is used as.
    #[serde(rename = "type")]
    pub types: OneOrMany<String>,
    /// The version or extension that it belongs to, if none requires it.
    #[serde(rename = "owner")]
    pub provider: Option<String>,
    /// If nothing requires it, it only reserves a value.
    pub placeholder: bool,
}

/// The annotation of a type.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct TypeAnnotation {
    /// The C type of a name from another API's header.
    pub foreign: Option<String>,
    /// The commands whose addresses make up this struct, in order.
    pub slots: Vec<String>,
    /// Its kind in OpenCL's conventions.
    pub kind: Option<TypeKind>,
    /// The `<enums>` block of its name is only a range of numbers.
    pub range_only: bool,
    /// It has vectors of 2, 3, 4, 8 and 16 elements.
    pub vectors: bool,
    /// Its name in the safe crate.
    pub rename: Option<String>,
    /// The name of the flags type that holds only its allowed bits.
    pub restricted: Option<String>,
    /// The flag that makes a new memory object copy its initial contents.
    pub copy_flag: Option<String>,
    /// The prefix that is removed from the names of its constants or queries.
    pub prefix: Option<String>,
    /// A template defines its safe type.
    pub template: bool,
    /// Its handle is not `Clone`, because some command on it is not thread-safe.
    pub unique: bool,
    /// The command that destroys an object of this type, which has no retain command.
    pub release: Option<String>,
    /// Every command locks the objects of this type that it takes.
    pub locked: bool,
    /// The runtime's type for what each handle records about its object.
    pub state: Option<String>,
}

/// The kind of a type in OpenCL's conventions. Aliases inherit it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum TypeKind {
    /// True or false.
    Bool,
    /// A set of bits.
    Flags,
    /// An element of a property list.
    Properties,
    /// The status code that commands return.
    Status,
    /// The platform handle.
    Platform,
    /// The device handle, whose dispatch table lists its extensions.
    Device,
    /// The context handle, whose dispatch table lists the extensions of all its devices.
    Context,
    /// The handle whose commands may signal an event.
    Queue,
    /// The handle of buffers, images and pipes.
    Memory,
    /// The event handle.
    Event,
}

/// The annotation of an extension.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct ExtensionAnnotation {
    /// The name that drivers report for it.
    pub advertised_as: Option<String>,
    /// Other reported names that also indicate support.
    pub aliases: Vec<String>,
    /// Drivers report no name; non-null function addresses indicate support.
    pub by_address: bool,
    /// The ICD loader implements it, so its functions are looked up without a platform.
    pub loader: bool,
    /// Disjoint groups of revisions. The revisions in one group are mutually compatible.
    pub compatible: Option<Vec<super::RevisionSet>>,
    /// The groups of single commands and query keys, by C name.
    pub items: Map<String, Vec<super::RevisionSet>>,
    /// It may change incompatibly in a registry that gives it no revision.
    pub experimental: bool,
}

/// The result type of a query.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct QueryAnnotation {
    /// The commands that accept it.
    pub command: OneOrMany<String>,
    /// The C type of the result; `T[]` is an array of any length.
    #[serde(rename = "type")]
    pub ty: String,
    /// The C type of the input.
    pub input: Option<String>,
    /// The result is a handle that the queried object keeps alive.
    #[serde(default)]
    pub parent: bool,
    /// That handle may be null.
    #[serde(default)]
    pub optional: bool,
    /// The runtime's type for the result.
    pub rust: Option<String>,
    /// The getter's name.
    pub rename: Option<String>,
    /// The string may have a NUL between its parts.
    #[serde(default)]
    pub multipart: bool,
    /// The template that defines the getter.
    pub template: Option<String>,
}

/// What safe code may put in a flags value or a property list.
#[derive(Clone, Debug, Deserialize)]
#[serde(untagged, expecting = "expected a list of flags, or a table from property key to C type")]
pub enum Allowed {
    /// The bits that are safe to pass.
    Flags(Vec<String>),
    /// The safe keys, each with its value's C type and, for a list, its terminator.
    Properties(Map<String, OneOrMany<String>>),
}
