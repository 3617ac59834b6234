//! The data of a wrapper's body. Parameters are referred to by their index in the C prototype.

use crate::model::{Command, Feature, Item, Ownership, Role};
use crate::plan::rust_type::{RustType, Signature};

/// How the primary variant of a command calls the driver.
pub struct CommandCall<'a> {
    /// The command.
    pub command: &'a Item<Command>,
    /// The extension whose file has the wrapper; `None` for core OpenCL.
    pub extension: Option<&'a Feature>,
    /// The name of the primary variant.
    pub primary_name: String,
    /// The table that holds the function pointer.
    pub table: TableSource,
    /// The table's field for the function pointer.
    pub field: String,
    /// The origin of the `runtime::Owner` that the arguments are checked against.
    pub owner: OwnerSource,
    /// Whether the command exists only in some revisions of its extension, which the wrapper checks.
    pub checks_revision: bool,
    /// One entry for each C parameter.
    pub params: Vec<CallParam<'a>>,
    /// The queue whose type parameter `E` selects whether the command returns an event.
    pub event_queue: Option<usize>,
    /// The first queue parameter that is not optional.
    pub queue: Option<usize>,
    /// What the wrapper returns.
    pub result: CallResult<'a>,
    /// What keeps the devices of the returned object alive.
    pub device_retention: Option<DeviceRetention>,
}

/// The function table of a command.
pub enum TableSource {
    /// The core table of the receiver's platform.
    Core,
    /// This extension table of the receiver's platform.
    Extension(RustType),
    /// The table that the receiver, an extension's loader type, holds.
    Loader,
}

/// The origin of a call's `runtime::Owner`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OwnerSource {
    /// An object parameter.
    Object(usize),
    /// `self`, an object.
    Receiver,
    /// The first object of an array parameter, or the loader if the array is empty.
    FirstElement(usize),
    /// `self`, an extension's loader type.
    Loader,
}

/// One C parameter in the primary variant.
pub struct CallParam<'a> {
    /// The name of the Rust parameter or local variable; `self` for the receiver.
    pub name: String,
    /// What the parameter means.
    pub role: &'a Role,
    /// The type of the Rust parameter, if the caller passes one.
    pub input: Option<RustType>,
    /// The type that the wrapper returns for it.
    pub output: Option<RustType>,
    /// The type of the local variable for a count, or of one element of an output array.
    pub local_type: Option<RustType>,
    /// The conversion of a scalar to its C type.
    pub conversion: Conversion,
    /// What the C parameter is or points to.
    pub content: ParamContent,
}

impl CallParam<'_> {
    /// The local variable that holds the raw handles of an object parameter.
    pub fn get_raw_name(&self) -> String {
        [self.name.trim_end_matches('_'), RAW_HANDLE_SUFFIX].concat()
    }
}

/// The suffix of [`CallParam::get_raw_name`].
pub const RAW_HANDLE_SUFFIX: &str = "_raw";

/// What a C parameter is or points to, where its role has several representations.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ParamContent {
    /// It points to object handles.
    Objects,
    /// It points to pointers to `char`.
    Strings,
    /// It is a function pointer.
    Function,
    /// Anything else.
    Other,
}

/// The conversion between a safe type and its C type.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Conversion {
    /// They are the same type.
    Identity,
    /// The safe type is `bool`.
    Bool,
    /// This safe type has `raw` and `from_raw`.
    Newtype(RustType),
    /// They are structs with the same layout.
    Transmute { safe: RustType, raw: RustType },
}

/// What a wrapper returns.
pub enum CallResult<'a> {
    /// A `runtime::Query`, which makes the calls later.
    Query,
    /// A list that one call counts and a second call fetches.
    List {
        /// The type that the driver writes.
        element: RustType,
        /// The ownership of the elements; [`Ownership::Raw`] if they are not objects.
        ownership: Ownership,
        /// The status code that means an empty list.
        empty_error_code: Option<&'a str>,
    },
    /// The C function's result, followed by its output parameters.
    Outputs(ReturnValue),
}

/// What a C function returns.
pub enum ReturnValue {
    /// Nothing.
    Void,
    /// A status code.
    Status,
    /// An object handle.
    Object(Ownership),
    /// Any other value.
    Value(Conversion),
}

/// Not every driver retains the device that a queue or a sub-device refers to, so wrappers do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DeviceRetention {
    /// The result, or else the parameter `output`, is a new context, which has retained no device yet.
    ResetContext { output: Option<usize> },
    /// The command creates sub-devices, so their parent is leaked.
    LeakParent { device: usize },
    /// The command returns a queue, so its context retains its device.
    RetainInContext { context: usize, device: usize },
}

/// One condition in the `# Safety` section of a method.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SafetyRequirement<'a> {
    /// The text of the command's `unsafe` annotation.
    Annotated(&'a str),
    /// No annotation covers the command, so all of its specification applies.
    Unreviewed,
    /// The command is a query, and this parameter is any key.
    QueryKey(usize),
    /// This parameter is a flags value with any bits.
    Flags(usize),
    /// This parameter is the host pointer of a new buffer.
    InitialData(usize),
    /// This parameter is host memory that the command may use after the call returns.
    HostMemory { index: usize, is_written: bool },
    /// This parameter is a C callback.
    Callback(usize),
}

/// The body of a safe variant, which calls the primary variant.
pub struct SafeVariant {
    /// How it limits the command's use of host memory.
    pub mode: TransferMode,
    /// One argument for each parameter of the primary variant.
    pub arguments: Vec<VariantArgument>,
    /// The parameter that is host memory.
    pub host_memory: Option<usize>,
    /// The adapter from the C callback to the closure.
    pub callback: Option<CallbackAdapter>,
    /// The requirements of the primary variant, all of which this variant meets.
    pub met_requirements: Vec<SafetyRequirement<'static>>,
}

/// How a safe variant limits a command's use of host memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TransferMode {
    /// It has the results of the primary variant, and blocks if there is host memory.
    Direct,
    /// It blocks, and checks the status of its event.
    Blocking,
    /// Its result owns the memory until the command completes.
    Owned,
    /// A scope borrows the memory and waits for the command.
    Scoped,
}

/// An argument that a safe variant passes to the primary variant.
pub enum VariantArgument {
    /// The named parameter.
    Param(String),
    /// The named queue, with events if the [`TransferMode`] requires them.
    Queue(String),
    /// The named restricted flags, converted to the full type.
    Flags(String),
    /// The named restricted flags as `flags_type`, with the constant `copy_flag` set.
    FlagsWithCopy { name: String, flags_type: RustType, copy_flag: String },
    /// The pointer of the named slice.
    SlicePointer(String),
    /// The length of the named slice.
    SliceLength(String),
    /// The blocking flag.
    Blocking(bool),
    /// The adapter function.
    Callback,
    /// The key of the closure's registration.
    UserData,
}

/// The `extern` function that forwards a C callback's arguments to a closure.
pub struct CallbackAdapter {
    /// The name of the closure parameter.
    pub closure: String,
    /// Whether the driver may call it more than once.
    pub is_repeating: bool,
    /// The function's ABI string.
    pub abi: &'static str,
    /// The function's signature. Its last parameter is `user_data`.
    pub signature: Signature,
    /// The closure's arguments.
    pub arguments: Vec<CallbackArgument>,
}

/// An argument of a C callback that its closure receives.
pub struct CallbackArgument {
    /// The name of the adapter's parameter.
    pub name: String,
    /// The type that the closure receives.
    pub ty: RustType,
    /// The conversion from the C type; `None` for a NUL-terminated string, which is copied.
    pub conversion: Option<Conversion>,
}
