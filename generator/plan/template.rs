//! The Rust files under `templates/`: their conditions, and the names that they define.
//!
//! A template has two kinds of condition that the generator evaluates:
//!
//! - `#[cfg(has = "NAME ...")]` holds where the output has all of those items, and
//!   `#[cfg(lacks = "NAME ...")]` is its negation. `#![cfg(has = "...")]` at the start of the file
//!   applies to the whole file.
//! - `#[cfg(feature = "...")]` names one of the raw crate's own Cargo features.
//!
//! Parsing the templates with syn would take longer than the rest of generation, so this module
//! relies on rustfmt's layout. Its tests compare the result with syn's for every template.

use std::fmt;

use super::cfg::{Cfg, GateResolver};
use crate::model::{Api, Gate, Safety};

/// A file under `templates/`.
#[derive(Clone, Copy, Debug)]
pub struct Template {
    /// Its path below its back end's directory, without `.rs`.
    pub name: &'static str,
    /// Its contents.
    pub text: &'static str,
}

/// An array of the named templates in one directory of `templates/`.
macro_rules! include_templates {
    ($directory:literal: $($name:literal),+ $(,)?) => {
        [$($crate::plan::Template {
            name: $name,
            text: include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/templates/", $directory, "/", $name, ".rs")),
        }),+]
    };
}
pub(crate) use include_templates;

/// One line of a template whose conditions have been evaluated.
#[derive(Debug, PartialEq, Eq)]
pub enum TemplateLine {
    /// A line that is copied.
    Text(&'static str),
    /// A `cfg` attribute that replaces a condition.
    Cfg {
        /// The condition's indentation.
        indent: &'static str,
        /// The predicate on Cargo features.
        predicate: String,
    },
}

/// A name that a template defines, and that generated names must therefore avoid.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DefinedName {
    /// A public type or trait.
    Type(&'static str),
    /// A function in an inherent `impl` block.
    Method {
        /// The name of the block's type.
        target: &'static str,
        /// The function's name.
        name: &'static str,
    },
}

impl Template {
    /// The value of the file's `has` condition, and the text after it.
    fn split_file_condition(&self) -> (&'static str, &'static str) {
        // rustfmt moves a long condition to a line of its own.
        match self.text.strip_prefix("#![cfg(").and_then(|rest| rest.split_once(")]")) {
            Some((condition, body)) => {
                (condition.split('"').nth(1).unwrap_or_default(), body.trim_start())
            }
            None => ("", self.text),
        }
    }

    /// The C names that the whole file requires.
    pub fn iter_required_names(&self) -> impl Iterator<Item = &'static str> + use<> {
        self.split_file_condition().0.split_whitespace().filter(|word| *word != "\\")
    }

    /// The gate of the whole file.
    pub fn compute_gate(&self, api: &Api) -> Gate {
        compute_presence_gate(api, self.iter_required_names())
    }

    /// The lines for one output. A condition that always holds is removed. One that never holds is
    /// removed with the item, statement or match arm that it applies to.
    pub fn evaluate_conditions(&self, gates: GateResolver) -> Vec<TemplateLine> {
        let gate = self.compute_gate(gates.api);
        let assumed: Vec<_> = gate.iter_features().filter(|_| gate.0.len() == 1).collect();
        let mut output = Vec::new();
        let pop_text_if = |output: &mut Vec<TemplateLine>, predicate: fn(&str) -> bool| {
            output.pop_if(|last| matches!(last, TemplateLine::Text(text) if predicate(text)));
        };
        let mut lines = self.split_file_condition().1.lines();
        while let Some(line) = lines.next() {
            let (indent, code) = split_indent(line);
            match evaluate_condition(gates, code, &assumed) {
                // Removing an item leaves no double blank line, and none next to a brace.
                None if line.is_empty()
                    && matches!(output.last(), Some(TemplateLine::Text(last)) if last.is_empty() || last.ends_with('{')) =>
                    {}
                None => {
                    if code.starts_with('}') {
                        pop_text_if(&mut output, str::is_empty);
                    }
                    output.push(TemplateLine::Text(line));
                }
                Some(Cfg::Always) => {}
                Some(Cfg::If(predicate)) => output.push(TemplateLine::Cfg { indent, predicate }),
                Some(Cfg::Never) => {
                    let belongs_to_item = |last: &mut TemplateLine| match last {
                        TemplateLine::Text(text) => is_attribute_or_comment(text),
                        TemplateLine::Cfg { .. } => true,
                    };
                    while output.pop_if(belongs_to_item).is_some() {}
                    lines.nth(count_item_lines(lines.clone(), indent) - 1);
                }
            }
        }
        pop_text_if(&mut output, str::is_empty);
        output
    }

