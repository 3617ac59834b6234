//! `lint`: its warnings, and the errors that it shares with the other subcommands.

mod annotation_signatures;
mod invalid_annotations;
mod invalid_overlays;
mod limits;
mod releases;
mod rust_names;
mod valid_overlays;
mod warnings;
mod xml_syntax;
