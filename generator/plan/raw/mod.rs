//! Plans the raw bindings, which keep C's names and types. Nothing here depends on `plan::safe`.

mod attributes;
mod collisions;
mod features;
mod functions;
mod items;
#[cfg(feature = "crates")]
mod profile;
mod type_mapper;
mod types;

pub use attributes::add_type_attributes;
pub use collisions::{check_name_collisions, check_type_collisions};
pub use items::*;
#[cfg(feature = "crates")]
pub use profile::plan_profile_crate;
pub use type_mapper::{RawTypeMapper, get_abi};

#[cfg(feature = "crates")]
use super::cargo_features::plan_cargo_features;
use super::cfg::{Cfg, GateResolver};
use super::module::{Module, collect_files, export_by_name};
use super::names;
use super::requirements::Requirements;
use super::template::{Template, include_templates};
use crate::config::Linkage;
#[cfg(feature = "crates")]
use crate::config::{Layer, Package};
use crate::diagnostics::{Code, Diagnostic};
use crate::model::{Api, Feature};
use crate::parallel;
use features::FileAssignment;

pub(super) const LOADER_TEMPLATES: [Template; 3] =
    include_templates!("sys": "table", "library", "support");
const LINK_TEMPLATES: [Template; 1] = include_templates!("sys": "link");
const HELPER_TEMPLATES: [Template; 2] = include_templates!("sys": "layout", "vector");

/// The requirements of `LOADER_TEMPLATES`. No other template of the raw crate uses a C item.
const LOADER_REQUIREMENTS: Requirements = Requirements {
    text: include_str!("../../../templates/sys/requirements.txt"),
    subject: "the run-time loader of the raw crate",
    code: Code::MissingForLoader,
    help: "use Khronos's definition",
};

/// Plans the raw crate of `package`.
#[cfg(feature = "crates")]
pub fn plan_raw_crate<'a>(api: &'a Api, package: &Package) -> RawCrate<'a> {
    let gates = GateResolver { api, linkage: None };
    let base_crate = package.base.as_ref().map(|base| names::to_sys_crate_name(&base.name));
    let mut modules = plan_modules(gates, base_crate.as_ref());
    if base_crate.is_some() {
        export_by_name(&mut modules, list_public_names);
    }
    let cargo_features = plan_cargo_features(api, package, Layer::Sys);
    RawCrate { gates, base_crate, modules, cargo_features }
}

/// Plans the raw bindings as one module without Cargo features, for `include!`.
pub fn plan_raw_module(api: &Api, linkage: Linkage) -> RawCrate<'_> {
    let gates = GateResolver { api, linkage: Some(linkage) };
    RawCrate {
        gates,
        base_crate: None,
        modules: plan_modules(gates, None),
        #[cfg(feature = "crates")]
        cargo_features: Vec::new(),
    }
}

/// Plans only the ungated item for the C definition `name`.
pub fn plan_raw_item<'a>(api: &'a Api, name: &str) -> Option<RawItem<'a>> {
    let gates = GateResolver { api, linkage: Some(Linkage::default()) };
    (api.constants.get(name).map(|item| features::plan_constant(gates, item, Cfg::Always)))
        .or_else(|| Some(features::plan_macro(gates, api.macros.get(name)?, Cfg::Always)))
        .or_else(|| Some(functions::plan_function_type(gates, api.commands.get(name)?)))
        .or_else(|| types::plan_type(gates, api.types.get(name)?))
}

impl<'a> RawCrate<'a> {
    /// Checks that the API has the C items that the planned templates use.
    pub fn check_requirements(&self) -> Result<(), Diagnostic> {
        let uses_c_items = |file: &RawFile| matches!(file, RawFile::Template(it) if it.iter_required_names().next().is_some());
        match collect_files(&self.modules).into_iter().any(|(_, file)| uses_c_items(file)) {
            true => LOADER_REQUIREMENTS.check_api(self.gates.api),
            false => Ok(()),
        }
    }

    /// Every generated item, with the `cfg` of its module.
    pub fn iter_items(&self) -> impl Iterator<Item = (&Cfg, &RawItem<'a>)> {
        collect_files(&self.modules).into_iter().flat_map(|(cfg, file)| {
            let items = match file {
                RawFile::Items(_, items) => &items[..],
                RawFile::Template(_) => &[],
            };
            items.iter().map(move |item| (cfg, item))
        })
    }
}

