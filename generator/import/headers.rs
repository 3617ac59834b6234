//! Reads the entries of all headers, for both pointer sizes if a header tests for one.

use std::ops::Range;
use std::sync::Arc;

use super::declarations::Declarations;
use super::entry::{Entry, Report};
use super::macro_definitions::{ExtensionMacro, convert_macros};
use super::preprocess::{self, Preprocessor, get_text};
use super::statements::{PackingStack, split_statements};
use super::type_names::resolve_type_names;
use super::values::{create_per_target_expr, evaluate_entries};
use crate::c::DataModel;
use crate::diagnostics::{Diagnostic, MAX_DEPTH, SourceFile, make_count_limit_error};
use crate::model::{Api, DefinitionKind, Map, Set};

/// The maximum number of statements, macros and skipped groups in all headers.
const MAX_DECLARATIONS: usize = 20_000;

/// The headers and the options of one import.
pub struct ImportRequest {
    pub headers: Vec<Arc<SourceFile>>,
    /// The extension for the definitions that follow no extension macro.
    pub extension: String,
    /// Macros to define, each as `NAME` or `NAME=VALUE`.
    pub macros: Vec<String>,
}

/// The layout of one header.
pub struct Outline {
    pub file: Arc<SourceFile>,
    /// The comments that start a line.
    pub comments: Vec<Range<usize>>,
    /// The active conditional groups.
    pub groups: Vec<Range<usize>>,
    pub includes: Vec<String>,
}

pub struct Headers {
    pub outlines: Vec<Outline>,
    /// In the order of the headers, with evaluated constants.
    pub entries: Vec<Entry>,
    pub extensions: Vec<ExtensionMacro>,
    /// By the extension's name in upper case.
    pub revisions: Map<String, [u32; 3]>,
}

pub fn read_headers(
    request: &ImportRequest,
    api: &Api,
    report: &mut Report,
) -> Result<Headers, Diagnostic> {
    let files = sort_by_includes(&request.headers)?;
    let mut headers = read_for_data_model(&files, request, api, DataModel::Pointer64, report)?;
    if files.iter().any(|file| preprocess::mentions_pointer_size(&file.text)) {
        let mut narrow_report = Report::default();
        let narrow =
            read_for_data_model(&files, request, api, DataModel::Pointer32, &mut narrow_report)?;
        // A group that is inactive for only one pointer size is not skipped.
        let spans: Set<_> =
            narrow_report.warnings.iter().filter_map(Diagnostic::get_primary_span).collect();
        report.warnings.retain(|warning| {
            !preprocess::is_inactive_group_warning(warning)
                || warning.get_primary_span().is_some_and(|it| spans.contains(it))
        });
        merge_data_models(&mut headers.entries, &narrow.entries, report);
    }
    evaluate_entries(&mut headers.entries, api, report);
    Ok(headers)
}

fn read_for_data_model(
    files: &[&Arc<SourceFile>],
    request: &ImportRequest,
    api: &Api,
    data_model: DataModel,
    report: &mut Report,
) -> Result<Headers, Diagnostic> {
    let prelude = preprocess::create_prelude(api, data_model, &request.macros);
    let mut preprocessor = Preprocessor::new(api, data_model);
    report.warnings.extend(preprocessor.process_file(&prelude, None)?.warnings);
    let (mut units, mut declarations) = (Vec::new(), Declarations::default());
    let (mut packing, mut statement_count) = (PackingStack::default(), 0);
    for (file_index, file) in files.iter().enumerate() {
        let mut unit = preprocessor.process_file(file, Some(file_index))?;
        report.warnings.append(&mut unit.warnings);
        let statements = split_statements(&unit.tokens, &mut packing);
        statement_count += statements.len();
        let check_count = |count: usize| {
            (count <= MAX_DECLARATIONS).ok_or_else(|| {
                make_count_limit_error(
                    MAX_DECLARATIONS,
                    "declarations and macros",
                    &file.create_span(0..0),
                )
            })
        };
        let macro_count = preprocessor.table.macros.len();
        check_count(statement_count + macro_count + report.warnings.len())?;
        for statement in statements {
            declarations.add_statement(statement, &unit, file_index, api, report);
            check_count(declarations.entries.len() + declarations.tags.len() + macro_count)?;
        }
        units.push(unit);
    }
    let macros = convert_macros(&preprocessor.table, &units, &request.extension, report)?;
    declarations.entries.extend(macros.entries);
    let entries = resolve_type_names(declarations, api, report)?;
    let outlines = units.into_iter().map(|unit| Outline {
        file: Arc::clone(unit.file),
        comments: unit.comments,
        groups: unit.groups,
        includes: unit.includes,
    });
    Ok(Headers {
        outlines: outlines.collect(),
        entries,
        extensions: macros.extensions,
        revisions: macros.revisions,
    })
}

