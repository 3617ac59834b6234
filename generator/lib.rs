//! Generates raw and safe Rust bindings from the Khronos OpenCL registry.
//!
//! A build script needs only [`Module`], and no Cargo feature. With the feature `crates`, this is
//! what `opencl-bindgen generate` does:
//!
//! ```no_run
//! # #[cfg(feature = "crates")] {
//! use opencl_bindgen::{config::Config, model::Diagnostics, output, source::Store};
//!
//! let config = Config::read("opencl-bindgen.toml")?;
//! let mut warnings = Diagnostics::default();
//! let crates = opencl_bindgen::generate(&config, &Store::from_env()?, &mut warnings)?;
//! output::write(&crates)?;
//! # }
//! # Ok::<(), opencl_bindgen::model::Diagnostics>(())
//! ```

// Some shared helpers have callers only in the subcommands.
#![cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports))]

// The stages. `config`, `model` and `output` export only the items that the documentation shows.
mod c;
#[cfg(feature = "crates")]
pub mod config;
#[cfg(not(feature = "crates"))]
mod config;
mod diagnostics;
mod emit;
mod input;
pub mod model;
#[cfg(feature = "crates")]
pub mod output;
mod parallel;
mod parse;
mod plan;
mod resolve;
mod select;
#[cfg(feature = "crates")]
mod verify;

// The sequence of stages, and its callers.
mod build_script;
#[cfg(feature = "cli")]
mod cli;
#[cfg(feature = "cli")]
mod diff;
#[cfg(feature = "cli")]
mod import;
#[cfg(feature = "cli")]
mod inspect;
#[cfg(feature = "cli")]
mod lint;
mod pipeline;
#[cfg(feature = "cli")]
mod update;

pub use build_script::Module;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub use cli::run_command_line;
#[cfg(fuzzing)]
pub use import::fuzzing::{check_header, parse_header};
#[cfg(feature = "crates")]
pub use pipeline::generate;

/// The locations that releases of the registry are read from.
#[cfg(feature = "crates")]
pub mod source {
    pub use crate::input::Store;
}

#[cfg(all(doctest, feature = "crates"))]
#[doc = include_str!("../docs/configuration.md")]
mod configuration_page {}
