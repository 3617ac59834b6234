//! Writes a planned module tree as files, or as nested inline modules.

use super::code_writer::CodeWriter;
use crate::emit::file::File;
use crate::parallel;
use crate::plan::{Module, ModuleContent, names};

/// Renders one file. Token streams are not `Send`, so a file is the unit of parallel work.
pub type Job<'a> = Box<dyn FnOnce() -> File + Send + 'a>;

/// Runs `jobs` in parallel, and returns their files in order.
pub fn run_jobs(jobs: Vec<Job>) -> Vec<File> {
    parallel::map(jobs, |job| job())
}

/// Declares `modules` in `parent`, and adds a job for each of their files in `directory`.
pub fn declare_modules<'a, F: Sync>(
    parent: &mut CodeWriter,
    directory: &str,
    modules: &'a [Module<F>],
    render: impl Fn(&F) -> String + Copy + Send + 'a,
    jobs: &mut Vec<Job<'a>>,
) {
    for module in modules {
        write_reexported_module(parent, module, |out, header| {
            out.write_line(format_args!("{header};"))
        });
        let path = format!("{directory}/{}", module.name);
        match &module.content {
            ModuleContent::File(file) => {
                jobs.push(Box::new(move || File::new(path + ".rs", render(file))));
            }
            ModuleContent::Directory { docs, children } => {
                add_directory(&path, docs, children, render, jobs);
            }
        }
    }
}

/// Adds a job for each of `modules` in `directory`, and one for its `mod.rs`.
pub fn add_directory<'a, F: Sync>(
    directory: &str,
    docs: &str,
    modules: &'a [Module<F>],
    render: impl Fn(&F) -> String + Copy + Send + 'a,
    jobs: &mut Vec<Job<'a>>,
) {
    let (path, mut index) = (format!("{directory}/mod.rs"), CodeWriter::new_child_module(docs));
    declare_modules(&mut index, directory, modules, render, jobs);
    jobs.push(Box::new(|| File::new(path, index.finish())));
}

/// Writes `modules` and their contents into `out`.
pub fn write_inline_modules<F>(
    out: &mut CodeWriter,
    modules: &[Module<F>],
    render: impl Fn(&F) -> String + Copy,
) {
    for module in modules {
        write_reexported_module(out, module, |out, header| {
            out.write_block(header, |out| match &module.content {
                ModuleContent::File(file) => out.write_lines(&render(file)),
                ModuleContent::Directory { children, .. } => {
                    out.write_line("use super::*;");
                    write_inline_modules(out, children, render);
                }
            });
        });
    }
}

/// Calls `define` with `mod NAME`, and then re-exports the module's items.
fn write_reexported_module<F>(
    out: &mut CodeWriter,
    module: &Module<F>,
    define: impl FnOnce(&mut CodeWriter, String),
) {
    let name = names::to_local_name(&module.name);
    out.write_cfg(&module.cfg);
    define(out, format!("mod {name}"));
    out.write_cfg(&module.cfg);
    out.write_line(format_args!("pub use self::{name}::*;"));
    write_named_reexports(out, &name, module);
}

/// Re-exports the `named_exports` of `module` from the child module `source`.
pub fn write_named_reexports<F>(out: &mut CodeWriter, source: &str, module: &Module<F>) {
    for items in module.named_exports.chunk_by(|first, second| first.0 == second.0) {
        out.write_line("// These names shadow the base crate's.");
        out.write_cfg(&items[0].0);
        out.write_delimited(format_args!("pub use self::{source}::{{"), "};", |out| {
            items.iter().for_each(|(_, name)| out.write_line(format_args!("{name},")));
        });
    }
}
