//! A C preprocessor that keeps comments, macro definitions and conditions, and opens no files.

mod conditions;
mod macros;
mod predefined;
mod scanner;

use std::ops::Range;
use std::sync::Arc;

pub use conditions::Condition;
use conditions::ConditionEvaluator;
pub use macros::{Macro, MacroTable};
pub use predefined::{create_prelude, mentions_pointer_size};
pub use scanner::{Token, create_fragment, find_closing_parenthesis, get_text, scan_file};

use crate::c::{DataModel, is_identifier};
use crate::diagnostics::{
    Code, Diagnostic, MAX_DEPTH, SourceFile, Span, make_depth_limit_error, make_printable,
};
use crate::model::Api;

/// The start of a token that stands for a `#pragma`. The rest of its text is the pragma.
pub const PRAGMA_PREFIX: &str = "#pragma ";

const INACTIVE_GROUP_MESSAGE: &str = "the declarations in this inactive group are skipped";

/// One header after preprocessing.
pub struct Unit<'a> {
    pub file: &'a Arc<SourceFile>,
    /// The tokens of the active groups, with macros expanded.
    pub tokens: Vec<Token<'a>>,
    /// The comments of the active groups that start a line.
    pub comments: Vec<Range<usize>>,
    /// The active conditional groups, in the order of their ends.
    pub groups: Vec<Range<usize>>,
    /// Each offset at which the condition changes, and the new condition.
    conditions: Vec<(usize, Condition)>,
    /// The paths of its `#include` directives.
    pub includes: Vec<String>,
    /// Warnings about inactive groups that have declarations, and about directives.
    pub warnings: Vec<Diagnostic>,
}

impl Unit<'_> {
    pub fn get_condition(&self, offset: usize) -> Condition {
        let count = self.conditions.partition_point(|(start, _)| *start <= offset);
        self.conditions[..count].last().map(|(_, condition)| condition.clone()).unwrap_or_default()
    }
}

/// An open `#if`, and the state of its current group.
struct Conditional<'a> {
    /// The directive that starts the current group.
    directive: Span,
    expression: Vec<Token<'a>>,
    is_active: bool,
    /// Whether no later group can be active.
    is_finished: bool,
    /// Whether a declaration in the group needs no further warning.
    is_reported: bool,
    condition: Condition,
}

pub struct Preprocessor<'a> {
    pub table: MacroTable<'a>,
    api: &'a Api,
    data_model: DataModel,
    stack: Vec<Conditional<'a>>,
}

impl<'a> Preprocessor<'a> {
    pub fn new(api: &'a Api, data_model: DataModel) -> Self {
        Self { table: MacroTable::default(), api, data_model, stack: Vec::new() }
    }