    /// The types and methods that the file defines under any condition.
    pub fn iter_defined_names(&self) -> impl Iterator<Item = DefinedName> + use<> {
        const TYPE_KEYWORDS: [&str; 5] = ["struct ", "enum ", "trait ", "unsafe trait ", "type "];
        let mut impl_target = None;
        self.text.lines().filter_map(move |line| {
            if line.starts_with('}') {
                impl_target = None;
            } else if let Some(header) = line.strip_prefix("impl") {
                impl_target = parse_inherent_impl_target(header);
            }
            let code = line.trim_start();
            if !code.starts_with("pub")
                && !code.starts_with("fn ")
                && !code.starts_with("unsafe fn ")
            {
                return None;
            }
            let definition = code.strip_prefix("pub ").and_then(|rest| {
                TYPE_KEYWORDS.iter().find_map(|keyword| rest.strip_prefix(keyword))
            });
            match definition {
                Some(rest) => Some(DefinedName::Type(take_identifier(rest))),
                None => {
                    let target = impl_target.filter(|_| line.len() - code.len() == 4)?;
                    let name = take_identifier(code.split_once("fn ")?.1);
                    Some(DefinedName::Method { target, name })
                }
            }
        })
    }
}

/// The gate under which `api` has all of `names`. A command counts only if its signature is the
/// annotated one, because templates are written against that signature.
pub fn compute_presence_gate<'a>(api: &Api, names: impl IntoIterator<Item = &'a str>) -> Gate {
    let compute_name_gate = |name: &str| {
        let command = api.commands.get(name);
        let command = command.filter(|command| command.wrapper.safety != Safety::Unreviewed);
        let constant_gate = || Some(&api.constants.get(name)?.gate);
        match command.map(|command| &command.gate).or_else(constant_gate) {
            _ if api.customized_names.contains(name) => Gate::never(),
            Some(gate) if !gate.is_never() => gate.clone(),
            None if !api.types.contains_key(name) => Gate::never(),
            _ => Gate::always(),
        }
    };
    let gate =
        names.into_iter().fold(Gate::always(), |all, name| all.and(&compute_name_gate(name)));
    api.simplify_gate(&gate, &[])
}

/// The `cfg` for a line that is one of the generator's conditions; `None` for any other line.
fn evaluate_condition(gates: GateResolver, code: &str, assumed: &[&str]) -> Option<Cfg> {
    let (key, value) = code.strip_prefix("#[cfg(")?.strip_suffix("\")]")?.split_once(" = \"")?;
    let resolve_presence =
        || gates.resolve_gate(&compute_presence_gate(gates.api, value.split_whitespace()), assumed);
    match key {
        "feature" => Some(gates.resolve_cargo_feature(value)),
        "has" => Some(resolve_presence()),
        "lacks" => Some(resolve_presence().negate()),
        _ => None,
    }
}

/// Whether `line` is an outer attribute or a comment, which belongs to the code after it.
fn is_attribute_or_comment(line: &str) -> bool {
    let code = line.trim_start();
    code.starts_with("#[") || code.starts_with("//") && !code.starts_with("//!")
}

/// Splits `line` into its indentation and its code.
pub(super) fn split_indent(line: &str) -> (&str, &str) {
    line.split_at(line.len() - line.trim_ascii_start().len())
}

/// The number of lines of the item, statement or match arm that `lines` start with, at `indent`.
pub(super) fn count_item_lines<'a>(lines: impl Iterator<Item = &'a str>, indent: &str) -> usize {
    let (mut line_count, mut can_end) = (1, false);
    for (index, line) in lines.enumerate().filter(|(_, line)| !line.is_empty()) {
        let (line_indent, code) = split_indent(line);
        let is_continuation =
            line_indent.len() > indent.len() || code.starts_with(['.', '}', ')', ']']);
        if line_indent.len() < indent.len() || can_end && !is_continuation {
            break;
        }
        line_count = index + 1;
        can_end = !is_attribute_or_comment(line) && line.ends_with([';', ',', '}']);
    }
    line_count
}

