//! End-to-end tests of the command line and the build-script API, with one module for each
//! subcommand. They share one binary so that it is linked once.

#![cfg(feature = "cli")]

mod architecture;
mod build_script;
mod command_line;
mod compatibility;
mod diagnostics;
mod diff;
mod generate;
mod header;
mod help;
mod import;
mod install;
mod lint;
mod list;
mod loader_layer;
mod manual;
mod new;
mod profile;
mod progress;
mod show;
mod specification;
mod stub_driver;
mod support;
mod update;
