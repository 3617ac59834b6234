//! Plans small overlays on the sample registry.

use super::*;
use crate::config::{Base, Layer, Package, Selection};
use crate::diagnostics::{Code, Diagnostics, FileRole, Result, Severity, SourceFile};
use crate::input::{Input, Sources};
use crate::model::Api;
use crate::{parse, resolve, select};

const SAMPLE: &str = include_str!("../../registry/sample.xml");

/// Resolves the sample registry with one overlay and its annotations.
pub fn resolve_overlay(xml: &str, toml: &str, diagnostics: &mut Diagnostics) -> Api {
    let registry = SourceFile::new("sample.xml", SAMPLE, FileRole::Registry);
    let mut sources = Sources::from_registry(Ok(registry), &Input::default()).unwrap();
    let overlay = format!("<registry>{xml}</registry>");
    sources.overlays.push(SourceFile::new("acme.xml", overlay, FileRole::Overlay));
    sources.annotations.push(SourceFile::new("acme.toml", toml.to_owned(), FileRole::User));
    let (registry, annotations) = parse::parse_sources(&sources, diagnostics).unwrap();
    resolve::resolve(registry, annotations, diagnostics).unwrap()
}

pub fn resolve_sample() -> Api {
    resolve_overlay("", "", &mut Diagnostics::default())
}

struct Planned {
    items: Vec<PublicItem>,
    warnings: Vec<String>,
}

impl Planned {
    fn find_item(&self, layer: Layer, path: &str) -> Option<&PublicItem> {
        self.items.iter().find(|item| item.layer == layer && item.path == path)
    }

    #[track_caller]
    fn get_safe_item(&self, path: &str) -> &PublicItem {
        self.find_item(Layer::Safe, path).unwrap_or_else(|| panic!("no item `{path}`"))
    }
}

fn plan_package(xml: &str, toml: &str, package: &Package) -> Result<Planned> {
    let mut diagnostics = Diagnostics::default();
    let api = resolve_overlay(xml, toml, &mut diagnostics);
    let selection = Selection { extension_only: package.base.is_some(), ..Selection::default() };
    let api = select::select(&api, &selection, &mut diagnostics)?;
    let items = plan_bindings(&api, package, &mut diagnostics)?.list_items();
    let warnings = diagnostics.into_iter().filter(|it| it.severity == Severity::Warning);
    Ok(Planned { items, warnings: warnings.map(|it| it.message.clone()).collect() })
}

fn plan_overlay(xml: &str, toml: &str) -> Planned {
    plan_package(xml, toml, &Package::default()).unwrap()
}

/// The extension `cl_acme_sync`, with commands that take a queue.
fn make_sync_overlay(commands: &[&str]) -> String {
    let define = |name: &&str| {
        format!(
            "<command><proto><type>cl_int</type> <name>{name}</name></proto>
             <param><type>cl_command_queue</type> <name>queue</name></param></command>"
        )
    };
    let definitions: String = commands.iter().map(define).collect();
    let required: String = commands.iter().map(|it| format!("<command name='{it}'/>")).collect();
    format!(
        "<commands>{definitions}</commands><extensions>
         <extension name='cl_acme_sync' supported='opencl'><require>{required}</require></extension>
         </extensions>"
    )
}

const SYNC: &str = "ext::AcmeSync::sync";

#[test]
fn every_path_is_unique_and_uncontested() {
    let planned = plan_overlay("", "");
    assert_eq!(planned.warnings, [""; 0]);
    let mut paths = crate::model::Set::default();
    for item in &planned.items {
        assert!(paths.insert((item.layer == Layer::Sys, &item.path)), "{item:?}");
    }
}

