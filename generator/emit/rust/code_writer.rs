//! Builds the text of one Rust file.
//!
//! Function bodies are tokens, which prettyplease formats. Docs, attributes and one-line
//! declarations are text, which is several times as fast and allows blank lines between items.

use std::fmt::{Display, Write};
use std::sync::Arc;

use proc_macro2::TokenStream;
use quote::quote;

use super::tokens::tokens_to_string;
use crate::plan::raw::Field;
use crate::plan::{Cfg, DeprecatedAttribute, GateResolver, Signature, Template, TemplateLine};

/// The column at which docs and signatures are wrapped.
const MAX_WIDTH: usize = 100;
const INDENT: &str = "    ";

/// The lines that add the specification's prose to a doc comment, by C name.
pub type SpecificationDocs = Arc<crate::model::Map<String, String>>;

#[derive(Default)]
pub struct CodeWriter {
    specification: Option<SpecificationDocs>,
    text: String,
    depth: usize,
    /// The marker of the last line, if it is a doc comment.
    doc_marker: Option<&'static str>,
    /// Whether the last line belongs to a list item in a doc comment.
    is_in_doc_list: bool,
    /// Whether a blank line precedes the next line.
    has_pending_blank_line: bool,
}

impl CodeWriter {
    /// Starts a file with the inner doc comment `docs`.
    pub fn new(docs: &str) -> Self {
        let mut out = Self { text: String::with_capacity(4096), ..Self::default() };
        docs.split("\n\n").for_each(|paragraph| out.write_paragraph("//!", paragraph));
        out.write_blank_line();
        out
    }

    /// Starts a file that imports every name of its parent module.
    pub fn new_child_module(docs: &str) -> Self {
        let mut out = Self::new(docs);
        out.write_line("use super::*;");
        out.write_blank_line();
        out
    }

    /// Sets the docs that [`Self::write_specification`] writes.
    pub fn with_specification(self, docs: &SpecificationDocs) -> Self {
        Self { specification: Some(Arc::clone(docs)), ..self }
    }

    /// Ends the next item's docs with the specification's prose for `c_name`, if there is any.
    pub fn write_specification(&mut self, c_name: &str) {
        let specification = self.specification.take();
        if let Some(lines) = specification.as_ref().and_then(|docs| docs.get(c_name)) {
            self.write_lines(lines);
        }
        self.specification = specification;
    }

    pub fn finish(self) -> String {
        self.text
    }

    fn start_line(&mut self) -> &mut String {
        if std::mem::take(&mut self.has_pending_blank_line) {
            self.text.push('\n');
        }
        (0..self.depth).for_each(|_| self.text.push_str(INDENT));
        (self.doc_marker, self.is_in_doc_list) = (None, false);
        &mut self.text
    }

    pub fn write_line(&mut self, line: impl Display) {
        writeln!(self.start_line(), "{line}").expect("writing to a `String` cannot fail");
    }

    /// Writes each line of `text` at the current indentation.
    pub fn write_lines(&mut self, text: &str) {
        for line in text.lines() {
            match line {
                "" => self.write_blank_line(),
                _ => self.start_line().extend([line, "\n"]),
            }
        }
    }

    /// Writes a blank line, unless the file has just started or the block ends next.
    pub fn write_blank_line(&mut self) {
        self.has_pending_blank_line = !self.text.is_empty();
        self.doc_marker = None;
    }

    /// Writes `header {`, the indented `body`, `}` and a blank line.
    pub fn write_block(&mut self, header: impl Display, body: impl FnOnce(&mut Self)) {
        self.write_delimited(format_args!("{header} {{"), "}", body);
        self.write_blank_line();
    }

    /// Writes the indented `body` between the lines `open` and `close`.
    pub fn write_delimited(
        &mut self,
        open: impl Display,
        close: &str,
        body: impl FnOnce(&mut Self),
    ) {
        self.write_line(open);
        self.write_indented(body);
        self.write_line(close);
    }

