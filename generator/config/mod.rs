//! The configuration: one input and its outputs, from `opencl-bindgen.toml` or from flags.

mod selection;
mod type_attributes;

pub(crate) use selection::{Linkage, Pattern, Selection};
pub(crate) use type_attributes::TypeAttributes;

#[cfg(feature = "crates")]
mod base;
#[cfg(feature = "crates")]
mod bindings;
#[cfg(feature = "crates")]
mod customization;
#[cfg(feature = "crates")]
mod file;
#[cfg(feature = "crates")]
mod options;
#[cfg(feature = "crates")]
mod output;
#[cfg(feature = "crates")]
mod package;
#[cfg(feature = "crates")]
mod paths;
#[cfg(feature = "crates")]
mod profile;
#[cfg(feature = "crates")]
mod table_reader;
#[cfg(feature = "crates")]
mod values;

#[cfg(feature = "crates")]
pub(crate) use base::BaseCrate;
#[cfg(feature = "crates")]
pub(crate) use bindings::BindingsOptions;
#[cfg(feature = "crates")]
pub(crate) use customization::merge_entry;
#[cfg(feature = "crates")]
pub use file::Config;
#[cfg(feature = "crates")]
pub(crate) use options::*;
#[cfg(feature = "crates")]
pub(crate) use output::{Output, OutputKind};
#[cfg(feature = "crates")]
pub(crate) use package::create_package;
#[cfg(feature = "crates")]
pub(crate) use paths::resolve_links;
#[cfg(feature = "crates")]
pub(crate) use profile::{Profile, TypeOverride};
#[cfg(feature = "crates")]
pub(crate) use table_reader::make_toml_error;
#[cfg(feature = "crates")]
pub(crate) use values::{CrateName, License, Repository};
