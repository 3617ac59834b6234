//! Runs a kernel through crates that are generated for other selections than the committed ones.

use std::fs;

use crate::support::{PINNED_RELEASE, Workspace, skip_test};

const RAW_SAXPY: &str = include_str!("../../../examples/raw_saxpy.rs");

const SAFE_SAXPY: &str = r#"
    use opencl_bindings::{Context, DeviceType, MemUsage, QueueFlags, Result, platforms};

    const SOURCE: &str = "
        kernel void saxpy(float a, global const float* x, global float* y) {
            y[get_global_id(0)] += a * x[get_global_id(0)];
        }";

    fn main() -> Result<()> {
        let device = platforms()?.remove(0).devices(DeviceType::ALL)?.remove(0);
        let context = Context::new(&[&device])?;
        let queue = context.create_queue(&device, QueueFlags::empty())?;
        let mut kernel = context.build_program(SOURCE, "")?.create_kernel("saxpy")?;
        let mut y = [10.0f32, 20.0, 30.0];
        let xs = context.create_buffer(MemUsage::READ_ONLY, &[1.0f32, 2.0, 3.0])?;
        let ys = context.create_buffer(MemUsage::READ_WRITE, &y)?;
        // SAFETY: the arguments match the parameters, and both buffers have `y.len()` elements.
        let done = unsafe { queue.launch(&mut kernel, &[&2.0f32, &xs, &ys], [y.len()], &[]) }?;
        queue.read_buffer(&ys, 0, &mut y, &[&done])?;
        println!("{y:?}");
        Ok(())
    }"#;

/// Builds saxpy on the crates `{name}-sys` and `{name}`, and runs it on the ICD library `driver`.
fn assert_saxpy_runs(workspace: &Workspace, name: &str, driver: &str) {
    workspace.write("vendors/only.icd", driver);
    let vendors = workspace.get_path("vendors");
    let icd_flags = format!(
        "--config env.OCL_ICD_VENDORS.value={vendors:?} --config env.OCL_ICD_VENDORS.force=true"
    );
    for (suffix, source) in [("-sys", RAW_SAXPY), ("", SAFE_SAXPY)] {
        let (alias, member) = (format!("opencl-bindings{suffix}"), format!("{name}{suffix}"));
        let program = format!("{member}-saxpy");
        workspace.add_program(&program, &[(&alias, &member)], source);
        assert_eq!(
            workspace.run_cargo_without_warnings(&format!("run {icd_flags} -p {program}")),
            "[12.0, 24.0, 36.0]\n"
        );
    }
}

#[test]
fn the_sample_runs_saxpy_on_pocl() {
    let Ok(pocl) = fs::read_to_string("/etc/OpenCL/vendors/pocl.icd") else {
        return skip_test("PoCL is not installed");
    };
    let workspace = Workspace::new();
    workspace.generate("on-pocl", "--release sample");
    assert_saxpy_runs(&workspace, "on-pocl", &pocl);
}

#[test]
fn opencl_1_2_runs_saxpy_on_oclgrind() {
    let oclgrind = "/usr/lib/oclgrind/liboclgrind-rt-icd.so";
    if !fs::exists(oclgrind).unwrap() {
        return skip_test("Oclgrind is not installed");
    }
    let Some(workspace) = Workspace::with_releases(&[PINNED_RELEASE]) else { return };
    workspace.generate("on-oclgrind", &format!("--release {PINNED_RELEASE} --api 1.2"));
    assert_saxpy_runs(&workspace, "on-oclgrind", oclgrind);
}
