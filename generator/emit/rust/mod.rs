//! What the back ends that write Rust share.

pub mod code_writer;
pub mod docs;
#[cfg(feature = "crates")]
pub mod manifest;
#[cfg(feature = "spec")]
mod markdown;
pub mod module_tree;
#[cfg(feature = "crates")]
pub mod package_files;
#[cfg(feature = "spec")]
pub mod specification_docs;
#[cfg(feature = "crates")]
pub mod standalone;
pub mod tokens;
