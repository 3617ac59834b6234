//! How a command is wrapped: what each parameter means, and whether a call can be safe.

use super::{MemoryKind, Ownership};

/// The resolved semantics of one command. Parameters are referred to by index.
#[derive(Clone, Debug, Default)]
pub struct Wrapper {
    /// Whether it is safe.
    pub safety: Safety,
    /// The role of each parameter.
    pub roles: Vec<Role>,
    /// The handle whose method it is.
    pub receiver: Option<usize>,
    /// Bounds that must hold before the driver is called.
    pub bounds: Vec<Bound>,
    /// The kind of memory object that it returns.
    pub returns: MemoryKind,
    /// The ownership of the object, or of the objects of the list, that it returns.
    pub result_ownership: Ownership,
    /// The error code that means an empty list.
    pub empty_error_code: Option<String>,
    /// The method name that replaces the derived one.
    pub rename: Option<String>,
    /// Whether a template defines its safe variants.
    pub template: bool,
    /// Whether a template defines every variant.
    pub handwritten: bool,
    /// The events that an enqueued command waits for.
    pub wait_list: Option<usize>,
    /// The flag that makes an enqueued command block.
    pub blocking_flag: Option<usize>,
    /// The objects, and lists of objects, that are locked during the call.
    pub locked_params: Vec<usize>,
    /// The preconditions and workarounds that run before the call.
    pub hooks: Vec<Hook>,
    /// The size that, if it is 0, makes the wrapper enqueue a marker instead.
    pub skip_if_zero: Option<usize>,
    /// Whether a null result is an error.
    pub null_is_error: bool,
    /// The extension and its command that substitute for this core command.
    pub promoted_from: Option<[String; 2]>,
}

/// A call into the runtime before a command.
#[derive(Clone, Debug)]
pub struct Hook {
    /// What the wrapper does with its result.
    pub kind: HookKind,
    /// The name of the rule or method.
    pub function: String,
    /// The parameters that a rule takes.
    pub params: Vec<usize>,
    /// The quirk that it works around; `None` if it runs on every driver.
    pub quirk: Option<String>,
}

/// The kinds of hook, in the order in which they run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum HookKind {
    /// A rule that may fail the call.
    Check,
    /// A method that takes the wrapper's arguments, and may return the wrapper's result.
    Redirect,
    /// A rule whose result is held until the call has returned.
    Guard,
    /// A rule that adds values to the error in the status parameter, after the call.
    Explanation,
}

/// Whether a wrapper is safe.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Safety {
    /// No annotation covers this signature, so only roles that cannot be wrong are used.
    #[default]
    Unreviewed,
    /// It is safe.
    Safe,
    /// It is unsafe, with these requirements for the caller.
    Unsafe(String),
    /// It adds a reference, and becomes `Clone`.
    Retain,
    /// It drops a reference, and becomes `Drop`.
    Release,
}

impl Safety {
    /// The classification in one word.
    pub fn as_str(&self) -> &'static str {
        match self {
            Self::Unreviewed => "unreviewed",
            Self::Safe => "safe",
            Self::Unsafe(_) => "unsafe",
            Self::Retain => "Clone",
            Self::Release => "Drop",
        }
    }
}

/// What a parameter means.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Role {
    /// Passed unchanged; only in an unsafe wrapper.
    Raw,
    /// Always null.
    Null,
    /// A number, flags, an enumeration or a struct of numbers.
    Scalar {
        /// The runtime's type for it.
        rust: Option<String>,
        /// Whether safe code may pass only the allowed bits.
        restricted: bool,
    },
    /// A size or offset that the caller specifies in elements.
    Elements,
    /// An object.
    Handle {
        /// Its kind, if it is a memory object.
        kind: MemoryKind,
        /// Whether it may be null.
        optional: bool,
        /// Whether the command changes it.
        mutable: bool,
    },
    /// An input array of objects, values or strings.
    Slice {
        /// The parameter that holds its length.
        count: usize,
        /// Whether it may be null although others share that length.
        optional: bool,
    },
    /// An input array of strings or binaries, whose lengths are in another array.
    ByteSlices {
        /// The parameter that holds its length.
        count: usize,
    },
    /// The lengths of the [`Role::ByteSlices`] at this index.
    Lengths(usize),
    /// An output array.
    OutSlice {
        /// The parameter that holds its length.
        count: usize,
    },
    /// The length of the array at this index.
    Count(usize),
    /// An input array of fixed length.
    Array {
        /// The length.
        len: usize,
        /// Whether it may be null.
        optional: bool,
    },
    /// An origin or region, in three dimensions.
    Size3 {
        /// Whether the first dimension counts elements.
        elements: bool,
    },
    /// The number of dimensions of an ND-range.
    Dimensions,
    /// One size for each dimension.
    WorkSize {
        /// Whether it may be null.
        optional: bool,
    },
    /// An output of one size for each dimension.
    OutWorkSize,
    /// Input bytes.
    Bytes,
    /// One input value of any `Pod` type.
    Value,
    /// The size in bytes of the data at this index.
    SizeOf(usize),
    /// A NUL-terminated string.
    CString {
        /// Whether it may be null.
        optional: bool,
    },
    /// A property list.
    Properties,
    /// One input struct.
    Struct {
        /// Whether it may be null.
        optional: bool,
    },
    /// The color that an image is filled with.
    Color,
    /// Host memory, in use until the command ends.
    Host {
        /// Whether the command writes it.
        written: bool,
    },
    /// The flag that makes the use of [`Role::Host`] memory end with the call.
    Blocking,
    /// The initial contents of a new buffer.
    InitialData,
    /// A function to call later.
    Callback {
        /// Whether it may be called more than once.
        repeats: bool,
        /// The runtime's type for each of its parameters.
        rust: Vec<Option<String>>,
    },
    /// The last argument of the callback.
    UserData,
    /// A part of a query.
    Info(InfoPart),
    /// A part of a list that is first counted and then fetched.
    List(ListPart),
    /// The event that the command signals.
    OutEvent,
    /// An output of one object.
    OutHandle(Ownership),
    /// The start of an SVM allocation.
    Svm {
        /// Whether the command may write it.
        written: bool,
    },
    /// One output value.
    Out,
    /// The output for the status code.
    ErrorCode,
}