/// Keeps the entries that both pointer sizes define alike. A constant can have two values.
fn merge_data_models(entries: &mut Vec<Entry>, narrow_entries: &[Entry], report: &mut Report) {
    const REASON: &str = "its definition depends on the size of a pointer";
    let mut others: Map<&str, Vec<&Entry>> = Map::default();
    narrow_entries.iter().for_each(|entry| others.entry(entry.get_name()).or_default().push(entry));
    let names: Set<_> = entries.iter().map(|entry| entry.get_name().value.clone()).collect();
    for entry in narrow_entries.iter().filter(|entry| !names.contains(entry.get_name().as_str())) {
        report.skip(entry.get_name(), REASON, &entry.get_name().span);
    }
    entries.retain_mut(|entry| {
        let name = entry.get_name().clone();
        let others = others.get(name.as_str()).map_or(&[][..], Vec::as_slice);
        if let (Some(wide), Some(narrow)) =
            (&mut entry.constant, others.first().and_then(|it| it.constant.as_ref()))
        {
            if wide.expanded != narrow.expanded {
                wide.expanded = create_per_target_expr(
                    wide.expanded.clone(),
                    narrow.expanded.clone(),
                    &name.span,
                );
                entry.definition.kind = DefinitionKind::Constant(wide.expanded.clone());
            }
            return true;
        }
        let is_portable = others.iter().any(|other| other.definition.kind == entry.definition.kind);
        if !is_portable {
            report.skip(&name, REASON, &name.span);
        }
        is_portable
    });
}

/// Returns the last component of `path`, which can have either separator.
pub fn get_file_name(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or(path)
}

/// Whether an `#include` of `path` can refer to `file`.
pub fn has_same_file_name(path: &str, file: &SourceFile) -> bool {
    get_file_name(path) == get_file_name(&file.name)
}

/// Orders `files` so that each follows those among them that it includes.
fn sort_by_includes(files: &[Arc<SourceFile>]) -> Result<Vec<&Arc<SourceFile>>, Diagnostic> {
    fn visit(
        index: usize,
        includes: &mut [Option<Vec<usize>>],
        depth: usize,
        order: &mut Vec<usize>,
    ) {
        let Some(included) = includes[index].take_if(|_| depth < MAX_DEPTH) else { return };
        included.into_iter().for_each(|other| visit(other, includes, depth + 1, order));
        order.push(index);
    }
    if let [only] = files {
        return Ok(vec![only]);
    }
    let mut includes = Vec::new();
    for file in files {
        let lines = preprocess::scan_file(file)?.lines;
        let lines = lines
            .iter()
            .filter(|line| [0, 1].map(|index| get_text(line, index)) == ["#", "include"]);
        let paths = lines.map(|line| preprocess::get_include_path(&line[2..]));
        let indices =
            paths.filter_map(|path| files.iter().position(|it| has_same_file_name(&path, it)));
        includes.push(Some(indices.collect()));
    }
    let mut order = Vec::new();
    (0..files.len()).for_each(|index| visit(index, &mut includes, 0, &mut order));
    Ok(order.into_iter().map(|index| &files[index]).collect())
}