    pub fn write_indented(&mut self, body: impl FnOnce(&mut Self)) {
        self.depth += 1;
        body(self);
        self.depth -= 1;
        self.has_pending_blank_line = false;
    }

    pub fn write_field(&mut self, Field { name, ty }: &Field) {
        self.write_line(format_args!("pub {name}: {ty},"));
    }

    /// Writes `head`, `signature` and `terminator`. If they exceed one line, each parameter gets one.
    pub fn write_signature(&mut self, head: impl Display, signature: &Signature, terminator: &str) {
        let mut line = String::with_capacity(512);
        write!(line, "{head}{signature}{terminator}").expect("writing to a `String` cannot fail");
        if INDENT.len() * self.depth + line.len() <= MAX_WIDTH {
            return self.start_line().extend([&line, "\n"]);
        }
        let close = format!("){}{terminator}", signature.format_result());
        self.write_delimited(
            format_args!("{head}{}(", signature.format_generics()),
            &close,
            |out| {
                signature
                    .receiver
                    .iter()
                    .for_each(|receiver| out.write_line(format_args!("{receiver},")));
                signature.params.iter().for_each(|param| out.write_line(format_args!("{param},")));
            },
        );
    }

    /// Writes a statement or an expression on one line, without running the formatter.
    pub fn write_statement(&mut self, tokens: TokenStream) {
        self.write_line(tokens_to_string(tokens));
    }

    /// Writes a formatted item and a blank line. Each [`make_comment`] in it becomes a comment.
    pub fn write_item(&mut self, tokens: TokenStream) {
        let text = cfg_select! {
            feature = "crates" => {
                prettyplease::unparse(&syn::parse2(tokens).expect("the generator emits valid Rust"))
            }
            // A module has only some short items, which do not justify compiling the formatter.
            _ => tokens.to_string(),
        };
        for line in text.lines() {
            // prettyplease prints a doc attribute on a line of its own.
            let (indent, code) = line.split_at(line.len() - line.trim_ascii_start().len());
            match code.strip_prefix("///") {
                Some(comment) => self.start_line().extend([indent, "//", comment, "\n"]),
                None => self.start_line().extend([line, "\n"]),
            }
        }
        self.write_blank_line();
    }

    /// Writes one paragraph of the next item's docs.
    pub fn write_doc(&mut self, markdown: impl AsRef<str>) {
        self.write_paragraph("///", markdown.as_ref());
    }

    /// Writes a C code block in the next item's docs.
    pub fn write_c_doc(&mut self, code: &str) {
        self.write_doc("```c");
        code.lines().chain(["```"]).for_each(|line| self.start_line().extend(["/// ", line, "\n"]));
        self.doc_marker = Some("///");
    }

    fn write_paragraph(&mut self, marker: &'static str, markdown: &str) {
        if self.doc_marker == Some(marker) {
            self.write_line(marker);
        }
        self.write_wrapped(marker, [" ", " "], markdown);
    }

    /// Writes one item of a list in the next item's docs.
    pub fn write_doc_list_item(&mut self, markdown: &str) {
        if !self.is_in_doc_list {
            self.write_line("///");
        }
        self.write_wrapped("///", [" - ", "   "], markdown);
        self.is_in_doc_list = true;
    }

    /// `prefixes` follow `marker` on the first line and on the other lines.
    fn write_wrapped(&mut self, marker: &'static str, mut prefixes: [&str; 2], markdown: &str) {
        let max_len = MAX_WIDTH - marker.len() - prefixes[0].len() - INDENT.len() * self.depth;
        let mut rest = markdown.trim();
        while !rest.is_empty() {
            let (line, remainder) = rest.split_at(find_line_end(rest, max_len));
            self.start_line().extend([marker, prefixes[0], line, "\n"]);
            prefixes[0] = prefixes[1];
            rest = remainder.trim_start();
        }
        self.doc_marker = Some(marker);
    }

