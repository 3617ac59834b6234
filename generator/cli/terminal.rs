//! Results go to standard output and diagnostics to standard error, in color on a terminal.

use std::io::{ErrorKind, Write};

use crate::diagnostics::{Code, Diagnostic, Diagnostics};

/// Prints `text` to standard output. A closed pipe, as with `head`, is not an error.
pub fn print_result(text: impl AsRef<[u8]>) -> Result<(), Diagnostic> {
    let mut stdout = anstream::stdout().lock();
    match stdout.write_all(text.as_ref()).and_then(|()| stdout.flush()) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => Err(Diagnostic::error(
            Code::OutputError,
            format!("cannot write to standard output: {error}"),
        )),
        _ => Ok(()),
    }
}

/// Prints `diagnostics` to standard error. A write error is ignored, as it cannot be reported.
pub fn print_diagnostics(diagnostics: &Diagnostics) {
    let text: String =
        diagnostics.iter().map(|diagnostic| diagnostic.render(true) + "\n\n").collect();
    anstream::stderr().write_all(text.as_bytes()).ok();
}
