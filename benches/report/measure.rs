//! Measures whole processes.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;

use wait4::Wait4;

/// The resource usage of one process.
#[derive(Clone, Copy)]
pub struct Cost {
    pub wall_ms: f64,
    pub cpu_s: f64,
    pub mebibytes: f64,
}

/// Returns the path of the build artifact `name`, which is in this program's directory.
pub fn get_artifact_path(name: &str) -> PathBuf {
    std::env::current_exe().unwrap().with_file_name(name)
}

/// Creates a command with space-separated `arguments` that runs in `directory`.
pub fn create_command(
    program: impl AsRef<std::ffi::OsStr>,
    arguments: &str,
    directory: &Path,
) -> Command {
    let mut command = Command::new(program);
    command
        .args(arguments.split_whitespace())
        .current_dir(directory)
        .stdout(Stdio::null())
        .stderr(Stdio::null());
    command
}

/// Creates a command for the tool. It is offline, and has no configuration unless `arguments`
/// names one.
pub fn create_tool_command(arguments: &str, directory: &Path) -> Command {
    create_command(
        get_artifact_path("opencl-bindgen"),
        &format!("{arguments} --offline"),
        directory,
    )
}

/// Writes a package with the manifest `tables` and the source `files`, and fetches its dependencies.
pub fn create_package(directory: &Path, tables: &str, files: &[(&str, &str)]) {
    std::fs::create_dir_all(directory.join("src")).unwrap();
    let manifest = format!("[package]\nname = \"program\"\nedition = \"2024\"\n{tables}\n");
    for (path, text) in [("Cargo.toml", manifest.as_str())].iter().chain(files) {
        std::fs::write(directory.join(path), text).unwrap();
    }
    measure_process(&mut create_command("cargo", "fetch", directory));
}

/// Measures a clean debug build of the package in `directory`. Cargo compiles a path dependency
/// incrementally, but never a published one.
pub fn measure_clean_build(directory: &Path, is_incremental: bool) -> Cost {
    remove_directory(&directory.join("target"));
    let mut command = create_command("cargo", "build --offline --target-dir target", directory);
    measure_process(command.env("CARGO_INCREMENTAL", if is_incremental { "1" } else { "0" }))
}

pub fn measure_process(command: &mut Command) -> Cost {
    let start = Instant::now();
    let usage = command.spawn().unwrap().wait4().unwrap();
    let wall_ms = start.elapsed().as_secs_f64() * 1000.0;
    assert!(usage.status.success(), "{command:?} failed");
    let cpu_s = (usage.rusage.utime + usage.rusage.stime).as_secs_f64();
    Cost { wall_ms, cpu_s, mebibytes: usage.rusage.maxrss as f64 / f64::from(1 << 20) }
}

/// Returns the median cost of each job. The jobs are interleaved, to spread noise evenly.
pub fn measure_medians(
    round_count: usize,
    job_count: usize,
    mut run_job: impl FnMut(usize) -> Cost,
) -> Vec<Cost> {
    let rounds: Vec<Vec<Cost>> =
        (0..round_count).map(|_| (0..job_count).map(&mut run_job).collect()).collect();
    let get_median = |job: usize, get_metric: fn(&Cost) -> f64| {
        let mut values: Vec<_> = rounds.iter().map(|costs| get_metric(&costs[job])).collect();
        values.sort_by(f64::total_cmp);
        values[values.len() / 2]
    };
    let get_cost = |job| Cost {
        wall_ms: get_median(job, |cost| cost.wall_ms),
        cpu_s: get_median(job, |cost| cost.cpu_s),
        mebibytes: get_median(job, |cost| cost.mebibytes),
    };
    (0..job_count).map(get_cost).collect()
}

/// Removes `directory` if it exists.
pub fn remove_directory(directory: &Path) {
    if directory.exists() {
        std::fs::remove_dir_all(directory).unwrap();
    }
}
