//! The support code of the generated wrappers.
//!
//! Programs do not need this module. It is public so that a vendor's crate can do everything that
//! this crate's own extensions do.

mod arguments;
#[cfg(has = "clLinkProgram")]
mod bitcode;
mod bounds;
mod build_devices;
mod call;
mod callback;
pub(crate) mod constants;
mod deferred;
mod dispatch;
mod extension;
mod extension_set;
mod flag_set;
mod lock;
mod object;
mod open_enum;
mod options;
mod parameters;
mod parents;
mod preconditions;
mod properties;
mod query;
mod quirk_table;
mod quirks;
mod state;
mod sub_buffers;
mod sub_device;
mod submission;
mod value_names;
pub(crate) mod watcher;

pub use arguments::{
    HandleList, Handles, StringList, as_array_ptr, as_mut_array_ptr, as_optional_ptr,
};
pub use bytemuck::{self, Pod};
pub use call::Call;
pub use callback::{Key, Registration, copy_string, notify};
pub use dispatch::Dispatch;
pub use extension::{Extension, Loaded, Revisions};
pub use flag_set::{
    FlagIter, FlagNames, FlagSet, NamedFlags, Unrestricted, collect_named_bits, find_flag,
    format_flags,
};
pub use lock::Lock;
pub use object::{
    Handle, Object, Owner, RefCountFn, detach_handle, release, retain, retain_raw, share,
};
pub use open_enum::{NamedValues, OpenEnum, format_enum};
pub use parameters::{ArgKind, ArgType};
pub use parents::retain_parents;
pub use properties::{PropertyBuilder, PropertyList, Terminated, Word};
pub use query::{Query, QueryFn};
pub use quirks::Quirks;
pub use state::{KernelState, MemState, ProgramState, QueueState, RetainedArgs};
pub use sub_device::{clear_context_devices, leak_device, retain_device_for_context};
pub use submission::{Completion, Submission};
pub use value_names::{ValueNames, register_value_names};

pub use crate::{flags, open_enum, properties, raw_methods};

pub(crate) use call::{allocate_zeroed, enumerate};
pub(crate) use lock::{Global, lock_mutex};
pub(crate) use state::{ProgramSource, flush_queues};
pub(crate) use value_names::find_value_name;
