//! `Cargo.toml` and `README.md` of the generated crates.

use toml::{Table, Value};

use super::code_writer::CodeWriter;
use super::docs;
use crate::config::{Layer, merge_entry};
use crate::emit::file::File;
use crate::model::Map;
use crate::plan::{BindingPlan, CargoFeature, names, uses_bytemuck};

/// The oldest Rust that builds the generated crates.
const RUST_VERSION: &str = "1.100";

/// A TOML string.
fn format_string(text: &str) -> String {
    toml::Value::from(text).to_string()
}

/// A TOML array of strings, with a line for each if it is long.
fn format_array(items: &[String]) -> String {
    let items: Vec<_> = items.iter().map(|item| format_string(item)).collect();
    match items.iter().map(|item| item.len() + 2).sum() {
        ..80usize => format!("[{}]", items.join(", ")),
        _ => format!("[\n    {},\n]", items.join(",\n    ")),
    }
}

fn get_name_suffix(layer: Layer) -> &'static str {
    if layer == Layer::Sys { "-sys" } else { "" }
}

pub fn emit_manifest(plan: &BindingPlan, layer: Layer, features: &[CargoFeature]) -> File {
    let mut out = CodeWriter::default();
    write_package_table(plan, layer, &mut out);
    out.write_line("\n[dependencies]");
    write_dependencies(plan, layer, &mut out);
    for (name, dependency) in &plan.package.get_customization(layer).dependencies {
        out.write_line(format_args!("{name} = {dependency}"));
    }
    out.write_line("\n[features]");
    for CargoFeature { name, enables } in features {
        out.write_line(format_args!("{name} = {}", format_array(enables)));
    }
    File::new("Cargo.toml", out.finish())
}

/// Writes `[package]` and its metadata, with the user's entries in place of the generated ones.
fn write_package_table(plan: &BindingPlan, layer: Layer, out: &mut CodeWriter) {
    let package = plan.package;
    let (kind, category) = match layer {
        Layer::Sys => ("Raw", "external-ffi-bindings"),
        Layer::Safe => ("Safe", "api-bindings"),
    };
    let description = format!("{kind} bindings to {}", describe_subject(plan).replace('`', ""));
    let mut entries = Map::<&str, Value>::from_iter([
        ("name", format!("{}{}", package.name, get_name_suffix(layer)).into()),
        ("version", package.version.as_str().into()),
        ("description", description.into()),
        ("edition", "2024".into()),
        ("rust-version", RUST_VERSION.into()),
        ("license", format_license(plan).into()),
    ]);
    entries.extend(package.repository.as_deref().map(|url| ("repository", url.into())));
    entries.extend([
        ("readme", "README.md".into()),
        ("keywords", vec!["opencl", "gpgpu", "bindings"].into()),
        ("categories", vec![category].into()),
    ]);
    let user_entries = package.get_customization(layer).package.iter();
    entries.extend(user_entries.map(|(key, value)| (key.as_str(), value.clone())));
    let mut metadata = toml::toml!(package.metadata.docs.rs.all - features = true);
    if let Some(value) = entries.shift_remove("metadata") {
        let table = Table::from_iter([("metadata".to_owned(), value)]);
        merge_entry(&mut metadata, "package".to_owned(), table.into());
    }
    out.write_line("[package]");
    for (key, value) in entries {
        out.write_line(format_args!("{key} = {value}"));
    }
    out.write_line(format_args!("\n{}", metadata.to_string().trim_end()));
}

/// Whether the docs contain the specification's prose.
fn has_prose(plan: &BindingPlan) -> bool {
    !plan.raw.gates.api.list_items_with_prose().is_empty()
}

/// The SPDX expression of the crates, including the license of the specification's prose.
fn format_license(plan: &BindingPlan) -> String {
    match &plan.package.license {
        license if !has_prose(plan) => license.clone(),
        license if license.contains(' ') => format!("({license}) AND CC-BY-4.0"),
        license => format!("{license} AND CC-BY-4.0"),
    }
}

/// The section of the README that CC-BY-4.0 requires, or an empty string.
fn format_attribution(plan: &BindingPlan) -> String {
    let specification = plan.raw.gates.api.specification.as_ref().filter(|_| has_prose(plan));
    specification.map_or_default(|specification| {
        let copyright =
            specification.copyright.as_deref().unwrap_or("Copyright The Khronos Group Inc.");
        include_str!("../../../templates/attribution.md")
            .replace("@@copyright@@", &docs::escape_markdown(copyright))
    })
}

