//! The text that `list` and `show` print.

mod detail_view;
mod list;
mod show;
mod table;

pub use list::{list_extensions, list_releases, list_versions};
pub use show::describe_subject;
