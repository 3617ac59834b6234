//! Compares every public item of the published opencl-sys with the generated one.
//!
//! A program that depends on both crates names each item under that item's own `cfg`, and prints
//! those whose type, value or layout differs.

use std::collections::BTreeSet;
use std::fmt::Write;
use std::fs;

use syn::{Attribute, ForeignItem, Item, Visibility};

use super::{PublishedCrate, fetch_published_crate, generate_opencl_sys, write_program};
use crate::support::Sandbox;

const PROBE_PRELUDE: &str = include_str!("fixtures/probe.rs");

/// Returns the `cfg` attributes among `attributes`, as source text.
fn format_cfgs(attributes: &[Attribute]) -> String {
    let cfgs = attributes.iter().filter(|attribute| attribute.path().is_ident("cfg"));
    cfgs.map(|cfg| format!("#[cfg({})] ", cfg.meta.require_list().unwrap().tokens)).collect()
}

fn is_public(visibility: &Visibility) -> bool {
    matches!(visibility, Visibility::Public(_))
}

/// Returns one statement for each public item and field of the module at `prefix`.
fn list_probes(prefix: &str, items: &[Item]) -> Vec<String> {
    let mut probes = Vec::new();
    let mut add = |cfgs: String, name: &syn::Ident, kind: &str, arguments: &str| {
        probes.push(format!("{cfgs}compare_{kind}!({name}, ({prefix}{name}){arguments});"));
    };
    let format_holes = |signature: &syn::Signature| "_, ".repeat(signature.inputs.len());
    for item in items {
        let (attributes, name, fields) = match item {
            Item::Struct(it) if is_public(&it.vis) => {
                (&it.attrs, &it.ident, Vec::from_iter(&it.fields))
            }
            Item::Union(it) => (&it.attrs, &it.ident, Vec::from_iter(&it.fields.named)),
            Item::Type(it) if is_public(&it.vis) => (&it.attrs, &it.ident, Vec::new()),
            Item::Const(it) if is_public(&it.vis) => {
                add(format_cfgs(&it.attrs), &it.ident, "constant", "");
                continue;
            }
            Item::Fn(it) if is_public(&it.vis) => {
                let arguments = "0x0C0_2003 % 1021, ".repeat(it.sig.inputs.len());
                add(format_cfgs(&it.attrs), &it.sig.ident, "call", &format!(", ({arguments})"));
                continue;
            }
            Item::ForeignMod(block) => {
                for item in &block.items {
                    let ForeignItem::Fn(it) = item else { panic!("expected only functions") };
                    let cfgs = format_cfgs(&block.attrs) + &format_cfgs(&it.attrs);
                    add(cfgs, &it.sig.ident, "extern", &format!(", ({})", format_holes(&it.sig)));
                }
                continue;
            }
            _ => continue,
        };
        add(format_cfgs(attributes), name, "type", "");
        for field in fields.iter().filter(|field| is_public(&field.vis)) {
            let cfgs = format_cfgs(attributes) + &format_cfgs(&field.attrs);
            add(cfgs, name, "field", &format!(", {}", field.ident.as_ref().unwrap()));
        }
    }
    probes
}

/// Writes the program `name`, which has the Cargo features of the published crate.
fn write_probe_program(sandbox: &Sandbox, name: &str) -> PublishedCrate {
    let published = fetch_published_crate(sandbox, "opencl-sys");
    let parse_module = |name: &str| {
        let text = fs::read_to_string(published.directory.join(format!("src/{name}.rs"))).unwrap();
        syn::parse_file(&text).unwrap().items
    };
    let mut probes = Vec::new();
    for item in parse_module("lib") {
        let Item::Mod(module) = item else { continue };
        let prefix = if is_public(&module.vis) { format!("{}::", module.ident) } else { "".into() };
        probes.extend(list_probes(&prefix, &parse_module(&module.ident.to_string())));
    }
    assert!(probes.len() > 2137, "found only {} items and fields", probes.len());
    // The compiler's time is superlinear in the size of a function.
    let closures = probes.chunks(50).map(|chunk| format!("(|| {{\n{}\n}})();\n", chunk.join("\n")));
    let mut tables = "published = { package = \"opencl-sys\", version = \"=0.6.5\" }\n\
        generated = { package = \"opencl-sys\", path = \"../patches/opencl-sys\" }\n[features]\n"
        .to_owned();
    for feature in &published.features {
        writeln!(tables, "{feature} = [\"published/{feature}\", \"generated/{feature}\"]").unwrap();
    }
    let source = format!("{PROBE_PRELUDE}\nfn main() {{\n{}}}\n", closures.collect::<String>());
    write_program(sandbox, name, &tables, &source);
    published
}

#[test]
fn only_the_documented_items_differ() {
    let Some(sandbox) = generate_opencl_sys() else { return };
    write_probe_program(&sandbox, "profile-probe");
    let mut differing = BTreeSet::new();
    let mut details = String::new();
    for features in ["--features static", "--all-features"] {
        let output = sandbox.run_cargo("profile-probe", &format!("run {features}"));
        details += &output.assert_exit_code(0).stdout;
        differing.extend(output.stdout.lines().map(|it| it.split(' ').next().unwrap().to_owned()));
    }
    let manual = include_str!("../../../docs/profiles.md");
    let section = manual.split("### Differences").nth(1).unwrap().split("\n#").next().unwrap();
    let first_cells = section.lines().filter_map(|line| line.split('|').nth(1));
    let documented = first_cells.flat_map(|cell| cell.split('`').skip(1).step_by(2));
    assert_eq!(differing, documented.map(str::to_owned).collect(), "{details}");
}

#[test]
#[ignore = "slow"]
fn each_feature_alone_enables_the_same_externs() {
    let Some(sandbox) = generate_opencl_sys() else { return };
    let published = write_probe_program(&sandbox, "profile-features");
    let source = sandbox.read("profile-features/src/main.rs");
    let is_kept = |line: &&str| !line.contains("compare_") || line.contains("compare_extern");
    let body = source.strip_prefix(PROBE_PRELUDE).unwrap().lines().filter(is_kept);
    let body = body.collect::<Vec<_>>().join("\n");
    sandbox.write("profile-features/src/main.rs", format!("{PROBE_PRELUDE}{body}"));
    let pairs = ["CL_VERSION_2_0,CL_ENABLE_BETA_EXTENSIONS".to_owned()];
    for features in published.features.iter().chain(&pairs) {
        let arguments = format!("check --features static,{features}");
        sandbox.run_cargo("profile-features", &arguments).assert_exit_code(0);
    }
}
