//! Rewrites the plan of the raw crate as a [`Profile`] specifies.

mod features;
mod functions;
mod gates;
mod names;
mod overrides;

use super::items::{RawCrate, RawFile, RawFileKind, RawItem};
use crate::config::{Package, Profile};
use crate::diagnostics::{Code, Diagnostic, Diagnostics, Name, Result};
use crate::model::{Api, glob_matches};
use crate::plan::cfg::Cfg;
use crate::plan::module::{Module, ModuleContent};

type Modules<'a> = Vec<Module<RawFile<'a>>>;

/// Plans the raw crate of `package` with the options of `profile`. It has no run-time loader.
pub fn plan_profile_crate<'a>(
    api: &'a Api,
    package: &Package,
    profile: &Profile,
    diagnostics: &mut Diagnostics,
) -> Result<RawCrate<'a>> {
    let mut raw = super::plan_raw_crate(api, package);
    let mut reporter = Reporter { profile, diagnostics };
    check_globs(&raw, &mut reporter);
    features::add_feature_aliases(&mut raw.cargo_features, &mut reporter);
    functions::remove_loader(&mut raw.modules);
    functions::replan_externs(&mut raw, profile);
    gates::ungate_items(&mut raw, profile);
    overrides::apply_type_overrides(&mut raw, package, &mut reporter);
    functions::rewrite_pointers(&mut raw.modules, profile);
    gates::remove_deprecations(&mut raw.modules, profile);
    remove_empty_modules(&mut raw.modules);
    names::add_aliases(&mut raw, &mut reporter);
    diagnostics.stop_on_error()?;
    Ok(raw)
}

/// A profile, and the errors in its entries.
struct Reporter<'a> {
    profile: &'a Profile,
    diagnostics: &'a mut Diagnostics,
}

impl Reporter<'_> {
    /// Reports that the output has no `kind` called `name`, unless the profile is built in.
    fn report_undefined<'n>(
        &mut self,
        kind: &str,
        name: &Name,
        candidates: impl IntoIterator<Item = &'n str>,
    ) {
        if !self.profile.is_built_in {
            let message = format!("`{name}` matches no {kind} of the output");
            let error = Diagnostic::error(Code::UndefinedName, message).at(&name.span);
            self.diagnostics.push(error.suggest(name, candidates));
        }
    }

    fn report_error(&mut self, code: Code, name: &Name, message: String) {
        self.diagnostics.push(Diagnostic::error(code, message).at(&name.span));
    }
}

/// Reports each glob that matches nothing.
fn check_globs(raw: &RawCrate, reporter: &mut Reporter) {
    let (api, profile) = (raw.gates.api, reporter.profile);
    let items = || raw.iter_items().map(|(_, item)| item);
    let opaque_structs = items().filter(|item| matches!(item, RawItem::OpaqueStruct { .. }));
    let opaque_structs: Vec<_> = opaque_structs.filter_map(names::get_item_name).collect();
    let commands: Vec<_> = api.commands.keys().map(String::as_str).collect();
    let all: Vec<_> = api.iter_names().chain(items().filter_map(names::get_item_name)).collect();
    for (kind, globs, names) in [
        ("opaque struct", &profile.untyped_handles, &opaque_structs),
        ("command", &profile.externs, &commands),
        ("item", &profile.ungated, &all),
        ("item", &profile.undeprecated, &all),
    ] {
        for glob in globs.iter().filter(|glob| !names.iter().any(|it| glob_matches(glob, it))) {
            reporter.report_undefined(kind, glob, names.iter().copied());
        }
    }
}

fn matches_any(globs: &[Name], name: &str) -> bool {
    globs.iter().any(|glob| glob_matches(glob, name))
}

/// Calls `visit` with the items of each generated file.
fn visit_files<'a>(modules: &mut Modules<'a>, visit: &mut impl FnMut(&mut Vec<RawItem<'a>>)) {
    for module in modules {
        match &mut module.content {
            ModuleContent::File(RawFile::Items(_, items)) => visit(items),
            ModuleContent::File(RawFile::Template(_)) => {}
            ModuleContent::Directory { children, .. } => visit_files(children, visit),
        }
    }
}

fn add_file<'a>(
    modules: &mut Modules<'a>,
    name: &str,
    cfg: Cfg,
    docs: &'static str,
    items: Vec<RawItem<'a>>,
) {
    modules.extend(Module::new_file(name, cfg, || RawFile::Items(RawFileKind::Other(docs), items)));
}

fn remove_empty_modules(modules: &mut Modules) {
    modules.retain_mut(|module| match &mut module.content {
        ModuleContent::File(RawFile::Items(_, items)) => !items.is_empty(),
        ModuleContent::File(RawFile::Template(_)) => true,
        ModuleContent::Directory { children, .. } => {
            remove_empty_modules(children);
            !children.is_empty()
        }
    });
}
