//! Tests of the safe crate against the stub driver, which records calls and injects faults.

#![allow(deprecated, reason = "deprecated commands are tested too")]

mod call_overhead;
mod commands;
mod compile_fail;
mod conversions;
mod getters;
mod harness;
mod initialization;
mod pci_identity;
mod revisions;
mod safety_regressions;
