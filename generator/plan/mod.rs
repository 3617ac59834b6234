//! Decides every Rust name, type, signature and `cfg` of the generated crates.
//!
//! The result is plain data that borrows the selected `Api`. `emit` prints it, and `lint`, `diff`
//! and `show` read it.

#[cfg(feature = "crates")]
mod bindings;
#[cfg(feature = "crates")]
mod cargo_features;
mod cfg;
#[cfg(feature = "spec")]
mod doc_links;
#[cfg(feature = "spec")]
mod listing;
mod module;
pub mod names;
pub mod raw;
mod requirements;
mod rust_type;
#[cfg(feature = "crates")]
pub mod safe;
mod template;
#[cfg(all(test, feature = "cli"))]
mod tests;

#[cfg(feature = "crates")]
pub use bindings::{BindingPlan, plan_bindings};
#[cfg(feature = "crates")]
pub use cargo_features::{CargoFeature, uses_bytemuck};
pub use cfg::{Cfg, DeprecatedAttribute, GateResolver};
#[cfg(feature = "spec")]
pub use doc_links::{DocLink, DocLinks};
#[cfg(feature = "cli")]
pub use listing::PublicItem;
pub use module::{Module, ModuleContent};
pub use raw::{RawCrate, check_name_collisions, check_type_collisions, plan_raw_module};
pub use rust_type::{GenericParam, Param, Receiver, RustType, Signature};
#[cfg(feature = "crates")]
pub use safe::SafeCrate;
pub(crate) use template::include_templates;
pub use template::{Template, TemplateLine};