#[test]
fn items_have_their_signatures() {
    let planned = plan_overlay("", "");
    let finish = planned.find_item(Layer::Sys, "clFinish").unwrap();
    assert_eq!(
        finish.signature,
        "pub unsafe fn clFinish(command_queue: cl_command_queue) -> cl_int"
    );
    assert_eq!(finish.shape, "pub unsafe fn clFinish(cl_command_queue) -> cl_int");
    assert_eq!(finish.cfg, Cfg::If("feature = \"link\"".to_owned()));
    for (path, c_name, signature) in [
        ("Device::name", "CL_DEVICE_NAME", "pub fn name(&self) -> Result<String>"),
        ("MemFlags::READ_ONLY", "CL_MEM_READ_ONLY", "pub const READ_ONLY: Self"),
        ("Context::drop", "clReleaseContext", "fn drop(&mut self)"),
        (
            "Queue::read_buffer_owned",
            "clEnqueueReadBuffer",
            "pub fn read_buffer_owned<T: Pod, S: HostStorageMut<T>>(&self, buffer: &Buffer<T>, \
             offset: usize, data: S, wait_list: &[&Event]) -> Result<Pending<T, S>>",
        ),
        // A template defines this one.
        (
            "Context::create_buffer_zeroed",
            "clCreateBuffer",
            "pub fn create_buffer_zeroed<T: Pod>(&self, usage: MemUsage, len: usize) \
             -> Result<Buffer<T>>",
        ),
    ] {
        let item = planned.get_safe_item(path);
        assert_eq!((item.c_name.as_str(), item.signature.as_str()), (c_name, signature));
    }
}

#[test]
fn extension_method_is_gated_and_unsafe_until_annotated() {
    let overlay = make_sync_overlay(&["clEnqueueSyncACME"]);
    let unreviewed = plan_overlay(&overlay, "");
    let item = unreviewed.get_safe_item(SYNC);
    assert_eq!(item.signature, "pub unsafe fn sync(&self, queue: &Queue) -> Result<()>");
    assert_eq!(item.cfg, Cfg::If("feature = \"cl_acme_sync\"".to_owned()));
    let safe = plan_overlay(&overlay, "command.clEnqueueSyncACME.safety = 'safe'");
    assert_eq!(safe.get_safe_item(SYNC).shape, "pub fn sync(&self, &Queue) -> Result<()>");
}

#[test]
fn competition_for_a_method_name_is_reported() {
    for (commands, winner, fallback) in [
        (["clEnqueueSyncACME", "clSyncACME"], "clEnqueueSyncACME", "sync_acme"),
        (["clSyncACME", "clEnqueueSyncACME"], "clSyncACME", "enqueue_sync_acme"),
    ] {
        let planned = plan_overlay(&make_sync_overlay(&commands), "");
        assert_eq!(planned.get_safe_item(SYNC).c_name, winner);
        let loser = &planned.get_safe_item(&format!("ext::AcmeSync::{fallback}")).c_name;
        let expected = format!(
            "`{winner}` and `{loser}` both map to `AcmeSync::sync`, so the name of `{loser}` is `{fallback}`"
        );
        assert_eq!(planned.warnings, [expected]);
    }
}

#[test]
fn competition_with_a_variant_name_is_reported() {
    let planned = plan_overlay(&make_sync_overlay(&["clSyncOwnedACME", "clSyncACME"]), "");
    assert_eq!(planned.get_safe_item("ext::AcmeSync::sync_acme").c_name, "clSyncACME");
    assert_eq!(planned.warnings.len(), 1);
}

#[test]
fn rename_keeps_a_method_name() {
    let overlay = make_sync_overlay(&["clSyncACME", "clEnqueueSyncACME"]);
    let planned = plan_overlay(&overlay, "command.clEnqueueSyncACME.rename = 'sync'");
    assert_eq!(planned.get_safe_item(SYNC).c_name, "clEnqueueSyncACME");
    // The other command's name no longer depends on the order of definition.
    assert_eq!(planned.warnings, [""; 0]);
}

#[test]
fn unavailable_rename_is_reported() {
    let planned =
        plan_overlay(&make_sync_overlay(&["clSyncACME"]), "command.clSyncACME.rename = 'load'");
    assert_eq!(planned.get_safe_item(SYNC).c_name, "clSyncACME");
    assert!(planned.warnings[0].contains("`AcmeSync::load` is not available"));
}

const GETTER_OVERLAY: &str = "
    <enums name='acme'><enum value='0x4F00' name='CL_DEVICE_LANES_ACME'/></enums>
    <extensions><extension name='cl_acme_lanes' supported='opencl'>
    <require comment='cl_device_info'><enum name='CL_DEVICE_LANES_ACME'/></require>
    </extension></extensions>";
const GETTER_ANNOTATION: &str =
    "[query.CL_DEVICE_LANES_ACME]\ncommand = 'clGetDeviceInfo'\ntype = 'cl_uint'\n";

