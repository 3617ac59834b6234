//! Compiling the generator: as a build dependency, against bindgen, and from a fresh clone.

use std::path::Path;

use crate::measure::{
    Cost, create_command, create_package, measure_clean_build, measure_medians, measure_process,
};
use crate::table::print_header;

const CHECKOUT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/..");

/// A build script that runs `STATEMENT` only with an argument, so that a build does not include it.
/// Under Cargo, it records the path of its executable.
const SCRIPT: &str = r#"fn main() {
    if std::env::args().len() > 1 {
        STATEMENT
    } else {
        let path = std::env::current_exe().unwrap();
        std::fs::write("script-path", path.to_str().unwrap()).unwrap();
    }
}"#;

const BINDGEN_STATEMENT: &str = r#"bindgen::builder()
    .header("/usr/include/CL/opencl.h")
    .clang_arg("-DCL_TARGET_OPENCL_VERSION=300")
    .generate()
    .unwrap()
    .write_to_file("opencl.rs")
    .unwrap();"#;

const MODULE_STATEMENT: &str =
    r#"opencl_bindgen::Module::new().link().write("opencl.rs").unwrap();"#;

pub fn print_report(directory: &Path) {
    let dependency =
        format!("opencl-bindgen = {{ path = {CHECKOUT:?}, default-features = false }}");
    let packages = [
        (directory.join("peer"), "bindgen = \"=0.73.2\"", BINDGEN_STATEMENT),
        (directory.join("module"), &dependency, MODULE_STATEMENT),
    ];
    for (path, dependency, statement) in &packages {
        let script = SCRIPT.replace("STATEMENT", statement);
        let files = [("build.rs", script.as_str()), ("src/main.rs", "fn main() {}")];
        create_package(path, &format!("[build-dependencies]\n{dependency}"), &files);
    }
    let builds = measure_medians(3, 2, |job| measure_clean_build(&packages[job].0, false));
    let runs = measure_medians(7, 2, |job| {
        let path = &packages[job].0;
        let script = std::fs::read_to_string(path.join("script-path")).unwrap();
        measure_process(create_command(script, "generate", path).env("OUT_DIR", path))
    });
    let first_run = measure_first_run(directory);

    print_header(&["Job", "CPU s", "Wall s", "bindgen, CPU s", "Share of bindgen's CPU time"]);
    for (name, cost, peer) in [
        ("A clean debug build as a build dependency", builds[1], builds[0]),
        ("A run of the build script", runs[1], runs[0]),
        ("`cargo run -- generate` in a fresh clone", first_run, builds[0]),
    ] {
        let (Cost { cpu_s, wall_ms, .. }, peer_cpu_s) = (cost, peer.cpu_s);
        let (wall_s, share) = (wall_ms / 1000.0, cpu_s / peer_cpu_s);
        println!("| {name} | {cpu_s:.2} | {wall_s:.2} | {peer_cpu_s:.2} | {share:.2} |");
    }
}

/// Measures the README's first command in a clone of the last commit, without its downloads.
fn measure_first_run(directory: &Path) -> Cost {
    let clone = directory.join("clone");
    measure_process(create_command("git", "clone", directory).arg(CHECKOUT).arg(&clone));
    measure_process(&mut create_command("cargo", "fetch", &clone));
    let arguments = "run --offline --target-dir target -- generate --offline";
    measure_process(&mut create_command("cargo", arguments, &clone))
}
