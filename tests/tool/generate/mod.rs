//! `generate`: its input, its output files, and the generated crates under compilers and drivers.

mod all_releases;
mod api_versions;
mod base_crate;
mod c_signatures;
mod c_types;
mod cargo_features;
mod committed_crates;
mod configuration;
mod constant_expressions;
mod enumerations;
mod future_commands;
mod injection;
mod input_files;
mod item_docs;
mod kernels;
mod output_files;
mod output_kinds;
mod packaging;
mod parameter_roles;
mod random_commands;
mod release_lookup;
mod revisions;
mod selection;
mod unusual_declarations;
