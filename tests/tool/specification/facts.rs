//! Query types, error lists and links from the specification, and `lint --spec`.

use super::{INPUT, assert_docs_contain, create_sandbox, generate, read_sources};
use crate::support::{RUNTIME_CHAPTER, replace_first};

#[test]
fn only_queries_of_numbers_and_strings_get_getters() {
    let sandbox = create_sandbox();
    generate(&sandbox).assert_exit_code(0);
    let source = read_sources(&sandbox, "generated/opencl-bindings");
    for getter in [
        "tile_count(&self) -> Result<u32>",
        "tile_count_acme(&self) -> Result<u64>",
        "tile_label(&self) -> Result<String>",
        "tile_sizes(&self) -> Result<Vec<usize>>",
        "tile_key(&self) -> Result<[u8; 12]>",
        "tile_color_acme(&self) -> Result<[u8; 4]>",
    ] {
        assert!(source.contains(&format!("pub fn {getter}")), "no {getter}");
    }
    assert!(!source.contains("fn tile_context") && !source.contains("fn tile_buffers"));

    sandbox.run("generate --registry docs/xml/cl.xml").assert_exit_code(0);
    assert!(!read_sources(&sandbox, "generated/opencl-bindings").contains("fn tile_"));
}

#[test]
fn a_promoted_query_keeps_the_reviewed_type_of_its_extension() {
    let sandbox = create_sandbox();
    let xml = sandbox.read("docs/xml/cl.xml");
    sandbox.write("docs/xml/cl.xml", replace_first(&xml, r#"value="0x1094""#, r#"value="0x4F01""#));
    let show = |ty: &str| {
        let entry = format!("command = 'clGetDeviceInfo', type = '{ty}'");
        sandbox.write("acme.toml", format!("query.CL_DEVICE_TILE_COLOR_ACME = {{ {entry} }}"));
        let output =
            sandbox.run(&format!("show CL_DEVICE_TILE_CONTEXT {INPUT} --annotations acme.toml"));
        output.assert_exit_code(0).stdout.contains("returns cl_context")
    };
    assert!(show("cl_context"));
    assert!(!show("cl_mem"));
}

#[test]
fn each_command_gets_its_own_errors_and_its_page() {
    let sandbox = create_sandbox();
    generate(&sandbox).assert_exit_code(0);
    let source = read_sources(&sandbox, "generated/opencl-bindings-sys");
    for (command, codes) in [
        ("clSplitTile", "`CL_INVALID_MEM_OBJECT`, `CL_OUT_OF_HOST_MEMORY`"),
        ("clSplitTileAt", "`CL_INVALID_MEM_OBJECT`, `CL_INVALID_VALUE`, `CL_OUT_OF_HOST_MEMORY`"),
        (
            "clRecordSplit",
            "`CL_INVALID_OPERATION`, `CL_INVALID_MEM_OBJECT`, `CL_OUT_OF_HOST_MEMORY`",
        ),
        ("clPaintTileACME", "`CL_INVALID_VALUE`"),
    ] {
        assert_docs_contain(
            &source,
            &format!("pub type {command}_fn"),
            &format!("# Errors {codes}."),
        );
    }
    assert_docs_contain(&source, "pub type clSplitTileAt_fn", "/man/html/clSplitTile.html)");
}

const OVERRIDES: &str = "\
[query]
CL_DEVICE_TILE_COUNT = { command = 'clGetDeviceInfo', type = 'cl_ushort' }
CL_DEVICE_TILE_LABEL = { command = 'clGetContextInfo', type = 'char[]' }
CL_DEVICE_TILE_KEY = { command = 'clGetDeviceInfo', type = 'cl_uchar[12]' }
[command]
clSplitTile = { errors = ['CL_INVALID_MEM_OBJECT', 'CL_INVALID_CONTEXT'] }
clRecordSplit = { page = 'clOther' }
";

#[test]
fn annotations_override_the_specification() {
    let sandbox = create_sandbox();
    sandbox.write("acme.toml", OVERRIDES);
    sandbox.run(&format!("generate {INPUT} --annotations acme.toml")).assert_exit_code(0);
    let source = read_sources(&sandbox, "generated/opencl-bindings");
    assert!(source.contains("fn tile_count(&self) -> Result<u16>"));
    let source = read_sources(&sandbox, "generated/opencl-bindings-sys");
    let docs = super::find_docs(&source, "pub type clSplitTile_fn");
    assert!(docs.contains("`CL_INVALID_CONTEXT`") && !docs.contains("CL_OUT_OF_HOST_MEMORY"));
}

#[test]
fn lint_reports_each_disagreement_unless_it_is_accepted() {
    let sandbox = create_sandbox();
    let lint = |annotations: &str| {
        sandbox.write("acme.toml", annotations);
        let output = sandbox.run(&format!("lint {INPUT} --annotations acme.toml --format json"));
        let diagnostics: Vec<serde_json::Value> =
            serde_json::from_str(&output.assert_exit_code(0).stdout).unwrap();
        let in_annotations = diagnostics.iter().filter(|it| it["file"] == "acme.toml");
        in_annotations.map(|it| it["message"].as_str().unwrap().to_owned()).collect::<Vec<_>>()
    };
    assert_eq!(
        lint(OVERRIDES),
        [
            "`CL_DEVICE_TILE_COUNT` is annotated as `cl_ushort`, but the specification has `cl_uint`",
            "`CL_DEVICE_TILE_LABEL` is annotated as a query of `clGetContextInfo`, but the \
             specification has `clGetDeviceInfo`",
            "`errors` of `clSplitTile` differs from the specification: it omits \
             `CL_OUT_OF_HOST_MEMORY` and adds `CL_INVALID_CONTEXT`",
            "`clRecordSplit` has `page = \"clOther\"`, but its reference page is `clRecordSplit`",
        ]
    );
    let accepted = format!("{OVERRIDES}[accept]\nspecification-mismatch = ['CL_*', 'cl*']");
    assert_eq!(lint(&accepted), [""; 0]);
    let without_specification =
        sandbox.run("lint --registry docs/xml/cl.xml --annotations acme.toml");
    assert!(!without_specification.assert_exit_code(0).stderr.contains("unused-accept"));
}

#[test]
fn saved_facts_yield_to_annotations_and_ignore_what_does_not_apply() {
    let sandbox = create_sandbox();
    let facts = "\
        [specification.query]
        CL_DEVICE_TILE_COUNT = { command = 'clGetDeviceInfo', type = 'cl_uint' }
        CL_DEVICE_NAME = { command = 'clGetDeviceInfo', type = 'cl_uint' }
        CL_DEVICE_TILE_BUFFERS = { command = 'clGetDeviceInfo', type = 'void*[]' }
        CL_DEVICE_REMOVED = { command = 'clGetDeviceInfo', type = 'cl_uint' }
        [specification.command]
        clRemoved = { errors = ['CL_INVALID_VALUE'] }\n";
    sandbox.write("facts.toml", facts);
    let generate = || sandbox.run("generate --registry docs/xml/cl.xml --annotations facts.toml");
    generate().assert_exit_code(0);
    let source = read_sources(&sandbox, "generated/opencl-bindings");
    assert!(
        source.contains("fn tile_count(&self) -> Result<u32>") && !source.contains("tile_buffers")
    );
    assert!(!source.contains("fn name(&self) -> Result<u32>"));

    sandbox.write("facts.toml", "[specification.queries]");
    generate().assert_exit_code(2).assert_stderr_contains("unknown key `queries`");
}

#[test]
fn a_chapter_without_the_license_gives_only_facts() {
    let sandbox = create_sandbox();
    let path = format!("docs/{RUNTIME_CHAPTER}");
    sandbox.write(&path, replace_first(&sandbox.read(&path), "CC-BY-4.0", "LicenseRef-Private"));
    generate(&sandbox).assert_exit_code(0).assert_stderr_contains("warning[unlicensed-prose]");
    let source = read_sources(&sandbox, "generated/opencl-bindings-sys");
    assert_docs_contain(&source, "pub type clSplitTile_fn", "# Errors `CL_INVALID_MEM_OBJECT`");
    assert!(!source.contains("split in two") && !source.contains("already split"));
}
