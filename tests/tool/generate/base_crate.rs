//! `--base`: extension-only crates.

use crate::support::Workspace;
use crate::support::prototypes::create_overlay;

/// Compiles only if the vendor's crate accepts and returns the base crate's types.
const PROGRAM: &str = "
    fn main() {
        let table = vendor::AcmeUnusualTable::default();
        let context: base::cl_context = std::ptr::null_mut();
        let _: Option<base::cl_mem> = table.clTileACME.map(|f| unsafe { f(context) });
        let _ = base::Library::extension::<vendor::AcmeUnusualTable>;
        let _: base::cl_device_info = vendor::CL_DEVICE_TILES_ACME;
    }";

#[test]
fn an_extension_only_crate_shares_the_types_of_its_base() {
    let workspace = Workspace::new();
    workspace.write("acme.xml", include_str!("fixtures/unusual.xml"));
    workspace.generate("published", "--release sample");
    workspace
        .generate("acme", "--release sample --overlay acme.xml --base published=crates/published");
    workspace.add_program(
        "acme-user",
        &[("base", "published-sys"), ("vendor", "acme-sys")],
        PROGRAM,
    );
    workspace.run_cargo_without_warnings("check");
    workspace.run_cargo_without_warnings("check --all-features");

    let items = workspace.parse_sys_items("acme");
    assert!(items.get_commands().any(|(name, _)| name == "clTileACME"));
    assert!(!items.aliases.contains_key("cl_mem") && !items.aliases.contains_key("clFinish_fn"));
    assert!(!items.values.contains("CL_SUCCESS"));
}

#[test]
fn every_official_extension_compiles_against_the_public_runtime() {
    let Some(workspace) = Workspace::with_releases(&["v3.1.1"]) else { return };
    workspace.generate("core-only", "--extensions none");
    let flags = "--extensions all --base core-only@0.1=crates/core-only";
    let output = workspace.try_generate("extensions-only", flags);
    assert!(!output.assert_exit_code(0).stderr.contains("warning"), "{}", output.stderr);
    assert!(
        workspace.read("crates/extensions-only/src/ext/cl_khr_semaphore.rs").contains("impl Drop")
    );
    workspace.run_cargo_without_warnings("clippy --package extensions-only --all-features");
}

/// Compiles only if the vendor's crates export their own items, and not those of the base.
const PROGRAM_WITH_BOTH: &str = "
    use vendor::sys::{AcmeTilesTable, CL_INVALID_TILE_ACME, cl_range_acme};

    fn main() {
        let _: fn(&base::Platform) -> base::Result<vendor::ext::AcmeTiles> = vendor::AcmeTiles::load;
        let _: fn(&vendor::TileAcme) -> vendor::sys::cl_tile_acme = vendor::TileAcme::as_raw;
        let range = cl_range_acme { start: 0, end: 1 };
        let _ = AcmeTilesTable::default().clGoACME.map(|function| unsafe { function(range, 0) });
        let _ = (CL_INVALID_TILE_ACME, base::ext::AcmeTiles::load);
    }";

#[test]
fn the_crates_compile_when_the_base_has_the_same_extension() {
    let workspace = Workspace::new();
    workspace.write(
        "acme.xml",
        create_overlay("cl_int clGoACME(cl_range_acme range, cl_tile_flags_acme flags);"),
    );
    let input = "--release sample --overlay acme.xml";
    workspace.generate("accepted", input);
    workspace.generate("early", &format!("{input} --base accepted=crates/accepted"));
    workspace.run_cargo_without_warnings("check --package early");

    // Cargo unifies features, so any other dependency can enable the base's extension.
    let dependencies = [("base", "accepted"), ("vendor", "early")];
    workspace.add_program("early-user", &dependencies, PROGRAM_WITH_BOTH);
    workspace
        .run_cargo_without_warnings("check --package early-user --features base/all-extensions");
}

#[test]
fn crates_with_a_versioned_base_can_be_packaged() {
    let workspace = Workspace::new();
    workspace.write("acme.xml", create_overlay(""));
    workspace.generate("versioned-base", "--release sample");
    let metadata = "--repository https://example.com/acme";
    workspace.generate(
        "shipped",
        &format!("--release sample --overlay acme.xml --base versioned-base@0.1 {metadata}"),
    );
    assert!(!workspace.read("crates/shipped/Cargo.toml").contains("../versioned-base"));

    // The patches simulate published crates.
    let patch = |name| format!("{name} = {{ path = 'crates/{name}' }}\n");
    let patches = ["versioned-base", "versioned-base-sys", "shipped-sys"].map(patch).concat();
    workspace.write(".cargo/config.toml", format!("[patch.crates-io]\n{patches}"));
    for name in ["shipped-sys", "shipped"] {
        let output = workspace.run_cargo("", &format!("package --package {name}"));
        output.assert_exit_code(0).assert_stderr_contains(&format!("Verifying {name} v0.1.0"));
    }
}
