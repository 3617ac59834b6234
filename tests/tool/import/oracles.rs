//! Compares imports with the C++ compiler, with a later release, and with the input of `header`.

use std::collections::BTreeMap;

use super::{CONSTRUCTS, Import};
use crate::support::{
    ALL_CONSTRUCTS, PINNED_RELEASE, Sandbox, has_c_compilers, run_probes, skip_test,
};

/// Replaces the name of each struct, because C++ prints its tag and Rust its typedef.
fn erase_record_names(line: &str) -> String {
    let (name, description) = line.split_once(": ").unwrap();
    let words = description.split_inclusive([' ', '(', ')', ',']).map(|word| {
        let is_record =
            word.contains('_') && !word.starts_with("c_void") || word.starts_with("FILE");
        if is_record {
            word.trim_start_matches(|c: char| c.is_alphanumeric() || c == '_')
        } else {
            word
        }
    });
    format!("{name}: {}", words.collect::<String>())
}

#[test]
fn values_layouts_and_signatures_match_the_compiler() {
    let Some(import) =
        Import::with_release(CONSTRUCTS, PINNED_RELEASE).filter(|_| has_c_compilers())
    else {
        return;
    };
    import
        .run_with_overlay("generate --layer sys --name imported --extensions cl_acme_*")
        .assert_exit_code(0);
    // C sign-extends the first, and does not parenthesize the second.
    let excluded = ["CL_TILE_SIGN_BIT_ACME", "CL_SUM_ACME"];
    let is_selected = |name: &str| {
        name.trim_end_matches("_fn").to_lowercase().ends_with("acme") && !excluded.contains(&name)
    };
    let includes = "#include <CL/opencl.h>\n#include \"acme.h\"\n";
    let [expected, actual] = run_probes(&import, "imported", includes, CONSTRUCTS, is_selected)
        .map(|lines| Vec::from_iter(lines.iter().map(|line| erase_record_names(line))));
    assert!(expected.len() > 60, "{expected:#?}");
    assert_eq!(actual, expected);
}

#[test]
fn the_safe_crate_and_the_stub_driver_compile() {
    let import = Import::from_text(CONSTRUCTS);
    let annotations = r#"
        command.clPaintTileACME.safety = "safe"
        command.clWatchTileACME.safety = "safe"
        [query]
        CL_DEVICE_TILE_COUNT_ACME = { command = "clGetDeviceInfo", type = "cl_tile_record_acme" }
        CL_TILE_BYTES_ACME = { command = "clGetTileInfoACME", type = "cl_tile_packet_acme[]" }"#;
    import.write("cl_acme_rest.toml", annotations);
    import.write("Cargo.toml", "[workspace]\nmembers = [\"crates/*\"]\nresolver = \"3\"\n");
    import.write("Cargo.lock", include_str!("../../bindings/Cargo.lock"));
    import.run_with_overlay("generate --name constructs --out crates").assert_exit_code(0);
    import
        .run_with_overlay("stub-driver --name constructs-stub --out crates/stub")
        .assert_exit_code(0);
    let output = import.run_cargo("", "check --all-features");
    assert!(!output.assert_exit_code(0).stderr.contains("warning"), "{}", output.stderr);
}

/// Returns the raw crate's source without comments, one item or attribute to a line, sorted.
#[track_caller]
fn generate_raw_items(sandbox: &Sandbox, input: &str, directory: &str) -> Vec<String> {
    sandbox
        .run(&format!("generate --layer sys --name api --out {directory} {input}"))
        .assert_exit_code(0);
    let files = sandbox.read_files(directory);
    let lines =
        files.iter().filter(|(path, _)| !path.ends_with(".md")).flat_map(|(_, text)| text.lines());
    let mut lines: Vec<_> = lines
        .map(str::trim)
        .filter(|line| !line.starts_with("//") && !line.starts_with("# "))
        .map(str::to_owned)
        .collect();
    lines.sort();
    lines
}

