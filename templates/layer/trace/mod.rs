//! Prints each call on one line, and a summary at exit.

mod arguments;
mod call;
mod command;
pub mod commands;
mod names;
mod settings;
mod summary;
mod value;

pub use call::Call;
pub use settings::print_note;
pub use summary::print_summary;