/// The type's name in the text after `impl`; `None` for a trait implementation.
fn parse_inherent_impl_target(header: &'static str) -> Option<&'static str> {
    let ty = match header.strip_prefix(' ') {
        _ if header.contains(" for ") => return None,
        Some(ty) => ty,
        None => header.split_once("> ")?.1,
    };
    Some(take_identifier(ty.trim_prefix("crate::").trim_prefix("ext::")))
}

fn take_identifier(text: &str) -> &str {
    text.split(|c: char| !c.is_alphanumeric() && c != '_').next().unwrap_or_default()
}

impl fmt::Display for TemplateLine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Text(text) => f.write_str(text),
            Self::Cfg { indent, predicate } => write!(f, "{indent}#[cfg({predicate})]"),
        }
    }
}

#[cfg(all(test, feature = "cli"))]
mod tests {
    use super::*;
    use crate::model::Set;
    use crate::plan::tests::resolve_sample;

    fn render(text: &'static str) -> String {
        let gates = GateResolver { api: &resolve_sample(), linkage: None };
        let lines = Template { name: "test", text }.evaluate_conditions(gates);
        lines.iter().map(|line| format!("{line}\n")).collect()
    }

    #[test]
    fn conditions_become_cargo_features() {
        assert_eq!(render("#[cfg(has = \"clFinish\")]\nfn a() {}\n"), "fn a() {}\n");
        assert_eq!(
            render("    #[cfg(has = \"clFinish clRetainDevice\")]\n    fn a() {}\n"),
            "    #[cfg(feature = \"v1_2\")]\n    fn a() {}\n"
        );
        assert_eq!(
            render("#[cfg(lacks = \"clRetainDevice\")]\nfn a() {}\n"),
            "#[cfg(not(feature = \"v1_2\"))]\nfn a() {}\n"
        );
    }

    #[test]
    fn file_condition_is_assumed_inside_the_file() {
        let text = "#![cfg(\n    has = \"clFinish \\\n clRetainDevice\"\n)]\n\
                    #[cfg(has = \"clRetainDevice\")]\nfn a() {}\n";
        let names: Vec<_> = Template { name: "test", text }.iter_required_names().collect();
        assert_eq!(names, ["clFinish", "clRetainDevice"]);
        assert_eq!(render(text), "fn a() {}\n");
    }

    #[test]
    fn false_condition_removes_the_item_with_its_docs() {
        let text = "impl A {\n    fn a() {}\n\n    /// Docs.\n    #[cfg(has = \"clMissing\")]\n    \
                    #[inline]\n    fn b(\n        c: u8,\n    ) {\n        d();\n    }\n}\n";
        assert_eq!(render(text), "impl A {\n    fn a() {}\n}\n");
    }

    #[test]
    fn false_condition_removes_every_line_of_a_statement() {
        for statement in [
            "a.b()\n        .c()\n        .d();",
            "A { b }\n        .c();",
            "a(|| {\n        b();\n\n        c();\n    })\n    .d();",
            "match a {\n        _ => b,\n    }\n    .c();",
            "let a =\n        b;",
        ] {
            for rest in ["", "    e();\n", "    {\n        e();\n    }\n"] {
                let text =
                    format!("{{\n    #[cfg(has = \"clMissing\")]\n    {statement}\n{rest}}}\n");
                assert_eq!(render(text.leak()), format!("{{\n{rest}}}\n"), "{statement}");
            }
        }
    }

