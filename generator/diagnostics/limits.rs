//! Errors for input that exceeds a limit or uses an unsupported construct.

use super::code::Code;
use super::diagnostic::Diagnostic;
use super::span::Span;

/// The maximum depth of XML elements, C declarations and chains of references.
pub const MAX_DEPTH: usize = 128;

/// Returns the error for more than `limit` of `subject`, which is a plural noun.
pub fn make_count_limit_error(limit: usize, subject: &str, span: &Span) -> Diagnostic {
    Diagnostic::error(Code::LimitExceeded, format!("more than {limit} {subject}")).at(span)
}

/// Returns the error for nesting deeper than [`MAX_DEPTH`].
pub fn make_depth_limit_error(span: &Span) -> Diagnostic {
    Diagnostic::error(Code::LimitExceeded, format!("nested more than {MAX_DEPTH} levels deep"))
        .at(span)
}

/// Returns the error for a construct that the schema or C allows, but the generator does not.
pub fn make_unsupported_error(subject: impl std::fmt::Display, span: &Span) -> Diagnostic {
    Diagnostic::error(Code::Unsupported, format!("{subject} is not supported")).at(span)
}
