//! Text from the input cannot inject code, doc tests or manifest keys.

use crate::support::Workspace;

/// Tries to end each kind of comment and string, and to start a doc test and a manifest table.
const PAYLOAD: &str = "x\" */ -->\ncompile_error!(\"injected\");\r\n\n    injected()\n\n```\ninjected()\n```\n~~~\n\
    injected()\n~~~\n[injected]\ninjected = [] <b> http://injected \u{202e}";

/// Returns an overlay with one extension, command and constant, and `comment` on every element.
fn create_overlay(extension: &str, command: &str, constant: &str, comment: &str) -> String {
    let [extension, command, constant, comment] = [extension, command, constant, comment]
        .map(|text| text.chars().map(|c| format!("&#{};", u32::from(c))).collect::<String>());
    format!(
        r#"<registry>
          <comment>{comment}</comment>
          <enums name="enums.4F00" vendor="ACME" comment="{comment}">
            <enum value="0x4F00" name="{constant}" comment="{comment}"/>
          </enums>
          <commands><command comment="{comment}">
            <proto><type>cl_int</type> <name>{command}</name></proto>
            <param><type>cl_context</type> <name>context</name></param>
          </command></commands>
          <extensions><extension name="{extension}" supported="opencl" comment="{comment}">
            <require comment="cl_device_info"><enum name="{constant}"/></require>
            <require comment="{comment}"><command name="{command}" comment="{comment}"/></require>
          </extension></extensions>
        </registry>"#
    )
}

#[test]
fn comments_and_summaries_add_no_code_doc_test_or_manifest_key() {
    let workspace = Workspace::new();
    let generate = |name, text: &str| {
        let quoted = toml::Value::from(text);
        let annotations = format!(
            "description.CL_POKES_ACME = {{ text = {quoted}, unit = {quoted} }}
             parameter.clPokeACME.context = {quoted}
             command.clPokeACME = {{ summary = {quoted}, unsafe = {quoted}, page = {quoted} }}"
        );
        workspace
            .write("acme.xml", create_overlay("cl_acme_poke", "clPokeACME", "CL_POKES_ACME", text));
        workspace.write("acme.toml", annotations);
        workspace.generate(name, "--release sample --overlay acme.xml");
        let doc_tests = workspace.run_cargo_without_warnings("test --doc --all-features -- --list");
        let mut files = workspace.read_files("crates");
        files.retain(|path, _| path.ends_with(".rs") || path.ends_with(".toml"));
        let lines = files.values().flat_map(|text| text.lines().map(str::trim));
        let code: Vec<_> = lines.filter(|line| !line.starts_with("//")).collect();
        (code.join("\n"), doc_tests.matches(": test").count())
    };
    let baseline = generate("commented", "Pokes.");
    assert!(baseline == generate("commented", PAYLOAD), "the payload changed more than comments");
    assert!(workspace.read("crates/commented-sys/src/functions.rs").contains("injected"));
    workspace.run_cargo_without_warnings("doc --no-deps --all-features");
}

#[test]
fn a_name_that_is_not_an_identifier_is_rejected_with_its_position() {
    let workspace = Workspace::new();
    for name in [PAYLOAD, "../../injected", "a = []\nb", "a: u8 = 0; const b"] {
        for overlay in [
            create_overlay(name, "clPokeACME", "CL_POKES_ACME", ""),
            create_overlay("cl_acme_poke", name, "CL_POKES_ACME", ""),
            create_overlay("cl_acme_poke", "clPokeACME", name, ""),
        ] {
            workspace.write("acme.xml", overlay);
            let output = workspace.try_generate("rejected", "--release sample --overlay acme.xml");
            output.assert_exit_code(2).assert_stderr_contains("--> acme.xml:");
        }
    }
    assert!(workspace.read_files("crates").is_empty());
}

#[test]
fn names_that_the_generated_crates_reserve_are_rejected() {
    let workspace = Workspace::new();
    let features = ["default", "load", "link", "experimental", "bytemuck", "v1_2"];
    let files_and_tables = ["mod", "cl_khr_FP16", "cl_core"];
    let extensions = features.iter().chain(&files_and_tables);
    let pointer_type = "<registry><types><type category=\"define\">typedef int <name>clFinish_fn</name>;</type></types></registry>";
    let overlays = extensions.map(|name| create_overlay(name, "clPokeACME", "CL_POKES_ACME", ""));
    for overlay in overlays.chain([pointer_type.to_owned()]) {
        workspace.write("acme.xml", overlay);
        let output = workspace.try_generate("rejected", "--release sample --overlay acme.xml");
        output.assert_exit_code(2).assert_stderr_contains("acme.xml:");
    }
}

#[test]
fn advertised_as_must_be_an_identifier() {
    let workspace = Workspace::new();
    workspace.write("acme.xml", create_overlay("cl_acme_poke", "clPokeACME", "CL_POKES_ACME", ""));
    let annotations =
        format!("[extension.cl_acme_poke]\nadvertised_as = {}", toml::Value::from(PAYLOAD));
    workspace.write("acme.toml", annotations);
    let output = workspace.try_generate("rejected", "--release sample --overlay acme.xml");
    output.assert_exit_code(2).assert_stderr_contains("--> acme.toml:");
}