#[test]
fn extension_cannot_take_a_core_name() {
    let planned = plan_overlay(GETTER_OVERLAY, &format!("{GETTER_ANNOTATION}rename = 'name'"));
    assert_eq!(planned.get_safe_item("Device::name").c_name, "CL_DEVICE_NAME");
    assert_eq!(planned.get_safe_item("Device::lanes_acme").c_name, "CL_DEVICE_LANES_ACME");
    assert_eq!(planned.warnings.len(), 1);
}

#[test]
fn extension_only_crate_adds_members_through_a_trait() {
    let base = Some(Base { name: "base".to_owned(), version: None, path: None });
    let package = Package { base, ..Package::default() };
    let planned = plan_package(GETTER_OVERLAY, GETTER_ANNOTATION, &package).unwrap();
    let safe_items = planned.items.iter().filter(|item| item.layer == Layer::Safe);
    let paths: Vec<_> = safe_items.map(|item| item.path.as_str()).collect();
    assert_eq!(paths, ["ext::AcmeLanesDevice", "ext::AcmeLanesDevice::lanes_acme"]);
}

#[test]
fn colliding_type_names_are_an_error() {
    let overlay = "<extensions><extension name='cl_acme_tile_2d' supported='opencl'/>
                   <extension name='cl_acme_tile2d' supported='opencl'/></extensions>";
    let errors = plan_package(overlay, "", &Package::default()).err().unwrap();
    let error = errors.iter().find(|error| error.code == Code::NameCollision).unwrap();
    assert_eq!(
        error.message,
        "`cl_acme_tile2d` maps to the Rust type `AcmeTile2dTable`, as `cl_acme_tile_2d` does"
    );
}

#[test]
fn only_query_keys_have_no_enumeration() {
    let overlay = "
        <types><type>typedef cl_uint cl_debug_info_level_acme;</type>
        <type>typedef cl_uint cl_debug_info_acme;</type>
        <type>typedef cl_uint cl_debug_info_key_acme;</type></types>
        <enums name='cl_debug_info_level_acme'>
        <enum value='1' name='CL_DEBUG_INFO_LEVEL_FULL_ACME'/></enums>
        <commands><command><proto>cl_int clSetDebugACME</proto>
        <param>cl_debug_info_key_acme param_name</param></command></commands>
        <extensions><extension name='cl_acme_debug' supported='opencl'><require>
        <type name='cl_debug_info_level_acme'/><type name='cl_debug_info_acme'/>
        <enum name='CL_DEBUG_INFO_LEVEL_FULL_ACME'/><command name='clSetDebugACME'/>
        </require></extension></extensions>";
    let planned = plan_overlay(overlay, "");
    let constant = planned.get_safe_item("DebugInfoLevelAcme::FULL");
    assert_eq!(constant.c_name, "CL_DEBUG_INFO_LEVEL_FULL_ACME");
    for key_type in ["DebugInfoAcme", "DebugInfoKeyAcme", "DeviceInfo"] {
        assert_eq!(planned.find_item(Layer::Safe, key_type), None);
    }
}

#[test]
fn repeated_definition_is_a_warning_outside_require_lists() {
    let constant = "<enum value='0x4F00' name='CL_LANES_ACME'/>";
    let planned = plan_overlay(&format!("<enums name='acme'>\n{constant}\n{constant}</enums>"), "");
    assert_eq!(planned.warnings, ["`CL_LANES_ACME` is already defined on line 2 of this file"]);
    let list = format!("<require>{constant}</require>");
    let inline =
        format!("<extensions><extension name='cl_acme_a'>{list}{list}</extension></extensions>");
    assert_eq!(plan_overlay(&inline, "").warnings, [""; 0]);
}

#[test]
fn types_print_the_same_as_text_and_as_tokens() {
    let (api, package) = (resolve_sample(), Package::default());
    let plan = plan_bindings(&api, &package, &mut Diagnostics::default()).unwrap();
    let files = module::collect_files(&plan.safe.as_ref().unwrap().modules);
    let blocks = files.into_iter().filter_map(|(_, file)| match file {
        safe::SafeFile::Object(_, block) => block.as_ref(),
        _ => None,
    });
    let signatures = blocks.flat_map(|block| &block.members).filter_map(|it| it.signature.as_ref());
    let types: Vec<_> =
        signatures.flat_map(|it| it.params.iter().map(|it| &it.ty).chain(&it.result)).collect();
    assert!(types.len() > 100);
    for ty in types {
        let remove_spaces = |text: String| text.replace(' ', "");
        assert_eq!(remove_spaces(quote::quote!(#ty).to_string()), remove_spaces(ty.to_string()));
    }
}