    /// Preprocesses `file`. Its macros stay defined for later files.
    pub fn process_file(
        &mut self,
        file: &'a Arc<SourceFile>,
        file_index: Option<usize>,
    ) -> Result<Unit<'a>, Diagnostic> {
        let scanned = scan_file(file)?;
        let (tokens, comments, groups, conditions, includes, warnings) = Default::default();
        let mut unit = Unit { file, tokens, comments, groups, conditions, includes, warnings };
        let (mut comments, mut pending) = (scanned.comments.into_iter().peekable(), Vec::new());
        let file_span = file.create_span(0..0);
        for line in scanned.lines {
            while let Some(comment) = comments.next_if(|comment| comment.start < line[0].offset) {
                unit.comments.extend(self.is_active().then_some(comment));
            }
            if !self.is_active() {
                self.report_inactive_line(&line, &mut unit);
            }
            if line[0].text == "#" {
                unit.tokens.extend(self.table.expand(&std::mem::take(&mut pending), &file_span)?);
                self.process_directive(&line, file_index, &mut unit)?;
            } else if self.is_active() {
                pending.extend(line);
            }
        }
        unit.tokens.extend(self.table.expand(&pending, &file_span)?);
        match self.stack.pop() {
            Some(open) => Err(make_syntax_error("this group has no `#endif`", &open.directive)),
            None => Ok(unit),
        }
    }

    fn is_active(&self) -> bool {
        self.stack.last().is_none_or(|conditional| conditional.is_active)
    }

    fn get_condition(&self) -> Condition {
        self.stack.last().map(|conditional| conditional.condition.clone()).unwrap_or_default()
    }

    fn process_directive(
        &mut self,
        line: &[Token<'a>],
        file_index: Option<usize>,
        unit: &mut Unit<'a>,
    ) -> Result<(), Diagnostic> {
        let [hash, keyword, operands @ ..] = line else { return Ok(()) };
        let span = unit.file.create_span(hash.offset..keyword.offset + keyword.text.len());
        let name = get_text(operands, 0);
        match &*keyword.text {
            "if" | "ifdef" | "ifndef" if self.stack.len() == MAX_DEPTH => {
                return Err(make_depth_limit_error(&span));
            }
            "if" | "ifdef" | "ifndef" => self.start_group(line, !self.is_active(), span, unit),
            "elif" | "elifdef" | "elifndef" | "else" | "endif" => {
                let Some(previous) = self.stack.pop() else {
                    return Err(make_syntax_error("this directive has no `#if`", &span));
                };
                if previous.is_active {
                    unit.groups.push(previous.directive.range.start..hash.offset);
                }
                if keyword.text == "endif" {
                    unit.conditions.push((hash.offset, self.get_condition()));
                } else {
                    // The declarations for C++ have an equivalent for C in the next group.
                    if join_tokens(&previous.expression) == "defined __cplusplus" {
                        unit.warnings
                            .pop_if(|it| it.get_primary_span() == Some(&previous.directive));
                    }
                    self.start_group(line, previous.is_finished, span, unit);
                }
            }
            _ if !self.is_active() => {}
            // An empty definition for Linux would lose the calling convention of 32-bit Windows.
            "define" if matches!(name, "CL_API_CALL" | "CL_CALLBACK") => {}
            "define" if is_identifier(name) => {
                let name = operands[0].get_span(unit.file).wrap(name.to_owned());
                let definition = Macro::parse(name, &operands[1..], file_index);
                self.table.macros.insert(definition.name.value.clone(), definition);
            }
            "undef" => drop(self.table.macros.swap_remove(name)),
            "include" | "include_next" | "import" => {
                let path = get_include_path(operands);
                unit.tokens.extend(get_packing_pragma(&path).map(|it| create_pragma(it, hash)));
                unit.includes.push(path);
            }
            "pragma" => unit.tokens.push(create_pragma(&join_tokens(operands), hash)),
            "line" | "warning" | "ident" => {}
            _ => {
                let directive = join_tokens(&line[1..line.len().min(12)]);
                let message = format!("`#{}` is skipped", make_printable(&directive));
                unit.warnings
                    .push(Diagnostic::warning(Code::SkippedDeclaration, message).at(&span));
            }
        }
        Ok(())
    }

    /// Starts the group of the directive `line`. With `is_finished`, it is inactive.
    fn start_group(&mut self, line: &[Token<'a>], is_finished: bool, span: Span, unit: &mut Unit) {
        let prefix: &[&str] = match &*line[1].text {
            "ifdef" | "elifdef" => &["defined"],
            "ifndef" | "elifndef" => &["!", "defined"],
            "else" => &["1"],
            _ => &[],
        };
        let operands = line[2..].iter().take([usize::MAX, 1, 1][prefix.len()]);
        let prefix = prefix.iter().map(|text| Token::new(*text, line[1].offset));
        let operands = operands.filter(|_| line[1].text != "else").cloned();
        let expression: Vec<_> = prefix.chain(operands).collect();
        let evaluator =
            ConditionEvaluator { table: &self.table, api: self.api, data_model: self.data_model };
        let result = if is_finished { Ok(false) } else { evaluator.evaluate(&expression, &span) };
        let is_active = matches!(result, Ok(true));
        let mut condition = self.get_condition();
        if is_active {
            condition = evaluator.derive_condition(&expression, &condition, &span);
            unit.conditions.push((span.range.start, condition.clone()));
        }
        if let Err(error) = &result {
            let message = format!("every group of this condition is skipped: {}", error.message);
            unit.warnings.push(Diagnostic::warning(Code::SkippedDeclaration, message).at(&span));
        }
        self.stack.push(Conditional {
            directive: span,
            is_active,
            is_finished: is_finished || !matches!(result, Ok(false)),
            is_reported: result.is_err() || self.is_disabled_by_header(&expression),
            expression,
            condition,
        });
    }

    /// Whether `expression` is `0`, or guards a copy of what an earlier line has defined.
    fn is_disabled_by_header(&self, expression: &[Token]) -> bool {
        match [0, 1, 2, 3].map(|index| get_text(expression, index)) {
            ["0", "", ..] => true,
            ["!", "defined", "(", name] | ["!", "defined", name, _] => {
                self.table.macros.get(name).is_some_and(|it| it.file_index.is_some())
            }
            _ => false,
        }
    }

    /// Warns once about an inactive group that has a declaration or a new macro with a value.
    fn report_inactive_line(&mut self, line: &[Token], unit: &mut Unit) {
        let api = self.api;
        let Some(group) = self.stack.iter_mut().find(|group| !group.is_active) else { return };
        let is_significant = match [0, 1, 2, 3].map(|index| get_text(line, index)) {
            _ if group.is_reported => false,
            ["#", "define", _, "" | "extern" | "__declspec"] => false,
            ["#", "define", name, _] => {
                api.get_item(name).is_none()
                    && !group.expression.iter().take(16).any(|token| token.text == name)
            }
            ["#", keyword, name, _] => (keyword, name) == ("pragma", "pack"),
            ["typedef", ty, name, ";"] => {
                [ty, name].iter().any(|name| api.get_item(name).is_none())
            }
            _ => line.iter().any(|token| token.text == ";" || token.text == ","),
        };
        if is_significant {
            group.is_reported = true;
            let warning = Diagnostic::warning(Code::SkippedDeclaration, INACTIVE_GROUP_MESSAGE)
                .at(&group.directive)
                .help("conditions are evaluated as GCC does for Linux; `-D NAME` defines a macro");
            unit.warnings.push(warning);
        }
    }
}

pub fn is_inactive_group_warning(warning: &Diagnostic) -> bool {
    warning.message == INACTIVE_GROUP_MESSAGE
}

fn make_syntax_error(message: &str, span: &Span) -> Diagnostic {
    Diagnostic::error(Code::CSyntax, message).at(span)
}

pub fn join_tokens(tokens: &[Token]) -> String {
    Vec::from_iter(tokens.iter().map(|token| &*token.text)).join(" ")
}

fn create_pragma<'a>(text: &str, position: &Token) -> Token<'a> {
    Token { is_expandable: false, ..Token::new([PRAGMA_PREFIX, text].concat(), position.offset) }
}

/// Returns the path in the `operands` of an `#include`.
pub fn get_include_path(operands: &[Token]) -> String {
    let text: String = operands.iter().map(|token| &*token.text).collect();
    text.trim_matches(['<', '>', '"']).to_owned()
}

/// Returns the pragma that a packing header of the Windows SDK contains. Any other header with
/// the word `pack` in its name sets an unknown packing.
fn get_packing_pragma(path: &str) -> Option<&'static str> {
    let name = path.rsplit(['/', '\\']).next()?.to_ascii_lowercase();
    Some(match name.strip_suffix(".h")? {
        "pshpack1" => "pack(push, 1)",
        "pshpack2" => "pack(push, 2)",
        "pshpack4" => "pack(push, 4)",
        "pshpack8" => "pack(push, 8)",
        "poppack" => "pack(pop)",
        stem if mentions_packing(stem) => "pack(unknown)",
        _ => return None,
    })
}

/// Whether `name` has the word `pack`, `packed` or `packing`.
pub fn mentions_packing(name: &str) -> bool {
    let is_packing = |word: &str| {
        let word = word.trim_end_matches(|c: char| c.is_ascii_digit()).to_ascii_lowercase();
        ["pack", "packed", "packing"].contains(&word.as_str())
    };
    name.split(['_', '-']).any(is_packing)
}
