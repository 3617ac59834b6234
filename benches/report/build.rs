//! A clean debug build of a one-line program, with its dependencies.

use std::path::Path;

use crate::measure::{
    create_package, create_tool_command, measure_clean_build, measure_medians, measure_process,
};
use crate::table::print_header;

/// The name of the one job that is compiled incrementally.
const PATH_DEPENDENCY: &str = "The safe crate as a path dependency";

pub fn print_report(directory: &Path) {
    let generated = Path::new(env!("CARGO_MANIFEST_DIR")).join("../generated");
    let format_dependency = |name: &str, features: &str| {
        format!("{name} = {{ path = {:?}, features = [{features}] }}", generated.join(name))
    };
    let patches = directory.join("patches");
    measure_process(&mut create_tool_command(
        "generate --profile opencl-sys --out patches",
        directory,
    ));
    let programs = [
        ("opencl3", "opencl3 = \"=0.12.4\"".to_owned(), "opencl3::platform::get_platforms()"),
        (
            "The safe crate",
            format_dependency("opencl-bindings", ""),
            "opencl_bindings::platforms()",
        ),
        (PATH_DEPENDENCY, format_dependency("opencl-bindings", ""), "opencl_bindings::platforms()"),
        (
            "The safe crate with `all-extensions`",
            format_dependency("opencl-bindings", "\"all-extensions\""),
            "opencl_bindings::platforms()",
        ),
        ("opencl-sys", "opencl-sys = \"=0.6.5\"".to_owned(), "opencl_sys::CL_SUCCESS"),
        (
            "The generated opencl-sys",
            format!("opencl-sys = {{ path = {:?} }}", patches.join("opencl-sys")),
            "opencl_sys::CL_SUCCESS",
        ),
        (
            "The raw crate",
            format_dependency("opencl-bindings-sys", ""),
            "opencl_bindings_sys::Library::open()",
        ),
    ];
    let get_package_path = |job: usize| directory.join(job.to_string());
    for (job, (_, dependency, call)) in programs.iter().enumerate() {
        let source = format!("fn main() {{ println!(\"{{:?}}\", {call}); }}");
        let tables = format!("[dependencies]\n{dependency}");
        create_package(&get_package_path(job), &tables, &[("src/main.rs", &source)]);
    }
    let costs = measure_medians(3, programs.len(), |job| {
        measure_clean_build(&get_package_path(job), programs[job].0 == PATH_DEPENDENCY)
    });
    print_header(&["Program on", "CPU s", "Share of opencl3's"]);
    for ((name, ..), cost) in programs.iter().zip(&costs) {
        println!("| {name} | {:.2} | {:.2} |", cost.cpu_s, cost.cpu_s / costs[0].cpu_s);
    }
}
