//! Saves the specification's facts about new items, so that later runs need no specification.

use std::path::Path;
use std::sync::Arc;

use toml_edit::{Array, DocumentMut, InlineTable, Item, Table, TableLike};

use super::signature_pins::pin_signatures;
use super::toml_edits::edit_document;
use super::user_file::UserFile;
use crate::config::Config;
use crate::diagnostics::{Diagnostic, Diagnostics, FileRole, Name, Result, Severity, SourceFile};
use crate::input::{self, Sources, SpecificationOrigin, Store};
use crate::model::{Api, Facts, Specification};
use crate::output::FileEdit;
use crate::{pipeline, resolve};

/// The name of the annotation file, which is next to the configuration.
pub const FILE_NAME: &str = "opencl-facts.toml";

const HEADER: &str = "\
# Facts from the OpenCL specification. `opencl-bindgen update` adds entries and changes none.
# Any annotation overrides them, including a built-in one of a later version of the tool.
";

/// The result of [`save_facts`].
#[derive(Debug, Default)]
pub struct SavedFacts {
    /// The new contents of [`FILE_NAME`], if there are new facts.
    pub edit: Option<FileEdit>,
    /// Whether the configuration's `annotations` must list [`FILE_NAME`] from now on.
    pub is_unlisted: bool,
    /// The number of commands and queries that the facts concern.
    pub item_count: usize,
    /// The specification of the new release, if it was read.
    pub specification: Option<Arc<Specification>>,
}

/// Adds the facts about the selected items that `old_api` lacks to `config` and to its `sources`.
/// If `config` has no specification, that of its release is used; if that is unavailable, adds a note.
pub fn save_facts(
    config_path: &Path,
    config: &mut Config,
    sources: &mut Sources,
    old_api: &Api,
    store: &Store,
    diagnostics: &mut Diagnostics,
) -> Result<SavedFacts> {
    let resolve_sources = |sources: &Sources| {
        pipeline::resolve_for_selections(
            sources,
            &[],
            &mut Diagnostics::default(),
            |_, annotations| {
                pin_signatures(annotations, old_api);
            },
        )
    };
    // The caller resolves `sources` again, and reports their errors.
    let Ok(mut api) = resolve_sources(sources) else { return Ok(SavedFacts::default()) };
    let mut new_names = pipeline::collect_selected_names(&api, config);
    new_names.retain(|name| {
        !old_api.commands.contains_key(name) && !old_api.constants.contains_key(name)
    });
    if sources.specification.is_none() && new_names.iter().any(|name| lacks_facts(name, &api)) {
        let (origin, registry) = (&config.input.registry, &sources.registry);
        let files =
            input::load_specification(&SpecificationOrigin::Release, origin, registry, store);
        let result = files.map_err(Diagnostics::from).and_then(|files| {
            resolve_sources(&Sources { specification: Some(files), ..sources.clone() })
        });
        match result {
            Ok(with_specification) => api = with_specification,
            Err(errors) => diagnostics.extend(make_unavailable_note(errors)),
        }
    }
    let mut facts = api.applied_facts;
    // Facts that a file already has stay there.
    let is_new =
        |name: &Name| new_names.contains(name.as_str()) && name.span.file.role != FileRole::User;
    facts.commands.retain(|(name, _)| is_new(name));
    facts.queries.retain(|(name, _)| is_new(name));
    let item_count = facts.commands.len() + facts.queries.len();
    let mut saved =
        SavedFacts { item_count, specification: api.specification, ..SavedFacts::default() };
    if item_count > 0 {
        let path = config_path.with_file_name(FILE_NAME);
        let edit = add_facts(&path, &facts)?;
        let is_same_file = |other: &Path| path_clean::clean(other) == path_clean::clean(&path);
        sources.annotations.retain(|file| !is_same_file(Path::new(&file.name)));
        let file = SourceFile::new(path.display().to_string(), edit.text.clone(), FileRole::User);
        sources.annotations.push(file);
        saved.is_unlisted = !config.input.annotations.iter().any(|other| is_same_file(other));
        config.input.annotations.extend(saved.is_unlisted.then_some(path));
        saved.edit = Some(edit);
    }
    Ok(saved)
}

/// Whether `name` is an undocumented command, or a query without a type.
fn lacks_facts(name: &str, api: &Api) -> bool {
    api.commands.get(name).is_some_and(|it| it.errors.is_empty() && it.summary.is_none())
        || api.constants.get(name).is_some_and(|key| {
            key.query.is_none() && !resolve::list_accepting_commands(key, api).is_empty()
        })
}

fn make_unavailable_note(errors: Diagnostics) -> Option<Diagnostic> {
    let error = errors.into_iter().find(|it| it.severity == Severity::Error)?;
    let help = "the types of new queries and the errors of new commands are not saved; to read a \
                checkout of OpenCL-Docs, set `spec` in the configuration";
    Some(Diagnostic { severity: Severity::Note, ..error }.help(help))
}

/// Returns the file at `path`, which need not exist, with an entry for each of `facts`.
fn add_facts(path: &Path, facts: &Facts) -> Result<FileEdit, Diagnostic> {
    let add_entries = |document: &mut DocumentMut| {
        for (name, facts) in facts.commands.iter().rev() {
            let mut entry = InlineTable::new();
            entry.extend(facts.page.iter().map(|page| ("page", page)));
            entry.insert("errors", Array::from_iter(&facts.errors).into());
            insert_entry(document, "command", name, entry);
        }
        for (name, facts) in facts.queries.iter().rev() {
            let mut entry = InlineTable::new();
            match &facts.command[..] {
                [command] => entry.insert("command", command.into()),
                commands => entry.insert("command", Array::from_iter(commands).into()),
            };
            entry.insert("type", facts.ty.as_str().into());
            entry.extend(facts.input.iter().map(|input| ("input", input)));
            insert_entry(document, "query", name, entry);
        }
    };
    let file = UserFile::read(path)?;
    let mut edit = edit_document(&file, add_entries)?;
    if file.source.is_none() {
        edit.text = format!("{HEADER}\n{}", edit.text);
    }
    Ok(edit)
}

/// Adds `name` to the table `specification.{kind}`, unless it is there.
fn insert_entry(document: &mut DocumentMut, kind: &str, name: &str, entry: InlineTable) {
    fn get_table<'a>(parent: &'a mut dyn TableLike, key: &str) -> Option<&'a mut dyn TableLike> {
        let mut table = Table::new();
        table.set_implicit(true);
        parent.entry(key).or_insert(Item::Table(table)).as_table_like_mut()
    }
    // If a key is not a table, parsing the annotations reports it.
    let table = get_table(document.as_table_mut(), "specification");
    if let Some(table) = table.and_then(|table| get_table(table, kind)) {
        table.entry(name).or_insert(toml_edit::value(entry));
    }
}
