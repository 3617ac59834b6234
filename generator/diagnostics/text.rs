//! Makes text from the input fit for a message.

/// The maximum length of a message, and of the source text on each side of a position.
pub(super) const MAX_DISPLAYED_LENGTH: usize = 1_000;

pub(super) fn truncate_text(text: &str) -> String {
    match text.char_indices().nth(MAX_DISPLAYED_LENGTH) {
        Some((end, _)) => format!("{}...", &text[..end]),
        None => text.to_owned(),
    }
}

/// Replaces each control character in `text`, such as a line break or an escape, with a space.
pub fn make_printable(text: &str) -> String {
    text.replace(char::is_control, " ")
}
