//! Plans the safe crate. The steps are `type_mapper`, `placement`, `member_names`, `members` and
//! `files`, in that order.

mod accessors;
mod call;
mod files;
mod items;
mod member_names;
mod members;
mod namespace;
mod naming;
mod placement;
mod quirks;
pub(super) mod templates;
mod type_mapper;
mod variants;
mod wrapper;

pub use call::*;
pub use items::*;
pub use quirks::{CoreField, QuirkTable};
pub use type_mapper::RUNTIME_IMPORTS;

use super::cargo_features::{CargoFeature, plan_cargo_features};
use super::cfg::{Cfg, GateResolver};
use super::module::{Module, export_by_name};
use super::names;
use crate::config::{Layer, Package};
use crate::diagnostics::{Diagnostic, Diagnostics};
use crate::model::Api;
use crate::parallel;
use files::FilePlanner;
use type_mapper::SafeTypeMapper;

/// Plans the safe crate of `package`. Warnings about names go to `diagnostics`.
pub fn plan_safe_crate<'a>(
    api: &'a Api,
    package: &Package,
    diagnostics: &mut Diagnostics,
) -> Result<SafeCrate<'a>, Diagnostic> {
    templates::check_required_templates(api)?;
    let (gates, has_base) = (GateResolver { api, linkage: None }, package.base.is_some());
    let (requirements, template_names) = parallel::join(
        || if has_base { Ok(()) } else { templates::REQUIREMENTS.check_api(api) },
        || Vec::from_iter(templates::iter_root_templates().flat_map(|it| it.iter_defined_names())),
    );
    requirements?;
    let types = &SafeTypeMapper::new(api, &template_names, diagnostics);
    let placements = placement::place_members(types)?;
    let names = member_names::allocate_member_names(&placements, &template_names, diagnostics);
    let members = members::build_members(gates, types, &placements, names, has_base);

    let mut files = FilePlanner { gates, types, members, has_base };
    let mut modules = files.plan_value_type_modules();
    if !has_base {
        let docs = "The objects of core OpenCL, each with its commands and queries.";
        modules.splice(..0, Module::new_directory("objects", docs, files.plan_object_modules()));
        modules.extend(templates::iter_root_templates().filter_map(|template| {
            let cfg = gates.resolve_gate(&template.compute_gate(api), &[]);
            Module::new_file(template.name, cfg, || SafeFile::Template(template))
        }));
    }
    let mut extension_modules = files.plan_extension_modules();
    let mut cargo_features = plan_cargo_features(api, package, Layer::Safe);
    if has_base {
        enable_svm_by_default(api, &mut cargo_features);
        export_by_name(&mut modules, list_public_names);
        export_by_name(&mut extension_modules, list_public_names);
    }
    Ok(SafeCrate {
        gates,
        crate_name: names::to_crate_name(&package.name),
        sys_crate: names::to_sys_crate_name(package.get_sys_stem()),
        base_crate: package.base.as_ref().map(|base| names::to_crate_name(&base.name)),
        modules,
        extension_modules,
        runtime: if has_base { &[] } else { templates::RUNTIME },
        quirk_table: (!has_base).then(|| quirks::plan_quirk_table(gates)),
        cargo_features,
    })
}

/// An extension-only crate enables no version by default, which would hide its methods that take an `Svm`.
fn enable_svm_by_default(api: &Api, cargo_features: &mut [CargoFeature]) {
    let mut own_commands = api.commands.values().filter(|command| !command.inherited);
    if own_commands.any(|command| command.wrapper.takes_svm())
        && let Some(default) = cargo_features.iter_mut().find(|feature| feature.name == "default")
    {
        let gate = templates::compute_svm_gate(api);
        let versions =
            gate.iter_features().map(|name| names::to_cargo_feature(&api.features[name]));
        default.enables.extend(versions);
    }
}

/// The name of each type and trait that `file` defines in an extension-only crate, with its `cfg`.
fn list_public_names(file: &SafeFile) -> Vec<(Cfg, String)> {
    let describe = |name: &String| (Cfg::Always, name.clone());
    match file {
        SafeFile::ValueTypes(_, types) => {
            let restricted = types.iter().flat_map(|ty| &ty.restricted).map(|(name, _)| name);
            types.iter().map(|ty| &ty.name).chain(restricted).map(describe).collect()
        }
        SafeFile::Extension(file) => {
            let loader = file.loader.iter().map(|loader| &loader.name);
            let objects = file.objects.iter().map(|object| &object.target.name);
            let traits = file
                .impl_blocks
                .iter()
                .filter_map(|it| Some((it.cfg.clone(), it.trait_name.clone()?)));
            loader.chain(objects).map(describe).chain(traits).collect()
        }
        SafeFile::Object(..) | SafeFile::Members(_) | SafeFile::Template(_) => Vec::new(),
    }
}
