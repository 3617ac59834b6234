//! Prints the values, layouts and signatures of C headers, and those of a generated raw crate.

use syn::ext::IdentExt;

use super::{Sandbox, SysItems};

/// Returns the lines that a C++ program and a Rust program print about the same items: those of
/// `generated/{crate_name}-sys` that `headers` mentions and `is_selected` accepts.
pub fn run_probes(
    sandbox: &Sandbox,
    crate_name: &str,
    includes: &str,
    headers: &str,
    is_selected: impl Fn(&str) -> bool,
) -> [Vec<String>; 2] {
    let directory = format!("generated/{crate_name}-sys");
    let items = SysItems::parse(sandbox.read_files(&format!("{directory}/src")).values());
    let identifiers: Vec<_> = headers.split(|c: char| !c.is_alphanumeric() && c != '_').collect();
    let is_probed =
        |name: &str| is_selected(name) && !name.starts_with('_') && identifiers.contains(&name);
    let (cpp, rust): (String, String) = (create_probes(&items, is_probed).into_iter())
        .map(|(cpp, rust)| (cpp + ";\n", rust + ";\n"))
        .unzip();

    let program =
        format!("{includes}{}int main() {{\n{cpp}}}\n", include_str!("fixtures/probe.hpp"));
    sandbox.write("probe.cpp", program);
    sandbox.compile_c("c++ -std=c++17 probe.cpp -o probe").assert_exit_code(0);

    let program = format!(
        "use {crate_name}_sys::*;\n{}fn main() {{\n{rust}}}\n",
        include_str!("fixtures/probe.rs")
    );
    sandbox.write(&format!("{directory}/examples/{crate_name}_probe.rs"), program);
    let arguments = format!(
        "run --example {crate_name}_probe --no-default-features --features v3_1,all-extensions"
    );
    [sandbox.run_shell("./probe"), sandbox.run_cargo(&directory, &arguments)]
        .map(|output| output.assert_exit_code(0).stdout.lines().map(str::to_owned).collect())
}

/// Returns pairs of C++ and Rust statements that must print the same.
fn create_probes(items: &SysItems, is_probed: impl Fn(&str) -> bool) -> Vec<(String, String)> {
    let mut probes = Vec::new();
    for (name, ty) in items.constant_types.iter().filter(|(name, _)| is_probed(name)) {
        // Casting to the widest type reveals a value that C sign-extends.
        let (cpp, rust) = match items.resolve_alias(ty).as_str() {
            "f32" | "f64" => ("double", "f64"),
            "c_int" | "i8" | "i16" | "i32" | "i64" | "isize" => ("long long", "i64"),
            _ => ("unsigned long long", "u64"),
        };
        probes.push((
            format!("show(\"{name}\", ({cpp}){name})"),
            format!("show(\"{name}\", {name} as {rust})"),
        ));
    }
    let structs = || items.structs.iter().filter(|(name, _)| is_probed(name));
    let aliases = items.aliases.keys().filter(|name| is_probed(name));
    for (name, _) in items.get_commands() {
        if is_probed(name) && !is_probed(&format!("{name}_fn")) {
            probes.push((
                format!("describe<decltype(&{name})>(\"{name}\")"),
                format!("describe::<{name}_fn>(\"{name}\")"),
            ));
        }
    }
    for name in aliases.chain(structs().map(|(name, _)| name)) {
        probes.push((
            format!("describe<{name}>(\"{name}\")"),
            format!("describe::<{name}>(\"{name}\")"),
        ));
    }
    for (name, fields) in structs() {
        let members = fields.iter().map(|field| field.ident.as_ref().unwrap().unraw().to_string());
        for member in members.filter(|member| !member.starts_with("anonymous")) {
            let cpp_member = if member == "class" { "class_" } else { &member };
            probes.push((
                format!("show(\"{name}.{member}\", offsetof({name}, {cpp_member}))"),
                format!("show(\"{name}.{member}\", std::mem::offset_of!({name}, r#{member}))"),
            ));
        }
    }
    probes
}