    /// Makes rustdoc find the next item, `rust_name`, by `c_name`.
    pub fn write_doc_alias(&mut self, c_name: &str, rust_name: &str) {
        if c_name != rust_name {
            self.write_line(format_args!("#[doc(alias = \"{c_name}\")]"));
        }
    }

    /// Gates the next item on `cfg`, which must not be [`Cfg::Never`].
    pub fn write_cfg(&mut self, cfg: &Cfg) {
        if let Cfg::If(predicate) = cfg {
            self.write_line(format_args!("#[cfg({predicate})]"));
        }
    }

    pub fn write_deprecation(&mut self, attribute: &Option<DeprecatedAttribute>) {
        let Some(DeprecatedAttribute { since, cfg }) = attribute else { return };
        let note = since.map_or_default(|version| format!(" = \"since OpenCL {version}\""));
        match cfg {
            Cfg::If(predicate) => {
                self.write_line(format_args!("#[cfg_attr({predicate}, deprecated{note})]"));
            }
            Cfg::Always | Cfg::Never => self.write_line(format_args!("#[deprecated{note}]")),
        }
    }
}

/// The length of the first line of `paragraph`: at most `max_len` if it can be broken before that.
pub fn find_line_end(paragraph: &str, max_len: usize) -> usize {
    if paragraph.len() <= max_len {
        return paragraph.len();
    }
    // A line that starts with other punctuation or with a digit could start a list or a heading.
    let is_break = |&offset: &usize| {
        paragraph.as_bytes()[offset] == b' '
            && paragraph[offset + 1..].starts_with(|c: char| c.is_alphabetic() || "`[(".contains(c))
    };
    let mut offsets = (0..=max_len).rev().chain(max_len + 1..paragraph.len());
    offsets.find(is_break).unwrap_or(paragraph.len())
}

/// A comment before a statement. Tokens cannot hold one, so it is a doc attribute until
/// [`CodeWriter::write_item`] prints it.
pub fn make_comment(text: &str) -> TokenStream {
    let text = format!(" {text}");
    quote!(#[doc = #text])
}

/// The text of `template` with its conditions evaluated.
pub fn render_template(template: &Template, gates: GateResolver) -> String {
    let mut text = String::with_capacity(template.text.len());
    for line in template.evaluate_conditions(gates) {
        match line {
            TemplateLine::Text(line) => text.extend([line, "\n"]),
            TemplateLine::Cfg { .. } => text.extend([&line.to_string(), "\n"]),
        }
    }
    text
}

/// Adds the specification's prose to each item of the rendered `template` that has a doc alias.
pub fn add_specification(template: String, docs: &SpecificationDocs) -> String {
    if docs.is_empty() {
        return template;
    }
    let (mut text, mut rest) = (String::new(), template.as_str());
    for line in template.split_inclusive('\n') {
        let code = line.trim_start();
        if code.starts_with("#[doc(alias") {
            let indent = &line[..line.len() - code.len()];
            let aliases = rest.split(']').next().unwrap_or_default().split('"').skip(1).step_by(2);
            let lines = aliases.filter_map(|alias| docs.get(alias)).flat_map(|docs| docs.lines());
            lines.for_each(|line| text.extend([indent, line, "\n"]));
        }
        text.push_str(line);
        rest = &rest[line.len()..];
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    #[cfg(feature = "crates")]
    fn only_doc_attributes_become_comments() {
        let (mut out, comment) = (CodeWriter::default(), make_comment("SAFETY: a reason."));
        out.write_item(quote!(fn f() { #comment g("/// text"); }));
        assert_eq!(out.finish(), "fn f() {\n    // SAFETY: a reason.\n    g(\"/// text\");\n}\n");
    }

    #[test]
    fn wrapped_docs_start_no_list() {
        assert_eq!(find_line_end("one two - three", 8), "one".len());
        assert_eq!(find_line_end("unbreakable 1. word", 4), "unbreakable 1.".len());
        assert_eq!(find_line_end("äöü ä", 3), "äöü".len());
    }
}
