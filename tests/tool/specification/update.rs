//! `update` saves the facts about new items. v9.0.0 is the sample, and v9.1.0 is the checkout.

use std::fs;

use super::read_sources;
use crate::support::{CHAPTER_HEADER, SAMPLE, Sandbox};

const CONFIG: &str = "opencl-bindgen.toml";
const FACTS: &str = "opencl-facts.toml";
const UPDATE: &str = "update v9.1.0 --offline";

fn create_project(config: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("cache/v9.0.0/xml/cl.xml", SAMPLE);
    sandbox.write_checkout("cache/v9.1.0");
    sandbox.write(CONFIG, format!("release = 'v9.0.0'\n{config}"));
    sandbox
}

fn remove_specification(sandbox: &Sandbox) {
    fs::remove_dir_all(sandbox.get_path("cache/v9.1.0/api")).unwrap();
}

#[test]
fn later_runs_need_no_specification() {
    let sandbox = create_project("");
    let output = sandbox.run(UPDATE);
    output.assert_exit_code(0).assert_stdout_contains("facts about 10 new items");
    snapbox::assert_data_eq!(sandbox.read(FACTS), snapbox::file!["fixtures/expected.toml"].raw());
    let source = read_sources(&sandbox, "generated/opencl-bindings");
    assert!(source.contains("fn tile_label(&self) -> Result<String>"));
    assert!(!source.contains("split in two"), "prose is only for `spec`");

    // Only the safety of commands, and results with handles or pointers, remain.
    let stubs: Vec<_> = output.stdout.lines().filter(|line| line.contains("[query.")).collect();
    assert_eq!(stubs, ["# [query.CL_DEVICE_TILE_CONTEXT]", "# [query.CL_DEVICE_TILE_BUFFERS]"]);
    output.assert_stdout_contains("[command.clPaintTileACME]");

    remove_specification(&sandbox);
    sandbox.run("generate --offline --check").assert_exit_code(0);
}

#[test]
fn nothing_concerns_an_unselected_extension() {
    let sandbox = create_project("[[output]]\nextensions = 'none'\n");
    let output = sandbox.run(UPDATE);
    let (_, stubs) = output.assert_exit_code(0).stdout.split_once("have no annotations").unwrap();
    assert!(!stubs.contains("ACME"), "{stubs}");
    let facts = sandbox.read(FACTS);
    assert!(facts.contains("CL_DEVICE_TILE_COUNT ") && !facts.contains("ACME"), "{facts}");
}

#[test]
fn existing_entries_and_annotation_files_are_kept() {
    let own = "# Mine\n[specification.query]\nCL_DEVICE_TILE_COUNT = { command = 'clGetDeviceInfo', type = 'cl_ushort' }\n";
    let label = "query.CL_DEVICE_TILE_LABEL = { command = 'clGetDeviceInfo', type = 'cl_uchar[]' }";
    for listed in ["'own.toml'", "['own.toml']", "['own.toml', './opencl-facts.toml']"] {
        let sandbox = create_project(&format!("annotations = {listed}\n"));
        sandbox.write(FACTS, own);
        sandbox.write("own.toml", label);
        sandbox.run(UPDATE).assert_exit_code(0);
        let (facts, config) = (sandbox.read(FACTS), sandbox.read(CONFIG));
        assert!(
            facts.contains(own) && facts.contains("TILE_SIZES") && !facts.contains("LABEL"),
            "{facts}"
        );
        assert!(config.contains("own.toml") && config.matches(FACTS).count() == 1, "{config}");
        sandbox.run("generate --offline --check").assert_exit_code(0);
    }
}

#[test]
fn without_the_specification_it_prints_a_note_and_stubs() {
    let sandbox = create_project("");
    remove_specification(&sandbox);
    (sandbox.run(UPDATE).assert_exit_code(0))
        .assert_stderr_contains("note[missing-specification]")
        .assert_stdout_contains("\n[query.CL_DEVICE_TILE_COUNT]");
    assert!(!sandbox.exists(FACTS) && !sandbox.read(CONFIG).contains("annotations"));
}

#[test]
fn a_configured_checkout_must_be_at_the_new_release() {
    let sandbox = create_project("spec = 'docs'\n");
    remove_specification(&sandbox);
    sandbox.write_checkout("docs");
    let output = sandbox.run("update v9.0.0 --offline");
    output.assert_exit_code(2).assert_stderr_contains("error[wrong-specification]");
    sandbox.run(UPDATE).assert_exit_code(0);
    assert!(sandbox.read(FACTS).contains("CL_DEVICE_TILE_SIZES"));
    assert!(read_sources(&sandbox, "generated/opencl-bindings").contains("split in two"));
    sandbox.run("generate --offline --check").assert_exit_code(0);
}

#[test]
fn a_query_with_an_input_gets_its_getter_when_its_command_is_reviewed() {
    let sandbox = create_project("annotations = ['own.toml']\n");
    sandbox.write("own.toml", "");
    let additions = r#"<enums name="cl_tile_info"><enum name="CL_TILE_AREA" value="1"/>
        <enum name="CL_TILE_TOTAL" value="2"/></enums>
        <commands><command><proto><type>cl_int</type> <name>clGetTileInfo</name></proto>
          <param><type>cl_device_id</type> <name>device</name></param>
          <param><type>cl_tile_info</type> <name>param_name</name></param>
          <param><type>size_t</type> <name>input_value_size</name></param>
          <param>const <type>void</type>* <name>input_value</name></param>
          <param><type>size_t</type> <name>param_value_size</name></param>
          <param><type>void</type>* <name>param_value</name></param>
          <param><type>size_t</type>* <name>param_value_size_ret</name></param></command></commands>
        <feature api="opencl" name="CL_VERSION_2_2" number="2.2">
          <require comment="cl_tile_info"><enum name="CL_TILE_AREA"/><enum name="CL_TILE_TOTAL"/></require>
          <require><command name="clGetTileInfo"/></require></feature></registry>"#;
    let xml = sandbox.read("cache/v9.1.0/xml/cl.xml").replace("</registry>", additions);
    sandbox.write("cache/v9.1.0/xml/cl.xml", xml);
    let table = "\
        .Queries of {clGetTileInfo}\n[options=\"header\"]\n|====\n\
        | Key | Input Type | Return Type | Description\n\
        | {CL_TILE_AREA_anchor} | {size_t_TYPE}* | {cl_ulong_TYPE} | The area.\n\
        | {CL_TILE_TOTAL_anchor} | - | {cl_uint_TYPE} | The total.\n|====\n";
    sandbox.write("cache/v9.1.0/api/appendix_g.asciidoc", [CHAPTER_HEADER, table].concat());
    let output = sandbox.run(UPDATE);
    for stub in ["[query.CL_TILE_AREA]", "[query.CL_TILE_TOTAL]"] {
        assert!(!output.assert_exit_code(0).stdout.contains(stub), "{}", output.stdout);
    }

    remove_specification(&sandbox);
    let review = "safety = 'safe'\nparams.input_value.bytes = 'input_value_size'";
    sandbox.write("own.toml", format!("[command.clGetTileInfo]\n{review}"));
    sandbox.run("generate --offline").assert_exit_code(0);
    let source = read_sources(&sandbox, "generated/opencl-bindings");
    assert!(source.contains("area(&self, input_value: &[usize]) -> Result<u64>"));
    assert!(source.contains("total(&self) -> Result<u32>"));
}