impl Role {
    /// Whether the parameter is an object that must not be null.
    pub fn is_required_handle(&self) -> bool {
        matches!(self, Self::Handle { optional: false, .. })
    }

    /// Whether the command can be called several times with the same argument for this parameter,
    /// as a query or a list is.
    pub fn is_repeatable(&self) -> bool {
        match self {
            Self::Out
            | Self::OutEvent
            | Self::OutHandle(_)
            | Self::Svm { .. }
            | Self::OutSlice { .. }
            | Self::OutWorkSize
            | Self::Callback { .. }
            | Self::UserData
            | Self::Host { .. } => false,
            Self::Raw
            | Self::Null
            | Self::Scalar { .. }
            | Self::Elements
            | Self::Handle { .. }
            | Self::Slice { .. }
            | Self::ByteSlices { .. }
            | Self::Lengths(_)
            | Self::Count(_)
            | Self::Array { .. }
            | Self::Size3 { .. }
            | Self::Dimensions
            | Self::WorkSize { .. }
            | Self::Bytes
            | Self::Value
            | Self::SizeOf(_)
            | Self::CString { .. }
            | Self::Properties
            | Self::Struct { .. }
            | Self::Color
            | Self::Blocking
            | Self::InitialData
            | Self::Info(_)
            | Self::List(_)
            | Self::ErrorCode => true,
        }
    }

    /// The index of the parameter that holds this array's length.
    pub fn get_count_index(&self) -> Option<usize> {
        let (Self::Slice { count, .. } | Self::ByteSlices { count } | Self::OutSlice { count }) =
            self
        else {
            return None;
        };
        Some(*count)
    }

    /// The kind of memory object whose safe type the parameter uses.
    pub fn get_memory_kind(&self) -> Option<MemoryKind> {
        if let Self::Handle { kind, .. } = self {
            return Some(*kind);
        }
        (*self == Self::Color).then_some(MemoryKind::Image)
    }
}

/// The parameters of a query.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum InfoPart {
    /// `param_name`
    Key,
    /// `param_value_size`
    Capacity,
    /// `param_value`
    Value,
    /// `param_value_size_ret`
    Size,
}

/// The parameters of a command that returns a list.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ListPart {
    /// The capacity of the array.
    Capacity,
    /// The items.
    Items {
        /// Whether they are new objects, whose references pass to the caller.
        created: bool,
    },
    /// The output for the number of items.
    Len,
}

/// A range that must lie inside a buffer, an image or host memory.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Bound {
    /// The kind of range.
    pub shape: BoundShape,
    /// The memory, then the parameters that the shape lists.
    pub params: Vec<usize>,
}

/// The kinds of bound.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BoundShape {
    /// An offset and a size.
    Range,
    /// An origin, a region, a row pitch and a slice pitch.
    Rect,
    /// An origin and a region of pixels, inside an image.
    Region,
    /// An offset, an image and a region of it, packed into a buffer.
    PackedPixels,
    /// An image, a region of it, a row pitch and a slice pitch, inside host memory.
    HostPixels,
}

impl Wrapper {
    /// The index of the first parameter whose role satisfies `predicate`.
    pub fn find_role(&self, predicate: impl Fn(&Role) -> bool) -> Option<usize> {
        self.roles.iter().position(predicate)
    }

    /// Whether a parameter is an SVM allocation.
    pub fn takes_svm(&self) -> bool {
        self.roles.iter().any(|role| matches!(role, Role::Svm { .. }))
    }

    /// Whether the command is a query.
    pub fn is_query(&self) -> bool {
        self.roles.contains(&Role::Info(InfoPart::Key))
    }
}