    /// Whether `code` is exactly one of the nodes that a condition can apply to.
    fn is_single_node(code: &str) -> bool {
        let parse = |open: &str| syn::parse_str::<syn::Stmt>(&format!("{open} {{ {code} }}"));
        matches!(parse(""), Ok(syn::Stmt::Expr(syn::Expr::Block(it), _)) if it.block.stmts.len() == 1)
            || syn::parse_str::<syn::Arm>(code).is_ok()
            || syn::parse_str::<syn::TraitItem>(code).is_ok()
            || matches!(parse("struct A"), Ok(syn::Stmt::Item(syn::Item::Struct(it))) if it.fields.len() == 1)
            || matches!(parse("enum A"), Ok(syn::Stmt::Item(syn::Item::Enum(it))) if it.variants.len() == 1)
            || code.strip_suffix(',').is_some_and(|code| {
                syn::parse_str::<syn::Expr>(code).is_ok()
                    || syn::parse_str::<syn::FieldValue>(code).is_ok()
            })
    }

    #[test]
    fn every_condition_applies_to_one_syntax_node() {
        assert!(!is_single_node("a(); b();") && !is_single_node(".a();"));
        for template in iter_template_files() {
            let lines: Vec<_> = template.text.lines().collect();
            for (index, line) in lines.iter().enumerate() {
                let (indent, code) = split_indent(line);
                if code.starts_with("#[cfg(") && code.ends_with("\")]") {
                    let line_count = count_item_lines(lines[index + 1..].iter().copied(), indent);
                    let code = lines[index + 1..][..line_count].join("\n").replace('$', "");
                    assert!(is_single_node(&code), "{}:{}:\n{code}", template.name, index + 1);
                }
            }
        }
    }

    fn iter_template_files() -> impl Iterator<Item = Template> {
        let root = concat!(env!("CARGO_MANIFEST_DIR"), "/templates");
        let entries = ["safe", "sys"].map(|it| walkdir::WalkDir::new(format!("{root}/{it}")));
        let paths = entries.into_iter().flatten().map(|entry| entry.unwrap().into_path());
        paths.filter(|path| path.extension().is_some_and(|it| it == "rs")).map(|path| Template {
            name: path.display().to_string().leak(),
            text: std::fs::read_to_string(path).unwrap().leak(),
        })
    }

    #[test]
    fn every_template_is_valid_rust_under_any_conditions() {
        let (sample, empty) = (resolve_sample(), Api::default());
        for (template, api) in iter_template_files().flat_map(|it| [(it, &sample), (it, &empty)]) {
            let lines = template.evaluate_conditions(GateResolver { api, linkage: None });
            let text: String = lines.iter().map(|line| format!("{line}\n")).collect();
            assert!(syn::parse_file(&text).is_ok(), "{}", template.name);
            assert!(
                !text.contains("has = \"") && !text.contains("lacks = \""),
                "{}",
                template.name
            );
        }
    }

    #[test]
    fn defined_names_agree_with_syn() {
        let is_root_template =
            |it: &Template| it.name.contains("/safe/") && !it.name.contains("/runtime/");
        for template in iter_template_files().filter(is_root_template) {
            let scanned: Set<_> = (template.iter_defined_names())
                .map(|defined| match defined {
                    DefinedName::Type(name) => name.to_owned(),
                    DefinedName::Method { target, name } => format!("{target}::{name}"),
                })
                .collect();
            for item in syn::parse_file(template.text).unwrap().items {
                let names = match item {
                    syn::Item::Struct(syn::ItemStruct { vis, ident, .. })
                    | syn::Item::Enum(syn::ItemEnum { vis, ident, .. })
                    | syn::Item::Trait(syn::ItemTrait { vis, ident, .. })
                    | syn::Item::Type(syn::ItemType { vis, ident, .. })
                        if matches!(vis, syn::Visibility::Public(_)) =>
                    {
                        vec![ident.to_string()]
                    }
                    syn::Item::Impl(block) if block.trait_.is_none() => list_methods(&block),
                    _ => Vec::new(),
                };
                for name in names {
                    assert!(scanned.contains(&name), "`{name}` in {}", template.name);
                }
            }
        }
    }

    fn list_methods(block: &syn::ItemImpl) -> Vec<String> {
        let syn::Type::Path(ty) = &*block.self_ty else { return Vec::new() };
        let target = &ty.path.segments.last().unwrap().ident;
        let methods = block.items.iter().filter_map(|item| match item {
            syn::ImplItem::Fn(method) => Some(format!("{target}::{}", method.sig.ident)),
            _ => None,
        });
        methods.collect()
    }
}