fn write_dependencies(plan: &BindingPlan, layer: Layer, out: &mut CodeWriter) {
    let mut write_dependency = |name: &str,
                                layer,
                                version: Option<&String>,
                                path: Option<String>,
                                cargo_features: &str| {
        let version = version
            .map(|version| format!("version = {}, ", format_string(version)))
            .unwrap_or_default();
        let path = path
            .map(|path| format!("path = {}, ", format_string(&(path + get_name_suffix(layer)))))
            .unwrap_or_default();
        let any_version =
            if version.is_empty() && path.is_empty() { "version = \"*\", " } else { "" };
        out.write_line(format_args!(
            "{name}{} = {{ {any_version}{version}{path}default-features = false{cargo_features} }}",
            get_name_suffix(layer)
        ));
    };
    let package = plan.package;
    if let Some(base) = &package.base {
        write_dependency(&base.name, layer, base.version.as_ref(), base.path.clone(), "");
    }
    if layer == Layer::Safe {
        let cargo_features = if package.base.is_some() {
            ", features = [\"load\"]"
        } else {
            ", features = [\"load\", \"bytemuck\"]"
        };
        let (version, path) = match &package.sys_crate {
            Some(shared) => (shared.version.as_ref(), shared.path.clone()),
            None => (Some(&package.version), Some(format!("../{}", package.name))),
        };
        write_dependency(package.get_sys_stem(), Layer::Sys, version, path, cargo_features);
    }
    match (layer, &package.base) {
        (_, Some(_)) => {}
        (Layer::Sys, None) => {
            if uses_bytemuck(plan.raw.gates.api) {
                out.write_line("bytemuck = { version = \"1\", optional = true }");
            }
            if package.profile.is_none() {
                out.write_line("libloading = { version = \"0.9\", optional = true }");
            }
        }
        (Layer::Safe, None) => out.write_line("bytemuck = \"1\""),
    }
}

/// A noun phrase for what the crates bind.
fn describe_subject(plan: &BindingPlan) -> String {
    let extensions: Vec<_> = plan
        .raw
        .gates
        .api
        .iter_extensions()
        .filter(|feature| !feature.inherited)
        .map(docs::format_feature)
        .collect();
    let newest = plan
        .raw
        .gates
        .api
        .iter_versions()
        .last()
        .map_or("OpenCL".to_owned(), |(feature, _)| docs::format_feature(feature));
    match (&plan.package.base, extensions.len()) {
        // crates.io limits the length of a description.
        (Some(_), count @ 11..) => format!("{count} OpenCL extensions"),
        (Some(_), _) => format!(
            "the OpenCL extension{} {}",
            if extensions.len() == 1 { "" } else { "s" },
            extensions.join(", ")
        ),
        (None, 0) => newest,
        (None, 1) => format!("{newest} and {}", extensions[0]),
        (None, count) => format!("{newest} and {count} extensions"),
    }
}

/// Substitutes each `@@KEY@@` in the README `template`, which is also the front page of the crate's docs.
/// The user's README, if there is one, replaces `template`.
pub fn emit_readme(plan: &BindingPlan, layer: Layer, template: &str) -> File {
    let package = plan.package;
    if let Some(readme) = &package.get_customization(layer).readme {
        return File::new("README.md", readme.text.clone() + &format_attribution(plan));
    }
    let base = package.base.as_ref().map_or("", |base| &base.name);
    let values = [
        ("name", package.name.clone()),
        ("crate", names::to_crate_name(&package.name)),
        ("sys", names::to_sys_crate_name(package.get_sys_stem())),
        ("base", base.to_owned()),
        ("subject", describe_subject(plan)),
        ("origin", docs::escape_markdown(&package.origin)),
        ("command", docs::escape_markdown(&format!("`{}`", package.command.replace('`', "'")))),
    ];
    let substitute = |(index, part): (usize, &str)| match values
        .iter()
        .find(|(key, _)| index % 2 == 1 && *key == part)
    {
        Some((_, value)) => value.clone(),
        None => part.to_owned(),
    };
    File::new(
        "README.md",
        template.split("@@").enumerate().map(substitute).collect::<String>()
            + &format_attribution(plan),
    )
}
