//! Compares the semver steps of `update` with cargo-semver-checks, on Khronos's releases.

use std::process::Command;

use super::CONFIG;
use crate::support::{Sandbox, skip_test};

/// The old release, the new release, the selected extensions, and the expected step.
const CASES: [(&str, &str, &str, &str); 4] = [
    ("v3.0.19", "v3.1.1", "none", "minor"),
    ("v3.0.19", "v3.1.1", "cl_arm_*", "major"),
    ("v3.0.12", "v3.0.13", "cl_intel_*", "minor"),
    ("v3.0.14", "v3.0.15", "cl_khr_*", "major"),
];

/// cargo-semver-checks does not compare types or values, so each major case removes an item.
#[test]
#[ignore = "slow"]
fn cargo_semver_checks_agrees_on_which_updates_are_breaking() {
    let version = Command::new(env!("CARGO")).args(["semver-checks", "--version"]).output();
    if !version.is_ok_and(|output| output.status.success()) {
        return skip_test("it requires cargo-semver-checks");
    }
    for (old, new, extensions, step) in CASES {
        let sandbox = Sandbox::new();
        if !sandbox.cache_releases(&[old, new]) {
            return;
        }
        let output = format!("[[output]]\nname = 'api'\nextensions = '{extensions}'\n");
        sandbox.write(CONFIG, format!("release = '{old}'\n{output}"));
        sandbox.run("generate --offline").assert_exit_code(0);
        std::fs::rename(sandbox.get_path("generated"), sandbox.get_path("old")).unwrap();
        let report = sandbox.run(&format!("update {new} --offline"));
        assert!(report.stdout.starts_with(&format!("api: {step} ")), "{report:?}");

        let check_crate = |name: &str| {
            let arguments = format!(
                "semver-checks --baseline-root ../../old/{name} --release-type minor \
                 --default-features --features all-extensions"
            );
            let output = sandbox.run_cargo(&format!("generated/{name}"), &arguments);
            let is_breaking = output.stderr.contains("semver requires new major version");
            assert!(is_breaking || output.exit_code == Some(0), "{output:?}");
            (is_breaking, output.stdout)
        };
        let results = ["api-sys", "api"].map(check_crate);
        let is_breaking = results.iter().any(|(is_breaking, _)| *is_breaking);
        assert_eq!(is_breaking, step == "major", "{old} to {new}, {extensions}: {results:?}");
    }
}
