//! Errors, warnings and notes, with their positions in the input files.

mod code;
mod diagnostic;
#[cfg(feature = "excerpts")]
mod excerpts;
mod limits;
mod list;
#[cfg(not(feature = "excerpts"))]
mod positions;
mod span;
mod suggestion;
mod text;

pub use code::Code;
pub use diagnostic::{Diagnostic, Severity};
pub use limits::*;
pub use list::{Diagnostics, Result};
pub use span::*;
pub use suggestion::find_nearest;
pub use text::make_printable;
