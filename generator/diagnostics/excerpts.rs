//! Renders a diagnostic in the style of rustc, with excerpts of the source.

use std::ops::Range;

use annotate_snippets::{AnnotationKind, Element, Group, Level, Origin, Renderer, Snippet};

use super::diagnostic::{Diagnostic, Severity};
use super::span::Span;
use super::text::{MAX_DISPLAYED_LENGTH, make_printable, truncate_text};

impl Diagnostic {
    /// Returns the diagnostic as text, with ANSI colors if `use_color` is true.
    pub fn render(&self, use_color: bool) -> String {
        let level = match self.severity {
            Severity::Note => Level::NOTE,
            Severity::Warning => Level::WARNING,
            Severity::Error => Level::ERROR,
        };
        let excerpts = self.labels.iter().enumerate().flat_map(|(index, (span, label_text))| {
            let kind = if index == 0 { AnnotationKind::Primary } else { AnnotationKind::Context };
            create_excerpt(span, kind, label_text)
        });
        let title = level.primary_title(truncate_text(&self.message)).id(self.code.as_str());
        let help = self.help.as_deref().map(truncate_text);
        let group = Group::with_title(title)
            .elements(excerpts)
            .elements(help.map(|help| Level::HELP.message(make_printable(&help))));
        if use_color { Renderer::styled() } else { Renderer::plain() }.render(&[group])
    }
}

/// Returns the source lines at `span`. It passes only the surrounding text to the renderer, whose
/// time grows with the size of its input.
fn create_excerpt<'a>(span: &'a Span, kind: AnnotationKind, label_text: &str) -> Vec<Element<'a>> {
    let (file, Range { start, end }) = (&span.file, span.range.clone());
    let window = file
        .create_span(start.saturating_sub(MAX_DISPLAYED_LENGTH)..start + MAX_DISPLAYED_LENGTH)
        .range;
    let line_start = (file.text[window.start..start].rfind('\n'))
        .map_or(window.start, |offset| window.start + offset + 1);
    let (line, column) = span.get_line_and_column();
    let label_text = (!label_text.is_empty()).then(|| truncate_text(label_text));
    if file.text[line_start..start].chars().count() + 1 < column {
        // The renderer would count columns from the start of the window, not of the line.
        let origin = Origin::path(&file.name).line(line).char_column(column);
        let text = &file.text[start..window.end];
        let notes =
            [format!("the line is too long to display; at this column it reads: {text:.60}")];
        let notes = (notes.into_iter().chain(label_text))
            .map(|note| Element::from(Level::NOTE.message(make_printable(&note))));
        return [origin.into()].into_iter().chain(notes).collect();
    }
    let range = start - line_start..end.min(window.end) - line_start;
    let snippet = Snippet::source(&file.text[line_start..window.end]).line_start(line);
    vec![snippet.path(&file.name).annotation(kind.span(range).label(label_text)).into()]
}
