//! Builds and runs the published cl3 and opencl3 on the generated opencl-sys.

use std::fs;

use walkdir::WalkDir;

use super::{PUBLISHED_CRATES, fetch_published_crate, generate_opencl_sys, write_program};
use crate::support::{Sandbox, skip_test};

const PATCH: &str = "\n[patch.crates-io]\nopencl-sys = { path = \"../patches/opencl-sys\" }\n";

/// Makes PoCL the only driver of the programs that Cargo runs. Returns `false` without PoCL.
fn select_pocl(sandbox: &Sandbox) -> bool {
    let Ok(pocl) = fs::read_to_string("/etc/OpenCL/vendors/pocl.icd") else {
        skip_test("PoCL is not installed");
        return false;
    };
    sandbox.write("vendors/only.icd", pocl);
    let config = "[env]\nOCL_ICD_VENDORS = { value = \"vendors\", relative = true, force = true }";
    sandbox.write(".cargo/config.toml", config);
    true
}

#[test]
fn opencl3_runs_a_kernel_on_pocl() {
    let Some(sandbox) = generate_opencl_sys().filter(select_pocl) else { return };
    let source = include_str!("fixtures/saxpy.rs");
    write_program(&sandbox, "profile-saxpy", &format!("{PUBLISHED_CRATES}{PATCH}"), source);
    let output = sandbox.run_cargo("profile-saxpy", "run");
    assert_eq!(
        output.assert_exit_code(0).stdout,
        "[12.0, 24.0, 36.0] Some(\"CL_INVALID_VALUE\")\n"
    );
    assert!(!output.stderr.contains("warning"), "{}", output.stderr);
}

/// Copies the published crate `name` to `directory`, and appends `tables` to its manifest. Its tests
/// request a CPU device instead of a GPU.
fn copy_client(sandbox: &Sandbox, name: &str, directory: &str, tables: &str) -> Vec<String> {
    let published = fetch_published_crate(sandbox, name);
    for entry in WalkDir::new(&published.directory).into_iter().map(Result::unwrap) {
        let path = entry.path().strip_prefix(&published.directory).unwrap().to_str().unwrap();
        let read_text = || fs::read_to_string(entry.path()).unwrap();
        let text = match path {
            "Cargo.toml" => read_text() + "\n[workspace]\n[profile.dev]\ndebug = false\n" + tables,
            _ if path.ends_with(".rs") => {
                // `CL_DEVICE_TYPE_CPU` is the next lower bit, and is not always imported.
                let text = read_text().replace("CL_DEVICE_TYPE_GPU)", "CL_DEVICE_TYPE_GPU >> 1)");
                // One unit test of opencl3 names its own crate, which does not compile.
                text.replace("opencl3::device::CL_UUID_SIZE_KHR,", "CL_UUID_SIZE_KHR,")
            }
            "README.md" => read_text(),
            _ => continue,
        };
        sandbox.write(&format!("{directory}/{path}"), text);
    }
    published.features
}

#[test]
#[ignore = "slow"]
fn the_tests_of_the_clients_have_the_same_results() {
    let Some(sandbox) = generate_opencl_sys().filter(select_pocl) else { return };
    for name in ["cl3", "opencl3"] {
        let [expected, actual] = [("published", ""), ("patched", PATCH)].map(|(kind, tables)| {
            let directory = format!("{name}-{kind}");
            copy_client(&sandbox, name, &directory, tables);
            let arguments =
                "test --lib --tests --no-fail-fast -- --include-ignored --test-threads 1";
            let output = sandbox.run_cargo(&directory, arguments);
            let tree = sandbox.run_cargo(&directory, "tree --invert opencl-sys").stdout;
            assert_eq!(tree.contains("patches"), kind == "patched", "{tree}");
            // A callback can print into a test's own line, so this reads the failures and the totals.
            let results: Vec<_> = (output.stdout.lines())
                .filter(|line| line.starts_with("---- ") || line.starts_with("test result: "))
                .map(|line| line.split("; finished").next().unwrap().to_owned())
                .collect();
            let parse_pass_count = |line: &String| line.split(' ').nth(3)?.parse::<u32>().ok();
            let pass_count: u32 = results.iter().filter_map(parse_pass_count).sum();
            assert!(pass_count >= 15, "{}{}", output.stdout, output.stderr);
            results
        });
        println!("{name}: {actual:#?}");
        assert_eq!(actual, expected);
    }
}

#[test]
#[ignore = "slow"]
fn the_clients_build_with_every_feature_that_builds_upstream() {
    let Some(sandbox) = generate_opencl_sys() else { return };
    // Each feature of opencl3 enables that of cl3.
    let features = copy_client(&sandbox, "opencl3", "upstream", "");
    copy_client(&sandbox, "opencl3", "patched", PATCH);
    let check = |directory, features: &str| {
        sandbox.run_cargo(directory, &format!("check --no-default-features --features {features}"))
    };
    let list_features = |excluded: &[&str]| {
        let is_included = |name: &&str| !excluded.contains(name) && *name != "default";
        features.iter().map(String::as_str).filter(is_included).collect::<Vec<_>>().join(",")
    };
    let minimal_static =
        "static,CL_VERSION_1_1,CL_VERSION_1_2,CL_NO_NON_ICD_DISPATCH_EXTENSION_PROTOTYPES";
    check("upstream", minimal_static).assert_exit_code(0);
    // With `static`, cl3 does not compile with either of these features.
    let [cancel, layers] = ["cl_img_cancel_command", "cl_loader_layers"];
    let beta_static =
        "static,CL_VERSION_1_1,CL_VERSION_1_2,CL_VERSION_2_0,CL_ENABLE_BETA_EXTENSIONS";
    for feature in [cancel, layers] {
        (check("upstream", &format!("{beta_static},{feature}")).assert_exit_code(101))
            .assert_stderr_contains("could not compile `cl3`");
    }
    let optional_prototypes = "CL_NO_NON_ICD_DISPATCH_EXTENSION_PROTOTYPES";
    for features in [
        "dynamic",
        minimal_static,
        beta_static,
        &list_features(&["static"]),
        &list_features(&["dynamic", cancel, layers]),
        &list_features(&["dynamic", cancel, layers, optional_prototypes, "CL_HAS_ANON_UNION"]),
    ] {
        check("patched", features).assert_exit_code(0);
    }
}