fn plan_modules<'a>(
    gates: GateResolver<'a>,
    base_crate: Option<&String>,
) -> Vec<Module<RawFile<'a>>> {
    let api = gates.api;
    let assignment = FileAssignment::new(api);
    let make_file =
        |name, kind, items| Module::new_file(name, Cfg::Always, || RawFile::Items(kind, items));
    let make_file_with_helper = |name, kind, helper, mut items: Vec<RawItem<'a>>| {
        items.first()?;
        items.insert(0, RawItem::Template(helper));
        make_file(name, kind, items)
    };
    let plan_feature = |feature: &'a Feature| {
        let cfg = Cfg::from_bool(!feature.inherited).and(gates.resolve_feature(&feature.name));
        Module::new_file(&names::to_cargo_feature(feature), cfg, || {
            RawFile::Items(RawFileKind::Feature(feature), assignment.plan_feature(gates, feature))
        })
    };
    let commands = api.commands.values().filter(|command| !command.inherited);
    let plan_core = || {
        let versions = api.iter_versions().filter_map(|(feature, _)| plan_feature(feature));
        (
            commands.map(|item| functions::plan_function_type(gates, item)).collect(),
            versions.collect(),
        )
    };
    let ((function_types, versions), extensions) =
        parallel::join(plan_core, || api.iter_extensions().filter_map(plan_feature).collect());
    let [layout, vector] = HELPER_TEMPLATES;
    // An extension-only crate uses the base crate's loader.
    let [load, link] = ["load", "link"]
        .map(|name| gates.resolve_cargo_feature(name).and(Cfg::from_bool(base_crate.is_none())));
    let generated = [
        make_file("functions", RawFileKind::FunctionTypes, function_types),
        Module::new_directory("versions", "One module for each version of OpenCL.", versions),
        Module::new_directory("extensions", "One module for each extension.", extensions),
        assignment
            .plan_shared(gates)
            .and_then(|items| make_file("shared", RawFileKind::Shared, items)),
        make_file("types", RawFileKind::Types, types::plan_aliases(gates)),
        make_file_with_helper("structs", RawFileKind::Structs, layout, types::plan_records(gates)),
        make_file_with_helper("vectors", RawFileKind::Vectors, vector, types::plan_vectors(gates)),
        functions::plan_error_names(api, base_crate)
            .and_then(|item| make_file("errors", RawFileKind::Errors, vec![item])),
        Module::new_file("core_table", load.clone(), || {
            RawFile::Items(RawFileKind::CoreTable, vec![functions::plan_core_table(gates)])
        }),
    ];
    let plan_template = |template: Template, cfg: &Cfg| {
        let cfg = cfg.clone().and(gates.resolve_gate(&template.compute_gate(api), &[]));
        Module::new_file(template.name, cfg, || RawFile::Template(template))
    };
    (generated.into_iter())
        .chain(LOADER_TEMPLATES.map(|template| plan_template(template, &load)))
        .chain(LINK_TEMPLATES.map(|template| plan_template(template, &link)))
        .flatten()
        .collect()
}

/// The name of each generated item of `file`, except for vectors, with its `cfg`.
fn list_public_names(file: &RawFile) -> Vec<(Cfg, String)> {
    fn describe<T>(binding: &Binding<T>) -> Vec<(Cfg, String)> {
        vec![(binding.cfg.clone(), binding.name.clone())]
    }
    let RawFile::Items(_, items) = file else { return Vec::new() };
    let list_names = |item: &RawItem| match item {
        RawItem::FunctionType(function) => describe(&function.binding),
        RawItem::Macro(function) => describe(&function.binding),
        RawItem::Constant(binding, _) => describe(binding),
        RawItem::Alias(binding, _) | RawItem::Record(Record { binding, .. }) => describe(binding),
        RawItem::OpaqueStruct { name, .. } | RawItem::ExtensionName { name, .. } => {
            vec![(Cfg::Always, name.clone())]
        }
        RawItem::ErrorNames(_) => vec![(Cfg::Always, names::ERROR_NAME_FUNCTION.to_owned())],
        RawItem::FunctionTable(table) => vec![(table.cfg.clone(), table.name.clone())],
        RawItem::ExternBlock(cfg, functions) => (functions.iter().map(|it| &it.binding))
            .map(|binding| (cfg.clone().and(binding.cfg.clone()), binding.name.clone()))
            .collect(),
        RawItem::Template(_)
        | RawItem::Vector(_)
        | RawItem::FunctionPointer { .. }
        | RawItem::Reexport { .. }
        | RawItem::RootModule(_) => Vec::new(),
    };
    items.iter().flat_map(list_names).collect()
}