#[test]
fn importing_the_output_of_header_gives_the_same_api() {
    let Some(first) = Import::with_release(CONSTRUCTS, PINNED_RELEASE) else { return };
    let overlays = [
        first.read("cl_acme_rest.xml"),
        ALL_CONSTRUCTS.to_owned(),
        include_str!("../../../registry/overlays/amd.xml").to_owned(),
        include_str!("../../../registry/overlays/nvidia.xml").to_owned(),
    ];
    for overlay in overlays {
        let sandbox = Sandbox::new();
        assert!(sandbox.cache_releases(&[PINNED_RELEASE]));
        sandbox.write("original.xml", &overlay);
        let names =
            overlay.split("<extension name=\"").skip(1).map(|rest| rest.split('"').next().unwrap());
        let headers = names.map(|name| {
            let output = sandbox.run(&format!("header {name} --overlay original.xml"));
            sandbox.write(&format!("{name}.h"), &output.assert_exit_code(0).stdout);
            format!("{name}.h")
        });
        let headers = Vec::from_iter(headers).join(" ");
        let output = sandbox.run(&format!("import {headers} --name cl_acme_copy"));
        assert_eq!(output.assert_exit_code(0).stderr, "");
        let [original, copy] = ["original", "cl_acme_copy"]
            .map(|name| generate_raw_items(&sandbox, &format!("--overlay {name}.xml"), name));
        let list_missing = |left: &[String], right: &[String]| {
            Vec::from_iter(left.iter().filter(|line| right.binary_search(line).is_err()).cloned())
        };
        assert_eq!(
            (list_missing(&original, &copy), list_missing(&copy, &original)),
            Default::default()
        );
    }
}

/// Returns the name and the text of each constant, type alias and struct, without attributes.
fn list_definitions(source: &str) -> Vec<(String, String)> {
    let lines = source.lines().filter(|line| !line.trim_start().starts_with(['/', '#']));
    let source = Vec::from_iter(lines).join("\n");
    let definitions = source.split("\npub ").filter_map(|item| {
        let (keyword, rest) = item.split_once(' ')?;
        let end = match keyword {
            "const" | "type" => ";\n",
            "struct" | "union" => "\n}",
            _ => return None,
        };
        let (name, text) = rest.split(end).next()?.split_once([':', ' '])?;
        Some((
            name.to_owned(),
            text.split_whitespace().collect::<String>().trim_end_matches(';').to_owned(),
        ))
    });
    definitions.collect()
}

#[test]
fn the_system_header_imported_into_an_old_release_agrees_with_a_later_release() {
    let Ok(header) = std::fs::read_to_string("/usr/include/CL/cl_ext.h") else {
        return skip_test("it requires the OpenCL headers");
    };
    // Later headers have changed the signatures of provisional extensions.
    if header.contains("cl_command_properties_khr") {
        return skip_test("it requires OpenCL headers from before 2024");
    }
    let Some(import) = Import::with_release(header, "v3.0.9") else { return };
    if !import.cache_releases(&["v3.0.13"]) {
        return;
    }
    let inputs = [
        ("old", "--release v3.0.9"),
        ("imported", "--release v3.0.9 --overlay cl_acme_rest.xml"),
        ("later", "--release v3.0.13"),
    ];
    let [old, imported, later] = inputs.map(|(directory, input)| {
        import
            .run(&format!("generate --layer sys --name api --out {directory} {input}"))
            .assert_exit_code(0);
        let files = import.read_files(&format!("{directory}/api-sys/src"));
        files.values().flat_map(|source| list_definitions(source)).collect::<BTreeMap<_, _>>()
    });
    let compared = imported.iter().filter(|(name, _)| !old.contains_key(*name));
    let compared: Vec<_> =
        compared.filter_map(|(name, actual)| Some((name, actual, later.get(name)?))).collect();
    assert!(compared.len() > 100, "{}", compared.len());
    let differences: Vec<_> =
        compared.iter().filter(|(_, actual, expected)| actual != expected).collect();
    assert!(differences.is_empty(), "{differences:#?}");
}
