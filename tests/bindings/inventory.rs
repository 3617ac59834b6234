//! For the build script: finds the commands and getters in the sources of the generated crates.

use std::fs;
use std::path::Path;

/// The objects that `driver/getters.rs` creates.
const OBJECTS: &[&str] = &[
    "platform", "device", "context", "queue", "mem", "image", "pipe", "sampler", "program",
    "kernel", "event",
];

/// Returns a call of `command!` for each field of the core table.
pub fn list_commands() -> Vec<String> {
    let sources = read_sources("opencl-bindings-sys/src".as_ref());
    let table = find_between(&sources, "pub struct CoreTable {", "}").unwrap();
    let names = table.lines().filter_map(|line| find_between(line, "pub ", ":"));
    names.map(|name| format!("command!({name}, c{name:?})")).collect()
}

/// Lists calls of the driver suite's `getter!` for each getter of [`OBJECTS`] without input.
pub fn list_driver_getters() -> Vec<String> {
    map_getters(|Getter { self_type, name, key, parameters, source }| {
        let (object, argument) =
            (self_type.to_lowercase(), parameters.first().map_or("", |first| first.0));
        if !OBJECTS.contains(&&*object) || source.contains("input_value") {
            return None;
        }
        let docs = source.replace("\n    ///", "");
        let origin = match find_between(&docs, "From OpenCL ", ".\n") {
            Some(version) => format!("OpenCl({})", version[..3].replace('.', ", ")),
            None => format!("Extension({:?})", find_between(&docs, "From `", "`").expect(source)),
        };
        Some(format!("getter!(\"{key}\", Feature::{origin}, {object}.{name}({argument}))"))
    })
}

/// Lists calls of the stubbed suite's `getter!` for every getter, with sample arguments.
pub fn list_stubbed_getters() -> Vec<String> {
    map_getters(|Getter { self_type, name, key, parameters, .. }| {
        let (mut samples, mut arguments) = (String::new(), String::new());
        for (parameter, ty) in [("this", "&Self")].into_iter().chain(parameters) {
            let borrow = if ty.starts_with('&') && !ty.starts_with("&[") { "&" } else { "" };
            samples += &format!("let {parameter} = create_sample(fixture);");
            arguments += &format!("{borrow}{parameter},");
        }
        Some(format!(
            "getter!({key}, {name}, |fixture| {{ {samples} }} <{self_type}>::{name}({arguments}))"
        ))
    })
}

struct Getter<'a> {
    self_type: &'a str,
    name: &'a str,
    key: &'a str,
    /// The name and type of each, other than `self`.
    parameters: Vec<(&'a str, &'a str)>,
    source: &'a str,
}

fn map_getters(format_call: impl Fn(Getter) -> Option<String>) -> Vec<String> {
    let sources = read_sources("opencl-bindings/src".as_ref());
    let mut calls = Vec::new();
    for block in sources.split("\nimpl") {
        let header = block.lines().next().unwrap_or_default();
        let self_type = header.rsplit(' ').nth(1).and_then(|ty| ty.split('<').next());
        calls.extend(
            block.split("\n\n").filter_map(|method| format_call(parse_getter(self_type?, method)?)),
        );
    }
    calls
}

fn parse_getter<'a>(self_type: &'a str, source: &'a str) -> Option<Getter<'a>> {
    let alias = find_between(source, "#[doc(alias = \"", "\"");
    let key = alias.filter(|key| key.starts_with("CL_") && source.contains("`clGet"))?;
    let name = find_between(source, " fn ", "(")?;
    let list = find_between(source, "&self", ")")?.split(',');
    let parameters = list.filter_map(|parameter| parameter.trim().split_once(": ")).collect();
    Some(Getter { self_type, name, key, parameters, source })
}

fn find_between<'a>(text: &'a str, start: &str, end: &str) -> Option<&'a str> {
    Some(text.split_once(start)?.1.split_once(end)?.0)
}

/// Concatenates the text of a file, or of every file in a directory, under `generated/`.
fn read_sources(name: &Path) -> String {
    let path = Path::new("../../generated").join(name);
    println!("cargo::rerun-if-changed={}", path.display());
    match fs::read_dir(&path) {
        Ok(entries) => {
            entries.map(|entry| read_sources(&name.join(entry.unwrap().file_name()))).collect()
        }
        Err(_) => fs::read_to_string(path).unwrap(),
    }
}
